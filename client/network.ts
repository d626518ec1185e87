import { workspace } from 'vscode';
import type { ParamsOf } from '../server/protocol';

/** Returns VS Code's proxy and certificate settings, which the server uses for downloads. */
export function networkSettings(): ParamsOf<'htmlContract/setNetwork'> {
  const http = workspace.getConfiguration('http');
  const systemCertificates = http.get<boolean>('systemCertificates');
  // With "off", VS Code does not proxy an extension's requests, so the server uses the environment variables.
  if (http.get('proxySupport') === 'off') return { systemCertificates };
  return {
    proxy: http.get<string>('proxy')?.trim(),
    noProxy: http.get('noProxy'),
    proxyAuthorization: http.get<string | null>('proxyAuthorization') || undefined,
    proxyStrictSSL: http.get('proxyStrictSSL'),
    systemCertificates,
  };
}
