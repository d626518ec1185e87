// Builds the Fields tab's data for one page: each value with its source range, and the reason if it fails.
import type { TrialAnalysis } from '../../assist/edits/trial';
import { definitionsOf, fieldAt, type FieldPlan } from '../../core/contract/plan';
import type { Input, Trace, TraceItem } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import { expandRepeats } from '../../core/findings/repeats';
import type { Range } from '../../core/range';
import { errorsOf, type Fields, type FieldValue, type Finding } from '../../core/result';
import type { Money } from '../../core/types/reading';
import { plural } from '../../core/wording';
import { type Positions, rangeIn } from '../lsp';
import type { FieldView, RecordView, ValueView } from '../protocol';

/** The tab shows this many records or values from the start, plus up to this many later ones that fail. */
export const MAX_SHOWN = 500;
const MAX_INPUT_LENGTH = 80;

/** The extra information for a page that is part of a run over several pages. */
interface RunContext {
  /** Set unless the page is the previewed page. */
  uri?: string;
  /** The run's errors about this page, such as a key that an earlier page has too. */
  errors?: readonly Finding[];
  /** Returns the view of a field that follows a link, or undefined for any other field. */
  followedView?: (field: Trace) => FieldView | undefined;
  /** Whether any page of the run has failed. */
  hasFailed?: boolean;
}

/** Returns a value as the user sees it: the result, or the original text if it could not be parsed. */
export function formatItem({ value, text }: TraceItem): string {
  return value === null ? text : formatResult(value);
}

export function formatResult(value: FieldValue): string {
  if (isMoney(value)) return `${value.amount} ${value.currency}`;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isMoney(value: FieldValue): value is Money {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  const { amount, currency, ...others } = value as Fields;
  return typeof amount === 'number' && typeof currency === 'string' && Object.keys(others).length === 0;
}

export function fieldViews(
  { findings, trace = [] }: TrialAnalysis,
  plans: FieldPlan[],
  text: Positions,
  { uri, errors: runErrors = [], followedView, hasFailed }: RunContext = {},
): FieldView[] {
  const errors = [...runErrors, ...errorsOf({ findings: expandRepeats(findings) })];
  const problemAt = problemsByPlace(errors, plans);
  // If nothing failed, there is no need to search the later items for failures.
  const candidates = <T>(items: T[]): T[] => (hasFailed || errors[0] ? items : items.slice(0, MAX_SHOWN));
  /** An input is only summarized, because every record may read the same long list. A variable has no source range. */
  const inputViewOf = ({ name, value, trace: own }: Input): FieldView => {
    const place = own && (own.kind === 'value' ? own.items : own.records)[0]?.range;
    const range = place ?? own?.range;
    const shown = Array.isArray(value) ? plural(value.length, 'item') : formatResult(value).slice(0, MAX_INPUT_LENGTH);
    return { name, uri, state: own?.state ?? 'ok', values: [{ text: shown, range: range && rangeIn(text, range) }] };
  };
  const viewOf = (field: Trace): FieldView => {
    const { name, state, message, rule } = field;
    const followed = followedView?.(field);
    if (followed) return followed;
    const parts = field.computed?.inputs.map(inputViewOf);
    const view = {
      name,
      uri,
      state,
      message,
      range: field.range && rangeIn(text, field.range),
      ...(parts?.[0] && { parts }),
    };
    if (field.kind === 'value') {
      if (field.fallback !== undefined) return { ...view, values: [{ text: formatResult(field.fallback) }] };
      const values = candidates(field.items).map((item, index): ValueView => ({
        index,
        text: formatItem(item),
        range: rangeIn(text, item.range),
        problem: item.problem ?? (state === 'ok' ? problemAt(rule, item.range) : undefined),
      }));
      return {
        ...view,
        values: firstAndFailing(values, ({ problem }) => problem !== undefined),
        valueCount: field.items.length,
        ...(field.parts?.[0] && { parts: field.parts.map(viewOf) }),
      };
    }
    if (field.kind === 'group') return { ...view, values: [], group: field.records[0]?.fields.map(viewOf) };
    const records = candidates(field.records).map(({ range, fields }, index): RecordView => ({
      index,
      uri,
      range: rangeIn(text, range),
      problem: problemAt(rule, range),
      fields: fields.map(viewOf),
    }));
    const list = { columns: field.columns, records: shownRecords(records), total: field.records.length };
    return { ...view, values: [], list };
  };
  return trace.map(viewOf);
}

export function shownRecords(records: readonly RecordView[]): RecordView[] {
  return firstAndFailing(records, isFailingRecord);
}

function firstAndFailing<T>(items: readonly T[], fails: (item: T) => boolean): T[] {
  return [...items.slice(0, MAX_SHOWN), ...items.slice(MAX_SHOWN).filter(fails).slice(0, MAX_SHOWN)];
}

/** True if the field, or anything inside it, is marked as failing. */
export function isFailing({ state, values, group = [], list }: FieldView): boolean {
  return (
    state === 'failed' ||
    state === 'missing' ||
    values.some(({ problem }) => problem !== undefined) ||
    group.some(isFailing) ||
    list?.records.some(isFailingRecord) === true
  );
}

function isFailingRecord({ problem, fields }: RecordView): boolean {
  return problem !== undefined || fields.some(isFailing);
}

/**
 * Returns a lookup for errors about a value or record that was itself parsed correctly: a doubt, or a `key` or `order`
 * violation.
 */
function problemsByPlace(
  errors: readonly Finding[],
  plans: FieldPlan[],
): (rule: string, range: Range) => string | undefined {
  const messages = new Map<string, string>();
  const rulesByCause = new Map<string, string[]>();
  for (const error of errors) {
    const cause = `${error.code} ${error.rule}`;
    if (!rulesByCause.has(cause)) rulesByCause.set(cause, rulesMarkedBy(error, plans));
    for (const rule of rulesByCause.get(cause)!) messages.set(`${rule} ${error.range?.start}`, error.message);
  }
  return (rule, { start }) => (messages.size > 0 ? messages.get(`${rule} ${start}`) : undefined);
}

/** Returns the rules of the fields or the list whose value or record may be at the error's range. */
function rulesMarkedBy(error: Finding, plans: FieldPlan[]): string[] {
  const field = error.rule === undefined ? undefined : fieldAt(plans, error.rule);
  if (field?.kind !== 'list') return field ? [field.rule] : [];
  const rulesOf = (name: string | undefined): string[] =>
    field.fields
      .filter((each) => each.name === name)
      .flatMap(definitionsOf)
      .map(({ rule }) => rule);
  if (error.code === 'wrong-order') return rulesOf(field.order?.by);
  // Include the list itself, because a record without a key has no value to mark.
  if (error.code === 'duplicate-key') return [...rulesOf(field.key[0]), field.rule];
  return error.code === 'list-moved' || isDoubt(error) ? [field.rule] : [];
}
