// Checks a PAGE argument together with all the pages that it leads to. For a URL they are downloaded, and for a saved
// page they are replayed from its recording. Without a PAGE, the contract's own `url` is downloaded.
import type { CheckContext } from '../core/analyse';
import { type Contract, hasLinks } from '../core/contract/contract';
import { hasUrlList } from '../core/contract/pages';
import { beforeFieldNames } from '../core/contract/variables';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import { INPUT_FORMATS } from '../core/parse/input-formats';
import { errorsOf, type Fields, withFindings } from '../core/result';
import { isUrl } from '../core/url';
import type { Run } from '../crawl/crawl';
import type { RunPage, WantedPage } from '../crawl/page';
import { keptRunErrors, readKeptPage } from '../project/kept-page';
import { isRepeatable, type RecordedPage, recordedRequestOf, type Recording } from '../project/recording';
import { storedContextOf, recordingOf, replay } from '../project/replay';
import { type Observations, Observer } from './baseline/observe';
import { crawlSite, withPageName, readAndAnalyse, type RunOptions } from './crawl-site';
import type { PageBytes } from './page-bytes';
import { localPathOf, type PageReader } from './read-page';

export type RecordOptions = Pick<CheckContext, 'now'> & {
  /**
   * If true, recording continues past a failing page, so that the recording is usable once the contract is repaired.
   */
  continuesOnFailure?: boolean;
};

/** A run's first page. `name` is its URL or path, redacted for display. */
export type FirstPage = Pick<PageBytes, 'bytes' | 'checkContext' | 'warnings'> & {
  name: string;
  recording?: Recording;
};

/**
 * Checks a page and the pages that it links to. A page that cannot be read gives a failed result, and does not throw.
 */
export async function checkWithLinks(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  options: RunOptions,
): Promise<Run & { observed: () => Observations }> {
  const { onPage, observed } = new Observer(options.known?.hasOtherRules);
  if (page === undefined || isUrl(page)) {
    const run = await crawlSite(reader, addressOverrideOf(page, contract), contract, { ...options, onPage });
    return { ...run, observed };
  }
  const first = await checkSaved(reader, page, contract, options);
  return { ...replay(contract, first, recordingOf(contract, first), { ...options, onPage }), observed };
}

/**
 * Checks only the first page, and follows no links. The pages of `before` and `submit` are still read, to request it.
 */
export async function checkFirstPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  options: RunOptions,
): Promise<{ first: RunPage }> {
  if (page !== undefined && !isUrl(page)) return { first: await checkSaved(reader, page, contract, options) };
  const { first, result } = await crawlSite(reader, addressOverrideOf(page, contract), contract, {
    ...options,
    stopsAtFirst: true,
  });
  return { first: { ...first, analysis: { ...first.analysis, result } } };
}

/** Reads only the first page's bytes. Throws a `Refusal` if the page cannot be read. */
export async function readFirstPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  now = new Date().toISOString(),
): Promise<FirstPage> {
  if (page !== undefined && !isUrl(page))
    return { ...(await reader.readSaved(page, contract, now)), name: reader.redactAddress(page) };
  return firstPageOf(await crawlSite(reader, addressOverrideOf(page, contract), contract, { now, stopsAtFirst: true }));
}

/** Downloads a page, and records the pages that it leads to. Throws a `Refusal` if one of them cannot be downloaded. */
export async function recordPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  { now, continuesOnFailure }: RecordOptions,
): Promise<FirstPage> {
  if ((page !== undefined && !isUrl(page)) || !hasLinks(contract)) return readFirstPage(reader, page, contract, now);
  const address = addressOverrideOf(page, contract);
  const pages: RecordedPage[] = [];
  const links = new Set<string>();
  let hasFirst = false;
  let hasFailed = false;
  const onRead = (wanted: WantedPage, read: RunPage): void => {
    // A failed page may have had the list's last records. The next page number is then past the end, so its 404 is no
    // error.
    const isPastEnd = hasFailed && read.isGone && wanted.contract.config.next?.request && wanted.pageNumber! > 1;
    hasFirst ||= wanted.isFirst === true;
    hasFailed ||= hasFirst && read.analysis.result.status === 'contract-failed';
    // A download that fails before the first page is reported by the run itself, whose finding names the contract.
    if (wanted.isFirst || isPastEnd || (!hasFirst && !wasRead(read) && !wanted.mayBeGone)) return;
    const recorded = recordedPageOf(wanted, read);
    if (isRepeatable(recorded) && links.has(recorded.link)) return;
    if (isRepeatable(recorded)) links.add(recorded.link);
    pages.push(recorded);
  };
  const run = await crawlSite(reader, address, contract, {
    now,
    onFailure: continuesOnFailure ? 'go-on' : 'stop',
    onRead,
  });
  const first = firstPageOf(run);
  const limit = run.result.findings.find(({ code }) => code === 'page-limit');
  if (limit) throw new Refusal('contract-failed', limit);
  const isOnlyAddress = (address !== undefined && hasUrlList(contract.config)) || undefined;
  const nextLink = contract.config.next?.header && run.first.nextLink;
  return { ...first, recording: { checkContext: run.first.checkContext, nextLink, isOnlyAddress, pages } };
}

/**
 * Returns the address that overrides the contract's `url`. If the argument is that same `url`, there is no override, so
 * that its `${NAME}` is still filled in.
 */
function addressOverrideOf(page: string | undefined, { config }: Contract): string | undefined {
  return page === config.url ? undefined : page;
}

function firstPageOf({ first, result }: Run): FirstPage {
  if (!first.warnings) throw new Refusal(result.status, errorsOf(result)[0]!);
  const { now: _now, ...checkContext } = first.checkContext;
  return { bytes: first.bytes!, checkContext, warnings: first.warnings, name: first.name! };
}

async function checkSaved(reader: PageReader, page: string, contract: Contract, options: RunOptions): Promise<RunPage> {
  const path = localPathOf(page);
  const kept = path === undefined ? undefined : readKeptPage(path);
  const saved = kept?.checkContext ?? (path && hasLinks(contract) ? storedContextOf(path) : {});
  const now = kept && options.usesOriginalTime ? kept.checkContext.now : options.now;
  const read = async (): Promise<PageBytes> => {
    const opened = await reader.readSaved(page, contract, now);
    const { url = saved.url, contentType = saved.contentType } = opened.checkContext;
    return { ...opened, checkContext: { url, contentType } };
  };
  const pageNumber = contract.config.next && (reader.options.pageNumber ?? saved.pageNumber);
  const first = await readAndAnalyse(read, contract, {
    ...options,
    now,
    pageNumber,
    vars: recordedVarsFor(contract, saved),
  });
  const runErrors = kept ? keptRunErrors(path!, contract) : [];
  const notes = runErrors.map(({ code, message }) => finding('kept-for-run', { code, said: message }));
  first.analysis.result = withFindings(first.analysis.result, notes);
  // An argument that could not be read as a file may be a URL without its scheme, so it is redacted.
  return { ...withPageName(first, path && first.bytes ? page : reader.redactAddress(page)), path };
}

/**
 * Returns the recorded variables to use: those from `before`, and those for which the contract has no value of its own.
 */
function recordedVarsFor(contract: Contract, { job, vars }: Partial<CheckContext>): Fields | undefined {
  const { config } = contract;
  const beforeNames = beforeFieldNames(contract);
  const recorded = Object.entries({ ...(job !== undefined && config.jobs?.[job]), ...vars });
  const lacking = recorded.filter(([name]) => beforeNames.includes(name) || !Object.hasOwn(config.vars, name));
  return lacking.length > 0 ? Object.fromEntries(lacking) : undefined;
}

/** Throws a `Refusal` if the download failed, unless the page is optional and gone. */
function recordedPageOf(wanted: WantedPage, page: RunPage): RecordedPage {
  const { analysis, checkContext, bytes, name, isGone, hidden, nextLink } = page;
  const { status, findings } = analysis.result;
  const { input, next } = wanted.contract.config;
  if (!wasRead(page) && !(isGone && wanted.mayBeGone))
    throw new Refusal(status, { ...findings[0]!, message: `${name}: ${findings[0]!.message}` });
  return {
    ...recordedRequestOf(wanted),
    contract: wanted.file?.name,
    checkContext: { url: checkContext.url, contentType: checkContext.contentType, pageNumber: wanted.pageNumber },
    isGone: isGone || undefined,
    hidden,
    nextLink: next?.header && nextLink,
    extension: `.${INPUT_FORMATS[input.format].extensions[0]}`,
    read: () => (isGone ? new Uint8Array() : bytes!),
  };
}

function wasRead({ analysis }: RunPage): boolean {
  return analysis.result.meta.sha256 !== null;
}
