import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

describe.runIf(isAvailable(hasBrowserEditor, 'The Testing view', BROWSER_EDITOR))('Testing view', SLOW, () => {
  const openWindow = useEditor({ settings: { 'explorer.confirmDelete': false, 'files.enableTrash': false } });

  /** Opens a window in which each page has an expectation, and the Testing view shows the contract's fixtures. */
  async function recorded(files: Record<string, string>) {
    const w = await openWindow({ 'news.extract.yaml': 'version: 1\n', ...files });
    await htmlContract(w.folder.root, ['test', '--update']);
    const row = (name: string) => w.page.locator('.test-explorer .monaco-list-row', { hasText: name });
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await row('news').first().locator('.monaco-tl-twistie').click();
    const textOf = (page: string) => JSON.parse(w.folder.read(`news/${page}.news.expected.json`)).text;
    return { ...w, row, textOf };
  }

  test('the Testing view follows the files, shows a difference, accepts it, and runs continuously', async () => {
    const w = await openWindow({ 'news.extract.yaml': 'version: 1\n', 'news/a.html': '<p>One</p>' });
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    const row = (name: string) => w.page.locator('.test-explorer .monaco-list-row', { hasText: name });
    await row('news').first().locator('.monaco-tl-twistie').click();
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);
    await w.page.keyboard.press('Escape');
    await row('a.html').click({ button: 'right' });
    await w.menu('Accept New Output');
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

    // Test continuous runs last, because each run that a change starts closes the visible diff.
    await w.page.getByRole('button', { name: 'Start Continuous Run' }).first().click();
    w.folder.write('news/a.html', '<p>Three</p>');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);

    w.folder.write('news/b.html', '<p>New</p>');
    await row('b.html').waitFor();
    rmSync(w.folder.path('news/b.html'));
    await row('b.html').waitFor({ state: 'detached' });
  });

  test('a failure names its first difference, and an edit outdates a result', async () => {
    const page = (last: string) =>
      Array.from({ length: 200 }, (_, at) => `<p>Line ${at}</p>`).join('') + `<p>${last}</p>`;
    const w = await recorded({ 'news/a.html': page('Old') });
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news passed', 'news/a.html passed']);
    expect(await w.page.locator('.test-explorer .retired').count()).toBe(0);
    await w.open('news.extract.yaml');
    await w.page.keyboard.type('#');
    await w.row('a.html').locator('.retired').waitFor();
    await w.command('File: Revert File');

    // The run saves the edit, and reports the result of the new text.
    await w.goTo(2);
    await w.page.keyboard.insertText('require: [{ text: Missing }]');
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news failed', 'news/a.html failed']);
    await w.page.keyboard.press('Escape');
    w.folder.write('news.extract.yaml', 'version: 1\n');

    w.folder.write('news/a.html', page('New'));
    await w.command('Test: Run All Tests');
    const panel = w.page.locator('.part.panel');
    await panel.locator('.monaco-list-row', { hasText: 'expected "Old" as line 201, found "New"' }).first().click();
    await panel.locator('.monaco-diff-editor .view-line', { hasText: '"Old"' }).first().waitFor();
    await panel.locator('.floating-click-widget', { hasText: 'Accept New Output' }).click();
    await expect.poll(() => w.textOf('a').at(-1)).toBe('New');
  });

  test('Accept takes every selected test and what is in front, asks from the palette, and says what it cannot', async () => {
    const w = await recorded({ 'news/a.html': 'A', 'news/b.html': 'B', 'news/c.html': 'C', 'loose.html': 'Loose' });
    const change = (text: string, ...pages: string[]) =>
      pages.forEach((page) => w.folder.write(`news/${page}.html`, text));
    change('Two', 'a', 'b', 'c');
    await w.row('a.html').click();
    await w.row('b.html').click({ modifiers: ['Control'] });
    await w.row('b.html').click({ button: 'right' });
    await w.menu('Accept New Output');
    await expect.poll(() => ['a', 'b', 'c'].flatMap(w.textOf)).toEqual(['Two', 'Two', 'C']);

    await w.open('loose.html');
    await w.command('Accept New Output');
    await w.toast('No contract claims loose.html').waitFor();

    rmSync(w.folder.path('news/a.html'));
    await w.open('news.extract.yaml');
    await w.command('Accept New Output');
    await w.page.getByText('c.html: The output differs: expected "C" as line 1, found "Two".').waitFor();
    expect(w.textOf('c')).toEqual(['C']);
    await w.press('Accept');
    await w.toast('Not all could be accepted. Cannot read a.html').waitFor();
    expect(w.textOf('c')).toEqual(['Two']);
  });

  test('expectations and the test follow a renamed page and contract, and a deleted page is not left green', async () => {
    const w = await recorded({ 'news/a.html': 'A', 'news/b.html': 'B' });
    await htmlContract(w.folder.root, ['add', 'news.extract.yaml', 'news/a.html']);
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toEqual(['news passed', 'news/a.html passed', 'news/b.html passed']);
    await w.page.getByRole('tab', { name: 'Explorer' }).click();
    await w.open('b.html');
    await w.page.getByRole('treeitem', { name: 'b.html', exact: true }).click({ button: 'right' });
    await w.menu('Delete');
    await w.toast('Without its page, b.news.expected.json fails its test.').waitFor();
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await expect.poll(w.tests).toEqual(['news error', 'news/a.html passed', 'news/b.html error']);
    await w.press('Delete Expectation');
    await w.row('b.html').waitFor({ state: 'detached' });

    await w.page.getByRole('tab', { name: 'Explorer' }).click();
    await w.rename('a.html', 'first.html');
    await w.toast('Moved along: first.news.expected.json').waitFor();
    await w.rename('news.extract.yaml', 'blog.extract.yaml');
    await w.toast('Moved along: first.blog.expected.json, blog.test.mjs').waitFor();
    expect([w.folder.read('blog.extract.yaml'), existsSync(w.folder.path('news/first.news.expected.json'))]).toEqual([
      'version: 1\nfixtures: news\n',
      false,
    ]);
    expect(w.folder.read('blog.test.mjs')).toContain('"blog.extract.yaml"');
    expect((await htmlContract(w.folder.root, ['test'])).code).toBe(0);
  });

  test('recordings and the baseline follow renames, and a deleted contract names what it leaves behind', async () => {
    const { url } = await site((request, response) =>
      serve(request.url === '/' ? '<a href=/a>A</a> <b><a href=/b>B</a></b>' : '<h1>Lamp</h1>')(request, response),
    );
    const link = (select: string) => `{ select: '${select}', attr: href, type: url }`;
    const w = await openWindow({
      'shop.extract.yaml': `version: 1\nurl: ${url}/\nfields:
  a: ${link('body > a')}
  b: ${link('b a')}
  item: { follow: a, contract: sub/item.extract.yaml }
  seller: { follow: b, contract: seller.extract.yaml }\n`,
      'sub/item.extract.yaml': 'version: 1\nfields: { name: h1 }\n',
      'seller.extract.yaml': 'version: 1\nfields: { name: h1 }\n',
    });
    const command = async (line: string) => (await htmlContract(w.folder.root, line.split(' '))).code;
    for (const line of ['add shop.extract.yaml --name home', 'run . --state state', 'export types shop.extract.yaml'])
      expect(await command(line)).toBe(0);
    await w.page.getByRole('treeitem', { name: 'shop.types.ts' }).waitFor();
    await w.rename('seller.extract.yaml', 'maker.extract.yaml');
    await w.toast('Updated shop.extract.yaml, index.json.').waitFor();
    await w.rename('shop.extract.yaml', 'a/b/store.extract.yaml');
    await w.toast('The baseline of store has moved too.').waitFor();
    await w.toast('These were exported from shop.extract.yaml, and still refer to it: shop_types.py').waitFor();
    await w.press('Delete Them');
    await expect.poll(() => existsSync(w.folder.path('shop.types.ts'))).toBe(false);
    expect(await command('run . --state state')).toBe(0);
    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await w.command('Test: Run All Tests');
    await expect.poll(async () => (await w.tests()).filter((row) => !row.includes('home'))).toEqual(['store passed']);

    await w.page.getByRole('tab', { name: 'Explorer' }).click();
    await w.open('store.extract.yaml');
    await w.page.getByRole('treeitem', { name: 'store.extract.yaml', exact: true }).click({ button: 'right' });
    await w.menu('Delete');
    await w.toast('store.extract.yaml is gone, and has left behind state/a/b/store.baseline.json').waitFor();
  });
});
