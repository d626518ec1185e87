// The `Response` and `Fetcher` types, and helpers for headers. A fetcher handles a single request. Its callers handle
// redirects, cookies, retries and secrets.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { UserError } from '../../core/errors';
import type { InputConfig } from '../../core/parse/input/accept';
import type { Request } from '../../core/requests/request';

export interface Response {
  status: number;
  /** Names are in lower case. Each character of a value is one byte. */
  headers: Partial<Record<string, string[]>>;
  /** The decompressed body. Undefined for a redirect, and for an error response whose body cannot be read. */
  body?: Uint8Array;
  /** The final URL, if the fetcher followed redirects itself. */
  url?: string;
  /**
   * Set by the browser fetcher: the URL of the JSON request that supplied the page's data, if there was exactly one.
   */
  dataAddress?: string;
  /** Set by the browser fetcher: the further pages that the `next.click` button led to. */
  clickedPages?: ClickedPage[];
  /** Set by the page cache if this response can be cached. */
  cacheMetadata?: CacheMetadata;
}

export interface ClickedPage {
  bytes: Uint8Array;
  url: string;
}

/** The metadata that the page cache stores with a page. */
export interface CacheMetadata {
  /** The name of the cache file. */
  name: string;
  headers: Response['headers'];
  /** When the page was last downloaded in full. */
  since: string;
  setsCookie: boolean;
}

export interface FetchLimits {
  /** `input.maxBytes` limits the size of the body. */
  input: InputConfig;
  signal: AbortSignal;
  /** Returns the time until the timeout fires `signal`. */
  remainingMs(this: void): number;
  /** Restarts the timeout, for a further page. */
  restartTimeout(this: void): void;
}

/** Sends one request. Throws a `Refusal` if no complete response arrives, or soon after `signal` fires. */
export type Fetcher = (request: Request, limits: FetchLimits) => Promise<Response>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/**
 * Returns a redirect's target, or undefined. Non-ASCII bytes are percent-encoded unchanged, whatever their encoding.
 */
export function locationOf({ status, headers }: Response): string | undefined {
  const location = REDIRECTS.has(status) ? headers.location?.[0] : undefined;
  return location && withBytesEscaped(location);
}

export function withBytesEscaped(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/**
 * Returns the Authorization value for a URL's user name and password. A "%" that starts no escape is taken literally.
 */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${btoa(bytes)}`;
}

/**
 * Validates headers, and lower-cases their names so that they override the defaults. An invalid header is reported by
 * its position, because it may be a secret.
 */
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
