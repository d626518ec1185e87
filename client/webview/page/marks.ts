// What is drawn on the page: outlines in it, and names in a layer above it that its styles cannot reach.
import { button, element, fill, refill } from '../dom';
import type { Drawn } from './frame';
import { COLOURS } from './styles';

/** Elements that share a name and a colour. */
export interface MarkedSet {
  name: string;
  members: Drawn[];
  /** Also counts the values that are not drawn, such as those of JSON-LD. */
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
  /** Those of the cursor in the contract or the source. */
  lit: Drawn[];
}

const MAX_FINDING_TAGS = 10;
const TAG_HEIGHT = 15;

export class Marks {
  readonly overlay = element('div', 'overlay');
  readonly legend = element('div', 'bar legend');
  /** The element under the pointer, or that the keyboard is on. */
  hovered: Drawn | undefined;
  private marking: Marking = { sets: [], records: [], skipped: [], findings: [], lit: [] };
  private marked: [node: HTMLElement, attribute: string][] = [];

  constructor() {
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
    mark(marking.records, 'record');
    mark(marking.skipped, 'skipped');
    mark(marking.lit, 'lit');
    marking.sets.forEach(({ members }, at) => mark(members, 'colour', `${at % COLOURS.length}`));
    // Errors come first, and win.
    for (const { members, severity } of marking.findings.toReversed()) mark(members, 'finding', severity);
    refill(this.legend, ...marking.sets.map(chipOf));
    this.place();
  }

  /** Names one match in view of each set, the findings in view, and the hovered element. */
  place(): void {
    const { sets, findings } = this.marking;
    const height = this.overlay.clientHeight;
    const names = sets.flatMap(({ name, members }, at) => {
      // Each in another record, so that the names of neighbouring values do not cover each other.
      const inView = firstInView(members, at + 1, height);
      const named = inView[at % inView.length];
      return named && named !== this.hovered ? tagOf(named, name.split('.').at(-1)!, 'tag', colourOf(at)) : [];
    });
    const failing = findings.flatMap(({ members, severity }) => {
      const [first] = firstInView(members, 1, height);
      return first ? tagOf(first, severity === 'error' ? '✗' : '▲', `tag sign ${severity}`) : [];
    });
    fill(
      this.overlay,
      ...names,
      ...failing.slice(0, MAX_FINDING_TAGS),
      ...(this.hovered ? this.hoverOf(this.hovered) : []),
    );
  }

  private hoverOf(hovered: Drawn): HTMLElement[] {
    const isOn = ({ members }: { members: Drawn[] }): boolean =>
      members.some(({ node }) => node?.contains(hovered.node!));
    const { sets, findings, skipped } = this.marking;
    const words = [
      hovered.name,
      ...sets.filter(isOn).map(({ name }) => name),
      ...(isOn({ members: skipped }) ? ['skipped'] : []),
      ...findings
        .filter(isOn)
        .slice(0, 1)
        .map(({ message }) => message),
    ];
    const { left, top, width, height } = hovered.node!.getBoundingClientRect();
    const box = element('div', 'hovered');
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    return [box, tagOf(hovered, words.join(' · '), 'tag pointer')];
  }
}

export function colourOf(index: number): string {
  return COLOURS[index % COLOURS.length]!;
}

export function isVisible({ node }: Drawn): boolean {
  return node?.checkVisibility({ visibilityProperty: true }) === true;
}

export function isInView({ node }: Drawn, viewHeight: number): boolean {
  const { top, bottom, height } = node?.getBoundingClientRect() ?? new DOMRect();
  return height > 0 && bottom > 0 && top < viewHeight;
}

/** Measures no more than it must, as it runs at each scroll. */
function firstInView(members: readonly Drawn[], count: number, viewHeight: number): Drawn[] {
  const found: Drawn[] = [];
  for (const member of members) {
    if (isInView(member, viewHeight)) found.push(member);
    if (found.length === count) break;
  }
  return found;
}

function tagOf({ node }: Drawn, text: string, className: string, colour?: string): HTMLElement {
  const { left, top } = node!.getBoundingClientRect();
  const tag = element('div', className, text);
  Object.assign(tag.style, {
    left: `${Math.max(0, left)}px`,
    top: `${Math.max(0, top - TAG_HEIGHT)}px`,
    background: colour ?? '',
  });
  return tag;
}

/** Each click leads to the set's next match. */
function chipOf({ name, members, count }: MarkedSet, index: number): HTMLElement {
  let next = 0;
  const visit = (): void => {
    const visible = members.filter(isVisible);
    visible[next++ % visible.length]?.node!.scrollIntoView({ block: 'center' });
  };
  const isUnseen = count > 0 && !members.some(isVisible);
  const title = !isUnseen
    ? 'Go to the next'
    : members[0]
      ? 'The page hides it. Try Plain Styles.'
      : 'It is in no visible part of the page.';
  const chip = button('chip', `${name} ${count}${isUnseen ? ', not in view' : ''}`, visit, title);
  chip.style.setProperty('--colour', colourOf(index));
  return chip;
}
