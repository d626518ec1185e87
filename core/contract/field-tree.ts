// Fields as they are written, in their long form and each with its place. Only validation and compiling see them so.
import type { Field, FieldMap } from './field-schema';
import { formatPath, type RulePath } from './rule-path';

export const LIST_KINDS = ['each', 'sections', 'table', 'json'] as const;
type ListKind = (typeof LIST_KINDS)[number];

export interface FieldNode {
  name: string;
  field: Field;
  /** Written as a bare selector or path. */
  isShort: boolean;
  path: RulePath;
  /** `path` as findings name it: `fields.releases.fields.date`. */
  rule: string;
  /** The list whose records have this field. */
  parent?: FieldNode;
  children: FieldNode[];
}

/** Where a list's records come from. Undefined for a value. */
export function listKindOf(field: Field | undefined): ListKind | undefined {
  return field?.fields && LIST_KINDS.find((kind) => field[kind] !== undefined);
}

/** The top-level fields in contract order, with the short forms written out. */
export function fieldTree(fields: FieldMap, parent?: FieldNode): FieldNode[] {
  const shortKey = listKindOf(parent?.field) === 'json' ? 'json' : 'select';
  return Object.entries(fields).map(([name, written]) => {
    const isShort = typeof written === 'string';
    const field: Field = isShort ? { [shortKey]: written } : written;
    const path = [...(parent?.path ?? []), 'fields', name];
    const node: FieldNode = { name, field, isShort, path, rule: formatPath(path), parent, children: [] };
    node.children = fieldTree(field.fields ?? {}, node);
    return node;
  });
}

/** Every field at any depth, each list before its own fields. */
export function allNodes(fields: FieldMap): FieldNode[] {
  const withDescendants = (node: FieldNode): FieldNode[] => [node, ...node.children.flatMap(withDescendants)];
  return fieldTree(fields).flatMap(withDescendants);
}
