import { createContext, Script } from 'node:vm';
import { lazy } from './memo';
import { Refusal } from './errors';
import { finding } from './findings/findings';

/** Of processor time: a step that only waited, on a busy or suspended machine, has used none. */
const LIMIT_MS = 1000;
/** A timer runs a little longer than the limit, so that on an idle machine one attempt settles it. */
const TIMER_MARGIN = 1.2;
/** A pause says nothing of the machine's speed, so it must not buy a runaway a long timer. */
const MAX_TIMER_GROWTH = 3;
/** The work for one timer, in units of about one selector test. */
const BATCH_SIZE = 20_000;

export interface RunningRule {
  rule: string;
  kind: 'pattern' | 'selector' | 'jsonpath' | 'expression';
  /** Time beyond the limit, for a step that may have to cross a huge page. */
  extraMs?: number;
}

// A script's timeout is the only way to interrupt a regular expression without leaving the thread.
const runner = lazy(() => ({ script: new Script('work()'), context: createContext({}) }));
let running: RunningRule | undefined;

/**
 * Runs one step of a user's pattern or selector, and refuses the page if it takes over a second of processor time.
 * Starting the timer costs about 0.1 ms, so wrap many small steps in one outer call: inner calls only name their rule.
 *
 * `work` may be stopped anywhere and started again. It must return what it finds, and leave nothing half done.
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
    const startMs = processorMs();
    const outcome = runTimed(step, work, timerMs);
    if ('value' in outcome) return outcome.value;
    const usedMs = Math.min(processorMs() - startMs, timerMs);
    const limitMs = LIMIT_MS + (outcome.stopped.extraMs ?? 0);
    if (usedMs >= limitMs) throw tooSlow(outcome.stopped);
    timerMs *= Math.min(MAX_TIMER_GROWTH, (limitMs * TIMER_MARGIN) / usedMs);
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
    let end = results.length;
    for (let size = 0; size < BATCH_SIZE && end < items.length; end++) size += sizeOf(items[end]!);
    const batch = items.slice(results.length, end);
    for (const result of withinTimeLimit(step, () => batch.map((item) => work(item)))) results.push(result);
  }
  return results;
}

/** The work's value, or the innermost step that was running when the timer ran out. */
function runTimed<T>(step: RunningRule, work: () => T, timerMs: number): { value: T } | { stopped: RunningRule } {
  const { script, context } = runner();
  running = step;
  context.work = work;
  try {
    return { value: script.runInContext(context, { timeout: Math.ceil(timerMs) }) as T };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { stopped: running };
    throw error instanceof RangeError && error.message.includes('call stack') ? tooSlow(running) : error;
  } finally {
    running = undefined;
    context.work = undefined;
  }
}

/** Node 20 only counts the whole process. That is never less than the thread's share, so a runaway still ends. */
function processorMs(): number {
  const { user, system } = (process as { threadCpuUsage?(): NodeJS.CpuUsage }).threadCpuUsage?.() ?? process.cpuUsage();
  return (user + system) / 1000;
}

function tooSlow({ rule, kind }: RunningRule): Refusal {
  return new Refusal(finding(`${kind}-timeout`, { rule, seconds: LIMIT_MS / 1000 }, { rule }));
}
