// Helpers for classes that react to editor events: disposing of listeners, and coalescing refreshes.
import type { Disposable } from 'vscode';

/** A base class that collects listeners and editor objects, and disposes of them together. */
export abstract class DisposableOwner implements Disposable {
  private readonly disposables: Disposable[] = [];

  protected register(...disposables: Disposable[]): void {
    this.disposables.push(...disposables);
  }

  dispose(): void {
    for (const disposable of this.disposables.splice(0)) disposable.dispose();
  }
}

/**
 * Wraps `refresh` so that all calls made during a run lead to just one more run. Typing therefore never builds up a
 * queue, and a stale result is always followed by a fresh one. The promise resolves when the last run has ended.
 */
export function coalesce(refresh: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isStale = false;
  const loop = async (): Promise<void> => {
    while (isStale) {
      isStale = false;
      // Errors can be ignored: the language client logs a failed request, and a restarted server triggers a new
      // refresh.
      await refresh().catch(() => {});
    }
    running = undefined;
  };
  return () => {
    isStale = true;
    return (running ??= loop());
  };
}
