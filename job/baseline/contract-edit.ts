// Migrates a baseline that an earlier version of the contract made, so that a comparison shows only what changed on the
// page and not what the edit changed.
import { isDeepStrictEqual } from 'node:util';
import { definitionsOf, type FieldPlan } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { asRecords, isRecord, keyNamesOf, valueIn } from '../flat-fields';
import { pairByIdentity } from './changes';
import { type Counterpart, counterpartsOf, leavesOf, mayBeEdited, valueAt } from './counterparts';
import { entryOf } from './evidence';
import type { Baseline } from './file';
import { datesOf, type ListMemory } from './memory';
import { wordsOf } from './words';

/** One record or group in the baseline and in this run. `reread` is the current page read with the baseline's rules. */
type Pair = { before: Fields; after: Fields; reread?: Fields };

export class ContractEdit {
  /**
   * The baseline with the current field names. Its values are unchanged, so a loss caused by the edit is still
   * detected.
   */
  readonly renamed: Baseline;
  /**
   * True if the baseline watched the text and the edit adds fields. New fields have no earlier values, so the text is
   * compared one last time.
   */
  readonly comparesText: boolean;
  private readonly counterparts: Counterpart[];
  /** The current text of the pages. Set only if it equals the baseline's text. */
  private readonly unchangedText?: string;
  /** Maps each renamed record to the original record in the baseline. */
  private readonly origins = new Map<Fields, Fields>();

  constructor(
    private readonly previous: Baseline,
    current: Baseline,
    fields: readonly FieldPlan[],
    /** The current pages read with the baseline's rules. Undefined if the baseline has no stored rules. */
    private readonly rereading?: Fields,
  ) {
    // If the former rules no longer find a value, the rereading cannot show which current field has that value.
    const isReread = rereading !== undefined && !lacksValuesOf(previous.fields, rereading);
    const scopes = {
      before: { holders: [isReread ? rereading : previous.fields], prefix: '', shape: previous.shape },
      after: { holders: [current.fields], prefix: '', shape: current.shape },
    };
    this.counterparts = counterpartsOf(fields, scopes, isReread);
    if (isDeepStrictEqual(previous.text, current.text)) this.unchangedText = current.text.join('\n');
    const watchedText = previous.shape?.watchesText ?? Object.keys(previous.fields).length === 0;
    this.comparesText = watchedText && leavesOf(this.counterparts).some(({ from }) => !from);
    const paths = new Map(renamedPaths(this.counterparts, '', ''));
    const rename = <T>(entries: Record<string, T>): Record<string, T> =>
      Object.fromEntries(Object.entries(entries).map(([path, entry]) => [paths.get(path) ?? path, entry]));
    const { evidence } = previous;
    this.renamed = {
      ...previous,
      fields: this.rename(this.counterparts, previous.fields),
      evidence: evidence && {
        ...evidence,
        traits: Object.fromEntries(Object.entries(evidence.traits).map(([kind, seen]) => [kind, rename(seen)])),
        peaks: evidence.peaks && rename(evidence.peaks),
        unfiltered: evidence.unfiltered && rename(evidence.unfiltered),
      },
    };
  }

  /**
   * Returns the baseline as the current contract would have made it. Values that differ only because of the edit are
   * replaced by the current values.
   */
  migrate(current: Baseline): Baseline {
    const fields = this.rename(this.counterparts, this.previous.fields);
    const reread = this.rereading && this.rename(this.counterparts, this.rereading);
    this.adoptEditedValues(this.counterparts, [{ before: fields, after: current.fields, reread }]);
    const lists = leavesOf(this.counterparts).filter(({ kind, from }) => kind === 'list' && from);
    return {
      ...this.renamed,
      fields,
      text: this.previous.shape?.watchesText === false ? current.text : this.previous.text,
      memory: Object.fromEntries(lists.map((list) => [list.steps.join('.'), this.memoryOf(list, fields)])),
    };
  }

  private rename(counterparts: readonly Counterpart[], holder: Fields): Fields {
    const valueOf = ({ kind, inner, from }: Counterpart): FieldValue => {
      if (kind === 'group') {
        const isPresent = leavesOf(inner).some((leaf) => leaf.from && valueAt(holder, leaf.from) !== undefined);
        return isPresent ? this.rename(inner, holder) : null;
      }
      const value = (from && valueAt(holder, from)) ?? null;
      if (kind !== 'list' || !Array.isArray(value)) return value;
      return value.map((item) => (isRecord(item) ? this.rename(inner, item) : item));
    };
    const renamed = Object.fromEntries(counterparts.map((each) => [each.field.name, valueOf(each)]));
    this.origins.set(renamed, holder);
    return renamed;
  }

  /** Copies the current value into each pair's `before` wherever the edit is the only cause of the difference. */
  private adoptEditedValues(counterparts: readonly Counterpart[], pairs: readonly Pair[]): void {
    for (const counterpart of counterparts) {
      const { name } = counterpart.field;
      const isNew = leavesOf([counterpart]).every(({ from, shapes }) => !from || shapes.before?.isUnwatched);
      if (!isNew && counterpart.kind === 'list') {
        this.adoptEditedRecords(counterpart, pairs);
        continue;
      }
      const groups: Pair[] = [];
      for (const pair of pairs) {
        const [before, after] = [valueIn(pair.before, name), valueIn(pair.after, name)];
        const reread = pair.reread ? valueIn(pair.reread, name) : null;
        if (!isNew && counterpart.kind === 'group' && isRecord(before) && isRecord(after))
          groups.push({ before, after, reread: isRecord(reread) ? reread : undefined });
        else if (isNew || differsByEdit(counterpart, before, after, reread)) pair.before[name] = after;
      }
      this.adoptEditedValues(counterpart.inner, groups);
    }
  }

  private adoptEditedRecords(list: Counterpart, owners: readonly Pair[]): void {
    const { name } = list.field;
    // Fields from followed pages are ignored, because no link was followed for a record that the current rules drop.
    const ownFields = leavesOf(list.inner).filter((leaf) => leaf.isOnFollowedPage === list.isOnFollowedPage);
    const isSame = (record: Fields, other: Fields): boolean =>
      ownFields.every(({ steps }) => isDeepStrictEqual(valueAt(record, steps), valueAt(other, steps)));
    const newFields = list.inner.filter((each) => leavesOf([each]).every(({ from }) => !from));
    const pairs = owners.flatMap((owner) => {
      const recordsIn = (holder?: Fields): Fields[] => (holder ? asRecords(valueIn(holder, name)) : []);
      const [before, after, reread] = [recordsIn(owner.before), recordsIn(owner.after), recordsIn(owner.reread)];
      const { paired, removed, added } = pairAcrossEdit(before, after, list);
      const rereadOf = new Map(
        [before, after].flatMap((records) =>
          pairAcrossEdit(reread, records, list).paired.map((pair) => [pair.after, pair.before] as const),
        ),
      );
      // If both versions select the same records, a record's position pairs it even when all its fields were edited.
      const hasSameRecords = !mayBeEdited(list) && reread.length === after.length;
      const currentRecordOf = new Map(hasSameRecords ? reread.map((record, index) => [record, after[index]!]) : []);
      const unpaired = new Set(added);
      const dropped = new Set<Fields>();
      const settled: Pair[] = paired.map((pair) => ({ ...pair, reread: rereadOf.get(pair.after) }));
      for (const record of removed) {
        const rereadRecord = rereadOf.get(record);
        const currentRecord = rereadRecord && currentRecordOf.get(rereadRecord);
        if (currentRecord && unpaired.delete(currentRecord))
          settled.push({ before: record, after: currentRecord, reread: rereadRecord });
        else if (rereadRecord && isSame(record, rereadRecord)) dropped.add(record);
        // A removed record never had the new fields. Delete them, since a null would look like a value from the page.
        else for (const { field } of newFields) delete record[field.name];
      }
      const isSameList = owner.reread && reread.length === before.length && before.every((each) => rereadOf.has(each));
      const gained = isSameList ? [...unpaired].filter((record) => this.wasOnBaselinePage(list, record)) : [];
      if (dropped.size + gained.length > 0)
        owner.before[name] = [...before.filter((record) => !dropped.has(record)), ...gained];
      else if (before.length + after.length === 0) owner.before[name] = valueIn(owner.after, name);
      return settled;
    });
    this.adoptEditedValues(list.inner, pairs);
  }

  /**
   * True if the baseline's page already had a record that only the current rules match. The former rules cannot show
   * this, so it is known only if the text is unchanged and contains one of the record's values. Otherwise the record
   * counts as added.
   */
  private wasOnBaselinePage({ field, isOnFollowedPage }: Counterpart, record: Fields): boolean {
    const text = this.unchangedText;
    const readsElements = definitionsOf(field).every(
      ({ source, document }) => !document && ['each', 'table', 'sections'].includes(source.kind),
    );
    if (text === undefined || isOnFollowedPage || !readsElements) return false;
    return Object.values(record).some((value) => typeof value === 'string' && text.includes(value));
  }

  private memoryOf(list: Counterpart, fields: Fields): ListMemory {
    const { previous } = this;
    const formerName = list.from!.join('.');
    const memory = entryOf(previous.memory, formerName);
    const records = asRecords(valueAt(previous.fields, list.from!) ?? null);
    const dates = datesOf(previous, formerName, records);
    const indices = new Map(records.map((record, index) => [record, index]));
    const firstName = memory?.firstName ?? formerName;
    return {
      firstName: firstName === list.steps.join('.') ? undefined : firstName,
      records: asRecords(valueAt(fields, list.steps) ?? null).map((record) => {
        const origin = this.origins.get(record);
        if (!origin) return { firstSeen: previous.since };
        const own = dates[indices.get(origin)!]!;
        return { ...own, id: own.id ?? formerIdentityOf(origin, list) };
      }),
      gone: memory?.gone?.map((gone) => ({ ...gone, record: uneditedFieldsOf(list.inner, gone.record) })),
    };
  }
}

/**
 * Keeps only the fields of a remembered record that the edit did not affect. The record is no longer on the page, so
 * its other fields cannot be read again.
 */
function uneditedFieldsOf(counterparts: readonly Counterpart[], record: Fields): Fields {
  const entries = counterparts.flatMap((each): [string, FieldValue][] => {
    if (each.kind === 'group') return [[each.field.name, uneditedFieldsOf(each.inner, record)]];
    const value = each.kind === 'value' && each.from && !mayBeEdited(each) ? valueAt(record, each.from) : undefined;
    return value === undefined ? [] : [[each.field.name, value]];
  });
  return Object.fromEntries(entries);
}

/**
 * Returns the ID that feeds have used for this record. If the baseline has no shape, the key is assumed to be
 * unchanged.
 */
function formerIdentityOf(record: Fields, { field, inner, shapes }: Counterpart): string | undefined {
  const key = shapes.before
    ? shapes.before.key?.map((name) => [name])
    : keyNamesOf(field).map((name) => inner.find((each) => each.field.name === name)?.from);
  if (key?.length) return key.every(Boolean) ? JSON.stringify(key.map((steps) => valueAt(record, steps!))) : undefined;
  return leavesOf(inner).some((leaf) => leaf.shapes.after?.isUnwatched) ? undefined : JSON.stringify(record);
}

/** Returns pairs of each field's path in the baseline and its current path. */
function renamedPaths(counterparts: readonly Counterpart[], before: string, after: string): [string, string][] {
  return leavesOf(counterparts).flatMap(({ from, steps, inner }): [string, string][] => {
    if (!from) return [];
    const paths: [string, string] = [before + from.join('.'), after + steps.join('.')];
    return [paths, ...renamedPaths(inner, `${paths[0]}.`, `${paths[1]}.`)];
  });
}

function isBlank(value: FieldValue): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).every(isBlank));
}

/**
 * Pairs the records from before and after an edit. It tries all the fields that both versions share, then the current
 * key, then the former key, and finally any field whose values are unique.
 */
function pairAcrossEdit(
  before: Fields[],
  after: Fields[],
  list: Counterpart,
): { paired: Pair[]; removed: Fields[]; added: Fields[] } {
  const shared = leavesOf(list.inner).filter(({ kind, from }) => kind === 'value' && from);
  const signatureOf = (record: Fields, columns: readonly Counterpart[]): string =>
    JSON.stringify(
      columns.map((column) => {
        const value = valueAt(record, column.steps) ?? null;
        return mayBeEdited(column) ? wordsOf(value) : value;
      }),
    );
  let paired: Pair[] = [];
  let [removed, added] = [before, after];
  const pairBy = (columns: readonly Counterpart[]): void => {
    if (columns.length === 0) return;
    // `match` takes the last of equal items, so the list is reversed to pair the first with the first.
    const { pairs, unmatched } = pairByIdentity(removed.toReversed(), added, (record) => signatureOf(record, columns));
    [paired, removed, added] = [paired.concat(pairs), unmatched.removed.toReversed(), unmatched.added];
  };
  const keyAmong = (names: readonly string[], side: 'steps' | 'from'): Counterpart[] => {
    const columns = shared.filter((column) => names.includes(column[side]![0]!));
    return columns.length >= names.length ? columns : [];
  };
  const keys = [keyAmong(keyNamesOf(list.field), 'steps'), keyAmong(list.shapes.before?.key ?? [], 'from')];
  for (const columns of [shared, ...keys]) pairBy(columns);
  const isMostlyPaired = paired.length >= Math.min(before.length, after.length) / 2;
  if (keys.some((key) => key.length > 0 && (isMostlyPaired || !key.some(mayBeEdited))))
    return { paired, removed, added };
  const isUniqueIn = (records: Fields[], column: Counterpart): boolean =>
    new Set(records.map((record) => signatureOf(record, [column]))).size === records.length;
  for (const column of shared) if (isUniqueIn(before, column) && isUniqueIn(after, column)) pairBy([column]);
  return { paired, removed, added };
}

/**
 * True if the baseline's rules still read the baseline's value, which means that the page has not changed. If those
 * rules found nothing in both runs, that proves nothing: the value may be new, in the very markup that the edit was
 * made for.
 */
function differsByEdit({ field }: Counterpart, before: FieldValue, after: FieldValue, reread: FieldValue): boolean {
  const defaults = definitionsOf(field).map((each) => (each.kind === 'value' ? each.fallback : undefined));
  const isAbsent = (value: FieldValue): boolean =>
    isBlank(value) || defaults.some((fallback) => isDeepStrictEqual(fallback, value));
  return isAbsent(before) ? isAbsent(after) : isDeepStrictEqual(reread, before);
}

/** True if some field, at any depth, had a value in the baseline and has none in the rereading. */
function lacksValuesOf(before: Fields, reread: Fields): boolean {
  const filledPaths = (value: FieldValue, path: string): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => filledPaths(item, path));
    if (!isRecord(value)) return value === null ? [] : [path];
    return Object.entries(value).flatMap(([name, inner]) => filledPaths(inner, `${path}.${name}`));
  };
  const filled = new Set(filledPaths(reread, ''));
  return filledPaths(before, '').some((path) => !filled.has(path));
}
