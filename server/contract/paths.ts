// Completion and go to definition for the paths in `extends`, `before`, `contract` and `fixtures`.
import { readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { type CompletionItem, CompletionItemKind, Location, TextEdit } from 'vscode-languageserver';
import { type Entry, stringOf } from '../../core/contract/locate';
import { attempt } from '../../core/errors';
import { formatOfFileName } from '../../core/parse/input-formats';
import { plural } from '../../core/wording';
import { isSamePath } from '../../project/files';
import { isOwnFile } from '../../project/fixtures';
import { rangeIn, FILE_START } from '../lsp';
import { isYamlPath, keyOfUri, uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import type { Suggestion } from './suggestions';

/**
 * Completes folders and YAML files. The path is typed from `start` to `offset`, and an item replaces text up to `end`.
 */
export function pathCompletions(contract: ContractText, start: number, offset: number, end: number): CompletionItem[] {
  const { typed, folder, folders, files } = listingOf(contract, contract.source.slice(start, offset));
  const range = rangeIn(contract.text, { start: start + typed.length, end });
  const others = files.filter((name) => isYamlPath(name) && !isSamePath(join(folder, name), keyOfUri(contract.uri)));
  return [...folders, ...others].map((label) => ({
    label,
    kind: label.endsWith('/') ? CompletionItemKind.Folder : CompletionItemKind.File,
    textEdit: TextEdit.replace(range, label),
  }));
}

/**
 * Suggestions for `fixtures`: a glob for each file extension in the typed folder, then its subfolders and its pages.
 */
export function globSuggestions(contract: ContractText, written: string): Suggestion[] {
  const negation = written.startsWith('!') ? '!' : '';
  const { typed, folder, folders, files } = listingOf(contract, written.slice(negation.length));
  const pages = files.filter((name) => formatOfFileName(name) && !isOwnFile(join(folder, name)));
  const globs = [...new Set(pages.map((name) => extname(name)))].map((extension) => ({
    label: `*${extension}`,
    detail: plural(pages.filter((name) => name.endsWith(extension)).length, 'page'),
  }));
  // Recordings and assets folders contain no fixtures.
  const subfolders = folders.filter((name) => !isOwnFile(join(folder, name, 'page.html')));
  return [
    ...globs,
    ...subfolders.map((label) => ({ label, detail: 'folder' })),
    ...pages.map((label) => ({ label, detail: 'page' })),
  ].map(({ label, detail }) => ({ label: negation + typed + label, detail }));
}

interface Listing {
  /** The typed path up to and including its last slash. */
  typed: string;
  folder: string;
  /** The names of the subfolders, each with a trailing slash. */
  folders: string[];
  files: string[];
}

/** Lists the folder of a path that is being typed. The listing is empty if the contract is not on disk. */
function listingOf(contract: ContractText, written: string): Listing {
  const typed = /^(?:.*[\\/])?/.exec(written)![0];
  const folder = contract.resolve(typed);
  if (!folder) return { typed, folder: '', folders: [], files: [] };
  const entries = (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).filter(
    ({ name }) => !name.startsWith('.') && name !== 'node_modules',
  );
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => `${name}/`);
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  return { typed, folder, folders: /^(?:\.\.[\\/])*$/.test(typed) ? [...folders, '../'] : folders, files };
}

export function pathDefinition(contract: ContractText, entry: Entry): Location[] {
  const path = contract.resolve(stringOf(entry));
  return path && isYamlPath(path) ? [Location.create(uriOf(path), FILE_START)] : [];
}
