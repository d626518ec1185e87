import { expect, test } from 'vitest';
import { kindOfName } from '../../../assist/infer/markup-names';
import { selectorsFor } from '../../../assist/infer/selector';
import { parse } from '../../../core/parse/parse';
import { selectAll } from '../../../core/select/select';

const documentOf = (html) => parse(html, { parser: 'auto', scripting: true, onParserStart() {} });

test.each([
  ['generated', 'css-1x2y3z css-abcdef sc-bdVaJa jsx-123 post-12345 post-7 Card_title__x7Yz1 Card_title__abcde _3xYz9'],
  ['generated', 'jaUINu iHzJmW kOFjhT ea53akk3 x1lliihq svelte-xyz ember12 ctl00_Main hover:underline title-a8f3e'],
  ['state', 'active is-open has-image odd nav-item--selected tabActive'],
  ['layout', 'mt-4 col-md-6 flex text-sm clearfix pull-left row span8'],
  ['meaningful', 'price release-date card__title card__head__title productName MainContent topAd größe 価格表'],
])('%s: %s', (kind, names) => {
  expect(names.split(' ').filter((name) => kindOfName(name) !== kind)).toEqual([]);
});

// In each page, the attribute x marks the elements to select.
test.each([
  ['<main x id=content class=page></main>', 'main'],
  ['<p x id=intro class=lead><p>', '#intro'],
  ['<p x id=post-12345 class="css-1x2y3z mt-4 lead"><p>', '.lead'],
  ['<b x itemprop=price class=amount></b>', '[itemprop=price]'],
  ['<b x data-testid=total class=amount></b>', '[data-testid=total]'],
  ['<b x class=Card_title__x7Yz1></b><b></b>', '[class*=Card_title__]'],
  ['<b x class="sc-a1 Emoted"></b><b></b>', '.sc-a1'],
  ['<b x class=post-12345></b><b></b>', 'body > b:first-of-type'],
  ['<meta x property=og:title><meta>', 'meta[property="og:title"]'],
  ['<div class=offer><p x class=price></div><p class=price>', '.offer .price'],
  ['<dl><dt>Size<dd>1<dt>Unit price:<dd x>2</dl>', 'dt:contains("Unit price") + dd'],
  ['<ul id=menu><li><li x><li></ul><ul><li><li></ul>', '#menu li:nth-of-type(2)'],
  ['<p><p x class=active>', '.active'],
  ['<article x class="release odd"></article><article x class=release></article><article>', 'article.release'],
  ['<o:p x></o:p>', 'o\\:p'],
])('%s', (html, expected) => {
  const document = documentOf(html);
  const targets = selectAll(document, '[x]', '');
  const [{ text: selector }] = selectorsFor(document, targets);
  expect(selector).toBe(expected);
  expect(selectAll(document, selector, '')).toEqual(targets);
});

test('every selector for any element of a page without names selects just that element', () => {
  const document = documentOf(`<div><p><b></b><b></b></p><div><p><b></b></p><p></div></div>`.repeat(3));
  for (const element of document.elements) {
    const matches = [...selectorsFor(document, [element])].map(({ text }) => selectAll(document, text, ''));
    expect(new Set(matches.map((found) => found.length === 1 && found[0] === element))).toEqual(new Set([true]));
  }
});

test("within records, only the records' content is considered", () => {
  const document = documentOf(`<a></a>${'<li><a x></a><p><a></a></p></li>'.repeat(2)}`);
  const [{ text: selector }] = selectorsFor(document, selectAll(document, '[x]', ''), {
    scopes: selectAll(document, 'li', ''),
  });
  expect(selector).toBe(':scope > a');
});
