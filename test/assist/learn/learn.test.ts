import { describe, expect, test } from 'vitest';
import { learn } from '../../../assist/learn/learn';
import { parseContract } from '../../../core/contract/contract';
import { contractOf, fixtureOf, pageOf, resultOf, site, table } from '../support';

type Lesson = [page: string, values: unknown];

function learned(lessons: Lesson[], rules?: string, fixtures: string[] = []) {
  const contract = rules === undefined ? undefined : contractOf(rules);
  const pages = lessons.map(([page, values], at) => ({ ...pageOf(page, `page${at}`), values }));
  const existing = contract && {
    contract,
    fixtures: fixtures.map((page, at) => fixtureOf(page, contract, `fixture${at}`)),
  };
  const result = learn(pages, existing);
  return {
    ...result,
    said: result.problems.map(({ path, message }) => `${path}: ${message}`),
    fields: result.source?.replace(/^[^]*?\nfields:\n/, '').trim(),
    on: (page: string) => resultOf(page, parseContract(result.source!)),
  };
}

const ld = (data: object) => `<script type="application/ld+json">${JSON.stringify(data)}</script><p>Text`;

describe('a value', () => {
  test.each<[string, unknown, string]>([
    ['<h1>Desk  LAMP!</h1>', 'desk lamp', 'h1'],
    ['<p class=cost>$1,200.50</p><p>1200 sold', 1200.5, '{ select: .cost, type: number }'],
    ['<html lang=de><p class=cost>1.200,50 €</p>', 1200.5, '{ select: .cost, type: number, locale: de }'],
    ['<p class=cost>$20</p>', { amount: 20, currency: 'USD' }, '{ select: .cost, type: money, currency: USD }'],
    ['<p class=size>12 GB</p>', 12, '{ select: .size, type: number, unit: GB }'],
    [
      '<p class=stock>Only 7 left in stock</p>',
      7,
      String.raw`{ select: .stock, pattern: 'Only (\d(?:[\d.,]*\d)?)', type: number }`,
    ],
    ['<p class=day>4 March 2026</p>', '2026-03-04', '{ select: .day, type: date }'],
    ['<p class=day>03/04/2026</p>', '2026-04-03', '{ select: .day, type: date, format: d/M/yyyy }'],
    ['<html lang=fr><p class=day>4 mars 2026</p>', '2026-03-04', '{ select: .day, type: date, locale: fr }'],
    [
      '<p class=byline>Posted on March 4, 2026 by Ann</p>',
      '2026-03-04',
      String.raw`{ select: .byline, pattern: 'on (\p{L}+ \d+, \d+)', type: date }`,
    ],
    [
      '<time datetime="2026-03-04T10:00:00+01:00">Today</time>',
      '2026-03-04T09:00:00Z',
      '{ select: time, attr: datetime, type: datetime }',
    ],
    ['<p class=long>1 h 30 min</p>', 5400, '{ select: .long, type: duration }'],
    ['<p class=vegan>Yes</p>', true, '{ select: .vegan, type: boolean }'],
    ['<p class=byline>By Ann Lee</p>', 'Ann Lee', '{ select: .byline, pattern: By (.+) }'],
    ['<dl><dt>Size<dd>L<dt>Colour<dd>Red</dl>', 'Red', '{ label: Colour }'],
    ['<p><b>Chair:</b> The clerk<br><b>Room:</b> 4B</p>', 'The clerk', '{ label: Chair }'],
    ['<div class=item data-sku="A-17">Lamp</div>', 'A-17', '{ select: .item, attr: data-sku }'],
    [
      '<a class=pdf href="https://example.org/a%20b.pdf">Get</a>',
      'https://example.org/a b.pdf',
      '{ select: .pdf, attr: href, type: url }',
    ],
    [
      ld({ '@type': 'Product', offers: { price: '19.90', priceCurrency: 'EUR' } }),
      19.9,
      '{ ld: Product.offers.price, type: number }',
    ],
    [
      ld({ '@type': 'Product', offers: { price: 5, priceCurrency: 'EUR' } }),
      { amount: 5, currency: 'EUR' },
      '{ ld: Product.offers.price, type: money }',
    ],
    [
      '<p>Text<script id=state type=application/json>{"build":{"id":"x7"}}</script>',
      'x7',
      "{ select: '#state', json: $.build.id }",
    ],
    ['<ul class=tags><li>red<li>blue</ul><ul><li>Home</ul>', ['Red', 'Blue'], '{ select: .tags li, many: true }'],
    ['<p class=tags>red, blue, green</p>', ['red', 'blue', 'green'], "{ select: .tags, split: ',', many: true }"],
    ['<p class=tags>red<br>blue</p>', ['red', 'blue'], String.raw`{ select: .tags, split: "\n", many: true }`],
    [
      '<ul class=tags><li class=head>Colours<li>red<li>blue</ul>',
      ['red', 'blue'],
      '{ select: .tags li:not(.head), many: true }',
    ],
    ['<ul class=tags><li>red<li>blue<li>green</ul>', ['red', '...'], '{ select: .tags li, many: true }'],
  ])('in %j, %j', (page, value, field) => {
    expect(learned([[page, { value }]]).fields).toBe(`value: ${field}`);
  });

  test('punctuation counts in a number', () => {
    expect(learned([['<p class=whole>15</p><p class=half>1.5</p>', { value: '1.5' }]]).fields).toBe('value: .half');
  });

  test('a name like that of the field is preferred', () => {
    expect(learned([['<b class=big>Ann</b><i class=post-author>Ann</i>', { author: 'Ann' }]]).fields).toBe(
      'author: .post-author',
    );
  });

  test('an absolute URL supplies the base for relative URLs', () => {
    expect(learned([['<a class=pdf href="a.pdf">Get</a>', { link: 'https://example.org/docs/a.pdf' }]]).source).toBe(
      'version: 1\nurl: https://example.org/docs/\nfields:\n  link: { select: .pdf, attr: href, type: url }\n',
    );
  });
});

const card = (name: string, price: string, more = '') =>
  `<div class=card><h3><a href="/${name}">${name}</a></h3><span>${price}</span>${more}</div>`;

describe('records', () => {
  test.each<[string, string, unknown, string]>([
    [
      'cards, with a part that one lacks',
      site(card('Tea', '$4', '<i class=note>New</i>') + card('Jam', '$4')),
      [
        { name: 'Tea', price: 4, note: 'New' },
        { name: 'Jam', price: 4, note: null },
      ],
      'each: .card\n    fields:\n      name: h3\n      price: { select: span, type: number }\n      note: { select: .note, optional: true }',
    ],
    [
      'a table, by its headers',
      table('Plan|Seats', 'Small|1', 'Large|10'),
      [
        { plan: 'Small', seats: 1 },
        { plan: 'Large', seats: 10 },
      ],
      'table: table\n    fields:\n      plan: { column: Plan }\n      seats: { column: Seats, type: number }',
    ],
    [
      'sections, with lists in them',
      '<main><h2>1.1</h2><ul><li>Fix<li>Speed</ul><h2>1.0</h2><ul><li>Start</ul></main>',
      [
        { version: '1.1', notes: ['Fix', 'Speed'] },
        { version: '1.0', notes: ['Start'] },
      ],
      'sections: main h2\n    fields:\n      version: h2\n      notes: { select: li, many: true }',
    ],
    [
      'the heading that they stand under',
      '<h2 class=town>Oslo</h2><p class=job>Baker<p class=job>Clerk<h2 class=town>Rome</h2><p class=job>Smith',
      [
        { job: 'Baker', town: 'Oslo' },
        { job: 'Clerk', town: 'Oslo' },
        { job: 'Smith', town: 'Rome' },
      ],
      'each: .job\n    fields:\n      job: {}\n      town: { preceding: .town }',
    ],
    [
      'a group in each',
      '<div class=event><b>Fair</b><i class=hall>A</i></div><div class=event><b>Gala</b><i class=hall>B</i></div>',
      [
        { name: 'Fair', place: { hall: 'A' } },
        { name: 'Gala', place: { hall: 'B' } },
      ],
      'each: .event\n    fields:\n      name: b\n      place:\n        fields:\n          hall: .hall',
    ],
    [
      'lists of records in each',
      '<div class=day><h2>Mon</h2><p class=talk><b>Ants</b><i>Ann</i><p class=talk><b>Bees</b><i>Bob</i></div><div class=day><h2>Tue</h2><p class=talk><b>Cats</b><i>Cy</i></div>',
      [
        {
          day: 'Mon',
          talks: [
            { on: 'Ants', by: 'Ann' },
            { on: 'Bees', by: 'Bob' },
          ],
        },
        { day: 'Tue', talks: [{ on: 'Cats', by: 'Cy' }] },
      ],
      'each: .day\n    fields:\n      day: h2\n      talks:\n        each: .talk\n        fields:\n          on: b\n          by: i',
    ],
    [
      'JSON-LD',
      ld({
        '@type': 'Product',
        review: [
          { author: { name: 'Ann' }, stars: 4 },
          { author: { name: 'Bob' }, stars: 5 },
        ],
      }),
      [
        { by: 'Ann', stars: 4 },
        { by: 'Bob', stars: 5 },
      ],
      'ld: Product.review\n    fields:\n      by: author.name\n      stars: { ld: stars, type: number }',
    ],
    [
      'a body that is JSON',
      '{"hits":[{"id":"a1","n":1},{"id":"b2","n":2}]}',
      [{ id: 'a1', n: 1 }, '...'],
      "json: '$.hits[*]'\n    fields:\n      id: $.id\n      n: { json: $.n, type: number }",
    ],
  ])('%s', (_, page, items, field) => {
    expect(learned([[page, { items }]]).fields).toBe(`items:\n    ${field}`);
  });

  test('a list that goes on gives all its records, in every group', () => {
    const page = site(
      `<section>${card('Tea', '$4')}${card('Jam', '$5')}</section><section>${card('Oil', '$6')}</section>`,
    );
    const { on } = learned([[page, { items: [{ name: 'Tea', price: 4 }, '...'] }]]);
    expect(on(page).fields!.items).toEqual([
      { name: 'Tea', price: 4 },
      { name: 'Jam', price: 5 },
      { name: 'Oil', price: 6 },
    ]);
  });
});

describe('several pages', () => {
  test('a rule has to work on every page', () => {
    const lessons: Lesson[] = [
      ['<b id=sale class=price>$4</b>', { price: 4 }],
      ['<b id=sale>-10%</b><b class=price>$9</b>', { price: 9 }],
      ['<p>Sold out', { price: null }],
    ];
    expect(learned(lessons).fields).toBe('price: { select: .price, type: number, optional: true }');
  });

  test('pages in two designs get a definition each', () => {
    const pages = [card('Tea', '$4') + card('Jam', '$5'), table('Name|Price', 'Oil|$6', 'Rye|$7')];
    const values = [
      [
        ['Tea', 4],
        ['Jam', 5],
      ],
      [
        ['Oil', 6],
        ['Rye', 7],
      ],
    ].map((rows) => ({ items: rows.map(([name, price]) => ({ name, price })) }));
    const { on, fields } = learned(pages.map((page, at) => [page, values[at]]));
    expect(pages.map((page) => on(page).fields)).toEqual(values);
    expect(fields).toContain('either:');
  });
});

describe('a contract that exists', () => {
  const RULES = 'fields:\n  name: h1 # the name\n  price: { select: .old, type: number, minValue: 1 }';
  const [OLD, NEW] = ['<h1>Tea</h1><i class=old>$4</i>', '<h1>Jam</h1><b class=cost>$5</b>'];

  test('keeps the working fields, with their comments and constraints', () => {
    expect(learned([[NEW, { name: 'Jam', price: 5 }]], RULES).fields).toBe(
      'name: h1 # the name\n  price: { select: .cost, type: number, minValue: 1 }',
    );
  });

  test('still passes on its fixtures', () => {
    expect(learned([[NEW, { price: 5 }]], RULES, [OLD]).fields).toContain('select: [.cost, .old]');
  });

  test('puts a new definition first in a choice', () => {
    const rules =
      'fields:\n  price:\n    either:\n      - { select: .old, type: number }\n      - { label: Price, type: number }';
    expect(learned([[NEW, { price: 5 }]], rules, [OLD]).fields).toMatch(/either:\s+- [^]*\.cost[^]*\.old[^]*Price/);
  });

  test('needs no edit if it gives the values', () => {
    expect(learned([[OLD, { name: 'tea', price: 4 }]], RULES).edits).toEqual([]);
  });
});

describe('what cannot be learned is named', () => {
  const LIST = '<ul class=tags><li>red<li>blue<li>green</ul>';
  test.each<[unknown, string[]]>([
    [
      { tags: ['red', 'pink', 'green'], size: 4 },
      ['tags[1]: "pink" is not on the page.', 'size: 4 is not on the page.'],
    ],
    [
      { tags: ['red', 'blue'] },
      [
        'tags: The page has 3 items like these 2, and no rule tells them from the rest. To take all, end the list with "...".',
      ],
    ],
    [{ tags: ['green', 'blue', 'red'] }, [expect.stringContaining("Check that they are in the page's order")]],
    [{ tags: null }, ['tags: No page has a value for it to learn from.']],
  ])('%j', (values, said) => {
    expect(learned([[LIST, values]])).toMatchObject({ said, fields: undefined });
  });

  test.each([[['red']], [{}], ['red'], [null], [{ a: [['red']] }], [JSON.parse('{"__proto__":"red"}')]])(
    '%j are no values',
    (values) => {
      expect(() => learned([[LIST, values]])).toThrow(/^The values of page0/);
    },
  );

  test('nothing is learned from an error page', () => {
    expect(
      learned([['<title>Just a moment...</title><h1>Wait</h1>', { title: 'Wait' }]]).problems[0]!.message,
    ).toContain('bot check');
  });
});

describe('one record, and "..."', () => {
  test.each<[string, string, object, object[]]>([
    [
      'sections',
      '<h2>2.1</h2><ul><li>Dark mode</ul><h2>2.0</h2><ul><li>New API<li>Export</ul>',
      { name: '2.1', notes: ['Dark mode'] },
      [{ name: '2.0', notes: ['New API', 'Export'] }],
    ],
    [
      'pairs of rows',
      '<table><tr class=story><td><a>Rust</a><tr><td><b>120</b><tr class=story><td><a>Zig</a><tr><td><b>45</b></table>',
      { name: 'Rust', points: 120 },
      [{ name: 'Zig', points: 45 }],
    ],
    [
      'items under headings',
      '<section><h2>Ovens</h2><p class=job>Baker<p class=job>Cook</section><section><h2>Vans</h2><p class=job>Driver</section>',
      { name: 'Baker', team: 'Ovens' },
      [
        { name: 'Cook', team: 'Ovens' },
        { name: 'Driver', team: 'Vans' },
      ],
    ],
    [
      'items with a word of the title',
      '<title>Acme</title><p class=firm><b>Acme</b> <i>Rome</i><p class=firm><b>Globex</b> <i>Oslo</i>',
      { name: 'Acme', town: 'Rome' },
      [{ name: 'Globex', town: 'Oslo' }],
    ],
  ])('finds the other %s', (_, markup, first, rest) => {
    const page = markup.startsWith('<title') ? markup : site(markup);
    expect(learned([[page, { all: [first, '...'] }]]).on(page).fields).toEqual({ all: [first, ...rest] });
  });
});

test.each<[string, (today: boolean) => string, unknown, unknown]>([
  [
    'the day of publication, and not of the last change',
    (today) =>
      `<meta itemprop=dateModified content=2026-03-0${today ? 4 : 9}><meta itemprop=datePublished content=2026-03-04><p>Text`,
    '2026-03-04',
    '2026-03-04',
  ],
  [
    'a price with its cents',
    (today) =>
      `<p><b class=offscreen>$19.${today ? '00' : 99}</b><b><i class=whole>19</i><i>${today ? '00' : 99}</i></b>`,
    19,
    19.99,
  ],
  [
    'each item of a list that has one today',
    (today) => `<p class=tags><a>red</a>${today ? '' : ' <a>blue</a>'}`,
    ['red'],
    ['red', 'blue'],
  ],
  [
    'the day first on a British page',
    (today) => `<html lang=en-GB><p class=day>03/0${today ? 3 : 4}/2026`,
    '2026-03-03',
    '2026-04-03',
  ],
  ['a number in its own unit alone', (today) => `<p class=size>Size is ${today ? '870 KB' : '1.2 MB'}`, 870, undefined],
  [
    'a date in a long paragraph',
    (today) => `<p>${'We met and talked. '.repeat(20)}Next on March ${today ? 4 : 9}, 2026.`,
    '2026-03-04',
    '2026-03-09',
  ],
])('it learns %s', (_, page, value, tomorrow) => {
  expect(learned([[page(true), { value }]]).on(page(false)).fields?.value).toEqual(tomorrow);
});

test.each<[string, object, string]>([
  ['<ul><li>1.1<li>1.29<li>1.14</ul>', { rate: 1.29 }, 'rate: it is found by its position'],
  ['<p class=start>4 March 2026, 19:30', { start: '2026-03-04T19:30:00Z' }, 'start: the page names no time zone'],
  ['<p class=day>03/03/2026', { day: '2026-03-03' }, 'day: the examples do not show whether the day or the month'],
  ['<p class=seats>400', { left: 400, total: 400 }, 'total: it has the same rule as left'],
  [
    '<ul><li><b>Mug</b> <i>red</i><li><b>Cap</b></ul>',
    { all: [{ name: 'Mug', hue: 'red' }, '...'] },
    'all.hue: it is optional',
  ],
  ['<div class=card><b>Mug</b></div>', { all: [{ name: 'Mug' }, '...'] }, 'all: no more items were found'],
])('a guess is a warning: %s', (page, values, warning) => {
  expect(learned([[page, values]]).warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  ['cells', (name: string) => `<tr><td class="field title"><a href=/x>${name}</a><td class="field place">Oslo`],
  [
    'boxes',
    (name: string) =>
      `<div class=row><div class="field title"><a href=/x>${name}</a></div><div class="field place">Oslo</div></div>`,
  ],
])('the %s beside a value are no blank records of a list that goes on', (kind, row) => {
  const page = (kind === 'cells' ? '<table>' : '') + ['Ada v. Bo', 'Cy v. Di', 'Ed v. Flo'].map(row).join('');
  const { on } = learned([[page, { cases: [{ name: 'Ada v. Bo' }, { name: 'Cy v. Di' }, '...'] }]]);
  expect(on(page).fields).toEqual({ cases: [{ name: 'Ada v. Bo' }, { name: 'Cy v. Di' }, { name: 'Ed v. Flo' }] });
});

test('rows that only name the month are no records of a list that goes on', () => {
  const row = (day: string) => `<tr><td>${day}, 2024<td><a href=/x>No ${day}</a><td>Open`;
  const page = `<table><tr><th>Date<th>Case<th>State<tr><td>June<td><td>${row('June 9')}${row('June 2')}<tr><td>May<td><td>${row('May 5')}</table>`;
  const { on, warnings } = learned([[page, { cases: [{ date: '2024-06-09', name: 'No June 9' }, '...'] }]]);
  expect(on(page).fields!.cases).toMatchObject([
    { date: '2024-06-09' },
    { date: '2024-06-02' },
    { date: '2024-05-05' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('rows that match "except" are left out')]);
});
