import { describe, expect, test } from 'vitest';
import { explain } from '../../../assist/explain/explain';
import { checkedPageOf } from '../../../assist/pages';
import { contractOf, explained, fixtureOf, pageOf, release, RELEASE_RULES, RELEASES, site, table } from '../support';

const PRICES = table('Plan|Price', 'Small|$4', 'Medium|$9', 'Large|$18');
const PRICE_RULES =
  'fields:\n  plans: { table: table, fields: { plan: { column: Plan }, price: { column: Price, type: number } } }';
const product = (price: string) => site(`<h1>Lamp</h1><p class="box">Price: ${price}</p><p>In stock</p>`);
const PRODUCT = product('<span class="price">$10</span>');
const PRODUCT_RULES = 'fields:\n  price: { select: .price, type: number }';

describe('a redesign is explained and repaired to the same values', () => {
  test.each([
    [
      'a class',
      RELEASES.replaceAll('"release"', '"entry"'),
      'The class "release" was renamed to "entry".',
      "each: '.list > .release, article.entry'",
    ],
    [
      "a field's class",
      RELEASES.replaceAll('"note"', '"text"'),
      'The class "note" was renamed to "text".',
      'select: [.text, .note]',
    ],
    [
      'a wrapper',
      RELEASES.replace(/<article.*?<\/article>/g, '<div class="cell">$&</div>'),
      'A wrapper, <div class="cell">, was added around <article class="release">.',
      'each: article.release',
    ],
    [
      'the root',
      RELEASES.replace('<main>', '<div id="page">').replace('</main>', '</div>'),
      '<main> became <div id="page">.',
      "root: 'main, #page'",
    ],
    ['a tag', RELEASES.replaceAll('h2>', 'h3>'), '<h2> became <h3>.', 'select: [h3, h2]'],
    [
      'a skipped region',
      RELEASES.replace(/<h1>.*<\/h1>/, '<div class="ad hero">$&</div>'),
      '"Release notes" moved into <div class="ad hero">, which is skipped by ".ad".',
      '.ad:not(.hero)',
    ],
    [
      'out of the root',
      RELEASES.replace(/<main>(<h1>.*<\/h1>)/, '$1<main>'),
      '"Release notes" moved out of the root, into <h1>.',
      "root: 'main, h1'",
    ],
    [
      'a noscript',
      RELEASES.replace(/<h1>.*<\/h1>/, '<noscript>$&</noscript>'),
      'The heading "Release notes" moved into a <noscript>, which is skipped by default.',
      'keep: [noscript]',
    ],
    [
      'a heading that is none',
      RELEASES.replaceAll('h1>', 'p>'),
      '"Release notes" is no longer a heading: <h1> became <p>.',
      '- text: Release notes',
    ],
  ])('%s', (_, bad, sentence, line) => {
    const { said, source, before, after, doubts } = explained(RELEASE_RULES, RELEASES, bad);
    expect(doubts).toBe('');
    expect(said).toBe(sentence);
    expect(source).toContain(line);
    expect([after!.text, after!.fields]).toEqual([before.text, before.fields]);
  });

  test.each([
    ['Release history', '- heading: Release\n'],
    ['What is new?', "- pattern: 'Release notes|What is new\\?'"],
  ])('a heading reworded to %s', (wording, line) => {
    const { said, source } = explained(RELEASE_RULES, RELEASES, RELEASES.replace('Release notes', wording));
    expect(said).toBe(`The heading "Release notes" was reworded to "${wording}".`);
    expect(source).toContain(line);
  });

  test('a column that is renamed and moved', () => {
    const { said, before, after } = explained(
      PRICE_RULES,
      PRICES,
      table('Cost|Plan', '$4|Small', '$9|Medium', '$18|Large'),
    );
    expect(said).toBe('The column "Price" was renamed to "Cost".');
    expect(after!.fields).toEqual(before.fields);
  });

  test('rules that would silently return wrong values are repaired along with the failing rule', () => {
    const bad = RELEASES.replace(/class="(\w)(\w*)"/g, 'class="x$2$1"');
    const { changes, before, after } = explained(RELEASE_RULES, RELEASES, bad);
    expect(changes.map(({ rule }) => rule)).toEqual([
      'text.skip[0]',
      'fields.releases',
      'fields.releases.fields.note',
      'fields.releases.fields.tag',
    ]);
    expect([after!.text, after!.fields]).toEqual([before.text, before.fields]);
  });

  test.each(['lot', 'tile'])('a renamed value that is alone in its wrapper, in records of the class %s', (record) => {
    const lots = (outer: string, inner: string) =>
      site(
        ['Desk', 'Lamp', 'Rug', 'Clock']
          .map(
            (name, at) =>
              `<div class="${outer}"><h2>${name}</h2><p><span class="${inner}">${at + 4},50 €</span></p><p><span class="ends">0${at + 1}/04/2027</span> <span class="town">Town ${name}</span></p></div>`,
          )
          .join(''),
      );
    const rules =
      'fields:\n  lots: { each: .lot, fields: { title: h2, price: { select: .price, type: money, locale: de } } }';
    const { said, source, doubts } = explained(rules, lots('lot', 'price'), lots(record, 'amount'));
    expect(said).toContain('The class "price" was renamed to "amount".');
    expect(source).toContain('select: [.amount, .price]');
    expect(doubts).toBe('');
  });

  test('a value that is split into parts', () => {
    expect(explained(PRODUCT_RULES, PRODUCT, product('<span class="cost"><i>$</i>10</span>')).after!.fields).toEqual({
      price: 10,
    });
  });

  test('an element of the same class inside a record does not become one', () => {
    const boxes = ['<div class="box">One</div>', '<div class="box" id="b"><div class="box">Two</div></div>'];
    const page = (parts: string[]) => `<div id="rail">${parts.join('')}</div>`;
    const bad = page(boxes.map((box) => `<div class="cell">${box}</div>`));
    const { before, after } = explained(
      "fields: { items: { each: '#rail > .box', fields: { text: {} } } }",
      page(boxes),
      bad,
    );
    expect(after!.fields).toEqual(before.fields);
  });

  test('a change points at both pages', () => {
    const bad = product('<span class="amount">$10</span>');
    const [{ range, oldRange }] = explained(PRODUCT_RULES, PRODUCT, bad).changes as [any];
    expect([bad.slice(range.start, range.end), PRODUCT.slice(oldRange.start, oldRange.end)]).toEqual([
      '<span class="amount">',
      '<span class="price">',
    ]);
  });
});

describe("with another day's content", () => {
  test('a new record is extracted too', () => {
    const bad = RELEASES.replace('<article', `${release('1.4', 'New icons')}$&`).replaceAll('"release"', '"entry"');
    const { before, after } = explained(RELEASE_RULES, RELEASES, bad);
    expect(after!.fields!.releases).toEqual([
      { version: '1.4', note: 'New icons', tag: null },
      ...(before.fields!.releases as []),
    ]);
  });

  test('records that are all new are recognised by their structure', () => {
    const records = [release('2.1', 'Sync', '<b class="tag">new</b>'), release('2.0', 'Rewrite')].join('');
    const bad = RELEASES.replace(/<article.*<\/article>/, records).replaceAll('"release"', '"entry"');
    expect(explained(RELEASE_RULES, RELEASES, bad).after!.fields!.releases).toEqual([
      { version: '2.1', note: 'Sync', tag: 'new' },
      { version: '2.0', note: 'Rewrite', tag: null },
    ]);
  });

  test('a new value is recognised by a related name', () => {
    expect(explained(PRODUCT_RULES, PRODUCT, product('<span class="product-price">$12</span>')).after!.fields).toEqual({
      price: 12,
    });
  });
});

describe('no repair is certain when the values are in doubt', () => {
  test.each([
    [
      'the old price beside a new one',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="was">$10</span> <span class="now">$8</span>'),
      '"$8" is new too',
    ],
    [
      'the same price on something else',
      PRODUCT_RULES,
      PRODUCT.replace('</main>', '<p>Oak<p>Tall<p>Bright</main>'),
      product('none').replace('</main>', '<p>Oak<p>Tall<p>Bright<p>Gift card <span class="gift">$10</span></main>'),
      '"Gift card"',
    ],
    [
      'values that changed labels',
      'fields: { price: .price }',
      product('<i class="price">$10</i> Delivery: <i>$3</i>'),
      product('<i class="a">$3</i> Delivery: <i class="b">$10</i>'),
      '"$10" is still there',
    ],
    [
      'a root that may or may not hold the new text',
      'text: { root: main }',
      PRODUCT,
      PRODUCT.replace('<main>', '<div class="a"><div class="b">').replace('</main>', '</div><p>More</p></div>'),
      'could be meant as well',
    ],
    [
      'an optional field that the passing page lacks',
      RELEASE_RULES,
      RELEASES.replace(/<b.*?<\/b>/g, ''),
      RELEASES.replace(/"(release|tag)"/g, '"$1-v2"'),
      'may be what it means',
    ],
    [
      'a struck-out price in parts',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="strike"><i>$</i>10</span>'),
      'struck out',
    ],
    ['a struck-out price', PRODUCT_RULES, PRODUCT, product('<del>$10</del> sold out'), 'a part of'],
    [
      'another value under another name',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="fee">$3</span>'),
      'now called "fee"',
    ],
    [
      'a name that means another price',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="old-price">$14</span>'),
      '"price" became "old-price"',
    ],
    [
      'a second match beside the first',
      PRODUCT_RULES,
      PRODUCT,
      product('<span class="price">$8</span><span class="price">$10</span>'),
      '"$8" is new too',
    ],
    [
      'a column with other values',
      PRICE_RULES,
      PRICES,
      table('Plan|Hourly', 'Small|$1', 'Medium|$2', 'Large|$3'),
      '"Hourly" may mean',
    ],
    [
      'a column that became two',
      PRICE_RULES,
      PRICES,
      table('Plan|Was|Now', 'Small|$4|$3', 'Medium|$9|$8', 'Large|$18|$15'),
      '"$3" is new too',
    ],
    [
      'another page',
      'require: [{ heading: Release notes }]',
      RELEASES,
      site('<h1>We have moved</h1><p>Find us elsewhere.</p>'),
      'not found',
    ],
    [
      'a heading that a field reads',
      'require: [{ heading: Lamp }]\nfields: { name: h1 }',
      PRODUCT,
      PRODUCT.replace('Lamp', 'Desk'),
      'Other words',
    ],
    ['an error page', RELEASE_RULES, RELEASES, '<title>Just a moment...</title><p>Wait', 'looks like a bot check'],
    [
      'an optional field with a new name and new values',
      RELEASE_RULES,
      RELEASES,
      RELEASES.replace(/"tag">\w/g, '"badge">X').replaceAll('"release"', '"entry"'),
      'The values are new',
    ],
  ])('%s', (_, rules, good, bad, words) => {
    const { said, doubts, repair, whyNoRepair } = explained(rules, good, bad);
    expect(repair).toBeUndefined();
    expect(whyNoRepair).toBeDefined();
    expect(doubts ?? said).toContain(words);
  });

  test('the newest record in markup of its own is not left out', () => {
    const newest = release('1.4', 'New icons').replace('"release"', '"featured"');
    const before = (place: string) =>
      explained(RELEASE_RULES, RELEASES, RELEASES.replace(place, `${newest}$&`).replaceAll('"release"', '"entry"'));
    expect(before('<article').readings[0]!.releases).toHaveLength(5);
    expect(before('</div>').readings[0]!.releases).toHaveLength(5);
  });
});

describe('real kinds of change', () => {
  const cases = (tag: string, numbers: string[]) =>
    site(
      numbers
        .map(
          (number) =>
            `<div class="case"><h3>In re ${number.length} ${number[0]}</h3><${tag} class="case-number">${number}</${tag}></div>`,
        )
        .join(''),
    );
  const PLANS = [
    { plan: 'Small', price: 4 },
    { plan: 'Medium', price: 9 },
    { plan: 'Large', price: 18 },
  ];
  const CARDS = PLANS.map(({ plan, price }) => `<div class="card"><h3>${plan}</h3><b>$${price}</b></div>`).join('');
  const CARD_RULES =
    'fields:\n  plans:\n    each: .card\n    key: plan\n    fields:\n      plan: h3\n      price: { select: b, type: number }';

  test('another tag under the same name, with all new content', () => {
    const rules = 'fields: { cases: { each: .case, fields: { number: p.case-number } } }';
    expect(explained(rules, cases('p', ['A-101', 'B-2']), cases('span', ['C-33', 'D-4']))).toMatchObject({
      doubts: '',
      source: expect.stringContaining('number: .case-number'),
      after: { fields: { cases: [{ number: 'C-33' }, { number: 'D-4' }] } },
    });
  });

  test('cards that become a table', () => {
    const { source, after } = explained(CARD_RULES, CARDS, PRICES);
    expect(after!.fields).toEqual({ plans: PLANS });
    expect(source!.match(/either:|key: plan/g)).toEqual(['either:', 'key: plan', 'key: plan']);
  });

  test('a table that becomes cards', () => {
    expect(explained(PRICE_RULES, PRICES, CARDS).after!.fields).toEqual({ plans: PLANS });
  });

  test('a header in other words', () => {
    const [rules, good, bad] = [
      PRICE_RULES.replace('Price', 'Monthly price'),
      PRICES.replace('Price', 'Monthly price'),
      PRICES.replace('Price', 'Price per month'),
    ];
    expect(explained(rules, good, bad).source).toContain('column: [Price per month, Monthly price]');
  });

  test('a label in another word', () => {
    const page = (label: string) => site(`<dl><dt>Room<dd>4B<dt>${label}<dd>Judge Easter</dl>`);
    const { said, after } = explained(
      'fields: { judge: { label: Authoring Judge } }',
      page('Authoring Judge'),
      page('Author'),
    );
    expect([said, after!.fields]).toEqual([
      'The label "Authoring Judge" was renamed to "Author".',
      { judge: 'Judge Easter' },
    ]);
  });

  test('a date in another format', () => {
    const rules = 'fields: { day: { select: .day, type: date, format: d/M/yyyy } }';
    expect(explained(rules, '<p class=day>4/3/2026</p>', '<p class=day>March 4, 2026</p>').after!.fields).toEqual({
      day: '2026-03-04',
    });
  });

  test('a value that moves into the JSON-LD', () => {
    const bad = site(
      '<h1>Lamp</h1><script type="application/ld+json">{"@type":"Product","offers":{"price":10}}</script>',
    );
    expect(explained(PRODUCT_RULES, PRODUCT, bad).source).toContain('ld: Product.offers.price');
  });

  test('a JSON path that moves', () => {
    const page = (key: string) =>
      `<p>Builds<script id=data type=application/json>{"${key}":[{"id":"a17"},{"id":"b42"}]}</script>`;
    const rules = "fields: { builds: { select: '#data', json: '$.items[*]', fields: { id: $.id } } }";
    expect(explained(rules, page('items'), page('builds')).after!.fields).toEqual({
      builds: [{ id: 'a17' }, { id: 'b42' }],
    });
  });

  test('records that are spread over several rows', () => {
    const rows = [
      ['Small', 4],
      ['Medium', 9],
      ['Large', 18],
    ].map(([plan, price]) => `<tr><td colspan=2><h3>${plan}</h3><tr><td>Price<td>$${price}<tr><td>Seats<td>Many`);
    expect(explained(CARD_RULES, CARDS, `<table>${rows.join('')}</table>`).after!.fields).toEqual({ plans: PLANS });
  });

  test('under strict, a repair uses no later alternative', () => {
    expect(
      explained(`strict: true\n${PRODUCT_RULES}`, PRODUCT, product('<span class="cost">$10</span>')).source,
    ).toContain("select: '.price, .cost'");
  });

  test('a kept page that is older than maxAgeDays', () => {
    const page = (name: string, day: string) => site(`<h1 class="${name}">Lamp</h1><time>${day}</time>`);
    const contract = contractOf('fields: { name: .name, day: { select: time, type: date, maxAgeDays: 7 } }');
    const fixtures = [fixtureOf(page('name', '2025-01-01'), contract)];
    const bad = checkedPageOf(pageOf(page('title', '2026-03-05')), contract);
    expect(explain({ contract, page: bad, fixtures }, { good: fixtures }).repair!.title).toBe('Repair fields.name');
  });

  test("a baseline's values are evidence", () => {
    const page = (lists: string[][]) =>
      site(
        lists
          .map((words, at) => `<ul class="l${'abc'[at]}">${words.map((word) => `<li>${word}`).join('')}</ul>`)
          .join(''),
      );
    const [good, bad] = [
      site('<ol class=now><li>Apples<li>Cherries</ol>'),
      page([
        ['Onions', 'Leeks'],
        ['Quinces', 'Medlars'],
      ]),
    ];
    const rules = 'fields: { now: { select: .now li, many: true } }';
    expect(explained(rules, good, bad, [], { now: ['Quinces', 'Medlars'] }).after!.fields).toEqual({
      now: ['Quinces', 'Medlars'],
    });
  });

  test('both prices are candidates when a sale price appears', () => {
    const bad = site('<h1>Lamp</h1><p class="compare-at-price">$20</p><p>A<p>B<p>C<p>D<p class="sale-price">$15</p>');
    const { readings, repair } = explained(
      PRODUCT_RULES,
      site('<h1>Lamp</h1><p class="price">$20</p><p>A<p>B<p>C<p>D'),
      bad,
    );
    expect([repair, new Set(readings)]).toEqual([undefined, new Set([{ price: 20 }, { price: 15 }])]);
  });

  test('a page without the data gets no candidate, and the other rules are still followed', () => {
    const rules = 'fields:\n  name: .name\n  price: { select: .price, type: number }';
    const { candidates, partial, changes } = explained(
      rules,
      site('<h1 class=name>Lamp</h1><b class=price>$10</b>'),
      site('<h1 class=title>Lamp</h1><p>Ask us'),
    );
    expect([candidates, partial!.title, changes.map(({ kind }) => kind)]).toEqual([
      [],
      'Repair fields.name',
      ['renamed', 'gone'],
    ]);
  });
});

describe('expectations', () => {
  const moved = (page: string) => page.replace('<main>', '<div id="page">').replace('</main>', '</div>');

  test('a repair that would let a recorded failure pass is not offered', () => {
    const closed = moved(site('<p>Closed until Monday</p>'));
    const { repair, whyNoRepair } = explained('text: { root: main }', RELEASES, moved(RELEASES), [closed]);
    expect([repair, whyNoRepair]).toEqual([undefined, 'Following the change would break the expectation of fixture1.']);
  });

  test('a fixture of the very same failure is named for updating', () => {
    expect(explained('text: { root: main }', RELEASES, moved(RELEASES), [moved(RELEASES)]).repair!.updates).toEqual([
      'fixture1',
    ]);
  });

  test('a page that passes needs no repair', () => {
    const { changes, repair, whyNoRepair } = explained(RELEASE_RULES, RELEASES, RELEASES.replace('Dark', 'Light'));
    expect([changes, repair, whyNoRepair]).toEqual([[], undefined, undefined]);
  });

  test('the page to compare with has to pass', () => {
    expect(() => explained(RELEASE_RULES, PRODUCT, RELEASES)).toThrow(
      'Expected fixture0 to pass the contract, but it fails.',
    );
  });
});

describe('among the parts of a record', () => {
  const RULES = 'fields: { jobs: { each: .job, fields: { title: h3, firm: .firm, town: .town } } }';
  const GOOD = [
    ['Night baker', 'Acme', 'Berlin'],
    ['Bus driver', 'Globex', 'Paris'],
    ['Bank clerk', 'Initech', 'Porto'],
  ]
    .map(
      ([title, firm, town]) =>
        `<div class=job><h3>${title}</h3><i class=firm>${firm}</i> <i class=town>${town}</i></div>`,
    )
    .join('');

  test('two without names keep their order', () => {
    const jobs = [
      { title: 'Head nurse', firm: 'Umbrella', town: 'Madrid' },
      { title: 'Ship cook', firm: 'Stark', town: 'Oslo' },
      { title: 'Tram guard', firm: 'Wayne', town: 'Lisbon' },
    ];
    const items = jobs.map(
      ({ title, firm, town }) => `<li><h3>${title}</h3><p class=text-sm>${firm}<p class=text-xs>${town}`,
    );
    const { readings, repair } = explained(RULES, `<h1>Jobs</h1>${GOOD}`, `<h1>Jobs</h1><ul>${items.join('')}</ul>`);
    expect([readings[0], repair]).toEqual([{ jobs }, undefined]);
  });

  test('a column that another field reads is not taken again', () => {
    const { readings, repair } = explained(
      'fields: { rates: { table: table, fields: { buy: { column: Buy }, sell: { column: Sell } } } }',
      table('Buy|Sell', '1.08|1.10', '1.27|1.29'),
      table('Buy|Ask', '1.10|1.12', '1.29|1.31'),
    );
    const rates = [
      { buy: '1.10', sell: '1.12' },
      { buy: '1.29', sell: '1.31' },
    ];
    expect([readings[0], repair]).toEqual([{ rates }, undefined]);
  });
});

test.each([
  ['a time element', '<time datetime=2026-03-09>Monday</time>'],
  [
    'the head',
    '<meta property=article:modified_time content=2026-03-11><meta property=article:published_time content=2026-03-09>',
  ],
  [
    'JSON-LD',
    '<script type=application/ld+json>{"@type":"Article","dateModified":"2026-03-11","datePublished":"2026-03-09"}</script>',
  ],
])('a new date is found in %s', (_, part) => {
  const { readings, repair } = explained(
    'fields: { day: { select: .published, type: date } }',
    '<h1>Rates rise</h1><p class=published>March 4, 2026</p>',
    `<h1>Storm hits coast</h1>${part}`,
  );
  expect([readings[0], repair]).toEqual([{ day: '2026-03-09' }, undefined]);
});

test.each([
  [
    'under a linked heading',
    (text: string) => `<div class=story-teaser><h3><a href=/more>${text.slice(0, 20)}</a></h3><p>${text}</div>`,
  ],
  ['in a link', (text: string) => `<a href=/more><b>${text.slice(0, 20)}</b><p class=story-lead>${text}</p></a>`],
])("teasers %s are not mistaken for an article's paragraphs", (_, teaser) => {
  const prose = (topic: string, count: number) =>
    Array.from(
      { length: count },
      (__, at) => `The ${topic} was ${'much '.repeat(at + 1)}talked of in the town, and the council will meet on it.`,
    );
  const paragraphs = (texts: string[]) => texts.map((text) => `<p>${text}</p>`).join('');
  const [lead, ...rest] = prose('storm', 9);
  const { readings } = explained(
    'fields: { body: { select: .story p, many: true } }',
    site(`<div class=story>${paragraphs(prose('harvest', 5))}</div>`),
    site(
      `<div class=prose><p class=lead>${lead}</p>${paragraphs(rest)}</div><div>${prose('election', 5).map(teaser).join('')}</div>`,
    ),
  );
  expect(readings[0]).toEqual({ body: [lead, ...rest] });
});

test('a page that is nested deeper than a browser allows is not searched', () => {
  const nested = (depth: number) =>
    explained('fields: { price: .price }', '<p class=price>$20</p>', `${'<div>'.repeat(depth)}<p class=cost>$20</p>`);
  expect(nested(500).after!.fields).toEqual({ price: '$20' });
  expect(nested(15_000)).toMatchObject({
    changes: [{ rule: 'fields.price' }],
    candidates: [],
    whyNoRepair: 'Elements are nested more than 512 deep in page, so no repair was looked for.',
  });
});
