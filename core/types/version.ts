import { compareVersions } from 'compare-versions';
import type { Reading, VersionType } from './reading';

/** Groups: the numbers, the pre-release suffix. A lone number takes no suffix, or `3rd` would be a version. */
const VERSION = /^v?(\d+$|\d+(?:\.\d+)+)((?:[-~_][\da-z]|\.?[a-z]{2}|[a-z])[\da-z.-]*)?(?:\+[\da-z.-]+)?$/i;
const LETTERS = /^[a-z]{1,2}$/i;
const MAX_LENGTH = 200;

export function readVersion(text: string): Reading {
  if (text.length <= MAX_LENGTH && VERSION.test(text)) return { value: text };
  return { advice: 'A version is like 1.95 or 2.0.0-rc.1. Take it out of a longer text with "pattern".' };
}

export function orderVersions(a: string, b: string, { suffix }: VersionType): number {
  const [, numbersA, suffixA] = VERSION.exec(a)!;
  const [, numbersB, suffixB] = VERSION.exec(b)!;
  const isLater = (part = ''): number => Number(suffix === 'later' && LETTERS.test(part) && !/^rc$/i.test(part));
  return (
    compareVersions(asSemver(numbersA), asSemver(numbersB)) ||
    isLater(suffixA) - isLater(suffixB) ||
    compareVersions(asSemver(suffixA), asSemver(suffixB))
  );
}

/** Semver wants three numbers, but its pre-release part takes any count. `rc10` is split so that it follows `rc9`. */
function asSemver(part: string | undefined): string {
  return part
    ? `0.0.0-${part
        .toLowerCase()
        .match(/\d+|[a-z]+/g)!
        .join('.')}`
    : '0.0.0';
}
