import { type CodeAction, CodeActionKind, type CodeActionParams, CodeActionTriggerKind } from 'vscode-languageserver';
import { proposeFixes } from '../../assist/propose/fixes';
import type { Fixture } from '../../assist/pages';
import type { Finding } from '../../core/result';
import { UserError } from '../../core/user-error';
import { explainPage } from '../../project/repair';
import { rangeIn, SOURCE } from '../diagnostic';
import { pathOf } from '../uris';
import type { Check } from '../workspace/checks';
import type { Workspace } from '../workspace/workspace';
import { actionOf } from './fixtures';

const MAX_FIXED_FINDINGS = 5;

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
