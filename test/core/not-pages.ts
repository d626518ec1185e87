// Inputs shared by the core's tests and the Python module's tests, which must produce the same results.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

const signs = parse(readFileSync(new URL('signs.yaml', import.meta.url), 'utf8'));
export const SIGN_PAGES = Object.entries<any>(signs).flatMap(([code, pages]) =>
  Object.entries<string>(pages).map(([name, page]) => ({
    name,
    page,
    codes: ['none', 'missed'].includes(code) ? [] : [code],
  })),
);

const PART = '--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<h1>Caf=C3=A9</h1>\n--b--\n';
const MHTML = {
  Chrome: `From: <Saved by Blink>\nSnapshot-Content-Location: https://example.org/\nSubject: Café\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\ttype="text/html";\n\tboundary="b"\n\n\n${PART}`,
  Word: `MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\nThis document is a Single File Web Page.\n\n${PART}`,
  'type first': `content-type:\n Multipart/Related; boundary=b\nmime-version: 1.0\n\n${PART}`,
  'Internet Explorer, one part': `From: "Saved by Windows Internet Explorer 8"\nSubject: \nMIME-Version: 1.0\nContent-Type: text/html;\n\tcharset="utf-8"\nContent-Transfer-Encoding: quoted-printable\n\n=EF=BB=BF<h1>Caf=C3=A9</h1>`,
};
const PLIST =
  '<?xml version="1.0"?>\n<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "p.dtd">\n<plist version="1.0">';
const LONG_JSON = JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, t: '😀\n"', ok: false })));

/** Inputs that are not HTML pages, keyed by the expected finding code. */
export const FORMATS = {
  'web-archive': [
    ...Object.values(MHTML).flatMap((text) => [text, text.replaceAll('\n', '\r\n'), `\ufeff${text}`]),
    'bplist00\u0001\u0002_\u0010\u000fWebMainResource<h1>Page</h1>',
    `${PLIST}<dict><key>WebMainResource</key><dict><data>PGgxPg==</data></dict></dict></plist>`,
  ],
  'json-as-html': [
    '{"data":[{"t":"a<b"},{"t":"d>e"}]}',
    '\ufeff [\n  1.5e3, -2, true, null, "a\\"]"\n]\n',
    '[]',
    ')]}\',\n{"a":1}',
    'while(1);[["a"]]',
    'for (;;);{"a":{}}',
    '{"a":1}\r\n{"a":2}\r\n',
    LONG_JSON,
    JSON.stringify({ html: '<p>"Text"</p>'.repeat(5000) }),
  ],
  'xml-as-html': [
    '<?xml version="1.0"?>\n<?xml-stylesheet href="a.xsl"?>\n<!-- a > b --><rss version="2.0"><channel><link>a</link></channel></rss>',
    '<rss><channel>News</channel></rss>',
    '\ufeff<feed xmlns="http://www.w3.org/2005/Atom"><id>1</id></feed>',
    '<rdf:RDF xmlns:rdf="urn:r"><item>1</item></rdf:RDF>',
    '<urlset xmlns="urn:s" xmlns:xhtml="http://www.w3.org/1999/xhtml"><loc>a</loc></urlset>',
    '<?xml version="1.0"?><!DOCTYPE prices [<!ENTITY a "b">]><prices><price>5</price></prices>',
    `${PLIST}<dict><key>Name</key></dict></plist>`,
    '<lots><lot><closed/><free>3</free></lot></lots>',
    '<parking-lots>\r\n<lot id="1"><name>North</name></lot></parking-lots>',
    '<data><row><title>A</title><text><![CDATA[<p><b>B</b> <i>C</i></p>]]></text></row></data>',
    '<body copyright="none"><route tag="1"/><p>1</p><stop tag="2"/></body>',
  ],
  'csv-as-html': [
    'name,free\nNorth,3\n',
    '\ufeffName;Preis\r\nTee;"1,50"\r\n"Saft; kalt";2\r\n',
    'id\tnote\n1\ta<b\n2\tc>d',
    '"a","b"\n"two\nlines","<b>""x""</b>"\n"3","4"',
    'Export of 4 May\n\nday,low,high\n1,2,3\n4,5,6\n',
    'name, free, total\nNorth, 3, 40\n',
  ],
  none: [
    '<my-card><card-title>A</card-title><p>B</p></my-card>',
    '<content><h1>A</h1><p>B</p></content>',
    '<picture><source srcset=a><img src=b></picture><time>Noon</time>',
    '<section><svg><g><path/><circle/></g></svg>Text</section>',
    '<name> stands for your name.',
    'Hello, Ada\nGoodbye, Ada',
    'Total 1,299\nTax 1,100',
    'a = 1;\nb = 2;',
    '\tOne\n\tTwo',
    'From: a@example.org\nMIME-Version: 1.0\nContent-Type: text/plain\n\nHello',
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\nThat is how an archive starts.',
    'Content-Type: text/html\nContent-Transfer-Encoding: base64\n\nThese two headers are common.',
    `An archive looks like this.\n\n${MHTML.Word}`,
    `<pre>${MHTML.Word}`,
    '[1] A footnote [2]',
    '[1]\nA footnote',
    '[12:30]',
    '[INFO] started',
    '{name} is a placeholder',
    '{"a": 1} is JSON, and so is {}',
    '{{ title }}<p>Text</p>',
    '<?xml version="1.0"?><!DOCTYPE html><html xmlns="http://www.w3.org/1999/xhtml"><p>Text</p></html>',
    '<?xml encoding="UTF-8"><p>Text',
    '<svg xmlns="http://www.w3.org/2000/svg"></svg><p>Text',
    '<feed-list>Text</feed-list>',
  ],
};

/** Pairs of a Content-Type header and the expected encoding of a page that declares none itself. */
export const CONTENT_TYPES = [
  ['text/html; charset=gbk, text/html', 'gbk'],
  ['text/html, TEXT/HTML;charset="gbk"', 'gbk'],
  ['text/html;charset=gbk, text/html;charset=koi8-r', 'koi8-r'],
  ['text/html;charset=gbk, text/html;charset=koi8-r, text/html', 'gbk'],
  ['text/html;charset=gbk, */*, nonsense, , text/html;charset=', 'gbk'],
  ['text/html;charset=gbk,koi8-r', 'gbk'],
  ['text/html;x="a, text/plain";charset=gbk', 'gbk'],
  ['text/plain;charset=gbk, text/html', 'utf-8'],
  ['text/html;charset=gbk, text/plain, text/html', 'utf-8'],
  ['text/html, text/plain', null],
  ['*/*', null],
];

const META = '<meta charset=koi8-r>';
const hiding = (markup: string) => [`${markup}<meta charset=gbk>Text`, 'gbk'];
/** Pairs of a page and its expected encoding. */
export const DECLARATIONS = [
  ...'script style title textarea xmp iframe noembed noframes'
    .split(' ')
    .map((name) => hiding(`<${name} a=">">"${META}"</${name.toUpperCase()} >`)),
  hiding(`<script></scripts>${META}</script>`),
  hiding(`<script/>${META}</script>`),
  hiding(`<script><!-- <script></script> ${META} --></script>`),
  hiding(`<!-- > ${META} -->`),
  hiding(`<p title='${META}'>`),
  hiding('<!-- <script> --><p title="<script>"><a href=?a="b><style-box>'),
  hiding('<script><!-- </script>'),
  hiding('<!--><!-- --!>'),
  hiding(`<script>${'a<b;'.repeat(16_000)}"${META}"</script>`),
  [`<script>document.write('${META}')</script>Text`, 'utf-8'],
  [`<script>"${META}${' '.repeat(66_000)}"</script><meta charset=gbk>Text`, 'utf-8'],
  [`<noscript>${META}</noscript>Text`, 'koi8-r'],
  [`<?xml version="1.0" encoding="gbk"?><html><title>${META}</title>Text`, 'gbk'],
];
