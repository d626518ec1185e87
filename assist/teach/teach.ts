// Turns the values that the user has clicked into an edit of the contract. A "pick" is the clicks for one field, and a
// "lesson" is all picks together. `learnField` finds each field's rule, and the page's texts decide its type.
import { compileFields } from '../../core/contract/compile';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import { type FieldPlan, type ListPlan, selectorsOf } from '../../core/contract/plan';
import type { RulePath } from '../../core/contract/rule-path';
import type { Element } from '../../core/parse/tree';
import { UserError } from '../../core/errors';
import type { PageText } from '../../core/text/page-text';
import { withoutSecrets } from '../../core/url';
import { plural, quote } from '../../core/wording';
import { fieldToYaml, writtenAt } from '../edits/fields';
import {
  loosenField,
  nestInList,
  extractDrafts,
  splitOffBlanks,
  tightenField,
  waysToAddList,
} from '../edits/new-field';
import { type Change, type TrialContext, setAt, Trial } from '../edits/trial';
import type { FieldDraft } from '../infer/conversions';
import { guessWarningsFor, learnField } from '../infer/engine';
import { type Example, ElementExample } from '../infer/examples';
import { unusedName, typeHintOf } from '../infer/field-names';
import type { PageIndex } from '../infer/page-index';
import { isUrlAttribute } from '../infer/value-type';
import { indexOfPage, declaredUrlOf } from '../pages';
import { settleKeepingValues } from '../propose/settle';
import type { Lesson } from './lesson';
import { followChanges, nextChanges } from './links';
import { nearestList, nearestValue } from './nearest-rule';
import { readingIdOf, type Readings, readingsOf } from './readings';
import { elementWithAttribute, type PickedList, type PickedValue, pickedValuesOf } from './values';

interface TaughtFields {
  trial: Trial;
  /** The names of the top-level fields that the edit adds or extends. */
  names: string[];
  /** For each pick, its possible types and the id of the chosen type. Undefined for a `next` or `follow` link. */
  types: ((Readings & { chosen: string }) | undefined)[];
  /** The file names of the contracts that the new fields follow links to. These files do not exist yet. */
  followed: string[];
  warnings: string[];
}

interface TeachingOptions {
  /** Called regularly during the search. It may throw to cancel. */
  onTick?: () => void;
  /** Returns an unused file name for the contract of a followed page. */
  nameContract?: (taken: readonly string[]) => string;
}

/** One new field, with the definitions that extract its values, the best first. */
interface FieldAddition {
  path: RulePath;
  definitions: Field[];
  /** The field's wanted value in the page, or in each record. */
  examples: Example[];
  /** True if the definitions extract exactly the highlighted elements. Otherwise they are the closest approximation. */
  isExact: boolean;
  /** Describes the highlighted elements in a message, such as "the 5 marked records". */
  description: string;
}

const MAX_DEFINITIONS = 3;
const ADVICE = 'Click one that is missed or wrong, or widen the pick.';

/** Computes the edit for a lesson. If no rule extracts the values, throws a `UserError` that says what to do. */
export function teach(context: TrialContext, lesson: Lesson, options: TeachingOptions = {}): TaughtFields {
  const { values: picked, list } = pickedValuesOf(context, lesson);
  checkValues(context, picked, list);
  const values = picked.filter(({ pick }) => pick.use !== 'next');
  const url = urlToAdd(context, picked, lesson);
  let changes: Change[] = url ? [setAt(['url'], url)] : [];
  const teacher = new Teacher(context, Trial.of(context, changes)?.analysisOf().page, options.onTick);
  const { page } = teacher;
  if (!page.url && picked.some(({ pick }) => pick.use))
    throw new UserError("Enter the page's address, so that the pages that it links to can be downloaded.");
  const listValues = values.filter(({ cells }) => cells);
  const additions = [
    ...values.filter(({ cells }) => !cells).map((value) => teacher.additionForValue(value)),
    ...(list?.existing
      ? listValues.map((value) => teacher.additionForValueInList(value, list.existing!, list.recordElements))
      : []),
    ...(list && !list.existing ? [teacher.additionForList(list, listValues)] : []),
  ];
  const warnings = [
    ...sparseRecordWarnings(listValues),
    ...values.flatMap((value) => teacher.relativeLinksWarning(value) ?? []),
  ];
  if (url) warnings.push(`Links are resolved against ${url}, which becomes the contract's "url".`);
  let trial: Trial | undefined;
  for (const { path, definitions, examples, isExact, description } of additions) {
    const name = String(path.at(-1));
    const attempts = definitions.flatMap((field) => {
      const ways = field.fields
        ? waysToAddList(context, name, fieldToYaml(field))
        : [[setAt(path, fieldToYaml(field))]];
      return ways.map((way) => ({ field, ...settleKeepingValues(context, [...changes, ...way]) }));
    });
    // Prefer a definition that breaks nothing. One that fails on another fixture is still offered, and the failure is
    // shown.
    const harmless = attempts.filter((each) => each.trial?.isHarmless());
    const best = harmless.find(({ notes }) => !notes[0]) ?? harmless[0] ?? attempts.find((each) => each.trial);
    if (!best)
      throw new UserError(
        definitions[0]
          ? `The rule for ${quote(name)} does not fit the rest of the contract.`
          : `No rule gives just ${description}. ${ADVICE}`,
      );
    changes = best.changes;
    trial = best.trial;
    if (!isExact)
      warnings.push(`No rule gives just ${description}, and this one comes nearest. Check its values. ${ADVICE}`);
    const records = examples.map((example) => ({ [name]: example }));
    warnings.push(...guessWarningsFor({ [name]: best.field }, records), ...best.notes);
  }
  const parentPathOf = ({ cells }: PickedValue): RulePath =>
    cells ? [...(list!.existing?.plan.path ?? ['fields', list!.name]), 'fields'] : ['fields'];
  const siblingFieldsOf = (value: PickedValue): FieldMap => writtenAt(trial!.contract, parentPathOf(value)) as FieldMap;
  const types = picked.map((value) => {
    if (value.pick.use) return undefined;
    const readings = teacher.readings.get(value)!;
    const written = readingIdOf(Object(siblingFieldsOf(value)[value.name]) as Field);
    // If the field has a pattern that `learnField` inferred, it matches none of the offered types, and is shown as
    // plain text.
    return { ...readings, chosen: readings.all.some(({ id }) => id === written) ? written : readingIdOf({}) };
  });
  const followed: string[] = [];
  for (const value of picked.filter(({ pick }) => pick.use)) {
    if (value.pick.use === 'next') changes = [...changes, ...nextChanges(context, changes, page, value)];
    else {
      const path = [...parentPathOf(value), unusedName('detail', Object.keys(siblingFieldsOf(value)))];
      followed.push(options.nameContract?.(followed) ?? 'detail.extract.yaml');
      const soFar = { ...context, contract: trial!.contract };
      changes = [...changes, ...followChanges(soFar, page, value, path, followed.at(-1)!)];
    }
    trial = Trial.of(context, changes);
    if (!trial) throw new UserError(`The link ${quote(value.name)} does not fit the rest of the contract.`);
  }
  return {
    trial: trial!,
    names: [...new Set(additions.map(({ path }) => String(path[1])))],
    types,
    followed,
    warnings,
  };
}

/** True if the user must be asked for the page's URL, because its links cannot be resolved or downloaded otherwise. */
export function needsUrl(context: TrialContext, values: readonly PickedValue[]): boolean {
  const { page } = indexOfPage(context.page, context.contract);
  return lacksUrl(page, values) && !declaredUrlOf(page);
}

function lacksUrl(page: PageText, values: readonly PickedValue[]): boolean {
  return values.some((value) => (value.pick.use ? !page.url : hasRelativeLinks(value) && !page.baseUrl()));
}

function hasRelativeLinks({ matches, attr }: PickedValue): boolean {
  return (
    isUrlAttribute(attr) && matches.some((match) => !URL.canParse(elementWithAttribute(match, attr)!.attribute(attr!)!))
  );
}

function urlToAdd(context: TrialContext, values: readonly PickedValue[], lesson: Lesson): string | undefined {
  const { page } = indexOfPage(context.page, context.contract);
  if (!lacksUrl(page, values)) return undefined;
  const enteredUrl = lesson.url?.trim();
  if (enteredUrl && !(/^https?:\/\//i.test(enteredUrl) && URL.canParse(enteredUrl)))
    throw new UserError(`Expected an address that starts with https:// or http://, but found ${quote(enteredUrl)}.`);
  const url = enteredUrl || declaredUrlOf(page);
  return url && withoutSecrets(url);
}

/**
 * Warns about records in which only one of three or more picked fields has a value. Such a record is more likely a
 * subheading.
 */
function sparseRecordWarnings(listValues: readonly PickedValue[]): string[] {
  const rows = listValues[0]?.cells!.map((_, row) => listValues.filter(({ cells }) => cells![row]![0])) ?? [];
  const sparse = rows.filter(({ length }) => length === 1 && listValues.length > 2);
  const name = sparse[0]?.[0]!.name;
  return name
    ? [
        `Nothing but ${name} is in ${plural(sparse.length, 'record')}. If that is no record, remove its match from ${name}.`,
      ]
    : [];
}

function checkValues({ contract }: TrialContext, values: readonly PickedValue[], list: PickedList | undefined): void {
  if (!values[0]) throw new UserError('Click a value.');
  const blank = values.find(({ matches }) => matches.length === 0);
  if (blank)
    throw new UserError(`${quote(blank.name)} has no ${blank.attr ?? 'text'}. Read something else, or widen the pick.`);
  const top = [
    ...contract.config.fields,
    ...values.filter(({ cells, pick }) => !cells && pick.use !== 'next'),
    ...(list && !list.existing ? [list] : []),
  ];
  const inner = [...(list?.existing?.plan.fields ?? []), ...values.filter(({ cells }) => cells)];
  for (const names of [top, inner].map((all) => all.map(({ name }) => name))) {
    const taken = names.find((name, at) => names.indexOf(name) < at || name === '__proto__');
    if (taken !== undefined) throw new UserError(`The name ${quote(taken)} is taken. Choose another.`);
  }
}

class Teacher {
  private readonly index: PageIndex;
  /** The page, with the base URL for its links if the lesson adds one. */
  readonly page: PageText;
  /** The possible types of each value that `withType` has handled. */
  readonly readings = new Map<PickedValue, Readings>();

  constructor(
    private readonly context: TrialContext,
    withUrl: PageText | undefined,
    private readonly onTick?: () => void,
  ) {
    this.index = indexOfPage(context.page, context.contract);
    this.page = withUrl ?? this.index.page;
  }

  relativeLinksWarning(value: PickedValue): string | undefined {
    return hasRelativeLinks(value) && !this.page.baseUrl()
      ? `${value.name}: the links are relative, and the page does not say to what. Enter its address to get whole URLs.`
      : undefined;
  }

  additionForValue(value: PickedValue): FieldAddition {
    const { index } = this;
    const [example] = this.examplesOf(value, [value.matches]);
    const drafts = learnField(
      [{ index, scope: index.scope, example }],
      { name: value.name },
      MAX_DEFINITIONS,
      this.onTick,
    );
    // A single value is not made optional just because another fixture lacks it. The user should see that failure.
    const definitions = exactOrNearest(drafts, () => nearestValue(index, value)).map((field) => ({
      ...this.withType(field, value, compileFields),
      optional: value.pick.isOptional || field.optional,
    }));
    return {
      path: ['fields', value.name],
      definitions,
      examples: [example],
      isExact: drafts.length > 0,
      description: describeMatches(value),
    };
  }

  additionForValueInList(
    value: PickedValue,
    { plan, scopes }: NonNullable<PickedList['existing']>,
    recordElements: Element[],
  ): FieldAddition {
    const examples = this.examplesOf(value, value.cells!);
    const cases = scopes.map((scope, at) => ({ index: this.index, scope, example: examples[at] }));
    const drafts = learnField(cases, { name: value.name, parent: sourceKeysOf(plan) }, MAX_DEFINITIONS, this.onTick);
    const inList = (fields: FieldMap): FieldPlan[] => nestInList(this.context, plan, compileFields(fields));
    const definitions = exactOrNearest(drafts, () => nearestValue(this.index, value, recordElements)).map((field) =>
      this.withType(field, value, inList),
    );
    return {
      path: [...plan.path, 'fields', value.name],
      definitions,
      examples,
      isExact: drafts.length > 0,
      description: describeMatches(value),
    };
  }

  additionForList({ name, recordElements }: PickedList, listValues: readonly PickedValue[]): FieldAddition {
    const { index } = this;
    const columns = listValues.map((value) => this.examplesOf(value, value.cells!));
    const example = columns[0]!.map((_, row) =>
      Object.fromEntries(listValues.map((value, at) => [value.name, columns[at]![row]])),
    );
    const drafts = learnField([{ index, scope: index.scope, example }], { name }, MAX_DEFINITIONS, this.onTick);
    const definitions = exactOrNearest(drafts, () => nearestList(index, recordElements, listValues)).map(
      (list): Field => {
        const inList = (fields: FieldMap): FieldPlan[] => compileFields({ list: { ...list, fields } });
        const typed = listValues.map((value) => [
          value.name,
          this.withType(list.fields![value.name] as Field, value, inList),
        ]);
        return { ...list, fields: Object.fromEntries(typed) as FieldMap };
      },
    );
    const description = `the ${plural(example.length, 'marked record')}`;
    return { path: ['fields', name], definitions, examples: [example], isExact: drafts.length > 0, description };
  }

  private examplesOf({ attr, word }: PickedValue, cells: readonly Element[][]): Example[] {
    const pointed = cells.map((cell) =>
      [...new Set(cell.map((match) => elementWithAttribute(match, attr)!))].map(
        (holder) => new ElementExample(holder, this.index.textOf(holder, attr), attr, word),
      ),
    );
    return pointed.some(({ length }) => length > 1) ? pointed : pointed.map(([only]) => only ?? null);
  }

  /**
   * Adds the type that fits the field's texts on the page and the fixtures. `planOf` compiles the field inside its
   * list, if any.
   */
  private withType(field: Field, value: PickedValue, planOf: (fields: FieldMap) => FieldPlan[]): Field {
    const tracesByPage = extractDrafts(this.context, planOf({ draft: loosenField(field) }))('draft');
    const hint = `${typeHintOf(value.element)} ${value.name}`;
    const { pattern, type, format, locale, unit } = tightenField(this.page, field, tracesByPage, hint);
    const { filled } = splitOffBlanks(field, tracesByPage.flat());
    const inferredKeys = { ...(pattern !== field.pattern && { pattern }), type, format, locale, unit };
    const readings = readingsOf(this.page, field, filled, inferredKeys);
    if (!this.readings.has(value)) this.readings.set(value, readings);
    const { use, reading } = value.pick;
    const chosen: Field | undefined = use ? { type: 'url' } : readings.all.find(({ id }) => id === reading)?.keys;
    const { optional, ...rest } = tightenField(this.page, field, tracesByPage, hint, chosen);
    return { ...rest, many: field.many, optional: value.pick.isOptional || (field.optional ?? optional) };
  }
}

function sourceKeysOf(plan: ListPlan): Field {
  return { [plan.source.kind]: selectorsOf(plan)[0]!.value };
}

function exactOrNearest(drafts: readonly FieldDraft[], nearest: () => Field | undefined): Field[] {
  return drafts[0] ? drafts.map(({ field }) => field) : [nearest() ?? []].flat();
}

function describeMatches({ name, matches }: PickedValue): string {
  return `the ${plural(matches.length, 'marked value')} of ${quote(name)}`;
}
