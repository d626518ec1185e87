// How the preview adds to a contract: by a rule for selected text, by clicks, and from pasted values.
import { CancellationTokenSource, commands, ProgressLocation, window } from 'vscode';
import { type Lesson, type PageParams, type ParamsOf, SECTION } from '../../server/protocol';
import { ensureSaved } from '../editors';
import { editContract } from '../edits';
import { escapeMarkup, tickWalkthrough } from '../feedback';
import type { Server } from '../server';
import type { ToPreview } from '../webview/messages';
import type { FromTeaching } from '../webview/teaching-messages';

export class Authoring {
  private running: CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly post: (message: ToPreview) => void,
    /** Makes the preview use a contract that was just made. */
    private readonly choose: (contract: string) => void,
  ) {}

  receive(page: PageParams, message: FromTeaching): Promise<void> {
    if (message.type === 'teach') return this.teach(page, message.lesson, message.serial);
    const work = message.type === 'apply' ? this.apply(page, message.lesson) : this.learn(page, message.values);
    return work.finally(() => this.post({ type: 'idle' }));
  }

  /** Offers the page's code actions for what is selected in the Text tab. */
  async propose(params: ParamsOf<'htmlContract/proposals'>, onPicked: () => void): Promise<void> {
    const progress = { location: ProgressLocation.Window, title: 'Trying rules on the fixtures' };
    const actions = await window.withProgress(progress, () => this.server.ask('htmlContract/proposals', params));
    if (actions.length === 0)
      return void window.showInformationMessage('No rule can be made from this that holds on all the good fixtures.');
    const items = actions.map((action) => ({ label: escapeMarkup(action.title), action }));
    const { action } = (await window.showQuickPick(items, { placeHolder: 'Add to the contract' })) ?? {};
    onPicked();
    if (action?.edit) await editContract(this.server, { edit: action.edit }, true);
    else if (action?.command)
      await commands.executeCommand(action.command.command, ...(action.command.arguments ?? []));
  }

  /** First what is alike, which is quick, and then the rule. The next click cancels both. */
  private async teach(page: PageParams, lesson: Lesson, serial: number): Promise<void> {
    this.running?.cancel();
    const { token } = (this.running = new CancellationTokenSource());
    const params = { ...page, lesson };
    try {
      this.post({ type: 'lesson', serial, alike: await this.server.ask('htmlContract/alike', params, token) });
      this.post({ type: 'lesson', serial, taught: await this.server.ask('htmlContract/teach', params, token) });
    } catch (error) {
      if (!token.isCancellationRequested) this.post({ type: 'lesson', serial, problem: (error as Error).message });
    }
  }

  private async apply(page: PageParams, lesson: Lesson): Promise<void> {
    const contract = await this.contractFor(page);
    const { change } = contract ? await this.server.ask('htmlContract/teach', { ...page, contract, lesson }) : {};
    if (!change) return;
    await editContract(this.server, change);
    this.post({ type: 'applied' });
    tickWalkthrough('point');
  }

  private async learn(page: PageParams, values: string): Promise<void> {
    const contract = (await ensureSaved(page.uri)) && (await this.contractFor(page));
    if (!contract) return;
    try {
      const learned = await this.server.askWithProgress('Learning the fields', 'htmlContract/learn', {
        ...page,
        contract,
        values,
      });
      if (learned?.change) await editContract(this.server, learned.change);
      this.post({ type: 'learned', notes: learned?.notes ?? [] });
    } catch (error) {
      this.post({ type: 'learned', notes: [{ tone: 'bad', text: (error as Error).message }] });
    }
  }

  private async contractFor({ uri, contract }: PageParams): Promise<string | undefined> {
    if (contract) return contract;
    const made = await commands.executeCommand<string | undefined>(`${SECTION}.createContract`, uri, {
      forFields: true,
    });
    if (made) this.choose(made);
    return made;
  }
}
