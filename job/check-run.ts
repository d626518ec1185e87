// Checking a PAGE argument with all the pages that it leads to: downloaded for a URL, and replayed for a saved page.
import { analyse, type AnalyseOptions, type Given, isStrict, refusedAnalysis } from '../core/analyse';
import { type Contract, hasLinks } from '../core/contract/contract';
import { Refusal } from '../core/errors';
import { asError, withFindings } from '../core/result';
import { isUrl } from '../core/url';
import { crawl, type CrawlOptions, type Run, type RunPage, type WantedPage } from '../crawl/crawl';
import { linkKeyOf, type RecordedPage, type Recording } from '../project/recording';
import { recordedGiven, recordingOf, replay } from '../project/replay';
import { type Observed, Observer } from './baseline/observe';
import type { Session } from './download/client';
import { DEFAULT_MAX_PAGES } from './download/options';
import { DownloadFailure, type PageBytes } from './page-bytes';
import { localPathOf, type PageReader } from './read-page';

type RunOptions = Pick<AnalyseOptions, 'now' | 'parser' | 'strict' | 'textOnly'>;

export type RecordOptions = Pick<Given, 'now'> & Pick<CrawlOptions, 'goesOn'>;

/** A page that cannot be read is a result like any other. */
export async function checkWithLinks(
  reader: PageReader,
  page: string,
  contract: Contract,
  options: RunOptions,
): Promise<Run & { observed: () => Observed }> {
  const { first, session, requestedUrl } = await checkFirstPage(reader, page, contract, options);
  // An address that the user names takes the place of the one that the download ended at.
  const { onPage, observed } = new Observer(reader.options.url === undefined ? requestedUrl : undefined);
  const run = session
    ? await crawlSite(reader, session, contract, first, { ...options, onPage })
    : replay(contract, first, recordingOf(contract, first), { ...options, onPage });
  return { ...run, observed };
}

/** The page alone, whatever it links to. */
export async function checkFirstPage(
  reader: PageReader,
  page: string,
  contract: Contract,
  options: RunOptions,
): Promise<{ first: RunPage; session?: Session; requestedUrl?: string }> {
  const path = localPathOf(page);
  const saved = path && hasLinks(contract) ? recordedGiven(path) : {};
  let session: Session | undefined;
  let requestedUrl: string | undefined;
  const read = async (): Promise<PageBytes> => {
    const opened = await reader.open(page, contract, options.now);
    const { url = saved.url, contentType = saved.contentType } = opened.given;
    ({ session, requestedUrl } = opened);
    return { ...opened, given: { url, contentType } };
  };
  const pageNumber = contract.config.next && (reader.options.pageNumber ?? (isUrl(page) ? 1 : saved.pageNumber));
  const first = await readAndAnalyse(read, contract, { ...options, pageNumber });
  // What could not be read as a file may be an address without its scheme.
  const name = path && first.bytes ? page : reader.shown(page);
  const { status, retryable, ...rest } = first.analysis.result;
  const analysis = { ...first.analysis, result: { status, retryable, page: name, ...rest } };
  return { first: { ...first, analysis, name, path }, session, requestedUrl };
}

/** Downloads a page with those that it leads to. Throws a `Refusal` if one of them cannot be had. */
export async function recordPage(
  reader: PageReader,
  page: string,
  contract: Contract,
  { now, goesOn }: RecordOptions,
): Promise<PageBytes & { recording?: Recording }> {
  const { session, ...read } = await reader.open(page, contract, now);
  if (!session || !hasLinks(contract)) return read;
  const first = await readAndAnalyse(async () => read, contract, {
    now,
    pageNumber: contract.config.next && (read.given.pageNumber ?? 1),
  });
  const pages = new Map<string, RecordedPage>();
  const record = (wanted: WantedPage, linked: RunPage): void => {
    const recorded = recordedPageOf(wanted, linked);
    if (!pages.has(recorded.link)) pages.set(recorded.link, recorded);
  };
  const { result } = await crawlSite(reader, session, contract, first, { now, goesOn }, record);
  const limit = result.findings.find(({ code }) => code === 'page-limit');
  if (limit) throw new Refusal('contract-failed', limit);
  const { url, contentType, pageNumber } = first.given;
  return {
    ...read,
    given: { url, contentType, pageNumber },
    recording: { given: first.given, pages: [...pages.values()] },
  };
}

/** Throws a `Refusal` if the page could not be had, and the run cannot do without it. */
function recordedPageOf(wanted: WantedPage, { analysis, given, bytes, name, isGone }: RunPage): RecordedPage {
  const { status, findings, meta } = analysis.result;
  if (meta.sha256 === null && !(isGone && wanted.mayBeGone))
    throw new Refusal(status, { ...findings[0]!, message: `${name}: ${findings[0]!.message}` });
  return {
    link: linkKeyOf(wanted.address),
    contract: wanted.file?.name,
    given: { url: given.url, contentType: given.contentType, pageNumber: wanted.pageNumber },
    isGone: isGone || undefined,
    read: () => (isGone ? new Uint8Array() : bytes!),
  };
}

async function crawlSite(
  reader: PageReader,
  session: Session,
  contract: Contract,
  first: RunPage,
  options: RunOptions & Pick<CrawlOptions, 'goesOn' | 'onPage'>,
  record?: (wanted: WantedPage, page: RunPage) => void,
): Promise<Run> {
  const { maxPages = DEFAULT_MAX_PAGES, onProgress } = reader.options;
  const { strict, goesOn, onPage } = options;
  const crawling = crawl(contract, first, { followsLinks: true, strict, maxPages, goesOn, onPage });
  try {
    let need = crawling.next();
    for (let done = 1; !need.done; done++) {
      const { wanted, upcoming, waiting } = need.value;
      onProgress?.(done, done + 1 + waiting);
      const download = session.linked(wanted);
      if (upcoming) session.prepare(upcoming);
      const read = await readAndAnalyse(() => download, wanted.contract, { ...options, pageNumber: wanted.pageNumber });
      const page = { ...read, name: reader.shown(wanted.address), file: wanted.file };
      record?.(wanted, page);
      need = crawling.next(page);
    }
    return need.value;
  } finally {
    session.close();
  }
}

async function readAndAnalyse(
  read: () => Promise<PageBytes>,
  contract: Contract,
  { now, parser, strict, textOnly, pageNumber }: RunOptions & { pageNumber?: number },
): Promise<RunPage> {
  try {
    const { bytes, given: known, warnings } = await read();
    const given = { now, url: known.url, contentType: known.contentType, pageNumber };
    const options = { ...given, parser, strict, textOnly };
    const analysis = analyse(bytes, contract, options);
    analysis.result = withFindings(analysis.result, isStrict(contract, options) ? warnings.map(asError) : warnings);
    return { analysis, given, bytes };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { retryable = false, body, isGone } = error instanceof DownloadFailure ? error.details : {};
    const analysis = refusedAnalysis(error, contract, now);
    analysis.result.retryable = retryable;
    return { analysis, given: { now, pageNumber }, bytes: body, isGone };
  }
}
