import type { Alike, FieldPick } from '../../../server/protocol';
import { button, element, fill } from '../dom';
import { colourOf } from './marks';

export interface RowActions {
  choose(): void;
  rename(name: string): void;
  change(change: Partial<FieldPick>): void;
  widen(steps: number): void;
  remove(): void;
}

/** The controls of one new field. */
export class PickRow {
  readonly root = element('div', 'bar pick');
  private readonly name = element('input');
  private readonly reads = element('select');
  private readonly count: HTMLButtonElement;
  private readonly narrower: HTMLButtonElement;
  private readonly alone: HTMLButtonElement;

  constructor(actions: RowActions) {
    this.count = button('chip', '', () => actions.choose(), 'Make clicks go to this field');
    this.narrower = button('tool', 'Narrower', () => actions.widen(-1), 'Right arrow');
    this.alone = button(
      'tool',
      'Only This',
      () => actions.change({ isAlone: this.alone.ariaPressed !== 'true' }),
      'Not the ones like it (O)',
    );
    Object.assign(this.name, { ariaLabel: 'Field name', title: 'The name (N)', spellcheck: false });
    this.name.addEventListener('input', () => actions.rename(this.name.value));
    this.name.addEventListener('focus', () => this.root.ariaCurrent === 'false' && actions.choose());
    this.reads.ariaLabel = 'What to read';
    this.reads.addEventListener('change', () => actions.change({ attr: this.reads.value }));
    const remove = Object.assign(
      button('tool', '✕', () => actions.remove()),
      { ariaLabel: 'Remove this field' },
    );
    const wider = button('tool', 'Wider', () => actions.widen(1), 'Left arrow');
    fill(this.root, this.name, this.count, this.reads, wider, this.narrower, this.alone, remove);
  }

  /** Without `found`, the answer is still to come. */
  show(pick: FieldPick, found: Alike['picks'][number] | undefined, isCurrent: boolean): void {
    this.root.ariaCurrent = `${isCurrent}`;
    if (this.name.value !== (pick.name ?? '')) this.name.value = pick.name ?? '';
    this.name.placeholder = found?.name ?? '';
    const count = found?.matches.length;
    this.count.textContent = count === undefined ? '…' : count === 1 ? '1 match' : `${count} matches`;
    this.narrower.disabled = pick.wider === 0;
    this.alone.ariaPressed = `${pick.isAlone === true}`;
    const { attr = '', attributes = [] } = found ?? {};
    fill(this.reads, ...['', ...attributes].map((name) => new Option(name || 'text', name, false, name === attr)));
  }

  colour(index: number): void {
    this.root.style.setProperty('--colour', colourOf(index));
  }

  focusName(): void {
    this.name.select();
    this.name.focus();
  }
}
