// The pages of a contract's addresses and of their `next`, as one: their text and lists joined, the rules for those
// lists together, and where the pages end.
import { createHash } from 'node:crypto';
import { joinsPages } from '../core/contract/pages';
import { fieldAt, type ListPlan, topLists } from '../core/contract/plan';
import { parsePath } from '../core/contract/rule-path';
import type { Config } from '../core/contract/schema';
import { isOnlyPage } from '../core/fields/links';
import { cellOf, identityOf, keyOf, orderFailures } from '../core/fields/list-rules';
import { type Failure, failure } from '../core/fields/lookup';
import { fieldsOf, type RecordsTrace, type RecordTrace, topListsIn, type Trace } from '../core/fields/trace';
import { type Code, finding } from '../core/findings/findings';
import type { Range } from '../core/range';
import { contentOf, type Fields, type FieldValue, type Finding } from '../core/result';
import { passes } from '../core/status';
import { REDACTED } from '../core/url';
import { missedPager, type Onward } from './next';
import type { PageReading } from './page';

/** A link that never ends leads to empty pages. One alone may be a gap. */
const MAX_EMPTY_PAGES = 2;
const TOP: Range = { start: 0, end: 0 };

/** What is remembered of a list. No page is. */
interface JoinedList {
  plan: ListPlan;
  records: Fields[];
  /** Before `where`. */
  unfiltered: number;
  /** The page that has each key. */
  keys: Map<string, number>;
  /** Under `unique`, where each record is in `records`. */
  places: Map<string, number>;
  /** The last record on the latest page. */
  end: Range;
  part: ListPart;
}

/** A list's records from the present address, which has a `count` and an `order` of its own. */
interface ListPart {
  /** Before `where` and `unique`. */
  found: number;
  /** Those that `unique` has dropped as repeats of another one from this address. */
  repeats: number;
  identities: Set<string>;
  /** The previous page's records, as JSON. */
  previous: string[];
  /** The last one that has the value of `order`. */
  lastOrdered?: RecordTrace;
}

/** Where a page is among those of its contract. */
export interface PagePlace {
  /** It is the first page of an address. */
  isStart: boolean;
  isLastAddress: boolean;
  /** It answers a form or a POST, and so is not the page that its address gives. */
  isAnswer: boolean;
}

export class JoinedPages {
  fields: Fields = {};
  readonly texts: string[] = [];
  isEmpty = true;
  /** The latest page's, among those of its address. */
  pageNumber = 0;
  /** The run has started at a later page of its list. */
  lacksStart = false;
  private readonly lists = new Map<string, JoinedList>();
  /** Where each list's records from the latest page are in the joined list. */
  private indices = new Map<string, number[]>();
  /** The fields of the present address's first page, which state its totals. */
  private head: Fields = {};
  /** Each page's number by its addresses and by its content, which shows a loop under new addresses too. */
  private readonly seen = new Map<string, number>();
  private emptyPages = 0;

  constructor(private readonly config: Config) {}

  /** Gives what is wrong with this page after the earlier ones, and `onward` if the list is to go on that way. */
  add(page: PageReading, place: PagePlace, onward: Onward | undefined): { findings: Finding[]; next?: Onward } {
    const { config } = this;
    const { result, trace = [], links } = page.analysis;
    // A copy, as a piece of a string keeps its whole page alive.
    const { text, fields } = structuredClone(contentOf(result));
    if (this.texts.length === 0) this.fields = fields;
    if (place.isStart) this.startAddress(fields, page.given.pageNumber);
    else this.pageNumber++;
    this.texts.push(text);
    this.isEmpty &&= result.status === 'empty';
    if (!joinsPages(config)) return { findings: [] };
    // Past the end of a list that has no `empty` rule, every numbered page fails alike.
    const loop =
      result.status === 'ok' || (onward?.isGuess && !passes(result.status))
        ? this.repeatedPage(page, place)
        : undefined;
    const findings = this.addLists(trace, fields, passes(result.status) && !loop);
    if (loop) return { findings: [loop] };

    this.emptyPages = result.status === 'empty' ? this.emptyPages + 1 : 0;
    const hasEnded = onward?.isGuess ? this.emptyPages > 0 || this.isCounted() : this.emptyPages >= MAX_EMPTY_PAGES;
    const next = hasEnded ? undefined : onward;
    const isEnough = config.next?.stops && this.pageNumber >= config.next.max;
    if (next && !isEnough) {
      const objection = this.objectionTo(next);
      if (next.address) this.seen.set(next.address, this.pageNumber + 1);
      return objection ? { findings: [...findings, objection] } : { findings, next };
    }
    if (!next && result.status === 'ok' && !this.hasTotal()) findings.push(...missedPager(page, config));
    const isJudged = this.lacksStart || isOnlyPage(config, links.next, this.pageNumber);
    if (isJudged || !passes(result.status) || findings.length > 0) return { findings };
    const isCut = next !== undefined || (config.next?.click !== undefined && config.next.stops);
    return { findings: this.wrongLengths(isCut, place.isLastAddress) };
  }

  /** Where a place in the latest page's fields is in the joined ones. That of a repeat is in the record that it repeats. */
  joinedPathOf(path: string): string {
    const [, list = '', index, rest] = /^(.*?)\[(\d+)\](.*)$/s.exec(path) ?? [];
    const joined = this.indices.get(list)?.[Number(index)];
    return joined === undefined ? path : `${list}[${joined}]${rest}`;
  }

  /** Whether a place in the latest page's fields is in the result: of a later page, only the lists are. */
  isJoined(path: string): boolean {
    return this.texts.length === 1 || this.indices.has(path.split('[', 1)[0]!);
  }

  private startAddress(head: Fields, pageNumber = 1): void {
    this.head = head;
    this.pageNumber = pageNumber;
    this.lacksStart ||= pageNumber > 1;
    this.emptyPages = 0;
    this.seen.clear();
    for (const list of this.lists.values()) list.part = emptyPart();
  }

  private repeatedPage({ analysis, given: { url } }: PageReading, { isAnswer }: PagePlace): Finding | undefined {
    const { result, trace = [] } = analysis;
    const isNumbered = this.config.next?.request !== undefined;
    const hasOwnAddress = !isAnswer && !this.config.next?.click;
    // Two redacted addresses may have differed.
    const marks = [result.meta.sha256!, ...(url && hasOwnAddress && !url.includes(REDACTED) ? [url] : [])];
    // A server that ignores a number or a form gives the same records, in a page that may differ by its time or state.
    // Under `unique`, no other rule would notice.
    const dropsRepeats = topLists(this.config.fields).some(({ isUnique }) => isUnique);
    if (isNumbered || this.config.next?.submit || this.config.next?.click || dropsRepeats)
      marks.push(contentMarkOf(contentOf(result).text, trace));
    const earlier = marks.map((mark) => this.seen.get(mark)).find((number) => number && number !== this.pageNumber);
    for (const mark of marks) this.seen.set(mark, this.pageNumber);
    if (!earlier) return undefined;
    const { pageNumber } = this;
    return finding('next-loop', { via: isNumbered ? 'number' : 'page', earlier, pageNumber }, { rule: 'next' });
  }

  private objectionTo({ address, range, isGuess }: Onward): Finding | undefined {
    const { pageNumber } = this;
    const { max } = this.config.next!;
    const earlier = address === undefined ? undefined : this.seen.get(address);
    if (earlier !== undefined)
      return finding('next-loop', { via: 'link', earlier, pageNumber }, { rule: 'next', range });
    // Only the page after the last shows that a list of exactly `max` numbered pages has ended.
    if (pageNumber < max + (isGuess ? 1 : 0)) return undefined;
    return finding('too-many-pages', { max, pageNumber, isGuess }, { rule: 'next.max', range });
  }

  /** Only a page that `isSound` in itself is held against the earlier ones. */
  private addLists(trace: readonly Trace[], fields: Fields, isSound: boolean): Finding[] {
    this.indices = new Map();
    return topListsIn(trace).flatMap((own) => {
      const list = this.listFor(own);
      const start = list.records.length;
      const indices = ((valueAt(fields, own.path) ?? []) as Fields[]).map((record) => addRecord(list, record));
      const added = own.records.filter((_, index) => (indices[index] ?? start) >= start);
      const failures = isSound
        ? [this.otherTotal(list, trace) ?? this.repeatedRecord(list, added) ?? [], this.disorder(list, added)]
        : [];
      this.indices.set(own.path, indices);
      list.unfiltered += own.unfiltered ?? 0;
      list.part.found += own.unfiltered ?? 0;
      list.part.repeats += own.repeats ?? 0;
      list.end = own.records.at(-1)?.range ?? TOP;
      if (own.state !== 'absent') setAt(this.fields, own.path, list.records);
      return failures.flat().map((each) => findingOf(own.path, list, each));
    });
  }

  private totalOf({ plan: { total } }: JoinedList): number | undefined {
    const stated = total && this.head[total.value];
    return typeof stated === 'number' ? stated : undefined;
  }

  private hasTotal(): boolean {
    return [...this.lists.values()].some((list) => this.totalOf(list) !== undefined);
  }

  /** Repeats do not count here: they may have pushed other records onto a further page. */
  private isCounted(): boolean {
    const isWhole = (list: JoinedList): boolean =>
      list.part.found - list.part.repeats >= (this.totalOf(list) ?? Infinity);
    return this.lists.size > 0 && [...this.lists.values()].every(isWhole);
  }

  /** What is wrong with the lists' lengths after an address's last page. With `hasMore`, further pages were left unread. */
  private wrongLengths(hasMore: boolean, isLastAddress: boolean): Finding[] {
    const pages = this.texts.length;
    return [...this.lists].flatMap(([path, list]) => {
      const { plan, unfiltered, records, end: range, part } = list;
      const { min, max = Infinity } = plan.count;
      const total = this.totalOf(list);
      const at = (key: string): [Range, string] => [range, `${plan.rule}.${key}`];
      const distinct = part.found - part.repeats;
      if (total !== undefined && (hasMore ? distinct > total : part.found !== total && distinct !== total)) {
        const data = { expected: total, found: part.found, total: plan.total!.value, pages: this.pageNumber };
        return findingOf(path, list, failure('wrong-count', data, ...at('count')));
      }
      if (!isLastAddress) return [];
      if (unfiltered > 0 && unfiltered < min)
        return findingOf(
          path,
          list,
          failure('too-few-records', { expected: min, found: unfiltered, pages }, ...at('min')),
        );
      if (records.length <= max) return [];
      return findingOf(
        path,
        list,
        failure('too-many-records', { expected: max, found: records.length, pages }, ...at('max')),
      );
    });
  }

  private listFor({ path, rule }: RecordsTrace): JoinedList {
    // Under `either`, the definition may differ from page to page.
    const plan = fieldAt(this.config.fields, rule) as ListPlan;
    const list: JoinedList = this.lists.get(path) ?? {
      plan,
      records: [],
      unfiltered: 0,
      keys: new Map(),
      places: new Map(),
      end: TOP,
      part: emptyPart(),
    };
    list.plan = plan;
    this.lists.set(path, list);
    return list;
  }

  /** A record that came or went in the meantime has shifted the others across the pages' borders. */
  private otherTotal(list: JoinedList, trace: readonly Trace[]): Failure | undefined {
    const { total } = list.plan;
    const first = this.totalOf(list);
    const own = total && trace.find(({ name }) => name === total.value);
    const stated = own?.kind === 'value' && own.state === 'ok' ? own.items[0]! : undefined;
    if (first === undefined || !stated || stated.value === first) return undefined;
    return failure('list-moved', { total: total!.value, first, now: stated.value }, stated.range, total!.rule);
  }

  private repeatedRecord({ plan, keys, part }: JoinedList, records: readonly RecordTrace[]): Failure | undefined {
    if (plan.key.length === 0) {
      const { previous } = part;
      part.previous = records.map(({ fields }) => JSON.stringify(fieldsOf(fields)));
      // Where records are alike anyway, one more says nothing.
      const areDistinct = previous.length > 1 && new Set(previous).size === previous.length;
      if (!areDistinct || !previous.includes(part.previous[0]!)) return undefined;
      return failure('list-moved', {}, records[0]!.range);
    }
    for (const record of records) {
      const { identity, shown, range } = keyOf(plan, record)!;
      const page = keys.get(identity);
      keys.set(identity, this.texts.length);
      if (page === undefined) continue;
      const places: [number, number] = [page, this.texts.length];
      const data = { names: plan.key, value: shown(), places, isAcrossPages: true };
      return failure('duplicate-key', data, range, `${plan.rule}.key`);
    }
    return undefined;
  }

  private disorder({ plan, part }: JoinedList, records: readonly RecordTrace[]): Failure[] {
    const { lastOrdered } = part;
    if (!plan.order) return [];
    const ordered = records.filter((record) => cellOf(record, plan.order!.by).state === 'ok');
    part.lastOrdered = ordered.at(-1) ?? lastOrdered;
    return lastOrdered && ordered[0] ? orderFailures(plan, [lastOrdered, ordered[0]], true) : [];
  }
}

function emptyPart(): ListPart {
  return { found: 0, repeats: 0, identities: new Set(), previous: [] };
}

/** Gives its index in the joined list, which under `unique` may be that of an earlier record. */
function addRecord({ plan, records, places, part }: JoinedList, record: Fields): number {
  if (!plan.isUnique) return records.push(record) - 1;
  const identity = identityOf(record);
  if (part.identities.has(identity)) part.repeats++;
  part.identities.add(identity);
  if (!places.has(identity)) places.set(identity, records.push(record) - 1);
  return places.get(identity)!;
}

/** A digest of a page's records. Where `where` has dropped some, which may be the ones that differ, of its text too. */
function contentMarkOf(text: string, trace: readonly Trace[]): string {
  const lists = topListsIn(trace);
  const isWhole = lists.length > 0 && lists.every(({ records, unfiltered = 0 }) => records.length === unfiltered);
  const content = [lists.map(({ records }) => records.map(({ fields }) => fieldsOf(fields))), isWhole || text];
  return createHash('sha256').update(JSON.stringify(content)).digest('hex');
}

function findingOf(path: string, { plan }: JoinedList, { code, data, range, rule = plan.rule }: Failure): Finding {
  return finding(code as Code, data as never, { path, rule, range, custom: plan.message });
}

export function valueAt(fields: Fields, path: string): FieldValue | undefined {
  return parsePath(path).reduce<FieldValue | undefined>(
    (value, segment) => (value as Fields | null)?.[segment],
    fields,
  );
}

/** Makes the groups on the way that the first page did not have. */
export function setAt(fields: Fields, path: string, value: FieldValue): void {
  const segments = parsePath(path);
  const holder = segments.slice(0, -1).reduce((outer, segment) => (outer[segment] ??= {}) as Fields, fields);
  holder[segments.at(-1)!] = value;
}
