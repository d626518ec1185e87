import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONTENT_TYPES, DECLARATIONS, FORMATS, SIGN_PAGES } from '../core/not-pages';
import { inputOf } from '../support/cases';
import { checkInPython, expectSameAsCore, PYTHONS } from './python';

const folder = new URL('../cases/', import.meta.url);
const cases = readdirSync(folder)
  .flatMap((file) => parse(readFileSync(new URL(file, folder), 'utf8')))
  .filter(({ contract }) => !/fields:/.test(contract ?? ''));

const TAGS =
  `a b i nobr span p div h1 h2 ul li dl dd dt table tbody tr td th caption colgroup col form button select option
  optgroup pre textarea title script style noscript svg path foreignObject math mi ruby rt sup br hr img body head html
  object main xmp`.split(/\s+/);
const PIECES = [
  ...TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`, `<${tag} class=x>`]),
  '<!-- c -->',
  '<!-->',
  '<!--',
  '-->',
  '--!>',
  '<![CDATA[',
  ']]>',
  '<?pi>',
  '</>',
  '</ p>',
  '<path/>',
  '<div/>',
  '<a href=/x>',
  '&amp;',
  '&copy=',
  '&notit;',
  '&#1;',
  '&#x80;',
  '&#0;',
  '&',
  '< ',
  '\r\n',
  '\u00a0',
  'e\u0301',
  '<img alt="a&copy=b&lt;">',
];

describe.each(PYTHONS)('%s', (python) => {
  test('the cases without fields', async () => {
    expect(cases.length).toBeGreaterThan(35);
    const pageCases = cases.map((entry) => ({ page: inputOf(entry), contract: entry.contract }));
    expect(await expectSameAsCore(python, pageCases)).toContain('ok');
  });

  test.each([
    {},
    { whitespace: 'strict', images: true },
    { skip: '.x', keep: ['noscript', 'svg'], blocks: 'b', inline: ['li', 'td'] },
    { links: true },
    { root: 'a, td > *, p ~ div' },
  ])('tag soup under %j', async (text) => {
    const piece = fc.oneof(
      fc.constantFrom(...PIECES),
      fc.constantFrom(...PIECES),
      fc.constantFrom('1', 'w', ' ', '\n'),
    );
    const soup = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
    const pages = fc.sample(fc.tuple(fc.constantFrom('', '<!doctype html>'), soup), { seed: 5, numRuns: 1000 });
    await expectSameAsCore(
      python,
      pages.map((parts) => ({ page: parts.join(''), contract: { text, allow: ['swallowed-text'] } })),
      ['error'],
    );
  });

  test('a page that is cut off anywhere', async () => {
    const page = `<!doctype html><title>T &amp; t</title><p class="a>b" id='c'>One &euro; <!-- c --><script>a<b</script></p >Two`;
    await expectSameAsCore(
      python,
      Array.from(page, (_, end) => ({ page: page.slice(0, end), contract: { allow: ['swallowed-text'] } })),
      ['error'],
    );
  });

  test('every kind of rule, passing and failing', async () => {
    const contract = {
      text: { root: 'main', skip: 'nav' },
      require: [
        { heading: 'RELEASE  notes' },
        { text: 'straße οδος' },
        { pattern: '^v\\d+$', min: 2, max: 3 },
        { select: 'li', min: 2, max: 3 },
        { minLength: 30 },
        { maxLineLength: 20 },
      ],
      reject: [
        { title: 'oops' },
        { heading: 'gone' },
        { text: 'try later' },
        { pattern: 'E\\d{3}' },
        { select: '#wall' },
      ],
      empty: [{ text: 'nothing yet' }, { select: '.none' }],
    };
    const good = '<main><h1>Release <i>notes</i></h1><p>STRAẞE<br>ΟΔΟΣ<li>v1<li>v2';
    const pages = {
      ok: [good, `${good}<p>${'😀'.repeat(20)}`, `${good}<nav>try later</nav>`],
      empty: [`${good}<p>Nothing yet`, `${good}<p class=none>`],
      'error-page': ['<title>Oops!</title>', '<h2>Gone</h2>', 'Try later', 'E500', '<p id=wall>'].map(
        (more) => good + more,
      ),
      'contract-failed': [
        good.replace('STRAẞE', 'STRASSE'),
        good.replace('<li>v2', ''),
        good.replace('v2', 'v٢'),
        `${good}<li>v3<li>v4`,
        `${good}<p>${'x'.repeat(21)}`,
        '<main class=none>',
        '<div>Moved</div>',
      ],
    };
    const statuses = await expectSameAsCore(
      python,
      Object.values(pages)
        .flat()
        .map((page) => ({ page, contract })),
    );
    expect(statuses).toEqual(Object.entries(pages).flatMap(([status, list]) => list.map(() => status)));
  });

  test('selectors, with and without quirks', async () => {
    const selectors =
      `P|.a|.A|#x|#X|p.a.b|[data-k]|[data-k=""]|[data-k=v-w]|[data-k="V-W" i]|[data-k^=v]|[data-k$=w]|[data-k*="-"]
      |[data-k*=""]|[class~=b]|[type=text]|[type=text s]|div p|div > p|p + p|p ~ *|p:not(.a, div > p)|:is(b, i)|.a\\:b
      |table > tbody|template p|[href="?a=1&copy=2"]|body.late`.split(/\s*\|/);
    const contract = {
      require: [...selectors, '[data-k|=v]'].flatMap((select) => [1, 2, 3].map((min) => ({ select, min }))),
    };
    const body = `<div><p class="a b" id=x data-k=v-w>1<p class=A data-k>2</p><b><p class=a:b>3</b></div><input type=TEXT>
      <table><tr><td><a href="?a=1&copy=2">4</a></table><template><p>5</template><body class=late>`;
    const doctypes = [
      '',
      '<!DOCTYPE html>',
      '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
      '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "loose.dtd">',
      '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 3.2 Final//EN">',
    ];
    await expectSameAsCore(
      python,
      doctypes.map((doctype) => ({ page: doctype + body, contract })),
    );
  });

  test('built-in signs, on and off', async () => {
    const pages = [
      '<title>Just a moment… | Shop</title><p>Wait',
      '<h1>503 Service Unavailable</h1>',
      '<body><script src="//x.awswaf.com/c.js"></script><div><p id=challenge-container>Wait',
      '<div id=app>Loading…</div><script type=Module></script>',
      '<p>Shop</p><noscript>Needs JavaScript</noscript><script></script>',
      '<div id=app></div><script type=application/ld+json></script>',
      `<h1>Access denied</h1><p>${'An article. '.repeat(200)}`,
    ];
    const pageCases = [true, false].flatMap((builtInSigns) =>
      pages.map((page) => ({ page, contract: { builtInSigns, require: [{ text: 'article' }] } })),
    );
    const statuses = await expectSameAsCore(python, pageCases);
    expect(statuses.slice(0, 7).join(' ')).toBe(
      'error-page error-page error-page needs-browser needs-browser contract-failed ok',
    );
  });

  test('redirects, captchas, consent walls, and the real pages that resemble them', async () => {
    const contracts = [{}, { url: 'https://example.org/next.html', text: { keep: 'noscript', skip: 'form' } }];
    const pageCases = contracts.flatMap((contract) => SIGN_PAGES.map(({ page }) => ({ page, contract })));
    expect(await expectSameAsCore(python, pageCases)).toContain('error-page');
  });

  test('mixtures of those pages', async () => {
    const piece = fc.constantFrom(...SIGN_PAGES.flatMap(({ page }) => page.split(/(?=<(?:h1|p|div|form|script)\b)/)));
    const pages = fc.sample(fc.array(piece, { minLength: 2, maxLength: 5 }), { seed: 5, numRuns: 1000 });
    const pageCases = pages.map((pieces) => ({ page: pieces.join('') }));
    expect(await expectSameAsCore(python, pageCases, ['error'])).toContain('error-page');
  });

  test('archives, JSON and XML, with and without strict', async () => {
    const pages = Object.values(FORMATS).flat();
    const pageCases = [false, true].flatMap((strict) => pages.map((page) => ({ page, contract: { strict } })));
    expect(new Set(await expectSameAsCore(python, pageCases))).toEqual(
      new Set(['invalid-input', 'ok', 'contract-failed']),
    );
  });

  test.each([
    ['<!--$?--><template id="B:0"></template>Wait<!--/$-->', 'parts that React streams'],
    ['<p>A <x-y><template shadowrootmode=open>B</template></x-y>', 'a declarative shadow root'],
    ['<p><span data-cfemail=00614062>[email protected]</span>', 'a protected e-mail address'],
    ['<meta charset=latin1><p>Café', 'its bytes are valid UTF-8'],
    ['<lots><lot>3</lot></lots>', 'may be XML', 'xml-as-html'],
    ['name,free\nNorth,3', 'may be CSV', 'csv-as-html'],
    ['<p>A<video>B', 'may lose text', 'swallowed-text'],
    ['<h1>Menu</h1><iframe src=/menu></iframe>', 'little but a frame', 'frame-page'],
    ['<form method=post><img src=/i.php><input name=a><button>Go</button></form>', 'may be a captcha'],
  ] as string[][])('%s fails, and says why', async (page, reason, doubt) => {
    const [refused, allowed] = await checkInPython(python, [{ page }, { page, contract: { allow: doubt && [doubt] } }]);
    expect(refused.text).toBeUndefined();
    expect(refused.findings[0]).toMatchObject({ code: 'unsupported-page', message: expect.stringContaining(reason) });
    expect(allowed.status).toBe(doubt ? 'ok' : refused.status);
  });

  test('allow, and a protected address outside the text', async () => {
    const pageCases = [
      { page: '{"a":1}', contract: { allow: ['json-as-html'], strict: true } },
      { page: '<rss>News</rss>', contract: { allow: ['xml-as-html'] } },
      { page: '<p>News</p><footer data-cfemail=00614062>Hidden</footer>', contract: { text: { skip: 'footer' } } },
    ];
    expect(await expectSameAsCore(python, pageCases)).toEqual(['ok', 'ok', 'ok']);
  });

  test('secrets in the address stay out of links', async () => {
    const urls = [
      'https://example.org/a?token=SECRET&page=2',
      'https://user:SECRET@example.org/a;jsessionid=SECRET?refresh_token=SECRET#access_token=SECRET',
      'https://example.org/a?next=%2Fb%3Fapi_secret%3DSECRET',
    ];
    const page = '<a href="">Same</a> <a href="#top">Top</a> <a href="b">Other</a>';
    const pageCases = urls.map((url) => ({ page, url, contract: { text: { links: true } } }));
    expect(await expectSameAsCore(python, pageCases)).toEqual(['ok', 'ok', 'ok']);
    expect(JSON.stringify(await checkInPython(python, pageCases))).not.toContain('SECRET');
  });

  test('repeated content types, and declarations that are no tags', async () => {
    await expectSameAsCore(
      python,
      [
        ...CONTENT_TYPES.map(([contentType]) => ({ page: '<p>Text', contentType })),
        ...DECLARATIONS.map(([page]) => ({ page })),
      ],
      ['error'],
    );
  });

  test('strict, on a page that passes, fails or is refused', async () => {
    const contract = { strict: true, text: { links: true }, require: [{ text: 'news' }], empty: [{ text: 'no news' }] };
    const pages = [
      'News',
      '<a href=/a>News</a>',
      '<a href=/a>No news</a>',
      '<a href=/a>Sport</a>',
      '<h1>Forbidden</h1><a href=/a>News</a>',
    ];
    const statuses = await expectSameAsCore(
      python,
      pages.map((page) => ({ page, contract })),
    );
    expect(statuses.join(' ')).toBe('ok contract-failed contract-failed contract-failed error-page');
  });

  test('links, with and without a base', async () => {
    const hrefs =
      String.raw`|#top|?q=é 'x'|a b/é.html|../../../up|./x/..|/%2e/y/%2E./z|\dir\file|//Other.ORG:443|http:rel|https:rel
      |HTTP://A.example:80/a/../b?#|https://me:p@ss@a.example:0444/|https://bücher.example/|https://faß.example|http://[0:0::1]/
      |http://10.0.0.1./|http://1.2.3.4.5/|http://a b/|http://|http://a:port/|mailto:A B@x.org?subject=a b|tel:+1 2|JavaScript:go()
      |app://Open/a/../b|file:///C:/a b| /pad |/{a}<b>#<c> d|data:text/plain,é`.split(/(?:\n *)?\|/);
    const links =
      hrefs.map((href) => `<p><a href="${href}">link</a>`).join('') + '<a href=/b><h2>Block</h2></a><a href=/n></a>';
    const pageCases = [undefined, 'https://user:secret@example.org/news/2026/?page=2#old'].flatMap((url) =>
      ['', '<base href="../base/">', '<base href="http://cdn.example">'].flatMap((base) =>
        ['normalized', 'strict'].map((whitespace) => ({
          page: base + links,
          contract: { url, text: { links: true, whitespace } },
        })),
      ),
    );
    await expectSameAsCore(python, pageCases);
  });

  test('the limits of parsing', async () => {
    const pageCases = [{ page: '<div>'.repeat(20_001) }, { page: `<p>&#${'9'.repeat(5000)};` }];
    expect(await expectSameAsCore(python, pageCases)).toEqual(['parse-failed', 'ok']);
  });

  test('a runaway pattern is stopped and named', async () => {
    const [result] = await checkInPython(python, [
      { page: `${'a'.repeat(60)}!`, contract: { reject: [{ pattern: '(a+)+$' }] } },
    ]);
    expect(result).toMatchObject({
      status: 'contract-failed',
      findings: [{ code: 'pattern-timeout', rule: 'reject[0]' }],
    });
  });
});
