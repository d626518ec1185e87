// Finds positions in a contract's source, and detects its indentation and line endings so that edits can match them.
import { type Document, isCollection, isMap, isNode, isPair, isSeq, visit, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Range } from '../range';
import type { Edit } from './contract-error';
import { parseYaml, rangeOfNode } from './locate';
import type { Indentation } from './yaml-text';

export type Collection = YAMLMap | YAMLSeq;

export function isBlock(node: unknown): node is Collection {
  return isCollection(node) && !node.flow;
}

export class Layout {
  readonly yaml: Document.Parsed;
  readonly newline: string;
  readonly indentation: Indentation;

  constructor(readonly source: string) {
    this.yaml = parseYaml(source);
    this.newline = /\r?\n/.exec(source)?.[0] ?? '\n';
    const found: Partial<Indentation> = {};
    visit(this.yaml, {
      Pair: (_, { key, value }) => {
        if (isBlock(value)) found[isSeq(value) ? 'list' : 'mapping'] ??= this.columnOf(value) - this.columnOf(key);
      },
    });
    const mapping = found.mapping || found.list || 2;
    this.indentation = { mapping, list: found.list ?? mapping };
  }

  lineStart(offset: number): number {
    const afterBreak = offset === 0 ? 0 : this.source.lastIndexOf('\n', offset - 1) + 1;
    return afterBreak || this.skip(/\uFEFF/y, 0);
  }

  /** Returns the offset just before the line break. */
  lineEnd(offset: number): number {
    return this.skip(/[^\r\n]*/y, offset);
  }

  /** Returns the offset after a sticky pattern's match at `offset`, or `offset` itself if there is no match. */
  skip(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.source) ? pattern.lastIndex : offset;
  }

  columnOf(node: unknown): number {
    const { start } = rangeOfNode(node)!;
    return start - this.lineStart(start);
  }

  /**
   * Returns the offset after the last character of a node or pair. The parser's own ranges are not used directly,
   * because they include the comments that follow a block.
   */
  endOf(item: unknown): number {
    let last = item;
    while (isPair(last) || isBlock(last)) {
      last = isPair(last) ? (isNode(last.value) ? last.value : last.key) : last.items.at(-1);
    }
    let { end } = rangeOfNode(last)!;
    while (/[ \t\r\n]/.test(this.source[end - 1] ?? '')) end--;
    return end;
  }

  /** Returns an entry's range, from its key or dash to the end of its value. */
  entryRange(parent: Collection, index: number): Range {
    const item = parent.items[index];
    const end = this.endOf(item);
    if (index === 0 && !parent.flow) return { start: parent.range![0], end };
    const before = index === 0 ? parent.range![0] + 1 : this.endOf(parent.items[index - 1]);
    return { start: this.skip(/(?:[\s,]|#[^\r\n]*)*/y, before), end };
  }

  /** Returns the end of a block entry's last line, including any further-indented comments below it. */
  entryEnd(parent: Collection, index: number): number {
    const deeperComments = new RegExp(`(?:\\r?\\n {${this.columnOf(parent) + 1},}#[^\\r\\n]*)*`, 'y');
    return this.skip(deeperComments, this.lineEnd(this.endOf(parent.items[index])));
  }

  /** Returns an edit that inserts lines after the line that ends at `offset`. */
  insertLinesAfter(offset: number, column: number, lines: string[]): Edit {
    return replacement(offset, offset, lines.map((line) => this.newline + ' '.repeat(column) + line).join(''));
  }
}

export function replacement(start: number, end: number, text: string): Edit {
  return { range: { start, end }, text };
}

export function valueAt(parent: Collection, index: number): unknown {
  return isMap(parent) ? parent.items[index]!.value : parent.items[index];
}
