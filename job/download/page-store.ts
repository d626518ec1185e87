// Stores the pages that a run has downloaded. Beyond 4 MB they go into an unlinked temporary file, which leaves nothing
// behind even if the process is killed.
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { IS_WINDOWS, reasonOf } from '../../project/files';

const MAX_BYTES_IN_MEMORY = 4_000_000;

type StoredPage<Page> = Omit<Page, 'bytes'> & { bytes: Uint8Array | { start: number; length: number } };

export class PageStore<Page extends { bytes: Uint8Array }> {
  private readonly pages = new Map<string, StoredPage<Page>>();
  private inMemory = 0;
  private file?: number;

  get(key: string): Page | undefined {
    const page = this.pages.get(key);
    if (!page || !('start' in page.bytes)) return page as Page | undefined;
    const bytes = Buffer.allocUnsafe(page.bytes.length);
    readSync(this.file!, bytes, 0, bytes.length, page.bytes.start);
    return { ...page, bytes } as unknown as Page;
  }

  set(key: string, page: Page): void {
    const { length } = page.bytes;
    const fits = this.pages.size === 0 || this.inMemory + length <= MAX_BYTES_IN_MEMORY;
    if (fits) this.inMemory += length;
    this.pages.set(key, fits ? page : { ...page, bytes: { start: this.append(page.bytes), length } });
  }

  /** Makes the page that is stored under `known`, if there is one, available under `key` too. */
  alias(key: string, known: string): void {
    if (this.pages.has(known)) this.pages.set(key, this.pages.get(known)!);
  }

  clear(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
    this.inMemory = 0;
    this.pages.clear();
  }

  /** Appends to the temporary file, and returns the offset of the bytes. */
  private append(bytes: Uint8Array): number {
    try {
      if (this.file === undefined) {
        const path = join(tmpdir(), `html-contract-${randomUUID()}`);
        this.file = openSync(path, 'ax+', 0o600);
        unlinkSync(path);
      }
      const start = fstatSync(this.file).size;
      writeFileSync(this.file, bytes);
      return start;
    } catch (error) {
      throw new UserError(
        `Cannot keep the run's pages in ${tmpdir()}: ${reasonOf(error)}. Name another folder in ${IS_WINDOWS ? 'TEMP' : 'TMPDIR'}.`,
      );
    }
  }
}
