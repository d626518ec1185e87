import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { PROJECT, run } from '../support/command';
import { GOOD, project } from './samples';

const EDITED = GOOD.replace('Second', 'Third');

test('runs under node:test with nothing installed, finds new fixtures, and fails with a diff', async () => {
  const { add, root, write } = project();
  const nodeTest = () => run(process.execPath, ['--test', '--test-reporter=tap', 'news.test.mjs'], root);
  await add('good.html');
  await add('bad.html');
  expect(await nodeTest()).toMatchObject({ code: 0, stdout: expect.stringContaining('# pass 2\n') });
  write('news/good.html', EDITED);
  const diff = /not ok 2 - news\/good\.html[^]*- +"Second"\n +\+ +"Third"/;
  expect(await nodeTest()).toMatchObject({ code: 1, stdout: expect.stringMatching(diff) });
});

test.each([true, false])('runs under vitest and fails with a diff (package installed: %s)', async (isInstalled) => {
  const { add, root, path, write } = project();
  mkdirSync(path('node_modules'));
  symlinkSync(join(PROJECT, 'node_modules/vitest'), path('node_modules/vitest'), 'junction');
  if (isInstalled) symlinkSync(PROJECT, path('node_modules/html-contract'), 'junction');
  await add('good.html', '--runner', 'vitest');
  await add('good.html', '--runner', 'vitest', '--name', 'edited');
  write('news/edited.html', EDITED);
  const { code, stdout, stderr } = await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'], root);
  expect([code, existsSync(path('html-contract.cjs'))]).toEqual([1, !isInstalled]);
  expect(stripVTControlCharacters(stderr + stdout)).toMatch(/- +"Second",\n\+ +"Third",[^]*1 failed \| 1 passed/);
});

const JEST = join(PROJECT, 'node_modules/jest/bin/jest.js');
const JEST_PROJECTS = [
  { type: 'commonjs', flags: [] },
  { type: 'module', flags: [] },
  { type: 'module', flags: ['--experimental-vm-modules'] },
].flatMap((kind) => [true, false].map((isInstalled) => ({ ...kind, isInstalled })));

test.each(JEST_PROJECTS)(
  'passes under jest and fails with a diff (type $type, flags $flags, package installed: $isInstalled)',
  async ({ type, flags, isInstalled }) => {
    const { add, root, path, write } = project({ 'package.json': JSON.stringify({ type }) });
    mkdirSync(path('node_modules'));
    if (isInstalled) symlinkSync(PROJECT, path('node_modules/html-contract'), 'junction');
    const jest = async () => {
      const args = [...flags, JEST, '--no-watchman', '--cacheDirectory', path('node_modules/.cache')];
      const { code, stderr } = await run(process.execPath, args, root);
      return [code, stripVTControlCharacters(stderr)];
    };
    await add('good.html', '--runner', 'jest');
    await add('good.html', '--name', 'edited');
    expect(existsSync(path('html-contract.cjs'))).toBe(!isInstalled);
    expect(await jest()).toEqual([0, expect.stringMatching(/Suites: 1 passed, 1 total\nTests: +2 passed, 2 total/)]);
    write('news/edited.html', EDITED);
    expect(await jest()).toEqual([1, expect.stringMatching(/- +"Second",\n +\+ +"Third",[^]*1 failed, 1 passed/)]);
  },
  120_000,
);

const FOR_JEST = "const { listFixtures } = require('html-contract');";

test.each([
  ['news.test.js', FOR_JEST, 'jest', ['news.test.js']],
  ['news.test.js', FOR_JEST, 'node', ['news.test.js']],
  ['news.test.cjs', FOR_JEST, 'jest', ['news.test.cjs']],
  ['news.test.mjs', '// Mine.', 'node', ['news.contract.test.mjs', 'news.test.mjs']],
  ['news.test.js', '// Mine.', 'jest', ['news.contract.test.js', 'news.test.js']],
  ['news.test.mjs', 'listFixtures("other.extract.yaml")', 'node', ['news.contract.test.mjs', 'news.test.mjs']],
  ['news.test.js', "require('./news.js');", 'node', ['news.test.js', 'news.test.mjs']],
])('beside %s with %j, --runner %s leaves the tests %j', async (name, source, runner, tests) => {
  const { add, root, read } = project({ [name]: source });
  await add('good.html', '--runner', runner);
  expect([readdirSync(root).filter((file) => file.includes('.test.')), read(name)]).toEqual([tests, source]);
});
