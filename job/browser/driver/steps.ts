// Runs a contract's steps on a page, and returns the page once it has settled.
import type { ElementHandle } from 'puppeteer-core';
import type { BrowserFailure } from '../../../core/findings/browser';
import type { Step } from '../../../core/requests/steps';
import { prepareControl, scrollToEnd } from './in-page';
import { hasLostRecords, isContentReplaced, isSameList, isNewPage } from './readings';
import { RenderAborted, type Tab } from './tab';
import type { LastPage, ContractReading } from './types';

/** The limit for one scroll to the bottom, because a page may grow as fast as it is scrolled. */
const MAX_SCREENS = 100;

type Cause = Extract<BrowserFailure, { code: 'step-failed' }>['data']['cause'];
type StepOf<K extends Step['kind']> = Extract<Step, { kind: K }>;
type StepWithSelector = Exclude<Step, { kind: 'scroll' }>;

const STEP_RUNNERS: { [K in Exclude<Step['kind'], 'next'>]: (tab: Tab, step: StepOf<K>) => Promise<unknown> } = {
  async click(tab, step) {
    if (step.isOptional) await tab.settle(undefined, async () => (await findElement(tab, step)) !== null);
    const element = step.isOptional ? await findElement(tab, step) : await waitForElement(tab, step);
    if (element) await click(element, step);
  },
  async fill(tab, step) {
    const element = await waitForElement(tab, step);
    const state = await element.evaluate(prepareControl, step.value);
    if (state === 'not-fillable') throw stepFailure(step, state);
    if (state !== 'type') return;
    await tab.page.keyboard.press('Backspace');
    await tab.page.keyboard.type(step.value);
  },
  waitFor: waitForElement,
  async scroll(tab, step) {
    const isEndless = step.times === Infinity;
    await tab.waitFor(
      () => hasContent(tab),
      () => isEndless && hasContent(tab),
    );
    for (let count = 0; count < step.times; count++) {
      const before = tab.reading;
      await tab.page.evaluate(scrollToEnd, MAX_SCREENS);
      await tab.settle(undefined, () => isEndless && tab.reading.content !== before.content);
      const hasAdded = tab.reading.content !== before.content;
      await checkRecordsKept(tab, before.records, step);
      if (!hasAdded && !(await tab.runAhead())) return;
    }
  },
};

export async function drawWithSteps(tab: Tab): Promise<LastPage> {
  const { steps } = tab.task;
  let hasMore = false;
  await tab.open();
  for (const step of steps) {
    if (step.kind === 'next') hasMore = await clickThroughPages(tab, step);
    else await STEP_RUNNERS[step.kind](tab, step as never);
  }
  const contractPasses = await tab.waitFor(() => tab.reading.passes);
  if (contractPasses) await tab.runAhead();
  await checkComplete(
    tab,
    contractPasses,
    steps.some((step) => step.kind === 'next' && step.stops),
  );
  return { ...tab.drawn, hasMore };
}

/** Throws if the page may lack records: because scrolling loads more, or because a request or script failed. */
async function checkComplete(tab: Tab, contractPasses: boolean, stopsAtMax: boolean): Promise<void> {
  tab.checkSameAfterRestart();
  const hasStatedLimit = stopsAtMax || tab.task.steps.some(({ kind }) => kind === 'scroll');
  const { records } = tab.reading;
  if (contractPasses && !hasStatedLimit && records[0] && (await tab.page.evaluate(scrollToEnd, MAX_SCREENS))) {
    await tab.settle(undefined, () => !tab.isBusy);
    const isVirtual = hasLostRecords(records, tab.reading.records);
    await tab.runAhead();
    if (isVirtual || tab.reading.records.length > records.length)
      throw new RenderAborted({ code: 'more-on-scroll', data: {} });
  }
  await tab.checkRequests(contractPasses);
  await tab.checkScripts();
}

/**
 * Clicks the `next.click` button until it is gone. A click either adds records or replaces the page. If it replaces the
 * page, each page but the last is passed to `task.addPage`. Returns true if `max` left a further page unread.
 */
async function clickThroughPages(tab: Tab, step: StepOf<'next'>): Promise<boolean> {
  const hasButton = async (): Promise<boolean> => (await findElement(tab, step)) !== null;
  // With `stop`, clicks are counted, so each click must load all of its records before the next click.
  const mayClick = async (): Promise<boolean> => !step.stops && !tab.isBusy && hasButton();
  await tab.waitFor(
    () => hasContent(tab),
    () => hasContent(tab) && mayClick(),
  );
  const first = await findElement(tab, step);
  if (first && step.maxClicks > 0 && !(await isReachable(first))) throw stepFailure(step, 'covered');
  let effect: 'adds' | 'turns' | undefined;
  for (let clicks = 0; ; clicks++) {
    // A click may replace the page, so its late content has to be loaded now.
    const beforeJump = effect === 'adds' && (await mayClick()) ? tab.reading : await loadLateContent(tab, step);
    if (!(await hasButton())) return false;
    if (clicks === step.maxClicks && step.stops) return effect === 'turns';
    if (clicks === step.maxClicks) throw stepFailure(step, 'limit', clicks);
    if (effect === 'turns') await checkComplete(tab, true, false);
    const [afterJump, page, button] = [
      tab.reading,
      tab.drawn,
      (await findElement(tab, step)) ?? (await waitForElement(tab, step)),
    ];
    // Running the timers ahead may have opened a banner over the button. A scripted click still reaches it.
    await ((await isReachable(button)) ? button.click() : button.evaluate((own) => (own as HTMLElement).click()));
    const isChanged = (): boolean =>
      hasContent(tab) && [afterJump, beforeJump].every((each) => !isSameList(each, tab.reading));
    await tab.settle(undefined, () => isChanged() && mayClick());
    if (!isChanged()) await tab.runAhead(isChanged);
    if (!isChanged() && !(await tab.settle(async () => isChanged() || (hasContent(tab) && !(await hasButton())))))
      throw stepFailure(step, 'no-effect');
    await tab.checkRequests(true);
    if (!isChanged()) continue;
    // Relative times such as "2 minutes ago" in the remaining records may follow the real or the advanced clock.
    const before = hasLostRecords(afterJump.records, tab.reading.records) ? beforeJump : afterJump;
    const seen = isNewPage(before, tab.reading) ? 'turns' : 'adds';
    if ((effect ??= seen) !== seen) throw stepFailure(step, 'replaced');
    if (seen === 'turns') tab.task.addPage(page);
    else await checkRecordsKept(tab, before.records, step);
  }
}

/**
 * Runs the timers ahead to load late content. Returns the new reading if they added values, and else the earlier one.
 * Starts over if the timers removed the button or replaced the list.
 */
async function loadLateContent(tab: Tab, step: StepOf<'next'>): Promise<ContractReading> {
  const [before, button] = [tab.reading, await findElement(tab, step)];
  if (await tab.runAhead()) return tab.reading;
  if (button && (!(await findElement(tab, step)) || (before.records[0] && isContentReplaced(before, tab.reading))))
    await tab.startOver();
  return before;
}

function hasContent({ reading }: Tab): boolean {
  return reading.passes || reading.records.length > 0;
}

async function findElement(tab: Tab, step: StepWithSelector): Promise<ElementHandle<Element> | null> {
  const handle = await tab.page
    .evaluateHandle((...args) => htmlContractProbe.find(...args), step.selector, step.kind !== 'waitFor')
    .catch((error: Error) => {
      if (error.message.includes('valid selector')) throw stepFailure(step, 'selector');
      // The page is in the middle of a navigation.
      return undefined;
    });
  return (handle?.asElement() as ElementHandle<Element> | null) ?? null;
}

/**
 * Waits for the step's element, and for the page to settle, because a control may appear before its script is ready.
 */
async function waitForElement(tab: Tab, step: StepWithSelector): Promise<ElementHandle<Element>> {
  let element: ElementHandle<Element> | null = null;
  const isPresent = async (): Promise<boolean> => (element = await findElement(tab, step)) !== null;
  if (await tab.waitFor(isPresent, () => !tab.isBusy && isPresent())) return element!;
  await tab.checkRequests(false);
  await tab.checkScripts();
  throw stepFailure(step, 'missing');
}

async function click(element: ElementHandle<Element>, step: StepWithSelector): Promise<void> {
  if (!(await isReachable(element))) throw stepFailure(step, 'covered');
  await element.click();
}

function isReachable(element: ElementHandle<Element>): Promise<boolean> {
  return element.evaluate((target) => htmlContractProbe.isReachable(target));
}

async function checkRecordsKept(tab: Tab, before: string[], step: Step): Promise<void> {
  await tab.checkRequests(true);
  if (hasLostRecords(before, tab.reading.records)) throw stepFailure(step, 'replaced');
}

function stepFailure(step: Step, cause: Cause, clicks?: number): RenderAborted {
  const selector = 'selector' in step ? step.selector : undefined;
  return new RenderAborted({ code: 'step-failed', data: { rule: step.rule, selector, cause, clicks } });
}
