import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { PROJECT } from '../../support/command';
import { type Files, workspace } from '../../support/workspace';
import { startEditor } from './browser';
import { openWorkbench } from './workbench';

export const SLOW = { timeout: 300_000 };

/** Starts an editor with the packaged extension for a suite, and gives the way to open a window on a new folder. */
export function useEditor(options?: Parameters<typeof startEditor>[0]) {
  let editor: Awaited<ReturnType<typeof startEditor>>;
  beforeAll(async () => void (editor = await startEditor(options)));
  afterAll(() => editor?.stop());
  return async (files: Files, opened = '.') => {
    const folder = workspace(files);
    const page = await editor.newPage();
    onTestFinished(async ({ task }) => {
      const name = task.name.replace(/\W+/g, '-').slice(0, 60);
      if (task.result?.state === 'fail') await page.screenshot({ path: join(PROJECT, 'test-results', `${name}.png`) });
      await page.context().close();
    });
    return { ...(await openWorkbench(page, editor.url, folder.path(opened))), folder, editor };
  };
}
