// One run of a contract over all of its pages. It asks for each page in turn and never waits, so a download and a replay
// take the same steps and give the same answer.
import { createHash } from 'node:crypto';
import { dirname, isAbsolute, join, sep } from 'node:path';
import type { Analysis, Given } from '../core/analyse';
import { allFollowed, type Contract, type ContractFile, hasLinks } from '../core/contract/contract';
import type { FollowedLink, Link } from '../core/fields/links';
import { asError, errorsFirst, type Fields, type Finding, passes, type Result, type Status } from '../core/result';
import { violation } from '../core/text/violation';
import { UserError } from '../core/user-error';
import { plural } from '../core/wording';
import { JoinedPages, setAt } from './joined-pages';

/** A page that a link leads to. */
export interface Wanted {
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
export interface Visit {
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

export interface Run {
  result: Result;
  first: Visit;
  /** The page that the first error is about. */
  failed?: Visit;
  /** Those that findings are about, by `placeKeyOf`. No other page is kept. */
  visits: ReadonlyMap<string, Visit>;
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
export interface Step {
  wanted: Wanted;
  upcoming?: Wanted;
  waiting: number;
}

type Steps<T> = Generator<Step, T, Visit>;

/** A contract at its place in the run. */
interface Reader extends Pick<Wanted, 'contract' | 'file' | 'origins'> {
  /** The contract's path from the first one. */
  contractPath?: string;
  /** Where its fields go in the result. */
  path: string;
}

const GONE_ADVICE = 'To go on past a dead link, with null as its value, set "optional: true" beside "follow".';

/** Each step is answered with the visit of the page that it wants. */
export function* crawl(contract: Contract, first: Visit, options: CrawlOptions): Steps<Run> {
  const { result } = first.analysis;
  if (!hasLinks(contract))
    return { result, first, failed: passes(result.status) ? undefined : first, visits: new Map() };
  return yield* new Crawl(contract, options).run(first);
}

export function visitOf({ first, visits }: Pick<Run, 'first' | 'visits'>, finding: Finding): Visit {
  return visits.get(placeKeyOf(finding)) ?? first;
}

function placeKeyOf({ page, contract }: Pick<Finding, 'page' | 'contract'>): string {
  return `${contract ?? ''} ${page ?? ''}`;
}

class Crawl {
  private readonly findings: Finding[] = [];
  private readonly visits = new Map<string, Visit>();
  /** The warnings that a page has had. A thousand others would only repeat them. */
  private readonly warned = new Set<string>();
  /** The fields of each followed page, by its contract and address. */
  private readonly known = new Map<string, Fields | null>();
  private failure?: { visit: Visit; status: Status; retryable: boolean };
  private pages = 1;
  private waiting = 0;

  constructor(
    private readonly contract: Contract,
    private readonly options: CrawlOptions,
  ) {}

  *run(first: Visit): Steps<Run> {
    const joined = yield* this.read({ contract: this.contract, origins: new Set(), path: '' }, first);
    const { failure, visits } = this;
    const { page, meta } = first.analysis.result;
    const content = { text: joined.texts.filter(Boolean).join('\n'), fields: joined.fields };
    const result: Result = {
      status: failure?.status ?? (joined.isEmpty ? 'empty' : 'ok'),
      retryable: failure?.retryable ?? false,
      ...(page !== undefined && { page }),
      ...(!failure ? content : first.analysis.page && { partial: content }),
      findings: errorsFirst(this.findings),
      meta: { ...meta, contractSha256: sha256Of(this.contract), pages: this.pages },
    };
    return { result, first, failed: failure?.visit, visits };
  }

  private get isOver(): boolean {
    return this.failure !== undefined && !this.options.goesOn;
  }

  /** First the list's pages and then the linked ones, so that the list has the least time to change. */
  private *read(around: Reader, first: Visit): Steps<JoinedPages> {
    const { config } = around.contract;
    const own = [first.given.url ?? config.url ?? [], config.origins].flat().map((url) => new URL(url).origin);
    const reader = { ...around, origins: new Set([...around.origins, ...own]) };
    const joined = new JoinedPages(config, first.given.pageNumber);
    const follows: FollowedLink[] = [];
    for (let visit = first; ;) {
      const next = this.take(reader, visit, joined, follows);
      if (!next) break;
      this.pages++;
      const { contract, file, origins } = reader;
      const wanted = { contract, file, origins, address: next.address, pageNumber: joined.pageNumber + 1 };
      visit = yield { wanted, waiting: this.waiting + follows.length };
    }
    if (follows[0] && !this.isOver) yield* this.follow(reader, first, follows, joined.fields);
    return joined;
  }

  /** Adds a page to the others, and its links to `follows`. Gives the link to go on with. */
  private take(reader: Reader, visit: Visit, joined: JoinedPages, follows: FollowedLink[]): Link | undefined {
    const { result, links } = visit.analysis;
    const { next, findings } = joined.add(visit.analysis, visit.given.url);
    this.report(reader, visit, [...result.findings, ...findings]);
    if (this.isOver) return undefined;
    if (!this.options.followsLinks) {
      this.report(reader, visit, notFollowed([...(next ? [next] : []), ...links.followed]));
      return undefined;
    }
    for (const path of links.lists) setAt(joined.fields, joined.pathOf(path), []);
    for (const link of links.followed) {
      if (this.isAllowed(reader, visit, link)) follows.push({ ...link, path: joined.pathOf(link.path) });
    }
    const mayGoOn =
      next && !this.isOver && this.isAllowed(reader, visit, next) && this.hasRoom(reader, visit, 1, 'next');
    return mayGoOn ? next : undefined;
  }

  private *follow(reader: Reader, from: Visit, links: readonly FollowedLink[], fields: Fields): Steps<void> {
    const keyOf = ({ file, address, mayBeGone }: Wanted): string => `${file!.path} ${mayBeGone} ${address}`;
    const all = links.map((link) => ({ link, wanted: wantedFor(reader, link) }));
    const unread = new Map(all.map(({ wanted }) => [keyOf(wanted), wanted]));
    for (const key of unread.keys()) if (this.known.has(key)) unread.delete(key);
    if (!this.hasRoom(reader, from, unread.size, links[0]!.rule)) return;
    this.waiting += unread.size;
    const addresses = new Set([from.given.url, ...links.map(({ address }) => address)]);
    for (const { link, wanted } of all) {
      const key = keyOf(wanted);
      if (unread.delete(key)) this.waiting--;
      if (!this.known.has(key)) {
        this.pages++;
        const [upcoming] = unread.values();
        const visit = yield { wanted, upcoming, waiting: this.waiting };
        const contractPath = contractPathOf(reader, link);
        const path = reader.path ? `${reader.path}.${link.path}` : link.path;
        this.known.set(key, yield* this.readLinked({ ...wanted, contractPath, path }, visit, addresses));
      }
      // A copy, as several records may link to one page, and the caller may change the result.
      setAt(fields, link.path, structuredClone(this.known.get(key) ?? null));
      if (this.isOver) return;
    }
  }

  /** `others` are the addresses of the list and of all its records. */
  private *readLinked(
    reader: Reader & Wanted,
    visit: Visit,
    others: ReadonlySet<string | undefined>,
  ): Steps<Fields | null> {
    const { url } = visit.given;
    if (visit.isGone) {
      const advised = (finding: Finding): Finding => ({ ...finding, message: `${finding.message} ${GONE_ADVICE}` });
      if (!reader.mayBeGone) this.report(reader, visit, visit.analysis.result.findings.map(advised));
      return null;
    }
    if (url && url !== reader.address && others.has(url)) {
      const message = `The link redirects to another page of this run, ${url}, so its values may not be this record's.`;
      this.report(reader, visit, [{ code: 'redirected-link', severity: 'warning', message }]);
    }
    return (yield* this.read(reader, visit)).fields;
  }

  private isAllowed(reader: Reader, visit: Visit, { address, rule, range }: Link): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && reader.origins.has(origin)) return true;
    const message = isWeb
      ? `The link leads to another origin, ${origin}, and was not followed. To allow that, add it to "origins".`
      : `Expected an http or https link to follow, but found a ${protocol} link.`;
    if (!this.failure) this.report(reader, visit, [violation('other-origin', message, rule, range)]);
    return false;
  }

  private hasRoom(reader: Reader, visit: Visit, count: number, rule: string): boolean {
    const { maxPages = Infinity } = this.options;
    const total = this.pages + this.waiting + count;
    if (total <= maxPages) return true;
    const message = `A run may read ${plural(maxPages, 'page')}, but this one needs at least ${total}. Keep fewer records with "where", or raise --max-pages.`;
    this.report(reader, visit, [{ code: 'page-limit', severity: 'error', message, rule }]);
    return false;
  }

  private report({ contractPath, path }: Reader, visit: Visit, findings: readonly Finding[]): void {
    const place = {
      ...(visit.name !== undefined && { page: visit.name }),
      ...(contractPath && { contract: contractPath }),
    };
    const isStrict = this.options.strict || this.contract.config.strict;
    const kindOf = ({ code, rule }: Finding): string => `${contractPath} ${code} ${rule}`;
    const news = (isStrict ? findings.map(asError) : findings).filter(
      (finding) => finding.severity === 'error' || !this.warned.has(kindOf(finding)),
    );
    for (const finding of news) {
      this.warned.add(kindOf(finding));
      this.visits.set(placeKeyOf(place), visit);
      this.findings.push({ ...finding, message: path ? `${path}: ${finding.message}` : finding.message, ...place });
      if (finding.severity !== 'error') continue;
      const { status, retryable } = visit.analysis.result;
      this.failure ??= { visit, status: passes(status) ? 'contract-failed' : status, retryable };
    }
  }
}

function notFollowed(links: readonly Link[]): Finding[] {
  if (!links[0]) return [];
  const { rule, range } = links[0];
  const message = `This saved page has no recording, so ${plural(links.length, 'link was', 'links were')} not followed, and the result is not whole. Check its URL, or record the run with "html-contract add CONTRACT URL".`;
  return [{ code: 'not-followed', severity: 'warning', message, rule, range }];
}

function wantedFor({ contract, origins }: Reader, { address, contract: written, mayBeGone }: FollowedLink): Wanted {
  const file = contract.followed?.get(written);
  if (!file)
    throw new UserError(`This contract follows ${written}, so it has to come from a file: use loadContract().`);
  return { address, contract: file.contract, file, origins, mayBeGone, pageNumber: file.contract.config.next && 1 };
}

function contractPathOf({ contractPath = '' }: Reader, link: FollowedLink): string {
  const written = link.contract.replaceAll('\\', '/');
  return (isAbsolute(written) ? written : join(dirname(contractPath), written)).replaceAll(sep, '/');
}

/** An edit of any of the contracts may change the result. */
function sha256Of(contract: Contract): string {
  const others = allFollowed(contract).map((file) => file.contract.sha256);
  return others[0]
    ? createHash('sha256')
        .update([contract.sha256, ...others].join())
        .digest('hex')
    : contract.sha256;
}
