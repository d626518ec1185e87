import { parse } from 'csv-parse/sync';
import Parser from 'rss-parser';
import { expect, test } from 'vitest';
import { casesUpTo } from '../support/tribunal';
import { job } from './jobs';
import { lines, NOW, project } from './samples';

const listOf = (fields: string, rest = '') =>
  `version: 1\n${rest}\nfields: { items: { each: li, fields: { ${fields} } } }`;
const output = (contract: string, page: string, ...args: string[]) =>
  project({ 'news.extract.yaml': contract, 'a.html': page }).check('a.html', '--now', NOW, '--format', ...args);

test('CSV has a column for each value, also in groups and money', async () => {
  const fields = `name: b, price: { select: i, type: money, optional: true }, tags: { select: u, many: true, optional: true },
    at: { select: address, optional: true, fields: { town: {} } }, parts: { each: q, optional: true, fields: { n: { type: integer } } }`;
  const page = '<li><b>A, "the" first</b><i>€5.50</i><u>x</u><u>y</u><address>Ulm</address><q>1</q><li><b>B</b>';
  expect(await output(listOf(fields), page, 'csv')).toEqual({
    code: 0,
    stdout: lines(
      'name,price.amount,price.currency,tags,at.town,parts',
      '"A, ""the"" first",5.5,EUR,"x; y",Ulm,"[{""n"":1}]"',
      'B,,,,,',
    ),
    stderr: '',
  });
});

test('what a spreadsheet would run stays text, and a negative number a number', async () => {
  const texts = ['=1+1', '+1', '-1', '@SUM(A1)', '＝1', 'a;=1', 'plain'];
  const page = texts.map((text) => `<li><b>${text}</b><i>-2</i>`).join('');
  const { stdout } = await output(listOf("'=name': b, n: { select: i, type: integer }"), page, 'csv');
  expect(parse(stdout)).toEqual([
    ["'=name", 'n'],
    ...["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'＝1", 'a;=1', 'plain'].map((text) => [text, '-2']),
  ]);
  expect(stdout).toContain('"a;=1"');
});

test('an empty list is its header, or a feed without entries', async () => {
  const contract = listOf('a: b, c: i', 'empty: [{ text: None }]');
  expect((await output(contract, 'None', 'csv')).stdout).toBe('a,c\n');
  expect((await new Parser().parseString((await output(contract, 'None', 'atom')).stdout)).items).toEqual([]);
});

test.each([
  [[], 2, 'The contract has several lists. Choose one with --list: items, box.rows.\n'],
  [['--list', 'rows'], 2, '"rows" is not a list of the contract. Its lists are: items, box.rows.\n'],
  [['--list', 'box.rows'], 0, 'b\nRow\n'],
])('of several lists, %j chooses', async (args, exitCode, text) => {
  const contract =
    'version: 1\nfields: { items: { each: li, fields: { a: {} } }, box: { fields: { rows: { each: p, fields: { b: {} } } } } }';
  const { code, stdout, stderr } = await output(contract, '<p>Row</p><li>Item', 'csv', ...args);
  expect([code, stdout + stderr]).toEqual([exitCode, text]);
});

test.each(['csv', 'atom'])('a failed check writes no %s', async (format) => {
  const { check, read } = project({
    'news.extract.yaml': listOf('a: b'),
    'a.html': '<li><b>One</b>',
    'b.html': '<li><b>Two</b><li>x',
  });
  expect(await check('b.html', '--format', format)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('missing-field'),
  });
  await check('a.html', '--format', format, '--out', 'out');
  expect([(await check('b.html', '--format', format, '--out', 'out', '--force')).code, read('out')]).toEqual([
    1,
    expect.stringContaining('One'),
  ]);
});

test('a feed reads in a feed parser, and an entry keeps its id when it moves or changes', async () => {
  const j = await job();
  const feed = async () =>
    new Parser().parseString((await j.command('check', 'cases.extract.yaml', j.url, '--format', 'atom')).stdout);
  const before = await feed();
  expect([before.title, before.link, before.items.length]).toEqual(['cases', j.url, 7]);
  expect(before.items[6]).toMatchObject({
    title: 'Harbour Lane Bakery v Northgate Estates',
    link: `${j.url}/26-101`,
    isoDate: '2026-01-05T00:00:00.000Z',
  });
  j.register.cases = casesUpTo(9);
  j.register.cases[8]!.title = '&lt;script>a &amp; b]]>&#1;';
  const { items } = await feed();
  expect(items.slice(2).map(({ id }) => id)).toEqual(before.items.map(({ id }) => id));
  expect(new Set(items.map(({ id }) => id)).size).toBe(9);
  expect([items[8]!.title, items[8]!.content]).toEqual([
    '<script>a & b]]>\\u0001',
    expect.stringContaining('<br>title: &lt;script&gt;a &amp; b]]&gt;\\u0001<br>'),
  ]);
});

test('without a key, an id comes from what is watched, and equal records have different ones', async () => {
  const contract = listOf('name: b, views: i', 'drift: { watch: items.name }');
  const idsOn = async (page: string) => (await output(contract, page, 'atom')).stdout.match(/(?<=^ {4}<id>).*(?=<)/gm)!;
  const before = await idsOn('<li><b>A</b><i>1</i><li><b>A</b><i>1</i>');
  expect([new Set(before).size, (await idsOn('<li><b>B</b><i>1</i><li><b>A</b><i>2</i>'))[1]]).toEqual([2, before[0]]);
});

test('a CSV file is written for a spreadsheet, and a pipe for a program', async () => {
  const texts = ['007', '4111111111111111', '1.10', '1e5', '3-4', '26-101', '42', 'Zoë', '=1+1'];
  const { check, read } = project({
    'news.extract.yaml': listOf('code: b'),
    'a.html': texts.map((text) => `<li><b>${text}</b>`).join(''),
  });
  await check('a.html', '--format', 'csv', '--out', 'a.csv');
  const pinned = texts.slice(0, 5).map((text) => `"=""${text}"""`);
  expect(read('a.csv')).toBe(['\uFEFFcode', ...pinned, '26-101', '42', 'Zoë', "'=1+1", ''].join('\r\n'));
  expect((await check('a.html', '--format', 'csv')).stdout).toBe(lines('code', ...texts.slice(0, -1), "'=1+1"));
});

test('with a baseline, an entry keeps its date until it changes, and its id through an edit', async () => {
  const { check, write } = project({
    'news.extract.yaml': listOf('name: b, stage: i').replace('li,', 'li, key: name,'),
  });
  const entriesOn = async (day: string, ...records: string[]) => {
    write('a.html', records.map((record) => `<li><b>${record[0]}</b> <i>${record[1]}</i>`).join(''));
    const { stdout } = await check('a.html', '--format', 'atom', '--baseline', 'b.json', '--now', `2026-03-${day}`);
    const { items } = await new Parser({ customFields: { item: ['updated'] } }).parseString(stdout);
    return items.map(({ id, pubDate, updated }) => [id, pubDate!.slice(8, 10), updated.slice(8, 10)]);
  };
  const [a, b] = await entriesOn('01', 'A1', 'B1', 'C1');
  const later = await entriesOn('02', 'D1', 'A1', 'B2');
  expect(later).toEqual([[expect.any(String), '02', '02'], a, [b![0], '01', '02']]);
  write('news.extract.yaml', listOf('title: b, stage: i').replace('items', 'cases'));
  expect([await entriesOn('03', 'D1', 'A1', 'B2'), await entriesOn('04', 'D1', 'A1', 'B2')]).toEqual([later, later]);
});
