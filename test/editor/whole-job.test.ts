// Creates and repairs a job in a real editor, without typing any YAML. It leaves pictures in test-results/.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { htmlContract, PROJECT } from '../support/command';
import { isAvailable } from '../support/tools';
import { watchedSite } from '../support/watched';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { jobsView } from './support/jobs';
import { SLOW, useEditor } from './support/window';

describe.runIf(isAvailable(hasBrowserEditor, 'A whole job in the editor', BROWSER_EDITOR))('a whole job', SLOW, () => {
  const openWindow = useEditor();

  test('from an empty folder and an address to a paged job with details, which fails and is repaired', async () => {
    const watched = await watchedSite();
    const address = /^url: (\S+)/m.exec(watched.files['cases.extract.yaml']!)![1]!;
    // `openWindow` waits for a row in the Explorer, so the folder cannot start empty.
    const w = await openWindow({ placeholder: '' });
    rmSync(w.folder.path('placeholder'));
    const picture = (name: string) =>
      w.page.screenshot({ path: join(PROJECT, 'test-results', `whole-job-${name}.png`) });
    const press = (name: string) => w.preview.getByRole('button', { name, exact: true }).click();
    const shows = (text: string) => w.preview.locator('.answer').getByText(text).first().waitFor();
    const night = async () => (await watched.night(w.folder.root)).code;

    await w.command('New Job from URL');
    await w.page.getByPlaceholder('https://example.org/releases').fill(address);
    await w.page.keyboard.press('Enter');
    await w.toast('Created the job cases.extract.yaml').waitFor();
    await w.command('Notifications: Clear All Notifications');
    await w.drawn.getByText('Footpath 31').click();
    await press('Follow Link');
    await press('Add Field');
    await w.drawn.getByText('Next', { exact: true }).click();
    await press('Next Page');
    await shows('a[rel=next]');
    await picture('list');
    await press('Apply');

    await w.toast('Recorded 7 pages. Renewed 1 test.').waitFor();
    await picture('recorded');
    await w.command('Notifications: Clear All Notifications');
    await w.drawn.getByText('Listed').click();
    await shows('stage: .stage');
    await picture('detail');
    await press('Apply');
    await w.toast(/^Renewed 1 test/).waitFor();
    const { cases } = JSON.parse(w.folder.read('cases/cases.cases.expected.json')).fields;
    expect(cases.map(({ link, detail }: any) => `${link.slice(-3)} ${detail.stage}`)).toEqual([
      '105 Listed',
      '104 Filed',
      '103 Listed',
      '102 Listed',
      '101 Filed',
    ]);

    expect(await night()).toBe(0);
    watched.redesign('stage', 'phase');
    expect(await night()).not.toBe(0);
    const jobs = jobsView(w.page);
    await jobs.badge.getByText('1').waitFor();
    await jobs.show();
    await jobs.row(/cases.*failing since/).click();
    await jobs.press('Apply Repair');
    await jobs.press('Pin Page');
    await jobs.says('The page is pinned');
    await jobs.press('Check Again');
    await jobs.says('The job passes on 7 pages');
    await picture('repaired');
    expect([await night(), (await htmlContract(w.folder.root, ['test'])).code]).toEqual([0, 0]);

    await w.open('cases.extract.yaml');
    await w.command('Save URL as Fixture');
    const input = w.page.getByPlaceholder('https://example.org/releases');
    expect(await input.inputValue()).toBe(address);
    await input.fill(`${address}/26-101`);
    await w.page.keyboard.press('Enter');
    await w.pick('cases-detail');
    await w.toast('cases-detail/26-101.html is now tested').waitFor();
  });
});
