// `next` and `follow` against a real server.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check, checkUrl, loadContract, parseContract } from '../../library/library';
import { SAMPLES } from '../support/samples';
import { serve, site } from '../support/site';
import { caseNumbered, casesUpTo, listPage } from '../support/tribunal';
import { workspace } from '../support/workspace';
import { idsOf, job, withoutCount } from './jobs';
import { codesOf, isLinux, project } from './samples';

const ALL = '107 106 105 104 103 102 101';
const withNext = (next: string) => (contract: string) => contract.replace('next: a[rel=next]', `next: ${next}`);

/** Serves `pages`, which are keyed by path, and checks that site. */
async function checked(contract: string, pages: Record<string, string | Uint8Array>, others = {}, type = 'text/html') {
  const { url, requests } = await site((request, response) =>
    serve(pages[request.url!] ?? 'Not found', request.url! in pages ? 200 : 404, { 'content-type': type })(
      request,
      response,
    ),
  );
  const { path } = workspace({ 'a.extract.yaml': `version: 1\n${contract}`, ...others });
  const result = await checkUrl<any>(`${url}/`, loadContract(path('a.extract.yaml')));
  return { ...result, asked: requests.map((request) => request.url!) };
}

test('lists join across the pages, each record has its detail, and each address is asked for once', async () => {
  const j = await job();
  const { code, status, fields, findings, meta } = await j.check();
  expect([code, status, findings, meta.pages, fields.total, idsOf(fields.cases)]).toEqual([0, 'ok', [], 10, 7, ALL]);
  expect(fields.cases[4]).toEqual({
    id: '26-103',
    title: 'Alder Court Residents v City Waterworks',
    filed: '2026-01-15',
    views: 289,
    link: `${j.url}/26-103`,
    detail: {
      stage: 'Listed',
      hearing: '2026-04-04',
      member: 'Panel A',
      documents: [`${j.origin}/files/26-103/application.pdf`],
    },
  });
  const asked = j.asked();
  expect(asked.slice(0, 3)).toEqual(['/cases', '/cases?page=2', '/cases?page=3']);
  expect([asked.length, new Set(asked).size]).toEqual([10, 10]);
  expect((await checkUrl(j.url, loadContract(j.path('cases.extract.yaml')))).fields).toEqual(fields);
});

test('two new records are two added ones, though all the others move', async () => {
  const j = await job();
  await j.check('--baseline', 'b.json');
  j.register.cases = casesUpTo(9);
  const { added, changed, removed } = (await j.check('--baseline', 'b.json')).changes.records.cases;
  expect([idsOf(added), changed, removed]).toEqual(['109 108', [], []]);
});

describe('an incomplete run fails, names its page, and leaves the baseline unchanged', () => {
  const on = (path: string, edit) => (html: string, request, response) =>
    request.url === path ? edit(html, response) : html;
  const renamed = (html: string) => html.replace('rel="next"', 'class="forward"');
  const pager = (href: string) => (html: string) =>
    html.replace('</nav>', `<a rel="next" href="${href}">Next</a></nav>`);
  const later =
    (cases) =>
    (html: string, { url }) =>
      url.includes('page=') ? listPage(cases, Number(url.at(-1))) : html;
  const uncounted = (contract: string) => withoutCount(contract);

  test.each<[string, (contract: string) => string, any, number, string[]]>([
    ['a renamed next link', String, renamed, 1, ['missing-next /cases', 'wrong-count /cases']],
    ['the same without a count', uncounted, renamed, 1, ['missing-next /cases']],
    ['the same on a later page', uncounted, on('/cases?page=2', renamed), 1, ['missing-next /cases?page=2']],
    [
      'a pager that is gone',
      String,
      on('/cases?page=2', (html) => html.replace(/<nav.*nav>/, '')),
      1,
      ['wrong-count /cases?page=2'],
    ],
    ['a link back to the start', String, on('/cases?page=3', pager('/cases')), 1, ['next-loop /cases?page=3']],
    [
      'an early link to itself',
      String,
      on('/cases?page=2', (html) => html.replace('?page=3', '?page=2#top')),
      1,
      ['wrong-count /cases?page=2'],
    ],
    [
      'a link to the start under another address',
      String,
      on('/cases?page=3', pager('?page=1')),
      1,
      ['next-loop /cases?page=1'],
    ],
    [
      'more pages than max',
      withNext('{ select: "a[rel=next]", max: 2 }'),
      undefined,
      1,
      ['too-many-pages /cases?page=2'],
    ],
    [
      'a next link to another origin',
      String,
      on('/cases?page=3', pager('http://127.0.0.1:1/cases')),
      1,
      ['other-origin /cases?page=3'],
    ],
    [
      'a detail link to another origin',
      String,
      (html) => html.replace('/cases/26-104', 'http://127.0.0.1:1/x'),
      1,
      ['other-origin /cases?page=2'],
    ],
    [
      'a detail link that is an e-mail address',
      String,
      (html) => html.replace('/cases/26-107', 'mailto:a@example.org'),
      1,
      ['other-origin /cases'],
    ],
    [
      'a detail that redirects to another origin',
      String,
      on('/cases/26-105', (_, response) => void response.writeHead(302, { location: 'http://127.0.0.1:1/' }).end()),
      3,
      ['other-origin /cases/26-105'],
    ],
    [
      'a detail that is gone',
      String,
      on('/cases/26-102', (_, response) => void response.writeHead(404).end()),
      3,
      ['http-status /cases/26-102'],
    ],
    ['a detail that hangs', String, on('/cases/26-106', () => {}), 3, ['timeout /cases/26-106']],
    [
      'a redesigned detail',
      String,
      on('/cases/26-103', (html) => html.replace('"stage"', '"x"')),
      1,
      ['missing-field /cases/26-103'],
    ],
    [
      'a bot check on a later page',
      String,
      on('/cases?page=2', () => '<title>Just a moment...</title>'),
      7,
      ['bot-check /cases?page=2'],
    ],
    ['a record that comes during the run', String, later(casesUpTo(8)), 1, ['list-moved /cases?page=2']],
    ['the same without a count', uncounted, later(casesUpTo(8)), 1, ['duplicate-key /cases?page=2']],
    [
      'the same without a key either',
      (contract) => uncounted(contract).replace('    key: id\n', ''),
      later(casesUpTo(8)),
      1,
      ['list-moved /cases?page=2'],
    ],
    ['a record that goes during the run', String, later(casesUpTo(6)), 1, ['list-moved /cases?page=2']],
    [
      'too few records in all',
      (contract) => contract.replace('key: id', 'key: id\n    min: 8'),
      undefined,
      1,
      ['too-few-records /cases?page=3'],
    ],
    [
      'too many records in all',
      (contract) => contract.replace('key: id', 'key: id\n    max: 6'),
      undefined,
      1,
      ['too-many-records /cases?page=3'],
    ],
    [
      'an order that breaks at a border',
      (contract) => contract.replace('key: id', 'order: { by: filed, direction: descending }'),
      on('/cases?page=3', (html) => html.replaceAll('2026-01-05', '2026-03-01')),
      1,
      ['wrong-order /cases?page=3'],
    ],
  ])('%s', async (_, change, edit, exitCode, places) => {
    const j = await job();
    await j.check('--baseline', 'b.json');
    const baseline = j.read('b.json');
    j.write('cases.extract.yaml', change(j.read('cases.extract.yaml')));
    j.register.edit = edit;
    const isHanging = places[0]!.startsWith('timeout');
    const result = await j.check('--baseline', 'b.json', '--retries', '0', '--timeout', isHanging ? '3' : '30');
    expect([result.code, j.placesOf(result), result.fields, result.changes?.state]).toEqual([
      exitCode,
      places,
      undefined,
      // A failing detail page does not stop the list from being compared.
      places[0]!.includes('/cases/26-') ? 'unchanged' : undefined,
    ]);
    // When a detail page fails, the baseline records the failure and keeps its values, so only the values are compared.
    const kept = (text: string) => (result.changes ? JSON.parse(text).fields : text);
    expect([result.retryable, kept(j.read('b.json'))]).toEqual([isHanging, kept(baseline)]);
  });
});

test("a detail's finding names its record, its page and its contract", async () => {
  const j = await job();
  j.register.edit = (html, { url }) => (url === '/cases/26-103' ? html.replace('>Listed<', '>Closed<') : html);
  expect((await j.command('check', 'cases.extract.yaml', j.url)).stdout).toContain(
    [
      '  error value-not-allowed: cases[4].detail: stage: expected one of "Filed", "Listed", "Decided", but found "Closed".',
      `    at ${j.url}/26-103:11:23`,
    ].join('\n'),
  );
  expect((await j.check()).findings).toMatchObject([
    { page: `${j.url}/26-103`, contract: 'case.extract.yaml', rule: 'fields.stage.oneOf' },
  ]);
});

test('a link that never ends stops at 20 pages, before any detail is read', async () => {
  const j = await job(withoutCount);
  j.register.cases = casesUpTo(100);
  expect(j.placesOf(await j.check())).toEqual(['too-many-pages /cases?page=20']);
  expect(j.asked()).toHaveLength(20);
});

test('with stop, the first pages are enough, and min holds for them together', async () => {
  const j = await job((contract) =>
    withNext('{ select: "a[rel=next]", max: 2, stop: true }')(contract).replace('key: id', 'min: 5'),
  );
  const { fields, findings } = await j.check();
  expect([idsOf(fields.cases), findings, j.asked().length]).toEqual(['107 106 105 104 103 102', [], 8]);
});

test('past --max-pages, no detail is asked for', async () => {
  const j = await job();
  const { code, findings } = await j.check('--max-pages', '9');
  expect([code, j.asked().length, findings[0].code, findings[0].message]).toEqual([
    1,
    3,
    'page-limit',
    'A run may read 9 pages, but this one needs at least 10. Keep fewer records with "where", or raise --max-pages.',
  ]);
  expect((await j.check('--max-pages', '10')).code).toBe(0);
});

test('a record that "where" drops is counted, and not followed', async () => {
  const j = await job((contract) => contract.replace('key: id', 'where: { id: [26-106, 26-101] }'));
  expect(idsOf((await j.check()).fields.cases)).toBe('106 101');
  expect(j.asked().slice(3).toSorted()).toEqual(['/cases/26-101', '/cases/26-106']);
});

test('an empty register is empty', async () => {
  const j = await job();
  j.register.cases = [];
  expect(await j.check()).toMatchObject({ code: 0, status: 'empty', fields: { total: 0, cases: [] } });
});

const ITEMS = 'fields: { items: { each: li, fields: { name: b } } }';
const item = (name: string, rest = '') => `<li><b>${name}</b></li>${rest}`;
const namesIn = ({ fields }) => fields?.items.map(({ name }) => name).join();

test('other fields come from the first page, and a later one need not have them', async () => {
  const contract =
    'next: a\nfields: { box: { fields: { title: h1, items: { each: li, fields: { name: b } } } }, note: p }';
  const { fields, text } = await checked(contract, {
    '/': `<h1>All</h1><p>One</p>${item('a', '<a href=2>on</a>')}`,
    '/2': `<p>Two</p>${item('b')}`,
  });
  expect(fields).toEqual({ box: { title: 'All', items: [{ name: 'a' }, { name: 'b' }] }, note: 'One' });
  expect(text).toBe('All\nOne\na\non\nTwo\nb');
});

test.each([
  ['a link that is turned off', '<a class="next disabled" href="#">Next</a>', 'a', []],
  ['one in an item that is', '<p class=disabled><a class=next href="?p=2">Next</a></p>', 'a', []],
  ['one without an address', '<a class=next>Next</a>', 'a', []],
  ['one that needs a script', '<a class=next href="javascript:go(2)">Next</a>', undefined, ['wrong-type']],
  ['two that differ', '<a class=next href=2>Next</a><a class=next href=3>Next</a>', undefined, ['ambiguous-field']],
])('%s', async (_, pager, names, codes) => {
  const result = await checked(`next: .next\n${ITEMS}`, { '/': item('a', pager) });
  expect([namesIn(result), codesOf(result), result.asked]).toEqual([names, codes, ['/']]);
});

test.each([
  '<p class="pager prev-disabled"><a href=2>Next</a></p>',
  '<p class=disabled><span>Back</span><a href=2>Next</a></p>',
  '<a class="not-disabled disabled:opacity-50" href=2>Next</a>',
])('%s is a working link', async (pager) => {
  expect(namesIn(await checked(`next: a\n${ITEMS}`, { '/': item('a', pager), '/2': item('b') }))).toBe('a,b');
});

test('a dead link says how to go on, and then gives null, also in a recording', async () => {
  const j = await job();
  j.register.edit = (html, { url }, response) => (url === '/cases/26-106' ? void response.writeHead(410).end() : html);
  expect((await j.check()).findings[0].message).toContain('set "optional: true" beside "follow"');
  const strict = j.read('cases.extract.yaml');
  j.write('cases.extract.yaml', strict.replace('follow: link,', 'follow: link, optional: true,'));
  const { fields, findings } = await j.check();
  expect([idsOf(fields.cases.filter(({ detail }) => detail === null)), findings]).toEqual(['106', []]);
  await j.command('add', 'cases.extract.yaml', j.url, '--sanitize');
  expect([JSON.parse(j.read('cases/cases.cases.expected.json')).fields, (await j.command('test')).code]).toEqual([
    fields,
    0,
  ]);
  j.write('cases.extract.yaml', strict);
  expect((await j.command('test')).stdout).toContain('"http-status"');
});

test("a link that redirects to another record's page fails", async () => {
  const j = await job();
  j.register.edit = (html, { url }, response) =>
    url === '/cases/26-105' ? void response.writeHead(302, { location: '26-101' }).end() : html;
  expect(j.placesOf(await j.check())).toEqual(['redirected-link /cases/26-105']);
});

test('one empty page is a gap, and two in a row end a link that never does', async () => {
  const pages = [item('a'), 'None', item('b'), 'None', 'None', item('c')].map((html, at) => [
    `/${at || ''}`,
    `${html}<a href=${at + 1}>on</a>`,
  ]);
  const result = await checked(`next: a\nempty: [{ text: None }]\n${ITEMS}`, Object.fromEntries(pages));
  expect([result.status, namesIn(result), result.asked.length]).toEqual(['ok', 'a,b', 5]);
});

describe('a JSON cursor', () => {
  const contract = `input: { format: json }\nnext: { template: '?token={cursor}', parts: { cursor: $.cursor } }\nfields: { items: { json: '$.items[*]', fields: { name: $ } } }`;
  const body = (name: string, rest: object) => JSON.stringify({ items: [name], ...rest });

  test('is encoded, and may have the name of a secret', async () => {
    const pages = {
      '/': body('a', { cursor: 'x+1/=' }),
      '/?token=x%2B1%2F%3D': body('b', { cursor: 'y' }),
      '/?token=y': body('c', { cursor: null }),
    };
    expect(namesIn(await checked(contract, pages))).toBe('a,b,c');
  });

  test('that is renamed is missed', async () => {
    const { findings } = await checked(contract, { '/': body('a', { meta: { next_cursor: 'x' } }) });
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('$.meta.next_cursor says that there is more'),
    ]);
  });
});

test("a query goes in its page's encoding", async () => {
  const pages = { '/': Buffer.from(item('a', '<a href="?q=Müller">on</a>'), 'latin1'), '/?q=M%FCller': item('b') };
  expect(namesIn(await checked(`next: a\n${ITEMS}`, pages, {}, 'text/html; charset=windows-1252'))).toBe('a,b');
});

test('many links, none, the same twice, and contracts that page and follow in turn', async () => {
  const contract = `fields:
  items:
    each: li
    fields:
      parts: { follow: links, contract: parts/part.extract.yaml }
      links: { select: a, attr: href, type: url, many: true, optional: true }
      first: { select: a, attr: href, type: url, pick: first, optional: true }
      title: { follow: first, contract: title.extract.yaml }`;
  const others = {
    'title.extract.yaml': 'version: 1\nfields: { text: h1 }',
    'parts/part.extract.yaml': `version: 1\nnext: .more\nfields:
  lines: { each: p, fields: { text: {} } }
  up: { select: .up, attr: href, type: url }
  maker: { follow: up, contract: ../title.extract.yaml }`,
  };
  const up = '<a class=up href=m>by</a>';
  const { fields, asked } = await checked(
    contract,
    {
      '/': '<li><a href=x#1>1</a><a href=y>2</a><li>none<li><a href=x#2>1</a>',
      '/x': `<h1>X</h1><p>x1</p>${up}<a class=more href=x2>on</a>`,
      '/x2': '<p>x2</p>',
      '/y': `<p>y1</p>${up}`,
      '/m': '<h1>M</h1>',
    },
    others,
  );
  const summary = fields.items.map(({ parts, title }) => [
    parts.map(({ lines, maker }) => `${lines.map(({ text }) => text).join('+')} by ${maker.text}`),
    title,
  ]);
  expect(summary).toEqual([
    [['x1+x2 by M', 'y1 by M'], { text: 'X' }],
    [[], null],
    [['x1+x2 by M'], { text: 'X' }],
  ]);
  expect(asked.toSorted()).toEqual(['/', '/m', '/x', '/x2', '/y']);
});

test('a warning on every detail is given once, and fails a strict run', async () => {
  const j = await job(String, {
    'case.extract.yaml': SAMPLES['case.extract.yaml']!.replace('select: .stage', 'select: [.badge, .stage]'),
  });
  expect(j.placesOf(await j.check())).toEqual(['alternative-used /cases/26-107']);
  expect((await j.check('--strict')).code).toBe(1);
});

test('a saved page downloads nothing, says so, and cannot replace a baseline', async () => {
  const j = await job(String, { 'saved.html': listPage([caseNumbered(2), caseNumbered(1)], 1, 1) });
  const saved = (...args: string[]) => j.command('check', 'cases.extract.yaml', 'saved.html', '--json', ...args);
  const result = JSON.parse((await saved()).stdout);
  expect([result.status, codesOf(result), result.partial.fields.cases[0].detail]).toEqual([
    'contract-failed',
    ['not-followed'],
    null,
  ]);
  expect(codesOf(check(j.read('saved.html'), loadContract(j.path('cases.extract.yaml'))))).toEqual(['not-followed']);
  j.write('cases.extract.yaml', `${j.read('cases.extract.yaml')}\nallow: [not-followed]\n`);
  expect((await saved()).code).toBe(0);
  const compared = await saved('--baseline', 'state/b.json', '--accept');
  expect([compared.code, codesOf(JSON.parse(compared.stdout))]).toEqual([1, ['incomplete-run']]);
  expect([existsSync(j.path('state')), j.asked()]).toEqual([false, []]);
});

test("a list's saved last page cannot replace a baseline either", async () => {
  const j = await job(() => `version: 1\nnext: a\n${ITEMS}`, { 'kept.page-3.html': item('c') });
  const { stdout } = await j.command(
    'check',
    'cases.extract.yaml',
    'kept.page-3.html',
    '--json',
    '--baseline',
    'b.json',
  );
  expect([codesOf(JSON.parse(stdout)), existsSync(j.path('b.json'))]).toEqual([['incomplete-run'], false]);
});

test('a contract from a string cannot resolve the path of a contract that it follows', async () => {
  const j = await job();
  await expect(checkUrl(j.url, parseContract(j.read('cases.extract.yaml')))).rejects.toThrow('use loadContract()');
});

test.each([
  [
    {
      'b.extract.yaml':
        'version: 1\nfields: { u: { select: a, attr: href, type: url }, d: { follow: u, contract: a.extract.yaml } }',
    },
    'b.extract.yaml:2:68: These contracts follow each other, so a run would never end: a.extract.yaml → b.extract.yaml → a.extract.yaml.',
  ],
  [{}, 'b.extract.yaml: Cannot read the contract: no such file or directory.'],
  [{ 'b.extract.yaml': 'version: 1\nfelds: {}' }, 'b.extract.yaml:2:1: Unknown key "felds". Did you mean "fields"?'],
  [
    { 'b.extract.yaml': 'version: 1\nrequest: { form: { a: b } }' },
    'b.extract.yaml has a "form", but a link is followed with GET.',
  ],
])('a followed contract that cannot be used is an error at its name: %j', async (files, message) => {
  const a =
    'version: 1\nfields: { u: { select: a, attr: href, type: url }, d: { follow: u, contract: b.extract.yaml } }';
  const { command } = project({ 'a.extract.yaml': a, ...files });
  expect(await command('check', 'a.extract.yaml', 'good.html')).toEqual({
    code: 2,
    stdout: '',
    stderr: `a.extract.yaml:2:68: ${message}\n`,
  });
});

test.runIf(isLinux)('a terminal shows which page is being read, and then clears the line', async () => {
  const j = await job();
  const { screen } = await project({
    'cases.extract.yaml': j.read('cases.extract.yaml'),
    'case.extract.yaml': j.read('case.extract.yaml'),
  }).onTerminal(['check', 'cases.extract.yaml', j.url], undefined, { NO_COLOR: '1' });
  expect(screen).toContain('page 4 of 10\r');
  expect(screen).toContain('page 10 of 10\r\r\u001b[K✓ ok');
});
