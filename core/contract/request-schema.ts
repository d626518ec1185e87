// The schema of the top-level keys that say which pages a run requests, and how.
import * as z from 'zod/mini';
import { type ExpressionProblem, type Interpolation, parseInterpolation } from '../expressions/syntax';
import type { FieldValue } from '../result';
import { quote } from '../wording';
import { linkShape, shortForm } from './field-schema';
import { checkedString, defaulted, oneOrMore, optional, selector } from './schema-parts';
import { isFieldValue } from './variable-schema';

export const DEFAULT_NEXT_MAX = 20;

/** Matches the start of a URL that stops before the end of its host. */
const UNFINISHED_HOST = /^\s*(?:[a-z][a-z\d+.-]*:[/\\]*|[/\\]{2,})[^/\\?#]*$/i;

/** A schema for a string that may contain `{{ … }}`. */
function interpolated(
  problemOf?: (pieces: Interpolation, text: string) => ExpressionProblem | undefined,
): z.ZodMiniString<string> {
  return z.string().check(
    z.superRefine((text, context) => {
      const parsed = parseInterpolation(text);
      const found = 'problem' in parsed ? parsed : problemOf?.(parsed, text);
      if (found) context.addIssue({ code: 'custom', message: found.problem, params: { range: found.range } });
    }),
    z.meta({ 'x-holds': 'interpolation' }),
  );
}

function addressProblem(pieces: Interpolation, text: string, mayBeRelative: boolean): ExpressionProblem | undefined {
  const written = pieces.filter((piece) => typeof piece !== 'string' || piece.trim() !== '');
  const expression = written.find((piece) => typeof piece !== 'string');
  if (expression && written.length === 1) return undefined;
  const start = typeof written[0] === 'string' ? written[0] : '';
  if (expression && (UNFINISHED_HOST.test(start) || (start === '' && !mayBeRelative))) {
    const problem =
      'An expression inside an address cannot choose its host. Write the host and the "/" after it as they are, or make the whole address one expression: \'{{ `https://${city}.example.org/` }}\'.';
    return { problem, range: expression.range };
  }
  if (start.trim() !== '' && URL.canParse(start, mayBeRelative ? 'https://example.org/' : undefined)) return undefined;
  if (expression && start === '') return undefined;
  const wanted = mayBeRelative
    ? 'an address such as ?page={{ page + 1 }}'
    : 'an absolute URL such as https://example.org/news/';
  return { problem: `${quote(text)} is not ${wanted}.`, range: { start: 0, end: text.length } };
}

const text = interpolated();
const address = interpolated((pieces, written) => addressProblem(pieces, written, false));
const relativeAddress = interpolated((pieces, written) => addressProblem(pieces, written, true));

const headerName = checkedString((name) =>
  /^[\w!#$%&'*+.^`|~-]+$/.test(name) ? undefined : `${quote(name)} is not a header's name.`,
);

const formValues = z.record(z.string(), oneOrMore(text));

const json: z.ZodMiniType<FieldValue, FieldValue> = z.lazy(() =>
  z.union([
    text,
    z.array(json),
    z.record(z.string(), json),
    z.number().check(z.refine(isFieldValue)),
    z.boolean(),
    z.null(),
  ]),
);

const controlValue = z.union([text, z.number(), z.boolean()]);

const submit = z.strictObject({
  form: optional(selector, "Selects the form to submit. The default is the button's form, or the page's only form."),
  with: defaulted(
    z.record(z.string(), z.union([text, z.array(controlValue), z.number(), z.boolean(), z.null()])),
    {},
    "The values to enter, by control name. For a select, checkbox, radio or submit button, write an option's value or label. A single checkbox also accepts true or false. null leaves a control out.",
  ),
  button: optional(selector, 'The submit button to press, if it is not the first one and "with" cannot name it.'),
});

const contractPath = checkedString((value) =>
  value.trim() ? undefined : '"before" needs the path of a contract.',
).check(z.meta({ 'x-holds': 'file' }));

export const STEP_KINDS = ['click', 'fill', 'waitFor', 'scroll'] as const;

const step = z.strictObject({
  click: optional(selector, 'Waits for this element to become visible, and clicks it.'),
  fill: optional(
    z.record(selector, z.union([text, z.number()])),
    'What to type or choose, by the selector of each control. The values may contain `${NAME}` and `{{ … }}`.',
  ),
  waitFor: optional(selector, 'Waits for this element to become visible.'),
  scroll: optional(
    z.union([z.literal('end'), z.int().check(z.minimum(0))]),
    'Scrolls to the bottom this many times. `end` scrolls until no more content loads.',
  ),
  optional: optional(z.boolean(), 'With `click`: if the element does not appear, the step is skipped.'),
});

const ignoredAddress = checkedString((value) =>
  /^(?:\/|(?:http|ws)s?:\/\/)/.test(value) && URL.canParse(value, 'https://example.org/')
    ? undefined
    : `${quote(value)} is not the start of an address, such as /api/me or https://stats.example.org/.`,
);

const browser = z.strictObject({
  steps: defaulted(z.array(step), [], 'What to do on each page, in order, before it is read.'),
  ignore: defaulted(
    oneOrMore(ignoredAddress),
    [],
    "URL prefixes of the page's own requests that are allowed to fail or never finish.",
  ),
});

const request = z.strictObject({
  headers: defaulted(
    z.record(headerName, text),
    {},
    "Headers to send to the first page's origin. `${NAME}` is replaced by the environment variable that `--env NAME` allows, and `{{ … }}` by the value of an expression.",
  ),
  form: optional(
    formValues,
    'Makes the first request a POST with these values. They may contain `${NAME}` and `{{ … }}`.',
  ),
  json: optional(
    json,
    'Makes the first request a POST of this JSON. A value that is a single `{{ … }}` keeps the type of its result.',
  ),
  submit: optional(submit, 'Downloads `url`, and submits its form as a browser would. The response is the first page.'),
  before: optional(
    oneOrMore(contractPath),
    'Contracts to check first, with the same cookies: a log-in, a token, a look-up. Their fields become variables.',
  ),
  browser: optional(
    z.union([z.boolean(), browser]),
    'Reads the page as the installed Chrome, Edge or Chromium renders it, once it has settled.',
  ),
  delay: optional(z.number().check(z.minimum(0), z.maximum(3600)), 'The seconds between two requests to a host.'),
});

/** The keys of `next` that control paging, as opposed to the field keys that read a link. */
export const pagingShape = {
  url: optional(
    relativeAddress,
    "The next page's URL, relative to the first page's URL. `page` is the number of the page just read, and `top` contains that page's fields. `?page=…` keeps the other parameters.",
  ),
  request: optional(
    z.strictObject({
      form: optional(formValues, 'Values that replace those of `request.form`.'),
      json: optional(json, 'Merged into `request.json`, key by key.'),
    }),
    'Sends the first POST again with these values, whose expressions can use `page` and `top`.',
  ),
  header: optional(z.literal('link'), "Follows the `Link` header's `rel=next`."),
  submit: optional(submit, 'Submits this form for as long as `select` matches an element that is not disabled.'),
  click: optional(
    selector,
    'With `request.browser`: a "next" or "load more" button, pressed until it is gone or disabled.',
  ),
  max: optional(
    z.int().check(z.minimum(1)),
    `The maximum number of pages, including the first. The default is ${DEFAULT_NEXT_MAX}.`,
  ),
  stop: optional(
    z.boolean(),
    'If true, stops after `max` pages without an error. Otherwise the check fails if there are more pages.',
  ),
};

const next = z.union([
  shortForm,
  z.strictObject({
    ...linkShape,
    type: optional(z.literal('url'), 'The type of a link is always `url`.'),
    optional: optional(z.literal(true), 'The link is always optional. If it is missing, the list ends.'),
    ...pagingShape,
  }),
]);

const origin = checkedString((value) => {
  const { origin: own, href } = /^https?:\/\/[^*]+$/i.test(value) && URL.canParse(value) ? new URL(value) : {};
  if (href === `${own}/`) return undefined;
  return `${quote(value)} is not an origin: a scheme and a host, such as ${own ?? 'https://files.example.org'}.`;
});

export const requestKeys = {
  url: optional(
    z.union([address, z.array(address).check(z.minLength(1))]),
    "The URL that `run` checks, and the base for a saved page's relative links. It may contain `{{ … }}`. With a list of URLs, the records of all the pages are joined.",
  ),
  request: defaulted(request, {}, 'What a download sends.'),
  next: optional(
    next,
    'The link to the next page, or how else to get it. Top-level lists are joined across the pages.',
  ),
  origins: defaulted(
    oneOrMore(origin),
    [],
    "The origins that `next`, `follow` and forms may lead to, in addition to the page's own origin.",
  ),
};

export type WrittenNext = z.output<typeof next>;
