// Renders the saved page in an iframe. Three independent measures keep the page harmless: the server sends only
// presentational tags and attributes, the sandbox allows no script, form or navigation, and the Content Security Policy
// loads only the files that came with the drawing.
import type { Drawing, DrawnElement, DrawnNode, Range } from '../../../server/protocol';
import { element } from '../dom';
import { comparePositions } from '../messages';
import { Files } from './files';
import { makeLegible, sheetsFor, uncover, unpinAll, WITHOUT_SHEETS } from './styles';

const SHELL = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src blob: data:; font-src blob: data:">`;
const SVG = 'http://www.w3.org/2000/svg';
const DESKTOP_WIDTH = 1280;

/** An element of the saved page, with the DOM node that renders it. */
export interface Drawn {
  id: number;
  name: string;
  range: Range;
  parent?: Drawn;
  /** Undefined for an element that is not rendered, such as a script. */
  node?: HTMLElement;
}

export class Frame {
  readonly root = element('iframe');
  /** Resolves with the frame's document when the frame has loaded. */
  readonly ready: Promise<Document>;
  /** The elements that have their own text or are rendered as a labelled box, in document order. */
  values: Drawn[] = [];
  /** All text nodes, in document order. */
  texts: Text[] = [];
  /** The page's zoom factor. */
  scale = 1;
  private readonly files = new Files();
  private byId = new Map<number, Drawn>();
  private byNode = new WeakMap<Node, Drawn>();
  private bySource: Drawn[] = [];

  constructor() {
    // `allow-same-origin` lets us access the frame's DOM. The frame cannot access ours, because it runs no scripts.
    this.root.sandbox.add('allow-same-origin');
    Object.assign(this.root, { srcdoc: SHELL, tabIndex: -1, title: 'The saved page' });
    this.ready = new Promise((resolve) =>
      this.root.addEventListener('load', () => resolve(this.document), { once: true }),
    );
  }

  get document(): Document {
    return this.root.contentDocument!;
  }

  get size(): number {
    return this.byId.size;
  }

  /**
   * Lays the page out at the available width. If `isWide` is true, lays it out at desktop width and zooms it to fit.
   */
  fit(width: number, isWide: boolean): void {
    this.scale = isWide && width > 0 ? Math.min(1, width / DESKTOP_WIDTH) : 1;
    this.root.style.setProperty('--scale', `${this.scale}`);
  }

  draw({ nodes, styles, files, hasAssets, lacksSheets }: Drawing, isPlain: boolean): void {
    const { document } = this;
    const values = new Set<Drawn>();
    const body = document.createElement('body');
    const roots = new Map<number, ShadowRoot>();
    const homeOf = ({ shadow }: DrawnNode, parent: Drawn | undefined): ParentNode | undefined => {
      if (!shadow || isPlain) return !parent || parent.node === document.documentElement ? body : parent.node;
      const host = this.byId.get(shadow.host)?.node;
      if (host && !roots.has(shadow.host)) attachRoot(host, (root) => roots.set(shadow.host, root));
      return (shadow.isInRoot && roots.get(shadow.host)) || host;
    };
    for (const name of document.documentElement.getAttributeNames()) document.documentElement.removeAttribute(name);
    [this.byId, this.byNode, this.texts] = [new Map(), new WeakMap(), []];
    this.files.use(files);
    for (const each of nodes) {
      const parent = this.byId.get(each.parent);
      const home = homeOf(each, parent);
      if ('text' in each) {
        const text = document.createTextNode(each.text);
        home?.append(text);
        this.texts.push(text);
        if (parent?.node && each.text.trim()) values.add(parent);
        continue;
      }
      const own = each.tag === 'html' ? document.documentElement : each.tag === 'body' ? body : undefined;
      const node = own ?? this.create(each, isPlain);
      if (node) this.setAttributes(node, each, isPlain);
      const [line, character, endLine, endCharacter] = each.range;
      const range = { start: { line, character }, end: { line: endLine, character: endCharacter } };
      const drawn = { id: each.id, name: each.name, range, parent, node };
      this.byId.set(each.id, drawn);
      if (node) this.byNode.set(node, drawn);
      if (node && !own) home?.append(node);
      if (each.label !== undefined) values.add(drawn);
    }
    const own = isPlain ? undefined : styles?.map(({ css, host }) => ({ css: this.files.inCss(css), host }));
    if (lacksSheets) own?.unshift({ css: WITHOUT_SHEETS, host: undefined });
    const sheetsOf = sheetsFor(document, own);
    document.adoptedStyleSheets = sheetsOf(undefined);
    for (const [host, root] of roots) root.adoptedStyleSheets = sheetsOf(host);
    document.body.replaceWith(body);
    this.values = [...values].toSorted((a, b) => a.id - b.id);
    this.bySource = [...this.byId.values()].toSorted((a, b) => comparePositions(a.range.start, b.range.start));
    if (!own) return;
    if (lacksSheets) unpinAll(document);
    uncover(document);
    if (!hasAssets || lacksSheets) makeLegible(this.values.map(({ node }) => node!));
  }

  private create({ tag, plainTag, isSvg }: DrawnElement, isPlain: boolean): HTMLElement | undefined {
    if (tag === undefined || (isSvg && isPlain)) return undefined;
    // The cast is safe, because SVG elements have all the members that we use.
    if (isSvg) return this.document.createElementNS(SVG, tag) as Element as HTMLElement;
    return this.document.createElement(isPlain ? (plainTag ?? tag) : tag);
  }

  private setAttributes(node: HTMLElement, { attributes = [], label }: DrawnElement, isPlain: boolean): void {
    if (label !== undefined) node.dataset.drawnLabel = label;
    for (const [name, value] of attributes) {
      if (isPlain && !STRUCTURAL.test(name)) continue;
      if (name === 'id' && FORM_MEMBER.test(node.localName) && value in HTMLFormElement.prototype) continue;
      // The Content Security Policy blocks a `style` attribute, but allows setting `cssText`.
      if (name === 'style') node.style.cssText = this.files.inCss(value);
      else node.setAttribute(name, ADDRESS.test(name) ? this.files.addressOf(value) : value);
    }
    if (isPlain && node.localName === 'details') node.setAttribute('open', '');
  }

  withId(id: number): Drawn | undefined {
    return this.byId.get(id);
  }

  /** Returns the element under the pointer, ignoring empty overlays. Returns undefined for the page's background. */
  at(event: MouseEvent): Drawn | undefined {
    const target = event.composedPath()[0] as HTMLElement;
    const isCover = (node: Element): boolean =>
      !node.firstChild && !node.matches('[data-drawn-label], svg, svg *, :empty:is(td, th)');
    const below = (): Element | undefined =>
      this.document.elementsFromPoint(event.clientX, event.clientY).find((node) => !isCover(node));
    const under = target.nodeType === Node.ELEMENT_NODE && isCover(target) ? below() : undefined;
    const node = under && !under.contains(target) ? under : target;
    // A click on any shape of an SVG selects the whole SVG.
    const drawn = this.byNode.get(node.closest?.('svg') ?? node);
    return drawn && !isWholePage(drawn) ? drawn : undefined;
  }

  /**
   * Returns the elements for a source range: the elements inside the range, or else the smallest element that contains
   * it.
   */
  covering(range: Range): Drawn[] {
    const next = this.countBefore({ ...range.start, character: range.start.character + 1 });
    let holder = this.bySource[next - 1];
    while (holder && !encloses(holder.range, range)) holder = holder.parent;
    if (!holder) return [];
    const isFilled = encloses(range, holder.range) && !isWholePage(holder);
    const starting = isFilled ? [] : this.bySource.slice(this.countBefore(range.start), this.countBefore(range.end));
    const inside = starting.filter((each) => each.parent === holder && encloses(range, each.range));
    return (inside[0] ? inside : [holder]).filter((each) => each.node && !isWholePage(each));
  }

  /** Returns how many elements start before a source position. */
  private countBefore(position: Range['start']): number {
    let [low, high] = [0, this.bySource.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (comparePositions(this.bySource[middle]!.range.start, position) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function isWholePage({ node }: Drawn): boolean {
  return node?.localName === 'html' || node?.localName === 'body';
}

const STRUCTURAL = /^(?:colspan|rowspan|span|start|reversed|dir|lang|open|data-drawn-(?:as|name))$/;
/** The `id` of these elements becomes a property of their form, and would shadow a form method with the same name. */
const FORM_MEMBER = /^(?:button|fieldset|img|input|output|select|textarea)$/;
const ADDRESS = /^(?:src|href|background)$/;

/** Attaches a shadow root if the element's tag allows one. */
function attachRoot(host: HTMLElement, keep: (root: ShadowRoot) => void): void {
  try {
    keep(host.attachShadow({ mode: 'open' }));
  } catch {
    // The shadow root's content is then appended to the element itself.
  }
}

/** True if `outer` is `inner` or an ancestor of it in the parsed tree, which also crosses shadow roots. */
export function holds(outer: Drawn | undefined, inner: Drawn | undefined): boolean {
  while (inner && inner !== outer) inner = inner.parent;
  return inner !== undefined;
}

function encloses(outer: Range, inner: Range): boolean {
  return comparePositions(outer.start, inner.start) <= 0 && comparePositions(inner.end, outer.end) <= 0;
}
