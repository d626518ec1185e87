import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionParams,
  MarkupKind,
  TextEdit,
} from 'vscode-languageserver';
import { type Entry, stringOf } from '../../core/contract/entries';
import { holdsAt, type Schema, schemasAt } from '../../core/contract/json-schema';
import { yamlString } from '../../core/contract/yaml-text';
import { rangeIn } from '../diagnostic';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';
import { type Cursor, cursorAt } from './cursor';
import {
  attributeSuggestions,
  columnSuggestions,
  labelSuggestions,
  ldSuggestions,
  selectorSuggestions,
  type Suggestion,
} from './vocabulary';

const MAX_LENGTH = 1_000_000;

export function completion(workspace: Workspace, { textDocument, position }: CompletionParams): CompletionItem[] {
  const contract = workspace.contracts.at(textDocument.uri);
  const offset = contract.text.offsetAt(position);
  const cursor = contract.source.length > MAX_LENGTH ? undefined : cursorAt(contract.source, offset);
  if (!cursor) return [];
  if (cursor.isKey) return keyItems(contract, cursor);
  const { entry, range } = cursor;
  const whole = (suggestions: Suggestion[]): CompletionItem[] =>
    suggestions.map((suggestion, rank) => valueItem(contract, cursor, range, suggestion, rank));
  const holds = holdsAt(entry.path);
  const ldBase = ldBaseOf(entry);
  // In a record of JSON-LD, the short form is a path.
  switch (holds === 'selector' && ldBase !== undefined ? 'ld' : holds) {
    case 'selector': {
      const typed = contract.source.slice(range.start, offset);
      const start = range.start + /[.#[]?[\p{L}\p{N}_-]*$/u.exec(typed)!.index;
      const end = offset + /^[\p{L}\p{N}_-]*/u.exec(contract.source.slice(offset, range.end))![0].length;
      const suggestions = selectorSuggestions(workspace, contract, entry, contract.source.slice(start, offset));
      return suggestions.map((suggestion, rank) => valueItem(contract, cursor, { start, end }, suggestion, rank));
    }
    case 'attribute':
      return whole(attributeSuggestions(workspace, contract, entry));
    case 'column':
      return whole(columnSuggestions(workspace, contract, tableOf(entry)));
    case 'label':
      return whole(labelSuggestions(workspace, contract));
    case 'ld':
      return whole(ldSuggestions(workspace, contract, ldBase));
    default:
      return [...new Set([...schemasAt(entry.path).flatMap(choicesOf), ...fieldNamesFor(entry)])].map((label) => ({
        label,
        kind: CompletionItemKind.EnumMember,
        textEdit: TextEdit.replace(rangeIn(contract.text, range), label),
      }));
  }
}

function keyItems({ text, source }: ContractText, { entry, siblings, range }: Cursor): CompletionItem[] {
  const present = new Set(siblings.map(({ path }) => path.at(-1)));
  const hasColon = /^\s*:/.test(/^.*/.exec(source.slice(range.end))![0]);
  const names = entry.path.at(-2) === 'where' ? namesOf(entry.parent?.parent) : [];
  return schemasAt(entry.path.slice(0, -1))
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .concat(names.map((name): [string, Schema] => [name, { description: 'A field of this list.' }]))
    .filter(([key]) => !present.has(key))
    .map(([key, { description = '' }], rank) => ({
      label: key,
      kind: CompletionItemKind.Property,
      documentation: { kind: MarkupKind.Markdown, value: description },
      sortText: sortKey(rank),
      textEdit: TextEdit.replace(rangeIn(text, range), hasColon ? key : `${key}: `),
    }));
}

/** Puts the suggestion in place of `part` of the value, and quotes the value if YAML would now misread it. */
function valueItem(
  { source, text }: ContractText,
  { range, isQuoted }: Cursor,
  part: Cursor['range'],
  { label, detail }: Suggestion,
  rank: number,
): CompletionItem {
  const item = { label, detail, kind: CompletionItemKind.Value, sortText: sortKey(rank) };
  const lead = source.slice(range.start, part.start);
  const whole = lead + label + source.slice(part.end, range.end);
  if (!isQuoted && yamlString(whole) !== whole) {
    return { ...item, filterText: lead + label, textEdit: TextEdit.replace(rangeIn(text, range), yamlString(whole)) };
  }
  const quote = isQuoted ? source[range.start - 1] : '';
  const escaped =
    quote === "'" ? label.replaceAll("'", "''") : quote === '"' ? JSON.stringify(label).slice(1, -1) : label;
  return { ...item, textEdit: TextEdit.replace(rangeIn(text, part), escaped) };
}

function choicesOf(schema: Schema): string[] {
  const choices =
    schema.type === 'boolean' ? [true, false] : (schema.enum ?? schema.examples ?? [schema.const ?? []].flat());
  return choices.map(String);
}

function childNamed(entry: Entry | undefined, name: string): Entry | undefined {
  return entry?.children.find(({ path }) => path.at(-1) === name);
}

/** The nearest entry above that has this key. */
function ownerOf(entry: Entry, key: string): Entry | undefined {
  let owner = entry.parent;
  while (owner && !childNamed(owner, key)) owner = owner.parent;
  return owner;
}

function tableOf(entry: Entry): string {
  const table = childNamed(ownerOf(entry, 'table'), 'table');
  return (table && stringOf(table)) ?? 'table';
}

/** The path of the JSON-LD nodes whose fields the entry lies in. */
function ldBaseOf(entry: Entry): string | undefined {
  const paths: string[] = [];
  for (let inner = entry; inner.parent; inner = inner.parent) {
    const ld = inner.path.at(-1) === 'fields' ? childNamed(inner.parent, 'ld') : undefined;
    if (ld) paths.unshift(stringOf(ld) ?? '');
  }
  return paths.length > 0 ? paths.join('.') : undefined;
}

function namesOf(owner: Entry | undefined): string[] {
  return childNamed(owner, 'fields')?.children.map(({ path }) => String(path.at(-1))) ?? [];
}

/** `key` and `order.by` name the list's own fields, and `count` one at the top. */
function fieldNamesFor(entry: Entry): string[] {
  const key = entry.path.findLast((step) => typeof step === 'string');
  if (key === 'key' || key === 'by') return namesOf(ownerOf(entry, 'fields'));
  let top = entry;
  while (top.path.length > 1) top = top.parent!;
  const others = key === 'count' ? top.children.map(({ path }) => String(path.at(-1))) : [];
  return others.filter((name) => name !== entry.path[1]);
}

function sortKey(rank: number): string {
  return String(rank).padStart(5, '0');
}
