// Expressions, bases, XML and CSV in a real editor. Each test leaves a picture in test-results/.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FEED, HALLS, PRICE_LIST } from '../server/samples';
import { PROJECT } from '../support/command';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const pictureOf = (name: string) => ({ path: join(PROJECT, 'test-results', `${name}.png`) });

describe.runIf(isAvailable(hasBrowserEditor, 'Whole jobs in the editor', BROWSER_EDITOR))('whole jobs', SLOW, () => {
  // Expressions are sandboxed, so they must work in an untrusted workspace.
  const openWindow = useEditor({
    settings: { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' },
  });

  test('a base is edited as a contract, with JavaScript in its expressions and their values on hover', async () => {
    const w = await openWindow({
      'common.yaml': `${HALLS['halls.extract.yaml']}      size: { compute: 'seats > 30 ? ''large'' : ''small''' }\n`,
      'halls.extract.yaml': 'version: 1\nextends: common.yaml\n',
      'halls/a.html': HALLS['halls/a.html'],
    });
    await w.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
    await w.open('common.yaml');
    await w.page.getByText('Extended by 1 contract').waitFor();
    const colourOf = (text: string) =>
      w
        .source()
        .getByText(text, { exact: true })
        .last()
        .evaluate((node) => getComputedStyle(node).color);
    await expect
      .poll(async () => new Set(await Promise.all(['toLowerCase', '30', "''large''"].map(colourOf))).size)
      .toBe(3);
    await w.goTo(15, 24);
    await w.command('Show or Focus Hover');
    await w.page.locator('.monaco-hover', { hasText: /seats = 40, sold = 15 → 25/ }).waitFor();
    await w.page.screenshot(pictureOf('expressions'));
  });

  test('a feed and a CSV are drawn, and a click in each writes a contract for its format', async () => {
    const w = await openWindow({ 'feed.xml': FEED, 'prices.csv': PRICE_LIST });
    for (const [page, clicked, last, rules] of [
      ['feed.xml', 'Ann', 'Cy', /format: xml[^]*dc\|creator/],
      ['prices.csv', 'Lamp', 'Sofa', /format: csv[^]*column: Name/],
    ] as const) {
      const name = page.split('.')[0]!;
      await w.open(page);
      await w.page.getByRole('button', { name: 'Open Extraction Preview to the Side' }).click();
      await w.preview.getByRole('button', { name: 'Page', exact: true }).click();
      await w.drawn.getByText(clicked, { exact: true }).click();
      await w.preview.locator('.answer').getByText(last, { exact: true }).waitFor();
      await w.page.screenshot(pictureOf(name));
      await w.preview.getByRole('button', { name: 'Apply', exact: true }).click();
      await w.tab(`${name}.extract.yaml`).waitFor();
      expect(w.folder.read(`${name}.extract.yaml`)).toMatch(rules);
      await w.command('View: Close All Editors');
    }
  });
});
