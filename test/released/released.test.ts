// Tests that files made with each earlier release still work. That release wrote the versioned folders, so never edit
// them.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { htmlContract, PROJECT, run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

/** Copies the files that a release wrote, and installs the current build beside them. */
function projectOf(release: string) {
  const folder = workspace();
  cpSync(join(__dirname, release), folder.root, { recursive: true });
  mkdirSync(folder.path('node_modules'));
  symlinkSync(PROJECT, folder.path('node_modules/html-contract'), 'junction');
  return folder;
}

describe('made with 0.1.0 (commit 8c7624d)', () => {
  const userProject = () => projectOf('0.1.0');

  test('the contracts meet their expectations, which an update leaves as they are', async () => {
    expect(await htmlContract(userProject().root, ['test', '--update'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n3 passed, 0 failed\n$/),
    });
  });

  test('the generated tests pass', async () => {
    const args = ['--test', '--test-reporter=tap', 'shop.test.mjs', 'notice.test.mjs'];
    expect(await run(process.execPath, args, userProject().root)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('# pass 3\n'),
    });
  });

  test.each([
    ['shop', 'shop/spring.html'],
    ['notice', 'notices/week.htm'],
  ])('the baseline of %s finds its page unchanged', async (name, page) => {
    const flags = ['--now', '2026-03-05', '--baseline', `${name}.baseline.json`, '--json'];
    const { code, stdout } = await htmlContract(userProject().root, ['check', `${name}.extract.yaml`, page, ...flags]);
    expect([code, JSON.parse(stdout).changes]).toMatchObject([
      0,
      { state: 'unchanged', since: '2026-03-04T03:00:00.000Z' },
    ]);
  });

  test('a program gets every key and value that it got', async () => {
    const { root, read } = userProject();
    const { url } = await site(serve(read('later.html')));
    const { stdout, stderr } = await run(process.execPath, ['program.mjs', url], root);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toMatchObject(JSON.parse(read('program.output.json')));
  });
});

// site.json contains the site on four days. The release recorded `first` and ran on it, which produced state-first/.
// Its runs on `changed` and `broken` produced the stored hook inputs and state/. Then its sample program ran on
// `later`.
describe('made with 0.2.0 (commit 75374dd)', () => {
  const stored = (name: string) => readFileSync(join(__dirname, '0.2.0', name), 'utf8');
  const linesOf = (text: string) => text.match(/.+/g)!.map((line) => JSON.parse(line));
  const DAYS = JSON.parse(stored('site.json'));

  /** The test server acts as a proxy, so the stored URLs work whichever port it listens on. */
  async function userProject(day: string) {
    const folder = projectOf('0.2.0');
    const { url, requests } = await site((request, response) => {
      const page = DAYS[day][request.url!.replace('http://tribunal.test', '')];
      serve(page ?? 'Not found', page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })(request, response);
    });
    const env = { http_proxy: url, no_proxy: undefined, NO_PROXY: undefined, KEY: 'tribunal-reader-7731' };
    const command = (...args: string[]) => htmlContract(folder.root, args, '', env);
    return {
      ...folder,
      requests,
      command,
      node: (...args: string[]) => run(process.execPath, args, folder.root, '', env),
      job: (date: string, ...flags: string[]) =>
        command('run', 'jobs', '--state', 'state', '--env', 'KEY', '--now', `${date}T03:00:00Z`, ...flags),
    };
  }

  /** Wording and versions may change, so only the types of these keys are compared. */
  const FREE = new Set(['message', 'report', 'title', 'evidence', 'version', 'runtime']);
  const promisedBy = (text: string) =>
    text
      .match(/.+/g)!
      .map((line) => JSON.parse(line, (key, value) => (FREE.has(key) ? expect.any(value.constructor) : value)));

  test('the recording replays without a download, and an update leaves its expectation as it is', async () => {
    const { command, read, requests } = await userProject('later');
    expect(await command('test', 'jobs/cases.extract.yaml')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n1 passed, 0 failed\n$/),
    });
    const { stdout } = await command('check', 'jobs/cases.extract.yaml', 'jobs/cases/good.html', '--json');
    const { status, findings, fields } = JSON.parse(stdout);
    expect([status, findings]).toEqual(['ok', []]);
    expect(fields).toEqual(JSON.parse(stored('state-first/jobs/cases.baseline.json')).fields);
    expect(fields.cases.map(({ detail }) => detail && detail.stage)).toEqual(['Filed', 'Listed', null]);
    expect((await command('test', 'jobs/cases.extract.yaml', '--update')).code).toBe(0);
    expect(read('jobs/cases/good.cases.expected.json')).toBe(stored('jobs/cases/good.cases.expected.json'));
    expect(requests).toEqual([]);
  });

  test('the generated test passes', async () => {
    const { node } = await userProject('later');
    expect(await node('--test', '--test-reporter=tap', 'jobs/cases.test.mjs')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('# pass 1\n'),
    });
  });

  test('a run on the state folder finds the same pages unchanged', async () => {
    const { code, stdout } = await (await userProject('changed')).job('2026-03-07', '--json');
    const unchanged = { findings: [], changes: { state: 'unchanged', since: '2026-03-05T03:00:00.000Z' } };
    expect([code, linesOf(stdout)]).toMatchObject([0, [unchanged, unchanged]]);
  });

  test('a run on the state folder reports exactly the change since, once, and keeps the failed page', async () => {
    const { job, read } = await userProject('later');
    const { code, stdout } = await job('2026-03-07', '--json');
    const record = (number: number, stage: string, amount: number) => ({
      id: `26-10${number}`,
      link: `http://tribunal.test/cases/26-10${number}`,
      filed: `2026-03-0${number}`,
      detail: { stage, fee: { amount, currency: 'GBP' } },
    });
    const [cases, hours, ...others] = linesOf(stdout);
    expect([code, cases.findings, hours.findings, others]).toEqual([0, [], [], []]);
    const changed = { state: 'changed', since: '2026-03-05T03:00:00.000Z', records: {}, values: {} };
    expect(cases.changes).toEqual({
      ...changed,
      records: {
        cases: {
          added: [record(5, 'Filed', 60)],
          changed: [{ key: { id: '26-104' }, before: record(4, 'Filed', 75), after: record(4, 'Decided', 75) }],
          removed: [record(2, 'Listed', 1250.5)],
        },
      },
    });
    expect(hours.changes).toEqual({
      ...changed,
      lines: { added: ['Monday to Friday: 10 to 4'], removed: ['Monday to Friday: 9 to 4'] },
      diff: ['  Opening hours', '- Monday to Friday: 9 to 4', '+ Monday to Friday: 10 to 4'],
    });
    const again = linesOf((await job('2026-03-08', '--json')).stdout);
    expect(again.map(({ changes }) => changes.state)).toEqual(['unchanged', 'unchanged']);
    const { kept } = JSON.parse(stored('on-failure.jsonl'));
    expect(read(kept)).toBe(stored(kept));
  });

  test('--on-change gets every key and value that it got', async () => {
    const { job, path, read } = await userProject('changed');
    cpSync(path('state-first'), path('state'), { recursive: true });
    expect((await job('2026-03-05', '--on-change', 'cat >> input.jsonl')).code).toBe(0);
    expect(linesOf(read('input.jsonl'))).toMatchObject(promisedBy(stored('on-change.jsonl')));
  });

  test('--on-failure gets every key and value that it got', async () => {
    const { job, read } = await userProject('broken');
    expect((await job('2026-03-06', '--on-failure', 'cat >> input.jsonl')).code).toBe(1);
    // The only intended difference is that a run now continues after a failed detail page, and so reads more pages.
    const [promised] = promisedBy(stored('on-failure.jsonl'));
    promised.meta.pages = 6;
    promised.partial.fields.cases[2].detail = { stage: 'Listed', fee: { amount: 1250.5, currency: 'GBP' } };
    expect(linesOf(read('input.jsonl'))).toMatchObject([promised]);
  });

  test("the manual's program prints what it printed", async () => {
    const { node, write } = await userProject('later');
    write('cases.baseline.json', stored('state/jobs/cases.baseline.json'));
    expect(await node('program.mjs')).toEqual({ code: 0, stdout: stored('program.output.txt'), stderr: '' });
  });
});
