// Shows progress on a terminal.
import type { OnProgress } from '../assist/pages';
import { plural } from '../core/wording';
import { note } from './terminal';

const CLEAR_LINE = '\r\u001b[K';

/** The state of the progress line: its label, and whether it is on screen. */
const progressLine = { subject: '', isShown: false };

function canRewriteLine(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

function showProgress(text: string): void {
  if (!canRewriteLine()) return;
  // The text is truncated, because a line that wraps could not be cleared.
  process.stderr.write(
    `${progressLine.isShown ? CLEAR_LINE : ''}${text.slice(0, (process.stderr.columns || 80) - 1)}\r`,
  );
  progressLine.isShown = true;
}

export function clearProgress(): void {
  if (progressLine.isShown) process.stderr.write(CLEAR_LINE);
  progressLine.isShown = false;
}

export function showPageProgress(done: number, total: number): void {
  showProgress(`${progressLine.subject && `${progressLine.subject}: `}page ${done + 1} of ${total}`);
}

export function noteWaiting(): void {
  note('Another run is using the baseline. Waiting for it to end.');
}

/** Shows progress over several pages or contracts, and a summary at the end. Prints nothing for a single item. */
export class Tally {
  private readonly counts = new Map<string, number>();
  private done = 0;
  private isInProgress = false;

  constructor(
    private readonly total: number,
    private readonly noun = 'page',
  ) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    progressLine.subject = this.total > 1 ? `checking ${this.done + 1} of ${this.total}` : '';
    if (progressLine.subject) showProgress(progressLine.subject);
    this.isInProgress = true;
    return work().finally(() => {
      this.isInProgress = false;
      clearProgress();
    });
  }

  /** Shows progress only inside `during`, so that background jobs do not write over a result or a hook's output. */
  readonly showPages = (done: number, total: number): void => {
    if (this.isInProgress) showPageProgress(done, total);
  };

  count(label: string): void {
    this.done++;
    this.counts.set(label, (this.counts.get(label) ?? 0) + 1);
  }

  get summary(): string {
    const counts = [...this.counts].toSorted(([, a], [, b]) => b - a).map(([label, count]) => `${count} ${label}`);
    return `${plural(this.total, this.noun)}: ${counts.join(', ')}`;
  }

  printSummary(): void {
    if (this.total > 1) note(this.summary);
  }
}

/**
 * Runs synchronous work, and shows its percentage on a terminal. There is no signal handler, because it could not run
 * during the work. So Ctrl-C ends the process at once, which is safe because no file is written until the work is done.
 */
export function withPercentage<T>(label: string, work: (onProgress: OnProgress) => T): T {
  const replaceLine = (text: string): void => {
    if (canRewriteLine()) process.stderr.write(CLEAR_LINE + text);
  };
  let shownPercent = 0;
  replaceLine(`${label} `);
  try {
    return work((done, total) => {
      const percent = Math.floor((100 * done) / total);
      if (!(percent > shownPercent)) return;
      shownPercent = percent;
      replaceLine(`${label} ${percent}% `);
    });
  } finally {
    replaceLine('');
  }
}
