import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { run } from '../support/command';
import { CONTRACT, project, RELEASES_CONTRACT } from './samples';

test('the runtime goes beside the contract, and replaces another only with --force', async () => {
  const { command, write } = project({ 'job/a.extract.yaml': CONTRACT });
  const exportRuntime = (...flags) => command('export', 'runtime', 'job/a.extract.yaml', ...flags);
  expect(await exportRuntime()).toEqual({
    code: 0,
    stdout: 'wrote job/html-contract.cjs\nwrote job/html-contract.d.cts\n',
    stderr: '',
  });
  expect(await exportRuntime()).toEqual({ code: 0, stdout: '', stderr: 'The export is already current.\n' });
  write('job/html-contract.cjs', '// older');
  expect((await exportRuntime()).code).toBe(2);
  expect((await exportRuntime('--force')).stdout).toBe('replaced job/html-contract.cjs\n');
});

test('the exported file alone passes its preflight, and is the library too', async () => {
  const job =
    "import { extract } from './html-contract.cjs'; console.log(extract('<h1>a', undefined, { format: 'markdown' }).text);";
  const { command, root } = project({ 'job.mjs': job });
  const node = (...args) => run(process.execPath, args, root, undefined, { NODE_PATH: '' });
  await command('export', 'runtime');
  const { code, stdout } = await node('html-contract.cjs', 'preflight');
  expect(code).toBe(0);
  expect(stdout).toContain(`html-contract ${version}\nnode          ${process.versions.node}\n`);
  expect(stdout).toMatch(/\n✓ decoding\n✓ both parsers\n✓ verdicts\n✓ locales and time zones\n$/);
  expect(JSON.parse((await node('html-contract.cjs', 'preflight', '--json')).stdout).ok).toBe(true);
  expect((await node('job.mjs')).stdout).toBe('# a\n');
  expect(await node('html-contract.cjs', 'lsp')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no language server'),
  });
});

test('export python writes the module and its test, and leaves fields out only when told to', async () => {
  const { command } = project({ 'news.extract.yaml': RELEASES_CONTRACT });
  const exportPython = (...flags) => command('export', 'python', 'news.extract.yaml', '--out', 'py', ...flags);
  expect(await exportPython()).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('--text-only') });
  const stdout = 'wrote py/news_contract.py\nwrote py/test_news_contract.py\n';
  expect(await exportPython('--text-only')).toEqual({ code: 0, stdout, stderr: '' });
});
