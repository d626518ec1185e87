import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { followRenames } from '../../../server/commands/renames';
import { editorOn } from '../editor';
import { CASES, DETAIL, GOOD } from '../samples';
import { CONTRACT } from '../../support/session';

/** Returns the follow-up changes for renaming `from` to `to`, in a folder that has news/a.html and its expectation. */
function after(from: string, to: string, fixtures = '') {
  const e = editorOn({
    [CONTRACT]: `version: 1\n${fixtures}`,
    'news/a.html': 'A',
    'news/a.news.expected.json': '{}',
  });
  mkdirSync(dirname(e.folder.path(to)), { recursive: true });
  renameSync(e.folder.path(from), e.folder.path(to));
  const files = [{ oldUri: e.uri(from), newUri: e.uri(to) }];
  const { rewrites, moves, warnings } = followRenames(e.workspace, { files });
  return [
    ...rewrites.map(({ text }) => text.replace('version: 1\n', '').trim()),
    ...moves.map(({ oldUri, newUri }) => `${e.nameOf(oldUri)} → ${e.nameOf(newUri)}`),
    ...warnings,
  ];
}

test.each<[string, string, string, string[]]>([
  ['news/a.html', 'news/b c.html', '', ['news/a.news.expected.json → news/b c.news.expected.json']],
  ['news/a.html', 'news/a.htm', '', []],
  [
    'news/a.html',
    'b.html',
    'fixtures: news/a.html',
    ['fixtures: b.html', 'news/a.news.expected.json → b.news.expected.json'],
  ],
  [
    'news/a.html',
    'a.html',
    '',
    ['a.html is no longer a fixture of news. Move it back, or delete a.news.expected.json.'],
  ],
  ['news', 'pages', '', ['fixtures: pages']],
  [CONTRACT, 'blog.extract.yaml', '', ['fixtures: news', 'news/a.news.expected.json → news/a.blog.expected.json']],
  [
    CONTRACT,
    'jobs/news.extract.yaml',
    "fixtures: ['news/*.html', '!news/x.html']",
    ["fixtures: [../news/*.html, '!../news/x.html']"],
  ],
  ['news/a.news.expected.json', 'news/old.json', '', []],
])('%s becomes %s, with %j', (from, to, fixtures, expected) => {
  expect(after(from, to, fixtures)).toEqual(expected);
});

test.each([
  [GOOD, 'cases/fine.html', ['cases/fine.cases.expected.json', 'cases/fine.html.pages']],
  [
    DETAIL,
    'one.extract.yaml',
    ['detail: { follow: link, contract: one.extract.yaml }', ...Array(2).fill('"contract": "one",')],
  ],
])('when %s becomes %s, the run stays whole', (from, to, expected) => {
  const e = editorOn(CASES);
  renameSync(e.folder.path(from), e.folder.path(to));
  const { rewrites, moves } = followRenames(e.workspace, {
    files: [{ oldUri: e.uri(from), newUri: e.uri(to) }],
  });
  expect([
    ...rewrites.map(({ text }) => /detail:.*|"contract": .*/.exec(text)![0]),
    ...moves.map(({ newUri }) => e.nameOf(newUri)),
  ]).toEqual(expected);
});
