// Tests the features that write or edit a contract, on pages that raise a doubt or whose content is streamed or in a
// shadow root.
import { describe, expect, test } from 'vitest';
import { setAt, Trial } from '../../assist/edits/trial';
import { learn } from '../../assist/learn/learn';
import { checkedPageOf } from '../../assist/pages';
import { sanitize } from '../../assist/sanitize/sanitize';
import { shrink } from '../../assist/shrink/shrink';
import { teach } from '../../assist/teach/teach';
import { parseContract } from '../../core/contract/contract';
import { fieldsOf } from '../../core/fields/trace';
import { rawTextOf } from '../../core/parse/tree';
import { check, fixesFor, starterOf } from './propose/support';
import { contractOf, explained, pageOf, resultOf } from './support';

const entry = (id, name = 'case') => `<li class="${name}"><b>${id}</b> <i>Case number ${id}</i></li>`;
const CASES = `<ul>${[3, 2, 1].map((id) => entry(id)).join('')}</ul>`;
const NEW_ENTRY = CASES.replace('<ul>', `<ul>${entry(4, 'fresh')}`);
const CASE_RULES = 'fields: { v: { each: .case, fields: { id: b, title: i } } }';
const cases = (...ids) => ids.map((id) => ({ id: String(id), title: `Case number ${id}` }));
const FEED =
  '<?xml version="1.0"?><rss><channel><item><title>Harbour news</title><guid>a1</guid></item></channel></rss>';
const stream = (content, id = 0) => ({
  place: `<!--$?--><template id="B:${id}"></template>Loading<!--/$-->`,
  part: `<div hidden id="S:${id}">${content}</div><script>user=7;$RC("B:${id}","S:${id}")</script>`,
});
const price = stream('<span class="price">$4</span>');
const card = (name, rest) => `<div class="card"><h3>${name}</h3>${rest}</div>`;
const STREAMED = `<main>${card('Spade', price.place)}${card('Rake', '<span class="price">$9</span>')}${card('Hoe', '<span class="price">$7</span>')}</main><p>Footer</p>${price.part}`;
const TOOLS = [
  { name: 'Spade', price: 4 },
  { name: 'Rake', price: 9 },
  { name: 'Hoe', price: 7 },
];

test.each<[string, string, string, unknown[]]>([
  ['unmatched-sibling', NEW_ENTRY, CASE_RULES, [cases(4, 3, 2, 1), cases(3, 2, 1), cases(3, 2, 1)]],
  ['split-number', '<p>1,299 USD', "fields: { v: { select: p, pattern: '(\\d+) USD', type: number } }", [1299, 299]],
  [
    'more-matches',
    '<p>Save $5! Now $35',
    "fields: { v: { select: p, pattern: '\\$(\\d+)', type: number } }",
    [5, 35, 5],
  ],
  ['doubtful-number', '<html lang=es-CL><p>$19.990', 'fields: { v: { select: p, type: number } }', [19990, 19.99]],
  [
    'shared-label',
    '<dl><dt>Room<dt>Judge<dd>Ito</dl>',
    'fields: { v: { label: Room, optional: true } }',
    [null, 'Ito', 'Ito'],
  ],
  [
    'spanning-row',
    '<table><tr><th>Day<th>Room<tr><td colspan=2>March<tr><td>4<td>B</table>',
    'fields: { v: { table: table, fields: { day: { column: Day } } } }',
    [[{ day: '4' }], [{ day: 'March' }, { day: '4' }]],
  ],
  [
    'step-order',
    '<b>Mr Smith</b>',
    "fields: { v: { select: b, replace: { pattern: 'Mr ', with: '' }, pattern: '^(\\w+)' } }",
    ['Mr', 'Mr'],
  ],
  [
    'mixed-currencies',
    '<p>€1<p>£2',
    'fields: { v: { select: p, many: true, type: number } }',
    [
      [
        { amount: 1, currency: 'EUR' },
        { amount: 2, currency: 'GBP' },
      ],
      [1, 2],
    ],
  ],
  ['xml-as-html', FEED, 'fields: { v: guid }', ['a1', 'a1']],
  [
    'hidden-text',
    '<ul><li>A<li>B<li hidden>C</ul>',
    'fields: { v: { each: li, fields: { a: {} } } }',
    [
      [{ a: 'A' }, { a: 'B' }],
      [{ a: 'A' }, { a: 'B' }, { a: 'C' }],
      [{ a: 'A' }, { a: 'B' }, { a: 'C' }],
    ],
  ],
])('the quick fixes for %s give these values, and the last is allow', (code, page, rules, values) => {
  const fixes = fixesFor(code, page, `version: 1\n${rules}\n`);
  expect(fixes.map(({ source }) => check(page, source).fields?.v)).toEqual(values);
  expect(fixes.map(({ source }) => source.includes('allow'))).toEqual(values.map((_, at) => at === values.length - 1));
});

test.each<[string, Buffer | string, string]>([
  ['a doubt about the format', FEED, 'fields: { v: guid }'],
  ['an allowed one', FEED, 'allow: [xml-as-html]\nfields: { v: guid }'],
  ['a warning from decoding', Buffer.from('<meta charset=latin1><p>café'), 'strict: true\nfields: { v: p }'],
  ['a frame beside a field', '<h1>Rota</h1><iframe src="https://example.org/r"></iframe>', 'fields: { v: h1 }'],
  [
    "a link's query",
    Buffer.from('<meta charset=latin1><a href="/?t=Köln">K</a>', 'latin1'),
    'url: https://example.org/\nfields: { v: { select: a, attr: href, type: url } }',
  ],
])('a trial agrees with a check on %s', (_, input, rules) => {
  const contract = contractOf(rules);
  const page = checkedPageOf(pageOf(input), contract);
  for (const change of [setAt(['require'], [{ minLength: 1 }]), setAt(['text', 'keep'], 'noscript')]) {
    const trial = Trial.of({ contract, page, fixtures: [] }, [change])!;
    const summary = ({ result, trace }) => [result.status, result.findings.map(({ code }) => code), fieldsOf(trace)];
    expect(summary(trial.analysisOf() as any)).toEqual(
      summary(checkedPageOf(pageOf(input), trial.contract).analysis as any),
    );
  }
});

describe('learning', () => {
  test.each<[string, string, object, RegExp]>([
    ['a lookalike that the values leave out', NEW_ENTRY, { v: cases(3, 2, 1) }, /except: \[li\.fresh\]/],
    ['a feed', FEED, { id: 'a1' }, /format: xml/],
    ['a value that is streamed into its record', STREAMED, { tools: TOOLS }, /each: \.card/],
  ])('%s', (_, html, values, written) => {
    const { source } = learn([{ ...pageOf(html), values }]);
    expect(source).toMatch(written);
    expect(resultOf(html, parseContract(source!))).toMatchObject({ status: 'ok', fields: values });
  });

  test('a value picked by clicking gets a contract that passes', () => {
    const contract = contractOf('');
    const page = checkedPageOf(pageOf(FEED), contract);
    const id = page.analysis.page!.document.elements.findLastIndex((each) => rawTextOf(each) === 'a1');
    const { trial } = teach(
      { contract, page, fixtures: [] },
      { picks: [{ name: 'v', examples: [id], removed: [], wider: 0 }] },
    );
    expect(resultOf(FEED, trial.contract)).toMatchObject({ status: 'ok', fields: { v: 'a1' } });
  });

  test('a starter contract passes on a page with a doubt, but not on a page that is only a frame', () => {
    expect(check(FEED, starterOf(FEED)).status).toBe('ok');
    expect(() => starterOf('<h1>Rota</h1><iframe src="https://example.org/r"></iframe>')).toThrow('follow');
  });
});

test('a repair that only accepts a doubt is offered, and is not certain', () => {
  const rules = "fields: { v: { select: p, pattern: '\\$(\\d+)', type: number } }";
  const { repair, candidates, doubts } = explained(rules, '<p>Now $35', '<p>Now $35, or $30 for members');
  expect([repair, candidates.length > 0]).toEqual([undefined, true]);
  expect(doubts).toContain('as well');
});

test('a repair includes a new entry that has new markup', () => {
  expect(explained(CASE_RULES, CASES, NEW_ENTRY).after!.fields).toEqual({ v: cases(4, 3, 2, 1) });
});

describe('moved parts', () => {
  const protect = (address) => `2a${Buffer.from([...Buffer.from(address)].map((byte) => byte ^ 0x2a)).toString('hex')}`;
  const MAIL = `<a href="/cdn-cgi/l/email-protection#${protect('ann@shop.org?subject=Hi')}"><span data-cfemail="${protect('ann@shop.org')}">[email&#160;protected]</span></a>`;

  test('sanitizing keeps a streamed part in its place, and no other script', () => {
    const { input, kept } = sanitize(contractOf('allow: [missing-part]'), pageOf(STREAMED));
    expect([input, kept]).toEqual([STREAMED.replace('user=7;', ''), []]);
  });

  test('protected email addresses are removed, also in a shadow root', () => {
    const contract = contractOf('fields: { link: { select: a, attr: href }, name: a }');
    const { input } = sanitize(contract, pageOf(`<x-y><template shadowrootmode="open">${MAIL}</template></x-y>`));
    expect(resultOf(input, contract).fields).toEqual({
      link: expect.stringMatching(/^mailto:redacted\d@example\.invalid\?subject=Hi$/),
      name: expect.stringMatching(/^redacted\d@example\.invalid$/),
    });
  });

  test.each([
    [STREAMED, '<main><span class="price">$4</span></main>'],
    [
      '<main><x-y><template shadowrootmode="open"><p>Ad</p><slot></slot></template><span class="price">$4</span></x-y></main>',
      '<main><x-y><slot><span class="price">$4</span></slot></x-y></main>',
    ],
  ])('a shrunk page keeps the moved parts in position: %#', (html, expected) => {
    const contract = contractOf('fields: { v: { select: main .price, pick: first } }');
    const small = String(shrink(contract, pageOf(html), { ranges: [] }).input);
    expect(small.replaceAll('\n', '')).toBe(expected);
  });
});
