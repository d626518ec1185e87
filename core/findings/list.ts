// The findings about lists, tables and their records.
import { plural, quote } from '../wording';
import { LIST_CHANGED_NOTE } from './crawl';
import { type NoDefinition, noDefinitionMessage } from './field';
import type { FindingKind, FindingTable } from './kind';

/**
 * `reason` completes the sentence "expected records, but …". `hasEmptyRules` is unset for a nested list, which cannot
 * have `empty` rules.
 */
type MissingRecords = { reason: string; hasEmptyRules?: boolean } | NoDefinition;

function missingRecordsMessage(data: MissingRecords): string {
  if ('definitions' in data) return noDefinitionMessage(data);
  const problem = `expected records, but ${data.reason}`;
  if (data.hasEmptyRules === undefined) return problem;
  const advice = data.hasEmptyRules
    ? 'No "empty" rule matches.'
    : 'If the page says that there are none, add an "empty" rule.';
  return `${problem} ${advice}`;
}

/** An expected and an actual count. For a list joined from several pages, `pages` is the number of pages. */
export interface CountMismatch {
  expected: number;
  found: number;
  pages?: number;
}

function describeFoundCount({ found, pages }: CountMismatch): string {
  return pages === undefined ? String(found) : `${found} on ${plural(pages, 'page')}`;
}

function outOfBoundsKind(bound: string, noun: string): FindingKind<CountMismatch> {
  return {
    severity: 'error',
    message: (data) => `expected ${bound} ${plural(data.expected, noun)}, but found ${describeFoundCount(data)}.`,
  };
}

/**
 * `value` is the key, formatted for the message. `places` are the indexes of the two records, or their page numbers if
 * `isAcrossPages` is set.
 */
interface DuplicateKey {
  names: string[];
  value: string;
  places: [number, number];
  isAcrossPages?: boolean;
}

export interface WrongOrder {
  by: string;
  direction: 'ascending' | 'descending';
  /** The path in the result of the value that is out of order. */
  path: string;
  text: string;
  previous: string;
  /** True if `suffix: later` would put the two versions in the right order. */
  needsSuffix: boolean;
  isAcrossPages?: boolean;
}

export const LIST_FINDINGS = {
  'missing-records': { severity: 'error', message: missingRecordsMessage },
  'empty-contradicted': {
    severity: 'error',
    message: ({ evidence, records }: { evidence: string; records: number }) =>
      `found ${evidence}, which says that there are no records, beside ${plural(records, 'record')}.`,
  },
  'too-few-records': outOfBoundsKind('at least', 'record'),
  'too-many-records': outOfBoundsKind('at most', 'record'),
  'too-few-values': outOfBoundsKind('at least', 'value'),
  'too-many-values': outOfBoundsKind('at most', 'value'),
  'wrong-count': {
    severity: 'error',
    /** `total` is the name of the field that states the count. */
    message: (data: CountMismatch & { total: string }) => {
      const problem = `expected ${plural(data.expected, 'record')}, as ${data.total} says, but found ${describeFoundCount(data)}.`;
      if (data.pages === undefined) return problem;
      return `${problem}${data.found < data.expected ? ' "next" finds no link on this one.' : ''} ${LIST_CHANGED_NOTE}`;
    },
  },
  'duplicate-key': {
    severity: 'error',
    message: ({ names, value, places: [first, second], isAcrossPages }: DuplicateKey) => {
      const expected = `expected a different ${names.join(' and ')} in each record`;
      return isAcrossPages
        ? `${expected}, but pages ${first} and ${second} both have ${value}. ${LIST_CHANGED_NOTE} If every page has it, leave it out with "except".`
        : `${expected}, but [${first}] and [${second}] both have ${value}.`;
    },
  },
  'wrong-order': {
    severity: 'error',
    message: ({ by, direction, path, text, previous, needsSuffix, isAcrossPages }: WrongOrder) => {
      const advice = needsSuffix ? ` If a letter marks a later release, set "suffix: later" on ${by}.` : '';
      return `${isAcrossPages ? 'across the pages, ' : ''}expected ${direction} order, but ${path} has ${quote(text)} after ${quote(previous)}.${advice}`;
    },
  },
  'not-a-table': {
    severity: 'error',
    message: ({ selector, tag }: { selector: string; tag: string }) =>
      `expected a <table>, but ${quote(selector)} matches a <${tag}>. Select the table itself, or use "each".`,
  },
  'table-too-large': { severity: 'error', message: () => "the table's spans expand to millions of cells." },

  'unmatched-sibling': {
    severity: 'doubt',
    /**
     * `key` is the contract key that contains the selector. `others` is the number of further similar elements that
     * were not matched. `isEmpty` is true if an `empty` rule matches, so that there are no records to compare with.
     */
    message: (data: {
      key: 'each' | 'sections' | 'table' | 'select';
      selector: string;
      text: string;
      others: number;
      isEmpty?: boolean;
    }) => {
      const { key, selector, text, others, isEmpty } = data;
      if (isEmpty)
        return `An "empty" rule matches, but ${quote(text, 60)} has the fields of a record, and ${quote(selector)} does not match it. If it is a record, widen "${key}", and make "empty" match only when there are none. Otherwise name it in "except".`;
      const more = others > 0 ? `, nor ${plural(others, 'other')} like it` : '';
      const [noun, exception] = key === 'select' ? ['matches', 'text.skip'] : ['records', 'except'];
      return `${quote(text, 60)} looks like the ${noun} beside it, but ${quote(selector)} does not match it${more}. Widen "${key}", or name it in "${exception}".`;
    },
  },
  'unknown-count': {
    severity: 'doubt',
    message: ({ total }: { total: string }) =>
      `${total} has no value, so the records were not counted, and some may be missing. Make that field find the number, or remove "count".`,
  },
  'missing-sections': {
    severity: 'doubt',
    message: ({ selector }: { selector: string }) =>
      `${quote(selector)} matches nothing, so all the text is one record. Set "sections" to what starts a record.`,
  },
  'missing-until': {
    severity: 'doubt',
    message: ({ selector, container }: { selector: string; container: string }) =>
      `${quote(selector)} matches nothing after the last section, which so ends with its <${container}>. Set "until" to what follows the last section, or remove it if nothing does.`,
  },
  'spanning-row': {
    severity: 'doubt',
    /** `except` is a selector that would exclude the row. */
    message: ({ except }: { except: string }) =>
      `a row is one cell across all columns. If it is no record, add "except: '${except}'".`,
  },
  'uneven-row': {
    severity: 'doubt',
    /** `except` is a selector that would exclude this row and no row of the right width. */
    message: ({ width, expected, except }: { width: number; expected: number; except?: string }) =>
      `a row has ${plural(width, 'column')}, but the header has ${expected}, so its values may stand under the wrong headers. Read them with "select" in place of "column". If it is no record, ${except ? `add "except: '${except}'"` : 'name it in "except"'}.`,
  },
  'nested-record': {
    severity: 'doubt',
    /** `value` is the path in the result of the value that was read from the inner record. */
    message: ({ value }: { value: string }) =>
      `a record lies inside another, and ${value} is read from it. Narrow "each", or start that field's "select" with ":scope >". An end tag may be missing.`,
  },
} satisfies FindingTable;
