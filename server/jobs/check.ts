// Check Now: one job's run against its baseline. It saves no baseline, no failure and no last run, and has no hooks, so the
// next scheduled run announces all that it would have announced without it.
import { existsSync } from 'node:fs';
import { UserError } from '../../core/errors';
import { errorsOf, type FieldValue, type Finding } from '../../core/result';
import { passes } from '../../core/status';
import { plural } from '../../core/wording';
import { type BaselineComparison, compareWithBaseline, withKnownDetails } from '../../job/baseline/compare';
import type { BaselineResult } from '../../job/baseline/types';
import { checkWithLinks } from '../../job/check-run';
import { hasUrlToCheck, jobsOf } from '../../job/choose';
import { abridged, BRIEF, changeItemsOf, formatChangeItem, formatValue } from '../../job/formats/changes';
import { PageReader } from '../../job/read-page';
import { keepFailedPage } from '../../job/state/keep-page';
import { readOutage } from '../../job/state/outage';
import { prune } from '../../job/state/prune';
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
  // Without its baseline the job would pass here as on a first run, while each scheduled run goes on failing.
  const { error } = readOutage(outage)?.failure ?? {};
  if (error?.code === 'contract-moved' && !existsSync(baseline)) throw new UserError(error.message);
  const reader = new PageReader({ env, onProgress: workspace.task.report });
  const now = new Date().toISOString();
  const run = await withKnownDetails(baseline, contract, (known) =>
    checkWithLinks(reader, undefined, contract, { now, known }),
  ).finally(() => reader.forget());
  const compare = (isAccepted: boolean): BaselineComparison =>
    compareWithBaseline(run.result, contract, baseline, { isOwnUrl: true, accept: isAccepted }, run);

  const { result } = compare(false);
  if (passes(result.status)) {
    const isChanged = result.changes?.state === 'changed';
    return { state: isChanged ? 'changed' : 'passing', since: null, lastRun: now, report: reportOf(result) };
  }
  const accepted = accept && areAmong(errorsOf(result), accept) ? compare(true) : undefined;
  if (accepted && passes(accepted.result.status)) {
    accepted.saveAsAccepted!();
    const report = reportOf(accepted.result);
    report.summary = `Accepted. ${report.summary} If the job runs elsewhere, commit the new file in the state folder.`;
    return { state: 'accepted', since: null, lastRun: now, report };
  }
  const kept = keepFailedPage(failed, { ...file, contract }, { ...run, result });
  prune(state.path);
  return {
    state: 'failing',
    since: null,
    lastRun: now,
    failure: jobFailureOf(workspace, id.contract, result, kept),
  };
}

/** A message holds the loss's amounts, so a loss that has grown since the user saw it is another one. */
function areAmong(errors: Finding[], seen: JobFailure['errors']): boolean {
  return errors.every((error) => seen.some(({ code, message }) => code === error.code && message === error.message));
}

function reportOf(result: BaselineResult): Report {
  const { changes, findings, meta } = result;
  const items = changes ? changeItemsOf(changes) : [];
  const shown = items
    .slice(0, MAX_SHOWN_CHANGES)
    .map((item): ReportItem => ({ tone: TONES[item.mark] ?? 'neutral', title: formatChangeItem(item) }));
  if (items.length > shown.length) shown.push({ tone: 'neutral', title: `… and ${items.length - shown.length} more` });
  const news = {
    first: 'It has no baseline yet, so there is nothing to compare with.',
    unchanged: 'Nothing has changed since its baseline.',
    changed: 'The baseline stays as it is, so the next run announces these changes.',
  }[changes?.state ?? 'first'];
  const values = Object.entries(result.fields ?? {}).map(([name, value]) => valueItem(name, value));
  return {
    title: 'Check',
    summary: `The job passes on ${plural(meta.pages ?? 1, 'page')}. ${news}`,
    sections: [
      { heading: 'Changes', items: shown },
      { heading: 'Warnings', items: findings.map(({ message }) => ({ tone: 'neutral', title: message })) },
      { heading: 'Values', isFolded: shown.length > 0, items: values },
    ],
  };
}

function valueItem(name: string, value: FieldValue): ReportItem {
  if (!Array.isArray(value) || value.length === 0)
    return { tone: 'neutral', title: `${name}: ${formatValue(value, BRIEF)}` };
  const lines = abridged<FieldValue>(value, MAX_SHOWN_ITEMS, (item) => formatValue(item, BRIEF));
  return { tone: 'neutral', title: `${name}: ${plural(value.length, 'item')}`, code: lines.join('\n') };
}
