// The parts of a result that a baseline compares one by one.
import { firstStep } from '../../core/contract/field-path';
import {
  type ChoicePlan,
  type Definition,
  definitionsOf,
  type FieldPlan,
  fieldsIn,
  listsAmong,
  shapeOf,
  topLists,
} from '../../core/contract/plan';
import type { Fields, FieldValue } from '../../core/result';
import { isRecord, valueIn } from './file';

export interface Compared {
  /** With the groups around it: `results.cases`. */
  name: string;
  field: FieldPlan;
  /** Undefined if its definitions are of several kinds. */
  shape: Definition | undefined;
  valueIn(fields: Fields): FieldValue;
}

/** Each field, or in place of a group that `isOpened` names, that group's fields. */
export function comparedOf(
  fields: readonly FieldPlan[],
  isOpened: (group: FieldPlan) => boolean = holdsList,
): Compared[] {
  return fields.flatMap((plan): Compared[] => {
    const { name } = plan;
    const shape = shapeOf(plan);
    if (shape?.kind !== 'group' || !isOpened(plan))
      return [{ name, field: plan, shape, valueIn: (all) => valueIn(all, name) }];
    return comparedOf(fieldsIn(plan), isOpened).map((inner) => ({
      ...inner,
      name: `${name}.${inner.name}`,
      valueIn(all) {
        const group = valueIn(all, name);
        return isRecord(group) ? inner.valueIn(group) : null;
      },
    }));
  });
}

/** The lists that lie in no record. */
export function listsOf(fields: readonly FieldPlan[]): Compared[] {
  return comparedOf(fields).filter(({ shape }) => shape?.kind === 'list');
}

/** The names of the fields that identify a list's records. */
export function keyNamesOf(list: FieldPlan): string[] {
  return listsAmong(definitionsOf(list)).find(({ key }) => key.length > 0)?.key ?? [];
}

/** The fields that the paths of `drift.watch` name, in their groups and lists. A list keeps its key. */
export function watchedAmong(fields: readonly FieldPlan[], paths: readonly string[]): FieldPlan[] {
  const steps = paths.flatMap((path) => firstStep(path, fields) ?? []);
  const narrowed = (field: FieldPlan, rests: string[]): FieldPlan => {
    if (field.kind === 'value') return field;
    if (field.kind === 'choice')
      return {
        ...field,
        definitions: field.definitions.map((each) => narrowed(each, rests)) as ChoicePlan['definitions'],
      };
    return { ...field, fields: watchedAmong(field.fields, [...rests, ...keyNamesOf(field)]) };
  };
  return fields.flatMap((field) => {
    const rests = steps.filter((step) => step.field === field).map(({ rest }) => rest);
    return rests.length === 0 ? [] : rests.includes('') ? field : narrowed(field, rests);
  });
}

function holdsList(plan: FieldPlan): boolean {
  return topLists([plan]).length > 0;
}
