// The pages of a job's last run, so that a server can answer "not modified". A cache that cannot be read or written only
// costs a download.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors';
import type { Headers, Request } from '../../core/requests/request';
import { clearLeftovers, removeFile, writeFiles } from '../../project/file-changes';
import type { Fetcher, Response, Validity } from './request';

const MAX_BYTES = 64_000_000;
/** Some servers give every version of a page one date. Without an ETag, the page is downloaded whole again after this. */
const MAX_AGE_BY_DATE_MS = 7 * 86_400_000;
/** A file's name is the digest of its request. It holds the digest of its rest, a line of JSON, and the page. */
const ENTRY_NAME = /^[\da-f]{64}\.page$/;
const DIGEST_LENGTH = 64;
const KEPT_HEADERS = ['etag', 'last-modified', 'content-type', 'link', 'vary'];

export class PageCache {
  private readonly sizes = new Map<string, number>();
  private total = 0;
  /** The entries that this run has written or found current. */
  private readonly used = new Set<string>();

  /** `needsCookies` says that further pages may depend on the cookies that a page sets. */
  constructor(
    private readonly folder: string,
    private readonly now: string,
    private readonly needsCookies: boolean,
  ) {
    clearLeftovers(folder);
    for (const name of attempt(() => readdirSync(folder)) ?? [])
      if (ENTRY_NAME.test(name)) this.resize(name, attempt(() => statSync(join(folder, name)).size) ?? 0);
  }

  /** A fetcher that asks only for a page that has changed. `keyOf` is equal for two requests that one page answers. */
  around(fetch: Fetcher, keyOf: (url: string) => string): Fetcher {
    return async (request, limits) => {
      const name = `${digestOf(keyOf(request.url))}.page`;
      const withValidity = (response: Response, known?: Validity): Response => ({
        ...response,
        validity: this.validityOf(name, request, response, known),
      });
      const entry = this.read(name);
      if (!entry || !this.isUsable(entry.validity, request)) return withValidity(await fetch(request, limits));
      const { validity, body } = entry;
      const { etag: [etag] = [], 'last-modified': [date] = [] } = validity.headers;
      const ask = (conditions: Headers): Promise<Response> =>
        fetch({ ...request, headers: { ...request.headers, ...conditions } }, limits);
      const byTag: Headers = etag ? { 'if-none-match': etag } : {};
      let response = await ask({ ...byTag, ...(date && { 'if-modified-since': date }) });
      // The server may have looked only at the date, which can be stale beside a new ETag.
      if (response.status === 304 && etag && date && !response.headers.etag) response = await ask(byTag);
      if (response.status !== 304) return withValidity(response);
      if (!this.confirms(response, validity)) return withValidity(await fetch(request, limits));
      // Some servers give a 304 their default content type.
      const headers = { ...validity.headers, ...response.headers, 'content-type': validity.headers['content-type'] };
      return withValidity({ status: 200, headers, body }, validity);
    };
  }

  /** The caller has made sure that neither holds a secret. */
  keep(validity: Validity, body: Uint8Array): void {
    const { name } = validity;
    const rest = Buffer.concat([Buffer.from(`${JSON.stringify(validity)}\n`), body]);
    const content = Buffer.concat([Buffer.from(digestOf(rest)), rest]);
    if (this.total - (this.sizes.get(name) ?? 0) + content.length > MAX_BYTES) return;
    const path = join(this.folder, name);
    attempt(() => {
      if (!attempt(() => readFileSync(path).equals(content))) writeFiles([{ path, content }]);
      this.resize(name, content.length);
      this.used.add(name);
    });
  }

  /** After a run that has asked for all of its pages: removes all others. */
  prune(): void {
    for (const name of this.sizes.keys()) if (!this.used.has(name)) attempt(() => removeFile(join(this.folder, name)));
  }

  private resize(name: string, size: number): void {
    this.total += size - (this.sizes.get(name) ?? 0);
    this.sizes.set(name, size);
  }

  private read(name: string): { validity: Validity; body: Uint8Array } | undefined {
    return attempt(() => {
      const content = readFileSync(join(this.folder, name));
      const rest = content.subarray(DIGEST_LENGTH);
      if (content.toString('latin1', 0, DIGEST_LENGTH) !== digestOf(rest)) return undefined;
      const end = rest.indexOf('\n');
      const validity = JSON.parse(rest.toString('utf8', 0, end)) as Validity;
      return validity.name === name ? { validity, body: rest.subarray(end + 1) } : undefined;
    });
  }

  private isUsable({ headers, since }: Validity, request: Request): boolean {
    const age = Math.abs(Date.parse(this.now) - Date.parse(since));
    return !variesUnseen(headers, request) && (headers.etag !== undefined || age < MAX_AGE_BY_DATE_MS);
  }

  /** Whether a 304 is about the stored page, and can take the place of its response. */
  private confirms({ headers }: Response, stored: Validity): boolean {
    const name = stored.headers.etag ? 'etag' : 'last-modified';
    const [now, before] = [headers, stored.headers].map((each) => each[name]?.[0]?.replace(/^W\//, ''));
    const lacksCookie = this.needsCookies && stored.setsCookie && !headers['set-cookie'];
    return (now ?? before) === before && !lacksCookie;
  }

  /** Undefined for a response that may not be stored, or could not be confirmed. */
  private validityOf(name: string, request: Request, response: Response, known?: Validity): Validity | undefined {
    const all = response.headers;
    const isStorable = response.status === 200 && !response.url && !tokensOf(all['cache-control']).includes('no-store');
    if (!isStorable || variesUnseen(all, request)) return undefined;
    const headers = Object.fromEntries(KEPT_HEADERS.map((each) => [each, all[each]]));
    // A page may change again within the second of its date.
    if (Date.parse(all['last-modified']?.[0] ?? '') >= Date.parse(all.date?.[0] ?? ''))
      headers['last-modified'] = undefined;
    if (!headers.etag?.[0]) headers.etag = undefined;
    if (!headers.etag && !headers['last-modified']?.[0]) return undefined;
    return { name, headers, since: known?.since ?? this.now, setsCookie: known?.setsCookie ?? 'set-cookie' in all };
  }
}

/** The key of an entry holds all of a request's headers but the server's own cookies. */
function variesUnseen(headers: Response['headers'], request: Request): boolean {
  const names = tokensOf(headers.vary);
  return names.includes('*') || (names.includes('cookie') && request.headers.cookie !== undefined);
}

function tokensOf(header: string[] = []): string[] {
  return header.flatMap((value) => value.split(',').map((token) => token.trim().toLowerCase()));
}

function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
