import { expect, test } from 'vitest';
import { expectSameAsCore, PYTHONS } from './python';

const CASES = [
  ['.a', '<p class="b\ta">', true],
  ['.a', '<p class="a&nbsp;b"><p class="b&#x2003;a"><p class="a&#xb;b">', false],
  ['.a\u00a0b', '<p class="c a&nbsp;b">', true],
  ['[title~="a\u3000b"]', '<p title="a\u3000b c">', true],
  ['[title~=""]', '<p title="a  b"><p title>', false],
  ['[title=é i], .é', '<p title=É class=É>', false],
  ['[title=é-a i]', '<p title=é-A>', true],
  ['[type=a]', '<p type=A>', true],
  ['[type=a]', '<svg><g type=A /></svg>', false],
  ['[id=\\31 23]', '<p id=123>', true],
] as const;

test.each(PYTHONS)('white space and case in attributes, in %s', async (python) => {
  const pageCases = CASES.map(([select, page]) => ({ page: `${page}<p>Text`, contract: { require: [{ select }] } }));
  const expected = CASES.map(([, , matches]) => (matches ? 'ok' : 'contract-failed'));
  expect(await expectSameAsCore(python, pageCases)).toEqual(expected);
});
