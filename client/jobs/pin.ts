// Pins a kept page, which means turning a failed page that a job saved into a fixture with a test.
import { commands, window, workspace } from 'vscode';
import { type PageAndContract, SETTINGS_SECTION } from '../../server/protocol';
import type { CommandContext } from '../commands/targets';
import { ensureSaved } from '../editors';
import { escapeMarkup } from '../feedback';
import { runnerFor } from '../folders';
import { askForVariables } from '../variables';

type PinContext = Pick<CommandContext, 'server' | 'writer'>;

/**
 * Returns false if nothing was written. `variables` is called only if the page links to other pages that must be
 * downloaded.
 */
export async function pinKeptPage(
  { server, writer }: PinContext,
  page: PageAndContract,
  variables = (): Promise<Record<string, string> | undefined> => askForVariables(server, page.contract),
): Promise<boolean> {
  if (!(await ensureSaved(page.contract))) return false;
  const needsDownload = (await server.request('htmlContract/keptPage', page))?.hasLinks;
  if (needsDownload && !workspace.isTrusted)
    throw new Error('This page leads to others, and pages are downloaded only in a trusted workspace.');
  const env = needsDownload ? await variables() : {};
  const runner = runnerFor(page.contract);
  const write =
    env && (await server.requestWithProgress('Pinning the page', 'htmlContract/preparePin', { ...page, env, runner }));
  if (!write || !(await writer.confirmAndWrite(write))) return false;
  if (write.privacy) offerSanitizing(write.privacy);
  return true;
}

/**
 * Handles Generate Regression Test for a kept page. Returns false if the caller should add the page as usual: either no
 * job kept the page, or the user wants to record its failure.
 */
export async function handleKeptPage(context: PinContext, page: PageAndContract): Promise<boolean> {
  const kept = await context.server.request('htmlContract/keptPage', page);
  if (!kept) return false;
  if (kept.error === undefined) {
    await pinKeptPage(context, page);
    return true;
  }
  const warning = escapeMarkup(`This page still fails, so its test would record the failure. ${kept.error}`);
  const answer = await window.showWarningMessage(warning, 'Find a Repair', 'Pin the Failure');
  if (answer === 'Find a Repair') await commands.executeCommand(`${SETTINGS_SECTION}.explain`, page.uri, page.contract);
  return answer !== 'Pin the Failure';
}

/** Shows the privacy warning without waiting for a response, because the page is already pinned. */
function offerSanitizing({ warning, uri, contract }: PageAndContract & { warning: string }): void {
  void window
    .showWarningMessage(escapeMarkup(warning), 'Sanitize Fixture')
    .then((answer) => answer && commands.executeCommand(`${SETTINGS_SECTION}.addSanitized`, uri, contract));
}
