// The findings about locating a field's value on a page.
import { quote } from '../wording';
import type { FindingTable } from './kind';

/** For each definition under `either`, the reason that it found nothing. */
export interface NoDefinition {
  definitions: string[];
}

export function noDefinitionMessage({ definitions }: NoDefinition): string {
  const reasons = definitions.map((reason, index) => ` (${index + 1}) ${reason}`);
  return `no definition of "either" finds anything.${reasons.join('')}`;
}

/** `reason` completes the sentence "expected a value, but …". */
type MissingField = { expected: 'value' | 'group'; reason: string } | NoDefinition;

type Ambiguity =
  /**
   * `first` and `other` are two differing values, formatted for the message. `isNextLink` omits the advice to set
   * `many`, which `next` does not support.
   */
  | { matches: number; first: string; other: string; isNextLink?: boolean }
  | { groupElements: number }
  | { header: string }
  | { repeatedName: string; first: string; last: string };

function ambiguityMessage(data: Ambiguity): string {
  if ('header' in data)
    return `more than one column has the header ${quote(data.header)}. Set "headerRows", "pick" or "many".`;
  if ('repeatedName' in data)
    return `the JSON has ${quote(data.repeatedName)} twice, as ${quote(data.first, 40)} and ${quote(data.last, 40)}.`;
  if ('groupElements' in data)
    return `expected one element for the group, but found ${data.groupElements}. Narrow it down, set "pick", or make it a list with "each".`;
  const keys = data.isNextLink ? '"pick"' : '"pick" or "many"';
  return `expected one value, but found ${data.matches} matches, among them ${data.first} and ${data.other}. Narrow it down, or set ${keys}.`;
}

/**
 * The fallback that was used because the first choice found nothing. `number` is the 1-based index of the definition.
 */
type UsedAlternative =
  { key: 'select' | 'label' | 'column'; first: string; used: string } | { key: 'either'; number: number };

function alternativeMessage(data: UsedAlternative): string {
  if (data.key === 'either')
    return `the first definition of "either" finds nothing, so definition ${data.number} was used.`;
  const first = quote(data.first);
  const problem = {
    select: `${first} gave nothing`,
    label: `the label ${first} names nothing`,
    column: `there is no column ${first}`,
  }[data.key];
  return `${problem}, so ${quote(data.used)} was used.`;
}

export interface MissingColumn {
  wanted: string[];
  headers: string[];
  /**
   * Set if the header was found in a body row: the `headerRows` value that would include that row, and the column's
   * resulting name if it differs.
   */
  lower?: { headerRows: number; column?: string };
  /** Set for an optional field: the headers that no field reads. One of them may be the column's new name. */
  unread?: string[];
}

const MAX_HEADERS = 30;

function missingColumnMessage({ wanted, headers, lower, unread }: MissingColumn): string {
  const listed = headers.slice(0, MAX_HEADERS).map((header) => quote(header));
  const more = headers.length > MAX_HEADERS ? ` and ${headers.length - MAX_HEADERS} more` : '';
  const problem = `expected a column ${wanted.map((header) => quote(header)).join(' or ')}, but the headers are ${listed.join(', ')}${more}.`;
  if (!lower) return unread?.length ? `${problem} If it was renamed, add the new header to "column".` : problem;
  const naming = lower.column === undefined ? '' : `, and call the column ${quote(lower.column)}`;
  return `${problem} Row ${lower.headerRows} has it. If the rows above are titles, set "headerRows: ${lower.headerRows}"${naming}.`;
}

/**
 * Returns the advice for a `wrong-type` finding on a `next` link that has no usable URL. `placeholder` is the link's
 * dummy `href`, or undefined if the link runs a script.
 */
export function nextLinkAdvice(placeholder: string | undefined): string {
  return placeholder === undefined
    ? 'The pager posts back or runs a script, which "next" cannot follow. Set "url" to an address that has all the records, or whose pager has links. A "load more" button takes "next.click", with "request.browser".'
    : `If that is how the last page says that there is no further one, make "next" match nothing there, as with :not([href=${JSON.stringify(placeholder)}]).`;
}

export const FIELD_FINDINGS = {
  'missing-field': {
    severity: 'error',
    message: (data: MissingField) =>
      'definitions' in data ? noDefinitionMessage(data) : `expected a ${data.expected}, but ${data.reason}`,
  },
  'ambiguous-field': { severity: 'error', message: ambiguityMessage },
  'missing-column': {
    severity: ({ unread, lower }: MissingColumn) =>
      !unread ? 'error' : unread.length > 0 || lower ? 'doubt' : 'warning',
    mayBeDoubt: true,
    message: missingColumnMessage,
  },
  'nested-matches': {
    severity: 'error',
    message: ({ rule }: { rule: string }) =>
      `The matches of ${rule} lie inside each other, too deeply to read. Look for an unclosed tag, or use a narrower selector.`,
  },
  'expression-failed': {
    severity: 'error',
    /**
     * `problem` completes the sentence "the expression …". `inputs` are the names that the expression read, with their
     * formatted values.
     */
    message: ({ problem, inputs }: { problem: string; inputs: [name: string, value: string][] }) => {
      const inputList = inputs.map(([name, value]) => `${name} = ${value}`).join(', ');
      return `the expression ${problem}.${inputList && ` Its inputs: ${inputList}.`}`;
    },
  },
  'wrong-shape': {
    severity: 'error',
    message: ({ expected, found }: { expected: 'list' | 'group' | 'either' | 'value'; found: string }) => {
      const advice = {
        list: 'an array for the list',
        group: 'an object for the group',
        either: 'an array or an object for "fields"',
        value: 'a value',
      }[expected];
      const hint =
        expected === 'value'
          ? ' Add "fields" to read it.'
          : found.startsWith('"')
            ? ' If that text is JSON, add "parse: json".'
            : '';
      return `expected ${advice}, but found ${found}.${hint}`;
    },
  },
  'alternative-used': { severity: 'warning', message: alternativeMessage },
  'shared-label': {
    severity: 'doubt',
    message: ({ label, last }: { label: string; last: string }) =>
      `another <dt> follows ${quote(label)}, so the value may be that one's alone. If they share it, set "label" to ${quote(last)}. If not, replace "label" with a "select" of dt:contains(${JSON.stringify(label)}) + dd.`,
  },
  'own-match': {
    severity: 'doubt',
    message: ({ selector }: { selector: string }) =>
      `the record holds a match of ${quote(selector)}, but "preceding" gives the one before the record. To read its own, use "select". Otherwise narrow "preceding" so that it matches nothing inside a record.`,
  },
  'empty-pick': {
    severity: 'doubt',
    message: ({ pick }: { pick: 'first' | 'last' }) =>
      `the ${pick} match has no value, so another was taken, which may belong to something else. Narrow "select" to the element that is meant, and set "attr" if its value is in an attribute.`,
  },
} satisfies FindingTable;
