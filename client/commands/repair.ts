// The commands for explain, shrink and audit.
import { Uri } from 'vscode';
import type { Report, Spotlight, WorkspaceEdit } from '../../server/protocol';
import { ensureSaved } from '../editors';
import { editContract } from '../edits';
import type { CommandContext, Target } from './targets';

export async function explain(context: CommandContext, target: Target, contract?: unknown): Promise<void> {
  const page = await context.targets.pageAndContract(target, contract);
  if (!page || !(await ensureSaved(page.uri))) return;
  const report = await context.server.requestWithProgress('Looking for what changed', 'htmlContract/explain', page);
  const show = (spotlight: Spotlight): void =>
    context.preview.open(Uri.parse(report!.page!.uri), report!.page!.contract, { type: 'spotlight', spotlight });
  if (report) showWithFixes(context, report, () => explain(context, page.uri, page.contract), show);
}

export async function audit(context: CommandContext, target: Target): Promise<void> {
  const contract = await context.targets.contract(target);
  const report =
    contract && (await context.server.requestWithProgress('Auditing the contract', 'htmlContract/audit', { contract }));
  if (report) showWithFixes(context, report, () => audit(context, contract));
}

export async function shrink(context: CommandContext, target: Target, contract?: unknown): Promise<void> {
  const { server, targets, writer } = context;
  const page = await targets.pageAndContract(target, contract);
  if (!page || !(await ensureSaved(page.uri, page.contract))) return;
  const destination = await targets.destination(page.uri, page.contract);
  const prepared = await server.requestWithProgress('Shrinking the page', 'htmlContract/shrink', {
    ...destination!,
    ...page,
  });
  // Prepare the files again, because the user may repair the contract while the report is open.
  const add = async (id: number): Promise<unknown> =>
    (await ensureSaved(page.contract)) &&
    writer.confirmAndWrite(await server.request('htmlContract/prepareAgain', { id }));
  if (prepared) context.report.show(prepared.report, { actions: { 'Add as Fixture': () => add(prepared.id) } });
}

/** Shows a report. After one fix is applied, the report is created again, because its other fixes are outdated. */
function showWithFixes(
  { server, report: panel, preview }: CommandContext,
  report: Report,
  rerun: () => Promise<void>,
  show?: (spotlight: Spotlight) => void,
): void {
  const applyFix = async ({ edit }: { edit: WorkspaceEdit }): Promise<void> => {
    preview.post({ type: 'spotlight' });
    await editContract(server, { edit, basis: report.basis }, true).finally(rerun);
  };
  panel.show(report, { applyFix, show });
}
