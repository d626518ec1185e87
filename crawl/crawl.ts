// Runs a contract over all of its pages. The crawl is a generator that yields a request for each page and does no I/O
// itself, so a live download and a replayed recording run the same code and return the same result.
import { createHash } from 'node:crypto';
import { refusedAnalysis } from '../core/analyse';
import { allLinkedContracts, type Contract, hasLinks } from '../core/contract/contract';
import { topForLaterPages } from '../core/contract/field-expressions';
import { hasUrlList, startsWithSubmission } from '../core/contract/pages';
import { withVariables } from '../core/contract/variables';
import { Refusal, UserError } from '../core/errors';
import { computeDeferred } from '../core/fields/deferred';
import type { FollowedLink } from '../core/fields/links';
import { fieldsOf } from '../core/fields/trace';
import { type DataOf, finding, hasCode } from '../core/findings/findings';
import { firstRequests } from '../core/requests/first';
import { formSubmissionRequest } from '../core/requests/form';
import type { FillSecrets, Request } from '../core/requests/request';
import { errorsFirst, type Fields, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import { REDACTED, withoutSecrets } from '../core/url';
import { formContractOf, type BeforeVariables, beforeVariablesOf, withoutRedactionFindings } from './before';
import { FailedDetails, withoutRecordsAt } from './failed-details';
import { JoinedPages, type PagePlace, setAt } from './joined-pages';
import { nextKindOf, type NextPage, type NextContext } from './next';
import { addressOf, pageUrlOf, formPageOf, linkRequest, type RunPage, type WantedPage } from './page';
import { redirectTargetOf } from './redirects';
import { type ContractPlace, placeKeyOf, placeOf, RunLog } from './run-log';

/** The pages that stay in memory after a run. */
export interface RunPages {
  first: RunPage;
  /** The pages that have findings, keyed by `placeKeyOf`. */
  pages: ReadonlyMap<string, RunPage>;
}

export interface Run extends RunPages {
  result: Result;
  /** The page that the first error is about. */
  failed?: RunPage;
  /** True if the run has links that were not followed. */
  isPartial?: boolean;
  /**
   * Set if only followed pages failed. Lists the paths of their fields in `result.partial`. All other values in
   * `result.partial` are complete.
   */
  failedDetails?: string[];
}

/** What a crawl needs to know about the last good run. */
export interface EarlierRun {
  /**
   * Returns the fields that the last good run read from the link `address` and stored at `path` in its result. A link
   * with `once: true` uses them instead of a download.
   */
  detailAt: (path: string, address: string) => Fields | undefined;
  /**
   * True if the last good run used different rules. Today's pages must then be kept, to be read with those rules too.
   */
  hasOtherRules: () => boolean;
}

/** A page together with its position in the run. */
export interface Visit {
  page: RunPage;
  contract: Contract;
  isFirst: boolean;
  /** A contract's `url` may be a list. This is the position in that list, from 1, of the URL that led to this page. */
  addressNumber: number;
  /** The requested URL, before any redirect. */
  asked?: string;
  /** The path in the result for the fields of this page's contract. Empty for the root contract. */
  path: string;
  /**
   * Maps a path in this page's fields to the path after the lists of all pages are joined: `cases[0]` on page 2 may
   * become `cases[20]`. Valid only until the next page is read.
   */
  pathOf: (path: string) => string;
  /** The `page` and `contract` properties for a finding about this page. */
  place: Pick<Finding, 'page' | 'contract'>;
}

export interface CrawlOptions {
  /** The current time, for the expressions in requests. */
  now: string;
  /** Overrides the contract's `url`. */
  address?: string;
  /** True if the caller already has the first page and the run has no other address, so no request is built for it. */
  hasFirstPage?: boolean;
  /** False for a saved page without a recording. */
  followsLinks: boolean;
  strict?: boolean;
  maxPages?: number;
  /** By default, the run continues after a followed page fails, and stops at any other failure. */
  onFailure?: 'stop' | 'go-on';
  known?: EarlierRun;
  /** Called for each page, before the run releases the page from memory. */
  onPage?: (visit: Visit) => void;
}

/**
 * A request for a page. `upcoming` will probably be requested next, so it can be prefetched. `waiting` is the number of
 * pages known to remain.
 */
export interface CrawlRequest {
  wanted: WantedPage;
  upcoming?: WantedPage;
  waiting: number;
}

type CrawlGenerator<T> = Generator<CrawlRequest, T, RunPage>;

/** One of the run's contracts (the root, a followed or a `before` contract), with the context that it is read in. */
interface ContractInRun extends ContractPlace, Pick<WantedPage, 'file' | 'vars'> {
  /** The same contract, with the real values of secrets in its variables. */
  real: Contract;
  /** The origins that links may lead to. */
  origins: ReadonlySet<string>;
  /**
   * True if a link with `once: true` led to this contract. Such a page is not downloaded again once it has passed, so
   * it must fail as a whole if one of its own links fails.
   */
  isOnce?: boolean;
}

/** A "detail" is the result of a followed page: a page that a `follow` field links to. */
interface Detail {
  fields: Fields | null;
  /** The paths of the failed details in this detail, relative to its own path. `''` is the detail itself. */
  failed: readonly string[];
}

const FAILED_DETAIL: Detail = { fields: null, failed: [''] };
/** Codes that a followed page can report, but that concern the whole run and so end it. */
const RUN_ENDING_CODES = new Set<string | undefined>(['page-limit', 'not-recorded']);

/** The results collected so far from a contract's pages. */
interface CollectedPages {
  joined: JoinedPages;
  follows: PendingLink[];
  first?: RunPage;
}

/** A link of `follow`, with its path in the joined fields. */
interface PendingLink extends FollowedLink {
  /** `address` with its secrets not redacted. */
  realAddress: string;
  origins: ReadonlySet<string>;
}

/** A redacted request, and a function that builds the real request with its secrets. */
type PendingRequest = Pick<WantedPage, 'request' | 'reveal' | 'isSubmitted'>;

interface PlaceInRun extends PagePlace, Pick<Visit, 'addressNumber' | 'asked'> {
  /** For a saved page: the number of the contract's other addresses, which are not read. */
  unread?: number;
}

/** The rule that found a link, and the link's range in the page. */
type LinkLocation = Pick<Finding, 'rule' | 'range'>;

/** Starts a crawl. The caller must answer each yielded `CrawlRequest` by passing the requested page to `next()`. */
export function crawl(contract: Contract, options: CrawlOptions): CrawlGenerator<Run> {
  return new Crawl(contract, options).run();
}

export function pageOfFinding({ first, pages }: RunPages, found: Finding): RunPage {
  return pages.get(placeKeyOf(found)) ?? first;
}

class Crawl {
  private readonly log: RunLog;
  /** The fields of each followed page, by its contract and address. */
  private readonly details = new Map<string, Detail>();
  private readonly failedDetails = new FailedDetails();
  /**
   * The fields that failed details did yield. They are added to `partial` only at the end, so that no `compute` uses
   * them.
   */
  private readonly partialDetails: { path: string; fields: Fields }[] = [];
  /** The number of logged errors that belong to followed pages and did not end the run. */
  private toleratedErrorCount = 0;
  /** The links that the run gave up on. They are reported once, at the first of them. */
  private skipped?: { active: ContractInRun; from: RunPage; rule: string; data: DataOf<'links-not-read'> };
  /** Maps each redirect target to the followed link that led there. */
  private readonly redirectTargets = new Map<string, string>();
  /** The variables from each `before` contract, by its path. Several contracts may share one log-in. */
  private readonly beforeVariables = new Map<string, BeforeVariables>();
  private isPartial = false;
  private pageCount = 0;
  private waiting = 0;

  constructor(
    private readonly contract: Contract,
    private readonly options: CrawlOptions,
  ) {
    this.log = new RunLog(contract.config, options.strict);
  }

  *run(): CrawlGenerator<Run> {
    const { contract } = this;
    const root: ContractInRun = { contract, real: contract, origins: new Set(), path: '' };
    if (!hasLinks(contract)) return yield* this.readSinglePage(root);
    const { joined, first: read } = yield* this.readContract(root);
    const { skipped, hasFailed } = this;
    if (skipped)
      this.log.report(skipped.active, skipped.from, [finding('links-not-read', skipped.data, { rule: skipped.rule })]);
    const { failure, pages, findings } = this.log;
    const first = read ?? this.placeholderPage(root, new Refusal(failure!.status, errorsFirst(findings)[0]!));
    const { page: name, meta } = first.analysis.result;
    // An outer detail finishes after the details nested in it, so the reverse order sets the outer details first.
    for (const { path, fields } of this.partialDetails.toReversed()) setAt(joined.fields, path, fields);
    const content = { text: joined.texts.filter(Boolean).join('\n'), fields: joined.fields };
    const result: Result = {
      status: failure?.status ?? (joined.isEmpty ? 'empty' : 'ok'),
      retryable: failure?.retryable ?? false,
      ...(name !== undefined && { page: name }),
      ...(!failure ? content : first.analysis.page && { partial: content }),
      findings: errorsFirst(findings),
      meta: { ...meta, contractSha256: sha256Of(contract), pages: this.pageCount },
    };
    const failedDetails = failure && !hasFailed ? this.failedDetails.paths : undefined;
    return { result, first, failed: failure?.page, pages, isPartial: this.isPartial, failedDetails };
  }

  private get fatalErrorCount(): number {
    return this.log.errorCount - this.toleratedErrorCount;
  }

  private get hasFailed(): boolean {
    return this.fatalErrorCount > 0;
  }

  private get shouldStop(): boolean {
    return this.hasFailed && this.options.onFailure !== 'go-on';
  }

  /** Runs a contract that has only one page. The run's result is that page's result. */
  private *readSinglePage(root: ContractInRun): CrawlGenerator<Run> {
    const [start] = this.startRequests(root);
    const first = start
      ? yield* this.requestPage(root, start, { isFirst: true, isStart: true })
      : this.log.failure!.page;
    const { result } = first.analysis;
    const place = { isFirst: true, addressNumber: 1, asked: first.requestedUrl, path: '', place: {} };
    this.options.onPage?.({ page: first, contract: root.contract, pathOf: (path) => path, ...place });
    return { result, first, failed: passes(result.status) ? undefined : first, pages: new Map() };
  }

  /**
   * Reads a contract from its own addresses. All list pages are read before any followed page, so that the list has the
   * least time to change.
   */
  private *readContract(initial: ContractInRun): CrawlGenerator<CollectedPages> {
    const collected: CollectedPages = { joined: new JoinedPages(initial.contract.config), follows: [] };
    const active = this.options.followsLinks ? yield* this.runBeforeContracts(initial) : initial;
    if (!active) return collected;
    const starts = this.startRequests(active);
    const addresses = this.options.followsLinks ? starts : starts.slice(0, 1);
    if (addresses.length > 1 && !this.withinPageLimit(active, undefined, addresses.length, 'url')) return collected;
    this.waiting += addresses.length;
    /** Maps each final URL to the number of the address that led there. */
    const finalUrls = new Map<string, number>();
    for (const [index, start] of addresses.entries()) {
      this.waiting--;
      const opened = yield* this.openAddress(active, start, index === 0 && !active.isBefore);
      if (!opened) return collected;
      const { page, isFormResponse } = opened;
      const { url } = page.checkContext;
      if (url && !isFormResponse && !url.includes(REDACTED)) {
        const earlier = finalUrls.get(url);
        if (earlier) this.log.report(active, page, [finding('same-page', { earlier, target: url }, { rule: 'url' })]);
        else finalUrls.set(url, index + 1);
      }
      const place = { isStart: true, isFormResponse, isLastAddress: index === starts.length - 1 };
      const unread = starts.length - addresses.length;
      yield* this.readPages(active, page, collected, { ...place, addressNumber: index + 1, unread });
      if (this.shouldStop) return collected;
    }
    yield* this.followAndCompute(active, collected);
    return collected;
  }

  /**
   * Runs the `before` contracts, and returns the contract with their fields as variables. Returns undefined if one
   * fails.
   */
  private *runBeforeContracts(initial: ContractInRun): CrawlGenerator<ContractInRun | undefined> {
    const written = [initial.contract.config.request.before ?? []].flat();
    if (written.length === 0) return initial;
    const files = initial.contract.before;
    if (!files) throw needsFileError(`checks ${written[0]} first`);
    const variables: BeforeVariables = { shown: {}, real: {} };
    for (const [index, file] of files.entries()) {
      if (!this.beforeVariables.has(file.path)) {
        const contract = withVariables(file.contract, variables.shown);
        const { joined, first } = yield* this.readContract({
          contract,
          real: withVariables(initial.real.before![index]!.contract, variables.real),
          file: { ...file, contract },
          isBefore: true,
          origins: new Set(),
          contractPath: contractPathOf(initial, written[index]!),
          path: '',
        });
        if (this.log.failure) return undefined;
        this.beforeVariables.set(file.path, beforeVariablesOf(joined.fields, first!));
      }
      const { shown, real } = this.beforeVariables.get(file.path)!;
      Object.assign(variables.shown, shown);
      Object.assign(variables.real, real);
    }
    return {
      ...initial,
      contract: withVariables(initial.contract, variables.shown),
      real: withVariables(initial.real, variables.real),
      vars: Object.keys(variables.shown).length > 0 ? variables.shown : undefined,
    };
  }

  /** Returns a request for each of the contract's addresses. If they cannot be built, reports why and returns none. */
  private startRequests(active: ContractInRun): PendingRequest[] {
    const { now, hasFirstPage, followsLinks } = this.options;
    const { contract, real, isBefore } = active;
    const address = isBefore ? undefined : this.options.address;
    const forSavedPage = [fixedRequest(linkRequest(''), real)];
    if (!isBefore && (hasFirstPage || (!followsLinks && !hasUrlList(contract.config)))) return forSavedPage;
    try {
      let realRequests: Request[] | undefined;
      const starts = firstRequests(contract, { now }, address).map((request, index): PendingRequest => {
        const reveal = (fill: FillSecrets): { request: Request; contract: Contract } => {
          realRequests ??= firstRequests(real, { now, fill }, address);
          return { request: realRequests[index]!, contract: real };
        };
        return { request, reveal };
      });
      // An address that is listed twice is read once.
      return [...new Map(starts.map((start) => [JSON.stringify(start.request), start])).values()];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A saved page lacks the variables of `before` or of a job, and needs no request anyway.
      if (!followsLinks) return forSavedPage;
      this.log.report(active, this.placeholderPage(active, error), [error.finding]);
      return [];
    }
  }

  /**
   * Gets the first page of an address. With `request.submit`, that is the response to the form. Returns undefined if
   * the form cannot be submitted.
   */
  private *openAddress(
    active: ContractInRun,
    start: PendingRequest,
    isFirst: boolean,
  ): CrawlGenerator<{ page: RunPage; isFormResponse: boolean } | undefined> {
    const { submit } = active.contract.config.request;
    const pageNumber = active.contract.config.next && 1;
    if (!submit || !this.options.followsLinks) {
      const page = yield* this.requestPage(active, start, { isFirst, isStart: true, pageNumber });
      return { page, isFormResponse: startsWithSubmission(active.contract.config) };
    }
    const forForm: PendingRequest = {
      request: start.request,
      reveal: (fill) => ({ ...start.reveal(fill), contract: formContractOf(active.real) }),
    };
    const contract = formContractOf(active.contract);
    const formPage = yield* this.requestPage(active, forForm, { contract, isStart: true, hasForm: true });
    const { page: text, result } = formPage.analysis;
    const site = withOriginsOf(active, formPage);
    const formRequest =
      text &&
      this.requestFrom(site, formPage, formPage, { rule: 'request.submit' }, ({ page, config, context }) =>
        formSubmissionRequest(formPageOf(page), config.request.submit!, config, context),
      );
    if (!formRequest) {
      // A log-in page often looks like an error page, so that status is reported only if the form is missing.
      if (!text || result.status === 'error-page') this.log.report(active, formPage, result.findings);
      return undefined;
    }
    const page = yield* this.requestPage(
      active,
      { ...formRequest, isSubmitted: true },
      { isFirst, pageNumber, origins: site.origins },
    );
    return { page, isFormResponse: true };
  }

  /** Reads the first page of an address, and the pages that `next` leads to. */
  private *readPages(
    initial: ContractInRun,
    first: RunPage,
    collected: CollectedPages,
    start: PlaceInRun,
  ): CrawlGenerator<void> {
    const active = withOriginsOf(initial, first);
    const { config } = active.contract;
    const { joined, follows } = collected;
    const { now, followsLinks } = this.options;
    const kind = nextKindOf(config);
    collected.first ??= first;
    let [page, place] = [first, { asked: first.requestedUrl, ...start }];
    const withTop = withTopVariable(active, first);
    for (;;) {
      const foundNext = kind?.find({ page, first, config, context: { now } }, !followsLinks);
      const next = this.addPage(active, page, collected, place, foundNext);
      if (!next) return;
      const nextPageRequest = this.requestFrom(
        withTop,
        page,
        first,
        { rule: 'next', range: next.range },
        kind!.request,
      );
      if (!nextPageRequest || !this.withinPageLimit(active, page, 1, 'next')) return;
      const pending = { ...nextPageRequest, isSubmitted: config.next!.submit !== undefined };
      const { origins } = active;
      page = yield* this.requestPage(
        withTop,
        pending,
        { origins, pageNumber: joined.pageNumber + 1 },
        { waiting: follows.length },
      );
      const isFormResponse = pending.isSubmitted || pending.request.method === 'POST';
      place = { ...start, isStart: false, isFormResponse, asked: addressOf(pending) };
    }
  }

  /**
   * Joins a page to the earlier pages, and adds its links to `follows`. Returns the next page, if the list continues.
   */
  private addPage(
    active: ContractInRun,
    page: RunPage,
    { joined, follows, first }: CollectedPages,
    place: PlaceInRun,
    foundNext: NextPage | undefined,
  ): NextPage | undefined {
    const { contract, path, origins, file } = active;
    const { followsLinks, onPage } = this.options;
    const { result, links } = page.analysis;
    const { next, findings } = joined.add(page, place, foundNext);
    this.log.report(active, page, [...result.findings, ...findings]);
    if (this.shouldStop) return undefined;
    const pathOf = (local: string): string => joined.joinedPathOf(local);
    const { addressNumber, asked, unread = 0 } = place;
    const isFirst = page === first && !file;
    if (!active.isBefore)
      onPage?.({ page, contract, isFirst, addressNumber, asked, path, pathOf, place: placeOf(active, page) });
    if (!followsLinks) {
      const count = unread + (next ? 1 : 0) + links.followed.length;
      const { rule, range } = next ? { rule: 'next', range: next.range } : (links.followed[0] ?? { rule: 'url' });
      this.isPartial = count > 0;
      if (count > 0) this.log.report(active, page, [finding('not-followed', { links: count }, { rule, range })]);
      return undefined;
    }
    for (const list of links.lists) setAt(joined.fields, pathOf(list), []);
    links.followed.forEach((link, index) => {
      const realAddress = page.original?.analysis.links.followed[index]?.address ?? link.address;
      if (joined.isJoined(link.path) && this.checkOrigin(active, page, link.address, link))
        follows.push({ ...link, path: pathOf(link.path), realAddress, origins });
    });
    return this.shouldStop ? undefined : next;
  }

  /** Reads the followed pages, and then runs each `compute` that depends on them or on a joined list. */
  private *followAndCompute(active: ContractInRun, { joined, follows, first }: CollectedPages): CrawlGenerator<void> {
    if (!first || this.shouldStop) return;
    const failedBefore = this.failedDetails.paths.length;
    if (follows[0]) yield* this.follow(active, first, follows, joined.fields);
    if (this.hasFailed || this.isPartial || joined.startsMidList) return;
    const failed = this.failedDetails.paths
      .slice(failedBefore)
      .map((path) => path.slice(resultPathOf(active, '').length));
    const compute = (fields: Fields): Finding[] => computeDeferred(active.contract.config, fields, first.checkContext);
    const findings = compute(joined.fields);
    if (findings[0] && failed[0]) {
      // A `compute` that fails only in the records with missing details is not reported as a further error.
      const others = withoutRecordsAt(joined.fields, failed);
      if (!others || !compute(others).some(({ severity }) => severity === 'error')) return;
    }
    this.log.report(active, first, findings);
  }

  private *follow(
    active: ContractInRun,
    from: RunPage,
    links: readonly PendingLink[],
    fields: Fields,
  ): CrawlGenerator<void> {
    const { failedDetails, details } = this;
    const all = links.flatMap((link) => {
      const linked = linkedContractOf(active, link);
      const known =
        link.isOnce && !active.isBefore ? this.options.known?.detailAt(linked.path, link.address) : undefined;
      if (known) {
        setAt(fields, link.path, known);
        return [];
      }
      const { mayBeGone, origins } = link;
      const pending = {
        request: linkRequest(link.address),
        reveal: fixedRequest(linkRequest(link.realAddress), linked.real).reveal,
      };
      const wanted = wantedPageOf(linked, pending, {
        mayBeGone,
        origins,
        pageNumber: linked.contract.config.next && 1,
      });
      return { link, linked, wanted, key: `${linked.file!.path} ${mayBeGone} ${linked.isOnce} ${link.address}` };
    });
    const unread = new Map(all.map(({ key, wanted }) => [key, wanted]));
    for (const key of unread.keys()) if (details.has(key)) unread.delete(key);
    if (!this.withinPageLimit(active, from, unread.size, links[0]!.rule)) return;
    this.waiting += unread.size;
    const addresses = new Set([from.checkContext.url, ...links.map(({ address }) => address)]);
    const continuesAfterFailure = !active.isBefore && !active.isOnce && this.options.onFailure !== 'stop';
    for (const { link, linked, wanted, key } of all) {
      if (unread.delete(key)) this.waiting--;
      const reason = details.has(key) || !continuesAfterFailure ? undefined : failedDetails.reasonToSkip(link.address);
      if (reason && this.options.onFailure !== 'go-on') {
        (this.skipped ??= { active, from, rule: link.rule, data: { ...reason, links: 0 } }).data.links++;
        details.set(key, FAILED_DETAIL);
      }
      let detail = details.get(key);
      if (!detail) {
        const [upcoming] = unread.values();
        const shouldPrefetch = upcoming && !failedDetails.reasonToSkip(upcoming.request.url);
        const [errorsBefore, failedBefore] = [this.fatalErrorCount, failedDetails.paths.length];
        const page = yield* this.requestPage(linked, wanted, wanted, {
          upcoming: shouldPrefetch ? upcoming : undefined,
        });
        const read = yield* this.readFollowedPage(linked, link, page, addresses);
        const errors = this.fatalErrorCount - errorsBefore;
        failedDetails.recordOutcome(link.address, page, errors > 0);
        const failed = failedDetails.paths.splice(failedBefore).map((path) => path.slice(linked.path.length));
        detail = errors > 0 ? FAILED_DETAIL : { fields: read, failed };
        if (errors > 0 && read && !active.isBefore) this.partialDetails.push({ path: linked.path, fields: read });
        const isTolerated = continuesAfterFailure && !RUN_ENDING_CODES.has(this.log.findings.at(-1)?.code);
        if (isTolerated) this.toleratedErrorCount += errors;
        if (isTolerated || errors === 0) details.set(key, detail);
      }
      // A copy, as several records may link to one page, and the caller may change the result.
      setAt(fields, link.path, structuredClone(detail.fields));
      for (const inner of detail.failed) failedDetails.paths.push(linked.path + inner);
      if (this.shouldStop) break;
    }
    this.waiting -= unread.size;
  }

  /**
   * Reads a followed page, with its own `next` and `follow`. `others` are the URLs of the list and of all its records.
   */
  private *readFollowedPage(
    active: ContractInRun,
    { address, mayBeGone }: PendingLink,
    page: RunPage,
    others: ReadonlySet<string | undefined>,
  ): CrawlGenerator<Fields | null> {
    const { url } = page.checkContext;
    if (page.isGone) {
      const asDeadLink = (found: Finding): Finding =>
        hasCode(found, 'http-status') ? finding('http-status', { ...found.data, isFollowed: true }) : found;
      if (!mayBeGone) this.log.report(active, page, page.analysis.findings.map(asDeadLink));
      return null;
    }
    const target = url && redirectTargetOf(address, url);
    if (target) {
      const earlier = this.redirectTargets.get(target) ?? address;
      this.redirectTargets.set(target, address);
      // Two spellings of the same URL may redirect to the same page without being suspicious.
      if (others.has(url) || redirectTargetOf(earlier, address))
        this.log.report(active, page, [finding('redirected-link', { target: withoutSecrets(url) })]);
    }
    const collected: CollectedPages = { joined: new JoinedPages(active.contract.config), follows: [] };
    const place = { isStart: true, isLastAddress: true, isFormResponse: false, addressNumber: 1, asked: address };
    yield* this.readPages(active, page, collected, place);
    yield* this.followAndCompute(active, collected);
    return collected.joined.fields;
  }

  /** Yields the request for a page. Every page of a run goes through this method. */
  private *requestPage(
    active: ContractInRun,
    pending: PendingRequest,
    overrides: Partial<WantedPage>,
    { upcoming, waiting = 0 }: Partial<CrawlRequest> = {},
  ): CrawlGenerator<RunPage> {
    this.pageCount++;
    const page = yield { wanted: wantedPageOf(active, pending, overrides), upcoming, waiting: this.waiting + waiting };
    if (overrides.hasForm) return { ...page, hasForm: true };
    return active.isBefore ? withoutRedactionFindings(page) : page;
  }

  /**
   * Builds a request from a page. `buildRequest` is called now with the redacted page, and again with the original page
   * when the request is sent. Reports a failure and returns undefined if the request is invalid or not allowed.
   */
  private requestFrom(
    active: ContractInRun,
    page: RunPage,
    first: RunPage,
    place: LinkLocation,
    buildRequest: (nextContext: NextContext) => Request,
  ): PendingRequest | undefined {
    const { now } = this.options;
    try {
      const request = buildRequest({ page, first, config: active.contract.config, context: { now } });
      if (!this.checkOrigin(active, page, request.url, place)) return undefined;
      const { real } = active;
      const originals = { page: page.original ?? page, first: first.original ?? first, config: real.config };
      return {
        request,
        reveal: (fill) => ({ request: buildRequest({ ...originals, context: { now, fill } }), contract: real }),
      };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.log.report(active, page, [error.finding], error.status);
      return undefined;
    }
  }

  /** Stands in for a page that was never requested, because the run failed first. */
  private placeholderPage({ contract, file }: ContractInRun, cause: Refusal): RunPage {
    const { now } = this.options;
    return { analysis: refusedAnalysis(cause, contract, now), checkContext: { now }, file };
  }

  private checkOrigin(active: ContractInRun, page: RunPage, address: string, { rule, range }: LinkLocation): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && active.origins.has(origin)) return true;
    if (!this.hasFailed)
      this.log.report(active, page, [finding('other-origin', { via: 'link', origin, protocol }, { rule, range })]);
    return false;
  }

  private withinPageLimit(active: ContractInRun, page: RunPage | undefined, count: number, rule: string): boolean {
    const { maxPages = Infinity } = this.options;
    const total = this.pageCount + this.waiting + count;
    if (total <= maxPages) return true;
    const limit = finding('page-limit', { max: maxPages, needed: total }, { rule });
    this.log.report(active, page ?? this.placeholderPage(active, new Refusal(limit)), [limit]);
    return false;
  }
}

function wantedPageOf(
  { contract, file, vars, isBefore }: ContractInRun,
  pending: PendingRequest,
  overrides: Partial<WantedPage>,
): WantedPage {
  return { contract, file, vars, isBefore, ...pending, ...overrides };
}

/** Wraps a request that needs no redacted version, because it contains no secret or is never shown. */
function fixedRequest(request: Request, contract: Contract): PendingRequest {
  return { request, reveal: () => ({ request, contract }) };
}

/** Links may lead to the origin of an address's first page, and to the contract's `origins`. */
function withOriginsOf(active: ContractInRun, page: RunPage): ContractInRun {
  const addresses = [pageUrlOf(page) ?? [], active.contract.config.origins].flat();
  const own = addresses.filter((url) => URL.canParse(url)).map((url) => new URL(url).origin);
  return { ...active, origins: new Set([...active.origins, ...own]) };
}

/** Adds the first page's fields as the variable `top`, for the expressions on an address's later pages. */
function withTopVariable(active: ContractInRun, first: RunPage): ContractInRun {
  const [top, realTop] = [first, first.original ?? first].map(({ analysis }) =>
    topForLaterPages(active.contract.config, fieldsOf(analysis.trace ?? [])),
  );
  if (!top) return active;
  const real = withVariables(active.real, { top: realTop! });
  return { ...active, contract: withVariables(active.contract, { top }), real, vars: { ...active.vars, top } };
}

function linkedContractOf(active: ContractInRun, link: PendingLink): ContractInRun {
  const [file, real] = [active.contract, active.real].map(({ followed }) => followed?.get(link.contract));
  if (!file || !real) throw needsFileError(`follows ${link.contract}`);
  return {
    contract: file.contract,
    real: real.contract,
    file,
    isBefore: active.isBefore,
    origins: link.origins,
    contractPath: contractPathOf(active, link.contract),
    path: resultPathOf(active, link.path),
    isOnce: active.isOnce === true || link.isOnce,
  };
}

/** Converts a path in a contract's fields to the path in the run's result. */
function resultPathOf(active: ContractInRun, path: string): string {
  return active.path ? `${active.path}.${path}` : path;
}

function needsFileError(what: string): UserError {
  return new UserError(`This contract ${what}, so it has to come from a file: use loadContract().`);
}

/** Resolves the path of a linked contract, relative to the root contract's folder. */
function contractPathOf({ contractPath = '' }: ContractInRun, path: string): string {
  const written = path.replaceAll('\\', '/');
  if (/^(?:[a-z]:)?\//i.test(written)) return written;
  const segments = contractPath.split('/').slice(0, -1);
  for (const segment of written.split('/')) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  return segments.join('/');
}

/** Hashes the contract together with its linked contracts, because an edit to any of them may change the result. */
function sha256Of(contract: Contract): string {
  const others = allLinkedContracts(contract).map((file) => file.contract.sha256);
  if (others.length === 0) return contract.sha256;
  const all = [contract.sha256, ...others].join();
  return createHash('sha256').update(all).digest('hex');
}
