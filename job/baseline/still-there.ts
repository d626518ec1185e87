// Records and values that the result has lost, although the page still shows them.
import type { Contract } from '../../core/contract/contract';
import { definitionsOf, type FieldPlan, fieldsIn, listsAmong } from '../../core/contract/plan';
import { resultFields } from '../../core/contract/result-fields';
import type { Fields, FieldValue } from '../../core/result';
import { normalizeLine } from '../../core/whitespace';
import { asRecords, flatFieldsOf, hasValue, isDerived, isRecord, keyNamesOf, valueIn } from '../flat-fields';
import { isReplaced, pairRecords } from './changes';
import { entryOf } from './evidence';
import type { Baseline } from './file';
import type { Objection } from './objection';
import { hasFilter, MAX_WATCHED_VALUES, type Observed, showsFiltered, withoutIndices } from './observe';
import { occurrencesOf } from './pieces';

/** So many of a list's removed records are looked for. Each costs a search of the page. */
const MAX_SEARCHES = 200;
/** A record's values stand together: within so many characters, beyond their own length. */
const MAX_GAP = 200;
/** A shorter text, with nothing else to go by, is found by chance, unless that happens to so many records at once. */
const MIN_LONE_LENGTH = 4;
const MIN_SHORT_RECORDS = 3;

/** Some fields in the baseline and now, each with their place in that run's result. */
interface Pair {
  before: Fields;
  after: Fields;
  beforePath: string;
  afterPath: string;
  /** The text that no field reads, in the page or record that has them. */
  unread: string;
}

type Unread = Extract<Objection, { code: 'unread-record' | 'unread-value' }>;

/** Without `observed`, the result's text stands in for the page. */
export function stillThere(
  previous: Baseline,
  current: Baseline,
  contract: Contract,
  observed: Observed | undefined,
): Objection[] {
  return new Search(previous, current, observed, new Set(followedPathsOf(contract))).run(resultFields(contract));
}

/** Where the followed pages' fields are in the result. */
function followedPathsOf(contract: Contract, fields: readonly FieldPlan[] = contract.config.fields): string[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    const within = (paths: string[]): string[] => paths.map((path) => `${field.name}.${path}`);
    if (field.kind !== 'value') return within(followedPathsOf(contract, field.fields));
    const other = field.follow && contract.followed?.get(field.follow.contract.value);
    return other ? [field.name, ...within(followedPathsOf(other.contract))] : [];
  });
}

class Search {
  private readonly found = new Map<string, Unread>();
  private readonly texts: { before: string; after: string };

  constructor(
    private readonly previous: Baseline,
    private readonly current: Baseline,
    private readonly observed: Observed | undefined,
    private readonly followed: ReadonlySet<string>,
  ) {
    this.texts = { before: normalizeLine(previous.text.join(' ')), after: normalizeLine(current.text.join(' ')) };
  }

  run(fields: readonly FieldPlan[]): Objection[] {
    const [before, after] = [this.previous.fields, this.current.fields];
    this.searchFields(fields, { before, after, beforePath: '', afterPath: '', unread: this.unreadAt('') ?? '' });
    return [...this.found.values()];
  }

  private unreadAt(path: string): string | undefined {
    return this.observed ? this.observed.unread.get(path) : path === '' ? this.texts.after : undefined;
  }

  private searchFields(fields: readonly FieldPlan[], pair: Pair): void {
    for (const { name, field, shape } of flatFieldsOf(fields, () => false)) {
      if (isDerived(field)) continue;
      const [before, after] = [valueIn(pair.before, name), valueIn(pair.after, name)];
      const inside = (path: string): string => (path ? `${path}.${name}` : name);
      const paths = { beforePath: inside(pair.beforePath), afterPath: inside(pair.afterPath) };
      if (shape?.kind === 'list') this.searchList(field, asRecords(before), asRecords(after), { ...pair, ...paths });
      else if (shape?.kind !== 'group') this.searchValues(field, before, after, { ...pair, ...paths });
      else if (isRecord(before)) {
        // A followed page has a text of its own, and one that is gone has none.
        const isFollowed = this.followed.has(withoutIndices(paths.afterPath));
        const unread = isFollowed ? (this.unreadAt(paths.afterPath) ?? '') : pair.unread;
        this.searchFields(fieldsIn(field), { before, after: isRecord(after) ? after : {}, ...paths, unread });
      }
    }
  }

  private searchValues(field: FieldPlan, before: FieldValue, after: FieldValue, pair: Pair): void {
    if (!hasValue(field, before) || (!Array.isArray(before) && hasValue(field, after))) return;
    // Among other content, an old value turns up by chance.
    if (isReplaced(before, after)) return;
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
      // Without evidence of both runs, only the whole text can show that this is not another occurrence.
      if ((evidence?.written && this.observed) || this.isAsFrequent(text))
        this.report('unread-value', field, pair, text);
    }
  }

  private searchList(list: FieldPlan, before: Fields[], after: Fields[], pair: Pair): void {
    const { pairs, removed } = pairRecords(before, after, list);
    for (const [from, to] of pairs) {
      const [beforePath, afterPath] = [`${pair.beforePath}[${from}]`, `${pair.afterPath}[${to}]`];
      const unread = this.unreadAt(afterPath) ?? '';
      this.searchFields(fieldsIn(list), { before: before[from]!, after: after[to]!, beforePath, afterPath, unread });
    }
    const mayBeFiltered = listsAmong(definitionsOf(list)).some(
      (plan) => hasFilter(plan) && !(this.observed && showsFiltered(plan)),
    );
    // The whole text also has the records that were read, and without a key a changed one is among those removed.
    if (mayBeFiltered || (!this.observed && keyNamesOf(list).length === 0)) return;
    const standing = removed
      .slice(0, MAX_SEARCHES)
      .map((index) => termsOf(before[index]!, list))
      .filter((terms) => this.standsIn(terms, pair.unread));
    const isTelling = (terms: string[]): boolean => terms.length > 1 || terms[0]!.length >= MIN_LONE_LENGTH;
    for (const terms of standing.length >= MIN_SHORT_RECORDS ? standing : standing.filter(isTelling))
      this.report('unread-record', list, pair, terms.join(' '));
  }

  /** Whether a record's first term stands in the text, with at least half of its terms nearby. */
  private standsIn(terms: readonly string[], text: string): boolean {
    const [first] = terms;
    if (!first) return false;
    const needed = Math.max(Math.min(terms.length, 2), Math.ceil(terms.length / 2));
    const reach = terms.join().length + MAX_GAP;
    const stands = occurrencesOf(first, text).some((at) => {
      const near = text.slice(Math.max(0, at - reach), at + reach);
      return terms.filter((term) => occurrencesOf(term, near).length > 0).length >= needed;
    });
    if (!stands) return false;
    // A record that a sidebar repeats, and that has left the list, is there once less.
    const telling = terms.find((term) => this.texts.before.includes(term));
    return telling === undefined ? this.observed !== undefined : this.isAsFrequent(telling);
  }

  private isAsFrequent(term: string): boolean {
    const before = occurrencesOf(term, this.texts.before).length;
    return before > 0 && occurrencesOf(term, this.texts.after).length >= before;
  }

  private report(code: Unread['code'], plan: FieldPlan, { afterPath }: Pair, text: string): void {
    if (plan.allow.includes(code)) return;
    const field = withoutIndices(afterPath);
    const known = this.found.get(field);
    if (known) known.data.count++;
    else this.found.set(field, { code, data: { field, text, count: 1 } });
  }
}

/** The texts by which a record can be found in a page: its key, or else its longest, first. */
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
