// Chooses the folder for new files, and reads that folder's settings.
import { Uri, window, workspace } from 'vscode';
import { type FixtureDestination, SETTINGS_SECTION } from '../server/protocol';

/** Returns the page's folder if the page is on disk, and otherwise a workspace folder. */
export async function folderFor(page: string | undefined): Promise<string | undefined> {
  if (page?.startsWith('file:')) return Uri.joinPath(Uri.parse(page), '..').toString();
  const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  if (folders.length === 0) throw new Error('Contracts are files on disk. Open a folder, or save the page in one.');
  return (folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick())?.uri.toString();
}

export function runnerFor(uri: string): FixtureDestination['runner'] {
  return workspace.getConfiguration(SETTINGS_SECTION, Uri.parse(uri)).get('testRunner', 'node');
}
