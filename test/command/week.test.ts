import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { casesUpTo } from '../support/tribunal';
import { filesIn, idsOf, job, jsonLines } from './jobs';
import { BOT_CHECK, project, RELEASES_CONTRACT, releasesPage } from './samples';

const REDESIGN = releasesPage('1.3', '1.2', '1.1', '1.0').replaceAll('class="release"', 'class="card"');

const WEEK = [
  { day: '02', reply: serve(releasesPage('1.1', '1.0')), outcome: [0, 'ok', 'first', []], kept: '02: 1.1 1.0' },
  { day: '03', reply: serve(releasesPage('1.1', '1.0')), outcome: [0, 'ok', 'unchanged', []], kept: '02: 1.1 1.0' },
  {
    day: '04',
    reply: serve(releasesPage('1.2', '1.1', '1.0')),
    outcome: [0, 'ok', 'changed', ['1.2']],
    kept: '04: 1.2 1.1 1.0',
  },
  {
    day: '05',
    reply: serve('Down', 503, { 'retry-after': '0' }),
    outcome: [3, 'transport-failed'],
    kept: '04: 1.2 1.1 1.0',
  },
  { day: '06', reply: serve(BOT_CHECK), outcome: [7, 'error-page'], kept: '04: 1.2 1.1 1.0' },
  { day: '07', reply: serve(REDESIGN), outcome: [1, 'contract-failed'], kept: '04: 1.2 1.1 1.0' },
  {
    day: '08',
    reply: serve(releasesPage('1.3', '1.2', '1.1', '1.0')),
    outcome: [0, 'ok', 'changed', ['1.3']],
    kept: '08: 1.3 1.2 1.1 1.0',
  },
];

test('a week of runs through the exported file, in a folder with nothing else', async () => {
  const runner = workspace();
  await project().command('export', 'runtime', 'news.extract.yaml', '--out', runner.root);
  expect(readdirSync(runner.root)).toEqual(['html-contract.cjs', 'html-contract.d.cts']);
  runner.write('releases.extract.yaml', RELEASES_CONTRACT);
  let today = WEEK[0];
  const { url, requests } = await site((request, response) => today.reply(request, response));
  const call = `html-contract.cjs check releases.extract.yaml ${url}/releases --json --baseline last.json --save-failed failed`;
  const versions = (records) => records.map(({ version }) => version);

  for (today of WEEK) {
    const args = [...call.split(' '), '--now', `2026-03-${today.day}T03:00Z`];
    const { code, stdout } = await run(process.execPath, args, runner.root, undefined, { NODE_PATH: '' });
    const { status, retryable, changes } = JSON.parse(stdout);
    const news = changes ? [changes.state, versions(changes.records.releases.added)] : [];
    expect([code, status, ...news], `March ${today.day}`).toEqual(today.outcome);
    const attempts = requests.splice(0).length;
    expect([retryable, attempts]).toEqual(status === 'transport-failed' ? [true, 3] : [false, 1]);
    const { since, fields } = JSON.parse(runner.read('last.json'));
    expect(`${since.slice(8, 10)}: ${versions(fields.releases).join(' ')}`).toBe(today.kept);
  }
  const failed = readdirSync(runner.path('failed'))
    .filter((name) => name.endsWith('.html'))
    .map((name) => runner.read(`failed/${name}`));
  expect(failed.toSorted()).toEqual(['Down', BOT_CHECK, REDESIGN].toSorted());
});

test('a week of the sample "cases" announces each change once, whatever goes wrong', async () => {
  const j = await job();
  await j.command('export', 'runtime');
  await j.command('add', 'cases.extract.yaml', j.url);
  const { register } = j;
  const night = async (day: string, notify = 'cat >> announced') => {
    for (const each of register.cases) each.views += 11;
    const hooks = ['--on-change', notify, '--on-failure', 'cat >> failures'];
    const args = ['html-contract.cjs', 'run', '--state', 'state', '--json', '--now', `2026-03-${day}T03:00Z`, ...hooks];
    const { code, stdout } = await run(process.execPath, args, j.root, undefined, { NODE_PATH: '' });
    const result = JSON.parse(stdout);
    const { since } = JSON.parse(j.read('state/cases.baseline.json'));
    return { result, summary: [code, result.findings[0]?.code ?? result.changes.state, since.slice(8, 10)] };
  };

  expect((await night('02')).summary).toEqual([0, 'first', '02']);
  expect((await night('03')).summary).toEqual([0, 'unchanged', '02']);
  register.cases = casesUpTo(9);
  expect((await night('04', 'exit 1')).summary).toEqual([9, 'on-change-failed', '02']);
  register.edit = (html, { url }, response) =>
    url === '/cases/26-103' ? void response.writeHead(503, { 'retry-after': '0' }).end('Down') : html;
  // Changes in the list are announced even though a detail page fails.
  expect((await night('05')).summary).toEqual([3, 'http-status', '05']);
  register.edit = undefined;
  expect((await night('06')).summary).toEqual([0, 'unchanged', '05']);
  register.edit = (html) => html.replace('rel="next"', 'class="next"');
  register.cases[5]!.stage = 'Decided';
  register.cases.pop();
  const { result, summary } = await night('07');
  expect(summary).toEqual([1, 'missing-next', '05']);
  await run('patch', ['-p0'], j.root, `${result.candidate.diff}\n`);
  expect((await night('08')).summary).toEqual([0, 'contract-changed', '08']);

  const announced = jsonLines(j.read('announced')).map(({ changes }) => {
    const { added, changed, removed } = changes.records.cases;
    return [idsOf(added), idsOf(changed.map(({ key }) => key)), idsOf(removed)];
  });
  expect(announced).toEqual([
    ['109 108', '', ''],
    ['', '104', '101'],
  ]);
  expect(jsonLines(j.read('failures')).map(({ findings }) => findings[0].code)).toEqual([
    'on-change-failed',
    'http-status',
    'missing-next',
  ]);
  expect(filesIn(j.path('state/failed/cases')).map((name) => name.replace(/-\w{12}/, ''))).toEqual([
    '26-103.case.html',
    '26-103.case.html.kept.json',
    'cases.page-1.html',
    'cases.page-1.html.kept.json',
  ]);
  expect((await j.command('test')).code).toBe(0);
});
