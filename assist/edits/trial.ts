// Tries a change to the contract before it is offered. A "trial" is the changed contract and its results on the page
// and the fixtures.
import { isDeepStrictEqual } from 'node:util';
import { analyse, type Analysis, type CheckContext, documentOf } from '../../core/analyse';
import { type Contract, reparse } from '../../core/contract/contract';
import { ContractError, type Edit } from '../../core/contract/contract-error';
import { appendValue, applyEdits, removeValue, setValue } from '../../core/contract/edit';
import { editContract } from '../../core/contract/edit-contract';
import { fieldExpressions } from '../../core/contract/field-expressions';
import { topLists } from '../../core/contract/plan';
import type { RulePath } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { withJobChoice } from '../../core/contract/variables';
import type { YamlValue } from '../../core/contract/yaml-text';
import { type Links, linksOf } from '../../core/fields/links';
import { fieldsOf, topListsIn, type Trace } from '../../core/fields/trace';
import { Refusal } from '../../core/errors';
import { withoutAllowed } from '../../core/findings/findings';
import { INPUT_FINDINGS } from '../../core/findings/input';
import { baseAddress } from '../../core/requests/address';
import { errorsOf, type Finding, applyStrict } from '../../core/result';
import { passes, type Status } from '../../core/status';
import { PageText } from '../../core/text/page-text';
import { parsesWithScripting } from '../../core/text/rules';
import { withoutSecrets } from '../../core/url';
import { type CheckProgress, judge } from '../../core/verdict/judge';
import type { CheckedPage, Fixture } from '../pages';

export interface ProposedEdit {
  kind: 'require' | 'skip' | 'root' | 'reject' | 'empty' | 'field' | 'records' | 'table' | 'fix';
  title: string;
  /** Edits of the contract's source text. */
  edits: Edit[];
}

/** Turns a trial into a proposal. If a fixture that should fail would pass, the title says so. */
export function proposalOf(trial: Trial, kind: ProposedEdit['kind'], title: string): ProposedEdit {
  const names = trial.effects().flatMap((effect) => (effect.kind === 'lets-pass' ? effect.fixture.name : []));
  return {
    kind,
    title: names[0] ? `${title}. This lets the failing ${names.join(' and ')} pass` : title,
    edits: trial.edits,
  };
}

/** The parts of an `Analysis` that a trial needs. */
export interface TrialAnalysis {
  result: { status: Status; findings: Finding[] };
  /** The findings with their data, and with the severity that they have without `strict`. */
  findings: Finding[];
  page?: PageText;
  trace?: Trace[];
  links?: Pick<Links, 'next'>;
}

/**
 * Analyses a page with the `changed` contract, reusing its tree and text where possible. The page is not decoded again,
 * so `format` is the only `input` key that has an effect.
 */
function reanalyse({ analysis, checkContext }: CheckedPage, old: Contract, changed: Contract): TrialAnalysis {
  const { config } = withJobChoice(changed, checkContext);
  if (!analysis.page) return analysis;
  if (config.input.format !== old.config.input.format)
    return analyse(analysis.page.document.source, changed, checkContext);
  const findings = [...changed.warnings, ...analysis.findings.filter(({ code }) => code in INPUT_FINDINGS)];
  const hasReplacements = findings.some(({ code }) => code === 'decode-replaced');
  const verdictOf = (status: Status): Pick<TrialAnalysis, 'result' | 'findings'> => {
    const verdict = { status, findings: withoutAllowed(findings, config.allow) };
    return { result: config.strict ? applyStrict(verdict) : verdict, findings: verdict.findings };
  };
  try {
    const isSameText = isSameJson([config.text, config.url], [old.config.text, old.config.url]);
    const page = isSameText ? analysis.page : pageTextWithConfig(analysis.page, config, checkContext);
    const kept = page.text && !hasReplacements ? reusableTraces(analysis, old.config, config) : [];
    // Always extract at least one field again. Without fields, the page would be judged by the rules for text-only
    // contracts.
    if (kept.length === config.fields.length) kept.pop();
    const rest = { ...config, fields: config.fields.filter(({ name }) => !kept.some((field) => field.name === name)) };
    const gathered: CheckProgress = { findings, trace: [] };
    const pageNumber = config.next && checkContext.pageNumber;
    const { encoding } = page.document;
    const status = judge(page, rest, { now: checkContext.now, encoding, hasReplacements, pageNumber }, gathered);
    const links = config.next && linksOf(rest, gathered, pageNumber ?? 1, encoding);
    const hasRecords = topListsIn(kept).some(({ state }) => state === 'ok');
    const trace = [...kept, ...gathered.trace];
    return { ...verdictOf(status === 'empty' && hasRecords ? 'ok' : status), page, trace, links };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.push(error.finding);
    return verdictOf(error.status);
  }
}

function pageTextWithConfig(old: PageText, config: Config, checkContext: CheckContext): PageText {
  const scripting = parsesWithScripting(config.text);
  let { document } = old;
  if (scripting !== parsesWithScripting(old.config)) document = documentOf(document, config);
  const url = checkContext.url ?? baseAddress(config, checkContext.now);
  return new PageText(document, config.text, url && withoutSecrets(url));
}

/**
 * Returns the traces of fields that had no finding and that the change cannot affect. Reusing them saves most of the
 * work.
 */
function reusableTraces({ trace = [], result }: Analysis, old: Config, changed: Config): Trace[] {
  const sharedSettingsOf = ({ text: { skip, keep, blocks, inline }, empty, url, allow }: Config): unknown => [
    skip,
    keep,
    blocks,
    inline,
    empty,
    url,
    allow,
  ];
  if (result.status === 'error-page' || !isSameJson(sharedSettingsOf(old), sharedSettingsOf(changed))) return [];
  // Reuse nothing if fields depend on each other: expressions and `count` read other fields, and `min` depends on
  // `next`.
  if (changed.next || fieldExpressions(changed)[0] || topLists(changed.fields).some(({ total }) => total)) return [];
  return trace.filter(({ name, state }, index) => {
    const field = old.fields[index]!;
    const now = changed.fields.find((each) => each.name === name);
    return (
      state === 'ok' && isSameJson(field, now) && !result.findings.some(({ rule }) => rule?.startsWith(field.rule))
    );
  });
}

function isSameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** One change to a contract. It is a function of the source, because earlier changes shift the offsets. */
export type Change = (source: string) => Edit[];

export function setAt(path: RulePath, value: YamlValue): Change {
  return (source) => setValue(source, path, value);
}

export function appendAt(path: RulePath, value: YamlValue): Change {
  return (source) => appendValue(source, path, value);
}

export function removeAt(path: RulePath): Change {
  return (source) => removeValue(source, path);
}

/** A possible fix that has not been tried yet. */
export interface Remedy {
  title: string;
  changes: Change[];
  /** An extra check that the result is what the title promises, for when removing the finding does not prove that. */
  verify?: (after: TrialAnalysis) => boolean;
}

/** The unchanged contract, the current page, and the contract's other fixtures. */
export interface TrialContext {
  contract: Contract;
  page: CheckedPage;
  fixtures: readonly Fixture[];
}

export function goodFixturesOf({ fixtures }: TrialContext): Fixture[] {
  return fixtures.filter(({ shouldPass }) => shouldPass);
}

export interface FixtureEffect {
  fixture: Fixture;
  kind:
    | /** The fixture should pass, and gets a new error. */ 'breaks'
    | /** The fixture still passes, but with different text or fields. */ 'changes-output'
    | /** The fixture should pass, failed before, and now passes. */ 'mends'
    | /** The fixture should fail, but now passes. */ 'lets-pass'
    | /** The fixture still fails, but with a different status, codes or partial output. */ 'fails-otherwise';
}

/** Returns the names of the fixtures whose expectations would have to be updated. */
export function fixturesOutdatedBy(effects: readonly FixtureEffect[]): string[] {
  return effects
    .filter(({ fixture, kind }) => fixture.isRecorded && kind !== 'mends')
    .map(({ fixture }) => fixture.name);
}

/** A changed contract that is valid. Each page is analysed with it on first use. */
export class Trial {
  private readonly analyses = new Map<CheckedPage, TrialAnalysis>();

  private constructor(
    private readonly context: TrialContext,
    readonly edits: Edit[],
    readonly contract: Contract,
  ) {}

  static of(context: TrialContext, changes: readonly Change[]): Trial | undefined {
    const { source } = context.contract;
    const edits = editContract(context.contract, changes);
    if (edits.length === 0) return undefined;
    try {
      return new Trial(context, edits, reparse(context.contract, applyEdits(source, edits)));
    } catch (error) {
      if (error instanceof ContractError) return undefined;
      throw error;
    }
  }

  analysisOf(page: CheckedPage = this.context.page): TrialAnalysis {
    if (!this.analyses.has(page)) this.analyses.set(page, reanalyse(page, this.context.contract, this.contract));
    return this.analyses.get(page)!;
  }

  removesFinding(found: Finding, page: CheckedPage = this.context.page): boolean {
    return this.analysisOf(page).findings.every(({ code, rule }) => code !== found.code || rule !== found.rule);
  }

  /** Returns the errors that the change adds to a page. */
  newErrors(page: CheckedPage = this.context.page): Finding[] {
    // Compare rules without their indexes, because removing one rule renumbers the following ones.
    const keyOf = ({ code, rule }: Finding): string => `${code} ${rule?.replace(/\[\d+\]/g, '')}`;
    const unmatched = new Map<string, number>();
    const add = (key: string, count: number): number => unmatched.set(key, (unmatched.get(key) ?? 0) + count).get(key)!;
    for (const known of errorsOf(page.analysis.result)) add(keyOf(known), known.count ?? 1);
    return errorsOf(this.analysisOf(page).result).filter((found) => add(keyOf(found), -(found.count ?? 1)) < 0);
  }

  /** Returns the change's effect on each fixture, including failing fixtures. Unaffected fixtures are omitted. */
  effects(): FixtureEffect[] {
    return this.context.fixtures.flatMap((fixture) => {
      const kind = this.effectOn(fixture);
      return kind ? { fixture, kind } : [];
    });
  }

  breaksNoFixture(): boolean {
    return this.effects().every(({ kind }) => kind !== 'breaks');
  }

  isHarmless(): boolean {
    return this.newErrors().length === 0 && this.breaksNoFixture();
  }

  private effectOn(fixture: Fixture): FixtureEffect['kind'] | undefined {
    const [before, after] = [fixture.analysis, this.analysisOf(fixture)];
    const [was, is] = [before.result.status, after.result.status];
    const isSame = isDeepStrictEqual(expectationOf(before), expectationOf(after));
    if (passes(was)) return is !== was ? 'breaks' : isSame ? undefined : 'changes-output';
    if (passes(is)) return fixture.shouldPass ? 'mends' : 'lets-pass';
    if (fixture.shouldPass) return this.newErrors(fixture).length > 0 ? 'breaks' : undefined;
    return isSame ? undefined : 'fails-otherwise';
  }
}

/** Returns the parts of an analysis that an expectation records or depends on. */
function expectationOf({ result, page, trace = [], links }: TrialAnalysis): unknown {
  return [
    result.status,
    new Set(errorsOf(result).map(({ code }) => code)),
    page?.isRootMissing || page?.text,
    fieldsOf(trace),
    links?.next?.address,
  ];
}
