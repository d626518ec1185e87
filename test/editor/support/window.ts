import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { PROJECT } from '../../support/command';
import { type Files, workspace } from '../../support/workspace';
import { launchBrowser } from './browser';
import { openWorkbench } from './workbench';

export const SLOW = { timeout: 300_000 };

/**
 * Waits until the editor watches a folder. It starts some time after showing the folder, and misses earlier changes.
 */
async function untilWatched(page: Page, folder: string) {
  // The name sorts last, so no row of the Explorer moves.
  const probe = (number: number) => join(folder, `zz-probe-${number}`);
  const row = page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'zz-probe' });
  let count = 0;
  const isSeen = async () => {
    rmSync(probe(count), { force: true });
    if (await row.count()) return true;
    writeFileSync(probe(++count), '');
    return false;
  };
  await expect.poll(isSeen, { interval: 150 }).toBe(true);
}

/** Returns a function that opens a window on a new folder, in the editor that setup.ts has started. */
export function useEditor({ settings }: { settings?: object } = {}) {
  const editor = inject('editor');
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => void (browser = await launchBrowser(editor)));
  afterAll(() => browser?.close());
  return async (files: Files, opened = '.') => {
    const folder = workspace(files);
    const page = await browser.newPage(settings);
    onTestFinished(async ({ task }) => {
      const name = task.name.replace(/\W+/g, '-').slice(0, 60);
      if (task.result?.state === 'fail') await page.screenshot({ path: join(PROJECT, 'test-results', `${name}.png`) });
      await page.close();
    });
    const workbench = await openWorkbench(page, editor.url, folder.path(opened));
    if (!opened.endsWith('.code-workspace')) await untilWatched(page, folder.path(opened));
    return { ...workbench, folder, editor };
  };
}
