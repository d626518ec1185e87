import type { Element, Node, Text } from '../parse/tree';
import type { TextRules } from './rules';

const STARTS_WITH_DIGIT = /^\p{Nd}/u;
const ENDS_WITH_DIGIT = /\p{Nd}$/u;

/** Walks a tree and applies the text rules: what is skipped, where lines end, and what is written. */
export abstract class Walker {
  /** The last text written on the current line. */
  protected lastText = '';
  private preformattedDepth = 0;
  /** A `sup` or `sub` that has had no text yet. */
  private openSupOrSub: Element | null = null;

  constructor(
    protected readonly rules: TextRules,
    protected readonly writesImages: boolean,
  ) {}

  protected abstract onEnter(element: Element, isBlock: boolean): void;
  protected abstract onLeave(element: Element, isBlock: boolean): void;
  protected abstract onSkip(element: Element, isBlock: boolean, rule: string): void;
  /** `node` is a text node, or the image whose alt text this is. If `needsLeadingSpace`, a space must precede the text. */
  protected abstract onText(
    text: string,
    node: Text | Element,
    needsLeadingSpace: boolean,
    isPreformatted: boolean,
  ): void;

  /** Skip rules apply to the root's descendants, never to the root itself. */
  protected walk(root: Node): void {
    this.preformattedDepth = this.rules.isInsidePre(root) ? 1 : 0;
    for (let node: Node = root; ;) {
      if (node.kind === 'text') this.write(node.value, node);
      else if (node.kind === 'element' && (node === root || !this.skips(node))) {
        this.enter(node);
        if (node.first) {
          node = node.first;
          continue;
        }
        this.leave(node);
      }
      while (node !== root && !node.next) {
        node = node.parent as Element;
        this.leave(node);
      }
      if (node === root) return;
      node = node.next!;
    }
  }

  protected skips(element: Element): boolean {
    const rule = this.rules.skipRule(element);
    if (rule === undefined) return false;
    // A skipped block still keeps its neighbours apart.
    const isBlock = this.rules.isBlock(element);
    this.onSkip(element, isBlock, rule);
    if (isBlock) this.lastText = '';
    return true;
  }

  private enter(element: Element): void {
    const name = element.htmlName;
    const isBlock = this.rules.isBlock(element);
    this.onEnter(element, isBlock);
    if (isBlock) this.lastText = '';
    if (name === 'img') {
      if (this.writesImages) this.write(element.attribute('alt') ?? '', element);
    } else if (name === 'sup' || name === 'sub') this.openSupOrSub = element;
    else if (element.textRole.isPreformatted) this.preformattedDepth++;
  }

  private leave(element: Element): void {
    if (element === this.openSupOrSub) this.openSupOrSub = null;
    else if (this.preformattedDepth > 0 && element.textRole.isPreformatted) this.preformattedDepth--;
    const isBlock = this.rules.isBlock(element);
    this.onLeave(element, isBlock);
    if (isBlock) this.lastText = '';
  }

  private write(text: string, node: Text | Element): void {
    if (!text) return;
    // Otherwise 7<sup>50</sup> would read as 750.
    const needsLeadingSpace =
      this.openSupOrSub !== null && STARTS_WITH_DIGIT.test(text) && ENDS_WITH_DIGIT.test(this.lastText.slice(-2));
    this.openSupOrSub = null;
    this.onText(text, node, needsLeadingSpace, this.preformattedDepth > 0);
    this.lastText = text;
  }
}
