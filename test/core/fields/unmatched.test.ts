import { describe, expect, test } from 'vitest';
import { repeat, run } from './support';

const NAMES = ['Okafor against Lind', 'Estate of Marsh', 'People versus Quill', 'Harbour Trust appeal'];
const item = (index, name = 'c') => `<li class=${name}><b>${index + 1}</b> <i>${NAMES[index]}</i></li>`;
const card = (index) => `<div class=job><h3><a href=/jobs/${index}>${NAMES[index]}</a></h3><p>Leeds</p></div>`;
const ITEMS = repeat(3, item);
const CARDS = repeat(3, card);
const NEW = '<b>9</b> <i>Bright against Vale</i>';
const cases = (html, selector = '.c', keys = '') =>
  run(`l: { each: '${selector}', ${keys} fields: { id: b, title: i } }`, html);
const jobs = (html, selector = '.job') => run(`l: { each: '${selector}', fields: { title: h3, town: p } }`, html);
const missed = (at) => ({ status: 'contract-failed', findings: [{ code: 'unmatched-sibling', at }] });

describe.each([1, 2, 4])('a new entry beside %i', (count) => {
  const [items, cards] = [item, card].map((entry) => repeat(count, entry));

  test.each([
    ['another class', '<li class=fresh>', NEW],
    ['no class', '<li>', NEW],
    ['another tag', '<div>', `${NEW}</div>`],
    ['a wrapper', '<li class=top>', `<div><span>${NEW}</span></div>`],
    ['a badge', '<li class=top>', `<em>New</em> ${NEW}`],
    ['other tags inside', '<li class=top>', '<strong>9</strong> <span>Bright against Vale</span>'],
    ['numbers as a pager has', '<li class=top>', `<a href=/8>8</a> ${NEW}`],
    ['a score', '<li class=top>', `<a href=/8>1</a> : <u>2</u> ${NEW}`],
    ['bare text', '<li class=top>', '9 Bright against Vale'],
    ['a long summary', '<li class=top>', `${NEW}<p>${'The court heard both sides. '.repeat(9)}<p>By Ito<p>Read on`],
  ])('items fails with %s', (_, startTag, rest) => {
    expect(cases(`<h1>Cases</h1><ul>${startTag}${rest}${items}</ul>`)).toMatchObject(missed(startTag));
    expect(cases(`<h1>Cases</h1><ul>${items}${startTag}${rest}</ul>`)).toMatchObject(missed(startTag));
  });

  test.each([
    ['another class', '<div class=featured>', '<h3><a href=/jobs/9>Night baker wanted</a></h3><p>York</p></div>'],
    ['nothing in common', '<article>', '<h2>Night baker wanted</h2><span>York</span></article>'],
    ['a link around it', '<a href=/jobs/9>', '<h3>Night baker wanted</h3><p>York</p></a>'],
  ])('cards fails with %s', (_, startTag, rest) => {
    expect(jobs(`<main><h1>Jobs</h1>${startTag}${rest}${cards}</main>`)).toMatchObject(missed(startTag));
  });

  test.each([
    ['above the list', `<div class=top>${NEW}</div><ul>${items}</ul>`, '<div class=top>'],
    ['above the heading', `<div class=top>${NEW}</div><h2>Earlier</h2><ul>${items}</ul>`, '<div class=top>'],
    ['under a title', `<aside><h2>Latest</h2>${NEW}</aside><ul>${items}</ul>`, '<aside>'],
    ['in a list of its own', `<ol>${item(3, 'top')}</ol><ul>${items}</ul>`, '<ol>'],
  ])('fails %s', (_, html, at) => {
    expect(cases(`<main>${html}</main>`)).toMatchObject(missed(at));
  });
});

test.each([
  ['a wrapper of many', `<div><div>${repeat(9, () => `<p>${NEW}`)}</div>${ITEMS}</div>`, '.c'],
  ['a wrapper that ">" does not pass', `<ul><div>${item(3)}</div>${ITEMS}</ul>`, 'ul > .c'],
  ['a new group', `<h2>June</h2><ul class=now><li>${NEW}</ul>${`<h2>May</h2><ul>${ITEMS}</ul>`.repeat(2)}`, '.c'],
  ['every other row', `<ul>${repeat(4, (index) => item(index) + item(index, 'even'))}</ul>`, '.c'],
  ['a row', `<table><tr class=new><td>${NEW}${ITEMS.replaceAll('<li class=c>', '<tr class=c><td>')}</table>`, '.c'],
  ['another test id', `<ul><li data-testid=top>${NEW}${ITEMS.replaceAll('class', 'data-testid')}`, '[data-testid=c]'],
])('new entries fail in %s', (_, html, selector) => {
  expect(cases(html, selector).codes).toEqual(['unmatched-sibling']);
});

test.each([
  ['an introduction and a pager', `<h1>Cases</h1><p>All since 2019.</p><ul>${ITEMS}</ul><p><a>1</a> <a>2</a></p>`],
  ['a pager among them', `<ul>${ITEMS}<li class=more><a href=1>1</a> <a href=2>2</a> <a href=3>3</a></ul>`],
  [
    'a pager with commas',
    `<ul>${ITEMS}<li class=more><b>1</b>, <a href=2>2</a>, <a href=3>3</a> <i>Post a reply</i></ul>`,
  ],
  ['a header', `<ul><li class=list-head><b>No.</b> <i>Title of case</i>${ITEMS}</ul>`],
  ['a subheading', `<ul><li>Decided in this term:${ITEMS}<li>March</ul>`],
  ['a note under each', `<div>${repeat(3, (index) => `${item(index)}<p><u>Heard by</u> Judge Ito</p>`)}</div>`],
  ['the footer', `<main>${item(0)}</main><footer><p>© 2026 Lantern Ltd</footer>`],
])('%s is no new entry', (_, html) => {
  expect(cases(html).codes).toEqual([]);
});

test.each([
  '<a rel=next href=2>Further</a>',
  '<p><a href=?page=2>Weiter</a>',
  '<p><a href=x>Next »</a>',
  '<a href=/>Home</a>',
])('%s after a list of links is no new entry', (link) => {
  const list = repeat(2, (index) => `<p class=c><a href=/cases/${index}>26-10${index}</a></p>`);
  expect(run('l: { each: .c, fields: { id: a, link: { select: a, attr: href } } }', list + link).codes).toEqual([]);
});

test("another list's record is no new entry, unlike that of an unused definition", () => {
  const [html, fields] = [`<ul>${ITEMS}</ul><p>${NEW}</p>`, 'fields: { id: b, title: i }'];
  const [a, b] = [`{ each: li, ${fields} }`, `{ each: p, ${fields} }`];
  expect(run(`a: ${a}, b: ${b}`, html).codes).toEqual([]);
  expect(run(`a: { either: [${a}, ${b}] }`, html).codes).toEqual(['unmatched-sibling']);
});

test.each([1, 3])('another list of %i under its own heading is no new entry', (count) => {
  const past = `<ul>${repeat(count, item)}</ul>`;
  for (const open of [item(0), ITEMS]) {
    expect(cases(`<h2>Open</h2><ul id=open>${open}</ul><h2>Past</h2>${past}`, '#open li').codes).toEqual([]);
    expect(cases(`<div id=open><ul>${open}</ul></div><div><h2>Past</h2>${past}</div>`, '#open li').codes).toEqual([]);
  }
});

describe('a filter', () => {
  const row = (name, attributes = '') => `<li class=c ${attributes}><b>4 May</b> <i>${name}</i></li>`;
  const BOARD = row('<u>Board</u>', 'data-kind=board').repeat(2);
  const AUDIT = row('Audit', 'data-kind=audit').replace('class=c', 'class="c ad"');
  const added = (inner, attributes) => `<div ${attributes}><b>9 June</b> <i>${inner}</i></div>`;

  test.each([
    'li:contains(Board)',
    '.c:not(.ad)',
    'li:has(i:contains(Board))',
    'li:has(> i:icontains(board))',
    'li:nth-child(-n+2)',
    'li[data-kind=board]',
    'li:is(:contains(Board), :contains(Council))',
    'li:contains(Council), li:contains(Board)',
  ])('%s is meant, but a new entry that meets it is not', (selector) => {
    expect(cases(`<ul>${BOARD}${AUDIT}</ul>`, selector).codes).toEqual([]);
    const wanted = added('<u>Board</u>', 'data-kind=board');
    expect(cases(`<ul>${wanted}${BOARD}${AUDIT}</ul>`, selector)).toMatchObject(missed('<div data-kind=board>'));
    const unwanted = added('Audit', 'class=ad data-kind=audit');
    expect(cases(`<ul>${BOARD}${AUDIT}${unwanted}</ul>`, selector).codes).toEqual([]);
  });

  test('may be a position after a heading, or lie on a link inside the entry', () => {
    expect(cases(`<div>${AUDIT}<h2>Board</h2>${BOARD}</div>`, 'h2 ~ li').codes).toEqual([]);
    const links =
      '<ul><li><a href=a.pdf>Agenda one</a><li><a href=b.doc>Agenda two</a><li><a href=c.pdf>Agenda six</a>';
    expect(run(`l: { each: 'li a[href$=".pdf"]', fields: { t: {} } }`, links).codes).toEqual([]);
  });

  test('may be "where"', () => {
    const meetings = (name) => cases(`<ul>${added(name, '')}${BOARD}</ul>`, '.c', 'where: { title: Board },').codes;
    expect([meetings('Audit'), meetings('Board')]).toEqual([[], ['unmatched-sibling']]);
  });
});

test.each(['li:has(a.pdf)', 'li:has(> a.pdf)', 'li:has(a.pdf:contains(Minutes))', 'li:has(u)'])(
  'the markup inside %s is no filter',
  (selector) => {
    const old = repeat(2, (index) => `<li><a class=pdf href=/${index}.pdf><u>Minutes of day ${index}</u></a>`);
    const codes = (html) => run(`l: { each: '${selector}', fields: { t: a } }`, `<ul>${html}</ul>`).codes;
    const added = '<li><a class=doc href=/9.pdf>Minutes of day 9</a>';
    expect([codes(old), codes(added + old)]).toEqual([[], ['unmatched-sibling']]);
  },
);

test('a row without any link is left out on purpose by :has(a)', () => {
  const html =
    '<ul><li><a href=/1.pdf>Minutes of May</a><li>Minutes of June<li><a href=/2.pdf>Minutes of July</a></ul>';
  expect(run(`l: { each: 'li:has(a)', fields: { t: {} } }`, html).codes).toEqual([]);
});

test.each([
  ['<job-card title="Tax clerk" href=/j/9></job-card>', true],
  ['<li><a href=/j/9><img alt="Tax clerk"></a>', true],
  ['<li><a href=/j/9>Tax clerk</a>', true],
  ['<li><a href=https://elsewhere.example/apply>Tax clerk, $400</a>', true],
  ['<li>Tax clerk, apply by phone', true],
  ['<li><a href=/j/1><img alt=Photo></a>', false],
  ['<li><a href=/all>See all jobs</a>', false],
  ['<li class=ad><a>Subscribe to our newsletter</a>', false],
  ['<li><b>Jobs in the north</b>', false],
])('among links with prices, %s is a new entry: %s', (html, isEntry) => {
  const old = repeat(3, (index) => `<li class=job><a href=/j/${index}>Night baker</a> <span>$${index}00</span></li>`);
  const { codes } = run(
    'l: { each: .job, fields: { t: a, pay: { select: span, optional: true } } }',
    `<ul>${old}${html}</ul>`,
  );
  expect(codes).toEqual(isEntry ? ['unmatched-sibling'] : []);
});

test.each([
  ['<p>Signed in as ann <a href=/out>Leave</a></p>', []],
  ['<p>Signed in as <b>ann</b> <a href=/out>Leave</a></p>', []],
  ['<p>Out now: 1.9.0 <a href=/out>Notes</a></p>', ['unmatched-sibling']],
])('after three releases, %s gives %j', (html, codes) => {
  const old = repeat(3, (index) => `<article class=release><h2>1.${index}.0</h2><p>Some fixes.</p></article>`);
  expect(run('l: { each: .release, fields: { v: h2, notes: p } }', old + html).codes).toEqual(codes);
});

test('a table of contents, a box inside a section and the parts of a layout are no new entries', () => {
  const sections = '<h2><b id=a>Early life</b></h2><p>Born.<h2><b id=b>Career</b></h2><p>Played.';
  const codes = (html) => run('v: { select: h2 b, many: true }', `<main>${html}</main>`).codes;
  const box = '<div><div><div><div><h2>Newsletter</h2><p>Sign up.</div></div></div></div>';
  expect(codes(`<div><h2>Contents</h2><a href=#a>Early life</a> <a href=#b>Career</a></div>${sections}`)).toEqual([]);
  expect([codes(sections + box), codes(box + sections)]).toEqual([[], ['unmatched-sibling']]);
  const layout =
    '<div><b>Sign in</b> <i>or join</i></div><div><h1>Technology</h1><p>Home</div><div><div><h1>A keynote</h1><p>Long.</div></div>';
  expect(run('v: { select: h1, pick: first }', layout).codes).toEqual([]);
});

test('each suggestion in the message resolves the doubt', () => {
  const html = `<ul><li class=top>${NEW}${ITEMS}</ul>`;
  expect(cases(html).findings[0].message).toBe(
    'l: "9 Bright against Vale" looks like the records beside it, but ".c" does not match it. Widen "each", or name it in "except". If the result is right as it is, add "allow: [unmatched-sibling]".',
  );
  const results = [
    cases(html, '.c, .top'),
    cases(html, '.c', 'except: .top,'),
    cases(html, '.c', 'allow: [unmatched-sibling],'),
  ];
  expect(results.map(({ status, fields }) => `${status} ${fields.l.length}`)).toEqual(['ok 4', 'ok 3', 'ok 3']);
  expect(jobs(`<main>${CARDS}</main>`).codes).toEqual([]);
});

describe('among sections', () => {
  const OLD = '<h2 class=v>v1.1.0</h2><h3>Fixed</h3><p>Since v1.0.0.<h2 class=v>v1.0.0</h2><p>First.';
  const releases = (html) => run('l: { sections: .v, fields: { v: .v } }', `<main><h1>Changes</h1>${html}</main>`);

  test.each([
    ['<h3>', 'v2.0.0</h3><p>Unlike v1.1.0, new.'],
    ['<h2>', 'v2.0.0 <span>Latest</span></h2>'],
    ['<div>', '<h2>v2.0.0</h2><p>New.</div>'],
    ['<p>', '<b>v2.0.0</b></p>'],
  ])('%s%s is a new entry', (startTag, rest) => {
    expect(releases(startTag + rest + OLD)).toMatchObject(missed(startTag));
  });

  test('a heading without a number is one too, but a part of a section is not', () => {
    expect(releases('<h2>Harbour</h2>a<h2 class=v>Lantern</h2>b<h3>Notes</h3>')).toMatchObject(missed('<h2>'));
    expect(releases(`<p>v3.3.2026 09:30</p><p>All releases.</p>${OLD}`).codes).toEqual([]);
  });
});

test('a second table with the same headers fails, unless it has a heading', () => {
  const table = (name) => `<table class=${name}><tr><th>No.<th>Title<tr><td>1<td>Marsh</table>`;
  const rows = (html) => run('l: { table: .old, fields: { title: { column: Title } } }', html);
  expect(rows(table('new') + table('old'))).toMatchObject(missed('<table class=new>'));
  expect(rows(`${table('old')}<h2>Past</h2>${table('past')}`).codes).toEqual([]);
});

test.each([
  ['many: true', ['unmatched-sibling'], ['unmatched-sibling']],
  ['pick: first', ['unmatched-sibling'], []],
  ['pick: last', [], ['unmatched-sibling']],
])('a value with %s fails for a new entry that it would have taken', (key, before, after) => {
  const codes = (html) => run(`v: { select: .c i, ${key} }`, `<ul>${html}</ul>`).codes;
  expect([codes(`<li>${NEW}${ITEMS}`), codes(`${ITEMS}<li>${NEW}`), codes(ITEMS)]).toEqual([before, after, []]);
});

describe('beside the notice of an empty list', () => {
  const EMPTY = 'empty: [{ text: No cases }],';
  const NOTICE = '<p>No cases <em>today</em></p>';
  const ENTRY = `<li class=top>${NEW}</li>`;

  test.each([
    ['after it', `<h1>Cases</h1>${NOTICE}<ul>${ENTRY}${ENTRY}</ul>`],
    ['before it', `<h1>Cases</h1><ul>${ENTRY}</ul>${NOTICE}`],
    ['after its wrapper', `<h1>Cases</h1><div><div>${NOTICE}</div></div><hr><ul>${ENTRY}</ul>`],
    ['after one under except', `${NOTICE}<div><p class=ad>${NEW}</p><ul>${ENTRY}</ul></div>`],
    ['in the same list', `<ul><li>No cases</li>${ENTRY}</ul>`],
  ])('an entry fails %s', (_, html) => {
    expect(cases(html, '.c', `${EMPTY} except: .ad,`)).toMatchObject(missed('<li class=top>'));
  });

  test('an entry inside a heading fails', () => {
    expect(cases(`${NOTICE}<div><h3><a>${NEW}</a></h3></div>`, '.c', EMPTY)).toMatchObject(missed('<a>'));
  });

  test('a bare link fails only if it is marked up as an entry', () => {
    const list = `l: { each: .c, ${EMPTY} fields: { title: {}, link: { select: a, attr: href } } }`;
    const statusWith = (tag) => run(list, `${NOTICE}<${tag}><a href=/9>Bright against Vale</a></${tag}>`).status;
    expect(['li', 'h3', 'p'].map(statusWith)).toEqual(['contract-failed', 'contract-failed', 'empty']);
  });

  test('a table with the columns fails', () => {
    const html = `${NOTICE}<table><tr><th>Number<th>Title<tr id=new><td>9<td>Bright against Vale</table>`;
    const fields = 'fields: { id: { column: Number }, title: { column: Title } }';
    expect(run(`l: { table: .cases, ${EMPTY} ${fields} }`, html)).toMatchObject(missed('<tr id=new>'));
  });

  test.each([
    ['under the next heading', `${NOTICE}<h2>Closed</h2><ul>${ENTRY}</ul>`],
    ['in a titled section', `${NOTICE}<section><h2>Closed</h2><ul>${ENTRY}</ul></section>`],
    ["outside the notice's section", `<section><h2>Open</h2>${NOTICE}</section><ul>${ENTRY}</ul>`],
    ['in a sidebar', `${NOTICE}<aside>${ENTRY}</aside>`],
    ['with one of the fields', `${NOTICE}<p><b>Ask</b> the registry`],
    ['outside within', `<div id=open>${NOTICE}</div><ul>${ENTRY}</ul>`, '.c', "within: '#open',"],
    ['under except', `${NOTICE}<ul>${ENTRY}</ul>`, '.c', 'except: .top,'],
    ['in a wrapper under except', `${NOTICE}<ul class=old>${ENTRY}</ul>`, '.c', 'except: .old,'],
    ['under where', `${NOTICE}<ul>${ENTRY}</ul>`, '.c', 'where: { title: Tax },'],
    ['under a filter', `${NOTICE}<ul>${ENTRY}</ul>`, 'li:contains(Tax)'],
  ])('an entry passes %s', (_, html, selector = '.c', keys = '') => {
    expect(cases(html, selector, EMPTY + keys)).toMatchObject({ status: 'empty', findings: [] });
  });
});
