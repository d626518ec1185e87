// Each peer's shortest way from a page to its text without scripts and styles. Work that can be done once is done here.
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

export const PEERS = {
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
