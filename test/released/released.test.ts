// What users made with each release has to keep working. The folders were written by that release: never edit them.
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { htmlContract, PROJECT, run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

describe('made with 0.1.0 (commit 8c7624d)', () => {
  function userProject() {
    const folder = workspace();
    cpSync(join(__dirname, '0.1.0'), folder.root, { recursive: true });
    mkdirSync(folder.path('node_modules'));
    symlinkSync(PROJECT, folder.path('node_modules/html-contract'), 'junction');
    return folder;
  }

  test('the contracts meet their expectations, which an update leaves as they are', async () => {
    expect(await htmlContract(userProject().root, ['test', '--update'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n3 passed, 0 failed\n$/),
    });
  });

  test('the generated tests pass', async () => {
    const args = ['--test', '--test-reporter=tap', 'shop.test.mjs', 'notice.test.mjs'];
    expect(await run(process.execPath, args, userProject().root)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('# pass 3\n'),
    });
  });

  test.each([
    ['shop', 'shop/spring.html'],
    ['notice', 'notices/week.htm'],
  ])('the baseline of %s finds its page unchanged', async (name, page) => {
    const flags = ['--now', '2026-03-05', '--baseline', `${name}.baseline.json`, '--json'];
    const { code, stdout } = await htmlContract(userProject().root, ['check', `${name}.extract.yaml`, page, ...flags]);
    expect([code, JSON.parse(stdout).changes]).toMatchObject([
      0,
      { state: 'unchanged', since: '2026-03-04T03:00:00.000Z' },
    ]);
  });

  test('a program gets every key and value that it got', async () => {
    const { root, read } = userProject();
    const { url } = await site(serve(read('later.html')));
    const { stdout, stderr } = await run(process.execPath, ['program.mjs', url], root);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toMatchObject(JSON.parse(read('program.output.json')));
  });
});
