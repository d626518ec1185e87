// Splits values into normalized words, so that a value can be recognized after its type or formatting has changed.
import type { FieldValue } from '../../core/result';

const WORD = /\d(?:[\d.,]*\d)?|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{L}[\p{L}\p{M}]*/gu;

/** Returns the words in lower case, with numbers normalized: "$1,299.00" and 1299 have the same words. */
export function wordsOf(value: FieldValue): string[] {
  if (value === null) return [];
  if (typeof value === 'object') return Object.values(value).flatMap(wordsOf);
  return (String(value).toLowerCase().match(WORD) ?? []).map((word) =>
    /^\d/.test(word) ? normalizeNumber(word) : word,
  );
}

function normalizeNumber(written: string): string {
  const [, whole = written, decimals = ''] = /^(.*)[.,](\d\d?)$/.exec(written) ?? [];
  const fraction = decimals.replace(/0+$/, '');
  return whole.replace(/[.,]/g, '').replace(/^0+(?=\d)/, '') + (fraction && `.${fraction}`);
}

export function countsOf(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
