// Finds the element and the words that a selection in a page's source refers to.
import type { Element } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import type { PageText } from '../../core/text/page-text';
import { render } from '../../core/text/render';
import { sourceRanges } from '../../core/text/source-map';
import { innermostElementAt, isWholePage, lineageOf } from '../elements';

export interface PageSelection {
  /** The innermost element that contains the whole selection. */
  element: Element;
  /** `element` followed by its ancestors, excluding `body` and `html`. */
  lineage: Element[];
  /** The element's text. */
  text: string;
  /** The range of the selected words in `text`. If nothing is selected, the line or cell that contains the cursor. */
  span?: Range;
  /** False if there is only a cursor and no selected text. */
  isSelected: boolean;
}

/** A word, or a single character of a script that has no spaces. */
const TOKEN = /[\p{Lu}\p{Ll}\p{M}\p{N}]+|\S/gu;
const CELL = /[^\t\n]+/g;

export function resolveSelection(page: PageText, selection: Range): PageSelection | undefined {
  const { source } = page.document;
  const selected = source.slice(selection.start, selection.end);
  const isSelected = selected.trim() !== '';
  const start = isSelected ? selection.end - selected.trimStart().length : selection.start;
  const end = isSelected ? selection.start + selected.trimEnd().length : start + 1;
  const element = innermostElementAt(page.document.elements, { start, end });
  if (!element) return undefined;
  const lineage = lineageOf(element).filter((outer) => !isWholePage(outer));
  const rendering = render([element], page.rules, { mapped: true });
  const { text } = rendering;
  const overlappingSpans = (pattern: RegExp): Range[] => {
    const spans = Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({
      start: index,
      end: index + match.length,
    }));
    const ranges = sourceRanges(rendering, source, spans);
    // A cursor just after the last letter still belongs to that line.
    return spans.filter((_, index) => ranges[index]!.start < end && ranges[index]!.end > start - Number(!isSelected));
  };
  const spans = overlappingSpans(isSelected ? TOKEN : CELL);
  const whole = text && !/[\t\n]/.test(text) ? { start: 0, end: text.length } : undefined;
  const span = spans[0] ? { start: spans[0].start, end: spans.at(-1)!.end } : whole;
  return { element, lineage, text, span, isSelected };
}
