// Prepares and writes file changes. A full disk, a killed process or a concurrent writer never leaves a file half
// written.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import { IS_WINDOWS, isMissing, readFileToReplace, reasonOf } from './files';
import { patches } from './libraries';

export interface FileContent {
  path: string;
  content: Uint8Array | string;
}

/** A file to write. Changes are prepared first and applied later, so that the user can confirm them in between. */
export interface FileChange extends FileContent {
  /** True if the file exists with different content, so the user should be asked first. */
  replaces: boolean;
  /** A unified diff from the old content to the new, if a diff would be readable. */
  difference?: string;
  /** Files that only the old content needed. They are deleted after the write. */
  obsolete?: string[];
}

/** Returns the change that writes `content`, or no change if the file already has that content. */
export function changesToWriteFile(path: string, content: Uint8Array | string): FileChange[] {
  // Clean up here too, because `applyFileChanges` is not called when there are no changes.
  removeStaleTempFilesBeside([path]);
  return changesToWriteOneOfMany(path, content);
}

/**
 * Like `changesToWriteFile`, but does not search the folder for leftover temporary files, which is slow for many files.
 */
export function changesToWriteOneOfMany(path: string, content: Uint8Array | string): FileChange[] {
  const existing = readFileToReplace(path);
  return existing?.equals(Buffer.from(content)) ? [] : [{ path, content, replaces: existing !== undefined }];
}

/** Writes all of the files or none, and then deletes the obsolete files. */
export function applyFileChanges(changes: readonly FileChange[]): void {
  removeStaleTempFilesBeside(changes.map(({ path }) => path));
  writeFiles(changes);
  for (const path of changes.flatMap(({ obsolete = [] }) => obsolete)) removeFile(path);
}

/** The time to compute a diff is quadratic in the number of edits, and nobody reads a diff this long. */
const MAX_DIFF_EDITS = 2000;

export function unifiedDiff(before: string, after: string, beforeName: string, afterName: string): string {
  const options = { context: 2, maxEditLength: MAX_DIFF_EDITS };
  const patch = patches().createTwoFilesPatch(beforeName, afterName, before, after, undefined, undefined, options);
  if (patch === undefined) return `More than ${MAX_DIFF_EDITS} lines differ.`;
  const [from, to, ...hunks] = patch.slice(patch.indexOf('--- '), -1).split('\n');
  // The `patch` command ends a file name at its first space, unless a tab follows the name.
  const headers = [from!, to!].map((header) => (header.includes(' ', '--- '.length) ? `${header}\t` : header));
  return [...headers, ...hunks].join('\n');
}

/** Matches our temporary files. The number is the id of the process that writes the file. */
const TEMPORARY_NAME = /^\.html-contract-(\d+)-[\da-f-]{36}\.tmp$/;
/** No write takes this long. An older temporary file is a leftover, even if another process now has the same id. */
const MAX_WRITE_MS = 10 * 60_000;
/** The errors that Windows reports while another program, often a virus scanner or an indexer, has a file open. */
const IN_USE_CODES = new Set(['EPERM', 'EBUSY', 'EACCES']);
const IN_USE_WAITS_MS = [10, 20, 40, 80, 160, 320, 640];

/** The functions that revert the steps done so far. */
type UndoStack = (() => void)[];

/** A file's new content, fully written to a temporary file beside its target. */
interface StagedFile {
  file: FileContent;
  temporary: string;
  target: string;
  isNew: boolean;
}

/** Writes all of the files or none. Every file is fully written under a temporary name before the first is renamed. */
export function writeFiles(files: readonly FileContent[]): void {
  const undo: UndoStack = [];
  try {
    const staged = files.map((file) => orUserError(`Cannot write ${file.path}`, () => stage(file, undo)));
    for (const each of staged) {
      const { file, target, isNew } = each;
      // The last file needs no backup, because nothing can fail after it is renamed.
      const old = isNew || each === staged.at(-1) ? undefined : attempt(() => fs.readFileSync(target));
      orUserError(`Cannot write ${file.path}`, () => moveIntoPlace(each, undo));
      if (isNew) undo.push(() => removeFile(target));
      if (old) undo.push(() => writeFiles([{ path: target, content: old }]));
    }
  } catch (error) {
    undo.toReversed().forEach(attempt);
    throw error;
  }
}

function moveIntoPlace({ file, temporary, target }: StagedFile, undo: UndoStack): void {
  const moveToTarget = (path: string): void => retryWhileInUse(() => fs.renameSync(path, target));
  try {
    moveToTarget(temporary);
  } catch (error) {
    if (!isMissing(error)) throw error;
    // Another run deleted the temporary file as a leftover, because it cannot see this process or this process was
    // suspended. Write the file again.
    moveToTarget(stage(file, undo).temporary);
  }
}

/** Deletes a file. A missing file is not an error. */
export function removeFile(path: string): void {
  orUserError(`Cannot remove ${path}`, () => retryWhileInUse(() => fs.rmSync(path, { force: true })));
}

/** Retries `action` on Windows, which cannot replace or delete a file while another program briefly has it open. */
function retryWhileInUse(action: () => void): void {
  for (let tries = 0; ; tries++) {
    try {
      return action();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!IS_WINDOWS || !IN_USE_CODES.has(code)) throw error;
      if (tries === IN_USE_WAITS_MS.length)
        throw new Error(`another program has it open, or it is read-only (${code}). Close it there, and try again`);
      // This is the only way to sleep synchronously, and the library's `check` is synchronous.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, IN_USE_WAITS_MS[tries]);
    }
  }
}

/** Removes the temporary files that killed runs have left in a folder. */
export function removeStaleTempFiles(folder: string): void {
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    const writer = TEMPORARY_NAME.exec(name)?.[1];
    if (!writer) continue;
    const path = join(folder, name);
    attempt(() => {
      if (!isRunning(Number(writer)) || Date.now() - fs.statSync(path).mtimeMs > MAX_WRITE_MS) fs.unlinkSync(path);
    });
  }
}

/** Calls `removeStaleTempFiles` on each folder that these files are written to. */
export function removeStaleTempFilesBeside(paths: readonly string[]): void {
  new Set(paths.flatMap((path) => attempt(() => dirname(targetOf(path))) ?? [])).forEach(removeStaleTempFiles);
}

/** Writes the content beside its target, with the owner and mode of the file that it will replace. */
function stage(file: FileContent, undo: UndoStack): StagedFile {
  const { path, content } = file;
  const target = targetOf(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(old.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  makeFolder(dirname(target), undo);
  const temporary = join(dirname(target), `.html-contract-${process.pid}-${randomUUID()}.tmp`);
  const descriptor = fs.openSync(temporary, 'wx', old?.mode);
  undo.push(() => removeFile(temporary));
  try {
    // Unlike `writeSync`, this continues after a partial write, so a full disk throws.
    fs.writeFileSync(descriptor, content);
    if (old) {
      // These may fail: only root can change a file's owner, and some file systems have no modes.
      attempt(() => fs.fchownSync(descriptor, old.uid, old.gid));
      attempt(() => fs.fchmodSync(descriptor, old.mode));
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  return { file, temporary, target, isNew: !old };
}

/** Resolves a path's symbolic links, even a link to a file that does not exist yet. */
export function targetOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
    const link = attempt(() => fs.readlinkSync(path));
    return link === undefined ? resolve(path) : targetOf(resolve(fs.realpathSync.native(dirname(path)), link));
  }
}

function makeFolder(folder: string, undo: UndoStack): void {
  undo.push(...missingFoldersTo(folder).map((path) => () => fs.rmdirSync(path)));
  fs.mkdirSync(folder, { recursive: true });
}

/**
 * Returns the folders that creating `folder` would create, outermost first. `mkdirSync` returns the outermost too, but
 * on Windows it spells the path differently.
 */
export function missingFoldersTo(folder: string): string[] {
  const missing: string[] = [];
  for (let next = folder; !fs.existsSync(next) && next !== dirname(next); next = dirname(next)) missing.unshift(next);
  return missing;
}

export function isRunning(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function orUserError<T>(failure: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new UserError(`${failure}: ${reasonOf(error)}.`);
  }
}
