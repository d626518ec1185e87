import { commands, ProgressLocation, window } from 'vscode';
import type { ParamsOf } from '../../server/protocol';
import { inert } from '../editors';
import type { Server } from '../server';
import { editContract } from './contract-edit';

/** Offers the page's code actions for something picked in the preview. */
export async function pickProposal(
  server: Server,
  params: ParamsOf<'htmlContract/proposals'>,
  onPicked: () => void,
): Promise<void> {
  const progress = { location: ProgressLocation.Window, title: 'Trying rules on the fixtures' };
  const actions = await window.withProgress(progress, () => server.ask('htmlContract/proposals', params));
  if (actions.length === 0)
    return void window.showInformationMessage('No rule can be made from this that holds on all the good fixtures.');
  const items = actions.map((action) => ({ label: inert(action.title), action }));
  const { action } = (await window.showQuickPick(items, { placeHolder: 'Add to the contract' })) ?? {};
  onPicked();
  if (action?.edit) await editContract(server, { edit: action.edit }, true);
  else if (action?.command) await commands.executeCommand(action.command.command, ...(action.command.arguments ?? []));
}
