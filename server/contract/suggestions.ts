// Collects completion suggestions from a contract's fixtures: selectors, attributes, columns, labels and JSON-LD paths.
import { SelectorType, stringify } from 'css-what';
import { tagSelectorOf } from '../../assist/infer/element-selectors';
import { sectionsOf } from '../../assist/infer/similar';
import type { KeyName } from '../../core/contract/field-keys';
import { type Entry, stringOf } from '../../core/contract/locate';
import { ldPathsIn } from '../../core/fields/json-ld';
import { labelsIn } from '../../core/fields/label';
import { cellsUnder, columnsNamed, headersOf, isTable, tableModelOf } from '../../core/fields/table-model';
import { descendantsOf, type Element, outermost } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { plural } from '../../core/wording';
import type { ContractText } from '../workspace/contracts';
import { MAX_FIXTURES_SHOWN } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';

const MAX_SUGGESTIONS = 5000;
/** The keys that narrow where a field looks, in the order in which they apply. */
const NARROWING_KEYS: KeyName[] = ['column', 'preceding', 'within', 'each', 'sections', 'table', 'select'];

export interface Suggestion {
  label: string;
  detail: string;
}

/** Suggests tags, classes and ids. If `typed` starts with `.`, `#` or `[`, suggests only classes, ids or attributes. */
export function selectorSuggestions(
  workspace: Workspace,
  contract: ContractText,
  entry: Entry,
  typed: string,
): Suggestion[] {
  const sigil = /^[.#[]?/.exec(typed)![0];
  const selectorsOf = (element: Element): string[] => {
    if (sigil === '[') return element.tag.attrs.map(({ name }) => `[${escapeIdentifier(name)}]`);
    const withPrefix = (prefix: string, names: string[]): string[] =>
      sigil && sigil !== prefix ? [] : names.filter(Boolean).map((name) => prefix + escapeIdentifier(name));
    const classes = element.attribute('class')?.split(/[ \t\n\f\r]+/) ?? [];
    const tags = sigil ? [] : [element.isXml ? tagSelectorOf(element) : escapeIdentifier(element.name)];
    return [...tags, ...withPrefix('.', classes), ...withPrefix('#', [element.attribute('id') ?? ''])];
  };
  return tally(workspace, contract, 'element', (page) => elementsInScope(entry, page).flatMap(selectorsOf));
}

export function attributeSuggestions(workspace: Workspace, contract: ContractText, entry: Entry): Suggestion[] {
  const namesOf = ({ tag }: Element): string[] =>
    tag.attrs.map(({ prefix, name }) => (prefix ? `${prefix}:${name}` : name));
  return tally(workspace, contract, 'element', (page) => elementsInScope(entry, page).flatMap(namesOf));
}

export function columnSuggestions(workspace: Workspace, contract: ContractText, table: string): Suggestion[] {
  if (selectorProblem(table)) return [];
  return tally(workspace, contract, 'column', (page) => headersOf(page, { table }));
}

export function labelSuggestions(workspace: Workspace, contract: ContractText): Suggestion[] {
  return tally(workspace, contract, 'label', labelsIn);
}

/** Suggests JSON-LD paths. They start with a type, or are relative to `base` if that is given. */
export function ldSuggestions(workspace: Workspace, contract: ContractText, base: string | undefined): Suggestion[] {
  const fromBase = (path: string): string[] =>
    base === undefined ? [path] : path.startsWith(`${base}.`) ? [path.slice(base.length + 1)] : [];
  return tally(workspace, contract, 'path', ({ document }) => ldPathsIn(document).flatMap(fromBase));
}

/** Counts the labels in the fixtures. Labels that occur in more fixtures come first. */
function tally(
  workspace: Workspace,
  contract: ContractText,
  noun: string,
  labelsOf: (page: PageText) => string[],
): Suggestion[] {
  const counts = new Map<string, { uses: number; pages: Set<string> }>();
  for (const { uri, analysis } of workspace.pages.fixtures(contract, MAX_FIXTURES_SHOWN)) {
    for (const label of analysis.page ? labelsOf(analysis.page) : []) {
      const count = counts.get(label) ?? { uses: 0, pages: new Set() };
      counts.set(label, { uses: count.uses + 1, pages: count.pages.add(uri) });
    }
  }
  return [...counts]
    .toSorted(([, a], [, b]) => b.pages.size - a.pages.size)
    .slice(0, MAX_SUGGESTIONS)
    .map(([label, { uses, pages }]) => ({
      label,
      detail: `${plural(uses, noun)} in ${plural(pages.size, 'fixture')}`,
    }));
}

function escapeIdentifier(name: string): string {
  const escaped = stringify([[{ type: SelectorType.Tag, name, namespace: null }]]);
  return escaped.replace(/^\d/, (digit) => `\\3${digit} `);
}

/**
 * Returns the elements that a selector is matched against, or that `attr` reads. This works from the YAML, because a
 * contract is rarely valid while it is being typed.
 */
function elementsInScope(entry: Entry, page: PageText): readonly Element[] {
  const key = entry.path.findLast((part) => typeof part === 'string')!;
  const { elements } = page.document;
  if (entry.path[0] !== 'fields') return elements;
  let matches: readonly Element[] | undefined;
  const scopeElements = (): readonly Element[] =>
    matches ? outermost(matches, page.document).flatMap((outer) => [outer, ...descendantsOf(outer)]) : elements;
  const fields = fieldsAround(entry);
  for (const field of fields) {
    for (const name of NARROWING_KEYS) {
      const isOwn = field === fields.at(-1);
      if (isOwn && name === 'preceding' && key === name) return elements;
      if (isOwn && name === key) break;
      const texts = textsUnder(field, name);
      if (!texts[0]) continue;
      const found =
        name === 'column'
          ? cellsNamed(page, matches ?? [], texts)
          : matchesAmong(page, name === 'preceding' ? elements : scopeElements(), texts);
      matches = name === 'sections' ? sectionsOf(found).flat() : found;
    }
  }
  return key === 'attr' && matches ? matches : scopeElements();
}

/** Returns the fields around an entry, outermost first. For a field in the short form, the last is the entry itself. */
function fieldsAround(entry: Entry): Entry[] {
  const lineage: Entry[] = [];
  for (let outer: Entry | undefined = entry; outer; outer = outer.parent) lineage.unshift(outer);
  const isField = (at: number): boolean => at % 2 === 1 && /^(?:fields|parts|either)$/.test(String(entry.path[at - 1]));
  return lineage.filter((_, at) => isField(at));
}

function textsUnder(field: Entry, key: string): string[] {
  const child = field.children.find(({ path }) => path.at(-1) === key);
  return child ? [child, ...child.children].flatMap((each) => stringOf(each) ?? []) : [];
}

function matchesAmong({ document }: PageText, among: readonly Element[], selectors: string[]): Element[] {
  const selector = selectors.join(', ');
  return selectorProblem(selector) ? [] : selectAll(document, selector, 'fields', { among });
}

function cellsNamed(page: PageText, tables: readonly Element[], headers: string[]): Element[] {
  return tables.filter(isTable).flatMap((element) => {
    const table = tableModelOf(page, element);
    const columns = table ? headers.flatMap((header) => columnsNamed(table, header)) : [];
    return table?.rows.flatMap((row) => cellsUnder(row, columns)) ?? [];
  });
}
