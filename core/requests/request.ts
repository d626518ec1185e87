// Represents an HTTP request as a plain value, which is built from the contract, then sent and recorded.
import { createHash } from 'node:crypto';
import { withoutSecrets } from '../url';

/** Header names are in lower case. */
export type Headers = Record<string, string>;

export interface Request {
  method: 'GET' | 'POST';
  url: string;
  headers: Headers;
  body?: string | Uint8Array;
  /** The values that the contract put into the URL or body. A request for a link has none. */
  inputs?: RequestInput[];
}

export interface RequestInput {
  name: string;
  value: string;
  /** True if the name suggests a secret, or if the value is entered in a password field. */
  isSecret: boolean;
}

/** Replaces each `${NAME}` in a string from the contract with the secret's value. */
export type FillSecrets = (text: string, rule: string, encode?: (value: string) => string) => string;

export interface RequestContext {
  /** An ISO 8601 instant. */
  now: string;
  /**
   * If omitted, the request is *public*: `${NAME}` is left as written, and passwords are redacted. Public requests are
   * used for display names and recording keys.
   */
  fill?: FillSecrets;
}

/** Returns the key of a public request in a recording. The key includes no headers, and therefore no cookies. */
export function requestKey({ method, url, body = '' }: Request): string {
  const address = withoutSecrets(url.split('#', 1)[0]!);
  return method === 'GET' ? address : `POST ${address} ${createHash('sha256').update(body).digest('hex')}`;
}

/**
 * True if headers meant for one URL may be sent to the other: the origin is the same, or http is upgraded to https on
 * the same host.
 */
export function maySendHeadersTo(fromAddress: string, toAddress: string): boolean {
  const [from, to] = [new URL(fromAddress), new URL(toAddress)];
  const isUpgrade = from.protocol === 'http:' && to.protocol === 'https:' && from.hostname === to.hostname;
  return isUpgrade || from.origin === to.origin;
}

export function isWebAddress(address: string): boolean {
  return /^\s*https?:/i.test(address) && URL.canParse(address);
}
