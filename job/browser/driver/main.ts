// The driver's entry point. It manages one browser for a run, with a separate profile for each job.
import type { BrowserContext, Cookie as ChromeCookie, CookieData } from 'puppeteer-core';
import type { Cookie } from '../../download/cookies';
import { type BrowserProcess, launchBrowser } from './program';
import { drawWithSteps } from './steps';
import { RenderRestart, RenderAborted, Tab } from './tab';
import type { Browser, DrawOutcome, RenderTask, Profile } from './types';

const CRASH_FAILURE = { code: 'browser-interrupted', data: { by: 'crash' } } as const;
const TICK_MS = 50;
/** After the timeout, a page that has settled still has this many ticks to be returned. */
const GRACE_TICKS = 10;

export function createBrowser(): Browser {
  let starting: Promise<BrowserProcess> | undefined;
  let profiles = 0;
  let isReleased = false;
  const onIdle = (): void => {
    if (profiles > 0) return;
    const idle = starting;
    const shouldClose = isReleased;
    if (shouldClose) starting = undefined;
    idle?.then((program) => (shouldClose ? program.end() : program.setBusy(profiles > 0))).catch(() => {});
  };
  const runningBrowser = async (): Promise<BrowserProcess> => {
    const awaitedStart = (starting ??= launchBrowser());
    const program = await awaitedStart;
    if (program.browser.connected) return program;
    program.end();
    if (starting === awaitedStart) starting = undefined;
    return (starting ??= launchBrowser());
  };
  return {
    async openProfile() {
      profiles++;
      isReleased = false;
      const onClose = (): void => (profiles--, onIdle());
      try {
        const program = await runningBrowser();
        program.setBusy(true);
        const context = await program.browser.createBrowserContext({ downloadBehavior: { policy: 'deny' } });
        return profileOf(context, onClose);
      } catch (error) {
        onClose();
        return { failure: error instanceof RenderAborted ? error.failure : CRASH_FAILURE };
      }
    },
    release() {
      isReleased = true;
      onIdle();
    },
  };
}

function profileOf(context: BrowserContext, onClose: () => void): Profile {
  return {
    async draw(task) {
      const outcome = await draw(context, task).catch((error: unknown) => {
        if (error instanceof RenderAborted) return { failure: error.failure };
        if (isPuppeteerError(error) || !context.browser().connected) return { failure: CRASH_FAILURE };
        throw error;
      });
      const cookies = await context.cookies().catch(() => []);
      return { ...outcome, cookies: cookies.map(fromChromeCookie) } satisfies DrawOutcome;
    },
    close() {
      context.close().catch(() => {});
      onClose();
    },
  };
}

async function draw(
  context: BrowserContext,
  task: RenderTask,
  earlier?: RenderRestart,
): ReturnType<typeof drawWithSteps> {
  // Cookies are set one by one, because a batch fails entirely if Chrome rejects one cookie.
  await Promise.allSettled(task.cookies.map((cookie) => context.setCookie(toChromeCookie(cookie))));
  // Each page gets its own window, because a background tab renders no animation frames.
  const page = await context.newPage({ type: 'window' });
  const tab = new Tab(page, task, earlier);
  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise<never>((_, reject) => {
    let ticks = 0;
    timer = setInterval(() => {
      if (task.signal.aborted || (task.remainingMs() <= 0 && ++ticks > GRACE_TICKS)) reject(tab.unsettledError);
    }, TICK_MS);
  });
  try {
    return await Promise.race([tab.stopped, timedOut, drawWithSteps(tab)]);
  } catch (error) {
    if (!(error instanceof RenderRestart)) throw error;
    earlier = error;
  } finally {
    clearInterval(timer);
    page.close().catch(() => {});
  }
  task.restart();
  return draw(context, task, earlier);
}

/** True for Puppeteer's own errors, and for page errors that it relays, such as an element removed during a click. */
function isPuppeteerError(error: unknown): boolean {
  return error instanceof Error && /Protocol|Target|Session|context|detached|Node is/.test(error.message);
}

function toChromeCookie({ isHostOnly, domain, ...cookie }: Cookie): CookieData {
  return { ...cookie, domain: isHostOnly ? domain : `.${domain}` };
}

function fromChromeCookie({ name, value, domain, path, secure, httpOnly = false, sameSite }: ChromeCookie): Cookie {
  const isHostOnly = !domain.startsWith('.');
  const site = sameSite === 'Default' ? undefined : sameSite;
  return { name, value, domain: domain.replace(/^\./, ''), isHostOnly, path, secure, httpOnly, sameSite: site };
}
