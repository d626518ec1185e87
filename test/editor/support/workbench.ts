import type { Page } from 'playwright-core';

/** VS Code for the web can miss the folders of a workspace file that it reads while starting. It reads a saved one again. */
async function saveWorkspaceFile(page: Page) {
  const title = 'Open Workspace Configuration File';
  await page.locator('.command-center-center').click();
  await page.locator('.quick-input-widget input').fill(`>${title}`);
  await page.locator('.quick-input-widget .monaco-list-row:has(.highlight)', { hasText: title }).first().click();
  await page.locator('.monaco-editor.focused .view-line', { hasText: 'folders' }).waitFor();
  await page.keyboard.press('Control+s');
}

/** What a user does in the editor, by its visible names. */
export async function openWorkbench(page: Page, url: string, folder: string) {
  const kind = folder.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${url}?${kind}=${encodeURIComponent(folder)}`);
  const firstRow = page.locator('.explorer-folders-view .monaco-list-row').first();
  if (kind === 'workspace') await saveWorkspaceFile(page);
  await firstRow.waitFor();
  const quickInput = page.locator('.quick-input-widget');
  const pick = (label: string | RegExp) => quickInput.locator('.monaco-list-row', { hasText: label }).first().click();
  const type = async (text: string) => {
    await page.locator('.command-center-center').click();
    await quickInput.locator('input').fill(text);
  };
  /** The rows from before the typing stay for a moment, and then hold other entries. They have no highlight. */
  const pickMatch = (label: string) =>
    quickInput.locator('.monaco-list-row:has(.highlight)', { hasText: label }).first().click();
  /** A menu ignores a click in its first moments. */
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
    /** Where both panels are open: the nth that was opened. */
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
    press: (label: string) => page.getByRole('button', { name: label, exact: true }).last().click(),
    /** The text of the lines in view in the first editor group. */
    source: () => page.locator('.editor-group-container').first().locator('.view-lines').last(),
    selected: () => page.locator('.statusbar-item', { hasText: /Ln \d+/ }).innerText(),
    problems: () => page.locator('.markers-panel .marker-message-line').allInnerTexts(),
    /** Each row of the Testing view as its name and state. */
    tests: () =>
      page.locator('.test-explorer .monaco-list-row').evaluateAll((rows) =>
        rows.map((row) => {
          const state = /codicon-testing-(\w+)-icon/.exec(row.querySelector('.computed-state')!.className)?.[1];
          return `${row.querySelector('.label')!.firstChild!.textContent} ${state}`;
        }),
      ),
    menu,
    /** In the Explorer, where the file has to be in view. */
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
