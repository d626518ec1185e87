// One request and its response, on a connection of their own. Node's fetch is not used, as it gives a body that was cut
// short as a whole one: when it is compressed, when its chunks end early under "Connection: close", and on a reset.
import { type Agent, type ClientRequest, type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { Socket } from 'node:net';
import type * as HttpProxy from 'http-proxy-agent';
import type * as HttpsProxy from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { DownloadFailure } from '../page-bytes';

export type Headers = Record<string, string>;

export interface OpenResponse {
  response: IncomingMessage;
  /** Once the body is read: whether more follows its stated length before the server hangs up or the time is over. */
  isOverlong(waitMs: number): Promise<boolean>;
  close(): void;
}

/** More than browsers and curl take. */
const MAX_HEADER_BYTES = 512 * 1024;
/** Interim answers, such as 103 Early Hints, and the head of the final one. */
const HEADS = /^(?:\s*\S+ 1\d\d\b.*?\n\r?\n)*\s*.*?\n\r?\n/s;

/** With a `form`, it is a POST. */
export function exchange(
  url: URL,
  headers: Headers,
  form: string | undefined,
  signal: AbortSignal,
): Promise<OpenResponse> {
  const send = url.protocol === 'https:' ? requestHttps : requestHttp;
  const isPost = form !== undefined;
  return new Promise((resolve, reject) => {
    const agent = proxyAgentFor(url, signal);
    const outgoing = send(Object.assign(new URL(url), { username: '', password: '' }), {
      method: isPost ? 'POST' : 'GET',
      agent,
      // Only the connection's end shows that nothing follows the body.
      headers: {
        connection: 'close',
        ...(isPost && { 'content-type': 'application/x-www-form-urlencoded' }),
        ...headers,
      },
      signal,
      maxHeaderSize: MAX_HEADER_BYTES,
      // Takes bare line feeds and the like, as browsers do. The strict one guards connections that are used again.
      insecureHTTPParser: true,
    });
    outgoing.shouldKeepAlive = false;
    // By default, headers past a count are dropped unseen.
    outgoing.maxHeadersCount = 0;
    outgoing
      .on('error', (error) => reject(agent ? throughProxy(error) : error))
      .on('close', () => reject(closedEarly()));
    // The agent would pass the proxy's answer off as the site's.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode?: number }) => {
      if (statusCode !== undefined && statusCode !== 200) reject(tunnelRefusal(statusCode));
    });
    outgoing.on('socket', (socket) => {
      const bodyBytes = countBodyBytes(outgoing, socket);
      const onResponse = (response: IncomingMessage): void => {
        // At the stated length Node hangs up, unless the socket counts as closed for writing already.
        Object.assign(socket, { writable: false });
        // A body without a stated length would take a reset for its end.
        outgoing.on('error', (error) => response.complete || response.destroy(error));
        resolve({
          response,
          isOverlong: (waitMs) => isOverlong(socket, statedLength(response), bodyBytes, waitMs),
          close: () => void socket.destroy(),
        });
      };
      // A 101 that names a protocol comes as an upgrade.
      outgoing.on('response', onResponse).on('upgrade', onResponse);
    });
    outgoing.end(form);
  });
}

/** Chunks have their own lengths, which count instead. */
export function statedLength({ headers }: IncomingMessage): number | undefined {
  const length = headers['content-length'];
  return length === undefined || headers['transfer-encoding'] ? undefined : Number(length);
}

function closedEarly(): DownloadFailure {
  const message = 'The download failed: the connection was closed without a response.';
  return new DownloadFailure('network-error', message, { retryable: true });
}

/** Counts on the connection itself, since Node's parser drops what follows the stated length. */
function countBodyBytes(outgoing: ClientRequest, socket: Socket): () => number {
  let opening: Buffer[] | undefined = [];
  let count = 0;
  socket.prependListener('data', (chunk: Buffer) => {
    count += chunk.length;
    opening?.push(chunk);
  });
  outgoing.once('response', () => {
    count -= HEADS.exec(Buffer.concat(opening ?? []).toString('latin1'))?.[0].length ?? count;
    opening = undefined;
  });
  return () => count;
}

async function isOverlong(
  socket: Socket,
  stated: number | undefined,
  received: () => number,
  waitMs: number,
): Promise<boolean> {
  if (stated === undefined) return false;
  if (received() <= stated && socket.readable) {
    await new Promise<void>((resolve) => {
      // After a pause of the process, timers run before the data that came meanwhile is read.
      const timer = setTimeout(() => setImmediate(resolve), Math.max(0, waitMs));
      const stop = (): void => resolve(clearTimeout(timer));
      socket.once('data', stop).once('end', stop).once('close', stop).resume();
    });
  }
  return received() > stated;
}

/** Undefined unless the environment names a proxy for the address. `signal` ends the connection to it. */
function proxyAgentFor(url: URL, signal: AbortSignal): Agent | undefined {
  const proxy = getProxyForUrl(url.href);
  if (!proxy) return undefined;
  // The variable is not shown, as it may hold a password.
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
    const message = `Expected an http or https proxy in ${url.protocol.slice(0, -1).toUpperCase()}_PROXY or ALL_PROXY, such as http://proxy.example.org:3128.`;
    throw new DownloadFailure('proxy-failed', message);
  }
  return url.protocol === 'https:'
    ? new (require('https-proxy-agent') as typeof HttpsProxy).HttpsProxyAgent(proxy, { signal })
    : new (require('http-proxy-agent') as typeof HttpProxy).HttpProxyAgent(proxy, { signal });
}

function tunnelRefusal(status: number): DownloadFailure {
  const message = `The proxy did not connect to the site, and answered HTTP ${status}.`;
  return new DownloadFailure('proxy-failed', message, { retryable: status >= 500 });
}

/** "The connection was refused" would blame the site. */
function throughProxy(error: Error): DownloadFailure {
  const { finding, details } = failureOf(error);
  return new DownloadFailure(
    finding.code,
    `${finding.message} It went through the proxy that the environment names.`,
    details,
  );
}

const NETWORK_REASONS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed before the response was complete',
  ENOTFOUND: 'the host name was not found',
  EAI_AGAIN: 'the host name could not be looked up',
  ETIMEDOUT: 'the connection timed out',
  Z_BUF_ERROR: 'the compressed body was cut short',
};

/** Explains one of Node's errors by its code. Node's own messages name hosts and addresses. */
export function failureOf(error: unknown): DownloadFailure {
  const { code = 'no code', syscall } = error as NodeJS.ErrnoException;
  if (/CERT|TLS|SSL|^EPROTO$|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$/.test(code)) {
    const advice = 'If the site has a certificate authority of its own, name its file in NODE_EXTRA_CA_CERTS.';
    return new DownloadFailure('tls-failed', `No secure connection could be made (${code}). ${advice}`);
  }
  if (code in NETWORK_REASONS || syscall || error instanceof AggregateError) {
    const message = `The download failed: ${NETWORK_REASONS[code] ?? 'a network error'} (${code}).`;
    return new DownloadFailure('network-error', message, { retryable: true });
  }
  if (code === 'HPE_HEADER_OVERFLOW') {
    const message = `Expected at most ${MAX_HEADER_BYTES / 1024} KiB of headers, but the server sent more (${code}).`;
    return new DownloadFailure('invalid-response', message);
  }
  return new DownloadFailure('invalid-response', `Expected an HTTP response, but it is malformed (${code}).`);
}
