// Groups, filters, counts, leads and choices.
import { describe, expect, test } from 'vitest';
import { run } from './support';

describe('a group', () => {
  test.each([
    ['g: { fields: { a: b, h: { fields: { c: i } } } }', '<b>1</b><i>2</i>', { a: '1', h: { c: '2' } }],
    ['g: { select: p, pick: last, fields: { a: b } }', '<p><b>1</b><p><b>2</b>', { a: '2' }],
    ['g: { select: div, optional: true, fields: { a: b } }', '<b>1</b>', null],
    ['g: { optional: true, fields: { a: i, c: { value: x } } }', '<b>1</b>', null],
    [
      'g: { table: table, fields: { h: { fields: { a: { column: A } } } } }',
      '<table><tr><th>A<tr><td>1</table>',
      [{ h: { a: '1' } }],
    ],
  ])('%s', (fields, html, g) => {
    expect(run(fields, html)).toMatchObject({ codes: [], fields: { g } });
  });

  test.each([
    ['select: div, fields: { a: b }', '<b>1</b>', 'g: expected a group, but "div" matches nothing.'],
    ['select: p, fields: { a: b }', '<p><b>1</b><p><b>2</b>', 'g: expected one element for the group, but found 2.'],
    ['select: p, optional: true, fields: { a: b }', '<p><i>1</i>', 'g.a: expected a value'],
    ['optional: true, fields: { a: b, c: i }', '<i>1</i>', 'g.a: expected a value'],
    ['fields: { l: { each: li, fields: { a: b } } }', '<p>x', 'g.l: expected records'],
  ])('%s fails on %s', (keys, html, start) => {
    expect(run(`g: { ${keys} }`, html).findings).toMatchObject([{ message: expect.stringContaining(start) }]);
  });

  test('holds a list that can be confirmed empty', () => {
    const fields = 'g: { fields: { l: { each: li, fields: { a: b } } } }';
    expect(run(fields, '<p>None', 'empty: [{ text: None }]')).toMatchObject({
      status: 'empty',
      fields: { g: { l: [] } },
    });
  });
});

describe('where', () => {
  const html = '<li><b>Tax</b><i>1</i><u>a</u><li><b>State law</b><i>2</i><u>b</u><u>a</u><li><b>Family</b><i>3</i>';
  const list = (keys, page = html) =>
    run(
      `l: { each: li, ${keys}, fields: { b: b, i: { select: i, type: integer }, u: { select: u, many: true, optional: true } } }`,
      page,
    );

  test.each([
    ['{ b: [Tax, Family] }', [1, 3]],
    ["{ b: { pattern: '^State' } }", [2]],
    ['{ b: { not: { pattern: x } }, i: { not: 3 } }', [2]],
    ['{ u: a }', [1, 2]],
    ['{ u: null }', [3]],
    ['{ b: tax }', []],
  ])('%s', (where, kept) => {
    const { status, fields } = list(`where: ${where}`);
    expect([status, fields.l.map(({ i }) => i)]).toEqual(['ok', kept]);
  });

  test('min sees the list before it, and max and key after', () => {
    expect(list('where: { i: 2 }, min: 3, max: 1').codes).toEqual([]);
    expect(list('where: { i: 2 }, min: 4').codes).toEqual(['too-few-records']);
    expect(list('where: { i: 2 }, key: b', `${html}<li><b>Tax</b><i>4</i>`).codes).toEqual([]);
  });

  test('a record whose value cannot be read is not dropped, and has its place in the result', () => {
    expect(list('where: { b: Family }', `${html}<li><s>Family</s><i>4</i>`).findings).toMatchObject([
      { message: expect.stringMatching(/^l\[1\]\.b: expected a value/) },
    ]);
  });

  test('a doubt about a value that dropped a record is still reported', () => {
    expect(list('where: { b: Tax }', '<li><b><s>Civil</s></b>').codes).toEqual(['struck-text']);
  });
});

test.each([
  ['<p>2<li><b>a</b><li><b>b</b>', 'ok', []],
  ['<p>0', 'empty', []],
  ['<p>0<li><b>a</b>', 'contract-failed', ['wrong-count']],
  ['<p>2', 'contract-failed', ['missing-records']],
  ['<p>2</p>None', 'contract-failed', ['wrong-count']],
  ['<p>x<li><b>a</b>', 'contract-failed', ['wrong-type']],
  ['<li><b>a</b>', 'contract-failed', ['unknown-count']],
])('count on %s', (html, status, codes) => {
  const fields = 'l: { each: li, count: n, fields: { b: b } }, n: { select: p, type: integer, optional: true }';
  expect(run(fields, html, 'empty: [{ text: None }]')).toMatchObject({ status, codes });
});

test.each([
  ['<p>Menu<main>Intro <b>text</b><div><p>More<h2>A</h2>One</div></main>', ['Intro text\nMore', 'A\nOne'], []],
  ['<main> <script>x</script><h2>A</h2></main>', ['A'], []],
  ['<main>Intro<h3>A</h3></main>', ['Intro\nA'], ['missing-sections']],
  ['<main>None</main>', [], []],
])('lead on %s', (html, texts, codes) => {
  const fields = 'l: { sections: h2, within: main, lead: true, fields: { text: {} } }';
  expect(run(fields, html, 'empty: [{ text: None }]')).toMatchObject({
    codes,
    fields: { l: texts.map((text) => ({ text })) },
  });
});

describe('either', () => {
  const LISTS = 'either: [{ each: li, fields: { a: b } }, { each: p, empty: [{ text: None }], fields: { a: i } }]';

  test.each([
    ['either: [b, i]', '<b>1</b><i>2</i>', '1', []],
    ['either: [b, { select: i, many: true }]', '<i>2</i>', ['2'], ['alternative-used']],
    ['either: [{ select: b, pattern: x }, { select: b, pattern: y }]', '<b>y</b>', 'y', ['alternative-used']],
    ['either: [{ select: b, type: integer }, i]', '<b>x</b><i>2</i>', null, ['wrong-type']],
    ['either: [{ select: b, default: none }, i]', '<i>2</i>', '2', ['alternative-used']],
    ['either: [b, { select: i, default: none }]', '<p>x', 'none', []],
    ['either: [b, { value: none }]', '<p>x', 'none', ['alternative-used']],
    ['either: [b, i], optional: true', '<p>x', null, []],
    [
      'either: [{ fields: { a: b, c: { value: x } } }, { fields: { a: i } }]',
      '<i>2</i>',
      { a: '2' },
      ['alternative-used'],
    ],
    [LISTS, '<li>Menu</li><p><i>2</i>', [{ a: '2' }], ['alternative-used']],
    [LISTS, '<li><b>1</b><li>x</li><p><i>2</i>', [{ a: '1' }, { a: null }], ['missing-field']],
    [LISTS, '<div>None', [], ['alternative-used']],
  ])('%s on %s', (keys, html, e, codes) => {
    const { fields, ...rest } = run(`e: { ${keys} }`, html);
    expect([fields.e, rest.codes]).toEqual([e, codes]);
  });

  test('chooses for each record, and gives every reason when nothing is found', () => {
    const { fields, findings } = run(
      'l: { each: li, fields: { e: { either: [b, i] } } }',
      '<li><b>1</b><li><i>2</i><li>3',
    );
    expect(fields.l).toEqual([{ e: '1' }, { e: '2' }, { e: null }]);
    expect(findings.map(({ rule, message }) => `${rule} ${message}`)).toEqual([
      'fields.l.fields.e l[2].e: no definition of "either" finds anything. (1) expected a value, but "b" matches nothing. (2) expected a value, but "i" matches nothing.',
      'fields.l.fields.e.either[1] l[1].e: the first definition of "either" finds nothing, so definition 2 was used.',
    ]);
  });
});
