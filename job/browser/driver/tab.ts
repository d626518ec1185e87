// One page in the browser. `Tab` opens the page, and detects when it has settled.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cookie, Page } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import { installProbe } from './in-page';
import { OwnScripts } from './own-scripts';
import { isContentRemoved, isContentReplaced } from './readings';
import { ScopeClocks } from './scopes';
import { ScriptErrors } from './script-errors';
import { Traffic } from './traffic';
import type { DrawnPage, RenderTask, ContractReading } from './types';

const POLL_MS = 100;
/** A page has settled after this long without a change or a request. */
const QUIET_MS = 500;
/** How long after the last change we wait for a timer or animation frame that might add content. */
const PENDING_WORK_WAIT_MS = 5000;

/** How far a settled page's timers are run ahead. Longer timers usually refresh the page or log the user out. */
const HORIZON_MS = 120_000;
/**
 * While timers are run ahead, their delays are rounded up to a minimum, which grows from the first value to the last.
 */
const FIRST_MIN_DELAY_MS = 10;
const LAST_MIN_DELAY_MS = 40_000;
/**
 * The factor by which the minimum delay grows after each jump that adds nothing, so that polling makes few requests.
 */
const MIN_DELAY_FACTOR = 4;
/** An ordinary load changes the content up to this many times: to the empty page, a placeholder and the data. */
const MAX_CHANGES_WHILE_LOADING = 3;

type Condition = () => boolean | Promise<boolean>;

/** Thrown to abort the rendering of a page. */
export class RenderAborted extends Error {
  constructor(readonly failure: BrowserFailure) {
    super(failure.code);
  }
}

/**
 * Thrown to render the page again, with its timers run ahead by at most `horizonMs`. `firstReading` is the content before
 * the first clock jump, which the page must show again.
 */
export class RenderRestart extends Error {
  constructor(
    readonly horizonMs: number,
    readonly firstReading?: ContractReading,
  ) {
    super();
  }
}

export class Tab {
  reading: ContractReading = { passes: false, content: '', records: [], values: [] };
  /** True if the page signals with `aria-busy` that it is loading. */
  isBusy = false;
  /** Rejects with a `RenderAborted` when the page does something forbidden, such as opening a dialog, or when it crashes. */
  readonly stopped: Promise<never>;
  private stop!: (failure: BrowserFailure) => void;
  private isStopped = false;
  private readonly traffic: Traffic;
  private readonly errors: ScriptErrors;
  private readonly clocks: ScopeClocks;
  private readonly ownScripts: OwnScripts;
  private readonly horizonMs: number;
  private firstReading?: ContractReading;
  private html = '';
  /**
   * The page as it was before a clock jump that added nothing. It is preferred, because the jump may have moved a
   * displayed clock or a carousel.
   */
  private beforeJump?: DrawnPage;
  private awaitsFrame = false;
  private timers: { delay: number; setAt: number }[] = [];
  private polledAt = 0;
  private changedAt = 0;
  private changeCount = 0;
  /** The longest delay of a timer that a clock jump may have fired. */
  private longestDelay = 0;
  /** When the page last had pending work: a timer that is due soon, an animation frame, or `aria-busy`. */
  private pendingAt = 0;

  constructor(
    readonly page: Page,
    readonly task: RenderTask,
    private readonly earlier?: RenderRestart,
  ) {
    this.horizonMs = earlier?.horizonMs ?? HORIZON_MS;
    this.stopped = new Promise((_, reject) => {
      this.stop = (failure) => {
        this.isStopped = true;
        reject(new RenderAborted(failure));
      };
    });
    this.traffic = new Traffic(page, task, this.stop);
    this.errors = new ScriptErrors(task, () => this.traffic.isClockAhead);
    this.clocks = new ScopeClocks(page, task);
    this.ownScripts = new OwnScripts(task);
  }

  async open(): Promise<void> {
    const { page, task } = this;
    // While the clock runs ahead, these events are ignored: a prompt for an idle user would not have appeared yet.
    const interruptBy = (by: 'dialog' | 'window' | 'download' | 'crash') => (): void => {
      if (by === 'crash' || !this.traffic.isClockAhead) this.stop({ code: 'browser-interrupted', data: { by } });
    };
    const session = await page.createCDPSession();
    page.on('dialog', interruptBy('dialog')).on('error', interruptBy('crash'));
    page.on('dialog', (dialog) => this.traffic.isClockAhead && void dialog.dismiss().catch(() => {}));
    page.on('workercreated', ({ client }) => void this.errors.watch(client).catch(() => {}));
    session.on('Page.windowOpen', interruptBy('window')).on('Page.downloadWillBegin', interruptBy('download'));
    await Promise.all([
      session.send('Page.enable'),
      this.traffic.start(session),
      this.errors.watch(session),
      this.ownScripts.start(session),
      this.clocks.start(),
      page.evaluateOnNewDocument(installProbe),
      task.userAgent && page.setUserAgent({ userAgent: task.userAgent }),
    ]);
    // The result is not checked, because the page's events report why a navigation failed.
    await session.send('Page.navigate', { url: task.url });
  }

  /** The error that explains why the page has not settled, for use at the timeout. */
  get unsettledError(): RenderAborted {
    const { pendingUrl: address } = this.traffic;
    if (address) {
      const isShared = this.traffic.hasSucceededAt(address);
      return new RenderAborted({ code: 'page-unsettled', data: { cause: 'request', address, isShared } });
    }
    const worker = this.clocks.busyWorker?.replace(/[?#].*/s, '').replace(/^(blob:.*\/).*|^(data:).*/s, '$1$2');
    if (worker) return new RenderAborted({ code: 'page-unsettled', data: { cause: 'worker', address: worker } });
    const hangs = performance.now() - this.polledAt > 2 * QUIET_MS;
    if (!hangs && this.isBlockedByAriaBusy) return new RenderAborted({ code: 'page-busy', data: {} });
    const isQuiet = this.changeCount <= MAX_CHANGES_WHILE_LOADING && this.polledAt - this.changedAt > QUIET_MS;
    const isWaiting = isQuiet && this.pendingAt > this.changedAt;
    return new RenderAborted({
      code: 'page-unsettled',
      data: { cause: hangs ? 'hangs' : isWaiting ? 'timers' : 'changes' },
    });
  }

  /**
   * Waits until the page has settled and `isReady` is true. Returns false if the page settled but was still not ready
   * when no more content could arrive. If `mayReturnEarly` is true, returns as soon as the page is calm. Without that
   * shortcut, a ticking clock on the page would cost each step 5 s.
   */
  async settle(isReady: Condition = () => true, mayReturnEarly: Condition = () => false): Promise<boolean> {
    this.changedAt = performance.now();
    let wasSettled = false;
    for (; ; await this.pause()) {
      const isCalm = (await this.poll()) && this.isCalm;
      if (isCalm && (await mayReturnEarly())) return true;
      const isDone = isCalm && (this.hasWaitedLongEnough || this.polledAt - this.pendingAt > QUIET_MS);
      const isSettled = isDone && !this.isBlockedByAriaBusy;
      wasSettled = isSettled || (wasSettled && this.polledAt - this.changedAt > QUIET_MS && !this.traffic.pendingUrl);
      if (isSettled && (await isReady())) return true;
      if (isDone) await this.checkRequests(true);
      if (isDone && !isSettled) await this.checkScripts();
      const isIdle = isSettled && this.timers.length === 0 && this.polledAt - this.changedAt > PENDING_WORK_WAIT_MS;
      if (isIdle || (wasSettled && this.task.remainingMs() <= 0)) return false;
    }
  }

  /**
   * Like `settle`, but runs the timers ahead if the page is not ready after half of the time left. The first half is
   * real time, because a page that polls a slow server would give up if its clock ran ahead.
   */
  async waitFor(isReady: Condition, mayReturnEarly?: Condition): Promise<boolean> {
    const halfMs = this.task.remainingMs() / 2;
    if (!(await this.settle(() => this.task.remainingMs() < halfMs || isReady(), mayReturnEarly))) return false;
    if (await isReady()) return true;
    await this.runAhead(isReady);
    return this.settle(isReady, mayReturnEarly);
  }

  /**
   * Runs a settled page's timers ahead, until they have added nothing for `horizonMs`. Returns true if they added
   * values that the contract reads, or made `isAwaited` true. Starts over if they took the content away.
   */
  async runAhead(isAwaited: Condition = () => false): Promise<boolean> {
    this.checkSameAfterRestart();
    const { horizonMs } = this;
    const delays = (): number[] => this.timers.map(({ delay }) => delay).filter((delay) => delay <= horizonMs);
    const cookies = await this.page.browserContext().cookies();
    let [hasAdded, best, kept] = [false, this.reading, this.drawn];
    let [left, minDelay] = [horizonMs, FIRST_MIN_DELAY_MS];
    this.traffic.isClockAhead = true;
    while (left > 0 && (this.awaitsFrame || delays().length > 0)) {
      this.longestDelay = delays().reduce((a, b) => Math.max(a, b), this.longestDelay);
      left -= await this.clocks.runAhead({ ms: left, minDelay, maxDelay: horizonMs });
      minDelay = Math.min(minDelay * MIN_DELAY_FACTOR, LAST_MIN_DELAY_MS);
      do await this.pause();
      while (!(await this.poll()) || this.hasActiveWork || this.polledAt - this.traffic.lastNewResponseAt < QUIET_MS);
      if (hasAdded || !(await isAwaited())) {
        if (this.reading.values.length <= best.values.length) continue;
        if (best.passes && isContentReplaced(best, this.reading)) {
          // If the contract passes before and after, we cannot tell whether content replaced a placeholder, or a notice
          // replaced the content.
          if (this.reading.passes) throw new RenderAborted({ code: 'page-unsettled', data: { cause: 'replaced' } });
          continue;
        }
      }
      await this.settle(undefined, () => !this.isBusy);
      [hasAdded, best, kept] = [true, this.reading, this.drawn];
      [left, minDelay] = [horizonMs, FIRST_MIN_DELAY_MS];
    }
    await Promise.all([this.clocks.resetDate(), this.restoreDeletedCookies(cookies)]);
    this.traffic.isClockAhead = false;
    this.beforeJump = kept;
    if (isContentRemoved(best, this.reading)) await this.startOver();
    return hasAdded;
  }

  /**
   * Abandons a page that a clock jump has spoiled, to render it again with a shorter jump. Fails instead if a request
   * or script failed, because the content is then incomplete. That check is skipped if the server refused the session
   * during the jump.
   */
  async startOver(): Promise<never> {
    if (!this.traffic.isSessionRefused) {
      await this.checkRequests(true);
      await this.checkScripts();
    }
    if (this.horizonMs === 0) throw this.unsettledError;
    // The next jump ends just before the longest timer. If there are only short timers, which may count idle time, the
    // jump is about halved.
    const horizonMs = 0.9 * Math.max(this.longestDelay, this.horizonMs / 2);
    throw new RenderRestart(horizonMs > PENDING_WORK_WAIT_MS ? horizonMs : 0, this.firstReading);
  }

  /** Throws if the page has started over, and its first settled content is not the same as before. */
  checkSameAfterRestart(): void {
    if (this.firstReading) return;
    const [before, after] = [this.earlier?.firstReading, (this.firstReading = this.reading)];
    if (before && (isContentRemoved(before, after) || isContentReplaced(before, after)))
      throw new RenderAborted({ code: 'browser-interrupted', data: { by: 'session' } });
  }

  /** Throws if one of the site's own scripts threw or logged an error. */
  async checkScripts(): Promise<void> {
    if (this.errors.isEmpty || this.task.allows('script-failed')) return;
    const data = this.errors.first(await this.ownScriptTest());
    if (data) throw new RenderAborted({ code: 'script-failed', data });
  }

  /** Throws if a request that may have carried content has failed. */
  async checkRequests(contractPasses: boolean): Promise<void> {
    const data = this.traffic.failureToReport(
      contractPasses,
      this.traffic.hasFailed ? await this.ownScriptTest() : this.ownScripts.has,
    );
    if (!data) return;
    const isAhead = data.isAhead || this.earlier !== undefined;
    throw new RenderAborted({
      code: 'data-request-failed',
      data: { ...data, isAhead, isShared: this.traffic.hasSucceededAt(data.address) },
    });
  }

  get drawn(): DrawnPage {
    const { html, page, traffic, reading } = this;
    return this.beforeJump ?? { html, url: page.url(), dataAddress: traffic.dataAddress(reading.content) };
  }

  /** Sets the cookies again that the page has deleted, so that a session timeout does not affect later pages. */
  private async restoreDeletedCookies(cookies: Cookie[]): Promise<void> {
    const context = this.page.browserContext();
    const keyOf = ({ name, domain, path }: Cookie): string => `${name} ${domain} ${path}`;
    const present = new Set((await context.cookies()).map(keyOf));
    await Promise.allSettled(
      cookies.filter((each) => !present.has(keyOf(each))).map((each) => context.setCookie(each)),
    );
  }

  private async ownScriptTest(): Promise<(url: string) => boolean> {
    await this.ownScripts.addCreatorsOf(this.reading.values);
    return this.ownScripts.has;
  }

  private async pause(): Promise<void> {
    await sleep(POLL_MS);
    if (this.isStopped || this.page.isClosed())
      throw new RenderAborted({ code: 'browser-interrupted', data: { by: 'crash' } });
  }

  /** Takes a snapshot of the page, and updates the reading and the timestamps. Returns false during a navigation. */
  private async poll(): Promise<boolean> {
    const startedAt = performance.now();
    // Timers are read first, so that the snapshot includes the effects of every timer that is no longer pending.
    const { timers, awaitsFrame, fetching, isStartingWorker, notJson } = await this.clocks.pending();
    const snapshot = await this.page.evaluate(() => htmlContractProbe.snapshot()).catch(() => undefined);
    const url = this.page.url();
    if (!snapshot || !/^https?:/.test(url)) return false;
    const now = performance.now();
    if (isStartingWorker || fetching.some((address) => !this.task.isIgnored(address)))
      this.traffic.lastActivityAt = now;
    this.traffic.notJson = notJson;
    this.timers = timers.map(({ delay, age }) => ({ delay, setAt: startedAt - age }));
    [this.isBusy, this.awaitsFrame] = [snapshot.isBusy, awaitsFrame];
    if (this.clocks.busyWorker) this.changedAt = now;
    const hasTimerDue = timers.some(({ delay, age }) => delay - age <= PENDING_WORK_WAIT_MS);
    if (hasTimerDue || awaitsFrame || snapshot.isBusy) this.pendingAt = now;
    if (snapshot.html !== this.html) {
      const reading = this.task.read(snapshot.html, url);
      if (reading.content !== this.reading.content || reading.passes !== this.reading.passes)
        [this.changedAt, this.changeCount, this.beforeJump] = [now, this.changeCount + 1, undefined];
      [this.html, this.reading] = [snapshot.html, reading];
    }
    this.polledAt = startedAt;
    return true;
  }

  private get isBlockedByAriaBusy(): boolean {
    return this.isBusy && !this.task.allows('page-busy');
  }

  /** True once we have waited long enough for pending work. A clock, a poll or an animation would never finish. */
  private get hasWaitedLongEnough(): boolean {
    return this.polledAt - Math.max(this.changedAt, this.traffic.lastNewResponseAt) > PENDING_WORK_WAIT_MS + QUIET_MS;
  }

  private get hasActiveWork(): boolean {
    const { pendingUrl: awaited, lastActivityAt: lastActivity } = this.traffic;
    return Boolean(awaited ?? this.clocks.busyWorker) || this.polledAt - lastActivity < POLL_MS;
  }

  /** True if the last change or request is over, and the timers that were set around that time have fired. */
  private get isCalm(): boolean {
    if (this.hasActiveWork) return false;
    if (this.hasWaitedLongEnough) return true;
    const activeAt = Math.max(this.changedAt, this.traffic.lastActivityAt);
    const mayAdd = this.timers.some(({ delay, setAt }) => delay <= PENDING_WORK_WAIT_MS && setAt < activeAt + QUIET_MS);
    return this.polledAt - activeAt > QUIET_MS && !mayAdd;
  }
}
