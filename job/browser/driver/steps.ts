// Carries out a contract's steps on a page, and gives the page once it has settled.
import type { ElementHandle } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Step } from '../../../core/requests/steps';
import { prepareControl, scrollToEnd } from './in-page';
import { Stop, type Tab } from './tab';
import type { LastPage, Reading } from './types';

/** For one scroll, as a page may grow as fast as it is scrolled. */
const MAX_SCREENS = 100;

type Cause = Extract<BrowserFailure, { code: 'step-failed' }>['data']['cause'];
type StepOf<K extends Step['kind']> = Extract<Step, { kind: K }>;
type Targeted = Exclude<Step, { kind: 'scroll' }>;

const STEPS: { [K in Exclude<Step['kind'], 'next'>]: (tab: Tab, step: StepOf<K>) => Promise<unknown> } = {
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
      const hasAdded = tab.reading.content !== before.content;
      await checkKept(tab, before.records, step);
      if (!hasAdded && !(await tab.runAhead())) return;
    }
  },
};

export async function drawWithSteps(tab: Tab): Promise<LastPage> {
  const { steps } = tab.order;
  let hasMore = false;
  await tab.open();
  for (const step of steps) {
    if (step.kind === 'next') hasMore = await pressNext(tab, step);
    else await STEPS[step.kind](tab, step as never);
  }
  const holds = await tab.settle(() => tab.reading.holds);
  if (holds) await tab.runAhead();
  await checkWhole(
    tab,
    holds,
    steps.some((step) => step.kind === 'next' && step.stops),
  );
  return { ...tab.drawn, hasMore };
}

/** Throws if the page may lack records. */
async function checkWhole(tab: Tab, holds: boolean, isCut: boolean): Promise<void> {
  const saysHowFar = isCut || tab.order.steps.some(({ kind }) => kind === 'scroll');
  const { records } = tab.reading;
  if (holds && !saysHowFar && records[0] && (await tab.page.evaluate(scrollToEnd, MAX_SCREENS))) {
    await tab.settle(undefined, () => !tab.isBusy);
    const isReplaced = hasLost(records, tab.reading.records);
    await tab.runAhead();
    if (isReplaced || tab.reading.records.length > records.length) throw new Stop({ code: 'more-on-scroll', data: {} });
  }
  await tab.checkRequests(holds);
  await tab.checkScripts();
}

/**
 * Presses the button until it is gone. It adds to the page, or else turns it, and then each page before the last goes to the
 * order. True if `max` has left a page unturned.
 */
async function pressNext(tab: Tab, step: StepOf<'next'>): Promise<boolean> {
  const hasButton = async (): Promise<boolean> => (await find(tab, step)) !== null;
  // With `stop`, each click counts, and so has to bring all of its records before the next.
  const mayClick = async (): Promise<boolean> => !step.stops && !tab.isBusy && hasButton();
  await tab.settle(
    () => hasContent(tab),
    () => hasContent(tab) && mayClick(),
  );
  const first = await find(tab, step);
  if (first && step.maxClicks > 0 && !(await isReachable(first))) throw failure(step, 'covered');
  let effect: 'adds' | 'turns' | undefined;
  for (let clicks = 0; ; clicks++) {
    // A page that may be turned gets no later chance to fill.
    const unshifted = effect === 'adds' && (await mayClick()) ? tab.reading : await filled(tab, step);
    if (!(await hasButton())) return false;
    if (clicks === step.maxClicks && step.stops) return effect === 'turns';
    if (clicks === step.maxClicks) throw failure(step, 'limit', clicks);
    if (effect === 'turns') await checkWhole(tab, true, false);
    const [shifted, page, button] = [tab.reading, tab.drawn, (await find(tab, step)) ?? (await awaited(tab, step))];
    // Timers that were run ahead may have opened a banner over it.
    await ((await isReachable(button)) ? button.click() : button.evaluate((own) => (own as HTMLElement).click()));
    const isChanged = (): boolean =>
      hasContent(tab) && [shifted, unshifted].every((each) => !isSameList(each, tab.reading));
    await tab.settle(undefined, () => isChanged() && mayClick());
    if (!isChanged()) await tab.runAhead(isChanged);
    if (!isChanged() && !(await tab.settle(async () => isChanged() || (hasContent(tab) && !(await hasButton())))))
      throw failure(step, 'no-effect');
    await tab.checkRequests(true);
    if (!isChanged()) continue;
    // The records that stay have their times, such as "2 minutes ago", by either clock.
    const before = hasLost(shifted.records, tab.reading.records) ? unshifted : shifted;
    const seen = isTurned(before, tab.reading) ? 'turns' : 'adds';
    if ((effect ??= seen) !== seen) throw failure(step, 'replaced');
    if (seen === 'turns') tab.order.turn(page);
    else await checkKept(tab, before.records, step);
  }
}

/** Runs the timers ahead, and gives the reading without their idle changes. Throws if they have taken the list or its button. */
async function filled(tab: Tab, step: StepOf<'next'>): Promise<Reading> {
  const [before, button] = [tab.reading, await find(tab, step)];
  if (await tab.runAhead()) return tab.reading;
  if (button && !(await find(tab, step))) throw failure(step, 'missing');
  if (button && before.records[0] && shareKept(before.values, tab.reading.values) < 0.5)
    throw failure(step, 'replaced');
  return before;
}

/** A page number may change before the records do. */
function isSameList(before: Reading, after: Reading): boolean {
  return before.records[0] ? before.records.join() === after.records.join() : before.content === after.content;
}

/** Records that stay may change a little, as with "2 minutes ago", so a list that has grown must have lost their values too. */
function isTurned(before: Reading, after: Reading): boolean {
  const hasGrown = after.records.length > before.records.length;
  // A pinned record may stand on each page.
  if (!before.records[0] || shareKept(before.records, after.records) > 0.5) return false;
  return !hasGrown || (shareKept(before.values, after.values) < 0.5 && hasLost(before.records, after.records));
}

function shareKept(before: string[], after: string[]): number {
  const [distinct, kept] = [new Set(before), new Set(after)];
  return [...distinct].filter((each) => kept.has(each)).length / distinct.size;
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
  await tab.checkRequests(false);
  await tab.checkScripts();
  throw failure(step, 'missing');
}

async function click(element: ElementHandle<Element>, step: Targeted): Promise<void> {
  if (!(await isReachable(element))) throw failure(step, 'covered');
  await element.click();
}

function isReachable(element: ElementHandle<Element>): Promise<boolean> {
  return element.evaluate((target) => htmlContractProbe.isReachable(target));
}

async function checkKept(tab: Tab, before: string[], step: Step): Promise<void> {
  await tab.checkRequests(true);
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
