import { expect, test } from 'vitest';
import { pageActions, proposals } from '../../../server/page/actions';
import { preview } from '../../../server/page/preview';
import { editorOn } from '../editor';
import { REDESIGNED, STORIES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';
import { unmarked } from '../../support/texts';

const SOURCE = '# Mine.\nversion: 1 # keep\n';
const page = (heading: string) => `<main><h1>${heading}</h1><p class=lead>What changed, newest first.</p></main>`;

test('an action edits the contract and keeps its comments', () => {
  const e = editorOn({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news') });
  const actions = pageActions(e.workspace, e.at(PAGE, '‸Latest'));
  const action = actions.find(({ title }) => title.startsWith('Require the heading'));
  expect(e.applied(action.edit)).toBe(`${SOURCE}require:\n  - heading: Latest news\n`);
});

test('what another good fixture would fail is not offered', () => {
  const e = editorOn({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news'), 'news/b.html': page('Weather') });
  const actions = pageActions(e.workspace, e.at(PAGE, '‸Latest'));
  expect(actions.filter(({ title }) => title.startsWith('Require the heading'))).toEqual([]);
  expect(actions.length).toBeGreaterThan(0);
});

test('text selected in the preview leads to the same actions', () => {
  const e = editorOn({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news') });
  const uri = e.uri(PAGE);
  const { text, start, end } = unmarked('What changed, «newest first».');
  const { number } = preview(e.workspace, { uri }).lines.find((line) => line.text === text);
  const actions = proposals(e.workspace, { uri, from: { number, offset: start }, to: { number, offset: end } });
  const action = actions.find(({ title }) => title.startsWith('Require the text'));
  expect(e.applied(action.edit)).toBe(`${SOURCE}require:\n  - text: newest first\n`);
});

test('a finding with an obvious remedy has a quick fix', () => {
  const e = editorOn({ [CONTRACT]: `${SOURCE}require:\n  - heading: Latest news\n`, [PAGE]: page('Latest new') });
  const [fix] = pageActions(e.workspace, {
    ...e.at(PAGE, '‸Latest'),
    context: { diagnostics: [], only: ['quickfix'] },
  });
  expect(e.applied(fix.edit)).toBe(`${SOURCE}require:\n  - heading: Latest new\n`);
});

test('HTML that no contract claims gets none', () => {
  const e = editorOn({ 'index.html': page('Home') });
  expect(pageActions(e.workspace, e.at('index.html', '‸Home'))).toEqual([]);
});

test('a failing page offers the checked repair as a quick fix', () => {
  const e = editorOn(REDESIGNED);
  const [{ range }] = e.diagnostics('news/b.html');
  const context = { diagnostics: [], only: ['quickfix'], triggerKind: 1 };
  const actions = pageActions(e.workspace, { ...e.whole('news/b.html'), range, context });
  expect(e.applied(actions.find(({ title }) => title.startsWith('Repair')).edit)).toBe(
    STORIES.replace('.story', "'.story, .entry'"),
  );
});

test('links that were not followed can be allowed at the top', () => {
  const contract =
    'version: 1\nurl: https://example.org/\nnext: a\nfields:\n  items: { each: li, fields: { name: b } }\n';
  const e = editorOn({ [CONTRACT]: contract, [PAGE]: '<ul><li><b>One</b></ul><a href="/?page=2">Next</a>' });
  const actions = pageActions(e.workspace, { ...e.at(PAGE, '‸One'), context: { diagnostics: [], only: ['quickfix'] } });
  const fix = actions.find(({ title }) => title.includes('allow'));
  const source = e.applied(fix.edit);
  expect(source).toContain('allow: [not-followed]');
  e.open(CONTRACT, source);
  expect(preview(e.workspace, { uri: e.uri(PAGE) }).verdict.status).toBe('ok');
});
