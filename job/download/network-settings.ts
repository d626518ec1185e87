// The editor's proxy and certificate settings. VS Code applies them only in its extension host, so they are passed to
// the language server. The command and the library have no such settings, and use environment variables.
import * as tls from 'node:tls';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { lazy } from '../../core/memo';

const KEY = 'html-contract network settings';

export interface NetworkSettings {
  /** Overrides the proxy in the environment. */
  proxy?: string;
  /** Overrides `no_proxy`, unless the list is empty. */
  noProxy?: string[];
  /** The value of the `Proxy-Authorization` header. */
  proxyAuthorization?: string;
  /** If false, no certificate is verified on a connection through a proxy. */
  proxyStrictSSL?: boolean;
  /** If true, the operating system's certificate authorities are trusted too. */
  systemCertificates?: boolean;
}

/** Sets the settings for this thread and for every worker thread that starts later. */
export function setNetworkSettings(settings: NetworkSettings): void {
  setEnvironmentData(KEY, settings);
}

export function networkSettings(): NetworkSettings {
  return (getEnvironmentData(KEY) as NetworkSettings | undefined) ?? {};
}

export function tlsOptions(isProxied: boolean): Pick<tls.ConnectionOptions, 'secureContext' | 'rejectUnauthorized'> {
  const { proxyStrictSSL, systemCertificates } = networkSettings();
  return {
    ...(systemCertificates && { secureContext: systemContext() }),
    ...(isProxied && proxyStrictSSL === false && { rejectUnauthorized: false }),
  };
}

/** Node can list the system's certificates from 22.15 on. */
const systemContext = lazy((): tls.SecureContext => {
  const { getCACertificates: list } = tls as { getCACertificates?: (kind: 'default' | 'system') => string[] };
  return tls.createSecureContext(list && { ca: [...list('default'), ...list('system')] });
});
