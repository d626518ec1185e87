// A run against its baseline: what fails it, what has changed, and when the baseline is replaced.
import { isDeepStrictEqual } from 'node:util';
import type { Given } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { resultFields } from '../../core/contract/result-fields';
import type { Config } from '../../core/contract/schema';
import { attempt } from '../../core/errors';
import { finding, statusOf, withoutAllowed } from '../../core/findings/findings';
import { jobAddress } from '../../core/requests/address';
import { type Result, withFindings, withJob } from '../../core/result';
import { passes } from '../../core/status';
import { withoutSecrets } from '../../core/url';
import { clearLeftoversBeside } from '../../project/file-changes';
import { readIfPresent } from '../../project/files';
import { addressOf, hasComputedUrl, isSameAddress } from './address';
import { changesSince } from './changes';
import { lossesBetween, peaksOf, rolledOver } from './drift';
import { changedTraits, type Evidence, storedMap, storedTraits } from './evidence';
import { type Baseline, baselineOf, readBaseline, saveBaseline } from './file';
import { recallCheck } from './last-check';
import { withLock } from './lock';
import { findingOf, type Objection } from './objection';
import type { Observed } from './observe';
import { stillThere } from './still-there';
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
  /** The page came from the contract's own `url`. */
  isOwnUrl?: boolean;
}

/** What a run knows beside its result. A result that was made earlier comes without it. */
interface RunFacts {
  first?: { given: Given };
  isPartial?: boolean;
  observed?: () => Observed;
}

/**
 * Checks, compares, announces and saves, while no other run can do so with this baseline. It is saved only if `announce`
 * gives true, so whatever was not announced is found again by the next run.
 */
export async function withBaseline<T extends { result: Result } & RunFacts>(
  check: () => Promise<T>,
  contract: Contract,
  { baseline, onWait, ...options }: CompareOptions & { baseline?: string; onWait?: () => void },
  announce: (result: BaselineResult, checked: T) => Promise<boolean>,
): Promise<BaselineResult> {
  const checkJob = async (): Promise<T> => {
    const checked = await check();
    return contract.job === undefined ? checked : { ...checked, result: withJob(checked.result, contract.job) };
  };
  if (baseline === undefined) {
    const checked = await checkJob();
    await announce(checked.result, checked);
    return checked.result;
  }
  const work = async (hasTurn: () => boolean): Promise<BaselineResult> => {
    const stored = (): Buffer | undefined => attempt(() => readIfPresent(baseline));
    const atStart = stored();
    // A run can be suspended at any point, and find on waking that another has gone ahead.
    const isOvertaken = (): boolean => !hasTurn() || !isDeepStrictEqual(stored(), atStart);
    const checked = await checkJob();
    const compared = compareWithBaseline(checked.result, contract, baseline, options, checked);
    const { result, save } = passes(checked.result.status) && isOvertaken() ? overtaken(checked.result) : compared;
    if ((await announce(result, checked)) && save && !isOvertaken()) save();
    return result;
  };
  return withLock(baseline, work, onWait);
}

/** Compares a result with the last good run. Throws a `UserError` if the baseline is damaged, whatever the result. */
export function compareWithBaseline(
  result: Result,
  contract: Contract,
  path: string,
  { accept = false, strict = false, url, isOwnUrl = false }: CompareOptions = {},
  run: RunFacts = {},
): BaselineComparison {
  clearLeftoversBeside([path]);
  const previous = readBaseline(path);
  if (!passes(result.status)) return { result };
  const facts: RunFacts | undefined = run.observed ? run : recallCheck(result, contract);
  const isPartial = facts ? facts.isPartial : contract.config.allow.includes('not-followed');
  if (isPartial || (run.first?.given.pageNumber ?? 1) > 1)
    return { result: withFindings(result, [finding('incomplete-run', {})]) };
  if (!facts && previous && Date.parse(result.meta.checkedAt) < Date.parse(previous.since)) return overtaken(result);

  const observed = facts?.observed?.();
  const config = { ...contract.config, fields: resultFields(contract) };
  const address =
    isOwnUrl && hasComputedUrl(contract) ? addressOf({}, url ?? jobAddress(contract.config)) : addressOf(result, url);
  const current = baselineOf(result, address ?? previous?.url);
  const objections = previous ? objectionsTo(previous, current, result, contract, config, observed) : [];
  const judged = withFindings(
    result,
    objections.map((objection) => findingOf(objection, accept, strict || contract.config.strict)),
  );
  if (!passes(judged.status)) return { result: judged };

  const { findings, meta, ...head } = judged;
  const changes = changesSince(previous, current, config);
  const evidence = evidenceOf(accept ? undefined : previous, current, config, observed, previous?.evidence);
  // What is not watched would otherwise change the file, and its `since`, with every run.
  const isSame = config.drift.watch !== undefined && changes.state === 'unchanged' && objections.length === 0;
  const next = isSame
    ? {
        ...previous!,
        url: current.url,
        evidence: evidence && { ...(previous!.evidence ?? evidence), traits: evidence.traits },
      }
    : { ...current, evidence };
  return { result: { ...head, changes, findings, meta }, save: () => saveBaseline(path, next, previous) };
}

function overtaken(result: Result): BaselineComparison {
  const found = finding('overtaken', {});
  return { result: { ...withFindings(result, [found]), status: statusOf(found), retryable: true } };
}

function objectionsTo(
  previous: Baseline,
  current: Baseline,
  { status }: Result,
  contract: Contract,
  config: Config,
  observed: Observed | undefined,
): Objection[] {
  const [before, after] = [previous.url, current.url];
  const objections: Objection[] = [];
  if (before && after && !isSameAddress(before, after))
    objections.push({ code: 'address-changed', data: { before: withoutSecrets(before), after } });
  if (observed) objections.push(...changedTraits(previous, observed.traits));
  const losses = lossesBetween(previous, current, status, config, observed);
  const lostFields = new Set(losses.map(fieldOf));
  objections.push(
    ...losses,
    ...stillThere(previous, current, contract, observed).filter((each) => !lostFields.has(fieldOf(each))),
  );
  if (previous.contractSha256 !== current.contractSha256) objections.push({ code: 'contract-changed', data: {} });
  else objections.push(...rolledOver(previous, current, config));
  return withoutAllowed(objections, config.allow);
}

/** A field's loss is told once. */
function fieldOf({ data }: Objection): unknown {
  return 'field' in data ? data.field : undefined;
}

/** `peaksFrom` is left out once a loss is accepted. Without the pages at hand, the `earlier` traits are kept. */
function evidenceOf(
  peaksFrom: Baseline | undefined,
  current: Baseline,
  config: Config,
  observed: Observed | undefined,
  earlier: Evidence | undefined,
): Evidence | undefined {
  const peaks = peaksFrom && storedMap(peaksOf(config.fields, peaksFrom, current));
  // The places in `written` are those of the earlier values, so it is kept only with them.
  const written = peaksFrom && isDeepStrictEqual(peaksFrom.fields, current.fields) ? earlier?.written : undefined;
  if (!observed) return (earlier ?? peaks) && { traits: {}, ...earlier, peaks, written };
  return {
    traits: storedTraits(observed.traits, earlier?.traits),
    unfiltered: storedMap(observed.unfiltered),
    peaks,
    written: Object.fromEntries(observed.written),
  };
}
