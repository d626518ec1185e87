// Tests the doubts about a field's matches and about records, and that following each doubt's advice resolves it.
import { describe, expect, test } from 'vitest';
import { run } from './support';

const HEAD = '<table><tr><th>Day<th>Room<th>Judge';
const ROOMS = 'fields: { room: { column: Room, optional: true } }';
const THREAD = '<ul><li><b>Ann</b><ul><li><b>Bo</b> <i>edited</i></ul></ul>';

// prettier-ignore
test.each([
  ['shared-label', '<dl><dt>Room<dt>Judge<dd>Ito</dl>', 'v: { label: Room, optional: true }', `v: { select: 'dt:contains("Room") + dd', optional: true }`, null],
  ['shared-label', '<dl><dt>Room<dt>Hall<dd>B</dl>', 'v: { label: Room }', 'v: { label: Hall }', 'B'],
  ['own-match', '<h2>A</h2><div><h2>B</h2></div>', 'v: { each: div, fields: { h: { preceding: h2 } } }', 'v: { each: div, fields: { h: h2 } }', [{ h: 'B' }]],
  ['empty-pick', '<h2><img alt=3.3></h2><h2>3.2</h2>', 'v: { select: h2, pick: first }', 'v: { select: h2 img, attr: alt }', '3.3'],
  ['unknown-count', '<u>1</u><li>a', 'n: { select: s, type: integer, optional: true }, v: { each: li, count: n, fields: { t: {} } }', 'n: { select: u, type: integer }, v: { each: li, count: n, fields: { t: {} } }', [{ t: 'a' }]],
  ['missing-sections', '<div>a<hr>b</div>', 'v: { within: div, sections: br, lead: true, fields: { t: {} } }', 'v: { within: div, sections: hr, lead: true, fields: { t: {} } }', [{ t: 'a' }, { t: 'b' }]],
  ['missing-until', '<h2>A</h2>a<nav>Home</nav>', 'v: { sections: h2, until: footer, fields: { t: {} } }', 'v: { sections: h2, until: nav, fields: { t: {} } }', [{ t: 'A\na' }]],
  ['missing-column', '<table><tr><th>Hall<tr><td>B</table>', `v: { table: table, ${ROOMS} }`, 'v: { table: table, fields: { room: { column: [Hall, Room] } } }', [{ room: 'B' }]],
  ['nested-record', THREAD, 'v: { each: li, fields: { note: { select: i, optional: true } } }', "v: { each: li, fields: { note: { select: ':scope > i', optional: true } } }", [{ note: null }, { note: 'edited' }]],
])('%s fails on %s', (code, html, doubtful, settled, value) => {
  expect(run(doubtful, html)).toMatchObject({ status: 'contract-failed', codes: [code] });
  expect(run(settled, html)).toMatchObject({ status: 'ok', codes: [], fields: { v: value } });
  expect(run(doubtful, html, `allow: [${code}]`)).toMatchObject({ status: 'ok', codes: [] });
});

test.each([
  ['spanning-row', '<tr><td colspan=3>March<tr><td>4<td>B<td>Ito', ['B']],
  ['spanning-row', '<tr><td colspan=3>March<tr><td rowspan=2>4<td>B<td rowspan=2>Ito<tr><td>C', ['B', 'C']],
  ['uneven-row', '<tr><td>4<td>B<td>Ito<tr><td>Total<td>1', ['B']],
  ['uneven-row', '<tr><td>4<td>B<td>Ito<tr><td>*<td>Rooms<td>may<td>change', ['B']],
])('the "except" that %s names leaves out only that row of %s', (code, rows, rooms) => {
  const { findings } = run(`v: { table: table, ${ROOMS} }`, HEAD + rows);
  expect(findings).toMatchObject([{ code, severity: 'error' }]);
  const [except] = /except: '.+?'/.exec(findings[0].message)!;
  const settled = run(`v: { table: table, ${except}, ${ROOMS} }`, HEAD + rows);
  expect(settled).toMatchObject({ status: 'ok', fields: { v: rooms.map((room) => ({ room })) } });
});

// prettier-ignore
test.each([
  ['a row that "where" drops', `${HEAD}<tr><td colspan=3>March<tr><td>4<td>B<td>Ito`, `v: { table: table, where: { room: B }, ${ROOMS} }`, [{ room: 'B' }]],
  ['a short row that no column is read in', `${HEAD}<tr><td><b>4</b>`, 'v: { table: table, fields: { day: b } }', [{ day: '4' }]],
  ['a row without its last, blank column', `${HEAD}<th><tr><td>4<td>B<td>Ito`, `v: { table: table, ${ROOMS} }`, [{ room: 'B' }]],
  ['a picture and a title with one address', '<a href=/1><img></a><a href=/1>Lamp</a>', 'v: { select: a, pick: first }', 'Lamp'],
  ['a list of one line', '<p>May 14</p>', 'v: { within: p, sections: br, lead: true, fields: { t: {} } }', [{ t: 'May 14' }]],
])('%s is no doubt', (_, html, fields, value) => {
  expect(run(fields, html)).toMatchObject({ status: 'ok', codes: [], fields: { v: value } });
});

test('a missing optional column that cannot have been renamed is a warning, and a required one cannot be allowed', () => {
  const html = '<table><tr><th>Day<tr><td>4</table>';
  const fields = (keys) => `v: { table: table, fields: { day: { column: Day }, room: { column: Room, ${keys} } } }`;
  expect(run(fields('optional: true'), html)).toMatchObject({ status: 'ok', codes: ['missing-column'] });
  expect(run(fields(''), html, 'allow: [missing-column]').status).toBe('contract-failed');
});

test.each([
  'May <a href=a>Agenda<br></a>June <a href=b>Agenda</a>',
  'May <a href=a>Agenda<br></a>June <a href=b>Agenda<br></a>',
  'May <b><a href=a><u>Agenda<br> </u></a></b>June <a href=b>Agenda</a>',
  '<a href=a>May</a><a href=b><br>June</a>',
  '<a href=a>May<br>agenda</a><br><a href=b>June<br>agenda</a>',
])('a line keeps its link in %s', (html) => {
  const link = 'link: { select: a, attr: href, optional: true }';
  const { fields } = run(
    `v: { within: p, sections: br, lead: true, where: { link: { not: null } }, fields: { ${link} } }`,
    `<p>${html}</p>`,
  );
  expect(fields.v).toEqual([{ link: 'a' }, { link: 'b' }]);
});

describe.each(['within: main,', ''])('a lone heading, with "%s"', (within) => {
  const notes = (html) =>
    run(
      `v: { ${within} sections: h2, fields: { n: { select: li, many: true, optional: true } } }`,
      `<main>${html}</main><ul><li>Home</ul>`,
    ).fields.v;

  test.each([
    '<div><h2>2.0</h2></div>',
    '<div><a href=#2><h2>2.0</h2></a></div>',
    '<div><h2>2.0</h2><span>[edit]</span></div>',
    '<header><p>May</p><h2>2.0</h2></header>',
  ])('reaches past %s', (heading) => {
    expect(notes(`${heading}<ul><li>Fix</ul>`)).toEqual([{ n: ['Fix'] }]);
  });

  test('ends with a wrapper that holds its text', () => {
    expect(notes('<section><h2>2.0</h2><ul><li>Fix</ul></section><ul><li>Links</ul>')).toEqual([{ n: ['Fix'] }]);
  });
});

test.each([
  ['href="#"', ':not([href="#"])'],
  ['href="javascript:void(0)"', ':not([href="javascript:void(0)"])'],
  [`href="javascript:__doPostBack('grid','Page$2')"`, 'runs a script'],
  ['href="#" onclick="turn(2)"', 'runs a script'],
  ['href="#" data-page=2', 'runs a script'],
])('a next link with %s gets the advice %s', (attributes, advice) => {
  const html = `<li>a</li><a class=next ${attributes}>Next</a>`;
  const { status, findings } = run(
    'v: { each: li, fields: { t: {} } }',
    html,
    'url: https://example.org/\nnext: a.next',
  );
  expect(status).toBe('contract-failed');
  expect(findings[0].message).toContain(advice);
  expect(findings[0].message.includes(':not(')).toBe(advice.startsWith(':not'));
});
