// Shows a job's report, and implements the report's buttons for checking, repairing and accepting.
import { TabInputText, Uri, window, workspace } from 'vscode';
import type { JobFailure, PageAndContract, Report, ReportItem, Spotlight } from '../../server/protocol';
import type { CommandContext } from '../commands/targets';
import { ensureSaved, isContract } from '../editors';
import { editContract } from '../edits';
import { escapeMarkup, withErrorNotification, completeWalkthroughStep } from '../feedback';
import { showFile } from '../reveal';
import { askForVariables } from '../variables';
import { type Job, type JobModel, outcomeOf } from './model';
import { pinKeptPage } from './pin';
import { describeJob } from './view';

export type JobContext = Pick<CommandContext, 'server' | 'preview' | 'report' | 'writer'> & { model: JobModel };

/**
 * Manages the reports that follow from opening or checking one job. The user is asked once for the values of the job's
 * `${NAME}` variables, which are kept only as long as this object.
 */
export class JobActions {
  private env: Record<string, string> | undefined;
  /** The URIs of the kept pages (failed pages that the job saved) that these reports have opened. */
  private readonly openedPages = new Set<string>();
  /** A kept page that passes after a repair, and has not yet been pinned as a fixture. */
  private pinnablePage: PageAndContract | undefined;

  constructor(
    private readonly context: JobContext,
    private job: Job,
  ) {}

  async open(): Promise<void> {
    const { failure } = outcomeOf(this.job);
    await (failure ? this.showFailure(failure) : showFile(this.job.id.contract));
  }

  /** Checks the job now. If the check finds only errors listed in `accept`, its result is accepted for the next run. */
  async check(accept?: JobFailure['errors']): Promise<void> {
    const { server, model, report: panel } = this.context;
    const { id, name } = this.job;
    const contracts = workspace.textDocuments.filter(isContract).map(({ uri }) => uri.toString());
    const env = (await ensureSaved(...contracts)) && (await this.variables());
    const title = escapeMarkup(`Checking ${name}`);
    const check = env && (await server.requestWithProgress(title, 'htmlContract/checkJob', { id, env, accept }));
    if (!check) return;
    model.recordCheck(id, check);
    completeWalkthroughStep('job');
    this.job = { ...this.job, check };
    if (check.failure)
      return this.showFailure(check.failure, accept && 'Nothing was accepted, as the job now finds something else.');
    panel.show(this.withTitle(check.report!), { actions: this.buttonsOf(check.report!) });
    // Close the kept pages. A kept page lacks the pages that it links to, so it would keep showing an error in
    // Problems.
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(
        ({ input, isDirty }) => input instanceof TabInputText && !isDirty && this.openedPages.has(input.uri.toString()),
      ),
    );
  }

  private buttonsOf(report: Report, failure?: JobFailure): Record<string, () => Promise<void>> {
    const page = this.pinnablePage;
    const pin = async (): Promise<void> => {
      if (!(await pinKeptPage(this.context, page!, () => this.variables()))) return;
      this.pinnablePage = undefined;
      const summary = `The page is pinned. ${failure ? 'Check the job again.' : report.summary}`;
      this.context.report.show(this.withTitle({ ...report, summary }), { actions: this.buttonsOf(report) });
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
    const report = await server.requestWithProgress('Looking for what changed', 'htmlContract/explainJob', params);
    if (!report) return;
    const { page, basis, canPin } = report;
    this.pinnablePage = canPin ? page : undefined;
    if (page) {
      this.openedPages.add(Uri.parse(page.uri).toString());
      // Show the report even if the editor cannot open the page, as happens with a binary file.
      await withErrorNotification(showFile)(page.uri, true);
    }
    panel.show(this.withTitle({ ...report, summary: [note, report.summary].filter(Boolean).join(' ') }), {
      actions: this.buttonsOf(report, failure),
      applyFix: async ({ edit }: NonNullable<ReportItem['fix']>) => {
        preview.post({ type: 'spotlight' });
        // Save the contract after the edit, because pinning and checking read it from disk.
        await editContract(server, { edit, basis }, true, true).finally(() => this.showFailure(failure));
        completeWalkthroughStep('repair');
      },
      show: (spotlight: Spotlight) =>
        preview.open(Uri.parse(page!.uri), page!.contract, { type: 'spotlight', spotlight }),
    });
  }

  private withTitle(report: Report): Report {
    const state = describeJob(this.job);
    return { ...report, title: `Job: ${this.job.name}`, subtitle: state[0]!.toUpperCase() + state.slice(1) };
  }
}
