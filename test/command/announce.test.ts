// Tests that a change reaches every hook and every output in full before the new baseline is saved.
import { describe, expect, test } from 'vitest';
import { sectionInParts } from '../../cli/report/markdown';
import { COMMAND, htmlContract, run } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { jsonLines } from './jobs';
import { isLinux, project } from './samples';

/** Sets up a job that has run once on the page `before`, and whose site now serves `after`. */
async function changed(before = '<p>One', after = '<p>Two', fields = '') {
  let page = before;
  const { url } = await site((request, response) => serve(page)(request, response));
  const folder = workspace({ 'a.extract.yaml': `version: 1\nurl: ${url}\n${fields}` });
  const call = (args: string[] = [], env = {}) =>
    htmlContract(folder.root, ['run', '--state', 'state', ...args], '', env);
  await call();
  page = after;
  const baseline = folder.read('state/a.baseline.json');
  return { ...folder, url, call, isSaved: () => folder.read('state/a.baseline.json') !== baseline };
}

const each = (option: string, ...commands: string[]) => commands.flatMap((command) => [option, command]);

test('all hooks run, and the baseline is saved only if each --on-change succeeds', async () => {
  const j = await changed();
  const { code, stdout, stderr } = await j.call([
    ...each('--on-change', 'cat >> mail', 'exit 3', 'cat >> chat'),
    ...each('--on-failure', 'exit 4', 'cat >> alarm'),
  ]);
  expect([code, j.isSaved(), stderr]).toEqual([9, false, 'The --on-failure command 1 of 2 exited with 4.\n']);
  expect(stdout).toContain('The --on-change command 2 of 3 exited with 3. The baseline was not saved');
  expect(JSON.parse(j.read('alarm')).findings[0].code).toBe('on-change-failed');
  expect([(await j.call(each('--on-change', 'cat >> mail', 'cat >> chat'))).code, j.isSaved()]).toEqual([0, true]);
  for (const name of ['mail', 'chat'])
    expect(jsonLines(j.read(name)).map(({ changes }) => changes.diff.join())).toEqual(['- One,+ Two', '- One,+ Two']);
});

test.runIf(isLinux).each([
  ['a temporary folder', {}],
  ['no temporary folder', { TMPDIR: '/no/such/folder' }],
])('with %s, a hook can open /dev/stdin', async (_, env) => {
  const j = await changed();
  const { code } = await j.call(['--on-change', 'cat /dev/stdin > input; exit 3 # no mail'], env);
  expect([code, JSON.parse(j.read('input')).changes.diff]).toEqual([9, ['- One', '+ Two']]);
});

test.each([
  ['run --state a --state b', '--state takes one value, but got two. Keep one.'],
  ['run --state a --report a.md --report b.md', '--report takes one value, but got two. Keep one.'],
  ['run --state a --json --format markdown', '--json and --format markdown are different outputs.'],
  ['check news.extract.yaml good.html --baseline a --baseline=b', '--baseline takes one value'],
  ['check news.extract.yaml good.html --format csv --format atom', '--format takes one value'],
  ['export runtime --out a --out b', '--out takes one value'],
])('"%s" is refused', async (call, message) => {
  expect(await project().command(...call.split(' '))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a setting may be overridden, and any option be given twice alike', async () => {
  const call = 'check news.extract.yaml good.html --json --json --now 2020-01-01 --now 2021-01-01';
  const { stdout } = await project().command(...call.split(' '));
  expect(JSON.parse(stdout).meta.checkedAt).toBe('2021-01-01T00:00:00.000Z');
});

describe('every output holds the whole change', () => {
  const numbers = [...Array(300).keys()];
  const long = (end: string) => `${'word '.repeat(200)}${end}`;
  const tags = (id: number) => numbers.slice(0, 25).map((tag) => `<u>tag-${id}-${tag}</u>`);
  const item = (id: number, end: string) => `<p><b>${id}</b> <i>${long(end)}</i> ${tags(id).join(' ')}</p>`;

  test.each([
    [
      'records',
      'fields: { items: { each: p, key: id, fields: { id: b, note: i, tags: { select: u, many: true } } } }',
      item(0, 'old'),
      numbers.map((id) => item(id, `end-${id}`)).join(''),
      [long('old'), ...numbers.map((id) => `"${long(`end-${id}`)}"`), '"tag-299-24"'],
    ],
    [
      'lines',
      '',
      '<p>Start',
      numbers.map((id) => `<p>${long(`end-${id}.`)}`).join(''),
      numbers.map((id) => long(`end-${id}.`)),
    ],
  ])('of %s', async (_, fields, before, after, expected) => {
    const j = await changed(before, after, fields);
    j.write('copy.json', j.read('state/a.baseline.json'));
    const checked = await htmlContract(j.root, ['check', 'a.extract.yaml', j.url, '--baseline', 'copy.json']);
    const mail = await j.call(['--quiet', '--report', 'report.md', '--on-change', 'cat > input']);
    const { report, reportParts } = JSON.parse(j.read('input'));
    for (const output of [checked.stdout, mail.stdout, j.read('report.md'), report, reportParts.join('')])
      expect(expected.filter((text) => !output.includes(text))).toEqual([]);
  });
});

test.each(['x', '😀', '`', '`€'])('a line of many %s is cut into parts that fit, and stays in code', (unit) => {
  const line = unit.repeat(70_000);
  const parts = sectionInParts('## Heading', [{ code: line, language: 'diff' }]);
  const blocks = /\n\n(`{3,})diff\n(.*)\n\1(?=\n)/g;
  expect(parts.flatMap((part) => [...part.matchAll(blocks)].map((match) => match[2])).join('')).toBe(line);
  parts.forEach((part, index) => {
    expect(part.replace(blocks, '')).toBe(`## Heading (part ${index + 1} of ${parts.length})\n`);
    expect([Buffer.byteLength(part) <= 60_000, part.isWellFormed()]).toEqual([true, true]);
  });
});

test.runIf(isLinux).each(['text', 'json', 'markdown'])(
  '%s that cannot be written saves no baseline',
  async (format) => {
    const j = await changed();
    const call = [process.execPath, COMMAND, 'run', '--state', 'state', '--format', format];
    const { code } = await run('sh', ['-c', '"$@" > /dev/full', 'sh', ...call], j.root);
    expect([code, j.isSaved()]).toEqual([70, false]);
  },
);

test('a report that cannot be written keeps a change until --on-change has taken it, once', async () => {
  const j = await changed();
  j.write('out', 'A file');
  const report = ['--report', 'out/report.md'];
  expect([(await j.call(report)).code, j.isSaved()]).toEqual([2, false]);
  const announce = async () => (await j.call([...report, '--on-change', 'cat >> mail'])).code;
  expect([await announce(), await announce(), jsonLines(j.read('mail')).length]).toEqual([2, 2, 1]);
});
