// Implements Check Now, which runs one job and compares the result with its baseline. It runs no hooks and does not
// update the baseline, the failure record or the time of the last run. The next scheduled run therefore announces the
// same changes as it would have without this check.
import { existsSync } from 'node:fs';
import { UserError } from '../../core/errors';
import { errorsOf, type FieldValue, type Finding } from '../../core/result';
import { passes } from '../../core/status';
import { plural } from '../../core/wording';
import { type BaselineComparison, compareWithBaseline, withKnownDetails } from '../../job/baseline/compare';
import type { BaselineResult } from '../../job/baseline/types';
import { checkWithLinks } from '../../job/check-run';
import { hasUrlToCheck, jobsOf } from '../../job/choose';
import {
  formatFirstItems,
  BRIEF_LIMITS,
  changeItemsOf,
  formatChangeItem,
  formatValue,
} from '../../job/formats/changes';
import { PageReader } from '../../job/read-page';
import { keepFailedPage } from '../../job/state/keep-page';
import { readOutage } from '../../job/state/outage';
import { pruneStateFolder } from '../../job/state/prune';
import { loadContractFile } from '../../project/contracts';
import type { JobCheck, JobFailure, ParamsOf, Report, ReportItem } from '../protocol';
import { keyOfUri } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { jobFailureOf } from './failure';
import { StateFolder } from './state';

const MAX_SHOWN_CHANGES = 1000;
const MAX_SHOWN_ITEMS = 10;
const TONES: Record<string, ReportItem['tone']> = { '+': 'good', '-': 'bad' };

export async function checkJob(
  workspace: Workspace,
  { id, env, accept }: ParamsOf<'htmlContract/checkJob'>,
): Promise<JobCheck> {
  const state = new StateFolder(id);
  const { baseline, failed, outage } = state.filesOf(id);
  const file = loadContractFile(keyOfUri(id.contract));
  const contract = jobsOf(file.contract, { job: id.job })[0]!;
  if (contract.job !== id.job) throw new UserError('The contract has "jobs" now. Check one of those.');
  if (!hasUrlToCheck(contract)) throw new UserError('The contract has no "url", so there is no page to check.');
  // A moved contract has no baseline at its new path. The job would pass here as a first run, while every scheduled run
  // keeps failing.
  const { error } = readOutage(outage)?.failure ?? {};
  if (error?.code === 'contract-moved' && !existsSync(baseline)) throw new UserError(error.message);
  const reader = new PageReader({ env, onProgress: workspace.task.report });
  const now = new Date().toISOString();
  const run = await withKnownDetails(baseline, contract, (known) =>
    checkWithLinks(reader, undefined, contract, { now, known }),
  ).finally(() => reader.clearDownloads());
  const compare = (isAccepted: boolean): BaselineComparison =>
    compareWithBaseline(run.result, contract, baseline, { isOwnUrl: true, accept: isAccepted }, run);

  const { result } = compare(false);
  if (passes(result.status)) {
    const isChanged = result.changes?.state === 'changed';
    return { state: isChanged ? 'changed' : 'passing', since: null, lastRun: now, report: reportOf(result) };
  }
  const accepted = accept && wereAllSeen(errorsOf(result), accept) ? compare(true) : undefined;
  if (accepted && passes(accepted.result.status)) {
    accepted.saveAsAccepted!();
    const report = reportOf(accepted.result);
    report.summary = `Accepted. ${report.summary} If the job runs elsewhere, commit the new file in the state folder.`;
    return { state: 'accepted', since: null, lastRun: now, report };
  }
  const kept = keepFailedPage(failed, { ...file, contract }, { ...run, result });
  pruneStateFolder(state.path);
  return {
    state: 'failing',
    since: null,
    lastRun: now,
    failure: jobFailureOf(workspace, id.contract, result, kept),
  };
}

/**
 * True if the user has seen all these errors. Messages include the amount of a loss, so a loss that has grown since
 * counts as a new error.
 */
function wereAllSeen(errors: Finding[], seen: JobFailure['errors']): boolean {
  return errors.every((error) => seen.some(({ code, message }) => code === error.code && message === error.message));
}

function reportOf(result: BaselineResult): Report {
  const { changes, findings, meta } = result;
  const items = changes ? changeItemsOf(changes) : [];
  const shown = items
    .slice(0, MAX_SHOWN_CHANGES)
    .map((item): ReportItem => ({ tone: TONES[item.mark] ?? 'neutral', title: formatChangeItem(item) }));
  if (items.length > shown.length) shown.push({ tone: 'neutral', title: `… and ${items.length - shown.length} more` });
  const changeSummary = {
    first: 'It has no baseline yet, so there is nothing to compare with.',
    unchanged: 'Nothing has changed since its baseline.',
    changed: 'The baseline stays as it is, so the next run announces these changes.',
  }[changes?.state ?? 'first'];
  const values = Object.entries(result.fields ?? {}).map(([name, value]) => valueItem(name, value));
  return {
    title: 'Check',
    summary: `The job passes on ${plural(meta.pages ?? 1, 'page')}. ${changeSummary}`,
    sections: [
      { heading: 'Changes', items: shown },
      { heading: 'Warnings', items: findings.map(({ message }) => ({ tone: 'neutral', title: message })) },
      { heading: 'Values', isFolded: shown.length > 0, items: values },
    ],
  };
}

function valueItem(name: string, value: FieldValue): ReportItem {
  if (!Array.isArray(value) || value.length === 0)
    return { tone: 'neutral', title: `${name}: ${formatValue(value, BRIEF_LIMITS)}` };
  const lines = formatFirstItems<FieldValue>(value, MAX_SHOWN_ITEMS, (item) => formatValue(item, BRIEF_LIMITS));
  return { tone: 'neutral', title: `${name}: ${plural(value.length, 'item')}`, code: lines.join('\n') };
}
