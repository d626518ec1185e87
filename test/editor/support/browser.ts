// A real VS Code in a real browser: code-server, driven through Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { findCodeServer, startCodeServer, writeSettings } from '../../../scripts/code-server';
import { PROJECT, QUICK_START } from '../../support/command';

const codeServer = findCodeServer(false);
const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

export const hasBrowserEditor = Boolean(codeServer && executablePath);
export const BROWSER_EDITOR = 'chromium on PATH, and code-server (on PATH, or as "npm start" installs it)';

const SETTINGS = {
  'editor.minimap.enabled': false,
  'git.enabled': false,
  'security.workspace.trust.enabled': false,
  // Turn off animations. Without a GPU, they are rendered by the CPU cores that run the test.
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
};

export interface Editor {
  url: string;
  pid: number;
  home: string;
}

/** Packages the extension, and starts code-server with it. */
export async function startEditor() {
  const home = mkdtempSync(join(tmpdir(), 'html-contract-editor-'));
  const vsix = join(home, 'extension.vsix');
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix], { cwd: PROJECT });
  // Each window starts an extension host, and the compile cache makes that faster.
  const env = { ...QUICK_START, NODE_COMPILE_CACHE: join(home, 'compiled') };
  const server = await startCodeServer(codeServer!, { home, vsix, env, asksForTrust: true });
  const stop = () => {
    process.off('exit', stop);
    server.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  // code-server has its own process group, so it would outlive an interrupted run.
  process.on('exit', stop);
  return { ...server, home, stop };
}

/** Launches a browser for the running editor. The profile is kept, because its cached scripts speed up each window. */
export async function launchBrowser({ url, home }: Editor) {
  const context = await chromium.launchPersistentContext(join(home, 'browser'), {
    executablePath: executablePath!,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--disable-background-networking',
      '--disable-gpu',
    ],
    viewport: { width: 1400, height: 860 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(45_000);
  return {
    /** Opens a page without the state and settings that an earlier window left. */
    async newPage(settings: object = {}) {
      writeSettings(home, { ...SETTINGS, ...settings });
      const page = await context.newPage();
      const devtools = await context.newCDPSession(page);
      await devtools.send('Storage.clearDataForOrigin', {
        origin: new URL(url).origin,
        storageTypes: 'cookies,indexeddb,local_storage',
      });
      await devtools.detach();
      return page;
    },
    close: () => context.close(),
  };
}
