import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

describe.runIf(isAvailable(hasBrowserEditor, 'The status item', BROWSER_EDITOR))('status', SLOW, () => {
  const openWindow = useEditor({ settings: { 'editor.autoClosingQuotes': 'never' } });

  test("a second contract's failure, an open quote and a lost fixture show, and a date and a glob are offered", async () => {
    const w = await openWindow({
      'first.extract.yaml': 'version: 1\n\nfixtures: pages\n',
      'second.extract.yaml': 'version: 1\nfixtures: pages/a.html\nfields: { day: { select: p, type: date } }\n',
      'pages/a.html': '<p>23.04.2026</p>',
      'pages/b.html': '<p>B</p>',
    });
    await htmlContract(w.folder.root, ['test', '--update', 'first.extract.yaml']);
    const status = w.page.locator('[id="status.languageStatus"]');
    const shows = (text: string) => status.and(w.page.locator(`[aria-label*="${text}"]`)).waitFor();
    await w.open('a.html');
    await shows('second: contract-failed, first: ok (as expected)');
    await status.locator('.codicon-bracket-error').waitFor();
    await w.untilActionsAreOffered();
    await w.page.keyboard.press('Control+.');
    await w.page.locator('.action-widget').getByText('as 2026-04-23 (format: d.M.yyyy)').waitFor();
    await w.page.keyboard.press('Escape');

    await w.open('first.extract.yaml');
    await w.goTo(2);
    await w.page.keyboard.insertText("url: 'https://");
    await w.open('b.html');
    await shows('first: unchecked');

    await w.open('first.extract.yaml');
    await w.command('File: Revert File');
    rmSync(w.folder.path('pages/b.html'));
    await w.page.locator('.codelens-decoration', { hasText: '1 of 2 fixtures pass, 1 is gone' }).waitFor();
    await w.goTo(3, 16);
    await w.page.keyboard.type('/');
    await w.page.locator('.suggest-widget').getByText('pages/*.html').first().waitFor();
    await w.page.keyboard.press('Escape');
    await w.command('View: Focus Problems');
    await expect.poll(async () => (await w.problems()).join()).toContain('The fixture pages/b.html is gone');
  });
});
