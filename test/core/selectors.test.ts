import { describe, expect, test } from 'vitest';
import { parse } from '../../core/parse/parse';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';

const DOCTYPE = '<!doctype html>';

/** Each match by its attribute `n`, or else its name. */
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
    ['p:contains("a b")', '<p n=1>a <b>b</b><p n=2>b a', '1'],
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
  ['', 'It is empty'],
  ['div >', 'It ends with a combinator'],
  ['> div', 'It starts with a combinator; put :scope before it'],
  [':is(a >)', 'It ends with a combinator'],
  ['a < b', '"<" is not a combinator'],
  ['2col', 'A tag cannot start with a digit'],
  ['a:nope', 'Unknown pseudo-class :nope'],
])('%j is refused', (selector, problem) => {
  expect(selectorProblem(selector)).toBe(problem);
});
