// One run of a contract over all of its pages. It asks for each page in turn and never waits, so a download and a replay
// go the same way and give the same answer.
import { createHash } from 'node:crypto';
import type { Analysis, Given } from '../core/analyse';
import { allFollowed, type Contract, type ContractFile, hasLinks } from '../core/contract/contract';
import type { FollowedLink, Link } from '../core/fields/links';
import { CRAWL_FINDINGS } from '../core/findings/crawl';
import { finding, hasCode, withoutAllowed, withoutData } from '../core/findings/findings';
import { asError, errorsFirst, type Fields, type Finding, type Result } from '../core/result';
import { passes, type Status } from '../core/status';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { JoinedPages, setAt } from './joined-pages';
import { redirectTargetOf } from './redirects';

/** A page that a link leads to. */
export interface WantedPage {
  address: string;
  contract: Contract;
  /** Set if `follow` led to this contract. */
  file?: ContractFile;
  pageNumber?: number;
  /** The run goes on without it if it is gone. */
  mayBeGone?: boolean;
  /** Where a redirect may lead. */
  origins: ReadonlySet<string>;
}

/** A page that has been read. */
export interface RunPage {
  analysis: Analysis;
  given: Given;
  /** What findings call it. */
  name?: string;
  /** Set if `follow` led to its contract. */
  file?: ContractFile;
  /** The page, or what the server sent with an error status. */
  bytes?: Uint8Array;
  /** The server says that there is no such page. */
  isGone?: boolean;
  /** Set if it is on disk. */
  path?: string;
}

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
}

/** A page at its place in the run. */
export interface Visit {
  page: RunPage;
  contract: Contract;
  isFirst: boolean;
  /** The address of the link that led to it. */
  asked?: string;
  /** Where its contract's fields go in the result. Empty for the first contract. */
  path: string;
  /** Where a place in this page's fields is among those of its contract's joined pages. Valid until the next page. */
  pathOf: (path: string) => string;
  /** What a finding about it carries. */
  place: Pick<Finding, 'page' | 'contract'>;
}

export interface CrawlOptions {
  /** False for a saved page without a recording. */
  followsLinks: boolean;
  strict?: boolean;
  maxPages?: number;
  /** Past a page that fails, so that a recording still serves once the contract is repaired. */
  goesOn?: boolean;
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

/** A contract at its place in the run. */
interface ContractInRun extends Pick<WantedPage, 'contract' | 'file' | 'origins'> {
  /** The contract's path from the first one. */
  contractPath?: string;
  /** Where its fields go in the result. */
  path: string;
}

/** Each need is answered with the page that it wants. */
export function* crawl(contract: Contract, first: RunPage, options: CrawlOptions): Crawling<Run> {
  const { result } = first.analysis;
  if (hasLinks(contract)) return yield* new Crawl(contract, options).run(first);
  options.onPage?.({ page: first, contract, isFirst: true, path: '', pathOf: (path) => path, place: {} });
  return { result, first, failed: passes(result.status) ? undefined : first, pages: new Map() };
}

export function pageOfFinding({ first, pages }: RunPages, found: Finding): RunPage {
  return pages.get(placeKeyOf(found)) ?? first;
}

function placeKeyOf({ page, contract }: Pick<Finding, 'page' | 'contract'>): string {
  return `${contract ?? ''} ${page ?? ''}`;
}

class Crawl {
  private readonly findings: Finding[] = [];
  private readonly pages = new Map<string, RunPage>();
  /** The warnings that a page has had. A thousand others would only repeat them. */
  private readonly warned = new Set<string>();
  /** The fields of each followed page, by its contract and address. */
  private readonly known = new Map<string, Fields | null>();
  /** The pages that followed links were redirected to. */
  private readonly redirectTargets = new Map<string, string>();
  private isPartial = false;
  private failure?: { page: RunPage; status: Status; retryable: boolean };
  private pageCount = 1;
  private waiting = 0;

  constructor(
    private readonly contract: Contract,
    private readonly options: CrawlOptions,
  ) {}

  *run(first: RunPage): Crawling<Run> {
    const joined = yield* this.read({ contract: this.contract, origins: new Set(), path: '' }, first);
    const { failure, pages } = this;
    const { page: name, meta } = first.analysis.result;
    const content = { text: joined.texts.filter(Boolean).join('\n'), fields: joined.fields };
    const result: Result = {
      status: failure?.status ?? (joined.isEmpty ? 'empty' : 'ok'),
      retryable: failure?.retryable ?? false,
      ...(name !== undefined && { page: name }),
      ...(!failure ? content : first.analysis.page && { partial: content }),
      findings: errorsFirst(this.findings),
      meta: { ...meta, contractSha256: sha256Of(this.contract), pages: this.pageCount },
    };
    return { result, first, failed: failure?.page, pages, isPartial: this.isPartial };
  }

  private get isOver(): boolean {
    return this.failure !== undefined && !this.options.goesOn;
  }

  /** First the list's pages and then the linked ones, so that the list has the least time to change. */
  private *read(around: ContractInRun, first: RunPage, asked?: string): Crawling<JoinedPages> {
    const { config } = around.contract;
    const own = [first.given.url ?? config.url ?? [], config.origins].flat().map((url) => new URL(url).origin);
    const within = { ...around, origins: new Set([...around.origins, ...own]) };
    const joined = new JoinedPages(config, first.given.pageNumber);
    const follows: FollowedLink[] = [];
    const { contract, file, origins } = within;
    let next = this.take(within, first, asked, joined, follows);
    while (next) {
      this.pageCount++;
      const wanted = { contract, file, origins, address: next.address, pageNumber: joined.pageNumber + 1 };
      const page = yield { wanted, waiting: this.waiting + follows.length };
      next = this.take(within, page, wanted.address, joined, follows);
    }
    if (follows[0] && !this.isOver) yield* this.follow(within, first, follows, joined.fields);
    return joined;
  }

  /** Adds a page to the others, and its links to `follows`. Gives the link to go on with. */
  private take(
    within: ContractInRun,
    page: RunPage,
    asked: string | undefined,
    joined: JoinedPages,
    follows: FollowedLink[],
  ): Link | undefined {
    const { result, links } = page.analysis;
    const { next, findings } = joined.add(page.analysis, page.given.url);
    this.report(within, page, [...result.findings, ...findings]);
    if (this.isOver) return undefined;
    const { contract, path } = within;
    const pathOf = (local: string): string => joined.joinedPathOf(local);
    this.options.onPage?.({ page, contract, isFirst: !asked, asked, path, pathOf, place: placeOf(within, page) });
    if (!this.options.followsLinks) {
      const unread = [...(next ? [next] : []), ...links.followed];
      this.isPartial = unread.length > 0;
      if (unread[0]) this.report(within, page, [finding('not-followed', { links: unread.length }, whereIs(unread[0]))]);
      return undefined;
    }
    for (const list of links.lists) setAt(joined.fields, pathOf(list), []);
    for (const link of links.followed) {
      if (this.isAllowed(within, page, link)) follows.push({ ...link, path: pathOf(link.path) });
    }
    const mayGoOn = next && !this.isOver && this.isAllowed(within, page, next) && this.hasRoom(within, page, 1, 'next');
    return mayGoOn ? next : undefined;
  }

  private *follow(
    within: ContractInRun,
    from: RunPage,
    links: readonly FollowedLink[],
    fields: Fields,
  ): Crawling<void> {
    const keyOf = ({ file, address, mayBeGone }: WantedPage): string => `${file!.path} ${mayBeGone} ${address}`;
    const all = links.map((link) => ({ link, wanted: wantedFor(within, link) }));
    const unread = new Map(all.map(({ wanted }) => [keyOf(wanted), wanted]));
    for (const key of unread.keys()) if (this.known.has(key)) unread.delete(key);
    if (!this.hasRoom(within, from, unread.size, links[0]!.rule)) return;
    this.waiting += unread.size;
    const addresses = new Set([from.given.url, ...links.map(({ address }) => address)]);
    for (const { link, wanted } of all) {
      const key = keyOf(wanted);
      if (unread.delete(key)) this.waiting--;
      if (!this.known.has(key)) {
        this.pageCount++;
        const [upcoming] = unread.values();
        const page = yield { wanted, upcoming, waiting: this.waiting };
        const contractPath = contractPathOf(within, link);
        const path = within.path ? `${within.path}.${link.path}` : link.path;
        this.known.set(key, yield* this.readLinked({ ...wanted, contractPath, path }, page, addresses));
      }
      // A copy, as several records may link to one page, and the caller may change the result.
      setAt(fields, link.path, structuredClone(this.known.get(key) ?? null));
      if (this.isOver) return;
    }
  }

  /** `others` are the addresses of the list and of all its records. */
  private *readLinked(
    within: ContractInRun & WantedPage,
    page: RunPage,
    others: ReadonlySet<string | undefined>,
  ): Crawling<Fields | null> {
    const { url } = page.given;
    if (page.isGone) {
      const asDeadLink = (found: Finding): Finding =>
        hasCode(found, 'http-status') ? finding('http-status', { ...found.data, isFollowed: true }) : found;
      if (!within.mayBeGone) this.report(within, page, page.analysis.findings.map(asDeadLink));
      return null;
    }
    const target = url && redirectTargetOf(within.address, url);
    if (target) {
      const earlier = this.redirectTargets.get(target) ?? within.address;
      this.redirectTargets.set(target, within.address);
      // Two spellings of one link may well end at one page.
      if (others.has(url) || redirectTargetOf(earlier, within.address))
        this.report(within, page, [finding('redirected-link', { target: withoutSecrets(url) })]);
    }
    return (yield* this.read(within, page, within.address)).fields;
  }

  private isAllowed(within: ContractInRun, page: RunPage, { address, rule, range }: Link): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && within.origins.has(origin)) return true;
    if (!this.failure)
      this.report(within, page, [finding('other-origin', { via: 'link', origin, protocol }, { rule, range })]);
    return false;
  }

  private hasRoom(within: ContractInRun, page: RunPage, count: number, rule: string): boolean {
    const { maxPages = Infinity } = this.options;
    const total = this.pageCount + this.waiting + count;
    if (total <= maxPages) return true;
    this.report(within, page, [finding('page-limit', { max: maxPages, needed: total }, { rule })]);
    return false;
  }

  private report(within: ContractInRun, page: RunPage, all: readonly Finding[]): void {
    const { contract, contractPath, path } = within;
    const place = placeOf(within, page);
    const findings = withoutAllowed(all, [
      ...this.contract.config.allow.filter(isAboutRun),
      ...contract.config.allow,
    ]).map(withoutData);
    const isStrict = this.options.strict || this.contract.config.strict;
    const kindOf = ({ code, rule }: Finding): string => `${contractPath} ${code} ${rule}`;
    const news = (isStrict ? findings.map(asError) : findings).filter(
      (found) => found.severity === 'error' || !this.warned.has(kindOf(found)),
    );
    for (const found of news) {
      this.warned.add(kindOf(found));
      this.pages.set(placeKeyOf(place), page);
      this.findings.push({ ...found, message: path ? `${path}: ${found.message}` : found.message, ...place });
      if (found.severity !== 'error') continue;
      const { status, retryable } = page.analysis.result;
      this.failure ??= { page, status: passes(status) ? 'contract-failed' : status, retryable };
    }
  }
}

function placeOf({ contractPath }: ContractInRun, { name }: RunPage): Visit['place'] {
  return { ...(name !== undefined && { page: name }), ...(contractPath && { contract: contractPath }) };
}

function whereIs({ rule, range }: Link): Pick<Finding, 'rule' | 'range'> {
  return { rule, range };
}

/** The first contract may allow these for all pages. What a followed page doubts is for its own contract to allow. */
function isAboutRun(code: string): boolean {
  return code in CRAWL_FINDINGS;
}

function wantedFor(
  { contract, origins }: ContractInRun,
  { address, contract: written, mayBeGone }: FollowedLink,
): WantedPage {
  const file = contract.followed?.get(written);
  if (!file)
    throw new UserError(`This contract follows ${written}, so it has to come from a file: use loadContract().`);
  return { address, contract: file.contract, file, origins, mayBeGone, pageNumber: file.contract.config.next && 1 };
}

/** The path of a contract that another one names, from the first contract's folder. */
function contractPathOf({ contractPath = '' }: ContractInRun, link: FollowedLink): string {
  const written = link.contract.replaceAll('\\', '/');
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
  const others = allFollowed(contract).map((file) => file.contract.sha256);
  if (others.length === 0) return contract.sha256;
  const all = [contract.sha256, ...others].join();
  return createHash('sha256').update(all).digest('hex');
}
