// The saved page, drawn in a frame of its own. Three things each keep it harmless: the server sends only tags and
// attributes that say how a thing looks, the sandbox allows no script, form or navigation, and the policy loads nothing.
import type { Drawing, DrawnElement, Range } from '../../../server/protocol';
import { element } from '../dom';
import { comparePositions } from '../messages';
import { makeLegible, sheetsFor, unpin } from './styles';

const SHELL = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;

/** One of the page's elements. */
export interface Drawn {
  id: number;
  name: string;
  range: Range;
  parent?: Drawn;
  /** Absent for a script and the like. */
  node?: HTMLElement;
}

export class Frame {
  readonly root = element('iframe');
  /** Settles with the frame's document once it can be drawn in. */
  readonly ready: Promise<Document>;
  /** The elements that have words of their own or are a box, in the page's order. */
  values: Drawn[] = [];
  private byId = new Map<number, Drawn>();
  private byNode = new WeakMap<Node, Drawn>();
  private bySource: Drawn[] = [];

  constructor() {
    // The same origin lets us reach in. Without scripts, nothing reaches out.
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

  draw({ nodes, styles }: Drawing, isPlain: boolean): void {
    const { document } = this;
    const values = new Set<Drawn>();
    const body = document.createElement('body');
    for (const name of document.documentElement.getAttributeNames()) document.documentElement.removeAttribute(name);
    [this.byId, this.byNode] = [new Map(), new WeakMap()];
    for (const each of nodes) {
      const parent = this.byId.get(each.parent);
      const home = !parent || parent.node === document.documentElement ? body : parent.node;
      if ('text' in each) {
        home?.append(each.text);
        if (parent && each.text.trim()) values.add(parent);
        continue;
      }
      const own = each.tag === 'html' ? document.documentElement : each.tag === 'body' ? body : undefined;
      const node = each.tag === undefined ? undefined : dressed(own ?? document.createElement(each.tag), each, isPlain);
      const [line, character, endLine, endCharacter] = each.range;
      const range = { start: { line, character }, end: { line: endLine, character: endCharacter } };
      const drawn = { id: each.id, name: each.name, range, parent, node };
      this.byId.set(each.id, drawn);
      if (node) this.byNode.set(node, drawn);
      if (node && !own) home?.append(node);
      if (each.label !== undefined) values.add(drawn);
    }
    document.adoptedStyleSheets = sheetsFor(document, isPlain ? undefined : styles);
    document.body.replaceWith(body);
    this.values = [...values].toSorted((a, b) => a.id - b.id);
    this.bySource = [...this.byId.values()].toSorted((a, b) => comparePositions(a.range.start, b.range.start));
    if (!isPlain) makeLegible(this.values.map(({ node }) => node!));
  }

  withId(id: number): Drawn | undefined {
    return this.byId.get(id);
  }

  /** Undefined for the page's background. */
  at(target: EventTarget | null): Drawn | undefined {
    const drawn = target ? this.byNode.get(target as Node) : undefined;
    return drawn && !isWholePage(drawn) ? drawn : undefined;
  }

  /** What stands for a range of the source: the elements that fill it, or else the smallest that holds it. */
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

  /** How many elements start before a place. */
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

function dressed(node: HTMLElement, { attributes = [], label }: DrawnElement, isPlain: boolean): HTMLElement {
  if (label !== undefined) node.dataset.drawnLabel = label;
  for (const [name, value] of attributes) {
    if (isPlain && !STRUCTURAL.test(name)) continue;
    // The policy refuses a style attribute, but not the same through the object model.
    if (name === 'style') unpin(Object.assign(node.style, { cssText: value }));
    else node.setAttribute(name, value);
  }
  return node;
}

function encloses(outer: Range, inner: Range): boolean {
  return comparePositions(outer.start, inner.start) <= 0 && comparePositions(inner.end, outer.end) <= 0;
}
