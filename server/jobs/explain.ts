import { explainPage } from '../../project/repair';
import type { ParamsOf, Report, ReportItem } from '../protocol';
import type { Workspace } from '../workspace/workspace';
import { pageInput } from './page-input';
import { Reporter } from './reports';

export function explain(workspace: Workspace, { uri, contract }: ParamsOf<'htmlContract/explain'>): Report {
  const reporter = new Reporter(workspace, contract);
  const { bytes, path, fileName } = pageInput(workspace, uri, reporter.file.contract.config.input);
  const explanation = explainPage(reporter.file, { input: bytes, path }, workspace.task.report);
  const { status, comparedWith, changes, repair, whyNoRepair } = explanation;
  const items = changes.map(({ rule, message, range, oldRange }): ReportItem => ({
    tone: 'bad',
    title: message,
    detail: rule,
    location: reporter.inPage(uri, range) ?? reporter.inFixture(comparedWith, oldRange),
  }));
  const outcome = repair
    ? 'The repair below holds on this page and was checked against every fixture.'
    : whyNoRepair
      ? `No repair. ${whyNoRepair}`
      : 'The contract holds, and finds what it found before.';
  return {
    title: `Explain: ${fileName}`,
    summary: `The status is ${status}, compared with ${comparedWith}. ${outcome}`,
    sections: [
      { heading: 'What changed', items },
      { heading: 'Repair', items: repair ? [reporter.repair(repair, 'Apply Repair')] : [] },
    ],
    basis: reporter.basis,
  };
}
