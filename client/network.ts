import { workspace } from 'vscode';
import type { ParamsOf } from '../server/protocol';

/** VS Code's own proxy and certificate settings, for the server's downloads. */
export function networkSettings(): ParamsOf<'htmlContract/setNetwork'> {
  const http = workspace.getConfiguration('http');
  const systemCertificates = http.get<boolean>('systemCertificates');
  // With "off", VS Code leaves an extension's requests to the extension, which then goes by the environment.
  if (http.get('proxySupport') === 'off') return { systemCertificates };
  return {
    proxy: http.get<string>('proxy')?.trim(),
    noProxy: http.get('noProxy'),
    proxyAuthorization: http.get<string | null>('proxyAuthorization') || undefined,
    proxyStrictSSL: http.get('proxyStrictSSL'),
    systemCertificates,
  };
}
