// What happened to the elements of one selector, and how the selector can follow.
import { appendValue } from '../../contract/edit';
import { ancestorsOf, type Element, rangeOf, startTagOf } from '../../parse/tree';
import { selectorsFor, usesPosition } from '../../propose/selector';
import { type Change as Step, setting } from '../../propose/trial';
import { errorsOf } from '../../result';
import { plural, quote } from '../../wording';
import type { ChangeKind, Comparison, Mend } from './change';
import { signatureOf, tagPathOf } from './likeness';
import { isBlurred, isBuiltAlike, newcomersLike, type Pairing, provenPairs, successorOf } from './pairing';
import { type Pair, rewrite, tagText } from './rewrite';
import { isWithin, overlapping, rangesOf, Reach, type Site } from './sites';

/** Elements that are looked at one by one; the rest of a long list has to agree with them. */
const MAX_SAMPLES = 20;

/** Undefined if the selector still finds what it found. */
export function mendSelector(site: Site, comparison: Comparison): Mend | undefined {
  return new SelectorMender(site, comparison).mend();
}

class SelectorMender {
  private readonly selector: string;
  private readonly from: Reach;
  private readonly to: Reach;
  private readonly oldMatches: Set<Element>;
  private readonly matches: Set<Element>;
  /** The old matches that the result came from. */
  private readonly targets: Element[];
  private readonly isSingle: boolean;

  constructor(
    private readonly site: Site,
    private readonly comparison: Comparison,
  ) {
    const { old, before, after } = comparison;
    this.selector = site.selectors.join(', ');
    this.from = new Reach(old.leaves.page.document, before, site);
    this.to = new Reach(old.other.leaves.page.document, after, site);
    const all = this.from.select(this.selector);
    this.oldMatches = new Set(all);
    this.matches = new Set(this.to.select(this.selector));
    const isRead = site.role === 'value' || site.role === 'records';
    this.targets = isRead ? [...overlapping(all, rangeOf, rangesOf(before, site.rule)).keys()] : all;
    this.isSingle = site.role === 'value' && !site.node!.parent && !site.node!.field.many && !site.node!.field.fields;
  }

  mend(): Mend | undefined {
    const { site, matches, targets, comparison } = this;
    const codes = errorsOf(comparison.after.result).flatMap(({ code, rule }) => (rule === site.rule ? code : []));
    if (targets.length === 0 || this.to.scopeOf.size === 0) return undefined;
    if (site.role === 'required' && codes.length === 0) return undefined;
    const pairs = provenPairs(targets, comparison.old, site.role);
    const lost = pairs.filter(({ chain }) => !chain.some((element) => matches.has(element)));
    if (lost.length > 0) return this.isNewerEntry(lost[0]!) ? undefined : this.follow(lost, pairs);
    if (codes.includes('ambiguous-field') && pairs.length > 0) return this.narrow(pairs);
    return matches.size === 0 ? this.guess() : undefined;
  }

  /** `.latest` has gone on to a new entry, as it is meant to. */
  private isNewerEntry({ old }: Pairing): boolean {
    const { other } = this.comparison.old;
    const isNew = (element: Element): boolean =>
      signatureOf(element) === signatureOf(old) && other.shareKept(other.leaves.indexesIn(element)) === 0;
    return this.isSingle && !usesPosition(this.selector) && [...this.matches].some(isNew);
  }

  private follow(lost: Pairing[], pairs: Pairing[]): Mend {
    const { old } = this.comparison;
    const rewritings = lost.slice(0, MAX_SAMPLES).map((pair) => this.rewrite(pair));
    const { differences } = rewritings[0]!;
    const sentences = [...new Set(differences.map(({ sentence }) => sentence))];
    const said = sentences.join(' ') || `${quote(this.selector)} no longer matches ${tagText(lost[0]!.now)}.`;
    const kind = differences[0]?.kind ?? 'moved';
    const selectors = this.candidates(pairs, [...new Set(rewritings.map(({ selector }) => selector))]);
    const found = new Set(selectors[0] ? this.to.select(selectors[0]) : []);
    const doubt = this.doubtOn(lost, found);
    const isSure = !doubt && !lost.some((pair) => isBlurred(pair, old));
    return this.mendOf(kind, said + doubt, lost[0]!, isSure ? selectors : []);
  }

  private doubtOn(pairs: Pairing[], found: Set<Element>): string {
    if (this.site.role !== 'value') return '';
    const successors = pairs.map((pair) => successorOf(pair, this.comparison.old, (element) => found.has(element)));
    const successor = successors.find(Boolean);
    return successor ? ` A new ${quote(successor, 40)} stands close by, and may be the value now.` : '';
  }

  /** The selector now matches something more. */
  private narrow(pairs: Pairing[]): Mend | undefined {
    const known = new Set(pairs.flatMap(({ chain }) => chain));
    const extra = [...this.matches].find((element) => !known.has(element));
    if (!extra) return undefined;
    const text = this.comparison.old.other.leaves.page.lineOf(extra);
    const kept = pairs.map((pair) => ({ ...pair, now: pair.chain.find((element) => this.matches.has(element))! }));
    const doubt = this.doubtOn(kept, new Set());
    const message = `${quote(this.selector)} now also matches a new ${tagText(extra)} with ${quote(text, 40)}.`;
    const isSure = !doubt && !kept.some(({ now }) => now.parent === extra.parent);
    return this.mendOf('doubled', message, { old: pairs[0]!.old, now: extra }, isSure ? this.candidates(kept, []) : []);
  }

  /** The content is new as well, so only the markup can tell. */
  private guess(): Mend | undefined {
    const { site, comparison } = this;
    const old = this.targets[0]!;
    const reach = [...this.to.scopeOf.keys()];
    const newcomers = newcomersLike(old, reach, comparison.old, comparison.oldNames);
    const namesakes = reach.filter(
      (now) => /\./.test(signatureOf(old)) && signatureOf(now).endsWith(signatureOf(old).slice(old.name.length)),
    );
    const inPlace = comparison.old.counterpartsOf(old).filter((now) => this.to.scopeOf.has(now));
    const suspects = [...new Set([...inPlace.slice(0, 1), ...namesakes, ...newcomers])];
    const evident = suspects.slice(0, 25 * MAX_SAMPLES).flatMap((now) => {
      const { selector, differences } = this.rewrite({ old, now });
      const isTwin = site.role !== 'value' && tagPathOf(old) === tagPathOf(now) && isBuiltAlike(old, now);
      const isEvident = differences.length > 0 && (isTwin || differences.every((step) => step.isEvident));
      return isEvident ? { now, selector, differences } : [];
    });
    const [first] = evident;
    if (first) {
      const pairs = evident.map(({ now }) => ({ old, now, chain: [now] }));
      const isSure = evident.every(({ selector }) => selector === first.selector) && this.fits(first.selector, pairs);
      const message = first.differences.map(({ sentence }) => sentence).join(' ');
      return this.mendOf(first.differences[0]!.kind, message, pairs[0]!, isSure ? [first.selector] : []);
    }
    const suspect = inPlace[0] ?? newcomers.find((now) => tagPathOf(now) === tagPathOf(old));
    const isFailing = errorsOf(comparison.after.result).some(({ rule }) => isWithin(rule, site.rule));
    const isNeeded = site.role !== 'filter' && !site.node?.field.optional;
    if (!suspect && !(isFailing && isNeeded)) return undefined;
    const { page } = comparison.old.other.leaves;
    const gone = `${quote(this.selector)} matched ${plural(this.targets.length, 'element')} with content that is not on the new page.`;
    const instead = suspect
      ? ` In its place is ${tagText(suspect)} with ${quote(page.lineOf(suspect), 40)}, which may be something else.`
      : '';
    return this.mendOf('gone', gone + instead, { old, now: suspect }, []);
  }

  private rewrite(pair: Pair): ReturnType<typeof rewrite> {
    return rewrite(this.selector, pair, this.from, this.to, this.comparison);
  }

  /** The old selector with the change carried over, and then new ones. */
  private candidates(pairs: Pairing[], rewritten: string[]): string[] {
    const carried = [
      rewritten[0] ?? [],
      rewritten.length > 1 && rewritten.length < 4 ? rewritten.join(', ') : [],
    ].flat();
    const fitting = carried.filter((selector) => this.fits(selector, pairs));
    const scopes = this.site.node?.parent && [...new Set(this.to.scopeOf.values())].map((scope) => scope!);
    const targets = pairs.map(({ now }) => now);
    let tried = 0;
    for (const selector of selectorsFor(this.to.document, targets, { scopes, tolerates: this.toleranceFor(pairs) })) {
      if (fitting.length > 2 || ++tried > MAX_SAMPLES) break;
      if (!usesPosition(selector) && this.fits(selector, pairs)) fitting.push(selector);
    }
    return [...new Set(fitting)];
  }

  /** It finds the counterparts and nothing unlike them, and means nothing else on the old page. */
  private fits(selector: string, pairs: Pairing[]): boolean {
    const found = new Set(this.to.select(selector));
    const isJoined = this.site.role !== 'value' || this.site.node!.field.many;
    const isFound = (element: Element): boolean =>
      found.has(element) || (isJoined === true && this.matches.has(element));
    const known = new Set(pairs.flatMap(({ chain }) => chain.find((element) => found.has(element)) ?? []));
    const tolerates = this.toleranceFor(pairs);
    return (
      pairs.every(({ chain }) => chain.some(isFound)) &&
      [...found].every((element) => known.has(element) || tolerates(element)) &&
      this.from.select(selector).every((element) => this.oldMatches.has(element))
    );
  }

  /** What else a selector may match: what the old one matched without reading it, and new entries like the known ones. */
  private toleranceFor(pairs: Pairing[]): (element: Element) => boolean {
    const { other } = this.comparison.old;
    const paths = new Set(pairs.map(({ now }) => tagPathOf(now)));
    const known = new Set(pairs.map(({ now }) => now));
    const isPlural = !this.isSingle || this.site.node!.field.pick !== undefined;
    const isAlone = this.site.role === 'region' && this.oldMatches.size === 1;
    return (element) => {
      if (ancestorsOf(element).some((outer) => known.has(outer)) && this.site.role === 'filter') return true;
      const origin = other.shareKept(other.leaves.indexesIn(element)) >= 0.5 ? other.counterpartsOf(element) : [];
      if (origin.length > 0) return origin.some((old) => this.oldMatches.has(old));
      return isPlural && !isAlone && (paths.has(tagPathOf(element)) || this.site.role === 'required');
    };
  }

  private mendOf(kind: ChangeKind, message: string, { old, now }: Partial<Pair>, selectors: string[]): Mend {
    const change = { rule: this.site.rule, kind, message, range: now && startTagOf(now), oldRange: startTagOf(old!) };
    return { change, options: selectors.flatMap((selector) => this.waysToUse(selector)) };
  }

  /** In place of the old selector if it does that one's work too, or else beside it. */
  private waysToUse(selector: string): Step[] {
    const { path, role, selectors, node } = this.site;
    const isGeneral = this.from.select(selector).length === this.oldMatches.size && selectors.length === 1;
    const listPath = typeof path.at(-1) === 'number' ? path.slice(0, -1) : path;
    const selectPath = node?.isShort ? [...path, 'select'] : path;
    const beside: Step =
      role === 'filter'
        ? (source) => appendValue(source, listPath, selector)
        : role === 'value' && !(node!.field.many && this.matches.size > 0)
          ? setting(selectPath, [selector, ...selectors])
          : setting(path, `${this.selector}, ${selector}`);
    return isGeneral ? [setting(path, selector), beside] : [beside];
  }
}
