import { expect, test } from 'vitest';
import { explainReport, shrinkReport } from '../../../server/commands/reports';
import { editorOn } from '../editor';
import { CASES, DETAIL, INSTALLED, LIST, REDESIGNED, STORIES } from '../samples';
import { CONTRACT } from '../../support/session';

test('explain points at the change, and its repair is an edit of the contract', () => {
  const e = editorOn(REDESIGNED);
  const { sections } = explainReport(e.workspace, {
    uri: e.uri('news/b.html'),
    contract: e.uri(CONTRACT),
  });
  expect(e.place(sections[0].items[0].location)).toMatch(/^b\.html «<p class=entry>/);
  expect(sections[1].items[0].detail).toBe(
    'By the same values as before; the same heading or text before it; the same tag.',
  );
  expect(e.applied(sections[1].items.find(({ fix }) => fix).fix.edit)).toBe(
    STORIES.replace('.story', "'.story, .entry'"),
  );
});

test('explain and shrink turn to the page that failed', () => {
  const e = editorOn({ ...CASES, ...INSTALLED });
  const params = { uri: e.uri('cases/redesigned.html'), contract: e.uri(LIST), runner: 'node' };
  const { page, sections } = explainReport(e.workspace, params);
  expect([e.nameOf(page.uri), e.nameOf(page.contract)]).toEqual(['cases/redesigned.html.pages/case-1.html', DETAIL]);
  expect(e.applied(sections[1].items.at(-1).fix.edit)).toContain('stage: { select: [.badge, .stage],');
  const { show } = shrinkReport(e.workspace, params);
  expect(e.nameOf(show)).toBe('case/case-1-small.html');
});
