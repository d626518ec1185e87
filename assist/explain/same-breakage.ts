import { contentOf, passes, type Result } from '../../core/result';
import { verdictOf } from '../pages';
import { withoutFiller } from '../shrink/filler';

/** Whether a fixture is the failing page again, whole or shrunk, so that a repair is meant to change its result. */
export function isSameBreakage(
  fixture: [before: Result, after: Result],
  page: [before: Result, after: Result],
): boolean {
  const wordsOf = (result: Result): string[] => withoutFiller(contentOf(result).text).match(/\S+/g) ?? [];
  const known = new Set(wordsOf(page[1]));
  const words = wordsOf(fixture[1]);
  return (
    verdictOf(fixture[0]) === verdictOf(page[0]) &&
    (!passes(fixture[0].status) || fixture[0].meta.sha256 === page[0].meta.sha256) &&
    passes(fixture[1].status) &&
    words.filter((word) => known.has(word)).length >= 0.8 * words.length
  );
}
