// The exceptions and rejections that a page's own scripts leave uncaught, as what they were drawing stays unfinished.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Order } from './types';

type ScriptError = Extract<BrowserFailure, { code: 'script-failed' }>['data'];

/** These come of media, fonts, frames and service workers, which are not loaded, or of a request, which is judged by itself. */
const NOT_THE_SCRIPTS =
  /^(?:(?:NotSupported|NotAllowed|Network|Security)Error|TypeError: Failed to (?:fetch$|register a ServiceWorker)|AbortError: The play\(\))/m;

/** How the browser reports a `response.json()` that failed. It names neither the script nor the request. */
const UNREAD_ANSWER = /^Uncaught \(in promise\) SyntaxError/;

export class ScriptErrors {
  private readonly uncaught = new Map<number, ScriptError>();
  private hasIgnoredRequest = false;

  constructor(private readonly order: Order) {}

  async start(session: CDPSession): Promise<void> {
    session.on('Runtime.exceptionThrown', ({ exceptionDetails }) => this.note(exceptionDetails));
    // A rejection may get its handler later.
    session.on('Runtime.exceptionRevoked', ({ exceptionId }) => this.uncaught.delete(exceptionId));
    session.on('Network.requestWillBeSent', ({ request, type }) => {
      this.hasIgnoredRequest ||= type === 'Fetch' && this.order.isIgnored(request.url);
    });
    await session.send('Runtime.enable');
  }

  get first(): ScriptError | undefined {
    const [error] = this.uncaught.values();
    return error;
  }

  private note(details: Protocol.Runtime.ExceptionDetails): void {
    const { exception, exceptionId, stackTrace } = details;
    if (NOT_THE_SCRIPTS.test(exception?.description ?? details.text.replace(/^Uncaught (?:\(in promise\) )?/, '')))
      return;
    if (this.hasIgnoredRequest && UNREAD_ANSWER.test(details.text)) return;
    // An error in another site's library also ends the page's script that called it.
    const { url, lineNumber = 0 } =
      [...(stackTrace?.callFrames ?? []), details].find(
        (frame) => frame.url && /^https?:/.test(frame.url) && this.order.mayNavigateTo(frame.url),
      ) ?? {};
    if (!url || this.order.isIgnored(url)) return;
    const { origin, pathname } = new URL(url);
    // The error's message is left out, as it may quote a secret.
    const name = exception?.subtype === 'error' ? exception.className : undefined;
    this.uncaught.set(exceptionId, { address: origin + pathname, line: lineNumber + 1, name });
  }
}
