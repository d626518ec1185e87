// Caches the pages of a job's last run for conditional requests (304 Not Modified). Errors in reading or writing the
// cache are ignored, because they only cost a download.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors';
import type { Headers, Request } from '../../core/requests/request';
import { removeStaleTempFiles, removeFile, writeFiles } from '../../project/file-changes';
import type { Fetcher, Response, CacheMetadata } from './request';

const MAX_BYTES = 64_000_000;
/**
 * Some servers give every version of a page the same date. So a page without an ETag is downloaded in full after this
 * time.
 */
const MAX_AGE_BY_DATE_MS = 7 * 86_400_000;
/** A file is named by the hash of its request. It contains a checksum, a line of JSON metadata, and the page. */
const ENTRY_NAME = /^[\da-f]{64}\.page$/;
const DIGEST_LENGTH = 64;
const KEPT_HEADERS = ['etag', 'last-modified', 'content-type', 'link', 'vary'];

export class PageCache {
  private readonly sizes = new Map<string, number>();
  private totalBytes = 0;
  /** The entries that this run has written or revalidated. */
  private readonly used = new Set<string>();

  /** `needsCookies` is true if further pages may depend on the cookies that a page sets. */
  constructor(
    private readonly folder: string,
    private readonly now: string,
    private readonly needsCookies: boolean,
  ) {
    removeStaleTempFiles(folder);
    for (const name of attempt(() => readdirSync(folder)) ?? [])
      if (ENTRY_NAME.test(name)) this.resize(name, attempt(() => statSync(join(folder, name)).size) ?? 0);
  }

  /** Wraps a fetcher so that it makes conditional requests. `keyOf` returns the cache key for a URL. */
  wrap(fetch: Fetcher, keyOf: (url: string) => string): Fetcher {
    return async (request, limits) => {
      const name = `${digestOf(keyOf(request.url))}.page`;
      const withMetadata = (response: Response, known?: CacheMetadata): Response => ({
        ...response,
        cacheMetadata: this.metadataOf(name, request, response, known),
      });
      const entry = this.read(name);
      if (!entry || !this.isUsable(entry.cacheMetadata, request)) return withMetadata(await fetch(request, limits));
      const { cacheMetadata, body } = entry;
      const { etag: [etag] = [], 'last-modified': [date] = [] } = cacheMetadata.headers;
      const ask = (conditions: Headers): Promise<Response> =>
        fetch({ ...request, headers: { ...request.headers, ...conditions } }, limits);
      const byTag: Headers = etag ? { 'if-none-match': etag } : {};
      let response = await ask({ ...byTag, ...(date && { 'if-modified-since': date }) });
      // A 304 without an ETag may be based on the date alone, which can be stale. So ask again with only the ETag.
      if (response.status === 304 && etag && date && !response.headers.etag) response = await ask(byTag);
      if (response.status !== 304) return withMetadata(response);
      if (!this.confirmsStored(response, cacheMetadata)) return withMetadata(await fetch(request, limits));
      // Some servers give a 304 their default content type.
      const headers = {
        ...cacheMetadata.headers,
        ...response.headers,
        'content-type': cacheMetadata.headers['content-type'],
      };
      return withMetadata({ status: 200, headers, body }, cacheMetadata);
    };
  }

  /** Stores a page. The caller must have checked that neither argument contains a secret. */
  store(cacheMetadata: CacheMetadata, body: Uint8Array): void {
    const { name } = cacheMetadata;
    const rest = Buffer.concat([Buffer.from(`${JSON.stringify(cacheMetadata)}\n`), body]);
    const content = Buffer.concat([Buffer.from(digestOf(rest)), rest]);
    if (this.totalBytes - (this.sizes.get(name) ?? 0) + content.length > MAX_BYTES) return;
    const path = join(this.folder, name);
    attempt(() => {
      if (!attempt(() => readFileSync(path).equals(content))) writeFiles([{ path, content }]);
      this.resize(name, content.length);
      this.used.add(name);
    });
  }

  /** Deletes the entries that this run did not use. Call it only after a run that requested all of its pages. */
  prune(): void {
    for (const name of this.sizes.keys()) if (!this.used.has(name)) attempt(() => removeFile(join(this.folder, name)));
  }

  private resize(name: string, size: number): void {
    this.totalBytes += size - (this.sizes.get(name) ?? 0);
    this.sizes.set(name, size);
  }

  private read(name: string): { cacheMetadata: CacheMetadata; body: Uint8Array } | undefined {
    return attempt(() => {
      const content = readFileSync(join(this.folder, name));
      const rest = content.subarray(DIGEST_LENGTH);
      if (content.toString('latin1', 0, DIGEST_LENGTH) !== digestOf(rest)) return undefined;
      const end = rest.indexOf('\n');
      const cacheMetadata = JSON.parse(rest.toString('utf8', 0, end)) as CacheMetadata;
      return cacheMetadata.name === name ? { cacheMetadata, body: rest.subarray(end + 1) } : undefined;
    });
  }

  private isUsable({ headers, since }: CacheMetadata, request: Request): boolean {
    const age = Math.abs(Date.parse(this.now) - Date.parse(since));
    return !variesOutsideKey(headers, request) && (headers.etag !== undefined || age < MAX_AGE_BY_DATE_MS);
  }

  /** True if a 304 refers to the stored page, so that the stored response can be used. */
  private confirmsStored({ headers }: Response, stored: CacheMetadata): boolean {
    const name = stored.headers.etag ? 'etag' : 'last-modified';
    const [now, before] = [headers, stored.headers].map((each) => each[name]?.[0]?.replace(/^W\//, ''));
    const lacksCookie = this.needsCookies && stored.setsCookie && !headers['set-cookie'];
    return (now ?? before) === before && !lacksCookie;
  }

  /**
   * Returns the metadata to store, or undefined if the response may not be stored or could not be revalidated later.
   */
  private metadataOf(
    name: string,
    request: Request,
    response: Response,
    known?: CacheMetadata,
  ): CacheMetadata | undefined {
    const all = response.headers;
    const isStorable = response.status === 200 && !response.url && !tokensOf(all['cache-control']).includes('no-store');
    if (!isStorable || variesOutsideKey(all, request)) return undefined;
    const headers = Object.fromEntries(KEPT_HEADERS.map((each) => [each, all[each]]));
    // The date is unreliable if it is the current second, because the page may change again within that second.
    if (Date.parse(all['last-modified']?.[0] ?? '') >= Date.parse(all.date?.[0] ?? ''))
      headers['last-modified'] = undefined;
    if (!headers.etag?.[0]) headers.etag = undefined;
    if (!headers.etag && !headers['last-modified']?.[0]) return undefined;
    return { name, headers, since: known?.since ?? this.now, setsCookie: known?.setsCookie ?? 'set-cookie' in all };
  }
}

/**
 * True if the response varies by something outside the cache key. The key covers every request header except the
 * cookies that the server set.
 */
function variesOutsideKey(headers: Response['headers'], request: Request): boolean {
  const names = tokensOf(headers.vary);
  return names.includes('*') || (names.includes('cookie') && request.headers.cookie !== undefined);
}

function tokensOf(header: string[] = []): string[] {
  return header.flatMap((value) => value.split(',').map((token) => token.trim().toLowerCase()));
}

function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
