// The errors that a page's own scripts leave uncaught or log, as what they were drawing stays unfinished.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Order } from './types';

type ScriptError = Extract<BrowserFailure, { code: 'script-failed' }>['data'];
type Frame = { url?: string; lineNumber: number };

/** These come of media, fonts, frames and service workers, which are not loaded, or of a request, which is judged by itself. */
const NOT_THE_SCRIPTS =
  /\b(?:NotSupported|NotAllowed|Network|Security|Abort)Error|Failed to (?:fetch$|register a ServiceWorker)/m;
/** How the browser reports a `response.json()` that failed. It names neither the script nor the request. */
const UNREAD_ANSWER = /SyntaxError: .*JSON/;
/** V8's words for a fault in a script, for a page that logs only an error's message. */
const ENGINE_MESSAGE =
  /Cannot (?:read|set) properties of|Cannot destructure|is not (?:a function|a constructor|defined|iterable|valid JSON)|Unexpected end of JSON|in JSON at position|Invalid time value/;
/** An error that has been made a text. */
const ERROR_TEXT = /\b\w*Error: /;
/** An error that is logged so soon after a request has failed is about that request. */
const ECHO_MS = 250;

export class ScriptErrors {
  /** Each with its stack, as only the drawn page tells whose scripts those are. */
  private readonly errors = new Map<unknown, Pick<ScriptError, 'name' | 'isLogged'> & { frames: Frame[] }>();
  private hasIgnoredRequest = false;
  private requestFailedAt = -Infinity;

  constructor(private readonly order: Order) {}

  /** For the page, and for each worker. The script of a worker that was made from a blob counts as the page's. */
  async watch(session: CDPSession): Promise<void> {
    const keyOf = (id: number): string => `${session.id()} ${id}`;
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const { exception, exceptionId, stackTrace, text } = details;
      const frames = [...(stackTrace?.callFrames ?? []), details];
      this.note(keyOf(exceptionId), exception?.description ?? text, frames, exception);
    });
    // A rejection may get its handler later.
    session.on('Runtime.exceptionRevoked', ({ exceptionId }) => this.errors.delete(keyOf(exceptionId)));
    session.on('Runtime.consoleAPICalled', (call) => this.noteLogged(call));
    session.on('Network.requestWillBeSent', ({ request, type }) => {
      this.hasIgnoredRequest ||= type === 'Fetch' && this.order.isIgnored(request.url);
    });
    const noteFailed = (type?: string): void => {
      if (type === 'Fetch' || type === 'XHR') this.requestFailedAt = performance.now();
    };
    session.on('Network.loadingFailed', ({ type }) => noteFailed(type));
    session.on('Network.responseReceived', ({ type, response }) => response.status >= 400 && noteFailed(type));
    await session.send('Runtime.enable');
  }

  get isEmpty(): boolean {
    return this.errors.size === 0;
  }

  first(isOwn: (url: string) => boolean): ScriptError | undefined {
    for (const { frames, ...error } of this.errors.values()) {
      // An error in another site's library also ends the page's script that called it.
      const own = frames.find(({ url = '' }) => /^(?:blob:)?https?:/.test(url) && isOwn(url.replace(/^blob:/, '')));
      if (!own || this.order.isIgnored(own.url!)) continue;
      return { address: own.url!.replace(/[?#].*/s, ''), line: own.lineNumber + 1, ...error };
    }
    return undefined;
  }

  private noteLogged({ type, args, stackTrace }: Protocol.Runtime.ConsoleAPICalledEvent): void {
    const error = args.find(({ subtype }) => subtype === 'error');
    const text = error?.description ?? args.map(({ value }) => (typeof value === 'string' ? value : '')).join(' ');
    const isFault = ENGINE_MESSAGE.test(text);
    const isError = error !== undefined || (type === 'error' && ERROR_TEXT.test(text));
    if (!isFault && (!isError || performance.now() - this.requestFailedAt < ECHO_MS)) return;
    // Where it was thrown says whose it is, as a page may wrap the console for all of its scripts.
    const thrownAt = Array.from(text.matchAll(/^\s+at .*?((?:blob:)?https?:\S+):(\d+):\d+\)?$/gm), ([, url, line]) => ({
      url,
      lineNumber: Number(line) - 1,
    }));
    this.note(text, text, thrownAt[0] ? thrownAt : (stackTrace?.callFrames ?? []), error, true);
  }

  /** The error's message is not kept, as it may quote a secret. */
  private note(
    key: string,
    text: string,
    frames: Frame[],
    thrown?: Protocol.Runtime.RemoteObject,
    isLogged = false,
  ): void {
    if (NOT_THE_SCRIPTS.test(text) || (this.hasIgnoredRequest && UNREAD_ANSWER.test(text))) return;
    this.errors.set(key, { frames, name: thrown?.subtype === 'error' ? thrown.className : undefined, isLogged });
  }
}
