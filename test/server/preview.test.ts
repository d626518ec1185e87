import { expect, test } from 'vitest';
import { CONTRACT, PAGE, session } from './session';

test('it has the verdict, the parser, the encoding, and each line with its source', async () => {
  const source =
    '<meta charset=latin1><h1>Café &amp; tea</h1>\r\n<nav>Menu</nav><p>One <b>two</b></p><script>x()</script>';
  const s = await session({ [CONTRACT]: 'version: 1\ntext: { skip: nav }', [PAGE]: Buffer.from(source, 'latin1') });
  await s.open(PAGE, source);
  const preview = await s.request('htmlContract/preview', { uri: s.uri(PAGE), showSkipped: true });
  expect(preview).toMatchObject({
    verdict: { status: 'ok', contract: { name: 'news' } },
    parser: { name: 'fast' },
    encoding: 'windows-1252',
  });
  expect(
    preview.lines.map(
      ({ number, skippedBy, text, range }: any) => `${number ?? skippedBy} ${text} «${s.covered(PAGE, range)}»`,
    ),
  ).toEqual([
    '1 Café & tea «Café &amp; tea»',
    'text.skip <nav> Menu «<nav>Menu</nav>»',
    '2 One two «One <b>two»',
    'default <script> x() «<script>x()</script>»',
  ]);
});

test('records come with their failing and missing cells marked', async () => {
  const s = await session({
    [CONTRACT]: 'version: 1\nfields:\n  items:\n    each: li\n    fields: { size: { select: i, type: integer } }',
    [PAGE]: '<li><i>1,000</i><li><i>many</i><li>none',
  });
  const { fields } = await s.request('htmlContract/preview', { uri: s.uri(PAGE) });
  const cells = fields[0].list.records.map(({ fields: [{ state, values }] }: any) => [
    state,
    ...values.map(({ text, range }: any) => `${text} «${s.covered(PAGE, range)}»`),
  ]);
  expect(cells).toEqual([['ok', '1000 «<i>1,000</i>»'], ['failed', 'many «<i>many</i>»'], ['missing']]);
  expect(JSON.parse(await s.request('htmlContract/fieldsJson', { uri: s.uri(PAGE) }))).toEqual({
    items: [{ size: 1000 }, { size: null }, { size: null }],
  });
});

test('an invalid contract shows no text that could be taken for its own', async () => {
  const s = await session({ [CONTRACT]: 'version: 2', [PAGE]: '<p>a</p>' });
  expect(await s.request('htmlContract/preview', { uri: s.uri(PAGE) })).toMatchObject({
    verdict: { status: 'unchecked' },
    lines: [],
  });
});

test('a page that no contract claims can be tried under any', async () => {
  const s = await session({ [CONTRACT]: 'version: 1\nrequire: [{ select: table }]', 'failed/x.html': '<p>a</p>' });
  const uri = s.uri('failed/x.html');
  const { isClaimed, contracts, verdict } = await s.request('htmlContract/preview', { uri });
  expect([isClaimed, verdict.status]).toEqual([false, 'ok']);
  await s.notify('htmlContract/previewing', { uri, contract: contracts[0].uri });
  expect((await s.request('htmlContract/preview', { uri })).verdict.status).toBe('contract-failed');
  expect((await s.diagnostics('failed/x.html')).map(({ code }) => code)).toEqual(['missing-element']);
});
