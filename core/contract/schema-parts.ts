// Building blocks for the contract's schema. Hover and completion show each `description`. `x-holds` tells the editor
// what kind of string a key contains, such as a selector or a pattern.
import * as z from 'zod/mini';
import { DOUBT_CODES } from '../findings/findings';
import { PATTERN_FLAGS } from '../pattern';
import { selectorProblem } from '../select/compile';
import { messageOf, quote } from '../wording';

/** A string schema that rejects a value if `problemOf` returns a message for it. */
export function checkedString(problemOf: (value: string) => string | undefined): z.ZodMiniString<string> {
  return z.string().check(
    z.superRefine((value, context) => {
      const message = problemOf(value);
      if (message) context.addIssue({ code: 'custom', message });
    }),
  );
}

export function optional<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  return z.optional(schema).check(z.describe(description));
}

export function defaulted<T extends z.ZodMiniType>(
  schema: T,
  value: z.input<T>,
  description: string,
): z.ZodMiniPrefault<T> {
  return z.prefault(schema, value).check(z.describe(description));
}

export function oneOrMore<T extends z.ZodMiniType>(schema: T): z.ZodMiniUnion<readonly [T, z.ZodMiniArray<T>]> {
  return z.union([schema, z.array(schema)]);
}

export const selector = checkedString((value) => {
  const problem = selectorProblem(value);
  return problem && `${quote(value)} is not a valid selector. ${problem}.`;
}).check(z.meta({ 'x-holds': 'selector' }));

export const pattern = checkedString((value) => {
  if (value === '') return 'An empty pattern would match every page.';
  if (value.includes('\b')) return 'In double quotes, YAML reads \\b as a backspace. Put the pattern in single quotes.';
  try {
    RegExp(value, PATTERN_FLAGS);
    return undefined;
  } catch (error) {
    return `${quote(value)} is not a valid pattern: ${messageOf(error).split(': ').at(-1)}. Patterns use JavaScript syntax with the flags m and u.`;
  }
}).check(z.meta({ 'x-holds': 'pattern' }));

export const phrase = checkedString((value) =>
  /[^\s\u00ad\u200b\u2060]/.test(value) ? undefined : 'Empty text would match every page.',
);

export const count = z.int().check(z.minimum(0));

export const message = optional(z.string(), 'Your own text, printed first when this rule fails.');

/** Requires exactly one of `kinds` in a mapping. */
export function exactlyOneOf<T extends object>(kinds: readonly (keyof T & string)[]): z.core.$ZodCheck<T> {
  return z.superRefine<T>((value, context) => {
    const [first, second] = kinds.filter((kind) => value[kind] !== undefined);
    if (!first) context.addIssue({ code: 'custom', message: `A rule needs one of: ${kinds.join(', ')}.` });
    if (second) {
      const text = `"${first}" and "${second}" are separate rules. Start each with its own "- ".`;
      context.addIssue({ code: 'custom', message: text, path: [second] });
    }
  });
}

const doubtCode = z.enum(DOUBT_CODES);
/**
 * One doubt code or a list. The list branch is first, because problems are reported from the first branch that matches
 * the value's type.
 */
export const doubtCodes = z.union([z.array(doubtCode), doubtCode]);
