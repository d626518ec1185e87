// Pinning a page that a job has kept.
import { commands, window, workspace } from 'vscode';
import { type PageAndContract, SECTION } from '../../server/protocol';
import type { CommandContext } from '../commands/targets';
import { ensureSaved } from '../editors';
import { escapeMarkup } from '../feedback';
import { runnerFor } from '../folders';
import { askForVariables } from '../variables';

type PinContext = Pick<CommandContext, 'server' | 'plans'>;

/** False if nothing was written. `variables` is asked only if the pages that the kept one leads to are downloaded. */
export async function pinKeptPage(
  { server, plans }: PinContext,
  page: PageAndContract,
  variables = (): Promise<Record<string, string> | undefined> => askForVariables(server, page.contract),
): Promise<boolean> {
  if (!(await ensureSaved(page.contract))) return false;
  const needsDownload = (await server.ask('htmlContract/keptPage', page))?.hasLinks;
  if (needsDownload && !workspace.isTrusted)
    throw new Error('This page leads to others, and pages are downloaded only in a trusted workspace.');
  const env = needsDownload ? await variables() : {};
  const runner = runnerFor(page.contract);
  const plan =
    env && (await server.askWithProgress('Pinning the page', 'htmlContract/planPin', { ...page, env, runner }));
  if (!plan || !(await plans.carryOut(plan))) return false;
  if (plan.privacy) offerSanitizing(plan.privacy);
  return true;
}

/** For Generate Regression Test. False if the page is to be added like any other: no job kept it, or its failure is wanted. */
export async function handleKeptPage(context: PinContext, page: PageAndContract): Promise<boolean> {
  const kept = await context.server.ask('htmlContract/keptPage', page);
  if (!kept) return false;
  if (kept.error === undefined) {
    await pinKeptPage(context, page);
    return true;
  }
  const warning = escapeMarkup(`This page still fails, so its test would record the failure. ${kept.error}`);
  const answer = await window.showWarningMessage(warning, 'Find a Repair', 'Pin the Failure');
  if (answer === 'Find a Repair') await commands.executeCommand(`${SECTION}.explain`, page.uri, page.contract);
  return answer !== 'Pin the Failure';
}

/** Not awaited: the page is pinned whether or not the user answers. */
function offerSanitizing({ warning, uri, contract }: PageAndContract & { warning: string }): void {
  void window
    .showWarningMessage(escapeMarkup(warning), 'Sanitize Fixture')
    .then((answer) => answer && commands.executeCommand(`${SECTION}.addSanitized`, uri, contract));
}
