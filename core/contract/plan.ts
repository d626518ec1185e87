// A contract's fields as everything after validation sees them. Plain data, with only the keys that apply to each kind.
import type { Expression } from '../expressions/syntax';
import type { FieldValue } from '../result';
import type { Scalar, ValueType } from '../types/reading';
import type { KeyName } from './field-keys';
import type { TemplatePiece } from './placeholders';
import type { RulePath } from './rule-path';
import type { Marker } from './rule-schema';

/** Something that the contract says, and where: `fields.price.select[1]`. */
export interface Rule<T = string> {
  value: T;
  rule: string;
}

export type FieldPlan = Definition | ChoicePlan;
/** A field that says for itself what to read. */
export type Definition = ValuePlan | GroupPlan | ListPlan;

interface Shared {
  name: string;
  path: RulePath;
  /** `path` as findings name it: `fields.releases.fields.date`. */
  rule: string;
  /** The rule of the list whose records it looks in, or of the group whose element. Without one, it looks in the page. */
  parent?: string;
  /** Said first when the field fails. */
  message?: string;
  /** The doubts that its `allow` accepts, with those of the fields around it. */
  allow: string[];
  /** It may have no value, or no record. */
  isOptional: boolean;
  /** Its `default`: the result when it finds nothing. */
  fallback?: FieldValue;
  /** Set if its expression reads what is known only after the whole run: a followed page, or a list of several pages. */
  waitsFor?: 'follow' | 'pages';
  /** A top-level list is computed from it: by its name, which means each page's own, or only through `top`. */
  feedsList?: 'name' | 'top';
}

/** What narrows where a field looks. Without any of them, it looks in the whole record. */
interface Placed extends Shared {
  /** In a table's row, the headers to look under, as alternatives. */
  columns: Rule[];
  /** The labels to look beside, as alternatives. */
  labels: Rule[];
  preceding?: Rule;
  /** Set if all the other keys apply inside a text: that of `parse`, or the result of `compute` as JSON. */
  document?: InnerDocument;
}

export interface InnerDocument {
  format: 'html' | 'json';
  text: ValuePlan;
  /** The JSON as a whole is the list or the group, and so has to be an array or an object. */
  isWhole: boolean;
}

export interface ValuePlan extends Placed {
  kind: 'value';
  source: Source;
  /** Which one of several matches to take. */
  pick?: 'first' | 'last';
  /** What is done to each text before `type` reads it, in order. */
  steps: Step[];
  /** `pattern` keeps every match. */
  isGlobal?: boolean;
  /** The same steps as the contract writes them, if that is another order. */
  writtenSteps?: Step[];
  type: ValueType;
  constraints: Constraint[];
  /** Set if the field gives a list of values. */
  many?: Count;
  isUnique?: boolean;
  isSecret?: boolean;
  /** Its JSON strings are not normalized, as an expression may join them: a chunk can end in the middle of a text. */
  keepsSpaces?: boolean;
  /** For a template's part: the type of the value that it goes into. */
  partOf?: ValueType['name'];
  /** Set if another page gives its value. On this one, it is the constant null. */
  follow?: Follow;
}

export interface Follow {
  /** The name of the field beside it that has the address. */
  link: string;
  /** The other contract's path, as it is written. */
  contract: Rule;
  /** If true, a 404 or 410 gives null instead of failing. */
  mayBeGone: boolean;
  /** The page is not read if the baseline has its fields. */
  isOnce: boolean;
}

/** Exactly one of `link`, `request`, `header` and `submit` is set. */
export interface NextPlan {
  link?: ValuePlan;
  /** The contract writes each further request itself. */
  request?: WrittenBody & { url?: string };
  header?: 'link';
  submit?: SubmitPlan;
  /** A "load more" button, which a browser presses before the one page is read. */
  click?: string;
  /** With `submit`: what a page has unless it is the last. */
  control?: Rule;
  /** The most pages. */
  max: number;
  /** Stop at `max` pages without an error. */
  stops: boolean;
}

export interface WrittenBody {
  form?: Record<string, string | string[]>;
  json?: FieldValue;
}

export interface SubmitPlan {
  form?: string;
  with: Record<string, Scalar | Scalar[] | null>;
  button?: string;
}

/** Each entry of `select` is an alternative. Without any, the source reads the record's own element. */
export type Source =
  | { kind: 'text'; select: Rule[] }
  | { kind: 'attribute'; select: Rule[]; attributes: string[] }
  | JsonSource
  | { kind: 'constant'; value: Scalar | null }
  | TemplateSource
  | ComputeSource;

/** A source that is made of no other fields. */
export type PageSource = Exclude<Source, { parts: unknown }>;

export type JsonSource =
  | { kind: 'json'; select: Rule[]; attributes: string[]; after?: string; path: Rule }
  /** A path from the JSON record that has the field. */
  | { kind: 'member'; path: Rule }
  | LdSource;

export interface LdSource {
  kind: 'ld';
  path: Rule;
  /** The type of the nodes that `properties` lead from. Without one, they lead from the record's node. */
  nodeType?: string;
  properties: string[];
}

export interface TemplateSource {
  kind: 'template';
  pieces: TemplatePiece[];
  parts: FieldPlan[];
}

export interface ComputeSource extends Computation {
  kind: 'compute';
  parts: FieldPlan[];
  /** The result is given as JSON, for `fields` to read. */
  asJson: boolean;
}

/** An expression, with what it sees beside the variables. */
export interface Computation {
  rule: string;
  expression: Expression;
  /** The fields of its record. Its parts hide those of the same name. */
  fieldNames: string[];
  /** The properties of `top`. */
  topNames: string[];
}

/** `value` is the step as it is written. */
export interface Step extends Rule<unknown> {
  kind: KeyName;
}

export type Constraint =
  | ({ kind: 'oneOf' } & Rule<Scalar[]>)
  | ({ kind: 'minValue' | 'maxValue' } & Rule<Scalar>)
  | ({ kind: 'maxAgeDays' } & Rule<number>);

export interface Count {
  min: number;
  max?: number;
}

export interface GroupPlan extends Placed {
  kind: 'group';
  source: { kind: 'element'; select: Rule[] };
  pick?: 'first' | 'last';
  fields: FieldPlan[];
}

export interface ListPlan extends Placed {
  kind: 'list';
  /** It lies in another list's records. */
  isNested: boolean;
  within?: Rule;
  source: ElementRecords | JsonSource;
  fields: FieldPlan[];
  where: Condition[];
  /** `where`, written as an expression. */
  filter?: Computation;
  isUnique?: boolean;
  count: Count;
  /** The name of the top-level field that says how many records there are. */
  total?: Rule;
  /** The names of the fields that identify a record. */
  key: string[];
  order?: { by: string; direction: 'ascending' | 'descending'; type: ValueType };
  empty: Rule<Marker>[];
}

export type ElementRecords = { selector: Rule; except: Rule[] } & (
  { kind: 'each' } | { kind: 'sections'; until?: Rule; hasLead: boolean } | { kind: 'table'; headerRows?: number }
);

/** What `where` asks of one field: one of some values, or a match for a pattern. */
export interface Condition {
  name: string;
  rule: string;
  test: { values: (Scalar | null)[] } | { pattern: string };
  isNegated: boolean;
}

export interface ChoicePlan extends Shared {
  kind: 'choice';
  definitions: [FieldPlan, ...FieldPlan[]];
  /** It is one field, a group or a list as its document turns out to be an object or an array. */
  isByShape?: boolean;
}

/** The field itself, or all that it chooses from. */
export function definitionsOf(field: FieldPlan): Definition[] {
  return field.kind === 'choice' ? field.definitions.flatMap(definitionsOf) : [field];
}

/** The definition that says what the field's result looks like. None if they are of several kinds. */
export function shapeOf(field: FieldPlan): Definition | undefined {
  const [first, ...others] = definitionsOf(field);
  return others.every(({ kind }) => kind === first?.kind) ? first : undefined;
}

/** The fields of a list or group, under any of its definitions. */
export function fieldsIn(plan: FieldPlan): FieldPlan[] {
  const fields = definitionsOf(plan).flatMap((definition) => (definition.kind === 'value' ? [] : definition.fields));
  return fields.filter(({ name }, index) => fields.findIndex((other) => other.name === name) === index);
}

/** Every definition at any depth, each before its own fields or parts. */
export function allFields(fields: readonly FieldPlan[]): Definition[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    return [field, ...allFields(partsOf(field)), ...(field.kind === 'value' ? [] : allFields(field.fields))];
  });
}

/** The source that gives the field's value, or the document that it reads. */
export function outerSourceOf({ source, document }: Definition): Definition['source'] {
  return document?.text.source ?? source;
}

export function partsOf(field: Definition): FieldPlan[] {
  const source = outerSourceOf(field);
  return 'parts' in source ? source.parts : [];
}

export function listsAmong(fields: readonly FieldPlan[]): ListPlan[] {
  return fields.filter((field) => field.kind === 'list');
}

/** The result's lists that lie in no record: at the top, or in its groups and choices. */
export function topLists(fields: readonly FieldPlan[]): ListPlan[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    if (field.kind === 'group') return topLists(field.fields);
    return field.kind === 'list' && !field.isNested ? field : [];
  });
}

/** The `many` values that a page gives outside its lists. One that is computed after the run sees all the pages. */
export function topManyValues(fields: readonly FieldPlan[]): ValuePlan[] {
  return fields
    .filter(({ waitsFor }) => !waitsFor)
    .flatMap(definitionsOf)
    .flatMap((field) => {
      if (field.kind === 'group') return topManyValues(field.fields);
      return field.kind === 'value' && field.many && field.source.kind !== 'compute' ? field : [];
    });
}

/**
 * What a list's page of this number need not have: after the first, all that neither holds a list nor feeds one.
 * With `hasTop`, the first page's fields are known, and stand for `top`.
 */
export function unneededFields(fields: readonly FieldPlan[], pageNumber = 1, hasTop = false): FieldPlan[] {
  if (pageNumber === 1) return [];
  return fields.flatMap((field) => {
    if (field.feedsList === 'name' || (field.feedsList && !hasTop)) return [];
    if (topLists([field]).length === 0) return field;
    return definitionsOf(field).flatMap((each) =>
      each.kind === 'group' ? unneededFields(each.fields, pageNumber) : [],
    );
  });
}

export function followsAmong(fields: readonly FieldPlan[]): Follow[] {
  return allFields(fields).flatMap((field) => (field.kind === 'value' && field.follow) || []);
}

/** The innermost definition that a rule is, or is part of. */
export function fieldAt(fields: readonly FieldPlan[], rule: string): Definition | undefined {
  return allFields(fields).findLast((field) => `${rule}.`.startsWith(`${field.rule}.`));
}

export function parentOfField(fields: readonly FieldPlan[], { parent }: FieldPlan): ListPlan | undefined {
  return listsAmong(allFields(fields)).find(({ rule }) => rule === parent);
}

export function readsJson(source: Definition['source']): source is JsonSource {
  return source.kind === 'json' || source.kind === 'member' || source.kind === 'ld';
}

/** The selectors that find a field's elements, as alternatives. */
export function selectorsOf({ source }: Definition): Rule[] {
  if ('select' in source) return source.select;
  return 'selector' in source ? [source.selector] : [];
}

export function attributesReadBy({ source }: Definition): string[] {
  return 'attributes' in source ? source.attributes : [];
}

export function valuesOf<T>(rules: readonly Rule<T>[]): T[] {
  return rules.map(({ value }) => value);
}
