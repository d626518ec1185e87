// Reasons why an element with the old content may still not be the one that a rule means.
import { ancestorsOf, type Element, parentOf } from '../../core/parse/tree';
import { quote } from '../../core/wording';
import type { Side } from './alignment';
import { areNamedAlike, couldReplace, resemblance, shapeOf, signatureOf } from './likeness';
import type { Pair, Pairing } from './pairing';
import type { Tracking } from './tracking';

/** How many leaves to either side of a value count as beside it. */
const NEIGHBOURS = 2;
/** A longer text is hardly on a page twice by chance, as a price may be. */
const TELLING_LENGTH = 20;

/** A sentence, if there is a doubt. `found` is what the new selector matches. */
export function doubtOn(tracking: Tracking, pairs: Pairing[], found: Element[]): string | undefined {
  const { site, isSingle } = tracking;
  const side = tracking.comparison.old;
  if (pairs.some((pair) => isBlurred(pair, side))) return 'An element with other content could be meant as well.';
  if (site.role !== 'value') return undefined;
  if (pairs.some(({ old, chain }) => chain.some(isStruckOut) && !isStruckOut(old)))
    return 'The value is struck out now.';
  if (pairs.some(({ old, now }) => isHidden(now) && !isHidden(old))) return 'The value is hidden now.';
  const own = new Set(found);
  const successor = pairs.map((pair) => successorOf(pair, tracking, own)).find(Boolean);
  if (successor) return `${quote(successor, 40)} stands close by, and may be the value now.`;
  return isSingle && pairs.some((pair) => isAstray(pair, side))
    ? 'It is elsewhere, and may have the same text by chance.'
    : undefined;
}

/** Whether an element inside or around it, with less or more text, could as well be the counterpart. */
function isBlurred({ old, now, chain }: Pairing, { other: { leaves } }: Side): boolean {
  const textsIn = (element: Element): number =>
    leaves.indexesIn(element).filter((index) => leaves.all[index]!.node.kind === 'text').length;
  const isPlain = (now.name !== old.name || now.name === 'div') && !areNamedAlike(old, now);
  const wasAround = (rival: Element): boolean =>
    ancestorsOf(old).some((outer) => signatureOf(outer) === signatureOf(rival));
  return chain.some(
    (rival) =>
      textsIn(rival) !== textsIn(now) &&
      (resemblance(old, rival) > resemblance(old, now) - 1 || (isPlain && !wasAround(rival))),
  );
}

function isHidden(element: Element): boolean {
  return [element, ...ancestorsOf(element)].some((one) => one.attribute('hidden') !== undefined);
}

function isStruckOut(element: Element): boolean {
  return /^(?:s|del|strike)$/.test(element.name) || /line-through|strike/.test(signatureOf(element));
}

/** A text of the value's form, or any number for a number, that is new beside it, in its old place or after its label. */
function successorOf({ old, now }: Pair, { comparison, to }: Tracking, own: ReadonlySet<Element>): string | undefined {
  const side = comparison.old;
  const { other } = side;
  const [before, after] = [side.leaves.spanOf(old), other.leaves.spanOf(now)];
  const keys = side.leaves.all.slice(before.start, Math.min(before.end, before.start + 5)).map(({ key }) => key);
  const isNew = (index: number): boolean => {
    // Another value of the old page may have changed where it stood.
    const partner = side.leaves.all[other.partners[index]!];
    return !other.isSame[index] && !(partner && couldReplace(other.leaves.all[index]!.key, partner.key));
  };
  const centres = [after.start, after.end - 1, side.partners[before.start - 1] ?? -1, side.partners[before.end] ?? -1];
  const near = centres
    .filter((index) => index >= 0)
    .flatMap(indexesAround)
    .filter((index) => other.leaves.all[index] && isNew(index));
  const afterLabel = side.isSame[before.start - 1] ? [side.partners[before.start - 1]! + 1] : [];
  const successor = [...near, ...afterLabel].find((index) => {
    const leaf = other.leaves.all[index];
    if (!leaf || (index >= after.start && index < after.end)) return false;
    const holder = other.leaves.holderOf(index);
    const isOwnNumber =
      leaf.node.kind === 'text' &&
      isNew(index) &&
      to.scopeOf.get(holder) === to.scopeOf.get(now) &&
      /\d/.test(leaf.key);
    const isRival = (key: string): boolean =>
      couldReplace(leaf.key, key) || (isOwnNumber && shapeOf(key) !== undefined);
    return keys.some(isRival) && !own.has(holder) && !own.has(parentOf(holder) ?? holder);
  });
  return other.leaves.all[successor ?? -1]?.key.replace(/^@/, '');
}

/** A short value that has lost both its name and all of its neighbours. */
function isAstray({ old, now }: Pair, side: Side): boolean {
  if (areNamedAlike(old, now) || side.leaves.page.lineOf(old).length >= TELLING_LENGTH) return false;
  const [before, after] = [side.leaves.spanOf(old), side.other.leaves.spanOf(now)];
  const neighbours = [before.start, before.end - 1]
    .flatMap(indexesAround)
    .filter((index) => side.isSame[index] && (index < before.start || index >= before.end));
  const isNear = (index: number): boolean => index >= after.start - NEIGHBOURS && index < after.end + NEIGHBOURS;
  return neighbours.length > 0 && !neighbours.some((index) => isNear(side.partners[index]!));
}

function indexesAround(centre: number): number[] {
  return Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, offset) => centre - NEIGHBOURS + offset);
}
