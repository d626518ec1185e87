// What is being typed in a contract. Half-typed YAML rarely parses as meant, so this finishes the line first.
import { isScalar, Scalar } from 'yaml';
import { allEntries, type Entry, entryTree } from '../../core/contract/entries';
import { schemasAt } from '../../core/contract/json-schema';
import { parseYaml, rangeOfNode } from '../../core/contract/locate';
import type { Range } from '../../core/range';

/** Stands at the cursor, so that there is always a scalar to find. */
const MARK = '\uE000';

export interface Cursor {
  /** A key of `entry.parent` is being typed, or else the value of `entry`. */
  isKey: boolean;
  entry: Entry;
  /** The entries beside it. */
  siblings: Entry[];
  /** The key or value so far, without its quotes. */
  range: Range;
  isQuoted: boolean;
}

export function cursorAt(source: string, offset: number): Cursor | undefined {
  const [head, tail] = [source.slice(0, offset), source.slice(offset)];
  const line = head.slice(Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1);
  const rest = /^.*/.exec(tail)![0];
  const word = /^\w*/.exec(rest)![0];
  const openQuote = ["'", '"'].find(
    (quote) => new RegExp(`(^|[\\s[{,])${quote}[^${quote}]*$`).test(line) && !rest.includes(quote),
  );
  // Unquoted, a selector that starts with # would be a comment. Its stand-in has the same length.
  const before = head.slice(0, offset - line.length) + line.replace(/(?<=[:\-[,][^#]*)#(?=[\w-]*$)/, '.');
  const asWritten = before + MARK + (openQuote ?? '') + tail;
  const asKey = `${before + MARK + word}: ${tail.slice(word.length)}`;
  const mayBeKey = /(^\s*(- +)?|[{,] *)\w*$/.test(line) && !/^\w*\s*:/.test(rest);
  const key = mayBeKey ? find(asKey, offset) : undefined;
  if (key?.isKey && schemasAt(key.entry.path.slice(0, -1)).some(({ type }) => type === 'object')) return key;
  return find(asWritten, offset);
}

function find(marked: string, offset: number): Cursor | undefined {
  const roots = entryTree(parseYaml(marked));
  for (const entry of allEntries(roots)) {
    const value = isScalar(entry.node) ? rangeOfNode(entry.node) : undefined;
    const found = [entry.key, value].find((range) => range && range.start <= offset && offset < range.end);
    if (!found) continue;
    const isQuoted = /^['"]/.test(marked.slice(found.start, found.start + 1));
    const isBlock =
      isScalar(entry.node) &&
      [Scalar.BLOCK_FOLDED, Scalar.BLOCK_LITERAL].some((type) => type === (entry.node as Scalar).type);
    // A plain scalar can run on into the lines below.
    const lineEnd = offset + /^.*/.exec(marked.slice(offset))![0].length;
    const end = Math.min(found.end - Number(isQuoted), lineEnd) - MARK.length;
    return {
      isKey: found === entry.key,
      entry,
      siblings: (entry.parent?.children ?? roots).filter((other) => other !== entry),
      range: { start: found.start + Number(isQuoted), end: Math.max(offset, end) },
      isQuoted: isQuoted || (isBlock && found !== entry.key),
    };
  }
  return undefined;
}
