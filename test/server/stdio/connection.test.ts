// Tests that need the real server process: capabilities, document sync, watched files, threads and writing.
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import { MISSING_NEWS, NEEDS_NEWS, STORIES, storiesPage } from '../samples';
import { CONTRACT, PAGE, session } from '../../support/session';

test('a client that announces nothing gets plain text, flat symbols, and no tags, links or edits', async () => {
  const s = await session(
    { [CONTRACT]: 'version: 1\ntext: { skip: nav }\nparser: fast', [PAGE]: '<nav>**`Menu`**</nav><p>Words</p>' },
    { capabilities: {} },
  );
  await s.open(PAGE);
  const { diagnostics } = await s.next('textDocument/publishDiagnostics');
  expect(Object.keys(diagnostics[0]).toSorted()).toEqual(['code', 'message', 'range', 'severity', 'source']);
  expect(await s.request('textDocument/codeAction', s.at(PAGE, '‸Words'))).toEqual([]);

  await s.open(CONTRACT);
  expect((await s.request('textDocument/hover', s.at(CONTRACT, '‸nav'))).contents).toEqual({
    kind: 'plaintext',
    value: '- a.html: 1 match: **`Menu`**',
  });
  const symbols = await s.request('textDocument/documentSymbol', s.whole(CONTRACT));
  expect(symbols.map(({ name, containerName, location }) => [name, containerName, s.place(location)])).toEqual([
    ['version', undefined, 'news.extract.yaml «version: 1»'],
    ['text', undefined, 'news.extract.yaml «text: { skip: nav }»'],
    ['skip', 'text', 'news.extract.yaml «skip: nav»'],
    ['parser', undefined, 'news.extract.yaml «parser: fast»'],
  ]);
  const [[value], [key]] = [
    await s.request('textDocument/completion', s.at(CONTRACT, 'f‸ast')),
    await s.request('textDocument/completion', s.at(CONTRACT, 's‸kip')),
  ];
  expect([value.kind, key.documentation.kind]).toEqual([12, 'plaintext']);
});

test('a setting, the preview and an unsaved contract each ask the client to pull again', async () => {
  const source = '<h1>Latest new</h1><script>x</script>';
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: source, 'other.html': source });
  const pulledAfter = async (change: Promise<void>, name: string) => {
    await change;
    await s.next('workspace/diagnostic/refresh');
    return (await s.diagnostics(name)).map(({ code, severity, tags }) => [code, severity, tags]);
  };
  const configure = (severity: string) =>
    s.notify('workspace/didChangeConfiguration', { settings: { htmlContract: { skippedRegions: { severity } } } });
  const missing = ['missing-heading', 1, undefined];
  expect(await pulledAfter(configure('warning'), PAGE)).toEqual([missing, ['skipped', 2, [1]]]);
  expect(await pulledAfter(configure('information'), PAGE)).toEqual([missing, ['skipped', 3, [1]]]);
  expect(await pulledAfter(configure('off'), PAGE)).toEqual([missing]);
  const tried = { uri: s.uri('other.html'), contract: s.uri(CONTRACT) };
  expect(await pulledAfter(s.notify('htmlContract/previewing', tried), 'other.html')).toEqual([missing]);
  expect(await pulledAfter(s.open(CONTRACT), PAGE)).toEqual([missing]);
  expect(await pulledAfter(s.edit(CONTRACT, 'Latest news', 'Latest'), PAGE)).toEqual([]);
  expect(await pulledAfter(s.close(CONTRACT), PAGE)).toEqual([missing]);
});

test('a client that does not pull gets them pushed, and cleared on closing', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest news</h1>' }, { capabilities: {} });
  const pushed = async (version?: number) =>
    (await s.next('textDocument/publishDiagnostics', (message) => message.version === version)).diagnostics.map(
      ({ code }: any) => code,
    );
  await s.open(PAGE);
  expect(await pushed(1)).toEqual([]);
  await s.edit(PAGE, 'news', 'new');
  expect(await pushed(2)).toEqual(['missing-heading']);
  await s.close(PAGE);
  expect(await pushed(undefined)).toEqual([]);
});

test('a contract that appears, changes or goes on disk updates its open pages', async () => {
  const s = await session({ [PAGE]: '<h1>Latest new</h1>' }, { capabilities: {} });
  const far = 'a/b/far.extract.yaml';
  const after = async (name: string, type: number, count: number) => {
    await s.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: s.uri(name), type }] });
    return (
      await s.next('textDocument/publishDiagnostics', ({ diagnostics }) => diagnostics.length === count)
    ).diagnostics.map(({ code }: any) => code);
  };
  await s.open(PAGE);
  s.folder.write(far, `${NEEDS_NEWS}fixtures: ../../news`);
  expect(await after('a', 1, 1)).toEqual(['missing-heading']);
  s.folder.write(far, `${NEEDS_NEWS}  - minLength: 99\nfixtures: ../../news`);
  expect(await after(far, 2, 2)).toEqual(['missing-heading', 'text-too-short']);
  rmSync(s.folder.path('a'), { recursive: true });
  expect(await after('a', 3, 0)).toEqual([]);
});

test('a runaway pattern ends in an error that names its rule, while other requests are answered', async () => {
  const s = await session({
    [CONTRACT]: "version: 1\nrequire:\n  - pattern: '(a+)+$'",
    [PAGE]: `<p>${'a'.repeat(60)}!</p>`,
  });
  const [problems, outline] = await Promise.all([
    s.problems(PAGE),
    s.request('textDocument/documentSymbol', s.whole(CONTRACT)),
  ]);
  expect(problems).toEqual([
    "error pattern-timeout «<» The pattern of require[0] did not finish within 1 s and was stopped. Avoid nested repetition such as (a+)+. → news.extract.yaml «pattern: '(a+)+$'»",
  ]);
  expect(outline).toHaveLength(2);
});

test('a violation appears and goes as the page is edited', async () => {
  const s = await session({ [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest news</h1>' });
  await s.open(PAGE);
  expect(await s.problems(PAGE)).toEqual([]);
  await s.edit(PAGE, 'news', 'new');
  expect(await s.problems(PAGE)).toEqual([MISSING_NEWS]);
  await s.edit(PAGE, 'new', 'news');
  expect(await s.problems(PAGE)).toEqual([]);
});

test('a long task reports progress, and ends when cancelled', async () => {
  const s = await session({ [CONTRACT]: STORIES, [PAGE]: storiesPage('story', 20_000) });
  const source = new CancellationTokenSource();
  const progressed = new Promise<any>((resolve) => s.connection.onUnhandledProgress(resolve));
  const audit = s.request('htmlContract/audit', { contract: s.uri(CONTRACT), progressToken: 'mine' }, source.token);
  expect(await progressed).toEqual({ token: 'mine', value: { done: expect.any(Number), total: expect.any(Number) } });
  source.cancel();
  await expect(audit).rejects.toMatchObject({ code: -32800 });
  expect(await s.request('htmlContract/verdicts', { uri: s.uri(PAGE) })).toMatchObject([{ status: 'ok' }]);
});

test('a page whose worker dies is unchecked, and the next worker has the open documents', async () => {
  const files = { [CONTRACT]: NEEDS_NEWS, [PAGE]: '<h1>Latest news</h1>', 'news/huge.html': '<p>a'.repeat(2_000_000) };
  const s = await session(files, {}, ['--max-old-space-size=64']);
  await s.open(PAGE);
  await s.edit(PAGE, 'news', 'new');
  expect(await s.problems('news/huge.html')).toEqual([
    'error unchecked «<» This file is unchecked. The analysis stopped, probably for lack of memory.',
  ]);
  expect(await s.problems(PAGE)).toEqual([MISSING_NEWS]);
});

test('prepared files are not written until they are applied, and never over a file that has appeared since', async () => {
  const s = await session({ 'my [1] page.html': storiesPage('story') });
  const params = { uri: s.uri('my [1] page.html'), folder: s.uri('.') };
  const [first, second] = [
    await s.request('htmlContract/prepareContract', params),
    await s.request('htmlContract/prepareContract', params),
  ];
  expect(existsSync(s.folder.path('my-1-page.extract.yaml'))).toBe(false);
  await s.request('htmlContract/applyPendingWrite', first);
  expect(await s.request('htmlContract/verdicts', params)).toMatchObject([
    { contract: { name: 'my-1-page' }, status: 'ok' },
  ]);
  expect(await s.problems('my-1-page.extract.yaml')).toEqual([]);
  await expect(s.request('htmlContract/applyPendingWrite', second)).rejects.toThrow('has appeared in the meantime');
  expect(s.nameOf((await s.request('htmlContract/prepareContract', params)).show)).toBe('my-1-page-2.extract.yaml');
});
