import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const FILES = {
  'news.extract.yaml': 'version: 1\ntext:\n  skip: [nav]\nrequire:\n  - heading: Latest news\n',
  'news/a.html': '<nav>Menu</nav>\n<h1>Latest news</h1>\n<p>First</p>\n<p>Second</p>\n',
  'other.html': '<p>Unclaimed</p>',
};

describe.runIf(isAvailable(hasBrowserEditor, 'The preview in the editor', BROWSER_EDITOR))('preview', SLOW, () => {
  const openWindow = useEditor();

  async function previewing(files: Parameters<typeof openWindow>[0], page: string) {
    const w = await openWindow(files);
    await w.open(page);
    await w.command('Open Extraction Preview to the Side');
    await w.preview.getByRole('status').waitFor();
    return {
      ...w,
      lines: () => w.preview.getByRole('listbox').getByRole('option').allInnerTexts(),
      verdict: () => w.preview.getByRole('status').innerText(),
    };
  }

  test('it and the diagnostics follow the typing, the cursor and the active page', async () => {
    const w = await previewing(FILES, 'a.html');
    expect(await w.lines()).toEqual(['Latest news', 'First', 'Second']);
    await w.page.locator('.squiggly-inline-unnecessary').first().waitFor();

    await w.goTo(4, 5);
    await expect.poll(() => w.preview.getByRole('option', { selected: true }).allInnerTexts()).toEqual(['Second']);
    await w.goTo(2, 16);
    await w.page.keyboard.press('Backspace');
    await expect.poll(w.verdict).toBe('contract-failed');
    await w.page.locator('#status\\.languageStatus').hover();
    await w.page.getByText('news: contract-failed').waitFor();
    await w.command('View: Focus Problems');
    await expect
      .poll(w.problems)
      .toEqual([expect.stringContaining('Heading "Latest news" not found. Closest: "Latest new" (line 2).')]);

    await w.preview.getByRole('button', { name: 'not found' }).click();
    await w.source().click({ trial: true });
    await w.preview.getByRole('button', { name: 'Show Skipped' }).click();
    await expect.poll(w.lines).toEqual(['<nav> Menu', 'Latest new', 'First', 'Second']);
    await w.preview.getByRole('option', { name: 'First' }).click();
    await w.page.keyboard.press('.');
    await w.page.getByPlaceholder('Add to the contract').press('Escape');
    await expect
      .poll(() => w.preview.getByRole('listbox').evaluate((list) => document.hasFocus() && list.matches(':focus')))
      .toBe(true);
    await w.page.keyboard.press('ArrowDown');
    await w.page.keyboard.press('Enter');
    await expect.poll(w.selected).toBe('Ln 4, Col 4 (6 selected)');

    await w.open('other.html');
    await expect.poll(w.lines).toEqual(['Unclaimed']);
  });

  test('the Fields view marks cells, reveals a value and copies JSON', async () => {
    const w = await previewing(
      {
        'shop.extract.yaml':
          'version: 1\nfields:\n  items:\n    each: li\n    fields:\n      name: b\n      size: { select: i, type: integer }\n',
        'shop/a.html': '<li><b>Tea</b> <i>1,200</i>\n<li><b>Jam</b> <i>lots</i>\n<li><b>Oil</b>',
      },
      'a.html',
    );
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    const cells = await w.preview
      .locator('tbody tr')
      .evaluateAll((rows) =>
        rows.map((row) => [...row.children].slice(1).map((cell) => `${cell.className}: ${cell.textContent}`)),
      );
    expect(cells).toEqual([
      ['ok: Tea', 'ok: 1200'],
      ['ok: Jam', 'failed: lots'],
      ['ok: Oil', 'missing: missing'],
    ]);
    await w.preview.getByRole('button', { name: 'Copy as JSON' }).click();
    await w.toast('This page failed (contract-failed)').waitFor();
    expect(JSON.parse(await w.page.evaluate(() => navigator.clipboard.readText())).items[0]).toEqual({
      name: 'Tea',
      size: 1200,
    });
    await w.preview.locator('td').getByRole('button', { name: 'lots' }).click();
    await w.focus(w.tab('a.html').first());
    await expect.poll(w.selected).toBe('Ln 2, Col 16 (11 selected)');
  });

  test('the Fields view shows groups, parts and defaults, and a hover shows the steps', async () => {
    const w = await previewing(
      {
        'club.extract.yaml': `version: 1
fields:
  meetings:
    each: li
    fields:
      title: { select: b, replace: { pattern: '^Mtg', with: Meeting }, case: upper }
      day: { template: '{day} {year}', parts: { day: i, year: { preceding: h2 } }, type: date }
      place: { fields: { room: { label: Room, default: Hall }, city: { value: Oslo } } }
`,
        'club/a.html': '<h2>2026</h2>\n<li><b>Mtg one</b> <i>4 May</i><br>Room: 4B\n<li><b>Mtg two</b> <i>9 June</i>',
      },
      'a.html',
    );
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    await w.preview.getByRole('button', { name: 'year: 2026' }).first().click();
    await w.focus(w.tab('a.html').first());
    await expect.poll(w.selected).toBe('Ln 1, Col 1 (13 selected)');
    await w.open('club.extract.yaml');
    await w.goTo(6, 8);
    await w.command('Show or Focus Hover');
    await w.page.locator('.monaco-hover', { hasText: /Mtg one[^]*Meeting one[^]*MEETING ONE/ }).waitFor();
  });

  test('a click that is under way survives a refresh that leaves its button as it is', async () => {
    const requiring = (select: string) => `version: 1\nfields: { name: h1 }\nrequire: [{ select: ${select} }]\n`;
    const w = await previewing({ 'shop.extract.yaml': requiring('table'), 'shop/a.html': '<h1>Lamp</h1>\n' }, 'a.html');
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    await w.preview.getByRole('button', { name: 'Lamp' }).hover();
    await w.page.mouse.down();
    w.folder.write('shop.extract.yaml', requiring('form'));
    await w.preview.getByText('match for "form"').waitFor();
    await w.page.mouse.up();
    await w.page.locator('.view-overlays .selected-text').first().waitFor();
  });

  test('it comes back after a reload, and after the server is killed', async () => {
    const w = await previewing(FILES, 'other.html');
    await Promise.all([w.page.waitForEvent('load'), w.command('Developer: Reload Window')]);
    await expect.poll(w.lines).toEqual(['Unclaimed']);

    await w.open('a.html');
    await expect.poll(w.lines).toEqual(['Latest news', 'First', 'Second']);
    // Kill only the servers in the process group of the editor that this run started.
    const servers = execFileSync('pgrep', ['-g', `${w.editor.pid}`, '-f', 'dist/server.cjs'], { encoding: 'utf8' });
    for (const pid of servers.trim().split('\n')) process.kill(Number(pid), 'SIGKILL');
    await w.goTo(2, 16);
    await w.page.keyboard.press('Backspace');
    await expect.poll(w.lines).toEqual(['Latest new', 'First', 'Second']);
    await w.page.locator('.squiggly-error').waitFor();
  });

  test('a place far out in a long line comes into view, beside the preview, and the file stays as it is', async () => {
    const w = await previewing(
      { 'a.html': `<p>Near</p><!--${'filler '.repeat(5000)}--><p>Distant</p><p>Further</p>` },
      'a.html',
    );
    await w.tab('a.html').first().click({ button: 'middle' });
    await expect.poll(() => w.page.locator('.editor-group-container').count()).toBe(1);
    for (const text of ['Distant', 'Further']) {
      await w.preview.getByRole('option', { name: text }).click();
      await w.page.locator('.view-line', { hasText: text }).waitFor();
    }
    expect([
      await w.page.locator('.editor-group-container').count(),
      await w.page.locator('.tab.dirty').count(),
    ]).toEqual([2, 0]);
  });

  test('holding Down never jumps back, and the place and the contract are kept', async () => {
    const w = await previewing(
      {
        'one.extract.yaml': "version: 1\nfixtures: '*.html'\n",
        'two.extract.yaml': "version: 1\nfixtures: '*.html'\ntext: { skip: nav }\n",
        'a.html': Array.from({ length: 400 }, (_, at) => `<nav>Menu</nav><p>Line ${at + 1}.</p>\n`).join(''),
        'b.html': '<p>Other</p>',
      },
      'a.html',
    );
    const selected = () => w.preview.getByRole('listbox').getByRole('option', { selected: true }).allTextContents();
    const top = () =>
      w.preview.getByRole('listbox').evaluate((list) => {
        const { left, top: y } = list.getBoundingClientRect();
        return document.elementFromPoint(left + 80, y + 8)!.textContent;
      });
    await w.preview.getByLabel('Contract').selectOption('two');
    await expect.poll(async () => (await w.lines()).length).toBe(400);
    await w.preview.getByRole('option', { name: 'Line 1.' }).click();
    for (let press = 0; press < 25; press++) await w.page.keyboard.press('ArrowDown');
    await w.page.keyboard.press('Enter');
    await expect.poll(w.selected).toMatch(/^Ln 26,/);
    expect(await selected()).toEqual(['Line 26.']);

    await w.preview.getByRole('option', { name: 'Line 250.' }).evaluate((row) => row.scrollIntoView());
    const isKept = async () => {
      await expect.poll(async () => [await top(), await selected()]).toEqual(['Line 250.', ['Line 26.']]);
      expect(await w.preview.getByLabel('Contract').locator('option:checked').textContent()).toBe('two');
    };
    await isKept();
    const valid = w.folder.read('two.extract.yaml');
    w.folder.write('two.extract.yaml', `${valid}require: [`);
    await expect.poll(w.verdict).toBe('unchecked');
    w.folder.write('two.extract.yaml', valid);
    await isKept();
    await w.preview.getByRole('button', { name: 'Show Skipped' }).click();
    await expect.poll(async () => (await w.lines()).length).toBe(800);
    await isKept();
    await w.focus(w.tab('a.html').first());
    await w.open('b.html');
    await expect.poll(w.lines).toEqual(['Other']);
    await w.open('a.html');
    await isKept();
    await Promise.all([w.page.waitForEvent('load'), w.command('Developer: Reload Window')]);
    await isKept();
  });

  test('Fields shows long values whole under a header that stays, marks just what fails, and knows unchecked', async () => {
    const long = 'A long description that goes on. '.repeat(6).trim();
    const item = (id: number, sizes: string) => `<li><b>${id}</b><p>${long}</p>${sizes.replace(/\w+/g, '<i>$&</i>')}\n`;
    const w = await previewing(
      {
        'shop.extract.yaml':
          'version: 1\nfields:\n  items:\n    each: li\n    key: id\n    fields:\n      id: b\n      sizes: { select: i, many: true, type: integer }\n      about: p\n',
        'shop/a.html':
          item(1, '4 lots 6') + item(1, '7') + Array.from({ length: 30 }, (_, at) => item(at + 2, '8')).join(''),
      },
      'a.html',
    );
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    const marked = await w.preview
      .locator('tbody .failed')
      .evaluateAll((all) => all.map((each) => `${each.closest('tr')!.firstChild!.textContent}: ${each.textContent}`));
    expect(marked).toEqual(['0: lots', '1: 1']);
    const last = w.preview.getByRole('button', { name: long }).last();
    expect(await last.evaluate((value) => value.scrollWidth <= value.clientWidth && value.clientHeight > 40)).toBe(
      true,
    );
    await last.scrollIntoViewIfNeeded();
    const [header, list] = [
      await w.preview.locator('thead th').first().boundingBox(),
      await w.preview.locator('.fields').boundingBox(),
    ];
    expect(Math.abs(header!.y - list!.y)).toBeLessThan(2);

    const focused = () => w.preview.locator(':focus').textContent();
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    const walked = [];
    for (const key of [
      'Home',
      'ArrowRight',
      'ArrowRight',
      'ArrowDown',
      'ArrowDown',
      'ArrowDown',
      'ArrowLeft',
      'ArrowUp',
      'Shift+Tab',
    ]) {
      await w.page.keyboard.press(key);
      walked.push(await focused());
    }
    expect(walked).toEqual(['0', '1', '4', 'lots', '6', '7', '1', '1', 'Copy as JSON']);

    // A bad value far down the list, and a selector that is wrong in every record.
    const many = Array.from(
      { length: 700 },
      (_, at) => `<li><b>${at}</b><i>${at === 650 ? 'lots' : 1}</i><p>Fine</p>\n`,
    );
    w.folder.write('shop/a.html', many.join(''));
    await w.preview.getByText('700 records, 501 shown').waitFor();
    expect(await w.preview.locator('tbody .failed').allTextContents()).toEqual(['lots']);
    w.folder.write('shop/a.html', many.slice(0, 25).join('').replaceAll('<p>Fine</p>', ''));
    await w.command('View: Focus Problems');
    await expect.poll(w.problems).toEqual([expect.stringContaining('the first of 25 failures')]);
    expect([await w.preview.locator('.finding').count(), await w.preview.locator('td.missing').count()]).toEqual([
      1, 25,
    ]);

    w.folder.write('shop.extract.yaml', 'version: 1\nfields: [');
    await w.preview.getByText('This page is unchecked, as its contract is invalid.').waitFor();
    await w.preview.getByRole('button', { name: 'Copy as JSON' }).click();
    await w.toast('This page is unchecked').waitFor();
  });

  test('a clicked tab has the keyboard, a page is never covered, and a deleted or failing contract shows', async () => {
    const claim = "version: 1\nfixtures: 'both.html'\n";
    const w = await previewing(
      {
        'one.extract.yaml': claim,
        'two.extract.yaml': `${claim}require: [{ select: table }]`,
        'a.html': '<h1>Title</h1>\n<p>First</p>\n<p>Second</p>\n',
        'both.html': '<p>Claimed twice</p>',
        'large.html': '<p>A line with <b>a word</b> in it.</p>\n'.repeat(60_000),
      },
      'a.html',
    );
    const pressIn = async (tab: string, ...keys: string[]) => {
      await w.focus(w.source().getByText('Second'));
      await w.preview.getByRole('button', { name: tab, exact: true }).click();
      await w.preview.locator('.stage:focus, .lines:focus').waitFor();
      for (const key of keys) await w.page.keyboard.press(key);
    };
    await pressIn('Text', 'Home', 'ArrowDown', 's');
    await w.preview.getByRole('option', { name: 'First', selected: true }).waitFor();

    await w.preview.getByLabel('Contract').selectOption('two');
    await expect.poll(w.verdict).toBe('contract-failed');
    rmSync(w.folder.path('two.extract.yaml'));
    await w.preview.getByRole('button', { name: 'Create Contract' }).waitFor();
    await pressIn('Page');
    await w.drawn.getByText('Title').waitFor();
    for (const key of ['ArrowDown', 'Enter', 's']) await w.page.keyboard.press(key);
    await w.preview.locator('.answer pre', { hasText: 'h1' }).waitFor();
    expect(await w.page.locator('.tab.dirty').count()).toBe(0);

    // The preview has the focus, so the page opens in front of it.
    w.folder.write('two.extract.yaml', `${claim}require: [{ select: table }]`);
    await w.open('both.html');
    await w.command('Open Extraction Preview to the Side');
    const inFront = async () => (await w.page.locator('.tab.active').allInnerTexts()).map((name) => name.trim());
    await expect.poll(inFront).toEqual(['Extraction: both.html', 'both.html']);
    await w.tab('Extraction:').locator('.italic').waitFor({ state: 'detached' });
    await w.preview.getByRole('button', { name: 'two: contract-failed' }).waitFor();
    await w.preview.getByRole('button', { name: 'two: contract-failed' }).click();
    await expect.poll(w.verdict).toBe('contract-failed');

    // The busy state may be too short to observe from outside, so the webview records what it shows at that moment.
    await w.preview.getByRole('button', { name: 'Text', exact: true }).click();
    const whileBusy = w.preview.locator('body').evaluate(
      (body) =>
        new Promise((resolve) => {
          const look = () =>
            body.querySelector('main.outdated') && resolve(body.querySelector('header .bar')!.textContent);
          new MutationObserver(look).observe(body, { attributes: true, subtree: true });
        }),
    );
    await w.focus(w.tab('both.html').last());
    await w.open('large.html');
    expect(await whileBusy).toBe('Checking…');
    await w.preview.getByText('The first 20000 of 60000 lines are shown.').waitFor();
    await w.preview.getByRole('progressbar').waitFor({ state: 'hidden' });
  });

  test('markup in a page, a contract or a file name stays text', async () => {
    const text = '<img src=x onerror=alert(1)> ${x} [a](command:workbench.action.quit)';
    const w = await previewing(
      {
        '<i>&.extract.yaml': `version: 1\nfixtures: '*.html'\nrequire:\n  - { select: table, message: '${text}' }\nfields:\n  <b>: p\n`,
        '<u>"page.html': `<p>${text.replaceAll('<', '&lt;')}</p><img src="http://127.0.0.1:9/x.png">`,
      },
      'page.html',
    );
    expect(await w.lines()).toEqual([text]);
    expect(await w.preview.locator('.finding').innerText()).toContain(text);
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    expect(await w.preview.locator('.values tr > *').allInnerTexts()).toEqual(['<b>', text]);
    expect(await w.preview.locator('img, a, i, b, u').count()).toBe(0);
  });

  test('with the cursor on a rule, its matches light up in the page', async () => {
    const w = await openWindow(FILES);
    await w.open('a.html');
    await w.command('View: Split Editor Right');
    await w.open('news.extract.yaml');
    const lit = w.page
      .locator('.editor-group-container')
      .first()
      .locator('.view-overlays [class*="TextEditorDecorationType"]');
    await w.goTo(3, 11);
    await expect.poll(() => lit.count()).toBe(1);
    await w.goTo(1, 1);
    await expect.poll(() => lit.count()).toBe(0);
  });
});
