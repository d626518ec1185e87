// The table of input formats. Every list of formats, media types or file endings is derived from it.
import { version } from '../../package.json';
import { parseCsv } from './csv/csv';
import { parse, parseLiteral, type ParseOptions } from './parse';
import type { Document } from './tree';
import { parseXml } from './xml';

export interface FormatEntry {
  /** For the schema's documentation. */
  summary: string;
  /** The format's own media types, which a download asks for. `+json` stands for every type with that ending. */
  mediaTypes: readonly string[];
  /** Other types that servers often give it, which are accepted too. */
  toleratedTypes: readonly string[];
  /** Without the dot. New files get the first. */
  endings: readonly [string, ...string[]];
  /** Where a body may name its own encoding, beside a byte order mark. */
  declaresEncoding?: 'meta' | 'prolog';
  /** It is made for a browser, so the built-in signs and the doubts about other formats apply. */
  isWebPage?: boolean;
  /** Other formats that it would take for its own, or report in obscure words. A server's error comes in these. */
  refuses?: readonly ('html' | 'markup' | 'json')[];
  /** What a top-level field looks in: the tree, by selectors, or the body's JSON value, by paths. */
  rootScope: 'page' | 'json';
  /** Throws a `Refusal` if the source is not in this format, or past a limit. */
  parse: (source: string, options: ParseOptions) => Document;
}

const GENERIC_TYPES = ['text/plain', 'text/html', 'application/octet-stream', 'binary/octet-stream'];

const FORMATS = {
  html: {
    summary: 'a web page',
    mediaTypes: ['text/html', 'application/xhtml+xml'],
    toleratedTypes: [],
    endings: ['html', 'htm', 'xhtml'],
    declaresEncoding: 'meta',
    isWebPage: true,
    rootScope: 'page',
    parse,
  },
  json: {
    summary: 'fields are paths in it',
    mediaTypes: ['application/json', '+json', 'text/json'],
    toleratedTypes: ['text/javascript', 'application/javascript', 'text/plain', 'text/html'],
    endings: ['json'],
    rootScope: 'json',
    parse: parseLiteral,
  },
  xml: {
    summary: 'a feed or sitemap, read with selectors',
    mediaTypes: ['application/xml', 'text/xml', 'application/rss+xml', 'application/atom+xml', '+xml'],
    toleratedTypes: GENERIC_TYPES,
    endings: ['xml', 'rss', 'atom'],
    declaresEncoding: 'prolog',
    rootScope: 'page',
    refuses: ['html', 'json'],
    parse: parseXml,
  },
  csv: {
    summary: 'one `table`',
    mediaTypes: ['text/csv', 'text/tab-separated-values', 'application/csv'],
    toleratedTypes: ['text/x-csv', 'text/comma-separated-values', 'application/vnd.ms-excel', ...GENERIC_TYPES],
    endings: ['csv', 'tsv'],
    rootScope: 'page',
    refuses: ['html', 'markup', 'json'],
    parse: parseCsv,
  },
  text: {
    summary: 'lines in a `body`, in which nothing is markup',
    mediaTypes: ['text/plain'],
    toleratedTypes: GENERIC_TYPES.filter((type) => type !== 'text/plain'),
    endings: ['txt'],
    rootScope: 'page',
    refuses: ['html'],
    parse: parseLiteral,
  },
} satisfies Record<string, FormatEntry>;

export type InputFormat = keyof typeof FORMATS;
export const INPUT_FORMATS: Record<InputFormat, FormatEntry> = FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as InputFormat[];
/** The endings of every format's files. */
export const PAGE_ENDINGS = FORMAT_NAMES.flatMap((format) => INPUT_FORMATS[format].endings);
export const ANY_TYPE = '*/*';

/** The keys of a contract's `input` that say what is downloaded. */
interface Wanted {
  format: InputFormat;
  convert?: string;
}

export function parseAs(format: InputFormat, source: string, options: ParseOptions): Document {
  // Only HTML has several parsers to choose from, and says which one it took.
  if (!INPUT_FORMATS[format].isWebPage)
    options.onPath?.({ name: 'plain', version, reason: `input.format is ${format}` });
  return Object.assign(INPUT_FORMATS[format].parse(source, options), { format });
}

export function formatOf(document: Document): FormatEntry {
  return INPUT_FORMATS[document.format as InputFormat];
}

/** The default of `input.contentType`. What a converter takes is not known. */
export function contentTypesOf({ format, convert }: Wanted): string[] {
  const { mediaTypes, toleratedTypes } = INPUT_FORMATS[format];
  return convert === undefined ? [...mediaTypes, ...toleratedTypes] : [ANY_TYPE];
}

export function acceptHeaderOf({ format, convert }: Wanted): string {
  if (convert !== undefined) return ANY_TYPE;
  // The types from a `+` entry on are recognized, but not asked for.
  const { mediaTypes } = INPUT_FORMATS[format];
  const end = mediaTypes.findIndex((type) => type.startsWith('+'));
  return [...mediaTypes.slice(0, end < 0 ? undefined : end), `${ANY_TYPE};q=0.8`].join(',');
}

/** The endings of a contract's saved pages. A server may answer any request with an error page in HTML. */
export function pageEndingsOf(format: InputFormat): string[] {
  return [...new Set([...INPUT_FORMATS[format].endings, ...INPUT_FORMATS.html.endings])];
}

/** Whether a media type, in lower case and without parameters, is one of `types`. */
export function isAmongTypes(essence: string, types: readonly string[]): boolean {
  return types.some((type) => type === essence || type === /\+.*/.exec(essence)?.[0]);
}

export function formatOfContentType(contentType: string | undefined): InputFormat | undefined {
  const essence = contentType?.split(';', 1)[0]!.trim().toLowerCase() ?? '';
  return FORMAT_NAMES.find((format) => isAmongTypes(essence, INPUT_FORMATS[format].mediaTypes));
}

export function formatOfFileName(name: string): InputFormat | undefined {
  const ending = /\.(\w+)$/.exec(name)?.[1]!.toLowerCase() ?? '';
  return FORMAT_NAMES.find((format) => INPUT_FORMATS[format].endings.includes(ending));
}
