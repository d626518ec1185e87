// Writing files so that a full disk, a kill or a second writer leaves each one whole: the old one or the new one.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../core/user-error';
import { isMissing, reasonOf } from './files';

export interface FileContent {
  path: string;
  content: Uint8Array | string;
}

/** The number is the writer's process id. */
const TEMPORARY_NAME = /^\.html-contract-(\d+)-[\da-f-]{36}\.tmp$/;
/** No write takes this long, so the id in an older file's name has gone to another process. */
const MAX_WRITE_MS = 10 * 60_000;

/** Writes all of the files or none: each is complete on the disk before the first takes its place. */
export function writeFiles(files: readonly FileContent[]): void {
  const undo: (() => void)[] = [];
  try {
    const staged = files.map((file) => ({ file, ...naming(file, () => stage(file, undo)) }));
    for (const { file, temporary, target, isNew } of staged) {
      naming(file, () => {
        try {
          fs.renameSync(temporary, target);
        } catch (error) {
          if (!isMissing(error)) throw error;
          // Taken for a leftover, by a run that cannot see this process or while it was suspended.
          fs.renameSync(stage(file, undo).temporary, target);
        }
      });
      if (isNew) undo.push(() => fs.unlinkSync(target));
    }
  } catch (error) {
    undo.toReversed().forEach(attempt);
    throw error;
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
function stage(
  { path, content }: FileContent,
  undo: (() => void)[],
): { temporary: string; target: string; isNew: boolean } {
  const target = targetOf(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error(old.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  makeFolder(dirname(target), undo);
  const temporary = join(dirname(target), `.html-contract-${process.pid}-${randomUUID()}.tmp`);
  const descriptor = fs.openSync(temporary, 'wx', old?.mode);
  undo.push(() => fs.unlinkSync(temporary));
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
  return { temporary, target, isNew: !old };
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

function makeFolder(folder: string, undo: (() => void)[]): void {
  const missing: string[] = [];
  for (let next = folder; !fs.existsSync(next) && next !== dirname(next); next = dirname(next)) missing.unshift(next);
  undo.push(...missing.map((path) => () => fs.rmdirSync(path)));
  fs.mkdirSync(folder, { recursive: true });
}

export function isRunning(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function naming<T>({ path }: FileContent, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** For a step whose failure harms no file. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
