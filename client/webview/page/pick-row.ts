// One row of the "New fields" panel: the controls for a single picked field.
import type { PickMatches, FieldPick, PickType } from '../../../server/protocol';
import { button, element, setChildren, redraw } from '../dom';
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
  private readonly nameInput = element('input');
  private readonly followNote = element('span');
  private readonly attributeSelect = element('select');
  private readonly typeSelect = element('select');
  private readonly pageLimitSelect = element('select');
  private readonly question = element('div', 'bar');
  private readonly tools = element('div', 'bar');
  private readonly count: HTMLButtonElement;
  private readonly wider: HTMLButtonElement;
  private readonly narrower: HTMLButtonElement;
  private readonly onlyThisButton: HTMLButtonElement;
  private readonly optional: HTMLButtonElement;
  private readonly next: HTMLButtonElement;
  private readonly follow: HTMLButtonElement;

  constructor(private readonly actions: RowActions) {
    const toggleTool = (label: string, title: string, set: (isOn: boolean) => void): HTMLButtonElement => {
      const made = button('tool', label, () => set(made.ariaPressed !== 'true'), title);
      return made;
    };
    this.count = button('chip', '', () => actions.choose(), 'Make clicks go to this field');
    this.wider = button('tool', 'Wider', () => actions.widen(1), 'Left arrow');
    this.narrower = button('tool', 'Narrower', () => actions.widen(-1), 'Right arrow');
    this.onlyThisButton = toggleTool('Only This', 'Not the ones like it (O)', (isAlone) => actions.change({ isAlone }));
    this.optional = toggleTool('Optional', 'A page or item without it does not fail', (isOptional) =>
      actions.change({ isOptional }),
    );
    this.next = toggleTool('Next Page', "This link leads to the list's next page", (isOn) =>
      actions.use(isOn ? 'next' : undefined),
    );
    this.follow = toggleTool('Follow Link', 'Read values from the page behind each link', (isOn) =>
      actions.use(isOn ? 'follow' : undefined),
    );
    Object.assign(this.nameInput, { ariaLabel: 'Field name', title: 'The name (N)', spellcheck: false });
    this.nameInput.addEventListener('input', () => actions.rename(this.nameInput.value));
    this.nameInput.addEventListener('focus', () => this.root.ariaCurrent === 'false' && actions.choose());
    const onChoice = (select: HTMLSelectElement, label: string, changeOf: () => Partial<FieldPick>): void => {
      Object.assign(select, { ariaLabel: label, title: label });
      select.addEventListener('change', () => actions.change(changeOf()));
    };
    onChoice(this.attributeSelect, 'What to read', () => ({ attr: this.attributeSelect.value }));
    onChoice(this.typeSelect, 'Type', () => ({ reading: this.typeSelect.value }));
    onChoice(this.pageLimitSelect, 'Pages to read', () => ({
      pages: PAGE_LIMITS[this.pageLimitSelect.selectedIndex]![1],
    }));
    setChildren(this.pageLimitSelect, ...PAGE_LIMITS.map(([label]) => new Option(label)));
    const remove = Object.assign(
      button('tool', '✕', () => actions.remove()),
      { ariaLabel: 'Remove this field' },
    );
    setChildren(this.tools, this.wider, this.narrower, this.onlyThisButton, this.optional, this.follow, this.next);
    const main = element(
      'div',
      'bar',
      this.nameInput,
      this.count,
      this.followNote,
      this.attributeSelect,
      this.typeSelect,
      this.pageLimitSelect,
      remove,
    );
    setChildren(this.root, main, this.question, this.tools);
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
    if (this.nameInput.value !== (pick.name ?? '')) this.nameInput.value = pick.name ?? '';
    this.nameInput.placeholder = found?.name ?? '';
    const count = !matches ? '…' : matches.length === 1 ? '1 match' : `${matches.length} matches`;
    this.count.textContent = isNext ? 'Link to the next page' : count;
    this.followNote.textContent = pick.use === 'follow' ? 'Each link is followed.' : '';
    this.tools.hidden = !isCurrent;
    this.narrower.disabled = pick.wider === 0;
    this.onlyThisButton.ariaPressed = `${pick.isAlone === true}`;
    this.optional.ariaPressed = `${pick.isOptional === true}`;
    this.next.ariaPressed = `${isNext}`;
    this.follow.ariaPressed = `${pick.use === 'follow'}`;
    for (const control of [this.nameInput, this.wider, this.narrower, this.onlyThisButton, this.optional])
      control.hidden = isNext;
    for (const control of [this.next, this.follow]) control.hidden = !pick.use && !attributes.includes('href');
    this.pageLimitSelect.hidden = !isNext;
    this.pageLimitSelect.selectedIndex = PAGE_LIMITS.findIndex(
      ([, own]) => JSON.stringify(own) === JSON.stringify(pick.pages),
    );
    this.attributeSelect.hidden = pick.use !== undefined || attributes.length === 0;
    const labelOf = (name: string): string => (name === 'href' ? 'its link (href)' : `its ${name || 'text'}`);
    redraw(this.attributeSelect, attributes, () => ['', ...attributes].map((name) => new Option(labelOf(name), name)));
    this.attributeSelect.value = attr;
    this.showType(pick, pick.use ? undefined : type);
    if (becomesCurrent) this.root.scrollIntoView({ block: 'nearest' });
  }

  /** Shows the possible types. If a value could be two different dates or numbers, asks the user until they choose. */
  private showType({ reading }: FieldPick, type: PickType | undefined): void {
    const { readings = [], chosen, sample = '' } = type ?? {};
    redraw(this.typeSelect, readings, () =>
      readings.map(
        ({ id, type: name, result }) =>
          new Option(/^(?:text|url)\b/.test(name) ? `as ${name}` : `as ${name}: ${result}`, id),
      ),
    );
    this.typeSelect.value = chosen ?? '';
    this.typeSelect.hidden = !type;
    const isUndecided = !readings.some(({ id }) => id === reading);
    const rivals = isUndecided ? readings.filter(({ isRival }) => isRival) : [];
    this.question.hidden = rivals.length === 0;
    redraw(this.question, [sample, rivals], () => [
      element('span', 'warning', `What does "${sample}" mean?`),
      ...rivals.map(({ id, result }) => button('secondary', result, () => this.actions.change({ reading: id }))),
    ]);
  }

  setColour(index: number): void {
    this.root.style.setProperty('--colour', colourOf(index));
  }

  focusName(): void {
    this.nameInput.select();
    this.nameInput.focus();
  }
}
