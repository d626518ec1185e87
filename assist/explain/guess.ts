// Following a selector whose old content is not on the new page.
import { attributesReadBy } from '../../core/contract/plan';
import { type Element, parentOf, startTagOf } from '../../core/parse/tree';
import { errorsOf } from '../../core/result';
import { plural, quote } from '../../core/wording';
import { namesOf, tagText } from '../elements';
import type { Mend } from './change';
import { doubtOnMeaning } from './doubt-on-meaning';
import { doubtOn } from './doubts';
import { isKin, tagPathOf } from './likeness';
import { isBuiltAlike, newcomersLike } from './pairing';
import { rewrite } from './rewrite';
import { isWithin } from './sites';
import type { Tracking } from './tracking';

const MAX_SUSPECTS = 500;

/** The content is new as well, so only the markup can tell. */
export function guess(tracking: Tracking): Mend | undefined {
  const { site, comparison, targets, to } = tracking;
  const old = targets[0]!;
  const reach = [...to.scopeOf.keys()];
  const classes = old.attribute('class');
  const namesakes = classes ? reach.filter((now) => now.attribute('class') === classes) : [];
  const newcomers = newcomersLike(old, reach, comparison.old, comparison.oldNames);
  const inPlace = comparison.old.counterpartsOf(old).filter((now) => to.scopeOf.has(now));
  const suspects = [...new Set([...inPlace.slice(0, 1), ...namesakes, ...newcomers])].slice(0, MAX_SUSPECTS);
  const { leaves, other } = comparison.old;
  const parents = parentOf(old) ? comparison.old.counterpartsOf(parentOf(old)!) : [];
  // Tags inside a value may have split its text in another way.
  const isSameInPlace = (now: Element): boolean =>
    parents.includes(parentOf(now)!) &&
    (!site.field || attributesReadBy(site.field).length === 0) &&
    leaves.page.lineOf(old) !== '' &&
    leaves.page.lineOf(old) === other.leaves.page.lineOf(now);
  const evident = suspects.flatMap((now) => {
    const { selector, differences } = rewrite(tracking, { old, now });
    const isTwin = site.role !== 'value' && tagPathOf(old) === tagPathOf(now) && isBuiltAlike(old, now);
    const isEvident =
      differences.length > 0 && (isTwin || isSameInPlace(now) || differences.every((step) => step.isEvident));
    return isEvident ? { old, now, chain: [now], selector, differences } : [];
  });
  if (evident[0]) {
    const { selector, differences } = evident[0];
    // In records that are all new, every neighbour is new too and says nothing.
    const alone = evident.filter(({ now }) => tracking.isSingle || isSameInPlace(now));
    const doubt = doubtOn(tracking, alone, to.select(selector)) ?? doubtOnMeaning(tracking, evident, selector);
    const isSure = !doubt && evident.every((other) => other.selector === selector) && tracking.fits(selector, evident);
    const message = [...differences.map(({ sentence }) => sentence), doubt ?? []].flat().join(' ');
    return { ...tracking.mendOf(differences[0]!.kind, message, evident[0], [selector]), isSure };
  }
  const now = inPlace[0] ?? newcomers.find((other) => tagPathOf(other) === tagPathOf(old));
  const isFailing = errorsOf(comparison.after.result).some(({ rule }) => isWithin(rule, site.rule));
  if (!now && (!isFailing || site.role === 'filter' || site.field?.isOptional)) return undefined;
  const gone = `${quote(tracking.selector)} matched ${plural(targets.length, 'element')}, whose content is not on the new page.`;
  const text = now && quote(other.leaves.page.lineOf(now), 40);
  const instead = now ? ` In its place is ${tagText(now)} with ${text}, which may be something else.` : '';
  return { ...tracking.mendOf('gone', gone + instead, { old, now }, []), isSure: false };
}

/** The passing page had no match to go by, but a new name may give the renaming away. */
export function unseen({ site, selector, to, comparison }: Tracking): Mend | undefined {
  const wanted = selector.match(/[.#][\w-]+$/)?.[0];
  const isRenamed = (name: string): boolean =>
    name !== wanted && !comparison.oldNames.has(name) && isKin(wanted!, name);
  const now = wanted && [...to.scopeOf.keys()].find((element) => namesOf(element).some(isRenamed));
  if (!now) return undefined;
  const message = `${quote(selector)} matches nothing on either page, but the new ${tagText(now)} may be what it means.`;
  return { change: { rule: site.rule, kind: 'renamed', message, range: startTagOf(now) }, options: [], isSure: false };
}
