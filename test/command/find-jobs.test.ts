// Tests that `run` never silently skips a job: whatever happens to a contract's file, the run checks it or fails.
import { chmodSync, copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND, run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { jsonLines, nonCacheFilesIn } from './jobs';
import { codesOf, isLinux } from './samples';

/** Sets up two jobs that have each run once. The page of `sub/watch` has changed since then. */
async function afterARun(options = {}) {
  let stage = 'Listed';
  const { url } = await site((request, response) =>
    serve(request.url === '/watch' ? `<h1>${stage}</h1>` : '<a href="/watch">Shop</a>')(request, response),
  );
  const folder = workspace({
    'a.extract.yaml': `version: 1\nurl: ${url}/a\n`,
    'sub/watch.extract.yaml': `version: 1\nurl: ${url}/watch\nfields: { stage: h1 }\n`,
  });
  const { root, path } = folder;
  // Some tests run the command as another user, who may not have access to the project's folder.
  chmodSync(root, 0o777);
  copyFileSync(COMMAND, path('command.cjs'));
  const command = (...args: string[]) => run(process.execPath, ['command.cjs', ...args], root, '', {}, options);
  const call = async (...args: string[]) => {
    const { code, stdout } = await command('run', '--state', 'state', '--json', ...args);
    const results = jsonLines(stdout);
    const outcomes = results.map((result) => `${result.contract} ${result.changes?.state ?? codesOf(result)}`);
    return { code, results, outcomes: [code, ...outcomes] };
  };
  await call();
  stage = 'Decided';
  return {
    ...folder,
    url,
    command,
    call,
    outcomes: async (...args: string[]) => (await call(...args)).outcomes,
    move(from: string, to: string) {
      mkdirSync(dirname(path(to)), { recursive: true });
      renameSync(path(from), path(to));
    },
  };
}

const A = 'a.extract.yaml unchanged';
const WATCH = 'sub/watch.extract.yaml';

describe.runIf(isLinux)('links and permissions', () => {
  test('a contract that becomes a link is checked, and fails once the link is broken', async () => {
    const j = await afterARun();
    j.move(WATCH, 'shared.yaml');
    symlinkSync('../shared.yaml', j.path(WATCH));
    symlinkSync('me@host.123', j.path('.#a.extract.yaml'));
    expect(await j.outcomes()).toEqual([0, A, `${WATCH} changed`]);
    rmSync(j.path('shared.yaml'));
    expect(await j.outcomes('--accept')).toEqual([2, A, `${WATCH} invalid-contract`]);
  });

  test('a linked folder is searched, once, and fails once the link is broken', async () => {
    const j = await afterARun();
    const outside = workspace().path('real');
    renameSync(j.path('sub'), outside);
    symlinkSync(outside, j.path('sub'));
    symlinkSync(j.root, `${outside}/loop`);
    symlinkSync('..', j.path('up'));
    expect(await j.outcomes()).toEqual([0, A, `${WATCH} changed`]);
    rmSync(outside, { recursive: true });
    expect(await j.outcomes()).toEqual([2, A, `${WATCH} contract-gone`]);
  });

  test('a folder that moves and leaves a link keeps its baselines', async () => {
    const j = await afterARun();
    j.move('sub', 'v2');
    symlinkSync('v2', j.path('sub'));
    expect(await j.outcomes()).toEqual([0, A, 'v2/watch.extract.yaml changed']);
    expect(await j.outcomes('sub')).toEqual([0, `${WATCH} unchanged`]);
  });

  test('an unreadable folder fails run and test, and --accept retires nothing in it', async () => {
    const j = await afterARun(process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : {});
    chmodSync(j.path('sub'), 0);
    const [outcomes, tested] = [await j.outcomes('--accept'), await j.command('test')];
    chmodSync(j.path('sub'), 0o755);
    expect(outcomes).toEqual([2, A, 'sub unreadable-folder']);
    expect(tested.stdout).toContain('Cannot look for contracts in this folder: permission denied.');
    expect(await j.outcomes()).toEqual([0, A, `${WATCH} changed`]);
  });

  test('a rename that changes only letter case is a rename', async () => {
    const j = await afterARun();
    j.move(WATCH, 'sub/Watch.EXTRACT.yaml');
    expect(await j.outcomes()).toEqual([2, A, 'sub/Watch.EXTRACT.yaml contract-moved']);
  });
});

test('a contract that comes to be followed stays a job until its baseline is deleted', async () => {
  const j = await afterARun();
  const fields = `{ link: { select: a, attr: href, type: url }, item: { follow: link, contract: ${WATCH} } }`;
  j.write('shop.extract.yaml', `version: 1\nurl: ${j.url}/shop\nfields: ${fields}`);
  expect(await j.outcomes()).toEqual([0, A, 'shop.extract.yaml first', `${WATCH} changed`]);
  j.write(WATCH, 'version: 1\nfields: { stage: h1 }');
  expect((await j.outcomes()).at(-1)).toBe(`${WATCH} cannot-run`);
  rmSync(j.path('state/sub/watch.baseline.json'));
  expect(await j.outcomes()).toEqual([0, A, 'shop.extract.yaml unchanged']);
});

describe('a renamed contract', () => {
  test('fails until its baseline is moved as the message says, and then has its change', async () => {
    const j = await afterARun();
    j.move(WATCH, 'new/b.extract.yaml');
    expect(await j.outcomes()).toEqual([2, A, 'new/b.extract.yaml contract-moved']);
    // The move is also detected by a run that does not search the contract's old folder.
    const { results, outcomes } = await j.call('new');
    expect(outcomes).toEqual([2, 'new/b.extract.yaml contract-moved']);
    const [, from, to] = /move (\S+) to (\S+),/.exec(results[0].findings[0].message)!;
    j.move(from!, to!);
    expect(await j.outcomes()).toEqual([0, A, 'new/b.extract.yaml changed']);
  });

  test('takes its baseline along under --accept, also if it was edited', async () => {
    const j = await afterARun();
    j.write('b.extract.yml', `${j.read(WATCH)}# edited`);
    rmSync(j.path(WATCH));
    const { results, outcomes } = await j.call('--accept');
    expect(outcomes).toEqual([0, A, 'b.extract.yml changed']);
    expect(results[1].changes.values).toEqual({ stage: { before: 'Listed', after: 'Decided' } });
    expect(nonCacheFilesIn(j.path('state'))).toEqual(['a.baseline.json', 'b.extract.yml.baseline.json']);
  });

  test('is distinguished from a copy, which is a new job', async () => {
    const j = await afterARun();
    j.write('b.extract.yaml', j.read(WATCH));
    expect(await j.outcomes('b.extract.yaml')).toEqual([0, 'b.extract.yaml first']);
  });
});

describe('a baseline whose contract is gone', () => {
  test('fails each run, reaches --on-failure once, until it is accepted', async () => {
    const j = await afterARun();
    j.move(WATCH, 'sub/watch.yaml');
    for (const _ of [1, 2])
      expect(await j.outcomes('--on-failure', 'cat >> failures')).toEqual([2, A, `${WATCH} contract-gone`]);
    expect(jsonLines(j.read('failures')).map(({ contract }) => contract)).toEqual([WATCH]);
    expect([await j.outcomes('--accept'), await j.outcomes()]).toEqual([
      [0, A],
      [0, A],
    ]);
    expect(JSON.parse(j.read('state/sub/watch.retired.json')).fields).toEqual({ stage: 'Listed' });
    j.move('sub/watch.yaml', WATCH);
    expect(await j.outcomes()).toEqual([0, A, `${WATCH} changed`]);
  });

  test('concerns only the runs that would have checked it', async () => {
    const j = await afterARun();
    j.write('b.extract.yaml', `version: 1\nurl: ${j.url}/b`);
    expect(await j.outcomes('sub')).toEqual([0, `${WATCH} changed`]);
    rmSync(j.path('a.extract.yaml'));
    j.write('c.extract.yaml', `version: 1\nurl: ${j.url}/c`);
    expect(await j.outcomes('sub', '--accept')).toEqual([0, `${WATCH} unchanged`]);
    expect(await j.outcomes('b.extract.yaml')).toEqual([0, 'b.extract.yaml first']);
    // These arguments are what the shell expands *.extract.yaml to.
    expect((await j.outcomes('b.extract.yaml', 'c.extract.yaml')).at(-1)).toBe('a.extract.yaml contract-gone');
  });

  test('is found in a state folder elsewhere, and not in one inside this one', async () => {
    const j = await afterARun();
    const hourly = async () => (await j.command('run', 'sub', '--state', 'state/hourly')).code;
    expect([await hourly(), await j.outcomes()]).toEqual([0, [0, A, `${WATCH} changed`]]);
    j.write('sub/other.extract.yaml', `version: 1\nurl: ${j.url}/other`);
    rmSync(j.path(WATCH));
    expect(await hourly()).toBe(2);
  });
});
