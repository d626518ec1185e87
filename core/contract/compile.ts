// Compiles validated fields, as written in the contract, into their plan (see plan.ts).
import { type Expression, parseExpressionCached } from '../expressions/syntax';
import type { InputConfig } from '../parse/input/accept';
import type { FieldValue } from '../result';
import type { Scalar, ValueType } from '../types/reading';
import { readConstant } from '../types/types';
import { markListInputs, markDeferredFields } from './field-expressions';
import { type FieldType, keysWhere, stepNamed, type WrittenCondition } from './field-keys';
import type { Field, FieldMap } from './field-schema';
import { definitionNodes, type FieldNode, fieldTree } from './field-tree';
import { piecesOfTemplate } from './placeholders';
import { nextLinkNode, nextPlanOf } from './request-plan';
import type { WrittenNext } from './request-schema';
import type {
  ChoicePlan,
  Computation,
  Condition,
  Constraint,
  Definition,
  FieldPlan,
  JsonSource,
  ListPlan,
  NextPlan,
  Rule,
  Source,
  Step,
  ValuePlan,
} from './plan';
import { entriesOf, formatPath } from './rule-path';

const STEP_KEYS = keysWhere(({ step }) => step);

export function compileFields(fields: FieldMap, format: InputConfig['format'] = 'html'): FieldPlan[] {
  const plans = fieldTree(fields, format).map((node) => compileField(node));
  markDeferredFields(plans);
  markListInputs(plans);
  return plans;
}

export function compileNext(written: WrittenNext, format: InputConfig['format']): NextPlan {
  const link = nextLinkNode(written, format);
  return nextPlanOf(written, link && (compileField(link) as ValuePlan));
}

export function valueTypeOf(field: Field): ValueType {
  const { type: name = typeOfConstant(field.value), locale = 'en', format, year, timeZone, query } = field;
  const units = [field.unit ?? []].flat();
  switch (name) {
    case 'integer':
    case 'number':
      return { name, locale, units };
    case 'money':
      return { name, locale, units, currency: field.currency?.toUpperCase() };
    case 'duration':
      return { name, unit: units[0] };
    case 'date':
    case 'datetime':
      return { name, locale, formats: format === undefined ? undefined : [format].flat(), year, timeZone };
    case 'version':
      return { name, suffix: field.suffix };
    case 'url':
      return { name, query: query === undefined ? undefined : [query].flat() };
    default:
      return { name };
  }
}

function typeOfConstant(value: Field['value']): FieldType {
  return typeof value === 'number' ? 'number' : typeof value === 'boolean' ? 'boolean' : 'text';
}

function compileField(node: FieldNode, inheritedAllow: readonly string[] = []): FieldPlan {
  const { name, path, rule, parent, field } = node;
  if (field.follow !== undefined) {
    const constant = compileField({ ...node, field: { value: null } }) as ValuePlan;
    return {
      ...constant,
      follow: {
        link: field.follow,
        contract: ruleOf(node, 'contract')!,
        mayBeGone: field.optional === true,
        isOnce: field.once === true,
      },
    };
  }
  if (node.sides) return compileDocumentField(node, inheritedAllow);
  const allow = inheritedAllow.concat(field.allow ?? []);
  const children = node.children.map((child) => compileField(child, allow));
  const shared = {
    name,
    path,
    rule,
    parent: parent?.rule,
    message: field.message,
    allow,
    isOptional: field.optional === true || field.min === 0 || field.default !== undefined || field.value === null,
    fallback: fallbackOf(field),
  };
  if (node.kind === 'choice') return { ...shared, kind: 'choice', definitions: children as ChoicePlan['definitions'] };
  const scoped = {
    ...shared,
    columns: entriesOf(field.column ?? [], `${rule}.column`),
    labels: entriesOf(field.label ?? [], `${rule}.label`),
    preceding: ruleOf(node, 'preceding'),
  };
  if (node.kind === 'value') return { ...scoped, ...compileValue(node, children) };
  if (node.kind === 'list') return { ...scoped, ...compileList(node, children) };
  const source = { kind: 'element', select: selectOf(node) } as const;
  return { ...scoped, kind: 'group', source, pick: field.pick, fields: children };
}

function compileDocumentField({ field, sides }: FieldNode, inheritedAllow: readonly string[]): FieldPlan {
  const { format, text: textNode, inner, isWhole } = sides!;
  const definitions = inner.map((node) => compileField(node, inheritedAllow) as Definition);
  const { name, path, rule, parent, allow, isOptional } = definitions[0]!;
  const text = compileField(textNode, allow) as ValuePlan;
  if (text.source.kind === 'compute') text.source.asJson = field.parse === undefined;
  for (const definition of definitions) definition.document = { format, text, isWhole };
  const [first, second] = definitions;
  if (!second) return first!;
  return {
    kind: 'choice',
    name,
    path,
    rule,
    parent,
    allow,
    isOptional,
    definitions: [first!, second],
    isByShape: true,
  };
}

type KindSpecific<Plan> = Omit<Plan, Exclude<keyof Definition, 'kind' | 'source'>>;

function compileValue(node: FieldNode, parts: FieldPlan[]): KindSpecific<ValuePlan> {
  const { pick, many, min = 1, max, global, unique, secret } = node.field;
  const [type, steps] = [valueTypeOf(node.field), stepsOf(node)];
  return {
    kind: 'value',
    source: sourceOf(node, parts),
    pick,
    ...steps,
    isGlobal: global,
    isUnique: unique,
    isSecret: secret,
    keepsSpaces: many && node.path.at(-2) === 'parts' && type.name === 'text' && steps.steps.length === 0,
    type,
    constraints: constraintsOf(node, type),
    many: many ? { min, max } : undefined,
    partOf: node.template && valueTypeOf(node.template.field).name,
  };
}

function constantOf(written: Scalar, type: ValueType): Scalar {
  const reading = readConstant(written, type);
  return 'value' in reading ? reading.value : written;
}

function fallbackOf(field: Field): FieldValue | undefined {
  const { default: fallback, many } = field;
  if (fallback === undefined || fallback === null) return fallback;
  const type = valueTypeOf(field);
  const values = [fallback].flat().map((written): FieldValue => {
    if (typeof written === 'object') return { ...written, currency: written.currency.toUpperCase() };
    const value = field.type === undefined ? written : constantOf(written, type);
    return type.name === 'money' ? { amount: value, currency: type.currency! } : value;
  });
  return many ? values : values[0];
}

function sourceOf(node: FieldNode, parts: FieldPlan[]): Source {
  const { value, template, compute, json, ld, attr } = node.field;
  if (value !== undefined) return { kind: 'constant', value };
  if (template !== undefined) return { kind: 'template', pieces: piecesOfTemplate(template), parts };
  if (compute !== undefined)
    return { kind: 'compute', ...computationOf(node, 'compute', compute, node.earlier()), parts, asJson: false };
  if ((json ?? ld) !== undefined || node.scope === 'json' || node.scope === 'ld') return jsonSourceOf(node);
  const select = selectOf(node);
  return attr === undefined ? { kind: 'text', select } : { kind: 'attribute', select, attributes: [attr].flat() };
}

function computationOf(node: FieldNode, key: string, code: string, fieldNames: string[]): Computation {
  return {
    rule: `${node.rule}.${key}`,
    expression: parseExpressionCached(code) as Expression,
    fieldNames,
    topNames: node.top(),
  };
}

function jsonSourceOf(node: FieldNode): JsonSource {
  const { field, rule, isShort, scope } = node;
  const pathAt = (key: string, value: string): Rule => ({ value, rule: isShort ? rule : `${rule}.${key}` });
  if (field.ld !== undefined || (scope === 'ld' && field.json === undefined)) {
    const properties = field.ld?.split('.') ?? [];
    const nodeType = scope === 'ld' ? undefined : properties.shift();
    return { kind: 'ld', path: pathAt('ld', field.ld ?? ''), nodeType, properties };
  }
  const path = pathAt('json', field.json ?? '$');
  if (scope === 'json' || scope === 'ld') return { kind: 'member', path };
  return { kind: 'json', select: selectOf(node), attributes: [field.attr ?? []].flat(), after: field.after, path };
}

function selectOf({ field, rule, isShort }: FieldNode): Rule[] {
  return entriesOf(field.select ?? [], isShort ? rule : `${rule}.select`);
}

function stepsOf({ field, rule }: FieldNode): Pick<ValuePlan, 'steps' | 'writtenSteps'> {
  const steps = STEP_KEYS.flatMap((kind): Step[] => {
    const value = field[kind];
    if (value === undefined) return [];
    if (!stepNamed(kind).isRepeated || !Array.isArray(value)) return [{ kind, value, rule: `${rule}.${kind}` }];
    return value.map((entry, index) => ({ kind, value: entry, rule: `${rule}.${kind}[${index}]` }));
  });
  const keys = Object.keys(field);
  const written = steps.toSorted((a, b) => keys.indexOf(a.kind) - keys.indexOf(b.kind));
  return written.every((step, index) => step === steps[index]) ? { steps } : { steps, writtenSteps: written };
}

function constraintsOf({ field, rule }: FieldNode, type: ValueType): Constraint[] {
  const constant = (written: Scalar): Scalar => constantOf(written, type);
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

function compileList(node: FieldNode, fields: FieldPlan[]): KindSpecific<ListPlan> {
  const { field, rule, isNested } = node;
  const { min = 1, max, key = [], order, empty = [], where } = field;
  return {
    kind: 'list',
    isNested,
    within: ruleOf(node, 'within'),
    source: recordSourceOf(node),
    fields,
    where: conditionsOf(node),
    filter:
      typeof where === 'string'
        ? computationOf(
            node,
            'where',
            where,
            fields.map(({ name }) => name),
          )
        : undefined,
    isUnique: field.unique,
    count: { min, max },
    total: ruleOf(node, 'count'),
    key: [key].flat(),
    order: order && { ...order, type: typeOfChild(node, order.by) },
    empty: empty.map((value, index) => ({ value, rule: `${rule}.empty[${index}]` })),
  };
}

function typeOfChild({ children }: FieldNode, name: string): ValueType {
  const [definition] = children.filter((child) => child.name === name).flatMap(definitionNodes);
  return valueTypeOf(definition!.field);
}

/** Splits one entry of `where` into its tests. The values are not yet converted to the field's type. */
export function conditionParts(written: WrittenCondition, isNegated = false): Pick<Condition, 'test' | 'isNegated'>[] {
  if (written === null || typeof written !== 'object' || Array.isArray(written)) {
    return [{ test: { values: [written].flat() }, isNegated }];
  }
  const own = written.pattern === undefined ? [] : [{ test: { pattern: written.pattern }, isNegated }];
  return written.not === undefined ? own : [...own, ...conditionParts(written.not, true)];
}

function conditionsOf(node: FieldNode): Condition[] {
  const { where } = node.field;
  return Object.entries(typeof where === 'object' ? where : {}).flatMap(([name, written]) => {
    const rule = formatPath([...node.path, 'where', name]);
    const typed = (value: Scalar | null): Scalar | null =>
      value === null ? null : constantOf(value, typeOfChild(node, name));
    return conditionParts(written).map(({ test, isNegated }) => ({
      name,
      rule,
      test: 'values' in test ? { values: test.values.map(typed) } : test,
      isNegated,
    }));
  });
}

function recordSourceOf(node: FieldNode): ListPlan['source'] {
  const { except: exceptions = [], lead, headerRows } = node.field;
  const except = entriesOf(exceptions, `${node.rule}.except`);
  const [each, sections, table] = [ruleOf(node, 'each'), ruleOf(node, 'sections'), ruleOf(node, 'table')];
  if (each) return { kind: 'each', selector: each, except };
  if (sections)
    return { kind: 'sections', selector: sections, except, until: ruleOf(node, 'until'), hasLead: lead === true };
  if (table) return { kind: 'table', selector: table, except, headerRows };
  return jsonSourceOf(node);
}

type RuleKey = 'preceding' | 'within' | 'each' | 'sections' | 'table' | 'until' | 'count' | 'contract';

function ruleOf({ field, rule }: FieldNode, key: RuleKey): Rule | undefined {
  const value = field[key];
  return value === undefined ? undefined : { value, rule: `${rule}.${key}` };
}
