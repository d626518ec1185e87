// Tests log-ins, forms and a custom `fetch` against a real server: what the server receives, and what must never be
// sent.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { checkUrl, loadContract } from '../../library/library';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';

const ITEMS = 'fields: { items: { each: li, fields: { name: b } } }';
const LOG_IN = (action = '') =>
  `<h1>Welcome</h1><form method=post action="${action}"><input name=user><input type=password name=word></form>`;
const list = (...names: unknown[]) => `<ul>${names.map((name) => `<li><b>${String(name)}</b>`).join('')}</ul>`;

const answering = (answer: (request: IncomingMessage, body: string, response: ServerResponse) => string) =>
  site(async (request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(answer(request, await text(request), response));
  });

async function checked(url: string, contract: string, before = '', options = {}) {
  const { path } = workspace({
    'a.extract.yaml': `version: 1\nurl: '${url}'\n${contract}`,
    'before.yaml': `version: 1\n${before}`,
  });
  return checkUrl<any>(loadContract(path('a.extract.yaml')), { retries: 0, ...options });
}

test('after a log-in a page is downloaded anew, without the password that was written out and the new cookie', async () => {
  const { url } = await answering((request, body, response) => {
    if (body === 'user=ann&word=plum-tree-48151623') {
      response.setHeader('set-cookie', 'session=c4f3b4b3c4f3b4b3');
      return '<h1>Hello</h1>';
    }
    return request.headers.cookie ? list('one', 'plum-tree-48151623', 'c4f3b4b3c4f3b4b3') : LOG_IN();
  });
  const before = `url: ${url}\nrequest: { submit: { with: { user: ann, word: plum-tree-48151623 } } }\nrequire: [{ heading: Hello }]`;
  const { status, fields } = await checked(url, `request: { before: before.yaml }\n${ITEMS}`, before);
  expect([status, fields?.items]).toEqual([
    'ok',
    [{ name: 'one' }, { name: 'REDACTED_word_' }, { name: 'REDACTED_session_' }],
  ]);
});

test('a secret field is sent, and hidden where a page repeats it', async () => {
  const { url, requests } = await answering(({ url: path, headers }) =>
    path === '/token' ? '<p>Here is <i>a1b2c3d4e5f6g7</i></p>' : list(headers['x-token']),
  );
  const before = `url: ${url}/token\nfields: { token: { select: i, secret: true } }`;
  const result = await checked(
    url,
    `request: { before: before.yaml, headers: { X-Token: '{{ token }}' } }\n${ITEMS}`,
    before,
  );
  expect(requests[1]!.headers['x-token']).toBe('a1b2c3d4e5f6g7');
  expect(result.fields.items).toEqual([{ name: 'REDACTED_token_' }]);
});

test('a variable in a header is no secret', async () => {
  const { url } = await answering(({ headers }) => list(headers['x-town']));
  const { fields } = await checked(
    url,
    `vars: { town: Amsterdam }\nrequest: { headers: { X-Town: '{{ town }}' } }\n${ITEMS}`,
  );
  expect(fields.items).toEqual([{ name: 'Amsterdam' }]);
});

test('text of a page that spells a variable is sent as it is', async () => {
  const bodies: string[] = [];
  const { url } = await answering((request, body) => {
    if (request.method === 'POST') return (bodies.push(body), list('one'));
    return '<i>${KEY}</i><form method=post><input type=hidden name=a value="${KEY}"><input name=b><input name=c></form>';
  });
  const request = "request: { before: before.yaml, submit: { with: { b: '{{ said }}', c: '${KEY}' } } }";
  await checked(url, `${request}\n${ITEMS}`, `url: ${url}\nfields: { said: i }`, { env: { KEY: 'k9k9k9' } });
  expect(bodies).toEqual(['a=%24%7BKEY%7D&b=%24%7BKEY%7D&c=k9k9k9']);
});

test.each(['action', 'redirect'])('a password goes to the origin of its %s only if "origins" has it', async (via) => {
  const other = await answering(({ method }) => (method === 'POST' ? list('in') : LOG_IN()));
  const { url } = await site(via === 'action' ? serve(LOG_IN(other.url)) : serve('', 302, { location: other.url }));
  const contract = `request: { submit: { with: { word: plum } } }\n${ITEMS}`;
  const refused = await checked(url, contract);
  expect([refused.status, refused.findings[0]!.code]).toEqual(['contract-failed', 'other-origin']);
  expect(other.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  expect((await checked(url, `origins: ${other.url}\n${contract}`)).fields.items).toEqual([{ name: 'in' }]);
});

test("a URL from another page must match `origins`, and the user's headers go only to the job's site", async () => {
  const other = await site(serve(list('one')));
  const lookUp = await site(serve(`<a href="${other.url}/list">List</a>`));
  const before = `url: ${lookUp.url}\nfields: { link: { select: a, attr: href, type: url } }`;
  const contract = `request: { before: before.yaml }\n${ITEMS}`;
  expect((await checked('{{ link }}', contract, before)).findings[0]!.code).toBe('other-origin');
  expect(other.requests).toEqual([]);
  const headers = { authorization: 'Bearer t0k3n' };
  expect((await checked('{{ link }}', `origins: ${other.url}\n${contract}`, before, { headers })).status).toBe('ok');
  expect([lookUp, other].map(({ requests }) => requests.at(-1)!.headers.authorization)).toEqual([
    undefined,
    'Bearer t0k3n',
  ]);
});

test('a JSON POST is paged by its cursor', async () => {
  const { url } = await answering(({ headers }, body) => {
    const { after = 0, size } = JSON.parse(body);
    const end = after < 4 ? after + size : null;
    return JSON.stringify({ end, items: [{ name: `${after} ${headers['content-type']} ${headers.from}` }] });
  });
  const { fields, findings } = await checked(
    url,
    `input: { format: json }
request: { json: { size: 2 }, headers: { From: me } }
next: { request: { json: { after: '{{ top.end }}' } } }
fields:
  end: { json: $.end, type: integer, optional: true }
  items: { json: '$.items[*]', fields: { name: $.name } }`,
  );
  expect(findings).toEqual([]);
  expect(fields.items).toEqual([0, 2, 4].map((after) => ({ name: `${after} application/json me` })));
});

test('equal postbacks are each sent', async () => {
  let page = 0;
  const { url } = await answering(
    () => `${list(++page)}<form method=post>${page < 3 ? '<button>Next</button>' : ''}</form>`,
  );
  const { fields } = await checked(url, `next: { select: button, submit: {} }\n${ITEMS}`);
  expect(fields.items).toEqual([{ name: '1' }, { name: '2' }, { name: '3' }]);
});

test("the caller's fetch makes every request, under the same redirects, cookies and limits", async () => {
  const { url, requests } = await site((request, response) =>
    (request.url === '/'
      ? serve('', 302, { location: '/list', 'set-cookie': ['a=1', 'b=2'] })
      : serve(list(request.headers.cookie)))(request, response),
  );
  const own: typeof fetch = (address, init) =>
    fetch(address, { ...init, headers: { ...(init!.headers as object), via: 'own' } });
  expect((await checked(url, ITEMS, '', { fetch: own })).fields.items).toEqual([{ name: 'a=1; b=2' }]);
  expect(requests.map(({ headers }) => headers.via)).toEqual(['own', 'own']);
  expect((await checked(url, 'input: { maxBytes: 5 }', '', { fetch: own })).status).toBe('invalid-input');
  const failed = await checked(url, ITEMS, '', { fetch: () => Promise.reject(new TypeError(`No ${url}`)) });
  expect([failed.retryable, failed.findings[0]!.message]).toEqual([
    true,
    'The download failed: a network error (TypeError from "fetch").',
  ]);
});
