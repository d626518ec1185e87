// Mutation testing for contracts: damages the passing fixtures, and reports the damage that the contract does not
// catch.
import { isDeepStrictEqual } from 'node:util';
import { analyse, type CheckContext } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Config } from '../../core/contract/schema';
import type { Range } from '../../core/range';
import { contentOf, errorsOf, type FieldValue, type Result } from '../../core/result';
import { passes } from '../../core/status';
import { UserError } from '../../core/errors';
import { plural, quote } from '../../core/wording';
import type { Repair } from '../edits/repair';
import { type TrialContext, type FixtureEffect, fixturesOutdatedBy, type Remedy, Trial } from '../edits/trial';
import { editPage } from '../page-source';
import type { Fixture, OnProgress } from '../pages';
import { type MutantKind, type Mutation, mutationsOf, type OriginalFixture, pageReplacements } from './mutations';
import { remediesFor } from './remedies';
import { transientPartsOf } from './transient';

export type MutantOutcome = 'caught' | 'harmless' | 'silent' | 'baseline-only';

export interface Mutant {
  fixture: string;
  kind: MutantKind;
  description: string;
  /** Where the damage starts in the fixture. */
  range: Range;
  outcome: MutantOutcome;
  /** The finding that caught the mutant, or a description of what is wrong with the output. */
  detail: string;
  /**
   * For a silent mutant, a rule that catches it, if one was found. Mutants that one rule catches share the same fix.
   */
  fix?: Repair;
}

export interface Audit {
  counts: Record<MutantOutcome, number>;
  mutants: Mutant[];
  /** All fixes combined. The individual fixes cannot be applied in sequence, because each edits the current source. */
  fixAll?: Repair;
}

type Content = ReturnType<typeof contentOf>;

/** Returns true if a passing result would fail when it is compared with a baseline made from the earlier result. */
type FailsBaseline = (earlier: Result, result: Result, config: Config) => boolean;

/** Damages each passing fixture in the ways that sites change, and checks each damaged page against the contract. */
export function audit(
  contract: Contract,
  fixtures: readonly Fixture[],
  failsBaseline: FailsBaseline,
  onProgress?: OnProgress,
): Audit {
  const passing = fixtures.filter(({ analysis }) => passes(analysis.result.status));
  if (!passing[0]) throw new UserError('There is no passing fixture to audit. Add one with "html-contract add".');
  // Prefer first pages. Only the lists of later pages are used, so damage to their other fields would seem silent.
  const firstPages = passing.filter(({ checkContext }) => (checkContext.pageNumber ?? 1) === 1);
  const cases = (firstPages[0] ? firstPages : passing).flatMap((fixture, index) => {
    const { analysis } = fixture;
    const { config } = contract;
    const original: OriginalFixture = {
      analysis,
      page: analysis.page!,
      config,
      transient: transientPartsOf(analysis, config),
    };
    // The replacement pages are the same for every fixture, so they are tried only once.
    const mutations = [...(index === 0 ? pageReplacements(original) : []), ...mutationsOf(original)];
    return mutations.map((mutation) => ({ fixture, original, mutation }));
  });
  const pages = passing.map(({ analysis }) => analysis.page!);
  const fixes = new FixFinder({ contract, page: passing[0], fixtures });

  const judge = ({
    fixture,
    original,
    mutation,
  }: (typeof cases)[number]): Pick<Mutant, 'outcome' | 'detail' | 'fix'> => {
    const source = editPage(original.page.document.source, mutation.edits);
    const damaged = analyse(source, contract, fixture.checkContext);
    if (!passes(damaged.result.status)) return { outcome: 'caught', detail: describeFirstError(damaged.result) };
    const damage = describeDamage(original.analysis.result, damaged.result, mutation);
    if (!damage) return { outcome: 'harmless', detail: 'The output is the same.' };
    if (mutation.isPlausible || losesOnlyTransient(original, damaged.result))
      return { outcome: 'baseline-only', detail: `${damage} A true page could look like this.` };
    const fix = fixes.find(source, fixture.checkContext, remediesFor(mutation, original, damaged, pages));
    if (fix) return { outcome: 'silent', detail: damage, fix };
    const detail = `${damage} No rule was found that tells it from all the fixtures`;
    return failsBaseline(original.analysis.result, damaged.result, contract.config)
      ? { outcome: 'baseline-only', detail: `${detail}, but it fails against a baseline.` }
      : { outcome: 'silent', detail: `${detail}, and a baseline would pass it as a change.` };
  };
  const mutants = cases.map((each, index): Mutant => {
    const { kind, description, edits } = each.mutation;
    const mutant = { fixture: each.fixture.name, kind, description, range: edits[0]!.range, ...judge(each) };
    onProgress?.(index + 1, cases.length);
    return mutant;
  });

  const counts = { caught: 0, harmless: 0, silent: 0, 'baseline-only': 0 };
  for (const { outcome } of mutants) counts[outcome]++;
  const fixAll = fixes.combinedFix();
  return { counts, mutants, ...(fixAll && { fixAll }) };
}

/**
 * Tracks the remedies that have been offered for silent mutants, and each remedy's effect on the fixtures, by title.
 */
class FixFinder {
  private readonly offered = new Map<string, Remedy>();
  private readonly repairsByTitle = new Map<string, Repair | undefined>();

  constructor(private readonly context: TrialContext) {}

  /**
   * Returns a fix that makes the damaged page fail. Fixes that were already offered are tried first, and a fix that
   * needs no update of an expectation is preferred.
   */
  find(damaged: string, checkContext: CheckContext, remedies: Iterable<Remedy>): Repair | undefined {
    let best: { remedy: Remedy; repair: Repair } | undefined;
    for (const remedy of this.offeredAnd(remedies)) {
      const repair = this.repairIfCaught(damaged, checkContext, remedy);
      if (repair && (!best || repair.updates.length === 0)) best = { remedy, repair };
      if (repair?.updates.length === 0) break;
    }
    if (best) this.offered.set(best.remedy.title, best.remedy);
    return best?.repair;
  }

  combinedFix(): Repair | undefined {
    const changes = [...this.offered.values()].flatMap((remedy) => remedy.changes);
    const trial = Trial.of(this.context, changes);
    return trial && repairOf(`Apply ${plural(this.offered.size, 'fix', 'fixes')}`, trial);
  }

  private *offeredAnd(remedies: Iterable<Remedy>): Generator<Remedy> {
    yield* this.offered.values();
    yield* remedies;
  }

  private repairIfCaught(damaged: string, checkContext: CheckContext, { title, changes }: Remedy): Repair | undefined {
    const trial = Trial.of(this.context, changes);
    if (!trial || passes(analyse(damaged, trial.contract, checkContext).result.status)) return undefined;
    if (!this.repairsByTitle.has(title)) this.repairsByTitle.set(title, repairOf(title, trial));
    return this.repairsByTitle.get(title);
  }
}

/**
 * Returns the trial as a repair if it is harmless. A failing fixture may fail one more rule, but no fixture may change
 * its status, and a passing fixture may not change at all.
 */
function repairOf(title: string, trial: Trial): Repair | undefined {
  const effects = trial.effects();
  const isHarmless = ({ fixture, kind }: FixtureEffect): boolean =>
    kind === 'fails-otherwise' && trial.analysisOf(fixture).result.status === fixture.analysis.result.status;
  return effects.every(isHarmless) ? { title, edits: trial.edits, updates: fixturesOutdatedBy(effects) } : undefined;
}

/**
 * True if the damage removed only parts such as a consent dialog, advertisements or a pager, which a valid page may
 * lack.
 */
function losesOnlyTransient({ analysis, transient }: OriginalFixture, damaged: Result): boolean {
  const [before, after] = [analysis.result, damaged].map(contentOf) as [Content, Content];
  const stableLinesOf = ({ text }: Content): string[] => text.split('\n').filter((line) => !transient.lines.has(line));
  return (
    isDeepStrictEqual([analysis.result.status, before.fields], [damaged.status, after.fields]) &&
    before.text.startsWith(after.text) &&
    stableLinesOf(before).length <= stableLinesOf(after).length
  );
}

function describeFirstError(result: Result): string {
  const { code, rule } = errorsOf(result)[0]!;
  return `${result.status}: ${code}${rule ? ` at ${rule}` : ''}`;
}

/** Describes the first thing that is wrong with a damaged page's output. Returns undefined if nothing is wrong. */
function describeDamage(original: Result, damaged: Result, { changesText }: Mutation): string | undefined {
  const [before, after] = [contentOf(original), contentOf(damaged)];
  if (original.status !== damaged.status) return `The status is ${damaged.status} instead of ${original.status}.`;
  if (!isDeepStrictEqual(before.fields, after.fields)) return describeDifference(before.fields, after.fields, '');
  if (changesText || before.text === after.text) return undefined;
  const [oldLines, lines] = [before.text.split('\n'), after.text.split('\n')];
  const absent = (some: string[], others: Set<string>): string[] => some.filter((line) => !others.has(line));
  const [lost, gained] = [absent(oldLines, new Set(lines)), absent(lines, new Set(oldLines))];
  if (lost[0])
    return `The text loses ${lost.length} of its ${plural(oldLines.length, 'line')}, from ${quote(lost[0], 40)}.`;
  if (gained[0]) return `The text gains ${plural(gained.length, 'line')}, from ${quote(gained[0], 40)}.`;
  return `The text has ${plural(lines.length, 'line')} instead of ${oldLines.length}.`;
}

function describeDifference(before: FieldValue, after: FieldValue, path: string): string {
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length) {
    return `${path} has ${plural(after.length, 'entry', 'entries')} instead of ${before.length}.`;
  }
  if (typeof before === 'object' && typeof after === 'object' && before && after) {
    const others = new Map(Object.entries(after));
    const [key, value] = Object.entries(before).find(([name, own]) => !isDeepStrictEqual(own, others.get(name)))!;
    return describeDifference(
      value,
      others.get(key)!,
      Array.isArray(before) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
    );
  }
  const formatValue = (value: FieldValue): string =>
    typeof value === 'string' ? quote(value, 40) : JSON.stringify(value);
  return `${path} is ${formatValue(after)} instead of ${formatValue(before)}.`;
}
