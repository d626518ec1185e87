// The panel for adding fields by clicking. A "pick" is the clicks for one field, and a "lesson" is all picks so far.
// The panel shows what the lesson would add to the contract.
import type { PickMatches, FieldPick, Lesson, Range, LessonResult } from '../../../server/protocol';
import { button, element, setChildren, redraw } from '../dom';
import { fieldsView } from '../fields';
import type { Post, ToPreview } from '../messages';
import { notesView } from '../summary';
import { PickRow } from './pick-row';

interface LessonActions {
  post: Post;
  reveal(this: void, range: Range): void;
  /** Called when the matches have changed. */
  changed(): void;
  /** Returns the keyboard focus to the page. */
  focusPage(): void;
}

/**
 * `current` is the index of the pick that receives clicks. If it equals `picks.length`, the next click starts a new
 * field.
 */
type LessonState = Lesson & { current: number };

const EMPTY_LESSON: LessonState = { picks: [], current: 0 };

export class LessonPanel {
  readonly root = element('section', 'lesson');
  /** The server's first response: the elements that each pick matches. */
  pickMatches: PickMatches | undefined;
  private state = EMPTY_LESSON;
  private readonly history: LessonState[] = [];
  /** Numbers the requests, so that the response to an earlier request is ignored. */
  private requestId = 0;
  private isApplying = false;
  /** The server's second response: the edit of the contract, and the values that it extracts. */
  private result: LessonResult | undefined;
  private readonly rows: PickRow[] = [];
  private readonly picks = element('div', 'picks');
  private readonly listNameInput = element('input');
  private readonly listRow = element('label', 'bar');
  private readonly urlInput = element('input');
  private readonly urlRow = element('label', 'bar address');
  private readonly nextPagesOffer = element(
    'div',
    'bar',
    element('span', 'warning', 'This list goes on.'),
    button('link', 'Read the Next Pages Too', () => this.pickNextLink()),
  );
  private readonly resultView = element('div', 'answer');
  private readonly hint = element('span', 'note');
  private readonly applyButton = button('primary', 'Apply', () => this.apply(), 'Add it to the contract (Ctrl+Enter)');

  constructor(private readonly actions: LessonActions) {
    Object.assign(this.root, { ariaLabel: 'New fields', hidden: true });
    this.hint.ariaLive = 'polite';
    this.listNameInput.ariaLabel = 'List name';
    this.listNameInput.addEventListener('input', () =>
      this.update({ ...this.state, listName: this.listNameInput.value }),
    );
    Object.assign(this.urlInput, {
      ariaLabel: 'Page address',
      title: 'Where the page was saved from',
      spellcheck: false,
    });
    this.urlInput.addEventListener('input', () => this.update({ ...this.state, url: this.urlInput.value }));
    this.root.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) this.apply();
      else if (event.key === 'Escape' || (event.key === 'Enter' && event.target instanceof HTMLInputElement))
        actions.focusPage();
    });
    const thenFocusPage = (action: () => void) => (): void => {
      action();
      actions.focusPage();
    };
    const buttons = element(
      'div',
      'bar steps',
      this.applyButton,
      button(
        'secondary',
        'Add Field',
        thenFocusPage(() => this.addField()),
        'The next click starts another field (+)',
      ),
      button(
        'secondary',
        'Undo',
        thenFocusPage(() => this.undo()),
        'Backspace',
      ),
      button(
        'secondary',
        'Cancel',
        thenFocusPage(() => this.cancel()),
        'Escape',
      ),
      this.hint,
    );
    setChildren(this.listRow, 'List', this.listNameInput);
    setChildren(this.urlRow, 'Page address', this.urlInput);
    setChildren(
      this.root,
      buttons,
      element('div', 'choices', element('div', 'bar', this.listRow, this.nextPagesOffer), this.picks, this.urlRow),
      this.resultView,
    );
  }

  /** The element ids that the current pick matches. */
  get matches(): number[] {
    return this.pickMatches?.picks[this.state.current]?.matches ?? [];
  }

  /**
   * Handles a click on element `id`. `match` is the existing match that contains that element, if any. A click outside
   * the matches adds an example, and a click inside a match removes that match.
   */
  click(id: number, match: number | undefined, isInMatch: (example: number) => boolean): void {
    const { picks, current } = this.state;
    const pick = picks[current];
    if (!pick) return this.add({ examples: [id], removed: [], wider: 0 });
    if (pick.use === 'next') return this.change({ examples: [id] });
    if (match === undefined) return this.change({ examples: [...pick.examples, id], isAlone: false });
    const [first, ...others] = pick.examples.filter((example) => !isInMatch(example));
    const example = first ?? this.matches.find((other) => other !== match);
    if (example === undefined) return this.remove(current);
    // If the only example was removed, another match replaces it. `wider` counts the levels from the clicked element up
    // to the match, so it is 0 for an example that is itself a match.
    this.change({
      examples: [example, ...others],
      removed: [...pick.removed, match],
      wider: first === undefined ? 0 : pick.wider,
    });
  }

  widen(levels: number): void {
    const pick = this.state.picks[this.state.current];
    if (pick && pick.wider + levels >= 0) this.change({ wider: pick.wider + levels, removed: [], attr: undefined });
  }

  toggleAlone(): void {
    this.change({ isAlone: !this.state.picks[this.state.current]?.isAlone });
  }

  addField(): void {
    if (this.state.picks[this.state.current]) this.updateWithUndo({ ...this.state, current: this.state.picks.length });
  }

  focusNameInput(): void {
    (this.rows[this.state.current] ?? this.rows.at(-1))?.focusName();
  }

  undo(): void {
    this.update(this.history.pop() ?? this.state);
  }

  cancel(): void {
    if (this.state.picks[0]) this.updateWithUndo(EMPTY_LESSON);
  }

  /** Discards all picks and their history. Call this when the page's element ids have changed. */
  reset(): void {
    this.history.length = 0;
    this.update(EMPTY_LESSON);
  }

  /** Repeats the request, because the page or the contract may have changed. */
  refresh(): void {
    if (this.state.picks[0] && !this.isApplying) this.update(this.state);
  }

  apply(): void {
    if (!this.state.picks[0] || this.isApplying) return;
    this.isApplying = true;
    this.show();
    // Send the names that the user has seen, so that the server does not choose others.
    const named = (pick: FieldPick, at: number): FieldPick => ({
      ...pick,
      name: pick.name?.trim() || this.pickMatches?.picks[at]?.name,
    });
    this.actions.post({ type: 'apply', lesson: { ...this.state, picks: this.state.picks.map(named) } });
  }

  setIdle(): void {
    this.isApplying = false;
    this.refresh();
  }

  receive({ serial, alike, taught, problem }: ToPreview & { type: 'lesson' }): void {
    if (serial !== this.requestId) return;
    if (alike) {
      this.pickMatches = alike;
      this.state = {
        ...this.state,
        picks: this.state.picks.map((pick, at) => ({ ...pick, wider: alike.picks[at]!.wider })),
      };
      this.actions.changed();
    } else {
      this.result = taught;
      this.root.ariaBusy = 'false';
      redraw(this.resultView, [taught, problem], () => [
        notesView(taught?.notes.filter(({ tone }) => tone !== 'good') ?? [{ tone: 'bad', text: problem! }]),
        ...fieldsView(taught?.fields ?? [], this.actions.reveal),
        taught && notesView(taught.notes.filter(({ tone }) => tone === 'good')),
        taught && element('p', 'note', taught.effect),
        taught && element('pre', '', taught.rule),
      ]);
    }
    this.show();
  }

  /** Colours the rows. `first` is the colour index of the first pick. */
  colourRows(first: number): void {
    this.rows.forEach((row, at) => row.setColour(first + at));
  }

  private change(change: Partial<FieldPick>, at = this.state.current): void {
    const pick = this.state.picks[at];
    if (pick)
      this.updateWithUndo({ ...this.state, current: at, picks: this.state.picks.with(at, { ...pick, ...change }) });
  }

  private add(pick: FieldPick): void {
    this.updateWithUndo({ ...this.state, picks: [...this.state.picks, pick], current: this.state.picks.length });
  }

  private pickNextLink(): void {
    const picks = [
      ...this.state.picks,
      { examples: [this.pickMatches!.nextLink!], removed: [], wider: 0, use: 'next' } satisfies FieldPick,
    ];
    this.updateWithUndo({ ...this.state, picks, current: picks.length });
  }

  /**
   * Sets what a picked link is for. Following a link adds a new pick, so that the link's text remains a field. Only one
   * pick can be the link to the next page.
   */
  private setLinkUse(at: number, use: FieldPick['use']): void {
    const { picks } = this.state;
    const pick = picks[at]!;
    if (use === 'follow' && !pick.use && this.pickMatches?.picks[at]?.attr !== 'href')
      return this.add({ ...pick, name: undefined, reading: undefined, attr: 'href', use });
    const others = picks.map((other) => (use === 'next' && other.use === use ? { ...other, use: undefined } : other));
    this.updateWithUndo({ ...this.state, current: at, picks: others.with(at, { ...pick, use }) });
  }

  private remove(at: number): void {
    const picks = this.state.picks.toSpliced(at, 1);
    this.updateWithUndo({ ...this.state, picks, current: Math.max(0, picks.length - 1) });
  }

  private updateWithUndo(state: LessonState): void {
    this.history.push(this.state);
    this.update(state);
  }

  private update(state: LessonState): void {
    if (state.picks.length < this.state.picks.length) this.pickMatches = this.result = undefined;
    this.state = state;
    this.requestId++;
    this.root.ariaBusy = 'true';
    if (state.picks[0]) this.actions.post({ type: 'teach', lesson: state, serial: this.requestId });
    else setChildren(this.resultView);
    this.show();
    this.actions.changed();
  }

  /** Updates the panel. Rows are reused, so that a response never takes the focus out of a name input. */
  private show(): void {
    const { picks, current, listName = '', url = '' } = this.state;
    this.root.hidden = picks.length === 0;
    for (const row of this.rows.splice(picks.length)) row.root.remove();
    while (this.rows.length < picks.length)
      this.picks.append(this.rows[this.rows.push(this.rowFor(this.rows.length)) - 1]!.root);
    this.rows.forEach((row, at) =>
      row.show(picks[at]!, this.pickMatches?.picks[at], this.result?.types[at], at === current),
    );
    this.nextPagesOffer.hidden = this.pickMatches?.nextLink === undefined;
    const { list } = this.pickMatches ?? {};
    this.listRow.hidden = !list;
    Object.assign(this.listNameInput, { placeholder: list?.name ?? '', disabled: !list?.isNew });
    if (this.listNameInput.value !== listName) this.listNameInput.value = listName;
    this.urlRow.hidden = !this.pickMatches?.needsUrl;
    if (this.urlInput.value !== url) this.urlInput.value = url;
    const hasResponse = this.root.ariaBusy === 'false';
    this.applyButton.disabled = this.isApplying || (hasResponse && !this.result);
    this.applyButton.textContent =
      hasResponse && this.result?.notes.some(({ tone }) => tone === 'bad') ? 'Apply Anyway' : 'Apply';
    this.hint.textContent = !picks[current]
      ? 'Click the next value.'
      : picks[current].use === 'next'
        ? 'Click another link to use that one.'
        : 'Click a missed one to add it, or a wrong one to remove it.';
  }

  private rowFor(at: number): PickRow {
    const choose = (): void => this.update({ ...this.state, current: at });
    return new PickRow({
      choose,
      rename: (name) =>
        this.update({ ...this.state, picks: this.state.picks.with(at, { ...this.state.picks[at]!, name }) }),
      change: (change) => this.change(change, at),
      widen: (levels) => {
        choose();
        this.widen(levels);
      },
      use: (use) => this.setLinkUse(at, use),
      remove: () => this.remove(at),
    });
  }
}
