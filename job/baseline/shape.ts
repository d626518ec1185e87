// The shape is what a baseline stores about its contract. After an edit, it shows which fields are still read the same
// way.
import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { computationsOf, usedFields } from '../../core/contract/field-expressions';
import { type Definition, definitionsOf, type FieldPlan, fieldsIn, shapeOf } from '../../core/contract/plan';
import { isWithinRule } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { keyNamesOf, watchedIn } from '../flat-fields';

const fieldSchema = z.object({
  /** A digest of where the field looks: its selectors, columns and labels. */
  source: z.string(),
  /** A digest of how the field converts what it finds, and of the groups around the field. */
  reading: z.string(),
  key: z.optional(z.array(z.string())),
  /** True if `drift.watch` omits the field. The baseline's value may then be older than the last run. */
  isUnwatched: z.optional(z.literal(true)),
});

export const shapeSchema = z.object({
  /** Each value and list, keyed by its path in the result without indices. */
  fields: z.record(z.string(), fieldSchema),
  watchesText: z.boolean(),
  /** See `readingRulesOf`. */
  rules: z.optional(z.string()),
});

export type Shape = z.output<typeof shapeSchema>;
export type FieldShape = z.output<typeof fieldSchema>;

/** Keys of a plan that are left out of digests, because a rename or a move changes them or they affect no value. */
const INCIDENTAL_KEYS = new Set(['rule', 'parent', 'fieldNames', 'topNames']);
const INCIDENTAL_FIELD_KEYS = new Set(['name', 'path', 'message', 'allow', 'constraints']);

/** Returns the shape of a contract. `config` must include the fields of the followed contracts. */
export function contractShapeOf(config: Config): Shape {
  const watched = watchedIn(config);
  return { fields: Object.fromEntries(shapesOf(config.fields, watched.fields, '', [])), watchesText: watched.hasText };
}

/** True if a group or list stands for a followed page, as created by `resultFields` from a `follow`. */
export function isFollowed(field: FieldPlan): boolean {
  return fieldsIn(field).some(({ rule }) => rule === field.rule || !isWithinRule(rule, field.rule));
}

function shapesOf(
  fields: readonly FieldPlan[],
  watched: readonly FieldPlan[],
  prefix: string,
  enclosingGroups: readonly unknown[],
): [string, FieldShape][] {
  return fields.flatMap((field): [string, FieldShape][] => {
    const path = prefix + field.name;
    const watchedPart = watched.find(({ name }) => name === field.name);
    const innerShapes = (groups: readonly unknown[]): [string, FieldShape][] =>
      shapesOf(fieldsIn(field), watchedPart ? fieldsIn(watchedPart) : [], `${path}.`, groups);
    const definitions = definitionsOf(field);
    const kind = shapeOf(field)?.kind;
    if (kind === 'group')
      return innerShapes(narrowsScope(field) ? [...enclosingGroups, definitions.map(sourceOf)] : enclosingGroups);
    const key = keyNamesOf(field);
    const inputNames = definitions.flatMap(computationsOf).flatMap((computation) => usedFields(computation));
    const inputs = fields.filter(({ name }) => name !== field.name && inputNames.includes(name));
    const shape: FieldShape = {
      source: digestOf(definitions.map(sourceOf)),
      reading: digestOf([enclosingGroups, definitions.map(conversionOf), ...inputs]),
      ...(key.length > 0 && { key }),
      ...(!watchedPart && { isUnwatched: true }),
    };
    return [[path, shape], ...(kind === 'list' ? innerShapes([]) : [])];
  });
}

/** True if a group changes where its fields look. A group that only gathers fields under a name does not. */
function narrowsScope(group: FieldPlan): boolean {
  return (
    isFollowed(group) || definitionsOf(group).some((each) => selectsSomething(each) || each.preceding || each.document)
  );
}

function selectsSomething({ source, columns, labels }: Definition): boolean {
  return columns.length > 0 || labels.length > 0 || ('select' in source && source.select.length > 0);
}

function sourceOf(field: Definition): unknown {
  const { source, columns, labels, preceding, document } = field;
  return [source, columns, labels, preceding, document, field.kind === 'list' ? field.within : field.pick];
}

function conversionOf(field: Definition): unknown {
  if (field.kind === 'list') return [field.where, field.filter, field.isUnique];
  if (field.kind === 'group') return field.fields;
  return [field.steps, field.isGlobal, field.type, field.many !== undefined, field.isUnique, field.fallback];
}

function digestOf(plan: unknown): string {
  const json = JSON.stringify(plan, function (this: object, key, value: unknown) {
    return INCIDENTAL_KEYS.has(key) || ('isOptional' in this && INCIDENTAL_FIELD_KEYS.has(key)) ? undefined : value;
  });
  return createHash('sha256').update(json).digest('hex').slice(0, 8);
}
