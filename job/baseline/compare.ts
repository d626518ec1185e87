// A run against its baseline: what fails it, what has changed, and when the baseline is replaced.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { AnalyseOptions } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { resultFields } from '../../core/contract/result-fields';
import type { Config } from '../../core/contract/schema';
import { attempt } from '../../core/errors';
import { finding, statusOf, withoutAllowed } from '../../core/findings/findings';
import { jobAddress } from '../../core/requests/address';
import { errorsOf, type Result, withFindings, withJob } from '../../core/result';
import { lazy } from '../../core/memo';
import { passes } from '../../core/status';
import { withoutSecrets } from '../../core/url';
import type { EarlierRun } from '../../crawl/crawl';
import { clearLeftoversBeside, removeFile } from '../../project/file-changes';
import { readIfPresent } from '../../project/files';
import { watchedIn } from '../flat-fields';
import { acceptedFileOf } from '../state-folder';
import { addressOf, hasComputedUrl, isSameAddress } from './address';
import { differencesBetween, hasAny, reportedAmong } from './changes';
import { ContractEdit } from './contract-edit';
import { knownDetailsIn, recordsAwaitingDetails, withLastGoodDetails } from './details';
import { lossesBetween, peaksOf, rolledOver } from './drift';
import { changedTraits, type Evidence, storedMap, storedTraits } from './evidence';
import { type Baseline, baselineOf, readBaseline, saveBaseline } from './file';
import { readingRulesOf, reread } from './former-rules';
import { recallCheck } from './last-check';
import { withLock } from './lock';
import { type Memory, remember } from './memory';
import { findingOf, type Objection } from './objection';
import type { Observed } from './observe';
import { contractShapeOf } from './shape';
import { stillThere } from './still-there';
import type { BaselineResult, Changes } from './types';
import { countsOf, wordsOf } from './words';

/** While nothing else differs, the baseline keeps a text whose length is within this share of today's. */
const MAX_TEXT_DRIFT = 0.1;
/** A shorter word of a value also stands in a counter or a clock. */
const MIN_TELLING_LENGTH = 4;

export interface BaselineComparison {
  result: BaselineResult;
  /** Of the result's records. */
  memory?: Memory;
  /** Only if the result has `changes`. It comes apart, so that the changes can be delivered before they are forgotten. */
  save?: () => void;
  /**
   * In place of `save`, for a caller that cannot announce the changes. The baseline stays, and the run is stored beside it.
   * A later run that holds against the stored one is accepted, and still gives every change since the baseline.
   */
  saveAsAccepted?: () => void;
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
  first?: { given: AnalyseOptions };
  isPartial?: boolean;
  observed?: () => Observed;
  /** The places of the followed pages that failed, if nothing else did. */
  failedDetails?: string[];
  /** Some followed pages were not read, as the baseline has them. */
  hasKnownDetails?: boolean;
}

/**
 * Checks, compares, announces and saves, while no other run can do so with this baseline. It is saved only if `announce`
 * gives true, so whatever was not announced is found again by the next run.
 */
export async function withBaseline<T extends { result: Result } & RunFacts>(
  check: (known?: EarlierRun) => Promise<T>,
  contract: Contract,
  { baseline, onWait, ...options }: CompareOptions & { baseline?: string; onWait?: () => void },
  announce: (result: BaselineResult, checked: T, memory?: Memory) => Promise<boolean>,
): Promise<BaselineResult> {
  const checkJob = async (known?: EarlierRun): Promise<T> => {
    const checked = await check(known);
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
    const checked = await withKnownDetails(baseline, contract, checkJob);
    const compared = compareWithBaseline(checked.result, contract, baseline, options, checked);
    const { result, memory, save } =
      isComparable(checked.result, checked) && isOvertaken() ? overtaken(checked.result) : compared;
    if ((await announce(result, checked, memory)) && save && !isOvertaken()) save();
    return result;
  };
  return withLock(baseline, work, onWait);
}

/** Tells a check what it asks about the baseline. The file is read only for a run of several pages. */
export async function withKnownDetails<T extends object>(
  baseline: string,
  contract: Contract,
  check: (known: EarlierRun) => Promise<T>,
): Promise<T & Pick<RunFacts, 'hasKnownDetails'>> {
  const known = lazy(() => {
    // A damaged baseline is reported by the comparison.
    const previous = attempt(() => readBaseline(baseline));
    const rules = previous?.shape?.rules;
    const hasOtherRules = rules !== undefined && rules !== readingRulesOf(contract);
    return { detailAt: previous && knownDetailsIn(previous, contract), hasOtherRules };
  });
  let hasKnownDetails = false;
  const checked = await check({
    detailAt(path, address) {
      const detail = known().detailAt?.(path, address);
      hasKnownDetails ||= detail !== undefined;
      return detail;
    },
    hasOtherRules: () => known().hasOtherRules,
  });
  return { hasKnownDetails, ...checked };
}

/** Compares a result with the last good run. Throws a `UserError` if the baseline is damaged, whatever the result. */
export function compareWithBaseline(
  result: Result,
  contract: Contract,
  path: string,
  options: CompareOptions = {},
  run: RunFacts = {},
): BaselineComparison {
  const { accept = false, strict = false, url, isOwnUrl = false } = options;
  clearLeftoversBeside([path]);
  const previous = readBaseline(path);
  if (!isComparable(result, run)) return { result };
  const facts: RunFacts | undefined = run.observed ? run : recallCheck(result, contract);
  const isPartial = facts ? facts.isPartial : contract.config.allow.includes('not-followed');
  if (isPartial || (run.first?.given.pageNumber ?? 1) > 1)
    return { result: withFindings(result, [finding('incomplete-run', {})]) };
  if (!facts && previous && Date.parse(result.meta.checkedAt) < Date.parse(previous.since)) return overtaken(result);

  const observed = facts?.observed?.();
  const config = { ...contract.config, fields: resultFields(contract) };
  const address =
    isOwnUrl && hasComputedUrl(contract) ? addressOf({}, url ?? jobAddress(contract.config)) : addressOf(result, url);
  const shape = { ...contractShapeOf(config), rules: readingRulesOf(contract) };
  const read: Baseline = { ...baselineOf(result, address ?? previous?.url), shape };
  const isEdited = previous !== undefined && previous.contractSha256 !== read.contractSha256;
  const formerRules = isEdited ? previous.shape?.rules : undefined;
  const rereading =
    formerRules && formerRules !== shape.rules && observed ? reread(formerRules, observed.pages) : undefined;
  const edit = isEdited ? new ContractEdit(previous, read, config.fields, rereading) : undefined;
  const earlier = edit?.renamed ?? previous;
  const failedDetails = passes(result.status) ? undefined : run.failedDetails;
  const kept = failedDetails && withLastGoodDetails(earlier, read, failedDetails, contract);
  const current = kept ? { ...read, fields: kept.fields, failedDetails } : read;
  const counted = kept ? { ...read, fields: kept.counted } : read;
  const settled = edit?.settled(current) ?? earlier;
  const objections = earlier
    ? objectionsTo(earlier, current, counted, result, contract, config, observed)
    : changedTraits({ text: [] }, observed?.traits ?? []);
  if (settled) objections.push(...withoutAllowed(rolledOver(settled, current, config), config.allow));
  const found = objections.map((objection) => findingOf(objection, accept, strict || contract.config.strict));
  const judged = withFindings(result, found);
  const accepted = acceptedFileOf(path);
  if (errorsOf({ findings: found }).length > 0) {
    const isAccepted =
      !accept && existsSync(accepted) && compareWithBaseline(result, contract, accepted, options, run).result.changes;
    return isAccepted
      ? compareWithBaseline(result, contract, path, { ...options, accept: true }, run)
      : { result: judged };
  }

  const { changes, memory, differs } = newsIn(current, settled, config, edit?.comparesText);
  const failedPages = new Set(errorsOf(result).flatMap(({ page }) => page ?? []));
  const evidence = evidenceOf(
    accept ? undefined : earlier,
    counted,
    config,
    earlier?.evidence,
    observed && {
      ...observed,
      written: new Map([...observed.written, ...Object.entries(kept?.written ?? {})]),
      failedPages: kept || run.hasKnownDetails ? failedPages : undefined,
    },
  );
  const whole = {
    ...current,
    since: changes.state === 'unchanged' ? previous!.since : current.since,
    memory,
    evidence,
  };
  const next = previous && !differs && !isEdited && objections.length === 0 ? steadied(whole, previous, config) : whole;
  const { findings, meta, ...head } = judged;
  return {
    result: { ...head, changes, findings, meta },
    memory,
    save() {
      saveBaseline(path, next, previous);
      if (existsSync(accepted)) removeFile(accepted);
    },
    // Its `since` is the time of accepting, by which the editor tells whether a run has failed in spite of it.
    saveAsAccepted: () => saveBaseline(accepted, { ...next, since: current.since }, undefined),
  };
}

/** A run that failed only on followed pages has all the rest of its values. */
function isComparable({ status }: Result, { failedDetails = [] }: RunFacts): boolean {
  return passes(status) || failedDetails.length > 0;
}

/** `differs` also counts the kinds of change that are not reported. */
function newsIn(
  current: Baseline,
  previous: Baseline | undefined,
  config: Config,
  comparesText?: boolean,
): { changes: Changes; memory?: Memory; differs: boolean } {
  const { memory, returned } = remember(previous, current.fields, current.since, config);
  const differences = differencesBetween(previous ?? current, current, config, returned, comparesText);
  const awaiting = recordsAwaitingDetails(previous ?? current);
  const reported = reportedAmong(differences, config.drift.report, awaiting);
  const state = !previous ? 'first' : hasAny(reported) ? 'changed' : 'unchanged';
  const differs = hasAny(differences) || [...returned.values()].some((records) => records.length > 0);
  return { changes: { state, since: previous?.since ?? null, ...reported }, memory, differs };
}

/** After a run without any difference. What is not watched would otherwise change the file with every run. */
function steadied(next: Baseline, previous: Baseline, config: Config): Baseline {
  const { url, shape, evidence, failedDetails } = next;
  if (!isTextStillFit(previous, next) || !isDeepStrictEqual(previous.failedDetails, failedDetails)) return next;
  if (!watchedIn(config).isNarrowed) return { ...next, text: previous.text };
  const { traits = {}, unfiltered } = evidence ?? {};
  return { ...previous, url, shape, evidence: evidence && { ...(previous.evidence ?? evidence), traits, unfiltered } };
}

/** The guards hold a later text's length against this one's, and how often it has each value. */
function isTextStillFit(previous: Baseline, next: Baseline): boolean {
  const [before, after] = [previous.text.join('\n'), next.text.join('\n')];
  if (before === after) return true;
  if (Math.abs(after.length - before.length) > before.length * MAX_TEXT_DRIFT) return false;
  const [earlier, later] = [countsOf(wordsOf(previous.text)), countsOf(wordsOf(next.text))];
  const lasting = new Set(wordsOf(next.fields));
  return wordsOf(previous.fields).every(
    (word) => word.length < MIN_TELLING_LENGTH || !lasting.has(word) || earlier.get(word) === later.get(word),
  );
}

function overtaken(result: Result): BaselineComparison {
  const found = finding('overtaken', {});
  return { result: { ...withFindings(result, [found]), status: statusOf(found), retryable: true } };
}

function objectionsTo(
  previous: Baseline,
  current: Baseline,
  counted: Baseline,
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
  const losses = lossesBetween(previous, current, status, config, observed, counted);
  const lostFields = new Set(losses.map(fieldOf));
  objections.push(
    ...losses,
    ...stillThere(previous, current, contract, observed).filter((each) => !lostFields.has(fieldOf(each))),
  );
  if (previous.contractSha256 !== current.contractSha256) objections.push({ code: 'contract-changed', data: {} });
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
  earlier: Evidence | undefined,
  observed: (Observed & { failedPages?: ReadonlySet<string> }) | undefined,
): Evidence | undefined {
  const peaks = peaksFrom && storedMap(peaksOf(config.fields, peaksFrom, current));
  // The places in `written` are those of the earlier values, so it is kept only with them.
  const written = peaksFrom && isDeepStrictEqual(peaksFrom.fields, current.fields) ? earlier?.written : undefined;
  if (!observed) return (earlier ?? peaks) && { traits: {}, ...earlier, peaks, written };
  return {
    traits: storedTraits(observed.traits, earlier?.traits, observed.failedPages),
    unfiltered: storedMap(observed.unfiltered),
    peaks,
    written: Object.fromEntries(observed.written),
  };
}
