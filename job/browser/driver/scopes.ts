// Controls the clocks (see clock.ts) in all the scopes where a page's scripts run: the page itself and its workers.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, WebWorker } from 'puppeteer-core';
import { installClock, type ClockJump, type PendingWork } from './clock';
import type { RenderTask } from './types';

/** A worker that takes longer than this to respond counts as busy. */
const WORKER_TIMEOUT_MS = 200;

export class ScopeClocks {
  /** The URL of a worker that did not respond to the last query. */
  busyWorker?: string;
  /**
   * The workers whose clock is installed. A query to any other worker would hit the breakpoint that is meant for its
   * script.
   */
  private readonly workersWithClock = new WeakSet<WebWorker>();
  private createdWorkerCount = 0;

  constructor(
    private readonly page: Page,
    private readonly task: RenderTask,
  ) {}

  async start(): Promise<void> {
    // A new worker waits until this event's listeners have sent their commands. Its timer functions exist only once its
    // script is about to run, so the clock is installed at a breakpoint just before that.
    this.page.on('workercreated', (worker) => {
      const { client } = worker;
      this.createdWorkerCount++;
      client.once('Debugger.paused', () => {
        const installing = client.send('Runtime.evaluate', { expression: `(${installClock.toString()})()` });
        // Wait for the installation first. If both commands were sent together, `Debugger.disable` could run first.
        installing
          .finally(() => client.send('Debugger.disable'))
          .then(() => this.workersWithClock.add(worker))
          .catch(() => {});
      });
      void Promise.allSettled([
        client.send('Debugger.enable'),
        client.send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' }),
      ]);
    });
    await this.page.evaluateOnNewDocument(installClock);
  }

  async pending(): Promise<Omit<PendingWork, 'workers'> & { isStartingWorker: boolean }> {
    const all = await this.evaluateInEach((): PendingWork => htmlContractClock.pending(), undefined, WORKER_TIMEOUT_MS);
    return {
      timers: all.flatMap(({ timers }) => timers),
      awaitsFrame: all.some(({ awaitsFrame }) => awaitsFrame),
      isStartingWorker: all.reduce((sum, { workers }) => sum + workers, 0) > this.createdWorkerCount,
      fetching: all.flatMap(({ fetching }) => fetching),
      notJson: all.flatMap(({ notJson }) => notJson),
    };
  }

  /** Advances every clock, and returns the smallest advance in milliseconds. */
  async runAhead(jump: ClockJump): Promise<number> {
    const advances = await this.evaluateInEach(
      (argument) => htmlContractClock.runAhead(argument),
      jump,
      2 * WORKER_TIMEOUT_MS,
    );
    return this.busyWorker ? 0 : Math.min(jump.ms, ...advances);
  }

  async resetDate(): Promise<void> {
    await this.evaluateInEach(() => htmlContractClock.resetDate(), undefined, WORKER_TIMEOUT_MS);
  }

  /** Runs `callback` in the page and in each worker, and returns the results. A scope that has ended is left out. */
  private async evaluateInEach<Arg, T>(
    callback: (argument: Arg) => T | Promise<T>,
    argument: Arg,
    waitMs: number,
  ): Promise<T[]> {
    const ask = (scope: Pick<WebWorker, 'evaluate'>): Promise<T[]> =>
      scope.evaluate(callback as (argument: unknown) => T, argument).then(
        (answer) => [answer as T],
        () => [],
      );
    const workers = this.page.workers().filter((worker) => !this.task.isIgnored(worker.url()));
    const asked = workers.map((worker) => (this.workersWithClock.has(worker) ? ask(worker) : undefined));
    const own = await ask(this.page);
    const answers = await Promise.all(asked.map((answer) => Promise.race([answer, sleep(waitMs, undefined)])));
    this.busyWorker = workers[answers.indexOf(undefined)]?.url();
    return [...own, ...answers.flatMap((answer) => answer ?? [])];
  }
}
