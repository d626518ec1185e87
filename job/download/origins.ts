// How a run treats each origin, across all of its jobs: how many requests at once, how fast, and when none at all.
import { setTimeout as sleep } from 'node:timers/promises';
import { DownloadFailure } from '../page-bytes';

export const MAX_REQUESTS_AT_ONCE = 2;
/** A longer wait is the scheduler's business. */
export const MAX_WAIT_SECONDS = 60;
/** An origin is down once so many jobs got no answer, at as many addresses. Fewer may be paths that hang. */
const MAX_UNANSWERED = 3;

/** The job that a request is made for. */
export interface Asker {
  /** Fires when the job wants no more pages. */
  signal: AbortSignal;
  /** In seconds. */
  delay: number;
}

export class Origin {
  private underWay = 0;
  private readonly queue: (() => void)[] = [];
  /** The longest that a job has asked for. */
  private delayMs = 0;
  private lastStart = -Infinity;
  private pausedUntil = 0;
  private closed?: { until: number; failure: DownloadFailure };
  /** Since the last answer. */
  private readonly unanswered = { jobs: new Set<AbortSignal>(), addresses: new Set<string>() };

  /**
   * Makes the request when it has its turn, or throws the failure for which the origin is left alone. A redirect within
   * the origin waits for no delay.
   */
  async ask<T>(url: string, asker: Asker, isRedirect: boolean, request: () => Promise<T>): Promise<T> {
    this.delayMs = Math.max(this.delayMs, asker.delay * 1000);
    if (this.underWay < MAX_REQUESTS_AT_ONCE) this.underWay++;
    else await new Promise<void>((resolve) => (isRedirect ? this.queue.unshift(resolve) : this.queue.push(resolve)));
    try {
      // Another request may take the turn, or bring a pause, in the meantime.
      for (let wait; (wait = this.waitMs(isRedirect)) > 0;)
        await sleep(Math.ceil(wait), undefined, { signal: asker.signal });
      this.lastStart = performance.now();
      const answer = await request();
      this.noteAnswer();
      return answer;
    } catch (error) {
      if (error instanceof DownloadFailure) this.noteFailure(error as DownloadFailure, url, asker);
      throw error;
    } finally {
      const next = this.queue.shift();
      if (next) next();
      else this.underWay--;
    }
  }

  /** Holds back all requests. */
  pause(seconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + seconds * 1000);
  }

  private waitMs(isRedirect: boolean): number {
    const { closed } = this;
    const now = performance.now();
    if (closed && now < closed.until) throw closed.failure;
    return Math.max(isRedirect ? 0 : this.lastStart + this.delayMs, this.pausedUntil) - now;
  }

  private noteAnswer(): void {
    this.unanswered.jobs.clear();
    this.unanswered.addresses.clear();
    if (this.closed?.failure.code !== 'http-status') this.closed = undefined;
  }

  private noteFailure(failure: DownloadFailure, url: string, { signal }: Asker): void {
    const { waitSeconds = 0, isUnasked } = failure.data;
    if (isUnasked) return;
    if (failure.code === 'timeout' || failure.code === 'network-error') {
      const { jobs, addresses } = this.unanswered;
      if (Math.min(jobs.add(signal).size, addresses.add(url).size) >= MAX_UNANSWERED)
        this.close(failure, MAX_WAIT_SECONDS);
      return;
    }
    this.noteAnswer();
    if (waitSeconds > MAX_WAIT_SECONDS) this.close(failure, waitSeconds);
    else this.pause(waitSeconds);
  }

  /** The failure's body is another job's page, and stays with that job. */
  private close({ code, data }: DownloadFailure, seconds: number): void {
    const until = performance.now() + seconds * 1000;
    if (until > (this.closed?.until ?? 0))
      this.closed = { until, failure: new DownloadFailure(code, { ...data, isUnasked: true }) };
  }
}

export class Origins {
  private readonly all = new Map<string, Origin>();

  of(url: string): Origin {
    const { origin } = new URL(url);
    if (!this.all.has(origin)) this.all.set(origin, new Origin());
    return this.all.get(origin)!;
  }
}
