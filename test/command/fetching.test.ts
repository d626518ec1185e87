// Tests the requests that a job makes, in process: conditional requests, limits per origin, and failing detail pages.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, RequestListener } from 'node:http';
import { describe, expect, test } from 'vitest';
import { checkWithLinks } from '../../job/check-run';
import { PageReader } from '../../job/read-page';
import { loadContractFile } from '../../project/contracts';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

const NOW = '2026-06-01T00:00:00.000Z';
const DATE = 'Fri, 01 May 2026 00:00:00 GMT';
const TITLE = 'fields: { title: h1 }';
const listOf = (beside = '', more = '') =>
  `fields: { cases: { each: li, key: id, fields: { id: a, link: { select: a, attr: href, type: url }, detail: { follow: link, contract: b.extract.yaml${beside} }${more} } } }`;
const items = (ids: (string | number)[]) => ids.map((id) => `<li><a href="/${id}">${id}</a></li>`).join('');
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** Sets up a job. Each call of `run` is a separate run, and all runs share the job's cache. */
async function job(rules: string, handler: RequestListener, readerOptions = {}) {
  const { url, requests } = await site(handler);
  const folder = workspace({ 'b.extract.yaml': `version: 1\n${TITLE}` });
  const edit = (text: string) => folder.write('a.extract.yaml', `version: 1\nurl: ${url}/\n${text}`);
  edit(rules);
  const cache = folder.path('cache');
  async function run(options = {}) {
    requests.length = 0;
    const { contract } = loadContractFile(folder.path('a.extract.yaml'));
    const reader = new PageReader({ retries: 0, ...readerOptions });
    const { result, failedDetails } = await checkWithLinks(reader, undefined, contract, {
      now: NOW,
      cache,
      ...options,
    });
    const codes = result.findings.map(({ code, page = '' }) => `${code} ${page.replace(url, '')}`);
    return { ...(result as any), codes, failedDetails, asked: requests.map((request) => request.url!) };
  }
  const stored = () => (existsSync(cache) ? readdirSync(cache).map((name) => `${cache}/${name}`) : []);
  return { url, requests, run, edit, stored };
}

/** Responds with 304 when the request carries the page's current ETag. `statuses` records each response's status. */
function tagged(pageAt: (request: IncomingMessage) => string, headers = {}) {
  const statuses: number[] = [];
  const handler: RequestListener = (request, response) => {
    const body = pageAt(request);
    const etag = `"${Buffer.from(body).reduce((sum, byte) => (sum * 31 + byte) % 1e9, 0)}"`;
    const isSame = request.headers['if-none-match'] === etag;
    statuses.push(isSame ? 304 : 200);
    if (isSame) response.writeHead(304, { etag }).end();
    else serve(body, 200, { etag, ...headers })(request, response);
  };
  return { handler, statuses };
}

describe('conditional requests', () => {
  test('first, next and followed pages are not sent again, and those that left the run leave the cache', async () => {
    const pages = { '/': `${items([1])}<a rel=next href="/more">Next</a>`, '/more': items([2]) };
    const { handler, statuses } = tagged(({ url }) => pages[url!] ?? `<h1>Case ${url}</h1>`);
    const j = await job(`next: a[rel=next]\n${listOf()}`, handler);
    const [first, second] = [await j.run(), await j.run()];
    expect([statuses.splice(0), second.fields]).toEqual([[200, 200, 200, 200, 304, 304, 304, 304], first.fields]);
    pages['/more'] = items([3]);
    expect([(await j.run()).fields.cases[1].detail, j.stored().length]).toEqual([{ title: 'Case /3' }, 4]);
  });

  test('after a 304, the date and an edited contract apply, and so does the charset', async () => {
    const body = Buffer.from('<h1>Caf\xe9</h1><p>x</p>', 'latin1');
    const j = await job(TITLE, (request, response) =>
      request.headers['if-modified-since'] === DATE
        ? response.writeHead(304, { 'content-type': 'text/plain' }).end()
        : serve(body, 200, { 'last-modified': DATE, 'content-type': 'text/html; charset=latin1' })(request, response),
    );
    await j.run();
    j.edit('fields: { name: h1, day: { compute: today } }');
    const { fields } = await j.run({ now: '2026-06-03T12:00:00.000Z' });
    expect([fields, j.requests[0]!.headers['if-modified-since']]).toEqual([{ name: 'Café', day: '2026-06-03' }, DATE]);
    await j.run({ now: '2026-06-09T00:00:00.000Z' });
    expect(j.requests[0]!.headers['if-modified-since']).toBeUndefined();
  });

  test.each([true, false])('a stale date hides no change (the 304 has an ETag: %s)', async (hasTag) => {
    let version = 1;
    const j = await job(TITLE, (request, response) => {
      const etag = `"${version}"`;
      if (request.headers['if-modified-since'] === DATE) response.writeHead(304, hasTag ? { etag } : {}).end();
      else serve(`<h1>${version}</h1>`, 200, { etag, 'last-modified': DATE })(request, response);
    });
    await j.run();
    version = 2;
    expect((await j.run()).fields).toEqual({ title: '2' });
  });

  test('a damaged entry is downloaded again', async () => {
    const { handler, statuses } = tagged(() => '<h1>Good</h1>');
    const j = await job(TITLE, handler);
    await j.run();
    const [path] = j.stored();
    writeFileSync(path!, readFileSync(path!, 'utf8').replace('Good', 'Evil'));
    expect([(await j.run()).fields, (await j.run()).fields.title, statuses]).toEqual([
      { title: 'Good' },
      'Good',
      [200, 200, 304],
    ]);
  });

  test('a 304 that nobody asked for fails', async () => {
    const j = await job(TITLE, serve('', 304));
    expect((await j.run()).findings).toMatchObject([{ code: 'http-status', message: expect.stringContaining('304') }]);
  });

  const TOKEN = 'sk9f8e7d6c5b4a3210zz';
  const sending = `request: { headers: { x-key: '\${KEY}' } }\n${TITLE}`;
  test.each<[string, string, string, object, number]>([
    ['a long secret that is only sent', sending, TOKEN, {}, 1],
    ['a secret that the page repeats', sending.replace('x-key', 'x-echo'), TOKEN, {}, 0],
    ['a secret in a header of the answer', sending, TOKEN, { link: `</?k=${TOKEN}>; rel=self` }, 0],
    ['a secret that could be guessed', sending, 'hunter2', {}, 0],
    ['a POST', `request: { form: { a: b } }\n${TITLE}`, '', {}, 0],
    ['no-store', TITLE, '', { 'cache-control': 'private, No-Store' }, 0],
    ['Vary: *', TITLE, '', { vary: '*' }, 0],
  ])('what is stored with %s', async (_, rules, KEY, headers, count) => {
    const { handler } = tagged((request) => `<h1>A</h1><!-- ${String(request.headers['x-echo'])} -->`, headers);
    const j = await job(rules, handler, { env: KEY ? { KEY } : {} });
    expect([(await j.run()).status, j.stored().length]).toEqual(['ok', count]);
  });

  test('a cookie that only the whole page sets still reaches the details', async () => {
    const { handler } = tagged(({ url, headers }) => (url === '/' ? items([1]) : `<h1>${headers.cookie}</h1>`), {
      'set-cookie': 'lang=en',
    });
    const j = await job(listOf(), handler);
    await j.run();
    expect((await j.run()).fields.cases[0].detail).toEqual({ title: 'lang=en' });
  });
});

describe('the jobs of a run on one origin', () => {
  async function all(paths: string[], handler: RequestListener, options = {}) {
    const { url, requests } = await site(handler);
    const { contract } = loadContractFile(
      workspace({ 'a.extract.yaml': `version: 1\n${TITLE}` }).path('a.extract.yaml'),
    );
    const reader = new PageReader(options);
    const runs = await Promise.all(paths.map((path) => checkWithLinks(reader, url + path, contract, { now: NOW })));
    return { codes: runs.map(({ result }) => result.findings[0]?.code ?? 'ok'), requests, runs };
  }
  const eight = upTo(8).map((number) => `/${number}`);

  test('stop requesting it after a long Retry-After', async () => {
    const { codes, requests, runs } = await all(eight, serve('', 429, { 'retry-after': '3600' }));
    expect([new Set(codes), requests.length, runs[7]!.result.retryable]).toEqual([new Set(['http-status']), 2, true]);
    expect(runs[7]!.result.findings[0]!.message).toContain('This page was not asked for');
  });

  test('give up on it when it never answers', async () => {
    const { codes, requests } = await all(eight, () => {}, { timeout: 0.3 });
    expect(new Set(codes)).toEqual(new Set(['timeout']));
    expect(requests.length).toBeLessThanOrEqual(4);
  });

  test('pass although two paths hang, and time spent queued does not count as a timeout', async () => {
    const hangs: RequestListener = (request, response) =>
      ['/1', '/2'].includes(request.url!) ? undefined : serve('<h1>A</h1>')(request, response);
    const { codes } = await all(eight, hangs, { timeout: 2, retries: 0 });
    expect(codes.join(' ')).toBe('timeout timeout ok ok ok ok ok ok');
  });

  test('share a download that is under way', async () => {
    const { codes, requests } = await all(['/', '/', '/'], serve('<h1>A</h1>'));
    expect([codes, requests.length]).toEqual([['ok', 'ok', 'ok'], 1]);
  });
});

describe('followed pages', () => {
  const register =
    (count: number, answerTo: (id: number) => number | string): RequestListener =>
    (request, response) => {
      const answer = request.url === '/' ? items(upTo(count)) : answerTo(Number(request.url!.slice(1)));
      (typeof answer === 'number' ? serve('Oops', answer) : serve(answer))(request, response);
    };

  test('each that fails is named, and the others are read and computed', async () => {
    const j = await job(
      listOf('', ', name: { compute: detail.title }'),
      register(4, (id) => ({ 1: 500, 3: '<p>Redesigned</p>' })[id] ?? `<h1>T${id}</h1>`),
    );
    const { status, retryable, codes, failedDetails, partial } = await j.run();
    expect([status, retryable, codes, failedDetails, partial.fields.cases.map(({ name }) => name)]).toEqual([
      'transport-failed',
      false,
      ['http-status /1', 'missing-field /3'],
      ['cases[0].detail', 'cases[2].detail'],
      [null, 'T2', null, 'T4'],
    ]);
  });

  test.each([
    [503, 3, true],
    [404, 50, false],
  ])('after HTTP %i on all of them, the run gives up at %i', async (answer, failures, retryable) => {
    const run = await (
      await job(
        listOf(),
        register(60, () => answer),
      )
    ).run();
    expect([run.codes.length, run.codes.at(-1), run.failedDetails.length, run.retryable]).toEqual([
      failures + 1,
      'links-not-read /',
      60,
      retryable,
    ]);
    // The two extra requests are for the list, and for a detail page whose download had already started.
    expect(run.asked.length).toBeLessThanOrEqual(failures + 2);
  });

  test('a list that fails has no failed details', async () => {
    const j = await job(
      listOf().replace('key: id', 'min: 9'),
      register(2, () => 500),
    );
    expect(await j.run()).toMatchObject({ failedDetails: undefined, asked: ['/'] });
  });

  test('under once, only those that the baseline lacks are read', async () => {
    const j = await job(
      listOf(', once: true'),
      register(2, () => '<h1>New</h1>'),
    );
    const detailAt = (_: string, address: string) => (address.endsWith('/1') ? { title: 'Old' } : undefined);
    const { asked, fields } = await j.run({ known: { detailAt, hasOtherRules: () => false } });
    expect([asked, fields.cases.map(({ detail }) => detail.title)]).toEqual([
      ['/', '/2'],
      ['Old', 'New'],
    ]);
  });

  test("of several addresses, the page's own link is the first address's", async () => {
    const { url } = await site((request, response) =>
      serve(`<h1>${request.url}</h1><a href="${request.url}/about">About</a><li>${request.url}</li>`)(
        request,
        response,
      ),
    );
    const { path } = workspace({
      'a.extract.yaml': `version: 1\nurl: [${url}/1, ${url}/2]\nfields: { link: { select: a, attr: href, type: url }, about: { follow: link, contract: b.extract.yaml }, all: { each: li, fields: { name: {} } } }`,
      'b.extract.yaml': `version: 1\n${TITLE}`,
    });
    const { contract } = loadContractFile(path('a.extract.yaml'));
    const { result } = await checkWithLinks(new PageReader(), undefined, contract, { now: NOW });
    expect(result.fields).toMatchObject({ link: `${url}/1/about`, about: { title: '/1/about' } });
  });
});
