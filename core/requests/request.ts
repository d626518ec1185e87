// A request as one value, from the contract to the recording.
import { createHash } from 'node:crypto';
import { withoutSecrets } from '../url';

/** Names are in lower case. */
export type Headers = Record<string, string>;

export interface Request {
  method: 'GET' | 'POST';
  url: string;
  headers: Headers;
  body?: string | Uint8Array;
  /** What the contract has put into the address or body. A link has none. */
  inputs?: RequestInput[];
}

export interface RequestInput {
  name: string;
  value: string;
  /** By its name, or as the value of a password control. */
  isSecret: boolean;
}

/** Replaces each `${NAME}` in a text of the contract. */
export type Fill = (text: string, rule: string, encode?: (value: string) => string) => string;

export interface RequestContext {
  /** An ISO 8601 instant. */
  now: string;
  /** Without it the request is a public one: `${NAME}` stays, and passwords are replaced. It is for names and keys. */
  fill?: Fill;
}

/** Identifies a public request in a recording. It holds no header, and so no cookie. */
export function requestKey({ method, url, body = '' }: Request): string {
  const address = withoutSecrets(url.split('#', 1)[0]!);
  return method === 'GET' ? address : `POST ${address} ${createHash('sha256').update(body).digest('hex')}`;
}

/** Whether what was written for one address may go to the other: the same origin, or from http on to https. */
export function keepsHeaders(fromAddress: string, toAddress: string): boolean {
  const [from, to] = [new URL(fromAddress), new URL(toAddress)];
  const isUpgrade = from.protocol === 'http:' && to.protocol === 'https:' && from.hostname === to.hostname;
  return isUpgrade || from.origin === to.origin;
}

export function isWebAddress(address: string): boolean {
  return /^\s*https?:/i.test(address) && URL.canParse(address);
}
