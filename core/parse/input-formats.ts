// The table of input formats. Every list of formats, media types or file extensions is derived from this table.
import { version } from '../../package.json';
import { parseCsv } from './csv/csv';
import { parse, parsePlainText, type ParseOptions } from './parse';
import type { Document } from './tree';
import { parseXml } from './xml';

export interface FormatEntry {
  /** Describes the format in the schema's documentation. */
  summary: string;
  /** The format's own media types, for the Accept header. `+json` matches every type with that suffix. */
  mediaTypes: readonly string[];
  /** Other media types that servers often send for this format. These types are accepted too. */
  toleratedTypes: readonly string[];
  /** File extensions, without the dot. New files get the first extension. */
  extensions: readonly [string, ...string[]];
  /** Where a body may declare its encoding, other than with a byte order mark. */
  declaresEncoding?: 'meta' | 'prolog';
  /**
   * If true, the format is meant for a browser, so the built-in page checks and the detection of other formats apply.
   */
  isWebPage?: boolean;
  /**
   * Formats to reject before parsing, because the parser would accept them or report an obscure error. Servers send
   * error pages in these formats.
   */
  rejectedFormats?: readonly ('html' | 'markup' | 'json')[];
  /** What top-level fields search: the tree (with selectors) or the body's JSON value (with JSONPath). */
  rootScope: 'page' | 'json';
  /** Throws a `Refusal` if the source is not in this format, or exceeds a limit. */
  parse: (source: string, options: ParseOptions) => Document;
}

const GENERIC_MEDIA_TYPES = ['text/plain', 'text/html', 'application/octet-stream', 'binary/octet-stream'];

const FORMATS = {
  html: {
    summary: 'a web page',
    mediaTypes: ['text/html', 'application/xhtml+xml'],
    toleratedTypes: [],
    extensions: ['html', 'htm', 'xhtml'],
    declaresEncoding: 'meta',
    isWebPage: true,
    rootScope: 'page',
    parse,
  },
  json: {
    summary: 'fields are paths in it',
    mediaTypes: ['application/json', '+json', 'text/json'],
    toleratedTypes: ['text/javascript', 'application/javascript', 'text/plain', 'text/html'],
    extensions: ['json'],
    rootScope: 'json',
    parse: parsePlainText,
  },
  xml: {
    summary: 'a feed or sitemap, read with selectors',
    mediaTypes: ['application/xml', 'text/xml', 'application/rss+xml', 'application/atom+xml', '+xml'],
    toleratedTypes: GENERIC_MEDIA_TYPES,
    extensions: ['xml', 'rss', 'atom'],
    declaresEncoding: 'prolog',
    rootScope: 'page',
    rejectedFormats: ['html', 'json'],
    parse: parseXml,
  },
  csv: {
    summary: 'one `table`',
    mediaTypes: ['text/csv', 'text/tab-separated-values', 'application/csv'],
    toleratedTypes: ['text/x-csv', 'text/comma-separated-values', 'application/vnd.ms-excel', ...GENERIC_MEDIA_TYPES],
    extensions: ['csv', 'tsv'],
    rootScope: 'page',
    rejectedFormats: ['html', 'markup', 'json'],
    parse: parseCsv,
  },
  text: {
    summary: 'lines in a `body`, in which nothing is markup',
    mediaTypes: ['text/plain'],
    toleratedTypes: GENERIC_MEDIA_TYPES.filter((type) => type !== 'text/plain'),
    extensions: ['txt'],
    rootScope: 'page',
    rejectedFormats: ['html'],
    parse: parsePlainText,
  },
} satisfies Record<string, FormatEntry>;

export type InputFormat = keyof typeof FORMATS;
export const INPUT_FORMATS: Record<InputFormat, FormatEntry> = FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as InputFormat[];
/** The file extensions of all formats. */
export const PAGE_EXTENSIONS = FORMAT_NAMES.flatMap((format) => INPUT_FORMATS[format].extensions);
export const ANY_MEDIA_TYPE = '*/*';

/** The keys of a contract's `input` that say what is downloaded. */
interface DownloadConfig {
  format: InputFormat;
  convert?: string;
}

export function parseAs(format: InputFormat, source: string, options: ParseOptions): Document {
  // Only HTML has several parsers, so its `parse` reports the chosen parser itself.
  if (!INPUT_FORMATS[format].isWebPage)
    options.onParserStart?.({ name: 'plain', version, reason: `input.format is ${format}` });
  return Object.assign(INPUT_FORMATS[format].parse(source, options), { format });
}

export function formatOf(document: Document): FormatEntry {
  return INPUT_FORMATS[document.format as InputFormat];
}

/** Returns the default of `input.contentType`. With a converter, any type is accepted, since its input is unknown. */
export function contentTypesOf({ format, convert }: DownloadConfig): string[] {
  const { mediaTypes, toleratedTypes } = INPUT_FORMATS[format];
  return convert === undefined ? [...mediaTypes, ...toleratedTypes] : [ANY_MEDIA_TYPE];
}

export function acceptHeaderOf({ format, convert }: DownloadConfig): string {
  if (convert !== undefined) return ANY_MEDIA_TYPE;
  // The first `+` entry and the types after it are accepted in a response, but not requested.
  const { mediaTypes } = INPUT_FORMATS[format];
  const end = mediaTypes.findIndex((type) => type.startsWith('+'));
  return [...mediaTypes.slice(0, end < 0 ? undefined : end), `${ANY_MEDIA_TYPE};q=0.8`].join(',');
}

/** Returns the file extensions of a contract's saved pages. HTML is always included, because error pages are HTML. */
export function pageExtensionsOf(format: InputFormat): string[] {
  return [...new Set([...INPUT_FORMATS[format].extensions, ...INPUT_FORMATS.html.extensions])];
}

/** Whether a media type, in lower case and without parameters, is one of `types`. */
export function matchesMediaType(essence: string, types: readonly string[]): boolean {
  return types.some((type) => type === essence || type === /\+.*/.exec(essence)?.[0]);
}

export function formatOfContentType(contentType: string | undefined): InputFormat | undefined {
  const essence = contentType?.split(';', 1)[0]!.trim().toLowerCase() ?? '';
  return FORMAT_NAMES.find((format) => matchesMediaType(essence, INPUT_FORMATS[format].mediaTypes));
}

export function formatOfFileName(name: string): InputFormat | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1]!.toLowerCase() ?? '';
  return FORMAT_NAMES.find((format) => INPUT_FORMATS[format].extensions.includes(extension));
}
