// Searches a folder and reports what could not be read. Glob libraries silently ignore broken links and unreadable
// folders.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isBelow, isMissing, reasonOf } from './files';

const SKIPPED_FOLDERS = new Set(['node_modules', '.git', 'lost+found']);
/** The error codes of a broken symbolic link. */
const BROKEN_LINK_CODES = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);

export interface FoundFiles {
  /** Sorted absolute paths. Broken links are included, so that reading them reports the problem. */
  files: string[];
  unreadable: { path: string; reason: string }[];
}

/**
 * Searches a folder recursively. Symbolic links are followed, except to a folder above `folder`. Each folder is
 * searched once, by its real name rather than through a link if possible.
 */
export function filesBelow(folder: string, isWanted: (name: string) => boolean): FoundFiles {
  const found: FoundFiles = { files: [], unreadable: [] };
  const searched = new Set<string>();
  const links: string[] = [];
  const search = (path: string): void => {
    try {
      const real = realpathSync.native(path);
      const [root] = searched;
      if (searched.has(real) || (root !== undefined && isBelow(real, root))) return;
      searched.add(real);
      for (const entry of readdirSync(path, { withFileTypes: true }).toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
        const entryPath = join(path, entry.name);
        if (SKIPPED_FOLDERS.has(entry.name)) continue;
        if (entry.isDirectory()) search(entryPath);
        else if (isWanted(entry.name) && (entry.isFile() || entry.isSymbolicLink())) found.files.push(entryPath);
        else if (entry.isSymbolicLink()) links.push(entryPath);
      }
    } catch (error) {
      if (!isMissing(error)) found.unreadable.push({ path, reason: reasonOf(error) });
    }
  };
  search(resolve(folder));
  // The list grows as linked folders are searched.
  for (const link of links) if (mayBeFolder(link)) search(link);
  found.files.sort();
  return found;
}

function mayBeFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch (error) {
    return !BROKEN_LINK_CODES.has((error as NodeJS.ErrnoException).code ?? '');
  }
}
