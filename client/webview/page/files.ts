// Turns the images and fonts of a drawing into `blob:` URLs.
import { ASSET_SCHEME, type DrawnFile } from '../../../server/protocol';

const ASSET_REFERENCE = new RegExp(`^${ASSET_SCHEME}(\\d+)`);
const CSS_ASSET_REFERENCE = new RegExp(`(?<=url\\(")${ASSET_SCHEME}(\\d+)`, 'g');

export class AssetUrls {
  private files: readonly DrawnFile[] = [];
  private urls: string[] = [];

  /** Creates URLs for these files, and revokes the URLs of the previous drawing. */
  load(files: readonly DrawnFile[]): void {
    if (files === this.files) return;
    for (const address of this.urls) URL.revokeObjectURL(address);
    this.files = files;
    this.urls = files.map(({ type, base64 }) => URL.createObjectURL(new Blob([bytesOf(base64)], { type })));
  }

  resolveUrl(written: string): string {
    return written.replace(ASSET_REFERENCE, this.replace);
  }

  resolveCssUrls(css: string): string {
    return css.replace(CSS_ASSET_REFERENCE, this.replace);
  }

  private readonly replace = (_: string, index: string): string => this.urls[Number(index)] ?? '';
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
