// Twins are files of one folder whose names differ only in their ending or letter case, such as a.htm and a.html.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { Contract } from '../core/contract/contract';
import { memoize } from '../core/memo';
import { UserError } from '../core/user-error';
import { formatOutcome, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { isSystemError, readUpTo } from './files';
import { replayPage } from './replay';

/** File systems keep times no coarser than this, so a folder that changed since may change again unnoticed. */
const CLOCK_STEP_MS = 2000;

export function stemOf(path: string): string {
  return basename(path, extname(path));
}

export function twinsOf(path: string): string[] {
  const folder = dirname(path);
  try {
    const { ctimeMs } = statSync(folder);
    const names = Date.now() - ctimeMs > CLOCK_STEP_MS ? rememberedNames(`${ctimeMs} ${folder}`) : namesByStem(folder);
    const namesakes = names.get(stemOf(path).toLowerCase()) ?? [];
    return namesakes.filter((name) => name !== basename(path)).map((name) => join(folder, name));
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

/** Every fixture of a folder asks for the same listing. */
const rememberedNames = memoize(16, (stamp) => namesByStem(stamp.slice(stamp.indexOf(' ') + 1)));

function namesByStem(folder: string): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const stem = stemOf(entry.name).toLowerCase();
    if (!entry.isDirectory()) names.set(stem, [...(names.get(stem) ?? []), entry.name]);
  }
  return names;
}

/** The page that an expectation was recorded from, which its file does not say: the one that comes closest to it. */
export function recordedPage(expectation: string, pages: readonly string[], contract: Contract): string | undefined {
  const distances = pages.toSorted().map((page) => ({ page, distance: distanceOf(page, expectation, contract) }));
  return distances.toSorted((a, b) => a.distance - b.distance)[0]?.page;
}

/** 0 if the page meets the expectation, else more with each line that only one of them has. */
function distanceOf(page: string, expectation: string, contract: Contract): number {
  try {
    const bytes = readUpTo(page, contract.config.input.maxBytes);
    const expected = readExpectation(expectation);
    if (!expected) return Number.MAX_SAFE_INTEGER;
    const actual = outcomeOf(replayPage(contract, { input: bytes, path: page }, expected).result);
    if (sameOutcome(expected.outcome, actual)) return 0;
    const before = new Set(formatOutcome(expected.outcome).split('\n'));
    const after = new Set(formatOutcome(actual).split('\n'));
    const shared = [...before].filter((line) => after.has(line)).length;
    return 1 + before.size + after.size - 2 * shared;
  } catch (error) {
    // Running the fixture reports both. A page that is not there comes last.
    if (error instanceof UserError) return Number.MAX_SAFE_INTEGER;
    if (isSystemError(error)) return Number.MAX_VALUE;
    throw error;
  }
}
