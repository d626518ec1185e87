// Reading the versioned JSON files that this tool writes.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import type { Fields } from '../core/result';
import { UserError } from '../core/errors';
import { messageOf } from '../core/wording';
import { readIfPresent, utf8TextOf } from './files';

export const storedFields = z.custom<Fields>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);
export const storedUrl = z.string().check(z.refine((value) => URL.canParse(value)));
export const storedInstant = z.string().check(z.refine((value) => !Number.isNaN(Date.parse(value))));

/**
 * Reads and validates a stored file. Returns undefined if it does not exist, and throws a `UserError` if it is damaged.
 * Pass `format`, the format name inside the file, if the user chose the path and so may have named an unrelated file.
 */
export function readVersionedJson<T>(
  path: string,
  schema: z.ZodMiniType<T>,
  newestVersion: number,
  format?: string,
): T | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  if (isUtf16Json(bytes)) {
    throw new UserError(
      `${path} is saved as UTF-16, as ">" does in Windows PowerShell, but must be UTF-8. Save it as UTF-8.`,
    );
  }
  const text = utf8TextOf(bytes);
  if (format && text.trim() && !text.includes(`"${format}"`)) {
    throw new UserError(
      `${path} is not an ${format}, and was left as it is. Name one, or a file that does not exist yet.`,
    );
  }
  const damageError = (problem: string): UserError =>
    new UserError(`${path} is damaged: ${problem}. Restore it, or delete it and record it again.`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw damageError(messageOf(error));
  }
  if (!isUtf8(bytes)) throw new UserError(`${path} is not valid UTF-8. Save it as UTF-8.`);
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > newestVersion) {
    throw new UserError(`${path} has format version ${version}, which needs a newer html-contract.`);
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw damageError(`"${String(parsed.error.issues[0]!.path[0] ?? 'version')}" is missing or wrong`);
}

/** True if the bytes start a JSON object in UTF-16, with or without a byte order mark. */
function isUtf16Json(bytes: Buffer): boolean {
  return /^(?:\xff\xfe)?(?:\s\0)*\{\0|^(?:\xfe\xff)?(?:\0\s)*\0\{/.test(bytes.toString('latin1', 0, 64));
}
