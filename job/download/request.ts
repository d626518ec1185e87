// A request and a response as values, and the one function between them. Redirects, cookies, retries and secrets are above it.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { UserError } from '../../core/errors';
import type { InputConfig } from '../../core/parse/input/accept';
import type { Request } from '../../core/requests/request';

export interface Response {
  status: number;
  /** Names are in lower case. Each character of a value is one byte. */
  headers: Partial<Record<string, string[]>>;
  /** Decompressed. A redirect has none, nor has an error whose body cannot be read. */
  body?: Uint8Array;
  /** Set if the fetcher has followed redirects itself. */
  url?: string;
  /** Set by a browser, if one JSON request has brought the page's data. */
  dataAddress?: string;
  /** Set by a browser: the pages that the `next.click` button has turned to. */
  turned?: TurnedPage[];
  /** Set by a page cache that could keep this response. */
  validity?: Validity;
}

export interface TurnedPage {
  bytes: Uint8Array;
  url: string;
}

/** What a page cache keeps beside a page. */
export interface Validity {
  /** Of its file. */
  name: string;
  headers: Response['headers'];
  /** When the page was last downloaded whole. */
  since: string;
  setsCookie: boolean;
}

export interface FetchLimits {
  /** Its `maxBytes` applies to the body. */
  input: InputConfig;
  signal: AbortSignal;
  /** How long until `signal` fires for the timeout. */
  leftMs(this: void): number;
  /** Starts the timeout again, for a further page. */
  renew(this: void): void;
}

/** Throws a `Refusal` if there is no whole response, and soon after `signal` fires. */
export type Fetcher = (request: Request, limits: FetchLimits) => Promise<Response>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Where a response redirects to, if it does. Its bytes are kept, whichever encoding they are in. */
export function locationOf({ status, headers }: Response): string | undefined {
  const location = REDIRECTS.has(status) ? headers.location?.[0] : undefined;
  return location && withBytesEscaped(location);
}

export function withBytesEscaped(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** The header's value for a URL's user name and password. A "%" that starts no escape stands for itself. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${btoa(bytes)}`;
}

/** In lower case, so that they replace the default ones. A bad one is named by its place, as it may be a secret. */
export function checkedHeaders(headers: Record<string, string>, owner = ''): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value], index): [string, string] => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UserError(`Header ${index + 1}${owner} holds a character that HTTP does not allow.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}
