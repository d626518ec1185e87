// One page in the browser: opening it, and telling when it has settled.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import { installProbe } from './in-page';
import { Traffic } from './traffic';
import type { DrawnPage, Order, Reading } from './types';

const POLL_MS = 100;
/** A page has settled after so long without a change or a request. */
const QUIET_MS = 500;
/** How long after the last change a timer is waited for, as it may add to the page. */
const PATIENCE_MS = 5000;

/** Ends the drawing of a page. */
export class Stop extends Error {
  constructor(readonly failure: BrowserFailure) {
    super(failure.code);
  }
}

export class Tab {
  reading: Reading = { holds: false, content: '', records: [] };
  /** Rejects with a `Stop` when the page does what it may not, or hangs. */
  readonly stopped: Promise<never>;
  private stop!: (failure: BrowserFailure) => void;
  private isStopped = false;
  private readonly traffic: Traffic;
  private html = '';
  private timers: { delay: number; setAt: number }[] = [];
  private lookedAt = 0;
  private changedAt = 0;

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
      page.evaluateOnNewDocument(installProbe),
      order.userAgent && page.setUserAgent({ userAgent: order.userAgent }),
    ]);
    // The events of the page say why a navigation has failed.
    await session.send('Page.navigate', { url: order.url });
  }

  /** Why the page has not settled, for a caller whose time is up. */
  get unsettled(): Stop {
    const { awaited: address } = this.traffic;
    const hangs = performance.now() - this.lookedAt > 2 * QUIET_MS;
    const data = address ? ({ cause: 'request', address } as const) : ({ cause: hangs ? 'hangs' : 'changes' } as const);
    return new Stop({ code: 'page-unsettled', data });
  }

  /** Waits until the page has settled and `isReady`. False if it settled, and was not ready by the time nothing more could come. */
  async settle(isReady: () => boolean | Promise<boolean> = () => true): Promise<boolean> {
    this.changedAt = performance.now();
    let wasSettled = false;
    for (; !this.isStopped && !this.page.isClosed(); await sleep(POLL_MS)) {
      const isSettled: boolean = (await this.look()) && this.isSettled;
      wasSettled = isSettled || (wasSettled && this.lookedAt - this.changedAt > QUIET_MS && !this.traffic.awaited);
      if (isSettled && (await isReady())) return true;
      if (isSettled) this.checkRequests(true);
      const isIdle = isSettled && this.timers.length === 0 && this.lookedAt - this.changedAt > PATIENCE_MS;
      if (isIdle || (wasSettled && this.order.isTimeUp())) return false;
    }
    throw new Stop({ code: 'browser-interrupted', data: { by: 'crash' } });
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
    if (snapshot.html !== this.html) {
      const reading = this.order.read(snapshot.html, url);
      if (reading.content !== this.reading.content || reading.holds !== this.reading.holds) this.changedAt = now;
      [this.html, this.reading] = [snapshot.html, reading];
    }
    this.lookedAt = startedAt;
    return true;
  }

  /** A timer that was set long after the last activity is a clock's or a poll's, and is not waited for. */
  private get isSettled(): boolean {
    if (this.traffic.awaited || this.lookedAt - this.traffic.lastActivity < POLL_MS) return false;
    if (this.lookedAt - this.changedAt > PATIENCE_MS + QUIET_MS) return true;
    const activeAt = Math.max(this.changedAt, this.traffic.lastActivity);
    const mayAdd = this.timers.some(({ delay, setAt }) => delay <= PATIENCE_MS && setAt < activeAt + QUIET_MS);
    return this.lookedAt - activeAt > QUIET_MS && !mayAdd;
  }
}
