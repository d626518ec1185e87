// Searching a folder so that nothing is left out unseen. Glob libraries pass over broken links and unreadable folders.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isBelow, isMissing, reasonOf } from './files';

const SKIPPED_FOLDERS = new Set(['node_modules', '.git', 'lost+found']);
/** What a link gives that leads to nothing. */
const BROKEN_LINK_CODES = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);

export interface FoundFiles {
  /** Absolute and sorted. A link is among them even if it is broken, so that reading it says what is wrong. */
  files: string[];
  unreadable: { path: string; reason: string }[];
}

/** Follows links, but none to a folder above `folder`. Each folder is searched once, under its own name if possible. */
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
        const inner = join(path, entry.name);
        if (SKIPPED_FOLDERS.has(entry.name)) continue;
        if (entry.isDirectory()) search(inner);
        else if (isWanted(entry.name) && (entry.isFile() || entry.isSymbolicLink())) found.files.push(inner);
        else if (entry.isSymbolicLink()) links.push(inner);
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
