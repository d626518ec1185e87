// The one way that a fixture is tested: by the command, by generated tests and in the editor.
import { basename } from 'node:path';
import { choiceOf, withFixtureChoice } from '../core/contract/variables';
import { UserError } from '../core/errors';
import { clearLeftoversBeside, writeFiles } from './file-changes';
import type { ContractFile } from './contracts';
import { type Expectation, formatExpectation, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { isMissing, readUpTo, reasonOf } from './files';
import { expectationPath, type FixtureOwner, fixturesOf, lostFixturesOf } from './fixtures';
import type { Outcome } from './outcome';
import { replayPage, type SavedPage } from './replay';

export type TestedFixture =
  | { state: 'passed' | 'failed'; actual: Outcome; expected: Outcome }
  /** There is no expectation yet. */
  | { state: 'unrecorded'; actual: Outcome; message: string }
  /** The page or its expectation cannot be read. */
  | { state: 'broken'; message: string };

/** Everything to test for a contract: its pages, and those that only an expectation still remembers. */
export function testedFixturesOf(owner: FixtureOwner): string[] {
  const fixtures = fixturesOf(owner);
  return [...fixtures, ...lostFixturesOf(owner, fixtures)];
}

export function testFixture(file: ContractFile, fixture: string): TestedFixture {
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

/** Records what the fixture gives now, keeping the clock and address that its expectation had. */
export function acceptFixture(file: ContractFile, fixture: string): Expectation {
  const { actual } = replayFixture(file, fixture);
  writeFiles([{ path: expectationPath(file, fixture), content: formatExpectation(actual) }]);
  return actual;
}

/** Removes what runs that were killed while they added or recorded these fixtures have left. */
export function clearFixtureLeftovers(file: ContractFile, fixtures: readonly string[]): void {
  clearLeftoversBeside([file.path, ...fixtures.map((fixture) => expectationPath(file, fixture))]);
}

export function readFixture(file: ContractFile, fixture: string): Buffer {
  try {
    return readUpTo(fixture, file.contract.config.input.maxBytes);
  } catch (error) {
    const advice = isMissing(error) ? ` Restore it, or delete ${basename(expectationPath(file, fixture))}.` : '';
    throw new UserError(`Cannot read ${basename(fixture)}: ${reasonOf(error)}.${advice}`);
  }
}

/** Undefined if the page has none, or is not on disk. */
export function expectationOf(owner: FixtureOwner, { path }: Pick<SavedPage, 'path'>): Expectation | undefined {
  return path ? readExpectation(expectationPath(owner, path)) : undefined;
}

/** What the fixture gives now, and what it gave when it was recorded. */
function replayFixture(file: ContractFile, path: string): { actual: Expectation; expected?: Expectation } {
  const expected = expectationOf(file, { path });
  const contract = withFixtureChoice(file.contract, expected?.given);
  const { result, first } = replayPage(contract, { input: readFixture(file, path), path }, expected);
  return { actual: { outcome: outcomeOf(result), given: { ...first.given, ...choiceOf(contract) } }, expected };
}
