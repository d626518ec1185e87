import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

const SOURCE = '# Mine.\nversion: 1 # keep\n';
const page = (heading: string) => `<main><h1>${heading}</h1><p class=lead>What changed, newest first.</p></main>`;

test('an action edits the contract and keeps its comments', async () => {
  const s = await session({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news') });
  const actions: any[] = await s.request('textDocument/codeAction', s.at(PAGE, 'Latest'));
  const action = actions.find(({ title }) => title.startsWith('Require the heading'));
  expect(s.applied(action.edit)).toBe(`${SOURCE}require:\n  - heading: Latest news\n`);
});

test('what another good fixture would fail is not offered', async () => {
  const s = await session({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news'), 'news/b.html': page('Weather') });
  const actions: any[] = await s.request('textDocument/codeAction', s.at(PAGE, 'Latest'));
  expect(actions.filter(({ title }) => title.startsWith('Require the heading'))).toEqual([]);
  expect(actions.length).toBeGreaterThan(0);
});

test('text selected in the preview leads to the same actions', async () => {
  const s = await session({ [CONTRACT]: SOURCE, [PAGE]: page('Latest news') });
  const actions: any[] = await s.request('htmlContract/proposals', {
    uri: s.uri(PAGE),
    from: { number: 2, offset: 14 },
    to: { number: 2, offset: 26 },
  });
  const action = actions.find(({ title }) => title.startsWith('Require the text'));
  expect(s.applied(action.edit)).toBe(`${SOURCE}require:\n  - text: newest first\n`);
});

test('a finding with an obvious remedy has a quick fix', async () => {
  const s = await session({ [CONTRACT]: `${SOURCE}require:\n  - heading: Latest news\n`, [PAGE]: page('Latest new') });
  const [fix] = await s.request('textDocument/codeAction', {
    ...s.at(PAGE, 'Latest'),
    context: { diagnostics: [], only: ['quickfix'] },
  });
  expect(s.applied(fix.edit)).toBe(`${SOURCE}require:\n  - heading: Latest new\n`);
});

test('HTML that no contract claims gets none', async () => {
  const s = await session({ 'index.html': page('Home') });
  expect(await s.request('textDocument/codeAction', s.at('index.html', 'Home'))).toEqual([]);
});
