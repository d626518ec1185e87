import { expect, test } from 'vitest';
import { fieldsJson, preview } from '../../../server/page/preview';
import { editorOn } from '../editor';
import { BUILT_VALUES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('it has the verdict, the parser, the encoding, and each line with its source', () => {
  const source =
    '<meta charset=latin1><h1>Café &amp; tea</h1>\r\n<nav>Menu</nav><p>One <b>two</b></p><script>x()</script>';
  const e = editorOn({ [CONTRACT]: 'version: 1\ntext: { skip: nav }', [PAGE]: Buffer.from(source, 'latin1') });
  e.open(PAGE, source);
  const shown = preview(e.workspace, { uri: e.uri(PAGE), showSkipped: true });
  expect(shown).toMatchObject({
    verdict: { status: 'ok', contract: { name: 'news' } },
    parser: { name: 'fast' },
    encoding: 'windows-1252',
  });
  expect(
    shown.lines.map(
      ({ number, skippedBy, text, range }: any) => `${number ?? skippedBy} ${text} «${e.covered(PAGE, range)}»`,
    ),
  ).toEqual([
    '1 Café & tea «Café &amp; tea»',
    'text.skip <nav> Menu «<nav>Menu</nav>»',
    '2 One two «One <b>two»',
    'default <script> x() «<script>x()</script>»',
  ]);
});

test('a streamed line and the skipped regions keep the order of the page', () => {
  const e = editorOn({
    [CONTRACT]: 'version: 1\ntext: { skip: nav }',
    [PAGE]:
      '<div><!--$?--><template id="B:0"></template>Wait<!--/$--></div><nav>Menu</nav><p>Last</p><div hidden id="S:0"><nav>Tabs</nav><p>First</p></div><script>$RC("B:0","S:0")</script>',
  });
  const { lines } = preview(e.workspace, { uri: e.uri(PAGE), showSkipped: true });
  expect(lines.map(({ text }) => text).slice(0, 4)).toEqual(['<nav> Tabs', 'First', '<nav> Menu', 'Last']);
});

test('records come with their failing and missing cells marked', () => {
  const e = editorOn({
    [CONTRACT]: 'version: 1\nfields:\n  items:\n    each: li\n    fields: { size: { select: i, type: integer } }',
    [PAGE]: '<li><i>1,000</i><li><i>many</i><li>none',
  });
  const { fields } = preview(e.workspace, { uri: e.uri(PAGE) });
  const cells = fields[0].list.records.map(({ fields: [{ state, values }] }: any) => [
    state,
    ...values.map(({ text, range }: any) => `${text} «${e.covered(PAGE, range)}»`),
  ]);
  expect(cells).toEqual([['ok', '1000 «<i>1,000</i>»'], ['failed', 'many «<i>many</i>»'], ['missing']]);
  expect(JSON.parse(fieldsJson(e.workspace, { uri: e.uri(PAGE) }))).toEqual({
    items: [{ size: 1000 }, { size: null }, { size: null }],
  });
});

test('an invalid contract shows no text that could be taken for its own', () => {
  const e = editorOn({ [CONTRACT]: 'version: 2', [PAGE]: '<p>a</p>' });
  expect(preview(e.workspace, { uri: e.uri(PAGE) })).toMatchObject({
    verdict: { status: 'unchecked' },
    lines: [],
  });
});

test('a page that no contract claims can be tried under any', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1\nrequire: [{ select: table }]', 'failed/x.html': '<p>a</p>' });
  const uri = e.uri('failed/x.html');
  const { isClaimed, contracts, verdict } = preview(e.workspace, { uri });
  expect([isClaimed, verdict.status]).toEqual([false, 'ok']);
  e.setState({ previewed: { uri, contract: contracts[0].uri } });
  expect(preview(e.workspace, { uri }).verdict.status).toBe('contract-failed');
  expect(e.diagnostics('failed/x.html').map(({ code }) => code)).toEqual(['missing-element']);
});

test('the Fields view has groups, defaults and parts', () => {
  const e = editorOn(BUILT_VALUES);
  const [venue, cases] = preview(e.workspace, { uri: e.uri(PAGE) }).fields;
  expect(
    venue.group.map(({ name, values: [{ text, range }] }) => [name, text, range && e.covered(PAGE, range)]),
  ).toEqual([
    ['room', '4B', '<dd>4B'],
    ['floor', 'ground', undefined],
  ]);
  const { values, parts } = cases.list.records[1].fields[1];
  expect([values[0].text, ...parts.map((part) => e.covered(PAGE, part.values[0].range))]).toEqual([
    '2026-05-05',
    '<u>May 5</u>',
    '<h2>2026</h2>',
  ]);
});
