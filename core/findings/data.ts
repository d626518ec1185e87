// The findings about JSON and JSON-LD.
import { quote } from '../wording';
import type { FindingTable } from './kind';

export type JsonProblem =
  /** `rest` is the text from the syntax error onwards. */
  | { problem: 'syntax'; reason: string; rest: string }
  | { problem: 'payload'; reason: string }
  | { problem: 'too-deep' | 'too-deep-to-search' | 'markup' | 'empty' };

export type InvalidJson = JsonProblem & {
  /** True if the whole response body is JSON, rather than JSON embedded in HTML. */
  isBody?: boolean;
  /** True if other blocks supplied the value, and the invalid block does not mention it. */
  isUnrelated?: boolean;
};

function describeProblem(data: JsonProblem): string {
  switch (data.problem) {
    case 'syntax':
      return `expected JSON, but it does not parse: ${data.reason} at ${data.rest ? quote(data.rest, 40) : 'its end'}.`;
    case 'payload':
      return `expected Nuxt's payload, but it cannot be decoded: ${quote(data.reason)}.`;
    case 'too-deep':
      return 'the JSON is nested too deeply to read.';
    case 'too-deep-to-search':
      return 'the JSON is nested too deeply to search with "..".';
    case 'markup':
      return 'expected JSON, but found markup, such as an error page.';
    case 'empty':
      return 'expected JSON, but it is empty.';
  }
}

export const DATA_FINDINGS = {
  'invalid-json': {
    severity: ({ isUnrelated }: InvalidJson) => (isUnrelated ? 'warning' : 'error'),
    status: ({ isBody }: InvalidJson) => (isBody ? 'parse-failed' : 'contract-failed'),
    message: (data: InvalidJson) => {
      if (data.isBody) return `The body is unreadable: ${describeProblem(data)}`;
      return describeProblem(data) + (data.isUnrelated ? ' The other blocks were used.' : '');
    },
  },
  'unread-block': {
    severity: 'doubt',
    message: (data: JsonProblem) =>
      `a block that cannot be read may hold a value too: ${describeProblem(data)} Name the block to read with "select" and "json", or read the value from the page's text.`,
  },
  'partial-path': {
    severity: 'doubt',
    message: (data: { property: string; lacking: number; total: number; example: string }) =>
      `${data.lacking} of ${data.total} items have no ${quote(data.property)} and are left out, such as ${data.example}. End "ld" at the items and read them with "fields", or start it at their own type.`,
  },
  'doubtful-subtype': {
    severity: 'doubt',
    message: ({ type, subtype }: { type: string; subtype: string }) =>
      `the only ${quote(type)} lies inside another node, while a ${quote(subtype)}, which is one too, stands at the top and gives another result. Start "ld" at ${subtype}, or at the node around the one that is meant.`,
  },
  'reference-loop': {
    severity: 'error',
    message: ({ rule }: { rule: string }) =>
      `The references that ${rule} follows lead to the same nodes again and again, as in a loop. Use a shorter path, or fewer nested lists.`,
  },
} satisfies FindingTable;
