import { window } from 'vscode';
import { inert } from './editors';

/** Wraps what the user started, so that a failure shows its own message. */
export function showingErrors<Args extends unknown[]>(
  action: (...args: Args) => unknown,
): (...args: Args) => Promise<unknown> {
  return async (...args) => {
    try {
      return await action(...args);
    } catch (error) {
      void window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
      return undefined;
    }
  };
}
