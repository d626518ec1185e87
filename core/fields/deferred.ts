// Computes the fields that depend on a followed page or on a multi-page list, after the run has read all pages.
import { definitionsOf, type FieldPlan, fieldsIn, partsOf } from '../contract/plan';
import type { Config } from '../contract/schema';
import { Refusal } from '../errors';
import { withoutAllowed } from '../findings/findings';
import { mergeRepeats } from '../findings/repeats';
import { parse } from '../parse/parse';
import type { Fields, FieldValue, Finding } from '../result';
import { PageText } from '../text/page-text';
import { Extraction } from './extraction';
import { readField } from './fields';
import type { RecordScope } from './group';
import { pathIn } from './scope';
import { failureIn, resultOf, type Trace } from './trace';

const EMPTY_RANGE = { start: 0, end: 0 };

/** A record or group of the result, with a scope that has its path. */
interface ResultRecord {
  values: Fields;
  scope: RecordScope & { earlier: Trace[] };
}

/** Writes the deferred values into `fields`, and returns their findings. `url` is the base for relative URLs. */
export function computeDeferred(
  config: Config,
  fields: Fields,
  { now, url }: { now: string; url?: string },
): Finding[] {
  if (!hasDeferredField(config.fields)) return [];
  const document = parse('', { parser: 'auto', scripting: false });
  const page = new PageText(document, { ...config.text, root: undefined }, url);
  const extraction = new Extraction(page, config, { now, hasReplacements: false, isOnlyPage: true });
  const top = resultRecordOf(fields, '');
  extraction.top = top.scope.earlier;
  try {
    computeIn(extraction, config.fields, [top]);
  } catch (error) {
    if (error instanceof Refusal) return [error.finding];
    throw error;
  }
  const findings = withoutAllowed(extraction.takeFindings(), config.allow);
  return mergeRepeats(findings.map(({ range: _range, ...finding }) => finding));
}

function hasDeferredField(fields: readonly FieldPlan[]): boolean {
  return fields.some((field) => field.waitsFor !== undefined || hasDeferredChild(field));
}

function computeIn(extraction: Extraction, fields: readonly FieldPlan[], records: readonly ResultRecord[]): void {
  for (const field of fields) {
    const { name } = field;
    // A field with parts is deferred only in a single-page run, and that page has already computed the field.
    const shouldCompute = field.waitsFor && definitionsOf(field).every((each) => partsOf(each).length === 0);
    const traces = shouldCompute
      ? readField(
          extraction,
          { ...field, waitsFor: undefined },
          records.map(({ scope }) => scope),
        )
      : undefined;
    traces?.forEach((trace, index) => (records[index]!.values[name] = resultOf(trace)));
    const inner = records.map(({ values, scope }) =>
      hasDeferredChild(field) ? resultRecordsIn(values[name], pathIn(scope, name)) : [],
    );
    if (hasDeferredChild(field)) computeIn(extraction, fieldsIn(field), inner.flat());
    records.forEach(({ values, scope }, index) => {
      const failed = [traces?.[index] ?? [], ...inner[index]!.map((each) => each.scope.earlier)]
        .flat()
        .flatMap((each) => failureIn(each) ?? [])[0];
      scope.earlier.push(traceOfValue(field, scope, values[name] ?? null, failed?.message));
    });
  }
}

function hasDeferredChild(field: FieldPlan): boolean {
  return hasDeferredField(fieldsIn(field));
}

function resultRecordsIn(value: FieldValue | undefined, path: string): ResultRecord[] {
  if (Array.isArray(value)) return value.flatMap((record, index) => resultRecordsIn(record, `${path}[${index}]`));
  return value && typeof value === 'object' ? [resultRecordOf(value, path)] : [];
}

function resultRecordOf(values: Fields, path: string): ResultRecord {
  return { values, scope: { path, range: EMPTY_RANGE, anchor: EMPTY_RANGE, own: [], earlier: [] } };
}

/** Wraps a value of the result in a trace, so that an expression can use the value as an input. */
function traceOfValue(
  { name, rule }: FieldPlan,
  scope: RecordScope,
  value: FieldValue,
  message: string | undefined,
): Trace {
  const state = message === undefined ? 'absent' : 'failed';
  return {
    kind: 'value',
    name,
    rule,
    path: pathIn(scope, name),
    state,
    isFound: true,
    many: false,
    items: [],
    fallback: value,
    message,
  };
}
