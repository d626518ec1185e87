// A search index for a page: all its letters and digits as one string, and each element's range in that string.
import { sumOf } from '../../core/collections';
import { compileFields } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import type { FieldPlan, ListPlan } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { Extraction } from '../../core/fields/extraction';
import { footnoteMarkOf } from '../../core/fields/footnotes';
import { readField } from '../../core/fields/fields';
import { recordsIn } from '../../core/fields/list';
import { pageScope, type Scope } from '../../core/fields/scope';
import type { Trace } from '../../core/fields/trace';
import { lazy, memoize } from '../../core/memo';
import {
  ancestorsOf,
  type Element,
  firstChildOf,
  type Node,
  parentOf,
  rangeOf,
  type Text,
} from '../../core/parse/tree';
import { countWhile, containsRange, type Range } from '../../core/range';
import { Refusal } from '../../core/errors';
import type { Finding } from '../../core/result';
import { HEADINGS } from '../../core/parse/element-names';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import { concealerOf } from '../../core/text/concealed';
import { render, renderElement } from '../../core/text/render';
import { DEFAULT_SKIP, type TextRules } from '../../core/text/rules';
import { normalizeLine } from '../../core/whitespace';
import { isWholePage } from '../elements';

/** A text node with content, and its range in `PageIndex.letters`. */
export interface IndexedText extends Range {
  node: Text;
}

interface Extent extends Range {
  /** Indexes into `textNodes`. */
  textNodes: Range;
}

/** The position of a field in a contract. */
export interface FieldPlace {
  name: string;
  /** The list or group that contains the field, without its `fields`. */
  parent?: Field;
  /** If set, the search skips selectors that cost more than this. */
  maxCost?: number;
}

/**
 * Hidden or struck-out words are removed from an element's text only if the element is at most `levels` above them and
 * has at most `letters` letters.
 */
const CONCEALMENT_LIMITS = { levels: 3, letters: 5000 };

/** Reduces a text to its lower-case letters and digits, for comparisons that ignore case, spacing and punctuation. */
export function lettersOf(text: string): string {
  if (/^[\s -~]*$/.test(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, '');
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[^\p{L}\p{N}\p{Mc}]+/gu, '');
}

const indexes = new WeakMap<PageText, PageIndex>();

export function pageIndexOf(page: PageText, config: Config, now: string): PageIndex {
  if (!indexes.has(page)) indexes.set(page, new PageIndex(page, config, now));
  return indexes.get(page)!;
}

export class PageIndex {
  /**
   * The page's letters and digits. Text that the contract skips is appended at the end, because it is not part of the
   * surrounding text but a field can still select it.
   */
  readonly letters: string;
  readonly textNodes: IndexedText[] = [];
  /** The elements in document order, without the contents of scripts, icons and the like. */
  readonly elements: Element[];
  readonly extraction: Extraction;
  readonly scope: Scope;
  readonly titleLetters = lazy(() => lettersOf(this.page.title()?.text ?? ''));
  /** The page's text rules, extended to skip footnote marks, because fields omit those marks from their values. */
  private readonly valueRules: TextRules;
  private readonly extents = new Map<Element, Extent>();
  private readonly texts = new Map<Element, string>();
  /** The elements that may contain both a value and hidden or struck-out words. */
  private readonly containersOfConcealed = lazy(() => {
    const concealers = this.elements.filter((element) => this.sizeOf(element) > 0 && concealerOf(element));
    const holders = concealers.flatMap((element) => ancestorsOf(element).slice(0, CONCEALMENT_LIMITS.levels));
    return new Set(
      holders.filter((holder) => this.sizeOf(holder) <= CONCEALMENT_LIMITS.letters && !isWholePage(holder)),
    );
  });
  private readonly visibleTexts = new Map<Element, string>();
  private readonly results = memoize(40, (): { result?: unknown } => ({}));
  private readonly bySource = lazy(() => this.page.document.elements.toSorted((a, b) => a.start - b.start));
  private readonly headings = lazy(() => this.elements.filter((each) => HEADINGS.has(each.name) && this.sizeOf(each)));

  constructor(
    readonly page: PageText,
    config: Config,
    now: string,
  ) {
    const { rules } = page;
    const markRule = (element: Element): string | undefined =>
      footnoteMarkOf(element, rules)?.isCertain ? 'footnote' : undefined;
    this.valueRules = { ...rules, skipRule: (element) => rules.skipRule(element) ?? markRule(element) };
    const letters: string[] = [];
    const roots = [htmlElementOf(page.document)];
    for (const root of roots) this.walk(root, letters, roots);
    this.letters = letters.join('');
    this.elements = page.document.elements.filter((element) => this.extents.has(element));
    this.extraction = new Extraction(
      page,
      { ...config, empty: [] },
      { now, encoding: page.document.encoding, hasReplacements: false },
    );
    this.scope = pageScope(this.extraction);
  }

  extentOf(element: Element): Extent {
    return this.extents.get(element) ?? { start: 0, end: 0, textNodes: { start: 0, end: 0 } };
  }

  /** Returns the number of letters and digits in the element. */
  sizeOf(element: Element): number {
    const { start, end } = this.extentOf(element);
    return end - start;
  }

  sizeOfAll(elements: readonly Element[]): number {
    return sumOf(elements, (element) => this.sizeOf(element));
  }

  lettersIn(part: Element | IndexedText): string {
    const { start, end } = 'node' in part ? part : this.extentOf(part);
    return this.letters.slice(start, end);
  }

  textNodesIn(element: Element): IndexedText[] {
    const { start, end } = this.extentOf(element).textNodes;
    return this.textNodes.slice(start, end);
  }

  /** Returns the text nodes that make up the extracted text. */
  textNodesInRoots(): IndexedText[] {
    return this.page.roots.flatMap((root) => this.textNodesIn(root));
  }

  /** Returns the innermost block around each text node of the extracted text. */
  blocksInRoots(): Set<Element | undefined> {
    const blockOf = ({ node }: IndexedText): Element | undefined =>
      ancestorsOf(node).find((outer) => this.page.rules.isBlock(outer));
    return new Set(this.textNodesInRoots().map(blockOf));
  }

  /** Returns the text of an element or attribute as a field would read it. */
  textOf(element: Element, attr?: string): string {
    if (attr !== undefined) return normalizeLine(element.attribute(attr) ?? '');
    if (!this.texts.has(element)) this.texts.set(element, render([element], this.valueRules).text);
    return this.texts.get(element)!;
  }

  /**
   * Returns the text without the hidden and struck-out words that a field omits, or undefined if there are no such
   * words.
   */
  visibleTextOf(element: Element): string | undefined {
    if (!this.containersOfConcealed().has(element)) return undefined;
    if (!this.visibleTexts.has(element)) {
      const rendering = renderElement(element, this.page.rules);
      const content = { text: rendering.text, range: rangeOf(element), origin: 'text', element, rendering } as const;
      this.visibleTexts.set(element, this.extraction.concealment.visiblePart(content).text);
    }
    const text = this.visibleTexts.get(element);
    return text === this.textOf(element) ? undefined : text;
  }

  /** Returns the text nodes before an element (`direction` is -1) or after it (1), nearest first. */
  textNodesBeside(element: Element, direction: -1 | 1, count: number): IndexedText[] {
    const { start, end } = this.extentOf(element).textNodes;
    return direction < 0
      ? this.textNodes.slice(Math.max(0, start - count), start).toReversed()
      : this.textNodes.slice(end, end + count);
  }

  /** Returns a number that increases in document order. A source offset alone would not, if nodes have been moved. */
  orderIndexOf(node: Node): number {
    const { document } = this.page;
    return document.isRearranged ? document.orderOf(node).start : node.start;
  }

  /** Returns the range that a scope covers, in the numbering of `orderIndexOf`. */
  orderRangeOf({ range, roots }: Scope): Range {
    const { document } = this.page;
    if (!document.isRearranged) return range;
    if (!roots) return { start: 0, end: Infinity };
    if (roots[0]) return { start: this.orderIndexOf(roots[0]), end: document.orderOf(roots.at(-1)!).end };
    return { start: this.orderIndexAt(range.start), end: this.orderIndexAt(range.end) };
  }

  /** Returns `orderIndexOf` for the first element that starts at or after a source offset. */
  private orderIndexAt(offset: number): number {
    const elements = this.bySource();
    const element = elements[countWhile(elements, ({ start }) => start < offset)];
    return element ? this.orderIndexOf(element) : Infinity;
  }

  headingBefore(element: Element): Element | undefined {
    const { document } = this.page;
    const headings = this.headings();
    return headings[countWhile(headings, (heading) => document.orderOf(heading).end <= this.orderIndexOf(element)) - 1];
  }

  /** Returns the element and the ancestors that add no text to it, innermost first. */
  wrappersOf(element: Element): Element[] {
    const size = this.sizeOf(element);
    const addsNothing = (outer: Element): boolean => this.sizeOf(outer) === size && !isWholePage(outer);
    const wrappers = [element];
    for (let outer = parentOf(element); outer && size > 0 && addsNothing(outer); outer = parentOf(outer))
      wrappers.push(outer);
    return wrappers;
  }

  /** Returns the smallest element that contains a range of the source. */
  elementAt(range: Range): Element | undefined {
    const elements = this.bySource();
    let element = elements[countWhile(elements, ({ start }) => start <= range.start) - 1];
    while (element && !containsRange(rangeOf(element), range)) element = parentOf(element);
    return element;
  }

  /** Returns the smallest element that contains a range of `letters`. */
  elementAtLetters(span: Range): Element | undefined {
    let holder = parentOf(this.textNodes[countWhile(this.textNodes, ({ end }) => end <= span.start)]!.node);
    while (holder && !containsRange(this.extentOf(holder), span)) holder = parentOf(holder);
    return holder;
  }

  /** Extracts a field in each of the scopes. Returns undefined if the core refuses the page. */
  read(
    field: Field,
    place: FieldPlace,
    scopes: readonly Scope[],
  ): { traces: Trace[]; findings: Finding[] } | undefined {
    return this.cachedRun(['read', field, place], scopes, (scratch) => ({
      traces: readField(scratch, this.planOf(field, place), scopes),
    }));
  }

  /** Returns the records that a list's source, such as `{ each: li }`, finds in each scope. */
  recordsOf(
    source: Field,
    place: FieldPlace,
    scopes: readonly Scope[],
  ): { records: Scope[][]; findings: Finding[] } | undefined {
    return this.cachedRun(['records', source, place], scopes, (scratch) => {
      const list = this.planOf({ ...source, fields: {} }, place) as ListPlan;
      return { records: recordsIn(scratch, list, scopes).map(({ found }) => found) };
    });
  }

  /**
   * Runs `work` on a separate extraction. Recent results are cached, because a search repeats the same query many
   * times.
   */
  private cachedRun<T>(
    query: unknown[],
    scopes: readonly Scope[],
    work: (scratch: Extraction) => T,
  ): (T & { findings: Finding[] }) | undefined {
    const cached = this.results(JSON.stringify([...query, scopes.map(({ range }) => range.start)]));
    if (!('result' in cached)) {
      const scratch = this.extraction.fork();
      try {
        cached.result = { ...work(scratch), findings: scratch.takeFindings() };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        cached.result = undefined;
      }
    }
    return cached.result as (T & { findings: Finding[] }) | undefined;
  }

  private planOf(field: Field, { name, parent }: FieldPlace): FieldPlan {
    const { format } = this.extraction.config.input;
    if (!parent) return compileFields({ [name]: field }, format)[0]!;
    return (compileFields({ parent: { ...parent, fields: { [name]: field } } }, format)[0] as ListPlan).fields[0]!;
  }

  /** Indexes the text under `root`. Skipped elements are appended to `roots`, so that they are indexed later. */
  private walk(root: Element, allLetters: string[], roots: Element[]): void {
    const here = (): number => this.textNodes.at(-1)?.end ?? 0;
    for (let node: Node | null = root; node;) {
      let inner: Node | null = null;
      if (node.kind === 'text' && /[\p{L}\p{N}\p{Sc}%]/u.test(node.value)) {
        const letters = lettersOf(node.value);
        allLetters.push(letters);
        this.textNodes.push({ node, start: here(), end: here() + letters.length });
      } else if (node.kind === 'element') {
        const rule = node === root ? undefined : this.valueRules.skipRule(node);
        if (rule === undefined) {
          this.extents.set(node, {
            start: here(),
            end: here(),
            textNodes: { start: this.textNodes.length, end: this.textNodes.length },
          });
          inner = firstChildOf(node);
        } else if (rule !== DEFAULT_SKIP || (node.name === 'title' && node.isHtml)) roots.push(node);
      }
      // If there is no child to enter, close each element that ends here, up to the first that has a next sibling.
      for (let done: Node | undefined = node; !inner && done; done = done === root ? undefined : parentOf(done)) {
        const extent = done.kind === 'element' ? this.extents.get(done) : undefined;
        if (extent) {
          extent.end = here();
          extent.textNodes.end = this.textNodes.length;
        }
        inner = done === root ? null : done.next;
      }
      node = inner;
    }
  }
}
