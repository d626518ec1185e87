import type { Agent } from 'node:http';
import type * as HttpProxy from 'http-proxy-agent';
import type * as HttpsProxy from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { DownloadFailure, failureOf } from './failure';

/** Undefined unless the environment names a proxy for the address. `signal` ends the connection to it. */
export function proxyAgentFor(url: URL, signal: AbortSignal): Agent | undefined {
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

export function tunnelRefusal(status: number): DownloadFailure {
  const message = `The proxy did not connect to the site, and answered HTTP ${status}.`;
  return new DownloadFailure('proxy-failed', message, { retryable: status >= 500 });
}

/** "The connection was refused" would blame the site. */
export function throughProxy(error: Error): DownloadFailure {
  const { finding, details } = failureOf(error);
  return new DownloadFailure(
    finding.code,
    `${finding.message} It went through the proxy that the environment names.`,
    details,
  );
}
