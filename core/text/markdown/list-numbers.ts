import { childrenOf, type Element } from '../../parse/tree';

export const LIST = /^(ul|ol|menu|dir)$/;
/** A list marker has no sign, and at most nine digits. */
const MAX_NUMBER = 999_999_999;

/** What a browser shows before each item of an `<ol>`. Undefined if Markdown cannot write it. */
export function numbersOf(list: Element): Map<Element, number> | undefined {
  const items: Element[] = [];
  const work = childrenOf(list).toReversed();
  for (let node = work.pop(); node; node = work.pop()) {
    if (node.name === 'li') items.push(node);
    if (!LIST.test(node.name)) for (const child of childrenOf(node).toReversed()) work.push(child);
  }
  const step = list.attribute('reversed') === undefined ? 1 : -1;
  let number = (integerOf(list, 'start') ?? (step < 0 ? items.length : 1)) - step;
  const numbers = new Map(items.map((item) => [item, (number = integerOf(item, 'value') ?? number + step)]));
  return [...numbers.values()].every((value) => value >= 0 && value <= MAX_NUMBER) ? numbers : undefined;
}

function integerOf(element: Element, attribute: string): number | undefined {
  const value = Number.parseInt(element.attribute(attribute) ?? '', 10);
  return Number.isNaN(value) ? undefined : value;
}
