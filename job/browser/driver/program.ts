// Finds the installed browser, and starts it so that it cannot outlive this process.
import type { ChildProcess } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, launch } from 'puppeteer-core';
import which from 'which';
import { attempt } from '../../../core/errors';
import { BROWSER_VARIABLE } from '../../../core/findings/browser';
import { messageOf } from '../../../core/wording';
import { beforeProcessEnds } from '../../process-group';
import { RenderAborted } from './tab';

const BROWSER_COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MACOS_BROWSER_PATHS = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const WINDOWS_BROWSER_PATHS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

/** The first version with `getHTML`, which is needed to save shadow roots. */
const MIN_VERSION = 125;

/** Flags that cut the browser off from the network. The driver's caller makes every request for it. */
const OFFLINE_FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-component-update',
];
/** The environment variables that the browser gets. Any other variable might be a secret. */
const PASSED_VARIABLES =
  /^(?:PATH|HOME|USER|TZ|LANG|LC_.*|LD_LIBRARY_PATH|FONTCONFIG_.*|XDG_RUNTIME_DIR|SYSTEM(?:ROOT|DRIVE)|WINDIR|PROGRAM.*|(?:LOCAL)?APPDATA|USERPROFILE|TE?MP)$/i;

const FOLDER_PREFIX = 'html-contract-browser-';
/**
 * Contains the owner's process ID and host name. The host is needed because containers may share a temporary folder.
 */
const OWNER_FILE = 'owner';

export interface BrowserProcess {
  browser: Browser;
  /** Sets whether the browser keeps this Node process alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

/** Starts the browser. Throws a `RenderAborted` if no browser is found or it does not start. */
export async function launchBrowser(): Promise<BrowserProcess> {
  const executablePath = findExecutable();
  removeAbandonedFolders();
  const folder = mkdtempSync(join(tmpdir(), FOLDER_PREFIX));
  writeFileSync(join(folder, OWNER_FILE), `${process.pid} ${hostname()}`);
  const killer = new AbortController();
  const end = (): void => {
    release();
    killer.abort();
    attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  };
  const release = beforeProcessEnds(end);
  try {
    const passed = Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name));
    const browser = await launch({
      executablePath,
      userDataDir: join(folder, 'profile'),
      // Files that the browser writes outside its profile also go into the folder, and are deleted with it.
      env: { ...Object.fromEntries(passed), TMPDIR: folder, XDG_CONFIG_HOME: folder },
      // Chrome refuses to start its sandbox as root.
      args: [...OFFLINE_FLAGS, '--no-startup-window', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
      waitForInitialPage: false,
      // A pipe opens no port to other users, and the browser exits when the pipe closes, even if this process is
      // killed.
      pipe: true,
      defaultViewport: { width: 1280, height: 800 },
      signal: killer.signal,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const version = Number(/\/(\d+)/.exec(await browser.version())?.[1]);
    if (version < MIN_VERSION)
      throw new RenderAborted({ code: 'browser-unavailable', data: { cause: 'old', version: MIN_VERSION } });
    return { browser, end, setBusy: (isBusy) => keepAlive(browser.process()!, isBusy) };
  } catch (error) {
    end();
    if (error instanceof RenderAborted) throw error;
    const said = `${messageOf(error)
      .split('\n', 1)[0]!
      .replace(/\.?\s*$/, '.')} It may lack a library, or the right to make its sandbox.`;
    throw new RenderAborted({ code: 'browser-unavailable', data: { cause: 'start', said } });
  }
}

/** Deletes the profiles that killed runs left behind, because they contain cookies. */
function removeAbandonedFolders(): void {
  const names = attempt(() => readdirSync(tmpdir()))?.filter((name) => name.startsWith(FOLDER_PREFIX)) ?? [];
  for (const folder of names.map((name) => join(tmpdir(), name))) {
    attempt(() => {
      const stats = lstatSync(folder);
      if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return;
      const [id, host] = readFileSync(join(folder, OWNER_FILE), 'utf8').split(' ');
      if (host === hostname() && !attempt(() => process.kill(Number(id), 0))) rmSync(folder, { recursive: true });
    });
  }
}

function findExecutable(): string {
  const { [BROWSER_VARIABLE]: named, LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': programFilesX86 } = process.env;
  const onWindows = WINDOWS_BROWSER_PATHS.flatMap((path) =>
    [LOCALAPPDATA, PROGRAMFILES, programFilesX86].flatMap((folder) => (folder ? join(folder, path) : [])),
  );
  // Windows would also search the current folder for a bare name, and that folder may be untrusted.
  const defaultCandidates = process.platform === 'win32' ? onWindows : [...BROWSER_COMMANDS, ...MACOS_BROWSER_PATHS];
  for (const name of named ? [named] : defaultCandidates) {
    const path = which.sync(name, { nothrow: true });
    if (path) return path;
  }
  throw new RenderAborted({ code: 'browser-unavailable', data: { cause: named ? 'named' : 'none' } });
}

function keepAlive(child: ChildProcess, isBusy: boolean): void {
  for (const handle of [child, ...(child.stdio as (Socket | null)[])]) handle?.[isBusy ? 'ref' : 'unref']();
}
