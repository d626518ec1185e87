import { hasBrowserEditor, launchBrowser, startEditor } from '../../editor/support/browser';
import { openWorkbench } from '../../editor/support/workbench';
import { type Page, scratch } from '../inputs';
import { megabytes, ms, report } from '../report';
import { median, timed } from '../timing';

const TARGET_MS = 2000;
const WINDOWS = 3;

/**
 * Times the Page tab: from clicking the tab until the page is painted, and from picking an element until its match
 * count appears.
 */
export async function pageTab(pages: Page[]) {
  if (!hasBrowserEditor) return report('needs chromium and code-server', 'not measured', false);
  const tagsIn = ({ text }: Page) => text.match(/<[a-z]/gi)?.length ?? 0;
  const largest = pages.toSorted((a, b) => b.bytes.length - a.bytes.length)[0]!;
  const mostTags = pages.toSorted((a, b) => tagsIn(b) - tagsIn(a))[0]!;
  const editor = await startEditor();
  const browser = await launchBrowser(editor);
  try {
    for (const { name, bytes } of new Set([largest, mostTags])) {
      const [shown, picked]: [number[], number[]] = [[], []];
      for (let round = 0; round < WINDOWS; round++) {
        const page = await browser.newPage();
        const w = await openWorkbench(page, editor.url, scratch({ 'page.html': bytes }));
        await w.open('page.html');
        await w.command('Open Extraction Preview to the Side');
        await w.preview.getByRole('status').waitFor();
        const stage = w.preview.locator('.stage');
        const show = async () => {
          await w.preview.locator('.tab').first().click();
          await w.preview.locator('.banner .note').waitFor();
          await stage.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
        };
        const pick = async () => {
          await stage.press('Enter');
          await w.preview.locator('.pick .chip', { hasText: 'match' }).waitFor();
        };
        shown.push(await timed(show));
        await stage.press('ArrowDown');
        picked.push(await timed(pick));
        await page.close();
      }
      report(
        `${name}, ${megabytes(bytes.length)}`,
        ms(median(shown)),
        name === largest.name ? median(shown) <= TARGET_MS : undefined,
      );
      report('  its first pick', ms(median(picked)));
    }
  } finally {
    await browser.close();
    editor.stop();
  }
}
