// Stops a user's pattern, selector or JSONPath that runs for too long.
import { createContext, Script } from 'node:vm';
import { lazy } from './memo';
import { Refusal } from './errors';
import { finding } from './findings/findings';

/** The limit is on processor time, so waiting on a busy or suspended machine does not count. */
const LIMIT_MS = 1000;
/** The timer runs a little longer than the limit, so that one attempt is enough on an idle machine. */
const TIMER_MARGIN = 1.2;
/**
 * Caps how much longer the next attempt's timer is. Otherwise one pause of the machine would give a runaway pattern a
 * very long timer.
 */
const MAX_TIMER_GROWTH = 3;
/** How much work shares one timer, in units of about one selector test. */
const BATCH_SIZE = 20_000;

export interface RunningRule {
  rule: string;
  kind: 'pattern' | 'selector' | 'jsonpath' | 'expression';
  /** Extra time beyond the limit, for a step that may have to scan a huge page. */
  extraMs?: number;
}

// A script's timeout is the only way to interrupt a regular expression without leaving the thread.
const runner = lazy(() => ({ script: new Script('work()'), context: createContext({}) }));
let running: RunningRule | undefined;

/**
 * Runs one step of a user's pattern or selector, and throws a `Refusal` if it takes over a second of processor time.
 * Starting the timer costs about 0.1 ms, so wrap many small steps in one outer call. A nested call starts no timer, and
 * only records which rule is running. `work` may be interrupted at any point and run again, so it must return its
 * result and leave no state half updated.
 */
export function withinTimeLimit<T>(step: RunningRule, work: () => T): T {
  const outer = running;
  if (outer) {
    running = step;
    const value = work();
    running = outer;
    return value;
  }
  for (let timerMs = LIMIT_MS * TIMER_MARGIN + (step.extraMs ?? 0); ;) {
    const startMs = cpuTimeMs();
    const outcome = runTimed(step, work, timerMs);
    if ('value' in outcome) return outcome.value;
    const usedMs = Math.min(cpuTimeMs() - startMs, timerMs);
    const limitMs = LIMIT_MS + (outcome.stopped.extraMs ?? 0);
    if (usedMs >= limitMs) throw timeoutRefusal(outcome.stopped);
    timerMs *= Math.min(MAX_TIMER_GROWTH, (limitMs * TIMER_MARGIN) / usedMs);
  }
}

/**
 * Runs one step on many items. The items are batched by size, with one timer per batch, so that a long list gets more
 * time but a runaway pattern does not.
 */
export function mapWithinTimeLimit<T, R>(
  step: RunningRule,
  items: readonly T[],
  sizeOf: (item: T) => number,
  work: (item: T) => R,
): R[] {
  const results: R[] = [];
  while (results.length < items.length) {
    let end = results.length;
    for (let size = 0; size < BATCH_SIZE && end < items.length; end++) size += sizeOf(items[end]!);
    const batch = items.slice(results.length, end);
    for (const result of withinTimeLimit(step, () => batch.map((item) => work(item)))) results.push(result);
  }
  return results;
}

/** Returns the work's value, or the innermost step that was running when the timer expired. */
function runTimed<T>(step: RunningRule, work: () => T, timerMs: number): { value: T } | { stopped: RunningRule } {
  const { script, context } = runner();
  running = step;
  context.work = work;
  try {
    return { value: script.runInContext(context, { timeout: Math.ceil(timerMs) }) as T };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { stopped: running };
    throw error instanceof RangeError && error.message.includes('call stack') ? timeoutRefusal(running) : error;
  } finally {
    running = undefined;
    context.work = undefined;
  }
}

/**
 * Returns the processor time used so far. Node 20 can measure only the whole process. That is never less than this
 * thread's time, so a runaway pattern is still stopped.
 */
function cpuTimeMs(): number {
  const { user, system } = (process as { threadCpuUsage?(): NodeJS.CpuUsage }).threadCpuUsage?.() ?? process.cpuUsage();
  return (user + system) / 1000;
}

function timeoutRefusal({ rule, kind }: RunningRule): Refusal {
  return new Refusal(finding(`${kind}-timeout`, { rule, seconds: LIMIT_MS / 1000 }, { rule }));
}
