// Goes through a contract rule by rule, and follows each change of the page as far as it can.
import type { Analysis } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import { allFields, parentOfField } from '../../core/contract/plan';
import { type Change as Step, Trial } from '../edits/trial';
import { errorsOf } from '../../core/result';
import { namesOf } from '../elements';
import { analysePage, type OnProgress, type Page } from '../pages';
import { alignPages } from './alignment';
import type { Change, Comparison, Mend } from './change';
import { mendColumn } from './mend-column';
import { mendLostText } from './mend-lost-text';
import { mendSelector } from './mend-selector';
import { mendWording } from './mend-wording';
import { type Site, sitesOf } from './sites';

/** Not yet a repair: it may rest on guesses, and has not been verified. */
export interface Draft {
  contract: Contract;
  edits: Edit[];
  /** The new page under `contract`. */
  after: Analysis;
  changes: Change[];
  isSure: boolean;
}

/** Stretches of text that have moved, each of which costs a check. */
const MAX_MOVES = 4;

/** `before` and `first` are the passing page and the new one. `allows` chooses among the ways to follow a change. */
export function draftRepair(
  contract: Contract,
  page: Page,
  [before, first]: [Analysis, Analysis],
  allows: (revised: Contract) => boolean,
  onProgress?: OnProgress,
): Draft {
  const { config } = contract;
  const draft: Draft & Comparison = {
    contract,
    edits: [],
    before,
    after: first,
    changes: [],
    isSure: true,
    old: alignPages(before.page!, first.page!, config),
    oldNames: new Set(before.page!.document.elements.flatMap(namesOf)),
  };
  const bench = { contract, page: { ...page, analysis: first }, goodFixtures: [] };
  const steps: Step[] = [];
  // A guess is followed too, so that the rules which depend on it can still be explained.
  const follow = (mend: Mend | undefined): boolean => {
    if (!mend) return false;
    draft.changes.push(mend.change);
    draft.isSure &&= mend.isSure;
    for (const step of mend.options) {
      const trial = Trial.of(bench, [...steps, step]);
      if (!trial || !allows(trial.contract)) continue;
      steps.push(step);
      Object.assign(draft, { contract: trial.contract, edits: trial.edits, after: analysePage(page, trial.contract) });
      return true;
    }
    return (draft.isSure = false);
  };

  const sites = sitesOf(config);
  const isInCell = ({ field }: Site): boolean => field?.columns[0] !== undefined;
  const columns = allFields(config.fields).filter((field) => field.columns.length > 0);
  const tasks = [
    ...sites.filter((site) => !isInCell(site)).map((site) => () => follow(mendSelector(site, draft))),
    ...columns.map((field) => () => follow(mendColumn(field, parentOfField(config.fields, field)!, draft))),
    ...sites.filter(isInCell).map((site) => () => follow(mendSelector(site, draft))),
    () => {
      for (let moves = 0; moves < MAX_MOVES && follow(mendLostText(draft));) moves++;
    },
    ...config.require.map((requirement, index) => () => {
      const code = errorsOf(draft.after.result).find(({ rule }) => rule === `require[${index}]`)?.code;
      if (code === 'missing-heading' || code === 'missing-text') follow(mendWording(requirement, index, draft));
    }),
  ];
  tasks.forEach((task, index) => {
    task();
    onProgress?.(index + 1, tasks.length);
  });
  return draft;
}
