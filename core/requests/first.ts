// Builds the requests that a contract's run starts with.
import type { Contract } from '../contract/contract';
import { topLists, topManyValues } from '../contract/plan';
import { wholeExpressionOf } from '../contract/request-plan';
import { entriesOf } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import { beforeFieldNames } from '../contract/variables';
import { Refusal } from '../errors';
import { finding } from '../findings/findings';
import { declaredOrigins } from './address';
import { type Body, PlaceholderFiller, invalidRequest } from './fill';
import { type Headers, isWebAddress, maySendHeadersTo, type Request, type RequestContext } from './request';

/**
 * Returns one request per URL. `addressOverride` overrides `url`, and its placeholders are not filled in. With `submit`,
 * the requests fetch the pages that contain the form. Throws a `Refusal`.
 */
export function firstRequests(contract: Contract, context: RequestContext, addressOverride?: string): Request[] {
  const { config } = contract;
  const addresses = addressOverride === undefined ? addressesOf(contract, context) : [addressOverride];
  const headers = contractHeaders(config, context);
  const filler = new PlaceholderFiller(config.vars, context);
  const body = filler.body(config.request, 'request');
  return addresses.map((url) => {
    const request = buildRequest(url, body);
    return {
      ...request,
      headers: 'content-type' in headers ? headers : { ...headers, ...request.headers },
      inputs: filler.inputs,
    };
  });
}

export function contractHeaders({ vars, request }: Config, context: RequestContext): Headers {
  return new PlaceholderFiller(vars, context).headers(request.headers);
}

export function buildRequest(url: string, { form, json }: Body): Request {
  if (json !== undefined)
    return { method: 'POST', url, headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
  if (!form) return { method: 'GET', url, headers: {} };
  const pairs = Object.entries(form).flatMap(([name, values]) => values.map((value) => [name, value]));
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  return { method: 'POST', url, headers, body: new URLSearchParams(pairs).toString() };
}

function addressesOf(contract: Contract, context: RequestContext): string[] {
  const { url, vars, fields } = contract.config;
  const beforeNames = beforeFieldNames(contract);
  const addresses = entriesOf(url ?? [], 'url').flatMap(({ value, rule }) => {
    const filled = new PlaceholderFiller(vars, context).addresses(value, rule);
    const wholeExpression = wholeExpressionOf(value);
    if (wholeExpression && !filled.every(isWebAddress)) throw invalidRequest({ cause: 'address' }, rule);
    if (wholeExpression?.names.some(({ name }) => beforeNames.includes(name)))
      checkOrigins(filled, contract, context.now, rule);
    return filled;
  });
  const distinct = [...new Set(addresses)];
  if (distinct.length === 0) throw invalidRequest({ cause: 'no-address' }, 'url');
  if (distinct.length > 1 && fields.length > 0 && topLists(fields).length === 0)
    throw invalidRequest({ cause: 'no-list' }, 'url');
  const [many] = distinct.length > 1 ? topManyValues(fields) : [];
  if (many) throw invalidRequest({ cause: 'unjoined-many' }, many.rule);
  return distinct;
}

/** A URL that came from a `before` page is treated like a link on that page: its origin must be allowed. */
function checkOrigins(addresses: string[], { config, before = [] }: Contract, now: string, rule: string): void {
  const earlier = before.flatMap(({ contract }) => [declaredOrigins(contract.config, now), contract.config.origins]);
  const allowed = [config.origins, ...earlier].flat();
  const other = addresses.find((address) => !allowed.some((origin) => maySendHeadersTo(origin, address)));
  if (other) throw new Refusal(finding('other-origin', { via: 'link', origin: new URL(other).origin }, { rule }));
}
