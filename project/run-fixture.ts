// The one way that a fixture is tested: by the command, by generated tests and in the editor.
import { basename } from 'node:path';
import { UserError } from '../core/user-error';
import type { ContractFile } from './contracts';
import { type Expectation, formatExpectation, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { isMissing, readUpTo, reasonOf } from './files';
import { expectationPath, type FixtureOwner, fixturesOf, lostFixturesOf } from './fixtures';
import type { Outcome } from './outcome';
import { recordedGiven, recordingFor, replayInput } from './replay';
import { clearLeftoversBeside, writeFiles } from './write';

export type FixtureRun =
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

export function runFixture(file: ContractFile, fixture: string): FixtureRun {
  try {
    const { actual, expected } = outcomesOf(file, fixture);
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
export function acceptFixture(file: ContractFile, fixture: string): void {
  const { path, actual } = outcomesOf(file, fixture);
  writeFiles([{ path, content: formatExpectation(actual) }]);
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

function outcomesOf(
  file: ContractFile,
  fixture: string,
): { path: string; actual: Expectation; expected?: Expectation } {
  const path = expectationPath(file, fixture);
  const expected = readExpectation(path);
  const given = expected?.given ?? { now: new Date().toISOString(), ...recordedGiven(fixture) };
  const { result } = replayInput(
    file.contract,
    readFixture(file, fixture),
    given,
    recordingFor(file.contract, fixture),
  );
  return { path, actual: { outcome: outcomeOf(result), given }, expected };
}
