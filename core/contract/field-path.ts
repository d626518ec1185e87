// Resolves dotted paths to a result's fields, as used in `drift.watch`.
import { quote } from '../wording';
import { unknownFieldAdvice } from './field-problems';
import { type FieldPlan, fieldsIn } from './plan';

/** Returns the field that a path such as `cases.detail.title` starts with. A field's name may itself contain dots. */
export function splitFieldPath(
  path: string,
  fields: readonly FieldPlan[],
): { field: FieldPlan; rest: string } | undefined {
  const [field] = fields
    .filter(({ name }) => `${path}.`.startsWith(`${name}.`))
    .toSorted((a, b) => b.name.length - a.name.length);
  return field && { field, rest: path.slice(field.name.length + 1) };
}

/** True if the path means the page's text, as `text` does in `drift.watch` unless a field has that name. */
export function isPageTextPath(path: string, fields: readonly FieldPlan[]): boolean {
  return path === 'text' && !splitFieldPath(path, fields);
}

/**
 * Returns a message if the path names no field. Below a `follow` whose contract is not loaded, any path is accepted.
 */
export function pathProblem(path: string, fields: readonly FieldPlan[], owner?: string): string | undefined {
  if (owner === undefined && isPageTextPath(path, fields)) return undefined;
  const step = splitFieldPath(path, fields);
  if (!step) {
    const name = path.split('.', 1)[0]!;
    return `${quote(name)} is not a field of ${owner ?? 'this contract'}. ${fields[0] ? unknownFieldAdvice(name, fields) : 'It has none.'}`;
  }
  const { field, rest } = step;
  if (!rest || (field.kind === 'value' && field.follow)) return undefined;
  return pathProblem(rest, fieldsIn(field), quote(field.name));
}
