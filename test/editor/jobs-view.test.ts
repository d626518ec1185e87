// The Jobs view in a real editor. Each test leaves pictures in test-results/.
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PROJECT } from '../support/command';
import { listen, serve } from '../support/site';
import { isAvailable } from '../support/tools';
import { watchedSite } from '../support/watched';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { jobsView } from './support/jobs';
import { SLOW, useEditor } from './support/window';

const pictureOf = (name: string) => ({ path: join(PROJECT, 'test-results', `${name}.png`) });

describe.runIf(isAvailable(hasBrowserEditor, 'The Jobs view', BROWSER_EDITOR))('the Jobs view', SLOW, () => {
  const settings = {};
  const openWindow = useEditor({ settings });

  test("a night's failure on a followed page shows, and takes a click each to repair, pin, check and accept", async () => {
    const watched = await watchedSite();
    const w = await openWindow(watched.files);
    const jobs = jobsView(w.page);
    await watched.addFixture(w.folder.root);
    await watched.night(w.folder.root);
    watched.redesign('stage', 'phase');
    await watched.night(w.folder.root);
    await jobs.badge.getByText('1').waitFor();
    await jobs.show();
    await jobs.row(/cases.*failing since/).click();
    await w.command('Problems: Focus on Problems View');
    await expect.poll(w.problems).toContainEqual(expect.stringMatching(/The job cases is failing since .*\.stage/));
    await jobs.says('Apply Repair');
    await w.page.screenshot(pictureOf('job-failing'));
    await w.command('Generate Regression Test from Current File');
    await w.toast('its test would record the failure').waitFor();
    await w.command('Notifications: Clear All Notifications');
    await jobs.press('Apply Repair');
    await jobs.press('Pin Page');
    await jobs.says('The page is pinned');
    expect(w.folder.read('case.extract.yaml')).toContain('.phase');
    await jobs.press('Check Again');
    await jobs.says('The job passes on 7 pages');
    await jobs.row(/cases.*passing when checked/).waitFor();
    expect(await jobs.badge.isVisible()).toBe(false);
    await w.page.screenshot(pictureOf('job-repaired'));

    watched.register.cases = watched.register.cases.slice(0, 1);
    await jobs.press('Check Again');
    await jobs.press('Accept Loss');
    await jobs.says(/^- cases\s+id: "26-101"/);
    await jobs.row('accepted for the next run').waitFor();
    await expect.poll(w.problems).toEqual([]);
    await w.page.screenshot(pictureOf('job-accepted'));
  });

  test("Check Now goes through VS Code's proxy with a value that it asks for, and Schedule writes a workflow", async () => {
    const seen: unknown[] = [];
    const proxy = createServer((request, response) => {
      seen.push([request.url, request.headers['proxy-authorization'], request.headers['x-key']]);
      serve('<h1>[Lamp](command:x) $(bug)</h1>')(request, response);
    });
    Object.assign(settings, {
      'http.proxy': `http://${await listen(proxy)}`,
      'http.proxyAuthorization': 'Basic c2VjcmV0',
    });
    const w = await openWindow({
      'shop.extract.yaml': `version: 1\nurl: http://shop.test/lamp\nrequest: { headers: { X-Key: '\${KEY}' } }\nfields: { name: h1 }\n`,
    });
    const jobs = jobsView(w.page);
    await jobs.show();
    await jobs.checkNow('not run yet');
    await w.page.locator('.quick-input-widget input[type=password]').fill('hunter2');
    await w.page.keyboard.press('Enter');
    await jobs.says('name: "[Lamp](command:x) $(bug)"');
    expect(seen).toContainEqual(['http://shop.test/lamp', 'Basic c2VjcmV0', 'hunter2']);
    await w.command('html-contract: Schedule');
    await w.pick('GitHub Actions');
    await w.pick('Every hour');
    await w.tab('watch.yml').waitFor();
    expect(w.folder.read('.github/workflows/watch.yml')).toContain('--env KEY');
    await w.page.screenshot(pictureOf('job-scheduled'));
  });
});
