// One page in the browser: opening it, and telling when it has settled.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import { installProbe } from './in-page';
import { OwnScripts } from './own-scripts';
import { Scopes } from './scopes';
import { ScriptErrors } from './script-errors';
import { Traffic } from './traffic';
import type { DrawnPage, Order, Reading } from './types';

const POLL_MS = 100;
/** A page has settled after so long without a change or a request. */
const QUIET_MS = 500;
/** How long after the last change a timer or frame is waited for, as it may add to the page. */
const PATIENCE_MS = 5000;

/** How far a settled page's timers are run ahead. A longer one refreshes the page or logs out. */
const HORIZON_MS = 120_000;
/** While timers are run ahead, the shortest delay of each, in the first and the last jumps. */
const FIRST_MIN_DELAY_MS = 10;
const LAST_MIN_DELAY_MS = 40_000;
/** By so much that delay grows with each jump that adds nothing, so that a poll makes only a few more requests. */
const SLOWDOWN = 4;

type Condition = () => boolean | Promise<boolean>;

/** Ends the drawing of a page. */
export class Stop extends Error {
  constructor(readonly failure: BrowserFailure) {
    super(failure.code);
  }
}

export class Tab {
  reading: Reading = { holds: false, content: '', records: [], values: [] };
  /** Whether the page says with `aria-busy` that it is loading. */
  isBusy = false;
  /** Rejects with a `Stop` when the page does what it may not, or hangs. */
  readonly stopped: Promise<never>;
  private stop!: (failure: BrowserFailure) => void;
  private isStopped = false;
  private readonly traffic: Traffic;
  private readonly errors: ScriptErrors;
  private readonly scopes: Scopes;
  private readonly ownScripts: OwnScripts;
  private html = '';
  /** The page as it was before its timers were run ahead in vain, as they may have moved a clock or a carousel. */
  private unshifted?: DrawnPage;
  private awaitsFrame = false;
  private timers: { delay: number; setAt: number }[] = [];
  private lookedAt = 0;
  private changedAt = 0;
  /** When the page last had work ahead: a timer that is soon due, a frame, or what it is busy with. */
  private pendingAt = 0;

  constructor(
    readonly page: Page,
    readonly order: Order,
  ) {
    this.stopped = new Promise((_, reject) => {
      this.stop = (failure) => {
        this.isStopped = true;
        reject(new Stop(failure));
      };
    });
    this.traffic = new Traffic(page, order, this.stop);
    this.errors = new ScriptErrors(order);
    this.scopes = new Scopes(page, order);
    this.ownScripts = new OwnScripts(order);
  }

  async open(): Promise<void> {
    const { page, order } = this;
    // What a page does to an idle user after a while would not have happened by now.
    const interruptBy = (by: 'dialog' | 'window' | 'download' | 'crash') => (): void => {
      if (by === 'crash' || !this.traffic.isAhead) this.stop({ code: 'browser-interrupted', data: { by } });
    };
    const session = await page.createCDPSession();
    page.on('dialog', interruptBy('dialog')).on('error', interruptBy('crash'));
    page.on('dialog', (dialog) => this.traffic.isAhead && void dialog.dismiss().catch(() => {}));
    page.on('workercreated', ({ client }) => void this.errors.watch(client).catch(() => {}));
    session.on('Page.windowOpen', interruptBy('window')).on('Page.downloadWillBegin', interruptBy('download'));
    await Promise.all([
      session.send('Page.enable'),
      this.traffic.start(session),
      this.errors.watch(session),
      this.ownScripts.start(session),
      this.scopes.start(),
      page.evaluateOnNewDocument(installProbe),
      order.userAgent && page.setUserAgent({ userAgent: order.userAgent }),
    ]);
    // The events of the page say why a navigation has failed.
    await session.send('Page.navigate', { url: order.url });
  }

  /** Why the page has not settled, for a caller whose time is up. */
  get unsettled(): Stop {
    const { awaited: address } = this.traffic;
    if (address) return new Stop({ code: 'page-unsettled', data: { cause: 'request', address } });
    const worker = this.scopes.busyWorker?.replace(/[?#].*/s, '').replace(/^(blob:.*\/).*|^(data:).*/s, '$1$2');
    if (worker) return new Stop({ code: 'page-unsettled', data: { cause: 'worker', address: worker } });
    const hangs = performance.now() - this.lookedAt > 2 * QUIET_MS;
    if (!hangs && this.isHeldByBusy) return new Stop({ code: 'page-busy', data: {} });
    const isWaiting = this.lookedAt - this.changedAt > QUIET_MS && this.pendingAt > this.changedAt;
    return new Stop({ code: 'page-unsettled', data: { cause: hangs ? 'hangs' : isWaiting ? 'timers' : 'changes' } });
  }

  /**
   * Waits until the page has settled and `isReady`. False if it settled, and was not ready by the time nothing more could come.
   * A step that reads nothing may go on sooner, once the page is calm and `mayGoOn`, or a clock would cost each step 5 s.
   */
  async settle(isReady: Condition = () => true, mayGoOn: Condition = () => false): Promise<boolean> {
    this.changedAt = performance.now();
    let wasSettled = false;
    for (; ; await this.pause()) {
      const isCalm = (await this.look()) && this.isCalm;
      if (isCalm && (await mayGoOn())) return true;
      const isDone = isCalm && (this.isPatienceOver || this.lookedAt - this.pendingAt > QUIET_MS);
      const isSettled = isDone && !this.isHeldByBusy;
      wasSettled = isSettled || (wasSettled && this.lookedAt - this.changedAt > QUIET_MS && !this.traffic.awaited);
      if (isSettled && (await isReady())) return true;
      if (isDone) await this.checkRequests(true);
      if (isDone && !isSettled) await this.checkScripts();
      const isIdle = isSettled && this.timers.length === 0 && this.lookedAt - this.changedAt > PATIENCE_MS;
      if (isIdle || (wasSettled && this.order.isTimeUp())) return false;
    }
  }

  /**
   * Runs a settled page's timers ahead, until they have added nothing for `HORIZON_MS`. True if they have added to what the
   * contract reads, or have done what `isAwaited`.
   */
  async runAhead(isAwaited: () => boolean = () => false): Promise<boolean> {
    let [hasAdded, size, kept] = [false, this.reading.values.length, this.drawn];
    let [left, minDelay] = [HORIZON_MS, FIRST_MIN_DELAY_MS];
    this.traffic.isAhead = true;
    while (left > 0 && (this.awaitsFrame || this.timers.some(({ delay }) => delay <= HORIZON_MS))) {
      left -= await this.scopes.runAhead({ ms: left, minDelay, maxDelay: HORIZON_MS });
      minDelay = Math.min(minDelay * SLOWDOWN, LAST_MIN_DELAY_MS);
      do await this.pause();
      while (!(await this.look()) || this.isAtWork || this.lookedAt - this.traffic.lastNewAnswer < QUIET_MS);
      if (this.reading.values.length <= size && (hasAdded || !isAwaited())) continue;
      await this.settle(undefined, () => !this.isBusy);
      [hasAdded, size, kept] = [true, this.reading.values.length, this.drawn];
      [left, minDelay] = [HORIZON_MS, FIRST_MIN_DELAY_MS];
    }
    await this.scopes.comeBack();
    this.traffic.isAhead = false;
    this.unshifted = kept;
    return hasAdded;
  }

  /** Throws if a script of the page's own has ended in an error, or logged one. */
  async checkScripts(): Promise<void> {
    if (this.errors.isEmpty || this.order.allows('script-failed')) return;
    const data = this.errors.first(await this.ownScriptTest());
    if (data) throw new Stop({ code: 'script-failed', data });
  }

  /** Throws if a request that may have had content has failed. */
  async checkRequests(holds: boolean): Promise<void> {
    const data = this.traffic.failure(holds, this.traffic.hasFailed ? await this.ownScriptTest() : this.ownScripts.has);
    if (data) throw new Stop({ code: 'data-request-failed', data });
  }

  get drawn(): DrawnPage {
    const { html, page, traffic, reading } = this;
    return this.unshifted ?? { html, url: page.url(), dataAddress: traffic.dataAddress(reading.content) };
  }

  private async ownScriptTest(): Promise<(url: string) => boolean> {
    await this.ownScripts.addMakersOf(this.reading.values);
    return this.ownScripts.has;
  }

  private async pause(): Promise<void> {
    await sleep(POLL_MS);
    if (this.isStopped || this.page.isClosed()) throw new Stop({ code: 'browser-interrupted', data: { by: 'crash' } });
  }

  /** False between two documents. */
  private async look(): Promise<boolean> {
    const startedAt = performance.now();
    // Before the snapshot, which then has what a timer that is no longer pending has done.
    const { timers, awaitsFrame, fetching, isStartingWorker, notJson } = await this.scopes.pending();
    const snapshot = await this.page.evaluate(() => htmlContractProbe.snapshot()).catch(() => undefined);
    const url = this.page.url();
    if (!snapshot || !/^https?:/.test(url)) return false;
    const now = performance.now();
    if (isStartingWorker || fetching.some((address) => !this.order.isIgnored(address))) this.traffic.lastActivity = now;
    this.traffic.notJson = notJson;
    this.timers = timers.map(({ delay, age }) => ({ delay, setAt: startedAt - age }));
    [this.isBusy, this.awaitsFrame] = [snapshot.isBusy, awaitsFrame];
    if (this.scopes.busyWorker) this.changedAt = now;
    const hasTimerDue = timers.some(({ delay, age }) => delay - age <= PATIENCE_MS);
    if (hasTimerDue || awaitsFrame || snapshot.isBusy) this.pendingAt = now;
    if (snapshot.html !== this.html) {
      const reading = this.order.read(snapshot.html, url);
      if (reading.content !== this.reading.content || reading.holds !== this.reading.holds)
        [this.changedAt, this.unshifted] = [now, undefined];
      [this.html, this.reading] = [snapshot.html, reading];
    }
    this.lookedAt = startedAt;
    return true;
  }

  private get isHeldByBusy(): boolean {
    return this.isBusy && !this.order.allows('page-busy');
  }

  /** A clock, a poll or an animation never ends, so what is pending is waited for only so long. */
  private get isPatienceOver(): boolean {
    return this.lookedAt - Math.max(this.changedAt, this.traffic.lastNewAnswer) > PATIENCE_MS + QUIET_MS;
  }

  private get isAtWork(): boolean {
    const { awaited, lastActivity } = this.traffic;
    return Boolean(awaited ?? this.scopes.busyWorker) || this.lookedAt - lastActivity < POLL_MS;
  }

  /** Whether the last change or request is over, with the timers that were set around it. */
  private get isCalm(): boolean {
    if (this.isAtWork) return false;
    if (this.isPatienceOver) return true;
    const activeAt = Math.max(this.changedAt, this.traffic.lastActivity);
    const mayAdd = this.timers.some(({ delay, setAt }) => delay <= PATIENCE_MS && setAt < activeAt + QUIET_MS);
    return this.lookedAt - activeAt > QUIET_MS && !mayAdd;
  }
}
