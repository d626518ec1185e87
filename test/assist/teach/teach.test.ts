import { expect, test } from 'vitest';
import { checkedPageOf } from '../../../assist/pages';
import { teach } from '../../../assist/teach/teach';
import { parseContract } from '../../../core/contract/contract';
import { fieldsOf } from '../../../core/fields/trace';
import { rawTextOf } from '../../../core/parse/tree';

const given = { now: '2026-04-01T00:00:00Z' };

/** A pick is the texts that are clicked, with `-` before one that is removed, and then any options. */
function taught(
  html: string,
  picks: Record<string, (string | object)[]>,
  source = 'version: 1\n',
  others: string[] = [],
) {
  const contract = parseContract(source);
  const [page, ...fixtures] = [html, ...others].map((input) => checkedPageOf({ name: 'page', input, given }, contract));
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
  const { trial, warnings } = teach(context, { picks: lesson, listName: 'list' });
  return { fields: fieldsOf(trial.on().trace!), source: trial.contract.source, warnings, trial };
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

test('subheadings stay out when a later pick has them, go with one click, and are else a warning', () => {
  const days = ['2024-06-01', '2024-06-02', '2024-05-01', '2024-05-02'];
  expect(column(taught(MONTHS, { number: ['No 01'], date: ['May 1, 2024'] }).fields.list, 'date')).toEqual(days);
  expect(column(taught(MONTHS, { date: ['May 1, 2024', '-June'] }).fields.list, 'date')).toEqual(days);
  expect(taught(MONTHS, { date: ['May 1, 2024'], number: ['No 01'], judge: ['Judge 01'] }).warnings).toContain(
    'Nothing but date is in 2 records. If that is no record, remove its match from date.',
  );
});

test('links that are built alike are told apart by their words, and no record is lost over it', () => {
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
  expect(taught(html, { price: ['$20'] }, undefined, ['<h1>Gone</h1>']).trial.keepsFixtures()).toBe(false);
});

test('a taken name is refused, and two fields with one rule are a warning', () => {
  expect(() => taught('<h1>A</h1><p>B</p>', { title: ['B'] }, 'version: 1\nfields: { title: h1 }')).toThrow(
    'The name "title" is taken.',
  );
  expect(taught(CARDS, { a: ['Tea'], b: ['Jam'] }).warnings).toEqual([
    expect.stringContaining('list.b: it has the same rule as list.a'),
  ]);
});
