// The extension's side of teaching by clicks and learning from values, which the preview asks for.
import { CancellationTokenSource, commands } from 'vscode';
import { type Lesson, type PageParams, SECTION } from '../../server/protocol';
import { editContract } from '../commands/contract-edit';
import { ensureSaved } from '../editors';
import type { Server } from '../server';
import { tickStep } from '../walkthrough';
import type { ToPreview } from '../webview/messages';

export class Teaching {
  private running: CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly post: (message: ToPreview) => void,
    /** Makes the preview use a contract that was just made. */
    private readonly choose: (contract: string) => void,
  ) {}

  /** First what is alike, which is quick, and then the rule. The next click cancels both. */
  async try(page: PageParams, lesson: Lesson, serial: number): Promise<void> {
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

  async apply(page: PageParams, lesson: Lesson): Promise<void> {
    const contract = await this.contractFor(page);
    const { change } = contract ? await this.server.ask('htmlContract/teach', { ...page, contract, lesson }) : {};
    if (!change) return;
    await editContract(this.server, change);
    this.post({ type: 'applied' });
    tickStep('point');
  }

  async learn(page: PageParams, values: string): Promise<void> {
    const contract = (await ensureSaved(page.uri)) && (await this.contractFor(page));
    if (!contract) return;
    try {
      const learned = await this.server.job('Learning the fields', 'htmlContract/learn', { ...page, contract, values });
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
