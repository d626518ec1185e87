// One run of a contract over all of its pages. It asks for each page in turn and never waits, so a download and a replay
// go the same way and give the same answer.
import { createHash } from 'node:crypto';
import { refusedAnalysis } from '../core/analyse';
import { allLinked, type Contract, hasLinks } from '../core/contract/contract';
import { topForLaterPages } from '../core/contract/field-expressions';
import { hasAddressList, startsWithAnswer } from '../core/contract/pages';
import { withVariables } from '../core/contract/variables';
import { Refusal, UserError } from '../core/errors';
import { computeDeferred } from '../core/fields/deferred';
import type { FollowedLink } from '../core/fields/links';
import { fieldsOf } from '../core/fields/trace';
import { type DataOf, finding, hasCode } from '../core/findings/findings';
import { firstRequests } from '../core/requests/first';
import { submittedForm } from '../core/requests/form';
import type { Fill, Request } from '../core/requests/request';
import { errorsFirst, type Fields, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import { REDACTED, withoutSecrets } from '../core/url';
import { formContractOf, type Learned, learnedFrom, withSecretsAsRead } from './before';
import { FailedDetails, withoutRecordsAt } from './failed-details';
import { JoinedPages, type PagePlace, setAt } from './joined-pages';
import { nextKindOf, type Onward, type Turn } from './next';
import { addressOf, baseOf, formPageOf, linkRequest, type RunPage, type WantedPage } from './page';
import { redirectTargetOf } from './redirects';
import { type ContractPlace, placeKeyOf, placeOf, RunLog } from './run-log';

/** The pages that are kept of a run. */
export interface RunPages {
  first: RunPage;
  /** Those that findings are about, by `placeKeyOf`. */
  pages: ReadonlyMap<string, RunPage>;
}

export interface Run extends RunPages {
  result: Result;
  /** The page that the first error is about. */
  failed?: RunPage;
  /** It has links that were not followed. */
  isPartial?: boolean;
  /** Set if only followed pages have failed: their paths in the result's `partial`, which is whole in all other places. */
  failedDetails?: string[];
}

/** What a run asks of the last good run. */
export interface EarlierRun {
  /** For `once`: what that run has read for the detail at this path of the result, from this link. */
  detailAt: (path: string, address: string) => Fields | undefined;
  /** Whether that run read its pages by other rules, so that today's pages have to be kept for those rules. */
  hasOtherRules: () => boolean;
}

/** A page at its place in the run. */
export interface Visit {
  page: RunPage;
  contract: Contract;
  isFirst: boolean;
  /** Which of its contract's addresses has led to it, from 1. */
  addressNumber: number;
  /** The address that was asked for. */
  asked?: string;
  /** Where its contract's fields go in the result. Empty for the first contract. */
  path: string;
  /** Where a place in this page's fields is among those of its contract's joined pages. Valid until the next page. */
  pathOf: (path: string) => string;
  /** What a finding about it carries. */
  place: Pick<Finding, 'page' | 'contract'>;
}

export interface CrawlOptions {
  /** The clock by which requests are made. */
  now: string;
  /** Takes the place of the contract's `url`. */
  address?: string;
  /** The first page is at hand, and is the only address of its run, so no request for it has to be made up. */
  isAtHand?: boolean;
  /** False for a saved page without a recording. */
  followsLinks: boolean;
  strict?: boolean;
  maxPages?: number;
  /** By default, the run goes on only past a followed page that fails. */
  onFailure?: 'stop' | 'go-on';
  known?: EarlierRun;
  /** Sees each page before the run lets go of it. */
  onPage?: (visit: Visit) => void;
}

/** `upcoming` is likely to be wanted next, and `waiting` counts the pages that are known to be still to come. */
export interface PageNeed {
  wanted: WantedPage;
  upcoming?: WantedPage;
  waiting: number;
}

type Crawling<T> = Generator<PageNeed, T, RunPage>;

interface ContractInRun extends ContractPlace, Pick<WantedPage, 'file' | 'vars'> {
  /** The same contract with the secrets in its variables. */
  real: Contract;
  /** Where links may lead. */
  origins: ReadonlySet<string>;
  /** It is read under `once`, so a failure in its own links has to fail it whole, for the next run to read it again. */
  isOnce?: boolean;
}

/** What a followed page has given. */
interface Detail {
  fields: Fields | null;
  /** What leads from its own path to those of the failed details in it. */
  failed: readonly string[];
}

const FAILED_DETAIL: Detail = { fields: null, failed: [''] };
/** What a followed page reports, but is about the whole run. */
const ENDS_RUN = new Set<string | undefined>(['page-limit', 'not-recorded']);

/** What a contract's pages have given so far. */
interface Gathering {
  joined: JoinedPages;
  follows: Follow[];
  first?: RunPage;
}

/** A link of `follow`, with its path in the joined fields. */
interface Follow extends FollowedLink {
  /** `address` with its secrets. */
  realAddress: string;
  origins: ReadonlySet<string>;
}

/** A request, and the way to make it with its secrets. */
type Asking = Pick<WantedPage, 'request' | 'reveal' | 'isSubmitted'>;

interface PlaceInRun extends PagePlace, Pick<Visit, 'addressNumber' | 'asked'> {
  /** How many of its contract's addresses a saved page leaves out. */
  unread?: number;
}

/** Where a link is written. */
type LinkPlace = Pick<Finding, 'rule' | 'range'>;

/** Each need is answered with the page that it wants. */
export function crawl(contract: Contract, options: CrawlOptions): Crawling<Run> {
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
  /** What failed details did give. It enters `partial` only at the end, so that nothing is computed from it. */
  private readonly partialDetails: { path: string; fields: Fields }[] = [];
  /** How many of the log's errors the run has gone on past. */
  private errorsOfDetails = 0;
  /** The links that were given up on, at the place of the first. */
  private skipped?: { within: ContractInRun; from: RunPage; rule: string; data: DataOf<'links-not-read'> };
  /** The pages that followed links were redirected to. */
  private readonly redirectTargets = new Map<string, string>();
  /** By its path, what each `before` contract has given. Several may need one log-in. */
  private readonly checked = new Map<string, Learned>();
  private isPartial = false;
  private pageCount = 0;
  private waiting = 0;

  constructor(
    private readonly contract: Contract,
    private readonly options: CrawlOptions,
  ) {
    this.log = new RunLog(contract.config, options.strict);
  }

  *run(): Crawling<Run> {
    const { contract } = this;
    const root: ContractInRun = { contract, real: contract, origins: new Set(), path: '' };
    if (!hasLinks(contract)) return yield* this.readAlone(root);
    const { joined, first: read } = yield* this.readContract(root);
    const { skipped, hasFailed } = this;
    if (skipped)
      this.log.report(skipped.within, skipped.from, [finding('links-not-read', skipped.data, { rule: skipped.rule })]);
    const { failure, pages, findings } = this.log;
    const first = read ?? this.unreadPage(root, new Refusal(failure!.status, errorsFirst(findings)[0]!));
    const { page: name, meta } = first.analysis.result;
    // A detail ends after those inside it, so the reverse order sets the outer ones first.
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

  private get errorsThatEnd(): number {
    return this.log.errorCount - this.errorsOfDetails;
  }

  private get hasFailed(): boolean {
    return this.errorsThatEnd > 0;
  }

  private get isOver(): boolean {
    return this.hasFailed && this.options.onFailure !== 'go-on';
  }

  /** The result of a contract with one page is that page's. */
  private *readAlone(root: ContractInRun): Crawling<Run> {
    const [start] = this.startsOf(root);
    const first = start ? yield* this.ask(root, start, { isFirst: true, isStart: true }) : this.log.failure!.page;
    const { result } = first.analysis;
    const place = { isFirst: true, addressNumber: 1, asked: first.requestedUrl, path: '', place: {} };
    this.options.onPage?.({ page: first, contract: root.contract, pathOf: (path) => path, ...place });
    return { result, first, failed: passes(result.status) ? undefined : first, pages: new Map() };
  }

  /** From the contract's own addresses. First the lists' pages and then the linked ones, so that a list has the least time to change. */
  private *readContract(around: ContractInRun): Crawling<Gathering> {
    const gathering: Gathering = { joined: new JoinedPages(around.contract.config), follows: [] };
    const within = this.options.followsLinks ? yield* this.checkBefore(around) : around;
    if (!within) return gathering;
    const starts = this.startsOf(within);
    const addresses = this.options.followsLinks ? starts : starts.slice(0, 1);
    if (addresses.length > 1 && !this.hasRoom(within, undefined, addresses.length, 'url')) return gathering;
    this.waiting += addresses.length;
    /** The number of the address that has ended at each page. */
    const ends = new Map<string, number>();
    for (const [index, start] of addresses.entries()) {
      this.waiting--;
      const opened = yield* this.open(within, start, index === 0 && !within.isBefore);
      if (!opened) return gathering;
      const { page, isAnswer } = opened;
      const { url } = page.given;
      if (url && !isAnswer && !url.includes(REDACTED)) {
        const earlier = ends.get(url);
        if (earlier) this.log.report(within, page, [finding('same-page', { earlier, target: url }, { rule: 'url' })]);
        else ends.set(url, index + 1);
      }
      const place = { isStart: true, isAnswer, isLastAddress: index === starts.length - 1 };
      const unread = starts.length - addresses.length;
      yield* this.readPages(within, page, gathering, { ...place, addressNumber: index + 1, unread });
      if (this.isOver) return gathering;
    }
    yield* this.complete(within, gathering);
    return gathering;
  }

  /** Gives the contract with the fields of its `before` contracts as variables. Undefined if one of them fails. */
  private *checkBefore(around: ContractInRun): Crawling<ContractInRun | undefined> {
    const written = [around.contract.config.request.before ?? []].flat();
    if (written.length === 0) return around;
    const files = around.contract.before;
    if (!files) throw needsFile(`checks ${written[0]} first`);
    const learned: Learned = { shown: {}, real: {} };
    for (const [index, file] of files.entries()) {
      if (!this.checked.has(file.path)) {
        const contract = withVariables(file.contract, learned.shown);
        const { joined, first } = yield* this.readContract({
          contract,
          real: withVariables(around.real.before![index]!.contract, learned.real),
          file: { ...file, contract },
          isBefore: true,
          origins: new Set(),
          contractPath: contractPathOf(around, written[index]!),
          path: '',
        });
        if (this.log.failure) return undefined;
        this.checked.set(file.path, learnedFrom(joined.fields, first!));
      }
      const { shown, real } = this.checked.get(file.path)!;
      Object.assign(learned.shown, shown);
      Object.assign(learned.real, real);
    }
    return {
      ...around,
      contract: withVariables(around.contract, learned.shown),
      real: withVariables(around.real, learned.real),
      vars: Object.keys(learned.shown).length > 0 ? learned.shown : undefined,
    };
  }

  /** One for each of the contract's addresses. None after a failure. */
  private startsOf(within: ContractInRun): Asking[] {
    const { now, isAtHand, followsLinks } = this.options;
    const { contract, real, isBefore } = within;
    const address = isBefore ? undefined : this.options.address;
    const atHand = [fixed(linkRequest(''), real)];
    if (!isBefore && (isAtHand || (!followsLinks && !hasAddressList(contract.config)))) return atHand;
    try {
      let sent: Request[] | undefined;
      const starts = firstRequests(contract, { now }, address).map((request, index): Asking => {
        const reveal = (fill: Fill): { request: Request; contract: Contract } => {
          sent ??= firstRequests(real, { now, fill }, address);
          return { request: sent[index]!, contract: real };
        };
        return { request, reveal };
      });
      // An address that is listed twice is read once.
      return [...new Map(starts.map((start) => [JSON.stringify(start.request), start])).values()];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A saved page comes without the variables of `before` or of a job.
      if (!followsLinks) return atHand;
      this.log.report(within, this.unreadPage(within, error), [error.finding]);
      return [];
    }
  }

  /** An address's first page: with `request.submit`, the answer to its form. Undefined if the form cannot be sent. */
  private *open(
    within: ContractInRun,
    start: Asking,
    isFirst: boolean,
  ): Crawling<{ page: RunPage; isAnswer: boolean } | undefined> {
    const { submit } = within.contract.config.request;
    const pageNumber = within.contract.config.next && 1;
    if (!submit || !this.options.followsLinks) {
      const page = yield* this.ask(within, start, { isFirst, isStart: true, pageNumber });
      return { page, isAnswer: startsWithAnswer(within.contract.config) };
    }
    const forForm: Asking = {
      request: start.request,
      reveal: (fill) => ({ ...start.reveal(fill), contract: formContractOf(within.real) }),
    };
    const contract = formContractOf(within.contract);
    const formPage = yield* this.ask(within, forForm, { contract, isStart: true, hasForm: true });
    const { page: text, result } = formPage.analysis;
    const site = onSiteOf(within, formPage);
    const sending =
      text &&
      this.requestFrom(site, formPage, formPage, { rule: 'request.submit' }, ({ page, config, context }) =>
        submittedForm(formPageOf(page), config.request.submit!, config, context),
      );
    if (!sending) {
      // A log-in page may well look like an error page, so that only matters once its form is missing.
      if (!text || result.status === 'error-page') this.log.report(within, formPage, result.findings);
      return undefined;
    }
    const page = yield* this.ask(
      within,
      { ...sending, isSubmitted: true },
      { isFirst, pageNumber, origins: site.origins },
    );
    return { page, isAnswer: true };
  }

  /** An address's first page, and those that `next` leads to. */
  private *readPages(around: ContractInRun, first: RunPage, gathering: Gathering, start: PlaceInRun): Crawling<void> {
    const within = onSiteOf(around, first);
    const { config } = within.contract;
    const { joined, follows } = gathering;
    const { now, followsLinks } = this.options;
    const kind = nextKindOf(config);
    gathering.first ??= first;
    let [page, place] = [first, { asked: first.requestedUrl, ...start }];
    const later = withTopOf(within, first);
    for (;;) {
      const onward = kind?.find({ page, first, config, context: { now } }, !followsLinks);
      const next = this.take(within, page, gathering, place, onward);
      if (!next) return;
      const turning = this.requestFrom(later, page, first, { rule: 'next', range: next.range }, kind!.request);
      if (!turning || !this.hasRoom(within, page, 1, 'next')) return;
      const asking = { ...turning, isSubmitted: config.next!.submit !== undefined };
      const { origins } = within;
      page = yield* this.ask(
        later,
        asking,
        { origins, pageNumber: joined.pageNumber + 1 },
        { waiting: follows.length },
      );
      const isAnswer = asking.isSubmitted || asking.request.method === 'POST';
      place = { ...start, isStart: false, isAnswer, asked: addressOf(asking) };
    }
  }

  /** Adds a page to the others, and its links to `follows`. Gives the way to the next page. */
  private take(
    within: ContractInRun,
    page: RunPage,
    { joined, follows, first }: Gathering,
    place: PlaceInRun,
    onward: Onward | undefined,
  ): Onward | undefined {
    const { contract, path, origins, file } = within;
    const { followsLinks, onPage } = this.options;
    const { result, links } = page.analysis;
    const { next, findings } = joined.add(page, place, onward);
    this.log.report(within, page, [...result.findings, ...findings]);
    if (this.isOver) return undefined;
    const pathOf = (local: string): string => joined.joinedPathOf(local);
    const { addressNumber, asked, unread = 0 } = place;
    const isFirst = page === first && !file;
    if (!within.isBefore)
      onPage?.({ page, contract, isFirst, addressNumber, asked, path, pathOf, place: placeOf(within, page) });
    if (!followsLinks) {
      const count = unread + (next ? 1 : 0) + links.followed.length;
      const { rule, range } = next ? { rule: 'next', range: next.range } : (links.followed[0] ?? { rule: 'url' });
      this.isPartial = count > 0;
      if (count > 0) this.log.report(within, page, [finding('not-followed', { links: count }, { rule, range })]);
      return undefined;
    }
    for (const list of links.lists) setAt(joined.fields, pathOf(list), []);
    links.followed.forEach((link, index) => {
      const realAddress = page.original?.analysis.links.followed[index]?.address ?? link.address;
      if (joined.isJoined(link.path) && this.isAllowed(within, page, link.address, link))
        follows.push({ ...link, path: pathOf(link.path), realAddress, origins });
    });
    return this.isOver ? undefined : next;
  }

  /** Reads the linked pages, and then computes what has waited for them or for whole lists. */
  private *complete(within: ContractInRun, { joined, follows, first }: Gathering): Crawling<void> {
    if (!first || this.isOver) return;
    const failedBefore = this.failedDetails.paths.length;
    if (follows[0]) yield* this.follow(within, first, follows, joined.fields);
    if (this.hasFailed || this.isPartial || joined.lacksStart) return;
    const failed = this.failedDetails.paths.slice(failedBefore).map((path) => path.slice(pathIn(within, '').length));
    const compute = (fields: Fields): Finding[] => computeDeferred(within.contract.config, fields, first.given);
    const findings = compute(joined.fields);
    if (findings[0] && failed[0]) {
      // What fails only in the records whose details are missing is no further error.
      const others = withoutRecordsAt(joined.fields, failed);
      if (!others || !compute(others).some(({ severity }) => severity === 'error')) return;
    }
    this.log.report(within, first, findings);
  }

  private *follow(within: ContractInRun, from: RunPage, links: readonly Follow[], fields: Fields): Crawling<void> {
    const { failedDetails, details } = this;
    const all = links.flatMap((link) => {
      const linked = linkedContractOf(within, link);
      const known =
        link.isOnce && !within.isBefore ? this.options.known?.detailAt(linked.path, link.address) : undefined;
      if (known) {
        setAt(fields, link.path, known);
        return [];
      }
      const { mayBeGone, origins } = link;
      const asking = {
        request: linkRequest(link.address),
        reveal: fixed(linkRequest(link.realAddress), linked.real).reveal,
      };
      const wanted = wantedOf(linked, asking, { mayBeGone, origins, pageNumber: linked.contract.config.next && 1 });
      return { link, linked, wanted, key: `${linked.file!.path} ${mayBeGone} ${linked.isOnce} ${link.address}` };
    });
    const unread = new Map(all.map(({ key, wanted }) => [key, wanted]));
    for (const key of unread.keys()) if (details.has(key)) unread.delete(key);
    if (!this.hasRoom(within, from, unread.size, links[0]!.rule)) return;
    this.waiting += unread.size;
    const addresses = new Set([from.given.url, ...links.map(({ address }) => address)]);
    const goesPastFailure = !within.isBefore && !within.isOnce && this.options.onFailure !== 'stop';
    for (const { link, linked, wanted, key } of all) {
      if (unread.delete(key)) this.waiting--;
      const reason = details.has(key) || !goesPastFailure ? undefined : failedDetails.reasonToSkip(link.address);
      if (reason && this.options.onFailure !== 'go-on') {
        (this.skipped ??= { within, from, rule: link.rule, data: { ...reason, links: 0 } }).data.links++;
        details.set(key, FAILED_DETAIL);
      }
      let detail = details.get(key);
      if (!detail) {
        const [upcoming] = unread.values();
        const isWanted = upcoming && !failedDetails.reasonToSkip(upcoming.request.url);
        const [errorsBefore, failedBefore] = [this.errorsThatEnd, failedDetails.paths.length];
        const page = yield* this.ask(linked, wanted, wanted, { upcoming: isWanted ? upcoming : undefined });
        const read = yield* this.readLinked(linked, link, page, addresses);
        const errors = this.errorsThatEnd - errorsBefore;
        failedDetails.note(link.address, page, errors > 0);
        const failed = failedDetails.paths.splice(failedBefore).map((path) => path.slice(linked.path.length));
        detail = errors > 0 ? FAILED_DETAIL : { fields: read, failed };
        if (errors > 0 && read && !within.isBefore) this.partialDetails.push({ path: linked.path, fields: read });
        const isPassedOver = goesPastFailure && !ENDS_RUN.has(this.log.findings.at(-1)?.code);
        if (isPassedOver) this.errorsOfDetails += errors;
        if (isPassedOver || errors === 0) details.set(key, detail);
      }
      // A copy, as several records may link to one page, and the caller may change the result.
      setAt(fields, link.path, structuredClone(detail.fields));
      for (const inner of detail.failed) failedDetails.paths.push(linked.path + inner);
      if (this.isOver) break;
    }
    this.waiting -= unread.size;
  }

  /** `others` are the addresses of the list and of all its records. */
  private *readLinked(
    within: ContractInRun,
    { address, mayBeGone }: Follow,
    page: RunPage,
    others: ReadonlySet<string | undefined>,
  ): Crawling<Fields | null> {
    const { url } = page.given;
    if (page.isGone) {
      const asDeadLink = (found: Finding): Finding =>
        hasCode(found, 'http-status') ? finding('http-status', { ...found.data, isFollowed: true }) : found;
      if (!mayBeGone) this.log.report(within, page, page.analysis.findings.map(asDeadLink));
      return null;
    }
    const target = url && redirectTargetOf(address, url);
    if (target) {
      const earlier = this.redirectTargets.get(target) ?? address;
      this.redirectTargets.set(target, address);
      // Two spellings of one link may well end at one page.
      if (others.has(url) || redirectTargetOf(earlier, address))
        this.log.report(within, page, [finding('redirected-link', { target: withoutSecrets(url) })]);
    }
    const gathering: Gathering = { joined: new JoinedPages(within.contract.config), follows: [] };
    const place = { isStart: true, isLastAddress: true, isAnswer: false, addressNumber: 1, asked: address };
    yield* this.readPages(within, page, gathering, place);
    yield* this.complete(within, gathering);
    return gathering.joined.fields;
  }

  /** Every page of a run is asked for here. */
  private *ask(
    within: ContractInRun,
    asking: Asking,
    more: Partial<WantedPage>,
    { upcoming, waiting = 0 }: Partial<PageNeed> = {},
  ): Crawling<RunPage> {
    this.pageCount++;
    const page = yield { wanted: wantedOf(within, asking, more), upcoming, waiting: this.waiting + waiting };
    if (more.hasForm) return { ...page, hasForm: true };
    return within.isBefore ? withSecretsAsRead(page) : page;
  }

  /** `make` is called for the page as it may be shown, and later for its original. Undefined after a failure. */
  private requestFrom(
    within: ContractInRun,
    page: RunPage,
    first: RunPage,
    place: LinkPlace,
    make: (turn: Turn) => Request,
  ): Asking | undefined {
    const { now } = this.options;
    try {
      const request = make({ page, first, config: within.contract.config, context: { now } });
      if (!this.isAllowed(within, page, request.url, place)) return undefined;
      const { real } = within;
      const originals = { page: page.original ?? page, first: first.original ?? first, config: real.config };
      return {
        request,
        reveal: (fill) => ({ request: make({ ...originals, context: { now, fill } }), contract: real }),
      };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.log.report(within, page, [error.finding], error.status);
      return undefined;
    }
  }

  /** Stands for a page that the run never came to ask for. */
  private unreadPage({ contract, file }: ContractInRun, cause: Refusal): RunPage {
    const { now } = this.options;
    return { analysis: refusedAnalysis(cause, contract, now), given: { now }, file };
  }

  private isAllowed(within: ContractInRun, page: RunPage, address: string, { rule, range }: LinkPlace): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && within.origins.has(origin)) return true;
    if (!this.hasFailed)
      this.log.report(within, page, [finding('other-origin', { via: 'link', origin, protocol }, { rule, range })]);
    return false;
  }

  private hasRoom(within: ContractInRun, page: RunPage | undefined, count: number, rule: string): boolean {
    const { maxPages = Infinity } = this.options;
    const total = this.pageCount + this.waiting + count;
    if (total <= maxPages) return true;
    const limit = finding('page-limit', { max: maxPages, needed: total }, { rule });
    this.log.report(within, page ?? this.unreadPage(within, new Refusal(limit)), [limit]);
    return false;
  }
}

function wantedOf(
  { contract, file, vars, isBefore }: ContractInRun,
  asking: Asking,
  more: Partial<WantedPage>,
): WantedPage {
  return { contract, file, vars, isBefore, ...asking, ...more };
}

/** For a request that holds no secret, or is never shown. */
function fixed(request: Request, contract: Contract): Asking {
  return { request, reveal: () => ({ request, contract }) };
}

/** Links may lead to the origin of an address's first page, and to the contract's `origins`. */
function onSiteOf(within: ContractInRun, page: RunPage): ContractInRun {
  const addresses = [baseOf(page) ?? [], within.contract.config.origins].flat();
  const own = addresses.filter((url) => URL.canParse(url)).map((url) => new URL(url).origin);
  return { ...within, origins: new Set([...within.origins, ...own]) };
}

/** The expressions of an address's later pages see its first page's fields as `top`. */
function withTopOf(within: ContractInRun, first: RunPage): ContractInRun {
  const [top, realTop] = [first, first.original ?? first].map(({ analysis }) =>
    topForLaterPages(within.contract.config, fieldsOf(analysis.trace ?? [])),
  );
  if (!top) return within;
  const real = withVariables(within.real, { top: realTop! });
  return { ...within, contract: withVariables(within.contract, { top }), real, vars: { ...within.vars, top } };
}

function linkedContractOf(within: ContractInRun, link: Follow): ContractInRun {
  const [file, real] = [within.contract, within.real].map(({ followed }) => followed?.get(link.contract));
  if (!file || !real) throw needsFile(`follows ${link.contract}`);
  return {
    contract: file.contract,
    real: real.contract,
    file,
    isBefore: within.isBefore,
    origins: link.origins,
    contractPath: contractPathOf(within, link.contract),
    path: pathIn(within, link.path),
    isOnce: within.isOnce === true || link.isOnce,
  };
}

/** Where a place in a contract's fields is in the run's result. */
function pathIn(within: ContractInRun, path: string): string {
  return within.path ? `${within.path}.${path}` : path;
}

function needsFile(what: string): UserError {
  return new UserError(`This contract ${what}, so it has to come from a file: use loadContract().`);
}

/** The path of a contract that another one names, from the first contract's folder. */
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

/** An edit of any of the contracts may change the result. */
function sha256Of(contract: Contract): string {
  const others = allLinked(contract).map((file) => file.contract.sha256);
  if (others.length === 0) return contract.sha256;
  const all = [contract.sha256, ...others].join();
  return createHash('sha256').update(all).digest('hex');
}
