import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createServer as createSecureServer } from 'node:https';
import { createServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { checkUrl, parseContract } from '../../library/library';
import { htmlContract, run } from '../support/command';
import { listen, serve, site } from '../support/site';
import { BAD, codesOf, CONTRACT, GOOD, project } from './samples';

const AT_ONCE = { 'retry-after': '0' };
const LINKS = { 'news.extract.yaml': 'version: 1\ntext: { links: true }\n' };
const outcome = ({ code, result }) => [code, result.retryable, ...codesOf(result)];
const TEXT = 'News\nFirst\nSecond';
const OK = 'HTTP/1.1 200 OK\r\n';
const WHOLE = `content-length: ${GOOD.length}\r\n\r\n${GOOD}`;
const NOISE = createHash('shake256', { outputLength: 500 }).update('').digest();
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
/** Compresses with a file name in the header, as the gzip program does. */
const namedGzip = (text) => bytes([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3], 'a.html\0', gzipSync(text).subarray(10));

/** Starts a TCP server, which can send malformed responses that an HTTP library would refuse to write. */
async function rawSite(answer) {
  return `http://${await listen(createServer((socket) => socket.once('data', () => answer(socket))))}`;
}

test.each([
  ['identity', GOOD],
  ['gzip', gzipSync(GOOD)],
  ['br', brotliCompressSync(GOOD)],
  ['deflate', deflateSync(GOOD)],
  ['deflate', deflateRawSync(GOOD)],
  ['deflate', bytes(deflateRawSync(GOOD), '\n')],
  ['gzip, br', brotliCompressSync(gzipSync(GOOD))],
  ['none', GOOD],
  ['UTF-8', GOOD],
  ['gzip, utf-8', gzipSync(GOOD)],
  ['gzip', bytes(gzipSync(GOOD), '\n')],
  ['gzip', bytes(namedGzip(GOOD.slice(0, 30)), gzipSync(GOOD.slice(30)))],
  ['gzip', bytes(gzipSync(GOOD), '<!-- cached -->')],
  ['br', bytes(brotliCompressSync(GOOD), '<!-- cached -->')],
])('reads a body in %s (%#)', async (coding, body) => {
  const { url } = await site(serve(body, 200, { 'content-encoding': coding }));
  expect((await project().checkJson(url)).result).toMatchObject({ page: url, text: 'News\nFirst\nSecond' });
});

test('the charset decodes the page, and the final URL is the base for links, also for the fixture', async () => {
  const page = serve(Buffer.from('<a href="b">\x80 5</a>', 'latin1'), 200, {
    'content-type': 'text/html; charset=cp1252',
  });
  const { url, host } = await site((request, response) =>
    (request.url === '/prices' ? serve('', 302, { location: '/new/a' }) : page)(request, response),
  );
  const { checkJson, add, command, read } = project(LINKS);
  const text = `€ 5 <${url}/new/b>`;
  expect((await checkJson(`${url}/prices`)).result.text).toBe(text);
  await add(`http://user:secret@${host}/prices`, '-H', 'X-Key: secret');
  const expectation = read('news/prices.news.expected.json');
  expect(JSON.parse(expectation)).toMatchObject({
    text: [text],
    contentType: 'text/html; charset=cp1252',
    url: `${url}/new/a`,
  });
  expect(expectation).not.toContain('secret');
  expect((await command('test')).code).toBe(0);
});

test("of a repeated Content-Type, the first one's charset stands", async () => {
  const headers = { 'content-type': ['text/html; charset=windows-1251', 'text/html'] };
  const { url } = await site(serve(bytes('<p>', [0xc4, 0xe0]), 200, headers));
  expect((await project(LINKS).checkJson(url)).result.text).toBe('Да');
});

test('credentials go to their own origin only, and into no output or file', async () => {
  const other = await site(serve('<a href="b">x</a>'));
  const own = await site(serve('', 307, { location: other.url }));
  const { checkJson, read } = project(LINKS);
  const headers = ['-H', 'Cookie: a=secret', '-H', 'cookie: b=secret'];
  const run = await checkJson(`http://user:secret@${own.host}/`, ...headers, '--baseline', 'b.json');
  const sent = [own, other].map(({ requests: [{ headers }] }) => [headers.authorization, headers.cookie]);
  expect(sent).toEqual([
    [`Basic ${btoa('user:secret')}`, 'a=secret; b=secret'],
    [undefined, undefined],
  ]);
  expect(run.result).toMatchObject({ status: 'ok', page: `${own.url}/` });
  expect(run.stdout + run.stderr + read('b.json')).not.toContain('secret');
});

test.each([
  [408, true, 3],
  [429, true, 3],
  [503, true, 3],
  [204, false, 1],
  [206, false, 1],
  [403, false, 1],
  [404, false, 1],
])('HTTP %i: retryable %s, %i attempts', async (status, retryable, attempts) => {
  const { url, requests } = await site(serve(GOOD, status, AT_ONCE));
  expect([...outcome(await project().checkJson(url)), requests.length]).toEqual([
    3,
    retryable,
    'http-status',
    attempts,
  ]);
});

test('a retry waits as the server asks, and can succeed', async () => {
  const replies = [serve('', 429, { 'retry-after': '1' }), serve(GOOD)];
  const { url } = await site((request, response) => replies.shift()(request, response));
  expect(await project().checkJson(url)).toMatchObject({
    code: 0,
    stderr: 'Expected the page, but the server answered HTTP 429 Too Many Requests. Trying again in 1 s.\n',
  });
});

test.each(['3600', 'Fri, 01 Jan 2100 00:00:00 GMT', 'Fri Jan  1 00:00:00 2100', 'Friday, 01-Jan-49 00:00:00 GMT'])(
  'Retry-After: %s is left to the scheduler',
  async (wait) => {
    const { url, requests } = await site(serve('', 503, { 'retry-after': wait }));
    const run = await project().checkJson(url);
    expect([...outcome(run), requests.length]).toEqual([3, true, 'http-status', 1]);
    expect(run.result.findings[0].message).toMatch(/The server asks to wait \d+ s\.$/);
  },
);

test.each([
  ['a failing page', serve(BAD), [1, false, 'missing-heading']],
  ['JSON', serve('{}', 200, { 'content-type': 'application/json' }), [4, false, 'wrong-content-type']],
  ['a redirect to a file', serve('', 302, { location: 'file:///good.html' }), [3, false, 'invalid-url']],
])('%s is not tried again', async (_, handler, expected) => {
  const { url, requests } = await site(handler);
  expect([outcome(await project().checkJson(url)), requests.length]).toEqual([expected, 1]);
});

test('a redirect loop ends', async () => {
  const { url } = await site(serve('', 302, { location: '/' }));
  expect(outcome(await project().checkJson(url))).toEqual([3, false, 'too-many-redirects']);
});

test.each([
  ['no answer', () => {}],
  ['a stalled body', (_, response) => response.write(GOOD)],
])('%s times out', async (_, handler) => {
  const { url } = await site(handler);
  expect(outcome(await project().checkJson(url, '--timeout', '0.3', '--retries', '0'))).toEqual([3, true, 'timeout']);
});

test.each([
  ['its length', 'content-length: 999', GOOD],
  ['its last chunk', 'transfer-encoding: chunked', `${GOOD.length.toString(16)}\r\n${GOOD}\r\n`],
  ['the end of its gzip', 'content-encoding: gzip', gzipSync(GOOD).subarray(0, -8)],
  ['the end of its second gzip', 'content-encoding: gzip', bytes(gzipSync(GOOD), gzipSync(GOOD).subarray(0, 20))],
  ['the end of its raw deflate', 'content-encoding: deflate', deflateRawSync(GOOD).subarray(0, -4)],
  ['the end of its Brotli', 'content-encoding: br', brotliCompressSync(GOOD).subarray(0, -4)],
])('a body that ends before %s is not accepted as a page', async (_, header, body) => {
  const response = Buffer.concat(
    [`HTTP/1.1 200 OK\r\nconnection: close\r\n${header}\r\n\r\n`, body].map((part) => Buffer.from(part)),
  );
  const host = await listen(createServer((socket) => socket.once('data', () => socket.end(response))));
  const run = await project().checkJson(`http://${host}`, '--retries', '0');
  expect(outcome(run)).toEqual([3, true, 'network-error']);
});

test('https against a plain HTTP server fails and is not retryable', async () => {
  const { host } = await site(serve(GOOD));
  expect(outcome(await project().checkJson(`https://${host}`))).toEqual([3, false, 'tls-failed']);
});

test.each([
  ['a body that never ends', (_, response) => response.write(' '.repeat(2000))],
  ['a small gzip of a large body', serve(gzipSync(' '.repeat(500_000)), 200, { 'content-encoding': 'gzip' })],
])('the size limit stops %s', async (_, handler) => {
  const { url } = await site(handler);
  const { checkJson, root } = project({ 'news.extract.yaml': `${CONTRACT}input: { maxBytes: 1000 }` });
  expect(outcome(await checkJson(url, '--save-failed', 'failed'))).toEqual([4, false, 'too-large']);
  expect(readdirSync(root)).not.toContain('failed');
});

test("--save-failed keeps an error's body under a name without the query", async () => {
  const { url } = await site(serve('Denied', 403));
  const { check, path, read } = project();
  await check(`${url}/news/index.php?token=secret`, '--save-failed', 'failed');
  const [name] = readdirSync(path('failed'));
  expect([name, read(`failed/${name}`)]).toEqual([expect.stringMatching(/^news-[\da-f]{12}\.html$/), 'Denied']);
});

test('add writes nothing after a failed download', async () => {
  const { url } = await site(serve(GOOD, 404));
  const { add, root } = project();
  const stderr = `${url}: Expected the page, but the server answered HTTP 404 Not Found.\n`;
  expect(await add(url)).toEqual({ code: 3, stdout: '', stderr });
  expect(readdirSync(root)).toEqual(['bad.html', 'good.html', 'news.extract.yaml']);
});

test('a token in the query is sent, but neither shown nor stored', async () => {
  const { url, requests } = await site(serve('<a href="#top">x</a>'));
  const { add, checkJson, read } = project(LINKS);
  const [given, shown] = ['hunter2', 'REDACTED'].map((key) => `${url}/news?page=2&api_key=${key}`);
  expect((await checkJson(given)).result).toMatchObject({ page: shown, text: `x <${shown}#top>` });
  await add(given);
  expect(JSON.parse(read('news/news.news.expected.json'))).toMatchObject({ url: shown, text: [`x <${shown}#top>`] });
  expect(url + requests[0].url).toBe(given);
});

test.each([
  ['zstd', GOOD],
  ['compress', NOISE],
  ['lz4', NOISE],
  ['gzip', GOOD],
  ['gzip', bytes(gzipSync(GOOD).subarray(0, -8), 'a wrong checksum')],
])('a body in %s that cannot be decoded is not accepted as a page (%#)', async (coding, body) => {
  const { url } = await site(serve(body, 200, { 'content-encoding': coding }));
  expect(outcome(await project().checkJson(url))).toEqual([3, false, 'invalid-response']);
});

test.each([
  [
    '101 with a protocol',
    'HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n',
    'write',
    'http-status',
  ],
  ['a bare 101', 'HTTP/1.1 101 Go\r\n\r\n', 'write', 'http-status'],
  ['100 and a close', 'HTTP/1.1 100 Continue\r\n\r\n', 'end', 'network-error'],
  ['103 and a close', 'HTTP/1.1 103 Early Hints\r\n\r\n', 'end', 'network-error'],
  ['a close', '', 'end', 'network-error'],
  ['half a head', OK, 'end', 'network-error'],
])('%s is a failure, for the command and the library', async (_, answer, how, code) => {
  const url = await rawSite((socket) => socket[how](answer));
  expect(outcome(await project().checkJson(url, '--retries', '0'))).toEqual([3, code === 'network-error', code]);
  const result = await checkUrl(url, parseContract(CONTRACT), { retries: 0 });
  expect([result.status, ...codesOf(result)]).toEqual(['transport-failed', code]);
});

test.each([
  ['interim answers', `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${OK}${WHOLE}`],
  ['a header of 200 KiB', `${OK}link: ${'a'.repeat(200 * 1024)}\r\n${WHOLE}`],
  ['3,000 headers', bytes(OK, 'a: b\r\n'.repeat(3000), 'content-encoding: gzip\r\n\r\n', gzipSync(GOOD))],
  ['bare line feeds', `${OK}${WHOLE}`.replaceAll('\r', '')],
  ['an offer to upgrade', `${OK}connection: upgrade\r\nupgrade: h2\r\n${WHOLE}`],
  [
    'chunks beside a length',
    `${OK}content-length: 5\r\ntransfer-encoding: chunked\r\n\r\n${GOOD.length.toString(16)}\r\n${GOOD}\r\n0\r\n\r\n`,
  ],
])('reads a page after %s', async (_, answer) => {
  const url = await rawSite((socket) => socket.end(answer));
  expect((await project().checkJson(url)).result).toMatchObject({ text: TEXT, findings: [] });
});

test('a server that never hangs up gives its page', async () => {
  const url = await rawSite((socket) => socket.write(OK + WHOLE));
  expect((await project().checkJson(url)).result).toMatchObject({ text: TEXT, findings: [] });
});

test.each([
  ['more markup', `${OK}${WHOLE}<p>Third`],
  ['a line break', `${OK}connection: close\r\n${WHOLE}\n`],
  ['a second response', `${OK}${WHOLE}${OK}${WHOLE}`],
])('%s after the stated length is left out, as curl does', async (_, answer) => {
  const { code, result } = await project().checkJson(await rawSite((socket) => socket.end(answer)));
  expect([code, result.text, result.findings]).toEqual([0, TEXT, []]);
});

test.each(['Asia/Tokyo', 'America/Los_Angeles'])('an asctime Retry-After is in GMT on a machine in %s', async (TZ) => {
  const { url } = await site(serve('', 503, { 'retry-after': 'Fri Jan  1 00:00:00 2100' }));
  const before = Date.now();
  const { stdout } = await htmlContract(project().root, ['check', 'news.extract.yaml', url, '--json'], '', { TZ });
  const readAt = Date.UTC(2100, 0) - 1000 * Number(/wait (\d+) s/.exec(stdout)[1]);
  expect([readAt >= before - 1000, readAt <= Date.now()]).toEqual([true, true]);
});

test('headers follow a redirect from http to https on one host, and no other', async () => {
  const { root, path, read } = project();
  const certificate = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext';
  await run('openssl', [...certificate.split(' '), 'subjectAltName=IP:127.0.0.1,DNS:localhost'], root);
  let sent;
  const forward = (request, response) => {
    sent.push(request.headers['x-key']);
    const location = request.url.slice(1);
    (location ? serve('', 302, { location }) : serve(GOOD))(request, response);
  };
  const plain = (await site(forward)).url;
  const secure = `https://${await listen(createSecureServer({ key: read('key.pem'), cert: read('cert.pem') }, forward))}`;
  const keysAlong = async (...hops) => {
    sent = [];
    const args = ['check', 'news.extract.yaml', hops.join('/'), '-H', 'X-Key: k'];
    expect((await htmlContract(root, args, '', { NODE_EXTRA_CA_CERTS: path('cert.pem') })).code).toBe(0);
    return sent;
  };
  expect(await keysAlong(plain, secure, secure)).toEqual(['k', 'k', 'k']);
  expect(await keysAlong(secure, plain, secure)).toEqual(['k', undefined, undefined]);
  expect(await keysAlong(plain, secure, plain)).toEqual(['k', 'k', undefined]);
  expect(await keysAlong(plain, secure.replace('127.0.0.1', 'localhost'))).toEqual(['k', undefined]);
});
