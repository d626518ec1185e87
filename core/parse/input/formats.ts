// Detects text formats (JSON, XML, CSV, web archives) that the HTML parser would accept without an error.
import { html } from 'parse5';
import { Refusal } from '../../errors';
import { type Finding, finding } from '../../findings/findings';
import type { Range } from '../../range';
import { nameSet } from '../element-names';
import { formatOfContentType, formatOfFileName, INPUT_FORMATS, type InputFormat } from '../input-formats';
import { firstBytesOf } from './accept';

export const FORMAT_SAMPLE = 16_384;
const SHORT_SAMPLE_LENGTH = 256;
/** How many characters at the sample's end may be unmatched, as the sample can end inside a JSON literal or escape. */
export const MAX_CUT_TOKEN = 8;

const HEADERS = String.raw`^\s*(?=[\w-]+:)`;
/** Returns a lookahead for a header line before the first empty line. */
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
/** With byte order marks and NULs removed, the ASCII at the start of an archive is the same in every encoding. */
export const BOM_AND_NULS = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\x00/g; // oxlint-disable-line no-control-regex

export const XSSI_PREFIX = String.raw`\)\]\}',?|while ?\(1\);|for ?\(;;\);|\{\} ?&&`;
const STRING = String.raw`"(?:[^"\\]|\\[^]|\\$)*(?:"|$)`;
const VALUE_END = String.raw`(?:${STRING}|-?\d[\d.eE+-]*|true|false|null|[\]}])\s*`;
const NEXT_LINE = String.raw`(?<=\n)(?=[\[{])`;
/** Matches the longest prefix that looks like JSON or JSON Lines. */
export const JSON_START = new RegExp(
  String.raw`^\s*(?:(?:${XSSI_PREFIX})\s*)?(?=[\[{])` +
    String.raw`(?:[\[{]\s*|${STRING}\s*:\s*|${VALUE_END}(?:,\s*|(?=[\]}])|${NEXT_LINE}|$))+`,
);
export const JSON_END = /[\]}]\s*$/;

/** Matches everything before the first element: whitespace, declarations, comments and the doctype. */
export const PROLOG = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->)[^])*-->|<!doctype[^>[]*(?:\[[^\]]*\]\s*)?>)*(?=<[a-z_][^>]*>)/i;
const HTML_PAGE = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->)[^])*-->)*<(?:!doctype\s+)?html[\s>]/i;
const MARKUP_START = /^\s*<(?:[!?]|[a-z][^<>]*>[^]*<\/|br\s*\/?>)/i;
export const XHTML = /<!doctype\s+html|\sxmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml/i;
export const FEED_ROOTS: ReadonlySet<string> = new Set(['rss', 'feed', 'rdf:rdf']);
/** A page may omit `<html>` and start with any of these tags. parse5 lists only the tags that it treats specially. */
export const HTML_TAGS: ReadonlySet<string> = new Set([
  ...Object.values(html.TAG_NAMES),
  ...nameSet(
    `abbr acronym audio bdi bdo blink canvas cite data datalist del dfn ins kbd map mark meter output picture progress q
    samp slot time video`,
  ),
]);
/** HTML tags that XML vocabularies seldom use, unlike `title`, `link`, `data` or `table`. */
export const TYPICAL_HTML_TAGS = nameSet(
  'html div span p a ul ol li dl h1 h2 h3 h4 h5 h6 br img b i em strong tr td pre script svg math form input button nav',
);
/** Matches a start tag and captures its name. Comments and CDATA match too, so that tags inside them are ignored. */
export const START_TAG = /<!--(?:(?!-->)[^])*|<!\[CDATA\[(?:(?!\]\]>)[^])*|<([a-z_][^\s/<>]*)/gi;

const CSV_DELIMITERS = [',', ';', '\t', '|'];
export const CSV_SAMPLE_ROWS = 20;
/** An export may have a few lines above or below its table. */
const MIN_CSV_ROW_SHARE = 0.6;
export const QUOTED_CELL = /(?<![^,;\t|\r\n])"(?:[^"]|"")*(?:"|$)/g;
/** A comma in a sentence, or in a number such as 1,299. */
const PROSE_COMMA = /, |\d,\d/;

/** Throws a `Refusal` for a web archive. Runs before decoding, because each part of an archive has its own encoding. */
export function checkIsNotArchive(input: Uint8Array | string): void {
  // Most pages start like this, and can skip the slower patterns.
  if (/^\s*<(?:!doctype )?html/i.test(asciiStartOf(input, SHORT_SAMPLE_LENGTH))) return;
  const start = asciiStartOf(input, FORMAT_SAMPLE);
  const format = ARCHIVES.find(([pattern]) => pattern.test(start))?.[1];
  if (format) throw new Refusal(finding('web-archive', { format }));
}

/** Returns a finding if a body that is about to be parsed as HTML looks like JSON, XML or CSV. */
export function formatDoubts(source: string): Finding[] {
  const sample = source.slice(0, FORMAT_SAMPLE);
  const format = dataFormatOf(sample);
  if (!format) return [];
  return [finding(`${format}-as-html`, {}, { range: firstLineOf(sample) })];
}

/** Throws a `Refusal` for a body in another format than `expected`, such as a server's error page. */
export function checkFormat(source: string, expected: InputFormat): void {
  const sample = source.slice(0, FORMAT_SAMPLE);
  const tests = {
    html: () => HTML_PAGE.test(sample),
    markup: () => MARKUP_START.test(sample),
    json: () => isJson(sample),
  };
  const found = INPUT_FORMATS[expected].rejectedFormats?.find((format) => tests[format]());
  if (!found) return;
  const title = /<title[^<>]*>([^<]+)/i.exec(sample)?.[1];
  const data = { expected, found, start: (title ?? sample).trim().slice(0, SHORT_SAMPLE_LENGTH) };
  throw new Refusal(finding('wrong-format', data, { rule: 'input.format', range: firstLineOf(sample) }));
}

function firstLineOf(sample: string): Range {
  const { 0: line, index } = /\S.{0,79}/u.exec(sample)!;
  return { start: index, end: index + line.length };
}

/** Guesses the format when there is no contract: from the content, else the content type, else the file name. */
export function guessFormat(input: Uint8Array | string, fileName = '', contentType?: string): InputFormat {
  const sample =
    typeof input === 'string'
      ? input
          .slice(0, FORMAT_SAMPLE + 1)
          .replace(/^\uFEFF/, '')
          .slice(0, FORMAT_SAMPLE)
      : asciiStartOf(input, 2 * FORMAT_SAMPLE + 4).slice(0, FORMAT_SAMPLE);
  if (HTML_PAGE.test(sample)) return 'html';
  return dataFormatOf(sample) ?? formatOfContentType(contentType) ?? formatOfFileName(fileName) ?? 'html';
}

function dataFormatOf(sample: string): 'json' | 'xml' | 'csv' | undefined {
  return isJson(sample) ? 'json' : isXml(sample) ? 'xml' : isCsv(sample) ? 'csv' : undefined;
}

function asciiStartOf(input: Uint8Array | string, length: number): string {
  return firstBytesOf(input, length).toString('latin1').replace(BOM_AND_NULS, '');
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
  // Some HTML pages start with an inline SVG of icons.
  const isHtml = root === 'svg' ? !isDeclared : TYPICAL_HTML_TAGS.has(root);
  if (isHtml || XHTML.test(prolog + rootTag)) return false;
  if (!HTML_TAGS.has(root) || root === 'svg') {
    if (isDeclared || FEED_ROOTS.has(root) || rootTag.includes('xmlns')) return true;
  }
  const isClosed =
    sample.length === FORMAT_SAMPLE || rootTag.endsWith('/') || sample.toLowerCase().includes(`</${root}`);
  return isClosed && hasNonHtmlVocabulary(sample.slice(prolog.length));
}

/** True if more tag names are unknown to HTML than typical of HTML. Custom elements (with a hyphen) do not count. */
function hasNonHtmlVocabulary(markup: string): boolean {
  const tags = [...new Set(Array.from(markup.matchAll(START_TAG), ([, name]) => name?.toLowerCase() ?? []).flat())];
  const unknown = tags.filter((name) => !HTML_TAGS.has(name) && !name.includes('-'));
  // SVG and MathML have many names of their own.
  if (tags.includes('svg') || tags.includes('math')) return false;
  return unknown.length > tags.filter((name) => TYPICAL_HTML_TAGS.has(name)).length;
}

/** Whether most of the first lines have the same number of cells. */
function isCsv(sample: string): boolean {
  if (/^\s*</.test(sample)) return false;
  const lines =
    sample
      .replace(QUOTED_CELL, 'cell')
      .match(/[^\r\n]+/g)
      ?.slice(0, CSV_SAMPLE_ROWS) ?? [];
  return CSV_DELIMITERS.some((delimiter) => {
    const rows = lines.map((line) => line.split(delimiter));
    const header = rows.find((row) => {
      const alike = rows.filter(({ length }) => length === row.length).length;
      return row.length > 1 && alike > 1 && alike >= rows.length * MIN_CSV_ROW_SHARE;
    });
    return header !== undefined && isHeaderRow(header, delimiter);
  });
}

/**
 * Rules out indented lines, statements that end in ";", sentences and markup, which can also have the same number of
 * delimiters on each line.
 */
function isHeaderRow(cells: string[], delimiter: string): boolean {
  const line = cells.join(delimiter);
  if (cells.filter((cell) => cell.trim()).length < 2 || /<[a-z/]|&\w+;/i.test(line)) return false;
  return !PROSE_COMMA.test(line) || delimiter !== ',' || (cells.length > 2 && !/[.!?]$/.test(line));
}
