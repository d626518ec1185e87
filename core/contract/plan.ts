// A contract's fields as everything after validation sees them. Plain data, with only the keys that apply to each kind.
import type { Scalar, ValueType } from '../types/reading';
import type { RulePath } from './rule-path';
import type { Marker } from './rule-schema';

/** Something that the contract says, and where: `fields.price.select[1]`. */
export interface Rule<T = string> {
  value: T;
  rule: string;
}

export type FieldPlan = ValuePlan | ListPlan;

interface Shared {
  name: string;
  path: RulePath;
  /** `path` as findings name it: `fields.releases.fields.date`. */
  rule: string;
  /** The rule of the list whose records have this field. */
  parent?: string;
  /** Said first when the field fails. */
  message?: string;
  /** It may have no value, or no record. */
  isOptional: boolean;
  /** In a table's row, the headers to look under, as alternatives. Without any, the field looks in the whole record. */
  columns: Rule[];
}

export interface ValuePlan extends Shared {
  kind: 'value';
  source: Source;
  /** Which one of several matches to take. */
  pick?: 'first' | 'last';
  /** What is done to each text before `type` reads it, in order. */
  steps: Step[];
  type: ValueType;
  constraints: Constraint[];
  /** Set if the field gives a list of values. */
  many?: Count;
}

/** Each entry of `select` is an alternative. Without any, the source reads the record's own element. */
export type Source =
  { kind: 'text'; select: Rule[] } | { kind: 'attribute'; select: Rule[]; attribute: string } | JsonSource;

export type JsonSource =
  | { kind: 'json'; select: Rule[]; attribute?: string; path: Rule }
  /** A path from the JSON record that has the field. */
  | { kind: 'member'; path: Rule };

export type Step =
  ({ kind: 'pattern' } & Rule) | ({ kind: 'map' } & Rule<[text: string, replacement: Scalar | null][]>);

export type Constraint =
  | ({ kind: 'oneOf' } & Rule<Scalar[]>)
  | ({ kind: 'minValue' | 'maxValue' } & Rule<Scalar>)
  | ({ kind: 'maxAgeDays' } & Rule<number>);

export interface Count {
  min: number;
  max?: number;
}

export interface ListPlan extends Shared {
  kind: 'list';
  within?: Rule;
  source: ElementRecords | JsonSource;
  fields: FieldPlan[];
  count: Count;
  /** The names of the fields that identify a record. */
  key: string[];
  order?: { by: string; direction: 'ascending' | 'descending'; type: ValueType };
  empty: Rule<Marker>[];
}

export type ElementRecords = { selector: Rule; except: Rule[] } & (
  { kind: 'each' } | { kind: 'sections'; until?: Rule } | { kind: 'table'; headerRows?: number }
);

/** Every field at any depth, each list before its own fields. */
export function allFields(fields: readonly FieldPlan[]): FieldPlan[] {
  return fields.flatMap((field) => (field.kind === 'list' ? [field, ...allFields(field.fields)] : field));
}

export function listsAmong(fields: readonly FieldPlan[]): ListPlan[] {
  return fields.filter((field) => field.kind === 'list');
}

/** The innermost field that a rule is, or is part of. */
export function fieldAt(fields: readonly FieldPlan[], rule: string): FieldPlan | undefined {
  return allFields(fields).findLast((field) => `${rule}.`.startsWith(`${field.rule}.`));
}

export function parentOfField(fields: readonly FieldPlan[], { parent }: FieldPlan): ListPlan | undefined {
  return listsAmong(allFields(fields)).find(({ rule }) => rule === parent);
}

export function readsJson(source: FieldPlan['source']): source is JsonSource {
  return source.kind === 'json' || source.kind === 'member';
}

/** The selectors that find a field's elements, as alternatives. */
export function selectorsOf({ source }: FieldPlan): Rule[] {
  if (source.kind === 'member') return [];
  return 'select' in source ? source.select : [source.selector];
}

export function attributeReadBy({ source }: FieldPlan): string | undefined {
  return 'attribute' in source ? source.attribute : undefined;
}

export function valuesOf<T>(rules: readonly Rule<T>[]): T[] {
  return rules.map(({ value }) => value);
}
