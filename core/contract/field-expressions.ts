// The expressions among a contract's fields, and which fields each of them reads.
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

/** An expression with the names that it sees beside the variables. */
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

/** The fields of its record that an expression reads. */
export function usedFields({ expression, fieldNames }: Computation, parts: readonly FieldPlan[] = []): string[] {
  const isUsed = (name: string): boolean => expression.names.some((use) => use.name === name);
  return fieldNames.filter((name) => isUsed(name) && !parts.some((part) => part.name === name));
}

/** The top-level fields that an expression reads through `top`. */
export function usedTopFields({ expression, fieldNames, topNames }: Computation): string[] {
  const uses = fieldNames.includes('top') ? [] : expression.names.filter(({ name }) => name === 'top');
  return topNames.filter((name) => uses.some(({ property = name }) => property === name));
}

/** The fields beside it that a field's own expression, or those of its parts, read. */
export function siblingsReadBy(field: FieldPlan): string[] {
  return definitionsOf(field).flatMap((definition) => {
    const [computation, parts] = [computeOf(definition), partsOf(definition)];
    return [...(computation ? usedFields(computation, parts) : []), ...parts.flatMap(siblingsReadBy)];
  });
}

/** The named fields and all that they are computed from, in their order. `isTop` if these are the top-level ones. */
export function withInputs(fields: readonly FieldPlan[], names: readonly string[], isTop = false): FieldPlan[] {
  const wanted = new Set(names);
  for (const field of fields.toReversed()) {
    if (!wanted.has(field.name)) continue;
    const throughTop = isTop ? allTopReadBy(field) : [];
    for (const name of [...siblingsReadBy(field), ...throughTop]) wanted.add(name);
  }
  return fields.filter(({ name }) => wanted.has(name));
}

/** Sets `feedsList` on the fields outside any list that a top-level list is computed from. */
export function markListInputs(fields: readonly FieldPlan[], isTop = true): void {
  const holders = fields.filter((field) => !field.waitsFor && topLists([field]).length > 0);
  const mark = (way: FieldPlan['feedsList'], read: readonly string[]): void => {
    for (const field of withInputs(fields, read, way === 'top')) field.feedsList = way;
  };
  if (isTop)
    mark(
      'top',
      withInputs(
        fields,
        holders.map(({ name }) => name),
      ).flatMap(allTopReadBy),
    );
  mark('name', holders.flatMap(siblingsReadBy));
  for (const holder of holders.flatMap(definitionsOf))
    if (holder.kind === 'group') markListInputs(holder.fields, false);
}

/** Of the first page's fields, those that the later pages' expressions read through `top`. */
export function topForLaterPages({ fields }: Config, first: Fields): Fields | undefined {
  const read = new Set(fields.flatMap(allTopReadBy));
  const known = fields.filter((field) => read.has(field.name) && !awaitedBy([field]));
  return known[0] && Object.fromEntries(known.map(({ name }) => [name, first[name] ?? null]));
}

/** On a later page under `next`, the first page's fields come as the variable `top`, which no contract can declare. */
export function inheritedTop({ vars }: Config): Fields | undefined {
  return vars.top as Fields | undefined;
}

function allTopReadBy(field: FieldPlan): string[] {
  return allFields([field]).flatMap(computationsOf).flatMap(usedTopFields);
}

/** What an expression that reads these fields has to wait for. */
export function awaitedBy(inputs: readonly FieldPlan[]): FieldPlan['waitsFor'] {
  const all = [...inputs, ...allFields(inputs)];
  if (all.some((field) => field.waitsFor === 'follow' || (field.kind === 'value' && field.follow))) return 'follow';
  return all.some(({ waitsFor }) => waitsFor) || topLists(inputs).length > 0 ? 'pages' : undefined;
}

/** Sets `waitsFor` on each of the fields, and on those inside them, that needs it. */
export function markWaiting(fields: readonly FieldPlan[], top = fields): void {
  for (const field of fields) {
    const own = new Set(siblingsReadBy(field));
    const outer = new Set(topReadBy(field));
    if (own.size + outer.size > 0) {
      const inputs = [...fields.filter(({ name }) => own.has(name)), ...top.filter(({ name }) => outer.has(name))];
      const waitsFor = awaitedBy(inputs.filter((input) => input !== field));
      if (waitsFor) field.waitsFor = waitsFor;
    }
    for (const definition of definitionsOf(field)) if (definition.kind !== 'value') markWaiting(definition.fields, top);
  }
}

export function topReadBy(field: FieldPlan): string[] {
  return definitionsOf(field).flatMap((definition) => {
    const computation = computeOf(definition);
    const inParts = allFields(partsOf(definition)).flatMap(computationsOf);
    return (computation ? [computation, ...inParts] : inParts).flatMap(usedTopFields);
  });
}
