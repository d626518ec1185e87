import { expect, test } from 'vitest';
import { definition, matches } from '../../../server/contract/matches';
import { pageHover } from '../../../server/page/hover';
import { editorOn } from '../editor';
import { BUILT_VALUES, CASES, GOOD, LIST, RULES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test("go to definition leads to the matches, and a field's stay inside its records", () => {
  const e = editorOn(RULES);
  const places = (excerpt: string) => definition(e.workspace, e.at(CONTRACT, excerpt)).map(e.place);
  expect(places("pattern: ‸'v")).toEqual(['a.html «v1»', 'a.html «v2»', 'b.html «v3»']);
  expect(places('name: ‸b')).toEqual(['a.html «<b>v1</b>»', 'a.html «<b>v2</b>»', 'b.html «<b>`[v3](command:x)`</b>»']);
});

test('matches light up only in the visible pages that the contract claims', () => {
  const e = editorOn({ ...RULES, 'other.html': '<nav>x</nav>' });
  const params = {
    uri: e.uri(CONTRACT),
    position: e.at(CONTRACT, '‸nav]').position,
    pages: [e.uri(PAGE), e.uri('other.html')],
  };
  expect(matches(e.workspace, params).map(e.place)).toEqual(['a.html «<nav><b>Menu</b></nav>»']);
});

test('a contract that follows another is known under any spelling of its URI', () => {
  const e = editorOn(CASES);
  const { position } = e.at(LIST, '‸cases:');
  const found = (uri: string) => matches(e.workspace, { uri, position, pages: [e.uri(GOOD)] });
  expect(found(e.uri(LIST).replace(LIST, '%63ases.extract.yaml'))).toHaveLength(3);
});

test('a built value leads to the sources of all its parts, and each source back to it', () => {
  const e = editorOn(BUILT_VALUES);
  const places = (excerpt: string) => definition(e.workspace, e.at(CONTRACT, excerpt)).map(e.place);
  expect(places('‸day:')).toEqual(['a.html «<i>May 4</i>»', 'a.html «<h2>2026</h2>»', 'a.html «<u>May 5</u>»']);
  expect(places('[i, ‸u]')).toEqual(['a.html «<u>May 5</u>»']);
  expect(places('‸Room')).toEqual(['a.html «<dd>4B»']);
  e.open(PAGE);
  expect(pageHover(e.workspace, e.at(PAGE, '‸May 4')).contents.value).toContain('cases[0].day.date');
});
