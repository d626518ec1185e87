// One row of the "New fields" panel: the controls for a single picked field.
import type { PickMatches, FieldPick, PickType } from '../../../server/protocol';
import { button, element, fill, redraw } from '../dom';
import { colourOf } from './marks';

interface RowActions {
  choose(): void;
  rename(name: string): void;
  change(change: Partial<FieldPick>): void;
  widen(levels: number): void;
  use(use: FieldPick['use']): void;
  remove(): void;
}

const PAGE_LIMITS: [label: string, pages: FieldPick['pages']][] = [
  ['all pages, up to 20', undefined],
  ['all pages, up to 200', { max: 200 }],
  ...[2, 3, 5, 10, 20].map((max): (typeof PAGE_LIMITS)[number] => [`the first ${max} pages`, { max, stop: true }]),
];

export class PickRow {
  readonly root = element('div', 'pick');
  private readonly name = element('input');
  private readonly role = element('span');
  private readonly reads = element('select');
  private readonly type = element('select');
  private readonly pages = element('select');
  private readonly question = element('div', 'bar');
  private readonly tools = element('div', 'bar');
  private readonly count: HTMLButtonElement;
  private readonly wider: HTMLButtonElement;
  private readonly narrower: HTMLButtonElement;
  private readonly alone: HTMLButtonElement;
  private readonly optional: HTMLButtonElement;
  private readonly next: HTMLButtonElement;
  private readonly follow: HTMLButtonElement;

  constructor(private readonly actions: RowActions) {
    const flip = (label: string, title: string, set: (isOn: boolean) => void): HTMLButtonElement => {
      const made = button('tool', label, () => set(made.ariaPressed !== 'true'), title);
      return made;
    };
    this.count = button('chip', '', () => actions.choose(), 'Make clicks go to this field');
    this.wider = button('tool', 'Wider', () => actions.widen(1), 'Left arrow');
    this.narrower = button('tool', 'Narrower', () => actions.widen(-1), 'Right arrow');
    this.alone = flip('Only This', 'Not the ones like it (O)', (isAlone) => actions.change({ isAlone }));
    this.optional = flip('Optional', 'A page or item without it does not fail', (isOptional) =>
      actions.change({ isOptional }),
    );
    this.next = flip('Next Page', "This link leads to the list's next page", (isOn) =>
      actions.use(isOn ? 'next' : undefined),
    );
    this.follow = flip('Follow Link', 'Read values from the page behind each link', (isOn) =>
      actions.use(isOn ? 'follow' : undefined),
    );
    Object.assign(this.name, { ariaLabel: 'Field name', title: 'The name (N)', spellcheck: false });
    this.name.addEventListener('input', () => actions.rename(this.name.value));
    this.name.addEventListener('focus', () => this.root.ariaCurrent === 'false' && actions.choose());
    const onChoice = (select: HTMLSelectElement, label: string, changeOf: () => Partial<FieldPick>): void => {
      Object.assign(select, { ariaLabel: label, title: label });
      select.addEventListener('change', () => actions.change(changeOf()));
    };
    onChoice(this.reads, 'What to read', () => ({ attr: this.reads.value }));
    onChoice(this.type, 'Type', () => ({ reading: this.type.value }));
    onChoice(this.pages, 'Pages to read', () => ({ pages: PAGE_LIMITS[this.pages.selectedIndex]![1] }));
    fill(this.pages, ...PAGE_LIMITS.map(([label]) => new Option(label)));
    const remove = Object.assign(
      button('tool', '✕', () => actions.remove()),
      { ariaLabel: 'Remove this field' },
    );
    fill(this.tools, this.wider, this.narrower, this.alone, this.optional, this.follow, this.next);
    const main = element('div', 'bar', this.name, this.count, this.role, this.reads, this.type, this.pages, remove);
    fill(this.root, main, this.question, this.tools);
  }

  /** Updates the row. The pick's matches and type are undefined until the server has responded. */
  show(
    pick: FieldPick,
    found: PickMatches['picks'][number] | undefined,
    type: PickType | undefined,
    isCurrent: boolean,
  ): void {
    const isNext = pick.use === 'next';
    const { attr = '', attributes = [], matches } = found ?? {};
    const becomesCurrent = isCurrent && this.root.ariaCurrent !== 'true';
    this.root.ariaCurrent = `${isCurrent}`;
    if (this.name.value !== (pick.name ?? '')) this.name.value = pick.name ?? '';
    this.name.placeholder = found?.name ?? '';
    const count = !matches ? '…' : matches.length === 1 ? '1 match' : `${matches.length} matches`;
    this.count.textContent = isNext ? 'Link to the next page' : count;
    this.role.textContent = pick.use === 'follow' ? 'Each link is followed.' : '';
    this.tools.hidden = !isCurrent;
    this.narrower.disabled = pick.wider === 0;
    this.alone.ariaPressed = `${pick.isAlone === true}`;
    this.optional.ariaPressed = `${pick.isOptional === true}`;
    this.next.ariaPressed = `${isNext}`;
    this.follow.ariaPressed = `${pick.use === 'follow'}`;
    for (const control of [this.name, this.wider, this.narrower, this.alone, this.optional]) control.hidden = isNext;
    for (const control of [this.next, this.follow]) control.hidden = !pick.use && !attributes.includes('href');
    this.pages.hidden = !isNext;
    this.pages.selectedIndex = PAGE_LIMITS.findIndex(([, own]) => JSON.stringify(own) === JSON.stringify(pick.pages));
    this.reads.hidden = pick.use !== undefined || attributes.length === 0;
    const labelOf = (name: string): string => (name === 'href' ? 'its link (href)' : `its ${name || 'text'}`);
    redraw(this.reads, attributes, () => ['', ...attributes].map((name) => new Option(labelOf(name), name)));
    this.reads.value = attr;
    this.showType(pick, pick.use ? undefined : type);
    if (becomesCurrent) this.root.scrollIntoView({ block: 'nearest' });
  }

  /** Shows the possible types. If a value could be two different dates or numbers, asks the user until they choose. */
  private showType({ reading }: FieldPick, type: PickType | undefined): void {
    const { readings = [], chosen, sample = '' } = type ?? {};
    redraw(this.type, readings, () =>
      readings.map(
        ({ id, type: name, result }) =>
          new Option(/^(?:text|url)\b/.test(name) ? `as ${name}` : `as ${name}: ${result}`, id),
      ),
    );
    this.type.value = chosen ?? '';
    this.type.hidden = !type;
    const isOpen = !readings.some(({ id }) => id === reading);
    const rivals = isOpen ? readings.filter(({ isRival }) => isRival) : [];
    this.question.hidden = rivals.length === 0;
    redraw(this.question, [sample, rivals], () => [
      element('span', 'warning', `What does "${sample}" mean?`),
      ...rivals.map(({ id, result }) => button('secondary', result, () => this.actions.change({ reading: id }))),
    ]);
  }

  colour(index: number): void {
    this.root.style.setProperty('--colour', colourOf(index));
  }

  focusName(): void {
    this.name.select();
    this.name.focus();
  }
}
