import { expect, test } from 'vitest';
import { run } from './support';

const page = (...blocks) =>
  `${blocks.map((block) => `<script type="application/ld+json">${JSON.stringify(block)}</script>`).join('')}<p>Text`;
const product = (rest) => ({ '@type': 'Product', ...rest });

test.each([
  ['Product.name', [[{ '@type': 'https://schema.org/Product', name: 'A' }]], 'A'],
  ['Product.name', [{ '@type': 'WebPage', name: 'W', mainEntity: product({ name: 'A' }) }], 'A'],
  ['Product.name', [product({ name: 'A' }), { '@type': 'ItemList', itemListElement: [product({ name: 'B' })] }], 'A'],
  ['Product.name', [product({ name: { '@value': 'A &#39;x&#39; &amp;amp;' } })], "A 'x' &amp;"],
  ['Product.url', [product({ url: '/p?a=1&region=2&amp;b=3' })], '/p?a=1&region=2&b=3'],
  ['Product.brand.name', [product({ brand: { '@id': '#b' } }), { '@id': '#b', name: 'B' }], 'B'],
  ['Product.brand.name', [product({ brand: '#b' }), { '@id': '#b', name: 'B' }], 'B'],
  ['Product.sku', [product({ '@id': '#p', name: 'A' }), { '@id': '#p', sku: 7 }], '7'],
  ['Product.brand.@id', [product({ brand: { '@id': '#b' } })], '#b'],
  ['Product.a.a.a.name', [product({ '@id': '#p', name: 'A', a: [{ '@id': '#p' }, { '@id': '#p' }] })], 'A'],
])('%s in %j', (path, blocks, a) => {
  expect(run(`a: { ld: '${path}' }`, page(...blocks))).toMatchObject({ fields: { a }, codes: [] });
});

test.each([
  ['Produkt.name', [product({ name: 'A' })], 'missing-field', 'has no "Produkt". Its types are "Product".'],
  [
    'Product.offers.price',
    [product({ offers: { lowPrice: 1 } })],
    'missing-field',
    'no "price" in a node with "lowPrice"',
  ],
  [
    'Product.brand.name',
    [product({ brand: { '@id': '#b' } })],
    'missing-field',
    'a reference to "#b", which no block defines',
  ],
  ['Product.name', [], 'missing-field', 'the page has no JSON-LD.'],
  ['Product.name', [product({ name: 'A' }), product({ name: 'B' })], 'ambiguous-field', '"A" and "B"'],
  [
    'Product.name',
    [product({ '@id': '#p', name: 'A' }), product({ '@id': '#p', name: 'B' })],
    'ambiguous-field',
    '"B"',
  ],
  [
    'Product.name',
    [product({ '@id': '#a', name: { '@id': '#b' } }), { '@id': '#b', name: { '@id': '#a' } }],
    'wrong-type',
    'a node with "name"',
  ],
])('%s in %j fails', (path, blocks, code, words) => {
  expect(run(`a: { ld: '${path}' }`, page(...blocks)).findings).toMatchObject([
    { code, message: expect.stringContaining(words) },
  ]);
});

test('each node is a record, whose short forms are paths', () => {
  const event = (name, rest = {}) => ({
    '@type': 'Event',
    '@id': '#page',
    name,
    location: { '@id': '#hall' },
    ...rest,
  });
  const block = {
    '@graph': [event('A', { offers: [{ price: '1.500' }] }), event('B'), { '@id': '#hall', name: 'Hall' }],
  };
  const offers = 'offers: { ld: offers, optional: true, fields: { price: { ld: price, type: number, locale: de } } }';
  expect(
    run(`l: { ld: Event, fields: { name: name, at: location.name, ${offers} } }`, page(block, block)),
  ).toMatchObject({
    codes: [],
    fields: {
      l: [
        { name: 'A', at: 'Hall', offers: [{ price: 1.5 }] },
        { name: 'B', at: 'Hall', offers: [] },
      ],
    },
  });
});

test('money takes the currency that is stated beside it', () => {
  const html = page(product({ offers: { price: 5, priceCurrency: 'EUR' } }));
  const price = (more) => run(`a: { ld: Product.offers.price, type: money${more} }`, html);
  expect(price('').fields.a).toEqual({ amount: 5, currency: 'EUR' });
  expect(price(', currency: USD').findings[0].message).toContain('It is in EUR, not USD.');
});

test('a broken block is a warning beside one that gives the value, and else the failure', () => {
  const broken = '<script type="application/ld+json">{"a"</script>';
  expect(run('a: { ld: Product.name }', broken + page(product({ name: 'A' })))).toMatchObject({
    status: 'ok',
    codes: ['invalid-json'],
  });
  expect(run('a: { ld: Product.name, optional: true }', broken + page())).toMatchObject({
    status: 'contract-failed',
    codes: ['invalid-json'],
  });
});

test('nested lists over references in a loop are refused', () => {
  const ids = Array.from({ length: 60 }, (_, index) => ({ '@id': `#${index}` }));
  const people = ids.map((id) => ({ ...id, '@type': 'Person', name: 'A', knows: ids }));
  const nested = (depth) => (depth ? `k: { ld: knows, fields: { ${nested(depth - 1)} } }` : 'name: name');
  expect(run(`l: { ld: Person, fields: { ${nested(5)} } }`, page(people)).codes).toEqual(['reference-loop']);
});

test('items that lack the next step of the path are left out with a warning', () => {
  const page = '<p>Soup<script type="application/ld+json">{"@type":"Recipe","author":["Ann",{"name":"Bob"}]}</script>';
  expect(run('a: { ld: Recipe.author.name }', page)).toMatchObject({
    fields: { a: 'Bob' },
    findings: [{ code: 'partial-path', at: '"Ann"' }],
  });
});
