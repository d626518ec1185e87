// Tests `run`, and its guarantee that a change is announced before the baseline is updated.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check, checkUrl, compare, loadContract, parseContract } from '../../library/library';
import { COMMAND, htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { casesUpTo } from '../support/tribunal';
import { workspace } from '../support/workspace';
import { idsOf, job, jsonLines, nonCacheFilesIn } from './jobs';
import { codesOf, isLinux, lines, NOW, project } from './samples';

const RECORD = 'cat >> announced';
const announcedIn = ({ path, read }) =>
  existsSync(path('announced'))
    ? jsonLines(read('announced')).map(({ changes }) => idsOf(changes.records.cases.added))
    : [];

test('each contract with a url is checked against its own baseline, whatever the others do', async () => {
  const { url, requests } = await site((request, response) =>
    serve('<h1>Hello</h1>', request.url === '/down' ? 404 : 200)(request, response),
  );
  const at = (path: string, rest = '') => `version: 1\nurl: ${url}${path}\n${rest}`;
  const j = await job(String, {
    'a/news.extract.yaml': at('/down'),
    'b/news.extract.yaml': at('/shared'),
    'b/other.extract.yaml': at('/shared', 'require: [{ text: Goodbye }]'),
    'b/secret.extract.yaml': at('/', "request: { headers: { A: '${A}' } }"),
    'broken.extract.yaml': 'version: 2',
    'offline.extract.yaml': 'version: 1',
  });
  j.write('case.extract.yaml', `${j.read('case.extract.yaml')}url: ${url}/followed`);
  const { code, results, stderr } = await j.run('--on-failure', 'cat >> failures');
  const outcomes = results.map((result) => `${result.contract} ${result.status} ${codesOf(result).join()}`);
  expect([code, outcomes]).toEqual([
    3,
    [
      'a/news.extract.yaml transport-failed http-status',
      'b/news.extract.yaml ok ',
      'b/other.extract.yaml contract-failed missing-text',
      'b/secret.extract.yaml not-run cannot-run',
      'broken.extract.yaml not-run invalid-contract',
      'cases.extract.yaml ok ',
    ],
  ]);
  expect(stderr).toBe(
    lines('Left out 1 contract without a "url": offline.extract.yaml', '6 contracts: 4 failed, 2 new'),
  );
  expect(jsonLines(j.read('failures'))).toEqual(results.filter(({ status }) => status !== 'ok'));
  expect(requests.map((request) => request.url)).toEqual(['/down', '/shared']);
  expect(nonCacheFilesIn(j.path('state')).map((name) => name.replace(/-\w{12}/, ''))).toEqual([
    'a/news.failure.json',
    'b/news.baseline.json',
    'b/other.failure.json',
    'b/secret.failure.json',
    'broken.failure.json',
    'cases.baseline.json',
    'failed/a/news/down.html',
    'failed/a/news/down.html.kept.json',
    'failed/b/other/shared.html',
    'failed/b/other/shared.html.kept.json',
  ]);
  // Running a single contract from another folder uses the same baseline.
  const again = await htmlContract(j.path('b'), ['run', 'news.extract.yaml', '--state', '../state', '--now', NOW]);
  expect(again).toEqual({
    code: 0,
    stdout: lines('✓ news.extract.yaml  unchanged', '', '1 contract: 1 unchanged'),
    stderr: '',
  });
});

test.runIf(isLinux)('a run that another has overtaken does not go by the older page that it has', async () => {
  let version = 0;
  const { url } = await site((request, response) => serve(`Version ${++version}`)(request, response));
  const j = await job(() => `version: 1\nurl: ${url}`, { 'later.extract.yaml': `version: 1\nurl: ${url}` });
  await j.run();
  // While the first contract's change is being announced, another run checks the second contract.
  const overtake = `grep -q '"contract":"cases' && '${process.execPath}' '${COMMAND}' run later.extract.yaml --state state; true`;
  const { results } = await j.run('--on-change', overtake);
  expect(results.map(({ changes }) => changes.diff)).toEqual([
    ['- Version 1', '+ Version 2'],
    ['- Version 3', '+ Version 4'],
  ]);
});

test('contracts that search differently share neither a session nor its pages', async () => {
  const { url } = await site((request, response) => {
    const query = request.url!.split('=')[1];
    serve(
      query ? '<a href=/more>on</a>' : request.headers.cookie!,
      200,
      query ? { 'set-cookie': `q=${query}` } : {},
    )(request, response);
  });
  const j = await job(() => `version: 1\nurl: ${url}/?q=a\nnext: a`, {
    'other.extract.yaml': `version: 1\nurl: ${url}/?q=b\nnext: a`,
  });
  expect((await j.run()).results.map(({ text }) => text)).toEqual(['on\nq=a', 'on\nq=b']);
});

test.each([
  ['run', "error: required option '--state <folder>' not specified"],
  ['run --state s', 'No contract (*.extract.yaml) with a "url" was found, so nothing was checked.'],
  ['run --state s --delay soon', '"delay" must be a number of seconds from 0 to 3600.'],
  ['run --state s --on-change=', '--on-change, --on-failure and --on-recovery need a command.'],
  ['run --state s --concurrency 0', '--concurrency takes a whole number from 1.'],
  ['run --state s --alarm-after 1.5', '--alarm-after takes a whole number from 1.'],
  ['run --state s --hook-timeout=', '--hook-timeout takes a number of seconds above 0 and up to 86400.'],
  [
    'check news.extract.yaml good.html --on-recovery true',
    '--on-recovery and --alarm-after need --baseline, beside which a failure is remembered.',
  ],
  ['status --state s', 'Cannot read the state folder s: no such file or directory.'],
  ['status --state .', '. holds no job. Name the folder that "html-contract run" has as --state.'],
  ['check news.extract.yaml good.html --on-change true', '--on-change needs --baseline, to tell what has changed.'],
  [
    'check news.extract.yaml b.extract.yaml http://127.0.0.1:1/',
    '"check" takes one contract, and then pages. For several contracts, give each its "url", and use: html-contract run CONTRACT... --state FOLDER',
  ],
])('the wrong call "%s" exits with 2', async (call, message) => {
  expect(await project().command(...call.split(' '))).toEqual({ code: 2, stdout: '', stderr: `${message}\n` });
});

test('the summary and the report say what changed, record by record', async () => {
  const j = await job();
  const run = (...args: string[]) =>
    j.command('run', '--state', 'state', '--now', NOW, '--report', 'report.md', ...args);
  await run();
  expect(await run('--quiet')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(j.read('report.md')).toBe(lines('# html-contract report', '', '1 contract: 1 unchanged.'));
  j.register.cases = casesUpTo(8).map((each) => ({ ...each, stage: each.id === '26-102' ? 'Decided' : each.stage }));
  j.register.cases[0]!.title = '``` @all [a](b) &lt;img src=x>';
  const { stdout } = await run();
  expect(stdout).toMatch(
    /^● cases.extract.yaml {2}1 record added, 1 record changed\n {2}Changed since 2026-03-04T09:00:00.000Z:\n {4}\+ cases {2}id: "26-108", /,
  );
  expect(stdout).toContain(
    '\n    ~ cases  id: "26-102", detail.stage: "Listed" → "Decided"\n\n1 contract: 1 changed\n',
  );
  expect(j.read('report.md').replaceAll(j.origin, '')).toBe(
    lines(
      '# html-contract report',
      '',
      '1 contract: 1 changed.',
      '',
      '## `cases.extract.yaml`: 1 record added, 1 record changed',
      '',
      'From `/cases`, since `2026-03-04T09:00:00.000Z`.',
      '',
      '````diff',
      '+ cases',
      '+   id: "26-108"',
      '+   title: "``` @all [a](b) <img src=x>"',
      '+   filed: "2026-02-09"',
      '+   views: 104',
      '+   link: "/cases/26-108"',
      '+   detail.stage: "Listed"',
      '+   detail.hearing: "2026-04-09"',
      '+   detail.member: "Panel C"',
      '+   detail.documents: ["/files/26-108/application.pdf"]',
      '~ cases',
      '~   id: "26-102"',
      '~   detail.stage: "Listed" → "Decided"',
      '````',
    ),
  );
  j.write('report.md', 'My notes');
  expect([(await run()).code, j.read('report.md')]).toEqual([2, 'My notes']);
});

test('a contract that loses its url does not drop out unseen', async () => {
  const j = await job();
  await j.run();
  j.write('cases.extract.yaml', j.read('cases.extract.yaml').replace(/^url:.*/m, ''));
  expect(await j.run('--quiet')).toMatchObject({
    code: 2,
    results: [{ contract: 'cases.extract.yaml', status: 'not-run' }],
  });
});

test.runIf(isLinux)('a report cannot go to a device', async () => {
  expect(await (await job()).run('--report', '/dev/null')).toMatchObject({
    code: 2,
    results: [{ status: 'ok' }],
    stderr: expect.stringContaining('\nCannot write /dev/null: it is not a regular file. The jobs were checked'),
  });
});

test("a failure's report has its cause and the best repair", async () => {
  const j = await job();
  const report = async () => (await j.command('run', '--state', 'state', '--format', 'markdown')).stdout;
  const redesign = (html: string) => html.replace('class="stage"', 'class="badge"');
  j.register.edit = redesign;
  expect(await report()).toContain('No repair: `There is no passing fixture to compare with.');
  j.register.edit = undefined;
  await j.command('add', 'cases.extract.yaml', j.url);
  j.register.edit = redesign;
  const text = await report();
  for (const part of [
    '# html-contract report\n\n## `cases.extract.yaml`: failed, contract-failed\n',
    `error missing-field: cases[0].detail: stage: expected a value, but ".stage" matches nothing.\n  at ${j.url}/26-107:9:5\n`,
    '\nThe page is kept as `state/failed/cases/26-107-',
    '\n### Repair, certain\n',
    '\n+  stage: { select: [.badge, .stage], oneOf: [Filed, Listed, Decided] }\n',
    '```\n\n1 contract: 1 failed.\n',
  ])
    expect(text).toContain(part);
});

describe.each([
  ['run', () => ['run', '--state', 'state']],
  ['check', (url: string) => ['check', 'cases.extract.yaml', url, '--baseline', 'state/cases.baseline.json']],
])('%s', (_, callFor) => {
  async function changed() {
    const j = await job();
    const call = (...args: string[]) => j.command(...callFor(j.url), ...args);
    await call('--on-change', RECORD);
    j.register.cases = casesUpTo(9);
    return { ...j, call, baseline: j.read('state/cases.baseline.json') };
  }

  test('a change stays until its command has succeeded, and page text is only on its input', async () => {
    const j = await changed();
    j.register.cases[0]!.title = '$(touch hit) `touch hit`; touch hit';
    const failed = await j.call('--json', '--on-change', 'echo sending; exit 3', '--on-failure', 'cat > failure');
    expect([failed.code, failed.stderr.split('\n')[0], j.read('state/cases.baseline.json')]).toEqual([
      9,
      'sending',
      j.baseline,
    ]);
    const report = expect.stringMatching(/^## `cases.extract.yaml`: 2 records added, but not announced\n/);
    expect(JSON.parse(j.read('failure'))).toEqual({
      ...JSON.parse(failed.stdout),
      contract: 'cases.extract.yaml',
      report,
    });
    expect(JSON.parse(failed.stdout).findings).toEqual([
      {
        code: 'on-change-failed',
        severity: 'error',
        message:
          'The --on-change command exited with 3. The baseline was not saved, so the next run reports these changes again.',
      },
    ]);
    for (const _ of [1, 2]) expect((await j.call('--on-change', RECORD, '--on-failure', 'touch hit')).code).toBe(0);
    expect([announcedIn(j), existsSync(j.path('hit'))]).toEqual([['109 108'], false]);
  });

  test('a damaged baseline reaches the failure command, whose own failure changes no exit code', async () => {
    const j = await changed();
    j.write('state/cases.baseline.json', j.baseline.slice(0, 99));
    const { code, stderr } = await j.call('--on-failure', 'cat > failure; exit 5');
    expect([code, JSON.parse(j.read('failure')).status]).toEqual([2, 'not-run']);
    expect(stderr).toContain('The --on-failure command exited with 5.');
  });

  test.runIf(isLinux)('a run that is told to end takes its command along', async () => {
    const j = await changed();
    // The hook keeps the output pipe open, so this call waits for as long as the hook lives.
    const { code } = await j.call('--on-change', `kill $PPID; sleep 2; ${RECORD}`);
    expect([code, existsSync(j.path('announced'))]).toEqual([null, false]);
  });

  test('runs at once announce a change once', async () => {
    const j = await changed();
    const runs = await Promise.all([1, 2, 3].map(() => j.call('--on-change', `sleep 1; ${RECORD}`)));
    expect([runs.map(({ code }) => code), announcedIn(j)]).toEqual([[0, 0, 0], ['109 108']]);
    expect(nonCacheFilesIn(j.path('state'))).toEqual(['cases.baseline.json']);
  });

  test.runIf(isLinux).each(['/cases', '/cases?page=2', '/cases/26-103', 'the command'])(
    'a kill during %s loses nothing',
    async (moment) => {
      const j = await changed();
      // `exec` keeps the shell from forking, so $PPID is the run's process.
      const child = spawn(process.execPath, [COMMAND, ...callFor(j.url), '--on-change', 'exec kill -9 $PPID'], {
        cwd: j.root,
        stdio: 'ignore',
      });
      j.register.edit = (html, { url }) => (url === moment ? void child.kill('SIGKILL') : html);
      expect([await once(child, 'exit'), j.read('state/cases.baseline.json')]).toEqual([[null, 'SIGKILL'], j.baseline]);
      j.register.edit = undefined;
      expect((await j.call('--on-change', RECORD)).code).toBe(0);
      expect([announcedIn(j), nonCacheFilesIn(j.path('state'))]).toEqual([['109 108'], ['cases.baseline.json']]);
    },
  );
});

describe('the library', () => {
  test('saves the baseline only after onChange has succeeded, and calls it once for calls at once', async () => {
    const j = await job();
    const contract = loadContract(j.path('cases.extract.yaml'));
    const announced: string[] = [];
    const call = (onChange) => checkUrl(j.url, contract, { baseline: j.path('b.json'), onChange });
    const announce = async ({ changes, fields }) => {
      announced.push(idsOf(changes.records.cases.added));
      fields.cases.length = 0;
    };
    await call(announce);
    j.register.cases = casesUpTo(8);
    await expect(call(() => Promise.reject(new Error('No mail')))).rejects.toThrow('No mail');
    const results = await Promise.all([call(announce), call(announce)]);
    expect([announced, results.map(({ changes }) => changes!.state).toSorted()]).toEqual([
      ['108'],
      ['changed', 'unchanged'],
    ]);
  });

  test('does the same for a page that the caller has downloaded', async () => {
    const baseline = workspace().path('b.json');
    const contract = parseContract('version: 1');
    const call = (page: string, onChange?) => compare(check(page, contract), contract, { baseline, onChange });
    await call('One');
    await expect(call('Two', () => Promise.reject(new Error('No mail')))).rejects.toThrow('No mail');
    expect([(await call('Two')).changes!.diff, (await call('Two')).changes!.state]).toEqual([
      ['- One', '+ Two'],
      'unchanged',
    ]);
    expect(() => check('One', contract, { baseline, onChange() {} } as any)).toThrow('Give its result to compare()');
  });
});

describe('drift.watch', () => {
  const FIELDS = `fields:
  clock: time
  shop: { fields: { name: h1, motto: h2 } }
  items: { each: li, key: id, fields: { id: b, price: i, views: u } }
  tags: { each: p, fields: { name: em, uses: q } }`;
  const PAGE =
    '<time>t1</time><h1>n1</h1><h2>m1</h2><ul><li><b>id1</b><i>p1</i><u>v1</u></li></ul><p><em>a1</em><q>u1</q></p>';

  test.each([
    ['[items.price]', 't1 n1 v1 a1', []],
    ['[items.price]', 'p1 v1', ['items changed']],
    ['[items.price]', 'id1', ['items added', 'items removed']],
    ['items', 'v1', ['items changed']],
    ['[tags.name]', 'u1 id1', []],
    ['[tags.name]', 'a1', ['tags added', 'tags removed']],
    ['[shop.name]', 'm1 id1', []],
    ['[shop.name, clock]', 'n1 t1', ['clock', 'shop']],
  ])('under %s, new %s gives %j', (watch, words, expected) => {
    const { path, read } = workspace();
    const contract = parseContract(`version: 1\n${FIELDS}\ndrift: { watch: ${watch} }`);
    const changesOn = (page: string, now: string) => check(page, contract, { baseline: path('b.json'), now }).changes!;
    changesOn(PAGE, '2026-01-01');
    const before = read('b.json');
    const { state, values, records } = changesOn(
      words.split(' ').reduce((page, word) => page.replace(word, word.replace('1', '2')), PAGE),
      '2026-01-02',
    );
    const found = Object.entries(records).flatMap(([name, list]) =>
      Object.entries(list).flatMap(([kind, all]) => (all[0] ? `${name} ${kind}` : [])),
    );
    expect([...Object.keys(values), ...found]).toEqual(expected);
    expect([state, read('b.json') === before]).toEqual(expected[0] ? ['changed', false] : ['unchanged', true]);
  });

  test('reaches into a followed contract, whose edit the baseline notices', async () => {
    const j = await job((contract) => contract.replace('cases.title, cases.detail', 'cases.detail.stage'));
    await j.run();
    j.register.cases[0]!.member = 'Panel D';
    j.write('case.extract.yaml', `${j.read('case.extract.yaml')}# edited`);
    const [result] = (await j.run()).results;
    expect([result.changes.state, codesOf(result)]).toEqual(['unchanged', ['contract-changed']]);
    j.write('case.extract.yaml', j.read('case.extract.yaml').replace('stage:', 'stages:'));
    expect((await j.run()).results[0].findings[0].message).toContain(
      '"stage" is not a field of "detail". Did you mean "stages"?',
    );
  });
});
