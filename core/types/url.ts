// Addresses. Against a base, any text resolves to a URL, so the work is to tell what is no address of a resource.
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import { resolveUrl } from '../url';
import { type Doubt, isForPeople, type Origin, type Reading, refusal, warning, weigh } from './reading';

/** Attributes that hold one address, by the standard or by their name. */
const LINK_ATTRIBUTE = /(?:^|[-:_])(?:href|src|action|formaction|poster|cite|data|longdesc|ur[li]|link)$/i;
/** It starts as only an address does. */
const ANCHORED = /^(?:[a-z][a-z\d+.-]*:(?!\s)|(?:mailto|tel|sms|fax|callto):|\.{0,2}\/)/i;
const FILE_NAME = /\.[a-z][a-z\d]{1,4}$/i;

const SCRIPT = /^[#/]?(?:(?:java|vb|live)script(?:[:;]|%3a)|(?:javascript\W?)?void\(|return(?:false|true);?$)/i;
const PLACEHOLDER = /^(?:#[#!?;_.0-]*|#(?:none|null|undefined|void|nogo)|[a-z]+:|[-–—]+|n\/a|tb[ad])$/i;
const MISSING_VALUE =
  /^(?:undefined|null|nil|none|nan|false|true)$|\[object(?: |%20)\w+\]|^(?:https?:)?\/\/(?:undefined|null)(?:\/|$)/i;
const TEMPLATE = /\{\{[^{]*\}\}|[$#]\{[^{]*\}|<[%?]|\{%\s|['"] ?\+ ?[\w$.[\]]+ ?\+ ?['"]/;
/** In a query, these are left in working links for advertisers to fill. */
const PATH_TEMPLATE = /\{[a-z_$][\w.]{0,24}\}|%7B%7B|\$%7B|\[\[[\w.]+\]\]|^%\w+%$/i;
const CSS = /(?:^|[\s:,])(?:url|image-set)\(/i;
const CODE = /^(?:\\?["'<]|[[{]\s*["'{[\]}])/;
const SIZE_DESCRIPTOR = /\s\d+(?:\.\d+)?[wx](?:\s*,|$)/;
const SECOND_ADDRESS = /[\s,;|](?:https?:\/\/|www\.)|^https?:\/\/https?:/i;
const SECOND_FILE = /\.[a-z][a-z\d]{1,4}(?:[,;|]\s*|\s+)\S*\.[a-z][a-z\d]{1,4}(?:$|[\s,;|?])|\S[,;|]?\s\/\w/i;

/** Groups: the host, its last label, what follows. An e-mail address counts. */
const HOST = /^(?:[\w.+-]+@)?((?:[\p{L}\d-]+\.)+(\p{L}{2,}))(:\d|[/?#]|$)/u;
/** Endings of hosts that end no file's name. */
const DOMAIN =
  /^(?:com|org|net|edu|gov|mil|int|info|biz|io|co|eu|uk|us|ca|au|nz|de|at|ch|fr|be|nl|it|es|pt|se|no|dk|fi|cz|hu|ru|ua|jp|cn|kr|in|br|mx|ar|za|tv|me|ly)$/i;
/** Before a slash, any other ending is a host's: `index.php/news` and `vue.js/dist` are paths. */
const SCRIPT_EXTENSION = /^(?:php|aspx?|ashx|axd|jsp|cgi|cfm|nsf|dll|exe|s?html?|css|js|py|rb|do|min|git|files)$/i;

export function readUrl(text: string, origin: Origin): Reading {
  const { kind, attribute, isCut, baseUrl, encoding } = origin;
  if (kind === 'text' && !isCut && !/^(?:[a-z][a-z\d+.-]*:|\.{0,2}\/)\S*$/i.test(text)) {
    return { advice: 'For the address of a link, add "attr: href".' };
  }
  const resolved = resolveUrl(attribute && encoding ? withEncodedQuery(text, encoding) : text, baseUrl);
  if (resolved?.startsWith('javascript:')) return { advice: 'It is a script.' };
  const doubts = [placeholderDoubt(text), listDoubt(text, origin), schemeDoubt(text), proseDoubt(text, origin)];
  if (resolved) return weigh(text, resolved, doubts, 'doubtful-url', origin);
  const isRelative = !baseUrl && resolveUrl(text, 'https://example.org/');
  const advice = isRelative ? 'It is relative. Set "url" in the contract.' : '';
  return { advice: doubts.find((doubt) => doubt?.isSlight === false)?.advice ?? advice };
}

/** A link as a browser sends it: the query of a web address is in the page's own encoding, and the rest in UTF-8. */
export function withEncodedQuery(link: string, encoding: string): string {
  if (encoding.startsWith('utf-') || /^(?!https?:|ftp:|file:)[a-z][a-z\d+.-]*:/i.test(link)) return link;
  return link.toWellFormed().replace(/^([^?#]*\?)([^#]*)/, (_, head: string, query: string) => {
    // Loaded on first use, as it brings the tables of all encodings.
    const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
    return head + query.replace(/[^\0-\x7f]+/g, (run) => percentEncodeAfterEncoding(encoding, run, ' "#\'<>'));
  });
}

/** The address with only these parameters, each spelled as it was. */
export function withParameters(url: string, names: readonly string[]): string {
  return url.replace(/^([^?#]*)\?([^#]*)/, (_, path: string, query: string) => {
    const kept = query.split('&').filter((pair) => names.some((name) => new URLSearchParams(pair).has(name)));
    return kept.length > 0 ? `${path}?${kept.join('&')}` : path;
  });
}

/** Up to the query or the fragment, in which anything may stand. */
function pathOf(text: string): string {
  return text.split(/[?#]/, 1)[0]!;
}

function isLink({ attribute = '', isCut }: Origin): boolean {
  return !isCut && LINK_ATTRIBUTE.test(attribute);
}

function placeholderDoubt(text: string): Doubt | undefined {
  const squeezed = text.replace(/[\s\p{C}]|%(?:20|0[9adAD])/gu, '');
  if (SCRIPT.test(squeezed)) return refusal('It is a script.');
  if (/^(?:about|data|blob):/i.test(squeezed)) {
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
  // A manual of JavaScript has real pages of these names.
  if (/(?:^|\/)(?:undefined|null)(?:$|[/.])/.test(path)) {
    return warning(
      'A script may have put "undefined" or "null" for a missing part. Select real links only, or let "map" turn it into null in an optional field.',
    );
  }
  return undefined;
}

function listDoubt(text: string, origin: Origin): Doubt | undefined {
  // A link may carry other addresses in its query, and a CDN joins files with commas.
  const own = isLink(origin) || /^(?:mailto|sms):/i.test(text) ? pathOf(text) : text;
  const mayListFiles = /\s/.test(own) || !(isLink(origin) || own.includes('??'));
  if (SIZE_DESCRIPTOR.test(origin.attribute === 'href' ? own : text)) {
    return refusal(
      'It is a list of images with their sizes. Take one out with "pattern", such as ^\\S+, or use "attr: src".',
    );
  }
  const hasTwo =
    SECOND_ADDRESS.test(own) || (mayListFiles && !/^(?:mailto|tel|sms):/i.test(own) && SECOND_FILE.test(pathOf(own)));
  return hasTwo ? refusal('It holds more than one address, or other words. Take one out with "pattern".') : undefined;
}

function schemeDoubt(text: string): Doubt | undefined {
  if (!startsWithHost(text) && !/^(?:https?;?|:)\/\//i.test(text)) return undefined;
  return refusal('It lacks a scheme, such as https://, so it would be taken for a path on this site. Read it as text.');
}

function startsWithHost(text: string): boolean {
  if (/^(?:localhost:\d|\d{2,3}(?:\.\d{1,3}){3}(?:$|[:/]))/.test(text)) return true;
  const [, host, ending, next] = HOST.exec(text) ?? [];
  if (!host || !ending) return false;
  if (DOMAIN.test(ending) || next!.startsWith(':')) return true;
  if (/^www\d?\./i.test(host)) return !/^(?:html?|pdf|png|jpe?g|gif|svg|webp)$/i.test(ending);
  return next === '/' && !SCRIPT_EXTENSION.test(ending);
}

function proseDoubt(text: string, origin: Origin): Doubt | undefined {
  const path = pathOf(text);
  const hasWords = /\s/.test(path);
  const isAnchored = ANCHORED.test(text) || path === '';
  if (isAnchored && (!hasWords || isLink(origin) || /^(?:mailto|tel|sms|fax|callto):/i.test(text))) return undefined;
  const advice = 'It looks like words. For the address of a link, use "attr: href", or take it out with "pattern".';
  if (isForPeople(origin) && !origin.isCut) return refusal(advice);
  const isFile = FILE_NAME.test(path) && !DOMAIN.test(path.slice(path.lastIndexOf('.') + 1));
  const hasQuery = /[?#]\S/.test(text);
  if (isLink(origin)) return hasWords && !isFile && !hasQuery && !path.includes('/') ? warning(advice) : undefined;
  if (hasWords) {
    const startsWithFolder = isAnchored || /^[^\s:]+\//.test(path);
    const endsInPath = isFile || hasQuery || /\/\S*$/.test(path.slice(path.lastIndexOf(' ')));
    if (startsWithFolder && endsInPath) return undefined;
    return isFile ? warning(advice) : refusal(advice);
  }
  if (isFile || hasQuery || path.includes('/')) return undefined;
  // A slug or an id is a relative address only if the site means it as one.
  return /^[a-z\d_-]+$|^[\w-]*\d[\w-]*$/.test(path) ? warning(advice) : refusal(advice);
}
