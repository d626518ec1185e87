// Opens a copy of fixtures/ with the extension loaded, in the first editor that is available.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import { findCodeServer, startCodeServer } from './code-server';
import { downloadVsCode } from './desktop';

/** The copy is not deleted afterwards, so that the user keeps any edits. */
const SAMPLES = join(mkdtempSync(join(tmpdir(), 'html-contract-')), 'samples');

function openInDesktop(program: string | null | undefined): boolean {
  if (!program) return false;
  const args = ['--new-window', `--extensionDevelopmentPath=${resolve('.')}`, SAMPLES];
  // On Windows `code` is a batch file, which only a shell runs.
  const shell = /\.cmd$/i.test(program);
  const quoted = (word: string): string => (shell ? `"${word}"` : word);
  return spawnSync(quoted(program), args.map(quoted), { stdio: 'inherit', shell }).status === 0;
}

async function openInBrowser(): Promise<boolean> {
  const command = findCodeServer(true);
  if (!command) return false;
  const home = mkdtempSync(join(tmpdir(), 'html-contract-start-'));
  const [vsix, password] = [join(home, 'html-contract.vsix'), randomBytes(12).toString('hex')];
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix]);
  const { url, stop } = await startCodeServer(command, { home, vsix, password });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
      process.exit(0);
    });
  }
  console.log(`\nOpen ${url}?folder=${encodeURIComponent(SAMPLES)}\nPassword: ${password}\nPress Ctrl+C to stop.`);
  return true;
}

async function main(): Promise<void> {
  cpSync('fixtures', SAMPLES, { recursive: true });
  console.log(`The samples are copied to ${SAMPLES}.`);
  if (openInDesktop(which.sync('code', { nothrow: true }))) return;
  if ((await openInBrowser()) || openInDesktop(await downloadVsCode())) return;
  console.log('\nNo editor was found, so here are the samples, checked in the terminal.\n');
  process.exitCode =
    spawnSync(process.execPath, ['dist/html-contract.cjs', 'test', 'fixtures'], { stdio: 'inherit' }).status ?? 1;
  console.log('\nTo see them in an editor, put one of these on PATH: code (VS Code), code-server or micromamba.');
}

void main();
