import { join, sep } from 'node:path';
import { URI } from 'vscode-uri';
import { isContractPath } from '../project/contracts';
import { LANGUAGE_ID } from './protocol';

/** Returns undefined for a document that is not on disk, such as an untitled page. */
export function pathOfUri(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}

/**
 * Returns a key to compare URIs by. For a file this is its path, because clients spell the same URI in different ways.
 */
export function keyOfUri(uri: string): string {
  return pathOfUri(uri) ?? uri;
}

export function isSameUri(a: string, b: string): boolean {
  return keyOfUri(a) === keyOfUri(b);
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}

/**
 * True if `path` is `fileOrFolder` or is inside it. The folder may be a root such as `D:\`, which already ends with a
 * separator.
 */
export function isInside(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(join(fileOrFolder, sep));
}

export function isYamlPath(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

/** True for a contract. Any other document that the client sends is treated as a page. */
export function isContractDocument({ uri, languageId }: { uri: string; languageId?: string }): boolean {
  return languageId === LANGUAGE_ID || isContractPath(URI.parse(uri).path);
}
