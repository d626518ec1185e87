import { describe, expect, test } from 'vitest';
import { run } from './support';

const ITEMS = 'each: li, fields: { n: { type: integer } }';
const items = (...values) => values.map((value) => `<li>${value}</li>`).join('');

describe('each', () => {
  test("searches within the list's element, and omits records that match or contain an exception", () => {
    const html = '<div class=l><div>1</div><div class=ad>2</div><div><u>3</u></div></div><div>4</div>';
    expect(run('l: { each: div, within: .l, except: [.ad, u], fields: { n: {} } }', html).fields.l).toEqual([
      { n: '1' },
    ]);
  });

  test('nests, and names the inner record that fails', () => {
    const fields = `l: { each: ul, fields: { m: { ${ITEMS}, optional: true } } }`;
    expect(run(fields, `<ul></ul><ul>${items(1, 'x')}</ul>`)).toMatchObject({
      fields: { l: [{ m: [] }, { m: [{ n: 1 }, { n: null }] }] },
      findings: [{ rule: 'fields.l.fields.m.fields.n', message: 'l[1].m[1].n: expected an integer, but found "x".' }],
    });
  });

  // prettier-ignore
  test.each([
    ['key: n', items(1, 2, '01'), 'duplicate-key', '<li>01</li>', 'l: expected a different n in each record, but [0] and [2] both have 1.'],
    ['order: { by: n }', items(2, 2, 10, 9), 'wrong-order', '<li>9</li>', 'l: expected ascending order, but l[3].n has "9" after "10".'],
    ['min: 3', items(1, 2), 'too-few-records', '<li>2</li>', 'l: expected at least 3 records, but found 2.'],
    ['max: 1', items(1, 2, 3), 'too-many-records', '<li>2</li>', 'l: expected at most 1 record, but found 3.'],
  ])("enforces %s on its records", (rule, html, code, at, message) => {
    expect(run(`l: { ${ITEMS}, ${rule} }`, html)).toMatchObject({ status: 'contract-failed', findings: [{ code, at, message }] });
  });

  test('takes a key of several fields', () => {
    const fields = 'l: { each: li, key: [a, b], fields: { a: b, b: i } }';
    expect(run(fields, items('<b>x,</b><i>y</i>', '<b>x</b><i>,y</i>')).codes).toEqual([]);
    expect(run(fields, items('<b>x</b><i>y</i>', '<b>x</b><i>y</i>')).codes).toEqual(['duplicate-key']);
  });
});

describe('sections', () => {
  const texts = (keys, html) => run(`l: { sections: h2, ${keys} fields: { t: {} } }`, html).fields.l.map(({ t }) => t);

  test.each([
    ['', '<main><h2>A</h2>a <b>1</b><script>s</script><h2>B</h2>b</main>foot', ['A\na 1', 'B\nb']],
    ['', '<main><div><h2>A</h2></div>a<div><h2>B</h2></div><p>b</main>foot', ['A\na', 'B\nb']],
    ['', '<main><h2>A</h2>a</main>foot', ['A\na']],
    ['until: hr,', '<h2>A</h2>a<hr>x<h2>B</h2>b<hr>foot', ['A\na\nx', 'B\nb']],
    ['until: footer,', '<div><h2>A</h2></div>a<footer>f</footer>', ['A\na']],
    ["until: '#more',", '<h2>A</h2>a<h2 id=more>More</h2><h2>Links</h2>', ['A\na']],
    [
      'except: .ad,',
      '<div><h2>A</h2>a</div><div class=ad><h2>Ad</h2>buy</div><div><h2>B</h2>b</div>',
      ['A\na', 'B\nb'],
    ],
    ['within: div,', '<div><h2>A</h2>a</div>between<div><h2>B</h2>b</div><h2>C</h2>', ['A\na', 'B\nb']],
  ])('%s in %s', (keys, html, expected) => expect(texts(keys, html)).toEqual(expected));

  test('inside sections end with them', () => {
    const fields = 'l: { sections: h2, fields: { m: { sections: h3, fields: { p: { select: p, many: true } } } } }';
    const {
      fields: found,
      trace,
      sourceOf,
    } = run(fields, '<h2>A</h2><h3>x</h3><p>1</p>\n<h2>B</h2><p>2<h3>y</h3><p>3');
    expect(found.l).toEqual([{ m: [{ p: ['1'] }] }, { m: [{ p: ['3'] }] }]);
    expect(sourceOf(trace[0].records[0].range)).toBe('<h2>A</h2><h3>x</h3><p>1</p>');
  });

  test('warn of an end that is gone', () => {
    expect(run('l: { sections: h2, until: hr, fields: { t: h2 } }', '<h2>A</h2>').codes).toEqual(['missing-until']);
  });
});

describe('empty', () => {
  const list = (name, keys = '') =>
    `${name}: { each: .${name}, ${keys} empty: [{ text: no ${name} }], fields: { t: {} } }`;

  test.each([
    [list('a', 'min: 3, within: ul,'), '<p>No a', '', 'empty', []],
    [`${list('a')}, ${list('b')}`, '<p>No a, no b', '', 'empty', []],
    [`${list('a')}, ${list('b')}`, '<div>No a</div><p class=b>x', '', 'ok', []],
    [list('a'), '<p>Nothing', 'empty: [{ text: nothing }]', 'empty', []],
    [list('a'), '<p>No a', 'require: [{ heading: Status }]', 'contract-failed', ['missing-heading']],
    [`${list('a')}, h: h1`, '<p>No a', '', 'contract-failed', ['missing-field']],
    ['', '<p>Nothing', 'empty: [{ text: nothing }]', 'empty', []],
    ['', '<p>Something', 'empty: [{ text: nothing }]', 'ok', []],
  ])('%s on %s with %s', (fields, html, rest, status, codes) => {
    expect(run(fields, html, rest)).toMatchObject({ status, codes });
  });

  test('beside records names the rule and sits on the marker', () => {
    expect(run(list('a'), '<div>No a</div><p class=a>x').findings).toMatchObject([
      { code: 'empty-contradicted', rule: 'fields.a.empty[0]', at: 'No a' },
    ]);
  });
});
