// Where a page's scripts run: the page itself and its workers, each with a clock of ours.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, WebWorker } from 'puppeteer-core';
import { installClock, type Jump, type Pending } from './clock';
import type { Order } from './types';

/** A worker that takes longer to answer is at work. */
const ANSWER_MS = 200;

export class Scopes {
  /** The address of a worker that did not answer the last question. */
  busyWorker?: string;
  /** A question to another worker would be taken for its script. */
  private readonly hasClock = new WeakSet<WebWorker>();
  private created = 0;

  constructor(
    private readonly page: Page,
    private readonly order: Order,
  ) {}

  async start(): Promise<void> {
    // A new worker waits until the listeners of this event have sent their commands. It gets its timers only with its script.
    this.page.on('workercreated', (worker) => {
      const { client } = worker;
      this.created++;
      client.once('Debugger.paused', () => {
        const installing = client.send('Runtime.evaluate', { expression: `(${installClock.toString()})()` });
        // Sent at once, this command could overtake the other.
        installing
          .finally(() => client.send('Debugger.disable'))
          .then(() => this.hasClock.add(worker))
          .catch(() => {});
      });
      void Promise.allSettled([
        client.send('Debugger.enable'),
        client.send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' }),
      ]);
    });
    await this.page.evaluateOnNewDocument(installClock);
  }

  async pending(): Promise<Omit<Pending, 'workers'> & { isStartingWorker: boolean }> {
    const all = await this.inEach((): Pending => htmlContractClock.pending(), undefined, ANSWER_MS);
    return {
      timers: all.flatMap(({ timers }) => timers),
      awaitsFrame: all.some(({ awaitsFrame }) => awaitsFrame),
      isStartingWorker: all.reduce((sum, { workers }) => sum + workers, 0) > this.created,
      fetching: all.flatMap(({ fetching }) => fetching),
      notJson: all.flatMap(({ notJson }) => notJson),
    };
  }

  /** Gives how far all the clocks came. */
  async runAhead(jump: Jump): Promise<number> {
    const came = await this.inEach((given) => htmlContractClock.runAhead(given), jump, 2 * ANSWER_MS);
    return this.busyWorker ? 0 : Math.min(jump.ms, ...came);
  }

  async comeBack(): Promise<void> {
    await this.inEach(() => htmlContractClock.comeBack(), undefined, ANSWER_MS);
  }

  /** A scope that has ended gives nothing. */
  private async inEach<Given, T>(task: (given: Given) => T | Promise<T>, given: Given, waitMs: number): Promise<T[]> {
    const ask = (scope: Pick<WebWorker, 'evaluate'>): Promise<T[]> =>
      scope.evaluate(task as (given: unknown) => T, given).then(
        (answer) => [answer as T],
        () => [],
      );
    const workers = this.page.workers().filter((worker) => !this.order.isIgnored(worker.url()));
    const asked = workers.map((worker) => (this.hasClock.has(worker) ? ask(worker) : undefined));
    const own = await ask(this.page);
    const answers = await Promise.all(asked.map((answer) => Promise.race([answer, sleep(waitMs, undefined)])));
    this.busyWorker = workers[answers.indexOf(undefined)]?.url();
    return [...own, ...answers.flatMap((answer) => answer ?? [])];
  }
}
