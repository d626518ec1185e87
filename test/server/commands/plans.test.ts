import { expect, test } from 'vitest';
import { applyFileChanges } from '../../../project/file-changes';
import { planDownload, planTest, variables } from '../../../server/commands/plans';
import { runTest } from '../../../server/commands/tests';
import { site } from '../../support/site';
import { casesUpTo, tribunal } from '../../support/tribunal';
import { editorOn } from '../editor';
import { CASES, DETAIL, INSTALLED, LIST } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('an expectation is made from the bytes, not from what the editor shows', () => {
  const e = editorOn({
    ...INSTALLED,
    [CONTRACT]: 'version: 1',
    [PAGE]: Buffer.from('<meta charset=latin1><p>Café</p>', 'latin1'),
  });
  e.open(PAGE);
  applyFileChanges(planTest(e.workspace, { uri: e.uri(PAGE), contract: e.uri(CONTRACT), runner: 'node' }).changes);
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
  expect(variables(e.workspace, { contract })).toEqual(['KEY']);
  const plan = await planDownload(e.workspace, {
    url: `${url}/cases`,
    contract,
    env: { KEY: 'k' },
    runner: 'node',
  });
  expect(plan.summary).toContain('Wrote cases/cases.html, cases/cases.html.pages, cases/cases.cases.expected.json,');
  applyFileChanges(plan.changes);
  expect(runTest(e.workspace, { contract, uri: plan.show })).toEqual({
    state: 'passed',
    message: 'ok',
  });
  expect(requests.map(({ headers }) => headers['x-key'])).toEqual(Array(6).fill('k'));
});
