// Finds the expressions in a contract's fields, and works out which fields each expression depends on.
import type { Fields } from '../result';
import {
  allFields,
  type Computation,
  type Definition,
  definitionsOf,
  type FieldPlan,
  outerSourceOf,
  partsOf,
  topLists,
} from './plan';
import type { Config } from './schema';

/** An expression, and the names that it can use in addition to the contract's variables. */
export interface FieldExpression extends Pick<Computation, 'rule' | 'expression' | 'topNames'> {
  names: string[];
}

export function fieldExpressions({ fields, next }: Pick<Config, 'fields' | 'next'>): FieldExpression[] {
  const byRule = new Map<string, FieldExpression>();
  for (const field of allFields(next?.link ? [...fields, next.link] : fields)) {
    for (const computation of computationsOf(field)) {
      const { rule, expression, fieldNames, topNames } = computation;
      const parts = computation === computeOf(field) ? partsOf(field).map(({ name }) => name) : [];
      byRule.set(rule, { rule, expression, names: [...new Set([...parts, ...fieldNames, 'top'])], topNames });
    }
  }
  return [...byRule.values()];
}

export function computeOf(field: Definition): Computation | undefined {
  const source = outerSourceOf(field);
  return source.kind === 'compute' ? source : undefined;
}

export function computationsOf(field: Definition): Computation[] {
  return [computeOf(field) ?? [], (field.kind === 'list' && field.filter) || []].flat();
}

/** Returns the names of the fields in the same record that an expression reads. */
export function usedFields({ expression, fieldNames }: Computation, parts: readonly FieldPlan[] = []): string[] {
  const isUsed = (name: string): boolean => expression.names.some((use) => use.name === name);
  return fieldNames.filter((name) => isUsed(name) && !parts.some((part) => part.name === name));
}

/** Returns the names of the top-level fields that an expression reads through `top`. */
export function usedTopFields({ expression, fieldNames, topNames }: Computation): string[] {
  const uses = fieldNames.includes('top') ? [] : expression.names.filter(({ name }) => name === 'top');
  return topNames.filter((name) => uses.some(({ property = name }) => property === name));
}

/** Returns the names of the sibling fields that a field's expression, or the expressions of its parts, read. */
export function siblingNamesReadBy(field: FieldPlan): string[] {
  return definitionsOf(field).flatMap((definition) => {
    const [computation, parts] = [computeOf(definition), partsOf(definition)];
    return [...(computation ? usedFields(computation, parts) : []), ...parts.flatMap(siblingNamesReadBy)];
  });
}

/**
 * Returns the named fields and all the fields that they are computed from, in contract order. Pass `isTop` if `fields`
 * are the top-level fields.
 */
export function withDependencies(fields: readonly FieldPlan[], names: readonly string[], isTop = false): FieldPlan[] {
  const wanted = new Set(names);
  for (const field of fields.toReversed()) {
    if (!wanted.has(field.name)) continue;
    const throughTop = isTop ? allTopNamesReadBy(field) : [];
    for (const name of [...siblingNamesReadBy(field), ...throughTop]) wanted.add(name);
  }
  return fields.filter(({ name }) => wanted.has(name));
}

/** Sets `feedsList` on each field that is outside any list and that a top-level list is computed from. */
export function markListInputs(fields: readonly FieldPlan[], isTop = true): void {
  const listOwners = fields.filter((field) => !field.waitsFor && topLists([field]).length > 0);
  const mark = (way: FieldPlan['feedsList'], read: readonly string[]): void => {
    for (const field of withDependencies(fields, read, way === 'top')) field.feedsList = way;
  };
  if (isTop)
    mark(
      'top',
      withDependencies(
        fields,
        listOwners.map(({ name }) => name),
      ).flatMap(allTopNamesReadBy),
    );
  mark('name', listOwners.flatMap(siblingNamesReadBy));
  for (const listOwner of listOwners.flatMap(definitionsOf))
    if (listOwner.kind === 'group') markListInputs(listOwner.fields, false);
}

/** Returns the values from the first page that expressions on later pages read through `top`. */
export function topForLaterPages({ fields }: Config, first: Fields): Fields | undefined {
  const read = new Set(fields.flatMap(allTopNamesReadBy));
  const known = fields.filter((field) => read.has(field.name) && !waitReasonOf([field]));
  return known[0] && Object.fromEntries(known.map(({ name }) => [name, first[name] ?? null]));
}

/**
 * Returns the first page's fields when reading a later page under `next`. They are passed in as the variable `top`, a
 * name that no contract can declare.
 */
export function inheritedTop({ vars }: Config): Fields | undefined {
  return vars.top as Fields | undefined;
}

function allTopNamesReadBy(field: FieldPlan): string[] {
  return allFields([field]).flatMap(computationsOf).flatMap(usedTopFields);
}

/** Returns what an expression must wait for before it can read these fields, or undefined if it need not wait. */
export function waitReasonOf(inputs: readonly FieldPlan[]): FieldPlan['waitsFor'] {
  const all = [...inputs, ...allFields(inputs)];
  if (all.some((field) => field.waitsFor === 'follow' || (field.kind === 'value' && field.follow))) return 'follow';
  return all.some(({ waitsFor }) => waitsFor) || topLists(inputs).length > 0 ? 'pages' : undefined;
}

/** Sets `waitsFor` on each field, at any depth, that can be computed only after the run. */
export function markDeferredFields(fields: readonly FieldPlan[], top = fields): void {
  for (const field of fields) {
    const siblingNames = new Set(siblingNamesReadBy(field));
    const topNames = new Set(topNamesReadBy(field));
    if (siblingNames.size + topNames.size > 0) {
      const inputs = [
        ...fields.filter(({ name }) => siblingNames.has(name)),
        ...top.filter(({ name }) => topNames.has(name)),
      ];
      const waitsFor = waitReasonOf(inputs.filter((input) => input !== field));
      if (waitsFor) field.waitsFor = waitsFor;
    }
    for (const definition of definitionsOf(field))
      if (definition.kind !== 'value') markDeferredFields(definition.fields, top);
  }
}

export function topNamesReadBy(field: FieldPlan): string[] {
  return definitionsOf(field).flatMap((definition) => {
    const computation = computeOf(definition);
    const inParts = allFields(partsOf(definition)).flatMap(computationsOf);
    return (computation ? [computation, ...inParts] : inParts).flatMap(usedTopFields);
  });
}
