// Resolves the doubts that remain after a change to the contract, so that the changed contract passes on its pages.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import type { Finding } from '../../core/result';
import { type Change, type Remedy, Trial, type TrialAnalysis, type TrialContext } from '../edits/trial';
import type { CheckedPage } from '../pages';
import { allowRemedies, doubtRemedies } from './doubt-remedies';

export interface SettledChanges {
  /** The original changes, followed by the changes that resolve the doubts. */
  changes: Change[];
  trial?: Trial;
  /** For each doubt, its message and what was added to the contract to resolve it. */
  notes: string[];
}

interface SettlePolicy {
  /** Returns true if a page still has the wanted values after a remedy. `before` is the analysis without the remedy. */
  accepts: (after: TrialAnalysis, before: TrialAnalysis, page: CheckedPage) => boolean;
  /** Returns true for a doubt that should be left unresolved. */
  shouldSkip?: (doubt: Finding) => boolean;
}

/** Each round settles one doubt of one rule. */
const MAX_ROUNDS = 40;

/** Resolves each doubt with a key on its field that `policy` accepts. Uses `allow` only if there is no such key. */
export function settleDoubts(
  context: TrialContext,
  changes: readonly Change[],
  pages: readonly CheckedPage[],
  policy: SettlePolicy,
): SettledChanges {
  let settled: SettledChanges = { changes: [...changes], trial: Trial.of(context, changes), notes: [] };
  if (!settled.trial && changes.length > 0) return settled;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = settleFirst(context, settled, pages, policy);
    if (!next) break;
    settled = next;
  }
  return settled;
}

/**
 * Resolves new doubts without changing the values that the user pointed at. Doubts that the page already had remain.
 */
export function settleKeepingValues(context: TrialContext, changes: readonly Change[]): SettledChanges {
  const valuesOf = ({ trace = [] }: TrialAnalysis): unknown => fieldsOf(trace);
  const known = new Set(context.page.analysis.findings.flatMap((found) => (found.rule ? keyOf(found) : [])));
  return settleDoubts(context, changes, [context.page], {
    accepts: (after, before) => isDeepStrictEqual(valuesOf(after), valuesOf(before)),
    shouldSkip: (doubt) => known.has(keyOf(doubt)),
  });
}

function keyOf({ code, rule }: Finding): string {
  return `${code} ${rule}`;
}

function settleFirst(
  context: TrialContext,
  { changes, trial, notes }: SettledChanges,
  pages: readonly CheckedPage[],
  { accepts, shouldSkip }: SettlePolicy,
): SettledChanges | undefined {
  const analysisOf = (page: CheckedPage): TrialAnalysis => trial?.analysisOf(page) ?? page.analysis;
  const isOpen = (found: Finding): boolean => isDoubt(found) && !shouldSkip?.(found);
  const page = pages.find((each) => analysisOf(each).findings.some(isOpen));
  if (!page) return undefined;
  const { findings, page: text, trace } = analysisOf(page);
  const doubt = findings.find(isOpen)!;
  const contract = trial?.contract ?? context.contract;
  const current = { contract, page: { ...page, analysis: { ...page.analysis, page: text, trace } }, fixtures: [] };
  const causesNewError = (remedyTrial: Trial, each: CheckedPage): boolean => {
    const known = new Set(analysisOf(each).findings.map(keyOf));
    return remedyTrial
      .analysisOf(each)
      .findings.some((found) => found.severity === 'error' && !known.has(keyOf(found)));
  };
  const keyRemedies: Remedy[] = text ? doubtRemedies(current, text, doubt) : [];
  for (const remedy of [...keyRemedies, ...allowRemedies(contract.config, doubt)]) {
    const all = [...changes, ...remedy.changes];
    const remedyTrial = Trial.of(context, all);
    // Changing the `text` rules would affect every other field, so that is left to the user.
    if (!remedyTrial || !isDeepStrictEqual(remedyTrial.contract.config.text, contract.config.text)) continue;
    if (!remedyTrial.removesFinding(doubt, page) || remedy.verify?.(remedyTrial.analysisOf(page)) === false) continue;
    const isWanted = (each: CheckedPage): boolean =>
      !causesNewError(remedyTrial, each) && accepts(remedyTrial.analysisOf(each), analysisOf(each), each);
    if (!keyRemedies.includes(remedy) || pages.every(isWanted))
      return { changes: all, trial: remedyTrial, notes: [...notes, `${doubt.message} Written: ${remedy.title}.`] };
  }
  return undefined;
}
