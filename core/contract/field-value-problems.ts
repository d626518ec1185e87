// Checks that a value field's keys and constants are consistent with each other and with the field's type.
import { hasYear } from '../types/date-format';
import { durationUnitProblem } from '../types/duration';
import type { ValueSource, Reading, Scalar, Value, ValueType } from '../types/reading';
import { compareValues, readAs, readConstant, TYPE_NOUNS } from '../types/types';
import { nearest, quote } from '../wording';
import { valueTypeOf } from './compile';
import { keyNamed, keysWhere, keysWithRole } from './field-keys';
import type { Field } from './field-schema';
import { definitionNodes, type FieldNode } from './field-tree';
import { piecesOfTemplate } from './placeholders';
import type { RulePath } from './rule-path';

/** Reports a problem. `keys` is the path from the field to the offending key. */
export type ReportProblem = (message: string, ...keys: RulePath) => void;

const TYPED_KEYS = keysWhere(({ types }) => types);
const STEP_KEYS = keysWithRole('step');
/** The context for reading a contract's constants. Any base URL and date will do, as only validity is checked. */
const CONSTANT_ORIGIN: ValueSource = {
  kind: 'data',
  isConstant: true,
  baseUrl: 'https://example.org/',
  now: '2000-01-01',
};

export function rejectKeys(field: Field, keys: readonly string[], reason: string, report: ReportProblem): void {
  for (const key of keys) if (field[key as keyof Field] !== undefined) report(`"${key}" ${reason}.`, key);
}

export function checkValueKeys(node: FieldNode, report: ReportProblem): void {
  const { field } = node;
  const type = valueTypeOf(field);
  checkSteps(field, report);
  checkTemplate(node, report);
  const inapplicableKeys = TYPED_KEYS.filter(
    (key) => field[key] !== undefined && !keyNamed(key).types!.includes(type.name),
  );
  for (const key of inapplicableKeys)
    report(`"${key}" does not apply to ${type.name}. Set "type" to ${keyNamed(key).types!.join(' or ')}.`, key);
  if (inapplicableKeys.length > 0) return;
  checkTypeKeys(field, report);
  checkConstants(field, type, report);
  checkDefault(field, type, report);
}

function checkSteps(field: Field, report: ReportProblem): void {
  const yieldsMany = field.global === true || field.split !== undefined;
  if (field.value !== undefined) {
    const keys = [...STEP_KEYS, 'pick', 'many', 'optional', 'default'];
    return rejectKeys(field, keys, 'does not apply to a constant. Write the result in "value"', report);
  }
  if (field.many && field.pick && !yieldsMany) report('"pick" takes one match and "many" takes all. Keep one.', 'pick');
  if (field.template !== undefined) rejectKeys(field, ['pick'], 'belongs to one of the "parts"', report);
  if (field.global && field.pattern === undefined) report('"global" needs a "pattern" to match.', 'global');
  else if (yieldsMany && !field.many) {
    const key = field.global ? 'global' : 'split';
    report(`"${key}" gives several values, so it needs "many: true".`, key);
  }
  for (const key of STEP_KEYS) {
    const [{ step }, written] = [keyNamed(key), field[key]];
    if (!step?.check || written === undefined) continue;
    const isList = step.isRepeated && Array.isArray(written);
    (isList ? written : [written]).forEach((entry, index) => {
      step.check!(
        entry,
        field,
        (problem, ...keys) => problem && report(problem, key, ...(isList ? [index] : []), ...keys),
      );
    });
  }
}

function checkTemplate({ field, children }: FieldNode, report: ReportProblem): void {
  if (field.compute !== undefined) return;
  if (field.template === undefined)
    return rejectKeys(field, ['parts'], 'needs a "template" or "compute" that uses them', report);
  const names = children.map(({ name }) => name);
  const used = piecesOfTemplate(field.template).flatMap((piece) => (typeof piece === 'string' ? [] : piece.part));
  const unknown = used.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const suggestion = nearest(unknown, names, String);
    const known = names.length > 0 ? `Its parts are: ${names.join(', ')}.` : 'Define it under "parts".';
    return report(
      `The template has no part ${quote(unknown)}. ${suggestion ? `Did you mean "${suggestion}"?` : known}`,
      'template',
    );
  }
  if (used.length === 0) return report('The template names no {part}. For a constant, use "value".', 'template');
  for (const part of children) {
    const { name } = part;
    if (!used.includes(name)) report(`The template does not use ${quote(name)}. Add {${name}} to it.`, 'parts', name);
    else if (definitionNodes(part).some((each) => each.field.type === 'money'))
      report('A part cannot be money. Set "type: money" on the template.', 'parts', name);
  }
}

function checkTypeKeys({ type, format = [], year, unit }: Field, report: ReportProblem): void {
  const yearless = [format].flat().find((each) => !hasYear(each));
  if (yearless !== undefined && !year) {
    report(`${quote(yearless)} has no year. Add yyyy, or set "year" to next, last or nearest.`, 'format');
  }
  if (type !== 'duration' || unit === undefined) return;
  const problem = Array.isArray(unit) ? 'A duration has one "unit".' : durationUnitProblem(unit);
  if (problem) report(problem, 'unit');
}

/** Returns a message if a constant in the contract is not a valid value of the type. */
export function constantProblem(
  written: Scalar,
  type: ValueType,
  reading: Reading<Value> = readConstant(written, type),
): string | undefined {
  const { name } = type;
  // Require quotes, because YAML has already turned an unquoted 1.10 into 1.1.
  if (typeof written !== 'string' && (name === 'text' || name === 'version')) {
    const other = name === 'text' ? `, or set "type: ${typeof written}"` : '';
    return `Expected ${TYPE_NOUNS[name]}, but YAML reads this as a ${typeof written}. Put it in quotes${other}.`;
  }
  return 'advice' in reading ? `Expected ${TYPE_NOUNS[name]}, but found ${JSON.stringify(written)}.` : undefined;
}

function checkConstants(field: Field, type: ValueType, report: ReportProblem): void {
  const check = (written: Scalar | null | undefined, isRead: boolean, ...keys: RulePath): void => {
    if (written === null || written === undefined) return;
    const problem = constantProblem(written, type, isRead ? readAs(written, type, CONSTANT_ORIGIN) : undefined);
    if (problem) report(problem, ...keys);
  };
  for (const [text, value] of Object.entries(field.map ?? {})) check(value, true, 'map', text);
  check(field.value, true, 'value');
  field.oneOf?.forEach((value, index) => check(value, false, 'oneOf', index));
  const [min, max] = (['minValue', 'maxValue'] as const).map((key) => {
    const written = field[key];
    check(written, false, key);
    const reading = written === undefined || constantProblem(written, type) ? undefined : readConstant(written, type);
    return reading && 'value' in reading ? reading.value : undefined;
  });
  if (min !== undefined && max !== undefined && compareValues(min, max, type) > 0) {
    report('"maxValue" is below "minValue", so the field can never hold.', 'maxValue');
  }
}

function checkDefault(
  { default: fallback, many, type: declared }: Field,
  type: ValueType,
  report: ReportProblem,
): void {
  if (fallback === undefined || fallback === null) return;
  if (Array.isArray(fallback) && !many) return report('A list as "default" needs "many: true".', 'default');
  for (const written of [fallback].flat()) {
    if (typeof written === 'object') {
      if (type.name !== 'money') report('An amount with a currency needs "type: money".', 'default');
    } else if (type.name === 'money' && type.currency === undefined) {
      report('Write the default as { amount, currency }, or set "currency".', 'default');
    } else if (declared !== undefined) {
      const problem = constantProblem(written, type);
      if (problem) report(problem, 'default');
    }
  }
}
