import { basename } from 'node:path';
import type { InputConfig } from '../../core/parse/input/accept';
import { UserError } from '../../core/user-error';
import type { NewFixture } from '../../project/add-fixture';
import { readUpTo, reasonOf } from '../../project/files';
import { pathOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

/** The bytes that the job would see: the saved file's, or for a page without one, those that saving it would give. */
export function pageInput(workspace: Workspace, uri: string, { maxBytes }: InputConfig): NewFixture {
  const path = pathOf(uri);
  if (path) {
    try {
      return { bytes: readUpTo(path, maxBytes), path, fileName: basename(path), given: {} };
    } catch (error) {
      throw new UserError(`Cannot read ${basename(path)}: ${reasonOf(error)}.`);
    }
  }
  const text = workspace.documents.at(uri)?.text.getText();
  if (text === undefined) throw new UserError('The page has been closed.');
  // A byte order mark overrules whatever encoding the text declares.
  const bytes = Buffer.from(/[^\0-\x7f]/.test(text) ? `\uFEFF${text}` : text);
  return { bytes, fileName: 'page.html', given: {} };
}
