// The findings about building a request from a contract and a page. Their data contains no value that would be sent,
// because such values may be secret.
import { quote } from '../wording';
import type { FindingTable } from './kind';

const MAX_LISTED = 20;

function truncatedList(texts: readonly string[]): string {
  const more = texts.length > MAX_LISTED ? `, and ${texts.length - MAX_LISTED} more` : '';
  return texts.slice(0, MAX_LISTED).join(', ') + more;
}

function quotedList(texts: readonly string[]): string {
  return truncatedList(texts.map((text) => quote(text, 60)));
}

function optionText({ value, label }: { value: string; label: string }): string {
  return quote(value, 60) + (label && label !== value ? ` (${quote(label, 60).slice(1, -1)})` : '');
}

/** `problem` completes "The expression …". */
type InvalidRequest =
  | { code: string; problem: string }
  | { cause: 'header' | 'path' | 'host' | 'address' | 'no-address' | 'no-list' | 'unjoined-many' | 'link-header' };

const REQUEST_CAUSES = {
  header:
    'The header would hold a line break, or another character that HTTP does not allow. encodeURIComponent(…) makes a text safe.',
  path: 'A value would put "." or ".." into the path of the address, which would lead to another page.',
  host: 'A value would change the host of the address.',
  address: 'Expected an http or https address, such as https://example.org/news/.',
  'no-address': 'There is no address to ask for.',
  'no-list':
    'Only lists join across addresses, and this contract has none, so all but the first would be lost. For one result each, use "jobs" and a variable in "url".',
  'unjoined-many':
    'Only lists join across addresses, so a "many" value outside them would have the values of the first address alone. Make it a list, with "each" and "fields".',
  'link-header': "The server's Link header is malformed, so the next page is not known.",
};

export const NO_LIST_ADVICE = REQUEST_CAUSES['no-list'];

export const UNJOINED_MANY_ADVICE = REQUEST_CAUSES['unjoined-many'];

export const REQUEST_FINDINGS = {
  'invalid-request': {
    severity: 'error',
    message: (data: InvalidRequest) =>
      'cause' in data ? REQUEST_CAUSES[data.cause] : `The expression ${quote(data.code)} ${data.problem}.`,
  },
  'form-not-found': {
    severity: 'error',
    message({ selector, matches, forms }: { selector: string; matches: number; forms: string[] }) {
      const formsOnPage = forms[0] ? `The page has: ${truncatedList(forms)}.` : 'The page has no form.';
      const advice = matches > 1 ? ' Name one of them in "form".' : '';
      return `Expected one form to match ${quote(selector)}, but found ${matches || 'none'}. ${formsOnPage}${advice}`;
    },
  },
  'form-control-not-found': {
    severity: 'error',
    message(data: { names: string[] } & ({ name: string; meant?: string } | { button: string })) {
      if ('button' in data)
        return `Expected a submit button of the form to match ${quote(data.button)}. It has: ${truncatedList(data.names) || 'none'}.`;
      const advice = data.meant ? ` Did you mean ${quote(data.meant)}?` : '';
      return `The form has no control named ${quote(data.name)}.${advice} Its names are: ${quotedList(data.names) || 'none'}.`;
    },
  },
  'form-value-not-offered': {
    severity: 'doubt',
    message: ({ name, options }: { name: string; options?: { value: string; label: string }[] }) =>
      options
        ? `The form does not offer this value for ${quote(name)}. In "with", write one of: ${truncatedList(options.map(optionText)) || 'none'}.`
        : `The form's ${quote(name)} is disabled, so a browser would not send it. Leave it out of "with".`,
  },
  'form-not-sendable': {
    severity: 'error',
    message: ({ cause }: { cause: 'script' | 'no-address' }) =>
      cause === 'script'
        ? 'The form is sent by a script, and not to an http or https address. Write the request that the script makes, with "form" or "json" in "request".'
        : 'The form has no address to go to, as that of its page is not known.',
  },
} satisfies FindingTable;
