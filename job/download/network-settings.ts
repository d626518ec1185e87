// The editor's proxy and certificate settings. VS Code applies them only in its extension host, so the language server
// is given them. The command and the library have none, and go by the environment.
import * as tls from 'node:tls';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { lazy } from '../../core/memo';

const KEY = 'html-contract network settings';

export interface NetworkSettings {
  /** Takes the place of the environment's proxy. */
  proxy?: string;
  /** Unless it is empty, it takes the place of `no_proxy`. */
  noProxy?: string[];
  /** The value of the `Proxy-Authorization` header. */
  proxyAuthorization?: string;
  /** If false, no certificate is verified on a connection through a proxy. */
  proxyStrictSSL?: boolean;
  /** If true, the operating system's certificate authorities are trusted too. */
  systemCertificates?: boolean;
}

/** For each worker thread that is started from now on. */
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
