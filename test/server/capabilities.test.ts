import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

test('a client that announces nothing gets plain text, flat symbols, and no tags, links or edits', async () => {
  const s = await session(
    { [CONTRACT]: 'version: 1\ntext: { skip: nav }\nparser: fast', [PAGE]: '<nav>**`Menu`**</nav><p>Words</p>' },
    { capabilities: {} },
  );
  await s.open(PAGE);
  const { diagnostics } = await s.next('textDocument/publishDiagnostics');
  expect(Object.keys(diagnostics[0]).toSorted()).toEqual(['code', 'message', 'range', 'severity', 'source']);
  expect(await s.request('textDocument/codeAction', s.at(PAGE, 'Words'))).toEqual([]);

  await s.open(CONTRACT);
  expect((await s.request('textDocument/hover', s.at(CONTRACT, 'nav'))).contents).toEqual({
    kind: 'plaintext',
    value: '- a.html: 1 match: **`Menu`**',
  });
  const symbols = await s.request('textDocument/documentSymbol', s.at(CONTRACT, ''));
  expect(symbols.map(({ name, containerName, location }) => [name, containerName, location.range.start.line])).toEqual([
    ['version', undefined, 0],
    ['text', undefined, 1],
    ['skip', 'text', 1],
    ['parser', undefined, 2],
  ]);
  const [[value], [key]] = [
    await s.request('textDocument/completion', s.at(CONTRACT, 'ast')),
    await s.request('textDocument/completion', s.at(CONTRACT, 'kip')),
  ];
  expect([value.kind, key.documentation.kind]).toEqual([12, 'plaintext']);
});
