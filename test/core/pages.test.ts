// Tests how the core handles `next`, `follow` and `watch` on a single page.
import { expect, test } from 'vitest';
import { analyse } from '../../core/analyse';
import { parseContract, readConfig } from '../../core/contract/contract';

const LINK = 'u: { select: a, attr: href, type: url }';

test.each([
  ['next: { select: a, stop: true }', '"stop" needs "max", to say how many pages are enough.'],
  ['next: { max: 2 }', 'A top-level field needs "select" to say which element it reads.'],
  ['next: "a >"', expect.stringContaining('is not a valid selector')],
  ['next: { select: a, many: true }', expect.stringContaining('Unknown key "many"')],
  [
    'origins: [https://a.example/files]',
    '"https://a.example/files" is not an origin: a scheme and a host, such as https://a.example.',
  ],
  ['origins: a.example', '"a.example" is not an origin: a scheme and a host, such as https://files.example.org.'],
  ['request: { headers: { "X Key": a } }', '"X Key" is not a header\'s name.'],
  [
    'request: { form: { year: 2026 } }',
    "request.form.year must be text, but YAML reads 2026 as a number. Write '2026'.",
  ],
  [`fields: { ${LINK}, d: { follow: u } }`, '"follow" needs "contract", to say how the linked page is read.'],
  [`fields: { ${LINK}, d: { contract: b.yaml } }`, '"contract" needs "follow", to name the field with the link.'],
  ['fields: { link: a, d: { follow: link, contract: b.yaml } }', '"link" has to be a value with "type: url".'],
  [
    'fields: { link: a, d: { follow: links, contract: b.yaml } }',
    '"links" is not a field beside this one. Did you mean "link"?',
  ],
  [
    `fields: { ${LINK}, d: { follow: u, contract: b.yaml, type: url } }`,
    '"type" does not go with "follow". Move it to the link, or to the other contract.',
  ],
  [
    `fields: { ${LINK}, d: { either: [{ follow: u, contract: b.yaml }] } }`,
    'A field that follows a link cannot be a part, or a definition of "either".',
  ],
  [
    `fields: { l: { each: li, key: d, fields: { ${LINK}, d: { follow: u, contract: b.yaml } } } }`,
    '"d" comes from another page, but a value of this one is needed here.',
  ],
  ['fields: { a: { select: b, once: true } }', '"once" goes beside "follow".'],
  [
    'url: [https://a.example/1, https://a.example/2]\nfields: { tags: { select: i, many: true }, l: { each: li, fields: { n: b } } }',
    expect.stringContaining('would have the values of the first address alone'),
  ],
  ['drift: { watch: [] }', 'drift.watch cannot be empty.'],
])('%s is invalid', (rules, message) => {
  expect(readConfig(`version: 1\n${rules}`).problems.map((problem) => problem.message)).toEqual([message]);
});

// These paths are validated after the whole contract is loaded, because a path may lead into a followed contract.
test.each([
  [
    'fields: { l: { each: li, fields: { name: b } } }\ndrift: { watch: [l.nme] }',
    '"nme" is not a field of "l". Did you mean "name"?',
  ],
  ['drift: { watch: price }', '"price" is not a field of this contract. It has none.'],
])('%s watches no field', (rules, message) => {
  expect(() => parseContract(`version: 1\n${rules}`)).toThrow(message);
});

const PAGED = parseContract('version: 1\nnext: .gone\nfields: { items: { each: li, fields: { name: {} } } }');

test.each<[string, string, boolean]>([
  ['/news', '<a href="?page=2">Next ›</a>', true],
  ['/news', '<link rel=next href="/news/page/2/">', true],
  ['/news/', '<a href="/news/index_2.html">下一页</a>', true],
  ['/news?q=a', '<a aria-label="Next page" href="?q=a&after=Zm9v"><svg></svg></a>', true],
  ['/news', '<a href="?page=1">2</a>', true],
  ['/news', '<a rel=next href="?page=1">Onward</a>', true],
  ['/?p=10', '<a rel=next href="?p=13">How we built a shed in one day</a>', false],
  ['/news', '<button data-url="?page=2">Load more</button>', true],
  ['/news?start=20', '<a href="?start=40">»</a>', true],
  ['/news/page/3', '<a href="/news/page/4">Older posts</a>', true],
  ['/news', '<a href="?page=1">Next</a>', false],
  ['/news?page=3', '<a href="?page=3">»</a><a href="?page=2">2</a><a href="?page=1">Next</a>', false],
  ['/news', '<a href="#">Next</a><a href="/about">Next</a><a href="?month=2">Next month</a>', false],
  ['/news', '<p class="item disabled"><a href="?page=2">Next</a></p><p hidden><a rel=next href="?page=2">a</a>', false],
  ['/news', '<a href="https://other.example/news?page=2">Next</a>', false],
  ['/news', `<a href="javascript:__doPostBack('grid','Page$Next')">&gt;</a>`, true],
  ['/news', `<td><span>1</span> <a href="javascript:__doPostBack('grid$ctl14$ctl01','')">2</a>`, true],
  ['/news', '<a href="#" onclick="go(2); return false">Next</a>', true],
  ['/news', '<form method=post><input type=submit name=forward value="Next >"></form>', true],
  ['/news', '<form method=post><input type=image src=n.gif alt=Weiter></form>', true],
  ['/news', '<button>Load more</button>', true],
  ['/news', '<nav class=pagination><button type=button>1</button><button type=button>2</button></nav>', true],
  ['/news', '<a hx-get="/rows?from=20">Next</a>', true],
  ['/news', '<p class=pager><a href="javascript:void(0)">Next</a><a class=aspNetDisabled>Next</a>', false],
  ['/news', '<form><input type=submit value=Next disabled><button onclick="return false;">Next</button></form>', false],
  ['/news', '<div class=carousel><button onclick="turn()">Next</button></div><button>Next</button>', false],
  ['/news', '<button onclick="unfold()">Show more</button><p>Stars: <a onclick="rate(2)">2</a>', false],
  ['/news', '<form><input name=mail><input type=submit value=›></form><a>1</a><a href="javascript://">2</a>', false],
  ['/news', '<a href="/news/1207">Next</a>', false],
  ['/news', '<a href="/archive/page/2">Next</a>', true],
  ['/', '<a rel=next href="/results?q=a&amp;page=2">Onward</a>', true],
  ['/news', '<a href="/archive/page/7">Next</a><a href="/story?page=2">2</a><a href="/homepage2">Next</a>', false],
])('on %s, %s says that there is a further page: %s', (path, pager, isFurther) => {
  const given = { now: '2026-01-01T00:00:00Z', url: `https://a.example${path}`, pageNumber: 1 };
  const codes = analyse(`<ul><li>One</ul>${pager}`, PAGED, given).result.findings.map(({ code }) => code);
  expect(codes).toEqual(isFurther ? ['missing-next'] : []);
});
