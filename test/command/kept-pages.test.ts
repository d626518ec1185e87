// Tests that checking a failed page that a job saved reproduces the job's result, without extra options.
import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { filesIn } from './jobs';

const LINK = 'link: { select: a, attr: href, type: url }';

/**
 * Runs the contract `a` against a site that serves these pages in Latin-1, and returns the failed page that the run
 * saves.
 */
async function kept(rules: string, pages: Record<string, string>, files = {}) {
  const { url } = await site((request, response) =>
    serve(Buffer.from(pages[request.url!] ?? 'Gone', 'latin1'), request.url! in pages ? 200 : 404, {
      'content-type': 'text/html; charset=latin1',
    })(request, response),
  );
  const folder = workspace({ 'a.extract.yaml': `version: 1\n${rules.replace('SITE', url)}`, ...files });
  const command = (...args: string[]) => htmlContract(folder.root, args);
  const check = async (...args: string[]) =>
    JSON.parse((await command('check', 'a.extract.yaml', '--json', ...args)).stdout);
  const keep = (now: string) => check('--save-failed', 'failed', '--now', now);
  const said = await keep('2020-02-03');
  const page = `failed/${filesIn(folder.path('failed'))[0]}`;
  return { ...folder, url, command, check, keep, said, page };
}

test('a kept page is checked with its URL, charset, job variables and time', async () => {
  const j = await kept(
    `url: SITE/{{ town }}\njobs: { north: { town: n } }\nfields: { ${LINK}, name: a, mark: { compute: town }, day: { compute: today }, price: b }`,
    { '/n': '<a href="x">Café</a>' },
  );
  const again = await j.check(j.page);
  expect(again.partial.fields).toMatchObject({ link: `${j.url}/x`, name: 'Café', mark: 'n', day: '2020-02-03' });
  expect([again.findings, again.job]).toEqual([j.said.findings, 'north']);
  const stored = j.read(`${j.page}.kept.json`);
  await j.keep('2020-02-04');
  expect(j.read(`${j.page}.kept.json`)).toBe(stored);
});

test('a followed page is checked and added under its own contract', async () => {
  const j = await kept(
    `url: SITE/\njobs: { north: { town: n } }\nfields: { ${LINK}, more: { follow: link, contract: b.extract.yaml } }`,
    { '/': '<a href="/d/1">One</a>', '/d/1': '<a href="x">File</a>' },
    { 'b.extract.yaml': `version: 1\nfields: { ${LINK}, price: b }` },
  );
  expect(await j.check(j.page)).toMatchObject({
    findings: [{ code: 'missing-field', rule: expect.stringContaining('fields.price') }],
    partial: { fields: { link: `${j.url}/d/x` } },
  });
  expect((await j.command('add', 'a.extract.yaml', j.page, '--name', 'bad')).code).toBe(0);
  expect(JSON.parse(j.read('b/bad.b.expected.json'))).toMatchObject({ errors: ['missing-field'], url: `${j.url}/d/1` });
  expect((await j.command('test', 'b.extract.yaml')).code).toBe(0);
});

test('an error that the page alone cannot reproduce is reported again', async () => {
  const j = await kept('url: SITE/\nfields: { price: b }', {});
  const { findings } = await j.check(j.page);
  expect(findings.at(-1)).toMatchObject({ code: 'kept-for-run', message: expect.stringContaining('HTTP 404') });
});
