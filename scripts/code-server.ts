// Finds, installs and starts code-server, for `npm start` and the editor tests.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';

const VERSION = '4.114.0';
const PREFIX = join(homedir(), '.cache', 'html-contract', 'code-server');
/** Node is started directly. Through conda-forge's wrapper script we would get the wrapper's process id. */
const INSTALLED_COMMAND: Command = [join(PREFIX, 'bin/node'), join(PREFIX, 'share/code-server/out/node/entry.js')];

type Command = [program: string, ...args: string[]];

export interface CodeServerOptions {
  /** The folder for code-server's configuration, settings and extensions. */
  home: string;
  /** Without a password, anyone on this machine can use the editor. Only tests leave it out. */
  password?: string;
  vsix?: string;
  env?: NodeJS.ProcessEnv;
  asksForTrust?: boolean;
}

/** Returns code-server from PATH, or else our own copy. With `mayInstall`, micromamba installs a missing copy. */
export function findCodeServer(mayInstall: boolean): Command | undefined {
  const onPath = which.sync('code-server', { nothrow: true });
  if (onPath) return [onPath];
  if (!existsSync(INSTALLED_COMMAND[1]!) && mayInstall && which.sync('micromamba', { nothrow: true })) {
    console.error(`Installing code-server ${VERSION} in ${PREFIX}.`);
    try {
      execFileSync('micromamba', ['create', '-y', '-q', '-p', PREFIX, '-c', 'conda-forge', `code-server=${VERSION}`], {
        stdio: 'inherit',
      });
    } catch {
      return undefined;
    }
  }
  return existsSync(INSTALLED_COMMAND[1]!) ? INSTALLED_COMMAND : undefined;
}

function writeJson(path: string, content: object): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content), { mode: 0o600 });
  return path;
}

/** Replaces the user's settings. */
export function writeSettings(home: string, settings: object = {}): void {
  writeJson(join(home, 'data/User/settings.json'), {
    'workbench.startupEditor': 'none',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    // Auto-save is off on the desktop, but on by default in a browser.
    'files.autoSave': 'off',
    'chat.disableAIFeatures': true,
    'telemetry.telemetryLevel': 'off',
    ...settings,
  });
}

export async function startCodeServer(
  [program, ...leadingArgs]: Command,
  options: CodeServerOptions,
): Promise<{ url: string; pid: number; stop(this: void): void }> {
  const { home, password, vsix, asksForTrust } = options;
  writeSettings(home);
  const config = writeJson(join(home, 'config.yaml'), password ? { auth: 'password', password } : { auth: 'none' });
  const args = [
    ...leadingArgs,
    '--config',
    config,
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    join(home, 'extensions'),
  ];
  // These environment variables would override the configuration file.
  const {
    PASSWORD: _password,
    HASHED_PASSWORD: _hash,
    PORT: _port,
    CODE_SERVER_HOST: _host,
    ...inherited
  } = process.env;
  const env = { ...inherited, ...options.env, EXTENSIONS_GALLERY: '{}' };
  if (vsix) execFileSync(program, [...args, '--install-extension', vsix], { env });
  args.push('--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!asksForTrust) args.push('--disable-workspace-trust');
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = (): void => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
  };
  return new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error('code-server ended before it was listening.')));
    createInterface(child.stdout).on('line', (line) => {
      const url = /HTTP server listening on (\S+)/.exec(line)?.[1];
      if (url) resolve({ url, pid: child.pid!, stop });
    });
  });
}
