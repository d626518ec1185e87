// From a job's failure to its repair: the report, and what its buttons do.
import { TabInputText, Uri, window, workspace } from 'vscode';
import type { JobFailure, PageAndContract, Report, ReportItem, Spotlight } from '../../server/protocol';
import type { CommandContext } from '../commands/targets';
import { ensureSaved, isContract } from '../editors';
import { editContract } from '../edits';
import { escapeMarkup, showingErrors, tickWalkthrough } from '../feedback';
import { showFile } from '../reveal';
import { askForVariables } from '../variables';
import { type Job, type JobModel, outcomeOf } from './model';
import { pinKeptPage } from './pin';
import { describe } from './view';

export type JobContext = Pick<CommandContext, 'server' | 'preview' | 'report' | 'plans'> & { model: JobModel };

/** One job's reports, from opening or checking it. The values of its `${NAME}`s are asked for once, and kept no longer. */
export class JobActions {
  private env: Record<string, string> | undefined;
  /** The kept pages that these reports have opened. */
  private readonly opened = new Set<string>();
  /** A repaired page that has not been pinned yet. */
  private pinnable: PageAndContract | undefined;

  constructor(
    private readonly context: JobContext,
    private job: Job,
  ) {}

  async open(): Promise<void> {
    const { failure } = outcomeOf(this.job);
    await (failure ? this.showFailure(failure) : showFile(this.job.id.contract));
  }

  /** With `accept`, the next run takes those errors as meant. */
  async check(accept?: JobFailure['errors']): Promise<void> {
    const { server, model, report: panel } = this.context;
    const { id, name } = this.job;
    const contracts = workspace.textDocuments.filter(isContract).map(({ uri }) => uri.toString());
    const env = (await ensureSaved(...contracts)) && (await this.variables());
    const title = escapeMarkup(`Checking ${name}`);
    const check = env && (await server.askWithProgress(title, 'htmlContract/checkJob', { id, env, accept }));
    if (!check) return;
    model.noteCheck(id, check);
    tickWalkthrough('job');
    this.job = { ...this.job, check };
    if (check.failure)
      return this.showFailure(check.failure, accept && 'Nothing was accepted, as the job now finds something else.');
    panel.show(this.titled(check.report!), { actions: this.buttonsOf(check.report!) });
    // A kept page has none of the pages that it leads to, so it would go on showing an error in Problems.
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(
        ({ input, isDirty }) => input instanceof TabInputText && !isDirty && this.opened.has(input.uri.toString()),
      ),
    );
  }

  private buttonsOf(report: Report, failure?: JobFailure): Record<string, () => Promise<void>> {
    const page = this.pinnable;
    const pin = async (): Promise<void> => {
      if (!(await pinKeptPage(this.context, page!, () => this.variables()))) return;
      this.pinnable = undefined;
      const summary = `The page is pinned. ${failure ? 'Check the job again.' : report.summary}`;
      this.context.report.show(this.titled({ ...report, summary }), { actions: this.buttonsOf(report) });
    };
    return {
      ...(page && { 'Pin Page': pin }),
      ...(failure?.canAccept && { 'Accept Loss': () => this.check(failure.errors) }),
      'Check Again': () => this.check(),
    };
  }

  private async variables(): Promise<Record<string, string> | undefined> {
    if (!workspace.isTrusted) throw new Error('Pages are downloaded only in a trusted workspace.');
    return (this.env ??= await askForVariables(this.context.server, this.job.id.contract));
  }

  private async showFailure(failure: JobFailure, note?: string): Promise<void> {
    const { server, preview, report: panel } = this.context;
    const params = { id: this.job.id, failure };
    const report = await server.askWithProgress('Looking for what changed', 'htmlContract/explainJob', params);
    if (!report) return;
    const { page, basis, canPin } = report;
    this.pinnable = canPin ? page : undefined;
    if (page) {
      this.opened.add(Uri.parse(page.uri).toString());
      // The report is shown also if the editor refuses the page, as it does a binary one.
      await showingErrors(showFile)(page.uri, true);
    }
    panel.show(this.titled({ ...report, summary: [note, report.summary].filter(Boolean).join(' ') }), {
      actions: this.buttonsOf(report, failure),
      applyFix: async ({ edit }: NonNullable<ReportItem['fix']>) => {
        preview.post({ type: 'spotlight' });
        // Pinning and checking read the saved file.
        await editContract(server, { edit, basis }, true, true).finally(() => this.showFailure(failure));
        tickWalkthrough('repair');
      },
      show: (spotlight: Spotlight) =>
        preview.open(Uri.parse(page!.uri), page!.contract, { type: 'spotlight', spotlight }),
    });
  }

  private titled(report: Report): Report {
    const state = describe(this.job);
    return { ...report, title: `Job: ${this.job.name}`, subtitle: state[0]!.toUpperCase() + state.slice(1) };
  }
}
