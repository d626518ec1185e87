// The text edits for one entry of a YAML list or mapping.
import { isMap, isSeq } from 'yaml';
import type { Edit } from './contract-error';
import { type Collection, isBlock, type Layout, replacement, valueAt } from './layout';
import { rangeOfNode } from './locate';
import type { RulePath } from './rule-path';
import { blockLines, fitsOneLine, flowText, isList, isMapping, nestedLines, type YamlValue } from './yaml-text';

/** Adds `entry`, a list or mapping of one, to the collection at `path`, after the entry numbered `after`. */
export function insertEntry(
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
    return [layout.linesAfter(layout.entryEnd(parent, after), layout.columnOf(parent), lines)];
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
  const line = layout.linesAfter(lineEnd, margin.length, [text.trim() + rest[1]]);
  if (rest[1]) return [line];
  return end === lineEnd ? [{ ...line, text: `,${line.text}` }] : [replacement(end, end, ','), line];
}

/** Gives the entry at `path` a new value. */
export function replaceEntry(
  layout: Layout,
  parent: Collection,
  index: number,
  path: RulePath,
  value: YamlValue,
): Edit[] {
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
  const lines = (): Edit => layout.linesAfter(end, column, nestedLines(value, path, layout.indentation));
  if (!isBlock(old)) {
    return end === entry.end ? [replacement(colon, end, lines().text)] : [replacement(colon, entry.end, ''), lines()];
  }
  // The comments between the key and its block stay.
  const blockStart = layout.lineStart(start) - (layout.source[layout.lineStart(start) - 2] === '\r' ? 2 : 1);
  const staysBlock = (isList(value) || isMapping(value)) && flowText(value).length > 2;
  if (staysBlock) return [replacement(blockStart, end, lines().text)];
  const inline = ` ${flowText(value)}`;
  if (colon === blockStart) return [replacement(colon, end, inline)];
  return [replacement(colon, colon, inline), replacement(blockStart, end, '')];
}

/** Takes out an entry that is not the only one, with the comments on its lines. */
export function removeEntry(layout: Layout, parent: Collection, index: number): Edit[] {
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
    // The first key after a dash: the next one moves up.
    return [replacement(start, layout.skip(/\s*(?=[^\s#])/y, layout.lineEnd(end)), '')];
  }
  const afterComma = layout.skip(/(?:\s|#[^\r\n]*)*,[ \t]*/y, end);
  const restOfLine = source.slice(afterComma, layout.lineEnd(afterComma));
  if (startsLine && /^\s*(#.*)?$/.test(restOfLine)) return wholeLines(layout.lineEnd(afterComma));
  const previousEnd = index > 0 ? layout.endOf(parent.items[index - 1]) : start;
  const followsOnLine = index > 0 && previousEnd >= lineStart;
  return [followsOnLine ? replacement(previousEnd, end, '') : replacement(start, afterComma, '')];
}
