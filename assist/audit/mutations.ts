// Generates the mutations that damage a page: as a whole, and in its records and values.
import type { Analysis } from '../../core/analyse';
import type { Edit } from '../../core/contract/contract-error';
import { computeOf } from '../../core/contract/field-expressions';
import { isWithinRule } from '../../core/contract/rule-path';
import {
  allFields,
  type FieldPlan,
  readsJson,
  selectorsOf,
  topLists,
  type ValuePlan,
  valuesOf,
} from '../../core/contract/plan';
import type { Requirement } from '../../core/contract/rule-schema';
import type { Config } from '../../core/contract/schema';
import { flowText } from '../../core/contract/yaml-text';
import { rawAttributesOf } from '../../core/parse/attributes';
import { childrenOf, descendantsOf, type Element, parentOf, rangeOf, startTagOf } from '../../core/parse/tree';
import { lineAndColumnAt, type Range } from '../../core/range';
import { selectAll } from '../../core/select/select';
import { OPTIONAL_END_TAGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { quote } from '../../core/wording';
import { appendAt, type Remedy, removeAt, setAt } from '../edits/trial';
import { innermostElementAt, lineageOf, describeTag } from '../elements';
import { pageIndexOf } from '../infer/page-index';
import { usesPosition } from '../infer/selector';
import { mainListIn } from '../infer/similar';
import { rangesOf } from '../pages';
import type { TransientParts } from './transient';

export type MutantKind =
  | 'error-page'
  | 'shell'
  | 'drop-main'
  | 'rename-main'
  | 'cut-off'
  | 'rename-classes'
  | 'unclosed-skip'
  | 'swap-columns'
  | 'decoy'
  | 'lose-records';

/** One way of damaging a page. */
export interface Mutation {
  kind: MutantKind;
  description: string;
  /** The edits to the page's source. */
  edits: Edit[];
  /**
   * True if the mutation changes the page's content, so a different text is correct and only the fields can be wrong.
   */
  changesText?: boolean;
  /**
   * True if the damaged page could be a valid page, so that only a comparison with an earlier run can detect the
   * damage.
   */
  isPlausible?: boolean;
  /** Remedies to try before the general ones. */
  remedies?: Remedy[];
}

/** A passing fixture, before it is damaged. */
export interface OriginalFixture {
  analysis: Analysis;
  page: PageText;
  config: Config;
  transient: TransientParts;
}

const htmlPage = (title: string, body: string): string => `<!doctype html><title>${title}</title><body>${body}</body>`;
const MAX_WRAPPERS = 10;
const ERROR_MESSAGE_HTML = '<h1>Something went wrong</h1><p>We could not load this page. Please try again later.</p>';
const APP_SHELL_HTML = '<div id="root">Loading…</div><script src="/assets/app.js"></script>';
const REPLACEMENT_PAGES = [
  [
    'error-page',
    'a bot check',
    htmlPage('Just a moment...', '<h1>Checking your browser</h1><form id="challenge-form"></form>'),
  ],
  ['error-page', 'a server error page', htmlPage('503 Service Unavailable', '<h1>Service Unavailable</h1>')],
  ['error-page', "an error page in the site's own words", htmlPage('Sorry', ERROR_MESSAGE_HTML)],
  ['shell', 'an application shell', htmlPage('App', APP_SHELL_HTML)],
] as const;
const MIN_RECORDS = 3;

export function mutationsOf(original: OriginalFixture): Mutation[] {
  const mutators = [mainRegionMutations, truncations, classRenames, unclosedSkips, columnSwaps, decoys, recordLosses];
  return mutators.flatMap((mutate) => mutate(original));
}

/** Returns mutations that replace the whole page with something that a site may send instead, such as a bot check. */
export function pageReplacements({ page }: OriginalFixture): Mutation[] {
  const range = { start: 0, end: page.document.source.length };
  return REPLACEMENT_PAGES.map(([kind, what, text]) => ({
    kind,
    description: `The page is ${what}`,
    edits: [{ range, text }],
  }));
}

function mainRegionMutations({ page, transient }: OriginalFixture): Mutation[] {
  const main = mainRegionOf(page, transient);
  if (!main) return [];
  const name = describeTag(main);
  const range = rangeOf(main);
  const inside = { start: main.startTagEnd, end: main.endTagStart < 0 ? range.end : main.endTagStart };
  const renamed = [
    { range: startTagOf(main), text: '<div class="page-body-v2">' },
    { range: { start: inside.end, end: range.end }, text: '</div>' },
  ];
  return [
    {
      kind: 'error-page',
      description: `${name} holds an error message`,
      edits: [{ range: inside, text: ERROR_MESSAGE_HTML }],
    },
    {
      kind: 'shell',
      description: `${name} is left for a script to fill`,
      edits: [{ range: inside, text: APP_SHELL_HTML }],
    },
    { kind: 'drop-main', description: `${name} is gone`, edits: [{ range, text: '' }] },
    { kind: 'rename-main', description: `${name} becomes a <div> of another name`, edits: renamed },
  ];
}

/**
 * Returns the text's root, or a `main` landmark, or else the outermost element with much of the text but not all of it.
 */
function mainRegionOf(page: PageText, { hasStableText: hasSteadyText, lines }: TransientParts): Element | undefined {
  const [root] = page.roots as [Element];
  if (!/^(?:html|body)$/.test(root.name)) return root.isImplied ? undefined : root;
  const [landmark] = selectAll(page.document, 'main, [role=main]', 'text');
  if (landmark) return landmark;
  let outer = page.document.elements.find(({ name }) => name === 'body');
  let region: Element | undefined;
  const stableLength = page.text
    .split('\n')
    .filter((line) => !lines.has(line))
    .join('\n').length;
  for (let depth = 0; outer && depth < MAX_WRAPPERS; depth++) {
    const parts = childrenOf(outer)
      .filter((child) => !page.rules.skipRule(child) && hasSteadyText(child))
      .map((child) => ({ child, length: page.lineOf(child).length }))
      .filter(({ length }) => length > 0);
    outer = parts.toSorted((a, b) => b.length - a.length).find(({ length }) => length > stableLength / 3)?.child;
    if (outer && !outer.isImplied) region = outer;
    if (parts.length > 1) break;
  }
  return region;
}

function truncations({ page, analysis }: OriginalFixture): Mutation[] {
  const { source } = page.document;
  const inText = [0.5, 0.9].flatMap((share) => {
    const start = Math.floor(page.text.length * share);
    return page.text ? page.sourceRange({ start, end: page.text.length }).start : [];
  });
  const beforeLastRecords = analysis.trace!.flatMap((trace) =>
    trace.kind === 'list' && !trace.computed && trace.records.length > 1 ? trace.records.at(-1)!.range.start : [],
  );
  return [...new Set([...beforeLastRecords, ...inText])].map((start) => ({
    kind: 'cut-off',
    description: `The download is cut off on line ${lineAndColumnAt(source, start).line}`,
    edits: [{ range: { start, end: source.length }, text: '' }],
  }));
}

function classRenames({ page, config }: OriginalFixture): Mutation[] {
  const { source, elements } = page.document;
  const classTokens = elements.flatMap(({ start, startTagEnd }) => {
    const attribute = rawAttributesOf(source.slice(start, startTagEnd)).find(({ name }) => name === 'class');
    const from = start + (attribute?.valueStart ?? 0);
    return [...source.slice(from, start + (attribute?.valueEnd ?? 0)).matchAll(/\S+/g)].map(({ 0: name, index }) => ({
      name,
      range: { start: from + index, end: from + index + name.length },
    }));
  });
  const numbers = new Map([...new Set(classTokens.map(({ name }) => name))].map((name, index) => [name, index]));
  const renameMutations = (description: string, some: typeof classTokens): Mutation[] => {
    const edits = some.map(({ name, range }): Edit => ({ range, text: `x${numbers.get(name)}q` }));
    return edits.length > 0 ? [{ kind: 'rename-classes', description, edits }] : [];
  };
  const selectors = allSelectorsOf(config);
  const used = new Set(selectors.flatMap((selector) => selector.match(/(?<=\.)[\p{L}\d_-]+/gu) ?? []));
  return [
    ...[...used].flatMap((wanted) =>
      renameMutations(
        `The class ${quote(wanted)} is renamed`,
        classTokens.filter(({ name }) => name === wanted),
      ),
    ),
    ...renameMutations('Every class is renamed', classTokens),
  ];
}

/**
 * Removes the end tag of each skip rule's first element, and of the last element that is skipped by default and has
 * text after it.
 */
function unclosedSkips({ page }: OriginalFixture): Mutation[] {
  const textEnd = page.text ? page.sourceRange({ start: 0, end: page.text.length }).end : 0;
  const closed = page.rendering.skipped.filter(
    ({ element }) => element.endTagStart >= 0 && element.end < textEnd && !OPTIONAL_END_TAGS.has(element.name),
  );
  const byRule = new Map<string, (typeof closed)[number]>();
  for (const skip of closed) if (skip.rule === DEFAULT_SKIP || !byRule.has(skip.rule)) byRule.set(skip.rule, skip);
  return [...byRule.values()].map(({ element }) => ({
    kind: 'unclosed-skip',
    description: `The skipped ${describeTag(element)} on line ${lineAndColumnAt(page.document.source, element.start).line} is left unclosed`,
    edits: [{ range: { start: element.endTagStart, end: element.end }, text: '' }],
  }));
}

function recordLosses({ page, analysis, config }: OriginalFixture): Mutation[] {
  const recordRemoval = (ranges: Range[], what: string): { left: number; description: string; edits: Edit[] } => {
    const left = Math.ceil(ranges.length / 4);
    const edits = ranges.slice(left).map((range) => ({ range, text: '' }));
    return { left, description: `Only ${left} of ${ranges.length} ${what} ${left === 1 ? 'is' : 'are'} left`, edits };
  };
  const lists = topLists(config.fields);
  if (lists.length === 0) {
    const records = mainListIn(pageIndexOf(page, config, analysis.result.meta.checkedAt), page.roots[0]!, MIN_RECORDS);
    if (records.length === 0) return [];
    const { description, edits } = recordRemoval(records.map(rangeOf), `<${records[0]!.name}> elements`);
    return [{ kind: 'lose-records', description, edits, isPlausible: true }];
  }
  return lists.flatMap((list): Mutation[] => {
    const { name, rule, path, source } = list;
    const ranges = rangesOf(analysis, rule);
    // Computed records have no range in the page that could be removed.
    if (ranges.length < MIN_RECORDS || computeOf(list)) return [];
    const { left, description, edits } = recordRemoval(ranges, `records of ${quote(name)}`);
    // In JSON, the commas between the removed records must be removed too.
    const inJson = [{ range: { start: ranges[left - 1]!.end, end: ranges.at(-1)!.end }, text: '' }];
    const remedies = [{ title: `Set min: ${left + 1} on ${rule}`, changes: [setAt([...path, 'min'], left + 1)] }];
    const isPlausible = 1 - left / ranges.length > config.drift.maxRecordLoss;
    return [{ kind: 'lose-records', description, edits: readsJson(source) ? inJson : edits, isPlausible, remedies }];
  });
}

/** Returns each value field with the position of its first value. */
function firstValues({
  page,
  analysis,
  config,
}: OriginalFixture): { field: ValuePlan; range: Range; element: Element }[] {
  return allFields(config.fields).flatMap((field) => {
    // Skip fields with `parts`, which are listed separately, and fields inside a `parse`, whose selectors apply to a
    // text.
    if (field.kind !== 'value' || 'parts' in field.source || isInParsedText(config.fields, field)) return [];
    const [range] = rangesOf(analysis, field.rule);
    const element = range && innermostElementAt(page.document.elements, range);
    return element ? { field, range, element } : [];
  });
}

function isInParsedText(fields: readonly FieldPlan[], { rule }: FieldPlan): boolean {
  return allFields(fields).some(
    (outer) => outer.document && isWithinRule(rule, outer.rule) && !isWithinRule(rule, `${outer.rule}.parts`),
  );
}

function decoys(original: OriginalFixture): Mutation[] {
  const { source } = original.page.document;
  return firstValues(original).flatMap(({ field, range, element }): Mutation[] => {
    const { name, rule, path } = field;
    // A decoy in a `many` field is just another value, and a field without `select` has no element to copy.
    if (field.many || selectorsOf(field).length === 0) return [];
    const whole = rangeOf(element);
    const value = source.slice(range.start, range.end);
    // Change the last digit outside tags, or else the first letter.
    const masked = value.replace(/<[^>]*>|&#?\w+;|\\u?\w/g, (markup) => ' '.repeat(markup.length));
    const digit = masked.search(/\d\D*$/);
    const at = range.start + (digit >= 0 ? digit : masked.search(/\p{L}/u));
    if (at < range.start) return [];
    const other = digit >= 0 ? (source[at] === '1' ? '2' : '1') : `X${source[at]}`;
    const text = source.slice(whole.start, at) + other + source.slice(at + 1, whole.end);
    const remedy = {
      title: `Remove "pick" from ${rule}`,
      changes: [removeAt([...path, 'pick'])],
    };
    const edits = [{ range: { start: whole.start, end: whole.start }, text }];
    const description = `A decoy stands before the value of ${quote(name)}`;
    return [{ kind: 'decoy', description, edits, changesText: true, remedies: [remedy] }];
  });
}

/**
 * Swaps a value's column, including its header, with a neighbour. Outside a table, swaps siblings that are selected by
 * position.
 */
function columnSwaps(original: OriginalFixture): Mutation[] {
  const { page } = original;
  const { source } = page.document;
  const swaps = firstValues(original).flatMap(({ field, element }): Mutation[] => {
    const lineage = lineageOf(element);
    const cell = lineage.find(({ name }) => name === 'td' || name === 'th');
    const selectsByPosition = selectorsOf(field).some(({ value }) => usesPosition(value));
    const isColumn = cell && (field.parent !== undefined || selectsByPosition);
    if (!isColumn && !selectsByPosition) return [];
    const own = isColumn ? cell : element;
    const row = parentOf(own);
    const table = isColumn ? lineage.find(({ name }) => name === 'table') : undefined;
    const siblings = row ? childrenOf(row) : [];
    const index = Math.min(siblings.indexOf(own), siblings.length - 2);
    if (!row || index < 0) return [];
    const isRow = (other: Element): boolean =>
      table ? other.name === 'tr' : other.name === row.name && other.attribute('class') === row.attribute('class');
    const rows = descendantsOf(table ?? (field.parent ? page.document : (row.parent ?? row))).filter(isRow);
    const pairs = rows
      .map(childrenOf)
      .filter(({ length }) => length === siblings.length)
      .map((cells) => cells.slice(index, index + 2));
    const edits = pairs.flatMap((pair) =>
      pair.map((one, at) => {
        const { start, end } = rangeOf(pair[1 - at]!);
        return { range: rangeOf(one), text: source.slice(start, end) };
      }),
    );
    const [left, right] = pairs[0]!.map((one) => page.lineOf(one)) as [string, string];
    const description = `${table ? 'The columns ' : ''}${quote(left, 30)} and ${quote(right, 30)} swap places`;
    const remedies =
      table && pairs[0]![0]!.parent !== row && left && right ? [requirementRemedy({ text: `${left} ${right}` })] : [];
    return [{ kind: 'swap-columns', description, edits, changesText: true, remedies }];
  });
  return [...new Map(swaps.map((swap) => [swap.description, swap])).values()];
}

/** Returns the selectors of values and filters, which may match nothing without making the page fail. */
export function optionalSelectorsOf({ text, fields }: Config): string[] {
  const ofFields = allFields(fields).flatMap((field) =>
    field.kind === 'value'
      ? [...selectorsOf(field), ...(field.preceding ? [field.preceding] : [])]
      : 'except' in field.source
        ? field.source.except
        : [],
  );
  return [text.skip, text.keep, text.blocks, text.inline, valuesOf(ofFields)].flat();
}

function allSelectorsOf(config: Config): string[] {
  const ofLists = allFields(config.fields).flatMap((field) =>
    field.kind === 'value'
      ? []
      : [...selectorsOf(field), ...(field.kind === 'list' && field.within ? [field.within] : [])],
  );
  const required = config.require.flatMap(({ select }) => select ?? []);
  return [config.text.root ?? [], optionalSelectorsOf(config), valuesOf(ofLists), required].flat();
}

export function requirementRemedy(rule: Requirement): Remedy {
  const title = `Require ${flowText(rule).slice(2, -2)}`;
  return { title, changes: [appendAt(['require'], rule)] };
}
