import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import { htmlContract } from '../support/command';
import { CONTRACT, PAGE, session } from './session';

const list = (name: string, count = 3) =>
  `<main><h1>Latest news</h1>${Array.from({ length: count }, (_, n) => `<p class=${name}><b>Story ${n}</b></p>`).join('')}</main>`;
const RECORDS = 'version: 1\nfields:\n  stories:\n    each: .story\n    fields: { title: b }\n';

test('a plan writes nothing until it is applied, and never a file that has appeared since', async () => {
  const s = await session({ 'my [1] page.html': list('story') });
  const params = { uri: s.uri('my [1] page.html'), folder: s.uri('.') };
  const [first, second] = [
    await s.request('htmlContract/planContract', params),
    await s.request('htmlContract/planContract', params),
  ];
  expect(existsSync(s.folder.path('my-1-page.extract.yaml'))).toBe(false);
  await s.request('htmlContract/applyPlan', first);
  expect(await s.request('htmlContract/verdicts', params)).toMatchObject([
    { contract: { name: 'my-1-page' }, status: 'ok' },
  ]);
  expect(await s.problems('my-1-page.extract.yaml')).toEqual([]);
  await expect(s.request('htmlContract/applyPlan', second)).rejects.toThrow('has appeared in the meantime');
  expect(s.nameOf((await s.request('htmlContract/planContract', params)).show)).toBe('my-1-page-2.extract.yaml');
});

test('an expectation is made from the bytes, not from what the editor shows', async () => {
  const s = await session({
    [CONTRACT]: 'version: 1',
    [PAGE]: Buffer.from('<meta charset=latin1><p>Café</p>', 'latin1'),
  });
  await s.open(PAGE);
  await s.request(
    'htmlContract/applyPlan',
    await s.request('htmlContract/planTest', { uri: s.uri(PAGE), contract: s.uri(CONTRACT), runner: 'node' }),
  );
  expect(JSON.parse(s.folder.read('news/a.news.expected.json')).text).toEqual(['Café']);
});

test('fixtures are listed, run and accepted as the command does', async () => {
  const s = await session({ [CONTRACT]: 'version: 1', [PAGE]: '<p>One</p>', 'bad.extract.yaml': 'version: 2' });
  const fixture = { uri: s.uri(PAGE), contract: s.uri(CONTRACT) };
  expect(await s.request('htmlContract/tests', {})).toMatchObject([
    { name: 'bad', problem: expect.stringContaining('version: 1'), fixtures: [] },
    { name: 'news', fixtures: [{ name: PAGE }] },
  ]);
  expect((await s.request('htmlContract/runFixture', fixture)).state).toBe('unrecorded');
  await s.request('htmlContract/acceptFixture', fixture);
  expect((await htmlContract(s.folder.root, ['test', CONTRACT])).code).toBe(0);
  s.folder.write(PAGE, '<p>Two</p>');
  const { state, expected, actual } = await s.request('htmlContract/runFixture', fixture);
  expect([state, JSON.parse(expected).text, JSON.parse(actual).text]).toEqual(['failed', ['One'], ['Two']]);
});

test('explain points at the change, and its repair is an edit of the contract', async () => {
  const s = await session({ [CONTRACT]: RECORDS, [PAGE]: list('story'), 'news/b.html': list('entry') });
  const { sections } = await s.request('htmlContract/explain', {
    uri: s.uri('news/b.html'),
    contract: s.uri(CONTRACT),
  });
  expect(s.place(sections[0].items[0].location)).toMatch(/^b\.html «<p class=entry>/);
  expect(sections[1].items[0].detail).toBe(
    'By the same values as before; the same heading or text before it; the same tag.',
  );
  expect(s.applied(sections[1].items.find(({ fix }) => fix).fix.edit)).toBe(
    RECORDS.replace('.story', "'.story, .entry'"),
  );
});

test('a failing page offers the checked repair as a quick fix', async () => {
  const s = await session({ [CONTRACT]: RECORDS, [PAGE]: list('story'), 'news/b.html': list('entry') });
  const [{ range }] = await s.diagnostics('news/b.html');
  const context = { diagnostics: [], only: ['quickfix'], triggerKind: 1 };
  const actions: any[] = await s.request('textDocument/codeAction', { ...s.at('news/b.html', ''), range, context });
  expect(s.applied(actions.find(({ title }) => title.startsWith('Repair')).edit)).toBe(
    RECORDS.replace('.story', "'.story, .entry'"),
  );
});

test('a job reports progress, and ends when cancelled', async () => {
  const s = await session({ [CONTRACT]: RECORDS, [PAGE]: list('story', 20_000) });
  const source = new CancellationTokenSource();
  const progressed = new Promise<any>((resolve) => s.connection.onUnhandledProgress(resolve));
  const audit = s.request('htmlContract/audit', { contract: s.uri(CONTRACT), progressToken: 'mine' }, source.token);
  expect(await progressed).toEqual({ token: 'mine', value: { done: expect.any(Number), total: expect.any(Number) } });
  source.cancel();
  await expect(audit).rejects.toMatchObject({ code: -32800 });
  expect(await s.request('htmlContract/verdicts', { uri: s.uri(PAGE) })).toMatchObject([{ status: 'ok' }]);
});

test('a page that the contract does not claim gets no expectation', async () => {
  const s = await session({ [CONTRACT]: 'version: 1', 'loose.html': '<p>One</p>' });
  const accepted = s.request('htmlContract/acceptFixture', { uri: s.uri('loose.html'), contract: s.uri(CONTRACT) });
  await expect(accepted).rejects.toThrow('loose.html is no fixture of news');
});

test('a failure names the first value that differs', async () => {
  const s = await session({ [CONTRACT]: RECORDS, [PAGE]: list('story') });
  const fixture = { uri: s.uri(PAGE), contract: s.uri(CONTRACT) };
  await s.request('htmlContract/acceptFixture', fixture);
  s.folder.write(CONTRACT, RECORDS.replace('title: b', 'title: { select: b, case: upper }'));
  expect((await s.request('htmlContract/runFixture', fixture)).message).toBe(
    'The output differs: expected "Story 0" for stories[0].title, found "STORY 0".',
  );
});
