// The page of an explain, shrink or audit report.
import './report.css';
import type { ReportItem } from '../../server/protocol';
import { button, connect, element, fill } from './dom';
import type { FromReport, ToReport } from './messages';

const post = connect<FromReport>().postMessage;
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

addEventListener('message', ({ data: { report } }: MessageEvent<ToReport>) => {
  const sections = report.sections.map(({ heading, isFolded, items }, section) => {
    if (items.length === 0) return undefined;
    const list = element('ul', '', ...items.map((item, index) => itemView(item, section, index)));
    return Object.assign(element('details', '', element('summary', '', heading), list), { open: !isFolded });
  });
  fill(
    content,
    element('h1', '', report.title),
    element('p', 'summary', report.summary),
    report.action !== undefined && button('primary', report.action, () => post({ type: 'act' })),
    ...sections,
  );
});
document.body.append(content);
post({ type: 'ready' });
