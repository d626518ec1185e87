// Tests a fixture against its expectation. The command, generated tests and the editor all use this code.
import { basename } from 'node:path';
import { jobChoiceOf, withFixtureChoice } from '../core/contract/variables';
import { UserError } from '../core/errors';
import { removeStaleTempFilesBeside, writeFiles } from './file-changes';
import type { ContractFile } from './contracts';
import { type Expectation, formatExpectation, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { isMissing, readUpTo, reasonOf } from './files';
import { expectationPath, type FixtureOwner, fixturesOf, lostFixturesOf } from './fixtures';
import type { Outcome } from './outcome';
import { replayPage, type SavedPage } from './replay';

export type FixtureTestResult =
  | { state: 'passed' | 'failed'; actual: Outcome; expected: Outcome }
  /** There is no expectation yet. */
  | { state: 'unrecorded'; actual: Outcome; message: string }
  /** The page or its expectation cannot be read. */
  | { state: 'broken'; message: string };

/** Returns the pages to test: the contract's fixtures, and the deleted pages that still have an expectation. */
export function fixturesToTest(owner: FixtureOwner): string[] {
  const fixtures = fixturesOf(owner);
  return [...fixtures, ...lostFixturesOf(owner, fixtures)];
}

export function testFixture(file: ContractFile, fixture: string): FixtureTestResult {
  try {
    const { actual, expected } = replayFixture(file, fixture);
    if (expected) {
      const state = sameOutcome(expected.outcome, actual.outcome) ? 'passed' : 'failed';
      return { state, actual: actual.outcome, expected: expected.outcome };
    }
    const message = `${basename(fixture)} has no expectation. Record one with "html-contract test --update".`;
    return { state: 'unrecorded', actual: actual.outcome, message };
  } catch (error) {
    if (error instanceof UserError) return { state: 'broken', message: error.message };
    throw error;
  }
}

/** Saves the fixture's current output as its expectation, keeping the time and URL of the old expectation. */
export function acceptFixture(file: ContractFile, fixture: string): Expectation {
  const { actual } = replayFixture(file, fixture);
  writeFiles([{ path: expectationPath(file, fixture), content: formatExpectation(actual) }]);
  return actual;
}

/** Deletes the temporary files that killed runs left while adding or recording these fixtures. */
export function clearFixtureLeftovers(file: ContractFile, fixtures: readonly string[]): void {
  removeStaleTempFilesBeside([file.path, ...fixtures.map((fixture) => expectationPath(file, fixture))]);
}

export function readFixture(file: ContractFile, fixture: string): Buffer {
  try {
    return readUpTo(fixture, file.contract.config.input.maxBytes);
  } catch (error) {
    const advice = isMissing(error) ? ` Restore it, or delete ${basename(expectationPath(file, fixture))}.` : '';
    throw new UserError(`Cannot read ${basename(fixture)}: ${reasonOf(error)}.${advice}`);
  }
}

/** Returns undefined if the page has no expectation or is not on disk. */
export function expectationOf(owner: FixtureOwner, { path }: Pick<SavedPage, 'path'>): Expectation | undefined {
  return path ? readExpectation(expectationPath(owner, path)) : undefined;
}

/** Returns the fixture's current output and its stored expectation. */
function replayFixture(file: ContractFile, path: string): { actual: Expectation; expected?: Expectation } {
  const expected = expectationOf(file, { path });
  const contract = withFixtureChoice(file.contract, expected?.checkContext);
  const { result, first } = replayPage(contract, { input: readFixture(file, path), path }, expected);
  return {
    actual: { outcome: outcomeOf(result), checkContext: { ...first.checkContext, ...jobChoiceOf(contract) } },
    expected,
  };
}
