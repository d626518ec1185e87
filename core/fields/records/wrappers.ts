import { type Element, parentOf } from '../../parse/tree';
import type { ElementOrder } from '../element-order';
import type { Scope } from '../scope';

/** The ancestors of one match inside its area that hold no other match, from the parent outward. */
export function wrappersOf(order: ElementOrder, area: Scope, matches: readonly Element[], index: number): Element[] {
  const wrappers: Element[] = [];
  const others = [matches[index - 1], matches[index + 1], area.container, area.stop];
  for (let wrapper = parentOf(matches[index]!); wrapper; wrapper = parentOf(wrapper)) {
    const candidate = wrapper;
    if (others.some((other) => order.holds(candidate, other))) break;
    wrappers.push(wrapper);
  }
  return wrappers;
}
