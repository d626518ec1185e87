import type { Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { errorsOf, type Finding, passes, type Status } from '../../core/result';
import { UserError } from '../../core/user-error';
import { plural, quote } from '../../core/wording';
import {
  allTraces,
  analysePage,
  firstErrorsOf,
  type Fixture,
  type OnProgress,
  type Page,
  type Repair,
  upsetBy,
} from '../pages';
import type { Change } from './change';
import { type Draft, draftRepair } from './draft';
import { isSameBreakage } from './same-breakage';
import { isWithin } from './sites';
import { doubtAbout } from './verify';

export interface Explanation {
  /** Of the new page. */
  status: Status;
  /** The passing page that it was compared with, which each `oldRange` is in. */
  comparedWith: string;
  changes: Change[];
  repair?: Repair;
  /** Why there is no repair. Absent if the page needs none. */
  whyNoRepair?: string;
}

/** Compares a page with the closest of the `good` ones. A repair is checked against all the `fixtures`. */
export function explain(
  contract: Contract,
  page: Page,
  good: readonly Page[],
  fixtures: readonly Fixture[],
  onProgress?: OnProgress,
): { explanation: Explanation; draft?: Draft } {
  const first = analysePage(page, contract);
  const { name, analysis: before } = closest(contract, good, first);
  const { status, meta } = first.result;
  const isOtherPassing = (fixture: Fixture): boolean => {
    const { result } = analysePage(fixture, contract);
    return passes(result.status) && result.meta.sha256 !== meta.sha256;
  };
  const passing = fixtures.filter(isOtherPassing);
  const allows = (revised: Contract): boolean => upsetBy(revised, passing).length === 0;
  const isThePage = first.page !== undefined && status !== 'error-page';
  const draft = isThePage ? draftRepair(contract, page, [before, first], allows, onProgress) : undefined;
  const changes = [...(draft?.changes ?? [])];
  for (const finding of firstErrorsOf((draft?.after ?? first).result)) {
    if (!changes.some(({ rule }) => rule === finding.rule)) changes.push(unexplained(finding, before));
  }
  const conclusion = !draft
    ? { whyNoRepair: 'The page has not been redesigned, so the contract is right to fail.' }
    : changes.length > 0 && conclude(contract, draft, [before, first], fixtures);
  return { explanation: { status, comparedWith: name, changes, ...conclusion }, draft };
}

function conclude(
  contract: Contract,
  draft: Draft,
  [before, first]: [Analysis, Analysis],
  fixtures: readonly Fixture[],
): Pick<Explanation, 'repair' | 'whyNoRepair'> {
  if (!draft.isSure || !passes(draft.after.result.status)) {
    return { whyNoRepair: 'No change to the contract was found that is certain to give the same values as before.' };
  }
  const doubt = doubtAbout(before, draft.after, contract.config);
  if (doubt) return { whyNoRepair: `Following the change would not be safe. ${doubt}` };
  const upset = upsetBy(draft.contract, fixtures);
  const broken = upset.find((fixture) => {
    const [was, is] = [contract, draft.contract].map((one) => analysePage(fixture, one).result);
    return !isSameBreakage([was!, is!], [first.result, draft.after.result]);
  });
  if (broken) return { whyNoRepair: `Following the change would break the expectation of ${broken.name}.` };
  const rules = [...new Set(draft.changes.map(({ rule }) => rule))];
  const title = `Repair ${rules.length > 2 ? plural(rules.length, 'rule') : rules.join(' and ')}`;
  return {
    repair: {
      title,
      edits: draft.edits,
      updates: upset.filter(({ isRecorded }) => isRecorded).map(({ name }) => name),
    },
  };
}

/** Of the passing pages that are as empty or full as the new one, that which shares the most lines with it. */
function closest(
  contract: Contract,
  pages: readonly Page[],
  { page, result, trace }: Analysis,
): { name: string; analysis: Analysis } {
  const lines = new Set(page?.whole().text.split('\n'));
  const status = trace?.some(({ state }) => state === 'empty') ? 'empty' : 'ok';
  const all = pages.map((other) => ({ name: other.name, analysis: analysePage(other, contract) }));
  const [best] = all
    .filter(({ analysis }) => passes(analysis.result.status))
    .map(({ name, analysis }) => ({
      name,
      analysis,
      rank: 2 * Number(analysis.result.meta.sha256 !== result.meta.sha256) + Number(analysis.result.status === status),
      shared: analysis.page!.text.split('\n').filter((line) => lines.has(line)).length,
    }))
    .toSorted((a, b) => b.rank - a.rank || b.shared - a.shared);
  if (best) return best;
  const failure = all.length === 1 && errorsOf(all[0]!.analysis.result)[0]!;
  throw new UserError(
    failure
      ? `Expected ${all[0]!.name} to pass the contract, but it fails. ${failure.message}`
      : 'There is no passing fixture to compare with. Add a page on which the contract holds.',
  );
}

/** The finding itself, and what a field read before. */
function unexplained({ rule, message, range }: Finding, before: Analysis): Change {
  const [item] = allTraces(before.trace).flatMap((trace) =>
    trace.kind === 'value' && isWithin(rule, trace.rule) ? trace.items : [],
  );
  const earlier = item ? ` On the passing page, its first value is ${quote(item.text, 40)}.` : '';
  return { rule, kind: 'other', message: message + earlier, range, oldRange: item?.range };
}
