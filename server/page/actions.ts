// A page's code actions: rules to add to its contract, and quick fixes for its findings.
import { type CodeAction, CodeActionKind, type CodeActionParams, CodeActionTriggerKind } from 'vscode-languageserver';
import type { ProposedEdit } from '../../assist/edits/trial';
import type { Fixture } from '../../assist/pages';
import { proposeActions } from '../../assist/propose/actions';
import { allowRemedies } from '../../assist/propose/doubt-remedies';
import { proposeFixes } from '../../assist/propose/fixes';
import { editContract } from '../../core/contract/edit-contract';
import { CRAWL_FINDINGS } from '../../core/findings/crawl';
import { isDoubt } from '../../core/findings/findings';
import { lazy } from '../../core/memo';
import type { Range as Offsets } from '../../core/range';
import type { Finding } from '../../core/result';
import { lineSpans } from '../../core/text/source-map';
import { UserError } from '../../core/errors';
import { explainPage } from '../../project/repair';
import { offsetsIn, rangeIn, DIAGNOSTIC_SOURCE } from '../lsp';
import type { ParamsOf, TextPosition } from '../protocol';
import { pathOfUri } from '../uris';
import type { WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';

/** In a longer page, actions are computed only on request, and not on every cursor move. */
const MAX_AUTOMATIC_LENGTH = 500_000;
const MAX_FIXED_FINDINGS = 5;

export function pageActions(workspace: Workspace, params: CodeActionParams): CodeAction[] {
  const {
    textDocument: { uri },
    range,
    context,
  } = params;
  const wants = (kind: string): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
  const pages = workspace.pages.withEachContract(uri).filter(({ isUnchecked }) => !isUnchecked);
  return pages.flatMap((page) => {
    const selection = offsetsIn(page.text, range);
    const otherFixtures = lazy(() => workspace.pages.otherFixturesOf(page));
    const shouldOfferAdditions =
      context.triggerKind !== CodeActionTriggerKind.Automatic || page.text.getText().length <= MAX_AUTOMATIC_LENGTH;
    const actions = [
      ...(wants(CodeActionKind.QuickFix) ? quickFixes(workspace, page, params, otherFixtures) : []),
      ...(wants(CodeActionKind.RefactorExtract) && shouldOfferAdditions
        ? addRuleActions(workspace, page, selection, otherFixtures)
        : []),
    ];
    return pages.length > 1
      ? actions.map((action) => ({ ...action, title: `[${page.contract!.link.name}] ${action.title}` }))
      : actions;
  });
}

/**
 * Returns the actions that add a rule, for the preview. Its selection may be in the extracted text instead of the
 * source.
 */
export function proposals(workspace: Workspace, params: ParamsOf<'htmlContract/proposals'>): CodeAction[] {
  const page = workspace.pages.withChosenContract(params);
  const pageText = page?.analysis.page;
  if (!page || !pageText || page.isUnchecked) return [];
  const offsetOf = ({ number, offset }: TextPosition): number => {
    const { start, end } = lineSpans(pageText.text)[number - 1] ?? { start: 0, end: 0 };
    return Math.min(start + offset, end);
  };
  const selection =
    'range' in params
      ? offsetsIn(page.text, params.range)
      : pageText.sourceRange({ start: offsetOf(params.from), end: offsetOf(params.to) });
  return addRuleActions(workspace, page, selection, () => workspace.pages.otherFixturesOf(page));
}

function addRuleActions(
  workspace: Workspace,
  page: WorkspacePage,
  selection: Offsets,
  otherFixtures: () => Fixture[],
): CodeAction[] {
  const contract = page.contract?.contract;
  if (!contract) {
    const title = 'Create a contract from this page';
    const command = { title, command: 'htmlContract.createContract', arguments: [page.uri] };
    return workspace.documents.state.hasCommands ? [{ title, kind: CodeActionKind.RefactorExtract, command }] : [];
  }
  if (!page.analysis.page) return [];
  return proposeActions({ contract, page, selection, fixtures: otherFixtures() }).map((proposal) =>
    actionOf(page, proposal, CodeActionKind.RefactorExtract),
  );
}

/** Returns the quick fixes for the findings on the selected lines. */
function quickFixes(
  workspace: Workspace,
  page: WorkspacePage,
  { range, context }: CodeActionParams,
  otherFixtures: () => Fixture[],
): CodeAction[] {
  const contract = page.contract?.contract;
  if (!contract) return [];
  const findings = page.analysis.result.findings.filter((finding) => {
    const { start, end } = rangeIn(page.text, finding.range ?? { start: 0, end: 0 });
    return start.line <= range.end.line && range.start.line <= end.line;
  });
  const actions: CodeAction[] = findings.slice(0, MAX_FIXED_FINDINGS).flatMap((finding) =>
    proposeFixes({ contract, page, finding, fixtures: otherFixtures() }).map((proposal) => ({
      ...actionOf(page, proposal, CodeActionKind.QuickFix),
      diagnostics: context.diagnostics.filter(
        ({ source, code }) => source === DIAGNOSTIC_SOURCE && code === finding.code,
      ),
    })),
  );
  const commands: [title: string, command: string][] = [];
  if (findings.some(({ severity }) => severity === 'error')) {
    // Searching for a repair is too slow to do on every cursor move.
    if (context.triggerKind !== CodeActionTriggerKind.Automatic) actions.unshift(...repairActions(workspace, page));
  }
  const isSelectedOtherPageFinding = (finding: Finding): boolean =>
    range.start.line === 0 && page.run().placeOf(finding) !== undefined;
  // A doubt about the whole run, such as links that were not followed, has no page to try a fix on, so only `allow` is
  // offered.
  for (const doubt of range.start.line === 0 ? page.run().result.findings.filter(isDoubt) : []) {
    if (!(doubt.code in CRAWL_FINDINGS) || doubt.contract !== undefined) continue;
    const { title, changes } = allowRemedies(contract.config, doubt).at(-1)!;
    actions.push(actionOf(page, { title, edits: editContract(contract, changes) }, CodeActionKind.QuickFix));
  }
  if (
    [...findings, ...page.run().result.findings.filter(isSelectedOtherPageFinding)].some(
      ({ severity }) => severity === 'error',
    )
  )
    commands.push(['Explain this failure', 'htmlContract.explain']);
  const codes = context.diagnostics.map(({ code }) => code);
  if (codes.includes('expectation-differs')) commands.push(['Accept new output', 'htmlContract.acceptOutput']);
  if (codes.includes('editor-encoding'))
    commands.push([`Reopen with the encoding ${page.encoding}…`, 'workbench.action.editor.changeEncoding']);
  for (const [title, command] of workspace.documents.state.hasCommands ? commands : []) {
    actions.push({
      title,
      kind: CodeActionKind.QuickFix,
      command: { title, command, arguments: [page.uri, page.contract?.uri] },
    });
  }
  return [...new Map(actions.map((action) => [action.title, action])).values()];
}

function repairActions(workspace: Workspace, page: WorkspacePage): CodeAction[] {
  const { analysis, checkContext, contract, uri } = page;
  if (analysis.source === undefined) return [];
  try {
    const failing = { input: analysis.source, path: pathOfUri(uri), checkContext };
    const file = contract!.file!;
    const { repair } = explainPage(
      { root: file, file, page: failing, errors: [], isLinked: false },
      { onProgress: workspace.task.stopIfCancelled },
    );
    return repair ? [{ ...actionOf(page, repair, CodeActionKind.QuickFix), isPreferred: true }] : [];
  } catch (error) {
    // No fixture passes, so there is nothing to compare with.
    if (error instanceof UserError) return [];
    throw error;
  }
}

function actionOf(
  { contract }: WorkspacePage,
  { title, edits }: Pick<ProposedEdit, 'title' | 'edits'>,
  kind: string,
): CodeAction {
  return { title, kind, edit: contract!.editOf(edits) };
}
