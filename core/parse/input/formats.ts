// Formats that are text with tags in it, and so would be read as HTML without a complaint.
import { html } from 'parse5';
import { Refusal } from '../../errors';
import type { Finding } from '../../result';
import { startOf } from './accept';

export const FORMAT_SAMPLE = 16_384;
const SHORT_SAMPLE = 256;
/** The sample may end inside a JSON literal or escape. */
export const MAX_CUT_TOKEN = 8;

const HEADERS = String.raw`^\s*(?=[\w-]+:)`;
/** A header that stands before the first empty line. */
const header = (line: string): string => String.raw`(?=(?:[^\r\n]+\r?\n)*?${line})`;
const FIRST_PART = String.raw`[^]*?\n--.+\r?\n[\w-]+:`;
const MHTML = 'an MHTML archive. Save the page as "Webpage, HTML Only" instead';
const SAFARI = 'a Safari web archive. Save the page with the format "Page Source" instead';
export const ARCHIVES: [RegExp, string][] = [
  [new RegExp(HEADERS + header(String.raw`content-type:\s*multipart/related`) + FIRST_PART, 'i'), MHTML],
  // Internet Explorer writes no parts for a page without images.
  [
    new RegExp(
      HEADERS +
        header(String.raw`content-type:\s*text/html`) +
        header(String.raw`content-transfer-encoding:\s*(?:quoted-printable|base64)`) +
        String.raw`(?:[^\r\n]+\r?\n)+\r?\n\s*(?:<|=[\dA-F]{2}|[\w+/]{20})`,
      'i',
    ),
    MHTML,
  ],
  [/^bplist0/, SAFARI],
  [/^\s*(?:<[?!][^>]*>\s*)*<plist[^]*<key>Web(?:MainResource|Subresources|SubframeArchives)</, SAFARI],
];
/** Without these, the ASCII of an archive's start reads the same in every encoding. */
export const BOM_AND_NULS = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\x00/g; // oxlint-disable-line no-control-regex

export const XSSI_PREFIX = String.raw`\)\]\}',?|while ?\(1\);|for ?\(;;\);|\{\} ?&&`;
const STRING = String.raw`"(?:[^"\\]|\\[^]|\\$)*(?:"|$)`;
const VALUE_END = String.raw`(?:${STRING}|-?\d[\d.eE+-]*|true|false|null|[\]}])\s*`;
const NEXT_LINE = String.raw`(?<=\n)(?=[\[{])`;
/** As much of a text's start as reads like JSON or JSON Lines. */
export const JSON_START = new RegExp(
  String.raw`^\s*(?:(?:${XSSI_PREFIX})\s*)?(?=[\[{])` +
    String.raw`(?:[\[{]\s*|${STRING}\s*:\s*|${VALUE_END}(?:,\s*|(?=[\]}])|${NEXT_LINE}|$))+`,
);
export const JSON_END = /[\]}]\s*$/;

/** What can stand before the first element, up to that element. */
export const PROLOG = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->)[^])*-->|<!doctype[^>[]*(?:\[[^\]]*\]\s*)?>)*(?=<[a-z_][^>]*>)/i;
export const XHTML = /<!doctype\s+html|\sxmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml/i;
export const FEED_ROOTS: ReadonlySet<string> = new Set(['rss', 'feed', 'rdf:rdf']);
/** A page may leave out `<html>`, and start with any of these. */
export const HTML_TAGS: readonly string[] = Object.values(html.TAG_NAMES);

/** Asked before decoding, as an archive's parts each have an encoding of their own. */
export function checkIsNoArchive(input: Uint8Array | string): void {
  const asciiOf = (length: number): string => startOf(input, length).toString('latin1').replace(BOM_AND_NULS, '');
  // Spares most pages the patterns.
  if (/^\s*<(?:!doctype )?html/i.test(asciiOf(SHORT_SAMPLE))) return;
  const start = asciiOf(FORMAT_SAMPLE);
  const what = ARCHIVES.find(([pattern]) => pattern.test(start))?.[1];
  if (what) throw new Refusal('invalid-input', { code: 'web-archive', message: `Expected a page, but found ${what}.` });
}

export const FORMAT_MESSAGES = {
  'json-as-html':
    'Expected HTML, but found JSON. Read as HTML, its strings lose what looks like a tag, and "&amp;" and runs of spaces change. Check the address, or set "input: { format: json }".',
  'xml-as-html':
    'Expected HTML, but found a feed or other XML. Read as HTML, <link> loses its text, CDATA is dropped or cut, and <empty/> tags swallow what follows. Use the address of the HTML page, or read it with an XML parser.',
};

export function formatWarnings(source: string): Finding[] {
  const sample = source.slice(0, FORMAT_SAMPLE);
  const code = isJson(sample) ? 'json-as-html' : isXml(sample) ? 'xml-as-html' : undefined;
  if (!code) return [];
  const { 0: firstLine, index } = /\S.{0,79}/u.exec(sample)!;
  const range = { start: index, end: index + firstLine.length };
  return [{ code, severity: 'warning', message: FORMAT_MESSAGES[code], range }];
}

function isJson(sample: string): boolean {
  if (/^\s*</.test(sample)) return false;
  const length = JSON_START.exec(sample)?.[0].length ?? 0;
  return length > FORMAT_SAMPLE - MAX_CUT_TOKEN || (length === sample.length && JSON_END.test(sample));
}

function isXml(sample: string): boolean {
  const prolog = PROLOG.exec(sample)?.[0];
  if (prolog === undefined) return false;
  const rootTag = sample.slice(prolog.length + 1, sample.indexOf('>', prolog.length));
  const root = rootTag.split(/[\s/]/, 1)[0]!.toLowerCase();
  const isDeclared = prolog.includes('<?xml');
  // Some pages start with their icons.
  const isHtml = root === 'svg' ? !isDeclared : HTML_TAGS.includes(root);
  if (isHtml || XHTML.test(prolog + rootTag)) return false;
  return isDeclared || FEED_ROOTS.has(root) || rootTag.includes('xmlns');
}
