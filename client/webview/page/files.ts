// Turns the images and fonts of a drawing into `blob:` URLs.
import { ASSET_SCHEME, type DrawnFile } from '../../../server/protocol';

const WHOLE = new RegExp(`^${ASSET_SCHEME}(\\d+)`);
const IN_CSS = new RegExp(`(?<=url\\(")${ASSET_SCHEME}(\\d+)`, 'g');

export class Files {
  private files: readonly DrawnFile[] = [];
  private addresses: string[] = [];

  /** Creates URLs for these files, and revokes the URLs of the previous drawing. */
  use(files: readonly DrawnFile[]): void {
    if (files === this.files) return;
    for (const address of this.addresses) URL.revokeObjectURL(address);
    this.files = files;
    this.addresses = files.map(({ type, base64 }) => URL.createObjectURL(new Blob([bytesOf(base64)], { type })));
  }

  addressOf(written: string): string {
    return written.replace(WHOLE, this.replace);
  }

  inCss(css: string): string {
    return css.replace(IN_CSS, this.replace);
  }

  private readonly replace = (_: string, index: string): string => this.addresses[Number(index)] ?? '';
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
