// The plan: a contract's compiled fields, which all code after validation works with. A plan is plain data, and each
// kind of field has only the properties that apply to that kind.
import type { Expression } from '../expressions/syntax';
import type { FieldValue } from '../result';
import type { Scalar, ValueType } from '../types/reading';
import type { KeyName } from './field-keys';
import type { TemplatePiece } from './placeholders';
import type { RulePath } from './rule-path';
import type { Marker } from './rule-schema';

/** A value from the contract, with the path of the rule that sets it, such as `fields.price.select[1]`. */
export interface Rule<T = string> {
  value: T;
  rule: string;
}

export type FieldPlan = Definition | ChoicePlan;
/** A field that is not an `either`: a value, a group or a list. */
export type Definition = ValuePlan | GroupPlan | ListPlan;

interface BasePlan {
  name: string;
  path: RulePath;
  /** `path` in the form that findings use: `fields.releases.fields.date`. */
  rule: string;
  /** The rule of the list or group whose record or element the field searches. If undefined, it searches the page. */
  parent?: string;
  /** The user's own text, printed first when the field fails. */
  message?: string;
  /** The codes of the findings that must not fail this field, from its own `allow` and that of the enclosing fields. */
  allow: string[];
  /** If true, the field may have no value or no records. */
  isOptional: boolean;
  /** The field's `default`, which is the result when nothing is found. */
  fallback?: FieldValue;
  /**
   * Set if the field's expression reads something that is known only after the whole run: a followed page (`follow`),
   * or a list that may span several pages (`pages`).
   */
  waitsFor?: 'follow' | 'pages';
  /**
   * Set if the expression of a top-level list uses this field. `name`: the expression uses the field's bare name, so
   * every page must have the field. `top`: the expression uses only `top.NAME`, for which the first page's value is
   * enough.
   */
  feedsList?: 'name' | 'top';
}

/** The properties that narrow where a field searches. Without any, the field searches the whole record. */
interface ScopedPlan extends BasePlan {
  /** The alternative headers of the table column to read. */
  columns: Rule[];
  /** The alternative labels whose value to read. */
  labels: Rule[];
  preceding?: Rule;
  /**
   * Set if the field searches an inner document instead of the page. That document is either a text that `parse` reads
   * as HTML or JSON, or the result of `compute` as JSON.
   */
  document?: InnerDocument;
}

export interface InnerDocument {
  format: 'html' | 'json';
  text: ValuePlan;
  /** If true, the whole JSON document is the list or group, and so must be an array or an object. */
  isWhole: boolean;
}

export interface ValuePlan extends ScopedPlan {
  kind: 'value';
  source: Source;
  /** Which of several matches to use. */
  pick?: 'first' | 'last';
  /** The transformations applied to each text, in order, before it is converted to `type`. */
  steps: Step[];
  /** If true, `pattern` keeps every match instead of only the first. */
  isGlobal?: boolean;
  /** The same steps in the order that the contract lists them. Set only if that differs from the order of `steps`. */
  writtenSteps?: Step[];
  type: ValueType;
  constraints: Constraint[];
  /** Set if the field returns a list of values. */
  many?: Count;
  isUnique?: boolean;
  isSecret?: boolean;
  /**
   * If true, whitespace in JSON strings is not normalized. An expression may concatenate the strings, and trimming them
   * would turn "New " and "York" into "NewYork".
   */
  keepsSpaces?: boolean;
  /** Set if this field is one of the `parts` of a `template`: the type of the field that has the `template`. */
  partOf?: ValueType['name'];
  /**
   * Set if the value comes from a linked page. The field's `source` is then the constant null, which the crawl replaces
   * after it has read the linked page.
   */
  follow?: Follow;
}

export interface Follow {
  /** The name of the sibling field that contains the URL. */
  link: string;
  /** The path of the linked page's contract, as written. */
  contract: Rule;
  /** If true, a 404 or 410 results in null instead of a failure. */
  mayBeGone: boolean;
  /** If true, the page is not downloaded when the baseline already has its fields. */
  isOnce: boolean;
}

/** How to reach the next page. Exactly one of `link`, `request`, `header`, `submit` and `click` is set. */
export interface NextPlan {
  link?: ValuePlan;
  /** The URL or body of each further request, if the contract specifies them. */
  request?: WrittenBody & { url?: string };
  header?: 'link';
  submit?: SubmitPlan;
  /** The selector of a "next" or "load more" button, which a browser clicks. */
  click?: string;
  /** With `submit`: the selector of an element that every page but the last has. */
  control?: Rule;
  /** The maximum number of pages. */
  max: number;
  /** If true, the run stops at `max` pages without an error. */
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

/**
 * Where a value comes from. The entries of `select` are alternatives. If `select` is empty, the source reads the
 * record's own element.
 */
export type Source =
  | { kind: 'text'; select: Rule[] }
  | { kind: 'attribute'; select: Rule[]; attributes: string[] }
  | JsonSource
  | { kind: 'constant'; value: Scalar | null }
  | TemplateSource
  | ComputeSource;

/** A source that is not built from other fields. */
export type PageSource = Exclude<Source, { parts: unknown }>;

export type JsonSource =
  | { kind: 'json'; select: Rule[]; attributes: string[]; after?: string; path: Rule }
  /** A path relative to the enclosing JSON record. */
  | { kind: 'member'; path: Rule }
  | LdSource;

export interface LdSource {
  kind: 'ld';
  path: Rule;
  /** The type of the nodes at which `properties` starts. If undefined, it starts at the record's node. */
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
  /** If true, the result is serialized as JSON, so that `fields` can read it. */
  asJson: boolean;
}

/** An expression, and the names that it can use in addition to the contract's variables. */
export interface Computation {
  rule: string;
  expression: Expression;
  /** The fields of the same record that the expression can use. A part shadows a field of the same name. */
  fieldNames: string[];
  /** The top-level fields that the expression can use as `top.NAME`. */
  topNames: string[];
}

/** A transformation such as `pattern` or `split`. `value` is the key's value as written. */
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

export interface GroupPlan extends ScopedPlan {
  kind: 'group';
  source: { kind: 'element'; select: Rule[] };
  pick?: 'first' | 'last';
  fields: FieldPlan[];
}

export interface ListPlan extends ScopedPlan {
  kind: 'list';
  /** True if the list is inside another list's records. */
  isNested: boolean;
  within?: Rule;
  source: ElementRecords | JsonSource;
  fields: FieldPlan[];
  where: Condition[];
  /** Set if `where` is written as an expression. */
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

/** A test that `where` applies to one field: the value must be one of `values`, or must match `pattern`. */
export interface Condition {
  name: string;
  rule: string;
  test: { values: (Scalar | null)[] } | { pattern: string };
  isNegated: boolean;
}

export interface ChoicePlan extends BasePlan {
  kind: 'choice';
  definitions: [FieldPlan, ...FieldPlan[]];
  /**
   * If true, the compiler made this choice, and the contract has no `either` here. The field reads a JSON document of
   * unknown shape: it is a group if the document is an object, and a list if it is an array.
   */
  isByShape?: boolean;
}

/** Returns the alternatives of an `either`, flattened, or else the field itself. */
export function definitionsOf(field: FieldPlan): Definition[] {
  return field.kind === 'choice' ? field.definitions.flatMap(definitionsOf) : [field];
}

/**
 * Returns the definition that determines the shape of the field's result, or undefined if the definitions are of
 * different kinds.
 */
export function shapeOf(field: FieldPlan): Definition | undefined {
  const [first, ...others] = definitionsOf(field);
  return others.every(({ kind }) => kind === first?.kind) ? first : undefined;
}

/** Returns the fields of a list or group, across all of its definitions and without repeated names. */
export function fieldsIn(plan: FieldPlan): FieldPlan[] {
  const fields = definitionsOf(plan).flatMap((definition) => (definition.kind === 'value' ? [] : definition.fields));
  return fields.filter(({ name }, index) => fields.findIndex((other) => other.name === name) === index);
}

/** Returns every definition at any depth, each before its own fields or parts. */
export function allFields(fields: readonly FieldPlan[]): Definition[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    return [field, ...allFields(partsOf(field)), ...(field.kind === 'value' ? [] : allFields(field.fields))];
  });
}

/** Returns the source of the field's inner document if it has one, or else the field's own source. */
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

/** Returns the lists that are not inside a record: at the top level, or in top-level groups and choices. */
export function topLists(fields: readonly FieldPlan[]): ListPlan[] {
  return fields.flatMap(definitionsOf).flatMap((field) => {
    if (field.kind === 'group') return topLists(field.fields);
    return field.kind === 'list' && !field.isNested ? field : [];
  });
}

/**
 * Returns the `many` values that are read from a page outside any list. Computed values are left out: a value that is
 * computed after the run already sees all pages.
 */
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
 * Returns the fields that may be missing on page `pageNumber` of a paged list. The first page needs all fields. A later
 * page needs only the lists, and the fields that a list is computed from. Pass `hasTop` if expressions can read the
 * first page's fields as `top.NAME`.
 */
export function fieldsOptionalOnPage(fields: readonly FieldPlan[], pageNumber = 1, hasTop = false): FieldPlan[] {
  if (pageNumber === 1) return [];
  return fields.flatMap((field) => {
    if (field.feedsList === 'name' || (field.feedsList && !hasTop)) return [];
    if (topLists([field]).length === 0) return field;
    return definitionsOf(field).flatMap((each) =>
      each.kind === 'group' ? fieldsOptionalOnPage(each.fields, pageNumber) : [],
    );
  });
}

export function followsAmong(fields: readonly FieldPlan[]): Follow[] {
  return allFields(fields).flatMap((field) => (field.kind === 'value' && field.follow) || []);
}

/** Returns the innermost definition that is, or contains, the rule. */
export function fieldAt(fields: readonly FieldPlan[], rule: string): Definition | undefined {
  return allFields(fields).findLast((field) => `${rule}.`.startsWith(`${field.rule}.`));
}

export function parentListOf(fields: readonly FieldPlan[], { parent }: FieldPlan): ListPlan | undefined {
  return listsAmong(allFields(fields)).find(({ rule }) => rule === parent);
}

export function readsJson(source: Definition['source']): source is JsonSource {
  return source.kind === 'json' || source.kind === 'member' || source.kind === 'ld';
}

/** Returns the alternative selectors that find a field's elements. */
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
