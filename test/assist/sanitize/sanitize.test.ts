import { expect, test } from 'vitest';
import { findPrivate, sanitize } from '../../../assist/sanitize/sanitize';
import { contractOf, pageOf, resultOf } from '../support';

const plain = contractOf('');
const found = (html: string) => findPrivate(plain, pageOf(html)).map(({ kind, text }) => `${kind} ${text}`);

test.each([
  ['<!-- by Ann -->', 'comment <!-- by Ann -->'],
  ['<script>user = 7</script>', 'script user = 7'],
  ['<b onclick="go(7)">', 'script go(7)'],
  ['<b @click.stop="go(7)">', 'script go(7)'],
  ['<a href="javascript:go(7)">', 'script go(7)'],
  ['<iframe srcdoc="<input type=hidden value=ifr>"></iframe>', 'frame <input type=hidden value=ifr>'],
  ['<iframe src="data:text/html;base64,PGI+QW5u"></iframe>', 'frame PGI+QW5u'],
  ['<iframe><input value=Ann></iframe>', 'frame <input value=Ann>'],
  ['<b data-props="{&quot;apiKey&quot;:&quot;opensesame&quot;}">', 'token opensesame'],
  [`<b data-props="{token: 'opensesame'}">`, 'token opensesame'],
  ['<input type=hidden name=a value="b c">', 'form-value b c'],
  ['<noscript><textarea>Dear Ann</textarea></noscript>', 'form-value Dear Ann'],
  ['<template><input value=Ann></template>', 'form-value Ann'],
  ['<a href="/a?page=2&amp;access_token=abcd">', 'token abcd'],
  ['<img src="/a?x=9f8a7b6c5d4e3f2a1b0c9d8e">', 'token 9f8a7b6c5d4e3f2a1b0c9d8e'],
  ['<a href="/a;jsessionid=ABCDEF">', 'token ABCDEF'],
  ['<a href="https://ann:pw@shop.example/">', 'token ann:pw'],
  ['<a href="/unsubscribe/8f3kd92ld03mx7">', 'token 8f3kd92ld03mx7'],
  ['<meta name="csrf-token" content="opensesame">', 'token opensesame'],
  ['Write to josé.n+x@mail.example.org.', 'email josé.n+x@mail.example.org'],
  ['<a href="mailto:ann&#64;example.org">', 'email ann&#64;example.org'],
  ['Call +44 20 7946 0958.', 'phone +44 20 7946 0958'],
  ['Call (415)&nbsp;555-0132', 'phone (415)&nbsp;555-0132'],
  ['Call 415-555-0132', 'phone 415-555-0132'],
  ['Call 020 7946 0958', 'phone 020 7946 0958'],
  ['<a href="tel:5550132">', 'phone 5550132'],
  ['<a href="tel:%2B44%2020%207946%200958">', 'phone %2B44%2020%207946%200958'],
  ['Call 415-<b>555</b>-0132', 'phone 415-<b>555</b>-0132'],
  ['&#97;n&#x6e&commat;example&period;org', 'email &#97;n&#x6e&commat;example&period;org'],
  ['an&shy;n@exam\u200bple.org', 'email an&shy;n@exam\u200bple.org'],
  ['ann<!-- -->@<span>example</span>.org', 'email ann<!-- -->@<span>example</span>.org'],
  ['<b>ann.</b>lee@example.org', 'email ann.</b>lee@example.org'],
  ['<b>Email</b><a>ann@example.org</a><a>Next</a>', 'email ann@example.org'],
  ['ann [at] example [dot] org', 'email ann [at] example [dot] org'],
  ['<a href="mailto:%61nn%40example%2Eorg?subject=Hi">', 'email %61nn%40example%2Eorg'],
  ['<a href="/in?next=%2Fa%3Fto%3Dann%2540example.org">', 'email ann%2540example.org'],
  [String.raw`<b data-a='["\u0061nn\u0040example.org"]'>`, String.raw`email \u0061nn\u0040example.org`],
  ['<b data-cfemail="42232c2c02236c2d3025">', 'email 42232c2c02236c2d3025'],
  ['<a href="/cdn-cgi/l/email-protection#42232c2c02236c2d3025">', 'email 42232c2c02236c2d3025'],
  ['<meta property="csrf-token" content="opensesame">', 'token opensesame'],
  ['<meta content=opensesame itemprop=apiKey>', 'token opensesame'],
  ['<b data-a="{&#34;password&#34;:&#34;p@ss w0rd!&#34;}">', 'token p@ss w0rd!'],
  [`<b hx-headers='{"Authorization": "Basic YW5uOnB3"}'>`, 'token Basic YW5uOnB3'],
  [`<b data-a='[{"name":"X-Api-Key","value":"opensesame"}]'>`, 'token opensesame'],
  [`<b data-a='{"password":271828}'>`, 'token 271828'],
  [String.raw`<b data-a='{"password":"open\"sesame"}'>`, String.raw`token open\"sesame`],
  [String.raw`<b data-a='{"b":"{\"refreshToken\":\"opensesame\"}"}'>`, 'token opensesame'],
  [String.raw`<b data-a='["\/a?b=1\u0026token=open\/sesame"]'>`, String.raw`token open\/sesame`],
  ['<b data-a="%7B%22api_secret%22%3A%22opensesame%22%7D">', 'token opensesame'],
  ['<a href="/in?next=%2Fa%3Fid_token%3Dopen%2526sesame%26b%3D1">', 'token open%2526sesame'],
  ['<button name=csrf_token value=opensesame>', 'token opensesame'],
  ['<p>API key: ab_live_12345678abcd</p>', 'token ab_live_12345678abcd'],
  ['<pre>Authorization: Bearer abc123def456</pre>', 'token abc123def456'],
])('%s is private, and is gone after sanitizing', (html, item) => {
  expect(found(`<p>Hello</p>${html}`)).toEqual([item]);
  const clean = sanitize(plain, pageOf(`<p>Hello</p>${html}`)).input as string;
  expect(clean).not.toContain(item.replace(/^\S+ /, ''));
  expect(found(clean)).toEqual([]);
});

test.each([
  '2026-03-04 07:30:00 +0100, 04.03.2026, version 10.200.3000, $1 200 000, +12.3456789',
  '<img src="logo@2x.png"><script src="/lib@1.2.3/a.js"></script><!-- --><!--$-->',
  '<a href="/search?q=best-laptops-of-2026-under-500&page=2" data-track-key="platform">',
  '<a href="javascript:void(0)"><a href="javascript:;"><img src="data:image/gif;base64,R0lG">',
  '<input type="submit" value="Send"><svg><path d="M 100 200 3000 +1 222 333 4444"/></svg>',
  `<b data-a='{"password":"Password","credentials":"include","hasToken":"false","token_type":"bearer"}'>`,
  '<a href="/a?author=annlee&keyword=shoes&tokenizer=words&page_token=next2"><meta name=csrf-param content=_token>',
  '<table><td>ann</td><td>@example.org</td></table><p>415<p>555<p>0132',
])('%s is not private', (html) => expect(found(html)).toEqual([]));

test('values that a field reads are kept and listed, without the email addresses in them', () => {
  const contract = contractOf(
    "fields:\n  v: { select: 'script[type]', json: $.v, optional: true }\n  id: { select: '#id', attr: value }",
  );
  const page =
    '<p>Hi<script>a()</script><script type=application/json>{"v":3,"by":"\\nann@a.org"}</script><input id=id value=7><input value=Ann name=n>';
  const { input, kept } = sanitize(contract, pageOf(page));
  expect(input).toBe(
    '<p>Hi<script></script><script type=application/json>{"v":3,"by":"\\nredacted1@example.invalid"}</script><input id=id value=7><input value="" name=n>',
  );
  expect(kept.map(({ kind }) => kind)).toEqual(['script', 'form-value']);
});

test('an event handler is removed completely, and the next attribute is kept', () => {
  const page = `<p onclick="go({token:'zzz999888777'})" ONLOAD=a() id=b>Hi`;
  expect(sanitize(plain, pageOf(page)).input).toBe('<p onclick="" ONLOAD="" id=b>Hi');
});

test('different addresses stay different, so that keys stay unique', () => {
  const contract = contractOf('fields:\n  staff: { each: li, key: mail, fields: { mail: {} } }');
  const { input } = sanitize(contract, pageOf('<li>ann@a.org<li>bo@a.org'));
  expect(resultOf(input, contract).fields).toEqual({
    staff: [{ mail: 'redacted1@example.invalid' }, { mail: 'redacted2@example.invalid' }],
  });
});

test('an address that a rule requires stays', () => {
  const { input } = sanitize(contractOf('require: [{ text: help@a.org }]'), pageOf('help@a.org, ann@a.org'));
  expect(input).toBe('help@a.org, redacted2@example.invalid');
});

test.each([
  ['windows-1252', (text: string) => Buffer.from(`<meta charset=windows-1252>${text}`, 'latin1')],
  ['UTF-8 with a mark', (text: string) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['Shift_JIS', (text: string) => Buffer.from(`<meta charset=shift_jis>\x93\xfa${text.replace('é', 'e')}`, 'latin1')],
  ['bytes that do not decode', (text: string) => Buffer.from(text, 'latin1')],
])('a page in %s keeps all its other bytes', (_, encode) => {
  const { input } = sanitize(plain, pageOf(encode('<p>Café\r\n<!-- x --></p>')));
  expect(Buffer.from(input)).toEqual(encode('<p>Café\r\n</p>'));
});

test.each([
  ['<p>ann<b>@</b>a.org, &#97;nn@a.org', '<p>redacted1@example.invalid<b></b>, redacted1@example.invalid'],
  ['<p>415-<b>555</b>-013&#50;', '<p>000-<b>000</b>-0001'],
  [
    '<p data-cfemail=00616e6e40612e6f7267>Hi',
    `<p data-cfemail=00${Buffer.from('redacted1@example.invalid').toString('hex')}>Hi`,
  ],
  [
    String.raw`<p data-a='{"pwd":"a\\","b":"{\"jwt\":\"c\\\"d\"}","otp":1234}'>Hi`,
    String.raw`<p data-a='{"pwd":"redacted1","b":"{\"jwt\":\"redacted2\"}","otp":0}'>Hi`,
  ],
])('%s keeps its markup and its syntax', (page, clean) => expect(sanitize(plain, pageOf(page)).input).toBe(clean));

test('a field that reads a secret gets its placeholder', () => {
  const contract = contractOf(
    'fields:\n  csrf: { select: meta, attr: content }\n  password: { select: p, attr: data-a, json: $.password }\n  mail: p',
  );
  const page = `<meta property=csrf-token content=opensesame><p data-a='{"password":"a b c"}'>&#97;nn<i>@</i>a.org`;
  expect(resultOf(sanitize(contract, pageOf(page)).input, contract).fields).toEqual({
    csrf: 'redacted1',
    password: 'redacted2',
    mail: 'redacted3@example.invalid',
  });
});

test('a label that touches an address stays if the contract needs it', () => {
  const { input, kept } = sanitize(contractOf('fields:\n  label: b'), pageOf('<p><b>Email</b>ann@a.org'));
  expect([input, kept]).toEqual(['<p><b>Email</b>redacted2@example.invalid', []]);
});

test('a page is refused if its private items cannot all be tried', () => {
  const contract = contractOf('fields: { values: { select: input, attr: value, many: true } }');
  const inputs = (count: number) =>
    Array.from({ length: count }, (_, index) => `<input value="Ann ${index}">`).join('');
  const padded = (count: number) => pageOf(`<p>Staff</p>${inputs(count)}<style>${' '.repeat(1_000_000)}</style>`);
  expect(sanitize(contract, padded(3)).kept).toHaveLength(3);
  expect(() => sanitize(contract, padded(40))).toThrow('too many private items');
});
