// Builds the report for a failing job: its errors, and a repair based on the failed page that the job kept.
import { attempt, UserError } from '../../core/errors';
import { readBaseline } from '../../job/baseline/file';
import { keptRunErrors } from '../../project/kept-page';
import { contractOfPage } from '../../project/replay';
import { explainReport } from '../commands/reports';
import type { ParamsOf, Report, ReportItem, ResultOf } from '../protocol';
import { keyOfUri, uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { keptPageState } from './pin';
import { StateFolder } from './state';

type Params = ParamsOf<'htmlContract/explainJob'>;

const LOSS_ADVICE =
  'If the difference from the baseline is real, accept it. The next run still announces every change.';

export function explainJob(workspace: Workspace, params: Params): ResultOf<'htmlContract/explainJob'> {
  const { status, errors, kept, canAccept } = params.failure;
  const items = errors.map(({ message, page, location }): ReportItem => ({
    tone: 'bad',
    title: message,
    detail: page,
    location,
  }));
  const errorSection = { heading: 'What the run found', items };
  const root = workspace.contracts.at(params.id.contract).file;
  const pageContract = kept !== undefined && root ? contractOfPage(root, keyOfUri(kept)) : undefined;
  const page = pageContract && { uri: kept!, contract: uriOf(pageContract.path) };
  const baseReport = { title: 'Failure', sections: [errorSection], page, canPin: false };
  // An error page or a bot check says nothing about the contract's rules.
  if (status !== 'contract-failed')
    return { ...baseReport, summary: `The status is ${status}, so there is no page to repair the contract by.` };
  if (!page)
    return {
      ...baseReport,
      summary: canAccept ? LOSS_ADVICE : 'The page that failed is not here. Check again to get it.',
    };

  const repair = repairReportOf(workspace, params);
  const hasFix = repair.sections.some((section) => section.items.some(({ fix }) => fix));
  if (hasFix || keptPageState(workspace, page)?.error !== undefined) {
    const summary = canAccept ? `${repair.summary} ${LOSS_ADVICE}` : repair.summary;
    return { ...baseReport, ...repair, summary, sections: [{ ...errorSection, isFolded: hasFix }, ...repair.sections] };
  }
  // Some errors, such as a loss against the baseline, cannot be reproduced from the kept page alone. They still apply
  // until the contract is edited.
  if (keptRunErrors(keyOfUri(page.uri), pageContract.contract).length > 0)
    return {
      ...baseReport,
      summary: canAccept ? LOSS_ADVICE : 'The kept page passes by itself. What fails is the run over all the pages.',
    };
  const summary = 'The kept page passes now. Pin it as a fixture, and check the job again.';
  return { ...baseReport, summary, sections: [{ ...errorSection, isFolded: true }], canPin: true };
}

/**
 * Computes the repair in the same way as the job does, from the kept page, the fixtures and the baseline. The repair
 * stored in the state folder is not used, because its edits apply only to the contract's text at the time of the run.
 */
function repairReportOf(workspace: Workspace, { id, failure }: Params): Omit<Report, 'title'> {
  const { baseline } = new StateFolder(id).filesOf(id);
  const fields = attempt(() => readBaseline(baseline))?.fields;
  try {
    return explainReport(workspace, { uri: failure.kept!, contract: id.contract, baseline: fields });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { summary: `No repair. ${error.message}`, sections: [] };
  }
}
