import { expect, test } from 'vitest';
import { writtenAt } from '../../../assist/edits/fields';
import { checkedPageOf } from '../../../assist/pages';
import { teach } from '../../../assist/teach/teach';
import { parseContract } from '../../../core/contract/contract';
import { fieldsOf } from '../../../core/fields/trace';
import { rawTextOf } from '../../../core/parse/tree';

const checkContext = { now: '2026-04-01T00:00:00Z' };

/**
 * Simulates clicks. Each field's pick lists the clicked texts and then any options. A text that starts with `-` is a
 * match to remove.
 */
function taught(
  html: string,
  picks: Record<string, (string | object)[]>,
  source = 'version: 1\n',
  others: string[] = [],
  options: object = { listName: 'list' },
) {
  const contract = parseContract(source);
  const [page, ...fixtures] = [html, ...others].map((input) =>
    checkedPageOf({ name: 'page', input, checkContext }, contract),
  );
  const { elements } = page!.analysis.page!.document;
  const idOf = (text: string) => elements.findLastIndex((each) => (each.attribute('alt') ?? rawTextOf(each)) === text);
  const lesson = Object.entries(picks).map(([name, clicks]) => {
    const texts = clicks.filter((click) => typeof click === 'string');
    const examples = texts.filter((text) => !text.startsWith('-')).map(idOf);
    const removed = texts.filter((text) => text.startsWith('-')).map((text) => idOf(text.slice(1)));
    return Object.assign({ name, examples, removed, wider: 0 }, ...clicks.filter((click) => typeof click === 'object'));
  });
  const context = {
    contract,
    page: page!,
    fixtures: fixtures.map((each) => ({ ...each, shouldPass: true, isRecorded: true })),
  };
  const { trial, warnings, types } = teach(context, { picks: lesson, ...options });
  return { fields: fieldsOf(trial.analysisOf().trace!), source: trial.contract.source, warnings, trial, types };
}

const each = (names: string, item: (name: string, at: number) => string) => names.split(' ').map(item).join('');
const CARDS = each(
  'Tea Jam Oil',
  (name, at) =>
    `<div class=card><h3><a href=/${name}>${name}</a></h3><b class=price>$${at + 1}</b>${at === 1 ? '' : `<i class=badge>New ${at}</i>`}<ul><li>${name} one<li>${name} two</ul></div>`,
);
const column = (records, name: string) => records.map((record) => record[name]);

test.each<[string, string, (string | object)[], unknown]>([
  ['a lone value', `<h1>Shop</h1>${CARDS}`, ['Shop'], 'Shop'],
  ['all like it', CARDS, ['Jam'], ['Tea', 'Jam', 'Oil']],
  ['only this', CARDS, ['Jam', { isAlone: true }], 'Jam'],
  ['an attribute', CARDS, ['Jam', { attr: 'href' }], ['/Tea', '/Jam', '/Oil']],
  ['a value in bold among plain ones', '<ul><li><b>Salt</b><li>Rice<li>Egg</ul>', ['Salt'], ['Salt', 'Rice', 'Egg']],
  [
    'a widened one',
    `<ul>${each('salt rice', (name, at) => `<li><b>${at + 1} g</b> ${name}`)}</ul>`,
    ['1 g', { wider: 1 }],
    ['1 g salt', '2 g rice'],
  ],
  [
    'a missed list',
    '<ul class=a><li>Salt<li>Rice</ul><div class=b><p>Egg</p><p>Ham</p></div>',
    ['Salt', 'Ham'],
    ['Salt', 'Rice', 'Egg', 'Ham'],
  ],
  ['without all like a wrong one', '<ul><li>A<li class=ad>X<li>B<li class=ad>Y</ul>', ['A', '-X'], ['A', 'B']],
  [
    'without a wrong region',
    '<h2>Needs</h2><ul><li>A<li>B</ul><h2>Steps</h2><ul><li>X<li>Y</ul>',
    ['A', '-X'],
    ['A', 'B'],
  ],
  [
    'one of two copies of a list',
    each(
      'wide narrow',
      (screen) =>
        `<div class=${screen}><ul class=needs>${each('A B C D E', (name) => `<li class=need><b class=what>${name}</b><i class=unit></i>`)}</ul></div>`,
    ),
    ['B'],
    ['A', 'B', 'C', 'D', 'E'],
  ],
  [
    'one of the unnamed slots',
    each('A B C', (name) => `<div class=row><span>${name}</span><span>at ${name}</span></div>`),
    ['B'],
    ['A', 'B', 'C'],
  ],
  [
    'one of the parts that share a class',
    each(
      'A B C',
      (name) =>
        `<div class=row>${each('title place', (part) => `<div class="field field-${part}"><span class=content>${part} ${name}</span></div>`)}</div>`,
    ),
    ['title B'],
    ['title A', 'title B', 'title C'],
  ],
  ["a label's value", '<table><tr><th>Colour<td>Red<tr><th>Size<td>Big<tr><th>Shape<td>Round</table>', ['Big'], 'Big'],
  [
    'pictures',
    each('a b', (name) => `<p class=p><img src=/${name}.png alt=${name}> ${name}!</p>`),
    ['a'],
    ['/a.png', '/b.png'],
  ],
])('a click takes %s', (_, html, clicks, expected) => {
  expect(taught(html, { value: clicks }).fields).toEqual({ value: expected });
});

test('values in the same items are records, typed, with lists and gaps', () => {
  const { fields } = taught(`<h1>Shop</h1>${CARDS}`, {
    shop: ['Shop'],
    notes: ['Tea one'],
    name: ['Oil'],
    price: ['$1'],
    badge: ['New 0'],
  });
  expect(fields).toEqual({
    shop: 'Shop',
    list: [
      { notes: ['Tea one', 'Tea two'], name: 'Tea', price: 1, badge: 'New 0' },
      { notes: ['Jam one', 'Jam two'], name: 'Jam', price: 2, badge: null },
      { notes: ['Oil one', 'Oil two'], name: 'Oil', price: 3, badge: 'New 2' },
    ],
  });
});

test('a first pick that only some items have drops none of the others', () => {
  expect(column(taught(CARDS, { badge: ['New 0'], name: ['Tea'] }).fields.list, 'name')).toEqual(['Tea', 'Jam', 'Oil']);
});

test('a cell is read by its column, also beside row headers', () => {
  const html = '<table><tr><th>Plan<th>Seats<th>Price<tr><th>Small<td>5<td>$4<tr><th>Large<td>50<td>$9</table>';
  const { fields, source } = taught(html, { plan: ['Large'], price: ['$4'] });
  expect(fields.list).toEqual([
    { plan: 'Small', price: 4 },
    { plan: 'Large', price: 9 },
  ]);
  expect(source).toContain('price: { column: Price, type: number }');
});

const MONTHS = `<table><tr><th>Date<th>Number<th>Judge${each(
  'June May',
  (month, at) =>
    `<tr><td>${month}<td><td>${each('1 2', (day) => `<tr><td>${month} ${day}, 2024<td><a href=/x>No ${at}${day}</a><td>Judge ${at}${day}`)}`,
)}</table>`;

test('subheadings are excluded by a later pick or by one click, and otherwise cause a warning', () => {
  const days = ['2024-06-01', '2024-06-02', '2024-05-01', '2024-05-02'];
  expect(column(taught(MONTHS, { number: ['No 01'], date: ['May 1, 2024'] }).fields.list, 'date')).toEqual(days);
  expect(column(taught(MONTHS, { date: ['May 1, 2024', '-June'] }).fields.list, 'date')).toEqual(days);
  expect(taught(MONTHS, { date: ['May 1, 2024'], number: ['No 01'], judge: ['Judge 01'] }).warnings).toContain(
    'Nothing but date is in 2 records. If that is no record, remove its match from date.',
  );
});

test('links with the same markup are distinguished by their text, without losing a record', () => {
  const link = (text: string, at: number) => `<a href=/${text}${at}>${text}</a> `;
  const html = each(
    'A B C D',
    (name, at) =>
      `<div class=meeting><b>${name}</b><p>${at % 2 ? link('Notice', at) : ''}${at < 3 ? link('Agenda', at) : ''}${link('Minutes', at)}</div>`,
  );
  const { fields, source } = taught(html, { name: ['A'], agenda: ['Agenda', '-Notice', { attr: 'href' }] });
  expect(column(fields.list, 'agenda')).toEqual(['/Agenda0', '/Agenda1', '/Agenda2', null]);
  expect(source).toContain('a:contains(Agenda)');
});

test('a cell that spans rows is in each of their records', () => {
  const html = '<table><tr><th>Day<th>Talk<tr><td rowspan=2>Mon<td>Cats<tr><td>Dogs<tr><td>Tue<td>Owls</table>';
  expect(column(taught(html, { day: ['Mon'], talk: ['Dogs'] }).fields.list, 'day')).toEqual(['Mon', 'Mon', 'Tue']);
});

test('what follows a heading is in its record, and a heading above several records is in each', () => {
  const sections = each('One Two Three', (name) => `<h2>${name}</h2><p>About ${name}</p>`);
  expect(column(taught(sections, { title: ['Two'], text: ['About One'] }).fields.list, 'text')).toEqual([
    'About One',
    'About Two',
    'About Three',
  ]);
  const days = each(
    'Mon Tue',
    (day) =>
      `<header><h2>${day}</h2> Talks</header>${each('a b', (name) => `<div class=talk><b>${day} ${name}</b> <i>by ${day} ${name}</i></div>`)}`,
  );
  const { fields } = taught(days, { title: ['Mon a'], by: ['by Mon a'], day: ['Tue'] });
  expect(column(fields.list, 'day')).toEqual(['Mon', 'Mon', 'Tue', 'Tue']);
});

test("a value in a record of the contract's list joins that list", () => {
  const source = 'version: 1\nfields:\n  teas:\n    each: .card # mine\n    fields:\n      name: h3\n';
  expect(taught(CARDS, { price: ['$2'] }, source).source).toBe(
    `${source}      price: { select: .price, type: number }\n`,
  );
});

test('the other fixtures decide the type, and a lone value that one lacks fails there', () => {
  const html = '<h1>Lamp</h1><p class=price>$20</p>';
  expect(taught(html, { price: ['$20'] }, undefined, ['<p class=price>Ask us</p>']).fields).toEqual({ price: '$20' });
  expect(taught(html, { price: ['$20'] }, undefined, ['<h1>Gone</h1>']).trial.breaksNoFixture()).toBe(false);
});

test('a taken name is refused, and two fields with one rule are a warning', () => {
  expect(() => taught('<h1>A</h1><p>B</p>', { title: ['B'] }, 'version: 1\nfields: { title: h1 }')).toThrow(
    'The name "title" is taken.',
  );
  expect(taught(CARDS, { a: ['Tea'], b: ['Jam'] }).warnings).toEqual([
    expect.stringContaining('list.b: it has the same rule as list.a'),
  ]);
});

const row = (...cells: string[]) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`;

test("the rows of each month's table are records, and its title and header rows are exceptions", () => {
  const html = each(
    'May June',
    (month) =>
      `<table><tr><td><b>${month} 2025</b><td colspan=2><b class=note>Some were revised</b>
      <tr class=head><td><b>Filed</b><td><b>Number</b><td><b>Title</b>
      ${each('1 2', (day) => row(`${month} ${day}, 2025`, `<a href=/x>No. ${day}</a>`, `${month} v. State ${day}`))}</table>`,
  );
  const { fields, source } = taught(html, { title: ['May v. State 2'], date: ['May 1, 2025'] });
  expect(column(fields.list, 'date')).toEqual(['2025-05-01', '2025-05-02', '2025-06-01', '2025-06-02']);
  expect(source).not.toContain('allow');
});

test('comments and their replies are one list, whichever is clicked', () => {
  const comment = (name: string, replies = '', text = `<p>By ${name}</p>`) =>
    `<div class=comment><div class=face>x</div><div class=body><div class=author>${name}</div><div class=when>at ${name}</div><div class=says>${text}</div></div>${replies}</div>`;
  const html =
    comment('Al') + comment('Bo', comment('Cy', comment('Di'), '<p>Hi<br>all</p><p>Bye</p>')) + comment('Ed');
  for (const name of ['Al', 'Bo', 'Di']) {
    const { list } = taught(html, { author: [name], when: [`at ${name}`], text: [`By ${name}`] }).fields;
    expect(column(list, 'author')).toEqual(['Al', 'Bo', 'Cy', 'Di', 'Ed']);
    expect(list[2].text).toEqual(['Hi\nall', 'Bye']);
  }
});

test('a later field follows the corrected records', () => {
  const widget = (kind: string, names: string) =>
    `<section class="widget ${kind}"><ul>${each(names, (name) => `<li><a href=https://x.example/${name}>${name}</a>`)}</ul></section>`;
  const html = widget('account', 'Login Feed') + widget('posts', 'A B C');
  const { list } = taught(html, { title: ['A', '-Login'], link: ['B', { attr: 'href' }] }).fields;
  expect(list).toEqual(['A', 'B', 'C'].map((title) => ({ title, link: `https://x.example/${title}` })));
});

test('an item whose link has another class is not lost', () => {
  const html = each(
    'A B C',
    (name, at) => `<p><a class=${at ? 'pdf' : 'newest'} href=/x>${name}</a>, filed on day ${at}</p>`,
  );
  expect(taught(`<p><a href=/>Back</a></p>${html}`, { names: ['B'] }).fields.names).toEqual(['A', 'B', 'C']);
});

test('an item without a link does not get the one before it', () => {
  const html = '<ul><li><a href=https://x.example/a>A</a><li>B<li><a href=https://x.example/c>C</a></ul>';
  const { list } = taught(html, { title: ['A'], link: ['A', { attr: 'href' }] }).fields;
  expect(column(list, 'link')).toEqual(['https://x.example/a', null, 'https://x.example/c']);
});

const listOf = (texts: string[]) => `<ul>${texts.map((text) => `<li>${text}</li>`).join('')}</ul>`;

test.each([
  ['', ['6/30/23', '1/2/23'], ['2023-06-30', '2023-01-02']],
  ['', ['3/27/2026', '3/4/2026'], ['2026-03-27', '2026-03-04']],
  ['', ['27.10.2023', '01.02.2023'], ['2023-10-27', '2023-02-01']],
  ['', ['27.10.2023 14:30', '01.02.2023 9:05'], ['2023-10-27', '2023-02-01']],
  ['', ['5/15/2013 2:04:01 PM', '5/1/2013 9:00:00 AM'], ['2013-05-15', '2013-05-01']],
  ['', ['2016/06/21', '2016/06/02'], ['2016-06-21', '2016-06-02']],
  ['', ['04 de mayo de 2022', '1 de enero de 2022'], ['2022-05-04', '2022-01-01']],
  ['<meta property=og:locale content=cs_CZ>', ['4. listopadu 2022', '1. ledna 2022'], ['2022-11-04', '2022-01-01']],
  ['<p>Updated 25/12/2025</p>', ['3/4/2026', '5/6/2026'], ['2026-04-03', '2026-06-05']],
  ['', ['1.2.23', '1.2.24'], ['1.2.23', '1.2.24']],
])('after %j, %j are read without a warning', (before, texts, expected) => {
  const { fields, warnings } = taught(before + listOf(texts), { values: [texts[0]!] });
  expect({ values: fields.values, warnings }).toEqual({ values: expected, warnings: [] });
});

test.each([
  [
    ['3/4/2026', '5/6/2026'],
    { '3 April 2026': ['2026-04-03', '2026-06-05'], '4 March 2026': ['2026-03-04', '2026-05-06'] },
  ],
  [
    ['Due: 1/1/26', 'Due: 5/6/26'],
    { '5 June 2026': ['2026-01-01', '2026-06-05'], '6 May 2026': ['2026-01-01', '2026-05-06'] },
  ],
  [['7', '1.250'], { 1250: [7, 1250], 1.25: [7, 1.25] }],
  [['7', '1,250'], { 1250: [7, 1250], 1.25: [7, 1.25] }, [7, 1250]],
])('each reading of %j is offered by its result', (texts, expected, unasked?: unknown) => {
  const read = (reading?: string) => taught(listOf(texts), { values: [texts[0]!, { reading }] });
  expect(read().fields.values).toEqual(unasked ?? texts);
  const { rivals } = read().types[0]!;
  expect(Object.fromEntries(rivals.map(({ id, result }) => [result, read(id).fields.values]))).toEqual(expected);
  expect(rivals.map(({ id }) => read(id).types[0]!.chosen)).toEqual(rivals.map(({ id }) => id));
});

test.each([
  ['en', '911', '1.010', '911', ['1010', '1.01']],
  ['de', '911', '1,010', '911', ['1010', '1.01']],
  ['en', '911', '1,010', 911, []],
  ['de', '911', '1.010', 911, []],
  ['en', '0.911', '1.010', 0.911, []],
  ['en', '1.250,00 €', '189,50 €', 1250, []],
])('in %s, %s beside %s on another page is read as %j', (lang, own, other, expected, asked) => {
  const pageWith = (text: string) => `<html lang=${lang}><h1>Lot</h1><p class=figure>${text}</p>`;
  const { fields, types } = taught(pageWith(own), { figure: [own] }, undefined, [pageWith(other)]);
  expect(fields.figure).toBe(expected);
  expect(types[0]!.rivals.map(({ result }) => result)).toEqual(asked);
});

test('a label that every text starts with can be dropped', () => {
  const read = (reading?: string) =>
    taught(listOf(['Judge: Ann Lee', 'Judge: Bo Ek']), { values: ['Judge: Bo Ek', { reading }] });
  const { all } = read().types[0]!;
  expect(all.map(({ id, result }) => [result, read(id).fields.values])).toEqual([
    ['Judge: Ann Lee', ['Judge: Ann Lee', 'Judge: Bo Ek']],
    ['Ann Lee', ['Ann Lee', 'Bo Ek']],
  ]);
  expect(all.map(({ id }) => read(id).types[0]!.chosen)).toEqual(all.map(({ id }) => id));
});

test('a type can be changed to any that reads every match, and a choice that no longer does is ignored', () => {
  const read = (reading?: string) => taught(listOf(['€4.50', '€3']), { values: ['€3', { reading }] });
  const results = read().types[0]!.all.map(({ id, keys }) => [keys.type, read(id).fields.values[0]]);
  expect(results).toEqual([
    ['number', 4.5],
    [undefined, '€4.50'],
    ['money', { amount: 4.5, currency: 'EUR' }],
  ]);
  expect(read('{"type":"date"}').fields.values).toEqual([4.5, 3]);
});

const SHOP = 'version: 1\nurl: https://x.example/shop\n';

test.each([
  ['<a href=?page=2 rel=next>Next</a>', 'Next', 'a[rel=next]'],
  ['<a class=btn href=/help>Help</a> <a class=btn href=/more/abc>Tovább</a>', 'Tovább', 'a:contains("Tovább")'],
  ['<ul><li class=active>1<li><a href=?p=2>2</a><li><a href=?p=3>3</a></ul>', '2', 'ul li.active + li a'],
  ['<p class=pages><a href=?p=2>2</a> <a href=?p=2>Next</a></p>', '2', '.pages a:contains(Next)'],
  ['<p class=pages><b>1</b> <a href=?p=2>2</a> <a href=?p=3>3</a></p>', '2', '.pages > b + a'],
])("the next page's link in %s gets a rule that does not depend on its position", (pager, text, select) => {
  const { trial } = taught(CARDS + pager, { name: ['Jam'], next: [text, { use: 'next' }] }, SHOP);
  expect(writtenAt(trial.contract, ['next'])).toBe(select);
  expect(Object.keys(writtenAt(trial.contract, ['fields'])!)).toEqual(['name']);
});

test.each([
  ['<a href=#>Next</a>', SHOP, 'This is no link to another page.'],
  ['<a href=?page=2>Next</a>', 'version: 1\n', "Enter the page's address"],
])('%s is refused as the next page, with the reason', (pager, source, message) => {
  expect(() => taught(CARDS + pager, { next: ['Next', { use: 'next' }] }, source)).toThrow(message);
});

test('a followed link gets a field beside it, and the contract names the other sites that links lead to', () => {
  const html = CARDS.replace('href=/Oil', 'href=https://oil.example/');
  const { trial, source } = taught(html, { name: ['Jam'], link: ['Jam', { use: 'follow' }] }, SHOP);
  expect(source).toContain('detail: { follow: link, contract: detail.extract.yaml }');
  expect(trial.contract.config.origins).toEqual(['https://oil.example']);
});

test("relative links are resolved against the page's own address, or the one that the user gives", () => {
  const html = listOf(['<a href=/a>A</a>', '<a href=#>B</a>', '<a href=c.pdf>C</a>']);
  const picks = { title: ['A'], link: ['A', { attr: 'href' }] };
  const linksOf = ({ fields }) => column(fields.list, 'link');
  const whole = ['https://x.example/a', null, 'https://x.example/cases/c.pdf'];
  expect(linksOf(taught(`<link rel=canonical href=https://x.example/cases/>${html}`, picks))).toEqual(whole);
  const withUrl = (url: string) => taught(html, picks, undefined, [], { listName: 'list', url });
  expect(linksOf(withUrl('https://x.example/cases/'))).toEqual(whole);
  expect(withUrl('').warnings).toEqual([expect.stringContaining('link: the links are relative')]);
  expect(() => withUrl('x.example')).toThrow('Expected an address that starts with https://');
});

test.each([
  ['<h2>Recent opinions (12)</h2>', 'cols', 'recentOpinions'],
  ['<h2>Read all of our release notes here</h2>', 'release', 'releases'],
  ['<h2>Read all of what is new here</h2>', 'cols', 'items'],
  ['', 'serieslist-li', 'items'],
])('under %j, a list of .%s is named %s', (heading, name, expected) => {
  const html = heading + each('A B C', (text) => `<div class=${name}><b>${text}</b> <i>by ${text}</i></div>`);
  expect(Object.keys(taught(html, { title: ['A'], by: ['by A'] }, undefined, [], {}).fields)).toEqual([expected]);
});

test('where no rule gives just the marked matches, the nearest is offered, and says so', () => {
  const html = `<div class=text>${each('A B C D', (name) => `<p>On ${name}</p><p><b>${name}</b></p><p>Of <b>${name}!</b></p>`)}</div>`;
  const { fields, warnings } = taught(html, { values: ['On B'] });
  expect(fields.values).toEqual(['A', 'B', 'C', 'D'].flatMap((name) => [`On ${name}`, name, `Of ${name}!`]));
  expect(warnings).toEqual([expect.stringContaining('No rule gives just the 8 marked values of "values"')]);
});

test('an optional pick lets the fixtures pass that lack it', () => {
  const pages = ['<h1>Lamp</h1><p class=offer>Half price</p>', '<h1>Desk</h1>'];
  const holds = (isOptional: boolean) =>
    taught(pages[0]!, { offer: ['Half price', { isOptional }] }, undefined, [pages[1]!]).trial.isHarmless();
  expect([holds(false), holds(true)]).toEqual([false, true]);
});
