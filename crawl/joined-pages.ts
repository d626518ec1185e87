// The pages that `next` leads through, as one: their text and lists joined, the rules for those lists together,
// and where the pages end.
import type { Analysis } from '../core/analyse';
import { fieldAt, type ListPlan } from '../core/contract/plan';
import { parsePath } from '../core/contract/rule-path';
import type { Config } from '../core/contract/schema';
import type { Link } from '../core/fields/links';
import { cellOf, keyOf, orderFailures } from '../core/fields/list-rules';
import { type Failure, failure } from '../core/fields/lookup';
import { fieldsOf, type RecordsTrace, type RecordTrace, topListsIn, type Trace } from '../core/fields/trace';
import { type Code, finding } from '../core/findings/findings';
import type { Range } from '../core/range';
import { contentOf, type Fields, type FieldValue, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import { REDACTED } from '../core/url';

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
  /** The previous page's records, as JSON. */
  previous: string[];
  /** The last one that has the value of `order`. */
  lastOrdered?: RecordTrace;
  /** The last record on the latest page. */
  end: Range;
}

export class JoinedPages {
  fields: Fields = {};
  readonly texts: string[] = [];
  isEmpty = true;
  private readonly lists = new Map<string, JoinedList>();
  /** Where each list's records from the latest page start. */
  private offsets = new Map<string, number>();
  /** Each page's number by its addresses and by its bytes, which show a loop under new addresses too. */
  private readonly seen = new Map<string, number>();
  private emptyPages = 0;

  constructor(
    private readonly config: Config,
    private readonly firstNumber = 1,
  ) {}

  /** The latest page's. */
  get pageNumber(): number {
    return this.firstNumber + this.texts.length - 1;
  }

  /** Gives what is wrong with this page after the earlier ones, and the link to go on with. `url` is its final address. */
  add(analysis: Analysis, url: string | undefined): { findings: Finding[]; next?: Link } {
    const { result, trace = [], links } = analysis;
    // A copy, as a piece of a string keeps its whole page alive.
    const { text, fields } = structuredClone(contentOf(result));
    if (this.texts.length === 0) this.fields = fields;
    this.texts.push(text);
    this.isEmpty &&= result.status === 'empty';
    if (!this.config.next) return { findings: [] };
    const loop = result.status === 'ok' ? this.repeatedPage(result, url) : undefined;
    const findings = this.addLists(trace, fields, passes(result.status) && !loop);
    if (loop) return { findings: [loop] };

    this.emptyPages = result.status === 'empty' ? this.emptyPages + 1 : 0;
    const next = this.emptyPages < MAX_EMPTY_PAGES ? links.next : undefined;
    const isEnough = this.config.next.stops && this.pageNumber >= this.config.next.max;
    if (next && !isEnough) {
      const objection = this.objectionTo(next);
      this.seen.set(next.address, this.pageNumber + 1);
      return objection ? { findings: [...findings, objection] } : { findings, next };
    }
    // Of a lone page that links to none, the core has judged the lengths.
    const isJudged = this.firstNumber > 1 || (this.texts.length === 1 && !next);
    const hasFailed = !passes(result.status) || findings.length > 0;
    return { findings: isJudged || hasFailed ? findings : this.wrongLengths(next !== undefined) };
  }

  /** Where a place in the latest page's fields is in the joined ones. */
  joinedPathOf(path: string): string {
    const [, list = '', index, rest] = /^(.*?)\[(\d+)\](.*)$/s.exec(path) ?? [];
    const offset = this.offsets.get(list);
    return offset === undefined ? path : `${list}[${offset + Number(index)}]${rest}`;
  }

  private repeatedPage({ meta }: Result, url: string | undefined): Finding | undefined {
    // A POST is not the page that its address gives, and two redacted addresses may have differed.
    const isPosted = this.config.request.form !== undefined && this.texts.length === 1;
    const marks = [meta.sha256!, ...(url && !isPosted && !url.includes(REDACTED) ? [url] : [])];
    const earlier = marks.map((mark) => this.seen.get(mark)).find((number) => number && number !== this.pageNumber);
    for (const mark of marks) this.seen.set(mark, this.pageNumber);
    return earlier ? finding('next-loop', { via: 'page', earlier }, { rule: 'next' }) : undefined;
  }

  private objectionTo({ address, range }: Link): Finding | undefined {
    const { pageNumber } = this;
    const { max } = this.config.next!;
    const earlier = this.seen.get(address);
    if (earlier !== undefined)
      return finding('next-loop', { via: 'link', earlier, pageNumber }, { rule: 'next', range });
    return pageNumber < max ? undefined : finding('too-many-pages', { max, pageNumber }, { rule: 'next.max', range });
  }

  /** Only a page that `isSound` in itself is held against the earlier ones. */
  private addLists(trace: readonly Trace[], fields: Fields, isSound: boolean): Finding[] {
    this.offsets = new Map();
    return topListsIn(trace).flatMap((own) => {
      const list = this.listFor(own);
      const failures = isSound
        ? [this.otherTotal(list, trace) ?? this.repeatedRecord(list, own) ?? [], this.disorder(list, own)]
        : [];
      this.offsets.set(own.path, list.records.length);
      for (const record of (valueAt(fields, own.path) ?? []) as Fields[]) list.records.push(record);
      list.unfiltered += own.unfiltered ?? 0;
      list.end = own.records.at(-1)?.range ?? TOP;
      if (own.state !== 'absent') setAt(this.fields, own.path, list.records);
      return failures.flat().map((each) => findingOf(own.path, list, each));
    });
  }

  /** What is wrong with the lists' lengths after the last page. With `hasMore`, further pages were left unread. */
  private wrongLengths(hasMore: boolean): Finding[] {
    const pages = this.texts.length;
    return [...this.lists].flatMap(([path, list]) => {
      const { plan, unfiltered, records, end: range } = list;
      const { min, max = Infinity } = plan.count;
      const total = plan.total && this.fields[plan.total.value];
      const at = (key: string): [Range, string] => [range, `${plan.rule}.${key}`];
      if (typeof total === 'number' && (hasMore ? unfiltered > total : unfiltered !== total)) {
        const data = { expected: total, found: unfiltered, total: plan.total!.value, pages };
        return findingOf(path, list, failure('wrong-count', data, ...at('count')));
      }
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
    const list = this.lists.get(path) ?? { plan, records: [], unfiltered: 0, keys: new Map(), previous: [], end: TOP };
    list.plan = plan;
    this.lists.set(path, list);
    return list;
  }

  /** A record that came or went in the meantime has shifted the others across the pages' borders. */
  private otherTotal({ plan: { total } }: JoinedList, trace: readonly Trace[]): Failure | undefined {
    const first = total && this.fields[total.value];
    const own = total && trace.find(({ name }) => name === total.value);
    const stated = own?.kind === 'value' && own.state === 'ok' ? own.items[0]! : undefined;
    if (typeof first !== 'number' || !stated || stated.value === first) return undefined;
    return failure('list-moved', { total: total!.value, first, now: stated.value }, stated.range, total!.rule);
  }

  private repeatedRecord(list: JoinedList, { records }: RecordsTrace): Failure | undefined {
    const { plan, keys, previous } = list;
    if (plan.key.length === 0) {
      list.previous = records.map(({ fields }) => JSON.stringify(fieldsOf(fields)));
      // Where records are alike anyway, one more says nothing.
      const areDistinct = previous.length > 1 && new Set(previous).size === previous.length;
      if (!areDistinct || !previous.includes(list.previous[0]!)) return undefined;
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

  private disorder(list: JoinedList, { records }: RecordsTrace): Failure[] {
    const { plan, lastOrdered } = list;
    if (!plan.order) return [];
    const ordered = records.filter((record) => cellOf(record, plan.order!.by).state === 'ok');
    list.lastOrdered = ordered.at(-1) ?? lastOrdered;
    return lastOrdered && ordered[0] ? orderFailures(plan, [lastOrdered, ordered[0]], true) : [];
  }
}

function findingOf(path: string, { plan }: JoinedList, { code, data, range, rule = plan.rule }: Failure): Finding {
  return finding(code as Code, data as never, { path, rule, range, custom: plan.message });
}

function valueAt(fields: Fields, path: string): FieldValue | undefined {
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
