import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  applyEdits,
  check,
  checkUrl,
  compare,
  ContractError,
  createChecker,
  explain,
  extract,
  learn,
  listFixtures,
  loadContract,
  parseContract,
} from '../../dist/library.mjs';
import { PROJECT, run } from '../support/command';
import { serve, site } from '../support/site';
import { BAD, codesOf, CONTRACT, GOOD, NOW, project } from './samples';

const contract = parseContract(CONTRACT);

test.each([
  ['a.mjs', "import { extract } from 'html-contract';"],
  ['a.cjs', "const { extract } = require('html-contract');"],
])('the package loads from %s, and runs no command', async (name, load) => {
  const { root, path } = project({ [name]: `${load} console.log(extract('<p>a<p>b').text);` });
  mkdirSync(path('node_modules'));
  symlinkSync(PROJECT, path('node_modules/html-contract'), 'junction');
  expect(await run(process.execPath, [name], root)).toEqual({ code: 0, stdout: 'a\nb\n', stderr: '' });
});

test.each(['good.html', 'bad.html'])("gives the command's result for %s", async (page) => {
  const { checkJson, path, read } = project();
  const loaded = loadContract(pathToFileURL(path('news.extract.yaml')));
  const bytes = new TextEncoder().encode(read(page));
  const { result } = await checkJson(page);
  for (const input of [read(page), bytes, bytes.buffer])
    expect({ ...check(input, loaded, { now: NOW }), page }).toEqual(result);
});

test("an invalid contract throws with the error's position", () => {
  expect(() => parseContract('version: 1\nparser: slow')).toThrow(expect.objectContaining({ line: 2, column: 1 }));
  expect(() => loadContract('none.extract.yaml')).toThrow(ContractError);
});

test.each([[undefined], [null], [7], [{}]])('%j is invalid input, not an exception', (input) => {
  expect([check(input, contract).status, extract(input).status]).toEqual(['invalid-input', 'invalid-input']);
});

test('a wrong contract or option throws', () => {
  expect(() => check(GOOD, CONTRACT)).toThrow('Expected a contract from parseContract() or loadContract().');
  expect(() => check(GOOD, contract, { parser: 'slow' })).toThrow('"parser" must be one of');
  expect(() => extract(GOOD, contract, { format: 'pdf' })).toThrow('"format" must be text or markdown.');
});

test.each([
  [{ onchange() {} }, '"onchange" is not an option of checkUrl(). Did you mean "onChange"?'],
  [{ baseLine: 'b.json' }, '"baseLine" is not an option of checkUrl(). Did you mean "baseline"?'],
  [{ proxy: 'x' }, '"proxy" is not an option of checkUrl(). It takes: now, url,'],
  [{ format: 'text' }, '"format" is not an option of checkUrl(), only of extract().'],
  [{ accept: 'false' }, '"accept" must be true or false.'],
  [{ strict: 1 }, '"strict" must be true or false.'],
  [{ onChange: 'mail' }, '"onChange" must be a function.'],
  [{ onChange: null }, '"onChange" must be a function.'],
  [{ timeout: '5' }, '"timeout" must be a number.'],
  [{ now: true }, '"now" must be a Date'],
  [{ contentType: ['text/html'] }, '"contentType" must be a string.'],
  [{ baseline: '' }, '"baseline" must be a file\'s path or a file: URL.'],
  [{ baseline: new URL('https://example.org/') }, '"baseline" must be a file\'s path or a file: URL.'],
  [{ headers: new Headers({ a: 'b' }) }, 'give Object.fromEntries(headers).'],
  [{ headers: new Map([['a', 'b']]) }, 'give Object.fromEntries(headers).'],
  [{ headers: { authorization: undefined } }, '"headers" must be a plain object of strings.'],
  [{ env: ['TOKEN'] }, '{ TOKEN: process.env.TOKEN }'],
  [{ baseline: undefined, onChange() {} }, '"onChange" needs a "baseline"'],
  [{ baseline: undefined, accept: true }, '"accept" needs a "baseline"'],
])('checkUrl refuses %o before any request or write', async (options, message) => {
  const { url, requests } = await site(serve(GOOD));
  const baseline = project().path('b.json');
  await expect(checkUrl(url, contract, { baseline, ...options })).rejects.toThrow(message);
  expect([requests, existsSync(baseline)]).toEqual([[], false]);
});

test.each([
  ['extract', (options) => extract(GOOD, contract, options)],
  ['check', (options) => check(GOOD, contract, options)],
  ['createChecker', (options) => createChecker(contract, options)],
  ['compare', (options) => compare(check(GOOD, contract), contract, options)],
  ['learn', (options) => learn([{ page: GOOD, values: { title: 'News' } }], options)],
  ['explain', (options) => explain(contract, GOOD, BAD, options)],
])('%s checks its options', async (name, call) => {
  const attempt = async (options) => call(options);
  await expect(attempt({ Strict: true })).rejects.toThrow(
    `"Strict" is not an option of ${name}(). Did you mean "strict"?`,
  );
  await expect(attempt({ retries: 1 })).rejects.toThrow(`"retries" is not an option of ${name}(), only of checkUrl().`);
  await expect(attempt('b.json')).rejects.toThrow(`The options of ${name}() must be an object.`);
});

test('options without a value count as not given, and the whole environment may be passed', async () => {
  const { url } = await site(serve(GOOD));
  const unset = { baseline: undefined, onChange: undefined, accept: false, contentType: null };
  expect(check(GOOD, contract, unset).status).toBe('ok');
  expect((await checkUrl(url, contract, { ...unset, env: process.env, url: new URL(url) })).status).toBe('ok');
});

test('compare takes only a verdict of its contract, and leaves the baseline alone otherwise', async () => {
  const { path, read } = project();
  const baseline = path('b.json');
  const titled = parseContract('version: 1\nfields: { title: h1 }');
  await compare(check(GOOD, titled), titled, { baseline });
  const before = read('b.json');
  const page = GOOD.replace('News</h1>', 'Other</h1>');
  for (const [result, message] of [
    [extract(page, titled), 'A result of extract() has none'],
    [structuredClone(extract(page, titled)), 'A result of extract() has none'],
    [check(page, contract), 'made under another'],
    [check(page, titled, { baseline: path('other.json') }), 'has been compared already'],
    [Promise.resolve(check(page, titled)), 'Await it first'],
    [page, 'takes a result of check()'],
  ])
    await expect(compare(result, titled, { baseline })).rejects.toThrow(message);
  await expect(compare(extract(GOOD, contract), contract, { baseline })).rejects.toThrow('has not been checked');
  await expect(compare(check(page, titled), titled, {})).rejects.toThrow('compare() needs a "baseline"');
  expect(read('b.json')).toBe(before);
  const { changes } = await compare(structuredClone(check(page, titled)), titled, { baseline });
  expect(changes.values.title.after).toBe('Other');
});

const SPLITTABLE =
  '\ufeff<main><h1>News</h1>\r\n<p title="a>b">日本 😀 &eacute;<!-- c --><script>"</p>"</script></main>';

test.each([
  ['UTF-8', Buffer.from(SPLITTABLE), ''],
  ['UTF-16', Buffer.from(SPLITTABLE, 'utf16le'), ''],
  ['a string', SPLITTABLE, ''],
  ['bad bytes', Buffer.from('<p>Caf\xe9 au lait', 'latin1'), ''],
  ['a page over the limit', Buffer.from(SPLITTABLE), 'input: { maxBytes: 30 }'],
])('the result for %s does not depend on where chunks split', (_, page, rules) => {
  const limited = parseContract(CONTRACT + rules);
  const whole = check(page, limited, { now: NOW });
  const property = fc.property(fc.array(fc.nat(page.length)), (cuts) => {
    const checker = createChecker(limited, { now: NOW });
    const edges = [0, ...cuts.toSorted((a, b) => a - b), page.length];
    edges.slice(1).forEach((end, index) => checker.write(page.slice(edges[index], end)));
    expect(checker.end()).toEqual(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a checker copies its chunks, and refuses mixed or late ones', () => {
  const checker = createChecker(contract);
  const buffer = Buffer.from(GOOD);
  checker.write(buffer);
  buffer.fill(0);
  expect(() => checker.write('x')).toThrow('all bytes or all strings');
  expect(checker.end().status).toBe('ok');
  expect(() => checker.write(buffer)).toThrow('after end()');
});

test('checkUrl downloads and keeps a baseline', async () => {
  const replies = [serve(GOOD), serve('', 503), serve(BAD), serve(GOOD.replace('First', 'Third'))];
  const { url } = await site((request, response) => replies.shift()(request, response));
  const options = { baseline: project().path('b.json'), retries: 0 };
  expect((await checkUrl(url, contract, options)).changes.state).toBe('first');
  expect(await checkUrl(url, contract, options)).toMatchObject({ status: 'transport-failed', retryable: true });
  expect(codesOf(await checkUrl(url, contract, options))).toEqual(['missing-heading']);
  expect((await checkUrl(new URL(url), contract, options)).changes.lines).toEqual({
    added: ['Third'],
    removed: ['First'],
  });
  await expect(checkUrl('good.html', contract)).rejects.toThrow('Expected an http or https URL.');
});

test('a contract without fixtures, or a fixture deleted after it was listed, cannot pass', async () => {
  const { add, path } = project();
  expect(() => listFixtures(path('news.extract.yaml'))).toThrow('has no fixtures');
  await add('good.html');
  const [fixture] = listFixtures(path('news.extract.yaml'));
  rmSync(path('news/good.html'));
  expect(() => fixture.run()).toThrow('Cannot read good.html: no such file or directory.');
});

test('learn writes a contract, and explain repairs it', () => {
  const [good, bad] = ['maker', 'brand'].map((name) => `<h1>Lamp</h1><b class=${name}>Lantern Works</b>`);
  const { source } = learn([{ page: Buffer.from(good!), values: { maker: 'Lantern Works' } }]);
  expect(source).toBe('version: 1\nfields:\n  maker: .maker\n');
  const { repair } = explain(parseContract(source), good, bad);
  expect(check(bad, parseContract(applyEdits(source, repair.edits))).fields).toEqual({ maker: 'Lantern Works' });
});

test('learn gives the fields that can be learned only if it is asked to', () => {
  const examples = [{ page: '<h1>Lamp</h1>', values: { name: 'Lamp', seller: 'Acme' } }];
  expect(learn(examples).source).toBeUndefined();
  expect(learn(examples, { partial: true })).toMatchObject({
    source: 'version: 1\nfields:\n  name: h1\n',
    problems: [{ path: 'seller', message: '"Acme" is not on the page.' }],
  });
});

test('learn and explain report progress, and can be cancelled', () => {
  const { path } = project();
  const controller = new AbortController();
  const options = { onProgress: () => controller.abort(new Error('Enough')), signal: controller.signal };
  expect(() => learn([{ page: '<h1>Lamp</h1>', values: { name: 'Lamp' } }], options)).toThrow('Enough');
  expect(() => explain(path('news.extract.yaml'), GOOD, BAD, options)).toThrow('Enough');
});

test("compare with strict fails on the result's own warning, and saves no baseline", async () => {
  const { path } = project({});
  const lenient = parseContract('version: 1\nfields: { name: { select: [h1, h2] } }');
  const options = { baseline: path('b.json'), strict: true };
  const result = await compare(check('<h2>Lamp</h2>', lenient), lenient, options);
  expect([result.status, codesOf(result), result.partial?.fields, existsSync(options.baseline)]).toEqual([
    'contract-failed',
    ['alternative-used'],
    { name: 'Lamp' },
    false,
  ]);
});
