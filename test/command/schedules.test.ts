// The manual's examples for cron and GitHub Actions.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { PROJECT, run } from '../support/command';
import { isAvailable } from '../support/tools';
import { casesUpTo } from '../support/tribunal';
import { job } from './jobs';
import { isLinux } from './samples';

const ACTIONLINT = process.env.HTML_CONTRACT_ACTIONLINT ?? which.sync('actionlint', { nothrow: true });
const MANUAL = readFileSync(join(PROJECT, 'docs/jobs.md'), 'utf8');
const exampleUnder = (heading: string) =>
  /```\w+\n(.*?)```/s.exec(MANUAL.slice(MANUAL.indexOf(`\n## ${heading}\n`)))![1]!;
const WORKFLOW = exampleUnder('GitHub Actions');

test.runIf(isLinux)("the crontab's command prints only news and warnings", async () => {
  const j = await job();
  await j.command('export', 'runtime');
  const night = async () =>
    (await run('sh', ['-c', /&& (.*)/.exec(exampleUnder('cron'))![1]!], j.root)).stdout.split('\n')[0];
  expect([await night(), await night()]).toEqual(['✓ cases.extract.yaml  first run, with nothing to compare', '']);
  j.register.cases = casesUpTo(8);
  expect(await night()).toBe('● cases.extract.yaml  1 record added');
  j.write('case.extract.yaml', j.read('case.extract.yaml').replace('select: .stage', 'select: [.badge, .stage]'));
  // The edit warns once, and the alternative each night.
  expect([await night(), await night()]).toEqual(Array(2).fill('✓ cases.extract.yaml  unchanged'));
});

test.runIf(isAvailable(ACTIONLINT, 'The check of the workflow', 'actionlint on PATH'))(
  'actionlint accepts the workflow',
  async () => {
    expect(await run(ACTIONLINT!, ['-'], PROJECT, WORKFLOW)).toEqual({ code: 0, stdout: '', stderr: '' });
  },
);

test.runIf(isLinux)(
  "the workflow's steps write the summary, and commit the baselines without the failed pages",
  async () => {
    const j = await job();
    await j.command('add', 'cases.extract.yaml', j.url);
    j.write('gone.extract.yaml', `version: 1\nurl: ${j.origin}/gone`);
    j.write('gone/a.html', 'A');
    await j.command('test', '--update');
    const shell = (script: string) =>
      run('bash', ['-ec', script], j.root, '', { SITE_TOKEN: 'hunter2', GITHUB_STEP_SUMMARY: 'summary' });
    await shell(
      'git init -q; git init -q --bare remote; git remote add origin remote; git config push.default current',
    );
    const codes: unknown[] = [];
    for (const step of parse(WORKFLOW).jobs.watch.steps) if (step.run) codes.push((await shell(step.run)).code);
    expect([codes, (await shell('git ls-files')).stdout]).toEqual([[0, 3, 0], 'state/cases.baseline.json\n']);
    expect(j.read('summary')).toContain('## `gone.extract.yaml`: failed, transport-failed\n');
  },
);
