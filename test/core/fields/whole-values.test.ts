// Tests that a value is read completely, with its sign, unit and time zone, and only if the page displays it.
import { describe, expect, test } from 'vitest';
import { isSameUnit } from '../../../core/types/currency';
import { run } from './support';

/** Returns the value, or else the code of the first finding. */
function read(html, keys, rest = '') {
  const { codes, fields } = run(`v: { ${keys} }`, `<h1>Shop</h1>${html}`, rest);
  return codes[0] ?? fields.v;
}
const messageOf = (html, keys) => run(`v: { ${keys} }`, html).findings[0]!.message;

test.each([
  ['.75 oz', '(\\d+) oz', 'split-number'],
  ['Only $.99 each', '(\\d+) each', 'split-number'],
  ['$3 million', '\\$[\\d.]+', 'split-number'],
  ['3 Mio. €', '\\d+', 'split-number'],
  ['£3m', '\\d+', 'split-number'],
  ['3万円', '\\d+', 'split-number'],
  ['1½ cups', '(\\d+)', 'split-number'],
  ['1 1/2 cups', '^\\d+', 'split-number'],
  ['(1,200)', '[\\d,]+', 'split-number'],
  ['Change: -$5', '\\$(\\d+)', 'split-number'],
  ['Change: -$5', '\\d+', 'split-number'],
  ['.75 oz', '([\\d.]+) oz', 0.75],
  ['$3 million', '(\\d+) million', 3],
  ['(1,200)', '\\(([\\d,]+)\\)', 1200],
  ['(12)', '\\d+', 12],
  ['Reviews (1,200)', '[\\d,]+', 1200],
  ['No.5', '\\d+', 5],
  ['3m cable', '\\d+', 3],
  ['3 millionaires', '\\d+', 3],
  ['$20-$30', '\\$(\\d+)$', 30],
  ['4/5 stars', '^\\d', 4],
])('%s under the pattern %s gives %j', (text, pattern, expected) => {
  expect(read(`<p>${text}`, `select: p, type: number, pattern: '${pattern}'`)).toBe(expected);
});

const ALL_BUT_DIGITS = "{ pattern: '[^\\d.]' }";
test.each([
  ['19,99 €', ALL_BUT_DIGITS, 'doubtful-number'],
  ['19,99 €', "{ pattern: ',' }", 'doubtful-number'],
  ['1.299,00 €', ALL_BUT_DIGITS, 'doubtful-number'],
  ['$20 - $30', ALL_BUT_DIGITS, 'doubtful-number'],
  ['20 m2', ALL_BUT_DIGITS, 'doubtful-number'],
  ['Rs. 500', ALL_BUT_DIGITS, 'doubtful-number'],
  ['-$5', ALL_BUT_DIGITS, 'doubtful-number'],
  ['($5.00)', ALL_BUT_DIGITS, 'doubtful-number'],
  ['$1.2M', ALL_BUT_DIGITS, 'doubtful-number'],
  ['Only $1,234,567.50!', ALL_BUT_DIGITS, 1234567.5],
  ['₹12,34,567', ALL_BUT_DIGITS, 1234567],
  ['$.99', ALL_BUT_DIGITS, 0.99],
  ['19,99 €', "{ pattern: ',', with: . }", 19.99],
  ['19 € 99', "{ pattern: ' € ', with: . }", 19.99],
  ['12k', "{ pattern: k, with: '000' }", 12000],
  ['3 million', "{ pattern: ' million' }", 3],
  ['(1,200)', "{ pattern: '^\\((.*)\\)$', with: '-$1' }", -1200],
])('%s under replace: %s gives %j', (text, replace, expected) => {
  expect(read(`<p>${text}`, `select: p, type: number, replace: ${replace}`)).toBe(expected);
});

const table = (header) => `<table><thead><tr><th>Plan<th>${header}<tbody><tr><td>A<td><b>20</b></table>`;
const microdata = (code) => `<b itemprop=price content=20>20</b><meta itemprop=priceCurrency content=${code}>`;
const ld = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

describe('a change of unit', () => {
  const unitIn = (html, keys) => run(`v: { select: b, type: number, ${keys} }`, html).trace[0].items[0].unit;
  const DIGITS = "pattern: '\\d+'";

  test.each([
    ['<b>2 GB', '<b>2 TB', DIGITS, false],
    ['<b>2</b> kg', '<b>2</b> lb', '', false],
    ['<b>$20/month', '<b>$20/year', DIGITS, false],
    ['<b>$20 USD', '<b>$20 CAD', DIGITS, false],
    ['<b>$20', '<b>CA$20', '', false],
    [table('Price ($)'), table('Price (£)'), '', false],
    [table('Weight in kg'), table('Weight in lbs'), '', false],
    ['<dl><dt>Price, EUR<dd><b>20', '<dl><dt>Price, GBP<dd><b>20', '', false],
    [microdata('USD'), microdata('GBP'), 'attr: content', false],
    ['<b>$20', '<b>20 USD', '', true],
    ['<b>$20/mo', '<b>$20 per month', DIGITS, true],
    ['<b>1 day ago', '<b>2 days ago', DIGITS, true],
    ['<b>$20 today', '<b>$20 a steal', DIGITS, true],
  ])('%s and %s under { %s } are the same: %s', (first, second, keys, isSame) => {
    expect(isSameUnit(unitIn(first, keys), unitIn(second, keys))).toBe(isSame);
  });

  test('money keeps what its currency does not say', () => {
    expect(run(`v: { select: b, type: money, ${DIGITS} }`, '<b>€20/month').trace[0].items[0].unit).toBe('/month');
  });

  test('$ and CA$ in one field are mixed', () => {
    expect(read('<b>$20</b><b>CA$30</b>', 'select: b, many: true, type: number')).toBe('mixed-currencies');
  });
});

test.each([
  ['Rp 10.000', 'doubtful-number'],
  ['1.299 €', 'doubtful-number'],
  ['1,299 €', 'doubtful-number'],
  ['$3.599', 3.599],
  ['€1,299', 1299],
  ['KWD 1.250', 1.25],
  ['1.250 kg', 1.25],
])('the number that a pattern cuts out of %s gives %s', (price, expected) => {
  expect(read(`<p>Price: ${price}</p>`, "select: p, pattern: '[0-9.,]+', type: number")).toBe(expected);
});

const usd = { amount: 20, currency: 'USD' };
test.each([
  ['<b>$20 CAD</b>', "select: b, pattern: '\\$\\d+'", 'wrong-type'],
  ['<b>$20</b> <i>CAD</i>', 'select: b', 'wrong-type'],
  [microdata('EUR'), 'select: b, attr: content', 'wrong-type'],
  [table('Price (€)'), 'select: b', 'wrong-type'],
  [ld({ '@type': 'Offer', price: 20, priceSpecification: { priceCurrency: 'EUR' } }), 'ld: Offer.price', 'wrong-type'],
  ['<p>All prices in €</p><b>20</b>', 'select: b', 'doubtful-number'],
  ['<p>Prices in EUR</p><b>20</b>', 'select: b', 'doubtful-number'],
  ['<p>Prices in $. We also take €.</p><b>20</b>', 'select: b', usd],
  ['<p>SEE ALL</p><b>20</b>', 'select: b', usd],
  ['<b>$20 €18</b>', "select: b, pattern: '\\$\\d+'", usd],
  [table('Orders over €5 or $5'), 'select: b', usd],
])('%s under { %s } and currency: USD gives %j', (html, keys, expected) => {
  expect(read(html, `${keys}, type: money, currency: USD`)).toEqual(expected);
});

test.each([
  ['19:30 PST', 'UTC', 'doubtful-time'],
  ['19:30 (Eastern Time)', 'Europe/Berlin', 'doubtful-time'],
  ['19:30 +02:00', 'UTC', 'doubtful-time'],
  ['19:30 PST', 'America/Vancouver', '2026-07-05T02:30:00Z'],
  ['19:30 CET', 'Europe/Madrid', '2026-07-04T17:30:00Z'],
  ['19:30-21:00 West Hall', 'UTC', '2026-07-04T19:30:00Z'],
])('%s without its zone, in %s, gives %s', (time, zone, expected) => {
  const keys = `select: p, pattern: '\\w+ \\d+, \\d+ \\d+:\\d+', type: datetime, timeZone: ${zone}`;
  expect(read(`<p>July 4, 2026 ${time}`, keys)).toBe(expected);
});

const AMAZON = `<span data-a-strike="true"><span class=a-offscreen>$50</span></span><span><span class=a-offscreen>$40</span></span>`;
const SALE = '<span class="price old-price">$50</span><span class=price>$40</span>';
test.each([
  ['<p class=oos hidden>Sold out</p>', 'select: .oos, default: in stock', 'hidden-text'],
  ['<div style="display:none"><p>Sold out</p></div>', 'select: p', 'hidden-text'],
  ['<div hidden><b>Stock:</b> none</div>', 'label: Stock', 'hidden-text'],
  ['<p class=oos hidden>Sold out</p>', "select: '.oos:not([hidden], [hidden] *)', default: in stock", 'in stock'],
  ['<p hidden>Sold out</p>', "select: 'p[hidden]'", 'Sold out'],
  ['<div hidden><input type=hidden value=7></div>', 'select: input, attr: value', '7'],
  ['<div hidden><script>id=7</script></div>', 'select: script', 'id=7'],
  ['<span hidden itemprop=sku>7</span>', 'select: span', '7'],
  ['<div role=tabpanel hidden><p>Oak</p></div>', 'select: p', 'Oak'],
  ['<div hidden><main><p>Oak</p></main></div>', 'select: p', 'Oak'],
  ['<del><b content=50>$50</b></del> $40', 'select: b, attr: content', 'struck-text'],
  [AMAZON, 'select: .a-offscreen, pick: first', 'struck-text'],
  [AMAZON, "select: '.a-offscreen:not([data-a-strike=true], [data-a-strike=true] *)'", '$40'],
  [SALE, 'select: .price, pick: first', 'struck-text'],
  [SALE, 'select: .price, pick: last', '$40'],
  [SALE, 'select: .old-price', '$50'],
  ['<p><i aria-hidden=true>▼</i><span class=sr-only>-</span>4.5', "select: p, pattern: '-?[\\d.]+'", '-4.5'],
  ['<p><i aria-hidden=true>−</i><span class=sr-only>minus</span>4.5', 'select: p, type: number', -4.5],
  ['<p>The lamp is made<span hidden> of oak.</span> <a>Read more</a>', 'select: p', 'hidden-text'],
  ['<p>Lamp<i>…</i><span hidden>Oak</span>', 'select: p', 'hidden-text'],
  ['<p>Senior tax clerk<span hidden>NEW</span>', 'select: p', 'Senior tax clerk'],
  ['<p>Ely<sup>1</sup>', 'select: p', 'footnote-mark'],
  ['<p>UK<sup>2</sup>', 'select: p', 'footnote-mark'],
  ['<p>5 km<sup>2</sup>', 'select: p', '5 km2'],
])('%s under { %s } gives %j', (html, keys, expected) => {
  expect(read(html, keys)).toBe(expected);
});

test.each([
  ['text-decoration:line-through', '[style*="line-through" i]'],
  ['display:none', '[style*="display:none"]'],
])('the advice for a row with %s works', (style, selector) => {
  const html = `<table><tr><th>E<th>D<tr><td>A<td>1<tr style="${style}"><td>B<td>2</table>`;
  const keys = 'table: table, fields: { e: { column: E } }';
  const except = `except: '${selector}, ${selector} *'`;
  expect(messageOf(html, keys)).toContain(except);
  expect(read(html, `${keys}, ${except}`)).toEqual([{ e: 'A' }]);
});

test.each([
  ['$19<sup>99</sup>', 'number', 'join them with "template"'],
  ['List Price: $14.95 Your Price: $10.76', 'number', 'It holds several numbers.'],
  ['List Price: $14.95', 'number', 'It has words before the amount.'],
  ['2016/06/21', 'date', 'such as yyyy/MM/dd.'],
  ['06.21.16', 'date', 'such as MM.dd.yy.'],
])('the advice for %s as a %s', (html, type, advice) => {
  expect(messageOf(`<p>${html}`, `select: p, type: ${type}`)).toContain(advice);
});

test('a list of a JSON-LD type has the members of an ItemList, each once', () => {
  const event = (name) => ({ '@type': 'Event', name });
  const html = ld([
    event('A'),
    { '@type': 'ItemList', itemListElement: [{ item: event('A') }, { item: event('B') }, event('C')] },
  ]);
  expect(read(html, 'ld: Event, fields: { n: name }')).toEqual([{ n: 'A' }, { n: 'B' }, { n: 'C' }]);
  expect(read(html, 'ld: Event.name')).toBe('A');
});
