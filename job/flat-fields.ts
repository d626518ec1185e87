// Flattens a result's groups into single fields, for baseline comparisons and for the columns of CSV and feeds.
import { isDeepStrictEqual } from 'node:util';
import type { Contract } from '../core/contract/contract';
import { splitFieldPath, isPageTextPath } from '../core/contract/field-path';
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
  /** The name with its enclosing groups, such as `results.cases`. */
  name: string;
  field: FieldPlan;
  /** Undefined if the field's alternative definitions are of different kinds. */
  shape: Definition | undefined;
  valueIn(fields: Fields): FieldValue;
}

/** Returns the fields, with each group for which `shouldFlatten` is true replaced by its own fields. */
export function flatFieldsOf(
  fields: readonly FieldPlan[],
  shouldFlatten: (group: FieldPlan) => boolean = containsList,
): FlatField[] {
  return fields.flatMap((plan): FlatField[] => {
    const { name } = plan;
    const shape = shapeOf(plan);
    if (shape?.kind !== 'group' || !shouldFlatten(plan))
      return [{ name, field: plan, shape, valueIn: (all) => valueIn(all, name) }];
    return flatFieldsOf(fieldsIn(plan), shouldFlatten).map((inner) => ({
      ...inner,
      name: `${name}.${inner.name}`,
      valueIn(all) {
        const group = valueIn(all, name);
        return isRecord(group) ? inner.valueIn(group) : null;
      },
    }));
  });
}

/** Returns the lists that are not nested in a record. */
export function listsOf(fields: readonly FieldPlan[]): FlatField[] {
  return flatFieldsOf(fields).filter(({ shape }) => shape?.kind === 'list');
}

/** The names of the fields that identify a list's records. */
export function keyNamesOf(list: FieldPlan): string[] {
  return listsAmong(definitionsOf(list)).find(({ key }) => key.length > 0)?.key ?? [];
}

/**
 * Returns what is compared for changes. `isNarrowed` is true if `drift.watch` names fields. For a contract without
 * fields, the text is compared.
 */
export function watchedIn({ fields, drift }: Pick<Config, 'fields' | 'drift'>): {
  fields: readonly FieldPlan[];
  isNarrowed: boolean;
  hasText: boolean;
} {
  const entries = [drift.watch ?? []].flat();
  const paths = entries.filter((path) => !isPageTextPath(path, fields));
  const isNarrowed = paths.length > 0;
  // A constant, such as a feed's title, does not come from the page, so it does not count as a field here.
  const readsNothing = allFields(fields).every(
    (field) => field.kind === 'value' && field.source.kind === 'constant' && !field.follow,
  );
  return {
    fields: isNarrowed ? watchedAmong(fields, paths) : fields,
    isNarrowed,
    hasText: paths.length < entries.length || (readsNothing && !isNarrowed),
  };
}

/** Returns a record's identity in a feed: its key, or without a key, all the fields that `list` has. */
export function entryIdentityOf(record: Fields, list: FieldPlan): string {
  const names = keyNamesOf(list);
  return JSON.stringify(names.length > 0 ? names.map((name) => valueIn(record, name)) : projectValue(record, list));
}

/** Returns the fields that the paths name, still nested in their groups and lists. A list also keeps its key fields. */
function watchedAmong(fields: readonly FieldPlan[], paths: readonly string[]): FieldPlan[] {
  const steps = paths.flatMap((path) => splitFieldPath(path, fields) ?? []);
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

/** Returns `value` with only the fields that `field` declares, at every depth. */
export function projectValue(value: FieldValue, field: FieldPlan): FieldValue {
  if (Array.isArray(value)) return value.map((item) => projectValue(item, field));
  const fields = fieldsIn(field);
  if (!isRecord(value) || fields.length === 0) return value;
  return Object.fromEntries(fields.map((inner) => [inner.name, projectValue(valueIn(value, inner.name), inner)]));
}

/** True if the field is computed only from other fields. Anything that the page loses then shows in those fields. */
export function isDerived(field: FieldPlan): boolean {
  return definitionsOf(field).every((each) => outerSourceOf(each).kind === 'compute' && partsOf(each).length === 0);
}

function containsList(plan: FieldPlan): boolean {
  return topLists([plan]).length > 0;
}

/** Returns the list called `name`, or without a name the contract's only list. Throws a `UserError` otherwise. */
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

/** Returns a record's fields as columns. Fields of groups and followed pages get names such as `detail.title`. */
export function columnsOf(list: FieldPlan): FlatField[] {
  return flatFieldsOf(fieldsIn(list), () => true);
}

/** Formats a value for one cell. The values of `many` are joined with "; ", and records are written as JSON. */
export function cellTextOf(value: FieldValue): string {
  if (value === null) return '';
  if (Array.isArray(value) && !value.some(isRecord)) return value.map(cellTextOf).join('; ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Returns null if the field is absent, as in a result from an earlier version of the contract. */
export function valueIn(fields: Fields, name: string): FieldValue {
  return Object.hasOwn(fields, name) ? fields[name]! : null;
}

/** False for null, an empty list, and the field's `default`, which stands in for a missing value. */
export function hasValue(field: FieldPlan, value: FieldValue): boolean {
  if (definitionsOf(field).some(({ fallback }) => isDeepStrictEqual(fallback, value))) return false;
  return Array.isArray(value) ? value.length > 0 : value !== null;
}

/** Returns no records if the value is not a list, as in a result from an earlier version of the contract. */
export function asRecords(value: FieldValue): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function isRecord(value: FieldValue): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
