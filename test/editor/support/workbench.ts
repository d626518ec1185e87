import type { Locator, Page } from 'playwright-core';

/**
 * VS Code for the web can miss the folders of a workspace file while it starts. Saving the file makes it read them
 * again.
 */
async function saveWorkspaceFile(page: Page) {
  const title = 'Open Workspace Configuration File';
  await page.locator('.command-center-center').click();
  await page.locator('.quick-input-widget input').fill(`>${title}`);
  await page.locator('.quick-input-widget .monaco-list-row:has(.highlight)', { hasText: title }).first().click();
  await page.locator('.monaco-editor.focused .view-line', { hasText: 'folders' }).waitFor();
  await page.keyboard.press('Control+s');
}

/** How often a webview checks whether it has the focus. VS Code has no other way to learn of a click in a webview. */
const FOCUS_POLL_MS = 250;

/**
 * Moves the focus with `move`. If a webview has the focus, VS Code is given time to notice both that it had it and that
 * it lost it. Otherwise it would depend on timing which editor group is active afterwards. The timer runs in the frame
 * that polls, so it fires after the next poll however slow the machine is.
 */
async function leaveWebview(page: Page, move: () => Promise<void>) {
  const focused = await page.evaluateHandle(() => document.activeElement!);
  const host = await focused.contentFrame();
  const untilPolled = () =>
    host
      ?.evaluate((ms) => new Promise((resolve) => setTimeout(resolve, ms)), FOCUS_POLL_MS)
      // The wait fails if the webview closes meanwhile, and then there is nothing left to notice.
      .catch(() => {});
  await untilPolled();
  await move();
  await untilPolled();
}

/** Opens a folder, and returns helpers for the user's actions, which find controls by their visible names. */
export async function openWorkbench(page: Page, url: string, folder: string) {
  const kind = folder.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${url}?${kind}=${encodeURIComponent(folder)}`);
  const firstRow = page.locator('.explorer-folders-view .monaco-list-row').first();
  if (kind === 'workspace') await saveWorkspaceFile(page);
  await firstRow.waitFor();
  const quickInput = page.locator('.quick-input-widget');
  const pick = (label: string | RegExp) => quickInput.locator('.monaco-list-row', { hasText: label }).first().click();
  const type = async (text: string) => {
    await leaveWebview(page, () => page.locator('.command-center-center').click());
    await quickInput.locator('input').fill(text);
  };
  /**
   * Clicks a row with a highlighted match. The rows from before the typing remain for a moment, but have no highlight.
   */
  const pickMatch = (label: string) =>
    quickInput.locator('.monaco-list-row:has(.highlight)', { hasText: label }).first().click();
  /** Clicks a menu item. A menu ignores clicks just after it opens. */
  const menu = async (name: string) => {
    await page.getByRole('menuitem', { name }).hover();
    await page.keyboard.press('Enter');
  };
  const focusedEditor = page.locator('.editor-group-container.active .monaco-editor.focused');
  const webview = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  return {
    page,
    pick,
    report: webview,
    search: type,
    preview: webview,
    /** The saved page in the Page tab. */
    drawn: webview.frameLocator('.stage iframe'),
    /** The nth panel that was opened, for when both the preview and a report are open. */
    panel: (nth: number) => page.locator('iframe.webview.ready').nth(nth).contentFrame().frameLocator('#active-frame'),
    async command(title: string) {
      await type(`>${title}`);
      await pickMatch(title);
    },
    async open(name: string) {
      await type(name);
      await pickMatch(name.split('/').at(-1)!);
      await page.locator('.editor-group-container.active .tab.active', { hasText: name.split('/').at(-1) }).waitFor();
      await focusedEditor.waitFor();
    },
    async goTo(line: number, column = 1) {
      await type(`:${line}:${column}`);
      await quickInput.locator('.monaco-list-row.focused', { hasText: `line ${line}` }).waitFor();
      await page.keyboard.press('Enter');
      await focusedEditor.waitFor();
    },
    /** Waits for the light bulb. VS Code drops a request for code actions if its own automatic request overtakes it. */
    untilActionsAreOffered: () =>
      page.locator('[class*="codicon-gutter-lightbulb"], .lightBulbWidget').first().waitFor(),
    /** Clicks a tab or an editor while a webview may have the focus. */
    focus: (target: Locator) => leaveWebview(page, () => target.click()),
    press: (label: string) => page.getByRole('button', { name: label, exact: true }).last().click(),
    /** The visible lines in the first editor group. */
    source: () => page.locator('.editor-group-container').first().locator('.view-lines').last(),
    selected: () => page.locator('.statusbar-item', { hasText: /Ln \d+/ }).innerText(),
    problems: () => page.locator('.markers-panel .marker-message-line').allInnerTexts(),
    /** Returns the name and state of each row in the Testing view. */
    tests: () =>
      page.locator('.test-explorer .monaco-list-row').evaluateAll((rows) =>
        rows.map((row) => {
          const state = /codicon-testing-(\w+)-icon/.exec(row.querySelector('.computed-state')!.className)?.[1];
          return `${row.querySelector('.label')!.firstChild!.textContent} ${state}`;
        }),
      ),
    menu,
    /** Renames a file in the Explorer. The file must be visible there. */
    async rename(name: string, to: string) {
      await page.getByRole('treeitem', { name, exact: true }).click({ button: 'right' });
      await menu('Rename...');
      await page.locator('.explorer-folders-view input').fill(to);
      await page.keyboard.press('Enter');
    },
    tab: (name: string) => page.locator('.tab', { hasText: name }),
    toast: (text: string | RegExp) => page.locator('.notification-list-item-message', { hasText: text }).first(),
  };
}
