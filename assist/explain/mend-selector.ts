// What happened to the elements of one selector, and how the selector can follow.
import type { Element } from '../../core/parse/tree';
import { usesPosition } from '../infer/selector';
import { errorsOf } from '../../core/result';
import { quote } from '../../core/wording';
import { tagText } from '../elements';
import type { Comparison, Mend } from './change';
import { doubtOnMeaning } from './doubt-on-meaning';
import { doubtOn } from './doubts';
import { guess, unseen } from './guess';
import { signatureOf } from './likeness';
import { type Pairing, provenPairs } from './pairing';
import { rewrite } from './rewrite';
import type { Site } from './sites';
import { Tracking } from './tracking';

/** Elements that are looked at one by one; the rest of a long list has to agree with them. */
const MAX_SAMPLES = 20;

/** Undefined if the selector still finds what it found. */
export function mendSelector(site: Site, comparison: Comparison): Mend | undefined {
  const codes = errorsOf(comparison.after.result).flatMap(({ code, rule }) => (rule === site.rule ? code : []));
  if (site.role === 'required' && codes.length === 0) return undefined;
  const tracking = new Tracking(site, comparison);
  const { matches, targets } = tracking;
  if (tracking.to.scopeOf.size === 0) return undefined;
  if (targets.length === 0) return matches.size === 0 ? unseen(tracking) : undefined;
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
  const doubt = selectors[0]
    ? (doubtOn(tracking, lost, tracking.to.select(selectors[0])) ?? doubtOnMeaning(tracking, lost, selectors[0]))
    : 'No selector tells it from the rest of the page.';
  const message =
    `${said || `${quote(tracking.selector)} no longer matches ${tagText(lost[0]!.now)}.`} ${doubt ?? ''}`.trim();

  return { ...tracking.mendOf(differences[0]?.kind ?? 'moved', message, lost[0]!, selectors), isSure: !doubt };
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
  return { ...tracking.mendOf('doubled', message, { old: pairs[0]!.old, now: extra }, selectors), isSure };
}
