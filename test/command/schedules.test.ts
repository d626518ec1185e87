// The manual's examples for cron and GitHub Actions.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { crontabOf, workflowOf } from '../../export/schedule';
import { PROJECT, run } from '../support/command';
import { serve, site } from '../support/site';
import { isAvailable } from '../support/tools';
import { casesUpTo } from '../support/tribunal';
import { workspace } from '../support/workspace';
import { job } from './jobs';
import { isLinux } from './samples';

const ACTIONLINT = process.env.HTML_CONTRACT_ACTIONLINT ?? which.sync('actionlint', { nothrow: true });
const MANUAL = readFileSync(join(PROJECT, 'docs/jobs.md'), 'utf8');
const exampleUnder = (heading: string) =>
  /```\w+\n(.*?)```/s.exec(MANUAL.slice(MANUAL.indexOf(`\n## ${heading}\n`)))![1]!;
const WORKFLOW = exampleUnder('GitHub Actions');

const NIGHTLY = { times: '0 3 * * *', folder: '.', state: 'state', variables: [] };
const ODD = { ...NIGHTLY, folder: `Ann's 100% "jobs" $HOME\\%`, state: `-Bo's [state]: #1 %` };

test("the manual's examples are what Schedule writes", () => {
  expect(workflowOf({ ...NIGHTLY, variables: ['SITE_TOKEN'] })).toBe(WORKFLOW);
  expect(crontabOf({ ...NIGHTLY, folder: '/srv/watch' })).toBe(exampleUnder('cron'));
});

test.runIf(isLinux)('a cron line and a workflow take paths with spaces, quotes and %', async () => {
  const { root, path } = workspace({
    [`${ODD.folder}/html-contract.cjs`]: 'console.log(process.argv[4])',
    [`${ODD.folder}/${ODD.state}/a.baseline.json`]: '{}',
    [`${ODD.folder}/${ODD.state}/failed/a.html`]: 'A',
  });
  const line = /\* \* \* (.*)/.exec(crontabOf({ ...ODD, folder: path(ODD.folder) }))![1]!;
  // cron ends the command at an unescaped %, and removes the backslash from an escaped %.
  const command = line.split(/(?<!\\)%/)[0]!.replaceAll('\\%', '%');
  expect((await run('sh', ['-c', command], root)).stdout).toBe(`./${ODD.state}\n`);

  const { defaults, jobs } = parse(workflowOf(ODD));
  const scripts = jobs.watch.steps.flatMap((step) => step.run ?? []).slice(1);
  const shell = (script: string, folder = '.') =>
    run('bash', ['-ec', script], path(folder), '', { GITHUB_STEP_SUMMARY: path('summary') });
  await shell(`git init -q -b main; git -c user.name=me -c user.email=me@example.org commit --allow-empty -m Start
    git clone -q --bare . remote; git remote add origin "$PWD/remote"; git push -u origin main`);
  for (const script of scripts) expect((await shell(script, defaults.run['working-directory'])).code).toBe(0);
  expect(readFileSync(path('summary'), 'utf8')).toBe(`./${ODD.state}\n`);
  expect((await shell('git ls-tree -rz --name-only main', 'remote')).stdout).toBe(
    `${ODD.folder}/${ODD.state}/a.baseline.json\0`,
  );
});

test.runIf(isLinux)("the crontab's command prints only news and warnings", async () => {
  const j = await job();
  await j.command('export', 'runtime');
  const night = async () =>
    (await run('sh', ['-c', /&& (.*)/.exec(exampleUnder('cron'))![1]!], j.root)).stdout.split('\n')[0];
  expect([await night(), await night()]).toEqual(['✓ cases.extract.yaml  first run, with nothing to compare', '']);
  j.register.cases = casesUpTo(8);
  expect(await night()).toBe('● cases.extract.yaml  1 record added');
  j.write('case.extract.yaml', j.read('case.extract.yaml').replace('select: .stage', 'select: [.badge, .stage]'));
  // The edit causes one warning and the fallback selector causes one every night, so --quiet prints the job both times.
  expect([await night(), await night()]).toEqual(Array(2).fill('✓ cases.extract.yaml  unchanged'));
});

test.runIf(isAvailable(ACTIONLINT, 'The check of the workflow', 'actionlint on PATH'))(
  'actionlint accepts the workflow',
  async () => {
    for (const workflow of [WORKFLOW, workflowOf(NIGHTLY), workflowOf(ODD)])
      expect(await run(ACTIONLINT!, ['-'], PROJECT, workflow)).toEqual({ code: 0, stdout: '', stderr: '' });
  },
);

/**
 * Sets up a repository with one passing and one failing job. Each night uses a fresh, shallow clone, as a GitHub runner
 * does.
 */
async function repository() {
  const j = await job(String, { 'bin/gh': '#!/bin/sh\necho "$4" >> "$ISSUES"' });
  chmodSync(j.path('bin/gh'), 0o755);
  await j.command('add', 'cases.extract.yaml', j.url);
  j.write('gone.extract.yaml', `version: 1\nurl: ${j.origin}/gone`);
  j.write('gone/a.html', 'A');
  await j.command('test', '--update');
  const env = {
    SITE_TOKEN: 'hunter2',
    GITHUB_STEP_SUMMARY: j.path('summary'),
    ISSUES: j.path('issues'),
    PATH: `${j.path('bin')}:${process.env.PATH}`,
  };
  const shell = (script: string, folder = '.') => run('bash', ['-ec', script], j.path(folder), '', env);
  await shell(`git init -q -b main; git config user.name me; git config user.email me@example.org
    git add .; git commit -m Start; git clone -q --bare . remote; git remote add origin remote`);
  const [tests, watch, commit] = parse(WORKFLOW).jobs.watch.steps.flatMap((step) => step.run ?? []);
  return {
    ...j,
    shell,
    /** Runs the workflow. `meanwhile` is a shell command for what the user does during the run. */
    async night(meanwhile = '') {
      await shell('rm -rf runner; git clone -q --depth 1 "file://$PWD/remote" runner');
      const codes = [(await shell(tests, 'runner')).code, (await shell(watch, 'runner')).code];
      expect((await shell(meanwhile)).code).toBe(0);
      return [...codes, (await shell(commit, 'runner')).code];
    },
    remote: async (command: string) => (await shell(`git ${command}`, 'remote')).stdout,
  };
}

test.runIf(isLinux)('the workflow commits what is news, alarms once, and keeps its schedule on', async () => {
  const j = await repository();
  for (const _ of [1, 2]) expect(await j.night()).toEqual([0, 3, 0]);
  expect(j.read('summary')).toContain('## `gone.extract.yaml`: failed, transport-failed\n');
  expect(await j.remote('ls-tree -r --name-only main state')).toBe(
    'state/cases.baseline.json\nstate/gone.failure.json\n',
  );
  expect([j.read('issues'), await j.remote('log --format=%s')]).toEqual(['A job fails\n', 'Update the state\nStart\n']);
  const longAgo = new Date(Date.now() - 31 * 86_400_000).toISOString();
  await j.shell(
    `git pull -q origin main; GIT_COMMITTER_DATE=${longAgo} git commit --amend -m Old; git push -f origin main`,
  );
  expect([await j.night(), await j.remote('log --format=%s')]).toEqual([
    [0, 3, 0],
    'Keep the schedule on\nOld\nStart\n',
  ]);
});

test.runIf(isLinux)("a push during the workflow's run is kept, and so is the run's baseline", async () => {
  const j = await repository();
  const push = `echo '# Mine' >> gone.extract.yaml; mkdir state; echo '{}' | tee state/cases.baseline.json > state/mine
    git add gone.extract.yaml state; git commit -m Mine; git push origin main`;
  expect(await j.night(push)).toEqual([0, 3, 0]);
  expect(await j.remote('log --format=%s')).toBe('Update the state\nMine\nStart\n');
  expect(await j.remote('show --format= --name-status')).toBe(
    'M\tstate/cases.baseline.json\nA\tstate/gone.failure.json\n',
  );
  expect(await j.remote('show main:state/cases.baseline.json')).toBe(j.read('runner/state/cases.baseline.json'));
});

test.runIf(isLinux)("the workflow's issues hold all of a long change, or the baseline stays", async () => {
  let ids = [0];
  const { url } = await site((request, response) =>
    serve(ids.map((id) => `<p>@item-${id} \\n ${'é'.repeat(60)}</p>`).join(''))(request, response),
  );
  const j = await job(() => `version: 1\nurl: ${url}\nfields: { items: { each: p, fields: { name: {} } } }`, {
    // This stub accepts a body within GitHub's size limit, and fails once $ALLOWED issues exist.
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
