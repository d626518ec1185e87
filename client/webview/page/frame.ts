// Renders the saved page in an iframe. Three independent measures keep the page harmless: the server sends only
// presentational tags and attributes, the sandbox allows no script, form or navigation, and the Content Security Policy
// loads only the files that came with the drawing.
import type { Drawing, DrawnElement, DrawnNode, Range } from '../../../server/protocol';
import { element } from '../dom';
import { comparePositions } from '../messages';
import { AssetUrls } from './files';
import { fixLowContrast, sheetsFor, clearOverlays, makeFixedElementsStatic, FALLBACK_CSS } from './styles';

const EMPTY_DOCUMENT = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src blob: data:; font-src blob: data:">`;
const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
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
  contentElements: Drawn[] = [];
  /** All text nodes, in document order. */
  texts: Text[] = [];
  /** The page's zoom factor. */
  scale = 1;
  private readonly assetUrls = new AssetUrls();
  private byId = new Map<number, Drawn>();
  private byNode = new WeakMap<Node, Drawn>();
  private bySource: Drawn[] = [];

  constructor() {
    // `allow-same-origin` lets us access the frame's DOM. The frame cannot access ours, because it runs no scripts.
    this.root.sandbox.add('allow-same-origin');
    Object.assign(this.root, { srcdoc: EMPTY_DOCUMENT, tabIndex: -1, title: 'The saved page' });
    this.ready = new Promise((resolve) =>
      this.root.addEventListener('load', () => resolve(this.document), { once: true }),
    );
  }

  get document(): Document {
    return this.root.contentDocument!;
  }

  get elementCount(): number {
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
    const containerOf = ({ shadow }: DrawnNode, parent: Drawn | undefined): ParentNode | undefined => {
      if (!shadow || isPlain) return !parent || parent.node === document.documentElement ? body : parent.node;
      const host = this.byId.get(shadow.host)?.node;
      if (host && !roots.has(shadow.host)) tryAttachShadow(host, (root) => roots.set(shadow.host, root));
      return (shadow.isInRoot && roots.get(shadow.host)) || host;
    };
    for (const name of document.documentElement.getAttributeNames()) document.documentElement.removeAttribute(name);
    [this.byId, this.byNode, this.texts] = [new Map(), new WeakMap(), []];
    this.assetUrls.load(files);
    for (const each of nodes) {
      const parent = this.byId.get(each.parent);
      const container = containerOf(each, parent);
      if ('text' in each) {
        const text = document.createTextNode(each.text);
        container?.append(text);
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
      if (node && !own) container?.append(node);
      if (each.label !== undefined) values.add(drawn);
    }
    const own = isPlain
      ? undefined
      : styles?.map(({ css, host }) => ({ css: this.assetUrls.resolveCssUrls(css), host }));
    if (lacksSheets) own?.unshift({ css: FALLBACK_CSS, host: undefined });
    const sheetsOf = sheetsFor(document, own);
    document.adoptedStyleSheets = sheetsOf(undefined);
    for (const [host, root] of roots) root.adoptedStyleSheets = sheetsOf(host);
    document.body.replaceWith(body);
    this.contentElements = [...values].toSorted((a, b) => a.id - b.id);
    this.bySource = [...this.byId.values()].toSorted((a, b) => comparePositions(a.range.start, b.range.start));
    if (!own) return;
    if (lacksSheets) makeFixedElementsStatic(document);
    clearOverlays(document);
    if (!hasAssets || lacksSheets) fixLowContrast(this.contentElements.map(({ node }) => node!));
  }

  private create({ tag, plainTag, isSvg }: DrawnElement, isPlain: boolean): HTMLElement | undefined {
    if (tag === undefined || (isSvg && isPlain)) return undefined;
    // The cast is safe, because SVG elements have all the members that we use.
    if (isSvg) return this.document.createElementNS(SVG_NAMESPACE, tag) as Element as HTMLElement;
    return this.document.createElement(isPlain ? (plainTag ?? tag) : tag);
  }

  private setAttributes(node: HTMLElement, { attributes = [], label }: DrawnElement, isPlain: boolean): void {
    if (label !== undefined) node.dataset.drawnLabel = label;
    for (const [name, value] of attributes) {
      if (isPlain && !STRUCTURAL_ATTRIBUTE.test(name)) continue;
      if (name === 'id' && FORM_CONTROL_TAG.test(node.localName) && value in HTMLFormElement.prototype) continue;
      // The Content Security Policy blocks a `style` attribute, but allows setting `cssText`.
      if (name === 'style') node.style.cssText = this.assetUrls.resolveCssUrls(value);
      else node.setAttribute(name, URL_ATTRIBUTE.test(name) ? this.assetUrls.resolveUrl(value) : value);
    }
    if (isPlain && node.localName === 'details') node.setAttribute('open', '');
  }

  elementById(id: number): Drawn | undefined {
    return this.byId.get(id);
  }

  /** Returns the element under the pointer, ignoring empty overlays. Returns undefined for the page's background. */
  elementAtPointer(event: MouseEvent): Drawn | undefined {
    const target = event.composedPath()[0] as HTMLElement;
    const isEmptyOverlay = (node: Element): boolean =>
      !node.firstChild && !node.matches('[data-drawn-label], svg, svg *, :empty:is(td, th)');
    const below = (): Element | undefined =>
      this.document.elementsFromPoint(event.clientX, event.clientY).find((node) => !isEmptyOverlay(node));
    const under = target.nodeType === Node.ELEMENT_NODE && isEmptyOverlay(target) ? below() : undefined;
    const node = under && !under.contains(target) ? under : target;
    // A click on any shape of an SVG selects the whole SVG.
    const drawn = this.byNode.get(node.closest?.('svg') ?? node);
    return drawn && !isWholePage(drawn) ? drawn : undefined;
  }

  /**
   * Returns the elements for a source range: the elements inside the range, or else the smallest element that contains
   * it.
   */
  elementsForRange(range: Range): Drawn[] {
    const next = this.countBefore({ ...range.start, character: range.start.character + 1 });
    let enclosing = this.bySource[next - 1];
    while (enclosing && !encloses(enclosing.range, range)) enclosing = enclosing.parent;
    if (!enclosing) return [];
    const isFilled = encloses(range, enclosing.range) && !isWholePage(enclosing);
    const starting = isFilled ? [] : this.bySource.slice(this.countBefore(range.start), this.countBefore(range.end));
    const inside = starting.filter((each) => each.parent === enclosing && encloses(range, each.range));
    return (inside[0] ? inside : [enclosing]).filter((each) => each.node && !isWholePage(each));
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

const STRUCTURAL_ATTRIBUTE = /^(?:colspan|rowspan|span|start|reversed|dir|lang|open|data-drawn-(?:as|name))$/;
/** The `id` of these elements becomes a property of their form, and would shadow a form method with the same name. */
const FORM_CONTROL_TAG = /^(?:button|fieldset|img|input|output|select|textarea)$/;
const URL_ATTRIBUTE = /^(?:src|href|background)$/;

/** Attaches a shadow root if the element's tag allows one. */
function tryAttachShadow(host: HTMLElement, keep: (root: ShadowRoot) => void): void {
  try {
    keep(host.attachShadow({ mode: 'open' }));
  } catch {
    // The shadow root's content is then appended to the element itself.
  }
}

/** True if `outer` is `inner` or an ancestor of it in the parsed tree, which also crosses shadow roots. */
export function isAncestorOrSelf(outer: Drawn | undefined, inner: Drawn | undefined): boolean {
  while (inner && inner !== outer) inner = inner.parent;
  return inner !== undefined;
}

function encloses(outer: Range, inner: Range): boolean {
  return comparePositions(outer.start, inner.start) <= 0 && comparePositions(inner.end, outer.end) <= 0;
}
