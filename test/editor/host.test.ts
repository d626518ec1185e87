import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { expect, inject, onTestFinished, test } from 'vitest';
import { downloadVsCode } from '../../scripts/desktop';
import { PROJECT } from '../support/command';
import { SAMPLES } from '../support/samples';
import { isAvailable } from '../support/tools';
import { workspace } from '../support/workspace';
import { BROWSER_EDITOR, hasBrowserEditor, launchBrowser } from './support/browser';
import { SLOW } from './support/window';

const SUITE = join(PROJECT, '.vscode-test/suite.cjs');
const desktop = hasBrowserEditor ? undefined : await downloadVsCode();

/** Runs the suite in code-server, with the extension under development instead of the installed extension. */
async function inBrowser(folder: string) {
  const editor = inject('editor');
  const browser = await launchBrowser(editor);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const log: string[] = [];
  let exit: (code: number) => void;
  const exited = new Promise<number>((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationLog', (_: string, args: unknown[]) => log.push(args.join(' ')));
  await page.exposeFunction('codeAutomationExit', (code: number) => exit(code));
  const remote = (path: string) => `vscode-remote://${new URL(editor.url).host}${path}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(PROJECT)],
    ['extensionTestsPath', remote(SUITE)],
  ]);
  await page.goto(`${editor.url}?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
  const code = await exited;
  if (code !== 0) console.error(log.join('\n'));
  return code;
}

test.runIf(
  isAvailable(
    hasBrowserEditor || desktop,
    'The extension-host suite',
    `a desktop to download VS Code to, or ${BROWSER_EDITOR}`,
  ),
)('the extension-host suite passes', SLOW, async () => {
  const folder = workspace(SAMPLES);
  buildSync({
    entryPoints: [join(__dirname, 'host/suite.ts')],
    outfile: SUITE,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const code = desktop
    ? await runTests({
        vscodeExecutablePath: desktop,
        extensionDevelopmentPath: PROJECT,
        extensionTestsPath: SUITE,
        launchArgs: [folder.root, '--disable-extensions'],
      })
    : await inBrowser(folder.root);
  expect(code).toBe(0);
  // The suite's last check writes this file, which shows that the suite ran to its end.
  expect(folder.read('page.test.mjs')).toContain('vitest');
});
