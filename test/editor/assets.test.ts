import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { site } from '../support/site';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const FILES = {
  '/site.css': ['text/css', '@import "wide.css"; h1 { color: rgb(0, 0, 128) } li { line-height: 1 }'],
  '/wide.css': ['text/css', '@media (min-width: 1200px) { h1 { font-style: italic } }'],
  '/logo.svg': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'],
};

describe.runIf(isAvailable(hasBrowserEditor, 'Styles in the Page tab', BROWSER_EDITOR))(
  'styles and images',
  SLOW,
  () => {
    const openWindow = useEditor();

    test('they are downloaded on request, drawn without the network, and follow a rename', async () => {
      const { url, requests } = await site(({ url: path }, response) =>
        response.writeHead(200, { 'content-type': FILES[path!][0] }).end(FILES[path!][1]),
      );
      const w = await openWindow({
        'shop.extract.yaml':
          'version: 1\nfixtures: "*.html"\nfields:\n  teas: { each: li, fields: { name: b, price: i } }\n',
        'a.html': `<link rel=canonical href="${url}/a"><link rel=stylesheet href=site.css><h1>Teas</h1><img src=logo.svg>
<x-note><template shadowrootmode=open><style>p { color: rgb(0, 128, 0) }</style><p>Fresh <slot></slot></p></template>today</x-note>
${'<p>Far above.</p>'.repeat(80)}<ul>${'<li><b>Sencha</b> <i>$4</i>'.repeat(5)}</ul>${'<p>Far below.</p>'.repeat(80)}<p>The <u>last</u> word</p>`,
      });
      await w.open('a.html');
      await w.command('Open Extraction Preview to the Side');
      const press = (name: string) => w.preview.getByRole('button', { name, exact: true }).click();
      const styleOf = (selector: string, name: string) =>
        w.drawn
          .locator(selector)
          .first()
          .evaluate((node, key) => getComputedStyle(node)[key], name);
      const isInView = (selector: string) =>
        w.drawn
          .locator(selector)
          .first()
          .evaluate((node) => {
            const { top, bottom } = node.getBoundingClientRect();
            return top >= 0 && bottom <= innerHeight;
          });
      await press('Page');
      await w.preview.getByText('Its styles and images are not saved.').waitFor();
      expect([requests.length, await isInView('li')]).toEqual([0, true]);
      expect([await styleOf('x-note p', 'color'), await styleOf('body > p', 'color')]).toEqual([
        'rgb(0, 128, 0)',
        'rgb(0, 0, 0)',
      ]);

      await press('Download Them');
      await expect.poll(() => styleOf('h1', 'color')).toBe('rgb(0, 0, 128)');
      await expect
        .poll(() => w.drawn.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth))
        .toBe(30);
      await expect.poll(() => w.preview.locator('.tag').allInnerTexts()).toEqual(['name', 'price']);
      const covered = await w.preview.locator('.stage').evaluate((stage) => {
        const frame = stage.querySelector('iframe')!;
        const { x, y } = frame.getBoundingClientRect();
        const tags = [...stage.querySelectorAll('.tag')].map((tag) => tag.getBoundingClientRect());
        return [...frame.contentDocument!.querySelectorAll('b, i')]
          .map((value) => value.getBoundingClientRect())
          .filter((a) =>
            tags.some(
              (b) =>
                a.left + x < b.right - 1 &&
                b.left < a.right + x - 1 &&
                a.top + y < b.bottom - 1 &&
                b.top < a.bottom + y - 1,
            ),
          );
      });
      expect([covered, await styleOf('h1', 'fontStyle')]).toEqual([[], 'normal']);

      await press('Desktop Width');
      await expect.poll(() => styleOf('h1', 'fontStyle')).toBe('italic');
      await w.preview.locator('.stage').press('Control+f');
      await w.preview.getByLabel('Find in page').fill('the LAST word');
      await w.preview.getByText('1 of 1').waitFor();
      expect([await isInView('u'), requests.length]).toEqual([true, 3]);

      // Leave the preview first, so that a late focus event from the webview cannot close the menu.
      await w.open('a.html');
      await w.rename('a.html', 'b.html');
      await expect.poll(() => existsSync(w.folder.path('b_files'))).toBe(true);
    });
  },
);
