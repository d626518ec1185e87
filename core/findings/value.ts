// The findings about a single value: its transformation steps, type and constraints.
import { plural, quote } from '../wording';
import type { FindingKind, FindingTable } from './kind';

/** The text that a type or constraint received, for quoting in a message. */
export interface CheckedText {
  text: string;
  /** The key of the last step that changed the text, and that step's input. */
  madeBy?: { key: string; given?: string };
}

export type WrongType =
  /** `expected` is a noun such as "a number". `advice` may be empty. */
  | (CheckedText & { expected: string; advice: string })
  | { expected: string; text: string; hasSeparateDigits: true }
  /** The path selects a container instead of a single value. `node` describes the container, such as "an object". */
  | { node: string; key: 'json' | 'ld' };

/** Text that is probably not part of a value, because it is hidden, struck out or a footnote mark. */
export interface ConcealedText {
  text: string;
  /** A selector for the elements that conceal text in this way. */
  selector: string;
  /**
   * What is concealed: `part` of the value, the whole `match`, the value's whole `record`, or the `evidence` that an
   * `empty` rule found.
   */
  role: 'part' | 'match' | 'record' | 'evidence';
}

/** A pattern matched more than once: `kept` is the match that was used, and `other` is another match. */
export interface MoreMatches {
  kept: string;
  other: string;
  isMany: boolean;
  /**
   * True if the value is text and the pattern matches everything up to a separator, so the first match is probably the
   * intended one.
   */
  isFirstPiece: boolean;
}

/**
 * A pattern captured text in a group after the first. `isText` is true if the value has type text and is not part of a
 * template.
 */
export type UnusedGroup = { kept: string; lost: string; isText: boolean };

export type SplitNumber = { text: string } & (
  { cause: 'joined' | 'touching' } | { cause: 'pattern' | 'split'; whole: string }
);

/** A value that was parsed successfully but may mean something else. `advice` explains why. */
export interface DoubtfulReading {
  text: string;
  value: string | number | boolean;
  advice: string;
}

function describeText({ text, madeBy }: CheckedText): string {
  if (!madeBy) return quote(text);
  return `${quote(text)}, which "${madeBy.key}" made${madeBy.given === undefined ? '' : ` of ${quote(madeBy.given)}`}`;
}

function concealedTextKind(state: string): FindingKind<ConcealedText> {
  return {
    severity: 'doubt',
    message: ({ text, selector, role }) => {
      const keep = `add '${selector}' to text.keep if it is meant.`;
      if (role === 'record')
        return `the record of ${quote(text, 40)} is ${state}. Give its list "except: '${selector}, ${selector} *'", or ${keep}`;
      if (role === 'match')
        return `${quote(text, 40)} is ${state}. End the selector in :not(${selector}, ${selector} *), or ${keep}`;
      const subject =
        role === 'part' ? `${quote(text, 40)}, in the value,` : `${text}, which says that there are no records,`;
      return `${subject} is ${state}. Add '${selector}' to text.skip, or ${keep}`;
    },
  };
}

const doubtfulReadingKind: FindingKind<DoubtfulReading> = {
  severity: 'doubt',
  message: ({ text, value, advice }) => `${quote(text)} was read as ${value}. ${advice}`,
};

function describeSplitNumber(data: SplitNumber): string {
  switch (data.cause) {
    case 'joined':
      return 'joins the digits of separate elements. Select one of them, read an attribute, or name the other in text.skip.';
    case 'touching':
      return 'touches digits in another element. If they are its cents, join the two with "template". If they are a footnote mark, name it in text.skip.';
    case 'pattern':
      return `is cut out of ${quote(data.whole)}. Make "pattern" take all of it into the group, or match the rest outside the group if it is not meant.`;
    case 'split':
      return `is cut out of ${quote(data.whole)}. Give "split" a separator that no number holds, or use "pattern" with "global".`;
  }
}

export const VALUE_FINDINGS = {
  'wrong-type': {
    severity: 'error',
    message: (data: WrongType) => {
      if ('node' in data) return `expected one value, but found ${data.node}. Make "${data.key}" lead into it.`;
      if ('advice' in data)
        return `expected ${data.expected}, but found ${describeText(data)}. ${data.advice}`.trimEnd();
      return `expected ${data.expected}, but the digits of ${quote(data.text)} are in separate elements, as cents or an old price would be. Select one of them or an attribute, or join them with "template".`;
    },
  },
  'pattern-mismatch': {
    severity: 'error',
    message: ({ pattern, text }: { pattern: string; text: string }) =>
      `expected a match for /${pattern}/, but found ${quote(text)}.`,
  },
  'replace-overflow': {
    severity: 'error',
    message: ({ limit, text }: { limit: number; text: string }) =>
      `"replace" makes more than ${plural(limit, 'character')} of ${quote(text)}. Look for a pattern that matches everywhere, or a "with" that repeats the text.`,
  },
  'undecodable-field': {
    severity: 'error',
    message: ({ text }: { text: string }) =>
      `${quote(text)} holds a byte that could not be decoded. Set input.encoding.`,
  },

  'value-not-allowed': {
    severity: 'error',
    message: (data: CheckedText & { allowed: readonly unknown[] }) =>
      `expected one of ${data.allowed.map((each) => JSON.stringify(each)).join(', ')}, but found ${describeText(data)}.`,
  },
  'value-too-low': {
    severity: 'error',
    message: (data: CheckedText & { limit: string }) =>
      `expected at least ${data.limit}, but found ${describeText(data)}.`,
  },
  'value-too-high': {
    severity: 'error',
    message: (data: CheckedText & { limit: string }) =>
      `expected at most ${data.limit}, but found ${describeText(data)}.`,
  },
  'value-too-old': {
    severity: 'error',
    message: (data: CheckedText & { maxDays: number; days: number; now: string }) =>
      `expected a date at most ${plural(data.maxDays, 'day')} old, but found ${describeText(data)}, which is ${plural(data.days, 'day')} before ${data.now}.`,
  },

  'more-matches': {
    severity: ({ isFirstPiece }: MoreMatches) => (isFirstPiece ? 'warning' : 'doubt'),
    mayBeDoubt: true,
    message: ({ kept, other, isMany }: MoreMatches) =>
      `the pattern gives ${quote(kept, 40)}, but matches ${quote(other, 40)} as well. ${isMany ? 'Set "global: true" for every match, or make' : 'Make'} "pattern" match only what is meant, by the words around it.`,
  },
  'unused-group': {
    // For a text value, keeping only the first group is what the contract asks for, so a warning is enough.
    severity: ({ isText }: UnusedGroup) => (isText ? 'warning' : 'doubt'),
    mayBeDoubt: true,
    message: ({ kept, lost }: UnusedGroup) =>
      `only the pattern's first group, ${quote(kept, 40)}, is kept, and ${quote(lost, 40)} is lost. In "pattern", put one group around all that is meant, and write the others as (?:…).`,
  },
  'step-order': {
    severity: 'doubt',
    /**
     * The step `early` is written before the step `late`, but runs after it. `asWritten` is the value, as JSON, that
     * the written order would produce.
     */
    message: ({ early, late, asWritten }: { early: string; late: string; asWritten: string }) =>
      `"${early}" is written before "${late}", but runs after it. In the written order the value would be ${asWritten}. For that, move the source and "${early}" into the one part of a "template". Otherwise write "${late}" first.`,
  },
  'split-number': {
    severity: 'doubt',
    message: (data: SplitNumber) => `${quote(data.text)} ${describeSplitNumber(data)}`,
  },

  'hidden-text': concealedTextKind('hidden on the page'),
  'struck-text': concealedTextKind('struck out on the page'),
  'footnote-mark': concealedTextKind('probably the mark of a footnote'),

  'doubtful-number': doubtfulReadingKind,
  'doubtful-time': doubtfulReadingKind,
  'doubtful-url': doubtfulReadingKind,
  'mixed-currencies': {
    severity: 'doubt',
    message: ({ first, other }: { first: string; other: string }) =>
      `this amount is in ${quote(other)}, but an earlier one is in ${quote(first)}, and a number keeps no currency. Set "type: money", or list both in "unit" if the bare amounts are meant.`,
  },

  'needs-quotes': {
    severity: 'doubt',
    /** `reading` describes how YAML interprets the text, and `quoted` is the same text in quotes. */
    message: ({ reading, quoted }: { reading: string; quoted: string }) =>
      `YAML reads ${reading}. If that is not meant, write ${quoted}.`,
  },
} satisfies FindingTable;
