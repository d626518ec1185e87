import { window } from 'vscode';
import { escapeMarkup } from './feedback';
import type { Server } from './server';

/**
 * Asks for the value of each `${NAME}` that the contract needs for a download. Returns undefined if the user cancels.
 */
export async function askForVariables(server: Server, contract: string): Promise<Record<string, string> | undefined> {
  const env: Record<string, string> = {};
  for (const name of await server.request('htmlContract/variables', { contract })) {
    const prompt = escapeMarkup(`The value of ${name}. It is not stored.`);
    const value = await window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
    if (value === undefined) return undefined;
    env[name] = value;
  }
  return env;
}
