import { basename } from 'node:path';
import type { Candidate } from '../../assist/explain/explanation';
import type { FieldValue } from '../../core/result';
import { quote } from '../../core/wording';
import { explainPage, failedPageOf } from '../../project/repair';
import type { ParamsOf, Report, ReportItem, Spotlight } from '../protocol';
import { uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { pageInput } from './page-input';
import { Reporter } from './reports';

export function explain(workspace: Workspace, params: ParamsOf<'htmlContract/explain'>): Report {
  const root = new Reporter(workspace, params.contract);
  const { bytes, path, fileName } = pageInput(workspace, params.uri, root.file.contract.config.input);
  const failed = failedPageOf(root.file, { input: bytes, path });
  const reporter = failed.file.path === root.file.path ? root : new Reporter(workspace, uriOf(failed.file.path));
  const uri = failed.isLinked ? uriOf(failed.page.path!) : params.uri;
  const explanation = explainPage(failed, { onProgress: workspace.task.report });
  const { status, comparedWith, changes, repair, whyNoRepair, candidates, partial } = explanation;
  const items = changes.map(({ rule, message, range, oldRange }): ReportItem => ({
    tone: 'bad',
    title: message,
    detail: rule,
    location: reporter.inPage(uri, range) ?? reporter.inFixture(comparedWith, oldRange),
  }));
  const spotlightOf = ({ rules }: Candidate, title: string): Spotlight => ({
    title,
    marks: rules.map(({ rule = '', ranges }) => ({
      name: rule.replaceAll('fields.', ''),
      ranges: ranges.flatMap((range) => reporter.inPage(uri, range)?.range ?? []),
    })),
  });
  const itemsOf = (candidate: Candidate, title: string, button = `Apply ${title}`): ReportItem[] => [
    ...candidate.rules.map((rule): ReportItem => ({
      tone: 'neutral',
      title: rule.rule ?? '',
      detail: [rule.evidence[0] && `By ${rule.evidence.join('; ')}.`, ...rule.doubts].filter(Boolean).join(' '),
      code:
        rule.after[0] === undefined
          ? undefined
          : `before  ${listed(rule.before, rule.counts[0])}\nnow     ${listed(rule.after, rule.counts[1])}`,
      location: reporter.inPage(uri, rule.ranges[0]),
    })),
    ...candidate.doubts.map((doubt): ReportItem => ({ tone: 'bad', title: doubt })),
    { ...reporter.repair(candidate, button), spotlight: spotlightOf(candidate, title) },
  ];
  const outcome = repair
    ? 'The repair below holds on this page and was checked against every fixture.'
    : whyNoRepair
      ? `${candidates[0] ? 'Compare the values before you apply a candidate.' : 'No repair.'} ${whyNoRepair}`
      : 'The contract holds, and finds what it found before.';
  return {
    title: `Explain: ${failed.isLinked ? basename(failed.page.path!) : fileName}`,
    summary: `The status is ${status}, compared with ${comparedWith}. ${outcome}`,
    sections: [
      { heading: 'What changed', items },
      ...candidates.map((candidate, at) => {
        const heading = candidate.certain ? 'Repair' : `Candidate ${at + 1}`;
        return { heading, items: itemsOf(candidate, heading) };
      }),
      {
        heading: 'Rules that could be repaired, though the page would still fail',
        items: partial ? itemsOf(partial, 'Partial repair', 'Apply These') : [],
      },
    ],
    basis: reporter.contract.basis,
    page: { uri, contract: reporter.contract.uri },
  };
}

function listed(values: readonly FieldValue[], count: number): string {
  const shown = values
    .slice(0, 3)
    .map((value) => (typeof value === 'string' ? quote(value, 40) : JSON.stringify(value)));
  return shown.join(', ') + (count > shown.length ? `, … (${count})` : '');
}
