// Validates the options that say how a page is checked, for both the library and the command.
import type { AnalyseOptions } from '../core/analyse';
import { PARSER_CHOICES } from '../core/parse/parse';
import { isUrl, withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { quote } from '../core/wording';
import type { Options } from './types';

const ISO_INSTANT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Validates the caller's options and converts them for `analyse`. `now` defaults to the current time. */
export function resolveOptions({ now, url, contentType, parser, strict }: Options = {}): AnalyseOptions {
  if (parser !== undefined && !PARSER_CHOICES.includes(parser)) {
    throw new UserError(`"parser" must be one of: ${PARSER_CHOICES.join(', ')}.`);
  }
  return {
    now: instantOf(now ?? new Date()),
    url: checkUrlOption(url),
    contentType: contentType ?? undefined,
    parser,
    strict,
  };
}

/** Validates the `url` option and removes its secrets. They are not needed, because this URL is never requested. */
export function checkUrlOption(url: string | undefined): string | undefined {
  if (url === undefined) return undefined;
  if (!URL.canParse(url)) throw new UserError('"url" must be an absolute URL.');
  // `https:host/path` is a valid URL too, but the rest of the code recognizes only the normalized form.
  return withoutSecrets(isUrl(url) ? String(url) : new URL(url).href);
}

export function instantOf(now: Date | string | number): string {
  const date = typeof now === 'string' ? parseInstant(now) : new Date(now);
  if (date && !Number.isNaN(date.getTime())) return date.toISOString();
  throw new UserError(`"now" must be an ISO 8601 date such as 2026-03-04T09:00:00Z, but is ${quote(String(now))}.`);
}

/**
 * Parses an ISO 8601 date strictly. `Date` alone would read a time without an offset as local time, and February 30 as
 * March 2.
 */
function parseInstant(text: string): Date | undefined {
  const [, day, time = '00:00', offset = 'Z'] = ISO_INSTANT.exec(text) ?? [];
  return day && new Date(day).toJSON()?.startsWith(day) ? new Date(`${day}T${time}${offset}`) : undefined;
}
