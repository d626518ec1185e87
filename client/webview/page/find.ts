// The Page tab's find bar. It finds text across element boundaries and inside shadow roots.
import { button, element, setChildren } from '../dom';
import type { Frame } from './frame';
import { openAncestorDetails } from './marks';

const MAX_MATCHES = 1000;

export class FindBar {
  private readonly input = element('input');
  private readonly count = element('span', 'count');
  readonly root = element(
    'div',
    'bar find',
    this.input,
    this.count,
    button('tool', '↑', () => this.step(-1), 'Previous match (Shift+Enter)'),
    button('tool', '↓', () => this.step(1), 'Next match (Enter)'),
    button('tool', '×', () => this.close(), 'Close (Escape)'),
  );
  private found: Range[] = [];
  private current = 0;

  constructor(
    private readonly frame: Frame,
    private readonly focusPage: () => void,
  ) {
    this.root.hidden = true;
    this.input.ariaLabel = this.input.placeholder = 'Find in page';
    this.count.ariaLive = 'polite';
    this.input.addEventListener('input', () => this.search(true));
    this.input.addEventListener('keydown', ({ key, shiftKey }) => key === 'Enter' && this.step(shiftKey ? -1 : 1));
    this.root.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
  }

  open(): void {
    this.root.hidden = false;
    this.input.focus();
    this.input.select();
    this.search(false);
  }

  /** Searches, starting at the top of the viewport. Letter case and the kind of whitespace are ignored. */
  search(shouldScroll: boolean): void {
    const query = this.root.hidden ? '' : this.input.value.trim();
    this.found = query ? rangesOf(this.frame.texts, query) : [];
    this.current = Math.max(
      0,
      this.found.findIndex((range) => range.getBoundingClientRect().top >= 0),
    );
    this.show(shouldScroll);
  }

  private close(): void {
    this.root.hidden = true;
    this.search(false);
    this.focusPage();
  }

  private step(by: number): void {
    this.current = (this.current + by + this.found.length) % this.found.length || 0;
    this.show(true);
  }

  private show(shouldScroll: boolean): void {
    const { found, current } = this;
    const range = found[current];
    const page = this.frame.document.defaultView!;
    page.CSS.highlights.set('found', new page.Highlight(...found));
    page.CSS.highlights.set('current', new page.Highlight(...(range ? [range] : [])));
    const total = `${found.length}${found.length === MAX_MATCHES ? '+' : ''}`;
    setChildren(this.count, range ? `${current + 1} of ${total}` : this.input.value.trim() && 'No results');
    if (!range || !shouldScroll) return;
    const parent = range.startContainer.parentElement;
    openAncestorDetails(parent);
    parent?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    // Centre the match itself, because its element may be taller than the window, or a fixed header may cover the top.
    page.scrollBy(0, range.getBoundingClientRect().top - page.innerHeight / 2);
  }
}

/** Returns the ranges that match `query`, except in hidden text. */
function rangesOf(texts: readonly Text[], query: string): Range[] {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'), 'giu');
  const ranges: Range[] = [];
  let [index, start] = [0, 0];
  /**
   * Returns the text node that contains a character, and the offset in that node. Must be called with ascending
   * offsets.
   */
  const nodeOffsetAt = (offset: number): [Text, number] => {
    while (start + texts[index]!.length <= offset) start += texts[index++]!.length;
    return [texts[index]!, offset - start];
  };
  for (const match of texts
    .map(({ data }) => data)
    .join('')
    .matchAll(pattern)) {
    const [first, from] = nodeOffsetAt(match.index);
    const [last, to] = nodeOffsetAt(match.index + match[0].length - 1);
    const range = first.ownerDocument.createRange();
    range.setStart(first, from);
    // A range cannot cross the boundary of a shadow root.
    if (first.getRootNode() === last.getRootNode()) range.setEnd(last, to + 1);
    else range.setEnd(first, first.length);
    const parent = first.parentElement;
    const isShown = range.getClientRects()[0] && (!parent || getComputedStyle(parent).visibility === 'visible');
    if (isShown && ranges.push(range) === MAX_MATCHES) break;
  }
  return ranges;
}
