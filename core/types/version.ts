// Reads and orders version numbers.
import { memoizeLatest } from '../memo';
import type { Reading, VersionType } from './reading';

/** Captures the numbers and the suffix. A single number cannot have a suffix, or else `3rd` would be a version. */
const VERSION = /^v?(\d+$|\d+(?:\.\d+)+)((?:[-~_][\da-z]|\.?[a-z]{2}|[a-z])[\da-z.-]*)?(?:\+[\da-z.-]+)?$/i;
const LETTERS = /^[a-z]{1,2}$/i;
const MAX_LENGTH = 200;

export function readVersion(text: string): Reading {
  if (text.length <= MAX_LENGTH && VERSION.test(text)) return { value: text };
  return { advice: 'A version is like 1.95 or 2.0.0-rc.1. Take it out of a longer text with "pattern".' };
}

/**
 * The last result is cached, because in a list each version is compared with its predecessor and then its successor.
 */
const parseVersion = memoizeLatest((text) => {
  const match = VERSION.exec(text)!;
  return { numbers: match[1]!.split('.'), suffix: match[2] };
});

export function compareVersions(a: string, b: string, type: VersionType): number {
  const first = parseVersion(a);
  const second = parseVersion(b);
  return (
    compareParts(first.numbers, second.numbers) ||
    suffixRankOf(first.suffix, type) - suffixRankOf(second.suffix, type) ||
    compareParts(partsOf(first.suffix), partsOf(second.suffix))
  );
}

/** A version with a suffix sorts before the plain version, unless `suffix: later` applies to a suffix of letters. */
function suffixRankOf(suffix: string | undefined, type: VersionType): number {
  if (suffix === undefined) return 0;
  return type.suffix === 'later' && LETTERS.test(suffix) && !/^rc$/i.test(suffix) ? 1 : -1;
}

/** `rc10` is split so that it follows `rc9`. */
function partsOf(suffix = ''): string[] {
  return suffix.toLowerCase().match(/\d+|[a-z]+/g) ?? [];
}

/** A missing part counts as 0, and a number comes before a word. */
function compareParts(a: string[], b: string[]): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const own = a[index] ?? '0';
    const other = b[index] ?? '0';
    if (own === other) continue;
    const difference = Number(own) - Number(other);
    if (difference !== 0) return Number.isNaN(difference) ? (own < other ? -1 : 1) : Math.sign(difference);
  }
  return 0;
}
