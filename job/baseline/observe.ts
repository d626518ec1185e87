// Gathers a run's evidence (see evidence.ts) from each page as it is read, because the run does not keep its pages.
import { createHash } from 'node:crypto';
import { computationsOf } from '../../core/contract/field-expressions';
import { allFields, type Definition, type ListPlan, readsJson } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { attempt } from '../../core/errors';
import { Extraction } from '../../core/fields/extraction';
import {
  type RecordsTrace,
  type RecordTrace,
  resultOf,
  sourceItemsOf,
  type Trace,
  type TraceItem,
  type ValueTrace,
} from '../../core/fields/trace';
import { lazy } from '../../core/memo';
import { OPTIONAL_END_TAGS, VOID_ELEMENTS } from '../../core/parse/element-names';
import { ancestorsOf, type Document, type Element, rangeOf, startTagOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { copyString } from '../../core/result';
import { selectAll } from '../../core/select/select';
import { passes } from '../../core/status';
import type { PageText } from '../../core/text/page-text';
import { withoutSecrets } from '../../core/url';
import { pagerOf } from '../../core/verdict/more-pages';
import { normalizeLine } from '../../core/whitespace';
import type { Visit } from '../../crawl/crawl';
import { redirectTargetOf } from '../../crawl/redirects';
import { codeOfTrait, PAGE_ENDINGS, NONE, REDIRECTED, type Trait } from './evidence';
import { retainPage, type RetainedPage } from './former-rules';
import { excludedByHrefFilter, type Lookalike, lookalikesOf, readableEntries } from './lookalikes';
import { joinPieces, occurrencesOf, type Piece, piecesIn, piecesOf } from './pieces';

/** What a run's pages show apart from their values. All paths refer to the result of the whole run. */
export interface Observations {
  traits: Trait[];
  /** How many records each list has before its `where` filter is applied. */
  unfiltered: Map<string, number>;
  /** The lists that an `empty` rule confirms to be empty. */
  confirmedEmpty: Set<string>;
  written: Map<string, { text: string; echoes?: number }>;
  /** For each page and record, the text that no field reads. It is never stored. */
  unread: Map<string, string>;
  /** The pages kept for rereading, in order: the first page, and after an edit of the contract all the others too. */
  pages: RetainedPage[];
}

/** The maximum number of a field's `many` values that are searched for once they are gone. Each costs a text search. */
export const MAX_WATCHED_VALUES = 200;
const MAX_WRITTEN_LENGTH = 200;

export class Observer {
  private readonly gathered: Observations = {
    traits: [],
    unfiltered: new Map(),
    confirmedEmpty: new Set(),
    written: new Map(),
    unread: new Map(),
    pages: [],
  };
  /**
   * The first page is inspected lazily. The run keeps it anyway, and a check without a baseline never needs the
   * evidence.
   */
  private first?: Visit;

  constructor(private readonly retainsPages?: () => boolean) {}

  readonly onPage = (visit: Visit): void => {
    if (visit.isFirst || this.retainsPages?.()) this.gathered.pages.push(retainPage(visit));
    if (visit.isFirst) this.first = visit;
    else this.observe(visit);
  };

  readonly observed = lazy((): Observations => {
    if (this.first) this.observe({ ...this.first, pathOf: (path) => path });
    return this.gathered;
  });

  private observe(visit: Visit): void {
    const { result, page, trace = [] } = visit.page.analysis;
    if (page && passes(result.status)) new PageObserver(visit, page, this.gathered).run(trace);
  }
}

/** A page or a record in which fields are looked up. */
interface Scope {
  path: string;
  pieces: Piece[];
  /** Identifies the page or record across runs. A record has a name only if its list has a key. */
  name?: string;
  /** The record's range in the source. Undefined for a page. */
  range?: Range;
}

/** A list on one page. For a nested list, `owners` are the outer records, and `records` are all their inner records. */
interface ObservedList {
  path: string;
  owners: Range[];
  records: RecordTrace[];
}

class PageObserver {
  private readonly config: Config;
  private readonly plans: Map<string, Definition>;
  private readonly pieces: Piece[];
  private readonly read = new Set<Piece>();
  private readonly lists = new Map<ListPlan, ObservedList>();
  private readonly elementsByStart = lazy(
    () => new Map(this.page.document.elements.map((element) => [element.start, element])),
  );
  /** A separate extraction, used to try a list's fields on elements that the list did not match. */
  private readonly scratchExtraction = lazy(() => {
    const now = this.visit.page.analysis.result.meta.checkedAt;
    return new Extraction(this.page, this.config, { now, hasReplacements: false });
  });

  constructor(
    private readonly visit: Visit,
    private readonly page: PageText,
    private readonly gathered: Observations,
  ) {
    this.config = visit.contract.config;
    const plans = allFields(this.config.fields);
    this.plans = new Map(plans.map((plan) => [plan.rule, plan]));
    this.pieces = plans.some(mayBeAbsent) ? piecesOf(page, this.config) : [];
  }

  run(traces: readonly Trace[]): void {
    const { path, page } = this.visit;
    this.observeScope({ path, pieces: this.pieces, name: path ? page.name : '' }, traces);
    this.observePage(traces);
    for (const [plan, list] of this.lists) this.observeLookalikes(plan, list);
  }

  private observePage(traces: readonly Trace[]): void {
    const { config, page } = this;
    const { path, asked, addressNumber, page: read } = this.visit;
    const ofAddress = addressNumber > 1 ? ` of address ${addressNumber}` : '';
    const subject = path ? withoutIndices(path) : 'page';
    const name = path ? (read.name ?? path) : `page ${read.checkContext.pageNumber ?? 1}${ofAddress}`;
    const { document } = page;
    const range = { start: Math.max(0, document.source.trimEnd().length - 1), end: document.source.length };
    if (config.input.format === 'csv') {
      // A file truncated inside its last cell is still valid CSV, so the missing final line break is the only sign.
      const value = /[\r\n]/.test(document.source.slice(range.start)) ? 'a line break' : 'an unfinished line';
      this.add({ kind: 'ending', subject, value, instance: { name } }, range);
    } else if (config.input.format !== 'json' && !document.isPlain) {
      const value = pageEndingOf(document, lastOffsetIn(traces));
      // The last line does not prove that the page is complete if fields read JSON, which may come after that line.
      const readsOnlyText = ![...this.plans.values()].some(({ source }) => readsJson(source));
      const lastLine =
        readsOnlyText && value === 'its elements closed' ? copyString(page.text.split('\n').at(-1)!) : undefined;
      this.add({ kind: 'ending', subject, value, instance: { name }, lastLine }, range);
    }
    if (asked !== undefined && read.checkContext.url !== undefined) {
      const target = redirectTargetOf(asked, read.checkContext.url);
      // Store only a digest, because the URL's path may contain a secret that cannot be recognized.
      const instance = { name, value: target ? createHash('sha256').update(target).digest('hex').slice(0, 12) : NONE };
      const value = target ? REDIRECTED : NONE;
      this.add({ kind: 'redirect', subject, value, instance, target: withoutSecrets(read.checkContext.url) });
    }
    const hasList = [...this.plans.values()].some((plan) => plan.kind === 'list' || isMany(plan));
    if (hasList && !config.next) {
      const pager = pagerOf(page, config, 1);
      this.add({ kind: 'pager', subject, value: pager ? 'pager' : NONE, instance: { name } }, pager?.range);
    }
  }

  private observeScope(scope: Scope, traces: readonly Trace[]): void {
    const fields = withGroupsFlattened(traces);
    const taken = new Set<Piece>();
    const take = (range: Range): Piece[] => {
      const pieces = piecesIn(scope.pieces, range);
      for (const piece of pieces) taken.add(piece);
      return pieces;
    };
    for (const field of fields) {
      if (field.kind !== 'value') this.observeList(scope, field, take);
      else for (const { range } of sourceItemsOf(field)) for (const piece of take(range)) this.read.add(piece);
    }
    const unread = joinPieces(
      scope.pieces.filter((piece) => !taken.has(piece)),
      this.page.document.source,
    );
    if (unread) this.gathered.unread.set(scope.path, (this.gathered.unread.get(scope.path) ?? '') + copyString(unread));
    for (const field of fields) if (field.kind === 'value') this.observeValue(scope, field, unread);
  }

  private observeList(scope: Scope, list: RecordsTrace, take: (range: Range) => Piece[]): void {
    const plan = this.plans.get(list.rule);
    if (plan?.kind !== 'list') return;
    const path = this.pathOf(list.path);
    const { unfiltered, confirmedEmpty } = this.gathered;
    if (list.state === 'empty') confirmedEmpty.add(path);
    if ((plan.where.length > 0 || plan.filter) && scope.path === '')
      unfiltered.set(path, (unfiltered.get(path) ?? 0) + (list.unfiltered ?? 0));
    if (!this.lists.has(plan)) this.lists.set(plan, { path: withoutIndices(path), owners: [], records: [] });
    if (scope.range) this.lists.get(plan)!.owners.push(scope.range);
    // Records that `where` or `except` drop were seen by the contract, so their text does not count as unread.
    if (!plan.isNested) for (const range of this.filteredRanges(plan)) take(range);
    list.records.forEach((record, index) => {
      this.lists.get(plan)!.records.push(record);
      const key = record.fields.filter(({ name }) => plan.key.includes(name)).map((field) => resultOf(field));
      const name = scope.name === undefined || key.length === 0 ? undefined : `${scope.name}${JSON.stringify(key)}`;
      const own = {
        path: this.pathOf(`${list.path}[${index}]`),
        pieces: take(record.range),
        name,
        range: record.range,
      };
      this.observeScope(own, record.fields);
    });
  }

  private observeValue({ name }: Scope, field: ValueTrace, unread: string): void {
    const plan = this.plans.get(field.rule);
    if (plan?.kind !== 'value') return;
    const path = this.pathOf(field.path);
    field.items.forEach((item, index) => {
      const { unit } = item;
      const instance = name === undefined || field.many ? undefined : { name };
      if (unit) this.add({ kind: 'unit', subject: withoutIndices(path), value: unit, instance }, item.range, plan);
      if (this.pieces.length === 0 || index >= MAX_WATCHED_VALUES || field.parts || !this.mayValueBeAbsent(plan))
        return;
      const text = plan.type.name === 'url' ? (item.value as string) : writtenTextOf(item);
      if (text.length > MAX_WRITTEN_LENGTH) return;
      const echoes = occurrencesOf(text, unread).length;
      if (echoes === 0 && text === item.value) return;
      const entry = { text: copyString(text), ...(echoes > 0 && { echoes }) };
      this.gathered.written.set(field.many ? `${path}[${index}]` : path, entry);
    });
  }

  /** True if the value may be missing without failing the run, either by itself or with an enclosing group. */
  private mayValueBeAbsent(plan: Definition): boolean {
    const isInOptional = (each: Definition): boolean =>
      each.kind === 'group' && each.isOptional && plan.rule.startsWith(`${each.rule}.`);
    return mayBeAbsent(plan) || plan.rule.includes('.either[') || [...this.plans.values()].some(isInOptional);
  }

  private observeLookalikes(plan: ListPlan, { path: subject, owners, records: traces }: ObservedList): void {
    // A contract that allows `unmatched-sibling` already accepts entries that the list does not match.
    if ([...this.config.allow, ...plan.allow].includes('unmatched-sibling')) return;
    if (plan.source.kind !== 'each' && plan.source.kind !== 'table') return;
    const elements = this.elementsByStart();
    const records = traces.flatMap(({ range }) => {
      const element = elements.get(range.start);
      const pieces = piecesIn(this.pieces, range);
      return element ? { element, pieces, read: pieces.filter((piece) => this.read.has(piece)) } : [];
    });
    const ranges = [...traces.map(({ range }) => range), ...this.filteredRanges(plan)];
    const taken = new Set(ranges.flatMap((range) => piecesIn(this.pieces, range)));
    const unreadPieces = this.pieces.filter((piece) => !taken.has(piece) && !this.read.has(piece));
    const add = (kind: Trait['kind'], found: readonly Lookalike[], needsNoBaseline = false): void => {
      this.add({ kind, subject, value: NONE }, undefined, plan);
      for (const { element, markup, text } of found)
        this.add({ kind, subject, value: markup, text: copyString(text), needsNoBaseline }, startTagOf(element), plan);
    };
    const ownerElements = owners.flatMap(({ start }) => elements.get(start) ?? []);
    const list = { extraction: this.scratchExtraction(), plan, owners: ownerElements, records, unreadPieces };
    if (hasFilter(plan) && plan.isNested) add('lookalike', []);
    else if (traces[0]) add('lookalike', [...lookalikesOf(list), ...excludedByHrefFilter(list)]);
    else {
      // Errors are ignored: if this extra search exceeds a limit, the contract is not at fault.
      const { whole = [], partial = [] } = attempt(() => readableEntries(list)) ?? {};
      add('lookalike', whole, true);
      add('besideEmptyList', partial);
    }
  }

  /** For a list with a filter, returns the ranges of all the elements that its selector matches before filtering. */
  private filteredRanges(plan: ListPlan): Range[] {
    if (!hasFilter(plan) || !canLocateFilteredRecords(plan) || !('selector' in plan.source)) return [];
    const { value, rule } = plan.source.selector;
    return selectAll(this.page.document, value, rule).map(rangeOf);
  }

  private pathOf(local: string): string {
    const { path, pathOf } = this.visit;
    return path ? `${path}.${pathOf(local)}` : pathOf(local);
  }

  private add(trait: Omit<Trait, 'place'>, range?: Range, plan?: Definition): void {
    if ([...this.config.allow, ...(plan?.allow ?? [])].includes(codeOfTrait(trait.kind))) return;
    const { place, isFirst } = this.visit;
    // Only the first page is kept, so a range in any other page could not be displayed.
    const own = { ...(plan && { rule: plan.rule }), ...(range && isFirst && { range }) };
    this.gathered.traits.push({ ...trait, value: copyString(trait.value), place: { ...own, ...place } });
  }
}

/** True if the list may drop records: through `where`, `except`, or an expression that computes the list. */
export function hasFilter(plan: ListPlan): boolean {
  const { where, source } = plan;
  return where.length > 0 || computationsOf(plan).length > 0 || ('except' in source && source.except.length > 0);
}

/** True if the records that the list's filter drops can be distinguished from the page's unread text. */
export function canLocateFilteredRecords({ isNested, source }: ListPlan): boolean {
  return !isNested && (source.kind === 'each' || source.kind === 'table');
}

export function withoutIndices(path: string): string {
  return path.replace(/\[\d+\]/g, '');
}

/** True if the field can lose some or all of its values while the page still passes. */
function mayBeAbsent(plan: Definition): boolean {
  return plan.kind === 'list' || plan.isOptional || plan.fallback !== undefined || isMany(plan);
}

function isMany(plan: Definition): boolean {
  return plan.kind === 'value' && plan.many !== undefined;
}

function withGroupsFlattened(traces: readonly Trace[]): Trace[] {
  return traces.flatMap((trace) =>
    trace.kind === 'group' ? withGroupsFlattened(trace.records.flatMap(({ fields }) => fields)) : trace,
  );
}

/**
 * Returns the part of the page's text that the field's steps kept. What they removed may be private, or change on every
 * run.
 */
function writtenTextOf({ text, steps }: TraceItem): string {
  return normalizeLine(steps.findLast((step) => step.text && text.includes(step.text))?.text ?? text);
}

/** Returns the source offset at which the last value or record starts. */
function lastOffsetIn(traces: readonly Trace[]): number {
  const starts = withGroupsFlattened(traces).map(
    (trace) => (trace.kind === 'value' ? trace.items : trace.records).at(-1)?.range.start ?? 0,
  );
  return Math.max(0, ...starts);
}

function pageEndingOf(document: Document, lastRead: number): (typeof PAGE_ENDINGS)[number] {
  const { source, elements } = document;
  // An end tag inside a script or an attribute, or before the last value, belongs to an embedded document.
  const endTag = [...source.matchAll(/<\/(?:html|body)\s*>/gi)].at(-1)?.index ?? -1;
  const isQuoted = elements.some(
    ({ start, startTagEnd, first }) =>
      (start < endTag && endTag < startTagEnd) ||
      (first?.kind === 'text' && first.start <= endTag && endTag < first.end && first.literal),
  );
  const last = elements.at(-1)!;
  const open = [last, ...ancestorsOf(last)].filter(lacksEndTag);
  if (endTag >= lastRead && !isQuoted) {
    // A server that fails halfway may still send `</html>`, leaving elements open. A single unclosed `div` is
    // tolerated, as it is a common mistake.
    const [inner, outer] = open.filter(({ start }) => start < lastRead);
    return outer || (inner && inner.name !== 'div') ? '</html> inside open elements' : '</html>';
  }
  const lastTag = source.slice(source.lastIndexOf('>') + 1);
  if (/<(?:[a-z!/]|$)/i.test(lastTag)) return 'half a tag';
  return open[0] ? 'an element left open' : 'its elements closed';
}

function lacksEndTag({ name, endTagStart, isImplied, tag }: Element): boolean {
  return endTagStart < 0 && !isImplied && !tag.selfClosing && !VOID_ELEMENTS.has(name) && !OPTIONAL_END_TAGS.has(name);
}
