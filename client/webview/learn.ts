import type { Note } from '../../server/protocol';
import { button, element, fill } from './dom';
import type { Post } from './messages';
import { notesView } from './summary';

/** The form for pasting example values. VS Code's own input box would lose their line breaks. */
export class LearnForm {
  readonly root = element('section', 'learn');
  private readonly values = element('textarea');
  private readonly notes = element('div');
  private readonly start = button('primary', 'Learn', () => this.learn(), 'Ctrl+Enter');

  constructor(private readonly post: Post) {
    const placeholder =
      'name,price\nSmall,4.50\nLarge,18\n\nor { "title": "Plans", "plans": [{ "name": "Small" }, "..."] }';
    Object.assign(this.values, { rows: 6, placeholder, ariaLabel: 'Values', spellcheck: false });
    this.values.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
      if (key === 'Enter' && (ctrlKey || metaKey)) this.learn();
    });
    this.notes.role = 'log';
    const close = button('secondary', 'Close', () => (this.root.hidden = true));
    const advice = element(
      'p',
      'note',
      'Paste some of the values that this page should give: JSON, or CSV with a header row.',
    );
    fill(this.root, advice, this.values, element('div', 'bar', this.start, close), this.notes);
    this.root.hidden = true;
  }

  open(): void {
    this.root.hidden = false;
    this.values.focus();
  }

  show(notes: readonly Note[], offersRest = false): void {
    const learnRest = button(
      'primary',
      'Learn the Rest',
      () => this.learn(true),
      'Without the fields that are named here',
    );
    fill(this.notes, notesView(notes), offersRest && learnRest);
  }

  /** Clears the form when the preview switches to another page. */
  reset(): void {
    this.values.value = '';
    this.show([]);
  }

  setIdle(): void {
    this.start.disabled = false;
  }

  private learn(isPartial = false): void {
    if (this.start.disabled) return;
    this.start.disabled = true;
    this.show([]);
    this.post({ type: 'learn', values: this.values.value, isPartial });
  }
}
