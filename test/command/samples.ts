import { chmodSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, htmlContract, run } from '../support/command';
import { type Files, workspace } from '../support/workspace';

export const NOW = '2026-03-04T09:00:00.000Z';
export const CONTRACT = 'version: 1\ntext:\n  root: main\nrequire:\n  - heading: News\n';
export const GOOD = '<nav>Menu</nav><main><h1>News</h1><p>First</p><p>Second</p></main>';
export const BAD = '<main>\n<h1>Sport</h1></main>';
export const BOT_CHECK =
  '<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1><p>Enable JavaScript and cookies to continue</p>';

export const RELEASES_CONTRACT = `version: 1
require:
  - heading: Releases
empty:
  - text: No releases yet
fields:
  title: h1
  releases:
    each: .release
    key: version
    fields:
      version: { select: h2, type: version }
      note: p
`;

/** Builds a release notes page. Each argument is a version, optionally followed by a space and a note. */
export function releasesPage(...releases: string[]) {
  const articles = releases.map((release) => {
    const [version, note = 'Fixes'] = release.split(' ');
    return `<article class="release"><h2>${version}</h2><p>${note}</p></article>`;
  });
  return `<h1>Releases</h1>${articles.join('\n')}`;
}

/** A folder with `news.extract.yaml`, `good.html` and `bad.html`, and the built command to run in it. */
export function project(files: Files = {}) {
  const folder = workspace({ 'news.extract.yaml': CONTRACT, 'good.html': GOOD, 'bad.html': BAD, ...files });
  const command = (...args: string[]) => htmlContract(folder.root, args);
  const check = (...args: string[]) => command('check', 'news.extract.yaml', ...args);
  return {
    ...folder,
    command,
    check,
    add: (...args: string[]) => command('add', 'news.extract.yaml', ...args),
    checkJson: async (...args: string[]) => {
      const { stdout, ...rest } = await check('--json', '--now', NOW, ...args);
      return { ...rest, stdout, result: JSON.parse(stdout) };
    },
    /** File permissions do not restrict root, so under root this runs a copy of the command as the user nobody. */
    unprivileged: (...args: string[]) => {
      if (process.getuid?.() !== 0) return command(...args);
      const copy = join(workspace().root, 'command.cjs');
      copyFileSync(COMMAND, copy);
      for (const path of [folder.root, join(copy, '..')]) chmodSync(path, 0o755);
      return run(process.execPath, [copy, ...args], folder.root, undefined, {}, { uid: 65534, gid: 65534 });
    },
    /**
     * Runs the command in a pseudo-terminal, which merges standard output and standard error and ends lines with CRLF.
     */
    onTerminal: async (args: string[], input?: string, env = {}) => {
      const line = [process.execPath, COMMAND, ...args].map((word) => `'${word}'`).join(' ');
      const terminal = { FORCE_COLOR: '', NO_COLOR: '', TERM: 'xterm', SHELL: '/bin/sh', ...env };
      const { code, stdout } = await run('script', ['-qec', line, '/dev/null'], folder.root, input, terminal);
      return { code, screen: stdout.replaceAll('\r\n', '\n') };
    },
  };
}

export const isLinux = process.platform === 'linux';

export function lines(...all: string[]) {
  return all.map((line) => `${line}\n`).join('');
}

export function codesOf(result: { findings: { code: string }[] }) {
  return result.findings.map(({ code }) => code);
}
