import { childrenOf, type Element, firstChildOf, nodeAfter } from '../../parse/tree';
import { render } from '../render';
import type { TextRules } from '../rules';

/** What a Markdown cell cannot hold without losing its meaning. */
const STRUCTURE = /^(table|h[1-6]|pre|blockquote)$/;
/** Spans and ragged rows are filled with empty cells. Beyond this many for each real one, the grid says nothing. */
const MAX_SLOTS_PER_CELL = 20;

export function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  return Math.max(1, Number.parseInt(cell.attribute(name) ?? '', 10) || 1);
}

/** False for a table that only lays out the page: its cells are written as ordinary blocks. */
export function isDataTable(table: Element, rules: TextRules): boolean {
  if (/^(presentation|none)$/i.test(table.attribute('role') ?? '')) return false;
  for (let node = firstChildOf(table); node; node = firstChildOf(node) ?? nodeAfter(node, table)) {
    if (node.kind === 'element' && STRUCTURE.test(node.name)) return false;
  }
  const kept = (parent: Element, names: RegExp): Element[] =>
    childrenOf(parent).filter((child) => names.test(child.name) && rules.skipRule(child) === undefined);
  const rows = kept(table, /^t(head|body|foot)$/)
    .flatMap((section) => kept(section, /^tr$/))
    .map((row) => kept(row, /^t[dh]$/));
  const cells = rows.flat();
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  const width = rows.reduce((widest, row) => Math.max(widest, sum(row.map((cell) => spanOf(cell, 'colspan')))), 0);
  const covered = sum(cells.map((cell) => spanOf(cell, 'colspan') * Math.min(spanOf(cell, 'rowspan'), rows.length)));
  if (width < 2 || Math.max(covered, width * rows.length) > cells.length * MAX_SLOTS_PER_CELL) return false;
  const texts = cells.map((cell) => render([cell], rules).text);
  return texts.some(Boolean) && (cells.some(({ name }) => name === 'th') || !texts.some((text) => text.includes('\n')));
}
