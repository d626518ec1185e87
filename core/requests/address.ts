// A contract's `url` for those who make no request: the base of a saved page, and the address of a job.
import { piecesOf, wholeExpressionOf } from '../contract/request-plan';
import { entriesOf } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import { Refusal } from '../errors';
import type { Expression } from '../expressions/syntax';
import { Filler } from './fill';
import { isWebAddress } from './request';

const CLOCK_NAMES = new Set(['now', 'today', 'Date']);
const ANY_TIME = '2000-01-01T00:00:00Z';

type AddressConfig = Pick<Config, 'url' | 'vars'>;

/** What a saved page's links are relative to: the first address. An expression that has no value here stays as written. */
export function baseAddress(config: AddressConfig, now: string): string | undefined {
  return addressesOf(config, now, () => true)[0];
}

/** What a baseline knows its page by: the first address, with what depends on the date or on `before` left as written. */
export function jobAddress(config: AddressConfig): string | undefined {
  return addressesOf(config, ANY_TIME, ({ names }) => !names.some(({ name }) => CLOCK_NAMES.has(name)))[0];
}

/** The origins of `url`, as far as they are known before a run. */
export function writtenOrigins(config: AddressConfig, now: string): string[] {
  return addressesOf(config, now, () => true, Infinity).map((address) => new URL(address).origin);
}

function addressesOf(
  { url, vars }: AddressConfig,
  now: string,
  isFilled: (expression: Expression) => boolean,
  limit = 1,
): string[] {
  const filled = (expression: Expression, rule: string): string[] | undefined => {
    try {
      return isFilled(expression) ? new Filler(vars, { now }).texts(`{{ ${expression.code} }}`, rule) : undefined;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  };
  return entriesOf(url ?? [], 'url')
    .slice(0, limit)
    .flatMap(({ value, rule }) => {
      const whole = wholeExpressionOf(value);
      if (whole) return filled(whole, rule)?.filter(isWebAddress) ?? [];
      const pieces = piecesOf(value).map((piece) => {
        if (typeof piece === 'string') return piece;
        return encodeURIComponent((filled(piece, rule)?.join() ?? `{{ ${piece.code} }}`).toWellFormed());
      });
      return pieces.join('');
    });
}
