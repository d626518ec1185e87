// Reads `compute` fields, and collects the inputs of an expression.
import { inheritedTop, usedFields, usedTopFields } from '../contract/field-expressions';
import type { Computation, ComputeSource, ValuePlan } from '../contract/plan';
import { evaluateEach } from '../expressions/evaluate';
import type { Range } from '../range';
import type { Fields, FieldValue } from '../result';
import { type Content, normalizeLines } from './content';
import { isEmptyArray } from './empty-array';
import type { Extraction } from './extraction';
import type { RecordScope } from './group';
import { type FieldProblem, fieldProblem, type Lookup, mergeLookups } from './lookup';
import type { ReadField } from './scope';
import { readParts } from './template';
import { failureIn, type Input, resultOf, type Trace, type ValueTrace } from './trace';
import { absentTrace, traceValues } from './value';

const MAX_PREVIEW_LENGTH = 80;

/** The outcome of an expression in one record. If `failedInput` is set, the expression was not run. */
export interface Outcome {
  inputs: Input[];
  /** The range of the first input in the page, or else the record's anchor. */
  range: Range;
  failedInput?: Trace;
  result?: FieldValue;
  failure?: FieldProblem;
}

/**
 * One record to evaluate an expression on, with the traces that the expression's names may refer to. A later trace
 * shadows an earlier trace of the same name.
 */
interface RecordToEvaluate {
  anchor: Range;
  traces: readonly Trace[];
  isSkipped?: boolean;
}

/** Runs the expression for all subjects at once. */
export function evaluateForRecords(
  extraction: Extraction,
  computation: Computation,
  records: readonly RecordToEvaluate[],
  partNames: readonly string[] = [],
): Outcome[] {
  const { expression, rule } = computation;
  const usedNames = [...new Set(expression.names.map(({ name }) => name))];
  const visibleNames = [...partNames, ...usedFields(computation)];
  const ownNames = usedNames.filter((name) => visibleNames.includes(name));
  const { vars } = extraction.config;
  const variables = usedNames
    .filter((name) => name !== 'top' && !visibleNames.includes(name) && Object.hasOwn(vars, name))
    .map((name): Input => ({ name, value: vars[name]! }));
  const topNames = visibleNames.includes('top') ? [] : usedTopFields(computation);
  const inherited = inheritedTop(extraction.config) ?? {};
  const top = extraction.top
    .filter(({ name }) => topNames.includes(name))
    .map((trace): Input => {
      const { name } = trace;
      return Object.hasOwn(inherited, name) ? { name, value: inherited[name]! } : inputOf(trace);
    });
  const topInputs = top.map((input) => ({ ...input, name: `top.${input.name}` }));
  const [failedTop] = top.flatMap(({ trace }) => (trace && failureIn(trace)) ?? []);
  if (failedTop?.range) extraction.pageRanges.add(failedTop.range);

  const ownInputs = records.map(({ traces }) =>
    ownNames.map((name) => inputOf(traces.findLast((trace) => trace.name === name)!)),
  );
  const outcomes = ownInputs.map((own, index): Outcome => ({
    inputs: [...own, ...topInputs, ...variables],
    range: firstRangeIn(own.map(({ trace }) => trace)) ?? records[index]!.anchor,
    failedInput: own.flatMap(({ trace }) => failureIn(trace) ?? [])[0] ?? failedTop,
  }));
  const validIndexes = [...outcomes.keys()].filter(
    (index) => !outcomes[index]!.failedInput && !records[index]!.isSkipped,
  );
  const shared = { top: fieldsFrom(top), ...fieldsFrom(variables) };
  const environment = { now: extraction.pageContext.now, shared, rule };
  evaluateEach(
    expression,
    environment,
    validIndexes.map((index) => fieldsFrom(ownInputs[index]!)),
  ).forEach((evaluation, position) => {
    const outcome = outcomes[validIndexes[position]!]!;
    if ('value' in evaluation) return void (outcome.result = evaluation.value);
    const inputs = outcome.inputs.map(({ name, value }): [string, string] => [name, jsonPreview(value)]);
    outcome.failure = fieldProblem('expression-failed', { problem: evaluation.problem, inputs }, outcome.range, rule);
  });
  return outcomes;
}

/** Returns the field's trace in each scope. */
export function readComputed(
  extraction: Extraction,
  field: ValuePlan,
  source: ComputeSource,
  scopes: readonly RecordScope[],
  read: ReadField,
): ValueTrace[] {
  const partsByScope = readParts(extraction, field, source.parts, scopes, read);
  const failedParts = partsByScope.map((parts) => parts.flatMap((part) => failureIn(part) ?? [])[0]);
  const records = partsByScope.map((parts, index): RecordToEvaluate => {
    const { anchor, earlier = [] } = scopes[index]!;
    // An optional field has no value if one of its required parts is absent.
    const lacksRequiredPart =
      field.isOptional &&
      parts.some(({ state }, position) => state === 'absent' && !source.parts[position]!.isOptional);
    return {
      anchor,
      traces: parts[0] ? [...earlier, ...parts] : earlier,
      isSkipped: lacksRequiredPart || !!failedParts[index],
    };
  });
  const outcomes = evaluateForRecords(
    extraction,
    source,
    records,
    source.parts.map(({ name }) => name),
  );
  const failedInputs = outcomes.map(({ failedInput }, index) => failedParts[index] ?? failedInput);
  const validIndexes = [...scopes.keys()].filter((index) => !failedInputs[index]);
  const traces = traceValues(
    extraction,
    field,
    validIndexes.map((index) => scopes[index]!),
    validIndexes.map((index) => contentsOf(field, source, outcomes[index]!)),
    (position) => {
      const { result = null, range } = outcomes[validIndexes[position]!]!;
      return { reason: `the expression gives ${jsonPreview(result)}. If that is right, set "optional: true".`, range };
    },
    validIndexes.map((index) => isEmptyArray(outcomes[index]!.result)),
  ).values();

  return outcomes.map(({ inputs, result }, index): ValueTrace => {
    const failed = failedInputs[index];
    // The failed input has already reported the error, so the error is not reported again.
    const trace: ValueTrace = failed
      ? {
          ...(absentTrace(field, scopes[index]!) as ValueTrace),
          state: failed.state === 'missing' ? 'missing' : 'failed',
          message: failed.message,
          problem: failed.problem,
          range: failed.range,
        }
      : traces.next().value!;
    trace.isFound = failed
      ? failed.isFound
      : trace.isFound &&
        (trace.state === 'failed' || inputs.some((input) => input.trace?.isFound && !input.name.startsWith('top.')));
    trace.parts = [];
    trace.computed = { inputs, parts: partsByScope[index]!, result };
    return trace;
  });
}

export function jsonPreview(value: unknown): string {
  const json = JSON.stringify(value);
  return json.length > MAX_PREVIEW_LENGTH ? `${json.slice(0, MAX_PREVIEW_LENGTH).toWellFormed()}…` : json;
}

function inputOf(trace: Trace): Required<Input> {
  return { name: trace.name, value: resultOf(trace), trace };
}

function fieldsFrom(inputs: readonly Input[]): Fields {
  const fields: Fields = {};
  for (const { name, value } of inputs) fields[name] = value;
  return fields;
}

function firstRangeIn(traces: readonly Trace[]): Range | undefined {
  for (const trace of traces) {
    const range = (trace.kind === 'value' ? trace.items : trace.records)[0]?.range;
    if (range) return range;
  }
  return undefined;
}

/** Converts an expression's result to texts. As with a `json` path, each item of an array is a separate match. */
function contentsOf(
  field: ValuePlan,
  source: ComputeSource,
  { result = null, failure: problem, range }: Outcome,
): Lookup<Content> {
  if (result === null) return { found: [], failure: problem };
  const origin = 'data';
  if (source.asJson) return { found: [{ text: JSON.stringify(result), range, origin }] };
  const contentOf = (item: FieldValue): Lookup<Content> => {
    if (typeof item === 'number') return { found: [{ text: String(item), range, origin, number: item }] };
    if (typeof item !== 'object' || item === null) {
      const text = normalizeLines(String(item ?? ''));
      return { found: text ? [{ text, range, origin }] : [] };
    }
    const { amount, currency } = item as Fields;
    if (field.type.name === 'money' && typeof amount === 'number' && typeof currency === 'string')
      return { found: [{ text: String(amount), range, origin, number: amount, currency }] };
    return {
      found: [],
      failure: fieldProblem('wrong-shape', { expected: 'value', found: jsonPreview(item) }, range, source.rule),
    };
  };
  return Array.isArray(result) ? mergeLookups(result.map(contentOf)) : contentOf(result);
}
