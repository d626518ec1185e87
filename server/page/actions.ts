import { type CodeAction, CodeActionKind, type CodeActionParams, CodeActionTriggerKind } from 'vscode-languageserver';
import { lazy } from '../../core/memo';
import { proposeActions } from '../../assist/propose/actions';
import type { Fixture } from '../../assist/pages';
import type { Range as Offsets } from '../../core/range';
import { lineSpans } from '../../core/text/source-map';
import { offsetsIn } from '../diagnostic';
import type { ParamsOf, TextPlace } from '../protocol';
import type { Check } from '../workspace/checks';
import type { Workspace } from '../workspace/workspace';
import { quickFixes } from './quick-fixes';
import { actionOf, fixturesBeside } from './fixtures';

/** In a longer page, proposals are made when asked for, and not at every move of the cursor. */
const MAX_AUTOMATIC_LENGTH = 500_000;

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
    const others = lazy(() => fixturesBeside(workspace, check));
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
  return additions(workspace, check, selection, () => fixturesBeside(workspace, check));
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
