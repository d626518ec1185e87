// The fields of a result one by one, with groups opened: what a baseline compares, and the columns of CSV and feeds.
import { isDeepStrictEqual } from 'node:util';
import type { Contract } from '../core/contract/contract';
import { firstStep, namesPageText } from '../core/contract/field-path';
import {
  allFields,
  type ChoicePlan,
  type Definition,
  definitionsOf,
  type FieldPlan,
  fieldsIn,
  listsAmong,
  outerSourceOf,
  partsOf,
  shapeOf,
  topLists,
} from '../core/contract/plan';
import { resultFields } from '../core/contract/result-fields';
import type { Config } from '../core/contract/schema';
import type { Fields, FieldValue } from '../core/result';
import { UserError } from '../core/errors';
import { quote } from '../core/wording';

export interface FlatField {
  /** With the groups around it: `results.cases`. */
  name: string;
  field: FieldPlan;
  /** Undefined if its definitions are of several kinds. */
  shape: Definition | undefined;
  valueIn(fields: Fields): FieldValue;
}

/** Each field, or in place of a group that `isOpened` names, that group's fields. */
export function flatFieldsOf(
  fields: readonly FieldPlan[],
  isOpened: (group: FieldPlan) => boolean = holdsList,
): FlatField[] {
  return fields.flatMap((plan): FlatField[] => {
    const { name } = plan;
    const shape = shapeOf(plan);
    if (shape?.kind !== 'group' || !isOpened(plan))
      return [{ name, field: plan, shape, valueIn: (all) => valueIn(all, name) }];
    return flatFieldsOf(fieldsIn(plan), isOpened).map((inner) => ({
      ...inner,
      name: `${name}.${inner.name}`,
      valueIn(all) {
        const group = valueIn(all, name);
        return isRecord(group) ? inner.valueIn(group) : null;
      },
    }));
  });
}

/** The lists that lie in no record. */
export function listsOf(fields: readonly FieldPlan[]): FlatField[] {
  return flatFieldsOf(fields).filter(({ shape }) => shape?.kind === 'list');
}

/** The names of the fields that identify a list's records. */
export function keyNamesOf(list: FieldPlan): string[] {
  return listsAmong(definitionsOf(list)).find(({ key }) => key.length > 0)?.key ?? [];
}

/** What counts as a change. `isNarrowed` if `drift.watch` names fields. A contract without fields has only its text. */
export function watchedIn({ fields, drift }: Pick<Config, 'fields' | 'drift'>): {
  fields: readonly FieldPlan[];
  isNarrowed: boolean;
  hasText: boolean;
} {
  const entries = [drift.watch ?? []].flat();
  const paths = entries.filter((path) => !namesPageText(path, fields));
  const isNarrowed = paths.length > 0;
  // A fixed value, such as a feed's title, is nothing that the page could change.
  const readsNothing = allFields(fields).every(
    (field) => field.kind === 'value' && field.source.kind === 'constant' && !field.follow,
  );
  return {
    fields: isNarrowed ? watchedAmong(fields, paths) : fields,
    isNarrowed,
    hasText: paths.length < entries.length || (readsNothing && !isNarrowed),
  };
}

/** What a feed knows a record by: its key, or without one, all of it that `list` names. */
export function entryIdentityOf(record: Fields, list: FieldPlan): string {
  const names = keyNamesOf(list);
  return JSON.stringify(names.length > 0 ? names.map((name) => valueIn(record, name)) : partIn(record, list));
}

/** The fields that the paths name, in their groups and lists. A list keeps its key. */
function watchedAmong(fields: readonly FieldPlan[], paths: readonly string[]): FieldPlan[] {
  const steps = paths.flatMap((path) => firstStep(path, fields) ?? []);
  const narrowed = (field: FieldPlan, rests: string[]): FieldPlan => {
    if (field.kind === 'value') return field;
    if (field.kind === 'choice')
      return {
        ...field,
        definitions: field.definitions.map((each) => narrowed(each, rests)) as ChoicePlan['definitions'],
      };
    return { ...field, fields: watchedAmong(field.fields, [...rests, ...keyNamesOf(field)]) };
  };
  return fields.flatMap((field) => {
    const rests = steps.filter((step) => step.field === field).map(({ rest }) => rest);
    return rests.length === 0 ? [] : rests.includes('') ? field : narrowed(field, rests);
  });
}

/** What a value has of the fields that `field` still names. */
export function partIn(value: FieldValue, field: FieldPlan): FieldValue {
  if (Array.isArray(value)) return value.map((item) => partIn(item, field));
  const fields = fieldsIn(field);
  if (!isRecord(value) || fields.length === 0) return value;
  return Object.fromEntries(fields.map((inner) => [inner.name, partIn(valueIn(value, inner.name), inner)]));
}

/** Whether an expression makes it of other fields alone. Whatever the page loses shows in those. */
export function isDerived(field: FieldPlan): boolean {
  return definitionsOf(field).every((each) => outerSourceOf(each).kind === 'compute' && partsOf(each).length === 0);
}

function holdsList(plan: FieldPlan): boolean {
  return topLists([plan]).length > 0;
}

/** Throws a `UserError` unless `name` is one of the contract's lists, or it has just one. */
export function chosenList(contract: Contract, name: string | undefined): FlatField {
  const lists = listsOf(resultFields(contract));
  const names = lists.map((list) => list.name).join(', ');
  if (!lists[0]) throw new UserError('This format writes a list of records, but the contract has none.');
  if (name === undefined && lists[1])
    throw new UserError(`The contract has several lists. Choose one with --list: ${names}.`);
  const chosen = lists.find((list) => list.name === (name ?? list.name));
  if (!chosen) throw new UserError(`${quote(name!)} is not a list of the contract. Its lists are: ${names}.`);
  return chosen;
}

/** A record's fields, with those of its groups and followed pages under names such as `detail.title`. */
export function columnsOf(list: FieldPlan): FlatField[] {
  return flatFieldsOf(fieldsIn(list), () => true);
}

/** Many values are joined, and records are JSON. */
export function cellTextOf(value: FieldValue): string {
  if (value === null) return '';
  if (Array.isArray(value) && !value.some(isRecord)) return value.map(cellTextOf).join('; ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Null where an earlier contract had no such field. */
export function valueIn(fields: Fields, name: string): FieldValue {
  return Object.hasOwn(fields, name) ? fields[name]! : null;
}

/** A `default` stands for no value. */
export function hasValue(field: FieldPlan, value: FieldValue): boolean {
  if (definitionsOf(field).some(({ fallback }) => isDeepStrictEqual(fallback, value))) return false;
  return Array.isArray(value) ? value.length > 0 : value !== null;
}

/** None where an earlier contract had no such list. */
export function asRecords(value: FieldValue): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function isRecord(value: FieldValue): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
