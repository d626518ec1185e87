import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { CONTRACT, session } from './session';

/** What has to follow when `from` becomes `to`, beside the page news/a.html with its expectation. */
async function after(from: string, to: string, fixtures = '') {
  const s = await session({
    [CONTRACT]: `version: 1\n${fixtures}`,
    'news/a.html': 'A',
    'news/a.news.expected.json': '{}',
  });
  await s.request('htmlContract/tests', {});
  mkdirSync(dirname(s.folder.path(to)), { recursive: true });
  renameSync(s.folder.path(from), s.folder.path(to));
  const files = [{ oldUri: s.uri(from), newUri: s.uri(to) }];
  const { rewrites, moves, warnings } = await s.request('htmlContract/followRenames', { files });
  return [
    ...rewrites.map(({ text }) => text.replace('version: 1\n', '').trim()),
    ...moves.map(({ oldUri, newUri }) => `${s.nameOf(oldUri)} → ${s.nameOf(newUri)}`),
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
])('%s becomes %s, with %j', async (from, to, fixtures, expected) => {
  expect(await after(from, to, fixtures)).toEqual(expected);
});
