// Checks that the keys of a field go together. A key that would be silently ignored is reported as an error.
import type * as z from 'zod/mini';
import { UNJOINED_MANY_ADVICE } from '../findings/request';
import { jsonPathProblem } from '../select/json-path';
import { nearest, quote } from '../wording';
import { compileFields, conditionParts, valueTypeOf } from './compile';
import { checkExpression, deferredTopProblems, deferredFieldProblems } from './expression-problems';
import { caseProblem, keyNamed, keysOnlyOn, keysWhere, ldPathProblem } from './field-keys';
import type { Field } from './field-schema';
import { allNodes, definitionNodes, type FieldNode, fieldTree, LIST_KINDS, listKindOf } from './field-tree';
import { checkValueKeys, constantProblem, rejectKeys, type ReportProblem } from './field-value-problems';
import { nextLinkNode } from './request-plan';
import { requestIssues } from './request-problems';
import { hasUrlList, joinsPages } from './pages';
import { topManyValues } from './plan';
import { parsePath, type RulePath } from './rule-path';
import type { Config, WrittenContract } from './schema';
import { selector } from './schema-parts';

/** Limits nested `either`. A flat list of definitions can express the same, and a failure's message lists them all. */
const MAX_CHOICE_DEPTH = 8;
const HIDES_BREAKAGE = 'would let a broken page pass as one without records. Add an "empty" rule instead.';
const VALUE_KEYS = [...keysOnlyOn('value'), 'parts'];
const LIST_KEYS = keysOnlyOn('list');
const ELEMENT_KEYS = keysWhere(({ needsElements }) => needsElements);
const NON_EMPTY_KEYS = keysWhere(({ needsEntries }) => needsEntries);

/** Returns the problems of the contract's fields. The schema must already have validated each key on its own. */
export function fieldIssues(contract: WrittenContract): z.core.$ZodIssue[] {
  const { fields, empty, input, next, url } = contract;
  const top = fieldTree(fields, input.format);
  const issues = nodeIssues(top);
  const add = (path: RulePath, message: string): void => void issues.push({ code: 'custom', path: [...path], message });
  if (issues.length === 0 && allNodes(top).some(({ field }) => field.compute ?? typeof field.where === 'string')) {
    const pages = { next, url } as Config;
    const plans = compileFields(fields, input.format);
    const urlListProblems = hasUrlList(pages) ? deferredTopProblems(plans) : [];
    for (const { rule, message } of [...deferredFieldProblems(plans, joinsPages(pages)), ...urlListProblems])
      add(parsePath(rule), message);
  }
  if (issues.length === 0 && Array.isArray(url) && url.length > 1)
    for (const { path } of topManyValues(compileFields(fields, input.format))) add(path, UNJOINED_MANY_ADVICE);
  const link = next === undefined ? undefined : nextLinkNode(next, input.format);
  issues.push(...nodeIssues(link ? [link] : []), ...requestIssues(contract));
  const lists = allNodes(top).filter(
    ({ kind, isNested, field }) => kind === 'list' && !isNested && field.compute === undefined,
  );
  // The alternatives in an `either` count as one list.
  const names = new Map(lists.map(({ rule, name }) => [rule.replace(/\.either\[\d+\]/g, ''), name]));
  if (empty.length > 0 && names.size > 1) {
    const listed = [...names.values()].join(', ');
    add(['empty'], `With several lists (${listed}), "empty" does not say which is empty. Give each its own "empty".`);
  }
  return issues;
}

/** Returns the problems of these top-level fields and of the fields inside them. */
function nodeIssues(top: readonly FieldNode[]): z.core.$ZodIssue[] {
  const issues: z.core.$ZodIssue[] = [];
  const checkOwnKeys = (node: FieldNode, report: ReportProblem): void => {
    if (node.kind === 'value') checkValueKeys(node, report);
    if (node.kind === 'list') checkListKeys(node, top, report);
    if (node.field.secret && node.path.slice(2).some((key) => key === 'fields' || key === 'parts'))
      report('"secret" belongs to a top-level value.', 'secret');
    issues.push(...checkExpression(node));
  };
  const visit = (node: FieldNode, _: number, siblings: readonly FieldNode[]): void => {
    const report: ReportProblem = (message, ...keys) =>
      void issues.push({ code: 'custom', path: [...node.path, ...keys], message });
    if ((node.field.follow ?? node.field.contract) !== undefined) return checkFollow(node, siblings, report);
    if (node.field.once !== undefined) report('"once" goes beside "follow".', 'once');
    if (node.sides) {
      const multiplyingKey = (['split', 'global'] as const).find((key) => node.sides!.text.field[key]);
      if (multiplyingKey)
        return report(
          `"${multiplyingKey}" gives several texts, but a document is one. Use it inside the document.`,
          multiplyingKey,
        );
      return [node.sides.text, node.sides.inner.at(-1)!].forEach(visit);
    }
    const count = issues.length;
    // Stop at the first problem, which often causes the others. If the field's kind is wrong, skip its children too.
    checkKind(node, report);
    if (issues.length > count) return;
    const checks = node.kind === 'choice' ? [] : [checkScope, checkSource, checkCounts, checkOwnKeys];
    for (const check of node.isShort ? [checkShortForm] : checks) if (issues.length === count) check(node, report);
    node.children.forEach(visit);
  };
  top.forEach(visit);
  return issues;
}

function checkFollow({ field, path }: FieldNode, siblings: readonly FieldNode[], report: ReportProblem): void {
  const { follow, contract } = field;
  if (path.at(-2) !== 'fields' || path.some((key, index) => key === 'parts' && path[index - 1] !== 'fields'))
    return report('A field that follows a link cannot be a part, or a definition of "either".');
  if (follow === undefined) return report('"contract" needs "follow", to name the field with the link.', 'contract');
  if (contract === undefined) return report('"follow" needs "contract", to say how the linked page is read.', 'follow');
  const others = Object.keys(field).filter((key) => !['follow', 'contract', 'optional', 'once'].includes(key));
  rejectKeys(field, others, 'does not go with "follow". Move it to the link, or to the other contract', report);
  const link = siblings.find(({ name }) => name === follow);
  if (!link)
    report(`${quote(follow)} is not a field beside this one. ${unknownFieldAdvice(follow, siblings)}`, 'follow');
  else if (!definitionNodes(link).every((each) => each.field.type === 'url'))
    report(`${quote(follow)} has to be a value with "type: url".`, 'follow');
  else if (field.optional && definitionNodes(link).some((each) => each.field.many))
    report(
      '"optional" goes with one link. For many, make them a list of records, each with its own "follow".',
      'optional',
    );
}

function checkShortForm({ field: { select, json, ld }, scope }: FieldNode, report: ReportProblem): void {
  const problem =
    scope === 'json'
      ? jsonPathProblem(json!)
      : scope === 'ld'
        ? ldPathProblem(ld!)
        : selector.safeParse(select).error?.issues[0]!.message;
  if (problem) report(problem);
}

function checkKind(node: FieldNode, report: ReportProblem): void {
  const { kind, field, template } = node;
  if (kind === 'choice') return checkChoice(node, report);
  if (template && (field.fields || field.many))
    return report('A part is a single value. For a list or group, use "compute".', field.fields ? 'fields' : 'many');
  if (!field.fields) return rejectKeys(field, LIST_KEYS, 'belongs to a list. Add "fields" for its records', report);
  const valueOnly = kind === 'group' ? VALUE_KEYS.filter((key) => key !== 'pick') : VALUE_KEYS;
  rejectKeys(field, valueOnly, `belongs to a value. Move it to one of the "fields" of this ${kind}`, report);
  if (Object.keys(field.fields).length === 0) report(`A ${kind} needs at least one field.`, 'fields');
  if (kind === 'list') return checkRecordSource(field, report);
  const forRecords = `belongs to a list, which needs one of: ${LIST_KINDS.join(', ')}. Without one, this is a group`;
  rejectKeys(field, [...LIST_KEYS, 'min', 'max', 'unique'], forRecords, report);
  rejectKeys(field, ['attr', 'after'], 'belongs to a value. Move it to one of the "fields" of this group', report);
}

function checkChoice(node: FieldNode, report: ReportProblem): void {
  const { field, choices, isNested } = node;
  if (choices >= MAX_CHOICE_DEPTH) {
    return report(`"either" may be nested ${MAX_CHOICE_DEPTH} deep. Put the definitions into one list.`, 'either');
  }
  const others = Object.keys(field).filter((key) => !['either', 'optional', 'allow', 'message'].includes(key));
  rejectKeys(field, others, 'belongs to a definition. Move it into the entries of "either"', report);
  if (field.optional && !isNested && definitionNodes(node).some(({ kind }) => kind === 'list')) {
    report(`"optional" ${HIDES_BREAKAGE}`, 'optional');
  }
}

function checkRecordSource(field: Field, report: ReportProblem): void {
  const kind = listKindOf(field)!;
  const others = LIST_KINDS.filter((key) => key !== kind);
  rejectKeys(field, others, `and "${kind}" are different sources of records. Keep one`, report);
  if (kind === 'json')
    rejectKeys(field, ['except'], 'takes selectors. Leave out JSON records with a filter: [?@.name]', report);
  else
    rejectKeys(
      field,
      ['select', 'attr'],
      `does not go with "${kind}". To narrow where a list looks, use "within"`,
      report,
    );
  if (kind === 'ld') rejectKeys(field, ['except'], 'takes selectors. Leave out records with "where"', report);
  for (const key of keysWhere(({ onlyWith }) => onlyWith && onlyWith !== kind))
    rejectKeys(field, [key], `goes only with "${keyNamed(key).onlyWith}"`, report);
}

/** Checks that the field's source is available in its scope. For example, `column` needs a table row. */
function checkScope({ field, scope, parent }: FieldNode, report: ReportProblem): void {
  if (scope !== 'row') rejectKeys(field, ['column'], 'belongs to the fields of a "table" list', report);
  if (scope === 'page') rejectKeys(field, ['preceding'], 'looks back from a record. Here, use "select"', report);
  if (scope === 'ld') rejectKeys(field, ELEMENT_KEYS, 'needs elements, but this record is JSON-LD. Use "ld"', report);
  if (scope === 'json') {
    const what = parent ? 'this record' : 'the input';
    rejectKeys(field, [...ELEMENT_KEYS, 'ld'], `needs elements, but ${what} is JSON. Use "json"`, report);
  }
}

function checkSource({ field, kind, scope }: FieldNode, report: ReportProblem): void {
  for (const key of NON_EMPTY_KEYS) {
    const written = field[key];
    if (Array.isArray(written) && written.length === 0) report(`"${key}" cannot be an empty list.`, key);
  }
  const source = (['value', 'template', 'compute', 'ld', 'preceding'] as const).find((key) => field[key] !== undefined);
  const conflictingKeys = ['template', 'compute', 'ld', 'preceding', 'select', 'column', 'label'].filter(
    (key) => key !== source,
  );
  if (source) {
    const keys = source === 'preceding' ? conflictingKeys : [...conflictingKeys, 'attr', 'json'];
    const instead = {
      value: 'Keep one',
      ld: 'Keep one',
      template: 'Move it to one of the "parts"',
      compute: 'Move it to one of the "parts"',
      preceding: 'Make the selector lead to the element',
    }[source];
    rejectKeys(field, keys, `and "${source}" are different sources. ${instead}`, report);
  }
  if (field.json === undefined) rejectKeys(field, ['after'], 'says where the JSON starts, so it needs "json"', report);
  const hasLocator = (field.select ?? field.column ?? field.label ?? source) !== undefined;
  if (scope === 'page' && !hasLocator && (kind === 'value' || field.json !== undefined))
    report('A top-level field needs "select" to say which element it reads.');
  if (kind === 'group' && !hasLocator) rejectKeys(field, ['pick'], 'chooses among the matches of "select"', report);
}

function checkCounts({ field, kind, isNested }: FieldNode, report: ReportProblem): void {
  const { min, max, many } = field;
  if (kind !== 'list' && !many) {
    const reason = 'counts values, so it needs "many". For a bound, use minValue or maxValue';
    rejectKeys(field, ['unique'], 'drops repeated values, so it needs "many"', report);
    return rejectKeys(field, ['min', 'max'], reason, report);
  }
  // `min` counts records before `where` filters them, and `max` after, so `max` may be lower in a filtered list.
  if (max !== undefined && max < (min ?? 1) && !field.where && !field.unique) {
    report(`"max" is below "min", which is ${min ?? '1 by default'}, so the field can never hold.`, 'max');
  }
  if (kind !== 'list') return;
  if (isNested) {
    rejectKeys(field, ['empty'], 'belongs to a top-level list. A nested one may be "optional"', report);
    return rejectKeys(field, ['count'], 'belongs to a top-level list', report);
  }
  if (min === 0) report(`"min: 0" ${HIDES_BREAKAGE}`, 'min');
  if (field.optional) report(`"optional" ${HIDES_BREAKAGE}`, 'optional');
}

/** Checks that the fields named by a list's `key`, `order`, `where` and `count` exist and are of the right kind. */
function checkListKeys({ field, children }: FieldNode, top: readonly FieldNode[], report: ReportProblem): void {
  /** Returns the definitions of the named field. Reports a problem if the field is missing or is not a value. */
  const valuesNamed = (name: string, mayBeMany: boolean, ...keys: RulePath): FieldNode[] => {
    const child = children.find((each) => each.name === name);
    if (!child) report(`${quote(name)} is not a field of this list. ${unknownFieldAdvice(name, children)}`, ...keys);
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
  for (const [name, written] of Object.entries(typeof field.where === 'object' ? field.where : {})) {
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

function checkTotal(name: string, top: readonly FieldNode[], report: ReportProblem): void {
  const total = top.find((each) => each.name === name);
  if (!total) return report(`${quote(name)} is not a top-level field. ${unknownFieldAdvice(name, top)}`, 'count');
  const isInteger = ({ kind, field }: FieldNode): boolean =>
    kind === 'value' && valueTypeOf(field).name === 'integer' && !field.many;
  if (!definitionNodes(total).every(isInteger))
    report(`${quote(name)} has to be a single value with "type: integer".`, 'count');
}

export function unknownFieldAdvice(name: string, fields: readonly { name: string }[]): string {
  const names = fields.map((each) => each.name);
  const suggestion = nearest(name, names, String);
  return suggestion ? `Did you mean "${suggestion}"?` : `Its fields are: ${names.join(', ')}.`;
}
