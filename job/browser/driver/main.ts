// The driver's entry point. It manages one browser for a run, with a separate profile for each job.
import type { BrowserContext, Cookie as ChromeCookie, CookieData } from 'puppeteer-core';
import type { Cookie } from '../../download/cookies';
import { type Program, startProgram } from './program';
import { drawWithSteps } from './steps';
import { StartOver, Stop, Tab } from './tab';
import type { Browser, Drawn, RenderTask, Profile } from './types';

const CRASH = { code: 'browser-interrupted', data: { by: 'crash' } } as const;
const TICK_MS = 50;
/** After the timeout, a page that has settled still has this many ticks to be returned. */
const GRACE_TICKS = 10;

export function createBrowser(): Browser {
  let starting: Promise<Program> | undefined;
  let profiles = 0;
  let isReleased = false;
  const onIdle = (): void => {
    if (profiles > 0) return;
    const idle = starting;
    const ends = isReleased;
    if (ends) starting = undefined;
    idle?.then((program) => (ends ? program.end() : program.setBusy(profiles > 0))).catch(() => {});
  };
  const running = async (): Promise<Program> => {
    const tried = (starting ??= startProgram());
    const program = await tried;
    if (program.browser.connected) return program;
    program.end();
    if (starting === tried) starting = undefined;
    return (starting ??= startProgram());
  };
  return {
    async openProfile() {
      profiles++;
      isReleased = false;
      const leave = (): void => (profiles--, onIdle());
      try {
        const program = await running();
        program.setBusy(true);
        const context = await program.browser.createBrowserContext({ downloadBehavior: { policy: 'deny' } });
        return profileOf(context, leave);
      } catch (error) {
        leave();
        return { failure: error instanceof Stop ? error.failure : CRASH };
      }
    },
    release() {
      isReleased = true;
      onIdle();
    },
  };
}

function profileOf(context: BrowserContext, leave: () => void): Profile {
  return {
    async draw(task) {
      const outcome = await draw(context, task).catch((error: unknown) => {
        if (error instanceof Stop) return { failure: error.failure };
        if (isBrowsersError(error) || !context.browser().connected) return { failure: CRASH };
        throw error;
      });
      const cookies = await context.cookies().catch(() => []);
      return { ...outcome, cookies: cookies.map(ownCookie) } satisfies Drawn;
    },
    close() {
      context.close().catch(() => {});
      leave();
    },
  };
}

async function draw(context: BrowserContext, task: RenderTask, earlier?: StartOver): ReturnType<typeof drawWithSteps> {
  // Cookies are set one by one, because a batch fails entirely if Chrome rejects one cookie.
  await Promise.allSettled(task.cookies.map((cookie) => context.setCookie(chromeCookie(cookie))));
  // Each page gets its own window, because a background tab renders no animation frames.
  const page = await context.newPage({ type: 'window' });
  const tab = new Tab(page, task, earlier);
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    let ticks = 0;
    timer = setInterval(() => {
      if (task.signal.aborted || (task.leftMs() <= 0 && ++ticks > GRACE_TICKS)) reject(tab.unsettled);
    }, TICK_MS);
  });
  try {
    return await Promise.race([tab.stopped, late, drawWithSteps(tab)]);
  } catch (error) {
    if (!(error instanceof StartOver)) throw error;
    earlier = error;
  } finally {
    clearInterval(timer);
    page.close().catch(() => {});
  }
  task.restart();
  return draw(context, task, earlier);
}

/** True for Puppeteer's own errors, and for page errors that it relays, such as an element removed during a click. */
function isBrowsersError(error: unknown): boolean {
  return error instanceof Error && /Protocol|Target|Session|context|detached|Node is/.test(error.message);
}

function chromeCookie({ isHostOnly, domain, ...cookie }: Cookie): CookieData {
  return { ...cookie, domain: isHostOnly ? domain : `.${domain}` };
}

function ownCookie({ name, value, domain, path, secure, httpOnly = false, sameSite }: ChromeCookie): Cookie {
  const isHostOnly = !domain.startsWith('.');
  const site = sameSite === 'Default' ? undefined : sameSite;
  return { name, value, domain: domain.replace(/^\./, ''), isHostOnly, path, secure, httpOnly, sameSite: site };
}
