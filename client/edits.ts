// The two ways in which a command changes files: an edit of a contract in its editor, and the server's planned files.
import { commands, Range, TabInputTextDiff, Uri, window, workspace } from 'vscode';
import type { Basis, FilePlan, PlannedFile, WorkspaceEdit } from '../server/protocol';
import { fileNameOf, hasText } from './editors';
import { escapeMarkup, showingErrors } from './feedback';
import { freeColumn, showFile } from './reveal';
import type { Server } from './server';

const SCHEME = 'html-contract-plan';
/** A recording may have thousands of files. */
const MAX_NAMED = 4;

/**
 * Makes one edit of a contract that one undo takes back, shows it, and saves it or offers to.
 * Throws if the contract is no longer the `basis` that the edit was made for.
 */
export async function editContract(
  server: Server,
  { edit, basis }: { edit: WorkspaceEdit; basis?: Basis },
  preserveFocus = false,
  saves = false,
): Promise<void> {
  const converted = await server.toEditor.asWorkspaceEdit(edit);
  const [uri, [first]] = converted.entries()[0]!;
  const contract = await workspace.openTextDocument(uri);
  const before = contract.getText();
  if (basis && !hasText(contract, basis.source))
    throw new Error('The contract has changed in the meantime, so the edit was not made.');
  const [start, end] = [contract.offsetAt(first!.range.start), contract.offsetAt(first!.range.end)];
  if (!(await workspace.applyEdit(converted))) throw new Error(`${fileNameOf(uri.toString())} cannot be edited.`);
  const grown = contract.getText().length - before.length;
  await showFile(
    uri.toString(),
    preserveFocus,
    new Range(contract.positionAt(start), contract.positionAt(end + grown)),
  );
  if (saves && !(await contract.save())) throw new Error(`${fileNameOf(uri.toString())} cannot be saved.`);
  if (saves) return;
  // Not awaited: the edit is made whether or not the user answers.
  void window
    .showInformationMessage(
      escapeMarkup(`${fileNameOf(uri.toString())} is edited. Tests and jobs read the saved file.`),
      'Save Contract',
    )
    .then(showingErrors((answer) => answer && contract.save()));
}

/** Writes what the server has planned. Nothing is replaced before the user has seen the difference and agreed. */
export class PlanWriter {
  constructor(private readonly server: Server) {}

  /** False if nothing was written, as the user declined. */
  async carryOut(plan: FilePlan): Promise<boolean> {
    const replaced = plan.isRenewal ? [] : plan.files.filter(({ replaces }) => replaces);
    if (replaced.length > 0 && !(await this.confirm(plan.id, replaced))) return false;
    await this.server.ask('htmlContract/applyPlan', { id: plan.id });
    if (plan.show) await showFile(plan.show);
    if (plan.summary) void window.showInformationMessage(escapeMarkup(plan.summary));
    return true;
  }

  private async confirm(id: number, replaced: PlannedFile[]): Promise<boolean> {
    const compared = replaced.filter(({ text }) => text !== undefined);
    const proposals = compared.map(({ uri }) => Uri.parse(uri).with({ scheme: SCHEME, query: `${id}` }));
    const keys = proposals.map(String);
    const provider = workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => compared[keys.indexOf(uri.toString())]?.text,
    });
    for (const [index, { uri }] of compared.entries()) {
      const options = { viewColumn: freeColumn(), preview: false };
      await commands.executeCommand(
        'vscode.diff',
        Uri.parse(uri),
        proposals[index],
        `${fileNameOf(uri)} (saved ↔ new)`,
        options,
      );
    }
    // Not modal, so that the difference can be scrolled through first.
    const others = replaced.length - MAX_NAMED;
    const named = replaced.slice(0, MAX_NAMED).map(({ uri }) => fileNameOf(uri));
    const names = [...named, ...(others > 0 ? [`${others} more`] : [])].join(' and ');
    const answer = await window.showWarningMessage(escapeMarkup(`Replace ${names}?`), 'Replace', 'Keep');
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputTextDiff && keys.includes(input.modified.toString())),
    );
    provider.dispose();
    return answer === 'Replace';
  }
}
