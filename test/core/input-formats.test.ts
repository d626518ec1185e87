import { describe, expect, test } from 'vitest';
import { documentOf } from '../../core/analyse';
import { parseContract as parseCore } from '../../core/contract/contract';
import { guessFormat } from '../../core/parse/input/formats';
import { rangeOf } from '../../core/parse/tree';
import { check, parseContract } from '../../library/library';

const read = (body, input, rest = '', options = {}) =>
  check(body, parseContract(`version: 1\ninput: { ${input} }\n${rest}`), options);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** Returns the status, and the first finding with the source text that it points at. */
function failure(body, input, rest = '') {
  const { status, findings } = read(body, input, rest);
  const { code, message, range }: any = findings[0] ?? {};
  return { status, code, message, at: range && body.slice(range.start, range.end) };
}

function sourcesOf(source, format, names) {
  const { config } = parseCore(`version: 1\ninput: { format: ${format} }`);
  const { elements } = documentOf({ source, encoding: 'utf-8' }, config);
  return elements
    .filter(({ name }) => names.includes(name))
    .map((element) => source.slice(rangeOf(element).start, rangeOf(element).end));
}

describe('xml', () => {
  const FEED = `<feed xmlns="urn:a" xml:base="https://example.org/news/"><title>News</title>
    <entry xml:lang="de" xml:base="2026/"><title>A</title><media:title>M</media:title><Title>Upper</Title><link href="a"/>
      <media:content url="u" media:kind="k" ID="1" id="2"/><script>S</script><template><head>H</head></template>
      <del hidden="">D</del><table>T</table><uri>b.html</uri></entry><icon>/i.png</icon><logo>l.png</logo></feed>`;

  test.each([
    ['entry title', 'A'],
    ['Title', 'Upper'],
    ['media|title', 'M'],
    ['media\\:title', 'M'],
    [{ select: 'entry > *|title', many: true }, ['A', 'M']],
    [{ select: 'media|content[url]', attr: 'url' }, 'u'],
    [{ select: 'media|*[*|kind=k]', attr: 'media:kind' }, 'k'],
    [{ select: '[xml|lang=de]', attr: 'xml:lang' }, 'de'],
    [{ select: '[ID="1"]', attr: 'id' }, '2'],
    [{ select: '[id="2"]', attr: 'ID' }, '1'],
    ['entry:contains(S) script', 'S'],
    ['template head', 'H'],
    ['del', 'D'],
    ['table', 'T'],
    [{ select: 'title', pick: 'first' }, 'News'],
    [{ select: 'link', attr: 'href', type: 'url' }, 'https://example.org/news/2026/a'],
    [{ select: 'uri', type: 'url' }, 'https://example.org/news/2026/b.html'],
    [{ select: 'logo', type: 'url' }, 'https://example.org/news/l.png'],
  ])('%j', (field, value) => {
    const { fields, findings } = read(FEED, 'format: xml', `fields: { a: ${JSON.stringify(field)} }`);
    expect({ fields, findings }).toEqual({ fields: { a: value }, findings: [] });
  });

  test('siblings keep apart, and running text keeps together', () => {
    const body = '<r><a>1</a><b>2</b><p>A <b>bold</b>, <![CDATA[<i>&amp;]]> word<br/>next</p><script>s</script></r>';
    expect(read(body, 'format: xml').text).toBe('1\n2\nA bold, <i>&amp; word\nnext\ns');
  });

  test('ranges are exact', () => {
    const items = ['<a x=">">😀&amp;\r\n</a >', '<a/>', '<a><![CDATA[<]]></a>', '<a><!-- c --></a>', '<a>t<?p q?></a>'];
    const source = `\r\n<?xml version="1.0"?>\n<!DOCTYPE r>\n<!-- < --><r>${items.join('<!--x-->\r\n')}</r>\n`;
    expect(sourcesOf(source, 'xml', ['a'])).toEqual(items);
    for (const lead of ['&amp;\r\n', '<![CDATA[&amp;]]>', '<!-- c -->', '<?p q?>'])
      expect(failure(`<r>${lead} bad</r>`, 'format: xml', 'reject: [{ text: bad }]').at).toBe('bad');
  });

  test.each([
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>Café</a>', 'latin1'),
    Buffer.from("\n<?xml version='1.0' encoding='windows-1252'?><a>Café</a>", 'latin1'),
    Buffer.from('\uFEFF<?xml version="1.0" encoding="ISO-8859-1"?><a>Café</a>'),
    Buffer.from('<a>Café<meta charset="koi8-r"/></a>'),
    utf16('<?xml version="1.0" encoding="UTF-16"?><a>Café</a>'),
  ])('encoding %#', (body) => expect(read(body, 'format: xml').text).toBe('Café'));

  test.each([
    ['<a>\n<b>x', 'invalid-xml', 'line 2: it ends inside "b"'],
    ['<a>R & D\n<b/>;</a>', 'invalid-xml', 'line 1: a lone "&"'],
    ['<a>&nbsp;</a>', 'invalid-xml', '"&nbsp;" is not one'],
    ['<a><b></a>', 'invalid-xml', 'unexpected close tag'],
    ['<a/><a/>', 'invalid-xml', 'only one root'],
    ['', 'invalid-xml', 'must contain a root'],
    ['<!DOCTYPE a [<!ENTITY x "&y;&y;">]><a>&x;</a>', 'xml-entity', '"x"'],
    ['<!DOCTYPE a [<!ENTITY % f SYSTEM "other.txt">%f;]><a/>', 'xml-entity', '"f"'],
    ['<html><title>Not found</title></html>', 'wrong-format', 'an HTML page: "Not found"'],
    ['<a>'.repeat(20_001), 'nesting-too-deep', '20000'],
  ])('failure %#', (body, code, message) => {
    expect(failure(body, 'format: xml')).toMatchObject({
      status: 'parse-failed',
      code,
      message: expect.stringContaining(message),
    });
  });
});

describe('csv', () => {
  const FIELDS = 'fields: { rows: { table: table, fields: { site: { column: Site }, n: { column: Count } } } }';
  const CLEAN = 'Site,Count,Note\n"Café, east",1,a\nQuay,2,b\n';
  const SEMICOLONS = 'Site;Count;Note\nCafé, east;1;a\nQuay;2;b\n';

  test.each([
    CLEAN.trim(),
    SEMICOLONS,
    SEMICOLONS.replaceAll(';', '\t'),
    SEMICOLONS.replaceAll(';', ' | '),
    SEMICOLONS.replaceAll('\n', ';\n'),
    SEMICOLONS.replace('\n', ';\n'),
    SEMICOLONS.replace(/[^;\n]+/g, '"$&"'),
    `sep=:\r\n${SEMICOLONS.replaceAll(';', ':')}`,
    ...['\r\n', '\r', '\n\n', '\r\r\n', '\n,,\n', '\n  \n'].map((end) => CLEAN.replaceAll('\n', end)),
    ...['Report\n', 'Report,,\n,,\n', 'Report, March\n', 'Exported,2026-03-04\n', 'By,Desk,\n,,\n', '# a, b\n'].map(
      (title) => title + CLEAN,
    ),
    `Report, March, all sites, final\n${SEMICOLONS}`,
    `${CLEAN}\nSource: the desk\n`,
    Buffer.from(`\uFEFF${CLEAN}`),
    utf16(SEMICOLONS.replaceAll(';', '\t')),
  ])('reads like a clean one: %j', (body) => {
    const { fields, findings } = read(body, 'format: csv', FIELDS);
    const rows = [
      { site: 'Café, east', n: '1' },
      { site: 'Quay', n: '2' },
    ];
    expect({ fields, findings }).toEqual({ fields: { rows }, findings: [] });
  });

  test('quotes, line breaks and markup are text, at their exact place', () => {
    const cells = ['"😀 ""a""\r\nb"', '5" <b>&amp;', '""', 'x'];
    const body = `Site,Count\r\n${cells[0]}, ${cells[1]}\r\n${cells[2]},x`;
    expect(sourcesOf(body, 'csv', ['td'])).toEqual(cells);
    expect(sourcesOf(body, 'csv', ['tr'])).toEqual(['Site,Count', `${cells[0]}, ${cells[1]}`, '"",x']);
    expect(read(body.replace('"",x', ''), 'format: csv', FIELDS).fields).toEqual({
      rows: [{ site: '😀 "a"\nb', n: '5" <b>&amp;' }],
    });
    expect(failure(body, 'format: csv', `reject: [{ text: '"a"' }]`).at).toBe('""a"');
  });

  test('a legacy encoding has to be named', () => {
    const body = Buffer.from(CLEAN, 'latin1');
    expect(read(body, 'format: csv').findings[0]!.message).toContain('input.encoding');
    expect(read(body, 'format: csv, encoding: windows-1252').text).toContain('Café');
  });

  test.each([
    ['a,b\n1,2\n3,4,5\n6,7\n', 'invalid-csv', 'line 3 has 3', '3,4,5'],
    ['a,b\n1,2,3\n4,5,6\n', 'invalid-csv', 'line 2 has 3', '1,2,3'],
    ['a,b\nx,y,z\nu,v,w\n', 'invalid-csv', 'line 2 has 3', 'x,y,z'],
    ['a,b\n1,2,\n4,5\n', 'invalid-csv', 'line 2 has 3', '1,2,'],
    ['a,b\n1,2\n3', 'invalid-csv', 'cut off', '3'],
    ['a,b\n1,2\n\n3\n4,5\n', 'invalid-csv', 'line 4 has 1', '3'],
    ['a\nx\ny, z\n', 'invalid-csv', 'line 3 has 2', 'y, z'],
    ['a,b\n1,"2', 'invalid-csv', 'line 2 is never closed', '1'],
    ['a,b\n1,"2"x\n', 'invalid-csv', 'closing quote', '1'],
    ['\n', 'invalid-csv', 'no values', ''],
    ['a;b,c\n1;2,5\n', 'ambiguous-delimiter', 'input.delimiter', 'a;b,c'],
    ['<h1>Bad gateway</h1>', 'wrong-format', 'HTML or XML', '<h1>Bad gateway</h1>'],
    ['{"error":1,"a":2}', 'wrong-format', 'JSON', '{"error":1,"a":2}'],
  ])('%j fails', (body, code, message, at) => {
    expect(failure(body, 'format: csv')).toEqual({
      status: 'parse-failed',
      code,
      message: expect.stringContaining(message),
      at,
    });
  });

  test('input.delimiter settles it, and needs the format', () => {
    expect(read('a;b,c\n1;2,5\n', "format: csv, delimiter: ';'").text).toBe('a\tb,c\n1\t2,5');
    expect(() => read('', "delimiter: ';'")).toThrow('"delimiter" needs "format: csv"');
  });
});

test('text keeps its lines, and has no markup', () => {
  expect(read('a <b> &amp;\r\n\fPage 2\n', 'format: text').text).toBe('a <b> &amp;\nPage 2');
});

test('a wrong content type names the format that reads it', () => {
  const { findings } = read('<rss/>', '', '', { contentType: 'application/rss+xml' });
  expect(findings[0]!.message).toContain('Set "input: { format: xml }"');
});

test.each([
  ['<rss><channel/></rss>', 'page.html', 'xml'],
  [utf16('a;b\n1;2\n'), '', 'csv'],
  ['<!doctype html><p>Error', 'a.csv', 'html'],
  ['Name\nA\n', 'A.CSV', 'csv'],
])('guessFormat %#', (body, name, format) => expect(guessFormat(body, name)).toBe(format));
