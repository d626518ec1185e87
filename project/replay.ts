// Checks a saved page by replaying its run from the recording. Nothing is ever downloaded.
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { analyse, type AnalyseOptions, type CheckContext, type Input, refusedAnalysis } from '../core/analyse';
import { allFollowedContracts, allLinkedContracts, type Contract, hasLinks } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { hasUrlList } from '../core/contract/pages';
import { withJobChoice } from '../core/contract/variables';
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

/**
 * How many recorded pages serve as extra fixtures. The limit is low because every candidate edit of a contract is
 * checked against each of them, and pages of one kind are much alike.
 */
export const MAX_RECORDED_FIXTURES = 12;

const NOT_RECORDED = new Refusal(finding('not-recorded', {}));

/** A recording does not store whether a missing page was a 404 or a 410. */
const GONE = new Refusal(finding('http-status', { httpStatus: 404, statusText: 'or 410 when the run was recorded' }));

export interface SavedPage {
  /** The page's bytes, or the text of an editor's buffer. */
  input: Input;
  /** The absolute path, if the page is on disk. */
  path?: string;
  /** The page's name in reports. */
  name?: string;
  /** Overrides the context (URL, time and so on) that was saved with the page. */
  checkContext?: Partial<CheckContext>;
  /** The other pages of the page's run. Defaults to the recording beside `path`. */
  recording?: Recording;
}

export interface ReplayOptions extends Pick<AnalyseOptions, 'parser' | 'strict'>, Pick<CrawlOptions, 'onPage'> {
  /** Replaces the default way to read and analyse a recorded page, for example to use a cache. */
  analyseRecorded?: (
    page: RecordedPage,
    wanted: WantedPage,
    checkContext: CheckContext,
  ) => Pick<RunPage, 'analysis' | 'bytes'>;
}

/**
 * Replays a run. `first` must have been analysed with `contract`. Throws a `UserError` if a recorded page cannot be
 * read.
 */
export function replay(
  contract: Contract,
  first: RunPage,
  recording: Recording | undefined,
  options: ReplayOptions = {},
): Run {
  const { parser, strict, onPage } = options;
  const { now, job, vars } = first.checkContext;
  const fetch = fetcherOf(recording?.pages ?? []);
  const readAndAnalyse: NonNullable<ReplayOptions['analyseRecorded']> = (page, wanted, checkContext) => {
    const bytes = page.read();
    return { analysis: analyse(bytes, wanted.contract, { ...checkContext, parser, strict }), bytes };
  };
  const { analyseRecorded = readAndAnalyse } = options;
  const respond = (wanted: WantedPage): RunPage => {
    const jobAndVars = wanted.file ? {} : { job, vars: wanted.vars ? { ...vars, ...wanted.vars } : vars };
    if (wanted.isFirst) {
      const firstPage = { ...first, nextLink: recording?.nextLink };
      const input = first.bytes ?? first.analysis.source;
      if (input === undefined || isDeepStrictEqual(jobAndVars.vars, vars)) return firstPage;
      // A `before` contract was edited after the recording and now yields other variables, so analyse the page again.
      const checkContext = { ...first.checkContext, ...jobAndVars };
      const analysis = analyse(input, contract, { ...checkContext, parser, strict });
      const { page: name, meta } = first.analysis.result;
      return {
        ...firstPage,
        checkContext,
        analysis: { ...analysis, result: { ...analysis.result, page: name, meta } },
      };
    }
    const page = fetch(wanted);
    const checkContext = { ...page?.checkContext, now, pageNumber: wanted.pageNumber, ...jobAndVars };
    const read =
      page && !page.isGone
        ? analyseRecorded(page, wanted, checkContext)
        : { analysis: refusedAnalysis(page ? GONE : NOT_RECORDED, wanted.contract, now), isGone: page?.isGone };
    const { path, hidden, nextLink } = page ?? {};
    const name = wanted.hasForm ? (page?.link ?? 'the page with the form') : nameOf(wanted, withoutSecrets);
    return { ...read, checkContext, name, file: wanted.file, path, hidden, nextLink };
  };
  const crawler = crawl(withJobChoice(contract, first.checkContext), {
    // An address that depends on the date must match the recorded one, so it is built with the recording's time.
    now: recording?.checkContext.now ?? now,
    hasFirstPage: !hasUrlList(contract.config) || recording?.isOnlyAddress,
    followsLinks: recording !== undefined,
    strict,
    onPage,
  });
  let step = crawler.next();
  while (!step.done) step = crawler.next(respond(step.value.wanted));
  return step.value;
}

/** Like `replay`, but analyses the first page too. The context that was used is in the run's `first.checkContext`. */
export function replayPage(contract: Contract, page: SavedPage, expectation?: Expectation): Run {
  const checkContext = checkContextOf(page, expectation);
  return replay(
    contract,
    { analysis: analyse(page.input, contract, checkContext), checkContext },
    recordingOf(contract, page),
  );
}

/**
 * Returns the page's recording, or undefined if the contract reads no other pages. Throws a `UserError` if it is
 * damaged.
 */
export function recordingOf(
  contract: Contract,
  { path, recording }: Pick<SavedPage, 'path' | 'recording'>,
): Recording | undefined {
  return recording ?? (path !== undefined && hasLinks(contract) ? readRecording(path) : undefined);
}

/** Returns the context to check a saved page with. The time defaults to the present. */
export function checkContextOf(
  page: Pick<SavedPage, 'path' | 'checkContext'>,
  expectation?: Expectation,
): CheckContext {
  const known = knownContextOf(page, expectation);
  return { ...known, now: known.now ?? new Date().toISOString() };
}

/**
 * Returns the page's known context. The caller's values come first. Missing values come from the expectation (the
 * fixture's `.expected.json` file), the recording, the `.kept.json` file that a job saves with a failed page, or the
 * page's file name.
 */
export function knownContextOf(
  { path, checkContext = {} }: Pick<SavedPage, 'path' | 'checkContext'>,
  expectation?: Expectation,
): Partial<CheckContext> {
  const saved = expectation?.checkContext ?? (path ? storedContextOf(path) : {});
  return {
    now: checkContext.now ?? saved.now,
    contentType: checkContext.contentType ?? saved.contentType,
    url: checkContext.url ?? saved.url,
    pageNumber: checkContext.pageNumber ?? saved.pageNumber,
    job: checkContext.job ?? saved.job,
    vars: checkContext.vars ?? saved.vars,
  };
}

export function storedContextOf(path: string): Partial<CheckContext> {
  const recording = readRecording(firstPageOf(path) ?? path);
  const own = recording?.pages.find((page) => isSamePath(page.path!, path));
  if (recording) return own ? contextOfRecorded(own, recording.checkContext) : recording.checkContext;
  const kept = readKeptPage(path);
  if (kept) return kept.checkContext;
  const number = /\.page-([1-9]\d{0,8})\.\w+$/i.exec(path)?.[1];
  return number ? { pageNumber: Number(number) } : {};
}

/** Returns a recorded page's context, which shares the time and the variables of the run's first page. */
export function contextOfRecorded(page: RecordedPage, { now, job, vars }: CheckContext): CheckContext {
  return { ...page.checkContext, now, job, vars };
}

/**
 * Returns the suffix, such as `.detail` or `.page-2`, for the file name of a failed page that a job saves. With the
 * suffix, the page can be checked later with the same contract and page number as in the run.
 */
export function keptPageSuffixOf({ file, checkContext: { pageNumber } }: RunPage): string {
  return `${file ? `.${file.name}` : ''}${pageNumber ? `.page-${pageNumber}` : ''}`;
}

/**
 * Returns the contract for a saved page: `root`, or a contract that `root` links to. The choice is based on the page's
 * recording or `.kept.json` file, or else on its file name.
 */
export function contractOfPage(root: ContractFile, path: string): ContractFile {
  const first = firstPageOf(path);
  if (first) {
    const recorded = readRecording(first)?.pages.find((page) => isSamePath(page.path!, path));
    return contractOfRecorded(root, recorded);
  }
  const kept = readKeptPage(path);
  const contractName = kept
    ? kept.isLinked && kept.contract
    : /-[\da-f]{12}\.(.+?)(?:\.page-\d+)?\.\w+$/i.exec(basename(path))?.[1];
  const linked = allLinkedContracts(root.contract);
  // A contract that was renamed after the page was kept is recognised by its hash.
  const isRenamed = ({ contract }: ContractFile): boolean =>
    kept?.isLinked === true && contract.sha256 === kept.contractSha256;
  return linked.find(({ name }) => name === contractName) ?? linked.find(isRenamed) ?? root;
}

export function contractOfRecorded(
  root: ContractFile,
  page: Pick<RecordedPage, 'contract' | 'role' | 'contractNames'> | undefined,
): ContractFile {
  if (page?.contract === undefined) return root;
  const linked = allLinkedContracts(root.contract);
  const named = linked.find(({ name }) => name === page.contract);
  if (named) return named;
  // The contract was renamed. Pair the recorded names that no longer exist, in order, with the contracts that the
  // recording does not name.
  const { contractNames = [page.contract] } = page;
  const sameRole = page.role ? (root.contract.before ?? []) : allFollowedContracts(root.contract);
  const gone = contractNames.filter((each) => !linked.some(({ name }) => name === each));
  const unnamed = sameRole.filter(({ name }) => !contractNames.includes(name));
  return unnamed[gone.indexOf(page.contract)] ?? sameRole[0] ?? root;
}

/**
 * Returns the paths of the pages that were recorded for a contract, in its own runs and in the runs of contracts that
 * follow links to it. Such contracts are searched for in the same folder, in the parent folder and in `others`.
 */
export function recordedPagesOf(file: ContractFile, others: readonly string[] = []): string[] {
  const nearby = [file.folder, dirname(file.folder)].flatMap(contractsIn);
  const followers = distinctPaths([...nearby, ...others])
    .filter((path) => !isSamePath(path, file.path))
    .flatMap(loadIfMayLink);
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

/** Returns no pages for a damaged recording. The fixture's own test reports the damage. */
function pagesRecordedFor(fixture: string): RecordedPage[] {
  try {
    return readRecording(fixture)?.pages ?? [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/**
 * Loads a contract only if it may link to others. Most do not, and searching the text is much faster than parsing it.
 */
function loadIfMayLink(path: string): ContractFile[] {
  try {
    const source = readContractSource(path);
    return /\b(?:follow|before|extends)\b/.test(source) ? [loadContractFile(path, source)] : [];
  } catch (error) {
    if (error instanceof ContractError) return [];
    throw error;
  }
}
