import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { htmlContract, PROJECT } from '../support/command';
import { serve, site } from '../support/site';
import { isAvailable } from '../support/tools';
import { BROWSER_EDITOR, hasBrowserEditor } from './support/browser';
import { SLOW, useEditor } from './support/window';

const TEAS = [
  { name: 'Sencha', country: 'Japan' },
  { name: 'Assam', country: 'India' },
  { name: 'Oolong', country: 'Taiwan' },
];
const APP = `const Tea = {
  props: ['tea'],
  template: '<div class="card"><h3>{{ tea.name }}</h3><span class="country">{{ tea.country }}</span></div>',
};
Vue.createApp({
  components: { Tea },
  data: () => ({ teas: [] }),
  async mounted() { this.teas = await (await fetch('/api/teas')).json(); },
  template: '<h1>The tea shop on the corner</h1><Tea v-for="tea in teas" :key="tea.name" :tea="tea" />',
}).mount('#app');`;

describe.runIf(isAvailable(hasBrowserEditor, 'Drawn pages in the editor', BROWSER_EDITOR))('drawn pages', SLOW, () => {
  const openWindow = useEditor();

  test('a Vue application goes from its address to clicked fields to a passing test', async () => {
    const script = { 'content-type': 'text/javascript' };
    const routes = {
      '/shop': serve(
        '<!doctype html><div id="app"></div><script src="/vue.js"></script><script src="/app.js"></script>',
      ),
      '/vue.js': serve(readFileSync(join(PROJECT, 'node_modules/vue/dist/vue.global.prod.js')), 200, script),
      '/app.js': serve(APP, 200, script),
      '/api/teas': serve(JSON.stringify(TEAS), 200, { 'content-type': 'application/json' }),
    };
    const { url } = await site((request, response) => (routes[request.url!] ?? serve('', 404))(request, response));
    const w = await openWindow({ 'notes.html': '' });
    await w.open('notes.html');
    await w.page.getByRole('button', { name: 'Open Extraction Preview to the Side' }).waitFor();
    await w.command('Save URL as Fixture');
    await w.page.getByPlaceholder('https://example.org/releases').fill(`${url}/shop`);
    await w.page.keyboard.press('Enter');
    await w.pick('Draw It in a Browser');
    await w.toast(`The page's data came from ${url}/api/teas`).waitFor();

    await w.command('Open Extraction Preview to the Side');
    const press = (name: string) => w.preview.getByRole('button', { name, exact: true }).click();
    await press('Page');
    await w.drawn.getByText('Assam').click();
    await w.preview.getByRole('button', { name: '3 matches' }).waitFor();
    await w.preview.getByLabel('Field name').fill('name');
    await press('Add Field');
    await w.drawn.getByText('Japan').click();
    await w.preview.getByLabel('List name').fill('teas');
    await w.preview.getByRole('heading', { name: 'teas' }).waitFor();
    await press('Apply');
    await w.toast('Renewed 1 test.').waitFor();
    expect(JSON.parse(w.folder.read('shop/shop.shop.expected.json')).fields).toEqual({ teas: TEAS });

    await w.page.getByRole('tab', { name: 'Testing' }).click();
    await w.command('Test: Run All Tests');
    await expect.poll(w.tests).toContain('shop passed');
    // The contract that the editor wrote also reads the live page.
    const live = await htmlContract(w.folder.root, ['check', 'shop.extract.yaml', '--json']);
    expect(JSON.parse(live.stdout).fields).toEqual({ teas: TEAS });
  });
});
