// What it means for a smaller page to fail, or pass, in the same way.
import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../../core/analyse';
import type { Trace, TraceItem } from '../../core/fields/trace';
import { errorsOf, type Finding } from '../../core/result';
import { firstErrorsOf, verdictKeyOf } from '../pages';

/** One record would not show a list's order or keys. */
export const KEPT_RECORDS = 2;
/** A longer value, such as an article's body, need not stay whole. */
const MAX_KEPT_VALUE = 200;

/** The same verdict for the same causes, and no value that the original did not give. */
export function sameWayAs(original: Analysis): (smaller: Analysis) => boolean {
  const verdict = verdictKeyOf(original.result);
  const causes = firstErrorsOf(original.result).map(causeOf);
  return ({ result, trace = [] }) => {
    if (verdictKeyOf(result) !== verdict) return false;
    const found = new Set(errorsOf(result).map(causeOf));
    return causes.every((cause) => found.has(cause)) && arePartOf(trace, original.trace ?? [], KEPT_RECORDS);
  };
}

/** The message less its counts, indexes and line numbers. What it quotes is the cause itself. */
function causeOf({ code, rule, message }: Finding): string {
  const wording = message.replace(/("(?:[^"\\]|\\.)*")|\d+(?: [a-z]+)?/g, (_, quoted?: string) => quoted ?? '#');
  return `${code} ${rule} ${wording}`;
}

function arePartOf(traces: readonly Trace[], originals: readonly Trace[], fewestRecords: number): boolean {
  return originals.every((original, index) => {
    const trace = traces[index];
    if (trace?.state !== original.state || trace.rule !== original.rule) return false;
    if (trace.kind === 'value' && original.kind === 'value') {
      return (
        isSubsequence(trace.items, original.items, isSameItem) && arePartOf(trace.parts ?? [], original.parts ?? [], 1)
      );
    }
    return (
      trace.kind !== 'value' &&
      original.kind !== 'value' &&
      trace.records.length >= Math.min(fewestRecords, original.records.length) &&
      isSubsequence(trace.records, original.records, (a, b) =>
        arePartOf(a.fields, b.fields, trace.kind === 'group' ? fewestRecords : 1),
      )
    );
  });
}

function isSameItem({ value, text }: TraceItem, original: TraceItem): boolean {
  const isSameValue = isDeepStrictEqual(value, original.value);
  if (original.text.length <= MAX_KEPT_VALUE) return text === original.text && isSameValue;
  return isSameValue || JSON.stringify(original.value).length > MAX_KEPT_VALUE;
}

function isSubsequence<T>(some: readonly T[], all: readonly T[], matches: (one: T, original: T) => boolean): boolean {
  let index = 0;
  for (const original of all) if (index < some.length && matches(some[index]!, original)) index++;
  return index === some.length;
}
