// From fields as they are written, once they are known to be valid, to their plan.
import type { Scalar, ValueType } from '../types/reading';
import { readConstant } from '../types/types';
import { normalizeLine } from '../whitespace';
import type { Field, FieldMap } from './field-schema';
import { type FieldNode, fieldTree } from './field-tree';
import type { Constraint, FieldPlan, JsonSource, ListPlan, Rule, Source, Step, ValuePlan } from './plan';
import { entriesOf } from './rule-path';

export function compileFields(fields: FieldMap): FieldPlan[] {
  return fieldTree(fields).map(compileField);
}

export function valueTypeOf({ type: name = 'text', locale = 'en', unit = [], format, timeZone }: Field): ValueType {
  if (name === 'integer' || name === 'number') return { name, locale, units: [unit].flat() };
  return name === 'date' || name === 'datetime' ? { name, locale, format, timeZone } : { name };
}

function compileField(node: FieldNode): FieldPlan {
  const { name, path, rule, parent, field } = node;
  const shared = {
    name,
    path,
    rule,
    parent: parent?.rule,
    message: field.message,
    isOptional: field.optional === true || field.min === 0,
    columns: entriesOf(field.column ?? [], `${rule}.column`),
  };
  return field.fields ? { ...shared, ...listOf(node) } : { ...shared, ...valueOf(node) };
}

type Own<Plan> = Omit<Plan, Exclude<keyof FieldPlan, 'kind' | 'source'>>;

function valueOf(node: FieldNode): Own<ValuePlan> {
  const { pick, many, min = 1, max } = node.field;
  const type = valueTypeOf(node.field);
  return {
    kind: 'value',
    source: sourceOf(node),
    pick,
    steps: stepsOf(node),
    type,
    constraints: constraintsOf(node, type),
    many: many ? { min, max } : undefined,
  };
}

function sourceOf(node: FieldNode): Source {
  const { json, attr } = node.field;
  if (json !== undefined || isInJsonRecord(node)) return jsonSourceOf(node);
  const select = selectOf(node);
  return attr === undefined ? { kind: 'text', select } : { kind: 'attribute', select, attribute: attr };
}

function jsonSourceOf(node: FieldNode): JsonSource {
  const { field, rule, isShort } = node;
  const path = { value: field.json ?? '$', rule: isShort ? rule : `${rule}.json` };
  if (isInJsonRecord(node)) return { kind: 'member', path };
  return { kind: 'json', select: selectOf(node), attribute: field.attr, path };
}

function isInJsonRecord({ parent }: FieldNode): boolean {
  return parent?.field.json !== undefined;
}

function selectOf({ field, rule, isShort }: FieldNode): Rule[] {
  return entriesOf(field.select ?? [], isShort ? rule : `${rule}.select`);
}

function stepsOf({ field: { pattern, map }, rule }: FieldNode): Step[] {
  const steps: Step[] = [];
  if (pattern !== undefined) steps.push({ kind: 'pattern', value: pattern, rule: `${rule}.pattern` });
  if (map) {
    const entries = Object.entries(map).map(([text, value]): [string, Scalar | null] => [normalizeLine(text), value]);
    steps.push({ kind: 'map', value: entries, rule: `${rule}.map` });
  }
  return steps;
}

function constraintsOf({ field, rule }: FieldNode, type: ValueType): Constraint[] {
  const constant = (written: Scalar): Scalar => {
    const reading = readConstant(written, type);
    return 'value' in reading ? reading.value : written;
  };
  const constraints: Constraint[] = [];
  if (field.oneOf) constraints.push({ kind: 'oneOf', value: field.oneOf.map(constant), rule: `${rule}.oneOf` });
  for (const kind of ['minValue', 'maxValue'] as const) {
    if (field[kind] !== undefined) constraints.push({ kind, value: constant(field[kind]), rule: `${rule}.${kind}` });
  }
  if (field.maxAgeDays !== undefined) {
    constraints.push({ kind: 'maxAgeDays', value: field.maxAgeDays, rule: `${rule}.maxAgeDays` });
  }
  return constraints;
}

function listOf(node: FieldNode): Own<ListPlan> {
  const { field, rule, children } = node;
  const { min = 1, max, key = [], order, empty = [] } = field;
  const ordering = children.find(({ name }) => name === order?.by);
  return {
    kind: 'list',
    within: ruleOf(node, 'within'),
    source: recordsOf(node),
    fields: children.map(compileField),
    count: { min, max },
    key: [key].flat(),
    order: order && ordering && { ...order, type: valueTypeOf(ordering.field) },
    empty: empty.map((value, index) => ({ value, rule: `${rule}.empty[${index}]` })),
  };
}

function recordsOf(node: FieldNode): ListPlan['source'] {
  const except = entriesOf(node.field.except ?? [], `${node.rule}.except`);
  const [each, sections, table] = [ruleOf(node, 'each'), ruleOf(node, 'sections'), ruleOf(node, 'table')];
  if (each) return { kind: 'each', selector: each, except };
  if (sections) return { kind: 'sections', selector: sections, except, until: ruleOf(node, 'until') };
  if (table) return { kind: 'table', selector: table, except, headerRows: node.field.headerRows };
  return jsonSourceOf(node);
}

function ruleOf({ field, rule }: FieldNode, key: 'within' | 'each' | 'sections' | 'table' | 'until'): Rule | undefined {
  const value = field[key];
  return value === undefined ? undefined : { value, rule: `${rule}.${key}` };
}
