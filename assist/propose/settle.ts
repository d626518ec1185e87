// Settles the doubts that a change to the contract leaves on its pages, so that the contract passes on them.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import type { Finding } from '../../core/result';
import { type Change, type Remedy, Trial, type TrialAnalysis, type TrialContext } from '../edits/trial';
import type { CheckedPage } from '../pages';
import { allowances, doubtRemedies } from './doubt-remedies';

export interface Settled {
  /** Those that were given, and then the remedies'. */
  changes: Change[];
  trial?: Trial;
  /** For each doubt, a sentence on what was doubted and what was written. */
  notes: string[];
}

interface Judgement {
  /** Whether a remedy leaves a page with the values that are wanted. `before` is the page without it. */
  accepts: (after: TrialAnalysis, before: TrialAnalysis, page: CheckedPage) => boolean;
  /** Whether a doubt stays as it is. */
  isLeft?: (doubt: Finding) => boolean;
}

/** Each round settles one doubt of one rule. */
const MAX_ROUNDS = 40;

/** Writes the field's key that settles each doubt and that `accepts`, and `allow` only if there is none. */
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

/** For values that the user has pointed at. A doubt that the page had before is not theirs to settle. */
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
    // The rules of the text reach every other field, so they are left to the user.
    if (!tried || !isDeepStrictEqual(tried.contract.config.text, contract.config.text)) continue;
    if (!tried.removes(doubt, page) || remedy.isRight?.(tried.on(page)) === false) continue;
    const isWanted = (each: CheckedPage): boolean =>
      !bringsError(tried, each) && accepts(tried.on(each), analysisOf(each), each);
    if (!keys.includes(remedy) || pages.every(isWanted))
      return { changes: all, trial: tried, notes: [...notes, `${doubt.message} Written: ${remedy.title}.`] };
  }
  return undefined;
}
