// Finds the next page when there is no link to it: by page number, by cursor, or from the Link header.
import type LinkHeader from 'http-link-header';
import type { Config } from '../contract/schema';
import { attempt } from '../errors';
import type { Fields, FieldValue } from '../result';
import { resolveUrl } from '../url';
import { type Body, PlaceholderFiller, invalidRequest } from './fill';
import { contractHeaders, buildRequest } from './first';
import { isWebAddress, type Request, type RequestContext } from './request';

export interface ListPosition {
  /** The URL of the list's first page. */
  url: string | undefined;
  /** The number of the page just read. */
  pageNumber: number;
  /** The fields of the page just read. */
  fields: Fields;
}

/**
 * Builds the request for the next page. Returns undefined at the end of the list, which an expression signals by
 * returning null. Throws a `Refusal`.
 */
export function nextRequest(config: Config, context: RequestContext, position: ListPosition): Request | undefined {
  const { url: written, ...changes } = config.next!.request!;
  const filler = new PlaceholderFiller(config.vars, context, { page: position.pageNumber, top: position.fields });
  const [address = '', ...others] = written === undefined ? [] : filler.addresses(written, 'next.url');
  const changed = filler.body(changes, 'next.request');
  if (filler.isPastLastPage) return undefined;
  const url = resolveUrl(withOtherParameters(address, position.url), position.url);
  if (!url || !isWebAddress(url) || others.length > 0) throw invalidRequest({ cause: 'address' }, 'next.url');
  // Repeat the first request's form only if `next` asks for a form, because sites usually continue with plain links.
  // Always repeat a JSON body, because an API expects it for every page.
  const repeated = changes.form ? config.request : { json: config.request.json };
  const firstFiller = new PlaceholderFiller(config.vars, context);
  const request = buildRequest(url, mergeBodies(firstFiller.body(repeated, 'request'), changed));
  const type = request.body !== undefined && contractHeaders(config, context)['content-type'];
  return {
    ...request,
    headers: type ? { 'content-type': type } : request.headers,
    inputs: [...firstFiller.inputs, ...filler.inputs],
  };
}

/** Returns the `rel=next` URL in a Link header. Throws a `Refusal` if the header is malformed. */
export function linkHeaderNext(value: string | undefined, base: string): string | undefined {
  if (!value) return undefined;
  const links = attempt(() => (require('http-link-header') as typeof LinkHeader).parse(value));
  // A link with an `anchor` parameter describes another resource.
  const next = links?.rel('next').find(({ anchor }) => anchor === undefined);
  const address = next && resolveUrl(next.uri, base);
  if (!links || (next && !address)) throw invalidRequest({ cause: 'link-header' }, 'next.header');
  return address?.split('#', 1)[0];
}

/**
 * Adds the first URL's other query parameters to a URL such as `?page=2`. Resolving it like a link would drop the
 * search and filters, and page through a different list.
 */
function withOtherParameters(address: string, first = ''): string {
  if (!address.startsWith('?')) return address;
  const parameters = new URLSearchParams(address);
  const query = /^[^?#]*\?([^#]*)/.exec(first)?.[1] ?? '';
  const kept = query
    .split('&')
    .filter((pair) => [...new URLSearchParams(pair).keys()].some((name) => !parameters.has(name)));
  return `?${[...kept, address.slice(1)].join('&')}`;
}

function mergeBodies(first: Body, changed: Body): Body {
  if (changed.form) return { form: { ...first.form, ...changed.form } };
  return { json: changed.json === undefined ? first.json : deepMerge(first.json, changed.json) };
}

function deepMerge(first: FieldValue | undefined, changed: FieldValue): FieldValue {
  if (!isMapping(first) || !isMapping(changed)) return changed;
  const entries = Object.entries(changed).map(([key, value]) => [key, deepMerge(first[key], value)]);
  return { ...first, ...(Object.fromEntries(entries) as Fields) };
}

function isMapping(value: FieldValue | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
