// What happened to the elements of one selector, and how the selector can follow.
import { type Element, startTagOf } from '../../parse/tree';
import { usesPosition } from '../../propose/selector';
import { errorsOf } from '../../result';
import { plural, quote } from '../../wording';
import { tagText } from '../elements';
import type { ChangeKind, Comparison, Mend } from './change';
import { signatureOf, tagPathOf } from './likeness';
import { isBlurred, isBuiltAlike, newcomersLike, type Pair, type Pairing, provenPairs, successorOf } from './pairing';
import { rewrite } from './rewrite';
import { isWithin, type Site } from './sites';
import { Tracking } from './tracking';

/** Elements that are looked at one by one; the rest of a long list has to agree with them. */
const MAX_SAMPLES = 20;
const MAX_SUSPECTS = 500;

/** Undefined if the selector still finds what it found. */
export function mendSelector(site: Site, comparison: Comparison): Mend | undefined {
  const codes = errorsOf(comparison.after.result).flatMap(({ code, rule }) => (rule === site.rule ? code : []));
  if (site.role === 'required' && codes.length === 0) return undefined;
  const tracking = new Tracking(site, comparison);
  const { matches, targets } = tracking;
  if (targets.length === 0 || tracking.to.scopeOf.size === 0) return undefined;
  const pairs = provenPairs(targets, comparison.old, site.role);
  const lost = pairs.filter(({ chain }) => !chain.some((element) => matches.has(element)));
  if (lost[0]) return isNewerEntry(tracking, lost[0]) ? undefined : follow(tracking, lost, pairs);
  if (codes.includes('ambiguous-field') && pairs.length > 0) return narrow(tracking, pairs);
  return matches.size === 0 ? guess(tracking) : undefined;
}

/** `.latest` has gone on to a new entry, as it is meant to. */
function isNewerEntry({ isSingle, selector, matches, comparison }: Tracking, { old }: Pairing): boolean {
  const { other } = comparison.old;
  const isNew = (element: Element): boolean =>
    signatureOf(element) === signatureOf(old) && other.shareOf(element) === 0;
  return isSingle && !usesPosition(selector) && [...matches].some(isNew);
}

/** The content is still there, in other markup. */
function follow(tracking: Tracking, lost: Pairing[], pairs: Pairing[]): Mend {
  const rewritings = lost.slice(0, MAX_SAMPLES).map((pair) => rewrite(tracking, pair));
  const { differences } = rewritings[0]!;
  const said = [...new Set(differences.map(({ sentence }) => sentence))].join(' ');
  const selectors = tracking.candidates(pairs, [...new Set(rewritings.map(({ selector }) => selector))]);
  const doubt = !selectors[0]
    ? ' No selector tells it from the rest of the page.'
    : lost.some((pair) => isBlurred(pair, tracking.comparison.old))
      ? ' An element with other content could be meant as well.'
      : doubtOn(tracking, lost, tracking.to.select(selectors[0]));
  const message = (said || `${quote(tracking.selector)} no longer matches ${tagText(lost[0]!.now)}.`) + doubt;

  return { ...mendOf(tracking, differences[0]?.kind ?? 'moved', message, lost[0]!, selectors), isSure: !doubt };
}

function doubtOn({ site, comparison }: Tracking, pairs: Pairing[], found: Element[]): string {
  if (site.role !== 'value') return '';
  if (pairs.some(({ old, chain }) => chain.some(isStruckOut) && !isStruckOut(old)))
    return ' The value is struck out now.';
  const own = new Set(found);
  const successor = pairs.map((pair) => successorOf(pair, comparison.old, own)).find(Boolean);
  return successor ? ` A new ${quote(successor, 40)} stands close by, and may be the value now.` : '';
}

function isStruckOut(element: Element): boolean {
  return /^(?:s|del|strike)$/.test(element.name) || /line-through|strike/.test(signatureOf(element));
}

/** The selector now matches something more. */
function narrow(tracking: Tracking, pairs: Pairing[]): Mend | undefined {
  const { selector, matches, comparison } = tracking;
  const known = new Set(pairs.flatMap(({ chain }) => chain));
  const extra = [...matches].find((element) => !known.has(element));
  if (!extra) return undefined;
  const text = comparison.old.other.leaves.page.lineOf(extra);
  const kept = pairs.map((pair) => ({ ...pair, now: pair.chain.find((element) => matches.has(element))! }));
  const message = `${quote(selector)} now also matches a new ${tagText(extra)} with ${quote(text, 40)}.`;
  const isSure = !doubtOn(tracking, kept, []) && !kept.some(({ now }) => now.parent === extra.parent);
  const selectors = tracking.candidates(kept, []);
  return { ...mendOf(tracking, 'doubled', message, { old: pairs[0]!.old, now: extra }, selectors), isSure };
}

/** The content is new as well, so only the markup can tell. */
function guess(tracking: Tracking): Mend | undefined {
  const { site, comparison, targets, to } = tracking;
  const old = targets[0]!;
  const reach = [...to.scopeOf.keys()];
  const classes = old.attribute('class');
  const namesakes = classes ? reach.filter((now) => now.attribute('class') === classes) : [];
  const newcomers = newcomersLike(old, reach, comparison.old, comparison.oldNames);
  const inPlace = comparison.old.counterpartsOf(old).filter((now) => to.scopeOf.has(now));
  const suspects = [...new Set([...inPlace.slice(0, 1), ...namesakes, ...newcomers])].slice(0, MAX_SUSPECTS);
  const evident = suspects.flatMap((now) => {
    const { selector, differences } = rewrite(tracking, { old, now });
    const isTwin = site.role !== 'value' && tagPathOf(old) === tagPathOf(now) && isBuiltAlike(old, now);
    const isEvident = differences.length > 0 && (isTwin || differences.every((step) => step.isEvident));
    return isEvident ? { old, now, chain: [now], selector, differences } : [];
  });
  if (evident[0]) {
    const { selector, differences } = evident[0];
    const isSure = evident.every((other) => other.selector === selector) && tracking.fits(selector, evident);
    const message = differences.map(({ sentence }) => sentence).join(' ');
    return { ...mendOf(tracking, differences[0]!.kind, message, evident[0], [selector]), isSure };
  }
  const now = inPlace[0] ?? newcomers.find((other) => tagPathOf(other) === tagPathOf(old));
  const isFailing = errorsOf(comparison.after.result).some(({ rule }) => isWithin(rule, site.rule));
  if (!now && (!isFailing || site.role === 'filter' || site.node?.field.optional)) return undefined;
  const gone = `${quote(tracking.selector)} matched ${plural(targets.length, 'element')}, whose content is not on the new page.`;
  const text = now && quote(comparison.old.other.leaves.page.lineOf(now), 40);
  const instead = now ? ` In its place is ${tagText(now)} with ${text}, which may be something else.` : '';
  return { ...mendOf(tracking, 'gone', gone + instead, { old, now }, []), isSure: false };
}

function mendOf(
  tracking: Tracking,
  kind: ChangeKind,
  message: string,
  pair: Partial<Pair>,
  selectors: string[],
): Omit<Mend, 'isSure'> {
  const places = { range: pair.now && startTagOf(pair.now), oldRange: startTagOf(pair.old!) };
  const options = selectors.flatMap((selector) => tracking.waysToUse(selector));
  return { change: { rule: tracking.site.rule, kind, message, ...places }, options };
}
