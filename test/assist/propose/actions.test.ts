import { expect, test } from 'vitest';
import { starterContract } from '../../../assist/propose/starter';
import { actionsAt, check, checkContext } from './support';

const BARE = 'version: 1\nurl: https://example.org/\n';

/** Returns the lines that the first action of the given kind adds to the contract. */
function added(kind, html, source = BARE, fixtures: string[] = []) {
  const action = actionsAt(html, source, fixtures).find((each) => each.kind === kind);
  if (!action) return undefined;
  for (const page of [html.replaceAll('‸', ''), ...fixtures])
    expect(check(page, action.source).status).toMatch(/ok|empty/);
  return action.source
    .replace(source, '')
    .replace(/^fields:\n/, '')
    .trim();
}

const release = (version, day, extra = '') =>
  `<article class="release css-1x2y3z"><h2><a href="/r/${version}">Version ${version}</a></h2>
  <time datetime="2026-03-0${day}">${day} March</time><p class=release-summary>Fixes ${day} things.</p>${extra}
  <a class=more href="/r/${version}#more">Read more</a></article>`;
const notes = (content) =>
  `<title>Acme release notes</title><nav><a href=/>Home</a></nav><main><h1>Acme release notes</h1>${content}</main>`;
const tags = '<ul class=tags><li class=tag>api<li class=tag>cli</ul>';
const RELEASES = notes(release('2.1', 3, tags) + release('2.0', 2).replace('Fixes', 'Fi‸xes') + release('1.9', 1));

test('from a starter to records, and on to an empty page', () => {
  const page = RELEASES.replace('‸', '');
  const starter = starterContract([
    { name: 'page', input: page, checkContext: { ...checkContext, url: 'https://example.org/' } },
  ]);
  const { title, source } = actionsAt(RELEASES, starter)[0];
  expect(title).toBe('Extract all 3 items like this as records (releases: version, date, summary, tags, link)');
  expect(source).toBe(`${starter}fields:
  releases:
    each: article.release
    key: version
    fields:
      version: { select: h2, pattern: 'Version (\\S+)', type: version }
      date: { select: time, attr: datetime, type: date, optional: true }
      summary: { select: .release-summary, optional: true }
      tags: { select: li.tag, many: true, optional: true }
      link: { select: h2 a, attr: href, type: url }
`);
  const quiet = notes('<p>No ‸releases yet');
  const marked = actionsAt(quiet, source, [page]).find(({ kind }) => kind === 'empty').source;
  expect([quiet.replace('‸', ''), page].map((html) => check(html, marked).status)).toEqual(['empty', 'ok']);
});

test.each([
  ['<h1>‸News</h1>', 'title: h1'],
  ['<b itemprop=price>‸$1,200</b>', "price: { select: '[itemprop=price]', type: number }"],
  ['<html lang=de><b class=stock>‸1.200</b>', 'stock: { select: .stock, type: integer, locale: de }'],
  [
    '<dl><dt>Disk size<dd>‸12 GB<dt>Zip<dd>1</dl>',
    `diskSize: { select: 'dt:contains("Disk size") + dd', type: integer, unit: GB }`,
  ],
  ['<p class=zip>‸10115', 'zip: .zip'],
  ['<p class=worth>‸$2 billion', 'worth: .worth'],
  ['<p class=due>‸03/04/2026', 'due: .due'],
  ['<p class=due>‸23/04/2026', 'due: { select: .due, type: date, format: d/M/yyyy }'],
  [
    '<p id=latest>Get release ‸2.10‸ today',
    "latest: { select: '#latest', pattern: 'Get release (\\S+)', type: version }",
  ],
  ['<meta ‸name=author content=Ann><p>a', "author: { select: 'meta[name=author]', attr: content }"],
])('a field at %s', (html, expected) => {
  expect(added('field', html)).toBe(expected);
});

test('the fixtures decide the selector, the type and whether a field is optional', () => {
  const page = '<p id=sale class=stock>‸12</p>';
  expect(added('field', page, BARE, ['<p class=stock>1.5'])).toBe('stock: { select: .stock, type: number }');
  expect(added('field', page, BARE, ['<h1>a'])).toBe("stock: { select: '#sale', type: integer, optional: true }");
});

test('inside a record, a field is that of the record', () => {
  const list = (kind) => `${BARE}fields:\n  releases:\n    ${kind}\n    fields:\n      name: h2\n`;
  expect(added('field', RELEASES, list('each: article'))).toBe('summary: .release-summary');
  expect(added('records', RELEASES, list('each: article'))).toBeUndefined();
  expect(added('field', '<h2>A</h2><ul><li>‸b<li>c</ul><h2>D</h2>', list('sections: h2'))).toBe(
    'items: { select: li, many: true, optional: true }',
  );
});

test('headings with what follows them are sections', () => {
  expect(added('records', '<h2>‸1.2.0</h2><ul><li>a<li>b</ul><h2>1.1.0</h2><ul><li>c</ul>')).toBe(`releases:
    sections: h2
    key: version
    fields:
      version: { select: h2, type: version }
      items: { select: li, many: true, optional: true }`);
});

test('the rows of a grid are one list', () => {
  const card = (name, price) => `<div class="col product"><b class=name>${name}</b><i class=mt-2>€${price}</i></div>`;
  const html = `<div class=row>${card('‸A', 1)}${card('B', 2)}</div><div class=row>${card('C', 3)}</div>`;
  expect(added('records', html)).toBe(`items:
    each: .product
    fields:
      text: ':scope'
      name: { select: .name, optional: true }
      price: { select: i, type: number }`);
});

const TABLE = `<table id=plans><tr><th>Plan<th>Price (monthly)<th>Seats<tr><td colspan=3>Small
  <tr><td>Free<td>$0<td>‸1<tr><td>Team<td>$9.50<td>–</table>`;

test('a table gets a field for each column', () => {
  expect(added('table', TABLE)).toBe(`items:
    table: '#plans'
    except: ':scope > :only-child'
    fields:
      plan: { column: Plan }
      price: { column: Price (monthly), type: number }
      seats: { column: Seats, map: { –: null }, type: integer, optional: true }`);
  const list = `${BARE}fields:\n  plans:\n    table: table\n    fields:\n      plan: { column: Plan }\n`;
  expect(added('field', '<table><tr><th>Plan<th>Seats<tr><td>A<td>‸2</table>', list)).toBe(
    'seats: { column: Seats, type: integer }',
  );
});

test("adding a second list moves the contract's empty rules to the list that they belong to", () => {
  const source = 'version: 1\nempty:\n  - text: Closed\nfields:\n  news:\n    each: h2\n    fields: { title: h2 }\n';
  const action = actionsAt(`<h2>Plans</h2>${TABLE}`, source, ['<p>Closed']).find(({ kind }) => kind === 'table');
  expect(check('<p>Closed', action.source)).toMatchObject({ status: 'empty', fields: { news: [], plans: [] } });
});

test('an item without any of the values is no record, so the fields stay required', () => {
  expect(added('records', '<ul id=stories><li><h3>‸A</h3><li><h3>B</h3><li><h3>C</h3><li>Sponsored</ul>')).toBe(`items:
    each: '#stories li:has(h3)'
    fields:
      title: h3`);
});

test('a skip that would empty a required field is not offered', () => {
  const source = `${BARE}fields:\n  total: p\n`;
  expect(actionsAt('<h1>a</h1><p><b class=sum>‸1</b>', source).map(({ title }) => title)).not.toContain(
    'Skip this region (.sum)',
  );
  expect(actionsAt('<h1>a</h1><p><b class=sum>‸1</b>').map(({ title }) => title)).toContain('Skip this region (.sum)');
});

test('a bullet list among others is offered first, and is known by its heading', () => {
  const links = '<li><a class=redirect href=/a>Al‸pha</a><li><a href=/b>Beta</a>';
  const html = `<h2>Story</h2><ul><li><b>One</b><li><b>Two</b></ul><h2>See also</h2><ul>${links}</ul><h2>Elsewhere</h2><ul><li><a href=/c>Gamma</a></ul>`;
  expect(added('records', html)).toMatchInlineSnapshot(`
    "seeAlso:
        each: ':is(h2, h3, h4):contains("See also") + ul li'
        fields:
          title: a
          link: { select: a, attr: href, type: url }"
  `);
});

test('threaded replies are records like the comments that they answer', () => {
  const comment = (name, replies = '') =>
    `<li class=comment><div class=body><b class=author>${name}</b><p class=words>Words of ${name}</p></div>${replies && `<ol>${replies}</ol>`}</li>`;
  const html = `<ol>${comment('‸Ann', comment('Bob', comment('Cy')))}${comment('Di')}</ol>`;
  const { source } = actionsAt(html, BARE)[0];
  expect((Object.values(check(html.replace('‸', ''), source).fields!)[0] as any[]).map(({ author }) => author)).toEqual(
    ['Ann', 'Bob', 'Cy', 'Di'],
  );
});

test('tables with the same columns are one list', () => {
  const month = (name, row) => `<h2>${name}</h2><table class=cases><tr><th>Case<th>Judge<tr><td>${row}<td>Lee</table>`;
  expect(actionsAt(month('May', '‸A') + month('June', 'B'), BARE)[0].title).toBe(
    'Extract all 2 tables with these columns (items: 2 rows, 2 fields)',
  );
});

test.each([
  ['<tr><th>Name<th>Commits', 'table', 'Extract this table (items: 3 rows, 2 fields)'],
  ['', 'records', 'Extract all 3 items like this as records (items: text, text2)'],
])('a title row is no header: %j', (header, kind, title) => {
  const html = `<table><tr><th colspan=2>By commits${header}<tr><td>‸Ann<td>63<tr><td>Bob<td>56<tr><td>Cy<td>7</table>`;
  expect(actionsAt(html, BARE)[0]).toMatchObject({ kind, title });
});

test('a few rows are too little evidence for a key, a number type or a required field', () => {
  const line = (amount, name) =>
    `<li><span class=amount>${amount}</span> <span class=dot>·</span> <span class=name>${name}</span>`;
  expect(added('records', `<ul class=ingredients>${line(2, '‸eggs')}${line(1, 'onion')}${line(3, 'leeks')}</ul>`))
    .toBe(`items:
    each: .ingredients li
    fields:
      text: ':scope'
      amount: { select: .amount, optional: true }
      name: .name`);
});
