// Helpers for reading files and for comparing paths on every system.
import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { isAbsolute, normalize, parse, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '../core/errors';
import { messageOf } from '../core/wording';

export const IS_WINDOWS = sep === '\\';

const CHUNK_BYTES = 1 << 18;

/** Returns the system's description of a failed file operation. Node's own message would include the absolute path. */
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

/** Reads a file, but stops soon after `limit` bytes. That is enough for the caller to see that it is too large. */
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

/** Returns undefined if the file does not exist. Throws a `UserError` for any other failure. */
export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** Reads a file that is about to be replaced. Throws for a device or a pipe, because reading one might never end. */
export function readFileToReplace(path: string): Buffer | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new UserError(`Cannot write ${path}: it is not a regular file.`);
  return readIfPresent(path);
}

/** Decodes UTF-8, and drops the byte order mark that some editors add. */
export function utf8TextOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Returns a relative path, or the absolute path if `to` is on another Windows drive or share. */
export function relativePath(from: string, to: string): string {
  const rootOf = (path: string): string => pathKeyOf(parse(resolve(path)).root);
  return rootOf(from) === rootOf(to) ? relative(from, to) : resolve(to);
}

/** Like `relativePath`, but with forward slashes on every system. */
export function portablePath(from: string, to: string): string {
  return relativePath(from, to).replaceAll(sep, '/');
}

/**
 * Returns a key that is equal for all spellings of an absolute path. Windows ignores case, also in the drive letter.
 */
export function pathKeyOf(path: string): string {
  return IS_WINDOWS ? normalize(path).toLowerCase() : path;
}

export function isSamePath(a: string, b: string): boolean {
  return pathKeyOf(a) === pathKeyOf(b);
}

/** True if `path` is the folder itself, or is inside it at any depth. Symbolic links are not resolved. */
export function isBelow(folder: string, path: string): boolean {
  const inner = portablePath(folder, path);
  return inner.split('/', 1)[0] !== '..' && !isAbsolute(inner);
}

/** Removes duplicates from a list of absolute paths, keeping the first spelling of each. */
export function distinctPaths(paths: readonly string[]): string[] {
  const spellings = new Map<string, string>();
  for (const path of paths) if (!spellings.has(pathKeyOf(path))) spellings.set(pathKeyOf(path), path);
  return [...spellings.values()];
}

/** Reads a stream into a buffer, but stops soon after `limit` bytes. */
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
