import { createContext, Script } from 'node:vm';
import { lazy } from './memo';
import { Refusal } from './refusal';

const LIMIT_MS = 1000;
/** The work for one timer, in units of about one selector test. */
const BATCH_SIZE = 20_000;
const ADVICE = {
  pattern: 'Avoid nested repetition such as (a+)+.',
  selector: 'Use fewer steps, or > between them.',
  jsonpath: 'Use .. less often, and avoid nested repetition in match() and search().',
};

export interface RunningRule {
  rule: string;
  kind: 'pattern' | 'selector' | 'jsonpath';
}

// A script's timeout is the only way to interrupt a regular expression without leaving the thread.
const runner = lazy(() => ({ script: new Script('work()'), context: createContext({}) }));
let running: RunningRule | undefined;

/**
 * Runs one step of a user's pattern or selector, and refuses the page if it takes over a second.
 * Starting the timer costs about 0.1 ms, so wrap many small steps in one outer call: inner calls only name their rule.
 */
export function withinTimeLimit<T>(step: RunningRule, work: () => T): T {
  const outer = running;
  running = step;
  if (outer) {
    const value = work();
    running = outer;
    return value;
  }
  const { script, context } = runner();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LIMIT_MS }) as T;
  } catch (error) {
    const overflowed = error instanceof RangeError && error.message.includes('call stack');
    if (overflowed || (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw tooSlow(running);
    throw error;
  } finally {
    running = undefined;
    context.work = undefined;
  }
}

/** One step on many items. They share timers by their size, so that many records get more time and a runaway does not. */
export function mapWithinTimeLimit<T, R>(
  step: RunningRule,
  items: readonly T[],
  sizeOf: (item: T) => number,
  work: (item: T) => R,
): R[] {
  const results: R[] = [];
  while (results.length < items.length) {
    withinTimeLimit(step, () => {
      for (let size = 0; size < BATCH_SIZE && results.length < items.length;) {
        const item = items[results.length]!;
        size += sizeOf(item);
        results.push(work(item));
      }
    });
  }
  return results;
}

function tooSlow({ rule, kind }: RunningRule): Refusal {
  return new Refusal('contract-failed', {
    code: `${kind}-timeout`,
    message: `The ${kind} of ${rule} did not finish within ${LIMIT_MS / 1000} s and was stopped. ${ADVICE[kind]}`,
    rule,
  });
}
