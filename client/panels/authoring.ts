// Adds to a contract from the preview: a rule for selected text, or fields from clicks or pasted values.
import { CancellationTokenSource, commands, ProgressLocation, window, workspace } from 'vscode';
import type { ContractUpdate, PendingWrite, Lesson, PageParams, ParamsOf } from '../../server/protocol';
import { folderFor } from '../folders';
import { ensureSaved } from '../editors';
import { editContract, FileWriter } from '../edits';
import { escapeMarkup, completeWalkthroughStep } from '../feedback';
import type { Server } from '../server';
import { askForVariables } from '../variables';
import type { ToPreview } from '../webview/messages';
import type { FromAuthoringView } from '../webview/teaching-messages';

export class Authoring {
  private pendingTeach: CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly post: (message: ToPreview) => void,
    /** Makes the preview use a contract that was just created. */
    private readonly useContract: (contract: string) => void,
  ) {}

  receive(page: PageParams, message: FromAuthoringView): Promise<void> {
    if (message.type === 'teach') return this.teach(page, message.lesson, message.serial);
    const work = message.type === 'apply' ? this.apply(page, message.lesson) : this.learn(page, message);
    return work.finally(() => this.post({ type: 'idle' }));
  }

  /** Offers the page's code actions for what is selected in the Text tab. */
  async propose(params: ParamsOf<'htmlContract/proposals'>, onPicked: () => void): Promise<void> {
    const progress = { location: ProgressLocation.Window, title: 'Trying rules on the fixtures' };
    const actions = await window.withProgress(progress, () => this.server.request('htmlContract/proposals', params));
    if (actions.length === 0)
      return void window.showInformationMessage('No rule can be made from this that holds on all the good fixtures.');
    const items = actions.map((action) => ({ label: escapeMarkup(action.title), action }));
    const { action } = (await window.showQuickPick(items, { placeHolder: 'Add to the contract' })) ?? {};
    onPicked();
    if (action?.edit) await editContract(this.server, { edit: action.edit }, true);
    else if (action?.command)
      await commands.executeCommand(action.command.command, ...(action.command.arguments ?? []));
  }

  /** Requests the similar elements first, which is quick, and then the rule. The next click cancels both requests. */
  private async teach(page: PageParams, lesson: Lesson, serial: number): Promise<void> {
    this.pendingTeach?.cancel();
    const { token } = (this.pendingTeach = new CancellationTokenSource());
    const params = { ...page, lesson };
    try {
      this.post({ type: 'lesson', serial, alike: await this.server.request('htmlContract/alike', params, token) });
      this.post({ type: 'lesson', serial, taught: await this.server.request('htmlContract/teach', params, token) });
    } catch (error) {
      if (!token.isCancellationRequested) this.post({ type: 'lesson', serial, problem: (error as Error).message });
    }
  }

  private async apply(page: PageParams, lesson: Lesson): Promise<void> {
    const params = await withFolder(page);
    if (!params) return;
    const update = await this.server.request('htmlContract/prepareLesson', { ...params, lesson });
    if (!(await this.write(update))) return;
    this.post({ type: 'applied' });
    completeWalkthroughStep('point');
    await this.renewFixtures(update);
  }

  private async learn(page: PageParams, { values, isPartial }: FromAuthoringView & { type: 'learn' }): Promise<void> {
    const params = (await ensureSaved(page.uri)) && (await withFolder(page));
    if (!params) return;
    try {
      const title = 'Learning the fields';
      const learned = await this.server.requestWithProgress(title, 'htmlContract/learn', {
        ...params,
        values,
        isPartial,
      });
      if (!learned || !(await this.write(learned))) return;
      this.post({ type: 'learned', notes: learned.notes, offersRest: learned.offersRest });
      await this.renewFixtures(learned);
    } catch (error) {
      this.post({ type: 'learned', notes: [{ tone: 'bad', text: (error as Error).message }] });
    }
  }

  /** Writes new contract files before applying the edit, because the edit may refer to them. */
  private async write(update: PendingWrite & ContractUpdate): Promise<boolean> {
    const { files, change, renewal, show } = update;
    if (files[0] && !(await new FileWriter(this.server).confirmAndWrite(update))) return false;
    if (change) await editContract(this.server, change, false, renewal !== undefined);
    if (show) this.useContract(show);
    return true;
  }

  private async renewFixtures({ renewal }: ContractUpdate): Promise<void> {
    if (!renewal || !(await ensureSaved(renewal.contract))) return;
    const { contract, toRecord } = renewal;
    const throwUnrecorded = (cause: string): never => {
      throw new Error(`The contract is saved, but its run is not recorded. ${cause} Then run "Save URL as Fixture".`);
    };
    if (toRecord && !workspace.isTrusted) throwUnrecorded('Trust the workspace.');
    const env = toRecord ? await askForVariables(this.server, contract) : {};
    if (!env) return;
    const title = toRecord ? 'Recording the run' : 'Renewing the tests';
    const prepared = await this.server
      .requestWithProgress(title, 'htmlContract/prepareRenewal', { ...renewal, env })
      .catch((error: Error) => (toRecord ? throwUnrecorded(error.message) : Promise.reject(error)));
    if (
      !prepared ||
      !(await new FileWriter(this.server).confirmAndWrite(prepared.hasFailed ? { ...prepared, summary: '' } : prepared))
    )
      return;
    if (prepared.hasFailed) void window.showWarningMessage(escapeMarkup(prepared.summary));
  }
}

/**
 * If the page has no contract, saves the page and adds the folder for a new contract. Returns undefined if the user
 * cancels.
 */
async function withFolder(page: PageParams): Promise<(PageParams & { folder?: string }) | undefined> {
  if (page.contract) return page;
  const folder = await folderFor(page.uri);
  return folder && (await ensureSaved(page.uri)) ? { ...page, folder } : undefined;
}
