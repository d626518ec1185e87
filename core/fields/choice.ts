// Reads a field that has several definitions under `either`.
import type { ChoicePlan } from '../contract/plan';
import type { Range } from '../range';
import type { Extraction } from './extraction';
import { fieldProblem } from './lookup';
import type { ReadField, Scope } from './scope';
import { failureIn, type Trace } from './trace';

const MAX_REASONS = 4;

/** Returns, for each scope, the trace of the definition that is used there. */
export function readChoices(
  extraction: Extraction,
  choice: ChoicePlan,
  scopes: readonly Scope[],
  read: ReadField,
): Trace[] {
  // For each scope, the traces of the definitions that were tried on it.
  const attempts = scopes.map((): Trace[] => []);
  const forks: Extraction[] = [];
  let pending = [...scopes.keys()];
  for (const definition of choice.definitions) {
    if (pending.length === 0) break;
    const fork = extraction.fork();
    const field = { ...definition, message: definition.message ?? choice.message };
    const traces = read(
      fork,
      field,
      pending.map((index) => scopes[index]!),
    );
    pending.forEach((index, position) => attempts[index]!.push(traces[position]!));
    pending = pending.filter((_, position) => !hasValue(traces[position]!));
    forks.push(fork);
  }
  const chosenIndexes = attempts.map(chosenIndex);
  forks.forEach((fork, position) => {
    const unusedPaths = attempts.flatMap((traces, index) =>
      chosenIndexes[index] === position ? [] : (traces[position]?.path ?? []),
    );
    extraction.adopt(fork, new Set(unusedPaths));
  });

  return attempts.map((traces, index) => {
    const position = chosenIndexes[index]!;
    const trace = traces[position];
    if (!trace) return notFoundTrace(extraction, choice, traces, scopes[index]!);
    if (position > 0 && trace.state !== 'absent') {
      const range = firstRangeOf(trace) ?? scopes[index]!.anchor;
      const { rule } = choice.definitions[position]!;
      extraction.report(
        choice,
        trace.path,
        fieldProblem('alternative-used', { key: 'either', number: position + 1 }, range, rule),
      );
    }
    return trace;
  });
}

/** A constant counts as a value, although it is not found on the page. */
function hasValue(trace: Trace): boolean {
  return trace.isFound || (trace.kind === 'value' && trace.state === 'ok');
}

/**
 * Returns the index of the first definition that found a value, or else of the first that is confirmed empty, or else
 * of the first that did not fail. Returns -1 if there is none.
 */
function chosenIndex(traces: readonly Trace[]): number {
  const tests = [hasValue, ({ state }: Trace) => state === 'empty', (trace: Trace) => !failureIn(trace)];
  return tests.map((test) => traces.findIndex(test)).find((index) => index >= 0) ?? -1;
}

function firstRangeOf(trace: Trace): Range | undefined {
  return (trace.kind === 'value' ? trace.items : trace.records)[0]?.range;
}

function notFoundTrace(extraction: Extraction, choice: ChoicePlan, traces: readonly Trace[], scope: Scope): Trace {
  const { message: _message, problem: _problem, range: _range, ...first } = traces[0]!;
  const empty: Trace = first.kind === 'value' ? { ...first, items: [] } : { ...first, records: [] };
  if (choice.isOptional) return { ...empty, state: 'absent' };
  const failures = traces.flatMap((trace) => failureIn(trace) ?? []);
  const definitions = failures.slice(0, MAX_REASONS).map(({ problem = '', path }) => {
    const innerPath = path.slice(first.path.length).replace(/^\./, '');
    return innerPath ? `${innerPath}: ${problem}` : problem;
  });
  const code = first.kind === 'list' ? 'missing-records' : 'missing-field';
  const missing = fieldProblem(code, { definitions }, failures[0]?.range ?? scope.anchor);
  return { ...empty, state: 'missing', ...extraction.fail(choice, first.path, missing) };
}
