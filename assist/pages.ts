// What explain, shrink, audit and sanitize are given, and the questions that they all ask of it.
import { analyse, type Analysis, type Given, type Input } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import type { Edit } from '../core/contract/contract-error';
import { innerTraces, type Trace } from '../core/fields/trace';
import { errorsOf, type Finding, type Result } from '../core/result';

export interface Page {
  /** What reports call it. */
  name: string;
  input: Input;
  given: Given;
}

export interface Fixture extends Page {
  isRecorded: boolean;
  /** Whether a result meets the fixture's expectation. */
  isExpected(result: Result): boolean;
}

/** A change to the contract that has been checked against its fixtures. */
export interface Repair {
  title: string;
  /** Of the contract's source. */
  edits: Edit[];
  /** Fixtures that record a failure which this changes, so that their expectations must be updated. */
  updates: string[];
}

export type OnProgress = (done: number, total: number) => void;

export function analysePage({ input, given }: Page, contract: Contract): Analysis {
  return analyse(input, contract, given);
}

/** The status, and which rules fail with which codes. */
export function verdictOf(result: Result): string {
  const errors = errorsOf(result).map(({ code, rule }) => `${code} ${rule ?? ''}`);
  return [result.status, ...new Set(errors.toSorted())].join('\n');
}

/** Every field of every record, each before the fields or parts that it holds. */
export function allTraces(traces: readonly Trace[] = []): Trace[] {
  return traces.flatMap((trace) => [trace, ...allTraces(innerTraces(trace))]);
}

/** The fixtures whose expectations a revised contract no longer meets. */
export function upsetBy(revised: Contract, fixtures: readonly Fixture[]): Fixture[] {
  return fixtures.filter((fixture) => !fixture.isExpected(analysePage(fixture, revised).result));
}

/** A rule that fails in every record need only fail in one. */
export function firstErrorsOf(result: Result): Finding[] {
  const firsts = new Map<string, Finding>();
  for (const finding of errorsOf(result)) {
    const key = `${finding.code} ${finding.rule}`;
    if (!firsts.has(key)) firsts.set(key, finding);
  }
  return [...firsts.values()];
}
