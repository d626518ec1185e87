// Joins the pages of a contract's addresses and of `next` into one result. It concatenates their text and lists, checks
// the list rules across pages, and decides where the pages end.
import { createHash } from 'node:crypto';
import { joinsPages } from '../core/contract/pages';
import { fieldAt, type ListPlan, topLists } from '../core/contract/plan';
import { parsePath } from '../core/contract/rule-path';
import type { Config } from '../core/contract/schema';
import { isOnlyPage } from '../core/fields/links';
import { valueTraceOf, identityOf, keyOf, orderFailures } from '../core/fields/list-rules';
import { type FieldProblem, fieldProblem } from '../core/fields/lookup';
import { fieldsOf, type RecordsTrace, type RecordTrace, topListsIn, type Trace } from '../core/fields/trace';
import { type Code, finding } from '../core/findings/findings';
import type { Range } from '../core/range';
import { contentOf, type Fields, type FieldValue, type Finding } from '../core/result';
import { passes } from '../core/status';
import { REDACTED } from '../core/url';
import { missedPagerFindings, type NextPage } from './next';
import type { PageReading } from './page';

/** Some pagers link to empty pages forever, so this many in a row end the list. A single empty page may be a gap. */
const MAX_EMPTY_PAGES = 2;
const PAGE_START: Range = { start: 0, end: 0 };

/** The state of one list across pages. It refers to no page, so that pages can be garbage collected. */
interface JoinedList {
  plan: ListPlan;
  records: Fields[];
  /** The number of records before `where` filters them. */
  unfiltered: number;
  /** Maps each record key to the number of the page that has it. */
  keys: Map<string, number>;
  /** With `unique`: maps each record's identity to its index in `records`. */
  indexByIdentity: Map<string, number>;
  /** The range of the last record on the latest page. */
  end: Range;
  part: ListPart;
}

/**
 * The part of a list that comes from the current address. `count` and `order` are checked for each address separately.
 */
interface ListPart {
  /** The number of records before `where` and `unique` filter them. */
  found: number;
  /** The number of records that `unique` dropped as repeats of another record from this address. */
  repeats: number;
  identities: Set<string>;
  /** The previous page's records, as JSON. */
  previous: string[];
  /** The last record that has a value for the `order` field. */
  lastOrdered?: RecordTrace;
}

/** The position of a page among its contract's pages. */
export interface PagePlace {
  /** True for the first page of an address. */
  isStart: boolean;
  isLastAddress: boolean;
  /** True if the page is the response to a form or a POST, so its URL does not identify it. */
  isFormResponse: boolean;
}

export class JoinedPages {
  fields: Fields = {};
  readonly texts: string[] = [];
  isEmpty = true;
  /** The number of the latest page, counted within its address. */
  pageNumber = 0;
  /** True if the run started at a later page of the list. */
  startsMidList = false;
  private readonly lists = new Map<string, JoinedList>();
  /** For each list: the indices in the joined list of the latest page's records. */
  private indices = new Map<string, number[]>();
  /** The fields of the current address's first page, which include the stated totals. */
  private firstPageFields: Fields = {};
  /**
   * Maps each page's URLs and content hashes to its number. The hashes detect a loop even if the URLs keep changing.
   */
  private readonly seen = new Map<string, number>();
  private emptyPages = 0;

  constructor(private readonly config: Config) {}

  /**
   * Adds a page. Returns the findings from comparing it with the earlier pages, and `foundNext` as `next` if the list
   * continues.
   */
  add(page: PageReading, place: PagePlace, foundNext: NextPage | undefined): { findings: Finding[]; next?: NextPage } {
    const { config } = this;
    const { result, trace = [], links } = page.analysis;
    // Cloned, because V8 keeps the whole page in memory for as long as a substring of it is alive.
    const { text, fields } = structuredClone(contentOf(result));
    if (this.texts.length === 0) this.fields = fields;
    if (place.isStart) this.startAddress(fields, page.checkContext.pageNumber);
    else this.pageNumber++;
    this.texts.push(text);
    this.isEmpty &&= result.status === 'empty';
    if (!joinsPages(config)) return { findings: [] };
    // Failing pages are checked for a loop too: without an `empty` rule, every numbered page past the end fails alike.
    const loop =
      result.status === 'ok' || (foundNext?.isGuess && !passes(result.status))
        ? this.checkForLoop(page, place)
        : undefined;
    const findings = this.addLists(trace, fields, passes(result.status) && !loop);
    if (loop) return { findings: [loop] };

    this.emptyPages = result.status === 'empty' ? this.emptyPages + 1 : 0;
    const hasEnded = foundNext?.isGuess
      ? this.emptyPages > 0 || this.hasReachedTotal()
      : this.emptyPages >= MAX_EMPTY_PAGES;
    const next = hasEnded ? undefined : foundNext;
    const hasReachedMax = config.next?.stops && this.pageNumber >= config.next.max;
    if (next && !hasReachedMax) {
      const problem = this.checkNextPage(next);
      if (next.address) this.seen.set(next.address, this.pageNumber + 1);
      return problem ? { findings: [...findings, problem] } : { findings, next };
    }
    if (!next && result.status === 'ok' && !this.hasTotal()) findings.push(...missedPagerFindings(page, config));
    const skipsLengthChecks = this.startsMidList || isOnlyPage(config, links.next, this.pageNumber);
    if (skipsLengthChecks || !passes(result.status) || findings.length > 0) return { findings };
    const hasMore = next !== undefined || (config.next?.click !== undefined && config.next.stops);
    return { findings: this.checkLengths(hasMore, place.isLastAddress) };
  }

  /** Maps a path in the latest page's fields to the joined fields. A repeated record maps to its first occurrence. */
  joinedPathOf(path: string): string {
    const [, list = '', index, rest] = /^(.*?)\[(\d+)\](.*)$/s.exec(path) ?? [];
    const joined = this.indices.get(list)?.[Number(index)];
    return joined === undefined ? path : `${list}[${joined}]${rest}`;
  }

  /** True if a path in the latest page's fields is part of the result. Later pages contribute only their lists. */
  isJoined(path: string): boolean {
    return this.texts.length === 1 || this.indices.has(path.split('[', 1)[0]!);
  }

  private startAddress(firstPageFields: Fields, pageNumber = 1): void {
    this.firstPageFields = firstPageFields;
    this.pageNumber = pageNumber;
    this.startsMidList ||= pageNumber > 1;
    this.emptyPages = 0;
    this.seen.clear();
    for (const list of this.lists.values()) list.part = emptyPart();
  }

  private checkForLoop(
    { analysis, checkContext: { url } }: PageReading,
    { isFormResponse }: PagePlace,
  ): Finding | undefined {
    const { result, trace = [] } = analysis;
    const isNumbered = this.config.next?.request !== undefined;
    const hasOwnAddress = !isFormResponse && !this.config.next?.click;
    // A redacted URL does not identify a page, because two URLs may differ only in the redacted part.
    const fingerprints = [result.meta.sha256!, ...(url && hasOwnAddress && !url.includes(REDACTED) ? [url] : [])];
    // A server that ignores the page number or form returns the same records, but the bytes may differ by a timestamp
    // or form state. So the records are compared too. With `unique`, no other rule would notice the repeats.
    const dropsRepeats = topLists(this.config.fields).some(({ isUnique }) => isUnique);
    if (isNumbered || this.config.next?.submit || this.config.next?.click || dropsRepeats)
      fingerprints.push(contentHashOf(contentOf(result).text, trace));
    const earlier = fingerprints
      .map((fingerprint) => this.seen.get(fingerprint))
      .find((number) => number && number !== this.pageNumber);
    for (const fingerprint of fingerprints) this.seen.set(fingerprint, this.pageNumber);
    if (!earlier) return undefined;
    const { pageNumber } = this;
    return finding('next-loop', { via: isNumbered ? 'number' : 'page', earlier, pageNumber }, { rule: 'next' });
  }

  private checkNextPage({ address, range, isGuess }: NextPage): Finding | undefined {
    const { pageNumber } = this;
    const { max } = this.config.next!;
    const earlier = address === undefined ? undefined : this.seen.get(address);
    if (earlier !== undefined)
      return finding('next-loop', { via: 'link', earlier, pageNumber }, { rule: 'next', range });
    // Numbered pages get one extra request, because only the page after the last shows that the list ended at `max`.
    if (pageNumber < max + (isGuess ? 1 : 0)) return undefined;
    return finding('too-many-pages', { max, pageNumber, isGuess }, { rule: 'next.max', range });
  }

  /**
   * Appends the page's records to the joined lists. They are checked against the earlier pages only if `shouldCheck` is
   * true.
   */
  private addLists(trace: readonly Trace[], fields: Fields, shouldCheck: boolean): Finding[] {
    this.indices = new Map();
    return topListsIn(trace).flatMap((listTrace) => {
      const list = this.listFor(listTrace);
      const start = list.records.length;
      const indices = ((valueAt(fields, listTrace.path) ?? []) as Fields[]).map((record) => addRecord(list, record));
      const added = listTrace.records.filter((_, index) => (indices[index] ?? start) >= start);
      const failures = shouldCheck
        ? [
            this.checkTotalUnchanged(list, trace) ?? this.checkForRepeats(list, added) ?? [],
            this.checkOrder(list, added),
          ]
        : [];
      this.indices.set(listTrace.path, indices);
      list.unfiltered += listTrace.unfiltered ?? 0;
      list.part.found += listTrace.unfiltered ?? 0;
      list.part.repeats += listTrace.repeats ?? 0;
      list.end = listTrace.records.at(-1)?.range ?? PAGE_START;
      if (listTrace.state !== 'absent') setAt(this.fields, listTrace.path, list.records);
      return failures.flat().map((each) => findingOf(listTrace.path, list, each));
    });
  }

  private totalOf({ plan: { total } }: JoinedList): number | undefined {
    const stated = total && this.firstPageFields[total.value];
    return typeof stated === 'number' ? stated : undefined;
  }

  private hasTotal(): boolean {
    return [...this.lists.values()].some((list) => this.totalOf(list) !== undefined);
  }

  /**
   * True if every list has reached its stated total. Repeats do not count, because they may have pushed other records
   * onto a further page.
   */
  private hasReachedTotal(): boolean {
    const isComplete = (list: JoinedList): boolean =>
      list.part.found - list.part.repeats >= (this.totalOf(list) ?? Infinity);
    return this.lists.size > 0 && [...this.lists.values()].every(isComplete);
  }

  /**
   * Checks `count`, `min` and `max` after an address's last page. `hasMore` is true if further pages were left unread.
   */
  private checkLengths(hasMore: boolean, isLastAddress: boolean): Finding[] {
    const pages = this.texts.length;
    return [...this.lists].flatMap(([path, list]) => {
      const { plan, unfiltered, records, end: range, part } = list;
      const { min, max = Infinity } = plan.count;
      const total = this.totalOf(list);
      const at = (key: string): [Range, string] => [range, `${plan.rule}.${key}`];
      const distinct = part.found - part.repeats;
      if (total !== undefined && (hasMore ? distinct > total : part.found !== total && distinct !== total)) {
        const data = { expected: total, found: part.found, total: plan.total!.value, pages: this.pageNumber };
        return findingOf(path, list, fieldProblem('wrong-count', data, ...at('count')));
      }
      if (!isLastAddress) return [];
      if (unfiltered > 0 && unfiltered < min)
        return findingOf(
          path,
          list,
          fieldProblem('too-few-records', { expected: min, found: unfiltered, pages }, ...at('min')),
        );
      if (records.length <= max) return [];
      return findingOf(
        path,
        list,
        fieldProblem('too-many-records', { expected: max, found: records.length, pages }, ...at('max')),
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
      indexByIdentity: new Map(),
      end: PAGE_START,
      part: emptyPart(),
    };
    list.plan = plan;
    this.lists.set(path, list);
    return list;
  }

  /** Detects a changed total. A record was then added or removed during the run, which shifts records between pages. */
  private checkTotalUnchanged(list: JoinedList, trace: readonly Trace[]): FieldProblem | undefined {
    const { total } = list.plan;
    const first = this.totalOf(list);
    const totalTrace = total && trace.find(({ name }) => name === total.value);
    const stated = totalTrace?.kind === 'value' && totalTrace.state === 'ok' ? totalTrace.items[0]! : undefined;
    if (first === undefined || !stated || stated.value === first) return undefined;
    return fieldProblem('list-moved', { total: total!.value, first, now: stated.value }, stated.range, total!.rule);
  }

  private checkForRepeats({ plan, keys, part }: JoinedList, records: readonly RecordTrace[]): FieldProblem | undefined {
    if (plan.key.length === 0) {
      const { previous } = part;
      part.previous = records.map(({ fields }) => JSON.stringify(fieldsOf(fields)));
      // If the previous page has identical records anyway, a repeat is no evidence that the list moved.
      const areDistinct = previous.length > 1 && new Set(previous).size === previous.length;
      if (!areDistinct || !previous.includes(part.previous[0]!)) return undefined;
      return fieldProblem('list-moved', {}, records[0]!.range);
    }
    for (const record of records) {
      const { identity, shown, range } = keyOf(plan, record)!;
      const page = keys.get(identity);
      keys.set(identity, this.texts.length);
      if (page === undefined) continue;
      const places: [number, number] = [page, this.texts.length];
      const data = { names: plan.key, value: shown(), places, isAcrossPages: true };
      return fieldProblem('duplicate-key', data, range, `${plan.rule}.key`);
    }
    return undefined;
  }

  private checkOrder({ plan, part }: JoinedList, records: readonly RecordTrace[]): FieldProblem[] {
    const { lastOrdered } = part;
    if (!plan.order) return [];
    const ordered = records.filter((record) => valueTraceOf(record, plan.order!.by).state === 'ok');
    part.lastOrdered = ordered.at(-1) ?? lastOrdered;
    return lastOrdered && ordered[0] ? orderFailures(plan, [lastOrdered, ordered[0]], true) : [];
  }
}

function emptyPart(): ListPart {
  return { found: 0, repeats: 0, identities: new Set(), previous: [] };
}

/**
 * Adds a record, and returns its index in the joined list. With `unique`, a repeat returns the earlier record's index.
 */
function addRecord({ plan, records, indexByIdentity, part }: JoinedList, record: Fields): number {
  if (!plan.isUnique) return records.push(record) - 1;
  const identity = identityOf(record);
  if (part.identities.has(identity)) part.repeats++;
  part.identities.add(identity);
  if (!indexByIdentity.has(identity)) indexByIdentity.set(identity, records.push(record) - 1);
  return indexByIdentity.get(identity)!;
}

/**
 * Hashes a page's records. If `where` dropped some, the text is hashed too, because the dropped records may be the ones
 * that differ.
 */
function contentHashOf(text: string, trace: readonly Trace[]): string {
  const lists = topListsIn(trace);
  const isUnfiltered = lists.length > 0 && lists.every(({ records, unfiltered = 0 }) => records.length === unfiltered);
  const content = [lists.map(({ records }) => records.map(({ fields }) => fieldsOf(fields))), isUnfiltered || text];
  return createHash('sha256').update(JSON.stringify(content)).digest('hex');
}

function findingOf(path: string, { plan }: JoinedList, { code, data, range, rule = plan.rule }: FieldProblem): Finding {
  return finding(code as Code, data as never, { path, rule, range, custom: plan.message });
}

export function valueAt(fields: Fields, path: string): FieldValue | undefined {
  return parsePath(path).reduce<FieldValue | undefined>(
    (value, segment) => (value as Fields | null)?.[segment],
    fields,
  );
}

/** Sets the value at `path`, and creates any enclosing group that the first page did not have. */
export function setAt(fields: Fields, path: string, value: FieldValue): void {
  const segments = parsePath(path);
  const holder = segments.slice(0, -1).reduce((outer, segment) => (outer[segment] ??= {}) as Fields, fields);
  holder[segments.at(-1)!] = value;
}
