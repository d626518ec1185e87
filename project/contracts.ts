import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type Contract, parseContract } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { UserError } from '../core/user-error';
import { readUpTo, reasonOf, textOf } from './files';
import { tinyglobby } from './libraries';

export const CONTRACT_SUFFIX = '.extract.yaml';
const CONTRACT_ENDING = /\.extract\.ya?ml$/i;
/** Enough bytes for any contract that the core accepts. */
const MAX_CONTRACT_BYTES = 4_000_000;

/** Where a contract is, which decides its name and its fixtures. */
export interface ContractPlace {
  /** Absolute. */
  path: string;
  name: string;
  folder: string;
}

export interface ContractFile extends ContractPlace {
  contract: Contract;
}

export function isContractPath(path: string): boolean {
  return CONTRACT_ENDING.test(path);
}

export function placeOfContract(path: string): ContractPlace {
  const absolute = resolve(path);
  return { path: absolute, name: basename(path).replace(/(\.extract)?\.ya?ml$/i, ''), folder: dirname(absolute) };
}

/** Throws `ContractError`, also for a file that cannot be read. */
export function readContractSource(path: string): string {
  const fail = (message: string, source = ''): never => {
    const start = Math.max(0, source.indexOf('\uFFFD'));
    throw new ContractError([{ code: 'unreadable', message, range: { start, end: start } }], source, path);
  };
  let bytes: Buffer;
  try {
    bytes = readUpTo(path, MAX_CONTRACT_BYTES);
  } catch (error) {
    return fail(`Cannot read the contract: ${reasonOf(error)}.`);
  }
  return isUtf8(bytes) ? textOf(bytes) : fail('The contract is not valid UTF-8. Save it as UTF-8.', textOf(bytes));
}

/** `source` is the text of an editor's buffer; without it the file is read. Throws `ContractError`. */
export function loadContractFile(path: string, source = readContractSource(path)): ContractFile {
  return { ...placeOfContract(path), contract: parseContract(source, path) };
}

/** The contracts below a folder, as absolute paths. Links are not followed, so a loop of them is harmless. */
export function findContracts(folder: string): string[] {
  const options = { cwd: folder, absolute: true, dot: true, caseSensitiveMatch: false, followSymbolicLinks: false };
  const found = tinyglobby().globSync('**/*.extract.{yaml,yml}', {
    ...options,
    ignore: ['**/node_modules', '**/.git'],
  });
  return found.map((path) => resolve(path)).toSorted();
}

/** The contracts that these files and folders name. */
export function contractsAt(paths: readonly string[]): string[] {
  const found = paths.flatMap((path) => {
    if (isFolder(path)) return findContracts(path);
    if (/\.ya?ml$/i.test(path)) return resolve(path);
    throw new UserError(`${path} is not a contract (*${CONTRACT_SUFFIX}) or a folder.`);
  });
  return [...new Set(found)];
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** A name that is safe as a file's on every system, made from a page's file name or URL. */
export function nameFromPage(page: string): string {
  const stem = basename(page).replace(/\.x?html?$/i, '');
  return (
    stem
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 60) || 'page'
  );
}
