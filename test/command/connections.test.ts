// Tests connections, proxies, redirects and cookies. Where curl supports the same case, its behaviour is compared too.
import dns from 'node:dns';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createRawServer, Socket } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { finding } from '../../core/findings/findings';
import { proxyFor } from '../../job/download/proxy';
import { checkUrl, parseContract } from '../../library/library';
import { htmlContract, run } from '../support/command';
import { listen, serve, site } from '../support/site';
import { project } from './samples';

const PLAIN = parseContract('version: 1');
const PAGED = parseContract('version: 1\nnext: a');
const NO_PROXIES = Object.fromEntries(
  ['http', 'https', 'all', 'no']
    .flatMap((name) => [`${name}_proxy`, `${name.toUpperCase()}_PROXY`])
    .map((name) => [name, '']),
);
const curl = (...args: string[]) => run('curl', ['-qsL', '--noproxy', '*', '-b', '', ...args], project().root);
const threePages = (request, response) => {
  const page = Number(request.url.split('/').at(-1));
  serve(`<p>Page ${page}</p>${page < 3 ? `<a href=${page + 1}>on</a>` : ''}`)(request, response);
};
const socketsOf = (requests) => new Set(requests.map(({ socket }) => socket)).size;

async function certificate(name = 'IP:127.0.0.1') {
  const { root, path, read } = project({ 'news.extract.yaml': 'version: 1\nnext: a' });
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test';
  await run('openssl', [...request.split(' '), '-addext', `subjectAltName=${name}`], root);
  const check = async (url: string, env = {}) => {
    const all = { ...NO_PROXIES, NODE_EXTRA_CA_CERTS: path('cert.pem'), ...env };
    return JSON.parse((await htmlContract(root, ['check', 'news.extract.yaml', url, '--json'], '', all)).stdout);
  };
  return { keys: { key: read('key.pem'), cert: read('cert.pem') }, check };
}

test('the pages of a run and their redirects share a connection', async () => {
  const { url, requests } = await site((request, response) =>
    (request.url === '/' ? serve('Moved', 302, { location: '/1' }) : threePages)(request, response),
  );
  expect([(await checkUrl(url, PAGED)).meta.pages, requests.length, socketsOf(requests)]).toEqual([3, 4, 1]);
});

test('a kept connection that the server drops costs no retry', async () => {
  const used = new Set();
  const { url } = await site((request, response) => {
    if (used.has(request.socket)) return void request.socket.destroy();
    used.add(request.socket);
    threePages(request, response);
  });
  expect(await checkUrl(`${url}/1`, PAGED, { retries: 0 })).toMatchObject({ status: 'ok', meta: { pages: 3 } });
});

test('https keeps its connection, also through a proxy without a scheme whose password has a "%"', async () => {
  const { keys, check } = await certificate();
  const requests: unknown[] = [];
  const secure = await listen(
    createSecureServer(keys, (request, response) => (requests.push(request), threePages(request, response))),
  );
  const logins: string[] = [];
  const proxy = await listen(
    createServer().on('connect', (request, socket) => {
      logins.push(atob(request.headers['proxy-authorization']!.slice(6)));
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(Number(secure.split(':')[1]), '127.0.0.1').on('error', () => {})).pipe(socket);
    }),
  );
  const written = `me:50%off%40@${proxy}`;
  for (const env of [{}, { https_proxy: written }])
    expect([(await check(`https://${secure}/1`, env)).meta.pages, socketsOf(requests.splice(0))]).toEqual([3, 1]);
  await curl('--noproxy', '', '-k', '-x', written, `https://${secure}/3`);
  expect(logins).toEqual(['me:50%off@', 'me:50%off@']);
});

test.each([
  ['example.org', 'www.example.org', false],
  ['.example.org', 'example.org', false],
  ['*.example.org', 'a.b.example.org', false],
  ['a.test, EXAMPLE.org.', 'example.org', false],
  ['example.org', 'badexample.org', true],
  ['example.org:80', 'example.org', false],
  ['example.org:8080', 'example.org', true],
  ['10.0.0.0/8', '10.1.2.3', false],
  ['10.0.0.0/16', '10.1.2.3', true],
  ['10.0.0.0/99,2.3,::/0', '10.1.2.3', true],
  ['::1', '[::1]:8080', false],
  ['[::1]:8080', '[::1]:8080', false],
  ['fd00::/8', '[fd12::1]', false],
  ['*', 'example.org', false],
])('with no_proxy=%s, %s is proxied: %s', (no_proxy, host, isProxied) => {
  const proxy = proxyFor(new URL(`http://${host}`), { http_proxy: 'proxy.test', no_proxy });
  expect(proxy?.href).toBe(isProxied ? 'http://proxy.test:1080/' : undefined);
});

test('a slow IP address is still awaited until the next address has failed', async () => {
  const { url } = await site(serve('<p>Here'));
  const addresses = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 }));
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation(((_, __, done) => done(null, addresses)) as never);
  const realConnect = Reflect.get(Socket.prototype, 'connect');
  let connectSlowOne;
  const held = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (this: Socket, options: any) {
    if (!connectSlowOne) connectSlowOne = () => realConnect.call(this, options);
    else this.once('close', connectSlowOne).destroy(new Error('refused'));
    return this;
  });
  onTestFinished(() => [lookup, held].forEach((spy) => spy.mockRestore()));
  expect((await checkUrl(url, PLAIN, { retries: 0 })).text).toBe('Here');
});

test('a cookie with an encoded path is sent back', async () => {
  const moved = serve('', 302, {
    location: '/caf%C3%A9%20b/x',
    'set-cookie': ['a=1; Path=/caf%C3%A9%20b', 'b=2; Path=/c'],
  });
  const { url, requests } = await site((request, response) =>
    (request.url === '/' ? moved : serve('<p>a'))(request, response),
  );
  await checkUrl(url, PLAIN);
  await curl(url);
  expect(requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'a=1', undefined, 'a=1']);
});

test.each([
  ['latin1', '/caf%E9'],
  ['utf8', '/caf%C3%A9'],
] as const)('a Location in %s keeps its bytes', async (encoding, path) => {
  const { url, requests } = await site(serve('<p>a'));
  const answer = Buffer.from(`HTTP/1.1 302 Found\r\nlocation: ${url}/café\r\ncontent-length: 0\r\n\r\n`, encoding);
  const moved = `http://${await listen(createRawServer((socket) => socket.once('data', () => socket.end(answer))))}`;
  await checkUrl(moved, PLAIN);
  await curl(moved);
  expect(requests.map((request) => request.url!.toUpperCase())).toEqual([path.toUpperCase(), path.toUpperCase()]);
});

test('User-Agent and Accept-Language follow a redirect to another origin, and credentials do not', async () => {
  const other = await site(serve('<p>a'));
  const { url } = await site(serve('', 302, { location: other.url }));
  const headers = { 'User-Agent': 'mine', 'Accept-Language': 'de', Authorization: 'Bearer abc' };
  await checkUrl(url, PLAIN, { headers });
  await curl(url, ...Object.entries(headers).flatMap((header) => ['-H', header.join(': ')]));
  const sent = other.requests.map(({ headers: got }) => [got['user-agent'], got['accept-language'], got.authorization]);
  expect(sent).toEqual([0, 1].map(() => ['mine', 'de', undefined]));
});

test('a retry does not send a POST again after its 303', async () => {
  const replies = [serve('', 303, { location: '/result' }), serve('', 503, { 'retry-after': '0' }), serve('<p>Done')];
  const { url, requests } = await site((request, response) => replies.shift()!(request, response));
  const { text } = await checkUrl(url, parseContract('version: 1\nrequest: { form: { a: b } }'));
  expect([text, requests.map(({ method, url: path }) => `${method} ${path}`)]).toEqual([
    'Done',
    ['POST /', 'GET /result', 'GET /result'],
  ]);
});

test('each TLS failure has its own advice', async () => {
  const { keys, check } = await certificate('DNS:other.test');
  const secure = `https://${await listen(createSecureServer(keys, serve('<p>a')))}`;
  const old = { ...keys, minVersion: 'TLSv1', maxVersion: 'TLSv1', ciphers: 'ALL:@SECLEVEL=0' } as const;
  const results = [
    await checkUrl(secure, PLAIN),
    await check(secure),
    await checkUrl(`https://${(await site(serve(''))).host}`, PLAIN),
    await checkUrl(`https://${await listen(createSecureServer(old))}`, PLAIN),
    { findings: [finding('tls-failed', { cause: 'CERT_HAS_EXPIRED' })] },
  ];
  expect(results.map(({ findings }) => findings[0].message)).toEqual(
    ['NODE_EXTRA_CA_CERTS', 'another host name', 'use http://', 'no TLS version', 'renew'].map((advice) =>
      expect.stringContaining(advice),
    ),
  );
});
