// A page laid out for searching: its letters and digits as one string, and the stretch of it that each element holds.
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
import { countWhile, holds, type Range } from '../../core/range';
import { Refusal } from '../../core/errors';
import type { Finding } from '../../core/result';
import { HEADINGS } from '../../core/parse/element-names';
import { htmlElementOf, type PageText } from '../../core/text/page-text';
import { concealerOf } from '../../core/text/concealed';
import { render, renderElement } from '../../core/text/render';
import { DEFAULT_SKIP, type TextRules } from '../../core/text/rules';
import { normalizeLine } from '../../core/whitespace';
import { sumOf } from '../collections';
import { isWholePage } from '../elements';

/** A text node that says something, and its stretch of the letters. */
export interface IndexedText extends Range {
  node: Text;
}

interface Extent extends Range {
  /** Indexes into `textNodes`. */
  textNodes: Range;
}

/** Where a field stands in a contract. */
export interface FieldPlace {
  name: string;
  /** The list or group whose records it looks in, without its `fields`. */
  parent?: Field;
  /** Only a definition whose selector costs no more is of use. */
  maxCost?: number;
}

/** How many levels above a hidden or struck-out word its value's element may be, and the most letters that it may have. */
const CONCEALING = { levels: 3, letters: 5000 };

/** What is left of a text when case, spacing and punctuation do not count. */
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
  /** What the contract skips comes last, as it is no part of the text around it but can be read on its own. */
  readonly letters: string;
  readonly textNodes: IndexedText[] = [];
  /** In the page's order, without what lies in scripts, icons and the like. */
  readonly elements: Element[];
  readonly extraction: Extraction;
  readonly scope: Scope;
  readonly titleLetters = lazy(() => lettersOf(this.page.title()?.text ?? ''));
  /** The page's rules, which here also skip footnote marks, as a field leaves those out of its value. */
  private readonly valueRules: TextRules;
  private readonly extents = new Map<Element, Extent>();
  private readonly texts = new Map<Element, string>();
  /** The elements that may hold a value along with hidden or struck-out words. */
  private readonly concealing = lazy(() => {
    const concealers = this.elements.filter((element) => this.sizeOf(element) > 0 && concealerOf(element));
    const holders = concealers.flatMap((element) => ancestorsOf(element).slice(0, CONCEALING.levels));
    return new Set(holders.filter((holder) => this.sizeOf(holder) <= CONCEALING.letters && !isWholePage(holder)));
  });
  private readonly visibleTexts = new Map<Element, string>();
  private readonly answers = memoize(40, (): { answer?: unknown } => ({}));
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

  /** In letters. */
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

  /** Those that make up the extracted text. */
  textNodesInRoots(): IndexedText[] {
    return this.page.roots.flatMap((root) => this.textNodesIn(root));
  }

  /** The innermost block around each text node of the extracted text. */
  blocksInRoots(): Set<Element | undefined> {
    const blockOf = ({ node }: IndexedText): Element | undefined =>
      ancestorsOf(node).find((outer) => this.page.rules.isBlock(outer));
    return new Set(this.textNodesInRoots().map(blockOf));
  }

  /** As a field reads it. */
  textOf(element: Element, attr?: string): string {
    if (attr !== undefined) return normalizeLine(element.attribute(attr) ?? '');
    if (!this.texts.has(element)) this.texts.set(element, render([element], this.valueRules).text);
    return this.texts.get(element)!;
  }

  /** The text without the hidden and struck-out words that a field leaves out. Undefined if it has none. */
  visibleTextOf(element: Element): string | undefined {
    if (!this.concealing().has(element)) return undefined;
    if (!this.visibleTexts.has(element)) {
      const rendering = renderElement(element, this.page.rules);
      const content = { text: rendering.text, range: rangeOf(element), origin: 'text', element, rendering } as const;
      this.visibleTexts.set(element, this.extraction.concealment.visiblePart(content).text);
    }
    const text = this.visibleTexts.get(element);
    return text === this.textOf(element) ? undefined : text;
  }

  /** The nearest text nodes before an element (`direction` is -1) or after it (1), the nearest first. */
  textNodesBeside(element: Element, direction: -1 | 1, count: number): IndexedText[] {
    const { start, end } = this.extentOf(element).textNodes;
    return direction < 0
      ? this.textNodes.slice(Math.max(0, start - count), start).toReversed()
      : this.textNodes.slice(end, end + count);
  }

  /** A number that grows in the order of the page, as an offset does not where parts were moved. */
  placeOf(node: Node): number {
    const { document } = this.page;
    return document.isRearranged ? document.orderOf(node).start : node.start;
  }

  /** The places that a record covers. */
  placesOf({ range, roots }: Scope): Range {
    const { document } = this.page;
    if (!document.isRearranged) return range;
    if (!roots) return { start: 0, end: Infinity };
    if (roots[0]) return { start: this.placeOf(roots[0]), end: document.orderOf(roots.at(-1)!).end };
    return { start: this.placeAt(range.start), end: this.placeAt(range.end) };
  }

  /** The place of the first element that starts at an offset or after it. */
  private placeAt(offset: number): number {
    const elements = this.bySource();
    const element = elements[countWhile(elements, ({ start }) => start < offset)];
    return element ? this.placeOf(element) : Infinity;
  }

  headingBefore(element: Element): Element | undefined {
    const { document } = this.page;
    const headings = this.headings();
    return headings[countWhile(headings, (heading) => document.orderOf(heading).end <= this.placeOf(element)) - 1];
  }

  /** The element and the wrappers around it that add no text, from the inside out. */
  wrappersOf(element: Element): Element[] {
    const size = this.sizeOf(element);
    const addsNothing = (outer: Element): boolean => this.sizeOf(outer) === size && !isWholePage(outer);
    const wrappers = [element];
    for (let outer = parentOf(element); outer && size > 0 && addsNothing(outer); outer = parentOf(outer))
      wrappers.push(outer);
    return wrappers;
  }

  /** The smallest element that holds a range of the source. */
  elementAt(range: Range): Element | undefined {
    const elements = this.bySource();
    let element = elements[countWhile(elements, ({ start }) => start <= range.start) - 1];
    while (element && !holds(rangeOf(element), range)) element = parentOf(element);
    return element;
  }

  /** The smallest element that holds a stretch of the letters. */
  holderOf(span: Range): Element | undefined {
    let holder = parentOf(this.textNodes[countWhile(this.textNodes, ({ end }) => end <= span.start)]!.node);
    while (holder && !holds(this.extentOf(holder), span)) holder = parentOf(holder);
    return holder;
  }

  /** What the core makes of a field in some scopes. Undefined if it refuses the page. */
  read(
    field: Field,
    place: FieldPlace,
    scopes: readonly Scope[],
  ): { traces: Trace[]; findings: Finding[] } | undefined {
    return this.ask(['read', field, place], scopes, (trial) => ({
      traces: readField(trial, this.planOf(field, place), scopes),
    }));
  }

  /** The records that a list's source, such as `{ each: li }`, has in each scope. */
  recordsOf(
    source: Field,
    place: FieldPlace,
    scopes: readonly Scope[],
  ): { records: Scope[][]; findings: Finding[] } | undefined {
    return this.ask(['records', source, place], scopes, (trial) => {
      const list = this.planOf({ ...source, fields: {} }, place) as ListPlan;
      return { records: recordsIn(trial, list, scopes).map(({ found }) => found) };
    });
  }

  /** A search asks the same question many times in a row, so the last few answers are kept. */
  private ask<T>(
    question: unknown[],
    scopes: readonly Scope[],
    work: (trial: Extraction) => T,
  ): (T & { findings: Finding[] }) | undefined {
    const kept = this.answers(JSON.stringify([...question, scopes.map(({ range }) => range.start)]));
    if (!('answer' in kept)) {
      const trial = this.extraction.trial();
      try {
        kept.answer = { ...work(trial), findings: trial.takeFindings() };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        kept.answer = undefined;
      }
    }
    return kept.answer as (T & { findings: Finding[] }) | undefined;
  }

  private planOf(field: Field, { name, parent }: FieldPlace): FieldPlan {
    const { format } = this.extraction.config.input;
    if (!parent) return compileFields({ [name]: field }, format)[0]!;
    return (compileFields({ parent: { ...parent, fields: { [name]: field } } }, format)[0] as ListPlan).fields[0]!;
  }

  /** Adds what is skipped inside `root` to `roots`. */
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
      // Without a child to enter, it closes each element that ends here, up to the first with a next sibling.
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
