// The other libraries that the benchmark compares against. Their one-time setup happens at import, outside the timed
// code.
import kreuzberg from '@kreuzberg/html-to-markdown-node';
import { load } from 'cheerio';
import { compile } from 'html-to-text';
import { parse } from 'node-html-parser';

const htmlToText = compile({
  wordwrap: false,
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'img', format: 'skip' },
  ],
});

/** For each library, the simplest code that converts a page to text without scripts and styles. */
export const TO_TEXT = {
  'node-html-parser': (page) =>
    parse(page, { blockTextElements: { script: false, style: false, noscript: false } }).structuredText,
  'html-to-text': htmlToText,
  '@kreuzberg/html-to-markdown-node': (page) =>
    kreuzberg.convert(page, { outputFormat: 'Plain', extractMetadata: false, skipImages: true }).content ?? '',
  cheerio(page) {
    const $ = load(page);
    $('script, style, noscript').remove();
    return $('body').text();
  },
};

/** Uses cheerio to read the same values as the `each` list in records.ts, as untyped strings. */
export function recordsByCheerio(page) {
  const $ = load(page);
  return $('article')
    .toArray()
    .map((element) => $(element))
    .map((record) => ({ v: record.find('h2').text(), d: record.find('time').text(), p: record.find('b').text() }));
}
