// Tests how the editor handles renamed and deleted files. The real command writes the files first, and uses them again
// afterwards.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { findContracts } from '../../project/contracts';
import { followRenames } from '../../server/commands/renames';
import { runTest, tests } from '../../server/commands/tests';
import { listJobs } from '../../server/jobs/list';
import { verdicts } from '../../server/page/preview';
import { editorOn } from '../server/editor';
import { CASES } from '../server/samples';
import { htmlContract } from '../support/command';
import { site } from '../support/site';

const jobFolderOf = (e) => ({ folder: e.uri('.'), stateFolder: 'state' });

function move(e, from: string, to: string) {
  mkdirSync(dirname(e.folder.path(to)), { recursive: true });
  renameSync(e.folder.path(from), e.folder.path(to));
  e.setState({ contractPaths: findContracts(e.folder.root) });
}

/** Renames files, and then applies the edits and further moves that the server requests. */
function rename(e, renames: Record<string, string>) {
  const pairs = Object.entries(renames);
  for (const [from, to] of pairs) move(e, from, to);
  const files = pairs.map(([from, to]) => ({ oldUri: e.uri(from), newUri: e.uri(to) }));
  const followUp = followRenames(e.workspace, { files, jobFolders: [jobFolderOf(e)] });
  for (const { uri, text } of followUp.rewrites) e.folder.write(e.nameOf(uri), text);
  for (const { oldUri, newUri } of followUp.moves) move(e, e.nameOf(oldUri), e.nameOf(newUri));
  return followUp;
}

/**
 * Returns the state of each row in the Testing view. A contract that is listed without fixtures appears as 'no
 * fixtures'.
 */
const statesOf = (e) =>
  tests(e.workspace)
    .filter(({ isReplayed }) => !isReplayed)
    .flatMap(({ uri: contract, fixtures }) =>
      fixtures[0] ? fixtures.map(({ uri }) => runTest(e.workspace, { uri, contract }).state) : 'no fixtures',
    );
const readerOf = (e, page: string) =>
  verdicts(e.workspace, { uri: e.uri(page) }).map(({ contract, status }) => `${contract?.name} ${status}`);

test.each<[Record<string, string>, string]>([
  [{ cases: 'sub/cases' }, 'sub/cases'],
  [{ 'cases.extract.yaml': 'sub/cases.extract.yaml' }, 'cases'],
  [{ cases: 'a/b/cases', 'cases.extract.yaml': 'a/b/cases.extract.yaml' }, 'a/b/cases'],
  [{ 'case.extract.yaml': 'a/b/case.extract.yaml' }, 'cases'],
])('the tests stay green after %j', (renames, pages) => {
  const e = editorOn(CASES);
  rename(e, renames);
  expect(statesOf(e)).toEqual(Array(4).fill('passed'));
  expect(readerOf(e, `${pages}/good.html.pages/case-1.html`)).toEqual(['case ok']);
});

async function twoFollowed() {
  const pages = { '/': '<a id=a href=/a>A</a> <a id=b href=/b>B</a>', '/a': '<h1>Lamp</h1>', '/b': '<h2>Ann</h2>' };
  const { url } = await site((request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(pages[request.url!]),
  );
  const e = editorOn({
    'shop.extract.yaml': `version: 1
url: ${url}/
fields:
  a: { select: '#a', attr: href, type: url }
  b: { select: '#b', attr: href, type: url }
  item: { follow: a, contract: item.extract.yaml }
  seller: { follow: b, contract: seller.extract.yaml }
`,
    'item.extract.yaml': 'version: 1\nfields: { name: h1 }\n',
    'seller.extract.yaml': 'version: 1\nfields: { name: h2 }\n',
  });
  expect((await htmlContract(e.folder.root, ['add', 'shop.extract.yaml', '--name', 'home'])).code).toBe(0);
  const readers = () => ['item', 'seller'].flatMap((name) => readerOf(e, `shop/home.html.pages/${name}-1.html`));
  return { e, readers };
}

test('recorded pages keep their contracts when those are renamed, even to the name of the other', async () => {
  const { e, readers } = await twoFollowed();
  rename(e, { 'seller.extract.yaml': 'maker.extract.yaml' });
  expect([statesOf(e), readers()]).toEqual([['passed'], ['item ok', 'maker ok']]);
  rename(e, { 'item.extract.yaml': 'seller.extract.yaml' });
  expect([statesOf(e), readers()]).toEqual([['passed'], ['seller ok', 'maker ok']]);
});

test('recorded pages keep a contract that was renamed outside the editor', async () => {
  const { e, readers } = await twoFollowed();
  move(e, 'seller.extract.yaml', 'maker.extract.yaml');
  e.folder.write('shop.extract.yaml', e.folder.read('shop.extract.yaml').replace('seller.extract', 'maker.extract'));
  expect([statesOf(e), readers()]).toEqual([['passed'], ['item ok', 'maker ok']]);
});

/** Sets up a contract with two jobs: `up` has a baseline, and `down` has never passed. */
async function jobs() {
  const { url } = await site((request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.url === '/up' ? '<h1>News</h1>' : '<p>Gone'),
  );
  const e = editorOn({
    'jobs/news.extract.yaml': `version: 1\njobs: { up: { p: up }, down: { p: down } }\nurl: '${url}/{{ p }}'\nrequire: [{ heading: News }]\n`,
    'jobs/news/a.html': '<h1>News</h1>',
  });
  const command = (...args: string[]) => htmlContract(e.folder.root, args);
  await command('run', 'jobs', '--state', 'state');
  const named = (followUp) => followUp.leftBehind.flatMap(({ files }) => files.map(e.nameOf)).toSorted();
  return { e, command, named };
}

test("a renamed contract's state follows it, and its exports are named", async () => {
  const { e, command, named } = await jobs();
  for (const target of ['types', 'wrapper']) await command('export', target, 'jobs/news.extract.yaml');
  e.folder.write('jobs/plain.extract.yaml', 'version: 1\n');
  await command('export', 'python', 'jobs/plain.extract.yaml');
  const followUp = rename(e, { 'jobs/news.extract.yaml': 'jobs/sub/blog.extract.yaml' });
  expect([followUp.movedStates, named(followUp)]).toEqual([
    ['blog'],
    ['jobs/news.types.ts', 'jobs/news_job.py', 'jobs/news_types.py'],
  ]);
  expect(named(rename(e, { 'jobs/plain.extract.yaml': 'jobs/text.extract.yaml' }))).toEqual([
    'jobs/plain_contract.py',
    'jobs/test_plain_contract.py',
  ]);
  const listed = listJobs(e.workspace, jobFolderOf(e));
  expect(listed.map(({ id, state }) => `${e.nameOf(id.contract)} ${id.job} ${state}`).toSorted()).toEqual([
    'jobs/sub/blog.extract.yaml down failing',
    'jobs/sub/blog.extract.yaml up passing',
  ]);
  expect(existsSync(e.folder.path('state/failed/jobs/sub/blog@jobs/down'))).toBe(true);
  expect((await command('run', 'jobs', '--state', 'state', '--job', 'up')).code).toBe(0);
});

test("a contract's state replaces no other", async () => {
  const { e } = await jobs();
  e.folder.write('state/jobs/blog@jobs/up.baseline.json', 'kept');
  const { warnings } = rename(e, { 'jobs/news.extract.yaml': 'jobs/blog.extract.yaml' });
  expect([warnings, e.folder.read('state/jobs/blog@jobs/up.baseline.json')]).toEqual([
    ['The baseline of news.extract.yaml was not moved, as up.baseline.json exists.'],
    'kept',
  ]);
});

test.each([
  ['jobs/news.extract.yaml', ['jobs/news.test.mjs']],
  ['jobs', []],
])('deleting %s names what is left behind', async (deleted, others) => {
  const { e, command, named } = await jobs();
  await command('add', 'jobs/news.extract.yaml', 'jobs/news/a.html');
  rmSync(e.folder.path(deleted), { recursive: true });
  const followUp = followRenames(e.workspace, { files: [], deleted: [e.uri(deleted)], jobFolders: [jobFolderOf(e)] });
  expect(named(followUp).filter((name) => !name.includes('.cache'))).toEqual([
    ...others,
    'state/failed/jobs/news@jobs/down',
    'state/jobs/news@jobs/down.failure.json',
    'state/jobs/news@jobs/up.baseline.json',
  ]);
});
