// Tests repairs of the lists that a computed field reads.
import { expect, test } from 'vitest';
import { explained } from '../support';

test('a list among the parts is repaired, with a computed field and a replace that has no "with"', () => {
  const rules = `fields:
  names:
    compute: rows.map((row) => row.label)
    many: true
    parts:
      rows:
        each: .row
        fields:
          name: { select: .name, replace: { pattern: '\\*' } }
          label: { compute: name.toUpperCase() }`;
  const good = `<ul>${['Lamp*', 'Desk', 'Sofa'].map((name) => `<li class=row><b class=name>${name}</b></li>`).join('')}</ul>`;
  const { after } = explained(rules, good, good.replaceAll('class=row', 'class=item'));
  expect(after?.fields).toEqual({ names: ['LAMP', 'DESK', 'SOFA'] });
});

const ROWS = ['Lamp', 'Desk', 'Sofa'].map(
  (name, at) => `<li class=row><b>${name}</b> <i class=price>${at + 3}</i></li>`,
);
const SHOP = `<h1>Shop</h1><ul>${ROWS.join('')}</ul>`;

test.each([
  [
    'records that an expression filters',
    'vars: { limit: 4 }\nfields: { rows: { each: .row, where: price <= limit, fields: { name: b, price: { select: .price, type: number } } } }',
    SHOP.replaceAll('=row', '=item'),
  ],
  [
    'a part of an expression that reads top',
    'fields: { shop: h1, rows: { each: .row, fields: { name: b, tag: { compute: top.shop + p, parts: { p: .price } } } } }',
    SHOP.replaceAll('=price', '=price2'),
  ],
])('a new class is followed for %s', (_, rules, bad) => {
  const { before, after } = explained(rules, SHOP, bad);
  expect(after?.fields).toEqual(before.fields);
});

test('JSON with new values in a renamed attribute is a candidate, and not certain', () => {
  const { after, doubts } = explained(
    'fields: { map: { select: .map, attr: data-map, parse: json, fields: { lat: { json: $.lat, type: number } } } }',
    `<h1>Flat</h1><div class=map data-map='{"lat":52}'></div>`,
    `<h1>Flat</h1><div class=map data-geo='{"lat":48}'></div>`,
  );
  expect(after?.fields).toEqual({ map: { lat: 48 } });
  expect(doubts).toBe('It is now in the attribute "data-geo", which may mean something else.');
});
