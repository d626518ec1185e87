// Finds what changed between a passing page and a new page, rule by rule, and the repairs that pass on both pages.
import { isDeepStrictEqual } from 'node:util';
import { analyse, type CheckContext } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Field } from '../../core/contract/field-schema';
import { type FieldNode, fieldTree } from '../../core/contract/field-tree';
import { fieldsOptionalOnPage } from '../../core/contract/plan';
import { entriesOf, isWithinRule } from '../../core/contract/rule-path';
import { fieldsOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import { type Document, type Element, parentOf } from '../../core/parse/tree';
import { errorsOf, type Fields, type Finding } from '../../core/result';
import { passes } from '../../core/status';
import { UserError } from '../../core/errors';
import { plural } from '../../core/wording';
import {
  changesToWrite,
  eitherDefinitions,
  shortKeyOf,
  fieldToYaml,
  writtenAt,
  writtenFieldsOf,
} from '../edits/fields';
import {
  type Change,
  type FixtureEffect,
  goodFixturesOf,
  fixturesOutdatedBy,
  Trial,
  type TrialAnalysis,
  type TrialContext,
} from '../edits/trial';
import { type PageIndex } from '../infer/page-index';
import {
  allTraces,
  type CheckedPage,
  firstErrorsOf,
  type Fixture,
  indexOfPage,
  type OnProgress,
  verdictKeyOf,
} from '../pages';
import { type SettledChanges, settleDoubts } from '../propose/settle';
import { withoutFiller } from '../shrink/fragments';
import type { Candidate, Difference, Explanation, RuleRepair } from './explanation';
import { type FieldOption, optionsOfSiblings } from './fields';
import { isFatal, type Side, traceItemsIn } from './sides';
import { lostTextOption, nextOption, regionOption, type TextOption, wordingOption } from './text-rules';
import { THRESHOLD } from './weights';

interface ExplainInputs {
  /** The pages to compare with. The passing page that is most similar to the new page is used. */
  good: readonly Fixture[];
  /** The field values of the last successful run. */
  baseline?: Fields;
  onProgress?: OnProgress;
}

/** One way to repair one rule, or one top-level field, without breaking a fixture. */
interface RepairOption {
  changes: Change[];
  rules: RuleRepair[];
  /** How far this option's score is below the best option's score. */
  gap: number;
}

const MAX_CANDIDATES = 5;
const MAX_STALE_MESSAGES = 3;
/** The most pieces of moved text to repair. Each piece costs a check of the page. */
const MAX_MOVES = 4;
/** The nesting limit of browsers. The search visits each element's ancestors, so its time grows with the depth. */
const MAX_DEPTH = 512;

/**
 * Explains why the context's page fails, and proposes repairs. Each repair is checked against the passing page that was
 * used for comparison, and against all of the context's fixtures.
 */
export function explain(context: TrialContext, { good, baseline = {}, onProgress }: ExplainInputs): Explanation {
  const { contract, page } = context;
  const old = closestPassingFixture(contract, good, page);
  const { result } = page.analysis;
  const head = { status: result.status, comparedWith: old.name };
  const whyNoSearch = whyNotSearched(old, page);
  if (whyNoSearch) {
    const changes = firstErrorsOf(result).map(differenceFromFinding);
    return { ...head, changes, whyNoRepair: whyNoSearch, candidates: [] };
  }
  const fixtures = [old, ...context.fixtures.filter(({ name }) => name !== old.name)];
  const repairs = new RepairSearch({ contract, page, fixtures }, old, onProgress);
  repairs.repairText();
  repairs.repairNext();
  repairs.repairFields(baseline);
  repairs.repairRequirements();

  const choices = repairs.optionCombinations();
  const attempts = choices.flatMap((choice) => repairs.candidateOf(choice) ?? []);
  const candidates = attempts.flatMap(({ candidate, holds }) => (holds ? candidate : [])).slice(0, MAX_CANDIDATES);
  // Only the combination of every rule's best option can be certain, and only if every broken rule has a repair.
  for (const candidate of candidates)
    candidate.certain &&= candidate === attempts[0]!.candidate && repairs.unrepaired.length === 0;
  const [first] = candidates;
  const ruleRepairs = first?.rules ?? choices[0]!.flatMap(({ rules }) => rules);
  const known = [...ruleRepairs.map(differenceIn), ...repairs.unrepaired];
  const isNew = ({ rule }: Finding): boolean => !known.some((change) => isWithinRule(rule, change.rule ?? ''));
  const remaining = first?.rules[0] ? [] : firstErrorsOf(repairs.analysis().result).filter(isNew);
  const changes = [...known, ...remaining.map(differenceFromFinding)];
  if (changes.length === 0) return { ...head, changes, candidates };
  if (first?.certain)
    return { ...head, changes, repair: { title: first.title, edits: first.edits, updates: first.updates }, candidates };
  const whyNoRepair = first
    ? whyNotCertain(first, candidates.length)
    : (repairs.obstacle ?? 'No change to the contract was found that gives its values on this page.');
  return {
    ...head,
    changes,
    whyNoRepair,
    candidates,
    ...(!first && attempts[0] && { partial: attempts[0].candidate }),
  };
}

function whyNotSearched(old: Fixture, page: CheckedPage): string | undefined {
  if (!page.analysis.page || page.analysis.result.status === 'error-page')
    return 'The page has not been redesigned, so the contract is right to fail.';
  const deep = [page, old].find(({ analysis }) => isTooDeep(analysis.page!.document));
  return deep && `Elements are nested more than ${MAX_DEPTH} deep in ${deep.name}, so no repair was looked for.`;
}

function isTooDeep({ elements }: Document): boolean {
  const depths = new Map<Element | undefined, number>();
  return elements.some((element) => {
    const depth = (depths.get(parentOf(element)) ?? 0) + 1;
    depths.set(element, depth);
    return depth > MAX_DEPTH;
  });
}

function whyNotCertain(first: Candidate, count: number): string {
  const subject = count > 1 ? `None of the ${count} candidates is` : 'The one candidate is not';
  const [reservation = ''] = [...first.rules.flatMap(({ doubts }) => doubts), ...first.doubts];
  return `${subject} certain. ${reservation}`.trim();
}

/**
 * Collects repair options for the rules, in dependency order. A rule without a repair does not block the other rules.
 */
class RepairSearch {
  /** The page changes for which no repair was found. */
  readonly unrepaired: Difference[] = [];
  /** The reason why a repair that was found cannot be used. */
  obstacle?: string;
  /** The repair options of each rule that needs a change. */
  private readonly options: RepairOption[][] = [];
  private readonly oldIndex: PageIndex;
  private latestTrial?: Trial;
  /** The last few trials that broke no fixture. They are reused so that no page is checked twice with one contract. */
  private acceptedTrials: Trial[] = [];
  private progress = 0;

  constructor(
    private readonly context: TrialContext,
    old: Fixture,
    private readonly onProgress?: OnProgress,
  ) {
    this.oldIndex = indexOfPage(old, context.contract);
  }

  /** Returns the analysis of the new page with the best options found so far applied. */
  analysis(): TrialAnalysis {
    return this.latestTrial?.analysisOf() ?? this.context.page.analysis;
  }

  repairText(): void {
    const { text } = this.context.contract.config;
    if (this.newIndex().page.isRootMissing)
      this.addText(regionOption('text.root', text.root!, this.oldIndex, this.newIndex(), false));
    for (const key of ['skip', 'keep', 'blocks', 'inline'] as const) {
      for (const { rule, value } of entriesOf(text[key], `text.${key}`))
        this.addText(regionOption(rule, value, this.oldIndex, this.newIndex(), true));
    }
    for (let moves = 0; moves < MAX_MOVES; moves++)
      if (!this.addText(lostTextOption(this.oldIndex, this.newIndex()))) break;
  }

  repairNext(): void {
    const { contract, page, fixtures } = this.context;
    if (!contract.config.next || this.analysis().links?.next) return;
    const old = fixtures.find(({ analysis }) => analysis.links.next)?.analysis.links.next;
    this.addText(nextOption(contract, old, this.newIndex(), page.checkContext.pageNumber), 'next');
  }

  repairFields(baseline: Fields): void {
    const { contract } = this.context;
    const { config } = contract;
    const fields = writtenFieldsOf(contract);
    const [before, after] = [this.oldIndex, this.newIndex()];
    const traces = allTraces(this.analysis().trace);
    const unneeded = fieldsOptionalOnPage(config.fields, this.context.page.checkContext.pageNumber);
    const skippedRules = [...unneeded, ...traces.filter(({ state }) => state === 'empty')].map(({ rule }) => rule);
    const nodes = fieldTree(fields, config.input.format).filter(({ rule }) => !skippedRules.includes(rule));
    const all = optionsOfSiblings(nodes, (node) => {
      this.progress = (nodes.indexOf(node) + 1) / (nodes.length + 2);
      const { name } = node;
      const sideOf = (index: PageIndex): Side => ({ index, scopes: [index.scope], place: { name } });
      const known = Object.hasOwn(baseline, name) ? [baseline[name]!] : [];
      return {
        old: sideOf(before),
        now: sideOf(after),
        baselineValues: known,
        hints: [],
        onTick: () => this.reportProgress(),
      };
    });
    nodes.forEach((node, at) => this.addField(node, fields[node.name]!, all[at]!));
  }

  repairRequirements(): void {
    this.context.contract.config.require.forEach((requirement, at) => {
      const rule = `require[${at}]`;
      const code = errorsOf(this.analysis().result).find((error) => error.rule === rule)?.code;
      if (code === 'missing-heading' || code === 'missing-text')
        this.addText(wordingOption(requirement, at, this.oldIndex, this.newIndex()), rule);
      else if (code && requirement.select)
        this.addText(regionOption(`${rule}.select`, requirement.select, this.oldIndex, this.newIndex(), false), rule);
    });
  }

  /**
   * Returns combinations of options: first every rule's best, then variants that differ in one rule, likeliest first.
   */
  optionCombinations(): RepairOption[][] {
    const best = this.options.map(([first]) => first!);
    const others = this.options.flatMap((options, at) =>
      options.slice(1).map((option) => ({ option, choice: best.with(at, option) })),
    );
    const likeliest = others.toSorted((a, b) => a.option.gap - b.option.gap).slice(0, MAX_CANDIDATES);
    return [best, ...likeliest.map(({ choice }) => choice)];
  }

  candidateOf(choice: readonly RepairOption[]): { candidate: Candidate; holds: boolean } | undefined {
    this.reportProgress();
    const changes = choice.flatMap((option) => option.changes);
    const { trial, notes } = this.trialWithDoubtsSettled(changes);
    const effects = trial?.effects();
    if (!trial || !effects || this.objectionTo(trial, effects, true)) return undefined;
    const { result } = trial.analysisOf();
    const old = this.context.fixtures[0]!.analysis.result;
    const stale = result.findings.filter(({ code }) => code === 'value-too-old').map(({ message }) => message);
    const reservations = [...notes, ...stale.slice(0, MAX_STALE_MESSAGES)];
    if (!notes[0] && onlySilencesDoubts(this.context, trial)) reservations.push('It only leaves out what was doubted.');
    if (passes(result.status) && result.status !== old.status)
      reservations.push(`The page would count as ${result.status}.`);
    const rules = choice.flatMap((option) => option.rules);
    const names = [...new Set(rules.map(({ rule }) => rule))];
    const holds = result.status !== 'error-page' && errorsOf(result).every(({ code }) => code === 'value-too-old');
    const subject = names.length > 2 ? plural(names.length, 'rule') : names.join(' and ');
    const title = names[0] ? `Repair ${subject}` : `Settle ${plural(notes.length, 'doubt')}`;
    const certain = holds && reservations.length === 0 && rules.every((rule) => rule.doubts.length === 0);
    const repair = { title, edits: trial.edits, updates: fixturesOutdatedBy(effects) };
    return { candidate: { ...repair, certain, rules, doubts: reservations }, holds };
  }

  /**
   * If the page's only remaining errors are doubts, adds a key that settles each. Nobody has confirmed the values, so
   * the returned `notes` count as reservations.
   */
  private trialWithDoubtsSettled(changes: readonly Change[]): Pick<SettledChanges, 'trial' | 'notes'> {
    const { context } = this;
    const trial = this.trialOf(changes);
    const { findings } = trial?.analysisOf() ?? context.page.analysis;
    if (!findings.some(isDoubt) || findings.some(isFatal)) return { trial, notes: [] };
    const pages = [context.page, ...goodFixturesOf(context)];
    return settleDoubts(context, changes, pages, {
      accepts: (after, before, page) =>
        page === context.page || isDeepStrictEqual(fieldsOf(after.trace ?? []), fieldsOf(before.trace ?? [])),
    });
  }

  private newIndex(): PageIndex {
    const { contract, page } = this.context;
    const analysis = { ...page.analysis, page: this.analysis().page ?? page.analysis.page };
    return indexOfPage({ ...page, analysis }, contract);
  }

  private reportProgress(): void {
    this.onProgress?.(Math.round(100 * this.progress), 100);
  }

  /** Adds the usable options of a top-level field. `old` is the field as it is written in the contract. */
  private addField({ rule, path, field }: FieldNode, old: Field | string, options: readonly FieldOption[]): void {
    const [best] = options as [FieldOption];
    this.unrepaired.push(...best.lost);
    if (!best.rules[0]) return;
    const shortKey = shortKeyOf(this.context.contract);
    const changesFor = (option: FieldOption): Change[] | undefined => {
      const forms = [
        ...(option.both ? [option.both] : []),
        ...(field.either ? [] : eitherDefinitions(field, option.field)),
      ];
      const ways = forms.map((form) => changesToWrite(path, fieldToYaml(old, shortKey), fieldToYaml(form, shortKey)));
      // An option may leave the contract unchanged and only add a reservation.
      if (!ways[0]?.[0]) return [];
      return ways.find((way) => this.isUsable(way, best.lost.length === 0 ? rule : undefined));
    };
    const usable = options.flatMap((option) => {
      const changes = option.lost.length === best.lost.length && changesFor(option);
      return changes ? { changes, rules: option.rules, gap: best.score - option.score } : [];
    });
    if (!this.add(usable)) this.unrepaired.push(...best.rules.map(differenceIn));
  }

  private addText(option: TextOption | undefined, rule?: string): boolean {
    this.reportProgress();
    if (!option) return false;
    const way = option.alternatives.find((each) => this.isUsable([each], rule));
    if (!way) this.unrepaired.push(differenceIn(option.repair));
    return this.add(way ? [{ changes: [way], rules: [option.repair], gap: 0 }] : []);
  }

  private add(options: RepairOption[]): boolean {
    if (!options[0]) return false;
    this.options.push(options);
    this.latestTrial = this.trialWith([]);
    return true;
  }

  private trialWith(changes: readonly Change[]): Trial | undefined {
    return this.trialOf([...this.options.flatMap(([best]) => best!.changes), ...changes]);
  }

  private trialOf(changes: readonly Change[]): Trial | undefined {
    const trial = Trial.of(this.context, changes);
    return this.acceptedTrials.find(({ contract }) => contract.source === trial?.contract.source) ?? trial;
  }

  /** True if the changes break no fixture and leave no error at `rule`. */
  private isUsable(changes: readonly Change[], rule?: string): boolean {
    this.reportProgress();
    const trial = this.trialWith(changes);
    const failsRule = (found: Finding): boolean => isFatal(found) && isWithinRule(found.rule, rule!);
    if (!trial || (rule !== undefined && trial.analysisOf().result.findings.some(failsRule))) return false;
    if (this.objectionTo(trial, trial.effects(), false)) return false;
    this.acceptedTrials = [...this.acceptedTrials.slice(-MAX_CANDIDATES), trial];
    return true;
  }

  /**
   * Returns a message if the trial breaks a fixture. A failing fixture may fail differently, but it may start to pass
   * only if it records the breakage that is being repaired.
   */
  private objectionTo(trial: Trial, effects: readonly FixtureEffect[], isCompleteRepair: boolean): string | undefined {
    const { page } = this.context;
    const broken = effects.find(({ fixture, kind }) => {
      if (fixture.analysis.result.meta.sha256 === page.analysis.result.meta.sha256) return false;
      if (kind === 'fails-otherwise')
        return isCompleteRepair && trial.analysisOf(fixture).result.status !== fixture.analysis.result.status;
      return kind === 'lets-pass' ? !isSameBreakage(trial, fixture, page) : kind !== 'mends';
    });
    const objection = broken && `Following the change would break the expectation of ${broken.fixture.name}.`;
    this.obstacle ??= objection;
    return objection;
  }
}

/** True if the page has a doubt and the repair changes nothing but `except` and `allow`. */
function onlySilencesDoubts({ contract, page }: TrialContext, trial: Trial): boolean {
  const omit = (key: string, value: unknown): unknown => (key === 'except' || key === 'allow' ? undefined : value);
  const rest = (each: Contract): string => JSON.stringify(writtenAt(each, []), omit);
  return page.analysis.findings.some(isDoubt) && rest(contract) === rest(trial.contract);
}

/** True if the fixture appears to be a shrunk copy of the failing page. */
function isSameBreakage(trial: Trial, fixture: Fixture, page: CheckedPage): boolean {
  const wordsOn = (each: CheckedPage): string[] =>
    withoutFiller(trial.analysisOf(each).page?.text ?? '').match(/\S+/g) ?? [];
  const [known, words] = [new Set(wordsOn(page)), wordsOn(fixture)];
  const isShrunk = words.filter((word) => known.has(word)).length >= THRESHOLD.shrunkWords * words.length;
  return isShrunk && verdictKeyOf(fixture.analysis.result) === verdictKeyOf(page.analysis.result);
}

function differenceIn({ rule, kind, message, range, oldRange }: Difference): Difference {
  return { rule, kind, message, range, oldRange };
}

function differenceFromFinding({ rule, message, range }: Finding): Difference {
  return { rule, kind: 'other', message, range };
}

/**
 * Returns the passing page that shares the most lines with the new page. Pages that match the new page in being empty
 * or not, and in being a first or later page, are preferred.
 */
function closestPassingFixture(
  contract: Contract,
  pages: readonly Fixture[],
  { analysis, checkContext }: CheckedPage,
): Fixture {
  const { page, result, trace } = analysis;
  const lines = new Set(page?.wholePage().text.split('\n'));
  const status = trace?.some(({ state }) => state === 'empty') ? 'empty' : 'ok';
  const isLater = ({ pageNumber = 1 }: CheckContext): boolean => pageNumber > 1;
  const [best] = pages
    .map((other) => recheckedAtOldestDate(other, contract))
    .filter((fixture) => passes(fixture.analysis.result.status))
    .map((fixture) => ({
      fixture,
      isOther: Number(fixture.analysis.result.meta.sha256 !== result.meta.sha256),
      isAsFull: Number(fixture.analysis.result.status === status),
      isAsLate: Number(isLater(fixture.checkContext) === isLater(checkContext)),
      shared: fixture.analysis.page!.text.split('\n').filter((line) => lines.has(line)).length,
    }))
    .toSorted(
      (a, b) => b.isOther - a.isOther || b.isAsFull - a.isAsFull || b.isAsLate - a.isAsLate || b.shared - a.shared,
    );
  if (best) return best.fixture;
  if (pages.length !== 1)
    throw new UserError('There is no passing fixture to compare with. Add a page on which the contract holds.');
  const [failure] = errorsOf(pages[0]!.analysis.result);
  throw new UserError(`Expected ${pages[0]!.name} to pass the contract, but it fails. ${failure!.message}`);
}

/**
 * An old fixture may fail `maxAgeDays` only because time has passed. Such a fixture is checked again with the clock set
 * to its oldest date.
 */
function recheckedAtOldestDate(fixture: Fixture, contract: Contract): Fixture {
  const { result, trace, source } = fixture.analysis;
  const errors = errorsOf(result);
  if (!errors[0] || errors.some(({ code }) => code !== 'value-too-old')) return fixture;
  const stale = allTraces(trace).filter((each) => errors.some(({ rule }) => isWithinRule(rule, each.rule)));
  const dates = traceItemsIn(stale).map(({ value }) => value as string);
  const checkContext = { ...fixture.checkContext, now: new Date(dates.toSorted()[0]!).toISOString() };
  const analysis = analyse(source!, contract, checkContext);
  const kept = { ...analysis, result: { ...analysis.result, meta: result.meta } };
  return { ...fixture, checkContext, shouldPass: true, analysis: kept };
}
