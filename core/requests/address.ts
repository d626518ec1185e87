// Evaluates a contract's `url` without making a request, to get a saved page's base URL or a job's identity.
import { piecesOf, wholeExpressionOf } from '../contract/request-plan';
import { entriesOf } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import { Refusal } from '../errors';
import type { Expression } from '../expressions/syntax';
import { PlaceholderFiller } from './fill';
import { isWebAddress } from './request';

const CLOCK_NAMES = new Set(['now', 'today', 'Date']);
const DUMMY_TIME = '2000-01-01T00:00:00Z';

type AddressConfig = Pick<Config, 'url' | 'vars'>;

/**
 * Returns the base URL for a saved page's links, which is the first URL. An expression that cannot be evaluated yet is
 * left as written.
 */
export function baseAddress(config: AddressConfig, now: string): string | undefined {
  return addressesOf(config, now, () => true)[0];
}

/**
 * Returns the URL that identifies a job in its baseline, which is the first URL. Expressions that depend on the date or
 * on `before` are left as written, so that the URL is the same in every run.
 */
export function jobAddress(config: AddressConfig): string | undefined {
  return addressesOf(config, DUMMY_TIME, ({ names }) => !names.some(({ name }) => CLOCK_NAMES.has(name)))[0];
}

/** Returns the origins of `url`, as far as they are known before a run. */
export function declaredOrigins(config: AddressConfig, now: string): string[] {
  return addressesOf(config, now, () => true, Infinity).map((address) => new URL(address).origin);
}

function addressesOf(
  { url, vars }: AddressConfig,
  now: string,
  shouldEvaluate: (expression: Expression) => boolean,
  limit = 1,
): string[] {
  const tryEvaluate = (expression: Expression, rule: string): string[] | undefined => {
    try {
      return shouldEvaluate(expression)
        ? new PlaceholderFiller(vars, { now }).texts(`{{ ${expression.code} }}`, rule)
        : undefined;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  };
  return entriesOf(url ?? [], 'url')
    .slice(0, limit)
    .flatMap(({ value, rule }) => {
      const wholeExpression = wholeExpressionOf(value);
      if (wholeExpression) return tryEvaluate(wholeExpression, rule)?.filter(isWebAddress) ?? [];
      const pieces = piecesOf(value).map((piece) => {
        if (typeof piece === 'string') return piece;
        return encodeURIComponent((tryEvaluate(piece, rule)?.join() ?? `{{ ${piece.code} }}`).toWellFormed());
      });
      return pieces.join('');
    });
}
