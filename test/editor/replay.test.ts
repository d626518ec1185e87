import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../support/samples';
import { site } from '../support/site';
import { isAvailable } from '../support/tools';
import { casesUpTo, tribunal } from '../support/tribunal';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const FILES = Object.fromEntries(Object.entries(SAMPLES).filter(([name]) => name.startsWith('case')));

describe.runIf(isAvailable(hasBrowserEditor, 'Recordings in the editor', BROWSER_EDITOR))('recordings', SLOW, () => {
  const openWindow = useEditor();

  test('the sample is replayed in the preview and the Testing view, and a value opens its own page', async () => {
    const w = await openWindow(FILES);
    await w.open('cases/good.html');
    await w.command('Open Extraction Preview to the Side');
    await w.preview.getByRole('button', { name: 'Fields', exact: true }).click();
    await w.preview.getByText('7 records').waitFor();
    await w.preview.getByRole('button', { name: 'Copy as JSON' }).click();
    await w.page.getByText('Copied the fields as JSON.').waitFor();

    const second = 'cases/good.html.pages/page-2.html';
    w.folder.write(second, FILES[second]!.replace('>26-103<', '>26-107<'));
    await w.preview.getByText('Later pages were not read.').waitFor();
    expect(await w.preview.locator('td.failed').allTextContents()).toEqual(['26-107']);
    expect(await w.preview.locator('td.unread').allTextContents()).toEqual(Array(6).fill('not read'));
    w.folder.write(second, FILES[second]!);
    await w.preview.getByText('7 records').waitFor();
    const inFront = w.page.locator('.editor-group-container').first().locator('.tab.active');

    await w.preview.getByRole('button', { name: '26-101', exact: true }).click();
    await expect.poll(() => inFront.innerText()).toContain('page-3.html');
    await w.preview.getByRole('button', { name: '2026-04-04', exact: true }).click();
    await expect.poll(() => inFront.innerText()).toContain('case-5.html');
    await w.source().getByText('4 April 2026').waitFor();
    expect(await w.tab('Extraction:').innerText()).toContain('Extraction: good.html');

    // A click in that page switches the preview to it, with the followed contract.
    await w.focus(w.source().getByText('Presiding member'));
    await w.tab('Extraction: case-5.html').waitFor();
    await w.preview.getByRole('button', { name: 'case', exact: true }).waitFor();

    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await w.page.locator('.test-explorer .monaco-tl-twistie').first().click();
    await w.command('Test: Run All Tests');
    const pages = ['blocked', 'empty', 'good', 'redesigned'].map((name) => `cases/${name}.html passed`);
    await expect.poll(w.tests).toEqual(['cases passed', ...pages]);
  });

  test('Save URL as Fixture asks for the secret and records the run, and a failed detail is repaired', async () => {
    const register = { cases: casesUpTo(4), edit: (html: string) => html.replace('class="stage"', 'class="state"') };
    const { url, requests } = await site(tribunal(register));
    const list = `${FILES['cases.extract.yaml']}request: { headers: { X-Key: '\${KEY}' } }\n`;
    const files = Object.entries(FILES).filter(([name]) => !name.includes('redesigned'));
    const w = await openWindow({ ...Object.fromEntries(files), 'cases.extract.yaml': list });
    await w.open('cases.extract.yaml');
    await w.command('Save URL as Fixture');
    await w.page.getByPlaceholder('https://example.org/releases').fill(`${url}/cases`);
    await w.page.keyboard.press('Enter');
    await w.pick('cases');
    await w.page.locator('.quick-input-box input[type=password]').fill('hunter2');
    await w.page.keyboard.press('Enter');
    await w.toast('cases/cases.html is now tested').waitFor();
    expect(requests.map(({ headers }) => headers['x-key'])).toEqual(Array(6).fill('hunter2'));

    await w.open('cases/cases.html');
    await w.command('Explain Failure');
    await w.report.getByText('The class "stage" was renamed to "state".').waitFor();
    await w.report
      .getByRole('button', { name: /^Apply/ })
      .first()
      .click();
    await w.page.locator('.view-line', { hasText: '[.state, .stage]' }).first().waitFor();
    await w.page.locator('.tab.dirty', { hasText: 'case.extract.yaml' }).waitFor();
  });
});
