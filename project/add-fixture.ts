// Adds a page to the fixtures of a contract, with its expectation and its recording.
import type { CheckContext } from '../core/analyse';
import { jobChoiceOf, withFixtureChoice } from '../core/contract/variables';
import type { Result } from '../core/result';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { type FileChange, changesToWriteFile } from './file-changes';
import type { ContractFile } from './contracts';
import {
  type Expectation,
  formatExpectation,
  outcomeDifference,
  outcomeOf,
  readExpectation,
  sameOutcome,
} from './expectation';
import { claims, expectationPath, newFixturePath } from './fixtures';
import { filesOfRecording, isWorthKeeping, recordingChanges, type Recording } from './recording';
import { checkContextOf, recordingOf, replayPage } from './replay';

export interface NewFixture {
  bytes: Uint8Array;
  /**
   * The page's absolute path, if it is on disk. A page that is already one of the contract's fixtures is not copied.
   */
  path?: string;
  fileName: string;
  /**
   * The page's URL, time and so on. Missing values come from the existing expectation, and `now` defaults to the clock.
   */
  checkContext: Partial<CheckContext>;
  /** The other pages of the page's run. Defaults to the recording beside `path`. */
  recording?: Recording;
}

export interface FixtureChanges {
  fixturePath: string;
  result: Result;
  changes: FileChange[];
}

/** Returns the file changes that make a page a fixture with an expectation. Writes nothing. */
export function fixtureChanges(file: ContractFile, page: NewFixture): FixtureChanges {
  const fixturePath = page.path && claims(file, page.path) ? page.path : newFixturePath(file, page.fileName);
  const path = expectationPath(file, fixturePath);
  const pageWrites = changesToWriteFile(fixturePath, page.bytes);
  const previous = readExpectation(path);
  const isSamePage = pageWrites.length === 0;
  const known: Expectation['checkContext'] = checkContextOf(page, isSamePage ? previous : undefined);
  const contract = withFixtureChoice(file.contract, known);
  const checkContext = { ...known, ...jobChoiceOf(contract) };
  if (!contract.config.next) checkContext.pageNumber = undefined;
  const recording =
    recordingOf(contract, page) ?? (isSamePage ? recordingOf(contract, { path: fixturePath }) : undefined);
  const { result } = replayPage(contract, { input: page.bytes, checkContext, recording });
  // A page that is too large was read only in part, so saving it would truncate it.
  if (result.findings[0]?.code === 'too-large') throw new UserError(result.findings[0].message);

  const runWrites =
    recording && isWorthKeeping(recording, contract.config)
      ? [...pageWrites, ...recordingChanges(fixturePath, { ...recording, checkContext })]
      : // Delete the old recording, which belongs to a different page.
        pageWrites.map((write) => ({ ...write, obsolete: filesOfRecording(fixturePath) }));
  const expectationWrites = expectationChanges(path, { outcome: outcomeOf(result), checkContext }, previous);
  return { fixturePath, result, changes: [...runWrites, ...expectationWrites] };
}

function expectationChanges(path: string, expectation: Expectation, previous: Expectation | undefined): FileChange[] {
  const content = formatExpectation(expectation);
  if (!previous) return [{ path, content, replaces: false }];
  const { url } = previous.checkContext;
  const holdsSecret = url !== undefined && url !== withoutSecrets(url);
  if (!holdsSecret && formatExpectation(previous) === content) return [];
  const [before, after] = [previous.outcome, expectation.outcome];
  const difference = sameOutcome(before, after) ? undefined : outcomeDifference(before, after);
  return [{ path, content, replaces: true, difference }];
}
