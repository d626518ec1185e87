// Tests runs with several URLs, forms, `before` and each kind of `next`: downloaded, recorded and replayed.
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { type Run, pageOfFinding } from '../../crawl/crawl';
import { checkWithLinks, recordPage } from '../../job/check-run';
import { PageReader } from '../../job/read-page';
import { fixtureChanges } from '../../project/add-fixture';
import { loadContractFile } from '../../project/contracts';
import { writeFiles } from '../../project/file-changes';
import { testFixture } from '../../project/test-fixture';
import { preview } from '../../server/page/preview';
import { editorOn } from '../server/editor';
import { htmlContract } from '../support/command';
import { site } from '../support/site';
import { workspace } from '../support/workspace';
import { everythingIn, filesIn } from './jobs';

const now = '2026-03-04T09:00:00Z';
const EMPTY = 'empty: [{ text: No cases }]\n';
const NUMBERED = `url: URL/list\nnext: { url: '?page={{ page + 1 }}' }\n${EMPTY}`;
const fields = (rules = '', more = '') => `fields:\n${more}  cases: { each: .c, ${rules}fields: { id: b } }\n`;
const counted = (rules = '') => fields(`count: total, ${rules}`, '  total: { select: h1, type: integer }\n');
const items = (...ids: (string | number)[]) =>
  ids.length > 0 ? `<ul>${ids.map((id) => `<li class=c><b>${id}</b></li>`).join('')}</ul>` : '<p>No cases</p>';

interface Asked {
  path: string;
  page: number;
  query: URLSearchParams;
  sent: URLSearchParams;
  headers: IncomingMessage['headers'];
}
type Answer = string | { body?: string; status?: number; headers?: Record<string, string> };

/**
 * Sets up a job whose main contract is named `a`. The word `URL` in a contract is replaced by the test server's URL.
 */
async function job(contract: string, answer: (asked: Asked) => Answer, others: Record<string, string> = {}) {
  const server = await site(async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url!, 'http://127.0.0.1');
    const sent = new URLSearchParams(await text(request));
    const given = answer({ path, query, sent, page: Number(query.get('page') ?? 1), headers: request.headers });
    const { body = '', status = 200, headers = {} } = typeof given === 'string' ? { body: given } : given;
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  });
  const files = Object.entries({ a: contract, ...others }).map(([name, source]) => [
    `${name}.extract.yaml`,
    `version: 1\n${source.replaceAll('URL', server.url)}`,
  ]);
  const folder = workspace(Object.fromEntries(files));
  const file = () => loadContractFile(folder.path('a.extract.yaml'));
  const env = { PASSWORD: 'correct-horse-7' };
  const reader = () => new PageReader({ env, retries: 0 });
  const asked = () => server.requests.splice(0).map(({ url }) => url);
  const check = (page?: string) => checkWithLinks(reader(), page, file().contract, { now });
  return {
    ...folder,
    url: server.url,
    asked,
    check,
    command: (...args: string[]) => htmlContract(folder.root, args, undefined, env),
    /** Lists each finding's code and page. */
    problems: ({ result }: Run) => result.findings.map(({ code, page }) => `${code} ${page?.replace(server.url, '')}`),
    /** Records the run and returns its replay. Asserts that the replay makes no request and equals a live download. */
    async replayed(page?: string) {
      const { result } = await check(page);
      const { checkContext, ...read } = await recordPage(reader(), page, file().contract, {
        now,
        continuesOnFailure: true,
      });
      const plan = fixtureChanges(file(), { ...read, fileName: 'good.html', checkContext: { ...checkContext, now } });
      writeFiles(plan.changes);
      asked();
      expect(testFixture(file(), plan.fixturePath)).toMatchObject({
        state: 'passed',
        actual: { status: result.status },
      });
      expect(plan.result.fields).toEqual(result.fields);
      expect(asked()).toEqual([]);
      return { result: plan.result };
    },
  };
}

const idsOf = ({ result }: Pick<Run, 'result'>) =>
  (result.fields?.cases as { id: string }[] | undefined)?.map(({ id }) => id).join() ?? result.findings;

describe('a list of addresses', () => {
  const LIST = `url: [URL/a, URL/b, URL/c]\n${EMPTY}`;

  test('each has its own next and count, and an empty one adds nothing', async () => {
    const j = await job(`${LIST}next: a\n${counted('key: id, min: 3, ')}`, ({ path, page }) => {
      if (path === '/a') return `<h1>0</h1>${items()}`;
      if (path === '/c') return `<h1>1</h1>${items('c1')}`;
      return `<h1>2</h1>${items(`b${page}`)}${page === 1 ? '<nav><a href="?page=2">Next</a></nav>' : ''}`;
    });
    expect(idsOf(await j.replayed())).toBe('b1,b2,c1');
  });

  test('a dead one fails the run, and is named', async () => {
    const j = await job(LIST + fields(), ({ path }) => (path === '/b' ? { status: 404 } : items(path)));
    const run = await j.check();
    expect([run.result.status, ...j.problems(run)]).toEqual(['transport-failed', 'http-status /b']);
    await expect(j.replayed()).rejects.toThrow(`${j.url}/b: `);
  });

  test('two that end at one page fail, and one that is listed twice is read once', async () => {
    const j = await job(`url: [URL/a, URL/a, URL/b]\n${fields()}`, ({ path }) =>
      path === '/b' ? { status: 302, headers: { location: '/a' } } : items(1),
    );
    expect(j.problems(await j.check())).toEqual(['same-page /b']);
    expect(j.asked()).toEqual(['/a', '/b', '/a']);
  });

  test('a URL from the user replaces the list, also in the recording', async () => {
    const j = await job(LIST + fields(), ({ path }) => items(path));
    expect(idsOf(await j.replayed(`${j.url}/z`))).toBe('/z');
  });

  test('a saved page without a recording is not a complete run', async () => {
    const j = await job(LIST + fields(), () => '');
    j.write('page.html', items(1));
    expect((await j.check(j.path('page.html'))).result.findings).toMatchObject([{ code: 'not-followed', rule: 'url' }]);
  });

  test('addresses by date replay under a later clock', async () => {
    const url = `url: ['URL/{{ today }}', 'URL/{{ addDays(today, 1) }}']\n`;
    const j = await job(url + fields(), ({ path }) => items(path));
    await j.replayed();
    const { stdout } = await j.command('check', 'a.extract.yaml', 'a/good.html', '--json', '--now', '2027-01-01');
    expect(idsOf({ result: JSON.parse(stdout) })).toBe('/2026-03-04,/2026-03-05');
  });
});

describe('pages by number', () => {
  test('end at a page that is confirmed empty, also after exactly max pages', async () => {
    const contract = NUMBERED.replace("}}' }", "}}', max: 3 }") + fields();
    const j = await job(contract, ({ page }) => (page > 3 ? items() : items(page)));
    expect(idsOf(await j.replayed())).toBe('1,2,3');
  });

  test('end at their count, without a further request', async () => {
    const j = await job(NUMBERED + counted(), ({ page }) => `<h1>2</h1>${items(page)}`);
    expect(idsOf(await j.check())).toBe('1,2');
    expect(j.asked()).toEqual(['/list', '/list?page=2']);
  });

  test.each([
    ['an empty page', items()],
    ['404', { status: 404 }],
  ])('are recorded past a broken one up to %s, and serve once it is repaired', async (_, end) => {
    const j = await job(NUMBERED + counted(), ({ page }) =>
      page > 3 ? end : `<h1>3</h1>${items(page).replace('class=c', page === 2 ? 'class=d' : '$&')}`,
    );
    expect((await j.replayed()).result.status).toBe('contract-failed');
    j.write('a.extract.yaml', j.read('a.extract.yaml').replace('each: .c', 'each: li'));
    expect(idsOf(await j.check(j.path('a/good.html')))).toBe('1,2,3');
  });

  let time = 0;
  test.each<[string, string, (page: number) => string, string]>([
    ['never end', fields(), (page) => items(page), 'too-many-pages /list?page=21'],
    ['ignore the number', fields('unique: true, '), () => `<h1>${time++}</h1>${items(1, 2)}`, 'next-loop /list?page=2'],
    ['repeat the last', fields(), (page) => `<h1>${time++}</h1>${items(Math.min(page, 2))}`, 'next-loop /list?page=3'],
    ['end unconfirmed', fields(), (page) => (page > 1 ? '<p>Hello</p>' : items(1)), 'missing-records /list?page=2'],
    ['end too early', counted(), (page) => `<h1>3</h1>${page > 1 ? items() : items(1)}`, 'wrong-count /list?page=2'],
  ])('fail if they %s', async (_, rest, pageOf, problem) => {
    const j = await job(NUMBERED + rest, ({ page }) => pageOf(page));
    expect(j.problems(await j.check())).toEqual([problem]);
  });
});

describe('the Link header', () => {
  const LINKED = `url: URL/list\nnext: { header: link }\n${fields()}`;

  test.each([1, 3])('leads through %i pages', async (last) => {
    const j = await job(LINKED, ({ page }) => ({
      body: items(page),
      headers: page < last ? { link: `</list?page=${page + 1}>; rel="next"` } : {},
    }));
    expect(idsOf(await j.replayed())).toBe([1, 2, 3].slice(0, last).join());
  });

  test('is missed where the page has a pager', async () => {
    const j = await job(LINKED, () => `${items(1)}<nav><a href="?page=2">Next</a></nav>`);
    expect(j.problems(await j.check())).toEqual(['missing-next /list']);
  });

  test('may not lead to another origin', async () => {
    const other = await site(() => {});
    const j = await job(LINKED, () => ({ body: items(1), headers: { link: `<${other.url}/2>; rel=next` } }));
    expect(j.problems(await j.check())).toEqual(['other-origin /list']);
    expect(other.requests).toEqual([]);
  });
});

test.each([
  ['', []],
  ['<a href="?page=2">2</a>', ['missing-next /list']],
])('a next link to its own page ends the list, unless a pager shows more: %j', async (pager, problems) => {
  const page = `${items(1)}<nav>${pager}<a class=n href="/list">Next</a></nav>`;
  const j = await job(`url: URL/list\nnext: a.n\n${fields()}`, () => page);
  expect(j.problems(await j.check())).toEqual(problems);
});

describe('forms', () => {
  const POSTBACK = `url: URL/list\nnext: { select: a, submit: { form: form, with: { go: next } } }\n${fields()}`;
  const form = (state: string | number, more = '') =>
    `<form method=post><input type=hidden name=state value="${state}"><input name=go></form>${more}`;
  const more = '<nav><a href="javascript:post()">Next</a></nav>';

  test('a search whose results post back', async () => {
    const j = await job(`request: { submit: { form: form, with: { go: search } } }\n${POSTBACK}`, ({ sent }) => {
      if (!sent.has('go')) return form(0);
      const number = Number(sent.get('state')) + 1;
      return form(number, items(`${sent.get('go')}${number}`) + (number < 3 ? more : ''));
    });
    expect(idsOf(await j.replayed())).toBe('search1,next2,next3');
    expect(filesIn(j.path('a/good.html.pages'))).toEqual(['form-1.html', 'index.json', 'page-2.html', 'page-3.html']);
  });

  test('a pager that does not advance fails at once, on the repeated page', async () => {
    const j = await job(POSTBACK, ({ sent }) => form(`${sent.get('state')}x`, items(1) + more));
    const run = await j.check();
    expect(j.problems(run)).toEqual(['next-loop /list#page-2']);
    expect(pageOfFinding(run, run.result.findings[0]!).checkContext.pageNumber).toBe(2);
  });

  test('a page without the form fails', async () => {
    const j = await job(`url: URL/list\nrequest: { submit: { form: form } }\n${fields()}`, () => items(1));
    const { result } = await j.check();
    expect(result).toMatchObject({ status: 'contract-failed', page: `${j.url}/list` });
    expect(result.findings[0]!.rule).toMatch(/^request\.submit/);
  });
});

describe('before', () => {
  const TOKEN = 'f3a9c27be1d04856';
  const CSRF = 'k8Qw3Zr7Lm2Xp9Vb4Tn6';
  const login = `url: URL/login
request: { submit: { form: form, with: { pw: '\${PASSWORD}' } } }
fields:
  token: { select: p, pattern: 'key ([0-9a-f]{16})', secret: true }
  town: h1
`;
  const list = `url: 'URL/list/{{ town }}'
request: { before: [login.extract.yaml], headers: { X-Key: "{{ token.split('').reverse().join('') }}" } }
fields:
  cases:
    each: .c
    fields:
      id: b
      link: { select: a, attr: href, type: url }
      detail: { follow: link, contract: case.extract.yaml }
`;
  const detail = 'vars: { town: none }\nfields: { stage: p, town: { compute: town } }\n';
  const server = ({ path, sent, headers }: Asked): Answer => {
    if (path === '/login' && !sent.has('pw')) {
      const body = `<form method=post><input type=hidden name=csrf value=${CSRF}><input type=password name=pw></form>`;
      return { body, headers: { 'set-cookie': `csrf=${CSRF}` } };
    }
    if (path === '/login') {
      if (sent.get('pw') !== 'correct-horse-7' || sent.get('csrf') !== CSRF) return { status: 403 };
      return { body: `<h1>Mill</h1><p>key ${TOKEN}</p><i>${sent.get('pw')}</i>`, headers: { 'set-cookie': 'in=1' } };
    }
    if (!headers.cookie?.includes('in=1') || headers['x-key'] !== TOKEN.split('').reverse().join(''))
      return { status: 401 };
    return path === '/list/Mill' ? `<li class=c><b>1</b> <a href=/1>More</a></li><!-- ${TOKEN} -->` : '<p>Filed</p>';
  };

  test('gives cookies and variables, and its recording holds no secret', async () => {
    const j = await job(list, server, { login, case: detail });
    const { result } = await j.replayed();
    expect(result.fields).toEqual({
      cases: [{ id: '1', link: `${j.url}/1`, detail: { stage: 'Filed', town: 'Mill' } }],
    });
    for (const secret of [TOKEN, CSRF, 'correct-horse-7']) expect(everythingIn(j.root)).not.toContain(secret);
    expect((await j.command('check', 'a.extract.yaml', 'a/good.html')).code).toBe(0);
  });

  test("its failure is the run's, and names it", async () => {
    const j = await job(list, server, { login: login.replace('town: h1', 'town: h2'), case: detail });
    const { result } = await j.check();
    expect(result).toMatchObject({ status: 'contract-failed', findings: [{ contract: 'login.extract.yaml' }] });
    expect(result.findings[0]!.message).toMatch(/^login\.extract\.yaml: town/);
    expect(j.asked()).toEqual(['/login', '/login']);
    await expect(j.replayed()).rejects.toThrow('login.extract.yaml: town');
  });

  test('a page whose secret was not found is not kept', async () => {
    const j = await job(list, server, { login: login.replace('select: p', 'select: code'), case: detail });
    const { code, stdout, stderr } = await j.command('run', '--state', 'state', '--env', 'PASSWORD');
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('login.extract.yaml: token')]);
    expect(stdout + stderr + everythingIn(j.root)).not.toContain(TOKEN);
  });

  test('a later one has the fields of an earlier one, and may read the same address', async () => {
    const second = "vars: { first: x }\nurl: 'URL/step?after={{ first }}'\nfields: { second: p }\n";
    let count = 0;
    const j = await job(
      `url: URL/step\nrequest: { before: [one.extract.yaml, two.extract.yaml] }\nfields: { now: p, later: { compute: second } }\n`,
      ({ query, headers }) => ({
        body: `<p>${query.get('after') ?? ''}${headers.cookie ? 'known' : 'new'}</p><!-- ${count++} -->`,
        headers: { 'set-cookie': 'seen=1' },
      }),
      { one: 'url: URL/step\nfields: { first: p }\n', two: second },
    );
    expect((await j.replayed()).result.fields).toEqual({ now: 'known', later: 'newknown' });
  });
});

test('unique drops repeats across pages and addresses, and a top-level compute sees the joined list', async () => {
  const contract = `url: [URL/a, URL/b]\nnext: a\n${counted('unique: true, key: id, ')}  size: { compute: cases.length, type: integer }\n`;
  const j = await job(contract, ({ path, page }) => {
    if (path === '/b') return `<h1>2</h1>${items(1, 4)}`;
    return `<h1>3</h1>${page === 1 ? `${items(1, 2)}<nav><a href="?page=2">Next</a></nav>` : items(2, 3, 3)}`;
  });
  const run = await j.replayed();
  expect([idsOf(run), run.result.fields!.size]).toEqual(['1,2,3,4', 4]);
});

test('under unique, a server that ignores the link still fails', async () => {
  let time = 0;
  const page = () => `<h1>${time++}</h1>${items(1, 2)}<nav><a href="?page=2">Next</a></nav>`;
  const j = await job(`url: URL/list\nnext: a\n${fields('unique: true, ')}`, page);
  expect(j.problems(await j.check())).toEqual(['next-loop /list?page=2']);
});

test("the editor's preview joins posted pages without their repeats, with the variables of before", async () => {
  const contract = `url: URL/list
request: { before: [place.extract.yaml], submit: { form: form } }
next: { select: a, submit: { form: form } }
fields:
  cases: { each: .c, unique: true, fields: { id: b, place: { compute: town } } }
`;
  const pages = ['', `${items(1, 2)}<nav><a href="javascript:post()">Next</a></nav>`];
  pages.push(pages[1]!.replace('<b>1', '<b>3'), items(4));
  const answer = ({ path, sent }: Asked) => {
    const number = sent.has('state') ? Number(sent.get('state')) + 1 : 0;
    const form = `<form method=post><input type=hidden name=state value=${number}></form>`;
    return path === '/place' ? '<p>Mill</p>' : form + pages[number];
  };
  const j = await job(contract, answer, { place: 'url: URL/place\nfields: { town: p }\n' });
  await j.replayed();
  const e = editorOn(Object.fromEntries(filesIn(j.root).map((name) => [name, j.read(name)])));
  const { verdict, fields: views } = preview(e.workspace, { uri: e.uri('a/good.html') });
  const { total, records } = views[0].list;
  const shown = records.map((record) => record.fields.map(({ values }) => values[0].text).join(' '));
  expect([verdict.expectation, total, shown]).toEqual(['met', 4, ['1 Mill', '2 Mill', '3 Mill', '4 Mill']]);
});

test('a file goes through the converter, but a fixture has been through it', async () => {
  const j = await job(`input: { convert: decode }\n${fields()}`, () => '');
  j.write('page.html', btoa(items(1, 2)));
  const converter = ['--converter', `decode=node -p "atob(fs.readFileSync(0, 'utf8'))"`];
  expect((await j.command('add', 'a.extract.yaml', 'page.html', ...converter)).code).toBe(0);
  const { stdout } = await j.command('check', 'a.extract.yaml', 'a/page.html', '--json', ...converter);
  expect(idsOf({ result: JSON.parse(stdout) })).toBe('1,2');
});
