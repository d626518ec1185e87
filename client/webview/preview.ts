// The preview's page: the verdict and findings above the text or the fields.
import './preview.css';
import type { Preview, Range } from '../../server/protocol';
import { button, connect, element, fill, refill } from './dom';
import { fieldsView } from './fields';
import { Lines } from './lines';
import type { FromPreview, PreviewState, ToPreview } from './messages';
import { findingsView, verdictView } from './summary';

type View = 'text' | 'fields';

const host = connect<FromPreview, PreviewState & { view: View; scroll: number }>();
const post = host.postMessage;
let state = host.getState() ?? { uri: '', showSkipped: false, view: 'text', scroll: 0 };
let preview: Preview | null = null;

const reveal = (range: Range, takesFocus = false): void =>
  post({ type: 'reveal', location: { uri: state.uri, range }, takesFocus });
const lines = new Lines({ reveal, propose: (picked) => post({ type: 'propose', picked }) });
const [verdict, tools, findings] = [element('div', 'bar'), element('div', 'bar tools'), element('ul', 'findings')];
const [fields, footnote] = [element('div', 'fields'), element('p', 'note')];
const content = element('main', '', lines.root, fields, footnote);

function remember(change: Partial<typeof state>): void {
  host.setState((state = { ...state, ...change }));
}

function toggle(label: string, isOn: boolean, onClick: () => void, className = 'tab'): HTMLElement {
  return Object.assign(button(className, label, onClick), { ariaPressed: `${isOn}` });
}

function showContent(): void {
  const isText = state.view === 'text';
  const tab = (label: string, view: View): HTMLElement =>
    toggle(label, state.view === view, () => {
      remember({ view });
      showContent();
      content.scrollTop = 0;
      lines.showCurrent();
    });
  const choice = { showSkipped: !state.showSkipped };
  refill(
    tools,
    tab('Text', 'text'),
    tab('Fields', 'fields'),
    element('span', 'spacer'),
    isText && toggle('Show Skipped', state.showSkipped, () => post({ type: 'choose', choice }), 'tool'),
    isText && button('tool', 'Add Rule…', () => lines.propose(), 'Make a rule from the selected text or line (.)'),
    !isText && button('tool', 'Copy as JSON', () => post({ type: 'copyJson' })),
  );
  [lines.root.hidden, fields.hidden] = [!isText, isText];
  if (isText) lines.show(preview?.lines ?? []);
  else refill(fields, ...fieldsView(preview?.fields ?? [], reveal));
  fill(footnote, preview ? footnoteOf(preview) : '');
}

function footnoteOf({ fields: all, lines: shown, lineCount }: Preview): string {
  if (state.view === 'fields')
    return all.length > 0 ? '' : 'No fields. To add one, pick a line under Text and choose Add Rule.';
  const last = shown.findLast(({ number }) => number)?.number ?? 0;
  return lineCount === 0 ? 'No text.' : last < lineCount ? `The first ${last} of ${lineCount} lines are shown.` : '';
}

addEventListener('message', ({ data }: MessageEvent<ToPreview>) => {
  if (data.type === 'cursor') return lines.follow(data.position);
  const scroll = data.state.uri !== state.uri ? 0 : preview ? undefined : state.scroll;
  if (data.state.uri !== state.uri) lines.show([]);
  remember({ contract: undefined, ...data.state });
  preview = data.preview;
  refill(
    verdict,
    ...(preview ? verdictView(preview, post) : [element('span', 'note', data.problem ?? 'The page is gone.')]),
  );
  refill(findings, ...findingsView(preview?.findings ?? [], state.uri, post));
  showContent();
  if (scroll !== undefined) content.scrollTop = scroll;
});
content.addEventListener('scrollend', () => remember({ scroll: content.scrollTop }));
addEventListener('focus', () => document.activeElement === document.body && lines.root.focus({ preventScroll: true }));
// Pressing a button must not clear the selected text that it acts on.
tools.addEventListener('mousedown', (event) => event.preventDefault());
findings.ariaLabel = 'Findings';
document.body.append(element('header', '', verdict, findings, tools), content);
post({ type: 'ready' });
