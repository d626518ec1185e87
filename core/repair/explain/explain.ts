import type { Analysis } from '../../analyse';
import type { Contract } from '../../contract/contract';
import { allFields } from '../../contract/field-tree';
import { type Change as Step, Trial } from '../../propose/trial';
import { errorsOf, type Finding, passes, type Status } from '../../result';
import { UserError } from '../../user-error';
import { plural, quote } from '../../wording';
import { namesOf } from '../elements';
import { allTraces, analysePage, type Fixture, type OnProgress, type Page, type Repair } from '../pages';
import { firstErrorsOf } from '../shrink/same-way';
import { alignPages } from './alignment';
import type { Change, Comparison, Mend } from './change';
import { isSameBreakage, upsetBy } from './expectations';
import { mendColumn } from './mend-column';
import { mendSelector } from './mend-selector';
import { mendLostText, mendWording } from './mend-text';
import { isWithin, sitesOf } from './sites';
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

/** Stretches of text that have moved, each of which costs a check. */
const MAX_MOVES = 4;

/** Compares a page with the closest of the `good` ones. A repair is checked against all of those and the `fixtures`. */
export function explain(
  contract: Contract,
  page: Page,
  good: readonly Page[],
  fixtures: readonly Fixture[],
  onProgress?: OnProgress,
): Explanation {
  const first = analysePage(page, contract);
  const { name, analysis: before } = closest(contract, good, first);
  const { status } = first.result;
  const explanation = { status, comparedWith: name };
  if (!first.page || status === 'error-page') {
    const changes = firstErrorsOf(first.result).map((finding) => unexplained(finding, before));
    return {
      ...explanation,
      changes,
      whyNoRepair: 'This is not the page in a new design, so the contract is right to fail.',
    };
  }

  const oldNames = new Set(before.page!.document.elements.flatMap(namesOf));
  const comparison: Comparison = {
    contract,
    before,
    after: first,
    old: alignPages(before.page!, first.page, contract.config),
    oldNames,
  };
  const bench = { contract, page: { ...page, analysis: first }, goodFixtures: [] };
  const steps: Step[] = [];
  const changes: Change[] = [];
  const passing = fixtures.filter((fixture) => passes(analysePage(fixture, contract).result.status));
  const keepsGood = (revised: Contract): boolean =>
    upsetBy(
      revised,
      passing.filter(({ input }) => !isPage(input)),
    ).length === 0;
  const isPage = (input: Page['input']): boolean => Buffer.from(input).equals(Buffer.from(page.input));
  let isSure = true;
  const follow = (mend: Mend | undefined): boolean => {
    if (!mend) return false;
    changes.push(mend.change);
    for (const step of mend.options) {
      const trial = Trial.of(bench, [...steps, step]);
      if (!trial || !keepsGood(trial.contract)) continue;
      steps.push(step);
      Object.assign(comparison, { contract: trial.contract, after: analysePage(page, trial.contract) });
      return true;
    }
    return (isSure = false);
  };

  const sites = sitesOf(contract.config);
  const columns = allFields(contract.config.fields).filter(({ field }) => field.column !== undefined);
  const tasks = [
    ...sites
      .filter(({ node }) => node?.field.column === undefined)
      .map((site) => () => follow(mendSelector(site, comparison))),
    ...columns.map((node) => () => follow(mendColumn(node, comparison))),
    ...sites
      .filter(({ node }) => node?.field.column !== undefined)
      .map((site) => () => follow(mendSelector(site, comparison))),
    () => {
      for (let moves = 0; moves < MAX_MOVES && follow(mendLostText(comparison));) moves++;
    },
    ...contract.config.require.map((requirement, index) => () => {
      const codes = errorsOf(comparison.after.result).flatMap(({ code, rule }) =>
        rule === `require[${index}]` ? code : [],
      );
      if (/^missing-(?:heading|text)$/.test(codes.join())) follow(mendWording(requirement, index, comparison));
    }),
  ];
  tasks.forEach((task, index) => {
    task();
    onProgress?.(index + 1, tasks.length);
  });
  for (const finding of firstErrorsOf(comparison.after.result)) {
    if (!changes.some(({ rule }) => rule === finding.rule)) changes.push(unexplained(finding, before));
  }
  if (changes.length === 0) return { ...explanation, changes };

  const refusal = (whyNoRepair: string): Explanation => ({ ...explanation, changes, whyNoRepair });
  if (!isSure || !passes(comparison.after.result.status)) {
    return refusal('No change to the contract was found that is certain to give the same values as before.');
  }
  const doubt = doubtAbout(before, comparison.after, contract.config);
  if (doubt) return refusal(`Following the change would not be safe. ${doubt}`);
  const upset = upsetBy(comparison.contract, fixtures);
  const resultsOf = (fixture: Fixture): Parameters<typeof isSameBreakage>[0] => [
    analysePage(fixture, contract).result,
    analysePage(fixture, comparison.contract).result,
  ];
  const broken = upset.find((fixture) => !isSameBreakage(resultsOf(fixture), [first.result, comparison.after.result]));
  if (broken) return refusal(`Following the change would break the expectation of ${broken.name}.`);
  const rules = [...new Set(changes.map(({ rule }) => rule))];
  const title = `Repair ${rules.length > 2 ? plural(rules.length, 'rule') : rules.join(' and ')}`;
  const repair = { title, edits: Trial.of(bench, steps)!.edits, updates: upset.map((fixture) => fixture.name) };
  return { ...explanation, changes, repair };
}

/** The passing page that shares the most lines with the new one. One with records says more than an empty one. */
function closest(
  contract: Contract,
  pages: readonly Page[],
  { page, result }: Analysis,
): { name: string; analysis: Analysis } {
  const lines = new Set(page?.whole().text.split('\n'));
  const all = pages.map((other) => ({ name: other.name, analysis: analysePage(other, contract) }));
  const scoreOf = ({ analysis }: (typeof all)[number]): number =>
    analysis.page!.text.split('\n').filter((line) => lines.has(line)).length +
    (analysis.result.status === 'ok' ? 0.5 : 0) -
    (analysis.result.meta.sha256 === result.meta.sha256 ? Infinity : 0);
  const [best] = all
    .filter(({ analysis }) => passes(analysis.result.status))
    .toSorted((a, b) => scoreOf(b) - scoreOf(a));
  if (best) return best;
  const failure = all.length === 1 && errorsOf(all[0]!.analysis.result)[0]!;
  throw new UserError(
    failure
      ? `Expected ${all[0]!.name} to pass the contract, but it fails too. ${failure.message}`
      : 'There is no passing fixture to compare with. Add a page on which the contract holds.',
  );
}

/** The finding itself, and what a field read before. */
function unexplained({ rule, message, range }: Finding, before: Analysis): Change {
  const trace = allTraces(before.trace).find(
    (other) => other.kind === 'value' && isWithin(rule, other.rule) && other.items[0],
  );
  const item = trace?.kind === 'value' ? trace.items[0] : undefined;
  const earlier = item ? ` Before, it read ${quote(item.text, 40)}.` : '';
  return { rule, kind: 'other', message: message + earlier, range, oldRange: item?.range };
}
