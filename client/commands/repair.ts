// Explain, shrink and audit.
import { Uri, window, workspace } from 'vscode';
import type { Report, WorkspaceEdit } from '../../server/protocol';
import type { Context } from './context';
import { ensureSaved, type Target } from './targets';

export async function explain(context: Context, target: Target, contract?: unknown): Promise<void> {
  const page = await context.targets.claimedPage(target, contract);
  if (!page || !(await ensureSaved(page.uri))) return;
  const report = await context.server.job('Looking for what changed', 'htmlContract/explain', page);
  if (report) showWithFixes(context, report, () => explain(context, page.uri, page.contract));
}

export async function audit(context: Context, target: Target): Promise<void> {
  const contract = await context.targets.contract(target);
  const report = contract && (await context.server.job('Auditing the contract', 'htmlContract/audit', { contract }));
  if (report) showWithFixes(context, report, () => audit(context, contract));
}

export async function shrink(context: Context, target: Target, contract?: unknown): Promise<void> {
  const { server, targets, plans } = context;
  const page = await targets.claimedPage(target, contract);
  if (!page || !(await ensureSaved(page.uri, page.contract))) return;
  const destination = await targets.destination(page.uri, page.contract);
  const plan = await server.job('Shrinking the page', 'htmlContract/shrink', { ...destination!, ...page });
  if (plan) context.report.show(plan.report, { act: () => plans.carryOut(plan) });
}

/** A fix is an unsaved edit of the contract. The report is then made anew, as its other fixes no longer fit. */
function showWithFixes({ server, report: panel }: Context, report: Report, again: () => Promise<void>): void {
  const applyFix = async ({ edit }: { edit: WorkspaceEdit }): Promise<void> => {
    const { uri, source } = report.basis!;
    const contract = await workspace.openTextDocument(Uri.parse(uri));
    const linesOf = (text: string): string => text.replace(/\r\n?/g, '\n');
    if (linesOf(contract.getText()) === linesOf(source))
      await workspace.applyEdit(await server.toEditor.asWorkspaceEdit(edit));
    else void window.showWarningMessage('The contract has changed since this report, so the fix was not applied.');
    await again();
  };
  panel.show(report, { applyFix });
}
