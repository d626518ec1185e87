// A baseline of an earlier version of the contract, brought to this version, so that only the page's news differs.
import { isDeepStrictEqual } from 'node:util';
import type { FieldPlan } from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { asRecords, isRecord, keyNamesOf, valueIn } from '../flat-fields';
import { match } from './changes';
import { type Counterpart, counterpartsOf, leavesOf, mayBeEdited, valueAt } from './counterparts';
import { entryOf } from './evidence';
import type { Baseline } from './file';
import type { Rereading } from './former-rules';
import { datesOf, type ListMemory } from './memory';
import { countsOf, isConflict, ownWordsOf, PageWords, type Side, SIDES, wordsOf } from './words';

/** The same record or group, in the baseline and now. `reread` is today's, as the baseline's rules read it. */
type Pair = Record<Side, Fields> & { reread?: Fields };
/** One field of a pair. `holder` is the baseline's record, as it was read. The top has none. */
type Values = Record<Side, FieldValue> & { reread?: FieldValue; holder?: Fields };

export class ContractEdit {
  /** The baseline with today's names. Its values are its own, so a loss that the edit causes is still a loss. */
  readonly renamed: Baseline;
  private readonly words: PageWords;
  private readonly counterparts: Counterpart[];
  /** The text counted in the baseline, and no longer does. */
  private readonly replacesText: boolean;
  /** For each record under today's names, the baseline's own. */
  private readonly origins = new Map<Fields, Fields>();

  constructor(
    private readonly previous: Baseline,
    current: Baseline,
    fields: readonly FieldPlan[],
    private readonly rereading?: Rereading,
  ) {
    this.words = new PageWords(previous.text, current.text);
    const hadOnlyText = Object.keys(previous.fields).length === 0;
    this.replacesText = (previous.shape?.watchesText ?? hadOnlyText) && !current.shape?.watchesText;
    const [before, after] = [previous, current].map(({ fields: all, shape }) => ({
      holders: [all],
      prefix: '',
      shape,
    }));
    this.counterparts = counterpartsOf(fields, { before: before!, after: after! }, this.words);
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

  /** The baseline as this contract would have made it: what differs only through the edit has today's value. */
  settled(current: Baseline): Baseline {
    const fields = this.rename(this.counterparts, this.previous.fields);
    const reread = this.rereading && this.rename(this.counterparts, this.rereading.fields);
    this.settle(this.counterparts, [{ before: fields, after: current.fields, reread }]);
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
        const isThere = leavesOf(inner).some((leaf) => leaf.from && valueAt(holder, leaf.from) !== undefined);
        return isThere ? this.rename(inner, holder) : null;
      }
      const value = (from && valueAt(holder, from)) ?? null;
      if (kind !== 'list' || !Array.isArray(value)) return value;
      return value.map((item) => (isRecord(item) ? this.rename(inner, item) : item));
    };
    const renamed = Object.fromEntries(counterparts.map((each) => [each.field.name, valueOf(each)]));
    this.origins.set(renamed, holder);
    return renamed;
  }

  /** Changes each pair's `before`. Lists come first, as their new and lost records explain some of the text's words. */
  private settle(counterparts: readonly Counterpart[], pairs: readonly Pair[]): void {
    for (const counterpart of counterparts.toSorted((a, b) => Number(b.kind === 'list') - Number(a.kind === 'list'))) {
      const { name } = counterpart.field;
      const values = pairs.map(({ before, after, reread }): Values => ({
        before: valueIn(before, name),
        after: valueIn(after, name),
        reread: reread && !counterpart.isOnFollowedPage ? valueIn(reread, name) : undefined,
        holder: this.origins.get(before) === this.previous.fields ? undefined : this.origins.get(before),
      }));
      const take = (isTaken: (pair: Values) => boolean): void =>
        values.forEach((pair, index) => isTaken(pair) && (pairs[index]!.before[name] = pair.after));
      if (leavesOf([counterpart]).every(({ from, shapes }) => !from || shapes.before?.isUnwatched)) {
        for (const { before, after } of pairs) before[name] = this.startOf(counterpart, valueIn(after, name));
      } else if (counterpart.kind === 'value') {
        if (mayBeEdited(counterpart)) take(editsAmong(values, counterpart, this.words));
      } else if (counterpart.kind === 'group') {
        const groups = values.flatMap(({ before, after, reread = null }) =>
          isRecord(before) && isRecord(after) ? { before, after, reread: isRecord(reread) ? reread : undefined } : [],
        );
        this.settle(counterpart.inner, groups);
        take(({ before, after }) => isBlank(before) && isBlank(after));
      } else this.settleList(counterpart, pairs);
    }
  }

  /** A new field starts from today's value. If it takes over from the text, what the text has gained is still news. */
  private startOf({ kind, isOnFollowedPage }: Counterpart, value: FieldValue): FieldValue {
    if (!this.replacesText || isOnFollowedPage) return value;
    const isOld = (part: FieldValue): boolean =>
      this.words.shownIn('after', part).length === 0 || this.words.isInBoth('after', part);
    if (kind === 'list' && Array.isArray(value)) return value.filter(isOld);
    return isOld(value) ? value : null;
  }

  private settleList(list: Counterpart, owners: readonly Pair[]): void {
    const { name } = list.field;
    const { words } = this;
    // With another selector or filter, a list may gain or lose records that both runs' pages had. And if all of its
    // fields were edited, none may be left to pair the records by.
    const isDoubtful = !list.isOnFollowedPage && (mayBeEdited(list) || leavesOf(list.inner).every(mayBeEdited));
    const pairs = owners.flatMap((owner) => {
      const [before, after] = [asRecords(valueIn(owner.before, name)), asRecords(valueIn(owner.after, name))];
      const { paired, removed, added } = pairAcrossEdit(before, after, list);
      // A list that the baseline's rules no longer find says nothing about its records.
      const reread = owner.reread && !list.isOnFollowedPage ? asRecords(valueIn(owner.reread, name)) : [];
      const partnersOf = (records: Fields[]): Map<Fields, Fields> =>
        new Map(pairAcrossEdit(reread, records, list).paired.map((pair) => [pair.after, pair.before]));
      const [ofBefore, ofAfter] = [partnersOf(before), partnersOf(after)];
      const isComplete = reread.length > 0 && this.rereading!.isWhole;
      const isDropped = (record: Fields): boolean =>
        isDeepStrictEqual(ofBefore.get(record), record) ||
        ((ofBefore.has(record) || !isComplete) && words.standsAlike('before', record));
      const isGained = (record: Fields): boolean => !ofAfter.has(record) && words.standsAlike('after', record);
      const dropped = new Set(isDoubtful ? removed.filter(isDropped) : []);
      const gained = new Set(isDoubtful ? added.filter(isGained) : []);
      if (dropped.size + gained.size > 0)
        owner.before[name] = [...before.filter((each) => !dropped.has(each)), ...gained];
      else if (before.length + after.length === 0) owner.before[name] = valueIn(owner.after, name);
      for (const record of removed) if (!dropped.has(record)) words.explain('before', record);
      // A removed record never had the new fields, and a null would look like the page's.
      const unread = list.inner.filter((each) => leavesOf([each]).every(({ from }) => !from));
      for (const record of removed) for (const { field } of unread) delete record[field.name];
      for (const record of added) if (!gained.has(record)) words.explain('after', record);
      return paired.map((pair) => ({ ...pair, reread: ofAfter.get(pair.after) }));
    });
    this.settle(list.inner, pairs);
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
      gone: memory?.gone?.map((gone) => ({ ...gone, record: unedited(list.inner, gone.record) })),
    };
  }
}

/** A record that is not on the page cannot be settled, so it keeps only the fields that are read as they were. */
function unedited(counterparts: readonly Counterpart[], record: Fields): Fields {
  const entries = counterparts.flatMap((each): [string, FieldValue][] => {
    if (each.kind === 'group') return [[each.field.name, unedited(each.inner, record)]];
    const value = each.kind === 'value' && each.from && !mayBeEdited(each) ? valueAt(record, each.from) : undefined;
    return value === undefined ? [] : [[each.field.name, value]];
  });
  return Object.fromEntries(entries);
}

/** As a feed has identified it. A baseline without a shape is taken to have had today's key. */
function formerIdentityOf(record: Fields, { field, inner, shapes }: Counterpart): string | undefined {
  const key = shapes.before
    ? shapes.before.key?.map((name) => [name])
    : keyNamesOf(field).map((name) => inner.find((each) => each.field.name === name)?.from);
  if (key?.length) return key.every(Boolean) ? JSON.stringify(key.map((steps) => valueAt(record, steps!))) : undefined;
  return leavesOf(inner).some((leaf) => leaf.shapes.after?.isUnwatched) ? undefined : JSON.stringify(record);
}

/** From each field's path in the baseline to its path now. */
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

/** By all the fields that both versions have, then by today's key and the earlier one, and then by any field that could be one. */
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
    // Reversed, so that of equal records the first is paired with the first.
    const { pairs, unmatched } = match(removed.toReversed(), added, (record) => signatureOf(record, columns));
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
 * For the values of a field that may have been edited: whether a difference comes from the edit. The baseline's rules
 * decide where they still find a value. Otherwise it takes evidence from the text or from the other records.
 */
function editsAmong(
  pairs: readonly Values[],
  { shapes, isOnFollowedPage }: Counterpart,
  words: PageWords,
): (pair: Values) => boolean {
  const outcomeOf = ({ before, after }: Values): string => JSON.stringify([before, after]);
  const outcomes = countsOf(pairs.map(outcomeOf));
  const formerValues = countsOf(pairs.map(({ before }) => JSON.stringify(before)));
  // A baseline without a shape does not say that this field was edited, and these values say that it was not.
  const seemsUnedited =
    !shapes.before && pairs.filter(({ before, after }) => isDeepStrictEqual(before, after)).length >= pairs.length / 2;

  return (pair) => {
    const { before, after, reread, holder } = pair;
    if (isDeepStrictEqual(before, after)) return true;
    const isReadAsBefore = isDeepStrictEqual(reread, before);
    if (!isReadAsBefore && reread !== undefined && (!isBlank(reread) || isBlank(after))) return false;
    const count = outcomes.get(outcomeOf(pair))!;
    const shown = isOnFollowedPage ? [] : SIDES.filter((side) => words.shows(side, pair[side]));
    if (shown.some((side) => ownWordsOf(pair, side).some((word) => words.unexplainedSurplus(side, word) >= count)))
      return false;
    if (isReadAsBefore || (shown.length > 0 && words.isSameText)) return true;
    if (shown.includes('before')) return !seemsUnedited && words.staysBeside(before, holder ?? before);
    if (!isConflict(pair)) return !seemsUnedited;
    // As `map` does, the edit has turned a value into the same other one wherever it stood.
    return count > 1 && count === formerValues.get(JSON.stringify(before));
  };
}
