// Tests which failures are announced, how `status` reports them, and what the state folder keeps.
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withAlarmSent, afterFailingRun, failureOf, isAlarmDue, type Outage } from '../../job/state/outage';
import { pruneStateFolder } from '../../job/state/prune';
import { jobStatusesIn } from '../../job/state/status';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { filesIn, job, jsonLines, nonCacheFilesIn } from './jobs';
import { isLinux, lines } from './samples';

const HOOKS = ['--on-failure', 'cat >> told', '--on-recovery', 'cat >> told'];
const dayOf = (number: number) => new Date(Date.UTC(2026, 2, number)).toISOString();

/**
 * Sets up a job whose site responds each day with either a page or an HTTP error. The error's body differs every time.
 */
async function watched(call = ['run', '--state', 'state']) {
  let answer: string | number = '';
  let day = 0;
  const { url } = await site((request, response) =>
    (typeof answer === 'number' ? serve(`Error on day ${day}`, answer) : serve(answer))(request, response),
  );
  const folder = workspace({ 'a.extract.yaml': `version: 1\nurl: ${url}\nfields: { title: h1 }` });
  return {
    ...folder,
    url,
    night(today: string | number, args = HOOKS) {
      answer = today;
      return htmlContract(folder.root, [...call, '--retries', '0', '--now', dayOf(++day), ...args]);
    },
    /** Returns the headings of the reports that the hooks have received since the last call. */
    told() {
      const inputs = existsSync(folder.path('told')) ? jsonLines(folder.read('told')) : [];
      folder.write('told', '');
      return inputs.map(({ report }) => report.split('\n')[0]);
    },
  };
}

test.each([
  // Each word is one day, and each letter one error. Capital letters are retryable errors. In the result, `!` marks a
  // day with an alarm.
  ['a a a a a a a a a a a a a a a', 1, '!......!......!'],
  ['a b a', 1, '!!!'],
  ['a ab a ab', 1, '!!..'],
  ['A B A B', 1, '!!..'],
  ['a A a', 1, '!!.'],
  ['A a A a a a a a a', 1, '!!......!'],
  ['A B A A', 3, '..!.'],
  ['a A A a A A A', 3, '!.....!'],
])('the daily failures %s, under --alarm-after %i, give %s', (days, alarmAfter, expected) => {
  let outage: Outage | undefined;
  const marks = days.split(' ').map((errors, index) => {
    const now = dayOf(index + 1);
    const findings = errors.split('').map((rule) => ({ code: 'missing-field', severity: 'error', rule, message: now }));
    const failure = failureOf({ status: 'contract-failed', retryable: /[A-Z]/.test(errors), findings } as any);
    outage = afterFailingRun(outage, { contract: 'a.extract.yaml', since: now }, failure, alarmAfter);
    if (!isAlarmDue(outage, now, alarmAfter)) return '.';
    outage = withAlarmSent(outage, now, undefined);
    return '!';
  });
  expect([marks.join(''), outage!.since]).toEqual([expected, dayOf(1)]);
});

describe.each([
  ['run', ['run', '--state', 'state']],
  ['check', ['check', 'a.extract.yaml', '--baseline', 'state/a.baseline.json']],
])('%s', (_, call) => {
  test('announces the start of a failure, a new cause and the recovery, and fails each time', async () => {
    const j = await watched(call);
    const days: string[] = [];
    const files: string[] = [];
    for (const answer of [503, 502, 404, 403, '<h1>One', '<h1>One']) {
      days.push(`${(await j.night(answer)).code} ${j.told().join()}`);
      if (typeof answer === 'number') files.push(j.read('state/a.failure.json'));
    }
    expect(days).toEqual([
      '3 ## `a.extract.yaml`: failed, transport-failed (may pass if tried later)',
      '3 ',
      '3 ## `a.extract.yaml`: failed, transport-failed',
      '3 ## `a.extract.yaml`: failed, transport-failed',
      '0 ## `a.extract.yaml`: passes again',
      '0 ',
    ]);
    expect([files[1], existsSync(j.path('state/a.failure.json'))]).toEqual([files[0], false]);
  });
});

test('an alarm or recovery stays pending after a failing hook or a run without hooks', async () => {
  const j = await watched();
  const failing = ['--on-failure', 'exit 1', '--on-recovery', 'exit 1'];
  const days: string[] = [];
  for (const answer of [404, '<h1>One'])
    for (const args of [[], failing, HOOKS]) days.push(`${(await j.night(answer, args)).code} ${j.told().length}`);
  expect(days).toEqual(['3 0', '3 0', '3 1', '0 0', '9 0', '0 1']);
});

test('a failure that is shorter than --alarm-after has no recovery, and is printed all the same', async () => {
  const j = await watched();
  const args = [...HOOKS, '--alarm-after', '2', '--quiet'];
  await j.night('<h1>One', args);
  expect((await j.night(503, args)).code).toBe(3);
  expect([(await j.night('<h1>One', args)).stdout.split('\n')[1], j.told()]).toEqual([
    `  It passes again, after failing since ${dayOf(2)}.`,
    [],
  ]);
});

test('the alarm for a dead detail page does not repeat the change', async () => {
  let title = 'One';
  const { url } = await site((request, response) =>
    (request.url === '/gone' ? serve('Gone', 404) : serve(`<h1>${title}</h1><a href=/gone>More</a>`))(
      request,
      response,
    ),
  );
  const { root, read } = workspace({
    'a.extract.yaml': `version: 1\nurl: ${url}\nfields: { title: h1, link: { select: a, attr: href, type: url }, more: { follow: link, contract: more.extract.yaml } }`,
    'more.extract.yaml': 'version: 1\nfields: { name: h1 }',
  });
  const call = ['run', 'a.extract.yaml', '--state', 'state'];
  await htmlContract(root, call);
  title = 'Two';
  await htmlContract(root, [...call, '--on-change', 'cat >> told', ...HOOKS]);
  expect(jsonLines(read('told')).map(({ report }) => report.includes('"Two"'))).toEqual([true, false]);
});

test('runs at once send one alarm', async () => {
  const j = await watched();
  await Promise.all([1, 2, 3].map(() => j.night(404, ['--on-failure', 'sleep 1; cat >> told'])));
  expect(j.told()).toHaveLength(1);
});

test('an invalid contract keeps the failures of its jobs, and one that is deleted leaves none', async () => {
  const j = await watched();
  const contract = `${j.read('a.extract.yaml')}\nvars: { n: 0 }\njobs: { Big Lamp: { n: 1 } }`;
  const failing = () =>
    jobStatusesIn(j.path('state')).flatMap((each) => (each.failure ? (each.job ?? 'contract') : []));
  const days: unknown[] = [];
  for (const source of [contract, 'version: 2', contract]) {
    j.write('a.extract.yaml', source);
    await j.night(404);
    days.push([j.told(), failing()]);
  }
  expect(days).toEqual([
    [['## `a.extract.yaml`, job `Big Lamp`: failed, transport-failed'], ['Big Lamp']],
    [['## `a.extract.yaml`: failed, not-run'], ['contract', 'Big Lamp']],
    [['## `a.extract.yaml`: passes again'], ['Big Lamp']],
  ]);
  rmSync(j.path('a.extract.yaml'));
  j.write('b.extract.yaml', `version: 1\nurl: ${j.url}`);
  await j.night('Two');
  expect([j.told(), filesIn(j.path('state')).filter((name) => /^(\.cache\/)?a/.test(name))]).toEqual([[], []]);
});

test('a report that cannot be written stops no job, loses no change, and is one alarm', async () => {
  const j = await watched();
  j.write('b.extract.yaml', j.read('a.extract.yaml'));
  j.write('out', 'A file');
  const night = async (page: string) => {
    const { code, stdout } = await j.night(page, [...HOOKS, '--json', '--report', 'out/report.md']);
    return [code, jsonLines(stdout).map(({ changes }) => changes.state), j.told()];
  };
  expect(await night('<h1>One')).toEqual([2, ['first', 'first'], ['## `.`: failed, not-run']]);
  expect(await night('<h1>Two')).toEqual([2, ['changed', 'changed'], []]);
  expect((await j.night('<h1>Two', ['--report', 'out/report.md'])).stderr).toContain('Cannot write out/report.md');
  rmSync(j.path('out'));
  expect(await night('<h1>Two')).toEqual([0, ['changed', 'changed'], ['## `.`: passes again']]);
  expect(j.read('out/report.md')).toContain('2 contracts: 2 changed.');
});

test.runIf(isLinux)('a hook that hangs is ended with its children, even if they ignore SIGTERM', async () => {
  const j = await watched();
  await j.night('<h1>One');
  // The hook's child processes keep the output pipe open, so this call would hang if any of them survived.
  const hook = 'trap "" TERM; sleep 600 & sleep 600';
  const { code, stdout } = await j.night('<h1>Two', [...HOOKS, '--on-change', hook, '--hook-timeout', '0.5']);
  expect([code, j.told()]).toEqual([9, ['## `a.extract.yaml`: 1 value changed, but not announced']]);
  expect(stdout).toContain('The --on-change command was ended after 0.5 s (--hook-timeout).');
  expect(j.read('state/a.baseline.json')).not.toContain('Two');
});

describe('status', () => {
  test('gives the last run, success and change, and the cause of a failure', async () => {
    const j = await watched();
    const status = (...args: string[]) => htmlContract(j.root, ['status', '--state', 'state', ...args]);
    const states: string[] = [];
    for (const answer of ['<h1>One', '<h1>Two', '<h1>Two', 404, 404]) {
      await j.night(answer);
      states.push(jobStatusesIn(j.path('state'))[0]!.state);
    }
    expect(states).toEqual(['passing', 'changed', 'passing', 'failing', 'failing']);
    const { failure, ...rest } = JSON.parse((await status('--json')).stdout);
    expect(rest).toEqual({
      contract: 'a.extract.yaml',
      state: 'failing',
      lastRun: dayOf(5),
      lastSuccess: dayOf(3),
      lastChange: dayOf(2),
      baseline: 'state/a.baseline.json',
    });
    expect([failure.since, failure.announced, j.read(failure.kept)]).toEqual([dayOf(4), dayOf(4), 'Error on day 5']);
    // A fresh clone has no cache, so the page is the one that the alarm named.
    rmSync(j.path('state/.cache'), { recursive: true });
    const alarmedPage = JSON.parse((await status('--json')).stdout).failure.kept;
    expect(j.read(alarmedPage)).toBe('Error on day 4');
    expect(await status()).toEqual({
      code: 0,
      stderr: '',
      stdout: lines(
        '✗ a.extract.yaml  failing since 2026-03-04T00:00:00Z',
        '  last run not recorded, last success 2026-03-03T00:00:00Z, last change 2026-03-02T00:00:00Z',
        '  transport-failed, http-status: Expected the page, but the server answered HTTP 404 Not Found.',
        `  The page is kept as ${alarmedPage}.`,
        '',
        '1 job: 1 failing',
      ),
    });
  });

  test('has the repair that the job found, and a damaged baseline is a failure', async () => {
    const j = await job();
    await j.command('add', 'cases.extract.yaml', j.url);
    j.register.edit = (html) => html.replace('class="stage"', 'class="badge"');
    const [{ candidate }] = (await j.run()).results;
    j.write('state/other.baseline.json', '');
    const [cases, other] = jobStatusesIn(j.path('state'));
    expect(cases!.failure!.candidate).toEqual({ ...candidate, contract: j.path('case.extract.yaml') });
    expect(other).toMatchObject({ state: 'failing', failure: { findings: [{ code: 'cannot-run' }] } });
  });
});

test("the 10 newest failed pages stay for 30 days, and a failing job's own for longer", async () => {
  const j = await watched();
  for (const _ of [1, 2, 3]) await j.night(404);
  const age = (name: string, days: number) => {
    const time = new Date(Date.now() - days * 86_400_000);
    utimesSync(j.path(`state/failed/${name}`), time, time);
  };
  for (const name of readdirSync(j.path('state/failed/a'))) age(`a/${name}`, 31);
  const pages = Array.from({ length: 12 }, (_, days) => `b/page-${String(days).padStart(12, '0')}.html`);
  for (const [days, page] of [...pages, 'b/notes.txt'].entries()) {
    j.write(`state/failed/${page}`, '');
    age(page, days);
  }
  pruneStateFolder(j.path('state'));
  const left = nonCacheFilesIn(j.path('state/failed'));
  const own = left.filter((name) => /^a.*\.html$/.test(name)).map((name) => j.read(`state/failed/${name}`));
  expect(own.toSorted()).toEqual(['Error on day 1', 'Error on day 3']);
  expect(left.filter((name) => name.startsWith('b'))).toEqual(['b/notes.txt', ...pages.slice(0, 10)]);
});
