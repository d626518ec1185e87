import { type Document, isMap, isNode, isScalar, isSeq, type Node } from 'yaml';
import { rangeOfNode } from './locate';
import type { RulePath } from './rule-path';
import type { Range } from '../range';

/** A key with its value, or an item of a list. */
export interface Entry {
  path: RulePath;
  key?: Range;
  node?: Node;
  /** From the key to the end of the value. */
  range: Range;
  parent?: Entry;
  children: Entry[];
}

/** Deeper than any contract, and shallow enough for the stack. */
const MAX_DEPTH = 100;

/** The contract's top-level entries. It need not be valid. */
export function entryTree(yaml: Document.Parsed): Entry[] {
  return childrenOf(yaml.contents, undefined);
}

/** Every entry, each before those that it holds. */
export function allEntries(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...allEntries(entry.children)]);
}

/** The entry whose key or scalar value touches the offset. */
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
