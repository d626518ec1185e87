// The webview that renders a report.
import './report.css';
import type { ReportItem } from '../../server/protocol';
import { button, connectToHost, element, redraw } from './dom';
import type { FromReport, ToReport } from './report-messages';

const post = connectToHost<FromReport>().postMessage;
const content = element('main');

function itemView(
  { tone, title, detail, code, location, fix, spotlight }: ReportItem,
  section: number,
  item: number,
): HTMLElement {
  const isDiff = code?.startsWith('@@');
  const lineOf = (line: string): HTMLElement =>
    element('div', (isDiff && { '+': 'added', '-': 'removed' }[line.charAt(0)]) || '', line);
  return element(
    'li',
    tone,
    location ? button('link', title, () => post({ type: 'reveal', location })) : element('span', '', title),
    detail !== undefined && element('p', 'note', detail),
    code !== undefined && element('pre', '', ...code.split('\n').map(lineOf)),
    fix && button('primary', fix.title, () => post({ type: 'fix', section, item })),
    spotlight && button('secondary', 'Show in Page', () => post({ type: 'show', section, item })),
  );
}

function reportView({ report, actions }: ToReport): (HTMLElement | false | undefined)[] {
  const sections = report.sections.map(({ heading, isFolded, items }, section) => {
    if (items.length === 0) return undefined;
    const list = element('ul', '', ...items.map((item, index) => itemView(item, section, index)));
    return Object.assign(element('details', '', element('summary', '', heading), list), { open: !isFolded });
  });
  const hasFix = report.sections.some(({ items }) => items.some(({ fix }) => fix));
  return [
    element('h1', '', report.title),
    report.subtitle !== undefined && element('p', 'note', report.subtitle),
    element('p', 'summary', report.summary),
    ...actions.map((label, index) =>
      button(index === 0 && !hasFix ? 'primary' : 'secondary', label, () => post({ type: 'act', label })),
    ),
    ...sections,
  ];
}

addEventListener('message', ({ data }: MessageEvent<ToReport>) => redraw(content, [data], () => reportView(data)));
document.body.append(content);
post({ type: 'ready' });
