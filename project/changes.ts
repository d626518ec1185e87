import { readReplaced } from './files';
import { patches } from './libraries';
import { clearLeftoversBeside, type FileContent, removeFile, writeFiles } from './write';

/** A file to write. Planning comes apart from writing, so that the user can be asked in between. */
export interface FileChange extends FileContent {
  /** The file exists with other content: ask first. */
  replaces: boolean;
  /** What replacing it changes, as a unified diff, where that is readable. */
  difference?: string;
  /** Files that only what it replaces had a use for. They are removed. */
  obsolete?: string[];
}

/** No change if the file already has this content. */
export function planWrite(path: string, content: Uint8Array | string): FileChange[] {
  // Here too, as a plan without changes is never applied.
  clearLeftoversBeside([path]);
  return changeOf(path, content);
}

/** As `planWrite`, for each of many files in one folder. */
export function changeOf(path: string, content: Uint8Array | string): FileChange[] {
  const existing = readReplaced(path);
  return existing?.equals(Buffer.from(content)) ? [] : [{ path, content, replaces: existing !== undefined }];
}

/** All of them or none. */
export function applyChanges(changes: readonly FileChange[]): void {
  clearLeftoversBeside(changes.map(({ path }) => path));
  writeFiles(changes);
  for (const path of changes.flatMap(({ obsolete = [] }) => obsolete)) removeFile(path);
}

/** Diffing costs the square of the difference, and nobody reads a diff as long as this. */
const MAX_DIFF_EDITS = 2000;

export function unifiedDiff(before: string, after: string, beforeName: string, afterName: string): string {
  const options = { context: 2, maxEditLength: MAX_DIFF_EDITS };
  const patch = patches().createTwoFilesPatch(beforeName, afterName, before, after, undefined, undefined, options);
  if (patch === undefined) return `More than ${MAX_DIFF_EDITS} lines differ.`;
  const [from, to, ...hunks] = patch.slice(patch.indexOf('--- '), -1).split('\n');
  // `patch` ends a name at its first space, unless a tab follows.
  const headers = [from!, to!].map((header) => (header.includes(' ', '--- '.length) ? `${header}\t` : header));
  return [...headers, ...hunks].join('\n');
}
