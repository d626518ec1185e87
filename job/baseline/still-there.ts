// Finds records and values that are missing from the result although the page still shows them.
import type { Contract } from '../../core/contract/contract';
import { definitionsOf, type FieldPlan, fieldsIn, listsAmong } from '../../core/contract/plan';
import { resultFields } from '../../core/contract/result-fields';
import type { Fields, FieldValue } from '../../core/result';
import { normalizeLine } from '../../core/whitespace';
import { asRecords, flatFieldsOf, hasValue, isDerived, isRecord, keyNamesOf, valueIn } from '../flat-fields';
import { isMostlyReplaced, pairRecords } from './changes';
import { entryOf } from './evidence';
import type { Baseline } from './file';
import type { BaselineProblem } from './problem';
import { hasFilter, MAX_WATCHED_VALUES, type Observations, canLocateFilteredRecords, withoutIndices } from './observe';
import { occurrencesOf } from './pieces';

/** The maximum number of a list's removed records that are searched for. Each costs a search of the page. */
const MAX_SEARCHES = 200;
/** A record's values count as being together if they lie within this many characters, plus their own length. */
const MAX_GAP = 200;
/**
 * A record with a single text shorter than `MIN_LONE_LENGTH` could be found by chance. It is reported only if at least
 * `MIN_SHORT_RECORDS` removed records are found.
 */
const MIN_LONE_LENGTH = 4;
const MIN_SHORT_RECORDS = 3;

/** One object of fields in the baseline and in this run, with its path in each result. */
interface FieldsPair {
  before: Fields;
  after: Fields;
  beforePath: string;
  afterPath: string;
  /** The text that no field reads in the enclosing page or record. */
  unread: string;
}

type UnreadProblem = Extract<BaselineProblem, { code: 'unread-record' | 'unread-value' }>;

/**
 * Returns the `unread-record` and `unread-value` problems. Without `observed`, the result's text is searched instead of
 * the page.
 */
export function unreadLossesBetween(
  previous: Baseline,
  current: Baseline,
  contract: Contract,
  observed: Observations | undefined,
): BaselineProblem[] {
  return new UnreadSearch(previous, current, observed, new Set(followedPathsOf(contract))).run(resultFields(contract));
}

/** Returns the paths in the result at which followed pages appear. */
function followedPathsOf(contract: Contract, fields: readonly FieldPlan[] = contract.config.fields): string[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    const within = (paths: string[]): string[] => paths.map((path) => `${field.name}.${path}`);
    if (field.kind !== 'value') return within(followedPathsOf(contract, field.fields));
    const other = field.follow && contract.followed?.get(field.follow.contract.value);
    return other ? [field.name, ...within(followedPathsOf(other.contract))] : [];
  });
}

class UnreadSearch {
  private readonly found = new Map<string, UnreadProblem>();
  private readonly texts: { before: string; after: string };

  constructor(
    private readonly previous: Baseline,
    private readonly current: Baseline,
    private readonly observed: Observations | undefined,
    private readonly followedPaths: ReadonlySet<string>,
  ) {
    this.texts = { before: normalizeLine(previous.text.join(' ')), after: normalizeLine(current.text.join(' ')) };
  }

  run(fields: readonly FieldPlan[]): BaselineProblem[] {
    const [before, after] = [this.previous.fields, this.current.fields];
    this.searchFields(fields, { before, after, beforePath: '', afterPath: '', unread: this.unreadTextAt('') ?? '' });
    return [...this.found.values()];
  }

  private unreadTextAt(path: string): string | undefined {
    return this.observed ? this.observed.unread.get(path) : path === '' ? this.texts.after : undefined;
  }

  private searchFields(fields: readonly FieldPlan[], pair: FieldsPair): void {
    for (const { name, field, shape } of flatFieldsOf(fields, () => false)) {
      if (isDerived(field)) continue;
      const [before, after] = [valueIn(pair.before, name), valueIn(pair.after, name)];
      const inside = (path: string): string => (path ? `${path}.${name}` : name);
      const paths = { beforePath: inside(pair.beforePath), afterPath: inside(pair.afterPath) };
      if (shape?.kind === 'list') this.searchList(field, asRecords(before), asRecords(after), { ...pair, ...paths });
      else if (shape?.kind !== 'group') this.searchValues(field, before, after, { ...pair, ...paths });
      else if (isRecord(before)) {
        // A followed page has its own unread text, which is empty if the page is gone.
        const isFollowed = this.followedPaths.has(withoutIndices(paths.afterPath));
        const unread = isFollowed ? (this.unreadTextAt(paths.afterPath) ?? '') : pair.unread;
        this.searchFields(fieldsIn(field), { before, after: isRecord(after) ? after : {}, ...paths, unread });
      }
    }
  }

  private searchValues(field: FieldPlan, before: FieldValue, after: FieldValue, pair: FieldsPair): void {
    if (!hasValue(field, before) || (!Array.isArray(before) && hasValue(field, after))) return;
    // If most values were replaced, the page has new content, in which an old value may occur by chance.
    if (isMostlyReplaced(before, after)) return;
    const kept = new Set([after].flat().map((value) => JSON.stringify(value)));
    for (const [index, value] of [before].flat().slice(0, MAX_WATCHED_VALUES).entries()) {
      if (kept.has(JSON.stringify(value))) continue;
      const { evidence } = this.previous;
      const written = entryOf(
        evidence?.written,
        Array.isArray(before) ? `${pair.beforePath}[${index}]` : pair.beforePath,
      );
      const text = written?.text ?? termOf(value);
      if (!text || occurrencesOf(text, pair.unread).length <= (written?.echoes ?? 0)) continue;
      // Without evidence from both runs, the match may be an unrelated occurrence, so compare counts in the whole text.
      if ((evidence?.written && this.observed) || this.isStillAsFrequent(text))
        this.report('unread-value', field, pair, text);
    }
  }

  private searchList(list: FieldPlan, before: Fields[], after: Fields[], pair: FieldsPair): void {
    const { pairs, removed } = pairRecords(before, after, list);
    for (const [from, to] of pairs) {
      const [beforePath, afterPath] = [`${pair.beforePath}[${from}]`, `${pair.afterPath}[${to}]`];
      const unread = this.unreadTextAt(afterPath) ?? '';
      this.searchFields(fieldsIn(list), { before: before[from]!, after: after[to]!, beforePath, afterPath, unread });
    }
    const mayBeFiltered = listsAmong(definitionsOf(list)).some(
      (plan) => hasFilter(plan) && !(this.observed && canLocateFilteredRecords(plan)),
    );
    // Without `observed`, the text includes the records that were read. A changed record in a list without a key counts
    // as removed, and would be found there.
    if (mayBeFiltered || (!this.observed && keyNamesOf(list).length === 0)) return;
    const stillShown = removed
      .slice(0, MAX_SEARCHES)
      .map((index) => termsOf(before[index]!, list))
      .filter((terms) => this.isRecordInText(terms, pair.unread));
    const isDistinctive = (terms: string[]): boolean => terms.length > 1 || terms[0]!.length >= MIN_LONE_LENGTH;
    for (const terms of stillShown.length >= MIN_SHORT_RECORDS ? stillShown : stillShown.filter(isDistinctive))
      this.report('unread-record', list, pair, terms.join(' '));
  }

  /** True if the text contains a record's first term, with at least half of the record's terms nearby. */
  private isRecordInText(terms: readonly string[], text: string): boolean {
    const [first] = terms;
    if (!first) return false;
    const needed = Math.max(Math.min(terms.length, 2), Math.ceil(terms.length / 2));
    const reach = terms.join().length + MAX_GAP;
    const isFound = occurrencesOf(first, text).some((at) => {
      const near = text.slice(Math.max(0, at - reach), at + reach);
      return terms.filter((term) => occurrencesOf(term, near).length > 0).length >= needed;
    });
    if (!isFound) return false;
    // If a sidebar repeats a record that has really left the list, the text now has one occurrence fewer.
    const knownTerm = terms.find((term) => this.texts.before.includes(term));
    return knownTerm === undefined ? this.observed !== undefined : this.isStillAsFrequent(knownTerm);
  }

  private isStillAsFrequent(term: string): boolean {
    const before = occurrencesOf(term, this.texts.before).length;
    return before > 0 && occurrencesOf(term, this.texts.after).length >= before;
  }

  private report(code: UnreadProblem['code'], plan: FieldPlan, { afterPath }: FieldsPair, text: string): void {
    if (plan.allow.includes(code)) return;
    const field = withoutIndices(afterPath);
    const known = this.found.get(field);
    if (known) known.data.count++;
    else this.found.set(field, { code, data: { field, text, count: 1 } });
  }
}

/** Returns the texts by which a record can be found in a page. The key comes first, and then the longest texts. */
function termsOf(record: Fields, list: FieldPlan): string[] {
  const key = keyNamesOf(list);
  const terms = fieldsIn(list).flatMap((field) => {
    const isWritten = definitionsOf(field).some(
      (each) =>
        each.kind === 'value' &&
        each.source.kind !== 'constant' &&
        (each.type.name === 'text' || each.type.name === 'url' || typeof valueIn(record, field.name) === 'number'),
    );
    const value = valueIn(record, field.name);
    const text = isWritten && hasValue(field, value) && termOf(value);
    return text ? { text, isKey: key.includes(field.name) } : [];
  });
  const sorted = terms.toSorted((a, b) => Number(b.isKey) - Number(a.isKey) || b.text.length - a.text.length);
  return [...new Set(sorted.map(({ text }) => text))];
}

function termOf(value: FieldValue): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? normalizeLine(String(value)) : undefined;
}
