// One selector on both pages, and the selectors that could take over from it.
import { appendValue } from '../../core/contract/edit';
import { ancestorsOf, type Element, rangeOf, startTagOf } from '../../core/parse/tree';
import { selectorsFor, usesPosition } from '../infer/selector';
import { type Change as Step, setting } from '../edits/trial';
import type { ChangeKind, Comparison, Mend } from './change';
import { tagPathOf } from './likeness';
import type { Pair, Pairing } from './pairing';
import { givesMany, overlapping, rangesOf, Reach, type Site } from './sites';

const MAX_TRIED = 20;
const MAX_CANDIDATES = 3;

export class Tracking {
  readonly selector: string;
  readonly from: Reach;
  readonly to: Reach;
  readonly oldMatches: Set<Element>;
  readonly matches: Set<Element>;
  /** The old matches that the result came from. */
  readonly targets: Element[];
  /** It gives one value for the whole page. */
  readonly isSingle: boolean;

  constructor(
    readonly site: Site,
    readonly comparison: Comparison,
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
    this.isSingle = site.role === 'value' && site.field?.kind === 'value' && !site.field.parent && !site.field.many;
  }

  /** The old selector with the change carried over, and then new ones. */
  candidates(pairs: Pairing[], rewritten: string[]): string[] {
    const joined = rewritten.length > 1 && rewritten.length < 4 ? [rewritten.join(', ')] : [];
    const fitting = [...rewritten.slice(0, 1), ...joined].filter((selector) => this.fits(selector, pairs));
    const scopes = this.site.field?.parent ? [...new Set(this.to.scopeOf.values())].map((scope) => scope!) : undefined;
    const targets = pairs.map(({ now }) => now);
    let tried = 0;
    for (const selector of selectorsFor(this.to.document, targets, { scopes, tolerates: this.toleranceFor(pairs) })) {
      if (fitting.length >= MAX_CANDIDATES || ++tried > MAX_TRIED) break;
      if (!usesPosition(selector) && this.fits(selector, pairs)) fitting.push(selector);
    }
    return [...new Set(fitting)];
  }

  /** It finds the counterparts and nothing unlike them, and means nothing else on the old page. */
  fits(selector: string, pairs: Pairing[]): boolean {
    const found = new Set(this.to.select(selector));
    const isJoined = this.site.role !== 'value' || givesMany(this.site);
    const isFound = (element: Element): boolean => found.has(element) || (isJoined && this.matches.has(element));
    const known = new Set(pairs.flatMap(({ chain }) => chain.find((element) => found.has(element)) ?? []));
    const tolerates = this.toleranceFor(pairs);
    return (
      pairs.every(({ chain }) => chain.some(isFound)) &&
      [...found].every((element) => known.has(element) || tolerates(element)) &&
      this.from.select(selector).every((element) => this.oldMatches.has(element))
    );
  }

  mendOf(kind: ChangeKind, message: string, { old, now }: Partial<Pair>, selectors: string[]): Omit<Mend, 'isSure'> {
    const change = {
      rule: this.site.rule,
      kind,
      message,
      range: now && startTagOf(now),
      oldRange: old && startTagOf(old),
    };
    return { change, options: selectors.flatMap((selector) => this.waysToUse(selector)) };
  }

  /** In place of the old selector if it does that one's work too, or else beside it. */
  private waysToUse(selector: string): Step[] {
    const { path, role, selectors, field } = this.site;
    const isGeneral = this.from.select(selector).length === this.oldMatches.size && selectors.length === 1;
    const listPath = typeof path.at(-1) === 'number' ? path.slice(0, -1) : path;
    // The new one goes first, so that the job is not warned on every run.
    const beside: Step =
      role === 'filter'
        ? (source) => appendValue(source, listPath, selector)
        : role === 'value' && !(givesMany(this.site) && this.matches.size > 0)
          ? setting([...field!.path, 'select'], [selector, ...selectors])
          : setting(path, `${this.selector}, ${selector}`);
    return isGeneral ? [setting(path, selector), beside] : [beside];
  }

  /** What else a selector may match: what the old one matched too, and new entries like the known ones. */
  private toleranceFor(pairs: Pairing[]): (element: Element) => boolean {
    const { role, field } = this.site;
    const { other } = this.comparison.old;
    const paths = new Set(pairs.map(({ now }) => tagPathOf(now)));
    const known = new Set(pairs.map(({ now }) => now));
    const isAlone =
      (this.isSingle && field?.kind === 'value' && !field.pick) || (role === 'region' && this.oldMatches.size === 1);
    return (element) => {
      if (role === 'filter' && ancestorsOf(element).some((outer) => known.has(outer))) return true;
      const origin = other.shareOf(element) >= 0.5 ? other.counterpartsOf(element) : [];
      if (origin[0]) return this.oldMatches.has(origin[0]);
      return !isAlone && (role === 'required' || paths.has(tagPathOf(element)));
    };
  }
}
