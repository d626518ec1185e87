// The report of a job's failure: its errors, and the repair for its kept page.
import { attempt, UserError } from '../../core/errors';
import { readBaseline } from '../../job/baseline/file';
import { keptRunErrors } from '../../project/kept-page';
import { contractOfPage } from '../../project/replay';
import { explainReport } from '../commands/reports';
import type { ParamsOf, ReportItem, ResultOf } from '../protocol';
import { keyOfUri, uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { keptPageState } from './pin';
import { StateFolder } from './state';

/**
 * The repair is found as the job finds it, from the kept page, the fixtures and the baseline. The one in the state folder is
 * not used, as its edits fit only the contract's text at the time of the run.
 */
export function explainJob(
  workspace: Workspace,
  { id, failure }: ParamsOf<'htmlContract/explainJob'>,
): ResultOf<'htmlContract/explainJob'> {
  const { errors, kept, canAccept } = failure;
  const items = errors.map(({ message, page, location }): ReportItem => ({
    tone: 'bad',
    title: message,
    detail: page,
    location,
  }));
  const found = { heading: 'What the run found', items };
  const plain = { title: 'Failure', sections: [found], canPin: false };
  const lossAdvice = canAccept
    ? 'The page differs from the baseline. If that is real, accept it: no change is lost.'
    : '';
  const root = workspace.contracts.at(id.contract).file;
  if (!kept || !root)
    return { ...plain, summary: lossAdvice || 'No page of this failure is here. Check again to get one.' };

  const page = { uri: kept, contract: uriOf(contractOfPage(root, keyOfUri(kept)).path) };
  const { baseline } = new StateFolder(id).filesOf(id);
  const holds = keptPageState(workspace, page)?.error === undefined;
  try {
    const fields = attempt(() => readBaseline(baseline))?.fields;
    const report = explainReport(workspace, { uri: kept, contract: id.contract, baseline: fields });
    const hasFix = report.sections.some((section) => section.items.some(({ fix }) => fix));
    if (hasFix || !holds)
      return {
        ...report,
        summary: `${report.summary} ${lossAdvice}`.trim(),
        sections: [{ ...found, isFolded: hasFix }, ...report.sections],
        canPin: false,
      };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!holds) return { ...plain, page, summary: `No repair. ${error.message}` };
  }
  // Until the contract is edited, the errors that the page alone cannot show still stand.
  const canPin =
    !canAccept && keptRunErrors(keyOfUri(kept), contractOfPage(root, keyOfUri(kept)).contract).length === 0;
  const summary = canPin
    ? 'The kept page passes now. Pin it as a fixture, and check the job again.'
    : lossAdvice || 'The kept page passes by itself, so the cause is in the download or in the run over all pages.';
  return { ...plain, page, summary, sections: [{ ...found, isFolded: canPin }], canPin };
}
