// Compares a run with its baseline: decides whether the run fails, lists the changes, and replaces the baseline.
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
import { removeStaleTempFilesBeside, removeFile } from '../../project/file-changes';
import { readIfPresent } from '../../project/files';
import { watchedIn } from '../flat-fields';
import { acceptedFileOf } from '../state-folder';
import { addressOf, hasComputedUrl, isSameAddress } from './address';
import { differencesBetween, hasDifferences, reportedDifferences } from './changes';
import { ContractEdit } from './contract-edit';
import { knownDetailsIn, recordsAwaitingDetails, withLastGoodDetails } from './details';
import { lossesBetween, peaksOf, listsWithoutSharedRecord } from './drift';
import { traitProblems, type Evidence, storedMap, storedTraits } from './evidence';
import { type Baseline, baselineOf, readBaseline, saveBaseline } from './file';
import { readingRulesOf, reread } from './former-rules';
import { recallCheck } from './last-check';
import { withLock } from './lock';
import { type Memory, updateMemory } from './memory';
import { findingOf, type BaselineProblem } from './problem';
import type { Observations } from './observe';
import { contractShapeOf } from './shape';
import { unreadLossesBetween } from './still-there';
import type { BaselineResult, Changes } from './types';
import { countsOf, wordsOf } from './words';

/**
 * If only unwatched text has changed, the baseline keeps its old text until the length differs by more than this
 * fraction.
 */
const MAX_TEXT_DRIFT = 0.1;
/**
 * `canKeepStoredText` ignores shorter words, because a value such as "12" also turns up by chance in counters and
 * clocks.
 */
const MIN_WORD_LENGTH = 4;

export interface BaselineComparison {
  result: BaselineResult;
  /** When each of the result's records was first seen and last changed. */
  memory?: Memory;
  /**
   * Saves the new baseline. Present only if the result has `changes`. Saving is a separate step, so that the caller can
   * deliver the changes first.
   */
  save?: () => void;
  /**
   * Accepts this run without replacing the baseline, for a caller that cannot announce the changes, such as the editor.
   * The run is stored in a second file beside the baseline. The job's next run is accepted if it passes against that
   * file, and still reports every change since the baseline.
   */
  saveAsAccepted?: () => void;
}

export interface CompareOptions {
  /** If true, the comparison's findings become warnings, even with `strict`. */
  accept?: boolean;
  strict?: boolean;
  /** The URL that the page came from. It overrides the result's `page`. */
  url?: string;
  /** True if the page was downloaded from the contract's own `url`. */
  isOwnUrl?: boolean;
}

/** Facts about a run that its `Result` does not contain. They are missing if the caller has only a stored result. */
interface RunFacts {
  first?: { checkContext: AnalyseOptions };
  isPartial?: boolean;
  observed?: () => Observations;
  /** The field paths of the followed pages that failed. Set only if nothing else failed. */
  failedDetails?: string[];
  /** True if some followed pages were not downloaded, because their values were taken from the baseline. */
  hasKnownDetails?: boolean;
}

/**
 * Runs the check, compares it with the baseline, announces the result and saves the baseline, all under the baseline's
 * lock. The baseline is saved only if `announce` returns true, so the next run finds any unannounced change again.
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
  const work = async (holdsLock: () => boolean): Promise<BaselineResult> => {
    const readStoredBytes = (): Buffer | undefined => attempt(() => readIfPresent(baseline));
    const atStart = readStoredBytes();
    // The process can be suspended at any point, and another run may take the lock or save in the meantime.
    const isSupersededByOtherRun = (): boolean => !holdsLock() || !isDeepStrictEqual(readStoredBytes(), atStart);
    const checked = await withKnownDetails(baseline, contract, checkJob);
    const compared = compareWithBaseline(checked.result, contract, baseline, options, checked);
    const { result, memory, save } =
      isComparable(checked.result, checked) && isSupersededByOtherRun()
        ? supersededComparison(checked.result)
        : compared;
    if ((await announce(result, checked, memory)) && save && !isSupersededByOtherRun()) save();
    return result;
  };
  return withLock(baseline, work, onWait);
}

/**
 * Runs `check` with access to the baseline's followed pages. The file is read lazily: only runs of several pages need
 * it.
 */
export async function withKnownDetails<T extends object>(
  baseline: string,
  contract: Contract,
  check: (known: EarlierRun) => Promise<T>,
): Promise<T & Pick<RunFacts, 'hasKnownDetails'>> {
  const known = lazy(() => {
    // Errors are ignored here, because the comparison reports a damaged baseline.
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
  removeStaleTempFilesBeside([path]);
  const previous = readBaseline(path);
  if (!isComparable(result, run)) return { result };
  const facts: RunFacts | undefined = run.observed ? run : recallCheck(result, contract);
  const isPartial = facts ? facts.isPartial : contract.config.allow.includes('not-followed');
  if (isPartial || (run.first?.checkContext.pageNumber ?? 1) > 1)
    return { result: withFindings(result, [finding('incomplete-run', {})]) };
  if (!facts && previous && Date.parse(result.meta.checkedAt) < Date.parse(previous.since))
    return supersededComparison(result);

  const observed = facts?.observed?.();
  const config = { ...contract.config, fields: resultFields(contract) };
  const address =
    isOwnUrl && hasComputedUrl(contract) ? addressOf({}, url ?? jobAddress(contract.config)) : addressOf(result, url);
  const shape = { ...contractShapeOf(config), rules: readingRulesOf(contract) };
  const extracted: Baseline = { ...baselineOf(result, address ?? previous?.url), shape };
  const isEdited = previous !== undefined && previous.contractSha256 !== extracted.contractSha256;
  const formerRules = isEdited ? previous.shape?.rules : undefined;
  const rereading =
    formerRules && formerRules !== shape.rules && observed ? reread(formerRules, observed.pages) : undefined;
  const edit = isEdited ? new ContractEdit(previous, extracted, config.fields, rereading) : undefined;
  const earlier = edit?.renamed ?? previous;
  const failedDetails = passes(result.status) ? undefined : run.failedDetails;
  const restored = failedDetails && withLastGoodDetails(earlier, extracted, failedDetails, contract);
  const current = restored ? { ...extracted, fields: restored.fields, failedDetails } : extracted;
  // The loss checks use `counted`, which omits the records whose followed page has never been read.
  const counted = restored ? { ...extracted, fields: restored.counted } : extracted;
  const migrated = edit?.migrate(current) ?? earlier;
  const problems = earlier
    ? problemsSince(earlier, current, counted, result, contract, config, observed)
    : traitProblems({ text: [] }, observed?.traits ?? []);
  if (migrated) problems.push(...withoutAllowed(listsWithoutSharedRecord(migrated, current, config), config.allow));
  const found = problems.map((problem) => findingOf(problem, accept, strict || contract.config.strict));
  const resultWithFindings = withFindings(result, found);
  const acceptedPath = acceptedFileOf(path);
  if (errorsOf({ findings: found }).length > 0) {
    const isAccepted =
      !accept &&
      existsSync(acceptedPath) &&
      compareWithBaseline(result, contract, acceptedPath, options, run).result.changes;
    return isAccepted
      ? compareWithBaseline(result, contract, path, { ...options, accept: true }, run)
      : { result: resultWithFindings };
  }

  const { changes, memory, differs } = changesSince(current, migrated, config, edit?.comparesText);
  const failedPages = new Set(errorsOf(result).flatMap(({ page }) => page ?? []));
  const evidence = evidenceOf(
    accept ? undefined : earlier,
    counted,
    config,
    earlier?.evidence,
    observed && {
      ...observed,
      written: new Map([...observed.written, ...Object.entries(restored?.written ?? {})]),
      failedPages: restored || run.hasKnownDetails ? failedPages : undefined,
    },
  );
  const updated = {
    ...current,
    since: changes.state === 'unchanged' ? previous!.since : current.since,
    memory,
    evidence,
  };
  const next =
    previous && !differs && !isEdited && problems.length === 0
      ? withoutUnwatchedChanges(updated, previous, config)
      : updated;
  const { findings, meta, ...head } = resultWithFindings;
  return {
    result: { ...head, changes, findings, meta },
    memory,
    save() {
      saveBaseline(path, next, previous);
      if (existsSync(acceptedPath)) removeFile(acceptedPath);
    },
    // `since` is set to the time of accepting, so that the editor can detect a run that failed after that time.
    saveAsAccepted: () => saveBaseline(acceptedPath, { ...next, since: current.since }, undefined),
  };
}

/** True if the run passed, or failed only on followed pages. In both cases all its other values are complete. */
function isComparable({ status }: Result, { failedDetails = [] }: RunFacts): boolean {
  return passes(status) || failedDetails.length > 0;
}

/**
 * Returns the changes to report and the updated memory. `differs` is also true for changes that `drift.report` omits.
 */
function changesSince(
  current: Baseline,
  previous: Baseline | undefined,
  config: Config,
  comparesText?: boolean,
): { changes: Changes; memory?: Memory; differs: boolean } {
  const { memory, returned } = updateMemory(previous, current.fields, current.since, config);
  const differences = differencesBetween(previous ?? current, current, config, returned, comparesText);
  const awaiting = recordsAwaitingDetails(previous ?? current);
  const reported = reportedDifferences(differences, config.drift.report, awaiting);
  const state = !previous ? 'first' : hasDifferences(reported) ? 'changed' : 'unchanged';
  const differs = hasDifferences(differences) || [...returned.values()].some((records) => records.length > 0);
  return { changes: { state, since: previous?.since ?? null, ...reported }, memory, differs };
}

/**
 * Returns the baseline to save after a run that found no difference. Unwatched text and fields keep their stored
 * values, because they would otherwise change the file on every run.
 */
function withoutUnwatchedChanges(next: Baseline, previous: Baseline, config: Config): Baseline {
  const { url, shape, evidence, failedDetails } = next;
  if (!canKeepStoredText(previous, next) || !isDeepStrictEqual(previous.failedDetails, failedDetails)) return next;
  if (!watchedIn(config).isNarrowed) return { ...next, text: previous.text };
  const { traits = {}, unfiltered } = evidence ?? {};
  return { ...previous, url, shape, evidence: evidence && { ...(previous.evidence ?? evidence), traits, unfiltered } };
}

/**
 * True if the stored text is still a valid reference for later runs. Those runs compare the text's length, and how
 * often each value occurs in the text, so both must be about the same as now.
 */
function canKeepStoredText(previous: Baseline, next: Baseline): boolean {
  const [before, after] = [previous.text.join('\n'), next.text.join('\n')];
  if (before === after) return true;
  if (Math.abs(after.length - before.length) > before.length * MAX_TEXT_DRIFT) return false;
  const [earlier, later] = [countsOf(wordsOf(previous.text)), countsOf(wordsOf(next.text))];
  const currentWords = new Set(wordsOf(next.fields));
  return wordsOf(previous.fields).every(
    (word) => word.length < MIN_WORD_LENGTH || !currentWords.has(word) || earlier.get(word) === later.get(word),
  );
}

function supersededComparison(result: Result): BaselineComparison {
  const found = finding('overtaken', {});
  return { result: { ...withFindings(result, [found]), status: statusOf(found), retryable: true } };
}

/** Returns the problems that only a comparison can reveal, such as lost records. Each becomes a finding. */
function problemsSince(
  previous: Baseline,
  current: Baseline,
  counted: Baseline,
  { status }: Result,
  contract: Contract,
  config: Config,
  observed: Observations | undefined,
): BaselineProblem[] {
  const [before, after] = [previous.url, current.url];
  const problems: BaselineProblem[] = [];
  if (before && after && !isSameAddress(before, after))
    problems.push({ code: 'address-changed', data: { before: withoutSecrets(before), after } });
  if (observed) problems.push(...traitProblems(previous, observed.traits));
  const losses = lossesBetween(previous, current, status, config, observed, counted);
  const lostFields = new Set(losses.map(fieldOf));
  problems.push(
    ...losses,
    ...unreadLossesBetween(previous, current, contract, observed).filter((each) => !lostFields.has(fieldOf(each))),
  );
  if (previous.contractSha256 !== current.contractSha256) problems.push({ code: 'contract-changed', data: {} });
  return withoutAllowed(problems, config.allow);
}

/** Returns the field that a problem is about, so that each field's loss is reported only once. */
function fieldOf({ data }: BaselineProblem): unknown {
  return 'field' in data ? data.field : undefined;
}

/**
 * Builds the evidence to store: facts about how the pages looked, apart from their values (see `evidenceSchema`).
 * `peaksFrom` is the baseline whose highest counts are carried over, and is undefined when a loss is accepted. If the
 * pages are not available (`observed` is undefined), the traits in `earlier` are kept.
 */
function evidenceOf(
  peaksFrom: Baseline | undefined,
  current: Baseline,
  config: Config,
  earlier: Evidence | undefined,
  observed: (Observations & { failedPages?: ReadonlySet<string> }) | undefined,
): Evidence | undefined {
  const peaks = peaksFrom && storedMap(peaksOf(config.fields, peaksFrom, current));
  // `written` is keyed by the paths of the earlier values, so it stays valid only if those values are unchanged.
  const written = peaksFrom && isDeepStrictEqual(peaksFrom.fields, current.fields) ? earlier?.written : undefined;
  if (!observed) return (earlier ?? peaks) && { traits: {}, ...earlier, peaks, written };
  return {
    traits: storedTraits(observed.traits, earlier?.traits, observed.failedPages),
    unfiltered: storedMap(observed.unfiltered),
    peaks,
    written: Object.fromEntries(observed.written),
  };
}
