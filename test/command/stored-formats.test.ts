// Files as users stored them in format version 1. Every release has to open them, so never edit these.
import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { workspace } from '../support/workspace';

const VERSION_1 = {
  'news.extract.yaml': `version: 1
text: { root: main, skip: [nav] }
require: [{ heading: News }]
fields:
  stories:
    each: li
    key: link
    fields:
      link: { select: a, attr: href, type: url }
      date: { select: time, type: date, maxAgeDays: 7 }
`,
  'news/a.html': '<main><nav>Menu</nav><h1>News</h1><li><a href=/one>One</a> <time>2026-03-01</time></main>',
  'news/a.news.expected.json': `{
  "version": 1, "status": "ok", "errors": [], "text": ["News", "One 2026-03-01"],
  "fields": { "stories": [{ "link": "https://news.example/one", "date": "2026-03-01" }] },
  "now": "2026-03-04T03:00:00.000Z", "contentType": "text/html; charset=utf-8", "url": "https://news.example/"
}`,
  'baseline.json': `{
  "format": "html-contract baseline", "version": 1, "contractSha256": "0", "since": "2026-03-02T03:00:00.000Z",
  "text": ["News", "Old 2026-02-28"],
  "fields": { "stories": [{ "link": "https://news.example/old", "date": "2026-02-28" }] }
}`,
};

test('a version 1 contract and expectation still pass', async () => {
  expect(await htmlContract(workspace(VERSION_1).root, ['test'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 passed, 0 failed'),
  });
});

test('a version 1 baseline is still compared with', async () => {
  const given = ['--now', '2026-03-04', '--url', 'https://news.example/', '--baseline', 'baseline.json', '--json'];
  const { stdout } = await htmlContract(workspace(VERSION_1).root, [
    'check',
    'news.extract.yaml',
    'news/a.html',
    ...given,
  ]);
  expect(JSON.parse(stdout).changes.records.stories).toEqual({
    added: [{ link: 'https://news.example/one', date: '2026-03-01' }],
    removed: [{ link: 'https://news.example/old', date: '2026-02-28' }],
    changed: [],
  });
});
