// The findings about rendering a page in a browser. URLs in their data omit the query, which may contain secrets.
import { plural, quote } from '../wording';
import type { FindingKind } from './kind';

/**
 * The environment variable that names the browser executable. A contract cannot name one, because contracts may be
 * untrusted.
 */
export const BROWSER_VARIABLE = 'HTML_CONTRACT_BROWSER';

type Interruption = { by: 'dialog' | 'window' | 'download' | 'crash' | 'session' } | { by: 'origin'; origin: string };
/** `isShared` is true if another request under the address succeeded. */
type RequestSource = { address: string; isShared?: boolean };
/** `isAhead` is true if the failure happened during or after a jump of the page's clock. */
type ClockTiming = { isAhead?: boolean };
type UnsettledCause =
  { cause: 'hangs' | 'changes' | 'timers' | 'replaced' } | ({ cause: 'request' | 'worker' } & RequestSource);
type ScriptError = ClockTiming & { address: string; line: number; name?: string; isLogged?: boolean };
type FailedRequest = RequestSource & ClockTiming & { httpStatus?: number; problem?: string };
type FailedStep = { rule: string; selector?: string; clicks?: number } & {
  cause: 'missing' | 'selector' | 'not-fillable' | 'covered' | 'no-effect' | 'replaced' | 'limit';
};

const status = 'transport-failed';

const INTERRUPTION_MESSAGES = {
  dialog: 'The page opened a dialog, which nobody is there to answer. Start from an address that shows the content.',
  window: 'The page opened another window, which is not read. If the content is there, use the address of that window.',
  download:
    'Expected a page, but the browser was given a file to download. Read its address without "request.browser".',
  session:
    'When its clock was run ahead to load late content, the page lost its content, and loading it again did not bring that back. A session timeout may have ended the session. Read the request that brings the data instead.',
  crash: 'The browser lost the page while it worked on it. The page may have replaced itself, or run out of memory.',
};

function timingNote({ isAhead }: ClockTiming): string {
  return isAhead
    ? " This happened after the page's clock was run ahead, so the cause may be late content or a session timeout."
    : '';
}

/** Does not advise `ignore` for an address that may supply records, because that would hide a short list. */
function ignoreAdvice({ address, isShared }: RequestSource): string {
  if (isShared) return 'Other requests to that address succeeded, so this request may be for more of the content.';
  return `If the content does not depend on it, add "ignore: [${address}]" under "request.browser".`;
}

/** This advice is not a finding, because `strict` would turn a warning into an error. */
export function dataRequestAdvice(address: string): string {
  return `The page's data came from ${address}. Reading that with "input.format: json" needs no browser, and is cheaper.`;
}

export const BROWSER_FINDINGS = {
  'browser-unavailable': {
    severity: 'error',
    status,
    message(
      data:
        { cause: 'none' | 'named' | 'driver' } | { cause: 'start'; said: string } | { cause: 'old'; version: number },
    ) {
      if (data.cause === 'old')
        return `The browser is too old. Update it to version ${data.version} or later, or set ${BROWSER_VARIABLE} to another.`;
      if (data.cause === 'driver')
        return 'This runtime was exported for contracts without "request.browser". Export it again: html-contract export runtime CONTRACT --force.';
      if (data.cause === 'start')
        return `The browser did not start: ${data.said} To use another, set ${BROWSER_VARIABLE} to its program.`;
      return data.cause === 'named'
        ? `${BROWSER_VARIABLE} names no program. Set it to the path of Chrome, Edge or Chromium.`
        : `"request.browser" needs Chrome, Edge or Chromium, and none was found. Install one (on Debian: apt install chromium), or set ${BROWSER_VARIABLE} to its program.`;
    },
  },
  'browser-interrupted': {
    severity: 'error',
    status,
    retryable: ({ by }: Interruption) => by === 'crash',
    message: (data: Interruption) =>
      data.by === 'origin'
        ? `The page left for another origin, ${data.origin}. It may need a log-in. To allow that, add it to "origins".`
        : INTERRUPTION_MESSAGES[data.by],
  },
  'page-unsettled': {
    severity: 'error',
    status,
    retryable: ({ cause }: UnsettledCause) => cause !== 'replaced',
    message(data: UnsettledCause) {
      if (data.cause === 'request')
        return `The time was up while the page waited for ${data.address}. Raise --timeout. ${ignoreAdvice(data)}`;
      if (data.cause === 'worker')
        return `The time was up while a worker of the page was still at work. Raise --timeout. ${ignoreAdvice(data)}`;
      if (data.cause === 'replaced')
        return 'When its clock was run ahead to load late content, the page replaced what the contract reads, and the contract passes on both versions. Add a rule, such as "require" or "min", that only the right version passes.';
      if (data.cause === 'timers')
        return 'The time was up while the page had timers or frames pending. Such a page is read after 5 s without a change. Raise --timeout.';
      return data.cause === 'hangs'
        ? 'The page hangs: a script kept the browser busy until the time was up.'
        : 'What the contract reads kept changing until the time was up. If it never stops, as in a clock, a carousel or a live feed, select only a part that stays the same, or read the request that brings the data. Only a long list that is still loading needs a higher --timeout.';
    },
  },
  'page-busy': {
    severity: 'doubt',
    status,
    retryable: true,
    message: () =>
      'The page may be incomplete, as it still showed an element with aria-busy="true" when the time was up. Raise --timeout. Only the top-level "allow" accepts this.',
  },
  'script-failed': {
    severity: 'doubt',
    status,
    message: ({ address, line, name = 'error', isLogged, isAhead }: ScriptError) =>
      `The page may be incomplete, as its script ${isLogged ? 'caught and logged the' : 'ended in an uncaught'} ${name} at ${address}, line ${line}.${timingNote({ isAhead })} The console of a browser shows more. Only the top-level "allow" accepts this.`,
  },
  'data-request-failed': {
    severity: 'error',
    status,
    retryable: ({ httpStatus = 500 }: FailedRequest) => httpStatus >= 500 || httpStatus === 408 || httpStatus === 429,
    message: (data: FailedRequest) =>
      `The page may be incomplete, as its request for ${data.address} failed (${data.problem ?? `HTTP ${data.httpStatus}`}).${timingNote(data)} ${ignoreAdvice(data)}`,
  },
  'more-on-scroll': {
    severity: 'error',
    status: 'contract-failed',
    message: () =>
      'The page shows more records when it is scrolled. Under "request.browser", add "steps: [{ scroll: end }]" to read them all, or "scroll: 0" to read only the first.',
  },
  'step-failed': {
    severity: 'error',
    status: 'contract-failed',
    message({ rule, selector = '', cause, clicks = 0 }: FailedStep) {
      const reasons = {
        missing: `expected ${quote(selector)} to show, but it did not.`,
        selector: `the browser does not take ${quote(selector)}. Write plain CSS, with ":contains" only at its end.`,
        'not-fillable': `${quote(selector)} is no text control, or a select without that option.`,
        covered: `${quote(selector)} lies under another element, such as a banner. Close that in an earlier step.`,
        'no-effect': `${quote(selector)} is still there, but a click on it brought no more records.`,
        replaced:
          'the page took records away as it showed others, so it holds neither the whole list nor one page of it. Page by address with "next.url", or read the request that brings the data.',
        limit: `${quote(selector)} is still there after ${plural(clicks, 'click', 'clicks')}. Raise "max", or set "stop: true".`,
      };
      return `${rule}: ${reasons[cause]}`;
    },
  },
} satisfies Record<string, FindingKind & { retryable?: unknown }>;

type Table = typeof BROWSER_FINDINGS;

/** A browser finding's code and data, without its message. */
export type BrowserFailure = {
  [C in keyof Table]: { code: C; data: Parameters<Table[C]['message']> extends [infer Data] ? Data : object };
}[keyof Table];
