// The top-level keys that say which pages a run asks for, and how.
import * as z from 'zod/mini';
import { quote } from '../wording';
import { nextLink } from './field-schema';
import { checkedString, defaulted, oneOrMore, optional } from './schema-parts';

const url = checkedString((value) =>
  URL.canParse(value) ? undefined : `${quote(value)} is not an absolute URL such as https://example.org/news/.`,
);

const headerName = checkedString((name) =>
  /^[\w!#$%&'*+.^`|~-]+$/.test(name) ? undefined : `${quote(name)} is not a header's name.`,
);

const request = z.strictObject({
  headers: defaulted(
    z.record(headerName, z.string()),
    {},
    "Sent to the first page's origin. `${NAME}` is filled from a variable that `--env NAME` names.",
  ),
  form: optional(
    z.record(z.string(), oneOrMore(z.string())),
    'Makes the first request a POST with these values. They may hold `${NAME}` too.',
  ),
  delay: optional(z.number().check(z.minimum(0), z.maximum(3600)), 'The seconds between two requests to a host.'),
});

const origin = checkedString((value) => {
  const { origin: own, href } = /^https?:\/\/[^*]+$/i.test(value) && URL.canParse(value) ? new URL(value) : {};
  if (href === `${own}/`) return undefined;
  return `${quote(value)} is not an origin: a scheme and a host, such as ${own ?? 'https://files.example.org'}.`;
});

export const requestKeys = {
  url: optional(url, "The address that `run` checks, and the base for a saved page's relative links."),
  request: defaulted(request, {}, 'What a download sends.'),
  next: optional(nextLink, 'The link to the next page. Top-level lists join across the pages.'),
  origins: defaulted(oneOrMore(origin), [], "The origins that `next` and `follow` may lead to, beside the page's own."),
};
