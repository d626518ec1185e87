// The schema of the rules in `require`, `reject` and `empty`.
import * as z from 'zod/mini';
import { count, exactlyOneOf, message, optional, pattern, phrase, selector } from './schema-parts';

const matcherKeys = {
  heading: optional(phrase, 'An h1-h6 in the extracted text contains this, ignoring case and spacing.'),
  text: optional(phrase, 'The extracted text contains this, ignoring case and spacing.'),
  pattern: optional(pattern, 'The extracted text matches this JavaScript regular expression (flags m and u).'),
  select: optional(selector, 'An element anywhere in the page matches this CSS selector.'),
};

const requirementKeys = z.strictObject({
  ...matcherKeys,
  minLength: optional(count, 'The extracted text has at least this many characters.'),
  maxLineLength: optional(count, 'No line of the extracted text has more characters than this.'),
  min: optional(count, 'The minimum number of matches of `pattern` or `select`. The default is 1.'),
  max: optional(count, 'The maximum number of matches of `pattern` or `select`.'),
  message,
});
export type Requirement = z.output<typeof requirementKeys>;

export const requirement = requirementKeys.check(
  exactlyOneOf<Requirement>(['heading', 'text', 'pattern', 'select', 'minLength', 'maxLineLength']),
  z.superRefine((rule, context) => {
    const report = (key: string, text: string): void =>
      context.addIssue({ code: 'custom', message: text, path: [key] });
    for (const key of ['min', 'max'] as const) {
      const isCountable = rule.pattern !== undefined || rule.select !== undefined;
      if (rule[key] !== undefined && !isCountable)
        report(key, `"${key}" counts the matches of a "pattern" or "select" rule.`);
    }
    if (rule.max !== undefined && rule.max < (rule.min ?? 1)) {
      report('max', `"max" is below "min", which is ${rule.min ?? '1 by default'}, so the rule can never hold.`);
    }
  }),
);

const markerKeys = z.strictObject({
  ...matcherKeys,
  title: optional(phrase, "The page's title contains this, ignoring case and spacing."),
  message,
});
/** An entry of `reject` or `empty`: something to look for in a page. */
export type Marker = z.output<typeof markerKeys>;

export const marker = markerKeys.check(exactlyOneOf<Marker>(['heading', 'text', 'pattern', 'select', 'title']));
