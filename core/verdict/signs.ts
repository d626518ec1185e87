// Detects bot checks, server errors and other responses that stand in for the real page. A "sign" is one such test, and
// `builtInSigns: false` turns them off. Every sign requires the page to have little text. A phrase must be the whole
// title, heading or page, so that an article about captchas or error pages does not match.
import { type Element, rangeOf, rawTextOf, startTagOf } from '../parse/tree';
import { type Finding, finding } from '../findings/findings';
import { selectAll } from '../select/select';
import { anchorOf, htmlElementOf, type PageText } from '../text/page-text';
import { quote } from '../wording';
import { redirectSign } from './redirects';
import { MOUNT_POINTS, RULE, RUNNING_SCRIPTS, type ShortPage, shortPageOf, type Sign } from './short-page';
import { captchaSign, consentSign, unnamedCaptchaSign } from './walls';

export const MAX_ERROR_PAGE_TEXT = 1500;
export const MAX_SHELL_TEXT = 300;

const BOT_CHECKS = [
  'just a moment',
  'attention required',
  'access denied',
  'access to this page has been denied',
  'you have been blocked|sorry, you have been blocked',
  'pardon our interruption',
  'are you a (robot|human)',
  'robot (check|or human)',
  '(human|bot) verification',
  "(please )?verify(ing)? (that )?you( are|['’]re) (a )?(human|not a (ro)?bot)",
  "making sure you['’]re not a bot",
  'checking your browser( before accessing \\S+)?',
  '(vercel )?security checkpoint',
  'one more step',
  'ddos-guard',
  '(the )?request (rejected|blocked)',
  'client challenge',
];
const HTTP_REASONS =
  'bad request|unauthorized|forbidden|(page |file )?not found|too many requests|internal server error|server error|' +
  'bad gateway|service (temporarily )?unavailable|gateway time-?out|web server is down|connection timed out';
const HTTP_CODE = '(http )?(error |status )?[45]\\d\\d';
const SERVER_ERRORS = [
  `(${HTTP_CODE}\\W{0,3})?(${HTTP_REASONS})(\\W{1,3}${HTTP_CODE}\\)?)?`,
  '(http )?error [45]\\d\\d( .{0,40})?',
  '(error: )?the request could not be satisfied',
  'error establishing a database connection',
  "server error in '.*' application",
  'whitelabel error page',
  'application error',
  '(site )?(down for|under) maintenance',
];
const REDIRECTS = ['(30\\d\\W{0,3})?(moved (permanently|temporarily)|(object|document) moved)', '302 found'];
const exactMatchOf = (phrases: string[]): RegExp => new RegExp(`^(${phrases.join('|')})[.!?…]*$`, 'i');
export const WORDINGS = [
  { code: 'bot-check', pattern: exactMatchOf(BOT_CHECKS) },
  { code: 'server-error-page', pattern: exactMatchOf(SERVER_ERRORS) },
  { code: 'redirect-page', pattern: exactMatchOf(REDIRECTS) },
] as const;
/** Separates the page's own title from the site's name. */
export const TITLE_SEPARATOR = / [|·•–—-] /;

/** Selects markup that only challenge pages have. The captcha widgets of ordinary forms are left out on purpose. */
export const CHALLENGE_MARKUP =
  '#challenge-form, #challenge-error-text, #cf-error-details, .cf-browser-verification, #px-captcha, #anubis_challenge, ' +
  'iframe[src*="_Incapsula_Resource"], iframe[src*="captcha-delivery.com"], script[src*="captcha-delivery.com"], ' +
  'script[src*="awswaf.com"] ~ * #challenge-container, form[action*="validateCaptcha"], #sec-if-cpt-container, #sec-cpt-if';
export const CHALLENGE_SCRIPT = /\b(_cf_chl_opt|gokuProps)\s*=/;
export const PLACEHOLDER = /^(loading.{0,20})?$/i;

function isShort(page: PageText, limit: number): boolean {
  // `whole()` extracts the text again, without the contract's `root` and `skip`. Testing the contract's own text first
  // spares most pages that work.
  return page.normalized().text.length <= limit && page.wholePage().text.length <= limit;
}

export function errorPageSign(page: PageText): Finding | undefined {
  const short = shortPageOf(page);
  if (!short) return undefined;
  const sign =
    knownPageSign(short) ??
    redirectSign(short) ??
    captchaSign(short) ??
    unnamedCaptchaSign(short) ??
    consentSign(short);
  return sign && finding(sign.code, { evidence: sign.evidence }, { rule: RULE, range: rangeOf(sign.element) });
}

/** Detects the wording or markup of a common server error or bot challenge. */
function knownPageSign({ page, scripts }: ShortPage): Sign | undefined {
  if (!isShort(page, MAX_ERROR_PAGE_TEXT)) return undefined;
  const title = page.title();
  const [heading] = page.wholePage().headings();
  for (const { code, pattern } of WORDINGS) {
    if (title?.text.split(TITLE_SEPARATOR).some((part) => pattern.test(part))) {
      return { code, evidence: `its title is ${quote(title.text)}`, element: title.element };
    }
    if (heading && pattern.test(heading.text)) {
      return { code, evidence: `its first heading is ${quote(heading.text)}`, element: heading.element };
    }
    if (pattern.test(page.wholePage().text)) {
      return {
        code,
        evidence: `all that it says is ${quote(page.wholePage().text)}`,
        element: htmlElementOf(page.document),
      };
    }
  }
  const element =
    selectAll(page.document, CHALLENGE_MARKUP, RULE)[0] ??
    scripts.find((script) => CHALLENGE_SCRIPT.test(rawTextOf(script)));
  return element && { code: 'bot-check', evidence: `it has a challenge's <${element.name}>`, element };
}

/** Detects an empty application shell, which needs a browser. Called only for a page that failed its contract. */
export function shellSign(page: PageText, usesBrowser?: boolean): Finding | undefined {
  if (!isShort(page, MAX_SHELL_TEXT)) return undefined;
  const find = (selector: string): Element[] => selectAll(page.document, selector, RULE);
  if (find(RUNNING_SCRIPTS).length === 0) return undefined;
  const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
  const mount = find(MOUNT_POINTS).find((element) => isPlaceholder(page.wholePage().lineOf(element)));
  const asksForScripts =
    page.wholePage().headings().length === 0 &&
    find('noscript').some((element) => /javascript/i.test(rawTextOf(element)));
  if (!mount && !asksForScripts && !isPlaceholder(page.wholePage().text)) return undefined;
  return finding(
    'application-shell',
    { usesBrowser },
    { rule: RULE, range: mount ? startTagOf(mount) : anchorOf(page) },
  );
}
