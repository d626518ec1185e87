// Builds a job with pagination and detail pages from a URL, by calling the server's features in process.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { applyFileChanges } from '../../../project/file-changes';
import { loadContractFile } from '../../../project/contracts';
import { testFixture } from '../../../project/test-fixture';
import { learn } from '../../../server/commands/learn';
import { prepareDownload } from '../../../server/commands/prepare-files';
import { prepareRenewal } from '../../../server/commands/renewal';
import { pickMatches, prepareLesson, teach } from '../../../server/page/teach';
import { keyOfUri } from '../../../server/uris';
import { rawTextOf } from '../../../core/parse/tree';
import { serve, site } from '../../support/site';
import { casesUpTo, listPage, type Register, tribunal } from '../../support/tribunal';
import { editorOn } from '../editor';

type Editor = ReturnType<typeof editorOn>;

async function newJob(url: string) {
  const e = editorOn({ 'node_modules/html-contract/package.json': '{}' });
  const prepared = await prepareDownload(e.workspace, { url, jobUrl: url, folder: e.uri('.'), runner: 'node' });
  applyFileChanges(prepared.changes);
  return { e, uri: prepared.show! };
}

/** Builds a lesson. Each pick is the text to click and the pick's options. */
function lessonOn(e: Editor, uri: string, picks: [string, object?][]) {
  const { elements } = e.workspace.pages.withChosenContract({ uri })!.analysis.page!.document;
  const idOf = (text: string) => elements.findLastIndex((each) => rawTextOf(each).startsWith(text));
  return {
    uri,
    lesson: { picks: picks.map(([text, more]) => ({ examples: [idOf(text)], removed: [], wider: 0, ...more })) },
  };
}

/** Does what the client does when the user presses Apply. */
async function apply(e: Editor, uri: string, picks: [string, object?][]) {
  const { changes, change, renewal } = prepareLesson(e.workspace, lessonOn(e, uri, picks));
  applyFileChanges(changes);
  if (change) e.folder.write(basename(keyOfUri(change.basis.uri)), e.applied(change.edit));
  const prepared = await prepareRenewal(e.workspace, renewal!);
  applyFileChanges(prepared.changes);
  return prepared;
}

const tested = (e: Editor, page = 'cases/cases.html') =>
  testFixture(loadContractFile(e.folder.path('cases.extract.yaml')), e.folder.path(page)) as any;
const LIST: [string, object?][] = [['Footpath'], ['Footpath', { use: 'follow' }], ['Next', { use: 'next' }]];

test('clicks make a paged job with details, whose test is renewed after each step', async () => {
  const { url } = await site(tribunal({ cases: casesUpTo(5) }));
  const { e, uri } = await newJob(`${url}/cases`);
  expect(pickMatches(e.workspace, lessonOn(e, uri, LIST.slice(0, 2))).nextLink).toBe(
    lessonOn(e, uri, [['Next']]).lesson.picks[0]!.examples[0],
  );
  expect(teach(e.workspace, lessonOn(e, uri, LIST)).effect).toBe(
    'Apply saves these lines in cases.extract.yaml, creates cases-detail.extract.yaml, downloads the linked pages, renews 1 test, and opens a linked page to click on:',
  );
  const { rule } = teach(e.workspace, lessonOn(e, uri, LIST));
  const before = e.folder.read('cases.extract.yaml').split('\n');
  const recorded = await apply(e, uri, LIST);
  const written = e.folder.read('cases.extract.yaml').split('\n');
  expect(written.filter((line) => !before.includes(line))).toEqual(rule.split('\n'));
  expect(recorded).toMatchObject({
    isRenewal: true,
    hasFailed: false,
    summary: expect.stringContaining('Recorded 7 pages.'),
  });
  expect(readFileSync(keyOfUri(recorded.show!), 'utf8')).toContain('Case 26-105');
  expect((await apply(e, recorded.show!, [['Listed']])).summary).toBe('Renewed 1 test.');
  const { state, actual } = tested(e);
  expect([state, actual.fields.cases.length, actual.fields.cases[4]]).toEqual([
    'passed',
    5,
    { title: 'Harbour Lane Bakery v Northgate Estates', link: `${url}/cases/26-101`, detail: { stage: 'Filed' } },
  ]);
  expect(e.folder.read('cases-detail.extract.yaml')).not.toContain('require');
});

test('a run that fails is recorded, but its failure does not become the expectation', async () => {
  const register: Register = { cases: casesUpTo(5) };
  const { e, uri } = await newJob(`${(await site(tribunal(register))).url}/cases`);
  register.edit = (html, { url }) => (url!.includes('page=2') ? html.replace(/<article[^]*<\/article>/, '') : html);
  expect(await apply(e, uri, LIST)).toMatchObject({
    hasFailed: true,
    summary: expect.stringContaining('The test of cases.html is not renewed'),
  });
  expect(tested(e)).toMatchObject({ state: 'failed', expected: { status: 'ok' } });
});

test('a saved page that the site has moved on from is replaced only if the user agrees', async () => {
  const register: Register = { cases: casesUpTo(5) };
  const { e, uri } = await newJob(`${(await site(tribunal(register))).url}/cases`);
  register.cases = casesUpTo(4);
  expect(await apply(e, uri, LIST)).toMatchObject({ isRenewal: false, hasFailed: false });
  expect([tested(e).state, tested(e).actual.fields.cases.length]).toEqual(['passed', 4]);
});

test("a job's url is the address that was given, with a variable for its secret", async () => {
  const { url } = await site((request, response) =>
    (request.url === '/today' ? serve(listPage(casesUpTo(2))) : serve('', 302, { location: '/today' }))(
      request,
      response,
    ),
  );
  const { e } = await newJob(`${url}/cases?api_key=s3cr3tvalue123`);
  const [path] = e.workspace.contracts.claiming(e.uri('cases/cases.html'));
  expect(path!.contract!.config.url).toBe(`${url}/cases?api_key=\${URL_SECRET}`);
});

test.each([
  ['application/json', 'json', '{ "teas": [{ "name": "Assam" }, { "name": "Sencha" }] }'],
  [
    'application/rss+xml',
    'xml',
    '<rss><channel><item><title>Assam</title></item><item><title>Mate</title></item></channel></rss>',
  ],
  ['text/csv', 'csv', 'name,price\nAssam,3\nSencha,4\n'],
])('an address that answers with %s becomes a tested job', async (type, ending, body) => {
  const { e } = await newJob(`${(await site(serve(body, 200, { 'content-type': type }))).url}/cases`);
  expect(tested(e, `cases/cases.${ending}`)).toMatchObject({ state: 'passed', actual: { status: 'ok' } });
});

test('without a contract, the panel shows the whole file that Apply writes', () => {
  const page = `<link rel=canonical href=https://x.example/cases>${listPage(casesUpTo(3))}`;
  const e = editorOn({ 'a.html': page });
  const params = lessonOn(e, e.uri('a.html'), [['Rooftop'], ['Rooftop', { attr: 'href' }]]);
  const { changes } = prepareLesson(e.workspace, { ...params, folder: e.uri('.') });
  expect(changes.map(({ content }) => String(content).trim())).toEqual([teach(e.workspace, params).rule]);
});

test('pasted values prepare no file unless they are learned, and the rest of them is offered', () => {
  const e = editorOn({ 'a.html': listPage(casesUpTo(3)) });
  const paste = (values: object, isPartial = false) =>
    learn(e.workspace, { uri: e.uri('a.html'), folder: e.uri('.'), values: JSON.stringify(values), isPartial });
  expect(paste({ judge: 'Nobody Here' })).toMatchObject({ changes: [], offersRest: false });
  const values = { title: 'Open cases', judge: 'Nobody Here' };
  expect(paste(values)).toMatchObject({ changes: [], offersRest: true });
  expect(String(paste(values, true).changes[0]!.content)).toMatch(/fields:\n  title: h1\n$/);
});
