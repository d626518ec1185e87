import { isUtf8 } from 'node:buffer';
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Contract, type ContractFile, parseContract, problemAt, watchProblems } from '../core/contract/contract';
import { ContractError } from '../core/contract/contract-error';
import { followsAmong } from '../core/contract/plan';
import { resultFields } from '../core/contract/result-fields';
import { UserError } from '../core/errors';
import { distinctPaths, isSamePath, readUpTo, reasonOf, utf8TextOf } from './files';
import { filesBelow, type FoundFiles } from './walk';

export const CONTRACT_SUFFIX = '.extract.yaml';
const CONTRACT_ENDING = /\.extract\.ya?ml$/i;
/** Enough bytes for any contract that the core accepts. */
const MAX_CONTRACT_BYTES = 4_000_000;
/** Also ends a loop that links to folders disguise. */
const MAX_FOLLOW_DEPTH = 8;

/** Where a contract is, which decides its name and its fixtures. */
export type ContractPlace = Omit<ContractFile, 'contract'>;
export type { ContractFile };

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
  return isUtf8(bytes)
    ? utf8TextOf(bytes)
    : fail('The contract is not valid UTF-8. Save it as UTF-8.', utf8TextOf(bytes));
}

/** With the contracts that it follows. `source` is the text of an editor's buffer. Throws `ContractError`. */
export function loadContractFile(
  path: string,
  source = readContractSource(path),
  read = readContractSource,
): ContractFile {
  const loaded = new Map<string, ContractFile>();
  const load = (own: string, text: string, followers: ContractPlace[]): ContractFile => {
    const place = placeOfContract(own);
    const contract = parseContract(text, own);
    const chain = [...followers, place];
    const followed = new Map<string, ContractFile>();
    for (const { value, rule } of followsAmong(contract.config.fields).map((follow) => follow.contract)) {
      const refusal = (message: string): ContractError =>
        new ContractError([problemAt(contract.source, rule, message)], contract.source, own);
      const target = resolve(place.folder, value.replaceAll('\\', '/'));
      if (chain.some((each) => isSamePath(each.path, target))) {
        const names = [...chain.map((each) => each.path), target].map((each) => basename(each));
        throw refusal(`These contracts follow each other, so a run would never end: ${names.join(' → ')}.`);
      }
      if (chain.length > MAX_FOLLOW_DEPTH) throw refusal(`Links may be followed ${MAX_FOLLOW_DEPTH} contracts deep.`);
      try {
        if (!loaded.has(target)) loaded.set(target, load(target, read(target), chain));
      } catch (error) {
        if (!(error instanceof ContractError)) throw error;
        const { code, line, column, message } = error.problems[0]!;
        throw refusal(`${value}${code === 'unreadable' ? '' : `:${line}:${column}`}: ${message}`);
      }
      if (loaded.get(target)!.contract.config.request.form)
        throw refusal(`${value} has a "form", but a link is followed with GET.`);
      followed.set(value, loaded.get(target)!);
    }
    if (followed.size === 0) return { ...place, contract };
    const whole: Contract = { ...contract, followed };
    const problems = contract.config.drift.watch ? watchProblems(whole.config, resultFields(whole), whole.source) : [];
    if (problems[0]) throw new ContractError(problems, whole.source, own);
    return { ...place, contract: whole };
  };
  return load(path, source, []);
}

/** Those right in a folder. None if it cannot be read. */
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

/** The contracts below a folder, as absolute paths. */
export function findContracts(folder: string): string[] {
  return filesBelow(folder, isContractName).files;
}

/** The contracts that these files and folders name, and the folders in which there may be more. */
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

const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

/** A name that is safe as a file's on every system, made from a page's file name or URL. */
export function nameFromPage(page: string): string {
  const stem = basename(page).replace(/\.x?html?$/i, '');
  return (
    stem
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .replace(/^-|-$/g, '')
      .replace(WINDOWS_DEVICE, '$&-page')
      .slice(0, 60) || 'page'
  );
}
