// Words that are no part of a value: a hidden sort key, a struck-out price, the mark of a footnote. They are left out
// where the page settles that, and are a doubt where it does not.
import { selectorsOf, type ValuePlan } from '../contract/plan';
import type { ConcealedText } from '../findings/value';
import { lazy } from '../memo';
import { childrenOf, type Document, type Element, type Node, parentOf, rangeOf } from '../parse/tree';
import { escapePattern } from '../pattern';
import { concealerOf } from '../text/concealed';
import { type Piece, renderElement, renderLine, renderNodes } from '../text/render';
import type { TextRules } from '../text/rules';
import { normalizeLine } from '../whitespace';
import { type Content, piecesLeft, type PendingValue } from './content';
import type { Evidence } from './emptiness';
import { footnoteMarkOf } from './footnotes';
import { type Failure, failure } from './lookup';

interface Concealer {
  element: Element;
  /** `spoken` is for screen readers only. A `panel` is a closed tab or accordion, whose content is real. */
  kind: 'hidden' | 'spoken' | 'panel' | 'struck' | 'footnote';
  /** Matches the elements that conceal in this same way. */
  selector: string;
  /** False where the words may belong to the value after all. */
  isCertain: boolean;
}

const CODES = { hidden: 'hidden-text', struck: 'struck-text', footnote: 'footnote-mark' } as const;
const SCREEN_READER_CLASS = /sr-only|visually|offscreen|screen-?reader/i;
const PANEL_CLASS = /(?:^|[\s_-])(?:tab-?(?:pane|panel|content)|accordion|collapse)/i;
/** A selector that asks for a former value, and so expects it to be struck out. */
const FORMER_VALUE = /(?<![a-z])(?:was|old|former|previous|original|compare|rrp|msrp)/i;
/** Hidden words that are longer than this may be the rest of a text, behind a "read more". */
const MAX_ASIDE_LENGTH = 60;

export class Concealment {
  /** By the `serial` of each element that was asked about, and of its ancestors: the nearest concealer, or null. */
  private readonly nearest = lazy(() => Array<Concealer | null | undefined>(this.rules.document.elementCount));

  private readonly controlledIds = lazy(
    () => new Set(this.rules.document.elements.flatMap((each) => each.attribute('aria-controls')?.split(/\s+/) ?? [])),
  );

  constructor(private readonly rules: TextRules) {}

  /** The content without the words that are certainly no part of it. Itself if there are none, or no others. */
  visiblePart(content: Content): Content {
    const { rendering, element, nodes, isLine } = content;
    if (!rendering?.pieces.some((piece) => this.inside(content, piece))) return content;
    const omitted = new Set<Concealer>();
    const lengths = new Map<Concealer, number>();
    for (const piece of rendering.pieces) {
      const concealer = piece.text.trim() ? this.inside(content, piece) : undefined;
      if (concealer?.isCertain) lengths.set(concealer, (lengths.get(concealer) ?? 0) + piece.text.trim().length);
    }
    for (const [concealer, length] of lengths) {
      if (concealer.kind !== 'hidden' || length <= MAX_ASIDE_LENGTH) omitted.add(concealer);
    }
    if (omitted.size === 0) return content;

    const isOmitted = (node: Node): boolean =>
      omitted.has(this.around(node.kind === 'element' ? node : parentOf(node))!);
    const rules: TextRules = {
      ...this.rules,
      skipRule: (each) => this.rules.skipRule(each) ?? (isOmitted(each) ? 'concealed' : undefined),
    };
    const shownNodes = nodes?.filter((node) => !isOmitted(node));
    const visible = shownNodes
      ? (isLine ? renderLine : renderNodes)(shownNodes, rules)
      : element && renderElement(element, rules);
    return visible?.text ? { ...content, text: visible.text, rendering: visible } : content;
  }

  /** For concealed words in what the steps have left of an element's text. */
  doubtsInside(text: PendingValue): Failure[] {
    const { content } = text;
    if (!text.isPiece && !content.rendering?.pieces.some((piece) => this.inside(content, piece))) return [];
    return piecesLeft(text).flatMap(({ piece }) => {
      const concealer = this.inside(content, piece);
      return (concealer && doubtAbout(concealer, normalizeLine(piece.text), 'part')) ?? [];
    });
  }

  /**
   * For each record's picked matches that are concealed as a whole. Pages keep real content out of sight, so a hidden
   * match is a doubt only beside a visible one.
   */
  doubtsAround(field: ValuePlan, matches: Content[][], picked: Content[][]): Failure[][] {
    const isPlain = ({ element }: Content): boolean => element !== undefined && !this.around(element);
    if (!picked.some((contents) => contents.some(({ element }) => this.around(element)))) return [];
    const isAnyPlain = matches.some((contents) => contents.some(isPlain));
    return picked.map((contents, index) => {
      const concealed = contents.filter(({ element }) => this.around(element));
      const plainTexts = new Set(concealed[0] && matches[index]!.filter(isPlain).map(({ text }) => text));
      return concealed.flatMap(({ element, text }) => {
        const concealer = this.around(element)!;
        if (plainTexts.has(text) || concealer.kind === 'footnote') return [];
        if (concealer.kind === 'struck') {
          return isAnyPlain || !asksForStruck(field, concealer) ? doubtAbout(concealer, text, 'match')! : [];
        }
        // A list takes in the closed tabs too, but `pick` should not take one over the open tab.
        const isUnmeant = plainTexts.size > 0 && !(field.many && concealer.kind === 'panel');
        return isUnmeant ? doubtAbout({ ...concealer, kind: 'hidden' }, text, 'match')! : [];
      });
    });
  }

  /** Pages hold a "nothing found" in reserve for their scripts to show. */
  warningOnEvidence(document: Document, { what, range, rule }: Evidence): Failure | undefined {
    const holder = document.elements.findLast(({ start, end }) => start <= range.start && range.end <= end);
    const concealer = this.around(holder);
    return concealer?.kind === 'hidden' ? { ...doubtAbout(concealer, what, 'evidence')!, rule } : undefined;
  }

  /** What conceals a piece of the content, unless it conceals the place that the field has selected. */
  private inside({ element, range }: Content, { node }: Piece): Concealer | undefined {
    const concealer = this.around(parentOf(node));
    if (!concealer || concealer.kind === 'panel') return undefined;
    const isInside = element ? concealer !== this.around(element) : concealer.element.start >= range.start;
    return isInside ? concealer : undefined;
  }

  private around(element: Element | undefined): Concealer | undefined {
    const nearest = this.nearest();
    if (!element || nearest[element.serial] === null) return undefined;
    const unknown: Element[] = [];
    let known: Element | undefined = element;
    for (; known && nearest[known.serial] === undefined; known = parentOf(known)) unknown.push(known);
    let concealer = (known && nearest[known.serial]) ?? undefined;
    for (let inner; (inner = unknown.pop());) {
      const own = this.rules.isKept(inner) ? undefined : this.classify(inner);
      // A mark or a strike is one thing, however many elements make it up.
      const isSameThing = concealer?.kind === 'footnote' || (concealer?.kind === 'struck' && own?.kind === 'struck');
      if (own && !isSameThing) concealer = own;
      nearest[inner.serial] = concealer ?? null;
    }
    return concealer;
  }

  private classify(element: Element): Concealer | undefined {
    const concealer = concealerOf(element);
    if (!concealer) {
      const mark = footnoteMarkOf(element, this.rules);
      return mark && { ...mark, element, kind: 'footnote' };
    }
    if (concealer.kind === 'struck') return { ...concealer, isCertain: true };
    // Hidden MathML is the only text of a formula that the page shows as a picture.
    if (childrenOf(element)[0]?.name === 'math') return undefined;
    if (SCREEN_READER_CLASS.test(concealer.selector)) return { ...concealer, kind: 'spoken', isCertain: true };
    if (this.isPanel(element)) return { ...concealer, kind: 'panel', isCertain: false };
    // A hidden block may be a panel that does not say so.
    return { ...concealer, isCertain: !this.rules.isBlock(element) };
  }

  private isPanel(element: Element): boolean {
    const id = element.attribute('id');
    return (
      element.attribute('role') === 'tabpanel' ||
      PANEL_CLASS.test(element.attribute('class') ?? '') ||
      (!!id && this.controlledIds().has(id))
    );
  }
}

/** None for what a screen reader says, which stands in for an icon where a value has no other words. */
function doubtAbout(concealer: Concealer, text: string, role: ConcealedText['role']): Failure | undefined {
  const { kind, selector, element } = concealer;
  if (kind === 'spoken' || kind === 'panel') return undefined;
  return failure(CODES[kind], { text, selector, role }, rangeOf(element));
}

/** Whether the field asks for struck-out text, as `del` and `.was` do. `.price` may match it only during a sale. */
function asksForStruck(field: ValuePlan, { selector }: Concealer): boolean {
  const name = selector.startsWith('[') ? 'line-through' : escapePattern(selector);
  const pattern = new RegExp(`${/^\w/.test(selector) ? '(?<![\\w.#-])' : ''}${name}(?![\\w-])`);
  return selectorsOf(field).some(({ value }) => pattern.test(value) || FORMER_VALUE.test(value));
}
