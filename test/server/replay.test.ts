// A recorded run in the server: the sample `cases`.
import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SAMPLES } from '../support/samples';
import { site } from '../support/site';
import { casesUpTo, tribunal } from '../support/tribunal';
import { session } from './session';

const FILES = Object.fromEntries(Object.entries(SAMPLES).filter(([name]) => name.startsWith('case')));
const [LIST, DETAIL, GOOD] = ['cases.extract.yaml', 'case.extract.yaml', 'cases/good.html'];
const FIFTH = 'cases/good.html.pages/case-5.html';

const errorsIn = async (s, name: string) => (await s.problems(name)).filter((line) => !line.startsWith('hint'));

test('the preview joins the pages, and each value knows its own', async () => {
  const s = await session(FILES);
  const { verdict, findings, fields } = await s.request('htmlContract/preview', { uri: s.uri(GOOD) });
  expect([verdict.status, verdict.expectation, findings, fields[1].list.total]).toEqual(['ok', 'met', [], 7]);
  const placeOf = ({ uri = s.uri(GOOD), values: [{ range }] }) => s.place({ uri, range });
  const [first, fifth] = [0, 4].map((at) => fields[1].list.records[at].fields);
  expect([first[0], fifth[0], fifth[5].group[0]].map(placeOf)).toEqual([
    'good.html «<span class="id">26-107</span>»',
    'page-2.html «<span class="id">26-103</span>»',
    'case-5.html «<strong class="stage">Listed</strong>»',
  ]);
  expect(JSON.parse(await s.request('htmlContract/fieldsJson', { uri: s.uri(GOOD) }))).toEqual(
    JSON.parse(FILES['cases/good.cases.expected.json']!).fields,
  );
});

test('a recorded page is checked by itself, under its own contract and in its own role', async () => {
  const s = await session(FILES);
  for (const [page, contract] of [
    [FIFTH, 'case'],
    ['cases/good.html.pages/page-3.html', 'cases'],
  ] as const) {
    await s.open(page);
    expect([await errorsIn(s, page), await s.request('htmlContract/verdicts', { uri: s.uri(page) })]).toMatchObject([
      [],
      [{ status: 'ok', contract: { name: contract } }],
    ]);
  }
});

test('an unsaved edit of a recorded page, or of its contract, shows on the first page', async () => {
  const s = await session(FILES);
  for (const name of [GOOD, FIFTH, DETAIL, LIST]) await s.open(name);
  await s.edit(FIFTH, 'Listed', 'Closed');
  expect((await errorsIn(s, GOOD))[0]).toBe(
    'error value-not-allowed «<» On https://tribunal.example/cases/26-103: cases[4].detail: stage: expected one of "Filed", "Listed", "Decided", but found "Closed". → case-5.html «<strong class="stage">Closed</strong>» → case.extract.yaml «oneOf»',
  );
  await s.edit(DETAIL, 'Decided', 'Closed');
  expect(await errorsIn(s, GOOD)).toEqual([
    expect.stringContaining('expected "Listed" for cases[4].detail.stage, found "Closed"'),
  ]);
  await s.edit(DETAIL, 'fields:', 'felds:');
  expect(await errorsIn(s, LIST)).toEqual([
    expect.stringContaining('«contract» case.extract.yaml:10:1: Unknown key "felds"'),
  ]);
});

test('a followed contract is tested and completed from the recorded pages', async () => {
  const s = await session(FILES);
  const tests = await s.request('htmlContract/tests', {});
  expect(tests.map(({ name, isReplayed, fixtures }) => [name, isReplayed, fixtures.length])).toEqual([
    ['case', true, 0],
    ['cases', undefined, 4],
  ]);
  const lenses = await s.request('textDocument/codeLens', { textDocument: { uri: s.uri(DETAIL) } });
  expect(lenses[0].command.title).toBe('Tested on 9 recorded pages');
  const items = await s.request('textDocument/completion', await s.openAt(DETAIL, 'version: 1\nfields:\n  a: .doc‸'));
  expect(items.map(({ label }) => label)).toContain('.documents');
});

test('explain and shrink turn to the page that failed', async () => {
  const s = await session(FILES);
  const params = { uri: s.uri('cases/redesigned.html'), contract: s.uri(LIST), runner: 'node' };
  const { page, sections } = await s.request('htmlContract/explain', params);
  expect([s.nameOf(page.uri), s.nameOf(page.contract)]).toEqual(['cases/redesigned.html.pages/case-1.html', DETAIL]);
  expect(s.applied(sections[1].items.at(-1).fix.edit)).toContain('stage: { select: [.badge, .stage],');
  const { show } = await s.request('htmlContract/shrink', params);
  expect(s.nameOf(show)).toBe('case/case-1-small.html');
});

test('a download records every page, with the values that the user gives', async () => {
  const { url, requests } = await site(tribunal({ cases: casesUpTo(4) }));
  const s = await session({
    [DETAIL]: FILES[DETAIL]!,
    [LIST]: `${FILES[LIST]}request: { headers: { X-Key: '\${KEY}' } }`,
  });
  const contract = s.uri(LIST);
  expect(await s.request('htmlContract/variables', { contract })).toEqual(['KEY']);
  const plan = await s.request('htmlContract/planDownload', {
    url: `${url}/cases`,
    contract,
    env: { KEY: 'k' },
    runner: 'node',
  });
  expect(plan.summary).toContain('Wrote cases/cases.html, cases/cases.html.pages, cases/cases.cases.expected.json,');
  await s.request('htmlContract/applyPlan', { id: plan.id });
  expect(await s.request('htmlContract/runFixture', { contract, uri: plan.show })).toEqual({
    state: 'passed',
    message: 'ok',
  });
  expect(requests.map(({ headers }) => headers['x-key'])).toEqual(Array(6).fill('k'));
});

test.each([
  [GOOD, 'cases/fine.html', ['cases/fine.cases.expected.json', 'cases/fine.html.pages']],
  [DETAIL, 'one.extract.yaml', ['detail: { follow: link, contract: one.extract.yaml }']],
])('when %s becomes %s, the run stays whole', async (from, to, expected) => {
  const s = await session(FILES);
  await s.request('htmlContract/tests', {});
  renameSync(s.folder.path(from), s.folder.path(to));
  const { rewrites, moves } = await s.request('htmlContract/followRenames', {
    files: [{ oldUri: s.uri(from), newUri: s.uri(to) }],
  });
  expect([
    ...rewrites.map(({ text }) => /detail:.*/.exec(text)![0]),
    ...moves.map(({ newUri }) => s.nameOf(newUri)),
  ]).toEqual(expected);
});
