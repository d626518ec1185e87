// Tests the language server with symbolic links, permissions, closed pipes and files that change while it runs.
// test/command/surroundings.test.ts does the same for the command.
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CONTRACT, PAGE, session } from '../support/session';
import { COMMAND } from '../support/command';
import { connect, PULL_CAPABILITIES } from '../support/server';
import { workspace } from '../support/workspace';

const FILES = { [CONTRACT]: "version: 1\nfixtures: 'news/**/*.html'\n", [PAGE]: '<p>News' };
const fixtureOf = (server, name = PAGE) => ({ contract: server.uri(CONTRACT), uri: server.uri(name) });

async function fixtureNames(server) {
  const contracts = await server.request('htmlContract/tests', {});
  return contracts.map(({ fixtures }) => fixtures.map(({ name }) => name));
}

describe.skipIf(process.platform === 'win32')('on a POSIX file system', () => {
  test('a loop of links gives each contract and page once', async () => {
    const s = await session(FILES);
    symlinkSync('.', s.folder.path('news/loop'));
    symlinkSync('..', s.folder.path('news/up'));
    symlinkSync('self.html', s.folder.path('news/self.html'));
    await s.request('htmlContract/acceptFixture', fixtureOf(s));
    expect(await fixtureNames(s)).toEqual([[PAGE]]);
    expect(await s.request('htmlContract/runFixture', fixtureOf(s, 'news/self.html'))).toEqual({
      state: 'broken',
      message: 'Cannot read self.html: too many symbolic links encountered.',
    });
    await s.open(PAGE);
    expect((await s.request('htmlContract/preview', fixtureOf(s))).verdict.status).toBe('ok');
  });

  test('a read-only folder is named, and its pages are still checked', async () => {
    const { root, path } = workspace(FILES);
    // File permissions do not restrict root, so under root the test runs a copy of the server as the user nobody.
    cpSync(dirname(COMMAND), path('.dist'), { recursive: true });
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
    chmodSync(root, 0o755);
    chmodSync(path('news'), 0o555);
    onTestFinished(() => chmodSync(path('news'), 0o755));
    const server = await connect(root, { capabilities: PULL_CAPABILITIES }, [], {
      command: path('.dist/html-contract.cjs'),
      ...user,
    });
    onTestFinished(() => server.stop());
    await expect(server.request('htmlContract/acceptFixture', fixtureOf(server))).rejects.toThrow(
      `Cannot write ${path('news/a.news.expected.json')}: permission denied.`,
    );
    expect(readdirSync(path('news'))).toEqual(['a.html']);
    expect((await server.request('htmlContract/preview', fixtureOf(server))).verdict.status).toBe('ok');
  });
});

test('a fixture that is deleted mid-run is broken, and the rest run', async () => {
  const s = await session({ ...FILES, 'news/b.html': '<p>More' });
  for (const name of [PAGE, 'news/b.html']) await s.request('htmlContract/acceptFixture', fixtureOf(s, name));
  expect(await fixtureNames(s)).toEqual([[PAGE, 'news/b.html']]);
  rmSync(s.folder.path(PAGE));
  expect(await s.request('htmlContract/runFixture', fixtureOf(s))).toEqual({
    state: 'broken',
    message: 'Cannot read a.html: no such file or directory. Restore it, or delete a.news.expected.json.',
  });
  expect(await s.request('htmlContract/preview', fixtureOf(s))).toBeNull();
  expect(await s.request('htmlContract/runFixture', fixtureOf(s, 'news/b.html'))).toEqual({
    state: 'passed',
    message: 'ok',
  });
});

test('a server whose output pipe is closed ends', async () => {
  const s = await session(FILES);
  const exit = once(s.child, 'exit');
  await once(s.child.stdout.destroy(), 'close');
  // Closing the pipe also closed the client's connection, so the request is written by hand.
  const request = JSON.stringify({ jsonrpc: '2.0', id: 99, method: 'htmlContract/tests', params: {} });
  s.child.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
  expect(await exit).toEqual([141, null]);
});

test('a page that is added beside one with the same base name gets its own expectation', async () => {
  const s = await session({ [CONTRACT]: 'version: 1', [PAGE]: '<p>News' });
  await s.request('htmlContract/acceptFixture', fixtureOf(s));
  s.folder.write('news/a.htm', '<p>Sport');
  const states = async () => {
    const runs = [PAGE, 'news/a.htm'].map((name) => s.request('htmlContract/runFixture', fixtureOf(s, name)));
    return (await Promise.all(runs)).map(({ state }) => state);
  };
  expect(await states()).toEqual(['passed', 'unrecorded']);
  await s.request('htmlContract/acceptFixture', fixtureOf(s, 'news/a.htm'));
  expect(JSON.parse(s.folder.read('news/a@htm.news.expected.json')).text).toEqual(['Sport']);
  expect(await states()).toEqual(['passed', 'passed']);
});
