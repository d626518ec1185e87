// The reports of explain, audit and shrink.
import { basename, resolve } from 'node:path';
import type { Location } from 'vscode-languageserver';
import type { MutantOutcome } from '../../assist/audit/audit';
import type { Repair } from '../../assist/edits/repair';
import type { Candidate } from '../../assist/explain/explanation';
import { analyse } from '../../core/analyse';
import { applyEdits } from '../../core/contract/edit';
import type { Range } from '../../core/range';
import type { Fields, FieldValue } from '../../core/result';
import { plural, quote } from '../../core/wording';
import { failsBaseline } from '../../job/baseline/drift';
import { unifiedDiff } from '../../project/file-changes';
import { formatOfFileName, INPUT_FORMATS } from '../../core/parse/input-formats';
import { type ContractFile, loadContractFile, nameFromPage } from '../../project/contracts';
import { auditContract, explainPage, failedPageOf, shrinkPage } from '../../project/repair';
import { rangeIn } from '../lsp';
import type { ParamsOf, Report, ReportItem, Spotlight } from '../protocol';
import { keyOfUri, uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';
import { prepareFixtureFiles, type PreparedChanges } from './prepare-files';

const SECTIONS: [MutantOutcome, string, ReportItem['tone']][] = [
  ['silent', 'Silent: it passes with wrong output', 'bad'],
  ['baseline-only', 'Only a baseline can catch it', 'neutral'],
  ['caught', 'Caught: it fails', 'good'],
  ['harmless', 'Harmless: the output is the same', 'good'],
];

/** For a page that a job has saved, `baseline` contains the fields of the job's last good run. */
export function explainReport(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/explain'> & { baseline?: Fields },
): Report {
  const root = new ReportBuilder(workspace, params.contract);
  const { bytes, path, fileName } = pageAsSaved(workspace.documents, params.uri, root.file.contract.config.input);
  const failed = failedPageOf(root.file, { input: bytes, path });
  const builder = failed.file.path === root.file.path ? root : new ReportBuilder(workspace, uriOf(failed.file.path));
  const uri = failed.isLinked ? uriOf(failed.page.path!) : params.uri;
  const explanation = explainPage(failed, { baseline: params.baseline, onProgress: workspace.task.report });
  const { status, comparedWith, changes, repair, whyNoRepair, candidates, partial } = explanation;
  const items = changes.map(({ rule, message, range, oldRange }): ReportItem => ({
    tone: 'bad',
    title: message,
    detail: rule,
    location: builder.locationInPage(uri, range) ?? builder.locationInFixture(comparedWith, oldRange),
  }));
  const spotlightOf = ({ rules }: Candidate, title: string): Spotlight => ({
    title,
    marks: rules.map(({ rule = '', ranges }) => ({
      name: rule.replaceAll('fields.', ''),
      ranges: ranges.flatMap((range) => builder.locationInPage(uri, range)?.range ?? []),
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
          : `before  ${summarizeValues(rule.before, rule.counts[0])}\nnow     ${summarizeValues(rule.after, rule.counts[1])}`,
      location: builder.locationInPage(uri, rule.ranges[0]),
    })),
    ...candidate.doubts.map((doubt): ReportItem => ({ tone: 'bad', title: doubt })),
    { ...builder.repairItem(candidate, button), spotlight: spotlightOf(candidate, title) },
  ];
  const conclusion = repair
    ? 'The repair below holds on this page and was checked against every fixture.'
    : whyNoRepair
      ? `${candidates[0] ? 'Compare the values before you apply a candidate.' : 'No repair.'} ${whyNoRepair}`
      : 'The contract holds on this page, and no rule needs a repair.';
  return {
    title: `Explain: ${failed.isLinked ? basename(failed.page.path!) : fileName}`,
    summary: `The status is ${status}, compared with ${comparedWith}. ${conclusion}`,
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
    basis: builder.contract.basis,
    page: { uri, contract: builder.contract.uri },
  };
}

function summarizeValues(values: readonly FieldValue[], count: number): string {
  const shown = values
    .slice(0, 3)
    .map((value) => (typeof value === 'string' ? quote(value, 40) : JSON.stringify(value)));
  return shown.join(', ') + (count > shown.length ? `, … (${count})` : '');
}

export function auditReport(workspace: Workspace, { contract }: ParamsOf<'htmlContract/audit'>): Report {
  const builder = new ReportBuilder(workspace, contract);
  const { counts, mutants, fixAll } = auditContract(builder.file, failsBaseline, workspace.task.report);
  const sections = SECTIONS.map(([wanted, heading, tone]) => ({
    heading: `${heading} (${counts[wanted]})`,
    isFolded: tone === 'good',
    items: mutants
      .filter(({ outcome }) => outcome === wanted)
      .map(({ fixture, description, detail, range, fix }) => ({
        tone,
        title: `${fixture}: ${description}`,
        detail,
        location: builder.locationInFixture(fixture, range),
        fix: fix && builder.repairItem(fix, fix.title).fix,
      })),
  }));
  return {
    title: `Audit: ${builder.file.name}`,
    summary: `${plural(mutants.length, 'mutant')}: ${counts.caught} caught, ${counts.harmless} harmless, ${counts.silent} silent, ${counts['baseline-only']} left to a baseline.`,
    sections: [
      { heading: 'All the fixes', items: fixAll ? [builder.repairItem(fixAll, 'Apply All Fixes')] : [] },
      ...sections,
    ],
    basis: builder.contract.basis,
  };
}

export function shrinkReport(
  workspace: Workspace,
  request: ParamsOf<'htmlContract/shrink'>,
): PreparedChanges & { report: Report } {
  const root = loadContractFile(keyOfUri(request.contract));
  const first = pageAsSaved(workspace.documents, request.uri, root.contract.config.input);
  const failed = failedPageOf(root, { input: first.bytes, path: first.path });
  const {
    file,
    page: { input: original, path },
  } = failed;
  const fileName = failed.isLinked ? basename(path!) : first.fileName;
  const params = { ...request, contract: uriOf(file.path) };
  const { input, checkContext, status, errors, kept, isUnfinished } = shrinkPage(failed, workspace.task.report);
  const bytes = Buffer.from(input);
  const texts = new Map(
    kept.map(({ place, text }) => [`${place} ${text}`, place === 'text' ? text : `${place}: ${text}`]),
  );
  const itemOf = (tone: ReportItem['tone']) => (title: string) => ({ tone, title });
  const shrunkName = `${nameFromPage(fileName)}-small.${INPUT_FORMATS[formatOfFileName(fileName) ?? file.contract.config.input.format].extensions[0]}`;
  const report: Report = {
    title: `Shrink: ${fileName}`,
    summary: `Shrunk from ${original.length} to ${plural(bytes.length, 'byte')}. The status is still ${status}.${isUnfinished ? ' The search gave up before it was done.' : ''}`,
    sections: [
      { heading: 'Original text that had to stay: review it', items: [...texts.values()].map(itemOf('neutral')) },
      { heading: 'How it fails', items: errors.map(({ message }) => message).map(itemOf('bad')) },
      {
        heading: 'The small page',
        items: [{ tone: 'neutral', title: shrunkName, code: analyse(bytes, file.contract, checkContext).source }],
      },
    ],
  };
  const page = { bytes, fileName: shrunkName, checkContext };
  return { ...prepareFixtureFiles(file, page, params, 'fixture'), source: { page, params }, report };
}

/**
 * Builds report items from the contract's current text in the editor, so that their fixes can be applied to that text.
 */
class ReportBuilder {
  readonly contract: ContractText;
  readonly file: ContractFile;

  constructor(
    private readonly workspace: Workspace,
    uri: string,
  ) {
    this.contract = workspace.contracts.at(uri);
    this.file = this.contract.requireFile();
  }

  locationInPage(uri: string, range: Range | undefined): Location | undefined {
    const page = range && this.workspace.pages.withContract(this.contract, uri);
    return page && { uri: page.uri, range: rangeIn(page.text, range) };
  }

  /** A fixture's name is its path from the contract's folder, which is absolute if it is on another drive. */
  locationInFixture(name: string, range: Range | undefined): Location | undefined {
    return this.locationInPage(uriOf(resolve(this.file.folder, name)), range);
  }

  repairItem({ title, edits, updates }: Repair, button: string): ReportItem {
    const { source } = this.contract;
    const diff = unifiedDiff(source, applyEdits(source, edits), '', '').replaceAll('\r', '');
    return {
      tone: 'good',
      title,
      detail:
        updates.length > 0
          ? `This changes what ${updates.join(' and ')} records. Afterwards, accept the new output.`
          : undefined,
      code: diff.slice(diff.indexOf('@@')),
      fix: { title: button, edit: this.contract.editOf(edits) },
    };
  }
}
