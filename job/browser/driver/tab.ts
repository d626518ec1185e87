// One page in the browser: opening it, and telling when it has settled.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import { installProbe } from './in-page';
import { ScriptErrors } from './script-errors';
import { Traffic } from './traffic';
import type { DrawnPage, Order, Reading } from './types';

const POLL_MS = 100;
/** A page has settled after so long without a change or a request. */
const QUIET_MS = 500;
/** How long after the last change a timer or frame is waited for, as it may add to the page. */
const PATIENCE_MS = 5000;

type Condition = () => boolean | Promise<boolean>;

/** Ends the drawing of a page. */
export class Stop extends Error {
  constructor(readonly failure: BrowserFailure) {
    super(failure.code);
  }
}

export class Tab {
  reading: Reading = { holds: false, content: '', records: [] };
  /** Whether the page says with `aria-busy` that it is loading. */
  isBusy = false;
  /** Rejects with a `Stop` when the page does what it may not, or hangs. */
  readonly stopped: Promise<never>;
  private stop!: (failure: BrowserFailure) => void;
  private isStopped = false;
  private readonly traffic: Traffic;
  private readonly errors: ScriptErrors;
  private html = '';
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
  }

  async open(): Promise<void> {
    const { page, order } = this;
    const interruptBy = (by: 'dialog' | 'window' | 'download' | 'crash') => (): void =>
      this.stop({ code: 'browser-interrupted', data: { by } });
    const session = await page.createCDPSession();
    page.on('dialog', interruptBy('dialog')).on('error', interruptBy('crash'));
    session.on('Page.windowOpen', interruptBy('window')).on('Page.downloadWillBegin', interruptBy('download'));
    await Promise.all([
      session.send('Page.enable'),
      this.traffic.start(session),
      this.errors.start(session),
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
    for (; !this.isStopped && !this.page.isClosed(); await sleep(POLL_MS)) {
      const isCalm = (await this.look()) && this.isCalm;
      if (isCalm && (await mayGoOn())) return true;
      const isDone = isCalm && (this.isPatienceOver || this.lookedAt - this.pendingAt > QUIET_MS);
      const isSettled = isDone && !this.isHeldByBusy;
      wasSettled = isSettled || (wasSettled && this.lookedAt - this.changedAt > QUIET_MS && !this.traffic.awaited);
      if (isSettled && (await isReady())) return true;
      if (isDone) this.checkRequests(true);
      if (isDone && !isSettled) this.checkScripts();
      const isIdle = isSettled && this.timers.length === 0 && this.lookedAt - this.changedAt > PATIENCE_MS;
      if (isIdle || (wasSettled && this.order.isTimeUp())) return false;
    }
    throw new Stop({ code: 'browser-interrupted', data: { by: 'crash' } });
  }

  /** Throws if a script of the page's own has ended in an error. */
  checkScripts(): void {
    const data = this.errors.first;
    if (data && !this.order.allows('script-failed')) throw new Stop({ code: 'script-failed', data });
  }

  /** Throws if a request that may have had content has failed. */
  checkRequests(holds: boolean): void {
    const data = this.traffic.failure(holds);
    if (data) throw new Stop({ code: 'data-request-failed', data });
  }

  get drawn(): DrawnPage {
    return { html: this.html, url: this.page.url(), dataAddress: this.traffic.dataAddress(this.reading.content) };
  }

  /** False between two documents. */
  private async look(): Promise<boolean> {
    const startedAt = performance.now();
    const snapshot = await this.page.evaluate(() => htmlContractProbe.snapshot()).catch(() => undefined);
    const url = this.page.url();
    if (!snapshot || !/^https?:/.test(url)) return false;
    const now = performance.now();
    this.traffic.notJson = snapshot.notJson;
    this.timers = snapshot.timers.map(({ delay, age }) => ({ delay, setAt: startedAt - age }));
    this.isBusy = snapshot.isBusy;
    const hasTimerDue = snapshot.timers.some(({ delay, age }) => delay - age <= PATIENCE_MS);
    if (hasTimerDue || snapshot.awaitsFrame || snapshot.isBusy) this.pendingAt = now;
    if (snapshot.html !== this.html) {
      const reading = this.order.read(snapshot.html, url);
      if (reading.content !== this.reading.content || reading.holds !== this.reading.holds) this.changedAt = now;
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

  /** Whether the last change or request is over, with the timers that were set around it. */
  private get isCalm(): boolean {
    if (this.traffic.awaited || this.lookedAt - this.traffic.lastActivity < POLL_MS) return false;
    if (this.isPatienceOver) return true;
    const activeAt = Math.max(this.changedAt, this.traffic.lastActivity);
    const mayAdd = this.timers.some(({ delay, setAt }) => delay <= PATIENCE_MS && setAt < activeAt + QUIET_MS);
    return this.lookedAt - activeAt > QUIET_MS && !mayAdd;
  }
}
