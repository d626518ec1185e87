import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { serve, site } from '../support/site';
import { SAMPLES } from '../support/samples';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const card = (name: string, price: string, more = '') =>
  `<div class="card${more}"><h3><a href="/${name}">${name}</a></h3><p><span class=price>${price}</span> each</p></div>\n`;
const SHOP = `<h1>The tea shop on the corner</h1>\n${card('Sencha', '$4.50')}${card('Mugs', '$9', ' sponsored')}${card('Assam', '$3')}${card('Oolong', '$7')}`;

describe.runIf(isAvailable(hasBrowserEditor, 'The Page tab in the editor', BROWSER_EDITOR))('Page tab', SLOW, () => {
  const openWindow = useEditor();

  async function showing(files: Parameters<typeof openWindow>[0], page: string) {
    const w = await openWindow(files);
    await w.open(page);
    // The key binding works only after the extension has loaded, and the button appears at the same time.
    await w.page.getByRole('button', { name: 'Open Extraction Preview to the Side' }).waitFor();
    await w.page.keyboard.press('Control+k');
    await w.page.keyboard.press('v');
    const press = (name: string) => w.preview.getByRole('button', { name, exact: true }).click();
    await press('Page');
    return {
      ...w,
      pressInPreview: press,
      marked: (kind: string) => w.drawn.locator(`[data-drawn-${kind}]`).allInnerTexts(),
      legend: () => w.preview.locator('.legend .chip').allInnerTexts(),
      rows: () =>
        w.preview.locator('.answer tbody tr').evaluateAll((rows) =>
          rows.map((row) =>
            [...row.children]
              .slice(1)
              .map((cell) => cell.textContent)
              .join(' | '),
          ),
        ),
    };
  }

  test('a page runs nothing, loads nothing, goes nowhere, and cannot reach our controls', async () => {
    const { url, requests } = await site(serve('body { color: red }'));
    const page = `<!doctype html><base href="${url}/"><meta http-equiv=refresh content="0; url=${url}/refresh">
<link rel=stylesheet href="${url}/sheet"><link rel=prefetch href="${url}/prefetch"><link rel=icon href="${url}/icon">
<style>@import url(${url}/import); @font-face { font-family: f; src: url(${url}/font) }
header, .tools, .stage, iframe { display: none !important } body { background: url(${url}/ground); font-family: f }
h1 { color: rgb(0, 0, 128); cursor: url(${url}/cursor), auto } h1::after { content: url(${url}/content) }
.cover { position: fixed; inset: 0; z-index: 2147483647; background: black }</style>
<body background="${url}/body" onload="document.title = 'ran'"><h1 onclick="fetch('${url}/click')">Heading</h1>
<script>document.title = 'ran'; fetch('${url}/script')</script><div class=cover>Cover</div>
<img src="${url}/img" srcset="${url}/srcset 2x" alt=Cat onerror="document.title = 'ran'"><iframe src="${url}/frame"></iframe>
<object data="${url}/object"></object><embed src="${url}/embed"><video poster="${url}/poster" src="${url}/video"></video>
<svg><image href="${url}/svg"/></svg><p style="background: url(${url}/inline); font-style: italic">Inline</p>
<a href="${url}/link" ping="${url}/ping" target=_top>Link</a> <a href="javascript:document.title='ran'">Script</a>
<form action="${url}/form"><input type=image src="${url}/input"><button formaction="${url}/button">Send</button></form>`;
    const w = await showing({ 'a.extract.yaml': 'version: 1\nbuiltInSigns: false\n', 'a/a.html': page }, 'a.html');
    const styleOf = (text: string, name: string) =>
      w.drawn.getByText(text).evaluate((node, key) => getComputedStyle(node)[key], name);
    expect([await styleOf('Heading', 'color'), await styleOf('Inline', 'fontStyle')]).toEqual([
      'rgb(0, 0, 128)',
      'italic',
    ]);
    const labels = await w.drawn
      .locator('[data-drawn-label]')
      .evaluateAll((all) => all.map((box) => box.dataset.drawnLabel));
    expect(labels).toEqual(['image: Cat', 'iframe', 'object', 'embed', 'video', 'input']);
    for (const text of ['Heading', 'Link', 'Script', 'Send']) {
      await w.drawn.getByText(text).click({ button: 'middle' });
      await w.drawn.getByText(text).click();
      await w.preview.locator('.answer td', { hasText: text }).waitFor();
      await w.page.keyboard.press('Escape');
    }
    await w.pressInPreview('Plain Styles');
    await expect.poll(() => styleOf('Inline', 'fontStyle')).toBe('normal');
    expect(await w.drawn.locator('body').evaluate(() => [location.href, document.title])).toEqual(['about:srcdoc', '']);
    const tabs = w.page.context().pages();
    // The browser starts with a blank tab.
    expect([requests.map((request) => request.url), tabs.map((tab) => tab.url())]).toEqual([
      [],
      ['about:blank', w.page.url()],
    ]);
  });

  test('fields, skipped regions and findings are marked, and both cursors light up their elements', async () => {
    const w = await showing(
      {
        'shop.extract.yaml':
          'version: 1\ntext: { skip: nav }\nfields:\n  teas:\n    each: .card\n    fields:\n      name: h3\n      price: { select: .price, type: number }\n',
        'shop/a.html': `<nav>Menu</nav>\n${card('Sencha', '$4.50')}${card('Assam', 'ask')}<p hidden>Secret</p>`,
      },
      'a.html',
    );
    await expect.poll(w.legend).toEqual(['teas.name 2', 'teas.price 2']);
    expect([await w.marked('colour="1"'), await w.marked('skipped'), await w.marked('finding=error')]).toEqual([
      ['$4.50', 'ask'],
      ['Menu'],
      ['ask'],
    ]);
    await w.drawn.getByText('ask').hover();
    await w.preview
      .locator('.pointer', { hasText: /^span · teas.price · teas\[1\].price: expected a number/ })
      .waitFor();
    await w.drawn.getByText('Secret').waitFor({ state: 'hidden' });
    await w.pressInPreview('Plain Styles');
    await w.drawn.getByText('Secret').waitFor();

    await w.focus(w.source());
    await w.goTo(1, 7);
    await expect.poll(() => w.marked('lit')).toEqual(['Menu']);
    await w.open('shop.extract.yaml');
    await w.goTo(7, 14);
    await expect.poll(() => w.marked('lit')).toEqual(['Sencha', 'Assam']);
  });

  test('records are taught by clicks, shown on the other fixtures, and applied as one edit', async () => {
    const contract = '# Mine.\nversion: 1\n';
    const w = await showing(
      { 'shop.extract.yaml': contract, 'shop/a.html': SHOP, 'shop/b.html': card('Mate', '$2') + card('Chai', '$5') },
      'a.html',
    );
    await w.drawn.getByText('Assam').click();
    await w.preview.getByRole('button', { name: '4 matches' }).waitFor();
    await w.drawn.getByText('Mugs').click();
    await expect.poll(() => w.marked('colour')).toEqual(['Sencha', 'Assam', 'Oolong']);
    await w.preview.getByLabel('Field name').fill('name');
    await w.pressInPreview('Add Field');
    await w.drawn.getByText('$4.50').click();
    await w.preview.getByLabel('List name').fill('teas');
    await expect.poll(w.rows).toEqual(['Sencha | 4.5', 'Assam | 3', 'Oolong | 7']);
    await w.preview.getByText('b.html: 2 records').waitFor();
    await w.preview.getByRole('heading', { name: 'teas' }).waitFor();
    await w.pressInPreview('Apply');
    await expect.poll(w.legend).toEqual(['teas.name 3', 'teas.price 3']);
    await w.press('Save Contract');
    await expect
      .poll(() => w.folder.read('shop.extract.yaml'))
      .toBe(
        `${contract}fields:\n  teas:\n    each: .card:not(.sponsored)\n    fields:\n      name: h3\n      price: { select: .price, type: number }\n`,
      );
    await w.focus(w.source());
    await w.page.keyboard.press('Control+z');
    await expect
      .poll(async () => (await w.source().innerText()).replace(/\s+/g, ' ').trim())
      .toBe('# Mine. version: 1');
  });

  test('the panel asks for an address and a reading, a double click applies once, and the contract can go again', async () => {
    const dated = SHOP.replaceAll(' each', ' <i>03/04/2026</i>');
    const w = await showing({ 'shop.html': dated }, 'shop.html');
    await w.drawn.getByText('Assam').click();
    await w.preview.getByRole('button', { name: '4 matches' }).waitFor();
    await w.preview.getByLabel('What to read').selectOption('href');
    await w.preview.getByLabel('Page address').fill('https://tea.example/shop');
    await w.pressInPreview('Add Field');
    await w.drawn.getByText('03/04/2026').first().click();
    await w.preview.getByText('What does "03/04/2026" mean?').waitFor();
    await w.page.screenshot({ path: 'test-results/readings.png' });
    await w.pressInPreview('3 April 2026');
    await expect.poll(async () => (await w.rows())[0]).toBe('https://tea.example/Sencha | 2026-04-03');
    const shown = await w.preview.locator('.answer pre').textContent();
    await w.preview.getByRole('button', { name: 'Apply', exact: true }).dblclick();
    await expect.poll(w.legend).toEqual(['items.link 4', 'items.date 4']);
    expect(w.folder.read('shop.extract.yaml').trim()).toBe(shown);
    expect(await w.page.locator('.notification-list-item .codicon-error').count()).toBe(0);

    await w.tab('shop.extract.yaml').click({ button: 'middle' });
    rmSync(w.folder.path('shop.extract.yaml'));
    await w.preview.getByRole('button', { name: 'Create Contract' }).waitFor();
    await w.drawn.getByText('Assam').click();
    await w.preview.getByText('Apply creates shop.extract.yaml').waitFor();
  });

  test('the keyboard alone teaches a page that has no contract yet', async () => {
    const w = await showing({ 'shop.html': SHOP }, 'shop.html');
    await w.drawn.getByText('Sencha').waitFor();
    await w.preview.getByRole('button', { name: 'Plain Styles' }).press('Tab');
    const keys = async (...all: string[]) => {
      for (const key of all) await w.page.keyboard.press(key);
    };
    await keys('ArrowDown', 'ArrowDown', 'Enter', '+', 'ArrowDown', 'ArrowDown', 'Enter', 'ArrowLeft');
    await expect.poll(async () => (await w.rows())[0]).toBe('Sencha | $4.50 each');
    await keys('ArrowRight', 'n', 'c', 'o', 's', 't', 'Enter');
    await expect.poll(async () => (await w.rows())[0]).toBe('Sencha | 4.5');
    await keys('Control+Enter');
    await expect.poll(w.legend).toEqual(['items.title 4', 'items.cost 4']);
    await w.tab('shop.extract.yaml').waitFor();
    // The contract must not require the page's heading, which may be a value that changes.
    expect(w.folder.read('shop.extract.yaml')).not.toContain('tea shop');
  });

  test('it keeps its place through edits of the page and the contract', async () => {
    const lines = Array.from({ length: 300 }, (_, at) => `<p>Line ${at}.</p>\n`).join('');
    const w = await showing({ 'news.extract.yaml': 'version: 1\n', 'news/a.html': `<h2>Top</h2>\n${lines}` }, 'a.html');
    const topOf = () =>
      w.drawn.getByText('Line 200.').evaluate((node) => Math.round(Math.abs(node.getBoundingClientRect().top)));
    await w.drawn.getByText('Line 200.').evaluate((node) => node.scrollIntoView());
    w.folder.write('news/a.html', `<h2>Changed ${'long '.repeat(50)}</h2>\n${lines}`);
    await w.drawn.getByText('Changed').waitFor({ state: 'attached' });
    expect(await topOf()).toBe(0);
    w.folder.write('news.extract.yaml', 'version: 1\nfields: { top: h2 }\n');
    await expect.poll(w.legend).toEqual(['top 1']);
    expect(await topOf()).toBe(0);
  });

  test('pasted values make a contract only once they are learned, and the rest of them is offered', async () => {
    const w = await openWindow({ 'shop.html': SHOP });
    await w.open('shop.html');
    await w.command('Learn Fields from Values');
    await w.preview.getByLabel('Values').fill('Name,Price,Origin\nSencha,4.50,Japan\nMugs,9,Wales');
    await w.preview.getByRole('button', { name: 'Learn', exact: true }).click();
    await w.preview.getByText('"Japan" is not on the page.').waitFor();
    expect(existsSync(w.folder.path('shop.extract.yaml'))).toBe(false);
    await w.preview.getByRole('button', { name: 'Learn the Rest' }).click();
    await w.preview.getByText('4 records').waitFor();
    expect(w.folder.read('shop.extract.yaml')).toContain('price: { select: .price, type: number }');
  });

  test("explain shows a candidate in the page, and the applied one's edit is shown and can be saved", async () => {
    const today = SAMPLES['releases/good.html']!.replaceAll('class="release"', 'class="entry"').replace(
      '<div class="releases">',
      `${'<p>Far above.</p>'.repeat(80)}$&`,
    );
    const w = await openWindow({ ...SAMPLES, 'releases/today.html': today });
    await w.open('today.html');
    await w.page.locator('.squiggly-inline-unnecessary').first().waitFor();
    await w.command('Explain Failure');
    await w.report.getByRole('button', { name: 'Show in Page' }).click();
    const [report, preview] = [w.panel(0), w.panel(1)];
    await preview.getByText('Repair would read what is marked.').waitFor();
    const marked = preview.frameLocator('.stage iframe').locator('article[data-drawn-colour]');
    expect(await marked.count()).toBe(6);
    expect(await marked.first().evaluate((node) => node.getBoundingClientRect().top < innerHeight)).toBe(true);
    await report.getByRole('button', { name: 'Apply Repair' }).click();
    await w.page.locator('.view-line:visible', { hasText: '.entry' }).waitFor();
    await w.press('Save Contract');
    await expect.poll(() => w.folder.read('releases.extract.yaml')).toContain('.entry');
    await report.getByText('The status is ok').waitFor();
  });
});
