// Carries out a contract's steps on a page, and gives the page once it has settled.
import type { ElementHandle } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Step } from '../../../core/requests/steps';
import { prepareControl, scrollToEnd } from './in-page';
import { Stop, type Tab } from './tab';
import type { DrawnPage } from './types';

/** For one scroll, as a page may grow as fast as it is scrolled. */
const MAX_SCREENS = 100;

type Cause = Extract<BrowserFailure, { code: 'step-failed' }>['data']['cause'];
type StepOf<K extends Step['kind']> = Extract<Step, { kind: K }>;
type Targeted = Exclude<Step, { kind: 'scroll' }>;

const STEPS: { [K in Step['kind']]: (tab: Tab, step: StepOf<K>) => Promise<unknown> } = {
  async click(tab, step) {
    if (step.isOptional) await tab.settle(undefined, async () => (await find(tab, step)) !== null);
    const element = step.isOptional ? await find(tab, step) : await awaited(tab, step);
    if (element) await click(element, step);
  },
  async fill(tab, step) {
    const element = await awaited(tab, step);
    const state = await element.evaluate(prepareControl, step.value);
    if (state === 'not-fillable') throw failure(step, state);
    if (state !== 'type') return;
    await tab.page.keyboard.press('Backspace');
    await tab.page.keyboard.type(step.value);
  },
  waitFor: awaited,
  async scroll(tab, step) {
    const isEndless = step.times === Infinity;
    await tab.settle(
      () => hasContent(tab),
      () => isEndless && hasContent(tab),
    );
    for (let count = 0; count < step.times; count++) {
      const before = tab.reading;
      await tab.page.evaluate(scrollToEnd, MAX_SCREENS);
      await tab.settle(undefined, () => isEndless && tab.reading.content !== before.content);
      checkKept(tab, before.records, step);
      if (tab.reading.content === before.content) return;
    }
  },
  async loadMore(tab, step) {
    // With `stop`, each click counts, and so has to bring all of its records before the next.
    const mayClick = async (): Promise<boolean> => !step.stops && !tab.isBusy && (await find(tab, step)) !== null;
    await tab.settle(
      () => hasContent(tab),
      () => hasContent(tab) && mayClick(),
    );
    for (let clicks = 0, button; (button = await find(tab, step)); clicks++) {
      if (clicks === step.maxClicks && step.stops) return;
      if (clicks === step.maxClicks) throw failure(step, 'limit', clicks);
      const before = tab.reading;
      await click(button, step);
      const hasEffect = await tab.settle(
        async () => tab.reading.content !== before.content || !(await find(tab, step)),
        () => tab.reading.content !== before.content && mayClick(),
      );
      if (!hasEffect) throw failure(step, 'no-effect');
      checkKept(tab, before.records, step);
    }
  },
};

export async function drawWithSteps(tab: Tab): Promise<DrawnPage> {
  const { steps } = tab.order;
  await tab.open();
  for (const step of steps) await STEPS[step.kind](tab, step as never);
  const holds = await tab.settle(() => tab.reading.holds);
  const saysHowFar = steps.some((step) => step.kind === 'scroll' || (step.kind === 'loadMore' && step.stops));
  const { records } = tab.reading;
  if (holds && !saysHowFar && records[0] && (await tab.page.evaluate(scrollToEnd, MAX_SCREENS))) {
    await tab.settle();
    const after = tab.reading.records;
    if (after.length > records.length || hasLost(records, after)) throw new Stop({ code: 'more-on-scroll', data: {} });
  }
  tab.checkRequests(holds);
  tab.checkScripts();
  return tab.drawn;
}

function hasContent({ reading }: Tab): boolean {
  return reading.holds || reading.records.length > 0;
}

async function find(tab: Tab, step: Targeted): Promise<ElementHandle<Element> | null> {
  const handle = await tab.page
    .evaluateHandle((...given) => htmlContractProbe.find(...given), step.selector, step.kind !== 'waitFor')
    .catch((error: Error) => {
      if (error.message.includes('valid selector')) throw failure(step, 'selector');
      // The page is between two documents.
      return undefined;
    });
  return (handle?.asElement() as ElementHandle<Element> | null) ?? null;
}

/** Once the page has settled, as a control may show before its script is ready. */
async function awaited(tab: Tab, step: Targeted): Promise<ElementHandle<Element>> {
  let element: ElementHandle<Element> | null = null;
  const shows = async (): Promise<boolean> => (element = await find(tab, step)) !== null;
  if (await tab.settle(shows, () => !tab.isBusy && shows())) return element!;
  tab.checkRequests(false);
  tab.checkScripts();
  throw failure(step, 'missing');
}

async function click(element: ElementHandle<Element>, step: Targeted): Promise<void> {
  if (!(await element.evaluate((target) => htmlContractProbe.isReachable(target)))) throw failure(step, 'covered');
  await element.click();
}

function checkKept(tab: Tab, before: string[], step: Step): void {
  tab.checkRequests(true);
  if (hasLost(before, tab.reading.records)) throw failure(step, 'replaced');
}

/** Records that only fill in, as with a lazy image, differ too. But then none of them moves to another place. */
function hasLost(before: string[], after: string[]): boolean {
  const kept = new Set(after);
  if (before.length === 0 || kept.has(before[0]!)) return after.length < before.length;
  return !before.some((record, index) => record === after[index]);
}

function failure(step: Step, cause: Cause, clicks?: number): Stop {
  const selector = 'selector' in step ? step.selector : undefined;
  return new Stop({ code: 'step-failed', data: { rule: step.rule, selector, cause, clicks } });
}
