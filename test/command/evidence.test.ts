// Tests which faults the evidence stored in a baseline detects, and that ordinary changes raise no alarm.
import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check, checkUrl, compare, loadContract, parseContract } from '../../dist/library.mjs';
import { redirectTargetOf } from '../../crawl/redirects';
import { htmlContract } from '../support/command';
import { site } from '../support/site';
import { workspace } from '../support/workspace';
import { codesOf } from './samples';

const URL = 'https://example.org/cases';
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const titleOf = (id) => `${['Smith', 'Jones', 'Brown', 'Patel'][id % 4]} v ${String.fromCharCode(65 + (id % 26))}ton`;
const item = (id, more = '', title = titleOf(id)) => `<li class=c><b>26-${100 + id}</b> <i>${title}</i> ${more}</li>`;
const items = (from, to, more = '', title?) =>
  range(from, to)
    .map((id) => item(id, more, title))
    .join('');
const FOOTER = `<footer>${'The registry is open on weekdays. '.repeat(150)}</footer>`;
const page = (list, beside = '') => `<html><body><main><ul>${list}</ul></main>${beside}${FOOTER}</body></html>`;
const card = (id) => `<div class=top><h3>${titleOf(id)}</h3><span>26-${100 + id}</span></div>`;
const list = (keys = '', fields = '') => `cases: { each: .c, key: id, ${keys} fields: { id: b, title: i, ${fields} } }`;
const LIST = list();
const PRICE = 'price: { select: .price, type: number, default: 0 }';
const FAMILY = list('where: { title: Family },');
const COURTS = 'courts: { each: section, key: name, fields: { name: h2, cases: { each: .c, fields: { id: b } } } }';
const court = (name, cases) => `<section><h2>${name}</h2>${cases}</section>`;

function runs(fields, keys = '') {
  const folder = workspace();
  const contract = parseContract(`version: 1\n${keys}\nfields:\n  ${fields}`);
  const baseline = folder.path('b.json');
  const run = (html, options = {}) => check(html, contract, { baseline, url: URL, ...options });
  return { ...folder, contract, baseline, run, stored: () => folder.read('b.json') };
}

const SIX = page(items(1, 6));
const job = (id, name = 'job', href = `/j/${id}`) =>
  `<li class=${name}><a href=${href}>${titleOf(id)}</a> <span class=pay>$${id}00</span></li>`;
const jobs = (keys = '', each = '.job') =>
  `jobs: { each: '${each}', ${keys} fields: { title: a, pay: { select: .pay, type: number, optional: true } } }`;
const THREE_JOBS = job(1) + job(2) + job(3);
const OR_NONE = jobs('empty: [{ text: No vacancies }],');
const NONE = '<p>No vacancies</p>';
const FAR_NONE = `<h2>Vacancies</h2>${NONE}`;
const TOWNS =
  'towns: { each: section, key: name, fields: { name: h2, jobs: { each: .job, optional: true, fields: { title: a } } } }';
const town = (name, entries = '') => court(name, entries && `<ul>${entries}</ul>`);

// prettier-ignore
test.each([
  ['a page cut in a value', LIST, SIX, SIX.slice(0, SIX.indexOf('ton</i> </li></ul>')), ['missing-end', 'text-loss']],
  ['a page cut in its footer', LIST, SIX, SIX.slice(0, -40), ['missing-end']],
  ['a cut after an end tag in a script', LIST, SIX, `${SIX.slice(0, SIX.indexOf('</main>'))}<p>${'Wait. '.repeat(700)}</p></main><script>write("</html>")</script>`, ['missing-end']],
  ['a fragment cut between records', LIST, `<ul>${items(1, 6)}</ul>`, `<ul>${items(1, 5)}`, ['missing-end']],
  ['a fragment cut in a tag', LIST, items(1, 6), `${items(1, 5)}<li cla`, ['missing-end']],
  ['a list that an error cuts short', jobs(), `<html><body><ul>${THREE_JOBS}</ul></body></html>`, `<html><body><ul>${job(1)}${job(2)}<b>Fatal error</b></body></html>`, ['missing-end']],
  ['a cut between records that end alike', LIST, `<html><body>${items(1, 3, '<p>Open</p>')}</body></html>`, `<html><body>${items(1, 2, '<p>Open</p>')}`, ['missing-end']],
  ['an entry far from an empty rule', OR_NONE, page('', FAR_NONE), page(job(4, 'hot'), FAR_NONE), ['unread-entry']],
  ['one with only a title', OR_NONE, page('', NONE), page('<li><a href=/j/4>Tax clerk</a>', NONE), ['unread-entry']],
  ['one that comes as the last records go', OR_NONE, page(THREE_JOBS), page(job(4, 'hot'), FAR_NONE), ['unread-entry']],
  ['a table far from an empty rule', 'jobs: { table: .jobs, empty: [{ text: No vacancies }], fields: { title: { column: Post } } }', NONE, `${NONE}<h2>Posts</h2><table><tr><th>Post<tr><td>Clerk</table>`, ['unread-entry']],
  ['an entry in an empty nested list', TOWNS, town('Leeds', THREE_JOBS) + town('York'), town('Leeds', THREE_JOBS) + town('York', job(4, 'hot')), ['unread-entry']],
  ['the same where all are empty', TOWNS, town('York'), town('York', job(4, 'hot')), ['unread-entry']],
  ['a far entry with a label', jobs(), page(THREE_JOBS), page(THREE_JOBS, '<div><article><h3><a href=/j/4>Tax clerk</a></h3><p>Pay: $400</article></div>'), ['unread-entry']],
  ['a link in another folder than the filter has', jobs('', 'li:has(a[href^="/j/"])'), page(THREE_JOBS), page(job(4, 'job', '/jobs/4') + THREE_JOBS), ['unread-entry']],
  ['a link with a query after its ending', `files: { each: 'a[href$=".pdf"]', fields: { link: { attr: href } } }`, '<p><a href=a.pdf>May</a>', '<p><a href=b.pdf?v=2>June</a><p><a href=a.pdf>May</a>', ['unread-entry']],
  ['a renamed value in capitals', 'stock: { select: .out, default: in stock }', '<p class=out>Sold out', '<p class=na>SOLD OUT', ['unread-value']],
  ['a new pager', LIST, SIX, page(items(1, 6), '<a rel=next href="?page=2">Next</a>'), ['new-pager']],
  ['a new entry above the list', LIST, SIX, SIX.replace('<ul>', `${card(7)}<ul>`), ['unread-entry']],
  ['a new entry elsewhere', LIST, SIX, page(items(1, 6), `<aside>${card(7)}</aside>`), ['unread-entry']],
  ['a new entry in one text', LIST, SIX, SIX.replace('<ul>', '<p>26-107 Doe v Roe</p><ul>'), ['unread-entry']],
  ['a record in new markup', LIST, SIX, page(items(2, 6), `<aside>${card(1)}</aside>`), ['unread-record']],
  ['the same under where', list('where: { title: { pattern: v } },'), SIX, page(items(2, 6), card(1)), ['unread-record']],
  ['a nested record in new markup', COURTS, court('A', items(1, 3)), court('A', `${items(2, 3)}<p>26-101</p>`), ['unread-record']],
  ['a renamed value with a default', PRICE, '<p class=price>$1,299.00</p>', '<p class=cost><b>$</b>1,299.00</p>', ['unread-value']],
  ['a renamed date', 'on: { select: .on, type: date, optional: true }', '<p class=on>4 March 2026</p>', '<p>4 March 2026</p>', ['unread-value']],
  ['a renamed link', 'pdf: { select: .pdf, attr: href, type: url, optional: true }', '<a class=pdf href=a.pdf>PDF</a>', '<a href=a.pdf>PDF</a>', ['unread-value']],
  ['a renamed group', 'by: { select: .by, optional: true, fields: { name: b } }', '<p class=by><b>Ann Lee</b>', '<p><b>Ann Lee</b>', ['unread-value']],
  ['a renamed value in one record', list('', 'note: { select: em, optional: true }'), page(item(1, '<em>Urgent</em>') + items(2, 6)), page(item(1, '<u>Urgent</u>') + items(2, 6)), ['unread-value']],
  ['one of many values', 'tags: { select: .tag, many: true }', '<p class=tag>Tax<p class=tag>Family', '<p class=tag>Tax<p>Family', ['unread-value']],
  ['another currency', PRICE, '<p class=price>$20', '<p class=price>£20', ['unit-changed']],
  ['where keeps none of ten', FAMILY, page(items(1, 10, '', 'Family')), page(items(1, 10, '', 'Family law')), ['record-loss']],
  ['the page under where shrinks', FAMILY, page(item(1, '', 'Family') + items(2, 20)), page(item(1, '', 'Family')), ['record-loss']],
  ['a list goes with its optional group', `box: { select: 'ul:has(li)', optional: true, fields: { ${LIST} } }`, SIX, page(''), ['record-loss']],
  ['a nested list shrinks', COURTS, court('A', items(1, 40)) + FOOTER, court('A', item(1)) + FOOTER, ['record-loss']],
  ['many values shrink', 'ids: { select: b, many: true }', page(items(1, 40)), page(item(1)), ['field-loss']],
  ['records with only a short key', 'ids: { each: .c, empty: [{ text: None }], fields: { id: b } }', '<p class=c><b>1</b><p class=c><b>2</b><p class=c><b>3</b>', '<p>None<p><b>1</b><p><b>2</b><p><b>3</b>', ['unread-record']],
  ['records beside a false empty rule', list('empty: [{ text: No cases }],'), SIX, page(items(1, 6).replaceAll('=c', '=row'), 'No cases'), ['unread-record']],
])('%s fails until it is accepted', (_, fields, good, bad, codes) => {
  const { run, stored } = runs(fields);
  expect(run(good).findings).toEqual([]);
  const before = stored();
  const failed = run(bad);
  expect([failed.status, codesOf(failed), stored()]).toEqual(['contract-failed', codes, before]);
  const accepted = run(bad, { accept: true, strict: true });
  expect(accepted.findings).toEqual(
    codes.map((code) => expect.objectContaining({ code, severity: 'warning', message: expect.stringMatching(/It was accepted\.$/) })),
  );
  const after = stored();
  expect([run(bad).findings, stored()]).toEqual([[], after]);
});

// prettier-ignore
test.each([
  ['a record leaves and one comes', LIST, SIX, page(items(2, 7))],
  ['a record leaves that a sidebar repeats', LIST, page(items(1, 6), card(1)), page(items(2, 6), card(1))],
  ['a known sidebar has news', LIST, page(items(1, 6), card(20)), page(items(1, 6), card(21))],
  ['a notice names a record that left', LIST, SIX, page(items(2, 6), '<p>The registry has closed case 26-101 today.</p>')],
  ['a notice appears', LIST, SIX, SIX.replace('<ul>', '<p class=note>Closed on 24 December</p><ul>')],
  ['a teaser repeats a record', LIST, SIX, SIX.replace('<ul>', `${card(1)}<ul>`)],
  ['a record ceases to meet where', FAMILY, page(items(1, 2, '', 'Family')), page(item(1, '', 'Family') + item(2))],
  ['the last one does', FAMILY, page(item(1, '', 'Family') + item(2)), page(items(1, 2))],
  ['a record comes under except', list('except: .old,'), SIX, SIX.replace('class=c', 'class="c old"')],
  ['a value goes', PRICE, `<p class=price>$20${FOOTER}`, `<p>Sold out${FOOTER}`],
  ['a value goes that other words repeat', PRICE, '<p class=price>$20<p>Free delivery from $20', '<p>Free delivery from $20'],
  ['a value goes, and a longer number comes', PRICE, '<p class=price>$20', '<p>Was $20.50'],
  ['a value is struck out', PRICE, `<p class=price>$20${FOOTER}`, `<s>$20</s>${FOOTER}`],
  ['a currency is spelt out', PRICE, '<p class=price>$20', '<p class=price>20 USD'],
  ['a record with many nested ones is replaced', COURTS, court('A', items(1, 40)) + FOOTER, court('B', item(50)) + FOOTER],
  ['many values give way to fewer others', 'ids: { select: b, many: true }', page(items(1, 12)), page(items(21, 25), '<p>See 26-101')],
  ['a page drops only its last end tags', LIST, SIX, page(items(2, 7)).slice(0, -14)],
  ['a page gains a div too many', LIST, SIX, SIX.replace('<main>', '<div><main>')],
  ['a link that the filter has left out before', jobs('', 'li:has(a[href^="/j/"])'), page(job(4, 'job', '/old/4') + THREE_JOBS), page(job(5, 'job', '/old/5') + THREE_JOBS)],
  ['unmatched-sibling is allowed', list('allow: [unmatched-sibling],'), SIX, SIX.replace('<ul>', `${card(7)}<ul>`)],
  ['a page gains its end', LIST, SIX.slice(0, -14), SIX],
  ['a pager goes', LIST, page(items(1, 6), '<a rel=next href="?page=2">Next</a>'), SIX],
])('%s without an alarm', (_, fields, good, later) => {
  const { run } = runs(fields);
  run(good);
  expect(run(later)).toMatchObject({ status: 'ok', findings: [] });
});

test('the links that come with an empty state, or change beside it, are no entries', () => {
  const { run } = runs(OR_NONE);
  const empty = (news) => page('', `${NONE}<p><a href=/alerts>Get alerts</a><aside><a href=/news>${news}</a></aside>`);
  const days = [page(THREE_JOBS), empty('We have moved'), empty('We won a prize'), page(job(4))];
  expect(days.map((html) => codesOf(run(html)))).toEqual([[], [], [], []]);
});

test('a member that a JSON body renames is still there', () => {
  const { run } = runs('price: { json: $.price, type: number, optional: true }', 'input: { format: json }');
  run('{"name":"Lamp","price":20.5}');
  expect([codesOf(run('{"name":"Lamp","cost":20.5}')), codesOf(run('{"name":"Lamp","price":null}'))]).toEqual([
    ['unread-value'],
    [],
  ]);
});

test.each([
  [PRICE, 'allow: [unread-value, unit-changed]'],
  [PRICE.replace(' }', ', allow: [unread-value, unit-changed] }'), ''],
])('`allow` permanently accepts these doubts (%#)', (fields, keys) => {
  const { run } = runs(fields, keys);
  expect(['<p class=price>$20', '<p class=price>£20', '<p>£20'].map((html) => codesOf(run(html)))).toEqual([
    [],
    [],
    [],
  ]);
});

test('a list that shares no record with the baseline is announced, with a warning', () => {
  const { run } = runs(LIST);
  run(SIX);
  const result = run(page(items(11, 16)));
  expect([result.status, codesOf(result), result.changes.records.cases.added.length]).toEqual([
    'ok',
    ['no-shared-record'],
    6,
  ]);
});

test('a baseline without evidence gains it, and keeps its date', () => {
  const { run, stored, write } = runs(LIST);
  run(SIX, { now: '2026-03-04' });
  const whole = stored();
  write('b.json', JSON.stringify({ ...JSON.parse(whole), evidence: undefined }));
  expect([run(SIX).changes.state, stored()]).toEqual(['unchanged', whole]);
});

test('under watch, the evidence is kept up and the file stays as it is', () => {
  const { run, stored } = runs(`${PRICE}\n  views: .views`, 'drift: { watch: price }');
  const html = (price, views) => `<p class=price>${price}<p class=views>${views} views`;
  run(html('$20', 1));
  const before = stored();
  expect([codesOf(run(html('$20', 2))), stored(), codesOf(run(html('£20', 3)))]).toEqual([
    [],
    before,
    ['unit-changed'],
  ]);
});

describe('compare()', () => {
  test('sees the page of the latest check', async () => {
    const { contract, baseline } = runs(LIST);
    await compare(check(SIX, contract), contract, { baseline });
    expect(codesOf(await compare(check(SIX.slice(0, -40), contract), contract, { baseline }))).toEqual(['missing-end']);
  });

  test('uses the text of a stored result, and keeps the evidence', async () => {
    const { contract, baseline, run } = runs(LIST);
    const compareStored = async (html) =>
      codesOf(await compare(structuredClone(check(html, contract)), contract, { baseline }));
    run(SIX);
    expect(await compareStored(page(items(2, 6), card(1)))).toEqual(['unread-record']);
    expect(await compareStored(page(items(2, 7)))).toEqual([]);
    expect(codesOf(run(page(items(2, 7)).slice(0, -40)))).toEqual(['missing-end']);
  });

  test('refuses a result that is older than the baseline', async () => {
    const { contract, baseline, run, stored } = runs(LIST);
    const old = check(SIX, contract, { now: '2026-03-04' });
    run(page(items(1, 7)), { now: '2026-03-05' });
    const before = stored();
    expect([codesOf(await compare(old, contract, { baseline })), stored()]).toEqual([['overtaken'], before]);
  });
});

/** Serves a two-page list of ten records, each with a detail page. A test can set `edit` to change a response. */
async function register(follow = '') {
  const state = { edit: (_path: string, html: string): string | number | { to: string } => html };
  const links = (from, to) => range(from, to).map((id) => `<p class=c><b>${id}</b><a href=/case/${id}>Open</a>`);
  const server = await site(({ url: path }, response) => {
    const body =
      { '/list': `${links(1, 5).join('')}<p><a rel=next href="?p=2">Next</a>`, '/list?p=2': links(6, 10).join('') }[
        path!
      ] ?? `<h1>Title of ${path}</h1><p class=fee>$20</p>`;
    const answer = state.edit(path!, `<html><body>${body}</body></html>`);
    if (typeof answer === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(answer);
    else if (typeof answer === 'number') response.writeHead(answer).end();
    else response.writeHead(302, { location: answer.to }).end();
  });
  const folder = workspace({
    'cases.extract.yaml': `version: 1\nurl: ${server.url}/list\nnext: a[rel=next]\nfields:\n  cases: { each: .c, key: id, fields: { id: b, link: { select: a, attr: href, type: url }, detail: { follow: link, contract: case.extract.yaml${follow} } } }`,
    'case.extract.yaml': 'version: 1\nfields: { title: h1, fee: { select: .fee, type: number, optional: true } }',
  });
  const contract = loadContract(folder.path('cases.extract.yaml'));
  const run = (options: object = { baseline: folder.path('b.json') }) =>
    checkUrl(`${server.url}/list`, contract, options);
  const placesOf = ({ findings }) =>
    findings.map(({ code, page }) => `${code} ${page?.replace(server.url, '') ?? ''}`.trim());
  return { ...folder, state, run, placesOf, contract };
}

const on = (wanted, change) => (path, html) => (path === wanted ? change(html) : html);
const cut = (html) => html.slice(0, html.indexOf('</body>') - 5);

// prettier-ignore
test.each([
  ['a later page is cut off', on('/list?p=2', cut), ['missing-end /list?p=2']],
  ['a followed page is cut off', on('/case/7', cut), ['missing-end /case/7']],
  ['a followed page redirects', on('/case/7', () => ({ to: '/home' })), ['new-redirect /case/7']],
  ['a followed page gains a slash and a session', on('/case/7', () => ({ to: '/case/7/?sid=1' })), []],
  ['a followed page renames a value', on('/case/7', (html) => html.replace('=fee', '=cost')), ['unread-value']],
  ['a followed page drops a value', on('/case/7', (html) => html.replace('$20', '').replace('=fee', '=x')), []],
  ['a followed page changes its currency', on('/case/7', (html) => html.replace('$', '£')), ['unit-changed /case/7']],
])('when %s', async (_, edit, places) => {
  const { state, run, placesOf, read } = await register();
  await run();
  const before = read('b.json');
  expect([placesOf(await run()), read('b.json')]).toEqual([[], before]);
  state.edit = edit;
  expect(placesOf(await run())).toEqual(places);
});

test('an accepted redirect passes until it leads elsewhere, and its target is not stored', async () => {
  const { state, run, placesOf, path, read } = await register();
  await run();
  state.edit = on('/case/7', () => ({ to: '/moved?ref=private' }));
  await run({ baseline: path('b.json'), accept: true });
  expect([placesOf(await run()), JSON.stringify(JSON.parse(read('b.json')).evidence)]).toEqual([
    [],
    expect.not.stringContaining('private'),
  ]);
  state.edit = on('/case/7', () => ({ to: '/home' }));
  expect(placesOf(await run())).toEqual(['new-redirect /case/7']);
  state.edit = (_path, html) => html;
  const { findings } = await run();
  expect(findings).toMatchObject([{ code: 'new-redirect', message: expect.stringContaining('no longer redirects') }]);
});

test('details that redirect to one page fail without a baseline', async () => {
  const { state, run, placesOf } = await register();
  state.edit = (path, html) => (path.startsWith('/case') ? { to: `/login?back=${path}` } : html);
  expect(placesOf(await run({}))).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10].map((id) => `redirected-link /case/${id}`));
});

test('details that disappear gradually fail once all are gone', async () => {
  const { state, run, path } = await register(', optional: true');
  const codes: string[][] = [];
  for (const gone of [0, 5, 8, 10]) {
    state.edit = (address, html) => (Number(address.replace('/case/', '')) <= gone ? 404 : html);
    codes.push(codesOf(await run()));
  }
  expect(codes).toEqual([[], [], [], ['field-loss', 'field-loss']]);
  await run({ baseline: path('b.json'), accept: true });
  expect(codesOf(await run())).toEqual([]);
});

test('the command fails on a new redirect of the first page', async () => {
  let isMoved = false;
  const { url } = await site((request, response) => {
    if (isMoved && request.url === '/lamp') response.writeHead(302, { location: '/home' }).end();
    else response.writeHead(200, { 'content-type': 'text/html' }).end('<p class=price>$20');
  });
  const { root } = workspace({ 'a.extract.yaml': `version: 1\nurl: ${url}/lamp\nfields:\n  ${PRICE}` });
  const run = (...args) => htmlContract(root, ['run', '--state', 'state', ...args]);
  await run();
  isMoved = true;
  expect(await run()).toMatchObject({ code: 1, stdout: expect.stringContaining(`redirects to ${url}/home`) });
  expect([(await run('--accept')).code, (await run()).code]).toEqual([0, 0]);
});

test.each([
  ['http://a.example/lamp', 'https://www.a.example/Lamp/', undefined],
  ['http://a.example:8080/', 'https://a.example:8443/index.html', undefined],
  ['https://a.example/p?id=5', 'https://a.example/p;jsessionid=A1?id=5&sid=7&utm_source=x&t=1772593200', undefined],
  ['https://a.example/p', 'https://a.example/(S(lit3py55t21z5v55vlm25s55))/p', undefined],
  ['https://a.example/p?id=5', 'https://a.example/p?id=6', 'a.example/p?id=6'],
  ['https://a.example/p', 'https://a.example/story?sid=1001', 'a.example/story?sid=1001'],
  ['https://a.example/index.php', 'https://a.example/index.php?view=login', 'a.example?view=login'],
  ['https://a.example/p/0123456789abcdef', 'https://a.example/p/fedcba9876543210', 'a.example/p/fedcba9876543210'],
  ['https://a.example/p/0123456789abcdef', 'https://a.example/p', 'a.example/p'],
  ['https://a.example/lamp', 'https://b.example/lamp', 'b.example/lamp'],
])('a redirect from %s to %s leads to %s', (asked, final, target) => {
  expect(redirectTargetOf(asked, final)).toBe(target);
});

describe('a run that another has overtaken', () => {
  /** Deletes the lock files, as another run does when it finds that the lock's owner is suspended. */
  const removeClaims = (folder) =>
    readdirSync(folder.root)
      .filter((name) => name.endsWith('.lock'))
      .forEach((name) => rmSync(folder.path(name)));

  test.each([
    ['has lost its turn', removeClaims],
    ['finds a newer baseline', (folder) => folder.run(page(items(1, 8)))],
  ])('announces and saves nothing if it %s', async (_, overtake) => {
    const folder = runs(LIST);
    const { contract, baseline } = folder;
    folder.run(SIX);
    let newer;
    const { url } = await site((_request, response) => {
      overtake(folder);
      newer = folder.stored();
      response.writeHead(200, { 'content-type': 'text/html' }).end(page(items(1, 7)));
    });
    const announced: unknown[] = [];
    const result = await checkUrl(url, contract, { baseline, url: URL, onChange: (each) => void announced.push(each) });
    expect([result.status, result.retryable, codesOf(result), announced, folder.stored()]).toEqual([
      'transport-failed',
      true,
      ['overtaken'],
      [],
      newer,
    ]);
  });

  test('during its announcement leaves the newer baseline', async () => {
    const { contract, baseline, run, stored } = runs(LIST);
    run(SIX);
    await compare(check(page(items(1, 7)), contract), contract, {
      baseline,
      onChange: () => void run(page(items(1, 8))),
    });
    expect(JSON.parse(stored()).fields.cases).toHaveLength(8);
  });
});

test('an element outside `within` is no entry of an empty list', () => {
  const { run } = runs(jobs('within: main, empty: [{ text: No vacancies }],'));
  const result = run(`<main>${NONE}</main><ul>${job(4, 'hot')}</ul>`);
  expect([result.status, codesOf(result)]).toEqual(['empty', []]);
});

test('an entry far from an empty rule fails a first run, until it is accepted', () => {
  const { run } = runs(OR_NONE);
  const html = page(job(4, 'hot'), FAR_NONE);
  const outcomes = [{}, { accept: true }, {}].map((options) => run(html, options));
  expect(outcomes.map((result) => [result.status, codesOf(result)])).toEqual([
    ['contract-failed', ['unread-entry']],
    ['empty', ['unread-entry']],
    ['empty', []],
  ]);
});

test.each([
  ['a,b\r\nx,10\r\ny,250\r\n', 'a,b\r\nx,10\r\ny,2', ['missing-end']],
  ['a,b\nx,10\ny,250', 'a,b\nx,10\ny,2', []],
  ['a,b\nx,10\ny,250', 'a,b\nx,10\ny,2\n', []],
])('a CSV that was %j and is now %j gives %j', (before, after, codes) => {
  const { run } = runs('rows: { table: table, fields: { b: { column: b } } }', 'input: { format: csv }');
  run(before);
  expect(codesOf(run(after))).toEqual(codes);
});
