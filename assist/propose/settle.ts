// Resolves the doubts that remain after a change to the contract, so that the changed contract passes on its pages.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import type { Finding } from '../../core/result';
import { type Change, type Remedy, Trial, type TrialAnalysis, type TrialContext } from '../edits/trial';
import type { CheckedPage } from '../pages';
import { allowances, doubtRemedies } from './doubt-remedies';

export interface Settled {
  /** The original changes, followed by the changes that resolve the doubts. */
  changes: Change[];
  trial?: Trial;
  /** For each doubt, its message and what was added to the contract to resolve it. */
  notes: string[];
}

interface Judgement {
  /** Returns true if a page still has the wanted values after a remedy. `before` is the analysis without the remedy. */
  accepts: (after: TrialAnalysis, before: TrialAnalysis, page: CheckedPage) => boolean;
  /** Returns true for a doubt that should be left unresolved. */
  isLeft?: (doubt: Finding) => boolean;
}

/** Each round settles one doubt of one rule. */
const MAX_ROUNDS = 40;

/** Resolves each doubt with a key on its field that `judgement` accepts. Uses `allow` only if there is no such key. */
export function settleDoubts(
  context: TrialContext,
  changes: readonly Change[],
  pages: readonly CheckedPage[],
  judgement: Judgement,
): Settled {
  let settled: Settled = { changes: [...changes], trial: Trial.of(context, changes), notes: [] };
  if (!settled.trial && changes.length > 0) return settled;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = settleFirst(context, settled, pages, judgement);
    if (!next) break;
    settled = next;
  }
  return settled;
}

/**
 * Resolves new doubts without changing the values that the user pointed at. Doubts that the page already had remain.
 */
export function settleKeepingValues(context: TrialContext, changes: readonly Change[]): Settled {
  const valuesOf = ({ trace = [] }: TrialAnalysis): unknown => fieldsOf(trace);
  const known = new Set(context.page.analysis.findings.flatMap((found) => (found.rule ? keyOf(found) : [])));
  return settleDoubts(context, changes, [context.page], {
    accepts: (after, before) => isDeepStrictEqual(valuesOf(after), valuesOf(before)),
    isLeft: (doubt) => known.has(keyOf(doubt)),
  });
}

function keyOf({ code, rule }: Finding): string {
  return `${code} ${rule}`;
}

function settleFirst(
  context: TrialContext,
  { changes, trial, notes }: Settled,
  pages: readonly CheckedPage[],
  { accepts, isLeft }: Judgement,
): Settled | undefined {
  const analysisOf = (page: CheckedPage): TrialAnalysis => trial?.on(page) ?? page.analysis;
  const isOpen = (found: Finding): boolean => isDoubt(found) && !isLeft?.(found);
  const page = pages.find((each) => analysisOf(each).findings.some(isOpen));
  if (!page) return undefined;
  const { findings, page: text, trace } = analysisOf(page);
  const doubt = findings.find(isOpen)!;
  const contract = trial?.contract ?? context.contract;
  const current = { contract, page: { ...page, analysis: { ...page.analysis, page: text, trace } }, fixtures: [] };
  const bringsError = (tried: Trial, each: CheckedPage): boolean => {
    const known = new Set(analysisOf(each).findings.map(keyOf));
    return tried.on(each).findings.some((found) => found.severity === 'error' && !known.has(keyOf(found)));
  };
  const keys: Remedy[] = text ? doubtRemedies(current, text, doubt) : [];
  for (const remedy of [...keys, ...allowances(contract.config, doubt)]) {
    const all = [...changes, ...remedy.changes];
    const tried = Trial.of(context, all);
    // Changing the `text` rules would affect every other field, so that is left to the user.
    if (!tried || !isDeepStrictEqual(tried.contract.config.text, contract.config.text)) continue;
    if (!tried.removes(doubt, page) || remedy.isRight?.(tried.on(page)) === false) continue;
    const isWanted = (each: CheckedPage): boolean =>
      !bringsError(tried, each) && accepts(tried.on(each), analysisOf(each), each);
    if (!keys.includes(remedy) || pages.every(isWanted))
      return { changes: all, trial: tried, notes: [...notes, `${doubt.message} Written: ${remedy.title}.`] };
  }
  return undefined;
}
