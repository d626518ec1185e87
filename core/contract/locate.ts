// Parses a contract's YAML, and converts between a rule's path and its range in the source.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument } from 'yaml';
import type { Range } from '../range';
import type { RulePath } from './rule-path';

export function parseYaml(source: string): Document.Parsed {
  // The YAML spec treats a lone CR as a line break, but the library does not. Replacing it keeps all offsets valid.
  return parseDocument(source.replace(/\r(?!\n)/g, '\n'), {
    prettyErrors: false,
    merge: true,
    stringKeys: true,
    logLevel: 'error',
  });
}

export interface Located {
  /** False if only a prefix of the path exists. The other properties then describe that prefix. */
  isExact: boolean;
  key?: Range;
  node?: Node;
  /** The range of the key, or of the value's first line if there is no key. */
  range: Range;
}

/** Follows a path through the YAML, as far as the path exists. */
export function locate(yaml: Document.Parsed, source: string, path: RulePath): Located {
  let node: unknown = yaml.contents;
  let key: Range | undefined;
  let isExact = true;
  for (const step of path) {
    const parent = isAlias(node) ? node.resolve(yaml) : node;
    const pair =
      isMap(parent) && parent.items.find((item) => isScalar(item.key) && String(item.key.value) === `${step}`);
    if (pair) [key, node] = [rangeOfNode(pair.key), pair.value];
    else if (isSeq(parent) && typeof step === 'number' && parent.items[step])
      [key, node] = [undefined, parent.items[step]];
    else {
      isExact = false;
      break;
    }
  }
  const { start, end } = key ?? rangeOfNode(node) ?? { start: 0, end: 0 };
  const firstLine = source.slice(start, end).split(/[\r\n]/, 1)[0]!;
  return { isExact, key, node: isNode(node) ? node : undefined, range: { start, end: start + firstLine.length } };
}

export function rangeOfNode(node: unknown): Range | undefined {
  return isNode(node) && node.range ? { start: node.range[0], end: node.range[1] } : undefined;
}

/** A key with its value, or an item of a list. */
export interface Entry {
  path: RulePath;
  key?: Range;
  node?: Node;
  /** The range from the key to the end of the value. */
  range: Range;
  parent?: Entry;
  children: Entry[];
}

/** This is deeper than any real contract, yet shallow enough not to overflow the stack. */
const MAX_DEPTH = 100;

/** Returns the top-level entries. The contract need not be valid. */
export function entryTree(yaml: Document.Parsed): Entry[] {
  return childrenOf(yaml.contents, undefined);
}

/** Returns all entries at any depth, each before its children. */
export function allEntries(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...allEntries(entry.children)]);
}

/** Returns the entry whose key or scalar value touches the offset. */
export function entryAt(yaml: Document.Parsed, offset: number): (Entry & { touched: Range }) | undefined {
  for (const entry of allEntries(entryTree(yaml))) {
    const parts = [entry.key, isScalar(entry.node) ? rangeOfNode(entry.node) : undefined];
    const touched = parts.find((range) => range && range.start <= offset && offset <= range.end);
    if (touched) return { ...entry, touched };
  }
  return undefined;
}

export function stringOf({ node }: Entry): string | undefined {
  return isScalar(node) && typeof node.value === 'string' ? node.value : undefined;
}

function childrenOf(collection: unknown, parent: Entry | undefined): Entry[] {
  const base = parent?.path ?? [];
  if (base.length > MAX_DEPTH) return [];
  const entryOf = (step: string | number, key: Range | undefined, value: unknown): Entry | [] => {
    const [first, last] = [key ?? rangeOfNode(value), rangeOfNode(value) ?? key];
    if (!first || !last) return [];
    const range = { start: first.start, end: Math.max(first.end, last.end) };
    const entry: Entry = {
      path: [...base, step],
      key,
      node: isNode(value) ? value : undefined,
      range,
      parent,
      children: [],
    };
    entry.children = childrenOf(value, entry);
    return entry;
  };
  if (isSeq(collection)) return collection.items.flatMap((item, index) => entryOf(index, undefined, item));
  if (!isMap(collection)) return [];
  return collection.items.flatMap(({ key, value }) =>
    isScalar(key) ? entryOf(String(key.value), rangeOfNode(key), value) : [],
  );
}

/** Maps a range in a scalar's string value to the source, allowing for quotes, escapes and folded lines. */
export function rangeInScalar(source: string, node: unknown, { start, end }: Range): Range | undefined {
  const offsets = scalarOffsets(source, node);
  if (!offsets) return undefined;
  const at = (index: number): number => offsets[Math.min(index, offsets.length - 1)]!;
  return { start: at(start), end: end > start ? Math.min(at(end - 1) + 1, at(Infinity)) : at(start) };
}

const ESCAPE = /^\\(?:x.{2}|u.{4}|U.{8}|[^\r\n])/;

/** Returns the source offset of each character of a scalar's string value, followed by the offset of its end. */
function scalarOffsets(source: string, node: unknown): number[] | undefined {
  if (!isScalar(node) || !node.range || typeof node.value !== 'string') return undefined;
  const { value, type, range } = node;
  const isQuoted = type === 'QUOTE_SINGLE' || type === 'QUOTE_DOUBLE';
  const header = type?.startsWith('BLOCK') ? /^.*/.exec(source.slice(range[0], range[1]))![0].length : Number(isQuoted);
  const end = range[1] - Number(isQuoted);
  const offsets: number[] = [];
  for (let at = range[0] + header; offsets.length < value.length && at < end;) {
    const [wanted, found] = [value[offsets.length]!, source[at]!];
    const escape = type === 'QUOTE_DOUBLE' && found === '\\' ? ESCAPE.exec(source.slice(at, at + 10))?.[0] : undefined;
    if (escape) {
      offsets.push(...(value.codePointAt(offsets.length)! > 0xffff && escape[1] === 'U' ? [at, at] : [at]));
      at += escape.length;
    } else if (/\s/.test(wanted) && !/[\s\\]/.test(found)) offsets.push(at);
    else {
      // Source whitespace that is not in the value is indentation or a folded line break, and is skipped.
      if (wanted === found || (/\s/.test(wanted) && /\s/.test(found))) offsets.push(at);
      at += type === 'QUOTE_SINGLE' && found === "'" ? 2 : 1;
    }
  }
  return [...offsets, ...Array<number>(value.length - offsets.length + 1).fill(end)];
}
