import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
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
