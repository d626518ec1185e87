// Which parts of a variable, an address, a header or a cookie are secret. A page may repeat any of them alone.
import { unescape } from 'node:querystring';
import { attempt } from '../../core/errors';
import { JWT, RANDOM_VALUE, secrecyOf, secretParameters, withoutSecrets } from '../../core/url';

export interface Secret {
  /** Where it came from, for its placeholder. */
  name: string;
  value: string;
  /** It is a credential, and too unlikely for a page to hold by chance. */
  isCertain: boolean;
}

const MIN_LENGTH = {
  /** Every page holds most strings of one or two characters. */
  secret: 3,
  /** Of letters mixed with digits, which is no word or number. */
  code: 5,
  /** Of a word or number under a name that does not say what it is. */
  unnamed: 8,
  certainCode: 12,
  certainWord: 20,
  /** Of a server's cookie under such a name. A shorter one may be the number of the last product seen. */
  unnamedCookie: 16,
};
/** A value with more random runs is one block of Base64, whose pieces mean nothing alone. */
const MAX_RUNS = 8;
/** Browsers drop a longer one. */
const MAX_COOKIE_LENGTH = 4096;
/** The standard headers that say nothing secret. */
const PLAIN_HEADER =
  /^(?:accept.*|content-.*|if-.*|sec-.*|user-agent|referer|origin|host|from|cache-control|pragma|connection|x-requested-with)$/i;

export function isCode(value: string): boolean {
  return value.length >= MIN_LENGTH.code && /\d/.test(value) && /[a-z]/i.test(value);
}

/** A value that is known to be secret, with its parts: `Bearer TOKEN`, `a=1; b=2`, `user:password`. */
export function secretsInValue(name: string, value: string): Secret[] {
  const [, scheme, token] = /^(bearer|basic|token|[\w-]*key) +(\S+)$/i.exec(value) ?? [];
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(token!, 'base64').toString() : (token ?? value);
  const password = /^[^\s:]*:(?!\/\/)(.+)$/.exec(login)?.[1];
  const words = value.split(/[\s:;,|]+/).filter((word) => isCode(word) && !word.includes('='));
  const pieces = value.split(/[^a-z\d]+/i).filter((run) => isCode(run) && RANDOM_VALUE.test(run));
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
    return name.toLowerCase() === 'cookie' ? secretsInPairs(value) : secretsUnder(name, value, secretsInValue);
  });
}

/** Of a cookie that a server has set. Most are settings, so the value has to look like a credential. */
export function cookieSecrets(name: string, written: string, address: string): Secret[] {
  const value = cookieValue(written);
  // A cookie may remember the page that was asked for.
  if (value.length > MAX_COOKIE_LENGTH || unescape(withoutSecrets(address)).includes(value)) return [];
  const secrecy = secrecyOf(name);
  const isLong = value.length >= MIN_LENGTH.unnamedCookie;
  if (secrecy === 'public') {
    const isRandom = isLong && RANDOM_VALUE.test(value);
    return isRandom ? secretOf(name, value).map((secret) => ({ ...secret, isCertain: false })) : [];
  }
  const isCredential =
    secrecy === 'secret'
      ? isCode(value) || value.length >= MIN_LENGTH.unnamed
      : isCode(value) || isLong || (value.length >= MIN_LENGTH.unnamed && /\d/.test(value));
  return isCredential ? secretsInValue(name, value) : [];
}

function secretsInPairs(text: string): Secret[] {
  return [...text.matchAll(/(?:^|[\s;,&?])([\w.-]+)=("[^"]*"|[^\s;&=][^\s;&]*)/g)].flatMap(([, name, value]) =>
    secretsUnder(name!, cookieValue(value!), secretOf),
  );
}

/** Of what the user gave, `sid=abc` and `x=k7Qp2` are secret, but `lang=en` is not. */
function secretsUnder(name: string, value: string, partsOf: typeof secretOf): Secret[] {
  if (secrecyOf(name) !== 'public') return partsOf(name, value);
  const mayBeSecret = isCode(value) || value.length >= MIN_LENGTH.unnamed;
  return mayBeSecret ? partsOf(name, value).map((secret) => ({ ...secret, isCertain: false })) : [];
}

function cookieValue(written: string): string {
  const value = written.replace(/^"(.*)"$/, '$1');
  return attempt(() => decodeURIComponent(value)) ?? value;
}

function secretOf(name: string, value: string): Secret[] {
  const isCertain = value.length >= (isCode(value) ? MIN_LENGTH.certainCode : MIN_LENGTH.certainWord);
  return value.length < MIN_LENGTH.secret ? [] : [{ name, value, isCertain }];
}
