// The names that a contract's fixtures use, for completion.
import { stringify, SelectorType } from 'css-what';
import type { Entry } from '../../core/contract/entries';
import { ldPathsIn } from '../../core/fields/json-ld';
import { labelsIn } from '../../core/fields/label';
import { headersOf } from '../../core/fields/table-headers';
import type { Element } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import type { PageText } from '../../core/text/page-text';
import { plural } from '../../core/wording';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';
import { reachOf } from './reach';

export const MAX_FIXTURES_SHOWN = 20;
const MAX_SUGGESTIONS = 5000;

export interface Suggestion {
  label: string;
  detail: string;
}

/** Tags, classes and ids; or, by how `typed` starts, only classes, ids or attributes. */
export function selectorSuggestions(
  workspace: Workspace,
  contract: ContractText,
  entry: Entry,
  typed: string,
): Suggestion[] {
  const sign = /^[.#[]?/.exec(typed)![0];
  const stepsOf = (element: Element): string[] => {
    if (sign === '[') return element.tag.attrs.map(({ name }) => `[${identifier(name)}]`);
    const named = (prefix: string, names: string[]): string[] =>
      sign && sign !== prefix ? [] : names.filter(Boolean).map((name) => prefix + identifier(name));
    const classes = element.attribute('class')?.split(/[ \t\n\f\r]+/) ?? [];
    return [...named('', [element.name]), ...named('.', classes), ...named('#', [element.attribute('id') ?? ''])];
  };
  return tally(workspace, contract, 'element', (page) => reachOf(entry, page).flatMap(stepsOf));
}

export function attributeSuggestions(workspace: Workspace, contract: ContractText, entry: Entry): Suggestion[] {
  const namesOf = ({ tag }: Element): string[] =>
    tag.attrs.map(({ prefix, name }) => (prefix ? `${prefix}:${name}` : name));
  return tally(workspace, contract, 'element', (page) => reachOf(entry, page).flatMap(namesOf));
}

export function columnSuggestions(workspace: Workspace, contract: ContractText, table: string): Suggestion[] {
  if (selectorProblem(table)) return [];
  return tally(workspace, contract, 'column', (page) => headersOf(page, { table }));
}

export function labelSuggestions(workspace: Workspace, contract: ContractText): Suggestion[] {
  return tally(workspace, contract, 'label', labelsIn);
}

/** Paths from a type, or else from the nodes of the list whose path is `base`. */
export function ldSuggestions(workspace: Workspace, contract: ContractText, base: string | undefined): Suggestion[] {
  const fromBase = (path: string): string[] =>
    base === undefined ? [path] : path.startsWith(`${base}.`) ? [path.slice(base.length + 1)] : [];
  return tally(workspace, contract, 'path', ({ document }) => ldPathsIn(document).flatMap(fromBase));
}

/** What more fixtures share comes first. */
function tally(
  workspace: Workspace,
  contract: ContractText,
  noun: string,
  labelsOf: (page: PageText) => string[],
): Suggestion[] {
  const counts = new Map<string, { uses: number; pages: Set<string> }>();
  for (const { uri, analysis } of workspace.checks.fixtures(contract, MAX_FIXTURES_SHOWN)) {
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

function identifier(name: string): string {
  const escaped = stringify([[{ type: SelectorType.Tag, name, namespace: null }]]);
  return escaped.replace(/^\d/, (digit) => `\\3${digit} `);
}
