// Helpers for writing messages.
import { distance } from 'fastest-levenshtein';

/** Formats page or contract text for a message: quoted, on one line, and truncated to `limit`. */
export function quote(text: string, limit = 80): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns a score from 0 (nothing in common) to 1 (equal, ignoring case). */
export function similarity(a: string, b: string): number {
  return 1 - distance(a.toLowerCase(), b.toLowerCase()) / Math.max(a.length, b.length, 1);
}

/** Returns the candidate most similar to `word`, if any is similar enough to suggest. */
export function nearest<T>(word: string, candidates: Iterable<T>, textOf: (candidate: T) => string): T | undefined {
  let best: T | undefined;
  let bestScore = 0.49;
  for (const candidate of candidates) {
    const score = similarity(word, textOf(candidate));
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** Escapes one UTF-16 code unit as `\uXXXX`, which JSON, YAML and JavaScript all accept. */
export function escapeCodeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
