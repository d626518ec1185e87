// Teaching by clicks: the picks so far, and the panel that shows what they would add to the contract.
import type { Alike, Lesson, FieldPick, Range, Taught } from '../../../server/protocol';
import { button, element, fill, refill } from '../dom';
import { fieldsView } from '../fields';
import type { Post, ToPreview } from '../messages';
import { notesView } from '../summary';
import { PickRow } from './pick-row';

export interface LessonActions {
  post: Post;
  reveal(this: void, range: Range): void;
  /** The matches have changed. */
  changed(): void;
  /** Gives the keyboard back to the page. */
  leave(): void;
}

/** `current` is the pick that clicks go to. One past the last, the next click starts a field. */
type Step = Lesson & { current: number };

const EMPTY: Step = { picks: [], current: 0 };

export class LessonPanel {
  readonly root = element('section', 'lesson');
  alike: Alike | undefined;
  private step = EMPTY;
  private readonly history: Step[] = [];
  /** Counts the questions, so that the answer to an earlier one is dropped. */
  private serial = 0;
  private isApplying = false;
  private taught: Taught | undefined;
  private readonly rows: PickRow[] = [];
  private readonly picks = element('div', 'picks');
  private readonly listName = element('input');
  private readonly list = element('label', 'bar');
  private readonly outcome = element('div', 'outcome');
  private readonly hint = element('span', 'note');
  private readonly applier = button('primary', 'Apply', () => this.apply(), 'Add it to the contract (Ctrl+Enter)');

  constructor(private readonly actions: LessonActions) {
    Object.assign(this.root, { ariaLabel: 'New fields', hidden: true });
    this.hint.ariaLive = 'polite';
    this.listName.ariaLabel = 'List name';
    this.listName.addEventListener('input', () => this.ask({ ...this.step, listName: this.listName.value }));
    this.root.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) this.apply();
      else if (event.key === 'Escape' || (event.key === 'Enter' && event.target instanceof HTMLInputElement))
        actions.leave();
    });
    const thenLeave = (action: () => void) => (): void => {
      action();
      actions.leave();
    };
    const buttons = element(
      'div',
      'bar',
      this.applier,
      button(
        'secondary',
        'Add Field',
        thenLeave(() => this.addField()),
        'The next click starts another field (+)',
      ),
      button(
        'secondary',
        'Undo',
        thenLeave(() => this.undo()),
        'Backspace',
      ),
      button(
        'secondary',
        'Cancel',
        thenLeave(() => this.cancel()),
        'Escape',
      ),
      this.hint,
    );
    fill(this.list, 'List', this.listName);
    fill(this.root, element('div', 'choices', this.list, this.picks, buttons), this.outcome);
  }

  /** The matches of the pick that clicks go to. */
  get matches(): number[] {
    return this.alike?.picks[this.step.current]?.matches ?? [];
  }

  /** `match` is the match that the clicked element lies in, if it lies in one. */
  click(id: number, match: number | undefined, isInMatch: (example: number) => boolean): void {
    const { picks, current } = this.step;
    const pick = picks[current];
    if (!pick) return this.go({ ...this.step, picks: [...picks, { examples: [id], removed: [], wider: 0 }] });
    if (match === undefined) return this.change({ examples: [...pick.examples, id], isAlone: false });
    const [first, ...others] = pick.examples.filter((example) => !isInMatch(example));
    const example = first ?? this.matches.find((other) => other !== match);
    if (example === undefined) return this.remove(current);
    // Another match stands in for the only example, and is already as wide as that was made.
    this.change({
      examples: [example, ...others],
      removed: [...pick.removed, match],
      wider: first === undefined ? 0 : pick.wider,
    });
  }

  widen(steps: number): void {
    const pick = this.step.picks[this.step.current];
    if (pick && pick.wider + steps >= 0) this.change({ wider: pick.wider + steps, removed: [], attr: undefined });
  }

  toggleAlone(): void {
    this.change({ isAlone: !this.step.picks[this.step.current]?.isAlone });
  }

  addField(): void {
    if (this.step.picks[this.step.current]) this.go({ ...this.step, current: this.step.picks.length });
  }

  rename(): void {
    (this.rows[this.step.current] ?? this.rows.at(-1))?.focusName();
  }

  undo(): void {
    this.ask(this.history.pop() ?? this.step);
  }

  cancel(): void {
    if (this.step.picks[0]) this.go(EMPTY);
  }

  /** For when the elements are no longer those that were clicked. */
  reset(): void {
    this.history.length = 0;
    this.ask(EMPTY);
  }

  /** The page or the contract may have changed. */
  askAgain(): void {
    if (this.step.picks[0] && !this.isApplying) this.ask(this.step);
  }

  apply(): void {
    if (!this.step.picks[0] || this.isApplying) return;
    this.isApplying = true;
    this.show();
    // Under the names that the user has seen.
    const named = (pick: FieldPick, at: number): FieldPick => ({
      ...pick,
      name: pick.name?.trim() || this.alike?.picks[at]?.name,
    });
    this.actions.post({ type: 'apply', lesson: { ...this.step, picks: this.step.picks.map(named) } });
  }

  setIdle(): void {
    this.isApplying = false;
    this.askAgain();
  }

  receive({ serial, alike, taught, problem }: ToPreview & { type: 'lesson' }): void {
    if (serial !== this.serial) return;
    if (alike) {
      this.alike = alike;
      this.step = {
        ...this.step,
        picks: this.step.picks.map((pick, at) => ({ ...pick, wider: alike.picks[at]!.wider })),
      };
      this.actions.changed();
    } else {
      this.taught = taught;
      this.root.ariaBusy = 'false';
      refill(
        this.outcome,
        notesView(taught?.notes ?? [{ tone: 'bad', text: problem! }]),
        taught && element('pre', '', taught.rule),
        ...fieldsView(taught?.fields ?? [], this.actions.reveal),
      );
    }
    this.show();
  }

  /** `first` is the index of the first pick's colour. */
  colour(first: number): void {
    this.rows.forEach((row, at) => row.colour(first + at));
  }

  private change(change: Partial<FieldPick>, at = this.step.current): void {
    const pick = this.step.picks[at];
    if (pick) this.go({ ...this.step, current: at, picks: this.step.picks.with(at, { ...pick, ...change }) });
  }

  private remove(at: number): void {
    const picks = this.step.picks.toSpliced(at, 1);
    this.go({ ...this.step, picks, current: Math.max(0, picks.length - 1) });
  }

  private go(step: Step): void {
    this.history.push(this.step);
    this.ask(step);
  }

  private ask(step: Step): void {
    if (step.picks.length < this.step.picks.length) this.alike = undefined;
    this.step = step;
    this.serial++;
    this.root.ariaBusy = 'true';
    if (step.picks[0]) this.actions.post({ type: 'teach', lesson: step, serial: this.serial });
    else fill(this.outcome);
    this.show();
    this.actions.changed();
  }

  /** The rows stay, so that an answer never takes the keyboard out of a name. */
  private show(): void {
    const { picks, current, listName = '' } = this.step;
    this.root.hidden = picks.length === 0;
    for (const row of this.rows.splice(picks.length)) row.root.remove();
    while (this.rows.length < picks.length)
      this.picks.append(this.rows[this.rows.push(this.rowFor(this.rows.length)) - 1]!.root);
    this.rows.forEach((row, at) => row.show(picks[at]!, this.alike?.picks[at], at === current));
    const { list } = this.alike ?? {};
    this.list.hidden = !list;
    Object.assign(this.listName, { placeholder: list?.name ?? '', disabled: !list?.isNew });
    if (this.listName.value !== listName) this.listName.value = listName;
    const isAnswered = this.root.ariaBusy === 'false';
    this.applier.disabled = this.isApplying || (isAnswered && !this.taught);
    this.applier.textContent =
      isAnswered && this.taught?.notes.some(({ tone }) => tone === 'bad') ? 'Apply Anyway' : 'Apply';
    this.hint.textContent = picks[current]
      ? 'Click a missed one to add it, or a wrong one to remove it.'
      : 'Click the next value.';
  }

  private rowFor(at: number): PickRow {
    const choose = (): void => this.ask({ ...this.step, current: at });
    return new PickRow({
      choose,
      rename: (name) => this.ask({ ...this.step, picks: this.step.picks.with(at, { ...this.step.picks[at]!, name }) }),
      change: (change) => this.change(change, at),
      widen: (steps) => {
        choose();
        this.widen(steps);
      },
      remove: () => this.remove(at),
    });
  }
}
