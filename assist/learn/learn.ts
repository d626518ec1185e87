// Learns a contract's fields from pages and the values that those pages should produce.
import { isDeepStrictEqual } from 'node:util';
import { type Contract, parseContract } from '../../core/contract/contract';
import { keysWithRole } from '../../core/contract/field-keys';
import type { Field } from '../../core/contract/field-schema';
import { isWithinRule } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { yamlString } from '../../core/contract/yaml-text';
import { failureIn, fieldsOf, resultOf } from '../../core/fields/trace';
import { isDoubt } from '../../core/findings/findings';
import { errorsOf } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { resolveUrl, withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import {
  changesToWrite,
  combinedDefinitions,
  isComputed,
  shortKeyOf,
  withoutTopReferences,
  fieldToYaml,
  writtenAt,
  writtenFieldsOf,
} from '../edits/fields';
import { plural } from '../../core/wording';
import { type Change, type TrialContext, fixturesOutdatedBy, setAt, Trial } from '../edits/trial';
import { guessWarningsFor, learnField, verifyDraft } from '../infer/engine';
import {
  matchesExample,
  type ExampleCase,
  endsWithMore,
  type Example,
  firstValueOf,
  isRecordExample,
  itemsOfExample,
  lettersOfUrl,
  MORE_MARKER,
  type RecordExample,
  textOfExample,
  typeOfExample,
  valuesIn,
} from '../infer/examples';
import { isInMarkupOrData, isInMarkup } from '../infer/occurrences';
import {
  type CheckedPage,
  checkedPageOf,
  indexOfPage,
  inputLinesFor,
  type OnProgress,
  declaredUrlOf,
  type Page,
} from '../pages';
import { type SettledChanges, settleDoubts } from '../propose/settle';
import type { LearnResult, LearningProblem } from './learned';
import { detectPager } from './pager';
import { diagnose, isInNoscript, ambiguityProblem } from './problems';

export interface PageWithValues extends Page {
  /** The expected values, in the shape of a result's fields. */
  values: unknown;
}

/** A top-level field to learn. */
interface FieldToLearn {
  name: string;
  /** One case for each page. */
  cases: readonly ExampleCase[];
  /** The field's current definition, if the contract has one. */
  old?: Field;
}

const MAX_DEPTH = 20;
const MAX_DEFINITIONS = 4;
/** These keys state requirements on a field's values, so they are kept when the field gets a new source. */
const KEPT_KEYS = [...keysWithRole('rule', 'constraint', 'report'), 'min', 'max', 'unique'] as const;

type ExistingContract = Pick<TrialContext, 'contract' | 'fixtures'>;

/**
 * Learns fields into the `existing` contract, or into a new contract. A field that already produces its values is left
 * unchanged. If `isPartial` is true, fields that cannot be learned are left out instead of failing the whole run.
 */
export function learn(
  pages: readonly PageWithValues[],
  existing?: ExistingContract,
  onProgress?: OnProgress,
  isPartial = false,
): LearnResult {
  if (!pages[0]) throw new UserError('There is no page to learn from.');
  const examples = pages.map(examplesOf);
  const { contract, fixtures } = existing ?? { contract: newContract(pages[0], examples[0]!), fixtures: [] };
  const checked = pages.map((page) => checkedPageOf(page, contract));
  const unusable = checked.filter(({ analysis }) => !analysis.page || analysis.result.status === 'error-page');
  if (unusable[0])
    return failedWith(
      unusable.map(({ name, analysis }) => ({ page: name, message: errorsOf(analysis.result)[0]!.message })),
    );

  const context = { contract, page: checked[0]!, fixtures };
  const url = contract.config.url === undefined ? inferBaseUrl(checked, examples, contract) : undefined;
  const changes: Change[] = url ? [setAt(['url'], url)] : [];
  const trialWithUrl = Trial.of(context, changes);
  const indexes = checked.map((page) =>
    indexOfPage(
      trialWithUrl ? { ...page, analysis: { ...page.analysis, page: trialWithUrl.analysisOf(page).page } } : page,
      contract,
    ),
  );
  const names = [...new Set(examples.flatMap(Object.keys))];
  const settle = (all: readonly Change[]): SettledChanges => settleWithExamples(examples, context, all, checked);
  const alreadyProduces = (name: string): boolean =>
    checked.every(({ analysis }, page) => {
      const trace = analysis.trace?.find((each) => each.name === name);
      return trace && !failureIn(trace) && matchesExample(ownValue(examples[page]!, name), resultOf(trace));
    });
  const oldFields = writtenFieldsOf(contract);
  const problems: LearningProblem[] = [];
  /** The examples that the final contract must produce, without the fields that could not be learned. */
  const learnableExamples = examples.map((example) => ({ ...example }));
  const leftOut: string[] = [];
  let hasNewList = false;
  for (const [at, name] of names.entries()) {
    const onTick = (): void => onProgress?.(at, names.length);
    const writtenOld = ownValue(oldFields, name);
    const old = typeof writtenOld === 'string' ? { [shortKeyOf(contract)]: writtenOld } : writtenOld;
    // A `compute` expression is never rewritten. Its inputs are learned, and its result is verified afterwards.
    if (old?.compute !== undefined || (old && alreadyProduces(name))) continue;
    const cases = indexes.map((index, page) => ({
      index,
      scope: index.scope,
      example: asOnPage(ownValue(examples[page]!, name), old),
      startsList: endsWithMore(ownValue(examples[page]!, name)) && old?.where === undefined,
    }));
    const task = { name, cases, old };
    if (old && producesExamples(old, task)) continue;
    const definitionsFor = (some: readonly ExampleCase[]): Field[] =>
      learnField(some, { name }, MAX_DEFINITIONS, onTick).map(({ field }) => withOldKeys(field, task));
    let learned = definitionsFor(cases);
    if (!learned[0]) {
      const { problems: own, rest } = diagnose(
        name,
        cases,
        checked.map((page) => page.name),
        onTick,
      );
      problems.push(...own);
      // Only a new field may be learned in part. Rewriting an existing field would delete its other inner fields.
      if (isPartial && rest && !old) {
        learned = definitionsFor(rest);
        for (const [page, { example }] of rest.entries()) learnableExamples[page]![name] = example;
      }
    }
    const changesOrProblem =
      learned[0] && (ambiguityProblem(name, cases) ?? fitIntoContract(context, changes, learned, task, settle));
    if (Array.isArray(changesOrProblem)) {
      changes.push(...changesOrProblem);
      hasNewList ||= !old && cases.some(({ example }) => Array.isArray(example) && example.some(isRecordExample));
      continue;
    }
    if (changesOrProblem) problems.push(changesOrProblem);
    leftOut.push(name);
    for (const example of learnableExamples) delete example[name];
  }
  if (problems[0] && (!isPartial || leftOut.length === names.length)) return failedWith(problems);
  const verify = (more: readonly Change[]): LearnResult => {
    const learned = verifyOnPages(
      context,
      settleWithExamples(learnableExamples, context, [...changes, ...more], checked),
      checked,
      learnableExamples,
      leftOut,
    );
    return { ...learned, problems: [...problems, ...learned.problems] };
  };
  const isPaged = hasNewList && !contract.config.next;
  return isPaged ? withNextRule(pages[0], indexes[0]!.page, trialWithUrl?.contract ?? contract, verify) : verify([]);
}

/** Adds a `next` rule if the page has a pager, because the job would otherwise read only the list's first page. */
function withNextRule(
  page: Page,
  text: PageText,
  contract: Contract,
  verify: (more: readonly Change[]) => LearnResult,
): LearnResult {
  const pager = detectPager(page, text, contract);
  if (!pager) return verify([]);
  const url = pager.url && contract.config.url === undefined ? [setAt(['url'], withoutSecrets(pager.url))] : [];
  // The examples come from one saved page, which would fail as an incomplete list without this `allow`.
  const allowed = [writtenAt(contract, ['allow']) ?? []].flat() as string[];
  const allow = setAt(['allow'], [...new Set([...allowed, 'not-followed'])]);
  for (const rule of pager.rules) {
    const learned = verify([...url, setAt(['next'], rule), allow]);
    const note =
      'next: the page has a pager, so a job reads the later pages too. Remove "next" if the first is enough. "allow" lets a saved page pass without them.';
    if (learned.source) return { ...learned, warnings: [...learned.warnings, note] };
  }
  const learned = verify([]);
  const advice =
    (text.url ?? pager.url)
      ? 'Write "next" by hand'
      : 'Learn again with the page\'s address as --url, or write "next" by hand';
  const note = `next: the page has a pager, but no rule was found for it. ${advice}, if the job needs the later pages.`;
  return learned.source ? { ...learned, warnings: [...learned.warnings, note] } : learned;
}

/** Adds keys that settle the doubts of the fields named in the examples, without changing the examples' values. */
function settleWithExamples(
  examples: readonly RecordExample[],
  context: TrialContext,
  changes: readonly Change[],
  pages: readonly CheckedPage[],
): SettledChanges {
  const names = examples.flatMap(Object.keys);
  return settleDoubts(context, changes, pages, {
    accepts(after, before, page) {
      const [now, then] = [fieldsOf(after.trace ?? []), fieldsOf(before.trace ?? [])];
      const example = examples[pages.indexOf(page)]!;
      // "..." promises more items, such as a carousel's hidden slides. A single hidden item may be a template.
      const losesItems = (name: string): boolean =>
        endsWithMore(example[name]) &&
        [now[name]].flat().length === itemsOfExample(example[name]).length &&
        [then[name]].flat().length > [now[name]].flat().length + 1;
      return Object.keys(then).every((name) =>
        Object.hasOwn(example, name)
          ? matchesExample(example[name], now[name]!) && !losesItems(name)
          : isDeepStrictEqual(now[name], then[name]),
      );
    },
    shouldSkip: ({ rule = '' }) =>
      isWithinRule(rule, 'next') ||
      context.contract.config.fields.some((field) => isWithinRule(rule, field.rule) && !names.includes(field.name)),
  });
}

/** Ignores inherited properties, because a field may be named `constructor`. */
function ownValue<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/**
 * Adapts an example to what the page itself shows: no computed values, and possibly more records than `where` and
 * `unique` keep.
 */
function asOnPage(example: Example | undefined, field: Field | string | undefined): Example | undefined {
  const fields = typeof field === 'object' ? field.fields : undefined;
  if (!fields || example === undefined) return example;
  if (Array.isArray(example)) {
    const { where, unique } = field as Field;
    const records = example.map((item) => asOnPage(item, field)!);
    return (where ?? unique) && records[0] && !endsWithMore(records) ? [...records, MORE_MARKER] : records;
  }
  if (!isRecordExample(example)) return example;
  const read = Object.entries(example).filter(([name]) => !isComputed(ownValue(fields, name)));
  return Object.fromEntries(read.map(([name, inner]) => [name, asOnPage(inner, ownValue(fields, name))!]));
}

function producesExamples(field: Field, { name, cases }: FieldToLearn): boolean {
  return cases.every(({ index, scope, example }) =>
    index
      .read(withoutTopReferences(field), { name }, [scope])
      ?.traces.every((trace) => trace.message === undefined && matchesExample(example, resultOf(trace))),
  );
}

/**
 * Returns the changes that write a learned definition without breaking a fixture, or a problem if there are none. The
 * definition is tried as it is first, and then combined with the old definition or made optional.
 */
function fitIntoContract(
  context: TrialContext,
  earlier: readonly Change[],
  learned: readonly Field[],
  task: FieldToLearn,
  settle: (changes: readonly Change[]) => SettledChanges,
): Change[] | LearningProblem {
  const { contract } = context;
  const { name, old } = task;
  const fallbacksOf = (field: Field): Field[] => {
    if (old) return combinedDefinitions(old, field, contract.config.strict).filter((form) => form !== field);
    return field.fields ? [] : [{ ...field, optional: true }];
  };
  const shortKey = shortKeyOf(contract);
  const changesFor = (form: Field): Change[] =>
    changesToWrite(['fields', name], old && fieldToYaml(old, shortKey), fieldToYaml(form, shortKey));
  const trialOf = (form: Field): Trial | undefined => {
    const changes = [...earlier, ...changesFor(form)];
    // A fixture may be one of the example pages, so its doubts must be settled before it is checked.
    return context.fixtures[0] ? settle(changes).trial : Trial.of(context, changes);
  };
  const forms = [...learned, ...learned.flatMap(fallbacksOf)];
  const fitting = forms.find((form) => (!old || producesExamples(form, task)) && trialOf(form)?.breaksNoFixture());
  if (fitting) return changesFor(fitting);
  const trial = trialOf(learned[0]!);
  const broken = trial?.effects().find(({ kind }) => kind === 'breaks');
  const doubt = broken && trial?.analysisOf(broken.fixture).findings.find(isDoubt);
  const message = broken
    ? `The rule that gives it would fail on the fixture ${broken.fixture.name}.${doubt ? ` ${doubt.message}` : ''}`
    : 'The rule that gives it does not fit the rest of the contract.';
  return { path: name, message };
}

function failedWith(problems: LearningProblem[]): LearnResult {
  return { problems, warnings: [], edits: [], updates: [] };
}

/** Checks the whole contract on every page, as the job will, and returns the result with its warnings. */
function verifyOnPages(
  { contract }: TrialContext,
  { trial, notes }: SettledChanges,
  pages: readonly CheckedPage[],
  examples: readonly RecordExample[],
  leftOut: readonly string[],
): LearnResult {
  const isLeftOut = (rule = ''): boolean =>
    contract.config.fields.some((field) => leftOut.includes(field.name) && isWithinRule(rule, field.rule));
  const analyses = pages.map((page) => trial?.analysisOf(page) ?? page.analysis);
  const problems = analyses.flatMap(({ result, trace = [] }, at) => {
    const [error] = errorsOf(result).filter(({ code, rule }) => code !== 'value-too-old' && !isLeftOut(rule));
    const message =
      error?.message ??
      (matchesExample(examples[at], fieldsOf(trace)) ? undefined : 'The contract would give other values.');
    return message ? { page: pages[at]!.name, message } : [];
  });
  if (problems[0]) return failedWith(problems);
  const effects = trial?.effects() ?? [];
  const nowPassingWarnings = effects
    .filter(({ kind }) => kind === 'lets-pass')
    .map(({ fixture }) => `This lets the failing ${fixture.name} pass.`);
  const warnings = analyses.flatMap(({ result }, at) =>
    result.findings.map(({ message }) => `${pages[at]!.name}: ${message}`),
  );
  const changed = trial?.contract ?? contract;
  const oldGuesses = guessWarningsFor(writtenFieldsOf(contract), examples);
  const guesses = guessWarningsFor(writtenFieldsOf(changed), examples).filter((guess) => !oldGuesses.includes(guess));
  const found = fieldsOf(analyses[0]!.trace ?? []);
  const openListWarnings = Object.entries(examples[0]!).flatMap(([name, example]) => {
    if (!endsWithMore(example)) return [];
    const [items, exampleItems] = [[found[name] ?? []].flat(), itemsOfExample(example)];
    if (items.length === exampleItems.length)
      return `${name}: no more items were found than the examples, although the list ends with "${MORE_MARKER}".`;
    const earlier = items.findIndex((item) => matchesExample(exampleItems[0], item));
    return earlier > 0
      ? `${name}: the list has ${plural(earlier, 'item')} before the first example. Check that all are meant.`
      : [];
  });

  return {
    source: changed.source,
    edits: trial?.edits ?? [],
    updates: fixturesOutdatedBy(effects),
    problems: [],
    warnings: [...nowPassingWarnings, ...guesses, ...openListWarnings, ...notes, ...warnings],
  };
}

function newContract(page: Page, examples: RecordExample): Contract {
  const url = page.checkContext.url && `url: ${yamlString(withoutSecrets(page.checkContext.url))}`;
  const lines = ['version: 1', ...(url ? [url] : []), ...inputLinesFor(page)];
  const contract = parseContract([...lines, ''].join('\n'));
  const checked = checkedPageOf(page, contract);
  const index = checked.analysis.page && indexOfPage(checked, contract);
  // A site that is rendered by scripts may put its whole content in a `noscript` for other clients.
  const needsNoscript =
    index &&
    Object.values(examples)
      .flatMap((example) => firstValueOf(example) ?? [])
      .some((example) => !isInMarkupOrData({ index, scope: index.scope, example }) && isInNoscript(example, index));
  return needsNoscript ? parseContract([...lines, 'text: { keep: noscript }', ''].join('\n')) : contract;
}

/**
 * Validates a page's values and returns them as examples. For a result, expectation or baseline, returns its `fields`.
 */
function examplesOf({ name, values }: PageWithValues): RecordExample {
  const check = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) throw new UserError(`The values of ${name} are nested more than ${MAX_DEPTH} deep.`);
    if (Object.hasOwn(value, '__proto__'))
      throw new UserError(`The values of ${name} have a field "__proto__". Choose another name.`);
    if (Array.isArray(value) && value.some(Array.isArray))
      throw new UserError(`The values of ${name} have a list in a list. Put the inner one in a record, under a name.`);
    for (const inner of Object.values(value)) check(inner, depth + 1);
  };
  check(values, 0);
  const { fields, status, contractSha256 } = Object(values) as RecordExample;
  const whole = values as Example;
  const examples = isRecordExample(fields) && (status ?? contractSha256) !== undefined ? fields : whole;
  if (isRecordExample(examples) && Object.keys(examples).length > 0) return examples;
  throw new UserError(
    `The values of ${name} must be an object with a name for each field, such as { "${Array.isArray(whole) ? 'items": [...]' : 'title": "..."'} }.`,
  );
}

/**
 * If an example is an absolute URL that the page has only as a relative link, returns the base URL that resolves it.
 */
function inferBaseUrl(
  pages: readonly CheckedPage[],
  examples: readonly RecordExample[],
  contract: Contract,
): string | undefined {
  const page = pages[0]!.analysis.page!;
  const index = indexOfPage(pages[0]!, contract);
  const addresses = valuesIn(examples[0], [])
    .filter(({ value }) => typeOfExample(value) === 'url')
    .map(({ value }) => textOfExample(value));
  const wanted = page.baseUrl()
    ? undefined
    : addresses.find((example) => URL.canParse(example) && !isInMarkup({ index, scope: index.scope, example }));
  if (!wanted) return undefined;
  const links = index.elements
    .flatMap((element) => ['href', 'src', 'data-src'].flatMap((name) => element.attribute(name)?.trim() ?? []))
    .filter((link) => link && !URL.canParse(link));
  const { origin, pathname } = new URL(wanted);
  const folders = pathname.split('/').map((_, at, all) => `${origin}${all.slice(0, at + 1).join('/')}/`);
  const base = [declaredUrlOf(page) ?? [], ...folders, `${origin}${pathname}`]
    .flat()
    .find((each) => links.some((link) => lettersOfUrl(resolveUrl(link, each) ?? '') === lettersOfUrl(wanted)));
  return base && withoutSecrets(base);
}

/** Adds the old field's constraints and inner fields to the learned field, where they still produce the examples. */
function withOldKeys(learned: Field, { name, cases, old }: FieldToLearn): Field {
  if (!old) return learned;
  const { config } = cases[0]!.index.extraction;
  let field = learned;
  const keepIfVerified = (keys: Field): void => {
    const extended = { ...field, ...keys };
    const verifiedDraft =
      isValidField(extended, name, config) && verifyDraft({ field: extended, cost: 0 }, cases, { name });
    if (verifiedDraft && verifiedDraft.field.optional === field.optional) field = extended;
  };
  const oldInner = Object.entries((learned.fields && old.fields) ?? {});
  for (const [key, inner] of oldInner) keepIfVerified({ fields: { ...field.fields, [key]: inner } });
  if (Boolean(old.fields) === Boolean(learned.fields))
    for (const key of KEPT_KEYS) if (old[key] !== undefined) keepIfVerified({ [key]: old[key] });
  // An expression may read `top` and so cannot be tested alone. Computed fields are kept untested.
  const computed = oldInner.filter(([, inner]) => isComputed(inner));
  const where = field.fields && typeof old.where === 'string' ? { where: old.where } : {};
  return { ...field, ...where, ...(computed[0] && { fields: { ...field.fields, ...Object.fromEntries(computed) } }) };
}

function isValidField(field: Field, name: string, { input: { format }, vars }: Config): boolean {
  try {
    // `count` refers to another field, which this one-field contract would lack.
    parseContract(
      JSON.stringify({ version: 1, input: { format }, vars, fields: { [name]: { ...field, count: undefined } } }),
    );
    return true;
  } catch {
    return false;
  }
}
