import { describe, expect, test } from 'vitest';
import { serve, site } from '../support/site';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

describe.runIf(isAvailable(hasBrowserEditor, 'Workspaces in the editor', BROWSER_EDITOR))('workspaces', SLOW, () => {
  const openWindow = useEditor({
    settings: { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' },
  });

  test('two folders work in Restricted Mode, and downloads wait for trust', async () => {
    const { url } = await site(
      serve(Buffer.from('<p>Café</p>', 'latin1'), 200, { 'content-type': 'text/html; charset=latin1' }),
    );
    const w = await openWindow(
      {
        'both.code-workspace': JSON.stringify({ folders: [{ path: 'one' }, { path: 'two' }] }),
        'one/news.extract.yaml': 'version: 1\nrequire: [{ select: table }]\n',
        'one/news/a.html': '<p>One</p>',
        'two/shop.extract.yaml': 'version: 1\n',
      },
      'both.code-workspace',
    );
    await w.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
    await w.open('a.html');
    await w.page.locator('.squiggly-error').waitFor();
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await expect.poll(w.tests).toEqual(['news unset', 'shop unset']);
    await w.search('>html-contract: ');
    await w.page.locator('.quick-input-list').getByText('Audit Contract').waitFor();
    expect(await w.page.locator('.quick-input-list').getByText('Save URL as Fixture').count()).toBe(0);
    await w.page.keyboard.press('Escape');

    await w.command('Manage Workspace Trust');
    await w.page.locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust$/ }).click();
    await w.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor({ state: 'detached' });
    await w.page.locator('.monaco-modal-editor-block').click({ position: { x: 5, y: 400 } });
    for (const [path, name] of [
      ['/menu', 'menu.html'],
      ['/menu?page=2', 'menu-2.html'],
    ] as const) {
      await w.command('Save URL as Fixture');
      await w.page.getByPlaceholder('https://example.org/releases').fill(url + path);
      await w.page.keyboard.press('Enter');
      await w.pick('shop');
      await w.toast(`${name} is now tested`).waitFor();
    }
    expect(JSON.parse(w.folder.read('two/shop/menu.shop.expected.json'))).toMatchObject({
      text: ['Café'],
      contentType: 'text/html; charset=latin1',
      url: `${url}/menu`,
    });
  });
});
