// Finds the proxy for a URL, from the editor's settings or else from the environment variables, read as curl reads
// them.
import { BlockList, isIP } from 'node:net';
import { attempt } from '../../core/errors';
import { DownloadFailure } from '../page-bytes';
import { networkSettings } from './network-settings';

/** curl's default port for a proxy that is given as a bare host. */
const DEFAULT_PROXY_PORT = 1080;
/** VS Code bypasses its proxy for these hosts. */
const LOCAL_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

export function proxyFor(url: URL, env = process.env): URL | undefined {
  const read = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const variable = `${url.protocol.slice(0, -1)}_proxy`;
  const { proxy: configured, noProxy = [] } = networkSettings();
  if (configured && LOCAL_HOSTS.includes(url.hostname)) return undefined;
  const written = configured || read(variable) || read('all_proxy');
  const exceptions = (noProxy.join() || read('no_proxy')).toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!written || exceptions.some((exception) => matchesNoProxyEntry(exception, url))) return undefined;
  const hasScheme = written.includes('://');
  const proxy = attempt(() => new URL(hasScheme ? written : `http://${written}`));
  // The variable's value is not shown, because it may contain a password.
  if (proxy?.protocol !== 'http:' && proxy?.protocol !== 'https:')
    throw new DownloadFailure('proxy-failed', {
      variable: configured ? 'the setting http.proxy' : `${variable.toUpperCase()} or ALL_PROXY`,
    });
  if (!hasScheme && !/:\d+\/?$/.test(written)) proxy.port = String(DEFAULT_PROXY_PORT);
  return proxy;
}

/**
 * True if an entry of `no_proxy` matches the URL. An entry is `*`, a domain with its subdomains, an IP address or a
 * range, with an optional port.
 */
function matchesNoProxyEntry(entry: string, url: URL): boolean {
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  if (name === '*') return true;
  const host = url.hostname.replace(/[[\]]|\.$/g, '');
  const [domain = '', prefix] = name.replace(/[[\]]|^\*?\.|\.$/g, '').split('/');
  if (!isIP(host)) return host === domain || host.endsWith(`.${domain}`);
  const [family, bits] = isIP(host) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const range = new BlockList();
  // An entry that is not an IP address of this family matches nothing.
  attempt(() => range.addSubnet(domain, Number(prefix || bits), family));
  return range.check(host, family);
}
