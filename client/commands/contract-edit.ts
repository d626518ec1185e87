import { Range, window, workspace } from 'vscode';
import type { Basis, WorkspaceEdit } from '../../server/protocol';
import { hasText, inert, nameOf } from '../editors';
import { showFile } from '../reveal';
import type { Server } from '../server';
import { showingErrors } from '../show-errors';

/**
 * Makes one edit of a contract that one undo takes back, shows it, and offers to save it.
 * Throws if the contract is no longer the `basis` that the edit was made for.
 */
export async function editContract(
  server: Server,
  { edit, basis }: { edit: WorkspaceEdit; basis?: Basis },
  preserveFocus = false,
): Promise<void> {
  const converted = await server.toEditor.asWorkspaceEdit(edit);
  const [uri, [first]] = converted.entries()[0]!;
  const contract = await workspace.openTextDocument(uri);
  const before = contract.getText();
  if (basis && !hasText(contract, basis.source))
    throw new Error('The contract has changed in the meantime, so the edit was not made.');
  const [start, end] = [contract.offsetAt(first!.range.start), contract.offsetAt(first!.range.end)];
  if (!(await workspace.applyEdit(converted))) throw new Error(`${nameOf(uri.toString())} cannot be edited.`);
  const grown = contract.getText().length - before.length;
  await showFile(
    uri.toString(),
    preserveFocus,
    new Range(contract.positionAt(start), contract.positionAt(end + grown)),
  );
  // Not awaited: the edit is made whether or not the user answers.
  void window
    .showInformationMessage(
      inert(`${nameOf(uri.toString())} is edited. Tests and jobs read the saved file.`),
      'Save Contract',
    )
    .then(showingErrors((answer) => answer && contract.save()));
}
