import { describe, expect, test } from 'vitest';
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { rangeOf } from '../../core/parse/tree';
import { selectAll } from '../../core/select/select';

/** Analyses the page without its markers. The markers « and » enclose the expected range. */
function read(marked: string, parser, text = '{}') {
  const contract = parseContract(`version: 1\ntext: ${text}`);
  const { page, result } = analyse(Buffer.from(marked.replace(/[«»]/g, '')), contract, {
    now: '',
    parser,
    textOnly: true,
  });
  expect(result.meta.parser!.name).toBe(parser);
  const source = marked.replace(/^\uFEFF/, '');
  return { page: page!, range: { start: source.indexOf('«'), end: source.indexOf('»') - 1 } };
}

describe.each(['fast', 'spec'])('on the %s path', (parser) => {
  test.each([
    ['after references', '<p>a &amp; b &lt;&#x1F600; «word» c', 'word'],
    ['that is a reference', '<p>a «&amp;» b', '&'],
    ['that is a reference without a semicolon', '<p>a «&copy» b', '©'],
    ['that is a reference to two code points', '<p>a «&NotEqualTilde;» b', '\u2242\u0338'],
    ['after what only looks like a reference', '<p>a &nope; & «word»', 'word'],
    ['after CRLF', '<p>a\r\nb\r\n\r\n«word»\r\n', 'word'],
    ['across CRLF', '<p>x «a\r\n  b» y', 'a b'],
    ['after the dropped newline of a pre', '<pre>\r\n«word»\r\nb</pre>', 'word'],
    ['after emoji', '<p>😀👩‍👩‍👧 «word»', 'word'],
    ['that is an emoji', '<p>a«😀»b', '😀'],
    ['after a byte order mark', '\uFEFF<p>«word»', 'word'],
    ['that NFC composes', '<p>e\u0301 «o\u0308» x', 'ö'],
    ['across invisible characters', '<p>\u200ba «wo&shy;rd»', 'word'],
    ['across tags and comments', '<p>a «w<b>o</b><!-- x -->rd» b', 'word'],
    ['after a skipped element', '<p>a<script>word</script> «word»', 'word'],
    ['in a textarea', '<textarea>&lt;<b> «word»</textarea>', 'word'],
    ['in literal text', '<xmp>&amp; «word»</xmp>', 'word'],
    ['in a table row', '<table><tr><td>a<td><td>«word»</table>', 'word'],
    ['moved before its table', '<table><tr><td>cell</td></tr> &amp; «word» </table>', 'word'],
    ['behind text that was moved before it', '<table><tr><td>«cell»</td></tr>moved</table>', 'cell'],
    ['in misnested formatting', '<b>a<p>b </b>«word»</p>', 'word'],
    ['after the end of the page', '<p>a</p></body></html> \r\n«word»', 'word'],
  ])('text %s has its source', (_, marked, text) => {
    const { page, range } = read(marked, parser);
    const start = page.text.indexOf(text);
    expect(page.sourceRange({ start, end: start + text.length })).toEqual(range);
  });

  test.each([
    ["a link's address", '<p>a «<a href="https://example.org/">b</a>»', '{ links: true }', '<https://example.org/>'],
    ["an image's alt text", '<p>a «<img alt="word">» b', '{ images: true }', 'word'],
    ['strict text', '<p> a\r\n\t«word» ', '{ whitespace: strict }', 'word'],
  ])('%s has its source', (_, marked, options, text) => {
    const { page, range } = read(marked, parser, options);
    const start = page.text.indexOf(text);
    expect(page.sourceRange({ start, end: start + text.length })).toEqual(range);
  });

  test.each([
    ['with an end tag', '😀\r\n«<p title="a>b">&amp;</p >»x', 'p'],
    ['that the next one closes', '<ul>«<li>a\r\n»<li>b</ul>', 'li'],
    ['that the page leaves open', '<p>a«<b>b»', 'b'],
    ['that is void', 'a«<br/>»b', 'br'],
    ['closed by another heading', '«<h1>a</h2>»b', 'h1'],
    ['that is implied', '<table>«<tr><td>a</td></tr>»</table>', 'tbody'],
    ['moved before its table', '<table><tr><td>a</td></tr>«<div>b</div>»</table>', 'div'],
    ['moved out of misnested formatting', '<b>a«<p>b</b>c</p>»d', 'p'],
    ['that is reopened', '<p><b>a</p><p>«b»</p>', 'p + p > b'],
  ])('an element %s has its source', (_, marked, selector) => {
    const { page, range } = read(marked, parser);
    expect(rangeOf(selectAll(page.document, selector, 'rule')[0]!)).toEqual(range);
  });
});
