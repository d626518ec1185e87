// The paths of other contracts in `extends`, `before` and `contract`: their completion, and where they lead.
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CompletionItem, CompletionItemKind, Location, TextEdit } from 'vscode-languageserver';
import { type Entry, stringOf } from '../../core/contract/locate';
import { attempt } from '../../core/errors';
import { isSamePath } from '../../project/files';
import { rangeIn, TOP } from '../lsp';
import { isYamlPath, pathOfUri, uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';

/** The folders and YAML files in the folder that is typed from `start` to `offset`. They replace up to `end`. */
export function pathItems(
  { uri, source, text }: ContractText,
  start: number,
  offset: number,
  end: number,
): CompletionItem[] {
  const own = pathOfUri(uri);
  if (!own) return [];
  const typed = /^(?:.*[\\/])?/.exec(source.slice(start, offset))![0];
  const folder = resolve(dirname(own), typed.replaceAll('\\', '/'));
  const range = rangeIn(text, { start: start + typed.length, end });
  const labels = (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const { name } = entry;
    if (name.startsWith('.') || name === 'node_modules') return [];
    if (entry.isDirectory()) return `${name}/`;
    return isYamlPath(name) && !isSamePath(join(folder, name), own) ? name : [];
  });
  return [...labels, ...(/^(?:\.\.[\\/])*$/.test(typed) ? ['../'] : [])].map((label) => ({
    label,
    kind: label.endsWith('/') ? CompletionItemKind.Folder : CompletionItemKind.File,
    textEdit: TextEdit.replace(range, label),
  }));
}

export function pathDefinition(contract: ContractText, entry: Entry): Location[] {
  const path = contract.resolve(stringOf(entry));
  return path && isYamlPath(path) ? [Location.create(uriOf(path), TOP)] : [];
}
