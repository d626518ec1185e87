// Fields as they are written, in their long form and each with its place. Only validation and compiling see them so.
import type { InputConfig } from '../parse/input/accept';
import type { Field, FieldMap, WrittenNext } from './field-schema';
import type { FieldPlan } from './plan';
import { formatPath, type RulePath } from './rule-path';

export const LIST_KINDS = ['each', 'sections', 'table', 'json', 'ld'] as const;
type ListKind = (typeof LIST_KINDS)[number];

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
}

/** Where a list's records come from. Undefined for any other field. */
export function listKindOf(field: Field): ListKind | undefined {
  return field.fields && LIST_KINDS.find((kind) => field[kind] !== undefined);
}

/** The top-level fields in contract order, with the short forms written out. */
export function fieldTree(fields: FieldMap, format: InputConfig['format']): FieldNode[] {
  return nodesOf(fields, ['fields'], topOf(format));
}

/** `next` as the field that it is short for. */
export function nextNode(written: WrittenNext, format: InputConfig['format']): FieldNode {
  const node = nodeOf('next', written, ['next'], topOf(format));
  const { max: _max, stop: _stop, ...field }: Field & { stop?: boolean } = node.field;
  const readsLink = format === 'html' && (field.json ?? field.ld ?? field.template ?? field.pattern) === undefined;
  return { ...node, field: { ...(readsLink && { attr: 'href' }), ...field, type: 'url', optional: true } };
}

function topOf(format: InputConfig['format']): Surroundings {
  return { scope: format === 'json' ? 'json' : 'page', isNested: false, choices: 0 };
}

/** The nodes and all that they hold, each before its children. */
export function allNodes(nodes: readonly FieldNode[]): FieldNode[] {
  return nodes.flatMap((node) => [node, ...allNodes(node.children)]);
}

/** The node itself, or all that it chooses from. */
export function definitionNodes(node: FieldNode): FieldNode[] {
  return node.kind === 'choice' ? node.children.flatMap(definitionNodes) : [node];
}

function nodesOf(fields: FieldMap, path: RulePath, around: Surroundings): FieldNode[] {
  return Object.entries(fields).map(([name, written]) => nodeOf(name, written, [...path, name], around));
}

function nodeOf(name: string, written: string | Field, path: RulePath, around: Surroundings): FieldNode {
  const isShort = typeof written === 'string';
  const shortKey = around.scope === 'json' || around.scope === 'ld' ? around.scope : 'select';
  const field: Field = isShort ? { [shortKey]: written } : written;
  const kind = field.either ? 'choice' : listKindOf(field) ? 'list' : field.fields ? 'group' : 'value';
  const node: FieldNode = { ...around, name, kind, field, isShort, path, rule: formatPath(path), children: [] };
  node.children = childrenOf(node, around);
  return node;
}

function childrenOf(node: FieldNode, around: Surroundings): FieldNode[] {
  const { name, path, field } = node;
  const { either, fields, parts = {} } = field;
  if (either) {
    const inChoice = { ...around, choices: around.choices + 1 };
    return either.map((written, index) => nodeOf(name, written, [...path, 'either', index], inChoice));
  }
  if (!fields) return nodesOf(parts, [...path, 'parts'], { ...around, template: node });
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
