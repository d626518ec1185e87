// Warnings for values that hold words which a reader does not see, or sees struck out: a sort key, an old price.
import { selectorsOf, type ValuePlan } from '../contract/plan';
import { lazy } from '../memo';
import { type Document, type Element, parentOf, rangeOf } from '../parse/tree';
import { escapePattern } from '../pattern';
import { type Concealer, concealerOf } from '../text/concealed';
import type { Piece } from '../text/render';
import type { TextRules } from '../text/rules';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';
import { type Content, piecesLeft, type PendingValue } from './content';
import type { Evidence } from './emptiness';
import type { Failure } from './lookup';

const WORDS = { hidden: 'hidden', struck: 'struck out' };

export class Concealment {
  /** By the `serial` of each element that was asked about, and of its ancestors: the nearest concealer, or null. */
  private readonly nearest = lazy(() => Array<Concealer | null | undefined>(this.rules.document.elementCount));

  constructor(private readonly rules: TextRules) {}

  /** For concealed words in what the steps have left of an element's text. */
  warningsInside(text: PendingValue): Failure[] {
    const { rendering, element, range } = text.content;
    const concealerInside = ({ node }: Piece): Concealer | undefined => {
      const concealer = this.around(parentOf(node));
      const isInside = concealer && concealer.element !== element && concealer.element.start >= range.start;
      return isInside ? concealer : undefined;
    };
    if (!text.isPiece && !rendering?.pieces.some(concealerInside)) return [];
    return piecesLeft(text).flatMap(({ piece }) => {
      const concealer = concealerInside(piece);
      if (!concealer) return [];
      const advice = `Add '${concealer.selector}' to text.skip, or to text.keep if it is meant.`;
      return warning(concealer, `${quote(normalizeLine(piece.text), 40)}, in the value,`, advice);
    });
  }

  /**
   * For each record's picked matches that are concealed as a whole. Pages keep real content in closed tabs, so a hidden
   * one takes a visible rival.
   */
  warningsAround(field: ValuePlan, matches: Content[][], picked: Content[][]): Failure[][] {
    const isPlain = ({ element }: Content): boolean => element !== undefined && !this.around(element);
    if (!picked.some((contents) => contents.some(({ element }) => this.around(element)))) return [];
    const isAnyPlain = matches.some((contents) => contents.some(isPlain));
    return picked.map((contents, index) => {
      const concealed = contents.filter(({ element }) => this.around(element));
      const plainTexts = new Set(concealed[0] && matches[index]!.filter(isPlain).map(({ text }) => text));
      return concealed.flatMap(({ element, text }) => {
        const concealer = this.around(element)!;
        const isUnmeant =
          concealer.kind === 'hidden' ? plainTexts.size > 0 : isAnyPlain || !namesStrike(field, concealer);
        if (!isUnmeant || plainTexts.has(text)) return [];
        const { selector } = concealer;
        const advice = `End the selector in :not(${selector}, ${selector} *), or add '${selector}' to text.keep if it is meant.`;
        return warning(concealer, quote(text, 40), advice);
      });
    });
  }

  /** Pages hold a "nothing found" in reserve for their scripts to show. */
  warningOnEvidence(document: Document, { what, range, rule }: Evidence): Failure | undefined {
    const holder = document.elements.findLast(({ start, end }) => start <= range.start && range.end <= end);
    const concealer = this.around(holder);
    if (concealer?.kind !== 'hidden') return undefined;
    const advice = `Add '${concealer.selector}' to text.skip, or to text.keep if it is meant.`;
    return { ...warning(concealer, `${what}, which says that there are no records,`, advice), rule };
  }

  private around(element: Element | undefined): Concealer | undefined {
    const nearest = this.nearest();
    if (!element || nearest[element.serial] === null) return undefined;
    const unknown: Element[] = [];
    let known: Element | undefined = element;
    for (; known && nearest[known.serial] === undefined; known = parentOf(known)) unknown.push(known);
    let concealer = (known && nearest[known.serial]) ?? undefined;
    for (let inner; (inner = unknown.pop());) {
      concealer = (this.rules.isKept(inner) ? undefined : concealerOf(inner)) ?? concealer;
      nearest[inner.serial] = concealer ?? null;
    }
    return concealer;
  }
}

function warning({ kind, element }: Concealer, subject: string, advice: string): Failure {
  return {
    code: `${kind}-text`,
    message: `${subject} is ${WORDS[kind]} on the page. ${advice}`,
    range: rangeOf(element),
  };
}

/** Whether the field asks for struck-out text, as `del` and `s.was` do. `.price` may match it only during a sale. */
function namesStrike(field: ValuePlan, { selector }: Concealer): boolean {
  const name = selector.startsWith('[') ? 'line-through' : escapePattern(selector);
  const pattern = new RegExp(`${/^\w/.test(selector) ? '(?<![\\w.#-])' : ''}${name}(?![\\w-])`);
  return selectorsOf(field).some(({ value }) => pattern.test(value));
}
