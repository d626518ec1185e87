import {
  type Location,
  needsAttention,
  type Note,
  type Preview,
  type PreviewFinding,
  type Verdict,
} from '../../server/protocol';
import { button, element, redraw } from './dom';
import type { FromPreview, Post } from './messages';

const MAX_FINDINGS = 100;
const TONES = { good: 'passes', bad: 'error', neutral: 'information' };
const EXPECTATION_LABELS = { none: '', met: 'as expected', differs: 'differs from its expectation' };

/** Fills the bar above the preview: the verdict, its contract, the parser and the encoding. */
export function showVerdict(bar: HTMLElement, preview: Preview, post: Post): void {
  const { verdict, otherVerdicts, isClaimed, contracts, parser, encoding } = preview;
  redraw(bar, [verdict, otherVerdicts, isClaimed, contracts, parser, encoding], () => verdictView(preview, post));
}

function verdictView(preview: Preview, post: Post): HTMLElement[] {
  const { verdict, otherVerdicts, isClaimed, contracts, parser, encoding } = preview;
  const { contract, status, passes, expectation } = verdict;
  const commandButton = (label: string, command: (FromPreview & { type: 'command' })['command']): HTMLElement =>
    button('link', label, () => post({ type: 'command', command }));
  const choices = isClaimed ? contracts : [{ uri: '', name: 'no contract' }, ...contracts];
  const chooser = element(
    'select',
    '',
    ...choices.map(({ uri, name }) => new Option(name, uri, false, uri === contract?.uri)),
  );
  chooser.ariaLabel = 'Contract';
  chooser.addEventListener('change', () => post({ type: 'choose', contract: chooser.value }));
  const parts = [
    Object.assign(element('span', `verdict ${passes ? 'passes' : 'fails'}`, status), { role: 'status' }),
    expectation !== 'none' &&
      element('span', expectation === 'met' ? 'note' : 'warning', EXPECTATION_LABELS[expectation]),
    choices.length > 1 && chooser,
    contract
      ? button(
          'link',
          choices.length > 1 ? 'Open' : contract.name,
          () => post({ type: 'openContract' }),
          'Open the contract',
        )
      : choices.length === 1 && element('span', 'note', 'no contract'),
    ...otherVerdicts.filter(needsAttention).map((other) => otherVerdictButton(other, post)),
    parser && Object.assign(element('span', 'note', `${parser.name} parser`), { title: parser.reason }),
    encoding !== undefined && element('span', 'note', encoding),
    element(
      'span',
      'bar actions',
      !contract && commandButton('Create Contract', 'createContract'),
      contract && !passes && status !== 'unchecked' && commandButton('Explain', 'explain'),
      contract && expectation !== 'met' && status !== 'unchecked' && commandButton('Generate Test', 'generateTest'),
    ),
  ];
  return parts.filter((part) => part instanceof HTMLElement);
}

function otherVerdictButton({ contract, status, passes }: Verdict, post: Post): HTMLElement {
  const label = `${contract!.name}: ${passes ? EXPECTATION_LABELS.differs : status}`;
  const choose = (): void => post({ type: 'choose', contract: contract!.uri });
  return button('verdict fails', label, choose, 'Another contract claims this page too. Show the page under it');
}

export function findingsView(findings: PreviewFinding[], uri: string, post: Post): HTMLElement[] {
  const reveal = (location: Location) => () => post({ type: 'reveal', location });
  const items = findings
    .slice(0, MAX_FINDINGS)
    .map(({ severity, message, range, rule, code, elsewhere }) =>
      element(
        'li',
        `finding ${severity}`,
        button('plain', message, reveal(elsewhere ?? { uri, range }), code),
        rule && button('link', rule.name, reveal(rule.location), 'Go to the rule'),
      ),
    );
  const more = findings.length - items.length;
  return more > 0 ? [...items, element('li', 'note', `and ${more} more`)] : items;
}

export function notesView(notes: readonly Note[]): HTMLElement {
  return element('ul', 'notes', ...notes.map(({ tone, text }) => element('li', `finding ${TONES[tone]}`, text)));
}
