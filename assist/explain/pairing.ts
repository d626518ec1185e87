// Which elements of the new page take the place of those that a selector matched, and how sure that is.
import { descendantsOf, type Element } from '../../core/parse/tree';
import { namesOf } from '../elements';
import type { Side } from './alignment';
import { overlap, signatureOf } from './likeness';

import type { Site } from './sites';

export interface Pair {
  old: Element;
  now: Element;
}

export interface Pairing extends Pair {
  /** `now`, and the elements inside and around it that hold the same. */
  chain: Element[];
}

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
