// Builds the steps that a browser performs on a page before the page is read.
import { formatPath } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import { PlaceholderFiller } from './fill';
import type { RequestContext } from './request';

/**
 * Set on the root element of a rendered page if its `next.click` button leads to another page, so that the saved page
 * records that there is a next page.
 */
export const HAS_NEXT_ATTRIBUTE = 'data-html-contract-next';

export type Step = { rule: string } & (
  | { kind: 'click'; selector: string; isOptional: boolean }
  | { kind: 'fill'; selector: string; value: string }
  | { kind: 'waitFor'; selector: string }
  | { kind: 'scroll'; times: number }
  | { kind: 'next'; selector: string; maxClicks: number; stops: boolean }
);

/**
 * Returns the contract's browser steps with their placeholders filled in. `next.click` is the last step. Throws a
 * `Refusal`.
 */
export function stepsOf({ request, next, vars }: Config, context: RequestContext): Step[] {
  const filler = new PlaceholderFiller(vars, context);
  const written = typeof request.browser === 'object' ? request.browser.steps : [];
  const steps = written.flatMap(({ click, fill, waitFor, scroll, optional = false }, index): Step | Step[] => {
    const path = ['request', 'browser', 'steps', index];
    const rule = formatPath(path);
    if (click !== undefined) return { rule, kind: 'click', selector: click, isOptional: optional };
    if (waitFor !== undefined) return { rule, kind: 'waitFor', selector: waitFor };
    if (scroll !== undefined) return { rule, kind: 'scroll', times: scroll === 'end' ? Infinity : scroll };
    return Object.entries(fill!).map(([selector, text]) => {
      const value = filler.text(String(text), formatPath([...path, 'fill', selector]));
      return { rule, kind: 'fill', selector, value };
    });
  });
  if (!next?.click) return steps;
  const { click: selector, max, stops } = next;
  return [...steps, { rule: 'next.click', kind: 'next', selector, maxClicks: max - 1, stops }];
}
