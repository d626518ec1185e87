// Rate limits for each origin, shared by all the jobs of a run: concurrency, delay, and pauses after failures.
import { setTimeout as sleep } from 'node:timers/promises';
import { DownloadFailure } from '../page-bytes';

export const MAX_REQUESTS_AT_ONCE = 2;
/** If a server asks for a longer wait, the job fails and the retry is left to the user's scheduler. */
export const MAX_WAIT_SECONDS = 60;
/**
 * An origin counts as down once this many jobs got no response, at this many URLs. Fewer could be single paths that
 * hang.
 */
const MAX_UNANSWERED = 3;

/** The job that a request is made for. */
export interface Requester {
  /** Fires when the job needs no more pages. */
  signal: AbortSignal;
  /** The delay between requests, in seconds. */
  delay: number;
}

export class OriginLimiter {
  private inFlight = 0;
  private readonly queue: (() => void)[] = [];
  /** The longest delay that any job has asked for. */
  private delayMs = 0;
  private lastStart = -Infinity;
  private pausedUntil = 0;
  private closed?: { until: number; failure: DownloadFailure };
  /** The jobs and URLs that have had no response since the origin last responded. */
  private readonly unanswered = { jobs: new Set<AbortSignal>(), addresses: new Set<string>() };

  /**
   * Waits for a free slot and the delay, and then makes the request. If the origin is closed, throws the failure that
   * closed it. A redirect within the origin skips the delay.
   */
  async schedule<T>(url: string, requester: Requester, isRedirect: boolean, request: () => Promise<T>): Promise<T> {
    this.delayMs = Math.max(this.delayMs, requester.delay * 1000);
    if (this.inFlight < MAX_REQUESTS_AT_ONCE) this.inFlight++;
    else await new Promise<void>((resolve) => (isRedirect ? this.queue.unshift(resolve) : this.queue.push(resolve)));
    try {
      // Check again after each sleep, because another request may have started or caused a pause in the meantime.
      for (let wait; (wait = this.waitMs(isRedirect)) > 0;)
        await sleep(Math.ceil(wait), undefined, { signal: requester.signal });
      this.lastStart = performance.now();
      const answer = await request();
      this.noteResponse();
      return answer;
    } catch (error) {
      if (error instanceof DownloadFailure) this.noteFailure(error as DownloadFailure, url, requester);
      throw error;
    } finally {
      const next = this.queue.shift();
      if (next) next();
      else this.inFlight--;
    }
  }

  /** Delays all requests to this origin. */
  pause(seconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + seconds * 1000);
  }

  private waitMs(isRedirect: boolean): number {
    const { closed } = this;
    const now = performance.now();
    if (closed && now < closed.until) throw closed.failure;
    return Math.max(isRedirect ? 0 : this.lastStart + this.delayMs, this.pausedUntil) - now;
  }

  private noteResponse(): void {
    this.unanswered.jobs.clear();
    this.unanswered.addresses.clear();
    if (this.closed?.failure.code !== 'http-status') this.closed = undefined;
  }

  private noteFailure(failure: DownloadFailure, url: string, { signal }: Requester): void {
    const { waitSeconds = 0, isUnasked } = failure.data;
    if (isUnasked) return;
    if (failure.code === 'timeout' || failure.code === 'network-error') {
      const { jobs, addresses } = this.unanswered;
      if (Math.min(jobs.add(signal).size, addresses.add(url).size) >= MAX_UNANSWERED)
        this.close(failure, MAX_WAIT_SECONDS);
      return;
    }
    this.noteResponse();
    if (waitSeconds > MAX_WAIT_SECONDS) this.close(failure, waitSeconds);
    else this.pause(waitSeconds);
  }

  /** Fails all requests for a while. The failure is copied without its body, which belongs to another job. */
  private close({ code, data }: DownloadFailure, seconds: number): void {
    const until = performance.now() + seconds * 1000;
    if (until > (this.closed?.until ?? 0))
      this.closed = { until, failure: new DownloadFailure(code, { ...data, isUnasked: true }) };
  }
}

export class OriginLimiters {
  private readonly all = new Map<string, OriginLimiter>();

  of(url: string): OriginLimiter {
    const { origin } = new URL(url);
    if (!this.all.has(origin)) this.all.set(origin, new OriginLimiter());
    return this.all.get(origin)!;
  }
}
