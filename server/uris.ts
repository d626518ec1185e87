import { join, sep } from 'node:path';
import { URI } from 'vscode-uri';
import { isContractPath } from '../project/contracts';
import { LANGUAGE } from './protocol';

/** Undefined for what is not on disk, such as an untitled page. */
export function pathOfUri(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}

/** The path where there is one, since clients spell the same file's URI in different ways. */
export function keyOfUri(uri: string): string {
  return pathOfUri(uri) ?? uri;
}

export function isSameUri(a: string, b: string): boolean {
  return keyOfUri(a) === keyOfUri(b);
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}

/** The folder may be a root such as `D:\`, which ends with a separator already. */
export function isInside(path: string, fileOrFolder: string): boolean {
  return path === fileOrFolder || path.startsWith(join(fileOrFolder, sep));
}

export function isYamlPath(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

/** Every other document that the client sends is a page. */
export function isContractDocument({ uri, languageId }: { uri: string; languageId?: string }): boolean {
  return languageId === LANGUAGE || isContractPath(URI.parse(uri).path);
}
