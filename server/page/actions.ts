import { type CodeAction, CodeActionKind, type CodeActionParams, type Range } from 'vscode-languageserver';
import { proposeActions } from '../../core/propose/actions';
import { proposeFixes } from '../../core/propose/fixes';
import type { Proposal, Sample } from '../../core/propose/proposal';
import type { Range as Offsets } from '../../core/range';
import { lazy } from '../../core/memo';
import { passes } from '../../core/result';
import { lineSpans } from '../../core/text/source-map';
import { offsetsIn, rangeIn, SOURCE } from '../diagnostic';
import type { ParamsOf, TextPlace } from '../protocol';
import type { Check } from '../workspace/checks';
import { keyOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

const MAX_FIXED_FINDINGS = 5;

export function pageActions(
  workspace: Workspace,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const wants = (kind: string): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
  const checks = workspace.checks.all(uri).filter(({ isUnchecked }) => !isUnchecked);
  return checks.flatMap((check) => {
    const selection = offsetsIn(check.text, range);
    const others = lazy(() => goodFixturesBeside(workspace, check));
    const actions = [
      ...(wants(CodeActionKind.QuickFix) ? fixes(workspace, check, range, context.diagnostics, others) : []),
      ...(wants(CodeActionKind.RefactorExtract) ? additions(workspace, check, selection, others) : []),
    ];
    return checks.length > 1
      ? actions.map((action) => ({ ...action, title: `[${check.contract!.link.name}] ${action.title}` }))
      : actions;
  });
}

/** The same additions for the preview, whose selection may be in the extracted text. */
export function proposals(workspace: Workspace, params: ParamsOf<'htmlContract/proposals'>): CodeAction[] {
  const check = workspace.checks.chosen(params);
  const page = check?.analysis.page;
  if (!check || !page || check.isUnchecked) return [];
  const offsetOf = ({ number, offset }: TextPlace): number => {
    const { start, end } = lineSpans(page.text)[number - 1] ?? { start: 0, end: 0 };
    return Math.min(start + offset, end);
  };
  const selection =
    'range' in params
      ? offsetsIn(check.text, params.range)
      : page.sourceRange({ start: offsetOf(params.from), end: offsetOf(params.to) });
  return additions(workspace, check, selection, () => goodFixturesBeside(workspace, check));
}

function additions(workspace: Workspace, check: Check, selection: Offsets, others: () => Sample[]): CodeAction[] {
  const contract = check.contract?.contract;
  if (!contract) {
    const title = 'Create a contract from this page';
    const command = { title, command: 'htmlContract.createContract', arguments: [check.uri] };
    return workspace.state.hasCommands ? [{ title, kind: CodeActionKind.RefactorExtract, command }] : [];
  }
  if (!check.analysis.page) return [];
  return proposeActions({ contract, page: sampleOf(check), selection, goodFixtures: others() }).map((proposal) =>
    actionOf(check, proposal, CodeActionKind.RefactorExtract),
  );
}

function fixes(
  workspace: Workspace,
  check: Check,
  range: Range,
  diagnostics: CodeActionParams['context']['diagnostics'],
  others: () => Sample[],
): CodeAction[] {
  const contract = check.contract?.contract;
  if (!contract) return [];
  const findings = check.analysis.result.findings.filter((finding) => {
    const { start, end } = rangeIn(check.text, finding.range ?? { start: 0, end: 0 });
    return start.line <= range.end.line && range.start.line <= end.line;
  });
  const actions = findings.slice(0, MAX_FIXED_FINDINGS).flatMap((finding) =>
    proposeFixes({ contract, page: sampleOf(check), finding, goodFixtures: others() }).map((proposal) => ({
      ...actionOf(check, proposal, CodeActionKind.QuickFix),
      diagnostics: diagnostics.filter(({ source, code }) => source === SOURCE && code === finding.code),
    })),
  );
  const distinct: CodeAction[] = [...new Map(actions.map((action) => [action.title, action])).values()];
  if (!workspace.state.hasCommands || !findings.some(({ severity }) => severity === 'error')) return distinct;
  const title = 'Explain this failure and look for a repair';
  const command = { title, command: 'htmlContract.explain', arguments: [check.uri, check.contract!.uri] };
  return [...distinct, { title, kind: CodeActionKind.QuickFix, command }];
}

function actionOf({ contract }: Check, { title, edits }: Proposal, kind: string): CodeAction {
  return { title, kind, edit: contract!.editOf(edits) };
}

function sampleOf({ name, analysis, given }: Check): Sample {
  return { name, analysis, given };
}

/** The other fixtures that should pass: by their expectation, or else by their verdict. */
function goodFixturesBeside(workspace: Workspace, { contract, uri }: Check): Sample[] {
  return [...workspace.checks.fixtures(contract!)]
    .filter(
      (other) =>
        keyOf(other.uri) !== keyOf(uri) && passes((other.expectation?.outcome ?? other.analysis.result).status),
    )
    .map(sampleOf);
}
