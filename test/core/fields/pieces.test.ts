// Tests problems that are visible only in the markup inside a value, and not in its text.
import { describe, expect, test } from 'vitest';
import { run } from './support';

describe('digits that meet across elements', () => {
  test.each([
    ['$19<span class=cents>99</span>', '', null, ['wrong-type']],
    ['<del>$20</del>15', '', 15, []],
    ['45<sup>123</sup>', 'locale: fr', null, ['wrong-type']],
    ['19<i class=point></i>99', '', null, ['wrong-type']],
    ['7<sup><img></sup>50', '', null, ['wrong-type']],
    ['<b>1</b><b>9</b>', '', null, ['wrong-type']],
    ['١٩<small>٩٩</small>', 'locale: ar-EG', null, ['wrong-type']],
    ['19&#x200b;<small>&shy;99</small>', '', null, ['wrong-type']],
    ['from $19<small>99</small>', "pattern: '\\d+'", null, ['wrong-type']],
    ['Was 24<small>99</small> Now 19<small>99</small>', "pattern: 'Now (\\S+)'", null, ['wrong-type']],
    ['Cafe\u0301  👍\n 1,299<small>99</small>', "pattern: '(\\d{5})'", null, ['wrong-type']],
    ['Now 19<sup>99</sup>', "pattern: 'Now (\\S+)'", 19, ['split-number']],
    ['19<small>99</small>', "pattern: '(\\d\\d)$'", 99, ['split-number']],
    ['2<br>199 €', 'locale: fr', null, ['wrong-type']],
    ['<b>99</b> <b>149</b> zł', 'locale: pl', 99149, ['split-number']],
    ['<b>99</b> <b>49</b>', "pattern: '(\\d+)$'", 49, []],
    ['$19<small>.99</small>', '', 19.99, []],
    ['<b>$</b>1<!-- -->9<wbr>5', '', 195, []],
    ['$5 for 1<b>2</b>', "pattern: '\\$(\\d+)'", 5, []],
    ['Item 1<b>2</b> costs 12', "pattern: 'costs (\\d+)'", 12, []],
    ['1<b>2</b>', "map: { '12': 1.2 }", 1.2, []],
  ])('%s under { %s }', (html, keys, v, codes) => {
    const result = run(`v: { select: p, type: number, ${keys} }`, `<p>${html}</p>`);
    expect([result.fields.v, result.codes]).toEqual([v, codes]);
  });

  const PRICE = "{ pattern: 'Price (\\S+)', type: number }";
  test.each([
    [`each: li, fields: { v: ${PRICE} }`, '<li>Price 19<small>99</small>'],
    [`sections: h2, fields: { v: ${PRICE} }`, '<h2>Lamp</h2>Price 19<small>99</small>'],
    ['table: table, fields: { v: { column: P, type: number } }', '<table><tr><th>P<tr><td>19<small>99</small></table>'],
    [`each: ul, fields: { r: { each: li, fields: { v: ${PRICE} } } }`, '<ul><li>Price 19<small>99</small></ul>'],
  ])('in the list { %s }', (list, html) => {
    expect(run(`r: { ${list} }`, html).codes).toEqual(['wrong-type']);
  });

  test('the doubt covers both sides, and skipping a footnote mark ends it', () => {
    const [field, html] = ["v: { select: p, pattern: '^\\S+', type: integer }", '<p>1,234<sup>3</sup></p>'];
    expect(run(field, html).findings).toMatchObject([{ code: 'split-number', at: '1,234<sup>3' }]);
    expect(run(field, html, 'text: { skip: sup }')).toMatchObject({ fields: { v: 1234 }, codes: [] });
  });
});

test.each([
  ['1,299 reviews', "pattern: '(\\d+) reviews', type: integer", 299, true],
  ['1 299 avis', "pattern: '(\\d+) avis', type: integer", 299, true],
  ['$1,299.00', "pattern: '\\$([\\d.]+)', type: number", 1, true],
  ['−5 °C', "pattern: '(\\d+) °C', type: number", 5, true],
  ['1.2k stars', "pattern: '[\\d.]+', type: number", 1.2, true],
  ['19<i>,99</i>', "pattern: '^\\d+', type: number", 19, true],
  ['July 14, 2026 6:00 PM', "pattern: '.*:\\d\\d', type: datetime, timeZone: UTC", '2026-07-14T06:00:00Z', true],
  ['12 March 2026', "pattern: '\\d \\w+ \\d+', type: date", '2026-03-02', true],
  ['<b>1</b><i>2 March 2026</i>', 'type: date', '2026-03-12', true],
  ['<b>1.2</b><small>3</small>', 'type: version', '1.23', true],
  ['<b>March 2</b> <b>2026</b>', 'type: date', '2026-03-02', false],
  ['1,299 USD', "pattern: '(\\d+) USD'", '299', true],
  ['$1,299', "pattern: '\\$(\\d+)'", '1', true],
  ['Version 3.2', "pattern: '\\d+$'", '2', false],
  ['Version 3.2', "pattern: '(\\d+)\\.', type: integer", 3, false],
  ['1-14 of 299.', "pattern: '(\\d+) of', type: integer", 14, false],
  ['1-14 of 299.', "pattern: 'of (\\d+)', type: integer", 299, false],
])('%s under { %s } gives %s, which may be half of a value or two of them: %s', (html, keys, v, isDoubted) => {
  const { fields, codes } = run(`v: { select: p, ${keys} }`, `<p>${html}</p>`);
  expect([fields.v, codes]).toEqual([v, isDoubted ? ['split-number'] : []]);
});

test('a group that catches nothing is named as the cause', () => {
  expect(run("v: { select: p, pattern: '(\\d*)m' }", '<p>5 m').findings[0]!.message).toBe(
    `v: expected a value, but "5 m" leaves the pattern's group empty.`,
  );
});

describe('hidden and struck-out words', () => {
  test.each([
    ['<span hidden>key</span>', '[hidden]'],
    ['<span style="color:red; DISPLAY : none">key</span>', 'span'],
    ['<span style="visibility:hidden"><b>key</b></span>', 'span'],
    ['<span class="x sr-only">key</span>', '.sr-only'],
    ['<del>key</del>', 'del'],
    ['<strike><i>key</i></strike>', 'strike'],
    ['<b style="text-decoration: red line-through">key</b>', 'b'],
  ])('%s is left out unless text.keep names it', (markup, selector) => {
    const html = `<p>${markup} Tarn</p>`;
    expect(run('v: p', html)).toMatchObject({ fields: { v: 'Tarn' }, codes: [] });
    expect(run('v: p', html, `text: { keep: '${selector}' }`)).toMatchObject({ fields: { v: 'key Tarn' }, codes: [] });
  });

  test.each([
    ['{ label: Price }', '<p><b>Price:</b> <del>$20</del> $15', '$15'],
    ['{ label: Price }', '<p>Price: <del>$20</del> $15', '$15'],
    ['{ sections: h2, fields: { t: {} } }', '<h2>A</h2><p>B <s>C</s></p><s>D</s>', [{ t: 'A\nB' }]],
    ['p', '<div role=tabpanel hidden><p>Closed <i hidden>key</i>tab</p></div>', 'Closed tab'],
    ['p', '<p><i class=tick></i><span class=sr-only>Yes</span>', 'Yes'],
    ["{ select: p, pattern: '(\\d) of 5', default: null }", '<p>★★<span class=sr-only>2 of 5</span>', '2'],
    ['p', '<p>Let <span hidden><math><mi>x</mi></math></span><img src=x.svg> be', 'Let x be'],
    ['main', '<main><p>One</p><div role=tabpanel hidden>Two</div></main>', 'One\nTwo'],
    ['li', '<li><button aria-controls=a>Why?</button><div id=a hidden>Because</div>', 'Why?\nBecause'],
    ['{ select: p, many: true }', '<p>One</p><div class=tab-pane hidden><p>Two</p></div>', ['One', 'Two']],
  ])('%s on %s gives %j', (field, html, v) => {
    expect(run(`v: ${field}`, html)).toMatchObject({ fields: { v }, codes: [] });
  });

  const REST = 'and so on '.repeat(8).trim();
  test.each([
    ['<li>Why?<div hidden>Because</div>', 'hidden-text', '[hidden]', 'Why?', 'Why?\nBecause'],
    [`<li>One <span class=d-none>${REST}</span>`, 'hidden-text', '.d-none', 'One', `One ${REST}`],
    ['<li><span hidden>Sold out</span>', 'hidden-text', '[hidden]', null, 'Sold out'],
    ['<li><s>In stock</s>', 'struck-text', 's', null, 'In stock'],
    ['<li>Sudrey<sup>1</sup>', 'footnote-mark', 'sup', 'Sudrey', 'Sudrey1'],
  ])('%s fails with %s, whose advice works', (html, code, selector, skipped, kept) => {
    const read = (rest = '') => run('v: { select: li, optional: true }', `<h1>Shop</h1>${html}`, rest);
    expect(read().findings).toMatchObject([
      { code, severity: 'error', rule: 'fields.v', message: expect.stringContaining(`Add '${selector}' to text.skip`) },
    ]);
    expect(read(`text: { skip: '${selector}' }`)).toMatchObject({ fields: { v: skipped }, codes: [] });
    expect(read(`text: { keep: '${selector}' }`)).toMatchObject({ fields: { v: kept }, codes: [] });
  });

  test('a pattern that matches only struck-out words fails, and does not give its default', () => {
    const field = "v: { select: p, pattern: 'Was (\\S+)', default: null }";
    expect(run(field, '<p><s>Was $20</s> $15').codes).toEqual(['struck-text']);
  });

  test.each([
    ['<p style="display:none">No jobs</p>', '', ['hidden-text']],
    ['<div hidden><p>No <b>jobs</b></p></div>', '', ['hidden-text']],
    ['<p hidden>No jobs</p>', "text: { keep: '[hidden]' }", []],
    ['<p hidden>Menu</p><p>No jobs</p>', '', []],
  ])('%s as evidence of no records', (html, rest, codes) => {
    const result = run('v: { each: li, empty: [{ text: No jobs }], fields: { t: {} } }', html, rest);
    expect([result.status, result.codes]).toEqual([codes[0] ? 'contract-failed' : 'empty', codes]);
  });

  const SALE = '<p><del class=was><b>$20</b></del> <ins><b>$15</b></ins></p>';
  test.each([
    ["{ select: p, pattern: '^\\S+' }", SALE, []],
    ["{ select: p, pattern: '\\S+$' }", SALE, []],
    ['{ select: b, pick: first }', SALE, ['struck-text']],
    ['{ select: b, pick: last }', SALE, []],
    ['del', SALE, []],
    ['del.was', SALE, []],
    ['.was', SALE, []],
    ['del b', SALE, []],
    ['.line-through', '<b class="price line-through">$20</b> $15', []],
    ['.price', '<b class="price line-through">$20</b> $15', ['struck-text']],
    ['.price', '<s><b class=price>$20</b></s> <b class=sale>$15</b>', ['struck-text']],
    ['{ each: li, fields: { p: .price } }', '<li><b class=price>$5</b><li><s class=price>$20</s> $15', ['struck-text']],
    ['{ select: p, map: { In stock: true }, type: boolean }', '<p><s>In stock</s></p>', ['struck-text']],
    ['{ sections: h2, fields: { t: {} } }', '<h2>A</h2><p hidden>Draft</p>', ['hidden-text']],
    ['{ select: li, many: true }', '<li hidden>Template<li>One', ['hidden-text']],
    ['li', '<li hidden>One<li>One', []],
    ['p', '<div hidden><p>Streamed</p></div>', ['hidden-text']],
    ['{ each: li, fields: { t: b } }', '<li><b>Shown</b><li hidden><b>After "More"</b>', ['hidden-text']],
    ['p', '<p>A<span hidden> </span><span class="hidden md:inline">B</span><i hidden=until-found>C</i></p>', []],
    ['p', '<p>A<span class=overflow-hidden style="--display:none" aria-hidden=true>B</span></p>', []],
    ['{ select: a, attr: href }', '<a href=/x><span hidden>key</span>A</a>', []],
  ])('%s on %s', (field, html, codes) => {
    expect(run(`v: ${field}`, html).codes).toEqual(codes);
  });
});

describe('footnote marks', () => {
  test.each([
    ['Sudrey<sup class=reference><a href="#n1">[1]</a></sup>', 'Sudrey'],
    ['Sudrey<a href="#n1"><sup>1</sup></a>, north', 'Sudrey, north'],
    ['Sudrey<sup><a href="#n1">a</a></sup><sup>[<i>citation needed</i>]</sup>', 'Sudrey'],
    ['Sudrey <a href="#n1">[12]</a>', 'Sudrey'],
    ['Sudrey<a role=doc-noteref href=notes.html>1</a>', 'Sudrey'],
    ['$5<sup>*</sup>', '$5'],
    ['77<sup>2)</sup>', '77'],
    ['77<sup><a href="#n2">2</a></sup>', '77'],
    ['40 m<sup>2</sup>', '40 m2'],
    ['9 miles<sup>2</sup>', '9 miles2'],
    ['10<sup>-3</sup>', '10-3'],
    ['1<sup>st</sup> and 2<sup>e</sup>', '1st and 2e'],
    ['Acme<sup>®</sup>', 'Acme®'],
    ['Page <a href="#p2">2</a>', 'Page 2'],
  ])('%s gives %j', (html, v) => {
    expect(run('v: p', `<p>${html}</p>`)).toMatchObject({ fields: { v }, codes: [] });
  });

  test.each(['<sup><a href="#n">[1]</a></sup>', '<a href="#n"><sup>[1]</sup></a>'])('%s can be asked for', (mark) => {
    const html = `<p>Sudrey${mark}</p>`;
    expect(run('a: a, b: sup', html)).toMatchObject({ fields: { a: '[1]', b: '[1]' }, codes: [] });
    expect(run('v: p', html, 'text: { keep: sup }')).toMatchObject({ fields: { v: 'Sudrey[1]' }, codes: [] });
  });

  test('a mark does not pass for the number that a pattern looks for', () => {
    const field = "v: { select: p, pattern: '\\d+', default: null }";
    expect(run(field, '<p>n/a<sup>[1]</sup>').codes).toEqual(['footnote-mark']);
  });
});
