import { readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { describe, expect, test } from 'vitest';
import { applyFileChanges } from '../../../project/file-changes';
import { prepareAssets, prepareDownload } from '../../../server/commands/prepare-files';
import { followRenames } from '../../../server/commands/renames';
import { runTest, tests } from '../../../server/commands/tests';
import { preview } from '../../../server/page/preview';
import { CONTRACT } from '../../support/session';
import { site } from '../../support/site';
import { editorOn } from '../editor';
import { INSTALLED } from '../samples';

type Editor = ReturnType<typeof editorOn>;

const viewOf = (e: Editor, page = 'a.html') => preview(e.workspace, { uri: e.uri(page), page: {} }).page;

/** Returns the drawing's style sheets and image URLs, with each asset URL resolved to its file's content. */
function drawn(e: Editor, page?: string) {
  const { styles, files, nodes } = viewOf(e, page).drawing;
  const shown = (text: string) => text.replace(/asset:(\d+)/g, (_, at) => `<${atob(files[at].base64)}>`);
  const images = nodes.filter(({ name }) => name === 'img').map(({ attributes }) => new Map(attributes).get('src'));
  return { sheets: styles.map(({ css }) => shown(css)), images: images.map((src) => src && shown(src)) };
}

/** Serves each path with the content type for its file extension. */
function serving(files: Record<string, string | RequestListener>): RequestListener {
  const types = { css: 'text/css', png: 'image/png', woff2: 'font/woff2' };
  return (request, response) => {
    const path = request.url!.split('?')[0];
    const file = files[path];
    if (typeof file === 'function') return file(request, response);
    response
      .writeHead(file === undefined ? 404 : 200, { 'content-type': types[path.split('.')[1]] ?? 'text/html' })
      .end(file);
  };
}

describe('saved by a browser', () => {
  test('sheets come in the order of the cascade, with their imports, fonts and images', () => {
    const e = editorOn({
      'a.html': `<link rel=stylesheet href="./a_files/main%20sheet.css?v=2" media=screen><link rel="alternate stylesheet" href=a_files/css>
<style>b{background:URL( 'a_files/cat.png' )}a:link,[href]{}</style><link rel=stylesheet href=a_files/css media=print onload="media='all'">
<img src=a_files/cat.png><img src="data:image/gif;base64,R0"><img src="data:," data-src=a_files/cat.png><img srcset="a_files/cat.png 2x"><img src=dog.png>`,
      'a_files/main sheet.css':
        '@import "in/more.css" layer(x) supports(display:grid) (width>1px);/* url(cat.png) */i{mask:url(cat.png#m),url(#own)}',
      'a_files/in/more.css': '@import url("../main sheet.css");@font-face{src:url(f.woff2)}',
      'a_files/in/f.woff2': 'font',
      'a_files/cat.png': 'cat',
      'a_files/css': Buffer.from('@charset "latin1";q{content:"é"}', 'latin1'),
    });
    expect(drawn(e)).toEqual({
      sheets: [
        '@media screen {@media (width>1px) {@supports (display:grid) {@layer x {@font-face{src:url("<font>")}}}}}',
        '@media screen {/* url(cat.png) */i{mask:url("<cat>#m"),url(#own)}}',
        'b{background:url("<cat>")}a[data-drawn-href],[data-drawn-href]{}',
        '@charset "latin1";q{content:"é"}',
      ],
      images: ['<cat>', 'data:image/gif;base64,R0', '<cat>', '<cat>', undefined],
    });
  });

  test("no file outside the page's own folder is read", () => {
    const e = editorOn({
      'mine.png': 'mine',
      'b_files/b.png': 'other',
      'a_files/s.css': 'p{background:url(../mine.png)}',
    });
    symlinkSync(e.folder.path('mine.png'), e.folder.path('a_files/link.png'));
    symlinkSync(e.folder.path('b_files'), e.folder.path('a_files/linked'), 'junction');
    symlinkSync(e.folder.path('b_files'), e.folder.path('c_files'), 'junction');
    const sources = [
      'mine.png',
      'a_files/../mine.png',
      'a_files/%2e%2e/mine.png',
      'a_files\\..\\mine.png',
      'b_files/b.png',
    ];
    sources.push('a_files/link.png', 'a_files/linked/b.png', e.folder.path('mine.png'), e.uri('mine.png'));
    e.folder.write(
      'a.html',
      `<link rel=stylesheet href=a_files/s.css>${sources.map((src) => `<img src="${src}">`).join('')}`,
    );
    e.folder.write('c.html', '<img src=c_files/b.png>');
    expect(drawn(e)).toEqual({ sheets: ['p{background:url("")}'], images: sources.map(() => undefined) });
    expect([viewOf(e).drawing.files, drawn(e, 'c.html').images]).toEqual([[], [undefined]]);
  });

  test('sheets that import each other over and over come to an end', () => {
    const sheets = Array.from({ length: 40 }, (_, at) => [
      `a_files/${at}.css`,
      `${`@import "${at + 1}.css";`.repeat(2)}p{}`,
    ]);
    const e = editorOn({ 'a.html': '<link rel=stylesheet href=a_files/0.css>', ...Object.fromEntries(sheets) });
    expect(drawn(e).sheets.length).toBeLessThanOrEqual(500);
  });

  test('the folder follows a rename, and a changed file is drawn anew', () => {
    const e = editorOn({ 'a.html': '<img src="a-Dateien/cat.png">', 'a-Dateien/cat.png': 'cat' });
    renameSync(e.folder.path('a.html'), e.folder.path('b.html'));
    const { moves } = followRenames(e.workspace, { files: [{ oldUri: e.uri('a.html'), newUri: e.uri('b.html') }] });
    expect(moves).toEqual([{ oldUri: e.uri('a-Dateien'), newUri: e.uri('b-Dateien') }]);
    renameSync(e.folder.path('a-Dateien'), e.folder.path('b-Dateien'));
    expect(drawn(e, 'b.html').images).toEqual(['<cat>']);
    const { key } = viewOf(e, 'b.html');
    e.folder.write('b-Dateien/cat.png', 'kitten');
    expect(viewOf(e, 'b.html').key).not.toBe(key);
  });

  test('no asset is a fixture', () => {
    const e = editorOn({
      [CONTRACT]: 'version: 1\nfixtures: news/**/*',
      'news/a.html': 'A',
      'news/a_files/frame.html': 'Advert',
      'news/gone_files/asset-0123456789abcdef.css': '',
      'news/old_files/b.html': 'B',
    });
    expect(tests(e.workspace)[0].fixtures.map(({ uri }) => e.nameOf(uri))).toEqual([
      'news/a.html',
      'news/old_files/b.html',
    ]);
  });
});

describe('downloaded', () => {
  const save = async (e: Editor, url: string, env = {}) => {
    const prepared = await prepareDownload(e.workspace, { url, env, contract: e.uri(CONTRACT), runner: 'node' });
    applyFileChanges(prepared.changes);
    return prepared;
  };

  test("they are saved beside the unchanged page, and the contract's headers stay with its origin", async () => {
    const other = await site(serving({ '/far.png': 'far', '/moved.png': 'moved' }));
    const page = `<link rel=stylesheet href=css/main.css><h1>News of the day</h1><img src="${other.url}/far.png"><img src=/away.png>
<img src=/gone.png><img src=/login><img src=/count.png width=1>`;
    const own = await site(
      serving({
        '/a': page,
        '/css/main.css': '@import "more.css";p{background:url(../cat.png?token=sesame-4711)}/* sesame-4711 */',
        '/css/more.css': '@import "main.css";@font-face{src:url(f.eot),url(f.woff2),url(f.ttf)}',
        '/css/f.woff2': 'font',
        '/cat.png': 'cat',
        '/login': 'Log in',
        '/away.png': (_, response) => response.writeHead(302, { location: `${other.url}/moved.png` }).end(),
      }),
    );
    const e = editorOn({
      ...INSTALLED,
      [CONTRACT]: 'version: 1\nrequest: { headers: { x-key: "${KEY}", x-team: red } }',
    });
    const { summary, show } = await save(e, `${own.url}/a`, { KEY: 'sesame-4711' });
    expect(summary).toContain(
      'a_files holds 6 files of styles and images. 2 files of styles and images could not be saved.',
    );
    expect(e.folder.read('news/a.html')).toBe(page);
    expect(drawn(e, 'news/a.html')).toEqual({
      sheets: ['@font-face{src:url(""),url("<font>"),url("")}', 'p{background:url("<cat>")}/* REDACTED_KEY_ */'],
      images: ['<far>', '<moved>', undefined, undefined, undefined],
    });
    const sent = ({ requests }: typeof own) => requests.map(({ headers }) => [headers['x-key'], headers['x-team']]);
    expect(sent(own)).toEqual(Array(8).fill(['sesame-4711', 'red']));
    expect(sent(other)).toEqual(Array(2).fill([undefined, undefined]));
    rmSync(e.folder.path('news/a_files'), { recursive: true });
    expect(runTest(e.workspace, { contract: e.uri(CONTRACT), uri: show }).state).toBe('passed');
  });

  test('past the limits, the page is saved all the same', async () => {
    const images = Array.from({ length: 310 }, (_, at) => `<img src="/cat.png?${at}">`).join('');
    const files = {
      '/a': `<p>Cats</p>${images}`,
      '/cat.png': 'cat',
      '/b': '<p>Big</p><img src=big.png>',
      '/big.png': 'x'.repeat(5_000_001),
    };
    const { url, requests } = await site(serving(files));
    const e = editorOn({ ...INSTALLED, [CONTRACT]: 'version: 1' });
    const { summary } = await prepareDownload(e.workspace, {
      url: `${url}/a`,
      contract: e.uri(CONTRACT),
      runner: 'node',
    });
    expect(summary).toContain(
      '10 files of styles and images could not be saved. The limits are 300 files, 25 MB and 60 seconds.',
    );
    expect(requests.length).toBe(301);
    expect((await save(e, `${url}/b`)).summary).toContain('The first is big.png (over 5 MB).');
  });

  test('a page with an address is offered them, and those that it no longer names are removed', async () => {
    const { url, host } = await site(serving({ '/cat.png': 'cat', '/dog.png': 'dog' }));
    const pageWith = (image: string) => `<link rel=canonical href="${url}/a"><p>Pets<img src=${image}>`;
    const e = editorOn({ 'a.html': pageWith('cat.png'), 'b.html': '<img src=cat.png>' });
    const download = async () => applyFileChanges((await prepareAssets(e.workspace, { uri: e.uri('a.html') })).changes);
    expect([viewOf(e).drawing.downloadFrom, viewOf(e, 'b.html').drawing.downloadFrom]).toEqual([host, undefined]);
    await download();
    expect([viewOf(e).drawing.downloadFrom, drawn(e).images]).toEqual([undefined, ['<cat>']]);
    e.folder.write('a.html', pageWith('dog.png'));
    await download();
    expect([readdirSync(e.folder.path('a_files')).length, drawn(e).images]).toEqual([1, ['<dog>']]);
  });
});

const MENU = '<li><a href=/>A place to go</a>'.repeat(30);
const PROSE = `<p>${'Many words. '.repeat(30)}</p>`;

test.each([
  [`<h1><a href=/>Site</a></h1>${MENU}<p>Rulings</p>${PROSE}`, '<p>Rulings</p>'],
  [`${PROSE}<main>${MENU}<h1>Title</h1><p>Short</p></main>`, '<h1>Title</h1>'],
  [`<p>Sign in to share this</p><h3>Story</h3>${PROSE}<footer>${PROSE}</footer>`, '<h3>Story</h3>'],
  [`<p>Welcome</p>${MENU}<table><td>First</td>${'<td>12.50'.repeat(20)}</table>`, '<td>First</td>'],
])('the content starts below the menus: %#', (page, expected) => {
  const [{ start, end }] = viewOf(editorOn({ 'a.html': page })).starts;
  expect(page.slice(start.character, end.character)).toBe(expected);
});
