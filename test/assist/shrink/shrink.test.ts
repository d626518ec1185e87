import { expect, test } from 'vitest';
import { explain } from '../../../assist/explain/explain';
import { checkedPageOf, verdictKeyOf } from '../../../assist/pages';
import { shrinkExplainable } from '../../../assist/shrink/explainable';
import { shrink } from '../../../assist/shrink/shrink';
import type { Input } from '../../../core/analyse';
import {
  contractOf,
  fixtureOf,
  pageOf,
  release,
  RELEASE_RULES,
  RELEASES,
  resultOf,
  revised,
  site,
  table,
} from '../support';

const CLUTTER = `<!-- secret --><script>secret()</script><form><input value="secret"></form>${'<p title="secret">A secret of <a href="/?token=secret">secret@a.org</a></p>'.repeat(200)}`;

function shrunk(rules: string, page: Input) {
  const contract = contractOf(rules);
  const small = shrink(contract, pageOf(page), { ranges: [] });
  const result = resultOf(small.input, contract);
  expect(verdictKeyOf(result)).toBe(verdictKeyOf(resultOf(page, contract)));
  const html = Buffer.from(small.input).toString('latin1');
  expect(html).not.toContain('secret');
  return { ...small, result, html: html.replaceAll('\n', ''), texts: small.kept.map(({ text }) => text) };
}

test('a missing heading keeps its near miss, and what passed', () => {
  const rules = 'require: [{ heading: Release notes }, { text: Made in }]';
  const { html, texts } = shrunk(rules, site(`${CLUTTER}<h1 class="big">Release Note</h1>${CLUTTER}`));
  expect(html).toBe('<!doctype html><main><h1>Release Note</h1></main><footer>Made in </footer>');
  expect(texts).toEqual(['Release Note', 'Made in']);
});

test('an unclosed skipped element stays unclosed', () => {
  const { result } = shrunk(
    'text: { skip: [aside] }\nrequire: [{ heading: News }]',
    `${CLUTTER}<aside>secret<h1>News</h1>`,
  );
  expect(result.findings.map(({ code }) => code)).toEqual(['swallowed-text', 'missing-heading', 'unclosed-skip']);
});

test('a bad value far down a table keeps its row', () => {
  const rows = Array.from({ length: 500 }, (_, index) => `P${index}|${index === 400 ? 'ask us' : index}|secret`);
  const rules =
    'fields:\n  plans: { table: table, fields: { plan: { column: Plan }, price: { column: Price, type: number } } }';
  const { texts } = shrunk(rules, table('Plan|Price|Note', ...rows));
  expect(texts).toEqual(['Plan', 'Price', 'P0', '0', 'P1', '1', 'P400', 'ask us']);
});

test('without a fixture, the records under their new name stay', () => {
  const { html } = shrunk(RELEASE_RULES, RELEASES.replaceAll('"release"', '"entry"') + CLUTTER);
  expect(html).toContain('<article class="entry"><h2>1.3</h2><p class="note">Faster start</p>');
});

test('a missing root keeps what the other rules need', () => {
  const { input } = shrunk(
    RELEASE_RULES,
    RELEASES.replace('<main>', '<div id="page">').replace('</main>', '</div>') + CLUTTER,
  );
  expect(resultOf(input, contractOf(RELEASE_RULES.replace('root: main', "root: '#page'"))).status).toBe('ok');
});

test('the repair can be tested on the small page', () => {
  const contract = contractOf(RELEASE_RULES);
  const bad = pageOf(RELEASES.replace(/"(release|note)"/g, '"my-$1"') + CLUTTER);
  const fixtures = [fixtureOf(RELEASES, contract)];
  const repaired = revised(
    contract,
    explain({ contract, page: checkedPageOf(bad, contract), fixtures }, { good: fixtures }).candidates[0]!,
  );
  const { input, status } = shrink(contract, bad, { revised: repaired, ranges: [] });
  expect(status).toBe('contract-failed');
  expect(resultOf(input, repaired).fields!.releases).toEqual([
    { version: '1.3', note: 'Faster start', tag: 'speed' },
    { version: '1.2', note: 'Dark theme', tag: null },
  ]);
});

test('a long list with new values keeps enough of them to be explained', () => {
  const contract = contractOf('fields: { parts: { select: .parts li, many: true } }');
  const list = (name: string, metal: string) =>
    `<h2>Parts</h2><ul class=${name}>${Array.from({ length: 20 }, (_, at) => `<li>${at + 2} ${metal} screws`).join('')}</ul>`;
  const fixtures = [fixtureOf(list('parts', 'brass'), contract)];
  const { input } = shrinkExplainable(contract, pageOf(list('kit', 'steel') + CLUTTER), fixtures);
  const [first] = explain(
    { contract, page: checkedPageOf(pageOf(input), contract), fixtures },
    { good: fixtures },
  ).candidates;
  expect(first!.rules[0]!.after.slice(0, 2)).toEqual(['2 steel screws', '3 steel screws']);
  expect(String(input)).not.toContain('secret');
});

test('without a fixture, the list that the field is named after stays', () => {
  const rules = 'fields: { parts: { select: .x li, many: true } }';
  const items = ['2 screws', '1 wick', '4 panes of glass, each cut to the height of the frame'];
  const { texts } = shrunk(
    rules,
    `<div class=kit-parts><ul>${items.map((item) => `<li>${item}`).join('')}</ul></div>${CLUTTER}`,
  );
  expect(texts).toEqual(items);
});

test('JSON is cut down to what is read', () => {
  const json = JSON.stringify({ user: { name: 'secret' }, items: [1, 2, 3].map((id) => ({ id, by: 'secret' })) });
  const { texts } = shrunk(
    "fields:\n  items: { select: script, json: '$.items[*]', fields: { id: $.id } }",
    `<script>${json}</script>`,
  );
  expect(texts).toEqual([expect.stringMatching(/^{"items":\[{"id":\d},{"id":\d}]}$/)]);
});

test('JSON that lacks a key keeps its outline', () => {
  const { texts } = shrunk(
    'fields:\n  id: { select: script, json: $.item.id }',
    '<script>{"by":"secret","entry":{"id":"secret"}}</script>',
  );
  expect(texts).toEqual(['{"entry":{}}']);
});

test('unneeded wrappers are removed', () => {
  const page = `${'<div><span>'.repeat(500)}<h1>Old news</h1>`;
  expect(shrunk('require: [{ heading: Bad news }]', page).html).toBe('<h1>Old news</h1>');
});

test('filler stands in for text that only has to be long', () => {
  const { texts, filler } = shrunk('require: [{ minLength: 300 }, { select: table }]', CLUTTER);
  expect(texts).toEqual([]);
  expect(filler).toBeGreaterThanOrEqual(300);
  expect(filler).toBeLessThan(370);
});

test('private data in a value is replaced', () => {
  const page = site(release('1.0', 'By secret@a.org, +44 20 7946 0958'));
  expect(shrunk('fields: { note: .note, gone: .gone }', page).texts).toContain(
    'By redacted1@example.invalid, +00 00 0000 0002',
  );
});

test('a legacy encoding stays', () => {
  const page = Buffer.from(`<meta charset="windows-1252">${CLUTTER}<h1>Café</h1>`, 'latin1');
  expect(shrunk('fields: { name: h1, gone: .gone }', page).result.partial!.fields.name).toBe('Café');
});

test.each([
  ['an error page', `<title>Access denied</title><p>secret</p>`, '<title>Access denied</title>'],
  ['a page that does not decode', Buffer.from(`${CLUTTER}<p>Café au lait</p>`, 'latin1'), 'Café '],
])('%s keeps its cause', (_, page, cause) => expect(shrunk('', page).html).toBe(cause));

test('input that is not a page is refused', () => {
  expect(() => shrunk('', Buffer.from('%PDF-1.7'))).toThrow(
    'This cannot be shrunk. Expected a page, but found a PDF document. To read it, name a converter in input.convert.',
  );
});

test('whole sections are removed, so that a long changelog becomes small', () => {
  const log = (tag: string) =>
    Array.from(
      { length: 200 },
      (_, at) => `<${tag}>1.${at}</${tag}><p>On a day</p><ul><li>Fix ${at}<li>More</ul>`,
    ).join('\n');
  const rules = (tag: string) =>
    contractOf(
      `fields: { log: { sections: '${tag}', fields: { version: '${tag}', notes: { select: li, many: true } } } }`,
    );
  const { input, isUnfinished } = shrink(rules('h2'), pageOf(log('h3')), { revised: rules('h2, h3'), ranges: [] });
  expect([String(input).match(/<h3>/g)!.length, isUnfinished]).toEqual([2, false]);
});
