import { distance } from 'fastest-levenshtein';

/** Page or contract text inside a message: quoted, on one line, and cut short. */
export function quote(text: string, limit = 80): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** From 0 (nothing in common) to 1 (the same but for letter case). */
export function similarity(a: string, b: string): number {
  return 1 - distance(a.toLowerCase(), b.toLowerCase()) / Math.max(a.length, b.length, 1);
}

/** The candidate that `word` most resembles, if any resembles it enough to be worth suggesting. */
export function nearest<T>(word: string, candidates: Iterable<T>, textOf: (candidate: T) => string): T | undefined {
  let best: T | undefined;
  let bestScore = 0.49;
  for (const candidate of candidates) {
    const score = similarity(word, textOf(candidate));
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** One UTF-16 unit as JSON, YAML and JavaScript spell it. */
export function escaped(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
