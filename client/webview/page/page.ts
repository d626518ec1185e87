// The Page tab: the rendered page with the contract's matches marked. The user picks elements by mouse or keyboard.
import type { Drawing, Mark, PageView, PreviewFinding, Range, Spotlight } from '../../../server/protocol';
import { button, element, setChildren, redraw } from '../dom';
import type { Post } from '../messages';
import { FindBar } from './find';
import { type Drawn, Frame, isAncestorOrSelf } from './frame';
import { LessonPanel } from './lesson';
import { isInView, isVisible, type MarkedSet, Marks, openAncestorDetails } from './marks';

/** A scroll position: the first element in view, and its distance from the top in pixels. */
export interface PageScrollPosition {
  id: number;
  top: number;
}

interface PageActions {
  post: Post;
  reveal(this: void, range: Range, ifVisible?: boolean): void;
  scrolled(place: PageScrollPosition): void;
}

interface PageContent {
  uri: string;
  view: PageView;
  findings: PreviewFinding[];
  isPlain: boolean;
  /** If true, the page is laid out at desktop width. */
  isWide: boolean;
  isTrusted: boolean;
  /** The user's last scroll position in this page. */
  place: PageScrollPosition | undefined;
}

const KEYBOARD_HELP =
  'Up and Down move, Enter picks, Left and Right widen and narrow, N names, + adds a field, S shows the source.';
const MAX_FINDINGS = 200;
/** The page opens at a field's first visible match. This many of each field's matches are tried. */
const MAX_OPENING_MATCHES = 20;

export class PageTab {
  readonly root = element('div', 'page');
  readonly lesson: LessonPanel;
  private readonly frame = new Frame();
  private readonly marks = new Marks(this.frame);
  private readonly findBar = new FindBar(this.frame, () => this.focus());
  private readonly stage = element('div', 'stage', this.frame.root, this.marks.overlay);
  private readonly banner = element('div', 'bar banner');
  private readonly announcer = element('div', 'unseen');
  private content: PageContent | undefined;
  private drawing: Drawing | undefined;
  /** The drawing that is now in the frame, and the styling that it was drawn with. */
  private drawn: { uri: string; drawing: Drawing; styleKey: string; isWide: boolean } | undefined;
  private spotlight: Spotlight | undefined;
  /** The ranges that the cursor in the contract or the source highlights. */
  private highlightedRanges: Range[] = [];
  /** The ranges to scroll into view as soon as the page is rendered and its tab is active. */
  private rangesToReveal: Range[] = [];
  /** The scroll offset at which the page opened. As long as the offset stays the same, the user has not scrolled. */
  private initialScrollTop: number | undefined;
  private isFrameReady = false;

  constructor(private readonly actions: PageActions) {
    this.lesson = new LessonPanel({
      post: actions.post,
      reveal: actions.reveal,
      changed: () => this.updateMarks(),
      focusPage: () => this.focus(),
    });
    Object.assign(this.stage, { tabIndex: 0, role: 'application', ariaLabel: 'Page', ariaDescription: KEYBOARD_HELP });
    this.announcer.ariaLive = 'polite';
    this.stage.addEventListener('keydown', (event) => this.onKey(event));
    setChildren(
      this.root,
      this.banner,
      this.marks.legend,
      this.findBar.root,
      this.stage,
      this.marks.caption,
      this.lesson.root,
      this.announcer,
    );
    new ResizeObserver(() => {
      this.frame.fit(this.stage.clientWidth, this.content?.isWide === true);
      this.marks.positionTags();
    }).observe(this.stage);
    // VS Code's find widget does not search the frame, so Ctrl+F opens this tab's find bar instead.
    document.addEventListener('keydown', (event) => {
      const isFind =
        (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === 'f';
      if (!isFind || this.root.hidden) return;
      event.preventDefault();
      event.stopPropagation();
      this.initialScrollTop = undefined;
      this.findBar.open();
    });
    // VS Code writes the theme's colours into the root element's `style`.
    new MutationObserver(() => this.draw()).observe(document.documentElement, { attributeFilter: ['style'] });
    void this.frame.ready.then((page) => {
      this.listenTo(page);
      this.isFrameReady = true;
      this.draw();
    });
  }

  /** Stores a drawing even while another tab is active, because the server sends each drawing only once. */
  storeDrawing(drawing: Drawing | undefined): void {
    this.drawing = drawing ?? this.drawing;
  }

  show(content: PageContent): void {
    this.content = content;
    this.draw();
    this.lesson.refresh();
  }

  /** Drops the marks and picks of the previous page. */
  reset(): void {
    [this.content, this.spotlight, this.highlightedRanges, this.rangesToReveal] = [undefined, undefined, [], []];
    this.lesson.reset();
  }

  focus(): void {
    this.stage.focus({ preventScroll: true });
  }

  highlight(ranges: Range[]): void {
    if (JSON.stringify(ranges) === JSON.stringify(this.highlightedRanges)) return;
    this.highlightedRanges = this.rangesToReveal = ranges;
    this.updateMarks();
  }

  showSpotlight(spotlight: Spotlight | undefined): void {
    this.spotlight = spotlight;
    this.rangesToReveal = spotlight?.marks.flatMap(({ ranges }) => ranges) ?? [];
    this.updateMarks();
  }

  private draw(): void {
    const { content, drawing, drawn, frame } = this;
    if (!content || !drawing || !this.isFrameReady || this.root.hidden) return;
    const { uri, isPlain, isWide, view } = content;
    const styleKey = `${isPlain} ${document.documentElement.style.getPropertyValue('--vscode-editor-background')}`;
    const isSamePage = drawn?.uri === uri;
    const isChanged = drawn?.drawing !== drawing || drawn.styleKey !== styleKey;
    if (isChanged || drawn.isWide !== isWide) {
      const scroller = frame.document.documentElement;
      const kept =
        this.initialScrollTop === scroller.scrollTop && !this.lesson.matches[0] ? undefined : this.scrollPosition();
      const [size, top, place] = [frame.elementCount, scroller.scrollTop, isSamePage ? kept : content.place];
      frame.fit(this.stage.clientWidth, isWide);
      if (isChanged) frame.draw(drawing, isPlain);
      this.drawn = { uri, drawing, styleKey, isWide };
      this.marks.hovered = undefined;
      this.initialScrollTop = undefined;
      // Picks and scroll positions refer to elements by index, so they become invalid when the number of elements
      // changes.
      if (isSamePage && frame.elementCount !== size) {
        this.lesson.reset();
        scroller.scrollTop = top;
      } else if (place)
        this.scrollTo(
          frame.contentElements.find((value) => value.id >= place.id && isVisible(value)),
          place.top,
        );
      else this.scrollToStart(view);
      this.findBar.search(false);
    }
    this.updateMarks();
  }

  private scrollPosition(): PageScrollPosition | undefined {
    const first = this.firstInView();
    return first && { id: first.id, top: first.node!.getBoundingClientRect().top };
  }

  /** Scrolls to the first value that the contract reads, or else to the start of the content. */
  private scrollToStart({ fields, starts }: PageView): void {
    const scroller = this.frame.document.documentElement;
    const matches = this.elementsForRanges(fields.flatMap(({ ranges }) => ranges.slice(0, MAX_OPENING_MATCHES)));
    for (const { node } of matches) openAncestorDetails(node);
    scroller.scrollTop = 0;
    const first = [...matches, ...this.elementsForRanges(starts)].find(
      (each) => isVisible(each) && isVisuallyPresent(each),
    );
    const top = first?.node!.getBoundingClientRect().top ?? 0;
    if (top > scroller.clientHeight / 2) this.scrollTo(first, scroller.clientHeight / 5);
    this.initialScrollTop = scroller.scrollTop;
  }

  /**
   * Scrolls an element to `top` pixels below the top. `scrollIntoView` is needed to scroll the containers around it.
   */
  private scrollTo(drawn: Drawn | undefined, top: number): void {
    const scroller = this.frame.document.documentElement;
    drawn?.node!.scrollIntoView({ block: 'center' });
    scroller.scrollTop = drawn ? scroller.scrollTop + drawn.node!.getBoundingClientRect().top - top : 0;
  }

  private downloadOffer(): (HTMLElement | false)[] {
    const host = this.drawing?.downloadFrom;
    if (host === undefined || this.content!.isPlain) return [];
    const download = (): void => this.actions.post({ type: 'command', command: 'downloadAssets' });
    return [
      element('span', 'offer', 'Its styles and images are not saved.'),
      this.content!.isTrusted
        ? button('link', 'Download Them', download, `From ${host}, and the other sites that the page names`)
        : element('span', 'offer', 'Trust the workspace to download them.'),
    ];
  }

  private updateMarks(): void {
    const { content, spotlight, lesson } = this;
    if (!content || this.drawn?.uri !== content.uri) return;
    const { view, findings } = content;
    const markedSetOf = ({ name, ranges }: Mark): MarkedSet => ({
      name,
      members: this.elementsForRanges(ranges),
      count: ranges.length,
    });
    const fieldSets = (spotlight?.marks ?? view.fields).map(markedSetOf);
    const pickSets = (lesson.pickMatches?.picks ?? []).map(({ name, matches }): MarkedSet => ({
      name,
      members: matches.flatMap((id) => this.frame.elementById(id) ?? []),
      count: matches.length,
    }));
    lesson.colourRows(fieldSets.length);
    this.marks.show({
      sets: [...fieldSets, ...pickSets],
      records: spotlight ? [] : this.elementsForRanges(view.records),
      skipped: spotlight ? [] : this.elementsForRanges(view.skipped),
      findings: (spotlight ? [] : findings.slice(0, MAX_FINDINGS))
        // A finding without a range is placed on the page's first character, and marks no element.
        .filter(({ range: { end } }) => end.line > 0 || end.character > 1)
        .map(({ severity, message, range }) => ({ severity, message, members: this.frame.elementsForRange(range) })),
      highlighted: this.elementsForRanges(this.highlightedRanges),
    });
    const hasNoSets = fieldSets.length + pickSets.length === 0;
    const { isTruncated: isCut, downloadFrom } = this.drawing ?? {};
    redraw(this.banner, [spotlight?.title, hasNoSets, isCut, downloadFrom, content.isPlain, content.isTrusted], () => [
      spotlight && `${spotlight.title} would read what is marked.`,
      spotlight && button('link', 'Back to the Contract', () => this.showSpotlight(undefined)),
      !spotlight && hasNoSets && element('span', 'note', 'Click a value that you want.'),
      isCut === true && element('span', 'warning', 'The page is too large to draw whole.'),
      ...this.downloadOffer(),
    ]);
    if (this.root.hidden) return;
    this.bringIntoView(this.elementsForRanges(this.rangesToReveal));
    this.rangesToReveal = [];
  }

  private elementsForRanges(ranges: readonly Range[]): Drawn[] {
    return ranges.flatMap((range) => this.frame.elementsForRange(range));
  }

  private firstInView(): Drawn | undefined {
    return this.frame.contentElements.find((value) => isInView(value) && isVisible(value) && !isFixedOrSticky(value));
  }

  private bringIntoView(members: readonly Drawn[]): void {
    if (!members.some(isInView)) members.find(isVisible)?.node!.scrollIntoView({ block: 'center' });
  }

  private listenTo(page: Document): void {
    // The saved page must not take the focus or act on clicks, or VS Code's shortcuts would stop working.
    for (const type of ['mousedown', 'click', 'auxclick', 'contextmenu', 'dragstart'])
      page.addEventListener(type, (event) => event.preventDefault());
    page.addEventListener('click', (event) => {
      // The second click of a double click would undo the pick, or land here after Apply has closed its panel.
      if (event.detail > 1) return;
      const [drawn, { altKey }] = [this.frame.elementAtPointer(event), event];
      const fold = drawn?.node!.closest('summary')?.parentElement;
      fold?.setAttribute('open', '');
      this.focus();
      if (drawn && !altKey) this.pick(drawn);
      if (drawn) this.actions.reveal(drawn.range, !altKey);
    });
    // Within a shadow root, `mouseover` does not reach the document.
    page.addEventListener('mousemove', (event) => this.hover(this.frame.elementAtPointer(event)));
    // Images and fonts shift the layout as they load, so scroll to the start again unless the user has scrolled.
    const settle = (): void => {
      if (this.content && this.initialScrollTop === page.documentElement.scrollTop)
        this.scrollToStart(this.content.view);
      this.marks.positionTags();
    };
    // The user may scroll an inner container without changing the window's scroll offset.
    page.addEventListener('wheel', () => (this.initialScrollTop = undefined), { passive: true });
    new ResizeObserver(settle).observe(page.documentElement);
    page.fonts.addEventListener('loadingdone', settle);
    this.stage.addEventListener('mouseleave', () => this.hover(undefined));
    page.addEventListener('scroll', () => this.marks.positionTags(), { capture: true });
    page.addEventListener('scrollend', () => {
      const place = this.drawn?.uri === this.content?.uri ? this.scrollPosition() : undefined;
      if (place) this.actions.scrolled(place);
    });
  }

  private hover(drawn: Drawn | undefined): void {
    if (drawn === this.marks.hovered) return;
    this.marks.hovered = drawn;
    this.marks.showHovered();
  }

  private pick(drawn: Drawn): void {
    const { id, node } = drawn;
    const { frame } = this;
    const match = this.lesson.matches.find((other) => isAncestorOrSelf(frame.elementById(other), drawn));
    [this.spotlight, this.initialScrollTop] = [undefined, undefined];
    this.lesson.click(id, match, (example) => isAncestorOrSelf(frame.elementById(match!), frame.elementById(example)));
    // The first click opens the lesson panel, which may cover the clicked element.
    if (!isInView(drawn)) node!.scrollIntoView({ block: 'nearest' });
  }

  private moveHover(direction: 1 | -1): void {
    const { hovered } = this.marks;
    const { contentElements: values } = this.frame;
    const isNext = (value: Drawn): boolean => direction * (value.id - hovered!.id) > 0 && isVisible(value);
    const next = !hovered
      ? values.find((value) => isInView(value) && isVisible(value))
      : direction > 0
        ? values.find(isNext)
        : values.findLast(isNext);
    if (!next) return;
    next.node!.scrollIntoView({ block: 'nearest' });
    this.hover(next);
    this.announcer.textContent = next.node!.dataset.drawnLabel ?? next.node!.textContent.slice(0, 200);
  }

  private onKey(event: KeyboardEvent): void {
    const { lesson, marks, frame } = this;
    const scroll = (pages: number): void => {
      frame.document.documentElement.scrollTop += pages * 0.9 * frame.document.documentElement.clientHeight;
      this.hover(undefined);
    };
    const pick = (): void => marks.hovered && this.pick(marks.hovered);
    const keyActions: Record<string, () => void> = {
      ArrowDown: () => this.moveHover(1),
      ArrowUp: () => this.moveHover(-1),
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
      n: () => lesson.focusNameInput(),
      o: () => lesson.toggleAlone(),
      s: () => marks.hovered && this.actions.reveal(marks.hovered.range),
    };
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isCommand = event.ctrlKey || event.metaKey;
    const action = isCommand ? key === 'Enter' && ((): void => lesson.apply()) : !event.altKey && keyActions[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/**
 * False for screen-reader-only text, which is shrunk to a pixel or moved off the page. The page must be scrolled to the
 * top.
 */
function isVisuallyPresent({ node }: Drawn): boolean {
  const { width, height, right, bottom } = node!.getBoundingClientRect();
  return width > 1 && height > 1 && right > 0 && bottom > 0;
}

/**
 * True inside a fixed or sticky element. Such an element is always visible, so it says nothing about the scroll
 * position.
 */
function isFixedOrSticky(drawn: Drawn | undefined): boolean {
  return (
    drawn?.node !== undefined &&
    (/^(?:fixed|sticky)$/.test(getComputedStyle(drawn.node).position) || isFixedOrSticky(drawn.parent))
  );
}
