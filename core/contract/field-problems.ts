// Which keys of a field go together. A key that would be silently ignored is an error at that key.
import type * as z from 'zod/mini';
import { jsonPathProblem } from '../select/json-path';
import { nearest, quote } from '../wording';
import { type Field, listKeys, valueKeys } from './field-schema';
import { allNodes, type FieldNode, LIST_KINDS, listKindOf } from './field-tree';
import { checkValueKeys, type Report } from './field-value-problems';
import type { RulePath } from './rule-path';
import type { Written } from './schema';
import { selector } from './schema-parts';

type Key = keyof Field;

/** What is wrong with the fields of a contract whose every key is valid by itself. */
export function fieldIssues({ fields, empty }: Written): z.core.$ZodIssue[] {
  const issues: z.core.$ZodIssue[] = [];
  const add = (path: RulePath, message: string): void => void issues.push({ code: 'custom', path: [...path], message });
  const nodes = allNodes(fields);
  for (const node of nodes) {
    const report: Report = (message, ...keys) => add([...node.path, ...keys], message);
    const count = issues.length;
    // The first fault often explains the others.
    for (const check of node.isShort ? [checkShortForm] : [checkKind, checkSource, checkCounts, checkOwnKeys]) {
      if (issues.length === count) check(node, report);
    }
  }
  const lists = nodes.filter(({ parent, field }) => !parent && field.fields);
  if (empty.length > 0 && lists.length > 1) {
    const names = lists.map(({ name }) => name).join(', ');
    add(['empty'], `With several lists (${names}), "empty" does not say which is empty. Give each its own "empty".`);
  }
  return issues;
}

function refuse(field: Field, keys: readonly string[], reason: string, report: Report): void {
  for (const key of keys) if (field[key as Key] !== undefined) report(`"${key}" ${reason}.`, key);
}

function checkShortForm({ field }: FieldNode, report: Report): void {
  const problem =
    field.json === undefined ? selector.safeParse(field.select).error?.issues[0]!.message : jsonPathProblem(field.json);
  if (problem) report(problem);
}

function checkKind({ field }: FieldNode, report: Report): void {
  if (!field.fields)
    return refuse(field, Object.keys(listKeys), 'belongs to a list. Add "fields" for its records', report);
  const [kind, ...others] = LIST_KINDS.filter((key) => field[key] !== undefined);
  if (!kind) return report(`A list needs one of: ${LIST_KINDS.join(', ')}.`, 'fields');
  refuse(field, others, `and "${kind}" are different sources of records. Keep one`, report);
  refuse(field, Object.keys(valueKeys), 'belongs to a value. Move it to one of the "fields" of this list', report);
  if (kind === 'json')
    refuse(field, ['except'], 'takes selectors. Leave out JSON records with a filter: [?@.name]', report);
  else
    refuse(field, ['select', 'attr'], `does not go with "${kind}". To narrow where a list looks, use "within"`, report);
  if (kind !== 'sections') refuse(field, ['until'], 'goes only with "sections"', report);
  if (kind !== 'table') refuse(field, ['headerRows'], 'goes only with "table"', report);
  if (Object.keys(field.fields).length === 0) report('A list needs at least one field.', 'fields');
}

function checkSource({ field, parent }: FieldNode, report: Report): void {
  for (const key of ['select', 'column', 'key'] as const) {
    if (Array.isArray(field[key]) && field[key].length === 0) report(`"${key}" cannot be an empty list.`, key);
  }
  // A parent without a kind has its own error.
  if (parent && !listKindOf(parent.field)) return;
  if (parent?.field.table === undefined) refuse(field, ['column'], 'belongs to the fields of a "table" list', report);
  if (listKindOf(parent?.field) === 'json') {
    const keys = ['select', 'attr', 'each', 'sections', 'table', 'within'];
    refuse(field, keys, 'needs elements, but this record is JSON. Use "json"', report);
  }
  const needsSelect = !parent && (!field.fields || field.json !== undefined);
  if (needsSelect && field.select === undefined)
    report('A top-level field needs "select" to say which element it reads.');
}

function checkCounts({ field, parent }: FieldNode, report: Report): void {
  const { min, max, many, fields } = field;
  if (!fields && !many) {
    return refuse(
      field,
      ['min', 'max'],
      'counts values, so it needs "many". For a bound, use minValue or maxValue',
      report,
    );
  }
  if (max !== undefined && max < (min ?? 1)) {
    report(`"max" is below "min", which is ${min ?? '1 by default'}, so the field can never hold.`, 'max');
  }
  if (!fields) return;
  if (parent) return refuse(field, ['empty'], 'belongs to a top-level list. A nested one may be "optional"', report);
  const advice = 'would let a broken page pass as one without records. Add an "empty" rule instead.';
  if (min === 0) report(`"min: 0" ${advice}`, 'min');
  if (field.optional) report(`"optional" ${advice}`, 'optional');
}

function checkOwnKeys({ field, children }: FieldNode, report: Report): void {
  if (!field.fields) return checkValueKeys(field, report);
  const checkName = (name: string, ...keys: RulePath): void => {
    const child = children.find((each) => each.name === name)?.field;
    if (child?.fields || child?.many) report(`${quote(name)} is a list, but a single value is needed here.`, ...keys);
    if (child) return;
    const names = children.map((each) => each.name);
    const meant = nearest(name, names, String);
    const advice = meant ? `Did you mean "${meant}"?` : `Its fields are: ${names.join(', ')}.`;
    report(`${quote(name)} is not a field of this list. ${advice}`, ...keys);
  };
  if (typeof field.key === 'string') checkName(field.key, 'key');
  else field.key?.forEach((name, index) => checkName(name, 'key', index));
  if (field.order) checkName(field.order.by, 'order', 'by');
}
