import type { Status } from '../core/result';
import { plural } from '../core/wording';
import { note } from './terminal';

const CLEAR_LINE = '\r\u001b[K';

/** A counter on a terminal while many pages are checked, and a summary at the end. Silent for a single page. */
export class Progress {
  private readonly counts = new Map<Status, number>();
  private done = 0;

  constructor(private readonly total: number) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    const isShown = this.total > 1 && process.stderr.isTTY && process.env.TERM !== 'dumb';
    // The cursor goes back to the line's start, so that a note about a retry writes over the counter.
    if (isShown) process.stderr.write(`checking ${this.done + 1} of ${this.total}\r`);
    try {
      return await work();
    } finally {
      if (isShown) process.stderr.write(CLEAR_LINE);
    }
  }

  count(status: Status): void {
    this.done++;
    this.counts.set(status, (this.counts.get(status) ?? 0) + 1);
  }

  summarize(): void {
    const counts = [...this.counts].toSorted(([, a], [, b]) => b - a).map(([status, count]) => `${count} ${status}`);
    if (this.total > 1) note(`${plural(this.total, 'page')}: ${counts.join(', ')}`);
  }
}
