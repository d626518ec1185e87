// Detects pages that only redirect the browser to another URL.
import { type Element, rawTextOf } from '../parse/tree';
import { resolveUrl } from '../url';
import { DATA, findOutsideMargins, type ShortPage, type Sign, totalLengthOf } from './short-page';

/**
 * Delays of a `<meta>` refresh, in seconds. A page that leaves at once is a redirect. A page that stays longer than a
 * short notice needs is meant to be read.
 */
export const MAX_INSTANT_DELAY = 1;
export const MAX_NOTICE_DELAY = 15;
export const MAX_UNSURE_DELAY = 3;
export const MAX_INSTANT_TEXT = 1500;
export const MAX_NOTICE_TEXT = 400;
export const MAX_SCRIPT_STUB_TEXT = 200;
/** A longer script is assumed to belong to an application, not to a redirect. */
export const MAX_STUB_SCRIPT = 4000;

export const REFRESHES = 'meta[http-equiv=refresh i][content]';
/** Matches the part of a refresh's `content` before the URL. */
export const REFRESH_START = /^\s*[\d.]+(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?["']?/i;
export const LOAD_HANDLERS = 'body[onload]';
/** Matches "redirecting" in English and the Romance languages. */
export const ANNOUNCEMENT = /redir[ei]/;
/** Used when the page's URL is unknown, so that "", "#top" and "?t=1" still resolve to the page itself. */
export const UNKNOWN_URL = 'https://unknown.invalid/unknown';

const LOCATION = String.raw`(?<![\w$.])(?<!var |let )(?<!const )(?:(?:window|document|top|self|parent)\.){0,2}location`;
export const NAVIGATION = new RegExp(String.raw`${LOCATION}(?:(?:\.href)?\s*=(?!=)|\.(?:replace|assign)\s*\()`);
export const RELOAD = new RegExp(
  String.raw`${LOCATION}(?:\.reload\s*\(|(?:\.href)?\s*=\s*${LOCATION}(?:\.href)?\s*(?![\w\s.+]))`,
);
export const SETS_COOKIE = /document\.cookie\s*=(?!=)/;
/** Matches the start of a function that runs without any action by the visitor. */
export const AUTOMATIC_CALL =
  /(?:setTimeout\s*\(|onload\s*=|["'](?:load|DOMContentLoaded)["']\s*,|(?:ready|\$|^|[\s;])\()\s*(?:function\s*\(\w*\)|\(\w*\)\s*=>)/g;
/** Matches a timer delay of 20 seconds or more, such as a session timeout. */
export const LONG_DELAY = /,\s*(?:[2-9]\d{4}|\d{6}|\de[4-9])|\b60\s*\*|\*\s*60/;
/** Matches `setTimeout` with its code passed as a string. */
export const TIMER_QUOTE = /setTimeout\s*\(\s*["']/g;
export const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*(?:(?!\*\/)[^])*/g;
/** Matches constructs after which code may never run. */
export const CONDITION = /\b(?:if|case|catch|function)\b|=>|\?|&&|\)\s*\{/;

export function redirectSign(short: ShortPage): Sign | undefined {
  const length = totalLengthOf(short.passages.filter(({ isInMargin }) => !isInMargin));
  if (length > MAX_INSTANT_TEXT) return undefined;
  const isNotice = (limit: number): boolean => length <= limit && findOutsideMargins(short, DATA).length === 0;
  const isAnnounced = ANNOUNCEMENT.test(short.title) || short.prose.some(({ text }) => ANNOUNCEMENT.test(text));
  const hasLink = short.passages.some(({ control, isInMargin }) => control?.name === 'a' && !isInMargin);

  for (const element of short.find(REFRESHES)) {
    const { delay, target } = refreshOf(element);
    const isInstant = delay <= MAX_INSTANT_DELAY;
    if (!target || isSamePage(short, target, isInstant)) continue;
    // If the page's URL is unknown, a relative target may be the page itself. A real redirect notice would offer a
    // link.
    const isSurelyOtherPage = short.page.url !== undefined || resolveUrl(target, undefined) !== undefined || hasLink;
    const maxDelay = isSurelyOtherPage ? MAX_NOTICE_DELAY : MAX_UNSURE_DELAY;
    if (isInstant || ((delay <= maxDelay || isAnnounced) && isNotice(MAX_NOTICE_TEXT))) {
      return { code: 'redirect-page', evidence: 'its <meta> refresh leads to another address', element };
    }
  }

  if (!isNotice(MAX_SCRIPT_STUB_TEXT)) return undefined;
  for (const { element, code } of codeRunOnLoad(short)) {
    if (alwaysRuns(RELOAD, code)) {
      if (SETS_COOKIE.test(code)) return { code: 'bot-check', evidence: 'it only sets a cookie and reloads', element };
    } else if (isAnnounced ? NAVIGATION.test(code) : alwaysRuns(NAVIGATION, code) && !LONG_DELAY.test(code)) {
      return { code: 'redirect-page', evidence: 'its script leads to another address', element };
    }
  }
  return undefined;
}

function refreshOf(meta: Element): { delay: number; target: string } {
  const content = meta.attribute('content')!;
  const [start = content] = REFRESH_START.exec(content) ?? [];
  return { delay: Number(/^\s*\d*/.exec(start)![0]), target: content.slice(start.length).trim().replace(/["']$/, '') };
}

/**
 * True if the target is the page itself. The query can be ignored, because a page that reloads itself often changes its
 * query to bypass caches.
 */
function isSamePage({ page }: ShortPage, target: string, comparesQuery: boolean): boolean {
  const [own, other] = [page.url ?? '', target].map(
    (url) => resolveUrl(url, page.baseUrl() ?? UNKNOWN_URL)?.split(comparesQuery ? '#' : /[?#]/, 1)[0],
  );
  return own === other;
}

function codeRunOnLoad({ scripts, find }: ShortPage): { element: Element; code: string }[] {
  return [
    ...scripts.map((element) => ({ element, code: rawTextOf(element) })),
    ...find(LOAD_HANDLERS).map((element) => ({ element, code: element.attribute('onload')! })),
  ].filter(({ code }) => code.length <= MAX_STUB_SCRIPT);
}

function alwaysRuns(statement: RegExp, code: string): boolean {
  const bare = code.replace(AUTOMATIC_CALL, ';').replace(TIMER_QUOTE, ';').replace(STRING_OR_COMMENT, '');
  const index = bare.search(statement);
  return index >= 0 && !CONDITION.test(bare.slice(0, index));
}
