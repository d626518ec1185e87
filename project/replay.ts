// The one way that a saved page is checked: with its recording, and never with a download.
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { analyse, type AnalyseOptions, type Given, type Input, refusedAnalysis } from '../core/analyse';
import { allFollowed, allLinked, type Contract, hasLinks } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { hasAddressList } from '../core/contract/pages';
import { withChoice } from '../core/contract/variables';
import { Refusal, UserError } from '../core/errors';
import { finding } from '../core/findings/findings';
import { withoutSecrets } from '../core/url';
import { type ContractFile, contractsIn, loadContractFile, readContractSource } from './contracts';
import { crawl, type CrawlOptions, type Run } from '../crawl/crawl';
import { nameOf, type RunPage, type WantedPage } from '../crawl/page';
import type { Expectation } from './expectation';
import { distinctPaths, isSamePath } from './files';
import { filesMatchedBy, globsOf } from './globs';
import { readKeptPage } from './kept-page';
import { fetcherOf, firstPageOf, readRecording, type RecordedPage, type Recording } from './recording';

/** Of a thousand detail pages, a few show as much as all. Each costs a check for every edit that is tried. */
export const MAX_RECORDED_FIXTURES = 12;

const NOT_RECORDED = new Refusal(finding('not-recorded', {}));

/** A recording does not say which of the two it was. */
const GONE = new Refusal(finding('http-status', { httpStatus: 404, statusText: 'or 410 when the run was recorded' }));

export interface SavedPage {
  /** Bytes, or the text of an editor's buffer. */
  input: Input;
  /** Absolute. */
  path?: string;
  /** What reports call it. */
  name?: string;
  /** In place of what was saved with it. */
  given?: Partial<Given>;
  /** The other pages of its run. By default, those that are recorded beside `path`. */
  recording?: Recording;
}

export interface ReplayOptions extends Pick<AnalyseOptions, 'parser' | 'strict'>, Pick<CrawlOptions, 'onPage'> {
  /** In place of reading and analysing a recorded page. */
  analyseRecorded?: (page: RecordedPage, wanted: WantedPage, given: Given) => Pick<RunPage, 'analysis' | 'bytes'>;
}

/** `first` has been analysed under `contract`. Throws a `UserError` if a recorded page cannot be read. */
export function replay(
  contract: Contract,
  first: RunPage,
  recording: Recording | undefined,
  options: ReplayOptions = {},
): Run {
  const { parser, strict, onPage } = options;
  const { now, job, vars } = first.given;
  const fetch = fetcherOf(recording?.pages ?? []);
  const readAndAnalyse: NonNullable<ReplayOptions['analyseRecorded']> = (page, wanted, given) => {
    const bytes = page.read();
    return { analysis: analyse(bytes, wanted.contract, { ...given, parser, strict }), bytes };
  };
  const { analyseRecorded = readAndAnalyse } = options;
  const answer = (wanted: WantedPage): RunPage => {
    const choice = wanted.file ? {} : { job, vars: wanted.vars ? { ...vars, ...wanted.vars } : vars };
    if (wanted.isFirst) {
      const own = { ...first, nextLink: recording?.nextLink };
      const input = first.bytes ?? first.analysis.source;
      if (input === undefined || isDeepStrictEqual(choice.vars, vars)) return own;
      // A `before` contract has been edited since, and gives other variables.
      const given = { ...first.given, ...choice };
      const analysis = analyse(input, contract, { ...given, parser, strict });
      const { page: name, meta } = first.analysis.result;
      return { ...own, given, analysis: { ...analysis, result: { ...analysis.result, page: name, meta } } };
    }
    const page = fetch(wanted);
    const given = { ...page?.given, now, pageNumber: wanted.pageNumber, ...choice };
    const read =
      page && !page.isGone
        ? analyseRecorded(page, wanted, given)
        : { analysis: refusedAnalysis(page ? GONE : NOT_RECORDED, wanted.contract, now), isGone: page?.isGone };
    const { path, hidden, nextLink } = page ?? {};
    const name = wanted.hasForm ? (page?.link ?? 'the page with the form') : nameOf(wanted, withoutSecrets);
    return { ...read, given, name, file: wanted.file, path, hidden, nextLink };
  };
  const crawling = crawl(withChoice(contract, first.given), {
    // An address by date is the one that was recorded, whichever clock the pages are checked by.
    now: recording?.given.now ?? now,
    isAtHand: !hasAddressList(contract.config) || recording?.isOnlyAddress,
    followsLinks: recording !== undefined,
    strict,
    onPage,
  });
  let need = crawling.next();
  while (!need.done) need = crawling.next(answer(need.value.wanted));
  return need.value;
}

/** The same, for a page that has yet to be analysed. What it was checked with is `first.given` of the run. */
export function replayPage(contract: Contract, page: SavedPage, expectation?: Expectation): Run {
  const given = givenOf(page, expectation);
  return replay(contract, { analysis: analyse(page.input, contract, given), given }, recordingOf(contract, page));
}

/** Undefined for a contract that has no use for one. A damaged one is a `UserError`. */
export function recordingOf(
  contract: Contract,
  { path, recording }: Pick<SavedPage, 'path' | 'recording'>,
): Recording | undefined {
  return recording ?? (path !== undefined && hasLinks(contract) ? readRecording(path) : undefined);
}

/** What a saved page is checked with. If nothing else says when, it is now. */
export function givenOf(page: Pick<SavedPage, 'path' | 'given'>, expectation?: Expectation): Given {
  const known = knownGivenOf(page, expectation);
  return { ...known, now: known.now ?? new Date().toISOString() };
}

/** The caller's values. What they leave out comes from the expectation, a recording, a kept page's file or the page's name. */
export function knownGivenOf(
  { path, given = {} }: Pick<SavedPage, 'path' | 'given'>,
  expectation?: Expectation,
): Partial<Given> {
  const saved = expectation?.given ?? (path ? recordedGiven(path) : {});
  return {
    now: given.now ?? saved.now,
    contentType: given.contentType ?? saved.contentType,
    url: given.url ?? saved.url,
    pageNumber: given.pageNumber ?? saved.pageNumber,
    job: given.job ?? saved.job,
    vars: given.vars ?? saved.vars,
  };
}

export function recordedGiven(path: string): Partial<Given> {
  const recording = readRecording(firstPageOf(path) ?? path);
  const own = recording?.pages.find((page) => isSamePath(page.path!, path));
  if (recording) return own ? givenOfRecorded(own, recording.given) : recording.given;
  const kept = readKeptPage(path);
  if (kept) return kept.given;
  const number = /\.page-([1-9]\d{0,8})\.\w+$/i.exec(path)?.[1];
  return number ? { pageNumber: Number(number) } : {};
}

/** A recorded page has the clock and the variables of its run's first page. */
export function givenOfRecorded(page: RecordedPage, { now, job, vars }: Given): Given {
  return { ...page.given, now, job, vars };
}

/** How a kept page's name ends, so that it is read again as it was in the run. */
export function roleMarkOf({ file, given: { pageNumber } }: RunPage): string {
  return `${file ? `.${file.name}` : ''}${pageNumber ? `.page-${pageNumber}` : ''}`;
}

/** The contract that a page is read under, of the first one and those that it follows: by what is stored with it, or else its name. */
export function contractOfPage(root: ContractFile, path: string): ContractFile {
  const first = firstPageOf(path);
  if (first) {
    const recorded = readRecording(first)?.pages.find((page) => isSamePath(page.path!, path));
    return contractOfRecorded(root, recorded);
  }
  const kept = readKeptPage(path);
  const marked = kept
    ? kept.isLinked && kept.contract
    : /-[\da-f]{12}\.(.+?)(?:\.page-\d+)?\.\w+$/i.exec(basename(path))?.[1];
  const linked = allLinked(root.contract);
  // A contract that has been renamed since is known by its hash.
  const isRenamed = ({ contract }: ContractFile): boolean =>
    kept?.isLinked === true && contract.sha256 === kept.contractSha256;
  return linked.find(({ name }) => name === marked) ?? linked.find(isRenamed) ?? root;
}

export function contractOfRecorded(
  root: ContractFile,
  page: Pick<RecordedPage, 'contract' | 'role' | 'contractNames'> | undefined,
): ContractFile {
  if (page?.contract === undefined) return root;
  const linked = allLinked(root.contract);
  const named = linked.find(({ name }) => name === page.contract);
  if (named) return named;
  // The contract has been renamed. The names that are gone pair up, in order, with the contracts that are not named.
  const { contractNames = [page.contract] } = page;
  const sameRole = page.role ? (root.contract.before ?? []) : allFollowed(root.contract);
  const gone = contractNames.filter((each) => !linked.some(({ name }) => name === each));
  const unnamed = sameRole.filter(({ name }) => !contractNames.includes(name));
  return unnamed[gone.indexOf(page.contract)] ?? sameRole[0] ?? root;
}

/**
 * The pages on disk that were recorded for a contract: in its own runs, and in those of the contracts that follow it.
 * These are looked for beside and above it; `others` are the paths of more that may.
 */
export function recordedPagesOf(file: ContractFile, others: readonly string[] = []): string[] {
  const nearby = [file.folder, dirname(file.folder)].flatMap(contractsIn);
  const followers = distinctPaths([...nearby, ...others])
    .filter((path) => !isSamePath(path, file.path))
    .flatMap(loadIfFollowing);
  return [file, ...followers]
    .filter(({ contract }) => hasLinks(contract))
    .flatMap((root) =>
      filesMatchedBy(globsOf(root))
        .filter((path) => firstPageOf(path) === undefined)
        .flatMap(pagesRecordedFor)
        .filter(
          (page) => !page.isGone && page.role !== 'form' && isSamePath(contractOfRecorded(root, page).path, file.path),
        ),
    )
    .map(({ path }) => path!);
}

/** None of a damaged recording, which its own test reports. */
function pagesRecordedFor(fixture: string): RecordedPage[] {
  try {
    return readRecording(fixture)?.pages ?? [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Most contracts follow none, which their text shows much sooner than parsing them. */
function loadIfFollowing(path: string): ContractFile[] {
  try {
    const source = readContractSource(path);
    return /\b(?:follow|before|extends)\b/.test(source) ? [loadContractFile(path, source)] : [];
  } catch (error) {
    if (error instanceof ContractError) return [];
    throw error;
  }
}
