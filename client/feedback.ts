// How the extension tells the user what has happened.
import { commands, window } from 'vscode';
import { SECTION } from '../server/protocol';

/** Wraps what the user started, so that a failure shows its own message. */
export function showingErrors<Args extends unknown[]>(
  action: (...args: Args) => unknown,
): (...args: Args) => Promise<unknown> {
  return async (...args) => {
    try {
      return await action(...args);
    } catch (error) {
      void window.showErrorMessage(escapeMarkup(error instanceof Error ? error.message : String(error)));
      return undefined;
    }
  };
}

/** Notifications and status items turn `[text](command:…)` into links and `$(name)` into icons. Page text must not. */
export function escapeMarkup(text: string): string {
  return text.replace(/[\]$](?=\()/g, '$&\u200b');
}

/** A step is done when its work is, and not when its command has merely been run. */
export function tickWalkthrough(step: 'address' | 'point' | 'test' | 'job' | 'schedule' | 'repair'): void {
  void commands.executeCommand('setContext', `${SECTION}.done.${step}`, true);
}
