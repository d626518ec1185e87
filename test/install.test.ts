// Tests the package as users install it, outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PROJECT, run } from './support/command';
import { workspace } from './support/workspace';

const USE = `const result = check('<p>Hi</p>', parseContract('version: 1'));`;
const CONSUMER = {
  'package.json': '{ "private": true }',
  'page.html': '<p>Hi</p>',
  'imports.mjs': `import { check, parseContract } from 'html-contract'; ${USE} console.log(result.text);`,
  'requires.cjs': `const { check, parseContract } = require('html-contract'); ${USE} console.log(result.text);`,
  ...Object.fromEntries(
    ['types.mts', 'types.cts'].map((name) => [
      name,
      `import { check, parseContract } from 'html-contract'; ${USE}\n// @ts-expect-error No such status.\nresult.status === 'fine';`,
    ]),
  ),
};

const exec = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/**
 * Copies the current files into a new repository. Packing in the checkout would rebuild dist/ while other tests use it.
 */
function repository() {
  const { root, path } = workspace();
  const files = exec(PROJECT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(PROJECT, name))))
    cpSync(join(PROJECT, file), path(file));
  exec(root, 'git', 'init', '-q');
  exec(root, 'git', 'add', '.');
  exec(
    root,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.org',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-qm',
    'Test',
  );
  return root;
}

const SOURCES = {
  'npm pack'(root: string) {
    return join(root, exec(root, 'npm', 'pack', '--silent').trim().split('\n').at(-1)!);
  },
  'a git URL': (root: string) => `git+${pathToFileURL(root).href}`,
};

test.each(Object.entries(SOURCES))(
  'installed from %s, the command, the library and its types work',
  { timeout: 600_000 },
  async (_, sourceOf) => {
    const { root, path } = workspace(CONSUMER);
    exec(root, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', sourceOf(repository()));
    expect(exec(root, path('node_modules/.bin/html-contract'), 'extract', 'page.html')).toBe('Hi\n');
    for (const script of ['imports.mjs', 'requires.cjs']) expect(exec(root, process.execPath, script)).toBe('Hi\n');
    const tsc = [
      join(PROJECT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--noEmit',
      '--module',
      'nodenext',
      'types.mts',
      'types.cts',
    ];
    expect(await run(process.execPath, tsc, root)).toEqual({ code: 0, stdout: '', stderr: '' });
    expect(existsSync(path('node_modules/html-contract/dist/html-contract.schema.json'))).toBe(true);
  },
);
