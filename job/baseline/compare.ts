// A run against its baseline: what fails it, what has changed, and when the baseline is replaced.
import type { Given } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { resultFields } from '../../core/contract/result-fields';
import type { Config } from '../../core/contract/schema';
import { type Finding, type Result, withFindings } from '../../core/result';
import { passes } from '../../core/status';
import { withoutSecrets } from '../../core/url';
import { clearLeftoversBeside } from '../../project/file-changes';
import { changesSince } from './changes';
import { lossesBetween } from './drift';
import { addressOf, type Baseline, baselineOf, isSameAddress, readBaseline, saveBaseline } from './file';
import { withLock } from './lock';
import type { BaselineResult } from './types';

export interface BaselineComparison {
  result: BaselineResult;
  /** Only after a passing run. It comes apart, so that the changes can be delivered before they are forgotten. */
  save?: () => void;
}

export interface CompareOptions {
  /** Excuses all that the comparison finds, also when strict. */
  accept?: boolean;
  strict?: boolean;
  /** Where the page came from, in place of the result's `page`. */
  url?: string;
  /** Where in its list the run began. */
  pageNumber?: number;
}

/** A finding, with what to do if it fails the run. */
type Objection = Finding & { advice: string };

const OTHER_CONTRACT: Objection = {
  code: 'contract-changed',
  severity: 'warning',
  message: 'The baseline was made under a different contract, so changes may come from that and not from the page.',
  advice: 'To go on with this contract, run once with --accept.',
};

const INCOMPLETE: Finding = {
  code: 'incomplete-run',
  severity: 'error',
  message: 'This is only a part of the run, so it cannot be compared with a baseline, nor replace it.',
};

/**
 * Checks, compares, announces and saves, while no other run can do so with this baseline. It is saved only if `announce`
 * gives true, so whatever was not announced is found again by the next run.
 */
export async function withBaseline<T extends { result: Result; first?: { given: Given } }>(
  check: () => Promise<T>,
  contract: Contract,
  { baseline, onWait, ...options }: CompareOptions & { baseline?: string; onWait?: () => void },
  announce: (result: BaselineResult, checked: T) => Promise<boolean>,
): Promise<BaselineResult> {
  const work = async (): Promise<BaselineResult> => {
    const checked = await check();
    const { result, save }: BaselineComparison =
      baseline === undefined
        ? { result: checked.result }
        : compareWithBaseline(checked.result, contract, baseline, {
            ...options,
            pageNumber: checked.first?.given.pageNumber,
          });
    if (await announce(result, checked)) save?.();
    return result;
  };
  return baseline === undefined ? work() : withLock(baseline, work, onWait);
}

/** Compares a result with the last good run. Throws a `UserError` if the baseline is damaged, whatever the result. */
export function compareWithBaseline(
  result: Result,
  contract: Contract,
  path: string,
  { accept = false, strict = false, url, pageNumber = 1 }: CompareOptions = {},
): BaselineComparison {
  clearLeftoversBeside([path]);
  const previous = readBaseline(path);
  if (!passes(result.status)) return { result };
  if (pageNumber > 1 || result.findings.some(({ code }) => code === 'not-followed'))
    return { result: withFindings(result, [INCOMPLETE]) };
  const config = { ...contract.config, fields: resultFields(contract) };
  const current = baselineOf(result, addressOf(result, url) ?? previous?.url);
  const objections = previous ? objectionsTo(previous, current, result, config) : [];
  const judged = withFindings(
    result,
    objections.map((objection) => findingOf(objection, accept, strict || contract.config.strict)),
  );
  if (!passes(judged.status)) return { result: judged };
  const { findings, meta, ...head } = judged;
  const changes = changesSince(previous, current, config);
  // What is not watched would otherwise change the file, and its `since`, with every run.
  const isSame = config.drift.watch !== undefined && changes.state === 'unchanged' && objections.length === 0;
  return {
    result: { ...head, changes, findings, meta },
    save: () => saveBaseline(path, isSame ? { ...previous!, url: current.url } : current, previous),
  };
}

function objectionsTo(previous: Baseline, current: Baseline, { status }: Result, config: Config): Objection[] {
  const advice = 'If it is real, run once with --accept.';
  const losses = lossesBetween(previous, current, status, config);
  return [
    ...(previous.url && current.url ? otherAddress(previous.url, current.url) : []),
    ...losses.map(({ code, ...loss }): Objection => ({ code, severity: 'error', ...loss, advice })),
    ...(previous.contractSha256 === current.contractSha256 ? [] : [OTHER_CONTRACT]),
  ];
}

function otherAddress(before: string, after: string): Objection[] {
  if (isSameAddress(before, after)) return [];
  const message = `The baseline was made from another address: ${withoutSecrets(before)}, not ${after}. Changes may come from that, and not from the page.`;
  const advice =
    'Give each page its own baseline. If the page has moved, run once with --accept. If its address changes with every run, name it with a fixed --url.';
  return [{ code: 'address-changed', severity: 'warning', message, advice }];
}

function findingOf({ advice, ...finding }: Objection, accept: boolean, strict: boolean): Finding {
  if (finding.severity === 'warning' && !strict) return finding;
  return accept
    ? { ...finding, severity: 'warning', message: `${finding.message} It was accepted.` }
    : { ...finding, severity: 'error', message: `${finding.message} ${advice}` };
}
