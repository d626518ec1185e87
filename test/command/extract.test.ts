import { expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { GOOD, lines, project } from './samples';

test('prints the text of a file or of standard input', async () => {
  const { root, command } = project();
  const expected = { code: 0, stdout: lines('Menu', 'News', 'First', 'Second'), stderr: '' };
  expect(await command('extract', 'good.html')).toEqual(expected);
  expect(await htmlContract(root, ['extract', '-'], GOOD)).toEqual(expected);
});

test("uses a contract's text rules, and of its checks only the root", async () => {
  const { command } = project({ 'rootless.html': '<p>News' });
  const extract = (page) => command('extract', page, '--contract', 'news.extract.yaml');
  expect(await extract('bad.html')).toEqual({ code: 0, stdout: 'Sport\n', stderr: '' });
  expect(await extract('rootless.html')).toEqual({
    code: 1,
    stdout: '',
    stderr: lines(
      'error missing-root: The root "main" matches nothing.',
      '  at rootless.html:1:1',
      '    <p>News',
      '    ^^^^^^^',
      '  rule text.root at news.extract.yaml:3:3',
    ),
  });
});

test('--format json gives the result, with the parser that was asked for', async () => {
  const { stdout } = await project().command('extract', 'bad.html', '--format', 'json', '--parser', 'spec');
  expect(JSON.parse(stdout)).toMatchObject({ status: 'ok', text: 'Sport', meta: { parser: { name: 'spec' } } });
});

test('--content-type and --url make a saved page read as it did live', async () => {
  const { command } = project({ 'saved.html': Buffer.from('<a href="b">Caf\xe9</a>', 'latin1') });
  const live = ['--content-type', 'text/html; charset=latin1', '--url', 'https://example.org/a/'];
  expect((await command('extract', 'saved.html')).code).toBe(5);
  expect(await command('extract', 'saved.html', '--format', 'markdown', ...live)).toEqual({
    code: 0,
    stdout: '[Café](https://example.org/a/b)\n',
    stderr: '',
  });
});

test('a folder is not a page', async () => {
  const stderr = 'error read-failed: Cannot read the page: it is a folder.\n';
  expect(await project().command('extract', '.')).toEqual({ code: 3, stdout: '', stderr });
});
