// The preview's webview: the verdict and findings above the page, its text or its fields.
import './preview.css';
import type { Preview, Range } from '../../server/protocol';
import { button, connectToHost, element, setChildren, redraw, toggleButton } from './dom';
import { fieldsView } from './fields';
import { LearnForm } from './learn';
import { TextTab, type TextViewState } from './lines';
import type { FromPreview, PreviewState, RevealOptions, ToPreview, View } from './messages';
import { type PageScrollPosition, PageTab } from './page/page';
import { findingsView, showVerdict } from './summary';

/** The scroll position and selection in each tab, for one page. */
interface TabPositions {
  page?: PageScrollPosition;
  text?: TextViewState;
  fields?: [left: number, top: number];
}

interface State extends PreviewState {
  view: View;
  isPlain: boolean;
  isWide: boolean;
  places: Record<string, TabPositions>;
}

const MAX_REMEMBERED_PAGES = 50;

const host = connectToHost<FromPreview, State>();
const post = host.postMessage;
let state: State = {
  uri: '',
  chosen: {},
  showSkipped: false,
  view: 'text',
  isPlain: false,
  isWide: false,
  places: {},
  ...host.getState(),
};
let preview: Preview | null = null;
let isTrusted = false;
/**
 * Identifies the tab, options and page that are shown. It is undefined while the tab is empty, so that an empty tab
 * does not overwrite the saved scroll position.
 */
let shownContentKey: string | undefined;

const lines = new TextTab({
  reveal: (range, takesFocus) => reveal(range, { takesFocus }),
  propose: (selection) => post({ type: 'propose', selection }),
  moved: () => isShowingContent('text') && savePosition({ text: lines.viewState }),
});
const page = new PageTab({
  post,
  reveal: (range, ifVisible) => reveal(range, { ifVisible }),
  scrolled: (place) => savePosition({ page: place }),
});
const learnForm = new LearnForm(post);
const [verdict, tools, findings] = [element('div', 'bar'), element('div', 'bar tools'), element('ul', 'findings')];
const [fields, footnote] = [element('div', 'fields'), element('p', 'note')];
const progress = Object.assign(element('div', 'progress'), { role: 'progressbar', ariaLabel: 'Checking the page' });
const main = element('main', '', footnote, learnForm.root, page.root, lines.root, fields);

/** Selects a range in the editor. The range is in the previewed page, unless `uri` names another page. */
function reveal(range: Range, { uri = state.uri, ...options }: RevealOptions & { uri?: string }): void {
  post({ type: 'reveal', location: { uri, range }, ...options });
}

function updateState(change: Partial<State>): void {
  host.setState((state = { ...state, ...change }));
}

function savePosition(change: TabPositions): void {
  const others = Object.entries(state.places).filter(([uri]) => uri !== state.uri);
  const own = { ...state.places[state.uri], ...change };
  updateState({ places: Object.fromEntries([...others.slice(-MAX_REMEMBERED_PAGES), [state.uri, own]]) });
}

function isShowingContent(view: View): boolean {
  return state.view === view && shownContentKey !== undefined;
}

function switchTo(view: View): void {
  updateState({ view });
  post({ type: 'view', view });
  showContent();
}

/** Focuses the content of the active tab, or `main` until there is content. */
function focusContent(): void {
  if (state.view === 'page' && !page.root.hidden) return page.focus();
  const content = { page: undefined, text: lines.root, fields: fields.querySelector<HTMLElement>('.tables') };
  (content[state.view] ?? main).focus({ preventScroll: true });
}

function toolsOf(view: View): (HTMLElement | false)[] {
  switch (view) {
    case 'page': {
      const option = (label: string, key: 'isPlain' | 'isWide', title: string): HTMLElement => {
        const flip = (): void => {
          updateState({ [key]: !state[key] });
          showContent();
        };
        return toggleButton('tool', label, state[key], flip, title);
      };
      return [
        option('Desktop Width', 'isWide', 'Laid out as in a wide window, and zoomed to fit'),
        option('Plain Styles', 'isPlain', "Without the page's own styles, and with all that it hides"),
      ];
    }
    case 'text':
      return [
        toggleButton('tool', 'Show Skipped', state.showSkipped, () =>
          post({ type: 'showSkipped', isOn: !state.showSkipped }),
        ),
        button('tool', 'Add Rule…', () => lines.propose(), 'Make a rule from the selected text or line (.)'),
      ];
    case 'fields':
      return [
        button('tool', 'Learn from Values…', () => learnForm.open()),
        button('tool', 'Copy as JSON', () => post({ type: 'copyJson' })),
      ];
  }
}

function showContent(): void {
  const hadFocus = document.hasFocus() && main.contains(document.activeElement);
  const { view, uri, isPlain, isWide, showSkipped } = state;
  const tab = (label: string, own: View): HTMLElement => toggleButton('tab', label, view === own, () => switchTo(own));
  redraw(tools, [view, isPlain, isWide, showSkipped], () => [
    tab('Page', 'page'),
    tab('Text', 'text'),
    tab('Fields', 'fields'),
    element('span', 'spacer'),
    ...toolsOf(view),
  ]);
  lines.root.hidden = view !== 'text';
  fields.hidden = view !== 'fields';
  learnForm.root.hidden ||= view !== 'fields';
  page.root.hidden = view !== 'page' || !preview?.page || preview.isJson;
  setChildren(footnote, preview ? footnoteOf(preview) : '');

  const place = state.places[uri] ?? {};
  const hasContent = { page: preview?.page, text: preview?.lines[0], fields: preview?.fields[0] }[view] !== undefined;
  const content = hasContent ? `${view} ${showSkipped} ${uri}` : undefined;
  const isNewContent = content !== undefined && content !== shownContentKey;
  shownContentKey = content;
  if (view === 'text') {
    lines.show(preview?.lines ?? []);
    if (isNewContent) lines.viewState = place.text ?? {};
  } else if (view === 'fields') {
    const values = preview?.fields ?? [];
    redraw(fields, values, () => fieldsView(values, (range, other) => reveal(range, { uri: other })));
    if (isNewContent) fields.scrollTo(...(place.fields ?? [0, 0]));
  } else if (preview?.page)
    page.show({
      uri,
      view: preview.page,
      findings: preview.findings.filter(({ elsewhere }) => !elsewhere),
      isPlain,
      isWide,
      isTrusted,
      place: place.page,
    });
  const focused = document.activeElement!;
  if (hadFocus && (focused === main || focused === document.body || !focused.checkVisibility())) focusContent();
}

function footnoteOf({ verdict: { status }, fields: all, lines: shown, lineCount, parser, isJson }: Preview): string {
  if (status === 'unchecked') return 'This page is unchecked, as its contract is invalid.';
  if (state.view === 'page' && isJson) return 'JSON cannot be clicked. Use Learn from Values… under Fields.';
  if (state.view === 'page') return parser ? '' : 'The page cannot be read, so it is not drawn.';
  if (state.view === 'fields') {
    if (all.length > 0) return '';
    if (status !== 'ok') return 'No field was read.';
    return `No fields. To add one, ${isJson ? 'paste its values' : 'click a value under Page'}.`;
  }
  const last = shown.findLast(({ number }) => number)?.number ?? 0;
  return lineCount === 0 ? 'No text.' : last < lineCount ? `The first ${last} of ${lineCount} lines are shown.` : '';
}

/**
 * Shows progress until the next preview arrives. The previous page's result is cleared, so it is not mistaken for the
 * new page's.
 */
function showBusy(isOtherPage: boolean): void {
  document.body.ariaBusy = 'true';
  progress.hidden = false;
  if (!isOtherPage) return;
  main.classList.add('outdated');
  setChildren(verdict, element('span', 'note', 'Checking…'));
  setChildren(findings);
}

function showPreview(message: ToPreview & { type: 'preview' }): void {
  document.body.ariaBusy = 'false';
  progress.hidden = true;
  main.classList.remove('outdated');
  if (message.state.uri !== state.uri) {
    page.reset();
    learnForm.reset();
  }
  updateState(message.state);
  ({ preview, isTrusted } = message);
  page.storeDrawing(preview?.page?.drawing);
  if (preview) showVerdict(verdict, preview, post);
  else setChildren(verdict, element('span', 'note', message.problem ?? 'The page is gone.'));
  const found = preview?.findings ?? [];
  redraw(findings, [found, state.uri], () => findingsView(found, state.uri, post));
  showContent();
}

function receive(message: ToPreview): void {
  switch (message.type) {
    case 'preview':
      return showPreview(message);
    case 'busy':
      return showBusy(message.isOtherPage);
    case 'cursor':
      page.highlight([
        { start: message.position, end: { ...message.position, character: message.position.character + 1 } },
      ]);
      if (!isShowingContent('text'))
        return savePosition({ text: { top: message.position, current: message.position } });
      lines.selectAtSource(message.position);
      return savePosition({ text: lines.viewState });
    case 'matches':
      return page.highlight(message.ranges);
    case 'spotlight':
      if (message.spotlight && state.view !== 'page') switchTo('page');
      return page.showSpotlight(message.spotlight);
    case 'lesson':
      return page.lesson.receive(message);
    case 'applied':
      return page.lesson.reset();
    case 'learn':
      switchTo('fields');
      return learnForm.open();
    case 'point':
      return switchTo('page');
    case 'learned':
      return learnForm.show(message.notes, message.offersRest);
    case 'idle':
      learnForm.setIdle();
      return page.lesson.setIdle();
  }
}

function decompressMessage(bytes: Uint8Array<ArrayBuffer>): Promise<ToPreview> {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'))).json();
}

/** Chains the messages, so that they stay in order while a compressed message is unpacked. */
let messageQueue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<ToPreview | Uint8Array<ArrayBuffer>>) => {
  messageQueue = messageQueue
    .then(async () => receive('type' in data ? data : await decompressMessage(data)))
    .catch(reportError);
});
fields.addEventListener(
  'scroll',
  () => isShowingContent('fields') && savePosition({ fields: [fields.scrollLeft, fields.scrollTop] }),
);
addEventListener('focus', () => document.activeElement === document.body && focusContent());
tools.addEventListener('mousedown', (event) => {
  // Preventing the default keeps the text selection that a tool acts on. It also leaves the focus in the editor, where
  // the next keys would be typed into the page, so move the focus explicitly.
  event.preventDefault();
  focusContent();
});
main.tabIndex = fields.tabIndex = -1;
findings.ariaLabel = 'Findings';
page.root.hidden = true;
document.body.append(element('header', '', verdict, findings, tools, progress), main);
showBusy(true);
post({ type: 'ready', view: state.view });
