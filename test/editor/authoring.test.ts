import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../support/command';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SAMPLES, SLOW, useEditor } from './support/window';

const RELEASES = SAMPLES['releases/good.html']!;

describe.runIf(isAvailable(hasBrowserEditor, 'Authoring in the editor', BROWSER_EDITOR))('authoring', SLOW, () => {
  const openWindow = useEditor();

  test('from a bare page to records and a green test, by pointing alone', async () => {
    const w = await openWindow({ 'releases.html': RELEASES });
    await w.open('releases.html');
    await w.page.getByRole('button', { name: 'Open Extraction Preview to the Side' }).click();
    await w.preview.getByRole('button', { name: 'Create Contract' }).click();
    await w.preview.getByRole('button', { name: 'releases', exact: true }).waitFor();

    await w.preview.getByRole('option', { name: 'Version 3.1.2' }).click();
    await w.preview.getByRole('button', { name: 'Add Rule' }).click();
    await w.pick('Extract all 6 items like this as records');
    await w.preview.getByRole('button', { name: 'Fields' }).click();
    await w.preview.getByText('6 records').waitFor();

    await w.preview.getByRole('button', { name: 'Generate Test' }).click();
    await w.press('Save');
    await w.tab('releases.test.mjs').waitFor();
    const { fields } = JSON.parse(w.folder.read('releases.releases.expected.json'));
    expect(fields.releases.map(({ date }: any) => date)).toEqual([
      '2026-03-04',
      '2026-02-11',
      '2026-01-20',
      '2025-12-09',
      '2025-11-25',
      '2025-10-14',
    ]);
    expect(await run(process.execPath, ['--test'], w.folder.root)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('# pass 1'),
    });

    await w.command('Test: Run All Tests');
    await w.command('Testing: Focus on Test Explorer View');
    await w.page.locator('.test-explorer .codicon-testing-passed-icon').first().waitFor();
  });

  test('a code action in the page edits the contract, and undoes in one step', async () => {
    const contract = '# Mine.\nversion: 1\n';
    const w = await openWindow({ 'releases.extract.yaml': contract, 'releases/a.html': RELEASES });
    await w.open('a.html');
    await w.page.locator('.squiggly-inline-unnecessary').first().waitFor();
    await w.goTo(33, 14);
    // VS Code drops a request for actions when its own automatic one overtakes it.
    await w.page.locator('.codicon-gutter-lightbulb, .lightBulbWidget').first().waitFor();
    await w.command('Refactor...');
    await w.page.locator('.action-widget .monaco-list-row', { hasText: 'Extract all 6 items' }).waitFor();
    await w.page.keyboard.press('Enter');
    await w.tab('releases.extract.yaml').click();
    await w.source().getByText('each').waitFor();
    await w.source().click();
    await w.page.keyboard.press('Control+z');
    await w.source().getByText('each').waitFor({ state: 'detached' });
    expect((await w.source().innerText()).replace(/\s+/g, ' ').trim()).toBe('# Mine. version: 1');
  });

  test('a test is generated without a contract, and its expectation is replaced only when the user agrees', async () => {
    const w = await openWindow({
      'shop/may.html': '<h1>Opening hours of the shop</h1><p>Closed in May.</p>',
      'shop.html':
        '<h1>Opening hours of the shop</h1><p>We are open on Monday, from the morning until late.</p><p>Mail ann@lantern-mail.io</p>',
    });
    await w.open('shop.html');
    await w.command('Generate Regression Test from Current File');
    await w.toast('may hold private data').waitFor();
    await w.press('Sanitize Fixture');
    await w.press('Replace');
    await w.toast('Removed: 1 e-mail address').waitFor();
    expect(w.folder.read('shop/shop.html')).not.toContain('ann@');
    const before = w.folder.read('shop/shop.shop.expected.json');

    w.folder.write('shop/may.shop.expected.json', before);
    for (const answer of ['Keep', 'Replace']) {
      expect(w.folder.read('shop/may.shop.expected.json')).toBe(before);
      await w.open('may.html');
      await w.command('Generate Regression Test from Current File');
      await w.page
        .locator('.monaco-diff-editor .view-line', { hasText: /Closed.in.May/ })
        .first()
        .waitFor();
      await w.press(answer);
      await w.tab('saved ↔ new').waitFor({ state: 'detached' });
    }
    await expect
      .poll(() => JSON.parse(w.folder.read('shop/may.shop.expected.json')).text.at(-1))
      .toBe('Closed in May.');
  });

  test('the Testing view follows the files, shows a difference, accepts it, and runs continuously', async () => {
    const w = await openWindow({ 'news.extract.yaml': 'version: 1\n', 'news/a.html': '<p>One</p>' });
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    const row = (name: string) => w.page.locator('.test-explorer .monaco-list-row', { hasText: name });
    await row('news').first().locator('.monaco-tl-twistie').click();
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);
    await w.page.keyboard.press('Escape');
    await row('a.html').click({ button: 'right' });
    await w.page.getByRole('menuitem', { name: 'Accept New Output' }).hover();
    await w.page.keyboard.press('Enter');
    await expect.poll(w.tests).toEqual(['news passed', 'news/a.html passed']);

    w.folder.write('news/a.html', '<p>Two</p>');
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);
    // Whether a click in the Testing view opens the peek depends on timing. The panel always shows the difference.
    const panel = w.page.locator('.part.panel');
    await panel.locator('.monaco-list-row', { hasText: 'The output differs' }).first().click();
    await panel.locator('.monaco-diff-editor .view-line', { hasText: '"One"' }).first().waitFor();
    await panel.locator('.floating-click-widget', { hasText: 'Accept New Output' }).click();
    await expect.poll(() => JSON.parse(w.folder.read('news/a.news.expected.json')).text).toEqual(['Two']);
    await expect.poll(w.tests).toEqual(['news passed', 'news/a.html passed']);

    // Last, as each run that a change starts closes the difference that is shown.
    await w.page.getByRole('button', { name: 'Start Continuous Run' }).first().click();
    w.folder.write('news/a.html', '<p>Three</p>');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);

    w.folder.write('news/b.html', '<p>New</p>');
    await row('b.html').waitFor();
    rmSync(w.folder.path('news/b.html'));
    await row('b.html').waitFor({ state: 'detached' });
  });

  test('a struck-out price in a value is a warning, and its quick fix skips it', async () => {
    const w = await openWindow({
      'shop.extract.yaml': 'version: 1\nfields:\n  price: .price\n',
      'shop/a.html': '<h1>Lamp</h1>\n<p class=price><del>$20</del> <ins>$15</ins></p>\n',
    });
    await w.open('a.html');
    await w.page.locator('.squiggly-warning').first().waitFor();
    await w.goTo(2, 22);
    await w.page.keyboard.press('Control+.');
    await w.page.locator('.action-widget .monaco-list-row.focused', { hasText: 'Skip del' }).waitFor();
    await w.page.keyboard.press('Enter');
    await w.page.locator('.squiggly-warning').first().waitFor({ state: 'detached' });
    // An edited file gets its tab a moment later, and is saved only then.
    await w.tab('shop.extract.yaml').waitFor();
    await w.command('File: Save All Files');
    await expect.poll(() => w.folder.read('shop.extract.yaml')).toMatch(/skip:[\s-[]*del/);
  });

  test('completion opens while a contract is typed', async () => {
    const w = await openWindow({ 'news.extract.yaml': 'version: 1\n', 'news/a.html': '<p class=story>One</p>' });
    await w.open('news.extract.yaml');
    await w.page.getByText('no expectation yet').waitFor();
    await w.goTo(2);
    for (const [typed, offered] of [
      ['fie', 'fields'],
      ['\ntitle: .st', '.story'],
    ] as const) {
      await w.page.keyboard.type(typed, { delay: 100 });
      await w.page.locator('.suggest-widget .monaco-list-row.focused', { hasText: offered }).waitFor();
      await w.page.keyboard.press('Tab');
    }
    await w.page.keyboard.press('Control+s');
    await expect.poll(() => w.folder.read('news.extract.yaml')).toMatch(/^version: 1\nfields: ?\n  title: .story$/);
  });

  test('the runtime and the Python module are exported from the palette', async () => {
    const w = await openWindow(SAMPLES);
    await w.open('prices.extract.yaml');
    await w.page.getByText('4 of 4 fixtures pass').waitFor();
    await w.command('Export Single-File Runtime');
    await w.toast('Wrote html-contract.cjs').waitFor();
    expect((await run(process.execPath, ['html-contract.cjs', 'preflight'], w.folder.root)).code).toBe(0);
    await w.command('Export Python Module');
    await w.press('Export Without Fields');
    await expect.poll(() => existsSync(w.folder.path('test_prices_contract.py'))).toBe(true);
  });
});
