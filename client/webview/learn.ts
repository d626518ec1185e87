import type { Note } from '../../server/protocol';
import { button, element, setChildren } from './dom';
import type { Post } from './messages';
import { notesView } from './summary';

/** The form for pasting example values. VS Code's own input box would lose their line breaks. */
export class LearnForm {
  readonly root = element('section', 'learn');
  private readonly valuesInput = element('textarea');
  private readonly notes = element('div');
  private readonly learnButton = button('primary', 'Learn', () => this.learn(), 'Ctrl+Enter');

  constructor(private readonly post: Post) {
    const placeholder =
      'name,price\nSmall,4.50\nLarge,18\n\nor { "title": "Plans", "plans": [{ "name": "Small" }, "..."] }';
    Object.assign(this.valuesInput, { rows: 6, placeholder, ariaLabel: 'Values', spellcheck: false });
    this.valuesInput.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
      if (key === 'Enter' && (ctrlKey || metaKey)) this.learn();
    });
    this.notes.role = 'log';
    const close = button('secondary', 'Close', () => (this.root.hidden = true));
    const advice = element(
      'p',
      'note',
      'Paste some of the values that this page should give: JSON, or CSV with a header row.',
    );
    setChildren(this.root, advice, this.valuesInput, element('div', 'bar', this.learnButton, close), this.notes);
    this.root.hidden = true;
  }

  open(): void {
    this.root.hidden = false;
    this.valuesInput.focus();
  }

  show(notes: readonly Note[], offersRest = false): void {
    const learnRest = button(
      'primary',
      'Learn the Rest',
      () => this.learn(true),
      'Without the fields that are named here',
    );
    setChildren(this.notes, notesView(notes), offersRest && learnRest);
  }

  /** Clears the form when the preview switches to another page. */
  reset(): void {
    this.valuesInput.value = '';
    this.show([]);
  }

  setIdle(): void {
    this.learnButton.disabled = false;
  }

  private learn(isPartial = false): void {
    if (this.learnButton.disabled) return;
    this.learnButton.disabled = true;
    this.show([]);
    this.post({ type: 'learn', values: this.valuesInput.value, isPartial });
  }
}
