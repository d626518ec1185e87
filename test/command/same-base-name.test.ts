// Tests fixtures whose names differ only in their file extension or letter case.
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listFixtures } from '../../dist/library.mjs';
import { job } from './jobs';
import { GOOD, isLinux, project } from './samples';

const pageOf = (name) => GOOD.replace('Second', name);

function projectWith(...names) {
  const folder = project(Object.fromEntries(names.map((name) => [`news/${name}`, pageOf(name)])));
  return {
    ...folder,
    /** Maps each expectation file to the page whose text it contains. */
    recorded: () =>
      Object.fromEntries(
        readdirSync(folder.path('news'))
          .filter((name) => name.endsWith('.news.expected.json'))
          .map((name) => [
            name.slice(0, -'.news.expected.json'.length),
            JSON.parse(folder.read(`news/${name}`)).text.at(-1),
          ]),
      ),
    marks: async (...flags) => (await folder.command('test', ...flags)).stdout.match(/[✓✗↻] \S+/g),
  };
}

test('each page gets its own expectation, in the command and in generated tests', async () => {
  const names = ['A.xhtml', 'a.htm', 'a.htm.html', 'a.html', ...(isLinux ? ['a.HTML'] : [])].toSorted();
  const { marks, path, recorded } = projectWith(...names);
  await marks('--update');
  expect(recorded()).toEqual({
    'A@xhtml': 'A.xhtml',
    'a@htm': 'a.htm',
    'a.htm': 'a.htm.html',
    'a@html': 'a.html',
    ...(isLinux && { 'a@HTML': 'a.HTML' }),
  });
  expect(await marks()).toEqual(names.map((name) => `✓ news/${name}`));
  const fixtures = listFixtures(path('news.extract.yaml'));
  expect(fixtures.map((fixture) => fixture.run().expected.text.at(-1))).toEqual(names);
});

const ORDERS = [
  ['a.htm', 'a.html', 'a@html'],
  ['a.html', 'a.htm', 'a@htm'],
  ['a.html', 'A.xhtml', 'A@xhtml'],
];

test.each(ORDERS)('%s keeps its expectation when %s is added', async (first, second, mark) => {
  const { add, marks, recorded, write } = projectWith(first);
  await marks('--update');
  write(second, pageOf(second));
  expect((await add(second)).code).toBe(0);
  expect(recorded()).toEqual({ a: first, [mark]: second });
});

test.each(ORDERS)('%s keeps its expectation when %s is copied in', async (first, second, mark) => {
  const { marks, recorded, write } = projectWith(first);
  await marks('--update');
  write(`news/${second}`, pageOf(second));
  expect((await marks()).toSorted()).toEqual([`✓ news/${first}`, `✗ news/${second}`]);
  await marks('--update');
  expect(recorded()).toEqual({ a: first, [mark]: second });
});

test('an edited page keeps its expectation, rather than losing it to a less similar page with the same base name', async () => {
  const { marks, recorded, write } = projectWith('a.html');
  await marks('--update');
  write('news/a.html', pageOf('edited'));
  write('news/a.htm', '<main><h1>News</h1>a.htm</main>');
  await marks('--update');
  expect(recorded()).toEqual({ a: 'edited', 'a@htm': 'a.htm' });
});

test.each([
  ['a.htm', 'a.news.expected.json', 'a.html'],
  ['a.html', 'a@html.news.expected.json', 'a.htm'],
])('deleting %s fails until %s is deleted too, and %s goes on passing', async (gone, expectation, kept) => {
  const { command, marks, path, write } = projectWith('a.htm');
  await marks('--update');
  write('news/a.html', pageOf('a.html'));
  await marks('--update');
  rmSync(path(`news/${gone}`));
  expect(await marks('--update')).toEqual([`✓ news/${kept}`, `✗ news/${gone}`]);
  expect((await command('test')).stdout).toContain(`Restore it, or delete ${expectation}.`);
  rmSync(path(`news/${expectation}`));
  expect(await marks()).toEqual([`✓ news/${kept}`]);
});

test('a file with the same base name is ignored if it is not a fixture of the contract', async () => {
  const { marks, recorded } = projectWith('a.html', 'a.png');
  await marks('--update');
  expect(recorded()).toEqual({ a: 'a.html' });
});

test('fixtures with the same base name and first page are distinguished by their recordings', async () => {
  const j = await job();
  await j.command('add', 'cases.extract.yaml', j.url, '--name', 'a.html');
  cpSync(j.path('cases/a.html'), j.path('cases/a.htm'));
  cpSync(j.path('cases/a.html.pages'), j.path('cases/a.htm.pages'), { recursive: true });
  j.write('cases/a.htm.pages/case-1.html', '<p>Gone</p>');
  const { stdout } = await j.command('test');
  expect(stdout.match(/[✓✗] \S+/g)).toEqual(['✗ cases/a.htm', '✓ cases/a.html']);
  expect(stdout).toContain('a.htm has no expectation.');
});
