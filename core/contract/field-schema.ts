// The schema of a field: the keys from field-keys.ts, plus the keys that contain other fields.
import * as z from 'zod/mini';
import { FIELD_KEYS, type KeyName, keysWhere } from './field-keys';
import { optional } from './schema-parts';

type Shape<Name extends KeyName> = { [Key in Name]: z.ZodMiniOptional<(typeof FIELD_KEYS)[Key]['schema']> };
type KeyInLink = { [Key in KeyName]: (typeof FIELD_KEYS)[Key] extends { inLink: true } ? Key : never }[KeyName];

function shapeOf<Name extends KeyName>(names: readonly KeyName[]): Shape<Name> {
  const entries = names.map((name) => [name, optional(FIELD_KEYS[name].schema, FIELD_KEYS[name].doc)]);
  return Object.fromEntries(entries) as Shape<Name>;
}

const flatField = z.strictObject(shapeOf<KeyName>(keysWhere(() => true)));

/** A field in its long form, such as `{ select: h1 }`. */
export interface Field extends z.output<typeof flatField> {
  fields?: FieldMap;
  parts?: FieldMap;
  either?: (string | Field)[];
}

/**
 * Fields as written. A string is short for `select`, or for `json` or `ld` inside a JSON record. `fieldTree` expands
 * the short forms.
 */
export type FieldMap = Record<string, string | Field>;

export const shortForm = z.string().check(z.meta({ 'x-holds': 'selector' }));

const field: z.ZodMiniType<Field> = z.strictObject({
  ...flatField.shape,
  get fields() {
    return optional(
      fieldMap,
      'The fields of each record of a list. Without a source of records such as `each`, the fields of a single object.',
    );
  },
  get parts() {
    return optional(fieldMap, 'The inputs of `template` or `compute`, by name. They are not in the result.');
  },
  get either() {
    return optional(
      z.array(z.union([shortForm, field])).check(z.minLength(1)),
      'Alternative definitions of the field. The first that finds something is used. Using any but the first produces a warning.',
    );
  },
});

export const fieldMap: z.ZodMiniType<FieldMap> = z.record(z.string(), z.union([shortForm, field]));

/** The field keys that `next` accepts for reading the link to the next page. */
export const linkShape = {
  ...shapeOf<KeyInLink>(keysWhere(({ inLink }) => inLink)),
  parts: optional(fieldMap, 'The inputs of `template` or `compute`, by name.'),
};
