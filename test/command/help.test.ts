import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { project } from './samples';

test('--help lists the commands and the exit codes', async () => {
  const { code, stdout } = await project().command('--help');
  expect(code).toBe(0);
  const commands = [...stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining('extract check init add test export preflight lsp'.split(' ')));
  expect(stdout).toContain('6 parse-failed       7 error-page         8 needs-browser');
});

test.each([
  ['check', '--help'],
  ['help', 'check'],
])('%s %s lists its options', async (...args) => {
  const { code, stdout } = await project().command(...args);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Usage: html-contract check \[options\] <contract> \[page\.\.\.\]\n[^]*--baseline <file>/);
});

test('--version', async () => {
  expect(await project().command('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  ['chek', "error: unknown command 'chek'\n(Did you mean check?)"],
  ['check news.extract.yaml', 'Name a page, or give news.extract.yaml a "url" that starts with http:// or https://.'],
  ['check news.extract.yaml good.html --bogus=secret', "error: unknown option '--bogus'"],
  [
    'check good.html news.extract.yaml',
    'Expected a *.extract.yaml file, but got the page good.html. The contract comes first.',
  ],
  ['check none.yaml good.html', 'none.yaml:1:1: Cannot read the contract: no such file or directory.'],
  [
    'check news.extract.yaml good.html --now 2026-02-30',
    '"now" must be an ISO 8601 date such as 2026-03-04T09:00:00Z, but is "2026-02-30".',
  ],
  ['check news.extract.yaml good.html --url /news', '"url" must be an absolute URL.'],
  ['check news.extract.yaml good.html -H secret', 'Header 1 must have the form "Name: value".'],
  ['check news.extract.yaml good.html --accept', '--accept needs --baseline.'],
  ['check news.extract.yaml good.html --baseline=', '--baseline and --save-failed need a path.'],
  ['check news.extract.yaml good.html bad.html --baseline b.json', '--baseline takes one page, but got 2.'],
  ['check news.extract.yaml - -', 'Standard input (-) can be read only once.'],
  ['test none', 'Cannot read none: no such file or directory.'],
])('the wrong call "%s" exits with 2', async (call, message) => {
  expect(await project().command(...call.split(' '))).toEqual({ code: 2, stdout: '', stderr: `${message}\n` });
});

test('an invalid contract is named with its line and column', async () => {
  const { code, stderr } = await project({ 'news.extract.yaml': 'version: 1\nrequier: []\n' }).check('good.html');
  expect(code).toBe(2);
  expect(stderr).toMatch(/^news\.extract\.yaml:2:1: .*"requier".*"require"/);
});
