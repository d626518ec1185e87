// Completion in a contract: finds what is being typed, and lists what is valid there.
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionParams,
  MarkupKind,
  TextEdit,
} from 'vscode-languageserver';
import { isScalar, Scalar } from 'yaml';
import { allEntries, type Entry, entryTree, parseYaml, rangeOfNode, stringOf } from '../../core/contract/locate';
import { contentKindAt, type Schema, schemasAt } from '../../core/contract/json-schema';
import { yamlString } from '../../core/contract/yaml-text';
import type { Range } from '../../core/range';
import { rangeIn, sortKey } from '../lsp';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';
import { isInExpression, nameCompletions } from './expressions';
import { globSuggestions, pathCompletions } from './paths';
import {
  attributeSuggestions,
  columnSuggestions,
  labelSuggestions,
  ldSuggestions,
  selectorSuggestions,
  type Suggestion,
} from './suggestions';

const MAX_LENGTH = 1_000_000;
/** This character is inserted at the cursor, so that the parsed YAML always has a scalar there. */
const CURSOR_MARK = '\uE000';

/** The key or value at the cursor. */
interface Cursor {
  /** True if a key of `entry.parent` is being typed. False if the value of `entry` is being typed. */
  isKey: boolean;
  entry: Entry;
  /** The other entries with the same parent. */
  siblings: Entry[];
  /** The range of the key or value so far, without its quotes. */
  range: Range;
  isQuoted: boolean;
  /** The text that `entry` was parsed from: the contract, with the current line completed to valid YAML. */
  draft: string;
}

export function completion(workspace: Workspace, { textDocument, position }: CompletionParams): CompletionItem[] {
  const contract = workspace.contracts.at(textDocument.uri);
  const offset = contract.text.offsetAt(position);
  const cursor = contract.source.length > MAX_LENGTH ? undefined : cursorAt(contract.source, offset);
  if (!cursor) return [];
  if (cursor.isKey) return keyItems(contract, cursor);
  const { entry, range } = cursor;
  if (isInExpression(entry, contract.source.slice(range.start, offset)))
    return nameCompletions(workspace, contract, cursor.draft, entry, offset);
  const wholeValueItems = (suggestions: Suggestion[]): CompletionItem[] =>
    suggestions.map((suggestion, rank) => valueItem(contract, cursor, range, suggestion, rank));
  if (entry.path[0] === 'fixtures')
    return wholeValueItems(globSuggestions(contract, contract.source.slice(range.start, offset)));
  const valueKind = contentKindAt(entry.path);
  const ldBase = ldBaseOf(entry);
  // Inside a JSON-LD record, a field's short form is a path and not a selector.
  switch (valueKind === 'selector' && ldBase !== undefined ? 'ld' : valueKind) {
    case 'selector': {
      const typed = contract.source.slice(range.start, offset);
      const start = range.start + /[.#[]?[\p{L}\p{N}_|-]*$/u.exec(typed)!.index;
      const end = offset + /^[\p{L}\p{N}_-]*/u.exec(contract.source.slice(offset, range.end))![0].length;
      const suggestions = selectorSuggestions(workspace, contract, entry, contract.source.slice(start, offset));
      return suggestions.map((suggestion, rank) => valueItem(contract, cursor, { start, end }, suggestion, rank));
    }
    case 'file':
      return pathCompletions(contract, range.start, offset, range.end);
    case 'attribute':
      return wholeValueItems(attributeSuggestions(workspace, contract, entry));
    case 'column':
      return wholeValueItems(columnSuggestions(workspace, contract, tableSelectorOf(entry)));
    case 'label':
      return wholeValueItems(labelSuggestions(workspace, contract));
    case 'ld':
      return wholeValueItems(ldSuggestions(workspace, contract, ldBase));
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
  const names = entry.path.at(-2) === 'where' ? fieldNamesOf(entry.parent?.parent) : [];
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

/** Returns an item that replaces `part` of the value, and quotes the value if YAML would otherwise misread it. */
function valueItem(
  { source, text }: ContractText,
  { range, isQuoted }: Cursor,
  part: Cursor['range'],
  { label, detail }: Suggestion,
  rank: number,
): CompletionItem {
  const item = { label, detail, kind: CompletionItemKind.Value, sortText: sortKey(rank) };
  const prefix = source.slice(range.start, part.start);
  const newValue = prefix + label + source.slice(part.end, range.end);
  if (!isQuoted && yamlString(newValue) !== newValue) {
    return {
      ...item,
      filterText: prefix + label,
      textEdit: TextEdit.replace(rangeIn(text, range), yamlString(newValue)),
    };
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

/** Returns the nearest ancestor entry that has this key. */
function ancestorWithKey(entry: Entry, key: string): Entry | undefined {
  let owner = entry.parent;
  while (owner && !childNamed(owner, key)) owner = owner.parent;
  return owner;
}

function tableSelectorOf(entry: Entry): string {
  const table = childNamed(ancestorWithKey(entry, 'table'), 'table');
  return (table && stringOf(table)) ?? 'table';
}

/** If the entry is inside the `fields` of an `ld` field, returns that field's full JSON-LD path. */
function ldBaseOf(entry: Entry): string | undefined {
  const paths: string[] = [];
  for (let inner = entry; inner.parent; inner = inner.parent) {
    const ld = inner.path.at(-1) === 'fields' ? childNamed(inner.parent, 'ld') : undefined;
    if (ld) paths.unshift(stringOf(ld) ?? '');
  }
  return paths.length > 0 ? paths.join('.') : undefined;
}

function fieldNamesOf(owner: Entry | undefined): string[] {
  return childNamed(owner, 'fields')?.children.map(({ path }) => String(path.at(-1))) ?? [];
}

/**
 * Returns the field names that are valid as the entry's value: the list's own fields for `key` and `order.by`, sibling
 * link fields for `follow`, and top-level fields for `count`.
 */
function fieldNamesFor(entry: Entry): string[] {
  const key = entry.path.findLast((part) => typeof part === 'string');
  if (key === 'key' || key === 'by') return fieldNamesOf(ancestorWithKey(entry, 'fields'));
  if (key === 'follow') {
    const isLink = (field: Entry): boolean => childNamed(field, 'type')?.node?.toJSON() === 'url';
    return entry.parent?.parent?.children.filter(isLink).map(({ path }) => String(path.at(-1))) ?? [];
  }
  let top = entry;
  while (top.path.length > 1) top = top.parent!;
  const others = key === 'count' ? top.children.map(({ path }) => String(path.at(-1))) : [];
  return others.filter((name) => name !== entry.path[1]);
}

/** Finds what is being typed. Half-typed YAML rarely parses as intended, so the current line is completed first. */
function cursorAt(source: string, offset: number): Cursor | undefined {
  const [head, tail] = [source.slice(0, offset), source.slice(offset)];
  const line = head.slice(Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1);
  const rest = /^.*/.exec(tail)![0];
  const word = /^\w*/.exec(rest)![0];
  const openQuote = ["'", '"'].find(
    (quote) => new RegExp(`(^|[\\s[{,])${quote}[^${quote}]*$`).test(line) && !rest.includes(quote),
  );
  // An unquoted selector that starts with `#` would be a comment, so replace the `#` with a dot.
  const before = head.slice(0, offset - line.length) + line.replace(/(?<=[:\-[,][^#]*)#(?=[\w-]*$)/, '.');
  const asWritten = before + CURSOR_MARK + (openQuote ?? '') + tail;
  const asKey = `${before + CURSOR_MARK + word}: ${tail.slice(word.length)}`;
  const mayBeKey = /(^\s*(- +)?|[{,] *)\w*$/.test(line) && !/^\w*\s*:/.test(rest);
  const key = mayBeKey ? cursorIn(asKey, offset) : undefined;
  if (key?.isKey && schemasAt(key.entry.path.slice(0, -1)).some(({ type }) => type === 'object')) return key;
  return cursorIn(asWritten, offset);
}

function cursorIn(marked: string, offset: number): Cursor | undefined {
  const roots = entryTree(parseYaml(marked));
  for (const entry of allEntries(roots)) {
    const value = isScalar(entry.node) ? rangeOfNode(entry.node) : undefined;
    const found = [entry.key, value].find((range) => range && range.start <= offset && offset < range.end);
    if (!found) continue;
    const isQuoted = /^['"]/.test(marked.slice(found.start, found.start + 1));
    const isBlock =
      isScalar(entry.node) &&
      [Scalar.BLOCK_FOLDED, Scalar.BLOCK_LITERAL].some((type) => type === (entry.node as Scalar).type);
    // A plain scalar can continue on the following lines, so limit the range to this line.
    const lineEnd = offset + /^.*/.exec(marked.slice(offset))![0].length;
    const end = Math.min(found.end - Number(isQuoted), lineEnd) - CURSOR_MARK.length;
    return {
      isKey: found === entry.key,
      entry,
      draft: marked,
      siblings: (entry.parent?.children ?? roots).filter((other) => other !== entry),
      range: { start: found.start + Number(isQuoted), end: Math.max(offset, end) },
      isQuoted: isQuoted || (isBlock && found !== entry.key),
    };
  }
  return undefined;
}
