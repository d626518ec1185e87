import type { PreviewLine, Range, TextPosition } from '../../server/protocol';
import { element } from './dom';
import { comparePositions, type TextSelection } from './messages';

/** Rows are grouped in chunks. The browser lays out only visible chunks, and an edit re-renders only changed chunks. */
const CHUNK_ROWS = 100;
/** How many rows Page Up and Page Down move. */
const PAGE_ROWS = 20;
/** A row counts as the top row only if at least this many of its pixels are visible. */
const TOP_MARGIN = 6;

interface LineActions {
  reveal(range: Range, takesFocus: boolean): void;
  propose(selection: TextSelection): void;
  /** Called when the user has scrolled or selected a line. */
  moved(): void;
}

/**
 * The top line and the selected line. They are stored as source positions, which stay valid when the list of lines
 * changes.
 */
export interface TextViewState {
  top?: Range['start'];
  current?: Range['start'];
}

/** The Text tab: the extracted text, as a list with keyboard navigation. */
export class TextTab {
  readonly root = element('div', 'lines');
  private lines: PreviewLine[] = [];
  private chunkKeys: string[] = [];
  private current = -1;

  constructor(private readonly actions: LineActions) {
    Object.assign(this.root, { role: 'listbox', tabIndex: 0, ariaLabel: 'Extracted text' });
    this.root.addEventListener('scroll', () => actions.moved());
    this.root.addEventListener('keydown', (event) => this.onKey(event));
    this.root.addEventListener('click', ({ target, detail }) =>
      this.selectAndReveal(this.indexOf(target as Node), detail > 1),
    );
    this.root.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      this.select(this.indexOf(event.target as Node));
      this.propose();
    });
  }

  show(lines: PreviewLine[]): void {
    const { current } = this;
    this.select(-1);
    this.lines = lines;
    const keys: string[] = [];
    for (let start = 0; start < lines.length; start += CHUNK_ROWS) {
      const part = lines.slice(start, start + CHUNK_ROWS);
      const index =
        keys.push(part.map(({ number, skippedBy, text }) => `${number ?? skippedBy} ${text}`).join('\n')) - 1;
      if (keys[index] === this.chunkKeys[index]) continue;
      const [old, chunk] = [this.root.children[index], element('div', 'chunk', ...part.map(rowOf))];
      if (old) old.replaceWith(chunk);
      else this.root.append(chunk);
    }
    while (this.root.children.length > keys.length) this.root.lastChild!.remove();
    this.chunkKeys = keys;
    this.select(Math.min(current, lines.length - 1));
  }

  get viewState(): TextViewState {
    const top = this.root.getBoundingClientRect().top + TOP_MARGIN;
    const firstInView = (parent?: Element): Element | undefined =>
      [...(parent?.children ?? [])].find((child) => child.getBoundingClientRect().bottom > top);
    const first = firstInView(firstInView(this.root));
    const startOf = (index: number): Range['start'] | undefined => this.lines[index]?.range.start;
    return {
      top: first && this.root.scrollTop > 0 ? startOf(this.indexOf(first)) : undefined,
      current: startOf(this.current),
    };
  }

  set viewState({ top, current }: TextViewState) {
    this.select(current ? this.indexNear(current) : -1);
    if (top) this.rowAt(this.indexNear(top))?.scrollIntoView({ block: 'start' });
    else this.root.scrollTop = 0;
  }

  /**
   * Selects the line that comes from this source position, or else the nearest line that comes from the same source
   * line.
   */
  selectAtSource(position: Range['start']): void {
    const order = (other: Range['start']): number => comparePositions(other, position);
    const containing = this.lines.findLastIndex(({ range }) => order(range.start) <= 0 && order(range.end) >= 0);
    const later = this.lines.findIndex(({ range }) => range.start.line === position.line && order(range.start) > 0);
    this.select(
      containing >= 0
        ? containing
        : later >= 0
          ? later
          : this.lines.findLastIndex(({ range }) => range.end.line === position.line),
    );
    this.scrollToCurrent();
  }

  private scrollToCurrent(): void {
    this.rowAt(this.current)?.scrollIntoView({ block: 'nearest' });
  }

  /** Requests the rules that could be made from the selected text, or else from the current line. */
  propose(): void {
    const selection = getSelection();
    const span = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
    const from = span && this.textPositionOf(span.startContainer, span.startOffset);
    const to = span && this.textPositionOf(span.endContainer, span.endOffset);
    const line = this.lines[Math.max(0, this.current)];
    if (from && to) this.actions.propose({ from, to });
    else if (line) this.actions.propose({ range: line.range });
  }

  private onKey(event: KeyboardEvent): void {
    const distance = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: Infinity,
      Home: -Infinity,
    }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (distance !== undefined) {
      getSelection()?.removeAllRanges();
      this.selectAndReveal(Math.max(0, Math.min(this.lines.length - 1, this.current + distance)), false);
      this.scrollToCurrent();
    } else if (event.key === 'Enter') this.selectAndReveal(this.current, true);
    else if (event.key === '.') this.propose();
    else return;
    event.preventDefault();
  }

  private selectAndReveal(index: number, takesFocus: boolean): void {
    this.select(index);
    this.actions.moved();
    // A double click also selects a word, perhaps to make a rule from, so the focus then stays here.
    if (this.lines[index])
      this.actions.reveal(this.lines[index].range, takesFocus && getSelection()?.isCollapsed !== false);
  }

  private select(index: number): void {
    for (const name of ['id', 'aria-selected']) this.rowAt(this.current)?.removeAttribute(name);
    this.current = index;
    Object.assign(this.rowAt(index) ?? {}, { id: `line-${index}`, ariaSelected: 'true' });
    this.root.setAttribute('aria-activedescendant', index < 0 ? '' : `line-${index}`);
  }

  private indexNear(position: Range['start']): number {
    const exact = this.lines.findIndex(({ range }) => comparePositions(range.start, position) === 0);
    return exact >= 0
      ? exact
      : Math.max(
          0,
          this.lines.findLastIndex(({ range }) => comparePositions(range.start, position) < 0),
        );
  }

  private rowAt(index: number): Element | undefined {
    return this.root.children[Math.floor(index / CHUNK_ROWS)]?.children[index % CHUNK_ROWS];
  }

  private indexOf(node: Node): number {
    const row = (node instanceof Element ? node : node.parentElement)?.closest('.line');
    if (!row) return -1;
    const position = (child: Element): number => [...child.parentElement!.children].indexOf(child);
    return position(row.parentElement!) * CHUNK_ROWS + position(row);
  }

  private textPositionOf(node: Node, offset: number): TextPosition | undefined {
    const { number, text = '' } = this.lines[this.indexOf(node)] ?? {};
    return number === undefined ? undefined : { number, offset: node instanceof Text ? offset : offset && text.length };
  }
}

function rowOf({ text, number, skippedBy }: PreviewLine): HTMLElement {
  const row = element('div', skippedBy ? 'line skipped' : 'line', text);
  row.role = 'option';
  if (skippedBy) row.dataset.rule = skippedBy;
  else row.dataset.number = `${number}`;
  return row;
}
