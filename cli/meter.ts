import type { OnProgress } from '../assist/pages';

/**
 * Shows on a terminal how far a synchronous piece of work has got. There is no signal handler, which could not run
 * in between: Ctrl-C ends the process at once, and nothing is written until the work is done.
 */
export function withMeter<T>(label: string, work: (onProgress: OnProgress) => T): T {
  const isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const show = (text: string): void => {
    if (isShown) process.stderr.write(`\r\u001b[K${text}`);
  };
  let shown = 0;
  show(`${label} `);
  try {
    return work((done, total) => {
      const percent = Math.floor((100 * done) / total);
      if (percent > shown) show(`${label} ${(shown = percent)}% `);
    });
  } finally {
    show('');
  }
}
