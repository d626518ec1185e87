// Finds the secret parts of a variable, URL, header or cookie. Each part is listed, as a page may repeat just that
// part.
import { unescape } from 'node:querystring';
import { attempt } from '../../core/errors';
import { JWT, RANDOM_VALUE, secrecyOf, secretParameters, withoutSecrets } from '../../core/url';

export interface Secret {
  /** The name of the variable, parameter, header or cookie that it came from. It is used in the placeholder. */
  name: string;
  value: string;
  /** True if the value is a credential, and long enough that a page would not contain it by chance. */
  isCertain: boolean;
}

const MIN_LENGTH = {
  /** For any secret. Almost every page contains a given string of one or two characters. */
  secret: 3,
  /** For a code: a mix of letters and digits, which cannot be an ordinary word or number. */
  code: 5,
  /** For a word or number whose name does not show that it is secret. */
  unnamed: 8,
  certainCode: 12,
  certainWord: 20,
  /** For a server's cookie whose name does not show that it is secret. A shorter value may be just a product number. */
  unnamedCookie: 16,
};
/** A value with more random-looking runs than this is one block of Base64, whose pieces mean nothing alone. */
const MAX_RUNS = 8;
/** Browsers drop longer cookies. */
const MAX_COOKIE_LENGTH = 4096;
/** Standard headers that do not carry credentials. */
const PLAIN_HEADER =
  /^(?:accept.*|content-.*|if-.*|sec-.*|user-agent|referer|origin|host|from|cache-control|pragma|connection|x-requested-with)$/i;

export function looksLikeCode(value: string): boolean {
  return value.length >= MIN_LENGTH.code && /\d/.test(value) && /[a-z]/i.test(value);
}

/**
 * Returns a known secret together with its parts, such as the token in `Bearer TOKEN`, the values in `a=1; b=2`, or the
 * password in `user:password`.
 */
export function secretsInValue(name: string, value: string): Secret[] {
  const [, scheme, token] = /^(bearer|basic|token|[\w-]*key) +(\S+)$/i.exec(value) ?? [];
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(token!, 'base64').toString() : (token ?? value);
  const password = /^[^\s:]*:(?!\/\/)(.+)$/.exec(login)?.[1];
  const words = value.split(/[\s:;,|]+/).filter((word) => looksLikeCode(word) && !word.includes('='));
  const pieces = value.split(/[^a-z\d]+/i).filter((run) => looksLikeCode(run) && RANDOM_VALUE.test(run));
  const runs = pieces.length > MAX_RUNS ? [] : pieces;
  // Base64 is often repeated without its padding.
  const parts = [value, token, token?.replace(/=+$/, ''), password, ...words, ...runs];
  return [...parts.flatMap((part = '') => secretOf(name, part)), ...secretsInPairs(value)];
}

export function secretsInAddress(address: string): Secret[] {
  const { username = '', password = '' } = attempt(() => new URL(address)) ?? {};
  const [user, pass] = [unescape(username), unescape(password)];
  const basic = user || pass ? Buffer.from(`${user}:${pass}`).toString('base64') : '';
  return [
    ...secretOf('password', pass),
    // Many services take a token as the user name.
    ...secretOf('user', user).filter(({ isCertain }) => isCertain || !pass),
    ...[basic, basic.replace(/=+$/, '')].flatMap((value) => secretOf('authorization', value)),
    ...[...secretParameters(address)].flatMap(({ name, start, end }) =>
      secretOf(name, unescape(address.slice(start, end))),
    ),
    ...[...address.matchAll(JWT)].flatMap(([match, before = '']) => secretOf('jwt', match.slice(before.length))),
  ];
}

export function secretsInHeaders(headers: Record<string, string>): Secret[] {
  return Object.entries(headers).flatMap(([name, written]) => {
    const value = String(written).trim();
    if (PLAIN_HEADER.test(name)) return secretsInAddress(value);
    return name.toLowerCase() === 'cookie' ? secretsInPairs(value) : secretsInNamedValue(name, value, secretsInValue);
  });
}

/**
 * Returns the secrets in a cookie that a server has set. Most cookies are settings, so the value must look like a
 * credential.
 */
export function cookieSecrets(name: string, written: string, address: string): Secret[] {
  const value = cookieValue(written);
  // A cookie that only repeats part of the requested URL is not a secret.
  if (value.length > MAX_COOKIE_LENGTH || unescape(withoutSecrets(address)).includes(value)) return [];
  const secrecy = secrecyOf(name);
  const isLong = value.length >= MIN_LENGTH.unnamedCookie;
  if (secrecy === 'public') {
    const isRandom = isLong && RANDOM_VALUE.test(value);
    return isRandom ? secretOf(name, value).map((secret) => ({ ...secret, isCertain: false })) : [];
  }
  const isCredential =
    secrecy === 'secret'
      ? looksLikeCode(value) || value.length >= MIN_LENGTH.unnamed
      : looksLikeCode(value) || isLong || (value.length >= MIN_LENGTH.unnamed && /\d/.test(value));
  return isCredential ? secretsInValue(name, value) : [];
}

function secretsInPairs(text: string): Secret[] {
  return [...text.matchAll(/(?:^|[\s;,&?])([\w.-]+)=("[^"]*"|[^\s;&=][^\s;&]*)/g)].flatMap(([, name, value]) =>
    secretsInNamedValue(name!, cookieValue(value!), secretOf),
  );
}

/**
 * Returns the secrets in a name and value that the user supplied. `sid=abc` and `x=k7Qp2` are secret, but `lang=en` is
 * not.
 */
function secretsInNamedValue(name: string, value: string, partsOf: typeof secretOf): Secret[] {
  if (secrecyOf(name) !== 'public') return partsOf(name, value);
  const mayBeSecret = looksLikeCode(value) || value.length >= MIN_LENGTH.unnamed;
  return mayBeSecret ? partsOf(name, value).map((secret) => ({ ...secret, isCertain: false })) : [];
}

function cookieValue(written: string): string {
  const value = written.replace(/^"(.*)"$/, '$1');
  return attempt(() => decodeURIComponent(value)) ?? value;
}

function secretOf(name: string, value: string): Secret[] {
  const isCertain = value.length >= (looksLikeCode(value) ? MIN_LENGTH.certainCode : MIN_LENGTH.certainWord);
  return value.length < MIN_LENGTH.secret ? [] : [{ name, value, isCertain }];
}
