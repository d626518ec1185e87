// Resolves URLs, and removes secrets from them.

export function resolveUrl(href: string, base: string | undefined): string | undefined {
  // `URL.parse` is newer than the Node of the oldest VS Code that the extension allows.
  try {
    return withCaretsAsWritten(new URL(href, base).href, href + base);
  } catch {
    return undefined;
  }
}

/** Makes "^" in a path resolve the same on every Node. Node 24 percent-encodes it, and earlier versions do not. */
function withCaretsAsWritten(resolved: string, written: string): string {
  if (!written.includes('^')) return resolved;
  return written.includes('%5E')
    ? resolved.replace(/^[^?#]*/, (path) => path.replaceAll('^', '%5E'))
    : resolved.replaceAll('%5E', '^');
}

/**
 * True if a page argument is a URL. Any scheme counts, so that a URL with a wrong scheme is refused as a URL, and is
 * not echoed (with its secrets) as a file name.
 */
export function isUrl(page: string): boolean {
  return /^\s*[a-z][a-z\d+.-]+:\/\//i.test(page);
}

// The patterns below detect secrets in URLs. They use only syntax that Python's regular expressions share. In a URL
// nested in a parameter, "=" is written %3D, one level deeper %253D, and so on, hence `%(?:25)*3D`.

/** Matches the boundary between the words of a camel-case name: `apiKey`, `APIKey`. */
export const CAMEL_HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g;
/** Matches a suffix that does not change a name's meaning, as in `token2`, `token[]` and `id_token_hint`. */
export const NAME_ENDING = /(?:_(?:value|hash|hint|string|confirm|confirmation))?(?:_v(?=\d))?[_\d]*$/;
/**
 * The next three patterns are tested on a name's words, in lower case and joined by "_". The last word decides, so
 * `token_type` is not a secret.
 */
export const SECRET_NAME =
  /(?:token|secret|pass_?(?:word|wd|phrase|code)|credentials?|signature|authori[sz]ation|jwt|[cx]srf|sess(?:ion)?_?id|(?:api|app|access|secret|private|auth|client|consumer|licen[cs]e|subscription|sess|session)_?key(?:_?id)?|(?:^|_)(?:o?auth|auth_?code|bearer|hmac|(?:wp)?nonce|otp|pwd?|sig|saml_?response|client_assertion|code_verifier))$|^pass$|^aspsessionid/;
/** Names that may or may not be secret: a `session` may be a parliament's, and a `code` a country's. */
export const DOUBTFUL_NAME = /(?:^|_)(?:key|code|pass|session|sess|sid|ticket|cookie|app_?id)$/;
/** Names of pagination tokens, which are not secret. */
export const CURSOR_NAME =
  /(?:page|paging|pagination|next|prev|previous|continuation|continue|cursor|resumption|skip|sync|delta)_?token$/;
/** Matches a long run of letters and digits that looks random, rather than like a word or a number. */
export const RANDOM_VALUE = /(?<![a-z\d])(?:(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}|[a-z\d]{24})/i;
export const JWT = /(^|[^\w-]|%(?:25)*[\dA-Fa-f]{2})eyJ[\w-]{8,}(?:\.[\w-]*){2,4}/g;
export const ESCAPE = /%(?:25)*([\da-f]{2})/gi;
/** Captures the delimiter before a parameter, the parameter's name, and its equals sign. */
export const PARAMETER =
  /([?&;#=/]|%(?:25)*(?:3[FBD]|2[36F]))((?:[^?&;#=/%]|%(?!(?:25)*(?:3[FBD]|2[36F]))){1,200})(?=(=|%(?:25)*3D))/gi;
export const DELIMITER = /[&#;?/]|%(?:25)*(?:2[36F]|3[BF])/gi;
const USER_INFO = /^(\s*[a-z][a-z\d+.-]+:[/\\]*)[^/\\?#]*@/i;
export const NESTED_USER_INFO =
  /((?::|%(?:25)*3A)(?:\/|%(?:25)*2F){2})(?:[^/?#&%]|%(?!(?:25)*(?:2[36F]|3F))){1,2000}(@|%(?:25)*40)/gi;

export const REDACTED = 'REDACTED';

/**
 * Returns whether a parameter, attribute or JSON property with this name contains a secret. For `doubtful`, the answer
 * depends on whether the value looks random.
 */
export function secrecyOf(name: string): 'secret' | 'doubtful' | 'public' {
  const decoded = percentDecode(name).slice(-100);
  // Also test the name without splitting its camel case, to catch a name such as `ToKen`.
  const spellings = [decoded.replace(CAMEL_HUMP, '_'), decoded].map((spelling) =>
    spelling
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '_')
      .replace(NAME_ENDING, ''),
  );
  const fits = (pattern: RegExp): boolean => spellings.some((words) => pattern.test(words));
  if (fits(CURSOR_NAME)) return 'public';
  return fits(SECRET_NAME) ? 'secret' : fits(DOUBTFUL_NAME) ? 'doubtful' : 'public';
}

/**
 * Returns a URL that is safe to show and store. The user name and password are removed, secret values are redacted, and
 * the rest is unchanged.
 */
export function withoutSecrets(address: string): string {
  // If a URL does not parse, the reason may be a slash in its password, so remove everything up to the last "@".
  const userInfo = isUrl(address) && !URL.canParse(address) ? /^(.*?:\/\/).*@/s : USER_INFO;
  const anonymous = address.replace(userInfo, '$1').replace(NESTED_USER_INFO, `$1${REDACTED}$2`);
  return withoutSecretValues(anonymous.replace(JWT, `$1${REDACTED}`));
}

/**
 * Removes a URL's fragment. If the page is rendered in a browser, a fragment that looks like a route, such as
 * `#/cases/2` or `#page=2`, is kept.
 */
export function withoutFragment(address: string, isRendered: boolean): string {
  return isRendered && /#(?:\d+$|!.|.*[/=])/.test(address) ? address : address.split('#', 1)[0]!;
}

function withoutSecretValues(address: string): string {
  let redacted = '';
  let copiedUpTo = 0;
  for (const { start, end } of secretParameters(address)) {
    redacted += address.slice(copiedUpTo, start) + REDACTED;
    copiedUpTo = end;
  }
  return redacted + address.slice(copiedUpTo);
}

/** Yields the name and the value's range for each secret parameter in a URL. */
export function* secretParameters(address: string): Generator<{ name: string; start: number; end: number }> {
  const pathEnd = address.search(/[?#]|$/);
  let secretEnd = 0;
  for (const { 0: head, 1: opener = '', 2: name = '', 3: equals = '', index } of address.matchAll(PARAMETER)) {
    // A slash starts a parameter in a fragment such as #/token=, but in the path it only starts a segment.
    const isPathSegment = index < pathEnd && opener === '/';
    const secrecy = index < secretEnd || isPathSegment ? 'public' : secrecyOf(name);
    if (secrecy === 'public') continue;
    const start = index + head.length + equals.length;
    const terminators = index < pathEnd ? '&#;?/' : percentDecode(opener) === ';' ? '&#;?' : '&#';
    const isRandom = (): boolean => RANDOM_VALUE.test(firstPartOf(address.slice(start, start + 200)));
    if (secrecy === 'doubtful' && !isRandom()) continue;
    const end = valueEnd(address, start, terminators, equals);
    if (end === start) continue;
    yield { name, start, end };
    secretEnd = end;
  }
}

/**
 * Returns the offset where a parameter's value ends. A delimiter that is percent-encoded more times than the
 * parameter's own equals sign (and so is longer) is part of the value.
 */
function valueEnd(address: string, start: number, terminators: string, equals: string): number {
  DELIMITER.lastIndex = start;
  for (let found = DELIMITER.exec(address); found; found = DELIMITER.exec(address)) {
    if (found[0].length <= equals.length && terminators.includes(percentDecode(found[0]))) return found.index;
  }
  return address.length;
}

/** Returns the decoded value up to the next delimiter, however deeply that delimiter was encoded. */
function firstPartOf(value: string): string {
  return percentDecode(value).replace(/[&#;?=].*/s, '');
}

function percentDecode(text: string): string {
  return text.replace(ESCAPE, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
