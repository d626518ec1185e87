// Drives a crawl (see crawl/crawl.ts) by downloading each page that it requests, all in one session.
import { analyse, type AnalyseOptions, isStrict, refusedAnalysis } from '../core/analyse';
import { type Contract, hasLinks } from '../core/contract/contract';
import { definitionsOf } from '../core/contract/plan';
import { Refusal } from '../core/errors';
import type { Trace } from '../core/fields/trace';
import { baseAddress } from '../core/requests/address';
import type { Request } from '../core/requests/request';
import { asError, withFindings } from '../core/result';
import { passes } from '../core/status';
import { withoutSecrets } from '../core/url';
import { withoutPageContent } from '../crawl/before';
import { crawl, type CrawlOptions, type Run } from '../crawl/crawl';
import { nameOf, type PageReading, type RunPage, type WantedPage } from '../crawl/page';
import type { ReadOptions, Session } from './download/session';
import { DEFAULT_MAX_PAGES } from './download/options';
import { DownloadFailure, type PageBytes } from './page-bytes';
import type { PageReader } from './read-page';

export interface RunOptions
  extends Pick<AnalyseOptions, 'now' | 'parser' | 'strict' | 'textOnly'>, Pick<CrawlOptions, 'known'> {
  /** The folder of this job's page cache, for conditional requests. */
  cache?: string;
  /** If true, a page that was saved after a failure is checked with the clock of its original run instead of `now`. */
  usesOriginalTime?: boolean;
}

interface SiteOptions extends RunOptions, Pick<CrawlOptions, 'onFailure' | 'onPage'> {
  /** If true, the run ends after its first page, and that page's result is the run's result. */
  stopsAtFirst?: boolean;
  onRead?: (wanted: WantedPage, page: RunPage) => void;
}

/** If `address` is given, it overrides the contract's `url`. */
export async function crawlSite(
  reader: PageReader,
  address: string | undefined,
  contract: Contract,
  options: SiteOptions,
): Promise<Run> {
  const { maxPages = DEFAULT_MAX_PAGES, onProgress } = reader.options;
  const { now, strict, onFailure, onPage, onRead, stopsAtFirst, known, cache } = options;
  const session = await reader.session(contract, now, address, cache);
  const crawling = crawl(contract, { now, address, followsLinks: true, strict, maxPages, onFailure, onPage, known });
  const ownName = (): string => reader.redactAddress(address ?? baseAddress(contract.config, now) ?? 'url');
  let isComplete = false;
  try {
    let step = crawling.next();
    for (let done = 0; !step.done; done++) {
      const { wanted, upcoming, waiting } = step.value;
      if (done > 0) onProgress?.(done, done + 1 + waiting);
      const downloading = download(reader, session, wanted, options);
      if (upcoming) session.prefetch(...realRequestOf(session, upcoming));
      const read = { ...(await downloading), file: wanted.file };
      const name = nameOf(wanted, (url) => reader.redactAddress(url));
      // The result names the address that was given, and not the address that its form was sent to.
      const page = wanted.isFirst
        ? withPageName(read, address !== undefined || wanted.isSubmitted ? ownName() : name)
        : { ...read, name };
      onRead?.(wanted, page);
      if (wanted.isFirst && stopsAtFirst) return singlePageRunOf(page);
      step = crawling.next(page);
    }
    const run = step.value;
    isComplete = passes(run.result.status) || run.failedDetails !== undefined;
    if (run.result.page !== undefined) return run;
    // The run failed before it reached its first page.
    const { status, retryable, ...rest } = run.result;
    run.first.name = ownName();
    return { ...run, result: { status, retryable, page: ownName(), ...rest } };
  } finally {
    session.close(isComplete);
  }
}

/** Reads and analyses a page. If the page cannot be read, the analysis describes that failure. */
export async function readAndAnalyse(
  read: () => Promise<PageBytes>,
  contract: Contract,
  { now, parser, strict, textOnly, pageNumber, vars }: RunOptions & Pick<AnalyseOptions, 'pageNumber' | 'vars'>,
): Promise<RunPage> {
  try {
    const { bytes, checkContext: known, warnings, requestedUrl, nextLink } = await read();
    const checkContext = { now, url: known.url, contentType: known.contentType, pageNumber, ...(vars && { vars }) };
    const options = { ...checkContext, parser, strict, textOnly };
    const analysis = analyse(bytes, contract, options);
    analysis.result = withFindings(analysis.result, isStrict(contract, options) ? warnings.map(asError) : warnings);
    return { analysis, checkContext, bytes, warnings, requestedUrl, nextLink };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { retryable = false, body, isGone, isOutage } = error instanceof DownloadFailure ? error.details : {};
    const analysis = refusedAnalysis(error, contract, now);
    analysis.result.retryable = retryable;
    return { analysis, checkContext: { now, pageNumber }, bytes: body, isGone, isOutage };
  }
}

/** Sets the name of a run's first page, both on the page and in its result. */
export function withPageName(page: RunPage, name: string): RunPage {
  const { status, retryable, ...rest } = page.analysis.result;
  return { ...page, name, analysis: { ...page.analysis, result: { status, retryable, page: name, ...rest } } };
}

async function download(
  reader: PageReader,
  session: Session,
  wanted: WantedPage,
  { now, parser, strict, textOnly }: RunOptions,
): Promise<RunPage> {
  const { contract, isFirst, vars } = wanted;
  const overrides = isFirst ? reader.options : {};
  const pageNumber = contract.config.next && (overrides.pageNumber ?? wanted.pageNumber);
  let sent: { real: Contract; original: PageBytes['original'] } | undefined;
  const read = async (): Promise<PageBytes> => {
    const [request, reading] = realRequestOf(session, wanted);
    const downloaded = await session.get(request, { ...reading, pageNumber, contentType: overrides.contentType });
    sent = { real: reading.contract, original: downloaded.original };
    if (!isFirst) return downloaded;
    // The user's `--url` overrides the download's final URL.
    if (overrides.url !== undefined && downloaded.original)
      sent.original = { ...downloaded.original, url: overrides.url };
    return {
      ...downloaded,
      checkContext: reader.withPageOptions(downloaded.checkContext),
      ...(overrides.url !== undefined && { requestedUrl: undefined }),
    };
  };
  const page = await readAndAnalyse(read, contract, {
    now,
    parser,
    strict,
    textOnly: isFirst && textOnly,
    pageNumber,
    vars,
  });
  if (!sent?.original || !(wanted.isBefore || wanted.hasForm || hasLinks(contract))) return page;
  const { bytes, url, nextLink } = sent.original;
  const checkContext = { ...page.checkContext, url, vars: undefined };
  const hasSameVars = JSON.stringify(sent.real.config.vars) === JSON.stringify(contract.config.vars);
  const isSame = bytes === page.bytes && withoutSecrets(url.split('#', 1)[0]!) === page.checkContext.url && hasSameVars;
  const analysis = isSame ? page.analysis : analyse(bytes, sent.real, { ...checkContext, parser });
  const original = { analysis, checkContext, nextLink };
  if (!wanted.isBefore) return { ...page, original };
  const secrets = secretFieldsIn(original, contract);
  const hidden = secrets.filter(({ state }) => state === 'ok').map(({ name }) => name);
  const unread = secrets.filter(({ state }) => state === 'missing' || state === 'failed').map(({ name }) => name);
  return unread[0] ? withoutPageContent(page, unread) : { ...page, original, hidden: hidden[0] ? hidden : undefined };
}

function realRequestOf(session: Session, wanted: WantedPage): [Request, ReadOptions] {
  const { file, isStart = false, isBefore, origins, pageNumber } = wanted;
  const { request, contract } = wanted.reveal(session.fill);
  return [request, { contract, file, isStart, isBefore, origins, pageNumber }];
}

function secretFieldsIn({ analysis: { trace = [] } }: PageReading, { config }: Contract): Trace[] {
  const secret = config.fields.filter((field) =>
    definitionsOf(field).some((each) => each.kind === 'value' && each.isSecret),
  );
  return trace.filter(({ name }) => secret.some((field) => field.name === name));
}

function singlePageRunOf(first: RunPage): Run {
  const { result } = first.analysis;
  return { result, first, failed: passes(result.status) ? undefined : first, pages: new Map() };
}
