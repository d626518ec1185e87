// The top-level keys that say which pages a run asks for, and how.
import * as z from 'zod/mini';
import { type ExpressionProblem, type Interpolation, parseInterpolation } from '../expressions/syntax';
import type { FieldValue } from '../result';
import { quote } from '../wording';
import { linkShape, shortForm } from './field-schema';
import { checkedString, defaulted, oneOrMore, optional, selector } from './schema-parts';
import { isFieldValue } from './variable-schema';

export const DEFAULT_NEXT_MAX = 20;

/** The start of an address, while its scheme or host has not ended. */
const OPEN_HOST = /^\s*(?:[a-z][a-z\d+.-]*:[/\\]*|[/\\]{2,})[^/\\?#]*$/i;

/** A text that may hold `{{ … }}`. */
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
  if (expression && (OPEN_HOST.test(start) || (start === '' && !mayBeRelative))) {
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
  form: optional(selector, "Matches the one form to send. By default, the button's form or the page's only one."),
  with: defaulted(
    z.record(z.string(), z.union([text, z.array(controlValue), z.number(), z.boolean(), z.null()])),
    {},
    "What to enter, by the name of each control. A select, box or button takes an option's value or label, a box also true or false, and null leaves a control out.",
  ),
  button: optional(selector, 'The submit button to press, if it is not the first one and "with" cannot name it.'),
});

const contractPath = checkedString((value) =>
  value.trim() ? undefined : '"before" needs the path of a contract.',
).check(z.meta({ 'x-holds': 'file' }));

export const STEP_KINDS = ['click', 'fill', 'waitFor', 'scroll'] as const;

const step = z.strictObject({
  click: optional(selector, 'Waits for this element to show, and clicks it.'),
  fill: optional(
    z.record(selector, z.union([text, z.number()])),
    'What to type or choose, by the selector of each control. It may hold `${NAME}` and `{{ … }}`.',
  ),
  waitFor: optional(selector, 'Waits for this element to show.'),
  scroll: optional(
    z.union([z.literal('end'), z.int().check(z.minimum(0))]),
    'Scrolls to the bottom so many times, or with `end` until nothing more comes.',
  ),
  optional: optional(z.boolean(), 'With `click`: if the element does not show, the step is skipped.'),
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
    "The starts of the addresses of the page's requests that may fail or never end.",
  ),
});

const request = z.strictObject({
  headers: defaulted(
    z.record(headerName, text),
    {},
    "Sent to the first page's origin. `${NAME}` is filled from a variable that `--env NAME` names, and `{{ … }}` holds an expression.",
  ),
  form: optional(
    formValues,
    'Makes the first request a POST with these values. They may hold `${NAME}` and `{{ … }}`.',
  ),
  json: optional(json, 'Makes the first request a POST of this JSON. A value that is one `{{ … }}` keeps its type.'),
  submit: optional(submit, 'Gets `url`, and sends its form as a browser would. The answer is the first page.'),
  before: optional(
    oneOrMore(contractPath),
    'Contracts to check first, with the same cookies: a log-in, a token, a look-up. Their fields become variables.',
  ),
  browser: optional(
    z.union([z.boolean(), browser]),
    'Reads the page as the installed Chrome, Edge or Chromium draws it, once it has settled.',
  ),
  delay: optional(z.number().check(z.minimum(0), z.maximum(3600)), 'The seconds between two requests to a host.'),
});

/** The keys of `next` that are not those of a link's field. */
export const pagingShape = {
  url: optional(
    relativeAddress,
    "The next page's address, relative to the first one's. `page` is the number of the page just read, and `top` holds its fields. `?page=…` keeps the other parameters.",
  ),
  request: optional(
    z.strictObject({
      form: optional(formValues, 'Values that replace those of `request.form`.'),
      json: optional(json, 'Merged into `request.json`, key by key.'),
    }),
    'Sends the first POST again with these values, which see `page` and `top`.',
  ),
  header: optional(z.literal('link'), "Follows the `Link` header's `rel=next`."),
  submit: optional(submit, 'Sends this form for as long as `select` matches something that is not disabled.'),
  click: optional(
    selector,
    'With `request.browser`: a "next" or "load more" button, pressed until it is gone or disabled.',
  ),
  max: optional(z.int().check(z.minimum(1)), `The most pages, the first included. The default is ${DEFAULT_NEXT_MAX}.`),
  stop: optional(z.boolean(), 'The first `max` pages are enough. Without it, a link beyond them is a failure.'),
};

const next = z.union([
  shortForm,
  z.strictObject({
    ...linkShape,
    type: optional(z.literal('url'), 'It is always `url`.'),
    optional: optional(z.literal(true), 'It always is: without a value, the list ends.'),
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
    "The address that `run` checks, and the base for a saved page's relative links. It may hold `{{ … }}`. The pages of a list of addresses join.",
  ),
  request: defaulted(request, {}, 'What a download sends.'),
  next: optional(next, 'The link to the next page, or how else to get it. Top-level lists join across the pages.'),
  origins: defaulted(
    oneOrMore(origin),
    [],
    "The origins that `next`, `follow` and forms may lead to, beside the page's own.",
  ),
};

export type WrittenNext = z.output<typeof next>;
