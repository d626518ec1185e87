import { Uri, type Webview } from 'vscode';

export const PREVIEW_TYPE = 'htmlContract.preview';

/**
 * Loads one of the extension's scripts into a webview. A Content Security Policy blocks all other requests, so content
 * arrives only through messages.
 */
export function loadWebviewHtml(webview: Webview, extensionUri: Uri, script: 'preview' | 'report'): void {
  const folder = Uri.joinPath(extensionUri, 'dist', 'webview');
  const assetUrl = (name: string): string => webview.asWebviewUri(Uri.joinPath(folder, name)).toString();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; img-src blob: data:; font-src blob: data:">
<link rel="stylesheet" href="${assetUrl(`${script}.css`)}">
</head>
<body><script src="${assetUrl(`${script}.js`)}"></script></body>
</html>`;
}
