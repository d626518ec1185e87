// The schema of a field: the table's keys, and those that hold other fields.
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

/** A field in its long form. */
export interface Field extends z.output<typeof flatField> {
  fields?: FieldMap;
  parts?: FieldMap;
  either?: (string | Field)[];
}

/** As written: a string is short for `select`, or in a record of JSON for `json` or `ld`. `fieldTree` gives the long forms. */
export type FieldMap = Record<string, string | Field>;

export const shortForm = z.string().check(z.meta({ 'x-holds': 'selector' }));

const field: z.ZodMiniType<Field> = z.strictObject({
  ...flatField.shape,
  get fields() {
    return optional(fieldMap, 'The fields of each record of a list. Without a source of records, those of one object.');
  },
  get parts() {
    return optional(fieldMap, 'The inputs of `template` or `compute`, by name. They are not in the result.');
  },
  get either() {
    return optional(
      z.array(z.union([shortForm, field])).check(z.minLength(1)),
      'Whole definitions, of which the first that finds something is used. A later one is a warning.',
    );
  },
});

export const fieldMap: z.ZodMiniType<FieldMap> = z.record(z.string(), z.union([shortForm, field]));

/** The keys of a field that a link takes. */
export const linkShape = {
  ...shapeOf<KeyInLink>(keysWhere(({ inLink }) => inLink)),
  parts: optional(fieldMap, 'The inputs of `template` or `compute`, by name.'),
};
