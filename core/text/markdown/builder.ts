// Builds a small, well-formed HTML tree (hast) from a walk over any page, however it nests or misnests.
import type { Element, Properties } from 'hast';
import { normalizeWhitespace } from '../../whitespace';

/** These elements contain a single run of text, since Markdown allows no blocks inside them. */
const INLINE_ONLY_TAG = /^(h[1-6]|td|th|pre)$/;
const STARTS_WITH_SPACE = /^[^\S\ufeff]/;
const ENDS_WITH_SPACE = /[^\S\ufeff]$/;

export function hastElement(tagName: string, properties: Properties = {}): Element {
  return { type: 'element', tagName, properties, children: [] };
}

export class HastBuilder {
  readonly root = hastElement('body');
  private readonly containers = [this.root];
  /**
   * How many of `containers` are in the tree. The others are attached when they get text, so empty ones are omitted.
   */
  private attachedCount = 1;
  private readonly marks: Element[] = [];
  /**
   * The current paragraph, followed by a copy of each mark (inline formatting or link) that is open in it. Open marks
   * continue in the next paragraph.
   */
  private run: { source?: Element; node: Element }[] = [];
  /** A pending space or line break. It is written with the next text, outside the marks, as `** bold**` is not bold. */
  private pendingSeparator: '' | ' ' | 'br' = '';

  get container(): string {
    return this.containers.at(-1)!.tagName;
  }

  get depth(): number {
    return this.containers.length;
  }

  get isInlineOnly(): boolean {
    return INLINE_ONLY_TAG.test(this.container);
  }

  hasMark(tagName: string): boolean {
    return this.marks.some((mark) => mark.tagName === tagName);
  }

  openContainer(container: Element): void {
    this.run = [];
    this.containers.push(container);
    // An empty cell is kept, so that the columns stay aligned.
    if (container.tagName === 'td' || container.tagName === 'th') this.attach();
  }

  closeContainer(): void {
    this.run = [];
    this.containers.pop();
    this.attachedCount = Math.min(this.attachedCount, this.containers.length);
  }

  openMark(mark: Element): void {
    this.marks.push(mark);
  }

  closeMark(): void {
    this.marks.pop();
  }

  endBlock(): void {
    if (this.container === 'pre') {
      const last = this.containers.at(-1)!.children.at(-1);
      if (last?.type === 'text' && !last.value.endsWith('\n')) this.write('\n');
    } else if (this.isInlineOnly) this.pendingSeparator = ' ';
    else this.run = [];
  }

  /** Adds a line break. Two consecutive breaks end the paragraph. */
  breakLine(): void {
    if (this.container === 'pre') this.write('\n');
    else if (this.isInlineOnly || this.pendingSeparator === 'br' || this.hasMark('code')) this.endBlock();
    else this.pendingSeparator = 'br';
  }

  write(raw: string): void {
    if (this.container === 'pre') return void this.attach().children.push({ type: 'text', value: raw });
    if (STARTS_WITH_SPACE.test(raw)) this.pendingSeparator ||= ' ';
    const value = normalizeWhitespace(raw);
    if (!value) return;
    if (this.run.length === 0) this.startRun();
    let shared = 0;
    while (this.continuesMark(this.run[shared + 1]?.source, this.marks[shared])) shared++;
    this.run.length = shared + 1;
    if (this.pendingSeparator) this.add(this.pendingSeparator === 'br' ? hastElement('br') : ' ');
    for (const source of this.marks.slice(shared)) {
      const node = hastElement(source.tagName, source.properties);
      this.add(node);
      this.run.push({ source, node });
    }
    this.add(value);
    this.pendingSeparator = ENDS_WITH_SPACE.test(raw.slice(-1)) ? ' ' : '';
  }

  /** Adjacent marks of the same kind are merged. The converter would merge them too, but in quadratic time. */
  private continuesMark(open: Element | undefined, mark: Element | undefined): boolean {
    if (!open || !mark) return false;
    return open === mark || (!this.pendingSeparator && open.tagName === mark.tagName && mark.tagName !== 'a');
  }

  private startRun(): void {
    const container = this.attach();
    const node = this.isInlineOnly ? container : hastElement('p');
    if (node !== container) container.children.push(node);
    this.run = [{ node }];
    this.pendingSeparator = '';
  }

  private add(content: Element | string): void {
    const { children } = this.run.at(-1)!.node;
    const last = children.at(-1);
    if (typeof content !== 'string') children.push(content);
    else if (last?.type === 'text') last.value += content;
    else children.push({ type: 'text', value: content });
  }

  private attach(): Element {
    for (; this.attachedCount < this.containers.length; this.attachedCount++) {
      this.containers[this.attachedCount - 1]!.children.push(this.containers[this.attachedCount]!);
    }
    return this.containers.at(-1)!;
  }
}
