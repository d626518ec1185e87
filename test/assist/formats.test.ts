// XML, CSV and computed fields in learn, explain, shrink, sanitize and audit.
import { expect, test } from 'vitest';
import { audit } from '../../assist/audit/audit';
import { learn } from '../../assist/learn/learn';
import { starterContract } from '../../assist/propose/starter';
import { sanitize } from '../../assist/sanitize/sanitize';
import { shrink } from '../../assist/shrink/shrink';
import { parseContract } from '../../core/contract/contract';
import { failsBaseline } from '../../job/baseline/drift';
import { FEED, PRICE_LIST } from '../server/samples';
import { contractOf, explained, fixtureOf, pageOf, resultOf } from './support';

const FEED_RULES = 'input: { format: xml }\nfields:\n  items: { each: item, fields: { title: title, by: dc|creator } }';
const CSV_RULES =
  'input: { format: csv }\nfields:\n  items: { table: table, fields: { name: { column: Name }, note: { column: Note } } }';
const SHOP = `<h1>EUR</h1><ul>${['Lamp 4', 'Desk 18', 'Sofa 99', 'Sofa 99', 'Bed 120'].map((item) => item.replace(/(\w+) (\d+)/, '<li><b class=name>$1</b> <i class=price>$2</i></li>')).join('')}</ul><p class=data data-item='{"sku":"A-1","old":"x"}'>Offer</p>`;
const SHOP_RULES = `vars: { limit: 10 }
fields:
  currency: h1
  items:
    each: li
    unique: true
    where: price > limit
    fields:
      name: .name
      price: { select: .price, type: number }
      label: { compute: price + top.currency }
  total: { compute: 'items.reduce((sum, item) => sum + item.price, 0)', type: number }
  offer: { select: .data, attr: data-item, parse: json, fields: { sku: $.sku } }
  names: { compute: 'items.map(({ name }) => ({ name }))', fields: { name: $.name } }`;

test.each([
  [FEED, { by: 'Ann', at: '2026-03-04T09:00:00Z' }, ['format: xml', 'each: item', 'by: dc|creator', 'select: pubDate']],
  [
    PRICE_LIST,
    { name: 'Lamp', price: 4.5 },
    ['format: csv', 'table: table', 'column: Price, type: number, locale: de'],
  ],
])('learn writes the format, and its own names (%#)', (page, record, parts) => {
  const { source } = learn([{ ...pageOf(page), values: { items: [record, '...'] } }]);
  for (const part of parts) expect(source).toContain(part);
});

test('a starter for JSON requires a key, and no value', () => {
  expect(starterContract([pageOf('{"jobs":[{"title":"Baker in the old town"}]}')])).toContain(
    `format: json\nrequire: # all must hold; keep to what stays the same from day to day\n  - text: '"jobs"'`,
  );
});

test('a starter for JSON holds when the list gets much shorter', () => {
  const body = (length: number) =>
    JSON.stringify({ jobs: Array.from({ length }, (_, id) => ({ id, title: 'Baker' })) });
  const contract = parseContract(starterContract([pageOf(body(40))]));
  expect(resultOf(body(2), contract).status).toBe('ok');
});

test('learn leaves expressions alone, and learns what they read', () => {
  const contract = contractOf(SHOP_RULES);
  const { fields } = resultOf(SHOP, contract);
  const learned = (page: string) => learn([{ ...pageOf(page), values: fields }], { contract, fixtures: [] });
  expect(learned(SHOP)).toMatchObject({ problems: [], edits: [] });
  const renamed = SHOP.replaceAll('class=price', 'class=cost');
  const { problems, source } = learned(renamed);
  expect([problems, source]).toEqual([[], contract.source.replace('select: .price', 'select: .cost')]);
});

test.each([
  [SHOP_RULES, SHOP, SHOP.replaceAll('class=price', 'class=cost')],
  [SHOP_RULES, SHOP, SHOP.replace('class=data', 'class=offer')],
  [
    'fields:\n  a: { compute: b * 2, parts: { b: { select: .b, type: number } } }',
    '<p>Size <i class=b>21</i>',
    '<p>Size <i class=c>21</i>',
  ],
  [FEED_RULES, FEED, FEED.replaceAll('dc:creator', 'authorName')],
  [CSV_RULES, PRICE_LIST, PRICE_LIST.replace('Note', 'Remark')],
])('explain repairs to the same values (%#)', (rules, good, bad) => {
  const { before, after } = explained(rules, good, bad);
  expect(after?.fields).toEqual(before.fields);
});

test.each([
  [CSV_RULES, PRICE_LIST, 'Name;;Note;\r\nLamp;;"big; red";\r\nDesk;;oak;\r\n'],
  [
    FEED_RULES,
    FEED,
    '<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><item><title><![CDATA[Bridge & road closed]]></title><dc:creator>Ann</dc:creator></item><item><title>New library</title><dc:creator>Bob</dc:creator></item></channel></rss>',
  ],
])('a shrunk page stays in its format (%#)', (rules, page, small) => {
  const { input } = shrink(contractOf(rules), pageOf(page), { ranges: [] });
  expect(
    String(input)
      .replace(/^<\?xml.*\n/, '')
      .trim(),
  ).toBe(small.trim());
});

test('a list that an expression reads is shrunk too', () => {
  const contract = contractOf(SHOP_RULES);
  const { input } = shrink(contract, pageOf(SHOP), { ranges: [] });
  expect(resultOf(input, contract).fields).toMatchObject({ total: 117, offer: { sku: 'A-1' } });
});

test('sanitizing keeps CDATA and delimiters', () => {
  const feed = FEED.replace('Town news', '<![CDATA[Ask <b>ann@town.example</b>]]>');
  expect(sanitize(contractOf(FEED_RULES), pageOf(feed)).input).toBe(
    feed.replace('ann@town.example', 'redacted1@example.invalid'),
  );
  let count = 0;
  expect(sanitize(contractOf(CSV_RULES), pageOf(PRICE_LIST)).input).toBe(
    PRICE_LIST.replace(/\w+@shop.example/g, () => `redacted${++count}@example.invalid`),
  );
});

test.each([
  [CSV_RULES, PRICE_LIST, 'swap-columns', 'harmless'],
  [FEED_RULES, FEED, 'cut-off', 'caught'],
  [SHOP_RULES, SHOP, 'decoy', 'caught'],
])('audit damages what is read, and nothing that is computed (%#)', (rules, page, kind, outcome) => {
  const contract = contractOf(rules);
  const { mutants } = audit(contract, [fixtureOf(page, contract)], failsBaseline);
  expect(new Set(mutants.filter((each) => each.kind === kind).map((each) => each.outcome))).toEqual(new Set([outcome]));
  expect(mutants.filter(({ description }) => /"(?:label|total|names)"/.test(description))).toEqual([]);
});
