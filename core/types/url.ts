// Reads the `url` type. Almost any text resolves against a base URL, so most of this file detects text that is not a
// real address.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import { resolveUrl } from '../url';
import {
  type Suspicion,
  isHumanReadable,
  type ValueSource,
  type Reading,
  refusal,
  doubt,
  applySuspicions,
} from './reading';

/** Attributes that contain a single URL, according to the standard or to their name. */
const LINK_ATTRIBUTE = /(?:^|[-:_])(?:href|src|action|formaction|poster|cite|data|longdesc|ur[li]|link)$/i;
/** Matches text that starts unmistakably like a URL: with a scheme, `/`, `./` or `../`. */
const URL_START = /^(?:[a-z][a-z\d+.-]*:(?!\s)|(?:mailto|tel|sms|fax|callto):|\.{0,2}\/)/i;
const FILE_NAME = /\.[a-z][a-z\d]{1,4}$/i;

const SCRIPT = /^[#/]?(?:(?:java|vb|live)script(?:[:;]|%3a)|(?:javascript\W?)?void\(|return(?:false|true);?$)/i;
const PLACEHOLDER = /^(?:#[#!?;_.0-]*|#(?:none|null|undefined|void|nogo)|[a-z]+:|[-–—]+|n\/a|tb[ad])$/i;
const MISSING_VALUE =
  /^(?:undefined|null|nil|none|nan|false|true)$|\[object(?: |%20)\w+\]|^(?:https?:)?\/\/(?:undefined|null)(?:\/|$)/i;
const TEMPLATE = /\{\{[^{]*\}\}|[$#]\{[^{]*\}|<[%?]|\{%\s|['"] ?\+ ?[\w$.[\]]+ ?\+ ?['"]/;
/** Placeholders that are checked only in the path. Working links have them in the query, for advertisers to fill in. */
const PATH_TEMPLATE = /\{[a-z_$][\w.]{0,24}\}|%7B%7B|\$%7B|\[\[[\w.]+\]\]|^%\w+%$/i;
const CSS = /(?:^|[\s:,])(?:url|image-set)\(/i;
const CODE = /^(?:\\?["'<]|[[{]\s*["'{[\]}])/;
const SIZE_DESCRIPTOR = /\s\d+(?:\.\d+)?[wx](?:\s*,|$)/;
const SECOND_ADDRESS = /[\s,;|](?:https?:\/\/|www\.)|^https?:\/\/https?:/i;
const SECOND_FILE = /\.[a-z][a-z\d]{1,4}(?:[,;|]\s*|\s+)\S*\.[a-z][a-z\d]{1,4}(?:$|[\s,;|?])|\S[,;|]?\s\/\w/i;

/** Captures the host, its last label, and what follows. Also matches an e-mail address. */
const HOST = /^(?:[\w.+-]+@)?((?:[\p{L}\d-]+\.)+(\p{L}{2,}))(:\d|[/?#]|$)/u;
/** Top-level domains that are not common file extensions. */
const TOP_LEVEL_DOMAIN =
  /^(?:com|org|net|edu|gov|mil|int|info|biz|io|co|eu|uk|us|ca|au|nz|de|at|ch|fr|be|nl|it|es|pt|se|no|dk|fi|cz|hu|ru|ua|jp|cn|kr|in|br|mx|ar|za|tv|me|ly)$/i;
/** Extensions that can precede a slash in a path, as in `index.php/news`. Any other suffix there indicates a host. */
const SCRIPT_EXTENSION = /^(?:php|aspx?|ashx|axd|jsp|cgi|cfm|nsf|dll|exe|s?html?|css|js|py|rb|do|min|git|files)$/i;

export function readUrl(text: string, source: ValueSource): Reading {
  const { kind, attribute, isCut, baseUrl, encoding } = source;
  if (kind === 'text' && !isCut && !/^(?:[a-z][a-z\d+.-]*:|\.{0,2}\/)\S*$/i.test(text)) {
    return { advice: 'For the address of a link, add "attr: href".' };
  }
  const resolved = resolveUrl(attribute && encoding ? withEncodedQuery(text, encoding) : text, baseUrl);
  if (resolved?.startsWith('javascript:')) return { advice: 'It is a script.' };
  const suspicions = [
    placeholderSuspicion(text),
    listSuspicion(text, source),
    schemeSuspicion(text),
    proseSuspicion(text, source),
  ];
  if (resolved) return applySuspicions(text, resolved, suspicions, 'doubtful-url', source);
  const isRelative = !baseUrl && resolveUrl(text, 'https://example.org/');
  const advice = isRelative ? 'It is relative. Set "url" in the contract.' : '';
  return { advice: suspicions.find((suspicion) => suspicion?.isAllowable === false)?.advice ?? advice };
}

/** Encodes a link's query in the page's encoding, as a browser does. The rest of the link stays UTF-8. */
export function withEncodedQuery(link: string, encoding: string): string {
  if (encoding.startsWith('utf-') || /^(?!https?:|ftp:|file:)[a-z][a-z\d+.-]*:/i.test(link)) return link;
  return link.toWellFormed().replace(/^([^?#]*\?)([^#]*)/, (_, head: string, query: string) => {
    // Loaded on first use, because the module includes the tables of all encodings.
    const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
    return head + query.replace(/[^\0-\x7f]+/g, (run) => percentEncodeAfterEncoding(encoding, run, ' "#\'<>'));
  });
}

/** Returns the URL with only the named query parameters, each in its original spelling. */
export function withOnlyParameters(url: string, names: readonly string[]): string {
  return url.replace(/^([^?#]*)\?([^#]*)/, (_, path: string, query: string) => {
    const kept = query.split('&').filter((pair) => names.some((name) => new URLSearchParams(pair).has(name)));
    return kept.length > 0 ? `${path}?${kept.join('&')}` : path;
  });
}

/** Returns the text before the query or fragment, both of which may contain anything. */
function pathOf(text: string): string {
  return text.split(/[?#]/, 1)[0]!;
}

function isLinkAttribute({ attribute = '', isCut }: ValueSource): boolean {
  return !isCut && LINK_ATTRIBUTE.test(attribute);
}

function placeholderSuspicion(text: string): Suspicion | undefined {
  const withoutSpaces = text.replace(/[\s\p{C}]|%(?:20|0[9adAD])/gu, '');
  if (SCRIPT.test(withoutSpaces)) return refusal('It is a script.');
  if (/^(?:about|data|blob):/i.test(withoutSpaces)) {
    return refusal(
      'It points at nothing on the web. Look for the address in another attribute, such as data-src, or read it as text.',
    );
  }
  if (PLACEHOLDER.test(text) || MISSING_VALUE.test(text)) {
    return refusal('It is a placeholder. Select real links only, or let "map" turn it into null in an optional field.');
  }
  const path = pathOf(text);
  if (TEMPLATE.test(text) || PATH_TEMPLATE.test(path)) {
    return refusal(
      'It is a template that no script has filled in. Select real links only, or read the data that fills it.',
    );
  }
  if (CSS.test(path)) return refusal('It is CSS. Take the address out of url(...) with "pattern".');
  if (CODE.test(text)) return refusal('It is code. Take the address out with "json" or "pattern".');
  // This is only a doubt, because a JavaScript manual has real pages with these names.
  if (/(?:^|\/)(?:undefined|null)(?:$|[/.])/.test(path)) {
    return doubt(
      'A script may have put "undefined" or "null" for a missing part. Select real links only, or let "map" turn it into null in an optional field.',
    );
  }
  return undefined;
}

function listSuspicion(text: string, source: ValueSource): Suspicion | undefined {
  // A link may contain other URLs in its query, and some CDNs join file names with commas.
  const own = isLinkAttribute(source) || /^(?:mailto|sms):/i.test(text) ? pathOf(text) : text;
  const mayListFiles = /\s/.test(own) || !(isLinkAttribute(source) || own.includes('??'));
  if (SIZE_DESCRIPTOR.test(source.attribute === 'href' ? own : text)) {
    return refusal(
      'It is a list of images with their sizes. Take one out with "pattern", such as ^\\S+, or use "attr: src".',
    );
  }
  const hasTwo =
    SECOND_ADDRESS.test(own) || (mayListFiles && !/^(?:mailto|tel|sms):/i.test(own) && SECOND_FILE.test(pathOf(own)));
  return hasTwo ? refusal('It holds more than one address, or other words. Take one out with "pattern".') : undefined;
}

function schemeSuspicion(text: string): Suspicion | undefined {
  if (!startsWithHost(text) && !/^(?:https?;?|:)\/\//i.test(text)) return undefined;
  return refusal('It lacks a scheme, such as https://, so it would be taken for a path on this site. Read it as text.');
}

function startsWithHost(text: string): boolean {
  if (/^(?:localhost:\d|\d{2,3}(?:\.\d{1,3}){3}(?:$|[:/]))/.test(text)) return true;
  const [, host, lastLabel, next] = HOST.exec(text) ?? [];
  if (!host || !lastLabel) return false;
  if (TOP_LEVEL_DOMAIN.test(lastLabel) || next!.startsWith(':')) return true;
  if (/^www\d?\./i.test(host)) return !/^(?:html?|pdf|png|jpe?g|gif|svg|webp)$/i.test(lastLabel);
  return next === '/' && !SCRIPT_EXTENSION.test(lastLabel);
}

function proseSuspicion(text: string, source: ValueSource): Suspicion | undefined {
  const path = pathOf(text);
  const hasWords = /\s/.test(path);
  const startsLikeUrl = URL_START.test(text) || path === '';
  if (startsLikeUrl && (!hasWords || isLinkAttribute(source) || /^(?:mailto|tel|sms|fax|callto):/i.test(text)))
    return undefined;
  const advice = 'It looks like words. For the address of a link, use "attr: href", or take it out with "pattern".';
  if (isHumanReadable(source) && !source.isCut) return refusal(advice);
  const isFile = FILE_NAME.test(path) && !TOP_LEVEL_DOMAIN.test(path.slice(path.lastIndexOf('.') + 1));
  const hasQuery = /[?#]\S/.test(text);
  if (isLinkAttribute(source))
    return hasWords && !isFile && !hasQuery && !path.includes('/') ? doubt(advice) : undefined;
  if (hasWords) {
    const startsWithFolder = startsLikeUrl || /^[^\s:]+\//.test(path);
    const endsInPath = isFile || hasQuery || /\/\S*$/.test(path.slice(path.lastIndexOf(' ')));
    if (startsWithFolder && endsInPath) return undefined;
    return isFile ? doubt(advice) : refusal(advice);
  }
  if (isFile || hasQuery || path.includes('/')) return undefined;
  // A slug or an id may be a relative URL, but only the site knows whether it is meant as a URL.
  return /^[a-z\d_-]+$|^[\w-]*\d[\w-]*$/.test(path) ? doubt(advice) : refusal(advice);
}
