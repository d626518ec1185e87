// The built-in HTTP fetcher. Node's `fetch` is not used, because it returns a truncated body as if it were complete:
// when the body is compressed, when its chunks end early under "Connection: close", and on a reset.
import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../../core/errors';
import { checkSize, type InputConfig } from '../../core/parse/input/accept';
import type { Request } from '../../core/requests/request';
import { readStream } from '../../project/files';
import { DownloadFailure } from '../page-bytes';
import { agentFor, type ConnectOptions } from './connections';
import { decompress } from './decompress';
import { proxyFor } from './proxy';
import { type FetchLimits, locationOf, type Response } from './request';

/** This is more than browsers and curl accept. */
const MAX_HEADER_BYTES = 512 * 1024;
const TLS_ERROR = /CERT|TLS|SSL|^EPROTO$|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$/;
const TRUNCATION_CODES = new Set(['ECONNRESET', 'Z_BUF_ERROR']);

export async function fetchOverHttp(request: Request, { input, signal }: FetchLimits): Promise<Response> {
  const proxy = proxyFor(new URL(request.url));
  let incoming: IncomingMessage | undefined;
  try {
    // A POST always gets a new connection, because it could not be resent if a pooled connection turned out to be dead.
    incoming = await send(request, proxy, request.method === 'GET', signal);
    const head = { status: incoming.statusCode!, headers: incoming.headersDistinct };
    if (head.status < 200 || locationOf(head) !== undefined) {
      // Drain what has already arrived, so that the connection can be reused. Do not wait for more.
      incoming.resume();
      await setImmediate();
      return head;
    }
    const body = bodyOf(incoming, input);
    // For an error response, the status is reported even if the body cannot be read.
    return { ...head, body: await (head.status < 300 ? body : body.catch(() => undefined)) };
  } catch (error) {
    throw error instanceof Refusal ? error : failureOf(error, proxy !== undefined);
  } finally {
    if (!incoming?.complete) incoming?.destroy();
  }
}

function send(
  request: Request,
  proxy: URL | undefined,
  keepAlive: boolean,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = Object.assign(new URL(request.url), { username: '', password: '' });
  const connecting: ConnectOptions = { connectSignal: signal };
  return new Promise((resolve, reject) => {
    const outgoing = (url.protocol === 'https:' ? requestHttps : requestHttp)(url, {
      ...connecting,
      method: request.method,
      headers: { 'accept-encoding': 'gzip, br', ...request.headers },
      agent: agentFor(url, proxy, keepAlive),
      signal,
      maxHeaderSize: MAX_HEADER_BYTES,
      // Accept bare line feeds and similar faults, as browsers and curl do.
      insecureHTTPParser: true,
    });
    // By default, Node silently drops headers beyond a certain count.
    outgoing.maxHeadersCount = 0;
    let incoming: IncomingMessage | undefined;
    outgoing.on('response', (response) => resolve((incoming = response)));
    outgoing.on('upgrade', (response, socket) => {
      socket.destroy();
      resolve(response);
    });
    outgoing.on('error', (error) => {
      if (incoming) {
        // Otherwise a reset would look like the normal end of a body that has no stated length.
        if (!incoming.complete) incoming.destroy(error);
      } else if (outgoing.reusedSocket && !signal.aborted) {
        // The server may have closed a pooled connection just as we reused it, so retry on a new connection.
        resolve(send(request, proxy, false, signal));
      } else {
        reject(error);
      }
    });
    outgoing.on('close', () => reject(new DownloadFailure('network-error', { cause: 'ECONNRESET' })));
    // Otherwise the agent would return the proxy's error response as if it came from the site.
    outgoing.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      if (statusCode !== 200) reject(new DownloadFailure('proxy-failed', { httpStatus: statusCode }));
    });
    outgoing.end(request.body);
  });
}

async function bodyOf(incoming: IncomingMessage, input: InputConfig): Promise<Uint8Array> {
  const { headers } = incoming;
  if (!headers['transfer-encoding']) checkSize(Number(headers['content-length'] ?? 0), input);
  const body = await readStream(incoming, input.maxBytes);
  checkSize(body.length, input);
  return decompress(body, headers['content-encoding'] ?? '', input);
}

/** Converts a Node error by its code. Node's messages are not used, because they contain hosts and addresses. */
function failureOf(error: unknown, isProxied: boolean): Refusal {
  const { code: cause = 'no code', syscall, message } = error as NodeJS.ErrnoException;
  if (TLS_ERROR.test(cause)) {
    // For a failed handshake, OpenSSL's reason is only in the message.
    const reason = /SSL routines:[^:]*:([\w ]+)/.exec(message)?.[1]?.toUpperCase().replaceAll(' ', '_');
    return new DownloadFailure('tls-failed', { cause: reason ?? cause, isProxied });
  }
  // The proxy's agent reports a connection that ends early without a code.
  if (syscall || TRUNCATION_CODES.has(cause) || error instanceof AggregateError || (isProxied && cause === 'no code'))
    return new DownloadFailure('network-error', { cause, isProxied });
  const isOverflow = cause === 'HPE_HEADER_OVERFLOW';
  return new DownloadFailure('invalid-response', isOverflow ? { maxHeaderBytes: MAX_HEADER_BYTES } : { cause });
}
