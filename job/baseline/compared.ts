// The parts of a result that a baseline compares one by one.
import { type Definition, definitionsOf, type FieldPlan, shapeOf, topLists } from '../../core/contract/plan';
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

/** The fields of a list or group, under any of its definitions. */
export function fieldsIn(plan: FieldPlan): FieldPlan[] {
  const fields = definitionsOf(plan).flatMap((definition) => (definition.kind === 'value' ? [] : definition.fields));
  return fields.filter(({ name }, index) => fields.findIndex((other) => other.name === name) === index);
}

function holdsList(plan: FieldPlan): boolean {
  return topLists([plan]).length > 0;
}
