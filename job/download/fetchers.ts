// Chooses the fetcher. A fetcher handles a single request. Its callers handle redirects, cookies, retries and secrets.
import { Refusal } from '../../core/errors';
import { checkSize } from '../../core/parse/input/accept';
import { readStream } from '../../project/files';
import { browserFetcher, type DrawingContext } from '../browser/fetcher';
import { DownloadFailure } from '../page-bytes';
import { fetchOverHttp } from './http';
import type { CallersFetch, FetchOptions } from './options';
import { type Fetcher, locationOf, type Response } from './request';

/** Each entry returns its fetcher if the options select it. The first fetcher returned is used. */
const FETCHERS: Record<string, (options: FetchOptions) => Fetcher | undefined> = {
  caller: ({ fetch }) => fetch && customFetcher(fetch),
  http: () => fetchOverHttp,
};

/**
 * Returns the fetcher for one page. The browser fetcher wraps the ordinary ones, and uses them for all of its requests.
 */
export function pageFetcherFor(getDocument: Fetcher, send: Fetcher, browser: DrawingContext | undefined): Fetcher {
  return browser ? browserFetcher(getDocument, send, browser) : getDocument;
}

export function fetcherFor(options: FetchOptions): Fetcher {
  return Object.values(FETCHERS)
    .map((entry) => entry(options))
    .find(Boolean)!;
}

function customFetcher(fetch: CallersFetch): Fetcher {
  return async ({ method, url, headers, body }, { input, signal }) => {
    // `fetch` rejects a URL with credentials. They are already in the Authorization header.
    const address = Object.assign(new URL(url), { username: '', password: '', hash: '' }).href;
    try {
      const init = { method, headers, body: body as string | undefined, redirect: 'manual', signal } as const;
      const response = await fetch(address, init);
      const received: Response['headers'] = {};
      response.headers.forEach((value, name) => (received[name] ??= []).push(value));
      const head = { status: response.status, headers: received, url: response.redirected ? response.url : undefined };
      const stream = response.body as ReadableStream<Uint8Array> | null;
      if (locationOf(head) !== undefined) {
        void stream?.cancel?.().catch(() => {});
        return head;
      }
      const bytes = stream ? await readStream(stream, input.maxBytes) : new Uint8Array();
      // For an error response, the status is reported even if the body is too large.
      if (head.status < 300) checkSize(bytes.length, input);
      return { ...head, body: bytes };
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // Only the code or name is used, because the error's message may contain the URL with its secrets.
      const { cause, code, name } = Object(error) as { cause?: { code?: string }; code?: string; name?: string };
      throw new DownloadFailure('network-error', {
        cause: `${cause?.code ?? code ?? `${name ?? 'error'} from "fetch"`}`,
      });
    }
  };
}
