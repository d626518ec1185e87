// Collects the errors that a page's own scripts leave uncaught or log. Such an error may mean that the content is
// incomplete.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { RenderTask } from './types';

type ScriptError = Extract<BrowserFailure, { code: 'script-failed' }>['data'];
type Frame = { url?: string; lineNumber: number };

/**
 * Errors that are not a script's fault. They come from media, fonts, frames and service workers, which we do not load,
 * or from a failed request, which is checked separately.
 */
const UNRELATED_ERROR =
  /\b(?:NotSupported|NotAllowed|Network|Security|Abort)Error|Failed to (?:fetch$|register a ServiceWorker)/m;
/** How the browser reports a `response.json()` that failed. It names neither the script nor the request. */
const JSON_PARSE_ERROR = /SyntaxError: .*JSON/;
/** V8's messages for script bugs. They detect an error even if the page logs only its message. */
const ENGINE_MESSAGE =
  /Cannot (?:read|set) properties of|Cannot destructure|is not (?:a function|a constructor|defined|iterable|valid JSON)|Unexpected end of JSON|in JSON at position|Invalid time value/;
/** Matches an error that was converted to a string, such as "TypeError: …". */
const ERROR_TEXT = /\b\w*Error: /;
/** An error that is logged within this time after a failed request is attributed to that request. */
const AFTER_FAILED_REQUEST_MS = 250;

export class ScriptErrors {
  /** Each error keeps its stack, because we know which scripts are the site's own only after the page has rendered. */
  private readonly errors = new Map<
    unknown,
    Pick<ScriptError, 'name' | 'isLogged' | 'isAhead'> & { frames: Frame[] }
  >();
  private hasIgnoredRequest = false;
  private requestFailedAt = -Infinity;

  constructor(
    private readonly task: RenderTask,
    private readonly isAhead: () => boolean,
  ) {}

  /**
   * Listens for the errors of the page or of one worker. A worker script from a `blob:` URL counts as the page's own.
   */
  async watch(session: CDPSession): Promise<void> {
    const keyOf = (id: number): string => `${session.id()} ${id}`;
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const { exception, exceptionId, stackTrace, text } = details;
      const frames = [...(stackTrace?.callFrames ?? []), details];
      this.record(keyOf(exceptionId), exception?.description ?? text, frames, exception);
    });
    // A rejection is revoked if it gets a handler later.
    session.on('Runtime.exceptionRevoked', ({ exceptionId }) => this.errors.delete(keyOf(exceptionId)));
    session.on('Runtime.consoleAPICalled', (call) => this.recordLogged(call));
    session.on('Network.requestWillBeSent', ({ request, type }) => {
      this.hasIgnoredRequest ||= type === 'Fetch' && this.task.isIgnored(request.url);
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
      // Any frame counts, because an error in a third-party library also aborts the site's script that called it.
      const own = frames.find(({ url = '' }) => /^(?:blob:)?https?:/.test(url) && isOwn(url.replace(/^blob:/, '')));
      if (!own || this.task.isIgnored(own.url!)) continue;
      return { address: own.url!.replace(/[?#].*/s, ''), line: own.lineNumber + 1, ...error };
    }
    return undefined;
  }

  private recordLogged({ type, args, stackTrace }: Protocol.Runtime.ConsoleAPICalledEvent): void {
    const error = args.find(({ subtype }) => subtype === 'error');
    const text = error?.description ?? args.map(({ value }) => (typeof value === 'string' ? value : '')).join(' ');
    const isScriptBug = ENGINE_MESSAGE.test(text);
    const isError = error !== undefined || (type === 'error' && ERROR_TEXT.test(text));
    if (!isScriptBug && (!isError || performance.now() - this.requestFailedAt < AFTER_FAILED_REQUEST_MS)) return;
    // Prefer the stack of the throw to that of the console call, because a page may wrap the console for all scripts.
    const thrownAt = Array.from(text.matchAll(/^\s+at .*?((?:blob:)?https?:\S+):(\d+):\d+\)?$/gm), ([, url, line]) => ({
      url,
      lineNumber: Number(line) - 1,
    }));
    this.record(text, text, thrownAt[0] ? thrownAt : (stackTrace?.callFrames ?? []), error, true);
  }

  /** Records an error without its message, which may contain a secret. */
  private record(
    key: string,
    text: string,
    frames: Frame[],
    thrown?: Protocol.Runtime.RemoteObject,
    isLogged = false,
  ): void {
    if (UNRELATED_ERROR.test(text) || (this.hasIgnoredRequest && JSON_PARSE_ERROR.test(text))) return;
    const name = thrown?.subtype === 'error' ? thrown.className : undefined;
    this.errors.set(key, { frames, name, isLogged, isAhead: this.isAhead() });
  }
}
