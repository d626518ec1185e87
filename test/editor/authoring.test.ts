import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../support/command';
import { SAMPLES } from '../support/samples';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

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
    await w.untilActionsAreOffered();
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

  test('a test is generated for the open page, and its expectation is replaced only when the user agrees', async () => {
    const w = await openWindow({
      'shop/may.html': '<h1>Opening hours of the shop</h1><p>Closed in May.</p>',
      'shop.test.mjs': '// Mine.',
      'shop.html':
        '<h1>Opening hours of the shop</h1><p>We are open on Monday, from the morning until late.</p><p>Mail ann@lantern-mail.io</p>',
    });
    await w.open('shop.html');
    await w.command('Generate Regression Test from Current File');
    await w
      .toast('Wrote shop.extract.yaml, shop.shop.expected.json, html-contract.cjs, shop.contract.test.mjs.')
      .waitFor();
    await w.press('Sanitize Fixture');
    await w.press('Replace');
    await w.toast('Removed: 1 e-mail address').waitFor();
    expect([w.folder.read('shop.html').includes('ann@'), w.folder.read('shop.test.mjs')]).toEqual([false, '// Mine.']);
    const before = w.folder.read('shop.shop.expected.json');

    rmSync(w.folder.path('html-contract.cjs'));
    await w.open('shop.html');
    await w.command('Generate Regression Test from Current File');
    await w.toast('Wrote html-contract.cjs.').waitFor();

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

  test('the walkthrough lists the pages, and a claimed page gets a second contract only when asked', async () => {
    const w = await openWindow({
      'news.extract.yaml': 'version: 1\n',
      'news/a.html': RELEASES,
      'z.html': '<p>Last</p>',
    });
    await w.command('Welcome: Open Walkthrough');
    await w.pick('Get Started with html-contract');
    await w.page.getByText('Click what you need').click();
    await w.press('Open Preview');
    await w.pick('a.html');
    await w.preview.getByRole('option', { name: 'Version 3.1.2' }).waitFor();

    await w.command('Create Contract from This Page');
    await w.toast('a.html already has the contract news.').waitFor();
    expect(existsSync(w.folder.path('news/a.extract.yaml'))).toBe(false);
    await w.press('Create Another');
    await w.tab('a.extract.yaml').waitFor();
  });

  test("VS Code's checks of a page's scripts and styles can be turned off, and our error is at the heading", async () => {
    const noise = `<style>${'a {}\n'.repeat(9)}</style><script>let = ;</script>`;
    const page = RELEASES.replace('<h1>Release notes', `${noise}<h1>Release`);
    const w = await openWindow({ 'releases.extract.yaml': SAMPLES['releases.extract.yaml']!, 'releases/a.html': page });
    await w.open('a.html');
    await w.press('Turn Off in This Workspace');
    await w.command('View: Focus Problems');
    await expect.poll(w.problems).toEqual([expect.stringContaining('Closest: "Release" (line 38).')]);
    expect(JSON.parse(w.folder.read('.vscode/settings.json'))).toEqual({
      'html.validate.scripts': false,
      'html.validate.styles': false,
    });
  });

  test('a price that is struck out altogether is an error, and its quick fix keeps it', async () => {
    const w = await openWindow({
      'shop.extract.yaml': 'version: 1\nfields:\n  price: .price\n',
      'shop/a.html': '<h1>Lamp</h1>\n<p class=price><del>$20</del></p>\n',
    });
    await w.open('a.html');
    await w.page.locator('.squiggly-error').first().waitFor();
    await w.goTo(2, 22);
    await w.untilActionsAreOffered();
    await w.page.keyboard.press('Control+.');
    await w.page.locator('.action-widget .monaco-list-row.focused', { hasText: 'Keep the words of del' }).waitFor();
    await w.page.keyboard.press('Enter');
    await w.page.locator('.squiggly-error').first().waitFor({ state: 'detached' });
    // An edited file gets its tab a moment later, and Save All ignores it until then.
    await w.tab('shop.extract.yaml').waitFor();
    await w.command('File: Save All Files');
    await expect.poll(() => w.folder.read('shop.extract.yaml')).toMatch(/keep:[\s-[]*del/);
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
