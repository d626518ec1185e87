import { commands } from 'vscode';
import { SECTION } from '../server/protocol';

/** A step is done when its work is, and not when its command has merely been run. */
export function tickStep(step: 'preview' | 'contract' | 'point' | 'test' | 'job'): void {
  void commands.executeCommand('setContext', `${SECTION}.done.${step}`, true);
}
