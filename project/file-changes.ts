// Planning what to write, and writing it so that a full disk, a kill or a second writer leaves each file whole.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../core/errors';
import { IS_WINDOWS, isMissing, readReplaced, reasonOf } from './files';
import { patches } from './libraries';

export interface FileContent {
  path: string;
  content: Uint8Array | string;
}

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
  return planWriteAmongMany(path, content);
}

/** As `planWrite`, but it does not look through the folder for leftovers each time. */
export function planWriteAmongMany(path: string, content: Uint8Array | string): FileChange[] {
  const existing = readReplaced(path);
  return existing?.equals(Buffer.from(content)) ? [] : [{ path, content, replaces: existing !== undefined }];
}

/** All of them or none. */
export function applyFileChanges(changes: readonly FileChange[]): void {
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

/** The number is the writer's process id. */
const TEMPORARY_NAME = /^\.html-contract-(\d+)-[\da-f-]{36}\.tmp$/;
/** No write takes this long, so the id in an older file's name has gone to another process. */
const MAX_WRITE_MS = 10 * 60_000;
/** What Windows says while another program, often a virus scanner or an indexer, has a file open. */
const IN_USE_CODES = new Set(['EPERM', 'EBUSY', 'EACCES']);
const IN_USE_WAITS_MS = [10, 20, 40, 80, 160, 320, 640];

/** What takes back each thing that has been done so far. */
type Undo = (() => void)[];

/** A file's new content, complete on the disk beside its target. */
interface StagedFile {
  file: FileContent;
  temporary: string;
  target: string;
  isNew: boolean;
}

/** Writes all of the files or none: each is complete on the disk before the first takes its place. */
export function writeFiles(files: readonly FileContent[]): void {
  const undo: Undo = [];
  try {
    const staged = files.map((file) => orUserError(`Cannot write ${file.path}`, () => stage(file, undo)));
    for (const each of staged) {
      const { file, target, isNew } = each;
      // Nothing can fail after the last one.
      const old = isNew || each === staged.at(-1) ? undefined : attempt(() => fs.readFileSync(target));
      orUserError(`Cannot write ${file.path}`, () => putInPlace(each, undo));
      if (isNew) undo.push(() => removeFile(target));
      if (old) undo.push(() => writeFiles([{ path: target, content: old }]));
    }
  } catch (error) {
    undo.toReversed().forEach(attempt);
    throw error;
  }
}

function putInPlace({ file, temporary, target }: StagedFile, undo: Undo): void {
  const moveToTarget = (path: string): void => onceNotInUse(() => fs.renameSync(path, target));
  try {
    moveToTarget(temporary);
  } catch (error) {
    if (!isMissing(error)) throw error;
    // Taken for a leftover, by a run that cannot see this process or while it was suspended.
    moveToTarget(stage(file, undo).temporary);
  }
}

/** It need not exist. */
export function removeFile(path: string): void {
  orUserError(`Cannot remove ${path}`, () => onceNotInUse(() => fs.rmSync(path, { force: true })));
}

/** Windows neither replaces nor removes a file that another program has open, which is mostly over in a moment. */
function onceNotInUse(action: () => void): void {
  for (let tries = 0; ; tries++) {
    try {
      return action();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!IS_WINDOWS || !IN_USE_CODES.has(code)) throw error;
      if (tries === IN_USE_WAITS_MS.length)
        throw new Error(`another program has it open, or it is read-only (${code}). Close it there, and try again`);
      // The one way to sleep in a synchronous function, which the library's `check` is.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, IN_USE_WAITS_MS[tries]);
    }
  }
}

/** Removes the temporary files that killed runs have left in a folder. */
export function clearLeftovers(folder: string): void {
  for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
    const writer = TEMPORARY_NAME.exec(name)?.[1];
    if (!writer) continue;
    const path = join(folder, name);
    attempt(() => {
      if (!isRunning(Number(writer)) || Date.now() - fs.statSync(path).mtimeMs > MAX_WRITE_MS) fs.unlinkSync(path);
    });
  }
}

/** The same, wherever writing these files would leave some. */
export function clearLeftoversBeside(paths: readonly string[]): void {
  new Set(paths.flatMap((path) => attempt(() => dirname(targetOf(path))) ?? [])).forEach(clearLeftovers);
}

/** Writes the content beside its target, with the owner and mode of the file that it will replace. */
function stage(file: FileContent, undo: Undo): StagedFile {
  const { path, content } = file;
  const target = targetOf(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(old.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  makeFolder(dirname(target), undo);
  const temporary = join(dirname(target), `.html-contract-${process.pid}-${randomUUID()}.tmp`);
  const descriptor = fs.openSync(temporary, 'wx', old?.mode);
  undo.push(() => removeFile(temporary));
  try {
    // Unlike `writeSync`, this goes on after a short write, and so meets the error.
    fs.writeFileSync(descriptor, content);
    if (old) {
      // Only root may give a file away, and some file systems have no modes.
      attempt(() => fs.fchownSync(descriptor, old.uid, old.gid));
      attempt(() => fs.fchmodSync(descriptor, old.mode));
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  return { file, temporary, target, isNew: !old };
}

/** Where a path leads, also through a link to a file that does not exist yet. */
export function targetOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
    const link = attempt(() => fs.readlinkSync(path));
    return link === undefined ? resolve(path) : targetOf(resolve(fs.realpathSync.native(dirname(path)), link));
  }
}

function makeFolder(folder: string, undo: Undo): void {
  undo.push(...missingFoldersTo(folder).map((path) => () => fs.rmdirSync(path)));
  fs.mkdirSync(folder, { recursive: true });
}

/** Those that making this folder would make, the outermost first. On Windows, `mkdirSync` names it in another form. */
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
