// Describes the fields in the result of a whole run, including the fields of followed contracts.
import type { Contract } from './contract-types';
import { type ChoicePlan, definitionsOf, type FieldPlan, type ValuePlan } from './plan';

/**
 * Returns the contract's fields, with each `follow` field replaced by a group of the followed contract's fields. If
 * there are many links, the replacement is a list.
 */
export function resultFields({ config, followed }: Contract, isInRecord = false): FieldPlan[] {
  const expandAll = (fields: readonly FieldPlan[]): FieldPlan[] => fields.map((field) => expand(field, fields));
  const expand = (field: FieldPlan, siblings: readonly FieldPlan[]): FieldPlan => {
    if (field.kind === 'choice')
      return { ...field, definitions: expandAll(field.definitions) as ChoicePlan['definitions'] };
    if (field.kind === 'group') return { ...field, fields: expandAll(field.fields) };
    if (field.kind === 'list')
      return { ...field, isNested: field.isNested || isInRecord, fields: expandAll(field.fields) };
    const followedFile = field.follow && followed?.get(field.follow.contract.value);
    if (!followedFile) return field;
    const link = siblings.find(({ name }) => name === field.follow!.link)!;
    return followedFieldPlan(field, link, resultFields(followedFile.contract, true));
  };
  return expandAll(config.fields);
}

function followedFieldPlan({ name, path, rule, follow }: ValuePlan, link: FieldPlan, fields: FieldPlan[]): FieldPlan {
  const links = definitionsOf(link);
  const isOptional = follow!.mayBeGone || [link, ...links].some((each) => each.isOptional);
  const shared = { name, path, rule, isOptional, allow: [], columns: [], labels: [], fields };
  if (!links.some((each) => each.kind === 'value' && each.many))
    return { ...shared, kind: 'group', source: { kind: 'element', select: [] } };
  const source = { kind: 'member', path: { value: '$', rule } } as const;
  return { ...shared, kind: 'list', isNested: true, source, where: [], count: { min: 0 }, key: [], empty: [] };
}
