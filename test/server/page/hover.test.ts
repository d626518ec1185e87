import { expect, test } from 'vitest';
import { pageHover } from '../../../server/page/hover';
import { editorOn } from '../editor';
import { RULES } from '../samples';
import { PAGE } from '../../support/session';

test('hover in a page says which field an element feeds', () => {
  const e = editorOn(RULES);
  const hover = (excerpt: string) => pageHover(e.workspace, e.at(PAGE, excerpt))?.contents.value;
  expect(hover('‸20')).toBe('` news `: feeds ` items[1].size ` with ` 20 `');
  expect(hover('‸<li>')).toBe('` news `: the record ` items[0] `');
  expect(hover('‸Menu')).toBeUndefined();
});
