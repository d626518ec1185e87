import { commands, TabInputTextDiff, Uri, window, workspace } from 'vscode';
import type { Plan, PlannedFile } from '../../server/protocol';
import { Owner } from '../disposables';
import { inert, nameOf } from '../editors';
import { freeColumn, showFile } from '../reveal';
import type { Server } from '../server';

const SCHEME = 'html-contract-plan';
/** A recording may have thousands of files. */
const MAX_NAMED = 4;

/** Writes what the server has planned. Nothing is replaced before the user has seen the difference and agreed. */
export class Plans extends Owner {
  private readonly texts = new Map<string, string>();

  constructor(private readonly server: Server) {
    super();
    this.own(
      workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
    );
  }

  /** False if nothing was written, as the user declined. */
  async carryOut(plan: Plan): Promise<boolean> {
    const replaced = plan.files.filter(({ replaces }) => replaces);
    if (replaced.length > 0 && !(await this.confirm(plan.id, replaced))) return false;
    await this.server.ask('htmlContract/applyPlan', { id: plan.id });
    if (plan.show) await showFile(plan.show);
    void window.showInformationMessage(inert(plan.summary));
    return true;
  }

  private async confirm(id: number, replaced: PlannedFile[]): Promise<boolean> {
    const compared = replaced.filter(({ text }) => text !== undefined);
    const proposals = compared.map(({ uri }) => Uri.parse(uri).with({ scheme: SCHEME, query: `${id}` }));
    for (const [index, { uri, text }] of compared.entries()) {
      this.texts.set(proposals[index]!.toString(), text!);
      const options = { viewColumn: freeColumn(), preview: false };
      await commands.executeCommand(
        'vscode.diff',
        Uri.parse(uri),
        proposals[index],
        `${nameOf(uri)} (saved ↔ new)`,
        options,
      );
    }
    // Not modal, so that the difference can be scrolled through first.
    const others = replaced.length - MAX_NAMED;
    const named = replaced.slice(0, MAX_NAMED).map(({ uri }) => nameOf(uri));
    const names = [...named, ...(others > 0 ? [`${others} more`] : [])].join(' and ');
    const answer = await window.showWarningMessage(inert(`Replace ${names}?`), 'Replace', 'Keep');
    const keys = proposals.map(String);
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputTextDiff && keys.includes(input.modified.toString())),
    );
    for (const key of keys) this.texts.delete(key);
    return answer === 'Replace';
  }
}
