// The contract's schema as JSON Schema, and lookups in it by a rule's path.
import * as z from 'zod/mini';
import { lazy } from '../memo';
import type { RulePath } from './rule-path';
import { contractSchema } from './schema';

export type ContentKind =
  | 'selector'
  | 'attribute'
  | 'pattern'
  | 'column'
  | 'label'
  | 'jsonpath'
  | 'ld'
  | 'expression'
  | 'interpolation'
  | 'file';

/** The subset of JSON Schema that the contract's schema uses. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  $ref?: string;
  definitions?: Record<string, Schema>;
  'x-holds'?: ContentKind;
}

export const jsonSchema = lazy(() => z.toJSONSchema(contractSchema, { io: 'input', target: 'draft-7' }) as Schema);

/**
 * Returns every schema that describes the value at `path`: the key's own schema, then each of its alternatives. Returns
 * an empty list for an unknown key.
 */
export function schemasAt(path: RulePath): Schema[] {
  return path.reduce(
    (schemas, step) => schemas.flatMap((schema) => withAlternatives(childOf(schema, step))),
    [jsonSchema()],
  );
}

export function contentKindAt(path: RulePath): ContentKind | undefined {
  return schemasAt(path).find((schema) => schema['x-holds'])?.['x-holds'];
}

function childOf({ items, properties = {}, additionalProperties }: Schema, step: string | number): Schema | undefined {
  if (typeof step === 'number') return items;
  if (Object.hasOwn(properties, step)) return properties[step];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

function withAlternatives(schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  const { anyOf = [], allOf = [], $ref } = schema;
  const target = $ref ? jsonSchema().definitions?.[$ref.split('/').at(-1)!] : undefined;
  return [schema, ...[...anyOf, ...allOf, target].flatMap(withAlternatives)];
}
