import { type FileRenameEvent, Range, Uri, window, workspace, WorkspaceEdit } from 'vscode';
import type { FileEvents, FollowUp } from '../../server/protocol';
import { fileNameOf, hasText } from '../editors';
import { escapeMarkup, withErrorNotification } from '../feedback';
import { foldersOnDisk, jobFolderOf } from '../jobs/model';
import { DisposableOwner } from '../listeners';
import type { Server } from '../server';
import type { TestTree } from './tree';

/**
 * Moves or deletes expectations, tests and baselines when their pages or contracts are renamed or deleted in the
 * editor.
 */
export class RenameAndDeleteHandler extends DisposableOwner {
  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    super();
    this.register(
      workspace.onDidRenameFiles(
        withErrorNotification(({ files }) => this.updateRelatedFiles({ files: files.map(renameOf) })),
      ),
      workspace.onDidDeleteFiles(
        withErrorNotification(({ files }) => this.updateRelatedFiles({ files: [], deleted: files.map(String) })),
      ),
      workspace.onDidDeleteFiles(
        withErrorNotification(({ files }) => this.offerToDeleteExpectations(files.map(String))),
      ),
    );
  }

  private async updateRelatedFiles(events: FileEvents): Promise<void> {
    const jobFolders = foldersOnDisk().map(jobFolderOf);
    const followUp = await this.server.request('htmlContract/followRenames', { ...events, jobFolders });
    const { rewrites, moves, warnings, movedStates, leftBehind } = followUp;
    const updated: string[] = [];
    for (const each of rewrites) {
      if (await rewrite(each)) updated.push(fileNameOf(each.uri));
      else warnings.push(`${fileNameOf(each.uri)} has unsaved changes, and still has the old name in it.`);
    }
    for (const { oldUri, newUri } of moves) await workspace.fs.rename(Uri.parse(oldUri), Uri.parse(newUri));
    const done = [
      ...(updated[0] ? [`Updated ${[...new Set(updated)].join(', ')}.`] : []),
      ...(movedStates[0] ? [`The baseline of ${movedStates.join(', ')} has moved too.`] : []),
      ...(moves[0] ? [`Moved along: ${moves.map(({ newUri }) => fileNameOf(newUri)).join(', ')}.`] : []),
    ];
    if (done[0]) void window.showInformationMessage(escapeMarkup(done.join(' ')));
    if (warnings[0]) void window.showWarningMessage(escapeMarkup(warnings.join(' ')));
    await Promise.all(leftBehind.map(reportLeftBehind));
  }

  /**
   * Offers to delete the expectations of deleted pages. Otherwise their tests fail, so that no page is lost unnoticed.
   */
  private async offerToDeleteExpectations(deleted: readonly string[]): Promise<void> {
    await this.tree.refresh();
    const expectations = this.tree.contracts
      .flatMap(({ fixtures }) => fixtures)
      .flatMap(({ uri, leftBehind }) => (leftBehind && deleted.includes(uri) ? leftBehind : []));
    if (!expectations[0]) return;
    const question = `Without its page, ${expectations.map(fileNameOf).join(', ')} fails its test.`;
    await offerToDelete(expectations, question, 'Delete Expectation');
  }
}

function renameOf({ oldUri, newUri }: FileRenameEvent['files'][number]): FileEvents['files'][number] {
  return { oldUri: oldUri.toString(), newUri: newUri.toString() };
}

function reportLeftBehind({ contract, isDeleted, files }: FollowUp['leftBehind'][number]): Promise<void> {
  const names = files.map((uri) => workspace.asRelativePath(Uri.parse(uri))).join(', ');
  const question = isDeleted
    ? `${contract} is gone, and has left behind ${names}. A baseline or a test without its contract fails.`
    : `These were exported from ${contract}, and still refer to it: ${names}. Export them again.`;
  return offerToDelete(files, question, 'Delete Them');
}

async function offerToDelete(uris: readonly string[], question: string, button: string): Promise<void> {
  if (!(await window.showWarningMessage(escapeMarkup(question), button))) return;
  // Delete through a `WorkspaceEdit`, so that the Explorer can undo it.
  const edit = new WorkspaceEdit();
  for (const uri of uris) edit.deleteFile(Uri.parse(uri), { ignoreIfNotExists: true, recursive: true });
  await workspace.applyEdit(edit);
}

/**
 * Replaces a file's text, and saves it unless it had unsaved changes. Returns false if its text is no longer `source`.
 */
async function rewrite({ uri, source, text }: FollowUp['rewrites'][number]): Promise<boolean> {
  const document = await workspace.openTextDocument(Uri.parse(uri));
  if (!hasText(document, source)) return false;
  const { isDirty } = document;
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(0, 0, document.lineCount, 0), text.replace(/^\uFEFF/, ''));
  return (await workspace.applyEdit(edit)) && (isDirty || document.save());
}
