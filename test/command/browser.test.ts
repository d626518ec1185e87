import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { checkUrl, parseContract } from '../../dist/library.mjs';
import { COMMAND, htmlContract, run } from '../support/command';
import { connect } from '../support/server';
import { site } from '../support/site';
import { isAvailable } from '../support/tools';
import { workspace } from '../support/workspace';

type Route = string | number | object | ((request: IncomingMessage, response: ServerResponse) => unknown);

const LIST = 'fields:\n  ids: { each: li, key: id, fields: { id: b } }\n';
const ids = (...all: string[]) => ({ ids: all.map((id) => ({ id })) });

/**
 * Builds a page that JavaScript fills. Its script can call `add` to show records, and `load` to fetch records from a
 * URL.
 */
const app = (script: string, markup = '') => `<!doctype html><div id=root><ul id=list></ul></div>${markup}<script>
const add = (...ids) => list.insertAdjacentHTML('beforeend', ids.map((id) => '<li><b>' + id + '</b></li>').join(''));
const load = (url, init) => fetch(url, init).then((r) => r.json()).then((ids) => add(...ids)).catch(() => {});
${script}</script>`;

/** Serves a table of routes. A string is sent as a page, a number as a status code, and an object as JSON. */
function routes(table: Record<string, Route>) {
  return site(async (request, response) => {
    const route = table[request.url!.replace(/^http:\/\/[^/]+/, '')] ?? 404;
    const answer = typeof route === 'function' ? await route(request, response) : route;
    response.setHeader('access-control-allow-origin', '*');
    if (typeof answer === 'number') response.writeHead(answer).end();
    else if (typeof answer === 'string')
      response
        .setHeader('content-type', response.getHeader('content-type') ?? 'text/html')
        .end(Buffer.from(answer, 'latin1'));
    else if (answer) response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  });
}

const contract = (url: string, browser = 'true', rest = LIST) =>
  `version: 1\nurl: ${url}\nrequest: { browser: ${browser} }\n${rest}`;

/** Checks all the contracts in one browser, and returns each contract's fields, or its first error if it fails. */
async function runAll(contracts: Record<string, string>, args: string[] = [], env = {}) {
  const folder = workspace(
    Object.fromEntries(Object.entries(contracts).map(([name, source]) => [`${name}.extract.yaml`, source])),
  );
  const { stdout, stderr } = await htmlContract(
    folder.root,
    ['run', '--state', 'state', '--json', '--retries', '0', '--timeout', '120', ...args],
    '',
    env,
  );
  expect(stdout, stderr).not.toBe('');
  const results = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const outcomes = results.map(({ contract: name, fields, findings }) => [
    name.replace('.extract.yaml', ''),
    fields ?? `${findings[0].code}: ${findings[0].message}`,
  ]);
  return Object.fromEntries(outcomes);
}

/** Returns the IDs of the processes whose command line mentions this folder. */
function processesIn(folder: string) {
  return readdirSync('/proc').filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(folder);
    } catch {
      return false;
    }
  });
}

describe.runIf(isAvailable(which.sync('chromium', { nothrow: true }), 'request.browser', 'chromium on PATH'))(
  'request.browser',
  { timeout: 300_000 },
  () => {
    test('the library names the one JSON request that gave the data', async () => {
      const { url } = await routes({ '/': app(`load('/api')`), '/api': ['alpha', 'beta'] });
      const addresses: string[] = [];
      const onDataRequest = (address: string) => addresses.push(address);
      const { fields } = await checkUrl(`${url}/`, parseContract(contract(`${url}/`)), { onDataRequest });
      expect([fields, addresses]).toEqual([ids('alpha', 'beta'), [`${url}/api`]]);
    });

    test('reads the whole list, however the page loads it', async () => {
      const at = async (table: Record<string, Route>) => `${(await routes(table)).url}/`;
      const tall = '<style>li { height: 900px }</style><p id=end>End</p>';
      const scrolling = app(
        `const rest = ['a', 'b', 'c']; new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && rest[0] && add(rest.shift())).observe(end)`,
        tall,
      );
      const more = app(
        `const rest = ['b', 'c']; add('a'); more.onclick = () => { add(rest.shift()); more.disabled = !rest[0] }`,
        '<button id=more>Load more</button>',
      );
      const search = app(
        `go.onclick = () => add(q.value, kind.value)`,
        '<input id=q value=old><select id=kind><option>x<option value=g>Green</select><button id=go>Search</button>',
      );
      const shadow = app(
        `root.attachShadow({ mode: 'closed' }).innerHTML = '<ul><li><b>caf\xe9</b></ul>'`,
        '<meta charset=latin1>',
      );
      const routed = app(
        `(onhashchange = () => (root.innerHTML = { '': '<li><b>a</b></li><a href="#/2">Next</a>', '#/2': '<li><b>b</b></li>' }[location.hash]))()`,
      );
      const steps = `[{ click: .banner, optional: true }, { fill: { '#q': '{{ word }}', '#kind': Green } }, { click: 'button:contains(Search)' }, { waitFor: li }]`;
      expect(
        await runAll({
          late: contract(
            await at({
              '/': app(`add('a'); setTimeout(() => (add('b'), setTimeout(load, 900, '/c')), 900)`),
              '/c': ['c'],
            }),
          ),
          ignored: contract(
            await at({ '/': app(`add('a'); load('/me'); load('/poll')`), '/poll': () => {} }),
            '{ ignore: [/me, /poll] }',
          ),
          scrolled: contract(await at({ '/': scrolling }), '{ steps: [{ scroll: end }] }'),
          unscrolled: contract(await at({ '/': scrolling })),
          more: contract(await at({ '/': more }), 'true', `${LIST}next: { click: 'button:contains(Load more)' }`),
          limited: contract(await at({ '/': more }), 'true', `${LIST}next: { click: '#more', max: 2 }`),
          search: contract(await at({ '/': search }), `{ steps: ${steps} }`, `${LIST}vars: { word: tea }`),
          routed: contract(await at({ '/': routed }), 'true', `${LIST}next: a`),
          shadow: contract(await at({ '/': shadow })),
        }),
      ).toEqual({
        late: ids('a', 'b', 'c'),
        ignored: ids('a'),
        scrolled: ids('a', 'b', 'c'),
        unscrolled: expect.stringMatching(/^more-on-scroll/),
        more: ids('a', 'b', 'c'),
        limited: 'step-failed: next.click: "#more" is still there after 1 click. Raise "max", or set "stop: true".',
        search: ids('tea', 'g'),
        routed: ids('a', 'b'),
        shadow: ids('café'),
      });
    });

    test('a page that fails or misbehaves ends in a finding, even if its contract passes', async () => {
      const other = await routes({});
      const file = (_: unknown, response: ServerResponse) => (
        response.setHeader('content-disposition', 'attachment'),
        'x'
      );
      const doing = async (script: string, markup = '', browser = 'true', rest = LIST) =>
        contract(
          `${(await routes({ '/': app(`add('a'); ${script}`, markup), '/down?key=1': 503, '/file': file })).url}/`,
          browser,
          rest,
        );
      expect(
        await runAll({
          data: await doing(`load('/down?key=1')`),
          notJson: await doing(`load('/')`),
          dialog: await doing('alert(1)'),
          window: await doing(`open('/other')`),
          download: await doing(`onload = () => (location = '/file')`),
          leaves: await doing(`location = '${other.url}/'`),
          virtual: await doing(
            `add('b', 'c'); more.onclick = () => (list.firstChild.remove(), add('d'))`,
            '<button id=more>Next</button>',
            'true',
            `${LIST}next: { click: button }`,
          ),
        }),
      ).toEqual({
        data: expect.stringMatching(/^data-request-failed: .* http:\S+\/down failed \(HTTP 503\)/),
        notJson: expect.stringMatching(/^data-request-failed: .*its answer is no JSON/),
        dialog: expect.stringMatching(/^browser-interrupted: The page opened a dialog/),
        window: expect.stringMatching(/^browser-interrupted: The page opened another window/),
        download: expect.stringMatching(/^browser-interrupted: .* a file to download/),
        leaves: expect.stringContaining(`browser-interrupted: The page left for another origin, ${other.url}.`),
        virtual: expect.stringMatching(/^step-failed: next.click: the page took records away/),
      });
      expect(other.requests).toEqual([]);
    });

    test('a list that is still loading, or whose script threw, does not pass with missing records', async () => {
      const other = await routes({
        '/advert.js': 'setTimeout(() => null.x); Promise.reject(new Error()); console.error(new Error()); null.x',
        '/bundle.js': `list.innerHTML += '<li><b>b</b></li>'; setTimeout(() => null.x)`,
      });
      const worker = `setTimeout(() => fetch('/b').then((r) => r.json()).then((ids) => postMessage(ids)), 20000)`;
      const doing = async (script: string, { markup = '', browser = 'true', rest = '' } = {}) => {
        const page = app(`const sleep = (ms) => new Promise((r) => setTimeout(r, ms)); add('a'); ${script}`, markup);
        const { url } = await routes({
          '/': page,
          '/data': [{ id: 'b' }, {}],
          '/own.js': 'null.x',
          '/b': ['b'],
          '/accepted': 202,
          '/worker.js': (_, response) => (response.setHeader('content-type', 'text/javascript'), worker),
          '/cut': ({ socket }) => void socket.destroy(),
        });
        return contract(`${url}/`, browser, LIST + rest);
      };
      const throwing = `fetch('/data').then((r) => r.json()).then((all) => all.forEach(({ id }) => add(id.trim())))`;
      const busy = '<p id=note aria-busy=true>Loading</p>';
      const threw = expect.stringMatching(
        /^script-failed: .* uncaught TypeError at http:\S+, line \d.*allow: \[script-failed]/,
      );
      expect(
        await runAll({
          chained: await doing(`sleep(1200).then(() => sleep(9000)).then(() => sleep(50000)).then(() => load('/b'))`),
          polling: await doing(`let n = 0; setInterval(() => ++n === 100 && add('b'), 250)`),
          frames: await doing(
            `const end = Date.now() + 30000; (function wait() { Date.now() > end ? add('b') : requestAnimationFrame(wait) })()`,
          ),
          poll: await doing(`setInterval(() => fetch('/b'), 400); setTimeout(add, 100000, 'b')`),
          lateFailure: await doing(`setTimeout(load, 20000, '/gone')`),
          idle: await doing(
            `setTimeout(() => (alert(1), location.reload(), fetch('${other.url}/beat', { method: 'POST' }), (list.innerHTML = '')), 30000);
            setTimeout(add, 900000, 'b')`,
          ),
          worker: await doing(`new Worker('/worker.js').onmessage = ({ data }) => add(...data)`),
          computing: await doing(
            `new Worker(URL.createObjectURL(new Blob(['for (const end = Date.now() + 2000; Date.now() < end; ); postMessage(0)']))).onmessage = () => add('b')`,
          ),
          logged: await doing(`${throwing}.catch(console.error)`),
          loggedText: await doing(`${throwing}.catch(({ message }) => console.warn('No list: ' + message))`),
          bundle: await doing('', { markup: `<script defer src=${other.url}/bundle.js></script>` }),
          accepted: await doing(`load('/accepted')`),
          busy: await doing(`setTimeout(() => (add('b'), (note.hidden = true)), 2000)`, { markup: busy }),
          busyAllowed: await doing('', { markup: busy, rest: 'allow: [page-busy]' }),
          rejected: await doing(throwing),
          thrown: await doing('setTimeout(() => null.x)', { markup: busy }),
          allowed: await doing(throwing, { rest: 'allow: [script-failed]' }),
          harmless: await doing(
            `new Audio('/a.mp3').play(); new FontFace('f', 'url(/f.woff)').load(); fetch('/cut'); fetch('/me').then((r) => r.json());
            console.error('Warning: this is deprecated');
            const late = Promise.reject(new Error()); setTimeout(() => late.catch(() => {}), 100)`,
            {
              markup: `<script src=${other.url}/advert.js></script><script src=/own.js></script>`,
              browser: '{ ignore: [/own.js, /cut, /me] }',
            },
          ),
        }),
      ).toEqual({
        chained: ids('a', 'b'),
        polling: ids('a', 'b'),
        frames: ids('a', 'b'),
        poll: ids('a', 'b'),
        lateFailure: expect.stringMatching(/^data-request-failed: .*gone failed \(HTTP 404/),
        idle: ids('a'),
        worker: ids('a', 'b'),
        computing: ids('a', 'b'),
        logged: expect.stringMatching(/^script-failed: .* caught and logged the TypeError at http:\S+, line 4/),
        loggedText: expect.stringMatching(/^script-failed: .* caught and logged the error/),
        bundle: expect.stringContaining(`uncaught error at ${other.url}/bundle.js, line 1`),
        accepted: expect.stringMatching(/^data-request-failed: .*its answer is no JSON/),
        busy: ids('a', 'b'),
        busyAllowed: ids('a'),
        rejected: threw,
        thrown: threw,
        allowed: ids('a', 'b'),
        harmless: ids('a'),
      });
    });

    test('a session timeout that the clock jump fires neither shortens nor replaces the result', async () => {
      const sites: Awaited<ReturnType<typeof routes>>[] = [];
      const doing = async (script: string, rest = '') => {
        const page = app(
          `add('a'); const show = (html) => (document.body.innerHTML = html); ${script}`,
          '<button id=go>Go</button>',
        );
        sites.push(await routes({ '/': page, '/expired': 401, '/list?p=1': ['b'], '/list?p=2': 500 }));
        return contract(`${sites.at(-1)!.url}/`, 'true', LIST + rest);
      };
      const signOut = `setTimeout(() => (fetch('/expired'), show('Signed out')), 60000);`;
      const paging = (clear: string) =>
        `const rest = ['b', 'c']; go.onclick = () => { ${clear} add(rest.shift()); go.disabled = !rest[0] };`;
      const next = 'next: { click: button }';
      const notice = `setTimeout(show, 60000, '<li><b>Signed out</b><li><b>Log in</b>')`;
      expect(
        await runAll({
          more: await doing(paging('') + signOut, next),
          turned: await doing(paging(`list.innerHTML = ''; if (!rest[1]) ${signOut}`), next),
          lateThenOut: await doing(`setTimeout(add, 20000, 'b'); ${signOut}`),
          session: await doing(
            `if (localStorage.token && document.cookie) add('kept'); localStorage.token = document.cookie = 'a=1';
            setTimeout(() => { localStorage.clear(); document.cookie = 'a=; max-age=0'; fetch('/logout'); show('') }, 60000)`,
          ),
          ended: await doing(
            `const end = () => show('<li><b>Signed out</b>');
            localStorage.ended ? end() : setTimeout(() => ((localStorage.ended = 1), show('')), 60000)`,
          ),
          notice: await doing(notice),
          noticeRuledOut: await doing(notice, 'require: [select: button]'),
          refused: await doing(`setTimeout(fetch, 60000, '/expired')`),
          logged: await doing(`setTimeout(() => console.error(new Error()), 60000)`),
          lateFailure: await doing(
            `load('/list?p=1'); setTimeout(() => fetch('/list?p=2').then(() => show('Sorry')), 20000)`,
          ),
        }),
      ).toEqual({
        more: ids('a', 'b', 'c'),
        turned: ids('a', 'b', 'c'),
        lateThenOut: ids('a', 'b'),
        session: ids('a', 'kept'),
        ended: expect.stringMatching(/^browser-interrupted: When its clock was run ahead/),
        notice: expect.stringMatching(/^page-unsettled: When its clock was run ahead/),
        noticeRuledOut: ids('a'),
        refused: expect.stringMatching(/^data-request-failed: .*clock was run ahead.*"ignore: \[http:\S+\/expired]"/),
        logged: expect.stringMatching(/^script-failed: .*clock was run ahead/),
        lateFailure: expect.stringMatching(/^data-request-failed: .*HTTP 500.*may be for more of the content\.$/),
      });
      expect(sites.flatMap(({ requests }) => requests.map(({ url }) => url))).not.toContain('/logout');
    });

    test('content that starts after the timeout is read, and content that never stops gets advice that fits', async () => {
      const doing = async (script: string) => contract(`${(await routes({ '/': app(script) })).url}/`);
      const contracts = {
        late: await doing(`setTimeout(add, 70000, 'a')`),
        empty: await doing(''),
        carousel: await doing(`let n = 0; setInterval(() => ((list.innerHTML = ''), add(n++)), 2000)`),
      };
      expect(await runAll(contracts, ['--timeout', '20'])).toEqual({
        late: ids('a'),
        empty: expect.stringMatching(/^application-shell: .*see in a browser what the page waits for/),
        carousel: expect.stringMatching(/^page-unsettled: What the contract reads kept changing/),
      });
    });

    test('a button that replaces the records turns pages, which are recorded', async () => {
      const { url } = await routes({
        '/': app(
          `const rest = [['b', 'c'], ['d']]; setTimeout(add, 8000, 'a2'); add('a');
          document.head.appendChild(document.createElement('style')).sheet.insertRule('b { color: red }');
          next.onclick = () => { next.disabled = true; setTimeout(() => { list.innerHTML = ''; add(...rest.shift()); next.disabled = !rest[0] }, rest[1] ? 50 : 9000) }`,
          '<button id=next>Next</button>',
        ),
      });
      const folder = workspace({ 'a.extract.yaml': contract(`${url}/`, 'true', `${LIST}next: { click: button }`) });
      const command = (...args: string[]) =>
        htmlContract(folder.root, args, '', { PATH: args[0] === 'add' ? process.env.PATH : '' });
      expect(await command('add', 'a.extract.yaml', '--name', 'list')).toMatchObject({ code: 0 });
      expect(JSON.parse(folder.read('a/list.a.expected.json')).fields).toEqual(ids('a', 'a2', 'b', 'c', 'd'));
      expect(readdirSync(folder.path('a/list.html.pages'))).toEqual(['index.json', 'page-2.html', 'page-3.html']);
      expect(folder.read('a/list.html')).toContain('<style>b { color: red; }</style></head>');
      expect(await command('test')).toMatchObject({ code: 0 });
      rmSync(folder.path('a/list.html.pages'), { recursive: true });
      expect((await command('check', 'a.extract.yaml', 'a/list.html', '--json')).stdout).toContain('not-followed');
    });

    test('logs in, pages and follows through a proxy, with headers and cookies kept to their origin and job', async () => {
      const other = await routes({ '/b': ['b'] });
      const link = (id: string) => `list.insertAdjacentHTML('beforeend', '<li><b>${id}</b><a href=/detail>More</a>');`;
      const shop = await routes({
        '/login': app(
          `go.onclick = () => fetch('/session', { method: 'POST', body: pw.value }).then(() => { localStorage.who = 'ann'; root.innerHTML = '<h1>Welcome</h1>' })`,
          '<input id=pw><button id=go>Go</button>',
        ),
        '/session': async (request, response) =>
          (await text(request)) === 'hunter2-hunter2'
            ? (response.setHeader('set-cookie', 'sid=in; HttpOnly'), {})
            : 403,
        '/': app(
          `fetch('/who').then((r) => r.json()).then(([id]) => { ${link(`' + id + '`)} root.insertAdjacentHTML('afterend', '<a class=next href=/2>Next</a>') })`,
        ),
        '/who': ({ headers }) => [`${headers.cookie} ${String(headers['x-key'])}`],
        '/2': app(`fetch('${other.url}/b').then(() => { ${link(`' + localStorage.who + '`)} })`),
        '/detail': ({ headers }) => `<h1>${headers.cookie}</h1>`,
        '/plain-login': (_, response) => (response.setHeader('set-cookie', 'sid=plain; HttpOnly'), '<h1>Welcome</h1>'),
        '/links': '<a href=/guest>Guest</a>',
        '/guest': app(`load('/who')`),
      });
      // The shop's server also acts as the proxy. Nothing listens at this URL, so only proxied requests succeed.
      const url = 'http://127.0.0.1:81';
      const outcomes = await runAll(
        {
          login: contract(
            `${url}/login`,
            `{ steps: [{ fill: { '#pw': '\${PW}' } }, { click: '#go' }] }`,
            'require: [heading: Welcome]',
          ),
          detail: 'version: 1\nfields: { cookie: h1 }',
          member: contract(
            `${url}/`,
            'true, before: login.extract.yaml, headers: { X-Key: k }',
            'next: a.next\nfields:\n  ids: { each: li, key: id, fields: { id: b, link: { select: a, attr: href, type: url }, detail: { follow: link, contract: detail.extract.yaml } } }',
          ),
          plainLogin: `version: 1\nurl: ${url}/plain-login\nrequire: [heading: Welcome]`,
          drawnDetail: `version: 1\nrequest: { browser: true }\n${LIST}`,
          plain: contract(
            `${url}/links`,
            'false, before: plainLogin.extract.yaml',
            'fields: { link: { select: a, attr: href, type: url }, detail: { follow: link, contract: drawnDetail.extract.yaml } }',
          ),
          guest: contract(`${url}/guest`),
        },
        ['--env', 'PW'],
        { PW: 'hunter2-hunter2', http_proxy: shop.url, no_proxy: other.host },
      );
      const detail = { cookie: 'sid=in' };
      expect(outcomes).toMatchObject({
        member: {
          ids: [
            { id: 'sid=in k', detail },
            { id: 'ann', detail },
          ],
        },
        plain: { detail: ids('sid=plain undefined') },
        guest: ids('undefined undefined'),
      });
      expect(other.requests.map(({ headers }) => [headers['x-key'], headers.cookie])).toEqual([[undefined, undefined]]);
    });

    test('the server offers a browser for a shell, and saves the drawn page with the key in its contract', async () => {
      const { url } = await routes({ '/list': app(`add('a')`) });
      const folder = workspace({ 'a.extract.yaml': `version: 1\n${LIST}` });
      const server = await connect(folder.root);
      onTestFinished(() => server.stop());
      const params = { url: `${url}/list`, contract: server.uri('a.extract.yaml'), runner: 'node' };
      expect(await server.request('htmlContract/prepareDownload', params)).toMatchObject({ isShell: true, files: [] });
      const { id } = await server.request('htmlContract/prepareDownload', { ...params, browser: true });
      await server.request('htmlContract/applyPendingWrite', { id });
      expect(folder.read('a.extract.yaml')).toMatch(/request:\s+(?:\{ )?browser: true/);
      expect(JSON.parse(folder.read('a/list.a.expected.json')).fields).toEqual(ids('a'));
    });

    test.runIf(process.platform === 'linux')(
      'no browser or profile is left by a page that hangs, by a signal, or for long by a kill',
      async () => {
        let onAsked = () => {};
        const { url } = await routes({
          '/': app('for (;;);'),
          '/waits': app(`load('/never')`),
          '/never': () => onAsked(),
        });
        const folder = workspace({ 'a.extract.yaml': contract(`${url}/`) });
        const TMPDIR = folder.path('t');
        mkdirSync(TMPDIR);
        const args = ['check', 'a.extract.yaml', '--retries', '0'];
        const waiting = async () => {
          const child = spawn(process.execPath, [COMMAND, ...args, `${url}/waits`], {
            cwd: folder.root,
            env: { ...process.env, TMPDIR },
          });
          await new Promise<void>((resolve) => (onAsked = resolve));
          return child;
        };
        (await waiting()).kill('SIGKILL');
        await expect.poll(() => processesIn(TMPDIR), { timeout: 30_000 }).toEqual([]);
        expect(readdirSync(TMPDIR)).toHaveLength(1);
        const hung = await htmlContract(folder.root, [...args, '--timeout', '4'], '', { TMPDIR });
        expect(hung.stdout).toContain('The page hangs');
        const child = await waiting();
        expect(processesIn(TMPDIR)).not.toEqual([]);
        child.kill('SIGTERM');
        expect(await once(child, 'exit')).toEqual([null, 'SIGTERM']);
        await expect.poll(() => processesIn(TMPDIR)).toEqual([]);
        expect(readdirSync(TMPDIR)).toEqual([]);
      },
    );
  },
);

test('only a runtime for a contract that needs the driver has it, and a missing browser is named', async () => {
  const { url } = await routes({});
  const folder = workspace({ 'drawn/a.extract.yaml': contract(url), 'plain/a.extract.yaml': contract(url, 'false') });
  const messageUnder = async (name: string) => {
    await htmlContract(folder.root, ['export', 'runtime', `${name}/a.extract.yaml`]);
    const env = { HTML_CONTRACT_BROWSER: folder.path('none') };
    return (
      await run(process.execPath, [`${name}/html-contract.cjs`, 'check', 'drawn/a.extract.yaml'], folder.root, '', env)
    ).stdout;
  };
  expect(await messageUnder('drawn')).toContain('HTML_CONTRACT_BROWSER names no program.');
  expect(await messageUnder('plain')).toContain('Export it again');
  expect(folder.read('plain/html-contract.cjs') === readFileSync(COMMAND, 'utf8')).toBe(true);
});
