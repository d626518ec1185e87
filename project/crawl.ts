// One run of a contract over all of its pages. It asks for each page in turn and never waits, so a download and a replay
// go the same way and give the same answer.
import { createHash } from 'node:crypto';
import { dirname, isAbsolute, join, sep } from 'node:path';
import type { Analysis, Given } from '../core/analyse';
import { allFollowed, type Contract, type ContractFile, hasLinks } from '../core/contract/contract';
import type { FollowedLink, Link } from '../core/fields/links';
import { asError, errorsFirst, type Fields, type Finding, type Result } from '../core/result';
import { passes, type Status } from '../core/status';
import { violation } from '../core/text/violation';
import { UserError } from '../core/errors';
import { plural } from '../core/wording';
import { JoinedPages, setAt } from './joined-pages';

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
}

export interface CrawlOptions {
  /** False for a saved page without a recording. */
  followsLinks: boolean;
  strict?: boolean;
  maxPages?: number;
  /** Past a page that fails, so that a recording still serves once the contract is repaired. */
  goesOn?: boolean;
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

const GONE_ADVICE = 'To go on past a dead link, with null as its value, set "optional: true" beside "follow".';

/** Each need is answered with the page that it wants. */
export function* crawl(contract: Contract, first: RunPage, options: CrawlOptions): Crawling<Run> {
  const { result } = first.analysis;
  if (!hasLinks(contract))
    return { result, first, failed: passes(result.status) ? undefined : first, pages: new Map() };
  return yield* new Crawl(contract, options).run(first);
}

export function pageOfFinding({ first, pages }: RunPages, finding: Finding): RunPage {
  return pages.get(placeKeyOf(finding)) ?? first;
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
    return { result, first, failed: failure?.page, pages };
  }

  private get isOver(): boolean {
    return this.failure !== undefined && !this.options.goesOn;
  }

  /** First the list's pages and then the linked ones, so that the list has the least time to change. */
  private *read(around: ContractInRun, first: RunPage): Crawling<JoinedPages> {
    const { config } = around.contract;
    const own = [first.given.url ?? config.url ?? [], config.origins].flat().map((url) => new URL(url).origin);
    const within = { ...around, origins: new Set([...around.origins, ...own]) };
    const joined = new JoinedPages(config, first.given.pageNumber);
    const follows: FollowedLink[] = [];
    const { contract, file, origins } = within;
    let next = this.take(within, first, joined, follows);
    while (next) {
      this.pageCount++;
      const wanted = { contract, file, origins, address: next.address, pageNumber: joined.pageNumber + 1 };
      const page = yield { wanted, waiting: this.waiting + follows.length };
      next = this.take(within, page, joined, follows);
    }
    if (follows[0] && !this.isOver) yield* this.follow(within, first, follows, joined.fields);
    return joined;
  }

  /** Adds a page to the others, and its links to `follows`. Gives the link to go on with. */
  private take(within: ContractInRun, page: RunPage, joined: JoinedPages, follows: FollowedLink[]): Link | undefined {
    const { result, links } = page.analysis;
    const { next, findings } = joined.add(page.analysis, page.given.url);
    this.report(within, page, [...result.findings, ...findings]);
    if (this.isOver) return undefined;
    if (!this.options.followsLinks) {
      this.report(within, page, notFollowed([...(next ? [next] : []), ...links.followed]));
      return undefined;
    }
    for (const path of links.lists) setAt(joined.fields, joined.joinedPathOf(path), []);
    for (const link of links.followed) {
      if (this.isAllowed(within, page, link)) follows.push({ ...link, path: joined.joinedPathOf(link.path) });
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
      const advised = (finding: Finding): Finding => ({ ...finding, message: `${finding.message} ${GONE_ADVICE}` });
      if (!within.mayBeGone) this.report(within, page, page.analysis.result.findings.map(advised));
      return null;
    }
    if (url && url !== within.address && others.has(url)) {
      const message = `The link redirects to another page of this run, ${url}, so its values may not be this record's.`;
      this.report(within, page, [{ code: 'redirected-link', severity: 'warning', message }]);
    }
    return (yield* this.read(within, page)).fields;
  }

  private isAllowed(within: ContractInRun, page: RunPage, { address, rule, range }: Link): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && within.origins.has(origin)) return true;
    const message = isWeb
      ? `The link leads to another origin, ${origin}, and was not followed. To allow that, add it to "origins".`
      : `Expected an http or https link to follow, but found a ${protocol} link.`;
    if (!this.failure) this.report(within, page, [violation('other-origin', message, rule, range)]);
    return false;
  }

  private hasRoom(within: ContractInRun, page: RunPage, count: number, rule: string): boolean {
    const { maxPages = Infinity } = this.options;
    const total = this.pageCount + this.waiting + count;
    if (total <= maxPages) return true;
    const message = `A run may read ${plural(maxPages, 'page')}, but this one needs at least ${total}. Keep fewer records with "where", or raise --max-pages.`;
    this.report(within, page, [{ code: 'page-limit', severity: 'error', message, rule }]);
    return false;
  }

  private report({ contractPath, path }: ContractInRun, page: RunPage, findings: readonly Finding[]): void {
    const place = {
      ...(page.name !== undefined && { page: page.name }),
      ...(contractPath && { contract: contractPath }),
    };
    const isStrict = this.options.strict || this.contract.config.strict;
    const kindOf = ({ code, rule }: Finding): string => `${contractPath} ${code} ${rule}`;
    const news = (isStrict ? findings.map(asError) : findings).filter(
      (finding) => finding.severity === 'error' || !this.warned.has(kindOf(finding)),
    );
    for (const finding of news) {
      this.warned.add(kindOf(finding));
      this.pages.set(placeKeyOf(place), page);
      this.findings.push({ ...finding, message: path ? `${path}: ${finding.message}` : finding.message, ...place });
      if (finding.severity !== 'error') continue;
      const { status, retryable } = page.analysis.result;
      this.failure ??= { page, status: passes(status) ? 'contract-failed' : status, retryable };
    }
  }
}

function notFollowed(links: readonly Link[]): Finding[] {
  if (!links[0]) return [];
  const { rule, range } = links[0];
  const message = `This saved page has no recording, so ${plural(links.length, 'link was', 'links were')} not followed, and the result is not whole. Check its URL, or record the run with "html-contract add CONTRACT URL".`;
  return [{ code: 'not-followed', severity: 'warning', message, rule, range }];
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

function contractPathOf({ contractPath = '' }: ContractInRun, link: FollowedLink): string {
  const written = link.contract.replaceAll('\\', '/');
  return (isAbsolute(written) ? written : join(dirname(contractPath), written)).replaceAll(sep, '/');
}

/** An edit of any of the contracts may change the result. */
function sha256Of(contract: Contract): string {
  const others = allFollowed(contract).map((file) => file.contract.sha256);
  if (others.length === 0) return contract.sha256;
  const all = [contract.sha256, ...others].join();
  return createHash('sha256').update(all).digest('hex');
}
