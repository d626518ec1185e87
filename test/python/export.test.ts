import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../core/errors';
import { loadContractFile } from '../../project/contracts';
import { fixturesOf } from '../../project/fixtures';
import { pythonExportChanges } from '../../export/python/export';
import { acceptFixture } from '../../project/test-fixture';
import { htmlContract, PROJECT } from '../support/command';
import { workspace } from '../support/workspace';
import { exportPython, PYTHONS, runPython } from './python';

const CONTRACT = 'version: 1\nrequire: [{ heading: News }]\nempty: [{ text: Nothing yet }]\n';
const GOOD = '<h1>News</h1><p>Café &amp; 😀';

function recorded(name: string, contract: string, pages: Record<string, string>) {
  const inFolder = Object.entries(pages).map(([page, html]) => [`${name}/${page}`, html]);
  const space = workspace({ [`${name}.extract.yaml`]: contract, ...Object.fromEntries(inFolder) });
  const file = loadContractFile(space.path(`${name}.extract.yaml`));
  for (const fixture of fixturesOf(file)) acceptFixture(file, fixture);
  return { ...space, file };
}

test('a refusal names every rule, and --text-only excuses only fields', () => {
  const contract = `version: 1
parser: fast
text: { root: 'main:has(h1)', skip: [nav, 'li:first-child'] }
require: [{ text: fine }, { pattern: '\\p{L}' }]
reject: [{ select: '[a!=b]' }]
empty: [{ pattern: '(a)\\1' }]
fields: { title: h1 }`;
  const { file } = recorded('news', contract, {});
  const named = (textOnly: boolean) => {
    try {
      return pythonExportChanges(file, { textOnly });
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
      return (error as Error).message.match(/(?<=^ {2})\S+(?=:)/gm);
    }
  };
  const rules = ['parser', 'text.root', 'text.skip[1]', 'require[1]', 'reject[0]', 'empty[0]'];
  expect(named(false)).toEqual([...rules, 'fields.title']);
  expect(named(true)).toEqual(rules);
});

test("a contract's own doubt is refused by name, unless it is allowed", () => {
  const source = 'version: 1\ntext:\n  root: main #news\n';
  const fileOf = (text) => recorded('news', text, {}).file;
  expect(() => pythonExportChanges(fileOf(source), {})).toThrow(/^ {2}needs-quotes: .*#news/m);
  expect(pythonExportChanges(fileOf(`${source}allow: [needs-quotes]`), {})).toHaveLength(2);
});

test('exporting again changes nothing, and an edited file is only replaced on request', () => {
  const { file, write } = recorded('news', CONTRACT, { 'good.html': GOOD });
  exportPython(file.path);
  expect(pythonExportChanges(file, {})).toEqual([]);
  write('news_contract.py', '# mine');
  expect(pythonExportChanges(file, {})).toMatchObject([{ replaces: true }]);
});

describe.each(PYTHONS)('%s', (python) => {
  const unittest = (folder: string) => runPython(python, ['-m', 'unittest'], folder);

  test('the script exits with the code of the first failing page', async () => {
    const pages = {
      'good.html': GOOD,
      'empty.html': `${GOOD}<p>Nothing yet`,
      'bot.html': '<title>Just a moment</title>',
      'new.html': '<h1>Blog',
    };
    const { root, file } = recorded('news', CONTRACT, pages);
    const module = exportPython(file.path);
    const script = (args: string[], input?: string) =>
      runPython(python, [module, ...args], join(root, 'news'), input, { LC_ALL: 'C', PYTHONIOENCODING: 'ascii' });

    const all = await script(['--json', ...Object.keys(pages), 'gone.html']);
    const results = all.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(results.map(({ status }) => status)).toEqual([
      'ok',
      'empty',
      'error-page',
      'contract-failed',
      'transport-failed',
    ]);
    expect(all.code).toBe(7);
    const version = (await runPython(python, ['-V'], root)).stdout.trim().split(' ')[1];
    expect(results[0]).toMatchObject({ page: 'good.html', meta: { parser: { name: 'html.parser', version } } });
    expect(all.stdout).not.toContain(root);

    expect(await script(['--text', '-'], GOOD)).toEqual({ code: 0, stdout: 'News\nCafé & 😀\n', stderr: 'ok  -\n' });
    expect(await script(['--text', 'new.html'])).toEqual({
      code: 1,
      stdout: '',
      stderr: 'contract-failed  new.html\n  error missing-heading: Heading "News" not found. (require[0])\n',
    });
    const calls = [['gone.html'], ['good.html', '--content-type', 'image/png'], [], ['good.html', '--url', 'news']];
    expect(await Promise.all(calls.map(async (args) => (await script(args)).code))).toEqual([3, 4, 2, 2]);
  });

  test('feed gives the same result wherever chunks split', async () => {
    const { root, file } = recorded('news', CONTRACT, { 'good.html': GOOD });
    exportPython(file.path);
    const program = `from pathlib import Path
from news_contract import Checker
data = Path("news/good.html").read_bytes()
texts = set()
for page in (data, data.decode()):
    for split in range(len(page)):
        checker = Checker()
        checker.feed(page[:split])
        checker.feed(page[split:])
        texts.add(checker.close()["text"])
print(ascii(texts))`;
    expect(await runPython(python, ['-c', program], root)).toMatchObject({
      stdout: "{'News\\nCaf\\xe9 & \\U0001f600'}\n",
    });
  });

  test('the generated test passes, and notices what changes', async () => {
    const { root, file, write, read, path } = recorded('news', `\ufeff${CONTRACT.replaceAll('\n', '\r\n')}`, {
      'good.html': GOOD,
    });
    exportPython(file.path, { out: path('job/python') });
    const run = () => unittest(join(root, 'job/python'));
    expect(await run()).toMatchObject({ code: 0, stderr: expect.stringContaining('Ran 3 tests') });

    write('news/good.html', `${GOOD}<p>Added`);
    write('news/later.news.expected.json', read('news/good.news.expected.json'));
    write('news.extract.yaml', 'version: 1');
    const { code, stderr } = await run();
    expect(code).toBe(1);
    for (const clue of ["'Added'", 'later.news.expected.json', 'The contract has changed'])
      expect(stderr).toContain(clue);

    rmSync(path('news/good.news.expected.json'));
    expect((await run()).stderr).toContain('No expectation');
  });

  test('a contract without fixtures fails its test', async () => {
    const { root, file } = recorded('news', CONTRACT, {});
    exportPython(file.path);
    expect(await unittest(root)).toMatchObject({ code: 1, stderr: expect.stringContaining('has no fixtures') });
  });

  test('with --text-only, a page that failed by its fields alone still pins its verdict and text', async () => {
    const { root, file, write, read } = recorded('news', `${CONTRACT}fields: { date: time }`, { 'undated.html': GOOD });
    expect(read('news/undated.news.expected.json')).toContain('contract-failed');
    const module = exportPython(file.path, { textOnly: true });
    expect((await unittest(root)).code).toBe(0);
    expect((await runPython(python, [module, 'news/undated.html'], root)).stdout).toContain('warning fields-left-out');
    write('news/undated.html', GOOD.replaceAll('h1', 'p'));
    expect(await unittest(root)).toMatchObject({ code: 1, stderr: expect.stringContaining('missing-heading') });
  });

  test('the command exports the sample workspace with --text-only', async () => {
    const { root } = workspace();
    cpSync(join(PROJECT, 'fixtures'), root, { recursive: true });
    expect(await htmlContract(root, ['export', 'python', 'cases.extract.yaml', '--text-only'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('next: The Python module reads one page.'),
    });
    for (const name of ['articles.extract.yaml', 'prices.extract.yaml', 'releases.extract.yaml']) {
      const refused = await htmlContract(root, ['export', 'python', name]);
      expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--text-only') });
      expect((await htmlContract(root, ['export', 'python', name, '--text-only'])).code).toBe(0);
    }
    expect(await unittest(root)).toMatchObject({ code: 0, stderr: expect.stringMatching(/Ran \d+ tests/) });
  });

  test('contract text and file names stay text', async () => {
    const text = `"""'''\\ \\N{x} $& {0} %s\nimport os\nVERSION: str\n\u2028\u202e\0 😀${' \\"'.repeat(60)}\\`;
    const contract = JSON.stringify({
      version: 1,
      require: [{ text, message: text }],
      reject: [{ select: '[a="\\"\\\\"]' }],
    });
    const page = process.platform === 'win32' ? "it's.html" : `it's """ {a}\n.html`;
    const { root, file } = recorded("2026 café's-news", contract, { [page]: '<p>Other' });
    const module = exportPython(file.path);
    expect(module).toBe(join(root, '_2026_café_s_news_contract.py'));
    expect(await unittest(root)).toMatchObject({ code: 0, stderr: expect.stringContaining('Ran 3 tests') });
    const { stdout } = await runPython(python, [module, '--json', '-'], root, '<p>Other');
    expect(JSON.parse(stdout).findings[0].message.startsWith(`${text}. Text `)).toBe(true);
  });
});
