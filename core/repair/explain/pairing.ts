// Which elements of the new page take the place of those that a selector matched, and how sure that is.
import { descendantsOf, type Element, parentOf } from '../../parse/tree';
import { namesOf } from '../elements';
import type { Side } from './alignment';
import { couldReplace, overlap, resemblance, signatureOf } from './likeness';

import type { Site } from './sites';

export interface Pair {
  old: Element;
  now: Element;
}

export interface Pairing extends Pair {
  /** `now`, and the elements inside and around it that hold the same. */
  chain: Element[];
}

/** How many leaves to either side of a value are searched for one that could have taken over from it. */
const NEIGHBOURS = 2;

/** The pairs that their content proves. */
export function provenPairs(targets: readonly Element[], side: Side, role: Site['role']): Pairing[] {
  return targets.flatMap((old) => {
    const indexes = side.leaves.indexesIn(old);
    const share = side.shareKept(indexes);
    const chain = share > 0 ? side.counterpartsOf(old) : [];
    const [now] = chain;
    if (!now) return [];
    // A value has to be the very same, unless it is an article.
    const isProven =
      role === 'value' ? share >= (indexes.length > 5 ? 0.5 : 1) : share >= 0.5 || isBuiltAlike(old, now);
    return isProven ? { old, now, chain } : [];
  });
}

/** Whether two containers hold the same kinds of element. */
export function isBuiltAlike(old: Element, now: Element): boolean {
  const [before, after] = [old, now].map((element) => descendantsOf(element).map(signatureOf)) as [string[], string[]];
  return new Set(before).size > 1 && overlap(before, after) >= 0.75;
}

/** Whether a wrapper with more in it could as well be the counterpart. */
export function isBlurred({ old, now, chain }: Pairing, { other: { leaves } }: Side): boolean {
  const textsIn = (element: Element): number =>
    leaves.indexesIn(element).filter((index) => leaves.all[index]!.node.kind === 'text').length;
  return chain.some((rival) => textsIn(rival) !== textsIn(now) && resemblance(old, rival) > resemblance(old, now) - 1);
}

/** A new text of the value's form beside it or in its old place: the old price may be struck out beside the new one. */
export function successorOf({ old, now }: Pair, side: Side, own: ReadonlySet<Element>): string | undefined {
  const { other } = side;
  const [before, after] = [side.leaves.spanOf(old), other.leaves.spanOf(now)];
  const keys = side.leaves
    .indexesIn(old)
    .slice(0, 5)
    .map((index) => side.leaves.all[index]!.key);
  const centres = [after.start, after.end - 1, side.partners[before.start - 1], side.partners[before.end]];
  for (const centre of centres.filter((index) => index !== undefined && index >= 0) as number[]) {
    for (let index = centre - NEIGHBOURS; index <= centre + NEIGHBOURS; index++) {
      const leaf = other.leaves.all[index];
      if (!leaf || other.isSame[index] || (index >= after.start && index < after.end)) continue;
      // Another value of the old page that has changed where it stood.
      const partner = other.partners[index]!;
      if (partner >= 0 && couldReplace(leaf.key, side.leaves.all[partner]!.key)) continue;
      const holder = other.leaves.holderOf(index);
      if (keys.some((key) => couldReplace(leaf.key, key)) && !own.has(holder) && !own.has(parentOf(holder) ?? holder)) {
        return leaf.key.replace(/^@/, '');
      }
    }
  }
  return undefined;
}

/** Elements like `old` under a name that the old page did not have, and that hold nothing known to be something else. */
export function newcomersLike(
  old: Element,
  among: Iterable<Element>,
  side: Side,
  oldNames: ReadonlySet<string>,
): Element[] {
  const isNamed = (element: Element): boolean =>
    namesOf(element).some((name) => !oldNames.has(name) && (name.startsWith('.') || namesOf(old)[0]?.startsWith('#')));
  return [...among].filter(
    (element) => element.name === old.name && isNamed(element) && side.other.shareOf(element) < 0.5,
  );
}
