import type { Given } from '../core/analyse';
import type { Result } from '../core/result';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/user-error';
import { type FileChange, planWrite } from './changes';
import type { ContractFile } from './contracts';
import { formatExpectation, outcomeDifference, outcomeOf, readExpectation, sameOutcome } from './expectation';
import { claims, expectationPath, newFixturePath } from './fixtures';
import { filesOfRecording, planRecording, type Recording } from './recording';
import { recordedGiven, recordingFor, replayInput } from './replay';

export interface NewFixture {
  bytes: Uint8Array;
  /** The page's own absolute path, if it has one. A page that the contract already claims stays where it is. */
  path?: string;
  fileName: string;
  /** What is left out is taken from the fixture's present expectation, and `now` else from the clock. */
  given: Partial<Given>;
  /** The other pages of its run. By default, those that are recorded beside `path`. */
  recording?: Recording;
}

export interface FixturePlan {
  fixturePath: string;
  result: Result;
  changes: FileChange[];
}

/** What to write so that a page becomes a fixture with an expectation. Writes nothing. */
export function planFixture(file: ContractFile, page: NewFixture): FixturePlan {
  const fixturePath = page.path && claims(file, page.path) ? page.path : newFixturePath(file, page.fileName);
  const path = expectationPath(file, fixturePath);
  const pageChanges = planWrite(fixturePath, page.bytes);
  const previous = readExpectation(path);
  const isSamePage = pageChanges.length === 0;
  const recorded = (isSamePage ? previous?.given : undefined) ?? (page.path ? recordedGiven(page.path) : undefined);
  const given: Given = {
    now: page.given.now ?? recorded?.now ?? new Date().toISOString(),
    contentType: page.given.contentType ?? recorded?.contentType,
    url: page.given.url ?? recorded?.url,
    pageNumber: file.contract.config.next && (page.given.pageNumber ?? recorded?.pageNumber),
  };
  const recording =
    page.recording ??
    recordingFor(file.contract, page.path) ??
    recordingFor(file.contract, isSamePage ? fixturePath : undefined);
  const { result } = replayInput(file.contract, page.bytes, given, recording);
  // Only the start of such a page has been read.
  if (result.findings[0]?.code === 'too-large') throw new UserError(result.findings[0].message);

  const outcome = outcomeOf(result);
  const content = formatExpectation({ outcome, given });
  const holdsSecret = previous?.given.url !== undefined && previous.given.url !== withoutSecrets(previous.given.url);
  const isCurrent = previous !== undefined && !holdsSecret && formatExpectation(previous) === content;
  const difference =
    previous && !sameOutcome(previous.outcome, outcome) ? outcomeDifference(previous.outcome, outcome) : undefined;
  const expectation = isCurrent ? [] : [{ path, content, replaces: previous !== undefined, difference }];
  const others = recording?.pages[0]
    ? [...pageChanges, ...planRecording(fixturePath, { ...recording, given })]
    : // Another page's recording would be replayed for this one.
      pageChanges.map((change) => ({ ...change, obsolete: filesOfRecording(fixturePath) }));
  return { fixturePath, result, changes: [...others, ...expectation] };
}
