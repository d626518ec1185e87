// Checking a PAGE argument with all the pages that it leads to: downloaded for a URL, and replayed for a saved page.
// Without a PAGE, the contract's own `url` is downloaded.
import type { Given } from '../core/analyse';
import { type Contract, hasLinks } from '../core/contract/contract';
import { hasAddressList } from '../core/contract/pages';
import { namesFromBefore } from '../core/contract/variables';
import { Refusal } from '../core/errors';
import { finding } from '../core/findings/findings';
import { INPUT_FORMATS } from '../core/parse/input-formats';
import { errorsOf, type Fields, withFindings } from '../core/result';
import { isUrl } from '../core/url';
import type { Run } from '../crawl/crawl';
import type { RunPage, WantedPage } from '../crawl/page';
import { keptRunErrors, readKeptPage } from '../project/kept-page';
import { isRepeatable, type RecordedPage, recordedRequestOf, type Recording } from '../project/recording';
import { recordedGiven, recordingOf, replay } from '../project/replay';
import { type Observed, Observer } from './baseline/observe';
import { crawlSite, named, readAndAnalyse, type RunOptions } from './crawl-site';
import type { PageBytes } from './page-bytes';
import { localPathOf, type PageReader } from './read-page';

export type RecordOptions = Pick<Given, 'now'> & {
  /** Past a page that fails, so that the recording still serves once the contract is repaired. */
  goesOn?: boolean;
};

/** A run's first page. `name` is its address or path as it may be shown. */
export type FirstPage = Pick<PageBytes, 'bytes' | 'given' | 'warnings'> & { name: string; recording?: Recording };

/** A page that cannot be read is a result like any other. */
export async function checkWithLinks(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  options: RunOptions,
): Promise<Run & { observed: () => Observed }> {
  const { onPage, observed } = new Observer(options.known?.hasOtherRules);
  if (page === undefined || isUrl(page)) {
    const run = await crawlSite(reader, addressIn(page, contract), contract, { ...options, onPage });
    return { ...run, observed };
  }
  const first = await checkSaved(reader, page, contract, options);
  return { ...replay(contract, first, recordingOf(contract, first), { ...options, onPage }), observed };
}

/** The page alone, whatever it links to. What its request needs is read before it. */
export async function checkFirstPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  options: RunOptions,
): Promise<{ first: RunPage }> {
  if (page !== undefined && !isUrl(page)) return { first: await checkSaved(reader, page, contract, options) };
  const { first, result } = await crawlSite(reader, addressIn(page, contract), contract, {
    ...options,
    stopsAtFirst: true,
  });
  return { first: { ...first, analysis: { ...first.analysis, result } } };
}

/** The page's bytes alone. Throws a `Refusal` if it cannot be had. */
export async function readFirstPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  now = new Date().toISOString(),
): Promise<FirstPage> {
  if (page !== undefined && !isUrl(page))
    return { ...(await reader.readSaved(page, contract, now)), name: reader.shown(page) };
  return firstPageOf(await crawlSite(reader, addressIn(page, contract), contract, { now, stopsAtFirst: true }));
}

/** Downloads a page with those that it leads to. Throws a `Refusal` if one of them cannot be had. */
export async function recordPage(
  reader: PageReader,
  page: string | undefined,
  contract: Contract,
  { now, goesOn }: RecordOptions,
): Promise<FirstPage> {
  if ((page !== undefined && !isUrl(page)) || !hasLinks(contract)) return readFirstPage(reader, page, contract, now);
  const address = addressIn(page, contract);
  const pages: RecordedPage[] = [];
  const links = new Set<string>();
  let hasFirst = false;
  let hasFailed = false;
  const onRead = (wanted: WantedPage, read: RunPage): void => {
    // A page that failed may have had the records that end the list, so that the next number is past its end.
    const isPastEnd = hasFailed && read.isGone && wanted.contract.config.next?.request && wanted.pageNumber! > 1;
    hasFirst ||= wanted.isFirst === true;
    hasFailed ||= hasFirst && read.analysis.result.status === 'contract-failed';
    // A failure before the first page is the run's, which names the contract.
    if (wanted.isFirst || isPastEnd || (!hasFirst && !wasRead(read) && !wanted.mayBeGone)) return;
    const recorded = recordedPageOf(wanted, read);
    if (isRepeatable(recorded) && links.has(recorded.link)) return;
    if (isRepeatable(recorded)) links.add(recorded.link);
    pages.push(recorded);
  };
  const run = await crawlSite(reader, address, contract, { now, onFailure: goesOn ? 'go-on' : 'stop', onRead });
  const first = firstPageOf(run);
  const limit = run.result.findings.find(({ code }) => code === 'page-limit');
  if (limit) throw new Refusal('contract-failed', limit);
  const isOnlyAddress = (address !== undefined && hasAddressList(contract.config)) || undefined;
  const nextLink = contract.config.next?.header && run.first.nextLink;
  return { ...first, recording: { given: run.first.given, nextLink, isOnlyAddress, pages } };
}

/** The address that takes the place of the contract's. Its own, written out, may still have `${NAME}` filled. */
function addressIn(page: string | undefined, { config }: Contract): string | undefined {
  return page === config.url ? undefined : page;
}

function firstPageOf({ first, result }: Run): FirstPage {
  if (!first.warnings) throw new Refusal(result.status, errorsOf(result)[0]!);
  const { now: _now, ...given } = first.given;
  return { bytes: first.bytes!, given, warnings: first.warnings, name: first.name! };
}

async function checkSaved(reader: PageReader, page: string, contract: Contract, options: RunOptions): Promise<RunPage> {
  const path = localPathOf(page);
  const kept = path === undefined ? undefined : readKeptPage(path);
  const saved = kept?.given ?? (path && hasLinks(contract) ? recordedGiven(path) : {});
  const now = kept && options.keepsClock ? kept.given.now : options.now;
  const read = async (): Promise<PageBytes> => {
    const opened = await reader.readSaved(page, contract, now);
    const { url = saved.url, contentType = saved.contentType } = opened.given;
    return { ...opened, given: { url, contentType } };
  };
  const pageNumber = contract.config.next && (reader.options.pageNumber ?? saved.pageNumber);
  const first = await readAndAnalyse(read, contract, {
    ...options,
    now,
    pageNumber,
    vars: lackingVars(contract, saved),
  });
  const unseen = kept ? keptRunErrors(path!, contract) : [];
  const notes = unseen.map(({ code, message }) => finding('kept-for-run', { code, said: message }));
  first.analysis.result = withFindings(first.analysis.result, notes);
  // What could not be read as a file may be an address without its scheme.
  return { ...named(first, path && first.bytes ? page : reader.shown(page)), path };
}

/** The recorded variables that `before` gave, and those for which the caller's contract has no value of its own. */
function lackingVars(contract: Contract, { job, vars }: Partial<Given>): Fields | undefined {
  const { config } = contract;
  const learned = namesFromBefore(contract);
  const recorded = Object.entries({ ...(job !== undefined && config.jobs?.[job]), ...vars });
  const lacking = recorded.filter(([name]) => learned.includes(name) || !Object.hasOwn(config.vars, name));
  return lacking.length > 0 ? Object.fromEntries(lacking) : undefined;
}

/** Throws a `Refusal` if the page could not be had, and the run cannot do without it. */
function recordedPageOf(wanted: WantedPage, page: RunPage): RecordedPage {
  const { analysis, given, bytes, name, isGone, hidden, nextLink } = page;
  const { status, findings } = analysis.result;
  const { input, next } = wanted.contract.config;
  if (!wasRead(page) && !(isGone && wanted.mayBeGone))
    throw new Refusal(status, { ...findings[0]!, message: `${name}: ${findings[0]!.message}` });
  return {
    ...recordedRequestOf(wanted),
    contract: wanted.file?.name,
    given: { url: given.url, contentType: given.contentType, pageNumber: wanted.pageNumber },
    isGone: isGone || undefined,
    hidden,
    nextLink: next?.header && nextLink,
    ending: `.${INPUT_FORMATS[input.format].endings[0]}`,
    read: () => (isGone ? new Uint8Array() : bytes!),
  };
}

function wasRead({ analysis }: RunPage): boolean {
  return analysis.result.meta.sha256 !== null;
}
