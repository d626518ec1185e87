// Detects text that is not part of a value: a hidden sort key, a struck-out price, a footnote mark. Such text is
// removed if the markup is unambiguous. Otherwise it is reported as a doubt, a finding that fails the check unless the
// contract allows it.
import { selectorsOf, type ValuePlan } from '../contract/plan';
import type { ConcealedText } from '../findings/value';
import { lazy } from '../memo';
import { ancestorsOf, childrenOf, type Document, type Element, type Node, parentOf, rangeOf } from '../parse/tree';
import { escapePattern } from '../pattern';
import { concealerOf, attributesMayMatch } from '../text/concealed';
import { type Piece, renderElement, renderLine, renderNodes } from '../text/render';
import type { TextRules } from '../text/rules';
import { normalizeLine } from '../whitespace';
import { type Content, keptPieces, type PendingValue } from './content';
import type { EmptinessEvidence } from './emptiness';
import { footnoteMarkOf } from './footnotes';
import { type FieldProblem, fieldProblem, type Lookup } from './lookup';

interface Concealer {
  element: Element;
  /** `spoken` text is for screen readers only. A `panel` is a closed tab or accordion, whose content is real data. */
  kind: 'hidden' | 'spoken' | 'panel' | 'struck' | 'footnote';
  /** A selector for the elements that conceal text in the same way. */
  selector: string;
  /** False if the concealed text may still belong to the value. */
  isCertain: boolean;
  /** The nearest enclosing concealer. */
  outer?: Concealer;
}

const DOUBT_CODES_BY_KIND = { hidden: 'hidden-text', struck: 'struck-text', footnote: 'footnote-mark' } as const;
const SCREEN_READER_CLASS = /sr-only|visually|offscreen|screen-?reader/i;
const PANEL_CLASS = /(?:^|[\s_-])(?:tab-?(?:pane|panel|content)|accordion|collapse)/i;
/** Matches a selector or label that names a former value, which is expected to be struck out. */
const FORMER_VALUE = /(?<![a-z])(?:was|old|former|previous|original|compare|rrp|msrp)/i;
/** Longer hidden text may be the rest of an article behind a "read more" link. */
const MAX_OMITTED_HIDDEN_LENGTH = 60;
/** Matches a class for a former price, which a style sheet usually strikes out. */
const FORMER_PRICE_CLASS =
  /(?<![\w-])(?=[a-z])(?:[\w-]*[_-])?(?:(?:was|old|former|previous|original|compare(?:-?at)?)[_-]*price|price[_-]*(?:was|old|former|previous|original|compare(?:-?at)?))(?![\w-])/i;
/** A quick test on the source. `&#` matches too, because character references can spell any word. */
const MAY_MENTION_PRICE = /price|&#/i;
/** Limits on a former price's text, on how many ancestors are searched for the class, and on the class attribute. */
const FORMER_PRICE_LIMITS = { maxLength: 40, maxDepth: 3, maxClassLength: 300 };
/** In a price, at most one word comes before the first digit. */
const STARTS_LIKE_PRICE = /^\P{L}*(?:\p{L}+\P{L}+)?\d/u;
/** These elements carry data for programs, so it is not suspicious if they are hidden. */
const DATA_ELEMENTS = new Set(['script', 'template', 'textarea', 'title', 'noscript', 'data']);
const MENTIONS_HIDING = /hid(?:den|e)|display|visibility|d-none/i;
const SPOKEN_MINUS = /^(?:[-−]|minus|negative)$/i;
const ELLIPSIS = /(?:…|\.\.\.)/;

/** A run of concealed text, with the text on each side. */
interface ConcealedRun {
  concealer: Concealer;
  text: string;
  before: string;
  after: string;
}

export class Concealment {
  /**
   * Caches the nearest concealer (or null) of each queried element and its ancestors, indexed by the element's `serial`
   * number.
   */
  private readonly nearestConcealers = lazy(() =>
    Array<Concealer | null | undefined>(this.rules.document.elementCount),
  );

  private readonly controlledIds = lazy(
    () => new Set(this.rules.document.elements.flatMap((each) => each.attribute('aria-controls')?.split(/\s+/) ?? [])),
  );

  /** The elements that wrap the whole page: `body`, `main`, their ancestors, and the ancestors of the first `h1`. */
  private readonly pageWrappers = lazy(() => {
    const { elements } = this.rules.document;
    const landmarks = ['body', 'main', 'h1'].flatMap((name) => elements.find((each) => each.name === name) ?? []);
    return new Set(landmarks.flatMap((each) => (each.name === 'h1' ? [] : [each]).concat(ancestorsOf(each))));
  });

  /** The work stack of `concealerAround`. All calls share the array, to avoid an allocation for each value. */
  private readonly unclassified: Element[] = [];

  /** Cached, because many records may share one content, such as a cell that spans rows. */
  private readonly visibleParts = new WeakMap<Content, Content>();

  constructor(private readonly rules: TextRules) {}

  /**
   * Returns the content without the text that is certainly concealed. Returns the content unchanged if no text, or all
   * text, is concealed.
   */
  visiblePart(content: Content): Content {
    // A piece is the text of one node, so a single piece is either all concealed or all visible.
    if (!content.rendering || content.rendering.pieces.length < 2) return content;
    if (!this.visibleParts.has(content)) this.visibleParts.set(content, this.withoutConcealed(content));
    return this.visibleParts.get(content)!;
  }

  private withoutConcealed(content: Content): Content {
    if (!this.hasConcealedPiece(content)) return content;
    const { element, nodes, isLine } = content;
    const omitted = new Set<Concealer>();
    const lengths = new Map<Concealer, number>();
    for (const run of this.concealedRunsOf(content)) {
      const { concealer, text } = run;
      const length = (lengths.get(concealer) ?? 0) + text.length;
      lengths.set(concealer, mayBelongToValue(run) ? Infinity : length);
    }
    for (const [concealer, length] of lengths) {
      if (concealer.kind === 'hidden' ? length <= MAX_OMITTED_HIDDEN_LENGTH : length < Infinity) omitted.add(concealer);
    }
    if (omitted.size === 0) return content;

    const isOmitted = (node: Node): boolean =>
      omitted.has(this.concealerAround(node.kind === 'element' ? node : parentOf(node))!);
    const rules: TextRules = {
      ...this.rules,
      skipRule: (each) => this.rules.skipRule(each) ?? (isOmitted(each) ? 'concealed' : undefined),
    };
    const visibleNodes = nodes?.filter((node) => !isOmitted(node));
    const visible = visibleNodes
      ? (isLine ? renderLine : renderNodes)(visibleNodes, rules)
      : element && renderElement(element, rules);
    return visible?.text ? { ...content, text: visible.text, rendering: visible } : content;
  }

  /**
   * Returns a doubt for each concealed piece of text that is still in the value after the field's steps, such as
   * `pattern` and `split`.
   */
  partialConcealmentDoubts(text: PendingValue): FieldProblem[] {
    const { content } = text;
    if (!content.rendering || (!text.isPiece && !this.hasConcealedPiece(content))) return [];
    return keptPieces(text).flatMap(({ piece }) => {
      const concealer = this.concealerOfPiece(content, piece);
      return (concealer && doubtAbout(concealer, normalizeLine(piece.text), 'part')) ?? [];
    });
  }

  /**
   * Checks for matches that are concealed as a whole. `lookups` has the field's matches in each record. The returned
   * function lists the doubts for record number `index`: `picked` are the matches that supply the record's value, and
   * `record` is the record's element if the field is in a list.
   */
  concealedMatchChecker(
    field: ValuePlan,
    lookups: readonly Lookup<Content>[],
  ): (index: number, picked: Content[], record: Element | undefined) => FieldProblem[] {
    const isConcealed = (content: Content): boolean => this.concealerOfMatch(content) !== undefined;
    const isVisible = (content: Content): boolean => elementOf(content) !== undefined && !isConcealed(content);
    const isAnyVisible = lazy(() => lookups.some(({ found }) => found.some(isVisible)));
    return (index, picked, record) => {
      if (!picked.some(isConcealed)) return [];
      const visibleTexts = new Set(lookups[index]!.found.filter(isVisible).map(({ text }) => text));
      return picked.filter(isConcealed).flatMap((content) => {
        const concealer = this.concealerOfMatch(content)!;
        const { kind, element } = concealer;
        if (visibleTexts.has(content.text) || kind === 'footnote') return [];
        const role = record && element.start <= record.start && record.end <= element.end ? 'record' : 'match';
        if (kind === 'struck')
          return isAnyVisible() || !selectsStruckText(field, concealer)
            ? doubtAbout(concealer, content.text, role)!
            : [];
        // If there are visible matches too, a concealed match is a mistake. The exception is a field with `many`, which
        // may collect the values of closed tabs as well.
        const isUnintended =
          visibleTexts.size > 0
            ? !(field.many && kind === 'panel')
            : kind === 'hidden' && !this.isHiddenOnPurpose(field, content, concealer);
        return isUnintended ? doubtAbout({ ...concealer, kind: 'hidden' }, content.text, role)! : [];
      });
    };
  }

  /**
   * Warns if an `empty` rule matched hidden text. Pages often contain a hidden "nothing found" for a script to show.
   */
  hiddenEvidenceWarning(document: Document, { what, range, rule }: EmptinessEvidence): FieldProblem | undefined {
    const holder = document.elements.findLast(({ start, end }) => start <= range.start && range.end <= end);
    const concealer = this.concealerAround(holder);
    return concealer?.kind === 'hidden' ? { ...doubtAbout(concealer, what, 'evidence')!, rule } : undefined;
  }

  /**
   * Returns the concealer of a whole match. Attributes are never displayed, so an attribute can count as struck out but
   * not as hidden.
   */
  private concealerOfMatch(content: Content): Concealer | undefined {
    const holder = elementOf(content);
    let concealer = this.concealerAround(holder);
    // Screen-reader text is hidden or struck out if the visible text that it describes is.
    while (concealer?.kind === 'spoken' && concealer.outer) concealer = concealer.outer;
    if (concealer?.kind === 'struck') return concealer;
    const former = holder && this.formerPriceAround(holder, content.text);
    return former ?? (content.attribute === undefined ? concealer : undefined);
  }

  private formerPriceAround(holder: Element, text: string): Concealer | undefined {
    if (text.length > FORMER_PRICE_LIMITS.maxLength) return undefined;
    let element: Element | undefined = holder;
    for (let depth = 0; element && depth < FORMER_PRICE_LIMITS.maxDepth; depth++, element = parentOf(element)) {
      if (!attributesMayMatch(element, MAY_MENTION_PRICE)) continue;
      const classes = element.attribute('class')?.slice(0, FORMER_PRICE_LIMITS.maxClassLength);
      const name = classes && FORMER_PRICE_CLASS.exec(classes)?.[0];
      if (name && !this.rules.isKept(element) && STARTS_LIKE_PRICE.test(text))
        return { element, kind: 'struck', selector: `.${name}`, isCertain: false };
    }
    return undefined;
  }

  /**
   * True for machine-readable data, for a selector that names the hiding (`.hidden`), and for a page that is hidden
   * entirely until its scripts have run.
   */
  private isHiddenOnPurpose(field: ValuePlan, content: Content, { element }: Concealer): boolean {
    const holder = elementOf(content)!;
    if (DATA_ELEMENTS.has(holder.name) || holder.attribute('itemprop') !== undefined) return true;
    if (selectorsOf(field).some(({ value }) => MENTIONS_HIDING.test(value.replace(/:not\([^)]*\)/g, '')))) return true;
    return this.pageWrappers().has(element);
  }

  private hasConcealedPiece(content: Content): boolean {
    for (const piece of content.rendering!.pieces) if (this.concealerOfPiece(content, piece)) return true;
    return false;
  }

  /** Returns the runs of text inside the content that are certainly concealed. */
  private concealedRunsOf(content: Content): ConcealedRun[] {
    const groups: { concealer: Concealer | undefined; text: string }[] = [];
    for (const piece of content.rendering!.pieces) {
      const [concealer, last] = [this.concealerOfPiece(content, piece), groups.at(-1)];
      if (last && (last.concealer === concealer || !piece.text.trim())) last.text += piece.text;
      else groups.push({ concealer, text: piece.text });
    }
    const textAt = (index: number): string => normalizeLine(groups[index]?.text ?? '');
    return groups.flatMap(({ concealer }, index) =>
      concealer?.isCertain && textAt(index)
        ? { concealer, text: textAt(index), before: textAt(index - 1), after: textAt(index + 1) }
        : [],
    );
  }

  /** Returns the concealer of one piece of the content, unless that concealer covers the field's whole match. */
  private concealerOfPiece({ element, range }: Content, { node }: Piece): Concealer | undefined {
    const concealer = this.concealerAround(parentOf(node));
    if (!concealer || concealer.kind === 'panel') return undefined;
    const isInside = element ? concealer !== this.concealerAround(element) : concealer.element.start >= range.start;
    return isInside ? concealer : undefined;
  }

  private concealerAround(element: Element | undefined): Concealer | undefined {
    const nearest = this.nearestConcealers();
    if (!element || nearest[element.serial] === null) return undefined;
    const { unclassified } = this;
    let known: Element | undefined = element;
    let count = 0;
    for (; known && nearest[known.serial] === undefined; known = parentOf(known)) unclassified[count++] = known;
    let concealer = (known && nearest[known.serial]) ?? undefined;
    while (count > 0) {
      const inner = unclassified[--count]!;
      const own = this.rules.isKept(inner) ? undefined : this.classify(inner);
      // Nested elements of one footnote mark, or of one struck-out text, count as a single concealer.
      const isSameConcealer =
        concealer?.kind === 'footnote' || (concealer?.kind === 'struck' && own?.kind === 'struck');
      if (own && !isSameConcealer) concealer = { ...own, outer: concealer };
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
    // A hidden block may be a panel that is not marked as such.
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

function elementOf({ element, nodes }: Content): Element | undefined {
  return element ?? (nodes?.[0] && parentOf(nodes[0]));
}

/** True if the run may be a number's only minus sign, or the rest of a sentence behind a "read more" link. */
function mayBelongToValue({ concealer: { kind }, text, before, after }: ConcealedRun): boolean {
  if (kind === 'spoken') return SPOKEN_MINUS.test(text) && /^\p{Sc}?\d/u.test(after) && !/[-−–\d]$/.test(before);
  if (kind !== 'hidden' || !/\p{L}/u.test(text) || !before) return false;
  if (ELLIPSIS.test(before.slice(-3)) || ELLIPSIS.test(after.slice(0, 3))) return true;
  const isProse = before.split(' ', 3).length === 3;
  return isProse && /^[,;]? ?\p{Ll}|[.!?。]$/u.test(text);
}

/**
 * Returns undefined for a panel, and for screen-reader text, which replaces an icon where a value has no other text.
 */
function doubtAbout(concealer: Concealer, text: string, role: ConcealedText['role']): FieldProblem | undefined {
  const { kind, selector, element } = concealer;
  if (kind === 'spoken' || kind === 'panel') return undefined;
  return fieldProblem(DOUBT_CODES_BY_KIND[kind], { text, selector, role }, rangeOf(element));
}

/**
 * True if the field selects struck-out text on purpose, as `del` and `.was` do. `.price` does not: it may match
 * struck-out text only during a sale.
 */
function selectsStruckText(field: ValuePlan, { selector }: Concealer): boolean {
  const name = selector.startsWith('[style') ? 'line-through' : escapePattern(selector.replace(/^\[|=true\]$/g, ''));
  const pattern = new RegExp(`${/^\w/.test(selector) ? '(?<![\\w.#-])' : ''}${name}(?![\\w-])`);
  const locators = [...selectorsOf(field), ...field.labels, ...field.columns];
  return locators.some(({ value }) => pattern.test(value) || FORMER_VALUE.test(value));
}
