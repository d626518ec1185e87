// One run of a contract over all of its pages. It asks for each page in turn and never waits, so a download and a replay
// take the same steps and give the same answer.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Analysis, Given } from '../core/analyse';
import { allFollowed, type Contract, type ContractFile, hasLinks } from '../core/contract/contract';
import type { FollowedLink, Link } from '../core/fields/links';
import { asError, errorsFirst, type Fields, type Finding, passes, type Result, type Status } from '../core/result';
import { violation } from '../core/text/violation';
import { REDACTED, withoutSecrets } from '../core/url';
import { UserError } from '../core/user-error';
import { plural, quote } from '../core/wording';
import { JoinedPages, setAt } from './joined-pages';

/** A page that a link leads to. */
export interface Wanted {
  address: string;
  contract: Contract;
  /** Set if `follow` led to this contract. */
  file?: ContractFile;
  pageNumber?: number;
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

/** A link that never ends leads to empty pages. One alone may be a gap. */
const MAX_EMPTY_PAGES = 2;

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
  private readonly known = new Map<string, Fields>();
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
    const joined = new JoinedPages(config);
    const follows: FollowedLink[] = [];
    const seen = new SeenPages();
    const isPost = config.request.form !== undefined;
    const start = first.given.pageNumber ?? 1;
    for (let visit = first, number = start, emptyPages = 0; ; number++) {
      const { result, links } = visit.analysis;
      const report = (findings: readonly Finding[]): void => this.report(reader, visit, findings);
      report(result.findings);
      const twin = result.status === 'ok' ? seen.twinOf(number, visit, isPost && visit === first) : undefined;
      if (twin !== undefined) {
        report([
          {
            code: 'next-loop',
            severity: 'error',
            message: `"next" led to page ${twin} again, so it would never end.`,
            rule: 'next',
          },
        ]);
        break;
      }
      report(joined.add(visit.analysis));
      if (this.isOver) break;
      emptyPages = result.status === 'empty' ? emptyPages + 1 : 0;
      const next = emptyPages < MAX_EMPTY_PAGES ? links.next : undefined;
      const isEnough = next !== undefined && config.next!.stops && number >= config.next!.max;
      const unread = next && !isEnough ? [next] : [];
      if (this.options.followsLinks) {
        for (const path of links.lists) setAt(joined.fields, joined.pathOf(path), []);
        for (const link of links.followed) {
          if (this.isAllowed(reader, visit, link)) follows.push({ ...link, path: joined.pathOf(link.path) });
        }
      } else report(this.notFollowed([...unread, ...links.followed]));
      if (!unread[0]) {
        if (start === 1 && passes(result.status) && (number > 1 || isEnough)) report(joined.finish(isEnough));
        break;
      }
      if (!this.options.followsLinks || !this.mayGoOn(reader, visit, unread[0], number, seen)) break;
      seen.add(number + 1, unread[0].address);
      this.pages++;
      visit = yield {
        wanted: { ...reader, address: unread[0].address, pageNumber: number + 1 },
        waiting: this.waiting + follows.length,
      };
    }
    if (!this.isOver) yield* this.follow(reader, first, follows, joined.fields);
    return joined;
  }

  private *follow(reader: Reader, from: Visit, links: readonly FollowedLink[], fields: Fields): Steps<void> {
    const keyOf = ({ file, address }: Wanted): string => `${file!.path} ${address}`;
    const all = links.map((link) => wantedFor(reader, link));
    const unknown = [...new Map(all.map((wanted) => [keyOf(wanted), wanted]))].filter(([key]) => !this.known.has(key));
    if (!links[0] || !this.hasRoom(reader, from, unknown.length, links[0].rule)) return;
    this.waiting += unknown.length;
    for (let index = 0, asked = 0; index < links.length && !this.isOver; index++) {
      const [link, wanted] = [links[index]!, all[index]!];
      const key = keyOf(wanted);
      if (unknown[asked]?.[0] === key) [asked, this.waiting] = [asked + 1, this.waiting - 1];
      if (!this.known.has(key)) {
        this.pages++;
        const visit = yield { wanted, upcoming: unknown[asked]?.[1], waiting: this.waiting };
        const contractPath = posix.join(posix.dirname(reader.contractPath ?? ''), link.contract.replaceAll('\\', '/'));
        const path = reader.path ? `${reader.path}.${link.path}` : link.path;
        this.known.set(key, (yield* this.read({ ...wanted, contractPath, path }, visit)).fields);
        setAt(fields, link.path, this.known.get(key)!);
      } else setAt(fields, link.path, structuredClone(this.known.get(key)!));
    }
  }

  private mayGoOn(reader: Reader, visit: Visit, next: Link, number: number, seen: SeenPages): boolean {
    const { max } = reader.contract.config.next!;
    const earlier = seen.numberOf(next.address);
    if (earlier !== undefined) {
      const target = earlier === number ? 'this same page' : `page ${earlier}`;
      const message = `On page ${number}, "next" leads back to ${target}, so it would never end. Make it match nothing on the last page.`;
      this.report(reader, visit, [violation('next-loop', message, 'next', next.range)]);
      return false;
    }
    if (number >= max) {
      const message = `Expected at most ${plural(max, 'page')}, but page ${number} links to a further one. Raise "max", or set "stop: true" beside it if the first pages are enough.`;
      this.report(reader, visit, [violation('too-many-pages', message, 'next.max', next.range)]);
      return false;
    }
    return this.isAllowed(reader, visit, next) && this.hasRoom(reader, visit, 1, 'next') && !this.isOver;
  }

  private isAllowed(reader: Reader, visit: Visit, { address, rule, range }: Link): boolean {
    const { origin, protocol } = new URL(address);
    const isWeb = protocol === 'http:' || protocol === 'https:';
    if (isWeb && reader.origins.has(origin)) return true;
    const message = isWeb
      ? `The link leads to another origin, ${origin}, and was not followed. To allow that, add it to "origins".`
      : `Expected an http or https link to follow, but found ${quote(withoutSecrets(address))}.`;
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

  private notFollowed(links: readonly Link[]): Finding[] {
    if (!links[0]) return [];
    const { rule, range } = links[0];
    const message = `This saved page has no recording, so ${plural(links.length, 'link was', 'links were')} not followed, and the result is not whole. Check its URL, or record the run with "html-contract add CONTRACT URL".`;
    return [{ code: 'not-followed', severity: 'warning', message, rule, range }];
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

/** The pages of one list by their addresses and their bytes, which show a loop under new addresses too. */
class SeenPages {
  private readonly numbers = new Map<string, number>();

  add(number: number, address: string | undefined): void {
    if (address !== undefined && !this.numbers.has(address)) this.numbers.set(address, number);
  }

  numberOf(address: string): number | undefined {
    return this.numbers.get(address);
  }

  /** The earlier page that this one is again, if there is one. */
  twinOf(number: number, { given: { url }, analysis }: Visit, isPosted: boolean): number | undefined {
    // A POST is not the page that its address gives, and two redacted addresses may have differed.
    const marks = [analysis.result.meta.sha256!, ...(url && !isPosted && !url.includes(REDACTED) ? [url] : [])];
    const twin = marks.map((mark) => this.numberOf(mark)).find((other) => other !== undefined && other !== number);
    for (const mark of marks) this.add(number, mark);
    return twin;
  }
}

function wantedFor({ contract, origins }: Reader, { address, contract: written }: FollowedLink): Wanted {
  const file = contract.followed?.get(written);
  if (!file)
    throw new UserError(`This contract follows ${written}, so it has to come from a file: use loadContract().`);
  return { address, contract: file.contract, file, origins, pageNumber: file.contract.config.next && 1 };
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
