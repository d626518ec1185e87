// A contract that is learned from one page must either return the correct values on a later page, or fail on that page.
import { describe, expect, test } from 'vitest';
import { learn } from '../../../assist/learn/learn';
import { parseContract } from '../../../core/contract/contract';
import { pageOf, resultOf, table } from '../support';

const FAILS = undefined;

function learned(page: string, values: object, { url = undefined as string | undefined, isPartial = false } = {}) {
  const saved = pageOf(page);
  const result = learn(
    [{ ...saved, checkContext: { ...saved.checkContext, url }, values }],
    undefined,
    undefined,
    isPartial,
  );
  return {
    ...result,
    said: result.problems.map(({ path, message }) => `${path}: ${message}`),
    on: (other: string) => resultOf(other, parseContract(result.source!)).fields,
  };
}

const ld = (data: object) => `<script type="application/ld+json">${JSON.stringify(data)}</script><h1>Cocoa</h1>`;
const recipe = (totalTime: string) =>
  `${ld({ '@type': 'Recipe', totalTime, aggregateRating: { ratingValue: '5' } })}<input id=author size=5>`;
const prose = 'These figures are brought up to date every afternoon. '.repeat(6);
const rows = (...all: string[]) =>
  all.map((row) => `<div class=row><div>${row.replace('|', '</div><div>')}</div></div>`).join('');
const menu = (...all: string[]) =>
  `<ul>${all.map((dish) => `<li><b class=kind>${dish.replace('|', '</b><p>')}</p>`).join('')}</ul>`;
const story = (name: string, bio: string) =>
  `<a>Home</a><div class=credit><a>Share</a><span>By <a>${name}</a></span></div><span><a>Top</a></span><p class=bio>${bio}</p>`;
const genres = (...all: string[]) => {
  const links = all.map((genre) => `<a>${genre}</a>`);
  return `<div class=infobar>${links.slice(0, 2).join(' ')}</div><div><h4>Genres:</h4> ${links.join(' | ')}</div>`;
};

test.each<[what: string, name: string, page: string, value: unknown, nextPage: string, nextValue: unknown]>([
  ['minutes, and no rating or size of a box', 'total_time', recipe('PT5M'), 5, recipe('PT1H38M'), 98],
  ['minutes in words', 'cook', '<p>Cook: 30 minutes', 30, '<p>Cook: 1 hour 5 minutes', 65],
  ['minutes in a sentence', 'wait', '<p class=note>Ready in 1 h 30 min', 90, '<p class=note>Ready in 45 min', 45],
  ['hours', 'length', '<p class=span>90 min', 1.5, '<p class=span>2 h', 2],
  [
    'a name in its byline, and not in a sentence',
    'author',
    story('Ann Lee', 'Ann Lee is a writer on farming.'),
    'Ann Lee',
    story('Bo Park', 'Bo Park, who covers trade, is based in Oslo.'),
    'Bo Park',
  ],
  [
    'a name in its byline, and not at the end of a sentence',
    'author',
    story('Ann Lee', 'Send your letters to Ann Lee'),
    'Ann Lee',
    story('Bo Park', 'Send your letters to the desk of Bo Park'),
    'Bo Park',
  ],
  [
    'a byline by its class, though that starts like a padding',
    'author',
    '<div id=story><p class=pb-byline>By <a>Ann Lee</a></p><p>See <a>the map</a></div>',
    'Ann Lee',
    '<div id=story><p><a>Live</a><p class=pb-byline>By <a>Bo Park</a></p></div>',
    'Bo Park',
  ],
  [
    'a name that only a sentence has',
    'author',
    '<p class=bio>Ann Lee is a writer on farming.',
    'Ann Lee',
    '<p class=bio>Bo Park is a writer on trade.',
    'Bo Park',
  ],
  ...[
    ['Ann Lee is a writer on farming.', 'At home, Bo Park is a writer on trade.'],
    ['Ann Lee is a writer on farming.', 'Editor Bo Park is a writer on trade.'],
    ['Ann Lee is a writer on farming.', 'The farm is big.'],
    ['Ann Lee wrote this.', 'Our staff wrote this.'],
    ['Send your letters to Ann Lee', 'Send your letters to the desk of Bo Park'],
  ].map(([today, tomorrow]): [string, string, string, string, string, undefined] => [
    `no name from "${tomorrow}"`,
    'author',
    `<p class=bio>${today}`,
    'Ann Lee',
    `<p class=bio>${tomorrow}`,
    FAILS,
  ]),
  [
    'the labelled value, and not a heading that is the same today',
    'maker',
    '<h1>Acme</h1><dl><dt>Maker<dd>Acme</dl>',
    'Acme',
    '<h1>Bolt Mini</h1><dl><dt>Maker<dd>Bolt</dl>',
    'Bolt',
  ],
  [
    'the labelled value, and not a part of the heading',
    'maker',
    '<h1>Acme Lamp</h1><p>Brand: Acme | Size: L',
    'Acme',
    '<h1>New Bolt Lamp</h1><p>Brand: Bolt | Size: L',
    'Bolt',
  ],
  [
    'the labelled value, and not the title for social networks',
    'brand',
    '<title>Acme</title><meta property=og:title content=Acme><div><span>Maker</span> <span>Acme</span></div><div><span>Size</span> <span>L</span></div>',
    'Acme',
    '<title>Sale</title><meta property=og:title content=Sale><div><span>Maker</span> <span>Bolt</span></div>',
    'Bolt',
  ],
  [
    'a name, and not a handle with its letters',
    'writer',
    '<p><a id=handle>@annlee</a></p><p class=credit><a>Ann Lee</a>',
    'Ann Lee',
    '<p><a id=handle>@bp77</a></p><p class=credit><a>Bo Park</a>',
    'Bo Park',
  ],
  [
    'a text without its hidden word',
    'note',
    '<p class=note>A fine <span hidden>old</span> lamp of brass',
    'A fine lamp of brass',
    '<p class=note>A desk of oak',
    'A desk of oak',
  ],
  [
    'texts without their struck-out words',
    'hours',
    '<ul><li class=day>Opens on <s>Monday</s> Friday<li class=day>Shut on Sunday</ul>',
    ['Opens on Friday', 'Shut on Sunday'],
    '<ul><li class=day>Opens daily<li class=day>Shut at <s>six</s> five</ul>',
    ['Opens daily', 'Shut at five'],
  ],
  ['a price, also after the sale', 'price', '<p class=price><del>$20</del> $15', 15, '<p class=price>$22', 22],
  [
    'a date without its weekday',
    'day',
    '<p class=asof>As of Wednesday April 23, 2025',
    '2025-04-23',
    '<p class=asof>As of Thursday April 24, 2025',
    '2025-04-24',
  ],
  [
    'a code without the words of its address',
    'sku',
    '<link rel=canonical href=https://shop.example/red-shirt-AB123.html><p>Shop',
    'AB123',
    '<link rel=canonical href=https://shop.example/tea-set-456C.html><p>Shop',
    '456C',
  ],
  [
    'a first line, whatever its form',
    'model',
    '<h1>2010 Audi A6 Avant<br>Specs</h1>',
    '2010 Audi A6 Avant',
    '<h1>2010 Audi S5<br>Specs</h1>',
    '2010 Audi S5',
  ],
  [
    'the labelled value, and not the copy in the title',
    'isbn',
    '<title>Moths (9780307269997)</title><p><b>ISBN-13:</b> 978-0307269997',
    '978-0307269997',
    '<title>Owls (Vintage)</title><p><b>ISBN-13:</b> 978-0307454546',
    '978-0307454546',
  ],
  [
    'the visible price',
    'price',
    '<input type=hidden id=base-price value=20><span id=ourprice>£20.00</span>',
    20,
    '<span id=ourprice>£31.00</span>',
    31,
  ],
  [
    'the amount, and not its box',
    'price',
    '<div class=price><span class=amount>£49.00</span></div>',
    49,
    '<div class=price><span class=amount>£12.50</span> per metre</div>',
    12.5,
  ],
  [
    'a value without the bar after it',
    'fat',
    '<p><span class=fat>28g |</span>',
    '28 g',
    '<p><span class=fat>9g |</span>',
    '9g',
  ],
  [
    'a phone number without what follows it',
    'phone',
    '<p><b>Phone:</b> 907/279-7311',
    '907/279-7311',
    '<p><b>Phone:</b> 907/274-2739 | <a>Reserve</a>',
    '907/274-2739',
  ],
  [
    'a number in a long paragraph',
    'confirmed',
    `<p>${prose}So far 1,950 were confirmed.`,
    1950,
    `<p>News<p>${prose}So far 2,626 were confirmed.`,
    2626,
  ],
  [
    'a number in a paragraph that becomes another element',
    'confirmed',
    '<p>News<p>So far 1,950 were confirmed.',
    1950,
    '<p>News</p><div>So far 2,626 were confirmed.</div>',
    2626,
  ],
  [
    'no number if two elements then have its words',
    'confirmed',
    '<p>News<p>So far 1,950 were confirmed.',
    1950,
    '<div>So far 2,626 were confirmed.</div><div>So far 12 were confirmed.</div>',
    FAILS,
  ],
  [
    'a number by words that tell it from others',
    'tests',
    '<p>A total of 1525 tests.',
    1525,
    '<p>As of 25 March, a total of 10,676 tests.',
    10676,
  ],
  [
    'one of several labelled values in a line',
    'height',
    '<p><b>Weight:</b> 61 kg <b>Height:</b> 176 cm',
    176,
    '<p><b>Height:</b> 181 cm',
    181,
  ],
  [
    'the middle one of three values',
    'hours',
    '<p class=facts>Rome | Full-time | Remote',
    'Full-time',
    '<p class=facts>New York | Nights | On site',
    'Nights',
  ],
  [
    'no other value in its place',
    'place',
    '<p class=facts>Rome | Full-time | Remote',
    'Remote',
    '<p class=facts>Rome | Full-time',
    FAILS,
  ],
  [
    'a cell by its row and column',
    'cases',
    table('Area|Cases', 'North|60', 'Total|94'),
    94,
    table('Area|New|Cases', 'North|9|69', 'Total|30|124'),
    124,
  ],
  [
    'no cell of a row that is gone',
    'rate',
    table('Name|Buy|Sell', 'EUR|1.08|1.1', 'GBP|1.27|1.29'),
    1.29,
    table('Name|Buy|Sell', 'EUR|1.08|1.1', 'CHF|1.12|1.14'),
    FAILS,
  ],
  [
    'each item under a label that gains a plural',
    'author',
    '<p><b>Author:</b> <a>Ann Kent</a>',
    ['Ann Kent'],
    '<p><b>Authors:</b> <a>Bo</a>, <a>Cy</a>',
    ['Bo', 'Cy'],
  ],
  [
    'the list under its heading, and not its teaser',
    'genre',
    genres('Crime', 'Drama'),
    ['Crime', 'Drama'],
    genres('Crime', 'Drama', 'War'),
    ['Crime', 'Drama', 'War'],
  ],
  [
    'rows between a header and a total',
    'assets',
    rows('Name|Value', 'Stocks|$26', 'Bonds|$15', 'Total|$41'),
    [
      { name: 'Stocks', value: 26 },
      { name: 'Bonds', value: 15 },
    ],
    rows('Name|Value', 'Cash|$3', 'Total|$3'),
    [{ name: 'Cash', value: 3 }],
  ],
  [
    "a group's name on its first item only",
    'dishes',
    menu('Sides|Rice', '|Mash', 'Grill|Sausage'),
    [
      { name: 'Rice', kind: 'Sides' },
      { name: 'Mash', kind: 'Sides' },
      { name: 'Sausage', kind: 'Grill' },
    ],
    menu('Soup|Leek', '|Pea', '|Fish'),
    ['Leek', 'Pea', 'Fish'].map((name) => ({ name, kind: 'Soup' })),
  ],
  [
    'a default',
    'posts',
    '<p class=post><b>Ants</b> <i>4</i><p class=post><b>Bees</b>',
    [
      { title: 'Ants', replies: 4 },
      { title: 'Bees', replies: 0 },
    ],
    '<p class=post><b>Cats</b><p class=post><b>Dogs</b> <i>7</i>',
    [
      { title: 'Cats', replies: 0 },
      { title: 'Dogs', replies: 7 },
    ],
  ],
  [
    'the items of one text in JSON-LD',
    'keywords',
    ld({ '@type': 'Recipe', keywords: 'hot, sweet' }),
    ['hot', 'sweet'],
    ld({ '@type': 'Recipe', keywords: 'cold, sour, quick' }),
    ['cold', 'sour', 'quick'],
  ],
  [
    'a label that has no colon, and no position',
    'starch',
    '<div><div>Fat <span>9g</span></div><div>Carbs <span>28g</span></div></div>',
    '28g',
    '<div><div>Carbs <span>31g</span></div><div>Fat <span>2g</span></div></div>',
    '31g',
  ],
  [
    'a page in a noscript',
    'topic',
    '<p>Loading<noscript><h1>Bags</h1></noscript>',
    'Bags',
    '<p>Loading<noscript><h1>Hats</h1></noscript>',
    'Hats',
  ],
])('it learns %s', (_, name, page, value, nextPage, nextValue) => {
  const { said, on } = learned(page, { [name]: value });
  expect(said).toEqual([]);
  expect(on(nextPage)?.[name]).toEqual(nextValue);
});

test('the first rows of a list give the later records too, although those have less markup', () => {
  const link = (title: string) => `<a href=/${title}><h3>${title}</h3></a>`;
  const full = (title: string) =>
    `<article class=teaser><div class=teaser-items>${link(title)}<p>About ${title}</p><i>Today</i></div></article>`;
  const page = `<div class=news>${['Floods', 'Harvest', 'Ferries'].map(full).join('')}<article class=teaser>${link('Chess')}</article></div>`;
  const { on } = learned(page, { items: [{ title: 'Floods' }, { title: 'Harvest' }, '...'] });
  expect(on(page)).toEqual({ items: ['Floods', 'Harvest', 'Ferries', 'Chess'].map((title) => ({ title })) });
});

test('a last record that the values omit is not mistaken for a total', () => {
  const assets = [
    { name: 'Stocks', value: 26 },
    { name: 'Bonds', value: 15 },
  ];
  expect(learned(rows('Stocks|$26', 'Bonds|$15', 'Cash|$1'), { assets }).said).toEqual([
    expect.stringContaining('The page has 3 items like these 2'),
  ]);
});

test('a feature that the examples share by chance does not make other records lose their values', () => {
  const row = (day: number, name: string) => `<tr><td>2025-01-0${day}<td>${name}<td>Open`;
  const page = `<table class=cases>${row(1, '<b>*</b> Ada v. Bo')}${row(2, '<b>*</b> Cy v. Di')}${row(3, 'Ed v. Flo')}</table>`;
  const cases = [{ name: 'Ada v. Bo', date: '2025-01-01' }, { name: 'Cy v. Di', date: '2025-01-02' }, '...'];
  expect(learned(page, { cases }).on(page)!.cases).toMatchObject([{}, {}, { name: 'Ed v. Flo', date: '2025-01-03' }]);
});

test('learn asks which of two elements a small number comes from', () => {
  const page = '<p class=rating>4</p><p class=yield>4</p>';
  expect(learned(page, { servings: 4 }).said).toEqual([
    expect.stringMatching(/^servings: 4 is in several places, such as "\.yield" and "\.rating"/),
  ]);
  expect(learned(page, { rating: 4 }).source).toContain('select: .rating');
});

describe('a field that cannot be learned', () => {
  const PAGE = '<h1>Lamp</h1><p class=ref>XAB12Y</p><script>var stock = 731</script><!-- by Ann -->';

  test.each<[unknown, string]>([
    [731, 'value: 731 is only in a script.'],
    ['AB12', 'value: "AB12" is on the page only inside a longer value'],
    ['Ann', `value: "Ann" is only in the page's markup or comments`],
    ['Bob', 'value: "Bob" is not on the page.'],
    [['Bob', 'Cy', 'Di'], 'value[0]: "Bob" is not on the page. 2 more values could not be read, such as value[1].'],
  ])('%j has one line', (value, line) => {
    expect(learned(PAGE, { value }).said).toEqual([expect.stringContaining(line)]);
  });

  test('in a list has its own line, and a partial contract has the list without it', () => {
    const page = '<p class=case><b>A v. B</b> <i>Tax</i><p class=case><b>C v. D</b> <i>Family</i>';
    const cases = [
      { name: 'A v. B', court: 'Family', status: 'Published', judge: 'Roe' },
      { name: 'C v. D', court: 'Tax', status: 'Published', judge: 'Lund' },
    ];
    const { said, on } = learned(page, { cases }, { isPartial: true });
    expect(said.map((line) => line.split(':')[0])).toEqual(['cases.court', 'cases[0].status', 'cases[0].judge']);
    expect(on(page)).toEqual({ cases: [{ name: 'A v. B' }, { name: 'C v. D' }] });
  });

  test('says that records are in another order', () => {
    const page = '<p class=case><b>A v. B</b> <i>Tax</i><p class=case><b>C v. D</b> <i>Tax</i>';
    const cases = ['C v. D', 'A v. B'].map((name) => ({ name, court: 'Tax' }));
    expect(learned(page, { cases }).said).toEqual([
      expect.stringContaining('not in the page\'s order, to judge by "name"'),
    ]);
  });

  test('is left out of a partial contract', () => {
    const values = { name: 'Lamp', maker: 'Bob' };
    expect(learned(PAGE, values).source).toBeUndefined();
    expect(learned(PAGE, values, { isPartial: true })).toMatchObject({
      source: 'version: 1\nfields:\n  name: h1\n',
      said: ['maker: "Bob" is not on the page.'],
    });
  });
});

describe('a pager', () => {
  const LIST = '<p class=job><b>Baker</b><p class=job><b>Clerk</b></p>';
  const jobs = [{ name: 'Baker' }, '...'];
  const url = 'https://example.org/jobs';

  test.each([
    ['<nav><a href="?page=2">2</a> <a rel=next href="?page=2">Next</a></nav>', 'a[rel=next]'],
    ['<nav><a href="/about">About</a> <a href="?page=2">Older</a></nav>', 'a:contains(Older)'],
    ['<nav><a href="/about">Next</a></nav>', undefined],
  ])('%s', (pager, next) => {
    expect(/^next: '?(.*?)'?$/m.exec(learned(LIST + pager, { jobs }, { url }).source!)?.[1]).toBe(next);
  });

  test('leaves the saved page passing', () => {
    const page = `${LIST}<nav><a rel=next href="?page=2">Next</a></nav>`;
    expect(learned(page, { jobs }, { url }).source).toContain('allow: [not-followed]');
  });

  test('in JSON', () => {
    const body = JSON.stringify({ jobs: [{ name: 'Baker' }, { name: 'Clerk' }], links: { next: `${url}?page=2` } });
    expect(learned(body, { jobs }, { url }).source).toContain('next: $.links.next');
  });

  test('a cursor is left to the user', () => {
    const body = JSON.stringify({ jobs: [{ name: 'Baker' }, { name: 'Clerk' }], next_cursor: 'x7' });
    const { source, warnings } = learned(body, { jobs }, { url });
    expect(source).not.toContain('next:');
    expect(warnings).toEqual([expect.stringContaining('Write "next" by hand')]);
  });

  test('of a saved page', () => {
    const pager = '<nav><a rel=next href="?page=2">Next</a></nav>';
    expect(learned(`<link rel=canonical href=${url}>${LIST}${pager}`, { jobs }).source).toMatch(
      /url: https:\S+jobs\n[^]*next: /,
    );
    expect(learned(LIST + pager, { jobs }).warnings).toEqual([expect.stringContaining('the page has a pager')]);
  });
});

test('examples that match only headings and navigation are refused', () => {
  const page = '<div><ul><li><h4>More tea news<ul></div><div><ul><li><ul>Coffee</ul><li><ul><h4>RSS</ul><li><h4>About';
  const items = [{ name: 'Sencha', kind: 'Tea' }, { name: 'Mocha', kind: 'Coffee' }, '...'];
  const { source, said } = learned(page, { items });
  expect([source, said[0]]).toEqual([undefined, expect.stringContaining('"Sencha" is not on the page.')]);
});

test("a record's main link is not read from a button that only some records have", () => {
  const teaser = (href: string, kind: string) =>
    `<li class=teaser><h3><a href=${href}>About ${href.slice(-4)}</a></h3><a class="button ${kind}" href=${href}></a></li>`;
  const links = ['https://a.example/owls', 'https://a.example/bats'];
  const page = `<ul>${links.map((link) => teaser(link, 'video')).join('')}${teaser('/moth', 'gallery')}</ul>`;
  const items = links.map((link) => ({ title: `About ${link.slice(-4)}`, link }));
  const { on, warnings } = learned(page, { items: [...items, '...'] });
  expect(warnings).toEqual([expect.stringContaining('some links are relative')]);
  expect(on(page)).toEqual({ items: [...items, { title: 'About moth', link: '/moth' }] });
});

test('teasers before the list are excluded by name, so that a new entry in other markup still fails', () => {
  const content = (id: number) => `<h3><a href=/news/${id}>The story number ${id}</a></h3><time>${id} May 2026</time>`;
  const post = (id: number, name = 'post') => `<div class=${name}>${content(id)}</div>`;
  const teasers = `<div><article><u class=older></u>${content(8)}</article><article><u class=newer></u>${content(9)}</article></div>`;
  const page = (lead = '') => `<main>${teasers}<div>${lead}${[1, 2, 3].map((id) => post(id)).join('')}</div></main>`;
  const items = [1, 2, 3].map((id) => ({ title: `The story number ${id}`, link: `/news/${id}` }));
  const { source, on } = learned(page(), { items });
  expect(source).toContain('except:');
  expect([on(page()), on(page(post(4, 'lead')))]).toEqual([{ items }, FAILS]);
});

test('a lookalike that has no name is excluded by its ancestor', () => {
  const post = (id: number) => `<div><h3>The story number ${id}</h3><time>${id} May 2026</time></div>`;
  const page = `<main id=page>${post(9)}<div class=posts>${[1, 2, 3].map(post).join('')}</div></main>`;
  const items = [1, 2, 3].map((id) => ({ title: `The story number ${id}`, day: `2026-05-0${id}` }));
  const { source, on } = learned(page, { items });
  expect([source, on(page)]).toEqual([expect.stringContaining('except:'), { items }]);
});
