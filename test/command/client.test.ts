// Tests a run's downloads: requests, cookies, proxies, rate limits and secrets.
import { createServer, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createRawServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { checkUrl, loadContract, parseContract } from '../../library/library';
import { version } from '../../package.json';
import { htmlContract, run } from '../support/command';
import { listen, serve, site } from '../support/site';
import { casePage, caseNumbered } from '../support/tribunal';
import { everythingIn, job } from './jobs';
import { GOOD, project } from './samples';

const TOKEN = 'k9/Zx+q=&7 é';
const withRequest = (request: string) => (contract: string) => `${contract}\nrequest: ${request}\n`;

test('a form makes the first request a POST, and its redirect a GET that has the cookie', async () => {
  const bodies: string[] = [];
  const { url, requests } = await site(async (request, response) => {
    bodies.push(Buffer.concat(await request.toArray()).toString());
    const isPost = request.method === 'POST';
    const page = request.url === '/results' ? '<li>a</li><a href=/more>on</a>' : '<li>b';
    (isPost ? serve('', 303, { location: '/results', 'set-cookie': 's=1' }) : serve(page))(request, response);
  });
  const contract = parseContract(
    "version: 1\nrequest: { form: { q: 'a b&é', tag: [x, '${TAG}'], sum: '$${a}' } }\nnext: a",
  );
  expect((await checkUrl(url, contract, { env: { TAG: 'y' } })).text).toBe('a\non\nb');
  expect(
    requests.map(({ method, headers }, at) => [method, headers['content-type'], headers.cookie, bodies[at]]),
  ).toEqual([
    ['POST', 'application/x-www-form-urlencoded', undefined, 'q=a+b%26%C3%A9&tag=x&tag=y&sum=%24%7Ba%7D'],
    ['GET', undefined, 's=1', ''],
    ['GET', undefined, 's=1', ''],
  ]);
});

test('a form is not sent on to another origin', async () => {
  const other = await site(serve(GOOD));
  const { url } = await site(serve('', 307, { location: other.url }));
  const { findings } = await checkUrl(url, parseContract('version: 1\nrequest: { form: { a: b } }'));
  expect([findings[0]!.code, other.requests]).toEqual(['other-origin', []]);
});

test('cookies keep to their path, replace a given one, expire, and last for one run', async () => {
  const j = await job();
  const cookies = {
    '/cases': ['id=new', 'deep=1; Path=/cases/26-101', 'brief=1'],
    '/cases?page=2': ['brief=; Max-Age=0'],
  };
  j.register.edit = (html, { url }, response) => (response.setHeader('set-cookie', cookies[url!] ?? []), html);
  for (const _ of [1, 2]) {
    await j.check('-H', 'Cookie: id=old; own=1');
    const sent = Object.fromEntries(j.requests.splice(0).map(({ url, headers }) => [url, headers.cookie]));
    expect(sent).toMatchObject({
      '/cases': 'id=old; own=1',
      '/cases?page=2': 'own=1; id=new; brief=1',
      '/cases/26-102': 'own=1; id=new',
      '/cases/26-101': 'own=1; deep=1; id=new',
    });
  }
});

test('"origins" allows a link, and headers stay with their own origin', async () => {
  const other = await site(serve(casePage(caseNumbered(1))));
  const j = await job(
    (contract) => `${withRequest("{ headers: { X-Key: '${KEY}' } }")(contract)}origins: [${other.url}]`,
  );
  j.register.edit = (html) => html.replace('/cases/26-101', `${other.url}/one`);
  j.env.KEY = 'from-env';
  const { code } = await j.command(
    'check',
    'cases.extract.yaml',
    j.url.replace('//', '//me:pass@'),
    '--env',
    'KEY',
    '-H',
    'X-Own: 1',
  );
  const sentTo = (requests) =>
    new Set(
      requests.map(({ headers }) =>
        [headers['x-key'], headers['x-own'], headers.authorization, headers['user-agent']].join(),
      ),
    );
  expect([code, sentTo(j.requests), sentTo(other.requests)]).toEqual([
    0,
    new Set([`from-env,1,Basic bWU6cGFzcw==,html-contract/${version}`]),
    new Set([`,,,html-contract/${version}`]),
  ]);
});

test('two requests are made at once, and never more', async () => {
  const j = await job();
  const held: (() => void)[] = [];
  let [open, most] = [0, 0];
  j.register.edit = (html, { url }, response) => {
    most = Math.max(most, ++open);
    held.push(() => void (open--, response.end(html)));
    // The server responds to the first two detail requests only after both have arrived.
    if (!/26-10[67]/.test(url!) || held.length === 2) for (const answer of held.splice(0)) answer();
  };
  expect([(await j.check()).code, most]).toEqual([0, 2]);
});

test.each([
  ['--delay', String, ['--delay', '0.2']],
  ['request.delay', withRequest('{ delay: 0.2 }'), []],
])('%s spaces the requests', async (_, change, args) => {
  const j = await job(change);
  const start = performance.now();
  expect([(await j.check(...args)).code, performance.now() - start >= 9 * 200]).toEqual([0, true]);
});

test('Retry-After holds back every request to the host', async () => {
  const j = await job();
  const times = new Map<string, number>();
  let refusedAt = 0;
  j.register.edit = (html, { url }, response) => {
    times.set(url!, performance.now());
    if (url !== '/cases/26-106' || refusedAt) return html;
    refusedAt = performance.now();
    return void response.writeHead(429, { 'retry-after': '1' }).end();
  };
  const { code, stderr } = await j.check();
  expect([code, stderr]).toEqual([
    0,
    'Expected the page, but the server answered HTTP 429 Too Many Requests. Trying again in 1 s.\n',
  ]);
  for (const id of [106, 104]) expect(times.get(`/cases/26-${id}`)! - refusedAt).toBeGreaterThanOrEqual(990);
});

describe('a proxy', () => {
  const NONE = Object.fromEntries(
    ['http', 'https', 'all', 'no']
      .flatMap((name) => [`${name}_proxy`, `${name.toUpperCase()}_PROXY`])
      .map((name) => [name, '']),
  );

  /** Starts a proxy for this test's loopback servers. Its tunnels always connect to 127.0.0.1. */
  async function proxy(tunnelStatus = 200) {
    const seen: string[] = [];
    const server = createServer((request, response) => {
      seen.push(`${request.method} ${request.url} ${request.headers['proxy-authorization']}`);
      request.pipe(
        forward(request.url!, { headers: request.headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
        ),
      );
    }).on('connect', (request, socket) => {
      seen.push(`CONNECT ${request.url}`);
      socket.write(`HTTP/1.1 ${tunnelStatus} Answer\r\n\r\n`);
      if (tunnelStatus === 200)
        socket.pipe(connect(Number(request.url!.split(':')[1]), '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    return { host: await listen(server), seen };
  }

  async function checkWith(env: object, url: string, ...args: string[]) {
    const { code, stdout } = await htmlContract(
      project().root,
      ['check', 'news.extract.yaml', url, '--json', '--retries', '0', ...args],
      '',
      { ...NONE, ...env },
    );
    return [code, JSON.parse(stdout).findings[0]?.message];
  }

  test.each(['http_proxy', 'HTTP_PROXY', 'ALL_PROXY'])('%s is used, unless no_proxy names the host', async (name) => {
    const [{ host, seen }, { url }] = [await proxy(), await site(serve(GOOD))];
    expect(await checkWith({ [name]: `http://me:pass@${host}` }, `${url}/a`)).toEqual([0, undefined]);
    expect(await checkWith({ [name]: `http://${host}`, no_proxy: '127.0.0.1' }, `${url}/b`)).toEqual([0, undefined]);
    expect(seen).toEqual([`GET ${url}/a Basic bWU6cGFzcw==`]);
  });

  test('https goes through a tunnel', async () => {
    const { root, path, read } = project();
    const certificate = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext';
    await run('openssl', [...certificate.split(' '), 'subjectAltName=IP:127.0.0.1'], root);
    const secure = await listen(createSecureServer({ key: read('key.pem'), cert: read('cert.pem') }, serve(GOOD)));
    const [open, closed] = [await proxy(), await proxy(407)];
    const through = (host: string) =>
      checkWith({ HTTPS_PROXY: `http://${host}`, NODE_EXTRA_CA_CERTS: path('cert.pem') }, `https://${secure}`);
    expect([await through(open.host), open.seen]).toEqual([[0, undefined], [`CONNECT ${secure}`]]);
    expect(await through(closed.host)).toEqual([3, 'The proxy did not connect to the site, and answered HTTP 407.']);
  });

  test('a proxy that is silent, hangs up or is of another kind fails without revealing the password', async () => {
    const { host } = await site(serve(GOOD));
    const [silent, rude] = [
      await listen(createRawServer()),
      await listen(createRawServer((socket) => socket.destroy())),
    ];
    expect(await checkWith({ https_proxy: `http://${silent}` }, `https://${host}`, '--timeout', '0.5')).toEqual([
      3,
      'The download did not finish within 0.5 s.',
    ]);
    expect(await checkWith({ http_proxy: `http://me:pass@${rude}` }, `http://${host}`)).toEqual([
      3,
      expect.stringMatching(/^The download failed: [^@]* It went through the proxy that the environment names\.$/),
    ]);
    expect(await checkWith({ ALL_PROXY: `socks5://me:pass@${silent}` }, `http://${host}`)).toEqual([
      3,
      'Expected an http or https proxy in HTTP_PROXY or ALL_PROXY, such as http://proxy.example.org:3128.',
    ]);
  });
});

describe('a secret', () => {
  const bearer = withRequest("{ headers: { Authorization: 'Bearer ${TOKEN}' } }");

  test.each([
    [
      [],
      { TOKEN },
      'request.headers.Authorization needs the variable TOKEN. Allow it with --env TOKEN, or in the library\'s "env".',
    ],
    [
      ['--env', 'TOKEN'],
      { TOKEN: '' },
      'request.headers.Authorization needs the variable TOKEN, which is empty or not set.',
    ],
    [
      ['--env', 'TOKEN=hunter2'],
      {},
      "--env takes a variable's name, as in --env TOKEN. Its value comes from the environment.",
    ],
    [['--env', 'TOKEN'], { TOKEN: 'a\nb' }, 'Header 1 of "request" holds a character that HTTP does not allow.'],
  ])('is asked for before any request: %j with %j', async (args, env, message) => {
    const j = await job(bearer);
    Object.assign(j.env, env);
    expect([await j.check(...args), j.asked()]).toEqual([{ code: 2, stderr: `${message}\n` }, []]);
  });

  test('that the site repeats reaches no output or file, and its links still work', async () => {
    const j = await job((contract) => bearer(contract).replace(/^url: .*/m, '$&?k=${TOKEN}'));
    j.env.TOKEN = `${TOKEN}\n`;
    const encoded = encodeURIComponent(TOKEN);
    const spellings = [
      TOKEN,
      TOKEN.replace('&', '&amp;'),
      encoded.toLowerCase().replace('zx', 'Zx'),
      JSON.stringify(TOKEN).replace('/', '\\/').replace('é', '\\u00e9'),
    ];
    const echo = (html: string) =>
      html.replace('</h1>', `</h1><p>${spellings.join(' ')}</p>`).replace(/\?page=\d/g, `$&&amp;k=${encoded}`);
    const outputs: unknown[] = [];
    const all = async (...args: string[]) => void outputs.push(await j.command(...args, '--env', 'TOKEN'));
    const run = () =>
      all('run', '--state', 'state', '--json', '--report', 'report.md', '--on-failure', 'cat >> failures');
    j.register.edit = echo;
    await run();
    expect(j.requests.slice(0, 2).map(({ url, headers }) => [url, headers.authorization])).toEqual([
      [`/cases?k=${encoded}`, `Bearer ${TOKEN}`],
      [`/cases?page=2&k=${encoded}`, `Bearer ${TOKEN}`],
    ]);
    await all('add', 'cases.extract.yaml', `${j.url}?k=${encoded}`);
    outputs.push(await j.command('test'));
    j.register.edit = (html) => echo(html).replace('>Listed<', `>${TOKEN}<`);
    await run();
    j.register.edit = (_, __, response) => void response.writeHead(401).end(`Bad token ${TOKEN}`);
    await run();
    expect(outputs.map(({ code }: any) => code)).toEqual([0, 0, 0, 1, 3]);
    const everything = JSON.stringify(outputs) + everythingIn(j.root);
    expect([everything.includes('Bad token REDACTED_TOKEN_'), everything.includes('Zx')]).toEqual([true, false]);
  });

  test('of another site cannot be asked for by a link', async () => {
    const j = await job();
    j.register.edit = (html) => html.replace('?page=2"', '?page=2&k=REDACTED_OTHER_"');
    await checkUrl(j.url, loadContract(j.path('cases.extract.yaml')), { env: { OTHER: 'hunter2!' } });
    expect(j.asked()[1]).toBe('/cases?page=2&k=REDACTED_OTHER_');
  });
});
