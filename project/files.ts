import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { isAbsolute, normalize, parse, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '../core/errors';
import { messageOf } from '../core/wording';

export const IS_WINDOWS = sep === '\\';

const CHUNK_BYTES = 1 << 18;

/** The system's words for a failed file operation. Node's own message would add the machine's path. */
export function reasonOf(error: unknown): string {
  if ((error as NodeJS.ErrnoException).code === 'EISDIR') return 'it is a folder';
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

export function isSystemError(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).syscall !== undefined;
}

export function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ENOENT';
}

/** Reads a file, but stops soon after `limit` bytes, which is enough to refuse it. */
export function readUpTo(path: string, limit: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const chunks: Buffer[] = [];
    for (let size = 0; size <= limit;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const count = readSync(descriptor, chunk);
      if (count === 0) break;
      chunks.push(chunk.subarray(0, count));
      size += count;
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined only if the file does not exist. */
export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** A file that is about to be written. Reading a device or a pipe might never end. */
export function readReplaced(path: string): Buffer | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new UserError(`Cannot write ${path}: it is not a regular file.`);
  return readIfPresent(path);
}

/** UTF-8, without the byte order mark that some editors add. */
export function utf8TextOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** The whole path where no relative one leads there: to another drive or share, on Windows. */
export function relativePath(from: string, to: string): string {
  const rootOf = (path: string): string => pathKeyOf(parse(resolve(path)).root);
  return rootOf(from) === rootOf(to) ? relative(from, to) : resolve(to);
}

/** The same, with forward slashes on every system. */
export function portablePath(from: string, to: string): string {
  return relativePath(from, to).replaceAll(sep, '/');
}

/** The same for all the ways to spell an absolute path. Windows ignores letter case, also that of the drive. */
export function pathKeyOf(path: string): string {
  return IS_WINDOWS ? normalize(path).toLowerCase() : path;
}

export function isSamePath(a: string, b: string): boolean {
  return pathKeyOf(a) === pathKeyOf(b);
}

/** Whether a path is the folder, or lies in it at any depth. Links are not resolved. */
export function isBelow(folder: string, path: string): boolean {
  const inner = portablePath(folder, path);
  return inner.split('/', 1)[0] !== '..' && !isAbsolute(inner);
}

/** Each absolute path once, as it is first spelled. */
export function distinctPaths(paths: readonly string[]): string[] {
  const spellings = new Map<string, string>();
  for (const path of paths) if (!spellings.has(pathKeyOf(path))) spellings.set(pathKeyOf(path), path);
  return [...spellings.values()];
}

/** Stops soon after `limit` bytes. */
export async function readStream(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return Buffer.concat(chunks);
}
