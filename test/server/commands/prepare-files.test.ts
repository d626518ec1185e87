import { expect, test } from 'vitest';
import { applyFileChanges } from '../../../project/file-changes';
import { prepareDownload, prepareTest, contractVariables } from '../../../server/commands/prepare-files';
import { runTest } from '../../../server/commands/tests';
import { preview, verdicts } from '../../../server/page/preview';
import { uriOf } from '../../../server/uris';
import { serve, site } from '../../support/site';
import { casesUpTo, tribunal } from '../../support/tribunal';
import { editorOn } from '../editor';
import { CASES, DETAIL, FEED, INSTALLED, LIST } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('an expectation is made from the bytes, not from what the editor shows', () => {
  const e = editorOn({
    ...INSTALLED,
    [CONTRACT]: 'version: 1',
    [PAGE]: Buffer.from('<meta charset=latin1><p>Café</p>', 'latin1'),
  });
  e.open(PAGE);
  applyFileChanges(prepareTest(e.workspace, { uri: e.uri(PAGE), contract: e.uri(CONTRACT), runner: 'node' }).changes);
  expect(JSON.parse(e.folder.read('news/a.news.expected.json')).text).toEqual(['Café']);
});

test('a download records every page, with the values that the user gives', async () => {
  const { url, requests } = await site(tribunal({ cases: casesUpTo(4) }));
  const e = editorOn({
    ...INSTALLED,
    [DETAIL]: CASES[DETAIL]!,
    [LIST]: `${CASES[LIST]}request: { headers: { X-Key: '\${KEY}' } }`,
  });
  const contract = e.uri(LIST);
  expect(contractVariables(e.workspace, { contract })).toEqual(['KEY']);
  const prepared = await prepareDownload(e.workspace, {
    url: `${url}/cases`,
    contract,
    env: { KEY: 'k' },
    runner: 'node',
  });
  expect(prepared.summary).toContain(
    'Wrote cases/cases.html, cases/cases.html.pages, cases/cases.cases.expected.json,',
  );
  applyFileChanges(prepared.changes);
  expect(runTest(e.workspace, { contract, uri: prepared.show })).toEqual({
    state: 'passed',
    message: 'ok',
  });
  expect(requests.map(({ headers }) => headers['x-key'])).toEqual(Array(6).fill('k'));
});

test('a run with a log-in, a job and numbered pages is saved, and replays in the preview and the Testing view', async () => {
  const { url, requests } = await site((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
    const items = { 1: '<li>A<li>B', 2: '<li>B<li>C' }[searchParams.get('page')!] ?? '<p>No more';
    serve(pathname === '/login' ? '<b>sesame-4711</b>' : `<h1>Shop</h1>${items}`)(request, response);
  });
  const e = editorOn({
    ...INSTALLED,
    'login.extract.yaml': `version: 1
url: ${url}/login
request: { headers: { X-Key: '\${KEY}' } }
fields: { token: { select: b, secret: true } }`,
    [CONTRACT]: `version: 1
jobs: { desks: { kind: desk }, lamps: { kind: lamp } }
url: '${url}/{{ kind }}?page=1'
request: { before: login.extract.yaml, headers: { X-Token: '{{ token }}' } }
next: { url: '?page={{ page + 1 }}' }
empty: [{ text: No more }]
fields:
  items: { each: li, unique: true, fields: { name: {}, label: { compute: kind + name } } }
`,
  });
  const contract = e.uri(CONTRACT);
  expect(contractVariables(e.workspace, { contract })).toEqual(['KEY']);
  const params = { job: 'lamps', contract, env: { KEY: 'key-0815' }, runner: 'node' } as const;
  const { changes, show } = await prepareDownload(e.workspace, params);
  applyFileChanges(changes);
  expect(requests.map(({ headers }) => headers['x-token'])).toEqual([undefined, ...Array(3).fill('sesame-4711')]);
  expect(runTest(e.workspace, { contract, uri: show })).toEqual({ state: 'passed', message: 'ok' });
  const { verdict, fields } = preview(e.workspace, { uri: show });
  const labels = fields[0].list.records.map((record) => record.fields[1].values[0].text);
  expect([verdict.expectation, labels, requests.length]).toEqual(['met', ['lampA', 'lampB', 'lampC'], 4]);
  const recorded = changes.filter(({ path }) => /\.pages.*\.html$/.test(path)).map(({ path }) => uriOf(path));
  expect(recorded.map((uri) => verdicts(e.workspace, { uri })[0].status)).toEqual(['ok', 'ok', 'empty']);
});

test('a feed is saved from its address without a contract', async () => {
  const { url } = await site(serve(FEED, 200, { 'content-type': 'application/rss+xml' }));
  const e = editorOn(INSTALLED);
  const { changes, show } = await prepareDownload(e.workspace, {
    url: `${url}/feed`,
    folder: e.uri('.'),
    runner: 'node',
  });
  applyFileChanges(changes);
  expect([e.nameOf(show), runTest(e.workspace, { contract: e.uri('feed.extract.yaml'), uri: show })]).toEqual([
    'feed/feed.xml',
    { state: 'passed', message: 'ok' },
  ]);
});
