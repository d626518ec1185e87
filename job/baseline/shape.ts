// All that a baseline needs to know of a contract's fields.
import { type FieldNode, fieldTree, keyNamesOf, listKindOf } from '../../core/contract/field-tree';
import type { Config } from '../../core/contract/schema';
import type { Fields, FieldValue } from '../../core/result';

export interface FieldShape {
  name: string;
  /** Only for a list of records. */
  list?: ListShape;
}

export interface ListShape {
  /** Empty without `key`. */
  keyNames: string[];
  fields: FieldShape[];
}

export function shapesOf(config: Config): FieldShape[] {
  const shapeOf = ({ name, field, children }: FieldNode): FieldShape =>
    listKindOf(field) ? { name, list: { keyNames: keyNamesOf(field), fields: children.map(shapeOf) } } : { name };
  return fieldTree(config.fields).map(shapeOf);
}

/** Null where an earlier contract had no such field. */
export function valueIn(fields: Fields, name: string): FieldValue {
  return Object.hasOwn(fields, name) ? fields[name]! : null;
}

/** None where an earlier contract had no such list. */
export function recordsIn(fields: Fields, name: string): Fields[] {
  const value = valueIn(fields, name);
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

function isRecord(value: FieldValue): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
