// Changes a contract through small text edits, which preserve the author's comments and layout. `source` must be
// well-formed YAML. The edits that one call returns are sorted, never touch each other, and use offsets in `source`.
import { isCollection, isMap, isScalar, isSeq } from 'yaml';
import type { Edit } from './contract-error';
import { type Collection, isBlock, Layout, replacement, valueAt } from './layout';
import { rangeOfNode } from './locate';
import type { RulePath } from './rule-path';
import { contractSchema } from './schema';
import { blockLines, dataAt, fitsOneLine, flowText, isList, isMapping, nestedLines, type YamlValue } from './yaml-text';

interface EntryPosition {
  parent: Collection;
  index: number;
}

/**
 * Sets the value at `path`, creating missing parents. A short field (`title: h1`) is expanded if it gains an option.
 */
export function setValue(source: string, path: RulePath, value: YamlValue): Edit[] {
  return editsForValue(new Layout(source), path, value);
}

/** Appends to the list at `path`. The list may be missing, or written as a single value. */
export function appendValue(source: string, path: RulePath, value: YamlValue): Edit[] {
  const layout = new Layout(source);
  const old = dataAt(layout.yaml.toJS(), path) ?? [];
  const entry = entriesAlong(layout, path)[path.length - 1];
  const node = entry && valueAt(entry.parent, entry.index);
  if (isSeq(node) && node.items.length > 0) return insertEntry(layout, node, path, [value]);
  return editsForValue(layout, path, [...(isList(old) ? old : [old]), value]);
}

/** Removes the value at `path`, and any parents that become empty. Comments on the removed lines are removed too. */
export function removeValue(source: string, path: RulePath): Edit[] {
  const layout = new Layout(source);
  if (dataAt(layout.yaml.toJS(), path) === undefined) return [];
  const entries = entriesAlong(layout, path);
  if (entries.length < path.length) return editsForValue(layout, path, undefined);
  const entry = entries.findLast(({ parent }) => parent.items.length > 1) ?? entries[0]!;
  return removeEntry(layout, entry.parent, entry.index);
}

export function applyEdits(source: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((a, b) => b.range.start - a.range.start)
    .reduce((text, { range, text: inserted }) => text.slice(0, range.start) + inserted + text.slice(range.end), source);
}

/** Applies several changes, each to the result of the previous one, and returns them as a single edit of `source`. */
export function composeEdits(source: string, steps: readonly ((source: string) => Edit[])[]): Edit[] {
  let [start, suffixLength, text] = [source.length, source.length, source];
  for (const step of steps) {
    const edits = step(text);
    start = Math.min(start, ...edits.map(({ range }) => range.start));
    suffixLength = Math.min(suffixLength, ...edits.map(({ range }) => text.length - range.end));
    text = applyEdits(text, edits);
  }
  return text === source
    ? []
    : [replacement(start, source.length - suffixLength, text.slice(start, text.length - suffixLength))];
}

/**
 * Returns the entries along a path, as far as they exist. Stops at an alias, because editing its anchor would affect
 * other entries too.
 */
function entriesAlong({ yaml }: Layout, path: RulePath): EntryPosition[] {
  const entries: EntryPosition[] = [];
  let parent: unknown = yaml.contents;
  for (const step of path) {
    if (!isCollection(parent)) break;
    const index = isMap(parent) ? keysOf(parent).indexOf(String(step)) : Number(step);
    if (!(index in parent.items)) break;
    entries.push({ parent, index });
    parent = valueAt(parent, index);
  }
  return entries;
}

function editsForValue(layout: Layout, path: RulePath, value: YamlValue | undefined): Edit[] {
  const { source, yaml, newline } = layout;
  const changed = withValue(yaml.toJS(), path, 0, value);
  const entries = entriesAlong(layout, path);
  const last = entries.at(-1);
  const reached = path.slice(0, entries.length);
  const node = last ? valueAt(last.parent, last.index) : yaml.contents;
  const step = path[entries.length];
  if (step !== undefined && isCollection(node) && (node.items.length > 0 || !last)) {
    const added = dataAt(changed, [...reached, step]) ?? null;
    const entry = isSeq(node) ? [added] : { [step]: added };
    return insertEntry(layout, node, reached, entry, !last && isBlock(node) ? insertionIndex(node, step) : undefined);
  }
  if (last) return replaceEntry(layout, last.parent, last.index, reached, dataAt(changed, reached) ?? null);
  const lines = blockLines(changed, [], layout.indentation).map((line) => line + newline);
  return [replacement(source.length, source.length, (/[^\n]$/.test(source) ? newline : '') + lines.join(''))];
}

/** Returns the index of the top-level entry after which a new key belongs, going by the schema's key order. */
function insertionIndex(root: Collection, key: string | number): number | undefined {
  const order = Object.keys(contractSchema.shape);
  const index = keysOf(root).findLastIndex((other) => order.indexOf(other) < order.indexOf(String(key)));
  return index < 0 ? undefined : index;
}

function keysOf(mapping: Collection): string[] {
  return isMap(mapping) ? mapping.items.map(({ key }) => (isScalar(key) ? String(key.value) : '')) : [];
}

/** Copies the subtree of `root` that is `depth` steps along `path`, and sets `value` at the end of the path. */
function withValue(root: unknown, path: RulePath, depth: number, value: YamlValue | undefined): YamlValue {
  const step = path[depth]!;
  const old = dataAt(root, path.slice(0, depth));
  const inner = depth + 1 < path.length ? withValue(root, path, depth + 1, value) : value;
  if (typeof step === 'number') {
    const items = isList(old) ? old : old === undefined || old === null ? [] : [old];
    return inner === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, inner);
  }
  if (isMapping(old)) return { ...old, [step]: inner };
  if (!old || path[depth - 2] !== 'fields') return { [step]: inner };
  const isInJson = dataAt(root, [...path.slice(0, depth - 2), 'json']) !== undefined;
  return { [isInJson ? 'json' : 'select']: old, [step]: inner };
}

/** Inserts `entry` (a list or mapping with one item) into the collection at `path`, after the index `after`. */
function insertEntry(
  layout: Layout,
  parent: Collection,
  path: RulePath,
  entry: YamlValue,
  after = parent.items.length - 1,
): Edit[] {
  if (!parent.flow) {
    const last = valueAt(parent, after);
    const followsFlow = isList(entry) && isMap(last) && last.flow;
    const lines = followsFlow ? [`- ${flowText(entry[0]!)}`] : blockLines(entry, path, layout.indentation);
    return [layout.insertLinesAfter(layout.entryEnd(parent, after), layout.columnOf(parent), lines)];
  }
  const [open, close] = parent.range!;
  const text = flowText(entry).slice(1, -1);
  if (after < 0) return [replacement(open + 1, open + 1, text)];
  const { start, end } = layout.entryRange(parent, after);
  const margin = layout.source.slice(layout.lineStart(start), start);
  const lineEnd = layout.lineEnd(end);
  const rest = /^[ \t]*(,?)[ \t]*(#.*)?$/.exec(layout.source.slice(end, lineEnd));
  const isOnePerLine = !margin.trim() && lineEnd < close && rest && (rest[1] || after === parent.items.length - 1);
  if (!isOnePerLine) return [replacement(end, end, `, ${text.trim()}`)];
  const line = layout.insertLinesAfter(lineEnd, margin.length, [text.trim() + rest[1]]);
  if (rest[1]) return [line];
  return end === lineEnd ? [{ ...line, text: `,${line.text}` }] : [replacement(end, end, ','), line];
}

/** Replaces the value of the entry at `path`. */
function replaceEntry(layout: Layout, parent: Collection, index: number, path: RulePath, value: YamlValue): Edit[] {
  const old = valueAt(parent, index);
  const entry = layout.entryRange(parent, index);
  const wasFlow = (isMap(old) || isSeq(old)) && old.flow === true && old.items.length > 0;
  const isOneLine = parent.flow || wasFlow || fitsOneLine(value, path);
  const start = Math.min(rangeOfNode(old)?.start ?? entry.end, entry.end);
  if (isOneLine && !isBlock(old)) {
    const lead = start < entry.end ? '' : old ? ' ' : ': ';
    return [replacement(start, entry.end, lead + flowText(value))];
  }
  const column = layout.columnOf(parent);
  if (isSeq(parent)) {
    const lines = blockLines([value], path.slice(0, -1), layout.indentation);
    return [replacement(entry.start, entry.end, lines.join(layout.newline + ' '.repeat(column)))];
  }
  const colon = layout.skip(/\s*:(?:[ \t]+&\S+)?/y, rangeOfNode(parent.items[index]!.key)!.end);
  const end = layout.lineEnd(entry.end);
  const lines = (): Edit => layout.insertLinesAfter(end, column, nestedLines(value, path, layout.indentation));
  if (!isBlock(old)) {
    return end === entry.end ? [replacement(colon, end, lines().text)] : [replacement(colon, entry.end, ''), lines()];
  }
  // Keep the comments between the key and its block.
  const blockStart = layout.lineStart(start) - (layout.source[layout.lineStart(start) - 2] === '\r' ? 2 : 1);
  const staysBlock = (isList(value) || isMapping(value)) && flowText(value).length > 2;
  if (staysBlock) return [replacement(blockStart, end, lines().text)];
  const inline = ` ${flowText(value)}`;
  if (colon === blockStart) return [replacement(colon, end, inline)];
  return [replacement(colon, colon, inline), replacement(blockStart, end, '')];
}

/** Removes an entry and the comments on its lines. The entry must have at least one sibling. */
function removeEntry(layout: Layout, parent: Collection, index: number): Edit[] {
  const { source } = layout;
  const { start, end } = layout.entryRange(parent, index);
  const lineStart = layout.lineStart(start);
  const startsLine = !source.slice(lineStart, start).trim();
  const wholeLines = (lineEnd: number): Edit[] =>
    source[lineStart - 1] !== '\n'
      ? [replacement(lineStart, layout.skip(/\r?\n/y, lineEnd), '')]
      : [replacement(lineStart - (source[lineStart - 2] === '\r' ? 2 : 1), lineEnd, '')];
  if (!parent.flow) {
    if (startsLine) return wholeLines(layout.lineEnd(end));
    // This is the first key after a list's dash, so the next key moves up to the dash's line.
    return [replacement(start, layout.skip(/\s*(?=[^\s#])/y, layout.lineEnd(end)), '')];
  }
  const afterComma = layout.skip(/(?:\s|#[^\r\n]*)*,[ \t]*/y, end);
  const restOfLine = source.slice(afterComma, layout.lineEnd(afterComma));
  if (startsLine && /^\s*(#.*)?$/.test(restOfLine)) return wholeLines(layout.lineEnd(afterComma));
  const previousEnd = index > 0 ? layout.endOf(parent.items[index - 1]) : start;
  const followsOnLine = index > 0 && previousEnd >= lineStart;
  return [followsOnLine ? replacement(previousEnd, end, '') : replacement(start, afterComma, '')];
}
