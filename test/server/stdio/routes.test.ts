// One request through each route of the built server. CI also runs these on the oldest Node that VS Code may have.
import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { site } from '../../support/site';
import { casesUpTo, tribunal } from '../../support/tribunal';
import { CASES, DETAIL, GOOD, LIST, REDESIGNED, storiesPage } from '../samples';
import { CONTRACT, PAGE, session } from '../../support/session';

const failing = (s) => ({ uri: s.uri('news/b.html'), contract: s.uri(CONTRACT), runner: 'node' });
const titlesOf = (actions: any[]) => actions.map(({ title }) => title);

test('the standard requests, in a contract and in a page', async () => {
  const s = await session(REDESIGNED);
  const ask = (method: string, params: object) => s.request(`textDocument/${method}`, params);
  const title = s.at(CONTRACT, 'title: ‸b');
  expect((await ask('hover', title)).contents.value).toContain('3 matches');
  expect(s.place((await ask('definition', title))[0])).toBe('a.html «<b>Story 0</b>»');
  expect(await ask('completion', title)).toContainEqual(expect.objectContaining({ label: 'b' }));
  expect(await ask('documentSymbol', s.whole(CONTRACT))).toMatchObject([{ name: 'version' }, { name: 'fields' }]);
  expect(await ask('codeLens', s.whole(CONTRACT))).toMatchObject([
    { command: { title: '2 fixtures, no expectation yet' } },
  ]);
  expect((await ask('hover', s.at(PAGE, '‸Story 1'))).contents.value).toContain('stories[1].title');
  expect(titlesOf(await ask('codeAction', s.at(PAGE, '‸Latest')))).toContainEqual(
    expect.stringMatching(/^Require the heading/),
  );
  await s.open(CONTRACT, 'version: 1\nreqire: []\n');
  expect(await s.diagnostics(CONTRACT)).toMatchObject([{ code: 'unknown-key' }]);
  expect(s.applied((await ask('codeAction', s.at(CONTRACT, '‸reqire')))[0].edit)).toBe('version: 1\nrequire: []\n');
});

test("the preview's requests", async () => {
  const s = await session({ [CONTRACT]: 'version: 1\ntext: { root: main }\n', [PAGE]: storiesPage('story') });
  const page = { uri: s.uri(PAGE), contract: s.uri(CONTRACT) };
  const ask = (method: string, params = {}) => s.request(`htmlContract/${method}`, { ...page, ...params });
  expect(await ask('verdicts')).toMatchObject([{ status: 'ok' }]);
  expect(await ask('claims')).toMatchObject([{ name: 'news' }]);
  expect(await ask('fieldsJson')).toBe('{}');
  const { position } = s.at(CONTRACT, '‸main');
  expect(await ask('matches', { uri: page.contract, position, pages: [page.uri] })).toHaveLength(1);
  const { range } = s.at(PAGE, '«Latest news»');
  expect(titlesOf(await ask('proposals', { range }))).toContainEqual(expect.stringMatching(/^Require the heading/));
  const { nodes } = (await ask('preview', { page: {} })).page.drawing;
  const lesson = { picks: [{ examples: [nodes.find(({ name }) => name === 'b').id], removed: [], wider: 0 }] };
  expect((await ask('alike', { lesson })).picks[0].matches).toHaveLength(3);
  expect((await ask('teach', { lesson })).fields[0].values).toHaveLength(3);
  expect(s.applied((await ask('learn', { values: 'title\nLatest news' })).change.edit)).toContain('title: h1');
});

test("the Testing view's requests, on a recorded run", async () => {
  const s = await session(CASES);
  const fixture = { uri: s.uri(GOOD), contract: s.uri(LIST) };
  expect(await s.request('htmlContract/tests', {})).toMatchObject([{ name: 'case' }, { name: 'cases' }]);
  expect(await s.request('htmlContract/verdicts', fixture)).toMatchObject([{ status: 'ok', expectation: 'met' }]);
  rmSync(s.folder.path('cases/good.cases.expected.json'));
  await s.request('htmlContract/acceptFixture', fixture);
  expect((await s.request('htmlContract/runFixture', fixture)).state).toBe('passed');
  renameSync(s.folder.path(GOOD), s.folder.path('cases/fine.html'));
  const files = [{ oldUri: s.uri(GOOD), newUri: s.uri('cases/fine.html') }];
  expect((await s.request('htmlContract/followRenames', { files })).moves).toHaveLength(2);
});

test('the reports, and a shrunk page that is added later', async () => {
  const s = await session(REDESIGNED);
  expect((await s.request('htmlContract/explain', failing(s))).sections[1].heading).toBe('Repair');
  expect((await s.request('htmlContract/audit', failing(s))).summary).toMatch(/^\d+ mutants: [1-9]\d* caught/);
  const { id } = await s.request('htmlContract/shrink', failing(s));
  await s.request('htmlContract/applyPendingWrite', await s.request('htmlContract/prepareAgain', { id }));
  expect(JSON.parse(s.folder.read('news/b-small.news.expected.json')).status).toBe('contract-failed');
});

test('a sanitized fixture and each export', async () => {
  const s = await session({ [CONTRACT]: 'version: 1\n', 'saved.html': '<p>Write to ann@mail.com</p>' });
  const prepared = async (method: string, params: object) => {
    const { files } = await s.request(`htmlContract/${method}`, { contract: s.uri(CONTRACT), ...params });
    return files.map(({ uri }) => s.nameOf(uri));
  };
  expect(await prepared('prepareTest', { uri: s.uri('saved.html'), runner: 'node', sanitize: true })).toEqual([
    'news/saved.html',
    'news/saved.news.expected.json',
    'html-contract.cjs',
    'news.test.mjs',
  ]);
  const exported = ['runtime', 'python', 'types', 'wrapper'].map((target) => prepared('prepareExport', { target }));
  expect((await Promise.all(exported)).map(([first]) => first)).toEqual([
    'html-contract.cjs',
    'news_contract.py',
    'news.types.ts',
    'news_job.py',
  ]);
});

test('a download of several pages', async () => {
  const { url } = await site(tribunal({ cases: casesUpTo(4) }));
  const s = await session({
    [DETAIL]: CASES[DETAIL]!,
    [LIST]: `${CASES[LIST]}request: { headers: { X-Key: '\${KEY}' } }`,
  });
  const contract = s.uri(LIST);
  expect(await s.request('htmlContract/variables', { contract })).toEqual(['KEY']);
  const params = { url: `${url}/cases`, contract, env: { KEY: 'k' }, runner: 'node' };
  const { id, show } = await s.request('htmlContract/prepareDownload', params);
  await s.request('htmlContract/applyPendingWrite', { id });
  expect((await s.request('htmlContract/runFixture', { contract, uri: show })).state).toBe('passed');
});
