// Implements `:contains()`, which searches an element's text as the preview shows it by default. Each line break counts
// as a space.
import { SKIPPED_ELEMENTS } from '../parse/element-names';
import { type Element, firstChildOf, type Node, parentOf, rawTextOf } from '../parse/tree';
import { COLLAPSIBLE, INVISIBLE, toNfc } from '../whitespace';

type Fold = (text: string) => string;
type SearchResult = 'found' | 'absent' | 'no text';

/** The span of an element's text within the root's text. For an element without text, both offsets are 0. */
interface TextSpan {
  element: Element;
  start: number;
  end: number;
}

const NO_SKIPPED_ELEMENTS: ReadonlySet<string> = new Set();

export function containsMatcher(argument: string, ignoresCase: boolean): (element: Element) => boolean {
  const fold = ignoresCase ? (text: string) => foldCase(normalizeText(text)) : normalizeText;
  const wanted = fold(argument);
  // An argument that is only a no-break space or a soft hyphen searches for exactly that character.
  if (!wanted.trim()) return (element) => !argument || rawTextOf(element).includes(argument);
  const inShownText = cachingSearcher(wanted, fold, SKIPPED_ELEMENTS);
  const inAllText = cachingSearcher(wanted, fold, NO_SKIPPED_ELEMENTS);
  return (element) => {
    const result = inShownText(element);
    // If an element shows no text, as with a script's wrapper or an icon with a title, search its hidden text.
    return (result === 'no text' ? inAllText(element) : result) === 'found';
  };
}

/** Leading and trailing spaces are kept: `:contains("Name ")` is stricter than `:contains("Name")`. */
function normalizeText(text: string): string {
  return toNfc(text.replace(INVISIBLE, '').replace(COLLAPSIBLE, ' '));
}

/** A capital sigma has two lowercase forms, depending on its position in the word. */
function foldCase(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ');
}

/**
 * Searches all descendants at once and caches the results. Reading each element's text separately would take quadratic
 * time in a deep page.
 */
function cachingSearcher(wanted: string, fold: Fold, skipped: ReadonlySet<string>): (element: Element) => SearchResult {
  const results = new WeakMap<Element, SearchResult>();
  return (root) => {
    if (results.has(root)) return results.get(root)!;
    const { text, spans } = readText(root, fold, skipped);
    let next = text.indexOf(wanted);
    for (const { element, start, end } of spans) {
      if (next >= 0 && next < start) next = text.indexOf(wanted, start);
      const isBlank = end <= start || (end === start + 1 && text[start] === ' ');
      const isFound = next >= 0 && next + wanted.length <= end;
      results.set(element, isBlank ? 'no text' : isFound ? 'found' : 'absent');
    }
    return results.get(root)!;
  };
}

/** Returns the root's text and each element's span, in document order. The root itself is never skipped. */
function readText(root: Element, fold: Fold, skipped: ReadonlySet<string>): { text: string; spans: TextSpan[] } {
  const writer = new SpanWriter();
  for (let node: Node = root; ;) {
    if (node.kind === 'text') writer.write(fold(node.value));
    else if (node.kind === 'element' && (node === root || !skipped.has(node.htmlName))) {
      writer.enter(node);
      const first = firstChildOf(node);
      if (first) {
        node = first;
        continue;
      }
      writer.leave();
    }
    for (; node !== root && !node.next; node = parentOf(node)!) writer.leave();
    if (node === root) return { text: writer.pieces.join(''), spans: writer.spans };
    node = node.next!;
  }
}

class SpanWriter {
  readonly pieces: string[] = [];
  readonly spans: TextSpan[] = [];
  private readonly open: TextSpan[] = [];
  private length = 0;
  /** How many of the open elements, counted from the outermost, contain text so far. */
  private openWithTextCount = 0;
  /** A `sup` or `sub` that has had no text yet. */
  private openSupOrSub: Element | undefined;

  enter(element: Element): void {
    if (element.isBlock) this.write(' ');
    if (element.htmlName === 'sup' || element.htmlName === 'sub') this.openSupOrSub = element;
    const span = { element, start: 0, end: 0 };
    this.open.push(span);
    this.spans.push(span);
  }

  leave(): void {
    const span = this.open.pop()!;
    if (this.openWithTextCount > this.open.length) span.end = this.length;
    this.openWithTextCount = Math.min(this.openWithTextCount, this.open.length);
    if (span.element === this.openSupOrSub) this.openSupOrSub = undefined;
    if (span.element.isBlock) this.write(' ');
  }

  write(text: string): void {
    if (!text) return;
    const last = this.pieces.at(-1) ?? '';
    // As in the preview, 7<sup>50</sup> must not read as 750.
    if (this.openSupOrSub && /^\p{Nd}/u.test(text) && /\p{Nd}$/u.test(last.slice(-2))) this.append(' ');
    this.openSupOrSub = undefined;
    // Two adjacent spaces collapse into one space, which belongs to the elements on both sides.
    const shared = text.startsWith(' ') && last.endsWith(' ') ? 1 : 0;
    for (; this.openWithTextCount < this.open.length; this.openWithTextCount++)
      this.open[this.openWithTextCount]!.start = this.length - shared;
    if (text.length > shared) this.append(text.slice(shared));
  }

  private append(text: string): void {
    this.pieces.push(text);
    this.length += text.length;
  }
}
