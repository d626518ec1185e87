import { describe, expect, test } from 'vitest';
import { parse } from '../../core/parse/parse';
import { selectorProblem } from '../../core/select/compile';
import { noMatchHintFor } from '../../core/select/no-match-hint';
import { selectAll } from '../../core/select/select';

const DOCTYPE = '<!doctype html>';

/** Lists the matches, each by its attribute `n` or else by its tag name. */
function matched(parser, page: string, selector: string) {
  const document = parse(page, { parser, scripting: true });
  return selectAll(document, selector, 'rule')
    .map((element) => element.attribute('n') ?? element.name)
    .join(' ');
}

describe.each(['fast', 'spec'])('as in a browser, on the %s path', (parser) => {
  test.each([
    ['P', '<p n=1><P n=2>', '1 2'],
    ['b, i', '<i n=1></i><b n=2></b>', '1 2'],
    ['.a', '<p n=1 class="b\ta"><p n=2 class=A><p n=3 class=ab><p n=4 title=a>', '1'],
    ['.ab', '<p n=1 CLASS="&#97;b"><p n=2 class=x class=ab>', '1'],
    ['#a', '<p n=1 id=a><p n=2 id=A><p n=3 id=a>', '1 3'],
    ['.a > b, #c', '<p class=a><b n=1></b><i n=2 id=c></i></p><b n=3>', '1 2'],
    ['p:not(.a)', '<p n=1 class=a><p n=2>', '2'],
    ['.w-1\\/2', '<p n=1 class="w-1/2"><p n=2 class=w-1>', '1'],
    ['.größe', '<p n=1 class=größe><p n=2 class=gr>', '1'],
    ['[hidden]', '<p n=1 HIDDEN><p n=2 title=hidden>', '1'],
    ['[title=""]', '<p n=1 title><p n=2>', '1'],
    ['[title^=""]', '<p n=1 title=a>', ''],
    ['[title="a\\a b"]', '<p n=1 title="a\r\nb">', '1'],
    ['[title=a i]', '<p n=1 title=A>', '1'],
    ['[type=text]', '<input n=1 type=TEXT>', '1'],
    ['[lang|=en]', '<p n=1 lang=en-GB><p n=2 lang=eng>', '1'],
    ['body.late', '<p><body n=1 class=late>', '1'],
    ['table > tr', '<table><tr n=1>', ''],
    ['table > tbody > tr', '<table><tr n=1>', '1'],
    [':root', '<p>', 'html'],
    [':scope > body', '<p>', 'body'],
    ['p:empty', '<p n=1></p><p n=2> </p><p n=3><!-- --></p>', '1 3'],
    ['b + i', '<b></b>text<!-- --><i n=1></i><i n=2></i>', '1'],
    ['b ~ i', '<i n=1></i><b></b><u></u><i n=2></i>', '2'],
    ['li:nth-child(2n + 1)', '<li n=1><li n=2><li n=3>', '1 3'],
    ['i:nth-last-of-type(2)', '<i n=1></i><i n=2></i><b></b>', '1'],
    ['li:nth-child(2 of .a)', '<li n=1><li n=2 class=a><li n=3 class=a>', '3'],
    ['i:only-child', '<p>text<i n=1></i><p><i n=2></i><b></b>', '1'],
    ['p:has(> b)', '<p n=1><b></b><p n=2><i><b></b></i>', '1'],
    ['h2:has(+ p)', '<h2 n=1></h2><p></p><h2 n=2></h2>', '1'],
    ['p', '<template><p n=1></template><noscript><p n=2></noscript><p n=3>', '3'],
    ['linearGradient', '<svg><lineargradient n=1 /></svg>', '1'],
    ['[viewBox]', '<svg n=1 viewbox="0 0 1 1"></svg>', '1'],
    ['div:has(div b)', '<div n=1><b></b></div><div n=2><div n=3><b></b></div></div>', '2'],
    ['div:has(div > b, i)', '<div n=1><b></b></div><div n=2><i></i></div>', '2'],
    ['div:not(:has(div b))', '<div n=1><b></b></div><div n=2><div n=3><b></b></div></div>', '1 3'],
    ['h2:has(+ p b)', '<h2 n=1></h2><p><i><b></b></i></p><h2 n=2></h2><p></p><p><b>', '1'],
    [':is(h2:has(~ p > b))', '<h2 n=1></h2><h2 n=2></h2><p><b></b></p><h2 n=3></h2>', '1 2'],
    ['p:has(b + i)', '<p n=1><u><b></b><i></i></u><p n=2><b></b></p><i>', '1'],
    ['p:has(:scope b)', '<p n=1><b></b>', ''],
    ['.a', '<p n=1 class="a&nbsp;b"><p n=2 class="b&#x2003;a"><p n=3 class="b\fa">', '3'],
    ['.a\\a0 b', '<p n=1 class="a&nbsp;b"><p n=2 class="a b">', '1'],
    ['.a\u00a0b, [title~="a\u3000b"]', '<p n=1 class="a&nbsp;b"><p n=2 title="c a\u3000b">', '1 2'],
    ['[title~=""]', '<p n=1 title="a  b"><p n=2 title>', ''],
    ['[title=é i]', '<p n=1 title=É><p n=2 title=é>', '2'],
    ['[id=\\31 23]', '<p n=1 id=123>', '1'],
    ['li:nth-child(2 of .a\\:b)', '<li n=1 class=a:b><li n=2><li n=3 class=a:b>', '3'],
    ['[title=":nth-child(2 of a)"]', '<p n=1 title=":nth-child(2 of a)">', '1'],
    [':checked', '<select><option n=1 disabled><optgroup><option n=2><option n=3></select>', '2'],
    [':checked', '<select><option n=1><optgroup><option n=2 selected><option n=3 selected></select>', '3'],
    [
      ':checked',
      '<select size=2><option n=1></select><select multiple><option n=2 selected><option n=3 selected>',
      '2 3',
    ],
    [
      ':checked',
      '<form><input n=1 type=radio name=a checked><input n=2 type=radio name=a checked></form><input n=3 type=radio name=a checked>',
      '2 3',
    ],
    [':disabled', '<fieldset n=1 disabled><legend><input n=2></legend><p><input n=3></fieldset>', '1 3'],
    ['option:enabled', '<select><optgroup disabled><option n=1></optgroup><option n=2></select>', '2'],
  ])('%s in %s', (selector, page, expected) => {
    expect(matched(parser, DOCTYPE + page, selector)).toBe(expected);
  });

  test('without a doctype, classes and ids ignore case', () => {
    expect(matched(parser, '<p n=1 class=NAME><p n=2 id=NAME><p n=3 title=NAME>', '.name, #name, [title=name]')).toBe(
      '1 2',
    );
  });
});

test.each([
  ['p:contains("a b")', '<p n=1>a <b>b</b><p n=2>b a', '1'],
  ['p:contains("a b")', '<p n=1>a\n b<p n=2>a&nbsp;b<p n=3>a<br>b<p n=4>a <b> b</b><p n=5>a<b>b</b>', '1 2 3 4'],
  ['li:contains("a b")', '<li n=1><p>a</p><p>b</p><li n=2>a<li n=3>b', '1'],
  ['tr:contains("12")', '<table><tr n=1><td>1<td>2<tr n=2><td>1<b>2</b><tr n=3><td>1<sup>2</sup>', '2'],
  ['p:contains("a\u00a0\u00a0b\u00adc")', '<p n=1>a bc<p n=2>a b&shy;&#x200b;c', '1 2'],
  ['p:contains("é")', '<p n=1>e\u0301<p n=2>é<p n=3>e', '1 2'],
  ['p:contains("e\u0301")', '<p n=1>é', '1'],
  ['p:icontains("ÉTÉ ΟΔΟΣ")', '<p n=1>e\u0301té\nοδος<p n=2>Été οδοσ<p n=3>ete οδος', '1 2'],
  ['th:contains("Name ")', '<table><th n=1>Name<th n=2>Name of firm<th n=3>Name </th>', '2 3'],
  ['b:contains(" 5")', 'a <b n=1> 5</b> <b n=2>5</b>', '1'],
  ['td:contains("\\a0")', '<table><td n=1>&nbsp;<td n=2>a b', '1'],
  ['p:contains("1) a")', '<p n=1>1) a<p n=2>1 a', '1'],
  ['p:contains("C:\\\\dir")', '<p n=1>C:\\dir', '1'],
  ['script:contains("var  x")', '<script n=1>var\tx</script><script n=2>y</script>', '1'],
  ['li:contains(x)', '<li n=1>a<script>x</script><li n=2><script>x</script><li n=3>x', '2 3'],
  [':contains(x)', '<p n=1>a<svg n=2><title n=3>x</title></svg>', '2 3'],
  ['p:contains(漢字)', '<p n=1><ruby>漢<rt>kan</rt>字</ruby>', '1'],
  ['p:not(:contains("a b"))', '<p n=1>a\nb<p n=2>ab<p n=3>', '2 3'],
])('%s reads the text of %j', (selector, page, expected) => {
  expect(matched('fast', DOCTYPE + page, selector)).toBe(expected);
});

test('an attribute with a namespace goes by its written name, which a browser would not match', () => {
  const page = '<svg n=1 xmlns=x><use n=2 xlink:href=#a /></svg>';
  expect(matched('fast', page, '[xmlns], [xlink\\:href]')).toBe('1 2');
});

test('results cached for one :scope are not reused for the next', () => {
  const document = parse('<ul><li><b></b><li><b></b></ul>', { parser: 'fast', scripting: true });
  const items = selectAll(document, 'li', 'rule');
  for (const selector of [':scope b', 'li:has(~ :scope) b, li:scope:first-child b', ':nth-child(1 of :scope) > b']) {
    const counts = items.map((scope) => selectAll(document, selector, 'rule', { scope }).length);
    expect(counts).toEqual([1, 1]);
  }
  expect(items.map((scope) => selectAll(document, 'li:has(~ :scope)', 'rule', { scope }))).toEqual([[], [items[0]]]);
});

describe('the time limit is far off', () => {
  const list = parse(`<ul>${'<li><b>x</b>'.repeat(50_000)}<li class=z>`, { parser: 'fast', scripting: true });
  const deep = parse(`${'<div>word '.repeat(15_000)}<input>`, { parser: 'fast', scripting: true });
  test.each([
    ['li:has(~ .z)', list, 50_000],
    ['li:has(~ .y b)', list, 0],
    ['li:has(+ li b)', list, 49_999],
    ['ul:has(> .z) > li', list, 50_001],
    ['.y ~ li ~ li', list, 0],
    ['li:nth-last-child(2 of :has(b))', list, 1],
    ['li:last-of-type, li:only-child', list, 1],
    ['ul:contains(y) > li', list, 0],
    ['div:has(div div input)', deep, 14_998],
    ['div:has(p)', deep, 0],
    ['p div div', deep, 0],
    ['div:contains("word word"):lang(en), div:read-write', deep, 0],
  ])('for %s in a long list or a deep page', (selector, document, count) => {
    expect(selectAll(document, selector, 'rule').length).toBe(count);
  });
});

test.each([
  ':header:parent, :input:text, :checkbox, option:selected',
  'a[href!=x], [a=b s], [xlink:href], *|*',
  'a:matches(b), a:has(b:has(c)), :lang("*-CH", de)',
  'a:hover::after',
  "p:contains(it's) b:contains(it's)",
])('%s, which a browser would refuse, is allowed', (selector) => {
  expect(selectorProblem(selector)).toBeUndefined();
});

test('a lost step is named in a selector with a list inside it', () => {
  const document = parse('<li class=a><li>', { parser: 'fast', scripting: true });
  expect(noMatchHintFor(document, 'li:nth-child(1 of :not(.a)) b', 'rule').element).toBe(document.elements.at(-1));
});

test.each([
  ['', 'It is empty'],
  ['div >', 'It ends with a combinator'],
  ['> div', 'It starts with a combinator; put :scope before it'],
  [':is(a >)', 'It ends with a combinator'],
  ['a < b', '"<" is not a combinator'],
  ['2col', 'A tag cannot start with a digit'],
  ['a:nope', 'Unknown pseudo-class :nope'],
  ['//h2', 'It looks like XPath. Write it in CSS'],
  ['.//dt[1]', 'It looks like XPath. Write it in CSS'],
  ['h2::text', 'Leave out "::text": a value is its element\'s text'],
  ['a::attr(href)', 'Leave out "::attr(…)", and name the attribute in "attr"'],
])('%j is refused', (selector, problem) => {
  expect(selectorProblem(selector)).toBe(problem);
});
