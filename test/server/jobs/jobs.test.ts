import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { setNetworkSettings } from '../../../job/download/network-settings';
import { proxyFor } from '../../../job/download/proxy';
import { saveLastRun } from '../../../job/state/last-run';
import { afterFailingRun, failureOf, saveOutage } from '../../../job/state/outage';
import { checkUrl, loadContract } from '../../../library/library';
import { checkJob } from '../../../server/jobs/check';
import { explainJob } from '../../../server/jobs/explain';
import { listJobs } from '../../../server/jobs/list';
import { contractsOfKeptPage } from '../../../server/workspace/kept-pages';
import { serve, site } from '../../support/site';
import { workspace } from '../../support/workspace';
import { editorOn } from '../editor';

const NIGHT = '2026-03-05T03:00:00Z';
const SHOP = 'version: 1\nurl: https://shop.example/\nfields: { price: .price }\n';
const ERROR = { code: 'no-match', severity: 'error', message: 'No price.', rule: 'fields.price' };

function jobsOn(files: Record<string, string>) {
  const e = editorOn(files);
  const list = (stateFolder = 'state') => listJobs(e.workspace, { folder: e.uri('.'), stateFolder });
  /** Writes the state files of a failed run, with the given paths and findings. */
  const fail = (stem: string, { contract = `${stem}.extract.yaml`, kept = '', findings = [ERROR] as any[] } = {}) => {
    const failure = failureOf({ status: 'contract-failed', retryable: false, findings: [ERROR as any] });
    const outage = afterFailingRun(undefined, { contract: e.folder.path(contract), since: NIGHT }, failure, 1);
    saveOutage(e.folder.path(`state/${stem}.failure.json`), outage);
    saveLastRun(e.folder.path(`state/.cache/${stem}.run.json`), { at: NIGHT, state: 'failing', findings, kept });
  };
  return { ...e, list, fail };
}

test('jobs that have not run are listed, but no contract that only serves another', () => {
  const { list } = jobsOn({
    'a b/shop.extract.yaml': `${SHOP}jobs: { Big Lamp: { n: 1 }, desk: { n: 2 } }\n`,
    'list.extract.yaml': `version: 1\nurl: https://shop.example/all\nfields:\n  link: { select: a, attr: href, type: url }\n  item: { follow: link, contract: item.extract.yaml }\n`,
    'item.extract.yaml': SHOP,
    'saved.extract.yaml': 'version: 1\n',
  });
  expect(list().map(({ name, state }) => [name, state])).toEqual([
    ['a b/shop: Big Lamp', 'new'],
    ['a b/shop: desk', 'new'],
    ['list', 'new'],
  ]);
});

test('a failure says since when and why, at its rule, and only in the state folder that is set', () => {
  const j = jobsOn({ 'shop.extract.yaml': SHOP });
  j.fail('shop');
  const [job] = j.list();
  expect(job).toMatchObject({ state: 'failing', since: NIGHT, failure: { errors: [{ message: 'No price.' }] } });
  expect(j.place(job!.failure!.errors[0]!.location)).toContain('price');
  expect(j.list('elsewhere')).toMatchObject([{ state: 'new' }]);
});

test('a state file leads to nothing outside the workspace, and may hold findings of any shape', () => {
  const outside = workspace({ 'page.html': 'Private', 'other.extract.yaml': SHOP });
  const j = jobsOn({ 'shop.extract.yaml': SHOP, 'state/failed/shop/note.txt': '' });
  const link = j.folder.path('state/failed/shop/page.html');
  symlinkSync(outside.path('page.html'), link);
  j.fail('other', { contract: `../${outside.root.split('/').at(-1)}/other.extract.yaml` });
  for (const kept of [outside.path('page.html'), link, j.folder.path('shop.extract.yaml')]) {
    j.fail('shop', { kept, findings: [{ ...ERROR, rule: 7, contract: {}, page: [] }] });
    expect(j.list().map(({ name, failure }) => [name, failure!.kept])).toEqual([['shop', undefined]]);
  }
  rmSync(j.folder.path('state'), { recursive: true });
  symlinkSync(outside.root, j.folder.path('state'));
  expect(() => j.list()).toThrow('is a link that leads out of the workspace');
  expect(j.list(outside.root)).toMatchObject([{ name: 'shop', state: 'new' }]);
});

test('a check shows the changes, and leaves the state folder as it was', async () => {
  let price = '$20';
  const { url } = await site((...exchange) => serve(`<p class="price">${price}</p>`)(...exchange));
  const j = jobsOn({ 'shop.extract.yaml': SHOP.replace('https://shop.example', url) });
  const check = () => checkJob(j.workspace, { id: j.list()[0]!.id });
  expect([(await check()).state, existsSync(j.folder.path('state'))]).toEqual(['passing', false]);
  const baseline = 'state/shop.baseline.json';
  await checkUrl(url, loadContract(j.folder.path('shop.extract.yaml')), { baseline: j.folder.path(baseline) });
  const stateOf = () => [readdirSync(j.folder.path('state')), j.folder.read(baseline)];
  const before = stateOf();
  price = '$15';
  const { state, report } = await check();
  expect([state, report!.sections[0]!.items]).toEqual([
    'changed',
    [{ tone: 'neutral', title: '~ price: "$20" → "$15"' }],
  ]);
  expect(stateOf()).toEqual(before);
});

test("a kept page is read under its own job's contract, also where another has the same name and text", async () => {
  const { url } = await site(serve('<p class="cost">$20</p>'));
  const contract = `${SHOP.replace('https://shop.example', url)}jobs: { lamp: { n: 1 } }\n`;
  const j = jobsOn({ 'north/shop.extract.yaml': contract, 'south/shop.extract.yaml': contract });
  const { failure } = await checkJob(j.workspace, { id: j.list()[1]!.id });
  const readers = contractsOfKeptPage(j.workspace.contracts, j.workspace.documents.state.contractPaths, failure!.kept!);
  expect(readers.map(({ uri }) => j.nameOf(uri))).toEqual(['south/shop.extract.yaml']);
});

test('an error page is kept, but no repair is made from it, and it is not offered for pinning', async () => {
  const { url } = await site(serve('<p class="cost">$20</p>', 404));
  const j = jobsOn({
    'shop.extract.yaml': SHOP.replace('https://shop.example', url),
    'shop/a.html': '<p class="price">$20</p>',
  });
  const { id } = j.list()[0]!;
  const { failure } = await checkJob(j.workspace, { id });
  const { page, sections, canPin } = explainJob(j.workspace, { id, failure: failure! });
  expect([page!.uri, sections.map(({ heading }) => heading), canPin]).toEqual([
    failure!.kept,
    ['What the run found'],
    false,
  ]);
});

test("the editor's proxy settings take the place of the environment's, as in VS Code", () => {
  onTestFinished(() => setNetworkSettings({}));
  const env = { https_proxy: 'http://env.test:1', no_proxy: 'a.test' };
  const hosts = () =>
    ['a.test', 'www.b.test', 'localhost'].map((host) => proxyFor(new URL(`https://${host}`), env)?.hostname);
  setNetworkSettings({ proxy: '', noProxy: [] });
  expect(hosts()).toEqual([undefined, 'env.test', 'env.test']);
  setNetworkSettings({ proxy: 'http://set.test:2', noProxy: [] });
  expect(hosts()).toEqual([undefined, 'set.test', undefined]);
  setNetworkSettings({ proxy: 'http://set.test:2', noProxy: ['b.test'] });
  expect(hosts()).toEqual(['set.test', undefined, undefined]);
});
