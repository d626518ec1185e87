// Tests `url`, `request` and `next`: which values are valid, and which requests they produce.
import { describe, expect, test } from 'vitest';
import { analyse } from '../../../core/analyse';
import { parseContract } from '../../../core/contract/contract';
import { baseAddress, jobAddress } from '../../../core/requests/address';
import { firstRequests } from '../../../core/requests/first';
import { linkHeaderNext, nextRequest } from '../../../core/requests/next';
import { requestKey } from '../../../core/requests/request';
import { Variables } from '../../../job/secrets/variables';

const now = '2026-03-04T09:00:00Z';
const SITE = 'https://example.org';
const contractOf = (keys: string) => parseContract(`version: 1\n${keys}`);
const variables = new Variables({ KEY: 'k/1 {{ 2 }}' });
const context = { now, fill: variables.fill.bind(variables) };
const first = (keys: string) => firstRequests(contractOf(keys), context);
const withValue = (value: unknown, keys: string) => first(`vars: { v: ${JSON.stringify(value)} }\n${keys}`);
const urlsOf = (value: unknown, url: string) => withValue(value, `url: ${JSON.stringify(url)}`).map((each) => each.url);

describe('an address', () => {
  test.each([
    [
      'Mill & Quay/é?#',
      `${SITE}/{{ v }}?q={{ v }}`,
      [`${SITE}/Mill%20%26%20Quay%2F%C3%A9%3F%23?q=Mill%20%26%20Quay%2F%C3%A9%3F%23`],
    ],
    ['..', `${SITE}/a{{ v }}b?up={{ v }}`, [`${SITE}/a..b?up=..`]],
    [-7, `${SITE}/{{ addDays(today, v) }}`, [`${SITE}/2026-02-25`]],
    [`${SITE}/a?b=c`, '{{ v }}', [`${SITE}/a?b=c`]],
    [[1, 2, 1], '{{ v.map((n) => `https://example.org/${n}`) }}', [`${SITE}/1`, `${SITE}/2`]],
    ['${KEY}', `${SITE}/\${KEY}/{{ v }}`, [`${SITE}/k%2F1%20%7B%7B%202%20%7D%7D/%24%7BKEY%7D`]],
    [`${SITE}/\${KEY}`, '{{ v }}', [`${SITE}/\${KEY}`]],
  ])('%j in %s', (value, url, expected) => expect(urlsOf(value, url)).toEqual(expected));

  test.each([
    ['..', `${SITE}/a/{{ v }}/b`, 'into the path'],
    ['.', `${SITE}/a/.{{ v }}`, 'into the path'],
    ['', `${SITE}/a/..{{ v }}`, 'into the path'],
    ['../b', `${SITE}/a/{{ v }}`, 'into the path'],
    [null, `${SITE}/{{ v }}`, 'url: The expression "v" gives null'],
    [{}, `${SITE}/{{ v }}`, 'gives an object'],
    [{}, `${SITE}/{{ v.a }}`, 'gives undefined'],
    ['file:///a', '{{ v }}', 'Expected an http or https address'],
    [[], '{{ v }}', 'no address'],
  ])('%j in %s fails', (value, url, message) => expect(() => urlsOf(value, url)).toThrow(message));

  test("a job's address has its variables, but not its date", () => {
    const { config } = contractOf(`vars: { v: a }\nurl: ${SITE}/{{ v }}/{{ today }}`);
    expect(baseAddress(config, now)).toBe(`${SITE}/a/2026-03-04`);
    expect(decodeURI(jobAddress(config)!)).toBe(`${SITE}/a/{{ today }}`);
  });
});

describe('headers and bodies', () => {
  const sent = (value: unknown, request: string) => withValue(value, `url: ${SITE}/\nrequest: ${request}`)[0]!;

  test('in JSON, one whole expression keeps its type', () => {
    const json = "{ a: '{{ v }}', b: ['{{ v.n }}', 'n={{ v.n }}', '{{ null }}'], c: '${KEY}', d: 1.5 }";
    expect(sent({ n: 2, s: '${KEY}' }, `{ json: ${json} }`)).toMatchObject({
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"a":{"n":2,"s":"${KEY}"},"b":[2,"n=2",null],"c":"k/1 {{ 2 }}","d":1.5}',
    });
  });

  test('in a form, a list repeats its name', () => {
    expect(sent(['a b', 2], "{ form: { x: '{{ v }}' } }").body).toBe('x=a+b&x=2');
  });

  test('a line break in a header fails', () => {
    expect(sent('a', "{ headers: { X-A: '{{ v }}!' } }").headers).toEqual({ 'x-a': 'a!' });
    expect(() => sent('a\r\nb: c', "{ headers: { X-A: '{{ v }}' } }")).toThrow(
      'request.headers.X-A: The header would hold a line break',
    );
  });

  test('a key does not depend on a password', () => {
    const keyOf = (json: string) =>
      requestKey(firstRequests(contractOf(`url: ${SITE}/\nrequest: { json: ${json} }`), { now })[0]!);
    expect(keyOf('{ a: 1, user: { password: one } }')).toBe(keyOf('{ a: 1, user: { password: two } }'));
    expect(keyOf('{ a: 1 }')).not.toBe(keyOf('{ a: 2 }'));
  });
});

describe('next', () => {
  const after = (keys: string, fields = {}) =>
    nextRequest(contractOf(keys).config, context, { url: `${SITE}/list/?q=a+b&page=1`, pageNumber: 2, fields });

  test.each([
    ['?page={{ page + 1 }}', `${SITE}/list/?q=a+b&page=3`],
    ['page/{{ page + 1 }}/', `${SITE}/list/page/3/`],
    ['/list?from={{ page * 20 }}', `${SITE}/list?from=40`],
    ['?page={{ page < 2 ? page + 1 : null }}', undefined],
  ])('%s', (url, expected) => expect(after(`next: { url: '${url}' }`)?.url).toBe(expected));

  test('an empty value cannot make a host of a path', () => {
    expect(() => after("vars: { v: '' }\nnext: { url: '/{{ v }}/other.example/{{ page }}' }")).toThrow('the host');
  });

  test('a JSON body is sent again with its cursor, until that is null', () => {
    const keys = `request: { json: { query: Q, variables: { size: 2 } } }
next: { request: { json: { variables: { token: '{{ top.end }}' } } } }
fields: { end: { select: i, optional: true } }`;
    expect(after(keys, { end: 'c2' })?.body).toBe('{"query":"Q","variables":{"size":2,"token":"c2"}}');
    expect(after(keys, { end: null })).toBeUndefined();
  });

  test('a form is sent again with its number', () => {
    const keys = "request: { form: { q: a, p: '1' } }\nnext: { request: { form: { p: '{{ page + 1 }}' } } }";
    expect(after(keys)?.body).toBe('q=a&p=3');
  });

  test.each([
    ['</a?x=1,2>; rel="prev", </b>; title="a, b"; rel="last NEXT"', `${SITE}/b`],
    ['</a>; rel=prev', undefined],
    ['</a>; rel=next; anchor="#part"', undefined],
  ])('the Link header %s', (value, expected) => expect(linkHeaderNext(value, `${SITE}/`)).toBe(expected));

  test.each([
    ['link[rel=next]', '<feed><link rel="next" href="/b"/></feed>'],
    ['more', '<feed><more>/b</more></feed>'],
  ])('in XML, %s is a link', (selector, xml) => {
    const contract = contractOf(`input: { format: xml }\nnext: '${selector}'`);
    expect(analyse(xml, contract, { now, url: SITE }).links.next?.address).toBe(`${SITE}/b`);
  });

  test('a malformed Link header fails', () => {
    expect(() => linkHeaderNext('/b; rel=next', `${SITE}/`)).toThrow('malformed');
  });
});

test.each([
  ["url: 'https://{{ today }}.example.org/'", 'cannot choose its host'],
  ["url: 'https://example.org{{ today }}'", 'cannot choose its host'],
  ["url: '{{ today }}/a'", 'cannot choose its host'],
  ["next: { url: '//{{ page }}' }", 'cannot choose its host'],
  ['url: /a', 'is not an absolute URL'],
  ['url: []', 'url cannot be empty'],
  [`url: ${SITE}/{{ 1 + }}`, 'not valid JavaScript'],
  [`url: ${SITE}/{{ page }}`, '"page" is not a name'],
  [`url: [${SITE}/1, ${SITE}/2]\nfields: { a: h1 }`, 'use "jobs"'],
  ['url: {{ address }}', "Write '{{ address }}'."],
  ['request: { json: { a: {{ today }}, b: 1 } }', "Write '{{ today }}'."],
  ['next: { url: /a?page={{ page + 1 }}&b=2 }', "Write '/a?page={{ page + 1 }}&b=2'."],
  ['request:\n  headers:\n    X: {{ today }} at noon # why', "Write '{{ today }} at noon'."],
  ['request: { form: { a: b }, json: {} }', '"form" and "json" each say'],
  ['request: { form: { a: b }, submit: {} }', 'Put the values in "with"'],
  ["next: { url: '?p={{ page }}', header: link }", 'two ways to the next page'],
  ["next: { url: '?p={{ page }}', select: a }", '"select" reads a link'],
  ["next: { url: '?p=2' }", 'the same page each time'],
  ["next: { url: '?p={{ top.curser }}' }\nfields: { cursor: i }", 'Did you mean "cursor"?'],
  ['next: { submit: {} }', '"submit" needs "select"'],
  ["request: { json: {} }\nnext: { request: { form: { p: '{{ page }}' } } }", 'under "json"'],
])('%j is refused', (keys, message) => expect(() => contractOf(keys)).toThrow(message));
