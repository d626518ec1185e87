export function resolveUrl(href: string, base: string | undefined): string | undefined {
  // `URL.parse` is newer than the Node of the oldest VS Code that the extension allows.
  try {
    return withCaretsAsWritten(new URL(href, base).href, href + base);
  } catch {
    return undefined;
  }
}

/** Node 24 encodes a "^" in a path, and earlier versions do not. */
function withCaretsAsWritten(resolved: string, written: string): string {
  if (!written.includes('^')) return resolved;
  return written.includes('%5E')
    ? resolved.replace(/^[^?#]*/, (path) => path.replaceAll('^', '%5E'))
    : resolved.replaceAll('%5E', '^');
}

/** Any scheme counts, so that a wrong one is refused as a URL, without being echoed as a file name. */
export function isUrl(page: string): boolean {
  return /^\s*[a-z][a-z\d+.-]+:\/\//i.test(page);
}

// The rule for secrets. Its expressions keep to the syntax that Python has too.
// In an address inside a parameter, "=" is written %3D, one level deeper %253D, and so on: `%(?:25)*3D`.

/** Where a name's words meet without a separator: `apiKey`, `APIKey`. */
export const CAMEL_HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g;
/** What may follow the word that says what a name holds: `token2`, `token[]`, `id_token_hint`. */
export const NAME_ENDING = /(?:_(?:value|hash|hint|string|confirm|confirmation))?(?:_v(?=\d))?[_\d]*$/;
/** These three are for a name's words in lower case, joined by "_". Its last word decides: `token_type` is no token. */
export const SECRET_NAME =
  /(?:token|secret|pass_?(?:word|wd|phrase|code)|credentials?|signature|authori[sz]ation|jwt|[cx]srf|sess(?:ion)?_?id|(?:api|app|access|secret|private|auth|client|consumer|licen[cs]e|subscription|sess|session)_?key(?:_?id)?|(?:^|_)(?:o?auth|auth_?code|bearer|hmac|(?:wp)?nonce|otp|pwd?|sig|saml_?response|client_assertion|code_verifier))$|^pass$|^aspsessionid/;
/** A session may be a parliament's, and a code a country's. */
export const DOUBTFUL_NAME = /(?:^|_)(?:key|code|pass|session|sess|sid|ticket|cookie|app_?id)$/;
/** Tokens that say which page of a list is meant. */
export const CURSOR_NAME =
  /(?:page|paging|pagination|next|prev|previous|continuation|continue|cursor|resumption|skip|sync|delta)_?token$/;
/** A long run of letters and digits that is no word or number. */
export const RANDOM_VALUE = /(?<![a-z\d])(?:(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}|[a-z\d]{24})/i;
export const JWT = /(^|[^\w-]|%(?:25)*[\dA-Fa-f]{2})eyJ[\w-]{8,}(?:\.[\w-]*){2,4}/g;
export const ESCAPE = /%(?:25)*([\da-f]{2})/gi;
/** What opens a parameter, its name, and its equals sign. */
export const PARAMETER =
  /([?&;#=/]|%(?:25)*(?:3[FBD]|2[36F]))((?:[^?&;#=/%]|%(?!(?:25)*(?:3[FBD]|2[36F]))){1,200})(?=(=|%(?:25)*3D))/gi;
export const DELIMITER = /[&#;?/]|%(?:25)*(?:2[36F]|3[BF])/gi;
const USER_INFO = /^(\s*[a-z][a-z\d+.-]+:[/\\]*)[^/\\?#]*@/i;
export const NESTED_USER_INFO =
  /((?::|%(?:25)*3A)(?:\/|%(?:25)*2F){2})(?:[^/?#&%]|%(?!(?:25)*(?:2[36F]|3F))){1,2000}(@|%(?:25)*40)/gi;

export const REDACTED = 'REDACTED';

/** Whether a parameter, attribute or JSON member of this name holds a secret. A `doubtful` one's value has to tell. */
export function secrecyOf(name: string): 'secret' | 'doubtful' | 'public' {
  const decoded = unescaped(name).slice(-100);
  // Also without the humps, for a name such as `ToKen`.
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

/** An address as it may be shown and stored: as given, less a user name, a password and the values of secrets. */
export function withoutSecrets(address: string): string {
  // In a URL that does not parse, the password may be what holds the slash.
  const userInfo = isUrl(address) && !URL.canParse(address) ? /^(.*?:\/\/).*@/s : USER_INFO;
  const anonymous = address.replace(userInfo, '$1').replace(NESTED_USER_INFO, `$1${REDACTED}$2`);
  return withoutSecretValues(anonymous.replace(JWT, `$1${REDACTED}`));
}

/** Without its fragment, unless the page `isDrawn` by a script that may take it for a route, as in `#/cases/2` or `#page=2`. */
export function withoutAnchor(address: string, isDrawn: boolean): string {
  return isDrawn && /#(?:\d+$|!.|.*[/=])/.test(address) ? address : address.split('#', 1)[0]!;
}

function withoutSecretValues(address: string): string {
  let shown = '';
  let copied = 0;
  for (const { start, end } of secretParameters(address)) {
    shown += address.slice(copied, start) + REDACTED;
    copied = end;
  }
  return shown + address.slice(copied);
}

/** Where the values of an address's secret parameters stand. */
export function* secretParameters(address: string): Generator<{ name: string; start: number; end: number }> {
  const pathEnd = address.search(/[?#]|$/);
  let covered = 0;
  for (const { 0: head, 1: opener = '', 2: name = '', 3: equals = '', index } of address.matchAll(PARAMETER)) {
    // A slash opens a parameter in a fragment such as #/token=, but in the path only a step.
    const isStep = index < pathEnd && opener === '/';
    const secrecy = index < covered || isStep ? 'public' : secrecyOf(name);
    if (secrecy === 'public') continue;
    const start = index + head.length + equals.length;
    const enders = index < pathEnd ? '&#;?/' : unescaped(opener) === ';' ? '&#;?' : '&#';
    const isRandom = (): boolean => RANDOM_VALUE.test(firstPartOf(address.slice(start, start + 200)));
    if (secrecy === 'doubtful' && !isRandom()) continue;
    const end = valueEnd(address, start, enders, equals);
    if (end === start) continue;
    yield { name, start, end };
    covered = end;
  }
}

/** A delimiter that is encoded more often than the value's own equals sign, and so is longer, is part of the value. */
function valueEnd(address: string, start: number, enders: string, equals: string): number {
  DELIMITER.lastIndex = start;
  for (let found = DELIMITER.exec(address); found; found = DELIMITER.exec(address)) {
    if (found[0].length <= equals.length && enders.includes(unescaped(found[0]))) return found.index;
  }
  return address.length;
}

/** Up to the next parameter, at any depth. */
function firstPartOf(value: string): string {
  return unescaped(value).replace(/[&#;?=].*/s, '');
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
