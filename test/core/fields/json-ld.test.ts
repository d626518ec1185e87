import { expect, test } from 'vitest';
import { ldPathsIn } from '../../../core/fields/json-ld';
import { run } from './support';

const page = (...blocks) =>
  `${blocks.map((block) => `<script type="application/ld+json">${JSON.stringify(block)}</script>`).join('')}<p>Text`;
const node = (type, rest) => ({ '@type': type, ...rest });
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

test.each([
  ['{"@type": "Product", "name": "5" nail"}', '', 'unread-block'],
  ['{"@type": "Vehicle", "name": "B",, }', '', 'unread-block'],
  ['{"@type": "Product", "name": "A", "description": "5" nail"}', ', many: true', 'unread-block'],
  ['{"@type": "Product", "name": "A", "description": "5" nail"}', '', 'invalid-json'],
  ['{"@type": "WebSite", "name": "5" nails"}', '', 'invalid-json'],
  ['{"@type": "Product", "sku": "5" nail"}', '', 'invalid-json'],
])('the broken block %s beside Product.name%s is %s', (block, keys, code) => {
  const html = `<script type="application/ld+json">${block}</script>${page(product({ name: 'A' }))}`;
  const status = code === 'invalid-json' ? 'ok' : 'contract-failed';
  expect(run(`a: { ld: Product.name${keys} }`, html)).toMatchObject({ status, codes: [code] });
});

test('a broken block that a record refers to is a doubt', () => {
  const broken = '<script type="application/ld+json">{"@id": "#b", "name": "5" Nails"}</script>';
  const fields = 'l: { ld: Product, fields: { brand: { ld: brand.name, optional: true } } }';
  expect(run(fields, broken + page(product({ brand: { '@id': '#b' } }))).codes).toEqual(['unread-block']);
});

const named = (type, name, rest = {}) => node(type, { name, ...rest });
const events = [named('MusicEvent', 'Choir'), named('Event', 'Fair'), named('schema:Hackathon', 'Jam')];

test.each([
  ['Event.name, many: true', events, ['Choir', 'Fair', 'Jam']],
  ['Event.name, pick: first', events, 'Choir'],
  ['Event.name', events, 'Fair'],
  ['MusicEvent.name', events, 'Choir'],
  ['Event.name, many: true', [node('ItemList', { itemListElement: events })], ['Choir', 'Fair', 'Jam']],
  ['Article.name, many: true', [named('Article', 'A'), named('BlogPosting', 'A')], ['A']],
  ['Event.name, many: true', [named('Event', 'A'), named('Festival', 'A', { startDate: '2026' })], ['A', 'A']],
  ['Organization.name', [named('Bakery', 'A')], 'A'],
  ['Place.name', [named('Bakery', 'A')], 'A'],
  ['Organization.name', [named('Bakery', 'A'), named('Organization', 'B')], 'B'],
  ['Organization.email', [node('Bakery', { email: 'a' }), named('Organization', 'B')], 'a'],
  ['Organization.name', [named('Bakery', 'A'), node('WebSite', { publisher: named('Organization', 'A') })], 'A'],
  ['ItemList.name, many: true', [named('BreadcrumbList', 'A'), named('ItemList', 'B')], ['B']],
  ['Product.name, many: true', [named('ProductGroup', 'A', { hasVariant: [named('Product', 'B')] })], ['B']],
  ['Product.name', [{ type: 'Product', name: 'A' }], 'A'],
  [
    'Product.brand.name',
    [
      { type: 'Product', brand: { id: 'b' } },
      { id: 'b', name: 'B' },
    ],
    'B',
  ],
  ['Product.id', [{ type: 'Product', id: 'p' }], 'p'],
  ['Product.@id', [{ type: 'Product', id: 'p' }], 'p'],
  ['Product.type', [product({ type: 'simple' })], 'simple'],
  ['Product.name, optional: true', [product({ id: '1' }), named('Person', 'A', { id: '1' })], null],
  ['Book.author.name, many: true', [node('Book', { author: ['Ann', named('Person', 'Bob')] })], ['Ann', 'Bob']],
  ['Product.offers.price', [product({ offers: ['', node('Offer', {}), { price: 5 }] })], '5'],
  ['Product.offers.price, pick: first', [product({ offers: [{ price: 5 }, { lowPrice: 3 }] })], '5'],
])('ld: %s in %j', (keys, blocks, a) => {
  expect(run(`a: { ld: ${keys} }`, page(...blocks))).toMatchObject({ fields: { a }, codes: [] });
});

test('a subtype that hides a node of the very type is a doubt', () => {
  const html = page(named('NewsArticle', 'Today', { citation: named('Article', 'Earlier') }));
  expect(run('a: { ld: Article.name }', html)).toMatchObject({
    status: 'contract-failed',
    codes: ['doubtful-subtype'],
  });
  expect(run('a: { ld: NewsArticle.name }', html)).toMatchObject({ fields: { a: 'Today' }, codes: [] });
});

test.each([
  ['JobPosting.baseSalary.value.value', [node('JobPosting', { baseSalary: { currency: 'EUR', value: { value: 4 } } })]],
  ['JobPosting.baseSalary.value', [node('JobPosting', { salaryCurrency: 'EUR', baseSalary: { value: 4 } })]],
  ['QuantitativeValue.value', [{ currency: 'EUR', value: [node('QuantitativeValue', { value: 4 })] }]],
  ['Offer.a.price', [node('Offer', { priceCurrency: 'USD', a: { priceCurrency: 'EUR', price: 4 } })]],
  ['Offer.a.price', [node('Offer', { priceCurrency: 'EUR', a: { '@id': '#a' } }), { '@id': '#a', price: 4 }]],
])('%s takes the nearest currency above it', (path, blocks) => {
  expect(run(`a: { ld: ${path}, type: money }`, page(...blocks)).fields.a).toEqual({ amount: 4, currency: 'EUR' });
});

test.each([
  ['2 <p>leeks, sliced</p>', '2 leeks, sliced'],
  ['<p>1 pinch of <a href="/salt?a>b">salt</a>.</p>', '1 pinch of salt.'],
  ['<P>One<P>Two<br/>Three<ul><li>a</li><li>b</li></ul>', 'One\nTwo\nThree\na\nb'],
  ['&lt;p&gt;Fish &amp;amp; chips&lt;/p&gt;', 'Fish & chips'],
  ['<b>Use</b> &lt;i&gt;x&lt;/i&gt;', 'Use <i>x</i>'],
  ['<style>p { top: 0 }</style><!-- wp:text -->A<img src=x.png>', 'A'],
  ['19<sup>99</sup>', '19 99'],
  ...['1 < 2 > 0', '<5 min', 'a<b and c>d', 'List<T>', 'Ann <ann@example.org>', 'the <p> element'].map((s) => [s, s]),
])('the string %j is %j', (name, a) => {
  expect(run('a: { ld: Product.name }', page(product({ name })))).toMatchObject({ fields: { a }, codes: [] });
});

test('steps are read through their sections, whose names stay headings', () => {
  const step = (text) => node('HowToStep', { text });
  const recipeInstructions = [
    step('Heat.'),
    named('HowToSection', 'Dough', { itemListElement: [step('Knead.'), 'Rest.', { '@id': '#s' }] }),
    node('HowToStep', { itemListElement: [node('HowToDirection', { text: 'Bake.' })] }),
  ];
  const loop = node('HowToSection', { '@id': '#s', itemListElement: [step('Fold.'), { '@id': '#s' }] });
  const html = page(node('Recipe', { recipeInstructions }), loop);
  expect(run('a: { ld: Recipe.recipeInstructions.text, many: true }', html)).toMatchObject({
    fields: { a: ['Heat.', 'Knead.', 'Rest.', 'Fold.', 'Bake.'] },
    codes: [],
  });
  expect(run('a: { ld: Recipe.recipeInstructions.name, allow: [partial-path] }', html).fields.a).toBe('Dough');
});

test.each(['', ', many: true', ', pick: first'])('an item that lacks the next step is a doubt%s', (keys) => {
  const html = page(product({ offers: [{ lowPrice: 3 }, { price: 5 }] }));
  expect(run(`a: { ld: Product.offers.price${keys} }`, html)).toMatchObject({
    status: 'contract-failed',
    findings: [{ code: 'partial-path', at: '{"lowPrice":3}' }],
  });
});

test('completion offers the type that subtypes share, aliased nodes and steps in sections', () => {
  const recipe = { type: 'Recipe', recipeInstructions: [node('HowToSection', { itemListElement: [{ text: 'A' }] })] };
  const { document } = run('a: p', page(named('MusicEvent', 'A'), named('Festival', 'B'), recipe)).page;
  expect(ldPathsIn(document)).toEqual(expect.arrayContaining(['Event.name', 'Recipe.recipeInstructions.text']));
});
