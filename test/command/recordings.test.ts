// Tests recording a run, replaying it, and repairing the contract from the run's failed page.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/command';
import { casePage, caseNumbered, casesUpTo } from '../support/tribunal';
import { everythingIn, filesIn, idsOf, job, withoutCount } from './jobs';
import { lines } from './samples';

async function recorded(change?: (contract: string) => string) {
  const j = await job(change);
  const add = (...args: string[]) => j.command('add', 'cases.extract.yaml', j.url, '--name', 'good', ...args);
  const added = await add();
  j.asked();
  return { ...j, add, added };
}

test('add records every page, and tests and check replay them without a request', async () => {
  const j = await recorded();
  expect(j.added).toEqual({
    code: 0,
    stdout: lines(
      'wrote cases/good.html',
      'wrote cases/good.html.pages (10 files)',
      'wrote cases/good.cases.expected.json',
      'wrote html-contract.cjs',
      'wrote cases.test.mjs',
    ),
    stderr: '',
  });
  const { fields } = await j.check();
  j.asked();
  expect(JSON.parse(j.read('cases/good.cases.expected.json')).fields).toEqual(fields);
  expect((await j.command('test')).stdout).toBe(
    lines('cases.extract.yaml', '  ✓ cases/good.html  ok', '', '1 passed, 0 failed'),
  );
  expect((await run(process.execPath, ['--test', 'cases.test.mjs'], j.root)).code).toBe(0);
  const { stdout } = await j.command('check', 'cases.extract.yaml', 'cases', '--json', '--baseline', 'b.json');
  expect(JSON.parse(stdout)).toMatchObject({ fields, findings: [], changes: { state: 'first' } });
  expect(j.asked()).toEqual([]);

  j.write('case.extract.yaml', j.read('case.extract.yaml').replace('stage:', 'step:'));
  expect((await j.command('test')).code).toBe(1);
});

test('recording again asks first, and leaves no page of the old run', async () => {
  const j = await recorded((contract) => `${contract}fixtures: ['cases/**/*.html']`);
  j.register.cases = casesUpTo(1);
  expect((await j.add()).stderr).toContain(
    'this would replace cases/good.html and cases/good.html.pages (2 files) and',
  );
  await j.add('--force');
  expect(filesIn(j.path('cases/good.html.pages'))).toEqual(['case-1.html', 'index.json']);
  expect((await j.command('test')).stdout).toContain('\n1 passed, 0 failed');
  j.register.cases = [];
  await j.add('--force');
  expect(filesIn(j.path('cases'))).toEqual(['good.cases.expected.json', 'good.html']);
});

test('a copy under another name takes the recording along', async () => {
  const j = await recorded();
  await j.command('add', 'cases.extract.yaml', 'cases/good.html', '--name', 'copy');
  expect(j.read('cases/copy.cases.expected.json')).toBe(j.read('cases/good.cases.expected.json'));
});

test('a page that cannot be downloaded leaves nothing recorded', async () => {
  const j = await job();
  j.register.edit = (html, { url }, response) => (url === '/cases/26-102' ? void response.writeHead(404).end() : html);
  const { code, stderr } = await j.command('add', 'cases.extract.yaml', j.url);
  expect([code, stderr, filesIn(j.root).length]).toEqual([
    3,
    expect.stringContaining(`${j.url}/26-102: Expected the page`),
    2,
  ]);
});

test.each([
  [
    'a lost page',
    (j) => rmSync(j.path('cases/good.html.pages/page-2.html')),
    'page-2.html is missing from the recording of good.html.',
  ],
  ['a damaged index', (j) => j.write('cases/good.html.pages/index.json', '{'), 'index.json is damaged'],
  [
    'a name that leaves the folder',
    (j) =>
      j.write(
        'cases/good.html.pages/index.json',
        j.read('cases/good.html.pages/index.json').replace('page-2.html', '../good.html'),
      ),
    '"pages" is missing or wrong',
  ],
  [
    'a link that it lacks',
    (j) => j.write('cases/good.html', j.read('cases/good.html').replace('/cases/26-106', '/other')),
    '"not-recorded"',
  ],
  ['a lost folder', (j) => rmSync(j.path('cases/good.html.pages'), { recursive: true }), '"detail": null'],
])('a recording with %s fails its test', async (_, damage, message) => {
  const j = await recorded();
  damage(j);
  expect(await j.command('test', 'cases.extract.yaml')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(message),
  });
  expect(j.asked()).toEqual([]);
  expect([(await j.add('--force')).code, (await j.command('test')).code]).toEqual([0, 0]);
});

test('sanitizing cleans every page, and links and keys stay apart', async () => {
  const j = await job();
  j.register.edit = (html, { url }) =>
    html
      .replace('</main>', `<!-- note ${url} --><p>clerk${url!.replace(/\D/g, '')}@tribunal.org</p></main>`)
      .replace(/class="id">26-(\d+)/g, 'class="id">party$1@mail.org')
      .replace(/href="(\/cases\/26-(\d+))"/g, 'href="$1?access_token=s3cr3tAbCdEfGh$2"')
      .replace(/\?page=(\d)/g, '$&&amp;access_token=s3cr3tZyXwVuTs$1');
  expect((await j.command('add', 'cases.extract.yaml', j.url, '--name', 'raw')).stderr).toContain(
    'Warning: the pages hold',
  );
  const inPlace = await j.command('add', 'cases.extract.yaml', 'cases/raw.html', '--sanitize', '--force');
  const atOnce = await j.command('add', 'cases.extract.yaml', j.url, '--sanitize');
  expect([inPlace.code, atOnce.code]).toEqual([0, 0]);
  expect(everythingIn(j.root)).not.toMatch(/s3cr3t|tribunal\.org|mail\.org|<!-- note/);
  expect((await j.command('test')).stdout).toContain('  ✓ cases/cases.html  ok\n  ✓ cases/raw.html  ok\n');
});

test('a failed detail is kept, explained, shrunk and repaired under its own contract', async () => {
  const j = await recorded();
  j.register.edit = (html) => html.replace('class="stage"', 'class="badge"');
  const { stderr } = await j.check('--save-failed', 'failed');
  const [name] = filesIn(j.path('failed'));
  expect([name, j.read(`failed/${name}`)]).toEqual([
    expect.stringMatching(/^26-107-\w{12}\.case\.html$/),
    casePage(caseNumbered(7)).replace('"stage"', '"badge"'),
  ]);
  expect(stderr).toBe(`Kept the page as failed/${name} (text/html; charset=utf-8).\n`);
  const again = await j.command('check', 'cases.extract.yaml', 'failed');
  expect(again.stdout).toMatch(
    /^✗ contract-failed .*\n {2}error missing-field: stage: [^]* at case.extract.yaml:11:3\n$/,
  );
  await j.command('add', 'cases.extract.yaml', j.url, '--name', 'redesigned');

  for (const bad of [[j.url], ['cases/redesigned.html'], [`failed/${name}`]]) {
    const explained = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', ...bad);
    expect(explained).toMatchObject({ code: 0, stdout: expect.stringContaining('+++ case.extract.yaml\n') });
    const small = await j.command('shrink', 'cases.extract.yaml', ...bad);
    expect([small.stdout.includes('class="badge"'), small.stdout.includes('Eastmere')]).toEqual([true, false]);
  }
  const { stdout } = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', j.url);
  expect((await run('patch', ['-p0'], j.root, stdout)).code).toBe(0);
  // Recording continued past the failure, so the recording has every page that the repaired contract needs.
  const repaired = await j.command('check', 'cases.extract.yaml', 'cases/redesigned.html', '--json');
  expect(idsOf(JSON.parse(repaired.stdout).fields.cases)).toBe('107 106 105 104 103 102 101');
});

test('a kept later page is checked as a later page, so its three records do not fail the count', async () => {
  const j = await recorded();
  j.register.edit = (html, { url }) => (url === '/cases?page=3' ? html.replace('class="id"', 'class="number"') : html);
  await j.check('--save-failed', 'failed');
  const [name] = filesIn(j.path('failed'));
  expect(name).toMatch(/^cases-\w{12}\.page-3\.html$/);
  const { stdout } = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', `failed/${name}`, '--json');
  expect(JSON.parse(stdout).candidates[0].rules.map(({ rule }) => rule)).toEqual(['fields.cases.fields.id']);
  const { stderr } = await j.command('shrink', 'cases.extract.yaml', `failed/${name}`, '--out', 'small.html');
  expect(stderr).toContain('html-contract add cases.extract.yaml small.html --page-number 3\n');
  await j.command('add', 'cases.extract.yaml', 'small.html', '--page-number', '3');
  expect(JSON.parse(j.read('cases/small.cases.expected.json'))).toMatchObject({
    errors: ['missing-field'],
    pageNumber: 3,
  });
});

test.each([String, withoutCount])('a renamed next link is repaired', async (change) => {
  const j = await recorded(change);
  j.register.edit = (html) => html.replace('rel="next"', 'class="pager-next"');
  const { code, stdout } = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', j.url);
  expect([code, stdout]).toEqual([0, expect.stringContaining("\n+next: 'a[rel=next], .pager-next'\n")]);
  await run('patch', ['-p0'], j.root, stdout);
  expect([(await j.check()).fields.cases.length, (await j.command('test')).code]).toEqual([7, 0]);
});

test('a next link without an identifying name is a candidate, and not certain', async () => {
  const j = await recorded();
  j.register.edit = (html) => html.replace('rel="next"', 'class="nx"');
  const { code, stdout } = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', j.url, '--json');
  const [{ certain, edits }] = JSON.parse(stdout).candidates;
  expect([code, certain, edits.map(({ text }) => text).join()]).toEqual([1, false, "'a[rel=next], nav .nx'"]);
});

test('a failure that involves several pages is not reported as passing', async () => {
  const j = await recorded();
  j.register.edit = (html, { url }) => (url === '/cases?page=2' ? html.replace(/<nav.*nav>/, '') : html);
  const explained = await j.command('explain', 'cases.extract.yaml', 'cases/good.html', j.url);
  expect([explained.code, explained.stdout]).toEqual([
    1,
    expect.stringContaining('but found 6 on 2 pages. "next" finds no link on this one.'),
  ]);
  expect(await j.command('shrink', 'cases.extract.yaml', j.url)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No page fails by itself'),
  });
});
