import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extract, parseContract } from '../../dist/library.mjs';

const markdown = (page, text = '{}') =>
  extract(page, parseContract(`version: 1\nurl: https://example.org/a/\ntext: ${text}`), { format: 'markdown' }).text;

test.each([
  ['headings', '<h1>One</h1>text<h3>Two<br>lines</h3><h2></h2>', '# One\n\ntext\n\n### Two lines'],
  ['lists', '<ul><li>a<ul><li>b</ul><li><li>c</ul><ol start=3><li>d<li>e</ol>', '- a\n  - b\n- c\n\n3. d\n4. e'],
  ['a reversed list', '<ol reversed><li>a<li>b<ol><li>c</ol><li>d</ol>', '3. a\n2. b\n   1. c\n1. d'],
  ['numbered items', '<ol><li>a<li value=9>b<li><div><li>c</div></ol>', '1. a\n9. b\n11. c'],
  ['a reversed list with a start', '<ol reversed start=" 10"><li>a<li value=5>b<li>c</ol>', '10. a\n5. b\n4. c'],
  ['a nested list that starts later', '<ul><li>a<ol><li><li>b</ol></ul>', '- a\n\n  2. b'],
  ['numbers that Markdown lacks', '<ol start=-1><li>a<li>b</ol>', '- a\n- b'],
  ['links', '<a href=b>x</a> <a href="javascript:y()">y</a> <a href=c></a>', '[x](https://example.org/a/b) y'],
  [
    'a link around blocks',
    '<a href=/b><h2>T</h2><p>x</a>',
    '## [T](https://example.org/b)\n\n[x](https://example.org/b)',
  ],
  [
    'code',
    '<code>a*b</code><pre><code class=language-js>if (a)\n  <b>b</b>;\n</code></pre>',
    '`a*b`\n\n```js\nif (a)\n  b;\n```',
  ],
  ['code in blocks', '<pre><div>a</div><div> b</div></pre>', '```\na\n b\n```'],
  ['emphasis', '<b>a </b>b<i> c</i><i>d</i> <s>9</s>', '**a** b *cd* ~~9~~'],
  ['line breaks', 'a<br>b<br><br>c<br>', 'a\\\nb\n\nc'],
  ['quotes', '<blockquote><p>a<p>b</blockquote>', '> a\n>\n> b'],
  [
    'tables',
    '<table><caption>Prices</caption><tr><th>A<th>B<tr><td rowspan=2>x|y<td><tr><td>1<br>2</table>',
    'Prices\n\n| A | B |\n| - | - |\n| x\\|y | |\n| | 1 2 |',
  ],
  ['layout tables', '<table><tr><td><h2>T</h2><td>x</table>', '## T\n\nx'],
  ['huge spans', '<table><tr><td colspan=99999999 rowspan=99999999>a<td>b</table>', 'a\n\nb'],
  [
    'what the text keeps',
    '<dialog>a</dialog><select><option>b</select><p data-mdast=ignore>c<script>d</script>',
    'a\n\nb\n\nc',
  ],
  ['text that looks like markup', '<p># a *b* &lt;c&gt; [d](e)', '\\# a \\*b\\* \\<c> \\[d]\\(e)'],
  ['superscripts', '<p>7<sup>50</sup> m<sup>2</sup>', '7 50 m2'],
  ['a superscript without text, as in the text', '<p>7<sup><img></sup>50', '750'],
  ['plain input', 'a\nb', 'a\\\nb'],
  ['nothing', '<p>', ''],
])('%s', (_, page, expected) => expect(markdown(page)).toBe(expected));

test("follows the contract's text rules", () => {
  const page = '<p>out<main><nav>skip</nav>a<time>b</time><img alt=c></main><main>d</main>';
  expect(markdown(page, '{ root: main, skip: nav, blocks: time, images: true }')).toBe('a\n\nb\n\nc\n\nd');
});

test('it has the words of the text, whatever the nesting', () => {
  const parts = [
    '7',
    '50',
    ' ',
    '<sup>',
    '</sup>',
    '<sub>',
    '<img alt=3>',
    '<img>',
    '<br>',
    '<p>',
    '</p>',
    '<nav>',
    '</nav>',
    '<span>',
    '</span>',
    '<script>1</script>',
    '<!-- -->',
  ];
  const rules = '{ skip: nav, images: true }\nallow: [swallowed-text, frame-page]';
  const contract = parseContract(`version: 1\ntext: ${rules}`);
  const wordsOf = (text) => text.match(/\d+/g);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 12 }), (chosen) => {
      const page = `<div>${chosen.join('')}`;
      expect(wordsOf(markdown(page, rules))).toEqual(wordsOf(extract(page, contract).text));
    }),
    { seed: 10, numRuns: 500 },
  );
});

test('a very deep page keeps its structure', () => {
  expect(markdown(`${'<div><span>'.repeat(4000)}<h2>Deep</h2><ul><li><b>x`)).toBe('## Deep\n\n- **x**');
});

test.each(['<ul><li>x', '<blockquote><b><i>x', '<table><tr><td>x'])('%s nested 3,000 times loses no text', (level) => {
  expect(markdown(level.repeat(3000)).match(/x/g)).toHaveLength(3000);
});

test('a failure has no Markdown', () => {
  expect(markdown('<p>a', '{ root: main }')).toBeUndefined();
});

test('a list too large for the converter is a finding', () => {
  const result = extract(`<ul>${'<p>x'.repeat(140_000)}`, undefined, { format: 'markdown' });
  expect([result.status, result.text, result.findings[0].code]).toEqual(['parse-failed', undefined, 'markdown-failed']);
});
