import { expect, test } from 'vitest';
import { repeat, run } from './support';

test.each([
  ['<dl><dt>Price<dd>5<dt>Price range<dd>9</dl>', '5'],
  ['<dl><div><dt><b>PRICE</b> :</dt><dd>5</dd></div></dl>', '5'],
  ['<table><tr><td>Size<td>L<td>Price<td>:<td>5</table>', '5'],
  ['<table><tr><th>Pri&shy;ce<td>5</table>', '5'],
  ['<p><b>Price:</b> 5 <i>or so</i><br>Next', '5 or so'],
  ['<p><b>Price</b>: 5', '5'],
  ['<p><b>Price:</b> 5 | <b>Size:</b> L', '5'],
  ['<table><tr><td><b>Price</b><td><b>5</b><tr><td><b>Size</b><td>L</table>', '5'],
  ['<p><b>Size:</b> L <b>Price:</b> 5 <strong>Colour:</strong> red', '5'],
  ['<p><b>Price:</b> The <b>usual</b> one', 'The usual one'],
  ['<p><span>Price:</span> <span>Deal: two for one</span>', 'Deal: two for one'],
  ['<p><font><b>Price:</b> 5 </font><font>each<br>Next</font>', '5 each'],
  ['<p>Lamp<br>Price: 5 &amp; up<br>Size: L', '5 & up'],
  ['<p><span>Size: L</span><span>Price: 5</span><span>Colour: red</span>', '5'],
  ['<pre>Size: L\nPrice: 5\nColour: red</pre>', '5'],
  ['Size: L\nPrice: 5\nColour: red', '5'],
  ['<div><span>Price</span> <span>5</span></div>', '5'],
  ['<div>Price<span>5</span></div>', '5'],
  ['<div><div>Price</div><div>5</div></div>', '5'],
  ['<nav><a>Price</a> list</nav><p>Our <b>price</b> is fair<script>Price: 1</script><p>Price： 5', '5'],
])('in %j, Price names %j', (html, a) => {
  expect(run('a: { label: Price }', html)).toMatchObject({ fields: { a }, codes: [] });
});

test.each([
  ['<table><tr><td><b>Price</b><td><b>Stock</b><tr><td>5<td>7</table>', 'If it heads a column'],
  ['<p><span>Price</span> <span></span> <span>Room</span> <span>4</span>', 'the <span> has no text'],
  ['<p><b>Price:</b><br>5', 'For a value on the next lines'],
  ['<dl><dt>Price range<dd>9</dl>', 'there is no label "Price".'],
  ['<dl><dt><b>Price</b> range<dd>9</dl>', 'there is no label "Price".'],
  ['<p><b>List <i>price:</i></b> 9', 'there is no label "Price".'],
  ['<p>The old price: 9', 'there is no label "Price".'],
  ['<dl><dt>Prize<dd>9</dl>', 'Closest: "Prize".'],
  ['<p><b>Price:</b><br><b>Size:</b> L', 'nothing follows the label'],
  ['<p><b>Price:</b> <b>Size:</b> L', 'nothing follows the label'],
  ['<div><p><b>Price:</b><p><b>Size:</b> L</div>', 'nothing follows the label'],
  ['<table><tr><th>Price<th>Size<tr><td>5<td>L</table>', 'If it heads a column, use "table" and "column".'],
  ['<table><tr><th>Price<td><th>Size<td>L</table>', 'the <td> has no text.'],
])('in %j, Price names nothing', (html, reason) => {
  expect(run('a: { label: Price }', html).findings).toMatchObject([
    { code: 'missing-field', message: expect.stringContaining(reason) },
  ]);
});

test('select, attr, lists and groups look inside what it names', () => {
  const html =
    '<dl><dt>Files<dd><a href=/a>A</a><dd><a href=/b>B</a></dl><p><b>Home:</b> <a href=/h>H</a><br><a href=/x>X</a>';
  const fields = `a: { label: Files, select: a, attr: href, many: true }, b: { label: 'Home:', attr: href },
    c: { label: Files, each: a, fields: { name: a } }, d: { label: Home, fields: { name: a } }`;
  expect(run(fields, html).fields).toEqual({
    a: ['/a', '/b'],
    b: '/h',
    c: [{ name: 'A' }, { name: 'B' }],
    d: { name: 'H' },
  });
});

test('the value points at its own characters', () => {
  const { trace, sourceOf } = run("a: { label: 'R&D' }", '<p>x<br>R&amp;D: &lt;5<br>y');
  expect(sourceOf(trace[0].items[0].range)).toBe(' &lt;5');
});

test('a later label, and a dt that may have lost its dd, are warnings', () => {
  expect(run('a: { label: [Cost, Price] }', '<p>Price: 5').codes).toEqual(['alternative-used']);
  expect(run('a: { label: Price }', '<dl><dt>Price<dt>Size<dd>L</dl>').codes).toEqual(['shared-label']);
});

test("a record does not take the next one's value", () => {
  const html = '<span class=r><b>Price:</b></span> <span class=r><b>Price:</b> 5</span> 7';
  const fields = 'l: { each: .r, fields: { a: { label: Price, optional: true } } }';
  expect(run(fields, html).fields.l).toEqual([{ a: null }, { a: '5' }]);
});

test('labels and headings are found for each of 10,000 records', () => {
  const html = repeat(
    10_000,
    (index) => `${index % 100 ? '' : `<h2>${index}</h2>`}<span class=r><b>No:</b> ${index}</span> `,
  );
  const { fields } = run('l: { each: .r, fields: { a: { label: No }, b: { preceding: h2 } } }', html);
  expect([fields.l.length, fields.l[9999]]).toEqual([10_000, { a: '9999', b: '9900' }]);
});
