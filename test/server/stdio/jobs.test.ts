// Tests each request of the Jobs view, with the state files that the real command writes.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect as connectTo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { htmlContract, run } from '../../support/command';
import { connect } from '../../support/server';
import { session } from '../../support/session';
import { listen, serve } from '../../support/site';
import { isAvailable } from '../../support/tools';
import { casesUpTo } from '../../support/tribunal';
import { watchedSite } from '../../support/watched';
import { workspace } from '../../support/workspace';
import { DETAIL, LIST } from '../samples';

const SLOW = { timeout: 120_000 };
const NEWER_NODE = process.env.HTML_CONTRACT_OTHER_NODES?.split(':')[0];

/** Returns a job that has had one passing run. */
async function watchedJob() {
  const watched = await watchedSite();
  const s = await session(watched.files);
  const folder = { folder: s.uri('.'), stateFolder: 'state' };
  const ask = (method: string, params: object) => s.request(`htmlContract/${method}`, params);
  await watched.addFixture(s.folder.root);
  await watched.night(s.folder.root);
  return {
    ...watched,
    ...s,
    ask,
    night: (...options: string[]) => watched.night(s.folder.root, ...options),
    job: async () => (await ask('listJobs', folder))[0],
    schedule: (scheduler: string) => ask('prepareSchedule', { ...folder, scheduler, times: '0 3 * * *' }),
  };
}

test.for([
  ['the first page', 'id', /./, LIST],
  ['a later page', 'id', /page=2/, LIST],
  ['a followed page', 'stage', /./, DETAIL],
] as const)('a failure on %s is repaired, pinned and checked', SLOW, async ([, name, pages, contract]) => {
  const j = await watchedJob();
  j.redesign(name, 'entry', pages);
  await j.night();
  const { id, failure, state } = await j.job();
  expect([state, j.nameOf(failure.errors[0].location.uri)]).toEqual(['failing', contract]);
  expect(await j.ask('verdicts', { uri: failure.kept })).toMatchObject([
    { status: 'contract-failed', contract: { uri: expect.stringContaining(contract) } },
  ]);

  const report = await j.ask('explainJob', { id, failure });
  const page = { ...report.page, runner: 'node' };
  expect([j.nameOf(page.contract), report.canPin]).toEqual([contract, false]);
  expect((await j.ask('keptPage', page)).error).toContain(`.${name}`);
  await expect(j.ask('preparePin', page)).rejects.toThrow('its test would record a failure');
  const { fix } = report.sections.flatMap(({ items }) => items).find((item) => item.fix);
  expect(fix.edit.changes[page.contract][0].newText).toContain('.entry');
  j.folder.write(contract, j.applied(fix.edit));

  expect((await j.ask('explainJob', { id, failure })).canPin).toBe(true);
  const prepared = await j.ask('preparePin', page);
  await j.ask('applyPendingWrite', prepared);
  const expectation = prepared.files.map(({ uri }) => j.nameOf(uri)).find((file) => file.endsWith('.expected.json'));
  expect(JSON.parse(j.folder.read(expectation)).status).toBe('ok');
  expect((await htmlContract(j.folder.root, ['test'])).code).toBe(0);
  expect((await j.ask('checkJob', { id })).state).toBe('passing');
});

test('an accepted loss leaves the baseline, so the next run announces every change, once', SLOW, async () => {
  const j = await watchedJob();
  const night = () => j.night('--on-change', 'cat >> news.jsonl');
  const baseline = j.folder.read('state/cases.baseline.json');
  j.register.cases = casesUpTo(6).slice(0, 2);
  expect((await night()).code).not.toBe(0);
  const { id, failure } = await j.job();
  expect(failure).toMatchObject({ canAccept: true, errors: [{ code: 'record-loss' }, { code: 'text-loss' }] });
  expect((await j.ask('explainJob', { id, failure })).canPin).toBe(false);
  expect((await j.ask('checkJob', { id, accept: failure.errors })).state).toBe('accepted');
  expect([(await j.job()).state, j.folder.read('state/cases.baseline.json')]).toEqual(['accepted', baseline]);

  j.register.cases = casesUpTo(7).slice(0, 3);
  expect([(await night()).code, (await night()).code]).toEqual([0, 0]);
  const { added, removed } = JSON.parse(j.folder.read('news.jsonl')).changes.records.cases;
  expect([added, removed].map((records) => records.map((record) => record.id))).toEqual([
    ['26-107', '26-106'],
    ['26-104', '26-103', '26-102', '26-101'],
  ]);
  expect(readdirSync(j.folder.path('state')).filter((name) => name.endsWith('.json'))).toEqual(['cases.baseline.json']);
  expect((await j.job()).state).toBe('passing');
});

test('accepting covers neither a loss that the user has not seen, nor a later one', SLOW, async () => {
  const j = await watchedJob();
  j.register.cases = casesUpTo(7);
  await j.night();
  j.register.cases = casesUpTo(3);
  const { id } = await j.job();
  const seen = await j.ask('checkJob', { id });
  j.register.cases = casesUpTo(1);
  expect((await j.ask('checkJob', { id, accept: seen.failure.errors })).state).toBe('failing');
  expect(existsSync(j.folder.path('state/cases.accepted.json'))).toBe(false);

  j.register.cases = casesUpTo(3);
  expect((await j.ask('checkJob', { id, accept: seen.failure.errors })).state).toBe('accepted');
  j.register.cases = casesUpTo(1);
  expect((await j.night()).code).not.toBe(0);
  expect((await j.job()).state).toBe('failing');
});

test('a schedule comes with the runtime, and replaces no file unasked', SLOW, async () => {
  const j = await watchedJob();
  rmSync(j.folder.path('html-contract.cjs'));
  j.folder.write('.github/workflows/watch.yml', 'name: Mine\n');
  const filesOf = ({ files }) => files.map(({ uri, replaces }) => [j.nameOf(uri), replaces]);
  const runtime = [
    ['html-contract.cjs', false],
    ['html-contract.d.cts', false],
  ];
  expect(filesOf(await j.schedule('github'))).toEqual([['.github/workflows/watch.yml', true], ...runtime]);
  const runsTests = async () => (await j.schedule('github')).files[0].text.includes('html-contract.cjs test');
  expect(await runsTests()).toBe(true);
  j.folder.write('untested.extract.yaml', 'version: 1\n');
  expect(await runsTests()).toBe(false);
  const prepared = await j.schedule('cron');
  expect(filesOf(prepared)).toEqual([['html-contract.crontab', false], ...runtime]);
  await j.ask('applyPendingWrite', prepared);
  j.register.cases = casesUpTo(6);
  const command = /^0 3 \* \* \* (.*)/m.exec(j.folder.read('html-contract.crontab'))![1]!;
  expect((await run('sh', ['-c', command], j.folder.path('state'))).stdout).toContain('1 record added');
});

/** A loopback https site with a certificate of its own, and a proxy that connects every request to that site. */
async function secureSite(node?: string) {
  const folder = workspace();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  const names = ['-subj', '/CN=test', '-addext', 'subjectAltName=DNS:shop.test,IP:127.0.0.1'];
  await run('openssl', [...request.split(' '), ...names], folder.root);
  const keys = { key: folder.read('key.pem'), cert: folder.read('cert.pem') };
  const host = await listen(createSecureServer(keys, serve('<h1>Lamp</h1>')));
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connectTo(Number(host.split(':')[1]), '127.0.0.1').on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  folder.write('proxied.extract.yaml', 'version: 1\nurl: https://shop.test/\n');
  folder.write('direct.extract.yaml', `version: 1\nurl: https://${host}/\n`);
  // On Linux, this file stands for the system's certificates.
  vi.stubEnv('SSL_CERT_FILE', folder.path('cert.pem'));
  const server = await connect(folder.root, {}, [], { node }).finally(() => vi.unstubAllEnvs());
  onTestFinished(() => server.stop());
  const settings = { proxy: `http://${await listen(proxy)}`, noProxy: ['other.test'] };
  const check = async (name: string, more: object) => {
    await server.request('htmlContract/setNetwork', { ...settings, ...more });
    const id = { folder: server.uri('.'), stateFolder: 'state', contract: server.uri(`${name}.extract.yaml`) };
    const { state, failure } = await server.request('htmlContract/checkJob', { id });
    return failure?.errors[0].code ?? state;
  };
  return { check, tunnels };
}

test("downloads take the editor's proxy, whose lax checking does not extend to direct connections", SLOW, async () => {
  const { check, tunnels } = await secureSite();
  expect(await check('proxied', { proxyStrictSSL: true })).toBe('tls-failed');
  expect(await check('proxied', { proxyStrictSSL: false, proxyAuthorization: 'Basic c2VjcmV0' })).toBe('passing');
  expect(await check('direct', { proxyStrictSSL: false })).toBe('tls-failed');
  expect(tunnels).toEqual([
    ['shop.test:443', undefined],
    ['shop.test:443', 'Basic c2VjcmV0'],
  ]);
});

test.runIf(
  process.platform === 'linux' && isAvailable(NEWER_NODE, "The system's certificates", 'HTML_CONTRACT_OTHER_NODES'),
)("downloads trust the system's certificates if the editor does", SLOW, async () => {
  const { check } = await secureSite(NEWER_NODE);
  expect(await check('direct', { systemCertificates: false })).toBe('tls-failed');
  expect(await check('direct', { systemCertificates: true })).toBe('passing');
  expect(await check('proxied', { systemCertificates: true })).toBe('passing');
});
