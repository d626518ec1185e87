// A contract's fields, from pages and the values that they are to give.
import { type Contract, parseContract } from '../../core/contract/contract';
import type { Field, FieldMap } from '../../core/contract/field-schema';
import { parseYaml } from '../../core/contract/locate';
import { formatPath, type RulePath } from '../../core/contract/rule-path';
import { yamlString } from '../../core/contract/yaml-text';
import { fieldsOf, resultOf } from '../../core/fields/trace';
import { errorsOf } from '../../core/result';
import { resolveUrl, withoutSecrets } from '../../core/url';
import { UserError } from '../../core/user-error';
import { plural, quote } from '../../core/wording';
import { changesToWrite, combinations, written } from '../edits/fields';
import { type Change, type Context, setting, Trial } from '../edits/trial';
import { dataPathsIn } from '../infer/data';
import { guessesIn, learnField, tryOn } from '../infer/engine';
import {
  agrees,
  endsWithMore,
  type Example,
  type ExampleType,
  isRecordExample,
  isValueExample,
  itemsOfExample,
  lettersOfAddress,
  MORE,
  type RecordExample,
  textOfExample,
  typeOfExample,
  valueAgrees,
  type ValueExample,
} from '../infer/examples';
import { isWritten } from '../infer/occurrences';
import type { PageIndex } from '../infer/page-index';
import type { Case } from '../infer/value-fields';
import {
  type CheckedPage,
  checkPage,
  type Fixture,
  indexOfPage,
  inputLinesFor,
  type OnProgress,
  ownUrlOf,
  type Page,
} from '../pages';
import type { Learned, LearningProblem } from './learned';

export interface PageWithValues extends Page {
  /** Shaped like a result's fields. */
  values: unknown;
}

const MAX_DEPTH = 20;
const MAX_DEFINITIONS = 4;
const LACKS: Partial<Record<ExampleType, string>> = {
  date: ', or not with its year',
  datetime: ', or not with its year and time zone',
};
/** What a field asks of its values stays when it is told where else to find them. */
const KEPT_KEYS = [
  'message',
  'key',
  'order',
  'min',
  'max',
  'count',
  'empty',
  'oneOf',
  'minValue',
  'maxValue',
  'maxAgeDays',
] as const;

/** Without `existing`, the contract is new. A field that already gives its values is left alone. */
export function learn(
  pages: readonly PageWithValues[],
  existing?: Pick<Context, 'contract' | 'fixtures'>,
  onProgress?: OnProgress,
): Learned {
  if (!pages[0]) throw new UserError('There is no page to learn from.');
  const examples = pages.map(examplesOf);
  const { contract, fixtures } = existing ?? { contract: newContract(pages[0]), fixtures: [] };
  const checked = pages.map((page) => checkPage(page, contract));
  const unusable = checked.filter(({ analysis }) => !analysis.page || analysis.result.status === 'error-page');
  if (unusable[0])
    return failure(
      unusable.map(({ name, analysis }) => ({ page: name, message: errorsOf(analysis.result)[0]!.message })),
    );

  const context = { contract, page: checked[0]!, fixtures };
  const url = contract.config.url === undefined ? baseFor(checked, examples, contract) : undefined;
  const changes: Change[] = url ? [setting(['url'], url)] : [];
  const based = Trial.of(context, changes);
  const indexes = checked.map((page) =>
    indexOfPage(based ? { ...page, analysis: { ...page.analysis, page: based.on(page).page } } : page, contract),
  );
  const { fields: oldFields = {} } = parseYaml(contract.source).toJS() as { fields?: FieldMap };
  const shortKey = contract.config.input.format === 'json' ? 'json' : 'select';
  const names = [...new Set(examples.flatMap(Object.keys))];
  const problems = names.flatMap((name, at): LearningProblem[] => {
    const onTick = (): void => onProgress?.(at, names.length);
    const cases = indexes.map((index, page): Case => ({
      index,
      scope: index.scope,
      example: Object.hasOwn(examples[page]!, name) ? examples[page]![name] : undefined,
    }));
    const oldField = Object.hasOwn(oldFields, name) ? oldFields[name] : undefined;
    const old = typeof oldField === 'string' ? { [shortKey]: oldField } : oldField;
    const gives = (field: Field): boolean =>
      cases.every(({ index, scope, example }) =>
        index
          .read(field, { name }, [scope])
          ?.traces.every((trace) => trace.message === undefined && agrees(example, resultOf(trace))),
      );
    if (old && gives(old)) return [];
    const learned = learnField(cases, { name }, MAX_DEFINITIONS, onTick).map(({ field }) =>
      old ? withOldKeys(field, old, cases, name) : field,
    );
    if (!learned[0]) return whyNotLearned(name, cases, checked, onTick);
    const forms = [
      ...learned,
      ...learned.flatMap((field) =>
        old
          ? combinations(old, field, contract.config.strict).slice(1)
          : field.fields
            ? []
            : { ...field, optional: true },
      ),
    ];
    const ways = forms.map((form) =>
      changesToWrite(['fields', name], oldField && written(oldField, shortKey), written(form, shortKey)),
    );
    const way = ways.find(
      (each, form) => (!old || gives(forms[form]!)) && Trial.of(context, [...changes, ...each])?.keepsFixtures(),
    );
    changes.push(...(way ?? []));
    const broken = way
      ? undefined
      : Trial.of(context, [...changes, ...(ways[0] ?? [])])
          ?.effects()
          .find(({ kind }) => kind === 'breaks');
    return way
      ? []
      : [
          {
            path: name,
            message: broken
              ? `The rule that gives it would fail on the fixture ${broken.fixture.name}.`
              : 'The rule that gives it does not fit the rest of the contract.',
          },
        ];
  });
  return problems[0] ? failure(problems) : verified(context, Trial.of(context, changes), checked, examples);
}

function failure(problems: LearningProblem[]): Learned {
  return { problems, warnings: [], edits: [], updates: [] };
}

/** The whole contract has to hold on every page, as the job will check it. */
function verified(
  { contract }: Context,
  trial: Trial | undefined,
  pages: readonly CheckedPage[],
  examples: readonly RecordExample[],
): Learned {
  const analyses = pages.map((page) => trial?.on(page) ?? page.analysis);
  const problems = analyses.flatMap(({ result, trace = [] }, at) => {
    const [error] = errorsOf(result).filter(({ code }) => code !== 'value-too-old');
    const message =
      error?.message ?? (agrees(examples[at], fieldsOf(trace)) ? undefined : 'The contract would give other values.');
    return message ? { page: pages[at]!.name, message } : [];
  });
  if (problems[0]) return failure(problems);
  const effects = trial?.effects() ?? [];
  const passing = effects
    .filter(({ kind }) => kind === 'lets-pass')
    .map(({ fixture }) => `This lets the failing ${fixture.name} pass.`);
  const warnings = analyses.flatMap(({ result }, at) =>
    result.findings.map(({ message }) => `${pages[at]!.name}: ${message}`),
  );
  const [before, after] = [contract, trial?.contract ?? contract].map(({ source }) =>
    guessesIn((parseYaml(source).toJS() as { fields?: FieldMap }).fields ?? {}, examples),
  ) as [string[], string[]];
  const cut = Object.entries(examples[0]!).flatMap(([name, example]) =>
    endsWithMore(example) && [fieldsOf(analyses[0]!.trace ?? [])[name]].flat().length === itemsOfExample(example).length
      ? `${name}: no more items were found than the examples, although the list ends with "${MORE}".`
      : [],
  );
  const isOutdated = ({ fixture, kind }: { fixture: Fixture; kind: string }): boolean =>
    fixture.isRecorded && kind !== 'mends';
  return {
    source: (trial?.contract ?? contract).source,
    edits: trial?.edits ?? [],
    updates: effects.filter(isOutdated).map(({ fixture }) => fixture.name),
    problems: [],
    warnings: [...passing, ...after.filter((guess) => !before.includes(guess)), ...cut, ...warnings],
  };
}

function newContract(page: Page): Contract {
  const url = page.given.url && `url: ${yamlString(withoutSecrets(page.given.url))}`;
  return parseContract(['version: 1', ...(url ? [url] : []), ...inputLinesFor(page, true), ''].join('\n'));
}

/** A result, an expectation or a baseline stands for its fields. */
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

function valuesIn(example: Example, path: RulePath): { value: ValueExample; path: RulePath }[] {
  if (Array.isArray(example))
    return example.flatMap((item, at) =>
      item === MORE && at === example.length - 1 ? [] : valuesIn(item, [...path, at]),
    );
  if (isRecordExample(example))
    return Object.entries(example).flatMap(([name, inner]) => valuesIn(inner, [...path, name]));
  return isValueExample(example) && itemsOfExample(example).length > 0 ? [{ value: example, path }] : [];
}

/** Where an address is given whole and the page has it relative: the base that makes the one of the other. */
function baseFor(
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
    : addresses.find((example) => URL.canParse(example) && !isWritten({ index, scope: index.scope, example }));
  if (!wanted) return undefined;
  const links = index.elements
    .flatMap((element) => ['href', 'src', 'data-src'].flatMap((name) => element.attribute(name)?.trim() ?? []))
    .filter((link) => link && !URL.canParse(link));
  const { origin, pathname } = new URL(wanted);
  const folders = pathname.split('/').map((_, at, all) => `${origin}${all.slice(0, at + 1).join('/')}/`);
  const base = [ownUrlOf(page) ?? [], ...folders, `${origin}${pathname}`]
    .flat()
    .find((each) => links.some((link) => lettersOfAddress(resolveUrl(link, each) ?? '') === lettersOfAddress(wanted)));
  return base && withoutSecrets(base);
}

/** With the old field's constraints, and those of its own fields that still hold. */
function withOldKeys(learned: Field, old: Field, cases: readonly Case[], name: string): Field {
  const additions = [
    ...Object.entries((learned.fields && old.fields) ?? {}).map(([key, inner]) => (field: Field): Field => ({
      ...field,
      fields: { ...field.fields, [key]: inner },
    })),
    ...KEPT_KEYS.filter((key) => old[key] !== undefined && Boolean(old.fields) === Boolean(learned.fields)).map(
      (key) =>
        (field: Field): Field => ({ ...field, [key]: old[key] }),
    ),
  ];
  const isReadable = (field: Field): boolean => {
    try {
      parseContract(
        JSON.stringify({
          version: 1,
          input: { format: cases[0]!.index.extraction.config.input.format },
          fields: { [name]: { ...field, count: undefined } },
        }),
      );
    } catch {
      return false;
    }
    return true;
  };
  return additions.reduce(
    (field, add) =>
      isReadable(add(field)) &&
      tryOn({ field: add(field), cost: 0 }, cases, { name })?.field.optional === field.optional &&
      tryOn({ field: add(field), cost: 0 }, cases, { name })
        ? add(field)
        : field,
    learned,
  );
}

function isOnPage(index: PageIndex, example: ValueExample): boolean {
  const inData = (): boolean =>
    dataPathsIn(index, index.scope).some(({ texts }) =>
      texts.some((text) => valueAgrees(textOfExample(example), text) || text.startsWith(textOfExample(example))),
    );
  return (!index.scope.json && isWritten({ index, scope: index.scope, example })) || inData();
}

function whyNotLearned(
  name: string,
  cases: readonly Case[],
  pages: readonly CheckedPage[],
  onTick: () => void,
): LearningProblem[] {
  const missing = cases.flatMap(({ index, example }, at) =>
    valuesIn(example, [name])
      .filter(({ value }) => !isOnPage(index, value))
      .map(({ value, path }) => ({
        page: pages[at]!.name,
        path: formatPath(path),
        message: `${typeof value === 'string' ? quote(value) : JSON.stringify(value)} is not on the page${LACKS[typeOfExample(value)] ?? ''}.`,
      })),
  );
  if (missing[0]) return missing;
  if (cases.every(({ example }) => valuesIn(example, []).length === 0))
    return [{ path: name, message: 'No page has a value for it to learn from.' }];
  const empty = cases.findIndex(({ example }) => Array.isArray(example) && example.length === 0);
  if (empty >= 0 && cases.some(({ example }) => itemsOfExample(example).some(isRecordExample)))
    return [
      {
        page: pages[empty]!.name,
        path: name,
        message: 'A page without records needs an "empty" rule. Learn from the other pages, and then add one.',
      },
    ];
  const opened = cases.map((each) => ({
    ...each,
    example: Array.isArray(each.example) && !endsWithMore(each.example) ? [...each.example, MORE] : each.example,
  }));
  const [longer] = cases.some(({ example }, at) => example !== opened[at]!.example)
    ? learnField(opened, { name }, 1, onTick)
    : [];
  const counts = cases.map(
    ({ index, scope }) =>
      longer && [index.read(longer.field, { name }, [scope])?.traces.map(resultOf)[0]].flat().length,
  );
  const at = counts.findIndex(
    (count, page) => count !== undefined && count > itemsOfExample(cases[page]!.example).length,
  );
  if (at < 0)
    return [
      {
        path: name,
        message:
          "Its values are on the page, but no rule was found that gives just them. Check that they are in the page's order, or learn fewer fields at once.",
      },
    ];
  const message = `The page has ${plural(counts[at]!, 'item')} like these ${itemsOfExample(cases[at]!.example).length}, and no rule tells them from the rest. To take all, end the list with "${MORE}".`;
  return [{ page: pages[at]!.name, path: name, message }];
}
