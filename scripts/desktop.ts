import { downloadAndUnzipVSCode } from '@vscode/test-electron';

function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
}

/** The path of a desktop VS Code in .vscode-test/. Undefined if it cannot be downloaded, or could not be shown. */
export async function downloadVsCode(): Promise<string | undefined> {
  return hasDisplay() ? downloadAndUnzipVSCode().catch(() => undefined) : undefined;
}
