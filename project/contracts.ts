// Finds contract files and loads them, with their bases and the contracts that they link to.
import { isUtf8 } from 'node:buffer';
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { locateRule } from '../core/contract/bases';
import {
  beforeEntries,
  checkLinkedNames,
  type ContractFile,
  contractErrorAt,
  readContract,
} from '../core/contract/contract';
import { resolveFromFile, ContractError } from '../core/contract/contract-error';
import { entryTree, parseYaml } from '../core/contract/locate';
import { followsAmong } from '../core/contract/plan';
import type { BaseReader } from '../core/contract/read-layers';
import { contractSchema } from '../core/contract/schema';
import { withVariables } from '../core/contract/variables';
import { attempt, UserError } from '../core/errors';
import { PAGE_EXTENSIONS } from '../core/parse/input-formats';
import { nearest } from '../core/wording';
import { distinctPaths, isSamePath, portablePath, readUpTo, reasonOf, utf8TextOf } from './files';
import { filesBelow, type FoundFiles } from './walk';

export const CONTRACT_SUFFIX = '.extract.yaml';
const CONTRACT_EXTENSION = /\.extract\.ya?ml$/i;
/** Enough bytes for any contract that the core accepts. */
const MAX_CONTRACT_BYTES = 4_000_000;
/** The longest allowed chain of `extends`, and of `follow` or `before`. */
const MAX_DEPTH = 8;

/** A contract's path, name and folder, which determine its fixtures. */
export type ContractLocation = Omit<ContractFile, 'contract'>;
export type { ContractFile };

export function isContractPath(path: string): boolean {
  return CONTRACT_EXTENSION.test(path);
}

export function locationOfContract(path: string): ContractLocation {
  const absolute = resolve(path);
  return { path: absolute, name: basename(path).replace(/(\.extract)?\.ya?ml$/i, ''), folder: dirname(absolute) };
}

/** Returns a contract file's text. Throws a `ContractError` if the file cannot be read or is not UTF-8. */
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
  return isUtf8(bytes)
    ? utf8TextOf(bytes)
    : fail('The contract is not valid UTF-8. Save it as UTF-8.', utf8TextOf(bytes));
}

/**
 * Loads a contract with its base contracts and the contracts that it links to. Pass `source` to use an editor's unsaved
 * text. Throws a `ContractError` if any of them is invalid.
 */
export function loadContractFile(
  path: string,
  source = readContractSource(path),
  read = readContractSource,
): ContractFile {
  const loaded = new Map<string, ContractFile>();
  const load = (contractPath: string, text: string, callers: ContractLocation[]): ContractFile => {
    const place = locationOfContract(contractPath);
    const contract = readContract(text, contractPath, baseReaderOf(place, read));
    const chain = [...callers, place];
    const loadLinked = ({ value, rule }: { value: string; rule: string }, relation: string): ContractFile => {
      const refusal = (message: string): ContractError => contractErrorAt(contract, rule, message, contractPath);
      const target = pathFrom(place.folder, value);
      if (chain.some((each) => isSameContract(each.path, target))) {
        const names = [...chain.map((each) => each.path), target].map((each) => basename(each));
        throw refusal(`These contracts ${relation} each other, so a run would never end: ${names.join(' → ')}.`);
      }
      if (chain.length > MAX_DEPTH) throw refusal(`Links may be followed ${MAX_DEPTH} contracts deep.`);
      try {
        if (!loaded.has(target)) loaded.set(target, load(target, readNamedContract(target, read), chain));
        return loaded.get(target)!;
      } catch (error) {
        throw refusal(firstProblemOf(error, value));
      }
    };
    const followed = followsAmong(contract.config.fields).map(({ contract: entry }) => {
      const file = loadLinked(entry, 'follow');
      const body = (['form', 'json', 'submit'] as const).find((key) => file.contract.config.request[key] !== undefined);
      if (body)
        throw contractErrorAt(
          contract,
          entry.rule,
          `${entry.value} has a "${body}", but a link is followed with GET.`,
          contractPath,
        );
      if (file.contract.before) {
        const message = `${entry.value} has a "before", but is read in the session of the contract that follows it. Move "before" there.`;
        throw contractErrorAt(contract, entry.rule, message, contractPath);
      }
      return [entry.value, file] as const;
    });
    const before = beforeEntries(contract.config).map(({ value, rule }) => {
      const { base } = locateRule(contract, rule);
      const file = loadLinked({ value: base ? resolveFromFile(base.name, value) : value, rule }, 'wait for');
      if (file.contract.config.url === undefined)
        throw contractErrorAt(
          contract,
          rule,
          `${value} has no "url", so there is no page to check first. Add one.`,
          contractPath,
        );
      if (file.contract.config.jobs)
        throw contractErrorAt(
          contract,
          rule,
          `${value} has "jobs", but is checked once. Declare its variables in "vars".`,
          contractPath,
        );
      return file;
    });
    const whole = { ...contract, ...(followed[0] && { followed: new Map(followed) }), ...(before[0] && { before }) };
    return { ...place, contract: checkLinkedNames(whole, contractPath) };
  };
  const file = load(path, source, []);
  // Pass this contract's variables on to the linked contracts.
  return { ...file, contract: withVariables(file.contract, {}) };
}

function baseReaderOf(place: ContractLocation, read: (path: string) => string): BaseReader {
  return (written, bases) => {
    const chain = [place, ...bases].map(({ path }) => path);
    const path = pathFrom(dirname(chain.at(-1)!), written);
    if (chain.some((each) => isSameContract(each, path))) {
      const names = [...chain, path].map((each) => basename(each));
      return { refusal: `These contracts extend each other: ${names.join(' → ')}.` };
    }
    if (chain.length > MAX_DEPTH) return { refusal: `A contract may have at most ${MAX_DEPTH} bases.` };
    try {
      return { path, name: portablePath(place.folder, path), source: readNamedContract(path, read) };
    } catch (error) {
      return { refusal: firstProblemOf(error, written) };
    }
  };
}

export function pathFrom(folder: string, written: string): string {
  return resolve(folder, written.replaceAll('\\', '/'));
}

function realPathOf(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

function isSameContract(a: string, b: string): boolean {
  return isSamePath(realPathOf(a), realPathOf(b));
}

/**
 * Reads a file that a contract refers to. An untrusted contract may refer to any file, so the error for a file that is
 * not a contract never quotes its content.
 */
function readNamedContract(path: string, read: (path: string) => string): string {
  const refusal = (message: string): ContractError =>
    new ContractError([{ code: 'unreadable', message, range: { start: 0, end: 0 } }], '', path);
  const real = realPathOf(path);
  // Reading a device or a pipe might never end.
  const isSpecial = attempt(() => statSync(real).isFile()) === false;
  if (isSpecial || !/\.ya?ml$/i.test(real)) throw refusal('A contract is a file whose name ends in .yaml or .yml.');
  const source = read(path).replace(/^\uFEFF/, '');
  if (isContractPath(real) || looksLikeContract(source)) return source;
  throw refusal(
    `This is not taken for a contract. A file that is not named *${CONTRACT_SUFFIX} needs the line "version: 1", and only a contract's keys at its top.`,
  );
}

function looksLikeContract(source: string): boolean {
  const yaml = attempt(() => parseYaml(source));
  const known = Object.keys(contractSchema.shape);
  return (
    yaml?.get('version') === 1 &&
    entryTree(yaml).every(({ path: [key] }) => key === '<<' || nearest(String(key), known, String) !== undefined)
  );
}

function firstProblemOf(error: unknown, written: string): string {
  if (!(error instanceof ContractError)) throw error;
  const { code, line, column, message } = error.problems[0]!;
  return `${written}${code === 'unreadable' ? '' : `:${line}:${column}`}: ${message}`;
}

/** Returns the contracts directly in a folder, or an empty list if the folder cannot be read. */
export function contractsIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter(isContractName)
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Emacs marks a file that it is editing with a broken link, `.#NAME`. */
function isContractName(name: string): boolean {
  return isContractPath(name) && !name.startsWith('.#');
}

/** Returns the absolute paths of the contracts in a folder and its subfolders. */
export function findContracts(folder: string): string[] {
  return filesBelow(folder, isContractName).files;
}

/** Returns the contracts among these files and in these folders, and the subfolders that could not be searched. */
export function contractsAt(paths: readonly string[]): FoundFiles {
  const found = paths.map((path): FoundFiles => {
    if (isFolder(path)) return filesBelow(path, isContractName);
    if (/\.ya?ml$/i.test(path)) return { files: [resolve(path)], unreadable: [] };
    throw new UserError(`${path} is not a contract (*${CONTRACT_SUFFIX}) or a folder.`);
  });
  return {
    files: distinctPaths(found.flatMap(({ files }) => files)),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

const PAGE_EXTENSION = new RegExp(`\\.(?:${PAGE_EXTENSIONS.join('|')})$`, 'i');
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

/** Turns a page's file name or URL into a name that is a valid file name on every system. */
export function nameFromPage(page: string): string {
  const stem = basename(page).replace(PAGE_EXTENSION, '');
  return (
    stem
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .replace(/^-|-$/g, '')
      .replace(WINDOWS_DEVICE, '$&-page')
      .slice(0, 60) || 'page'
  );
}
