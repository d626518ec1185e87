// The manual's examples for cron and GitHub Actions.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { PROJECT, run } from '../support/command';
import { serve, site } from '../support/site';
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

test.runIf(isLinux)("the workflow's issues hold all of a long change, or the baseline stays", async () => {
  let ids = [0];
  const { url } = await site((request, response) =>
    serve(ids.map((id) => `<p>@item-${id} \\n ${'é'.repeat(60)}</p>`).join(''))(request, response),
  );
  const j = await job(() => `version: 1\nurl: ${url}\nfields: { items: { each: p, fields: { name: {} } } }`, {
    // It takes what GitHub takes, until it has as many issues as it is allowed.
    'bin/gh': `#!/bin/sh
      n=$(ls issues | wc -l)
      [ "$n" -lt "$ALLOWED" ] && [ "$(wc -c < "$6")" -le 65536 ] && cp "$6" "issues/$n"`,
    'issues/.keep': '',
  });
  chmodSync(j.path('bin/gh'), 0o755);
  await j.command('export', 'runtime');
  const step = parse(WORKFLOW).jobs.watch.steps.find(({ env }) => env).run;
  const night = async (ALLOWED: number) => {
    const env = { ALLOWED, PATH: `${j.path('bin')}:${process.env.PATH}`, GITHUB_STEP_SUMMARY: 'summary' };
    return (await run('bash', ['-ec', step], j.root, '', env)).code;
  };
  await night(0);
  ids = [...Array(1000).keys()];
  expect([await night(1), await night(9), await night(0)]).toEqual([9, 0, 0]);
  const issues = readdirSync(j.path('issues')).filter((name) => Number(name) > 0);
  const text = issues.map((name) => j.read(`issues/${name}`)).join('');
  expect([...text.matchAll(/name: "@item-(\d+) \\\\n é{60}"/g)].map(([, id]) => Number(id))).toEqual(ids.slice(1));
});
