// What happens when a page repeats a secret, a part of one, or something that only looks like one.
import { expect, test } from 'vitest';
import { checkUrl, parseContract } from '../../library/library';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { everythingIn } from './jobs';
import { codesOf, project } from './samples';

const TOKEN = 'sk_live_AbC123xyz789QQ';
const BASIC = btoa(`bob:${TOKEN}`);
const SENDS_T = "request: { headers: { X-Key: '${T}' } }\n";
const contractOf = (rest = '') => parseContract(`version: 1\n${rest}`);

async function echo(body, { yaml = SENDS_T, T = '', headers = {}, sets = {}, address = (url: string) => url }) {
  const { url } = await site(serve(body, 200, sets));
  return checkUrl(address(url), contractOf(`${T ? yaml : ''}fields: { title: h1 }`), { env: { T }, headers });
}

test.each([
  ["a bearer's token", TOKEN, 'T', { T: `Bearer ${TOKEN}` }],
  ["one cookie's value", 'abcdef', 'sid', { T: 'sid=abcdef; lang=en' }],
  ['a short value', 'x7Qp2', 'T', { T: 'x7Qp2' }],
  ['a PIN', '4711', 'T', { T: '4711' }],
  ["a token's random part", 'AbC123xyz789QQ', 'T', { T: TOKEN }],
  ['the start of a key', 'zq81Hk29PvLm40Xy', 'T', { T: 'zq81Hk29PvLm40XyT7bw' }],
  ['the end of a key', 'Hk29PvLm40XyT7bw', 'T', { T: 'zq81Hk29PvLm40XyT7bw' }],
  ['a long key, cut short', 'zq81Hk29PvLm4', 'T', { T: 'zq81Hk29PvLm40XyT7bwA5sD6fG7hJ8kL9zX0cV1' }],
  ['the middle of a key', '40XyT7bwA5sD', 'T', { T: 'zq81Hk29PvLm40XyT7bwA5sD6fG7hJ8kL9zX0cV1' }],
  ['a key in Base64', btoa('zq81Hk29PvLm40XyT7bw1'), 'T', { T: 'zq81Hk29PvLm40XyT7bw1' }],
  [
    'the password in a Basic header',
    'hunter2',
    'authorization',
    { headers: { Authorization: `Basic ${btoa('bob:hunter2')}` } },
  ],
  ["a header's value", 'swordfish', 'x_own', { headers: { 'X-Own': 'swordfish' } }],
  ['a given cookie', TOKEN, 'id', { headers: { Cookie: `lang=en; id=${TOKEN}` } }],
  ["a URL's password", 'p@ss', 'password', { address: (url) => url.replace('//', '//bob:p%40ss@') }],
  ['its Basic header', BASIC, 'authorization', { address: (url) => url.replace('//', `//bob:${TOKEN}@`) }],
  ['a parameter', TOKEN, 'api_key', { address: (url) => `${url}/?api_key=${TOKEN}` }],
  ["the server's session", TOKEN, 'PHPSESSID', { sets: { 'set-cookie': [`PHPSESSID=${TOKEN}`, 'lang=en'] } }],
])('%s is hidden, and the result says so', async (_, secret, name, options) => {
  const result = await echo(`<h1>Hi</h1><p>bob en ${secret}`, options);
  expect([result.status, result.text, codesOf(result)]).toEqual([
    'ok',
    `Hi\nbob en REDACTED_${name}_`,
    ['secret-hidden'],
  ]);
});

test.each(['a', 'ab', 'abc'])('a key is hidden in the Base64 of %s and itself', async (lead) => {
  const { text } = await echo(`<h1>Hi</h1><p>${btoa(`${lead}${TOKEN}!`)}`, { T: TOKEN });
  expect(text).toMatch(/^Hi\n\w{2,4}REDACTED_T_[\w=]{0,5}$/);
});

const ODD = 'k9/Zx+q=&7 é"Ж';
const utf16 = () => Buffer.from(`\ufeff<h1>Hi</h1><p>${ODD}`, 'utf16le');
const inPage = (spelling: string) => `<h1>Hi</h1><p>${spelling}`;

test.each([
  ['an address', inPage(encodeURIComponent(encodeURIComponent(ODD)))],
  ['a form', inPage(new URLSearchParams({ '': ODD }).toString().slice(1))],
  ['named references', inPage('k9&sol;Zx&plus;q&equals;&amp;amp;7 &eacute;&quot;&ZHcy;')],
  ['numbered references', inPage(Array.from(ODD, (character) => `&#${character.codePointAt(0)};`).join(''))],
  ['JSON', inPage(String.raw`k9\/Zx\u002Bq=\u00267 \u00e9\"\u0416`)],
  ['pieces', inPage(ODD.replace('Zx', 'Z<wbr>x'))],
  ['UTF-16LE', utf16()],
  ['UTF-16BE', utf16().swap16()],
  ['windows-1251', Buffer.from(`<meta charset=windows-1251>${inPage('k9/Zx+q=&7 &#233;"\xc6')}`, 'latin1')],
])('a secret is found when it is written as %s', async (_, body) => {
  expect((await echo(body, { T: ODD, yaml: "request: { form: { a: '${T}' } }\n" })).text).toBe('Hi\nREDACTED_T_');
});

test.each([
  ['a word', 'library', '<h1>The library committee</h1>', 'title: h1'],
  ['a number that is then read', '100', '<h1>100 or 5</h1>', "title: { select: h1, pattern: '\\d+' }"],
  ['a class', 'library', '<h1 class=library>A</h1>', 'title: { select: .library, optional: true }'],
])('%s that equals a secret fails, unless it is allowed', async (_, T, body, field) => {
  const { url } = await site(serve(body));
  const check = (more: string) => checkUrl(url, contractOf(`${more}${SENDS_T}fields: { ${field} }`), { env: { T } });
  const { status, findings } = await check('');
  expect([status, findings[0]]).toMatchObject(['contract-failed', { code: 'secret-in-value', rule: 'fields.title' }]);
  expect(codesOf(await check('allow: [secret-in-value]\n'))).not.toContain('secret-in-value');
});

test.each([
  ['a longer number', '12026015', { T: '202601' }],
  ['a setting beside a session', 'en dark', { T: `sid=${TOKEN}; lang=en; theme=dark` }],
  ["a server's settings", 'Netherlands DE', { sets: { 'set-cookie': ['country=Netherlands', 'country_code=DE'] } }],
  ['a variable that the contract does not use', 'library', { T: 'library', yaml: '' }],
  [
    'a word that the contract spells out',
    'library',
    { T: 'library', yaml: "request: { form: { a: '${T}', b: library } }\n" },
  ],
])('%s stays whole', async (_, title, options) => {
  expect(await echo(`<h1>${title}</h1>`, options)).toMatchObject({ fields: { title }, findings: [] });
});

test('the text of a linked site that never received a secret is not redacted', async () => {
  const other = await site(serve('<p>The library'));
  const { url } = await site(serve(`<a href=${other.url}>on</a>`));
  const result = await checkUrl(url, contractOf(`${SENDS_T}next: a\norigins: ${other.url}`), { env: { T: 'library' } });
  expect([result.text, result.findings]).toEqual(['on\nThe library', []]);
});

test("a redirect's token goes back in links, and reaches no recording, baseline or kept page", async () => {
  const pages = {
    '/': serve('', 302, { location: `/1?token=${TOKEN}` }),
    [`/1?token=${TOKEN}`]: serve(`<p>One <a href="/2?t=${TOKEN}">on</a>`),
    [`/2?t=${TOKEN}`]: serve(`<p>Two ${TOKEN}`),
  };
  const { url } = await site((request, response) => pages[request.url!]!(request, response));
  const { add, check, checkJson, command, root } = project({ 'news.extract.yaml': 'version: 1\nnext: a' });
  const runs = [await checkJson(url, '--baseline', 'b.json'), await add(url), await command('test')];
  pages[`/2?t=${TOKEN}`] = serve(`Denied ${TOKEN}`, 403);
  runs.push(await check(url, '--save-failed', 'failed'));
  const everything = JSON.stringify(runs) + everythingIn(root);
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 3]);
  expect([everything.includes('Denied REDACTED_token_'), everything.includes(TOKEN)]).toEqual([true, false]);
});

test('a secret in a header of the response reaches no message', async () => {
  const result = await echo(Buffer.alloc(99, 1), { T: TOKEN, sets: { 'content-encoding': TOKEN } });
  expect(result.findings[0]!.message).toContain('the body is in "REDACTED_T_"');
});

test('a changed value is also seen under a content type that the caller gives', async () => {
  const { url } = await site(serve('<h1>The library</h1>', 200, { 'content-type': 'text/plain' }));
  const options = { env: { T: 'library' }, contentType: 'text/html' };
  expect(codesOf(await checkUrl(url, contractOf(`${SENDS_T}fields: { title: h1 }`), options))).toEqual([
    'secret-in-value',
  ]);
});

test("in one run, a site's secret is not redacted from another site's pages", async () => {
  const [own, other] = [await site(serve('<h1>Signed in</h1>')), await site(serve('<h1>The library</h1>'))];
  const { root } = project({
    'news.extract.yaml': `version: 1\nurl: ${own.url}\n${SENDS_T}fields: { title: h1 }`,
    'other.extract.yaml': `version: 1\nurl: ${other.url}/library\nfields: { title: h1 }`,
  });
  const { stdout } = await htmlContract(root, ['run', '--state', 'state', '--json', '--env', 'T'], '', {
    T: 'library',
  });
  const expected = { page: `${other.url}/library`, fields: { title: 'The library' }, findings: [] };
  expect(JSON.parse(stdout.split('\n')[1]!)).toMatchObject(expected);
});

test.each([
  ['whole', 4000],
  ['cut short', 70],
])('a cookie of the greatest length is found %s', async (_, length) => {
  const value = 'a1/+'.repeat(1000);
  const { text } = await echo(inPage(encodeURIComponent(value.slice(0, length))), {
    sets: { 'set-cookie': `session=${value}` },
  });
  expect(text).toBe('Hi\nREDACTED_session_');
});
