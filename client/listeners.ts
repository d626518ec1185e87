// For the parts that follow the editor: keeping their listeners, and refreshing without a queue.
import type { Disposable } from 'vscode';

/** Owns listeners and editor objects, and releases them together. */
export abstract class Owner implements Disposable {
  private readonly owned: Disposable[] = [];

  protected own(...disposables: Disposable[]): void {
    this.owned.push(...disposables);
  }

  dispose(): void {
    for (const disposable of this.owned.splice(0)) disposable.dispose();
  }
}

/**
 * Wraps a refresh so that calls made while it runs share one more run. Typing thus never builds up a queue, and a stale
 * answer is always followed by a fresh one. The promise settles once the last run has ended.
 */
export function latest(refresh: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isStale = false;
  const loop = async (): Promise<void> => {
    while (isStale) {
      isStale = false;
      // The language client logs a failed request, and a restarted server asks for a new refresh.
      await refresh().catch(() => {});
    }
    running = undefined;
  };
  return () => {
    isStale = true;
    return (running ??= loop());
  };
}
