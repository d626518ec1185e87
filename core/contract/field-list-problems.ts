// Whether the fields that a list's `key`, `order`, `where` and `count` name exist, and are of the right kind.
import { nearest, quote } from '../wording';
import { conditionParts, valueTypeOf } from './compile';
import { definitionNodes, type FieldNode } from './field-tree';
import { caseProblem, constantProblem, type Report } from './field-value-problems';
import type { RulePath } from './rule-path';

export function checkListKeys({ field, children }: FieldNode, top: readonly FieldNode[], report: Report): void {
  /** The definitions of a field of the list, if it exists and they are all values. */
  const valuesNamed = (name: string, mayBeMany: boolean, ...keys: RulePath): FieldNode[] => {
    const child = children.find((each) => each.name === name);
    if (!child) report(`${quote(name)} is not a field of this list. ${adviceOn(name, children)}`, ...keys);
    const definitions = child ? definitionNodes(child) : [];
    if (child?.field.follow !== undefined) {
      report(`${quote(name)} comes from another page, but a value of this one is needed here.`, ...keys);
      return [];
    }
    const other = definitions.find((each) => each.kind !== 'value' || (each.field.many && !mayBeMany));
    if (!other) return definitions;
    const what = other.kind === 'group' ? 'group' : 'list';
    report(`${quote(name)} is a ${what}, but a single value is needed here.`, ...keys);
    return [];
  };
  if (typeof field.key === 'string') valuesNamed(field.key, false, 'key');
  else field.key?.forEach((name, index) => valuesNamed(name, false, 'key', index));

  if (field.order) {
    const values = valuesNamed(field.order.by, false, 'order', 'by');
    const types = new Set(values.map((each) => valueTypeOf(each.field).name));
    if (types.size > 1)
      report(`The definitions of ${quote(field.order.by)} need one type to be ordered.`, 'order', 'by');
  }
  for (const [name, written] of Object.entries(field.where ?? {})) {
    const [value] = valuesNamed(name, true, 'where', name);
    const parts = conditionParts(written);
    if (parts.length === 0) report('A condition needs a value, a list of values, "pattern" or "not".', 'where', name);
    for (const wanted of parts.flatMap(({ test }) => ('values' in test ? test.values : []))) {
      if (!value || wanted === null) continue;
      const type = valueTypeOf(value.field);
      const isCased = type.name === 'text' && !value.field.map && value.field.default === undefined;
      const problem = constantProblem(wanted, type) ?? (isCased && caseProblem(String(wanted), value.field));
      if (problem) report(problem, 'where', name);
    }
  }
  if (field.count !== undefined) checkTotal(field.count, top, report);
}

function checkTotal(name: string, top: readonly FieldNode[], report: Report): void {
  const total = top.find((each) => each.name === name);
  if (!total) return report(`${quote(name)} is not a top-level field. ${adviceOn(name, top)}`, 'count');
  const isInteger = ({ kind, field }: FieldNode): boolean =>
    kind === 'value' && valueTypeOf(field).name === 'integer' && !field.many;
  if (!definitionNodes(total).every(isInteger))
    report(`${quote(name)} has to be a single value with "type: integer".`, 'count');
}

export function adviceOn(name: string, fields: readonly { name: string }[]): string {
  const names = fields.map((each) => each.name);
  const meant = nearest(name, names, String);
  return meant ? `Did you mean "${meant}"?` : `Its fields are: ${names.join(', ')}.`;
}
