// Builds a tree of the fields as written, with short forms expanded and each field's context attached. Only validation
// and compilation use this tree. All other code uses the plan (plan.ts).
import { INPUT_FORMATS } from '../parse/input-formats';
import type { InputConfig } from '../parse/input/accept';
import { parseExpressionCached } from '../expressions/syntax';
import { keysOnlyOn, keysWithRole } from './field-keys';
import type { Field, FieldMap } from './field-schema';
import type { FieldPlan } from './plan';
import { formatPath, type RulePath } from './rule-path';

export const LIST_KINDS = ['each', 'sections', 'table', 'json', 'ld'] as const;
type ListKind = (typeof LIST_KINDS)[number];

const STEP_KEYS: string[] = keysWithRole('step');
const TEXT_KEYS: string[] = keysWithRole('place', 'source');
const LIST_ONLY_KEYS = [...keysOnlyOn('list'), 'min', 'max', 'unique'];

/** The context in which a field is read. */
export interface FieldContext {
  /** What the field searches: the page, an element, a table row, or a node of JSON or JSON-LD. */
  scope: 'page' | 'element' | 'row' | 'json' | 'ld';
  /** The list or group that sets the scope. */
  parent?: FieldNode;
  /** True if the field is inside a list's records. */
  isNested: boolean;
  /** The template field, if this field is one of its parts. */
  template?: FieldNode;
  /**
   * `earlier` returns the names of the preceding fields in the same record, and `top` the names of the properties of
   * `top`. An expression in this field can use both.
   */
  earlier: () => string[];
  top: () => string[];
  /** The number of enclosing `either` keys. */
  choices: number;
}

export interface FieldNode extends FieldContext {
  name: string;
  kind: FieldPlan['kind'];
  field: Field;
  /** True if the field is written as a bare selector or path. */
  isShort: boolean;
  path: RulePath;
  /** `path` in the form that findings use: `fields.releases.fields.date`. */
  rule: string;
  /** The field's own fields, its parts, or the definitions in its `either`. */
  children: FieldNode[];
  /** Set if the field reads an inner document, through `parse` or through `compute` with `fields`. */
  sides?: DocumentSplit;
}

/** A field split in two: the value that supplies an inner document's text, and the field that is read inside it. */
export interface DocumentSplit {
  format: 'html' | 'json';
  text: FieldNode;
  /**
   * Usually one node. There are two, a group and a list, if the kind depends on whether the JSON is an object or an
   * array.
   */
  inner: FieldNode[];
  isWhole: boolean;
}

/** Returns the key that supplies a list's records, or undefined if the field is not a list. */
export function listKindOf(field: Field): ListKind | undefined {
  return field.fields && LIST_KINDS.find((kind) => field[kind] !== undefined);
}

/** Returns the top-level fields in contract order, with short forms expanded. */
export function fieldTree(fields: FieldMap, format: InputConfig['format']): FieldNode[] {
  return nodesOf(fields, ['fields'], topLevelContext(format));
}

export function topNode(
  name: string,
  written: string | Field,
  path: RulePath,
  format: InputConfig['format'],
): FieldNode {
  return nodeOf(name, written, path, topLevelContext(format));
}

/**
 * Restores the key order of the YAML source. Validation returns keys in the schema's order, but the meaning of steps
 * and `parse` depends on the written order.
 */
export function inWrittenOrder<T>(valid: T, written: unknown): T {
  if (typeof valid !== 'object' || valid === null || typeof written !== 'object' || written === null) return valid;
  const own = written as Record<string | number, unknown>;
  if (Array.isArray(valid)) return valid.map((item: unknown, index) => inWrittenOrder(item, own[index])) as T;
  const keys = new Set([...Object.keys(own).filter((key) => Object.hasOwn(valid, key)), ...Object.keys(valid)]);
  return Object.fromEntries([...keys].map((key) => [key, inWrittenOrder(valid[key as keyof T], own[key])])) as T;
}

function topLevelContext(format: InputConfig['format']): FieldContext {
  return { scope: INPUT_FORMATS[format].rootScope, isNested: false, choices: 0, earlier: () => [], top: () => [] };
}

/** Returns the nodes and all their descendants, each before its children. */
export function allNodes(nodes: readonly FieldNode[]): FieldNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(node.sides?.text.children ?? []), ...allNodes(node.children)]);
}

/** Returns the alternatives of an `either`, flattened, or else the node itself. */
export function definitionNodes(node: FieldNode): FieldNode[] {
  return node.kind === 'choice' ? node.children.flatMap(definitionNodes) : [node];
}

function nodesOf(fields: FieldMap, path: RulePath, context: FieldContext): FieldNode[] {
  const names = Object.keys(fields);
  const isPart = path.at(-1) === 'parts';
  return names.map((name, index) => {
    const earlier = (): string[] => [...(isPart ? context.earlier() : []), ...names.slice(0, index)];
    const top = path.length === 1 ? earlier : context.top;
    return nodeOf(name, fields[name]!, [...path, name], { ...context, earlier, top });
  });
}

function nodeOf(name: string, written: string | Field, path: RulePath, context: FieldContext): FieldNode {
  const isShort = typeof written === 'string';
  const shortKey = context.scope === 'json' || context.scope === 'ld' ? context.scope : 'select';
  const field: Field = isShort ? { [shortKey]: written } : written;
  const kind = field.either ? 'choice' : listKindOf(field) ? 'list' : field.fields ? 'group' : 'value';
  const node: FieldNode = { ...context, name, kind, field, isShort, path, rule: formatPath(path), children: [] };
  const readsDocument = field.parse !== undefined || (field.compute !== undefined && field.fields !== undefined);
  if (kind === 'choice' || !readsDocument) return Object.assign(node, { children: childrenOf(node, context) });
  const sides = splitAtDocument(node, context);
  const { kind: innerKind, children } = sides.inner.at(-1)!;
  return Object.assign(node, { kind: innerKind, children, sides });
}

function splitAtDocument({ name, field, path }: FieldNode, context: FieldContext): DocumentSplit {
  const { parse: format = 'json', ...keys } = field;
  const keysOnSide = (isOuter: boolean): Field =>
    Object.fromEntries(Object.entries(keys).filter(([key]) => isOuterKey(key, field, context.scope) === isOuter));
  const text = nodeOf(name, keysOnSide(true), path, context);
  const inner = keysOnSide(false);
  const inside: FieldContext = { ...context, scope: format === 'json' ? 'json' : 'element' };
  const isWhole = format === 'json' && inner.fields !== undefined && inner.json === undefined;
  const forms = isWhole
    ? shapesOf(field, context).map((shape) => (shape === 'array' ? { ...inner, json: '$[*]' } : inner))
    : [inner];
  return { format, text, inner: forms.map((form) => nodeOf(name, form, path, inside)), isWhole };
}

/**
 * True if the key helps to find the inner document's text. False if it applies inside the document. For a key that
 * could do either, what matters is whether it is written before or after `parse`.
 */
function isOuterKey(key: string, field: Field, scope: FieldContext['scope']): boolean {
  const keys = Object.keys(field);
  const isBefore = (name: string): boolean => keys.indexOf(name) < keys.indexOf('parse');
  const hasOwnSource = (field.ld ?? field.value ?? field.template ?? field.compute) !== undefined;
  if (key === 'select' || key === 'attr') {
    if (field.parse !== 'html') return true;
    if (hasOwnSource || scope === 'json' || scope === 'ld' || field.preceding !== undefined) return false;
    return (field.column ?? field.label) === undefined || isBefore(key);
  }
  if (key === 'json' || key === 'after') return field.parse === 'html' || (!hasOwnSource && isBefore('json'));
  if (key === 'pick' && field.fields) return field.select === undefined || isOuterKey('select', field, scope);
  if (key === 'pick' || STEP_KEYS.includes(key)) return field.fields !== undefined || isBefore(key);
  return key === 'parts' || TEXT_KEYS.includes(key);
}

/** Returns the shapes that the JSON document may have when `fields` reads it as a whole. */
function shapesOf(field: Field, { isNested }: FieldContext): ('object' | 'array')[] {
  if (LIST_ONLY_KEYS.some((key) => key in field)) return ['array'];
  const expression = field.compute !== undefined && !field.parse ? parseExpressionCached(field.compute) : undefined;
  if (expression && 'shape' in expression && expression.shape) return [expression.shape];
  // A top-level list cannot be optional, so an optional top-level field must be a group.
  return field.optional && !isNested ? ['object'] : ['object', 'array'];
}

function childrenOf(node: FieldNode, context: FieldContext): FieldNode[] {
  const { name, path, field } = node;
  const { either, fields, parts = {} } = field;
  if (either) {
    const inChoice = { ...context, choices: context.choices + 1 };
    return either.map((written, index) => nodeOf(name, written, [...path, 'either', index], inChoice));
  }
  if (!fields)
    return nodesOf(parts, [...path, 'parts'], {
      ...context,
      template: field.template === undefined ? undefined : node,
    });
  return nodesOf(fields, [...path, 'fields'], { ...context, ...scopeInside(node) });
}

function scopeInside(parent: FieldNode): Partial<FieldContext> {
  const kind = listKindOf(parent.field);
  if (kind) {
    const scope = kind === 'table' ? 'row' : kind === 'json' || kind === 'ld' ? kind : 'element';
    return { scope, parent, isNested: true };
  }
  const { select, column, label, preceding } = parent.field;
  return (select ?? column ?? label ?? preceding) === undefined ? {} : { scope: 'element', parent };
}
