// What can go wrong in a download, and whether trying again could help.
import { Refusal } from '../../core/refusal';

/** More than browsers and curl take. */
export const MAX_HEADER_BYTES = 512 * 1024;

interface Details {
  retryable?: boolean;
  retryAfterSeconds?: number;
  /** The server says that there is no such page. */
  isGone?: boolean;
  /** What the server sent with an error status. */
  body?: Uint8Array;
}

/** Its message holds no path, query or header: they may be secret, and results are published. */
export class DownloadFailure extends Refusal {
  constructor(
    code: string,
    message: string,
    readonly details: Details = {},
  ) {
    super('transport-failed', { code, message });
  }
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
