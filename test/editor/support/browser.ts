// A real VS Code in a real browser: code-server, driven through Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { type CodeServerOptions, findCodeServer, startCodeServer } from '../../../scripts/code-server';
import { PROJECT } from '../../support/command';

const codeServer = findCodeServer(false);
const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

export const hasBrowserEditor = Boolean(codeServer && executablePath);
export const BROWSER_EDITOR = 'chromium on PATH, and code-server (on PATH, or as "npm start" installs it)';

export async function startEditor({
  installs = true,
  ...options
}: Partial<CodeServerOptions> & { installs?: boolean } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'html-contract-editor-'));
  const vsix = installs ? join(home, 'extension.vsix') : undefined;
  if (vsix) execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix], { cwd: PROJECT });
  const settings = {
    'editor.minimap.enabled': false,
    'git.enabled': false,
    ...options.settings,
  };
  const server = await startCodeServer(codeServer!, { ...options, home, vsix, settings });
  const browser = await chromium.launch({
    executablePath: executablePath!,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--disable-background-networking',
      '--disable-gpu',
    ],
  });
  return {
    ...server,
    async newPage() {
      const context = await browser.newContext({
        viewport: { width: 1400, height: 860 },
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      context.setDefaultTimeout(45_000);
      return context.newPage();
    },
    async stop() {
      await browser.close();
      server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
