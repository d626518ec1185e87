import { expect, test } from 'vitest';
import { acceptTest, runTest, tests } from '../../../server/commands/tests';
import { htmlContract } from '../../support/command';
import { editorOn } from '../editor';
import { REDESIGNED, STORIES, storiesPage } from '../samples';
import { CONTRACT, PAGE } from '../../support/session';

test('fixtures are listed, run and accepted as the command does', async () => {
  const e = editorOn({ [CONTRACT]: 'version: 1', [PAGE]: '<p>One</p>', 'bad.extract.yaml': 'version: 2' });
  const fixture = { uri: e.uri(PAGE), contract: e.uri(CONTRACT) };
  expect(tests(e.workspace)).toMatchObject([
    { name: 'bad', problem: expect.stringContaining('version: 1'), fixtures: [] },
    { name: 'news', fixtures: [{ name: PAGE }] },
  ]);
  expect(runTest(e.workspace, fixture).state).toBe('unrecorded');
  acceptTest(e.workspace, fixture);
  expect((await htmlContract(e.folder.root, ['test', CONTRACT])).code).toBe(0);
  e.folder.write(PAGE, '<p>Two</p>');
  const { state, expected, actual } = runTest(e.workspace, fixture);
  expect([state, JSON.parse(expected).text, JSON.parse(actual).text]).toEqual(['failed', ['One'], ['Two']]);
});

test('a page that the contract does not claim gets no expectation', () => {
  const e = editorOn({ [CONTRACT]: 'version: 1', 'loose.html': '<p>One</p>' });
  const accept = () => acceptTest(e.workspace, { uri: e.uri('loose.html'), contract: e.uri(CONTRACT) });
  expect(accept).toThrow('loose.html is no fixture of news');
});

test('a failure names the first value that differs', () => {
  const e = editorOn({ [CONTRACT]: STORIES, [PAGE]: storiesPage('story') });
  const fixture = { uri: e.uri(PAGE), contract: e.uri(CONTRACT) };
  acceptTest(e.workspace, fixture);
  e.folder.write(CONTRACT, STORIES.replace('title: b', 'title: { select: b, case: upper }'));
  expect(runTest(e.workspace, fixture).message).toBe(
    'The output differs: expected "Story 0" for stories[0].title, found "STORY 0".',
  );
});

test('accepting says whether a failure is now expected', () => {
  const e = editorOn(REDESIGNED);
  const accept = (name: string) => acceptTest(e.workspace, { uri: e.uri(name), contract: e.uri(CONTRACT) });
  expect([PAGE, 'news/b.html'].map(accept).map(({ expectation, passes }) => [e.nameOf(expectation), passes])).toEqual([
    ['news/a.news.expected.json', true],
    ['news/b.news.expected.json', false],
  ]);
});
