// The findings about a page as a whole: its text, the contract's page rules, and the built-in signs of an error page.
import { plural, quote } from '../wording';
import type { FindingKind, FindingTable } from './kind';

/** A skipped element that extends further than intended, usually because its end tag is missing. */
export interface Overrun {
  name: string;
  /** The line on which the element actually ends. */
  line: number;
}

/** How often a `require` rule's pattern or selector matches. */
export interface MatchCount {
  kind: 'pattern' | 'select';
  written: string;
  found: number;
  /** The `min` or `max` that was violated. */
  limit: number;
  /** A sentence that says how much of the selector matched. It starts with a space. */
  hint?: string;
}

/** The evidence that a list has more pages: a link, a control that runs a script, or a JSON member. */
export type PagerEvidence = { kind: 'link'; href: string } | { kind: 'script' } | { kind: 'member'; path: string };

const SKIP_ADVICE = 'If that part is not needed, leave out an element around it with "text.skip".';

function countMessage({ kind, written, found, limit, hint = '' }: MatchCount): string {
  const bound = `${found > limit ? 'at most' : 'at least'} ${plural(limit, 'match', 'matches')}`;
  return `Expected ${bound} for ${kind === 'pattern' ? `/${written}/` : quote(written)}, but found ${found || 'none'}.${hint}`;
}

function notFoundKind(subject: string): FindingKind<{ phrase: string; hint?: string }> {
  return {
    severity: 'error',
    message: ({ phrase, hint }) => `${subject} ${quote(phrase)} not found.${hint ? ` ${hint}` : ''}`,
  };
}

function signKind(kind: string, advice = ''): FindingKind<{ evidence: string }> {
  return {
    severity: 'error',
    status: 'error-page',
    message: ({ evidence }) =>
      `This looks like ${kind}: ${evidence}. ${advice}If it is the real page, set "builtInSigns: false".`,
  };
}

function timeoutKind(kind: string, advice: string): FindingKind<{ rule: string; seconds: number }> {
  return {
    severity: 'error',
    message: ({ rule, seconds }) =>
      `The ${kind} of ${rule} did not finish within ${seconds} s and was stopped. ${advice}`,
  };
}

/** The built-in signs of an error page. */
export const SIGN_FINDINGS = {
  'bot-check': signKind('a bot check'),
  'server-error-page': signKind('a server error page'),
  'redirect-page': signKind('a redirect', 'Use the address that it leads to. '),
  'consent-wall': signKind('a consent wall', 'Agree in a browser, then save the page or send its Cookie header. '),
} satisfies FindingTable;

export const PAGE_FINDINGS = {
  'relative-link': {
    severity: 'warning',
    message: () => 'Relative links are written as they stand. Set "url" in the contract to make them absolute.',
  },
  'unclosed-skip': {
    severity: 'warning',
    message: ({ name, line }: Overrun) =>
      `<${name}> is skipped and no </${name}> closes it, so everything up to line ${line} is skipped with it.`,
  },
  'self-closing-ignored': {
    severity: 'warning',
    message: ({ name, line }: Overrun) =>
      `HTML ignores the slash in <${name}/>, so everything up to line ${line} is skipped with it. It needs an end tag, </${name}>.`,
  },
  'swallowed-text': {
    severity: 'doubt',
    message: ({ name, line }: Overrun) =>
      `The skipped <${name}> runs on to line ${line}, and holds content that may have been meant to follow it. ${SKIP_ADVICE}`,
  },
  'undecodable-text': {
    severity: 'doubt',
    message: () =>
      'The text holds a byte that could not be decoded. Set "input.encoding", or leave that part out with "text.skip".',
  },
  'missing-part': {
    severity: 'doubt',
    message: ({ cause }: { cause: 'pending' | 'failed' | 'email' }) => {
      const problem = {
        pending: 'A streamed part of the page never arrived',
        failed: 'The server did not render a part of the page',
        email: 'A protected e-mail address cannot be decoded',
      }[cause];
      return `${problem}, so only its placeholder is here. Get the page again. ${SKIP_ADVICE}`;
    },
  },
  'frame-page': {
    severity: 'doubt',
    message: ({ address }: { address: string }) =>
      `The page is little but a frame, whose content is at ${quote(address)}. Set "url" to that address, or read the frame's "src" (an object's "data") into a field with "type: url" and "follow" it.`,
  },
  'missing-next': {
    severity: 'doubt',
    message: (pager: PagerEvidence) => {
      if (pager.kind === 'script')
        return `"next" finds nothing, but the page has a pager that posts back or runs a script, so records are missing. Set "url" to an address that has them all, or whose pager has links. A "load more" button takes "next.click", with "request.browser". If the list does end here, give it a "count".`;
      const evidence =
        pager.kind === 'link'
          ? `the page links to a further one: ${quote(pager.href)}`
          : `${pager.path} says that there is more`;
      return `"next" finds nothing, but ${evidence}. Make "next" find it. If the list does end here, give it a "count".`;
    },
  },

  rejected: {
    severity: 'error',
    status: 'error-page',
    message: ({ match }: { match: string }) => `Found ${match}, which marks an error page.`,
  },
  ...SIGN_FINDINGS,
  'application-shell': {
    severity: 'error',
    status: 'needs-browser',
    message: ({ usesBrowser }: { usesBrowser?: boolean }) =>
      `The page is an application shell: scripts would add its content, and it has none yet. ${
        usesBrowser
          ? 'If it was saved without a browser, download it again. If not, see in a browser what the page waits for, such as a click or a log-in, and add that under "request".'
          : 'To have Chrome or Edge draw it, add "request: { browser: true }" and download it again.'
      } Or read the data that it embeds or fetches.`,
  },

  'missing-root': {
    severity: 'error',
    message: ({ selector, hint }: { selector: string; hint: string }) =>
      `The root ${quote(selector)} matches nothing.${hint}`,
  },
  'empty-text': { severity: 'error', message: () => 'Expected some text, but none was extracted.' },
  'missing-heading': notFoundKind('Heading'),
  'missing-text': notFoundKind('Text'),
  'missing-pattern': { severity: 'error', message: countMessage },
  'missing-element': { severity: 'error', message: countMessage },
  'too-few-matches': { severity: 'error', message: countMessage },
  'too-many-matches': { severity: 'error', message: countMessage },
  'text-too-short': {
    severity: 'error',
    message: ({ limit, length }: { limit: number; length: number }) =>
      `Expected at least ${limit} characters of text, but found ${length}.`,
  },
  'line-too-long': {
    severity: 'error',
    message: ({ limit, length, others }: { limit: number; length: number; others: number }) =>
      `Expected lines of at most ${limit} characters, but found one of ${length}.${others > 0 ? ` ${plural(others, 'more line is', 'more lines are')} too long.` : ''}`,
  },

  'pattern-timeout': timeoutKind('pattern', 'Avoid nested repetition such as (a+)+.'),
  'selector-timeout': timeoutKind('selector', 'Use fewer steps or alternatives.'),
  'expression-timeout': timeoutKind(
    'expression',
    'Look for a loop without an end, and look records up with a Map in place of find().',
  ),
  'jsonpath-timeout': timeoutKind(
    'jsonpath',
    'Use .. less often, and avoid nested repetition in match() and search().',
  ),
} satisfies FindingTable;
