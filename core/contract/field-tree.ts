// Fields as they are written, in their long form and each with its place. Only validation and compiling see them so.
import { INPUT_FORMATS } from '../parse/input-formats';
import type { InputConfig } from '../parse/input/accept';
import { parsedExpression } from '../expressions/syntax';
import { keysOnlyOn, keysWithRole } from './field-keys';
import type { Field, FieldMap } from './field-schema';
import type { FieldPlan } from './plan';
import { formatPath, type RulePath } from './rule-path';

export const LIST_KINDS = ['each', 'sections', 'table', 'json', 'ld'] as const;
type ListKind = (typeof LIST_KINDS)[number];

const STEP_KEYS: string[] = keysWithRole('step');
const TEXT_KEYS: string[] = keysWithRole('place', 'source');
const LIST_ONLY_KEYS = [...keysOnlyOn('list'), 'min', 'max', 'unique'];

/** Where a field is read. */
export interface Surroundings {
  /** What it looks in: the page, an element, a table's row, or a node of JSON or JSON-LD. */
  scope: 'page' | 'element' | 'row' | 'json' | 'ld';
  /** The list or group that gives it that scope. */
  parent?: FieldNode;
  /** It lies in a list's records. */
  isNested: boolean;
  /** The template that it is a part of. */
  template?: FieldNode;
  /** The names that an expression here sees: the fields before it in its record, and those of `top`. */
  earlier: () => string[];
  top: () => string[];
  /** The count of the choices around it. */
  choices: number;
}

export interface FieldNode extends Surroundings {
  name: string;
  kind: FieldPlan['kind'];
  field: Field;
  /** Written as a bare selector or path. */
  isShort: boolean;
  path: RulePath;
  /** `path` as findings name it: `fields.releases.fields.date`. */
  rule: string;
  /** Its fields, its parts, or its definitions. */
  children: FieldNode[];
  /** Set if it reads inside a text, by `parse` or by `compute` with `fields`. */
  sides?: Sides;
}

/** A field as two: the value that gives a document, and what is read inside that. */
export interface Sides {
  format: 'html' | 'json';
  text: FieldNode;
  /** A group and a list, if only the JSON can tell which it is. */
  inner: FieldNode[];
  isWhole: boolean;
}

/** Where a list's records come from. Undefined for any other field. */
export function listKindOf(field: Field): ListKind | undefined {
  return field.fields && LIST_KINDS.find((kind) => field[kind] !== undefined);
}

/** The top-level fields in contract order, with the short forms written out. */
export function fieldTree(fields: FieldMap, format: InputConfig['format']): FieldNode[] {
  return nodesOf(fields, ['fields'], topOf(format));
}

export function topNode(
  name: string,
  written: string | Field,
  path: RulePath,
  format: InputConfig['format'],
): FieldNode {
  return nodeOf(name, written, path, topOf(format));
}

/** Validation gives a mapping's keys in the schema's order. Steps and `parse` need the order that they are written in. */
export function inWrittenOrder<T>(valid: T, written: unknown): T {
  if (typeof valid !== 'object' || valid === null || typeof written !== 'object' || written === null) return valid;
  const own = written as Record<string | number, unknown>;
  if (Array.isArray(valid)) return valid.map((item: unknown, index) => inWrittenOrder(item, own[index])) as T;
  const keys = new Set([...Object.keys(own).filter((key) => Object.hasOwn(valid, key)), ...Object.keys(valid)]);
  return Object.fromEntries([...keys].map((key) => [key, inWrittenOrder(valid[key as keyof T], own[key])])) as T;
}

function topOf(format: InputConfig['format']): Surroundings {
  return { scope: INPUT_FORMATS[format].rootScope, isNested: false, choices: 0, earlier: () => [], top: () => [] };
}

/** The nodes and all that they hold, each before its children. */
export function allNodes(nodes: readonly FieldNode[]): FieldNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(node.sides?.text.children ?? []), ...allNodes(node.children)]);
}

/** The node itself, or all that it chooses from. */
export function definitionNodes(node: FieldNode): FieldNode[] {
  return node.kind === 'choice' ? node.children.flatMap(definitionNodes) : [node];
}

function nodesOf(fields: FieldMap, path: RulePath, around: Surroundings): FieldNode[] {
  const names = Object.keys(fields);
  const isPart = path.at(-1) === 'parts';
  return names.map((name, index) => {
    const earlier = (): string[] => [...(isPart ? around.earlier() : []), ...names.slice(0, index)];
    const top = path.length === 1 ? earlier : around.top;
    return nodeOf(name, fields[name]!, [...path, name], { ...around, earlier, top });
  });
}

function nodeOf(name: string, written: string | Field, path: RulePath, around: Surroundings): FieldNode {
  const isShort = typeof written === 'string';
  const shortKey = around.scope === 'json' || around.scope === 'ld' ? around.scope : 'select';
  const field: Field = isShort ? { [shortKey]: written } : written;
  const kind = field.either ? 'choice' : listKindOf(field) ? 'list' : field.fields ? 'group' : 'value';
  const node: FieldNode = { ...around, name, kind, field, isShort, path, rule: formatPath(path), children: [] };
  const readsDocument = field.parse !== undefined || (field.compute !== undefined && field.fields !== undefined);
  if (kind === 'choice' || !readsDocument) return Object.assign(node, { children: childrenOf(node, around) });
  const sides = sidesOf(node, around);
  const { kind: innerKind, children } = sides.inner.at(-1)!;
  return Object.assign(node, { kind: innerKind, children, sides });
}

function sidesOf({ name, field, path }: FieldNode, around: Surroundings): Sides {
  const { parse: format = 'json', ...keys } = field;
  const only = (isOuter: boolean): Field =>
    Object.fromEntries(Object.entries(keys).filter(([key]) => findsText(key, field, around.scope) === isOuter));
  const text = nodeOf(name, only(true), path, around);
  const inner = only(false);
  const inside: Surroundings = { ...around, scope: format === 'json' ? 'json' : 'element' };
  const isWhole = format === 'json' && inner.fields !== undefined && inner.json === undefined;
  const forms = isWhole
    ? shapesOf(field, around).map((shape) => (shape === 'array' ? { ...inner, json: '$[*]' } : inner))
    : [inner];
  return { format, text, inner: forms.map((form) => nodeOf(name, form, path, inside)), isWhole };
}

/**
 * Whether a key finds the document's text, and does not apply inside it. A key that could do either does what its
 * place says: before `parse`, or after it.
 */
function findsText(key: string, field: Field, scope: Surroundings['scope']): boolean {
  const keys = Object.keys(field);
  const isBefore = (name: string): boolean => keys.indexOf(name) < keys.indexOf('parse');
  const hasOwnSource = (field.ld ?? field.value ?? field.template ?? field.compute) !== undefined;
  if (key === 'select' || key === 'attr') {
    if (field.parse !== 'html') return true;
    if (hasOwnSource || scope === 'json' || scope === 'ld' || field.preceding !== undefined) return false;
    return (field.column ?? field.label) === undefined || isBefore(key);
  }
  if (key === 'json' || key === 'after') return field.parse === 'html' || (!hasOwnSource && isBefore('json'));
  if (key === 'pick' && field.fields) return field.select === undefined || findsText('select', field, scope);
  if (key === 'pick' || STEP_KEYS.includes(key)) return field.fields !== undefined || isBefore(key);
  return key === 'parts' || TEXT_KEYS.includes(key);
}

/** What the JSON that `fields` read as a whole may be. */
function shapesOf(field: Field, { isNested }: Surroundings): ('object' | 'array')[] {
  if (LIST_ONLY_KEYS.some((key) => key in field)) return ['array'];
  const expression = field.compute !== undefined && !field.parse ? parsedExpression(field.compute) : undefined;
  if (expression && 'shape' in expression && expression.shape) return [expression.shape];
  // A top-level list cannot be optional.
  return field.optional && !isNested ? ['object'] : ['object', 'array'];
}

function childrenOf(node: FieldNode, around: Surroundings): FieldNode[] {
  const { name, path, field } = node;
  const { either, fields, parts = {} } = field;
  if (either) {
    const inChoice = { ...around, choices: around.choices + 1 };
    return either.map((written, index) => nodeOf(name, written, [...path, 'either', index], inChoice));
  }
  if (!fields)
    return nodesOf(parts, [...path, 'parts'], { ...around, template: field.template === undefined ? undefined : node });
  return nodesOf(fields, [...path, 'fields'], { ...around, ...scopeInside(node) });
}

function scopeInside(parent: FieldNode): Partial<Surroundings> {
  const kind = listKindOf(parent.field);
  if (kind) {
    const scope = kind === 'table' ? 'row' : kind === 'json' || kind === 'ld' ? kind : 'element';
    return { scope, parent, isNested: true };
  }
  const { select, column, label, preceding } = parent.field;
  return (select ?? column ?? label ?? preceding) === undefined ? {} : { scope: 'element', parent };
}
