// Helpers for messages to the user and for the walkthrough's progress.
import { commands, window } from 'vscode';
import { SETTINGS_SECTION } from '../server/protocol';

/** Wraps a user action so that an error is shown as a notification with the error's own message. */
export function withErrorNotification<Args extends unknown[]>(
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

/**
 * Escapes text for notifications and status items, which turn `[text](command:…)` into a link and `$(name)` into an
 * icon.
 */
export function escapeMarkup(text: string): string {
  return text.replace(/[\]$](?=\()/g, '$&\u200b');
}

/** Marks a walkthrough step as done. Call this when the step has succeeded, not when its command starts. */
export function completeWalkthroughStep(step: 'address' | 'point' | 'test' | 'job' | 'schedule' | 'repair'): void {
  void commands.executeCommand('setContext', `${SETTINGS_SECTION}.done.${step}`, true);
}
