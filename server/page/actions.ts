// A page's code actions: rules to add to its contract, and quick fixes for its findings.
import { type CodeAction, CodeActionKind, type CodeActionParams, CodeActionTriggerKind } from 'vscode-languageserver';
import type { Proposal } from '../../assist/edits/proposal';
import type { Fixture } from '../../assist/pages';
import { proposeActions } from '../../assist/propose/actions';
import { proposeFixes } from '../../assist/propose/fixes';
import { lazy } from '../../core/memo';
import type { Range as Offsets } from '../../core/range';
import type { Finding } from '../../core/result';
import { lineSpans } from '../../core/text/source-map';
import { UserError } from '../../core/user-error';
import { explainPage } from '../../project/repair';
import { offsetsIn, rangeIn, SOURCE } from '../lsp';
import type { ParamsOf, TextPlace } from '../protocol';
import { pathOf } from '../uris';
import type { Check } from '../workspace/checks';
import type { Workspace } from '../workspace/workspace';

/** In a longer page, proposals are made when asked for, and not at every move of the cursor. */
const MAX_AUTOMATIC_LENGTH = 500_000;
const MAX_FIXED_FINDINGS = 5;

export function pageActions(workspace: Workspace, params: CodeActionParams): CodeAction[] {
  const {
    textDocument: { uri },
    range,
    context,
  } = params;
  const wants = (kind: string): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
  const checks = workspace.checks.all(uri).filter(({ isUnchecked }) => !isUnchecked);
  return checks.flatMap((check) => {
    const selection = offsetsIn(check.text, range);
    const others = lazy(() => workspace.checks.fixturesBeside(check));
    const isWorthIt =
      context.triggerKind !== CodeActionTriggerKind.Automatic || check.text.getText().length <= MAX_AUTOMATIC_LENGTH;
    const actions = [
      ...(wants(CodeActionKind.QuickFix) ? quickFixes(workspace, check, params, others) : []),
      ...(wants(CodeActionKind.RefactorExtract) && isWorthIt ? additions(workspace, check, selection, others) : []),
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
  return additions(workspace, check, selection, () => workspace.checks.fixturesBeside(check));
}

function additions(workspace: Workspace, check: Check, selection: Offsets, others: () => Fixture[]): CodeAction[] {
  const contract = check.contract?.contract;
  if (!contract) {
    const title = 'Create a contract from this page';
    const command = { title, command: 'htmlContract.createContract', arguments: [check.uri] };
    return workspace.documents.state.hasCommands ? [{ title, kind: CodeActionKind.RefactorExtract, command }] : [];
  }
  if (!check.analysis.page) return [];
  return proposeActions({ contract, page: check, selection, fixtures: others() }).map((proposal) =>
    actionOf(check, proposal, CodeActionKind.RefactorExtract),
  );
}

/** For the findings on the selected lines. */
export function quickFixes(
  workspace: Workspace,
  check: Check,
  { range, context }: CodeActionParams,
  others: () => Fixture[],
): CodeAction[] {
  const contract = check.contract?.contract;
  if (!contract) return [];
  const findings = check.analysis.result.findings.filter((finding) => {
    const { start, end } = rangeIn(check.text, finding.range ?? { start: 0, end: 0 });
    return start.line <= range.end.line && range.start.line <= end.line;
  });
  const actions: CodeAction[] = findings.slice(0, MAX_FIXED_FINDINGS).flatMap((finding) =>
    proposeFixes({ contract, page: check, finding, fixtures: others() }).map((proposal) => ({
      ...actionOf(check, proposal, CodeActionKind.QuickFix),
      diagnostics: context.diagnostics.filter(({ source, code }) => source === SOURCE && code === finding.code),
    })),
  );
  const commands: [title: string, command: string][] = [];
  if (findings.some(({ severity }) => severity === 'error')) {
    // Too slow to look for at every move of the cursor.
    if (context.triggerKind !== CodeActionTriggerKind.Automatic) actions.unshift(...repairs(workspace, check));
  }
  const isOnTop = (finding: Finding): boolean => range.start.line === 0 && check.run().placeOf(finding) !== undefined;
  if ([...findings, ...check.run().result.findings.filter(isOnTop)].some(({ severity }) => severity === 'error'))
    commands.push(['Explain this failure', 'htmlContract.explain']);
  const codes = context.diagnostics.map(({ code }) => code);
  if (codes.includes('expectation-differs')) commands.push(['Accept new output', 'htmlContract.acceptOutput']);
  if (codes.includes('editor-encoding'))
    commands.push([`Reopen with the encoding ${check.encoding}…`, 'workbench.action.editor.changeEncoding']);
  for (const [title, command] of workspace.documents.state.hasCommands ? commands : []) {
    actions.push({
      title,
      kind: CodeActionKind.QuickFix,
      command: { title, command, arguments: [check.uri, check.contract?.uri] },
    });
  }
  return [...new Map(actions.map((action) => [action.title, action])).values()];
}

function repairs(workspace: Workspace, check: Check): CodeAction[] {
  const { analysis, given, contract, uri } = check;
  if (analysis.source === undefined) return [];
  try {
    const page = { input: analysis.source, path: pathOf(uri), given };
    const file = contract!.file!;
    const { repair } = explainPage(
      { root: file, file, page, errors: [], isLinked: false },
      { onProgress: workspace.task.stopIfCancelled },
    );
    return repair ? [{ ...actionOf(check, repair, CodeActionKind.QuickFix), isPreferred: true }] : [];
  } catch (error) {
    // No fixture passes, so there is nothing to compare with.
    if (error instanceof UserError) return [];
    throw error;
  }
}

export function actionOf(
  { contract }: Check,
  { title, edits }: Pick<Proposal, 'title' | 'edits'>,
  kind: string,
): CodeAction {
  return { title, kind, edit: contract!.editOf(edits) };
}
