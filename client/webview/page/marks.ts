// Marks fields and findings in the rendered page. Outlines are in the page itself, and name tags are in an overlay that
// the page's styles cannot affect.
import { button, element, setChildren, redraw } from '../dom';
import { type Drawn, type Frame, isAncestorOrSelf } from './frame';
import { COLOURS } from './styles';

/** Elements that share a name and a colour. */
export interface MarkedSet {
  name: string;
  members: Drawn[];
  /** The number of values, including values that are not rendered, such as JSON-LD. */
  count: number;
}

interface MarkedFinding {
  severity: string;
  message: string;
  members: Drawn[];
}

interface Marking {
  sets: MarkedSet[];
  records: Drawn[];
  skipped: Drawn[];
  findings: MarkedFinding[];
  /** The elements that are highlighted for the cursor in the contract or the source. */
  highlighted: Drawn[];
}

/** A set's entry in the legend. */
interface Chip {
  label: string;
  title: string;
}

const MAX_FINDING_TAGS = 10;
/** How many matches of a set are tried when searching for a free spot for its name tag. */
const MAX_TAG_ANCHORS = 20;
const TAG_HEIGHT = 15;
/** The distance in pixels between a name tag and its element. */
const GAP = 3;

export class Marks {
  private readonly tags = element('div', 'tags');
  private readonly hoverBox = element('div', 'hovered');
  readonly overlay = element('div', 'overlay', this.tags, this.hoverBox);
  /** Describes the hovered element. It is shown below the page, where it covers nothing. */
  readonly caption = element('div', 'pointer');
  readonly legend = element('div', 'bar legend');
  /** The element under the pointer, or the element selected with the keyboard. */
  hovered: Drawn | undefined;
  private marking: Marking = { sets: [], records: [], skipped: [], findings: [], highlighted: [] };
  private marked: [node: HTMLElement, attribute: string][] = [];

  constructor(private readonly frame: Frame) {
    this.legend.ariaLabel = 'Fields in the page';
  }

  show(marking: Marking): void {
    for (const [node, attribute] of this.marked) node.removeAttribute(attribute);
    this.marked = [];
    this.marking = marking;
    const mark = (members: readonly Drawn[], kind: string, value = ''): void => {
      for (const { node } of members) {
        node?.setAttribute(`data-drawn-${kind}`, value);
        if (node) this.marked.push([node, `data-drawn-${kind}`]);
      }
    };
    for (const { members } of [...marking.sets, { members: marking.highlighted }])
      for (const { node } of members) openAncestorDetails(node);
    mark(marking.records, 'record');
    mark(marking.skipped, 'skipped');
    mark(marking.highlighted, 'lit');
    marking.sets.forEach(({ members }, at) => mark(members, 'colour', `${at % COLOURS.length}`));
    // Errors come first in the list. Mark them last, so that they override warnings.
    for (const { members, severity } of marking.findings.toReversed()) mark(members, 'finding', severity);
    const chips = marking.sets.map(chipOf);
    redraw(this.legend, chips, () => chips.map((chip, index) => this.chipButton(chip, index)));
    this.positionTags();
  }

  /** Creates the legend's button for a set. Each click scrolls to the set's next match. */
  private chipButton({ label, title }: Chip, index: number): HTMLElement {
    let next = 0;
    const visit = (): void => {
      const visible = this.marking.sets[index]!.members.filter(isVisible);
      visible[next++ % visible.length]?.node!.scrollIntoView({ block: 'center' });
    };
    const chip = button('chip', label, visit, title);
    chip.style.setProperty('--colour', colourOf(index));
    return chip;
  }

  /**
   * Positions a name tag beside one visible match of each set, and a sign beside each visible finding, where there is
   * room.
   */
  positionTags(): void {
    const { sets, findings } = this.marking;
    const pendingTags = [
      ...findings
        .map(({ members, severity }) => ({ severity, members: firstInView(members, 1) }))
        .filter(({ members }) => members[0])
        .slice(0, MAX_FINDING_TAGS)
        .map(({ members, severity }) => ({
          members,
          tag: element('div', `tag sign ${severity}`, severity === 'error' ? '✗' : '▲'),
        })),
      ...sets.map(({ name, members }, at) => {
        const tag = element('div', 'tag', name.split('.').at(-1));
        tag.style.background = colourOf(at);
        return { members: firstInView(members, MAX_TAG_ANCHORS), tag };
      }),
    ].filter(({ members }) => members[0]);
    setChildren(this.tags, ...pendingTags.map(({ tag }) => tag));
    const occupiedRects = pendingTags[0]
      ? this.frame.contentElements.filter(isInView).flatMap((value) => this.contentRectsOf(value.node!))
      : [];
    const { clientWidth, clientHeight } = this.overlay;
    const isFree = (spot: DOMRect): boolean =>
      spot.left >= 0 &&
      spot.top >= 0 &&
      spot.right <= clientWidth &&
      spot.bottom <= clientHeight &&
      !occupiedRects.some((other) => intersects(spot, other));
    const widths = pendingTags.map(({ tag }) => tag.offsetWidth);
    pendingTags.forEach(({ members, tag }, at) => {
      const spot = members.flatMap(({ node }) => this.spotsBeside(node!, widths[at]!)).find(isFree);
      if (!spot) return tag.remove();
      occupiedRects.push(spot);
      Object.assign(tag.style, { left: `${spot.left}px`, top: `${spot.top}px` });
    });
    this.showHovered();
  }

  showHovered(): void {
    const { hovered, hoverBox: box, caption } = this;
    box.hidden = !hovered;
    if (!hovered) return setChildren(caption);
    const containsHovered = ({ members }: { members: Drawn[] }): boolean =>
      members.some((member) => isAncestorOrSelf(member, hovered));
    const { sets, findings, skipped } = this.marking;
    const words = [
      hovered.name,
      ...sets.filter(containsHovered).map(({ name }) => name),
      ...(containsHovered({ members: skipped }) ? ['skipped'] : []),
      ...findings
        .filter(containsHovered)
        .slice(0, 1)
        .map(({ message }) => message),
    ];
    const { left, top, width, height } = this.scaled(hovered.node!.getBoundingClientRect());
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    setChildren(caption, words.join(' · '));
  }

  /** Returns the possible positions for a tag: above, after, before and below the element, and after its last word. */
  private spotsBeside(node: HTMLElement, width: number): DOMRect[] {
    const { left, top, right, bottom } = this.scaled(node.getBoundingClientRect());
    const last = this.contentRectsOf(node).at(-1);
    const corners = [
      [left, top - TAG_HEIGHT],
      ...(last ? [[last.right + GAP, last.top]] : []),
      [right + GAP, top],
      [left - GAP - width, top],
      [right - width, top],
      [left, bottom],
    ];
    return corners.map(([x, y]) => new DOMRect(x, y, width, TAG_HEIGHT));
  }

  /** Returns the rectangles that an element's own text or image occupies. */
  private contentRectsOf(node: HTMLElement): DOMRect[] {
    if (node.matches('[data-drawn-label], textarea')) return [this.scaled(node.getBoundingClientRect())];
    const range = node.ownerDocument.createRange();
    const children = [...(node.shadowRoot ?? node).childNodes, ...((node as HTMLSlotElement).assignedNodes?.() ?? [])];
    return children.flatMap((child) => {
      if (child.nodeType !== Node.TEXT_NODE || !child.nodeValue!.trim()) return [];
      range.selectNodeContents(child);
      return Array.from(range.getClientRects(), (rect) => this.scaled(rect));
    });
  }

  private scaled({ x, y, width, height }: DOMRect): DOMRect {
    const { scale } = this.frame;
    return new DOMRect(x * scale, y * scale, width * scale, height * scale);
  }
}

function intersects(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function colourOf(index: number): string {
  return COLOURS[index % COLOURS.length]!;
}

/** Returns the element's node, or for a `<slot>`, which has no layout box, the nearest ancestor that has one. */
function boxOf({ node, parent }: Drawn): HTMLElement | undefined {
  return node?.localName === 'slot' && parent ? boxOf(parent) : node;
}

export function isVisible(drawn: Drawn): boolean {
  return boxOf(drawn)?.checkVisibility({ visibilityProperty: true }) === true;
}

export function isInView(drawn: Drawn): boolean {
  const node = boxOf(drawn);
  const { top, bottom, height } = node?.getBoundingClientRect() ?? new DOMRect();
  return height > 0 && bottom > 0 && top < node!.ownerDocument.defaultView!.innerHeight;
}

/** Opens every `<details>` that hides the element. */
export function openAncestorDetails(node: Element | null | undefined): void {
  for (let inner = node; inner?.parentElement; inner = inner.parentElement)
    if (inner.parentElement.localName === 'details' && inner.localName !== 'summary')
      inner.parentElement.setAttribute('open', '');
}

/** Returns the first `count` visible members. It stops measuring early, because it runs on every scroll. */
function firstInView(members: readonly Drawn[], count: number): Drawn[] {
  const found: Drawn[] = [];
  for (const member of members) {
    if (isInView(member) && isVisible(member)) found.push(member);
    if (found.length === count) break;
  }
  return found;
}

function chipOf({ name, members, count }: MarkedSet): Chip {
  const label = `${name} ${count}`;
  if (count === 0 || members.some(isVisible)) return { label, title: 'Go to the next' };
  const title = members[0] ? 'The page hides it. Try Plain Styles.' : 'It is in no visible part of the page.';
  return { label: `${label}, not in view`, title };
}
