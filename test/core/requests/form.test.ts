import { describe, expect, test } from 'vitest';
import { analyse } from '../../../core/analyse';
import { parseContract } from '../../../core/contract/contract';
import { formSubmissionRequest } from '../../../core/requests/form';
import { type FillSecrets, requestKey } from '../../../core/requests/request';
import { FORMS, lineOf } from './form-cases';

const now = '2026-03-04T09:00:00Z';
const url = 'https://example.org/dir/page?old=1';
const asWritten: FillSecrets = (text) => text;

function submitted(html: string, keys: string, { encoding = 'utf-8', isPublic = false } = {}) {
  const contract = parseContract(`version: 1\n${keys}`);
  const { config } = contract;
  const { document } = analyse(Buffer.from(`<!doctype html><meta charset="${encoding}">${html}`), contract, {
    now,
  }).page!;
  const context = { now, fill: isPublic ? undefined : asWritten };
  return formSubmissionRequest({ document, url }, config.next?.submit ?? config.request.submit!, config, context, 4);
}

const bodyWith = (html: string, values: string, more = '') =>
  submitted(`<form method=post>${html}</form>`, `request: { submit: { with: ${values} } }\n${more}`).body;

test.each(FORMS)('$name', ({ html, encoding, sent }) => {
  const request = submitted(html, 'request: { submit: {} }', { encoding });
  const path = request.url.replace('https://example.org', '');
  expect(lineOf(request.method, path, request.headers['content-type'], Buffer.from(request.body ?? ''))).toBe(sent);
});

test("another origin receives only the page's origin", () => {
  const headersTo = (action: string) =>
    submitted(`<form method=post action="${action}"></form>`, 'request: { submit: {} }').headers;
  expect(headersTo('/to')).toMatchObject({ origin: 'https://example.org', referer: url });
  expect(headersTo('https://other.example/').referer).toBe('https://example.org/');
});

describe('with', () => {
  const SELECT = '<select name=s><option value=1>One<option value=2>Two</select>';
  const BOXES = '<input type=checkbox name=c value=a checked><label><input type=checkbox name=c value=b> Bee</label>';
  const SWITCH = '<input type=hidden name=c value=0><input type=checkbox name=c value=1>';
  const BUTTONS =
    '<button name=do value=find></button><button name=do value=all></button><button name=x value=1></button>';

  test.each([
    ['<input name=a value=old><input type=hidden name=b>', "{ b: 7, a: '{{ 1 + 1 }} ${X}' }", 'a=2+%24%7BX%7D&b=7'],
    ['<input name=a><input name=b><input name=a>', '{ a: [x, y] }', 'a=x&b=&a=y'],
    [SELECT, '{ s: 2 }', 's=2'],
    [SELECT, '{ s: Two }', 's=2'],
    [SELECT, '{ s: null }', ''],
    [BOXES, '{ c: Bee }', 'c=b'],
    [BOXES, `{ c: "{{ ['a', 'b'] }}" }`, 'c=a&c=b'],
    [BOXES, '{ c: [] }', ''],
    [SWITCH, '{ c: true }', 'c=0&c=1'],
    [SWITCH, '{ c: false }', 'c=0'],
    [BUTTONS, '{ do: all }', 'do=all'],
    [BUTTONS, '{ x: true }', 'x=1'],
    [BUTTONS, '{ do: null }', ''],
  ])('%s and %s', (html, values, body) => expect(bodyWith(html, values)).toBe(body));

  test('a name or value that the form lacks fails, and says what there is', () => {
    expect(() => bodyWith('<input name=town><input name=year>', '{ twon: x }')).toThrow(
      'The form has no control named "twon". Did you mean "town"? Its names are: "town", "year".',
    );
    expect(() => bodyWith(SELECT, '{ s: 3 }')).toThrow('write one of: "1" (One), "2" (Two).');
    expect(() => bodyWith('<input name=a disabled>', '{ a: 3 }')).toThrow('"a" is disabled');
    expect(bodyWith(SELECT, '{ s: 3 }', 'allow: [form-value-not-offered]')).toBe('s=3');
  });

  test('the key of a request depends on what is entered, but not on a password', () => {
    const keyOf = (method: string, user: string, pin: string) => {
      const html = `<form method=${method}><input name=user><input type=password name=p></form>`;
      const keys = `request: { submit: { with: { user: ${user}, p: ${pin} } } }`;
      return requestKey(submitted(html, keys, { isPublic: true }));
    };
    expect(keyOf('get', 'ann', 'one')).toBe('https://example.org/dir/page?user=ann&p=REDACTED');
    expect(keyOf('post', 'ann', 'one')).toBe(keyOf('post', 'ann', 'two'));
    expect(keyOf('post', 'ann', 'one')).not.toBe(keyOf('post', 'bob', 'one'));
  });
});

test('no form, several, and one that only a script sends, fail', () => {
  const two = '<form id=a></form><form action="/b;jsessionid=1"><button class=go></button></form>';
  expect(() => submitted('<p>x', 'request: { submit: {} }')).toThrow('found none. The page has no form.');
  expect(() => submitted(two, 'request: { submit: { form: form } }')).toThrow(
    'found 2. The page has: form[id="a"], form[action^="/b"]. Name one of them in "form".',
  );
  expect(submitted(two, 'request: { submit: { button: .go } }').url).toBe('https://example.org/b;jsessionid=1?');
  expect(() => submitted('<form action="javascript:go()"></form>', 'request: { submit: {} }')).toThrow('by a script');
});

test('a pager presses its own button, or none if it is a link', () => {
  const html = `<form method=post><input type=hidden name=p><input type=submit name=search>
    <button name=to value=next><b>Next</b></button><a class=next>Next</a></form>`;
  expect(submitted(html, 'next: { select: button b, submit: {} }').body).toBe('p=&to=next');
  expect(submitted(html, "next: { select: a.next, submit: { with: { p: '{{ page + 1 }}' } } }").body).toBe('p=5');
});
