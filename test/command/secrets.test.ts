import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, parseContract } from '../../library/library';
import { serve, site } from '../support/site';
import { project } from './samples';

const LINKS = 'version: 1\ntext: { links: true }\n';
const PAGE = '<h1>All the news of the day</h1><a href="#top">a</a> <a href="b?c=1">b</a>';
const pathWith = (secret) => `/a/news;jsessionid=${secret}?refresh_token=${secret}&next=%2F%3Fjwt%3D${secret}&page=2`;
const [GIVEN, SHOWN] = ['hunter2', 'REDACTED'].map(pathWith);
const textAt = (origin) => `All the news of the day\na <${origin}${SHOWN}#top> b <${origin}/a/b?c=1>`;

function filesOf({ root, path, read }) {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(path(name)).isFile(),
  );
  return names.map((name) => `${name}\n${read(name)}`).join('\n');
}

test.each(['the page', 'a redirect', '--url'])('a secret in %s reaches no output, file or name', async (how) => {
  const { url, requests } = await site((request, response) =>
    (request.url === '/news' ? serve('', 302, { location: GIVEN }) : serve(PAGE))(request, response),
  );
  const address = `${url}${GIVEN}#access_token=hunter2`;
  const page = { 'the page': [address], 'a redirect': [`${url}/news`], '--url': ['news.html', '--url', address] }[how];
  const failing = 'version: 1\nrequire: [{ text: Sport }]';
  const folder = project({ 'news.extract.yaml': LINKS, 'failing.extract.yaml': failing, 'news.html': PAGE });
  const runs = [
    await folder.checkJson(...page, '--baseline', 'baseline.json'),
    await folder.add(...page),
    await folder.command('init', ...page, '--name', 'fresh'),
    await folder.command('extract', ...page, '--format', 'markdown'),
    await folder.command('check', 'failing.extract.yaml', ...page, '--save-failed', 'failed'),
    await folder.command('shrink', 'failing.extract.yaml', ...page),
    await folder.command('test', 'news.extract.yaml'),
  ];
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 1, 0, 0]);
  expect(runs[0].result.text).toBe(textAt(url));
  expect(readdirSync(folder.path('failed'))).toEqual([
    expect.stringMatching(/^news-[\da-f]{12}\.html$/),
    expect.stringMatching(/^news-[\da-f]{12}\.html\.kept\.json$/),
  ]);
  expect(folder.read('fresh.extract.yaml')).toContain(url + SHOWN);
  expect(JSON.stringify(runs) + filesOf(folder)).not.toContain('hunter2');
  expect(requests.at(-1)?.url).toBe(how === '--url' ? undefined : GIVEN);
});

test("init leaves out a canonical link's secret", async () => {
  const { command, read } = project({ 'a.html': `<link rel=canonical href="https://example.org${GIVEN}">${PAGE}` });
  await command('init', 'a.html');
  expect(read('a.extract.yaml')).toContain(`https://example.org${SHOWN}`);
});

test("the library's url is redacted too", () => {
  const { text } = check(PAGE, parseContract(LINKS), { url: `https://ann:hunter2@example.org${GIVEN}` });
  expect(text).toBe(textAt('https://example.org'));
});

test('a URL that is mistaken for a file is shown without its secret', async () => {
  const { result } = await project().checkJson('example.org/news;jsessionid=hunter2');
  expect(result).toMatchObject({ status: 'transport-failed', page: 'example.org/news;jsessionid=REDACTED' });
});

test('an expectation whose url holds a token opens', async () => {
  const expectation = { version: 1, status: 'ok', errors: [], text: ['b <https://example.org/a/b>'], fields: {} };
  const { command } = project({
    'news.extract.yaml': LINKS,
    'news/a.html': '<a href=b>b</a>',
    'news/a.news.expected.json': JSON.stringify({
      ...expectation,
      now: '2026-03-04T09:00:00.000Z',
      url: `https://example.org${GIVEN}`,
    }),
  });
  expect((await command('test')).code).toBe(0);
});

test('add counts what a page means, and --sanitize keeps it from the fixture and the expectation', async () => {
  const page = `<meta property=csrf-token content=hunter2><p data-a='{"password":"hunter2"}'>hunter&#50;&#64;example.org`;
  const { add, read } = project({ 'news.extract.yaml': LINKS, 'a.html': page });
  expect((await add('a.html', '--name', 'plain')).stderr).toContain('holds 1 e-mail address and 2 tokens');
  expect((await add('a.html', '--sanitize')).stderr).toContain('Removed 1 e-mail address and 2 tokens.');
  expect(read('news/a.html')).toBe(
    `<meta property=csrf-token content=redacted1><p data-a='{"password":"redacted1"}'>redacted2@example.invalid`,
  );
  expect(JSON.parse(read('news/a.news.expected.json')).text).toEqual(['redacted2@example.invalid']);
});

test('shrink replaces an address that has to stay, however it is written', async () => {
  const contract = 'version: 1\nrequire: [{ text: Sport }]\nfields: { mail: p }';
  const { command } = project({ 'news.extract.yaml': contract, 'a.html': '<p>hunter&#50;<b>@</b>example.org</p>' });
  const { stdout, stderr } = await command('shrink', 'news.extract.yaml', 'a.html');
  expect(stdout).toContain('redacted1@example.invalid');
  expect(stdout + stderr).not.toContain('hunter');
});
