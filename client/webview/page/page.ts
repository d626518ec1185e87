// The Page tab: the saved page with the contract's marks, to point at with the mouse or the keyboard.
import type { Drawing, Mark, PageView, PreviewFinding, Range, Spotlight } from '../../../server/protocol';
import { button, element, fill } from '../dom';
import type { Post } from '../messages';
import { type Drawn, Frame } from './frame';
import { LessonPanel } from './lesson';
import { isInView, isVisible, type MarkedSet, Marks } from './marks';

/** The first element in view, and how far below the top it stands. */
export interface PagePlace {
  id: number;
  top: number;
}

interface PageActions {
  post: Post;
  reveal(this: void, range: Range, ifVisible?: boolean): void;
  scrolled(place: PagePlace): void;
}

interface PageContent {
  uri: string;
  view: PageView;
  findings: PreviewFinding[];
  isPlain: boolean;
  /** Where the user last was in this page. */
  place: PagePlace | undefined;
}

const KEYS =
  'Up and Down move, Enter picks, Left and Right widen and narrow, N names, + adds a field, S shows the source.';
const MAX_FINDINGS = 200;

export class PageTab {
  readonly root = element('div', 'page');
  readonly lesson: LessonPanel;
  private readonly frame = new Frame();
  private readonly marks = new Marks();
  private readonly stage = element('div', 'stage', this.frame.root, this.marks.overlay);
  private readonly banner = element('div', 'bar banner');
  private readonly announcer = element('div', 'unseen');
  private content: PageContent | undefined;
  private drawing: Drawing | undefined;
  /** What is in the frame: the tree, and how it is styled. */
  private drawn: { uri: string; drawing: Drawing; look: string } | undefined;
  private spotlight: Spotlight | undefined;
  private lit: Range[] = [];
  /** To bring into view, as soon as the page is drawn and in front. */
  private sought: Range[] = [];
  private isFrameReady = false;

  constructor(private readonly actions: PageActions) {
    this.lesson = new LessonPanel({
      post: actions.post,
      reveal: actions.reveal,
      changed: () => this.mark(),
      leave: () => this.focus(),
    });
    Object.assign(this.stage, { tabIndex: 0, role: 'application', ariaLabel: 'Page', ariaDescription: KEYS });
    this.announcer.ariaLive = 'polite';
    this.stage.addEventListener('keydown', (event) => this.onKey(event));
    fill(this.root, this.banner, this.marks.legend, this.stage, this.lesson.root, this.announcer);
    new ResizeObserver(() => this.marks.place()).observe(this.stage);
    // VS Code sets the theme's colours there.
    new MutationObserver(() => this.draw()).observe(document.documentElement, { attributeFilter: ['style'] });
    void this.frame.ready.then((page) => {
      this.listenTo(page);
      this.isFrameReady = true;
      this.draw();
    });
  }

  /** A drawing is sent once, so it is kept even while another tab is in front. */
  keep(drawing: Drawing | undefined): void {
    this.drawing = drawing ?? this.drawing;
  }

  show(content: PageContent): void {
    this.content = content;
    this.draw();
    this.lesson.askAgain();
  }

  /** Drops what belongs to the last page. */
  turn(): void {
    [this.content, this.spotlight, this.lit, this.sought] = [undefined, undefined, [], []];
    this.lesson.reset();
  }

  focus(): void {
    this.stage.focus({ preventScroll: true });
  }

  light(ranges: Range[]): void {
    if (JSON.stringify(ranges) === JSON.stringify(this.lit)) return;
    this.lit = this.sought = ranges;
    this.mark();
  }

  showSpotlight(spotlight: Spotlight | undefined): void {
    this.spotlight = spotlight;
    this.sought = spotlight?.marks.flatMap(({ ranges }) => ranges) ?? [];
    this.mark();
  }

  private draw(): void {
    const { content, drawing, drawn, frame } = this;
    if (!content || !drawing || !this.isFrameReady || this.root.hidden) return;
    const { uri, isPlain } = content;
    const look = `${isPlain} ${document.documentElement.style.getPropertyValue('--vscode-editor-background')}`;
    if (drawn?.drawing !== drawing || drawn.look !== look) {
      const scroller = frame.document.documentElement;
      const isSamePage = drawn?.uri === uri;
      const [size, top, place] = [frame.size, scroller.scrollTop, isSamePage ? this.place() : content.place];
      frame.draw(drawing, isPlain);
      this.drawn = { uri, drawing, look };
      this.marks.hovered = undefined;
      // With as many elements as before, each is still the one that was clicked or in view.
      if (isSamePage && frame.size !== size) {
        this.lesson.reset();
        scroller.scrollTop = top;
      } else this.scrollTo(place, content.view);
    }
    this.mark();
  }

  private place(): PagePlace | undefined {
    const first = this.firstInView();
    return first && { id: first.id, top: first.node!.getBoundingClientRect().top };
  }

  /** Without a place, to the first value that the contract reads, or else to where the content starts. */
  private scrollTo(place: PagePlace | undefined, { fields, start }: PageView): void {
    const scroller = this.frame.document.documentElement;
    const topOf = (drawn: Drawn | undefined): number => drawn?.node!.getBoundingClientRect().top ?? 0;
    scroller.scrollTop = 0;
    if (place) {
      scroller.scrollTop =
        topOf(this.frame.values.find((value) => value.id >= place.id && isVisible(value))) - place.top;
      return;
    }
    const starts = [...fields.flatMap(({ ranges }) => ranges.slice(0, 1)), ...(start ? [start] : [])];
    const top = topOf(this.covering(starts).find(isVisible));
    if (top > scroller.clientHeight / 2) scroller.scrollTop = top - scroller.clientHeight / 5;
  }

  private mark(): void {
    const { content, spotlight, lesson } = this;
    if (!content || this.drawn?.uri !== content.uri) return;
    const { view, findings } = content;
    const markedSetOf = ({ name, ranges }: Mark): MarkedSet => ({
      name,
      members: this.covering(ranges),
      count: ranges.length,
    });
    const known = (spotlight?.marks ?? view.fields).map(markedSetOf);
    const picked = (lesson.alike?.picks ?? []).map(({ name, matches }): MarkedSet => ({
      name,
      members: matches.flatMap((id) => this.frame.withId(id) ?? []),
      count: matches.length,
    }));
    lesson.colour(known.length);
    this.marks.show({
      sets: [...known, ...picked],
      records: spotlight ? [] : this.covering(view.records),
      skipped: spotlight ? [] : this.covering(view.skipped),
      findings: (spotlight ? [] : findings.slice(0, MAX_FINDINGS))
        // One without a place of its own is put on the page's first character.
        .filter(({ range: { end } }) => end.line > 0 || end.character > 1)
        .map(({ severity, message, range }) => ({ severity, message, members: this.frame.covering(range) })),
      lit: this.covering(this.lit),
    });
    const isIdle = known.length + picked.length === 0;
    fill(
      this.banner,
      spotlight && `${spotlight.title} would read what is marked.`,
      spotlight && button('link', 'Back to the Contract', () => this.showSpotlight(undefined)),
      !spotlight && isIdle && element('span', 'note', 'Click a value that you want.'),
      this.drawing?.isCut === true && element('span', 'warning', 'The page is too large to draw whole.'),
    );
    if (this.root.hidden) return;
    this.bringIntoView(this.covering(this.sought));
    this.sought = [];
  }

  private covering(ranges: readonly Range[]): Drawn[] {
    return ranges.flatMap((range) => this.frame.covering(range));
  }

  private firstInView(): Drawn | undefined {
    return this.frame.values.find((value) => isInView(value, this.stage.clientHeight));
  }

  private bringIntoView(members: readonly Drawn[]): void {
    if (!members.some((member) => isInView(member, this.stage.clientHeight)))
      members.find(isVisible)?.node!.scrollIntoView({ block: 'center' });
  }

  private listenTo(page: Document): void {
    // The page gets neither the keyboard nor a click of its own, so the editor's keys go on working.
    for (const type of ['mousedown', 'click', 'auxclick', 'contextmenu', 'dragstart'])
      page.addEventListener(type, (event) => event.preventDefault());
    page.addEventListener('click', ({ target, altKey }) => {
      const drawn = this.frame.at(target);
      this.focus();
      if (drawn && !altKey) this.pick(drawn);
      if (drawn) this.actions.reveal(drawn.range, !altKey);
    });
    page.addEventListener('mouseover', ({ target }) => this.hover(this.frame.at(target)));
    this.stage.addEventListener('mouseleave', () => this.hover(undefined));
    page.addEventListener('scroll', () => this.marks.place(), { capture: true });
    page.addEventListener('scrollend', () => {
      const place = this.drawn?.uri === this.content?.uri ? this.place() : undefined;
      if (place) this.actions.scrolled(place);
    });
  }

  private hover(drawn: Drawn | undefined): void {
    this.marks.hovered = drawn;
    this.marks.place();
  }

  private pick(drawn: Drawn): void {
    const { id, node } = drawn;
    const nodeOf = (other: number): HTMLElement | undefined => this.frame.withId(other)?.node;
    const match = this.lesson.matches.find((other) => nodeOf(other)?.contains(node!));
    this.spotlight = undefined;
    this.lesson.click(id, match, (example) => nodeOf(match!)!.contains(nodeOf(example) ?? null));
    // The first click opens the panel, which may be where the click was.
    if (!isInView(drawn, this.stage.clientHeight)) node!.scrollIntoView({ block: 'nearest' });
  }

  private move(direction: 1 | -1): void {
    const { hovered } = this.marks;
    const { values } = this.frame;
    const isNext = (value: Drawn): boolean => direction * (value.id - hovered!.id) > 0 && isVisible(value);
    const next = !hovered ? this.firstInView() : direction > 0 ? values.find(isNext) : values.findLast(isNext);
    if (!next) return;
    next.node!.scrollIntoView({ block: 'nearest' });
    this.hover(next);
    this.announcer.textContent = next.node!.dataset.drawnLabel ?? next.node!.textContent.slice(0, 200);
  }

  private onKey(event: KeyboardEvent): void {
    const { lesson, marks, frame } = this;
    const scroll = (pages: number): void => {
      frame.document.documentElement.scrollTop += pages * 0.9 * this.stage.clientHeight;
      this.hover(undefined);
    };
    const pick = (): void => marks.hovered && this.pick(marks.hovered);
    const plain: Record<string, () => void> = {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      PageDown: () => scroll(1),
      PageUp: () => scroll(-1),
      End: () => scroll(1e6),
      Home: () => scroll(-1e6),
      Enter: pick,
      ' ': pick,
      ArrowLeft: () => lesson.widen(1),
      ArrowRight: () => lesson.widen(-1),
      Backspace: () => lesson.undo(),
      Escape: () => lesson.cancel(),
      '+': () => lesson.addField(),
      n: () => lesson.rename(),
      o: () => lesson.toggleAlone(),
      s: () => marks.hovered && this.actions.reveal(marks.hovered.range),
    };
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isCommand = event.ctrlKey || event.metaKey;
    const action = isCommand ? key === 'Enter' && ((): void => lesson.apply()) : !event.altKey && plain[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
