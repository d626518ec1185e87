// The first rows of a list, followed by "...", must also give the right values in the rows without an example.
import { expect, test } from 'vitest';
import { learn } from '../../../assist/learn/learn';
import { parseContract } from '../../../core/contract/contract';
import { pageOf, resultOf } from '../support';

function learned(page: string, ...rows: unknown[]) {
  const { source, warnings, problems } = learn([{ ...pageOf(page), values: { items: [...rows, '...'] } }]);
  const items = source && resultOf(page, parseContract(source)).fields?.items;
  return { items, warnings, problems: problems.map(({ message }) => message) };
}

const item = (name: string, more = '') =>
  `<li class="item${more}"><b class=name>${name}</b> <i class=kind>tree</i></li>`;
const list = (id: string, ...names: string[]) => `<ol id=${id}>${names.map((name) => item(name)).join('')}</ol>`;
const trees = (...names: string[]) => names.map((name) => ({ name, kind: 'tree' }));
const tabs = list('read', 'Alder', 'Birch', 'Cedar') + list('shared', 'Larch', 'Maple', 'Rowan');

test('a list that precedes the first example is left out', () => {
  expect(learned(tabs, ...trees('Larch', 'Maple')).items).toEqual(trees('Larch', 'Maple', 'Rowan'));
  expect(learned(tabs, 'Larch', 'Maple').items).toEqual(['Larch', 'Maple', 'Rowan']);
});

test('examples from the middle of a list give the whole list, with a warning', () => {
  expect(learned(list('read', 'Alder', 'Birch', 'Cedar', 'Larch'), ...trees('Birch', 'Cedar'))).toMatchObject({
    items: trees('Alder', 'Birch', 'Cedar', 'Larch'),
    warnings: ['items: the list has 1 item before the first example. Check that all are meant.'],
  });
});

test('hidden slides are kept if the list would otherwise end with its examples', () => {
  const page = `<ul>${item('Alder')}${item('Birch')}${item('Cedar', ' hide')}${item('Larch', ' hide')}</ul>`;
  expect(learned(page, ...trees('Alder', 'Birch')).items).toEqual(trees('Alder', 'Birch', 'Cedar', 'Larch'));
});

test.each([
  ['2026/03/18 02:15pm', '2026/03/19 11:05am'],
  ['03/18/2026, 2:15 p.m.', '03/19/2026, 11:05 a.m.'],
  ['18.03.2026 14:15', '19.03.2026 11:05'],
])("a record's own date is read from %s, and not from the article", (first, later) => {
  const comment = (name: string, time: string) => `<div class=comment><b>${name}</b> <span>${time}</span></div>`;
  const page = `<p class=date>March 18, 2026</p>${comment('Anna', first)}${comment('Boris', first)}${comment('Carl', later)}`;
  const rows = ['Anna', 'Boris'].map((name) => ({ name, date: '2026-03-18' }));
  expect(learned(page, ...rows).items).toEqual([...rows, { name: 'Carl', date: '2026-03-19' }]);
});

test('a date is not said to be only in the markup because an address has its digits', () => {
  const page = '<ul><li><a href="/a20260318">Alder</a> the 18th of March<li><a href="/b">Birch</a></ul>';
  expect(learned(page, { name: 'Alder', date: '2026-03-18' }).problems).toEqual([
    '"2026-03-18": no text on the page reads as this date. It needs its year.',
  ]);
});

test("a group's name is read from the nearest place before the record", () => {
  const group = (year: number, ...months: string[]) =>
    `<li><span class=label>${year}</span><ul class=months>${months.map((month) => `<li><a>${month}</a>`).join('')}</ul>`;
  const posts = '<p>Posted in <time class=year>2026</time></p>'.repeat(12);
  const page = `${posts}<ul>${group(2026, 'March', 'January')}${group(2025, 'October', 'August')}</ul>`;
  const rows = ['March', 'January'].map((month) => ({ year: 2026, month }));
  expect(learned(page, ...rows)).toMatchObject({
    items: [...rows, { year: 2025, month: 'October' }, { year: 2025, month: 'August' }],
    warnings: [expect.stringContaining('all examples have the same value')],
  });
});

test('later records may have another level of heading', () => {
  const teaser = (tag: string, name: string) => `<article><${tag}>${name}</${tag}><p class=kind>tree</p></article>`;
  const page = teaser('h2', 'Alder') + teaser('h2', 'Birch') + teaser('h3', 'Cedar');
  expect(learned(page, ...trees('Alder', 'Birch')).items).toEqual(trees('Alder', 'Birch', 'Cedar'));
});

test.each([
  ['5.2k', '985', 5200, 985, '5200 is on the page only as "5.2k"'],
  ['Today', 'March 2, 2026', '2026-03-18', '2026-03-02', 'no text on the page reads as this date'],
])('%s is not learned as a default', (first, second, value, next, message) => {
  const page = `<ul><li><b>Alder</b> <i>${first}</i><li><b>Birch</b> <i>${second}</i><li><b>Cedar</b> <i>${second}</i></ul>`;
  expect(learned(page, { name: 'Alder', value }, { name: 'Birch', value: next })).toMatchObject({
    items: undefined,
    problems: [expect.stringContaining(message)],
  });
});
