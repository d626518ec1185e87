import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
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
  expect(readdirSync(runner.root)).toEqual(['html-contract.cjs']);
  runner.write('releases.extract.yaml', RELEASES_CONTRACT);
  let today = WEEK[0];
  const { url, requests } = await site((request, response) => today.reply(request, response));
  const job = `html-contract.cjs check releases.extract.yaml ${url}/releases --json --baseline last.json --save-failed failed`;
  const versions = (records) => records.map(({ version }) => version);

  for (today of WEEK) {
    const args = [...job.split(' '), '--now', `2026-03-${today.day}T03:00Z`];
    const { code, stdout } = await run(process.execPath, args, runner.root, undefined, { NODE_PATH: '' });
    const { status, retryable, changes } = JSON.parse(stdout);
    const news = changes ? [changes.state, versions(changes.records.releases.added)] : [];
    expect([code, status, ...news], `March ${today.day}`).toEqual(today.outcome);
    const attempts = requests.splice(0).length;
    expect([retryable, attempts]).toEqual(status === 'transport-failed' ? [true, 3] : [false, 1]);
    const { since, fields } = JSON.parse(runner.read('last.json'));
    expect(`${since.slice(8, 10)}: ${versions(fields.releases).join(' ')}`).toBe(today.kept);
  }
  const failed = readdirSync(runner.path('failed')).map((name) => runner.read(`failed/${name}`));
  expect(failed.toSorted()).toEqual(['Down', BOT_CHECK, REDESIGN].toSorted());
});
