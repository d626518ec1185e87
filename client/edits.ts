// The two ways in which a command changes files: editing a contract in its editor, and writing files that the server
// has prepared.
import { commands, Range, TabInputTextDiff, Uri, window, workspace } from 'vscode';
import type { EditBasis, PendingWrite, PendingFile, WorkspaceEdit } from '../server/protocol';
import { fileNameOf, hasText } from './editors';
import { escapeMarkup, withErrorNotification } from './feedback';
import { freeColumn, showFile } from './reveal';
import type { Server } from './server';

const SCHEME = 'html-contract-pending';
/** The most file names that the confirmation lists. A recording may have thousands of files. */
const MAX_LISTED_FILES = 4;

/**
 * Applies an edit to a contract as one undo step, shows the contract, and saves it or offers to. Throws if the
 * contract's text differs from `basis`, the text that the edit was computed for.
 */
export async function editContract(
  server: Server,
  { edit, basis }: { edit: WorkspaceEdit; basis?: EditBasis },
  preserveFocus = false,
  shouldSave = false,
): Promise<void> {
  const converted = await server.protocolConverter.asWorkspaceEdit(edit);
  const [uri, [first]] = converted.entries()[0]!;
  const contract = await workspace.openTextDocument(uri);
  const before = contract.getText();
  if (basis && !hasText(contract, basis.source))
    throw new Error('The contract has changed in the meantime, so the edit was not made.');
  const [start, end] = [contract.offsetAt(first!.range.start), contract.offsetAt(first!.range.end)];
  if (!(await workspace.applyEdit(converted))) throw new Error(`${fileNameOf(uri.toString())} cannot be edited.`);
  const lengthChange = contract.getText().length - before.length;
  await showFile(
    uri.toString(),
    preserveFocus,
    new Range(contract.positionAt(start), contract.positionAt(end + lengthChange)),
  );
  if (shouldSave && !(await contract.save())) throw new Error(`${fileNameOf(uri.toString())} cannot be saved.`);
  if (shouldSave) return;
  // Not awaited: the edit is made whether or not the user answers.
  void window
    .showInformationMessage(
      escapeMarkup(`${fileNameOf(uri.toString())} is edited. Tests and jobs read the saved file.`),
      'Save Contract',
    )
    .then(withErrorNotification((answer) => answer && contract.save()));
}

/**
 * Writes the files that the server has prepared. A file is replaced only after the user has seen the diff and agreed.
 */
export class FileWriter {
  constructor(private readonly server: Server) {}

  /** Returns false if the user declined, in which case nothing was written. */
  async confirmAndWrite(prepared: PendingWrite): Promise<boolean> {
    const replaced = prepared.isRenewal ? [] : prepared.files.filter(({ replaces }) => replaces);
    if (replaced.length > 0 && !(await this.confirm(prepared.id, replaced))) return false;
    await this.server.request('htmlContract/applyPendingWrite', { id: prepared.id });
    if (prepared.show) await showFile(prepared.show);
    if (prepared.summary) void window.showInformationMessage(escapeMarkup(prepared.summary));
    return true;
  }

  private async confirm(id: number, replaced: PendingFile[]): Promise<boolean> {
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
    // The question is not modal, so that the user can scroll through the diff first.
    const others = replaced.length - MAX_LISTED_FILES;
    const named = replaced.slice(0, MAX_LISTED_FILES).map(({ uri }) => fileNameOf(uri));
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
