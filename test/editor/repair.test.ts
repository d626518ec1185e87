import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../support/samples';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

describe.runIf(isAvailable(hasBrowserEditor, 'Repair in the editor', BROWSER_EDITOR))('repair', SLOW, () => {
  const openWindow = useEditor();

  async function withRenamedClass() {
    const today = SAMPLES['releases/good.html']!.replaceAll('class="release"', 'class="entry"');
    const w = await openWindow({ ...SAMPLES, 'releases/today.html': today });
    await w.open('today.html');
    await w.page.locator('.squiggly-inline-unnecessary').first().waitFor();
    return w;
  }

  test('explain says what changed, and its repair is applied by a click', async () => {
    const w = await withRenamedClass();
    await w.command('Explain Failure');
    await w.report
      .getByText(/"release".*"entry"|\.release.*\.entry/)
      .first()
      .waitFor();
    await w.report.getByRole('button', { name: 'Apply Repair' }).click();
    await w.report.getByText('The status is ok').waitFor();
    expect(w.folder.read('releases.extract.yaml')).not.toContain('entry');
  });

  test('where no repair is certain, explain lists the candidates with their doubts', async () => {
    const w = await openWindow({
      'shop.extract.yaml': 'version: 1\nfields:\n  price: { select: .price, type: number }\n',
      'shop/good.html': '<h1>Lamp</h1><p class="price">$20</p>',
      'shop/today.html': '<h1>Lamp</h1><p class="compare-at-price">$20</p><p class="sale-price">$15</p>',
    });
    await w.open('today.html');
    await w.page.locator('.squiggly-error').first().waitFor();
    await w.command('Explain Failure');
    await w.report.getByText('"$20" is still there.').first().waitFor();
    await w.report.getByRole('button', { name: 'Apply Candidate 1' }).click();
    await w.report.getByText('The status is ok').waitFor();
  });

  test('shrink shows the text that stays, and adds the small page when asked', async () => {
    const w = await withRenamedClass();
    await w.command('Create Minimal Sanitized Fixture');
    await w.report.getByText('Original text that had to stay').waitFor();
    await w.report.getByRole('button', { name: 'Add as Fixture' }).click();
    await w.tab('today-small.html').waitFor();
    expect(w.folder.read('releases/today-small.html').length).toBeLessThan(1000);
    expect(JSON.parse(w.folder.read('releases/today-small.releases.expected.json')).status).toBe('contract-failed');
  });

  test('a small page gets room beside a named fixture, and the expectation of the contract as it is by then', async () => {
    const contract = (name: string) => `version: 1\nfixtures: today.html\nfields:\n  price: ${name}\n`;
    const w = await openWindow({
      'shop.extract.yaml': contract('.price'),
      'today.html': '<h1>Lamp</h1><p class="cost">$20</p>',
    });
    await w.open('today.html');
    await w.page.locator('.squiggly-error').first().waitFor();
    await w.command('Create Minimal Sanitized Fixture');
    await w.report.getByText('The small page').waitFor();
    w.folder.write('shop.extract.yaml', contract('{ select: .price, optional: true }'));
    await w.report.getByRole('button', { name: 'Add as Fixture' }).click();
    await w.press('Replace');
    await w.tab('today-small.html').waitFor();
    expect(w.folder.read('shop.extract.yaml')).toContain('fixtures: [today.html, shop/*.html]');
    expect(JSON.parse(w.folder.read('shop/today-small.shop.expected.json')).fields).toEqual({ price: null });
  });

  test('audit lists the silent mutants, and one click leaves none', async () => {
    const w = await openWindow({
      'weak.extract.yaml': 'version: 1\n',
      'weak/good.html': SAMPLES['releases/good.html']!,
    });
    await w.open('weak.extract.yaml');
    await w.press('Audit');
    await w.report.getByText(/Silent: it passes with wrong output \([1-9]/).waitFor();
    await w.report.getByRole('button', { name: 'Apply All Fixes' }).click();
    await w.report.getByText(/, 0 silent/).waitFor();
  });
});
