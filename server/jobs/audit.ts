import type { MutantOutcome } from '../../assist/audit/audit';
import { plural } from '../../core/wording';
import { failsBaseline } from '../../job/baseline/drift';
import { auditContract } from '../../project/repair';
import type { ParamsOf, Report, ReportItem } from '../protocol';
import type { Workspace } from '../workspace/workspace';
import { Reporter } from './reports';

const SECTIONS: [MutantOutcome, string, ReportItem['tone']][] = [
  ['silent', 'Silent: it passes with wrong output', 'bad'],
  ['baseline-only', 'Only a baseline can catch it', 'neutral'],
  ['caught', 'Caught: it fails', 'good'],
  ['harmless', 'Harmless: the output is the same', 'good'],
];

export function audit(workspace: Workspace, { contract }: ParamsOf<'htmlContract/audit'>): Report {
  const reporter = new Reporter(workspace, contract);
  const { counts, mutants, fixAll } = auditContract(reporter.file, failsBaseline, workspace.task.report);
  const sections = SECTIONS.map(([wanted, heading, tone]) => ({
    heading: `${heading} (${counts[wanted]})`,
    isFolded: tone === 'good',
    items: mutants
      .filter(({ outcome }) => outcome === wanted)
      .map(({ fixture, description, detail, range, fix }) => ({
        tone,
        title: `${fixture}: ${description}`,
        detail,
        location: reporter.inFixture(fixture, range),
        fix: fix && reporter.repair(fix, fix.title).fix,
      })),
  }));
  return {
    title: `Audit: ${reporter.file.name}`,
    summary: `${plural(mutants.length, 'mutant')}: ${counts.caught} caught, ${counts.harmless} harmless, ${counts.silent} silent, ${counts['baseline-only']} left to a baseline.`,
    sections: [
      { heading: 'All the fixes', items: fixAll ? [reporter.repair(fixAll, 'Apply All Fixes')] : [] },
      ...sections,
    ],
    basis: reporter.contract.basis,
  };
}
