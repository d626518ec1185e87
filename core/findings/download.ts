// The findings about reading a file or downloading a page. Their data contains no URL path, query or header, because
// those may contain secrets.
import { quote } from '../wording';
import { BROWSER_FINDINGS } from './browser';
import type { FindingKind } from './kind';

interface DownloadFindingKind<Data = never> extends FindingKind<Data> {
  /** True if a retry could succeed. The default is false. */
  retryable?: boolean | ((data: Data) => boolean);
}

/** The circumstances of a failed download, which are added to its message. */
export interface AttemptDetails {
  attempts?: number;
  /** The delay that the server requested with `Retry-After`. */
  waitSeconds?: number;
  isProxied?: boolean;
  /** True if this request was never sent, because earlier requests to the same origin failed in this way. */
  isUnasked?: boolean;
}

type InvalidResponse = { coding: string } | { maxHeaderBytes: number } | { cause: string };
type OtherOrigin = { via: 'link' | 'redirect' | 'form' | 'secret'; origin: string; protocol?: string };

const status = 'transport-failed';

const NETWORK_REASONS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed before the response was complete',
  ENOTFOUND: 'the host name was not found',
  EAI_AGAIN: 'the host name could not be looked up',
  ETIMEDOUT: 'the connection timed out',
  Z_BUF_ERROR: 'the compressed body was cut short',
};

/** Advice for TLS errors, by Node's error code. The first matching pattern is used. */
const TLS_ADVICE: [RegExp, string][] = [
  [
    /HAS_EXPIRED/,
    "The site's certificate has expired. Its owner has to renew it, unless this machine's clock is wrong.",
  ],
  [/NOT_YET_VALID/, "The site's certificate is not valid yet. Check this machine's clock."],
  [/ALTNAME|HOSTNAME/, "The site's certificate is for another host name. Check the address, with and without www."],
  [
    /LEAF_SIGNATURE/,
    'The site does not send the certificate of its issuer. Get that certificate and its root, and name their file in NODE_EXTRA_CA_CERTS.',
  ],
  [
    /SELF_SIGNED|ISSUER_CERT|UNTRUSTED/,
    "The site's certificate comes from an unknown authority. If you trust that, name its file in NODE_EXTRA_CA_CERTS.",
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, 'The server does not speak TLS on this port. Check the port, or use http://.'],
  [
    /CERTIFICATE_REQUIRED|ALERT_BAD_CERT/,
    'The site asks for a client certificate. Download with "curl --cert", and pipe the page in.',
  ],
  [
    /PROTOCOL|LEGACY|TOO_SMALL|TOO_WEAK|DH_PARAM|HANDSHAKE_FAILURE|CIPHER/,
    'The site accepts no TLS version or cipher that Node takes for safe, or wants a client certificate. Download the page with another program, and pipe it in.',
  ],
  [/CERT|INVALID_(CA|PURPOSE)/, "The site's certificate is not valid. Its owner has to replace it."],
];

function withAttemptDetails(
  message: string,
  { attempts = 1, waitSeconds, isProxied, isUnasked }: AttemptDetails,
): string {
  const sentences = [
    isUnasked && 'This page was not asked for, as an earlier request to its site failed:',
    message,
    isProxied && 'It went through the proxy that the environment names.',
    attempts > 1 && `It was tried ${attempts} times.`,
    waitSeconds && `The server asks to wait ${Math.ceil(waitSeconds)} s.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export const DOWNLOAD_FINDINGS = {
  ...BROWSER_FINDINGS,
  'read-failed': {
    severity: 'error',
    status,
    message: ({ reason, mayBeUrl }: { reason: string; mayBeUrl?: boolean }) =>
      `Cannot read the page: ${reason}.${mayBeUrl ? ' If it is a URL, start it with https:// or http://.' : ''}`,
  },
  'invalid-url': {
    severity: 'error',
    status,
    message: ({ isRedirect }: { isRedirect: boolean }) =>
      isRedirect
        ? 'The server redirected to something that is not an http or https URL.'
        : 'Expected an http or https URL. In a user name or password, write / as %2F, ? as %3F and # as %23.',
  },
  timeout: {
    severity: 'error',
    status,
    retryable: true,
    message: (data: { seconds: number } & AttemptDetails) =>
      withAttemptDetails(`The download did not finish within ${data.seconds} s.`, data),
  },
  'network-error': {
    severity: 'error',
    status,
    retryable: true,
    message: (data: { cause: string } & AttemptDetails) =>
      withAttemptDetails(
        `The download failed: ${NETWORK_REASONS[data.cause] ?? 'a network error'} (${data.cause}).`,
        data,
      ),
  },
  'http-status': {
    severity: 'error',
    status,
    retryable: ({ httpStatus }: { httpStatus: number }) =>
      httpStatus === 408 || httpStatus === 429 || (httpStatus >= 500 && httpStatus <= 599),
    message: (data: { httpStatus: number; statusText?: string; isFollowed?: boolean } & AttemptDetails) => {
      const answer = `${data.httpStatus} ${data.statusText ?? ''}`.trim();
      const message = withAttemptDetails(`Expected the page, but the server answered HTTP ${answer}.`, data);
      const advice = 'To go on past a dead link, with null as its value, set "optional: true" beside "follow".';
      return data.isFollowed ? `${message} ${advice}` : message;
    },
  },
  'proxy-failed': {
    severity: 'error',
    status,
    retryable: (data: { variable: string } | { httpStatus: number }) => 'httpStatus' in data && data.httpStatus >= 500,
    message: (data: ({ variable: string } | { httpStatus: number }) & AttemptDetails) =>
      'variable' in data
        ? `Expected an http or https proxy in ${data.variable}, such as http://proxy.example.org:3128.`
        : withAttemptDetails(`The proxy did not connect to the site, and answered HTTP ${data.httpStatus}.`, data),
  },
  'tls-failed': {
    severity: 'error',
    status,
    message: (data: { cause: string } & AttemptDetails) => {
      const advice = TLS_ADVICE.find(([causes]) => causes.test(data.cause))?.[1] ?? '"curl -v" may show why.';
      return withAttemptDetails(`No secure connection could be made (${data.cause}). ${advice}`, data);
    },
  },
  'invalid-response': {
    severity: 'error',
    status,
    message(data: InvalidResponse) {
      if ('cause' in data) return `Expected an HTTP response, but it is malformed (${data.cause}).`;
      return 'coding' in data
        ? `Expected gzip or br, but the body is in ${quote(data.coding)}. Send the header "Accept-Encoding: identity", or decompress the page and pipe it in.`
        : `Expected at most ${data.maxHeaderBytes / 1024} KiB of headers, but the server sent more.`;
    },
  },
  'too-many-redirects': {
    severity: 'error',
    status,
    message: ({ limit }: { limit: number }) =>
      `The server redirected more than ${limit} times. The page may need a login.`,
  },
  'other-origin': {
    severity: 'error',
    status: ({ via }: OtherOrigin) => (via === 'link' || via === 'secret' ? 'contract-failed' : status),
    message({ via, origin, protocol = 'https:' }: OtherOrigin) {
      if (!/^https?:$/.test(protocol)) return `Expected an http or https link to follow, but found a ${protocol} link.`;
      if (via === 'secret')
        return `The request would take a password or secret to another origin, ${origin}, and was not sent. If you trust that, add it to "origins".`;
      const advice =
        via === 'form'
          ? 'The form is not sent there. Use that address as the first one.'
          : 'To allow that, add it to "origins".';
      return via === 'link'
        ? `The link leads to another origin, ${origin}, and was not followed. ${advice}`
        : `The server redirected to another origin, ${origin}. ${advice}`;
    },
  },
  'secret-hidden': {
    severity: 'warning',
    message: ({ placeholders }: { placeholders: string[] }) =>
      `The page repeats a secret, so the result has ${placeholders.join(' and ')} in its place.`,
  },
  'secret-in-value': {
    severity: 'doubt',
    message: ({ placeholders }: { placeholders: string[] }) =>
      `Text that equals a secret was replaced by ${placeholders.join(' and ')}, which changed what the contract reads. If it is no secret, write it into the contract's "url" or "request" as it is. Only the top-level "allow" accepts this.`,
  },
} satisfies Record<string, DownloadFindingKind>;

export type DownloadCode = keyof typeof DOWNLOAD_FINDINGS;

export function isRetryable(code: DownloadCode, data: object): boolean {
  const { retryable = false } = DOWNLOAD_FINDINGS[code] as DownloadFindingKind<object>;
  return typeof retryable === 'function' ? retryable(data) : retryable;
}
