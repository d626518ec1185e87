import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { acceptTest } from '../../../server/commands/tests';
import { codeLenses } from '../../../server/contract/lenses';
import { editorOn } from '../editor';
import { RULES } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('the lens counts the passing fixtures, under unsaved edits too', () => {
  const e = editorOn(RULES);
  const titles = () => codeLenses(e.workspace, e.whole(CONTRACT)).map(({ command }: any) => command.title);
  expect(titles()).toEqual(['2 fixtures, no expectation yet']);
  for (const name of [PAGE, 'news/b.html']) acceptTest(e.workspace, { uri: e.uri(name), contract: e.uri(CONTRACT) });
  expect(titles()).toEqual(['2 of 2 fixtures pass']);
  e.open(CONTRACT);
  e.edit(CONTRACT, 'heading: news', 'heading: Old news');
  expect(titles()).toEqual(['1 of 2 fixtures pass']);
  e.close(CONTRACT);
  rmSync(e.folder.path('news/b.html'));
  expect(titles()).toEqual(['1 of 2 fixtures pass, 1 is gone']);
});
