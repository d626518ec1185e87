// What a rule finds in a page. Behind the hover, go to definition, and the highlights.
import { type DefinitionParams, Location } from 'vscode-languageserver';
import { type Entry, entryAt, stringOf } from '../../core/contract/entries';
import { holdsAt } from '../../core/contract/json-schema';
import { formatPath } from '../../core/contract/rule-path';
import { pattern } from '../../core/contract/schema-parts';
import type { Trace } from '../../core/fields/trace';
import { type Element, rangeOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { Refusal } from '../../core/refusal';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { sourceRanges } from '../../core/text/source-map';
import { findPattern, phrasePattern } from '../../core/text/search';
import { rangeIn } from '../diagnostic';
import { shownValue } from '../page/field-views';
import type { ParamsOf } from '../protocol';
import type { Check } from '../workspace/checks';
import type { Workspace } from '../workspace/workspace';
import { MAX_FIXTURES_SHOWN } from './vocabulary';

const MAX_LOCATIONS = 1000;
/** Keys of a field that say which elements or texts make its values or records. */
const SOURCE_KEYS = new Set(['select', 'column', 'attr', 'json', 'pattern', 'each', 'sections', 'table']);

export interface Match {
  range: Range;
  sample(): string;
}

/** Undefined if the entry is not a rule that finds things. A string says why the search was stopped. */
export function matchesOf(entry: Entry, { analysis: { page, trace } }: Check): Match[] | string | undefined {
  if (!page) return undefined;
  try {
    return fieldMatches(entry, trace) ?? plainMatches(entry, page);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

export function definition(workspace: Workspace, { textDocument, position }: DefinitionParams): Location[] {
  const contract = workspace.contracts.at(textDocument.uri);
  const entry = entryAt(contract.yaml(), contract.text.offsetAt(position));
  return entry ? locationsOf(entry, workspace.checks.fixtures(contract, MAX_FIXTURES_SHOWN)) : [];
}

/** The matches in those of `pages` that the contract claims. */
export function matches(workspace: Workspace, { uri, position, pages }: ParamsOf<'htmlContract/matches'>): Location[] {
  const contract = workspace.contracts.at(uri);
  const entry = entryAt(contract.yaml(), contract.text.offsetAt(position));
  const claimed = pages.filter((page) =>
    workspace.checks.contractsOf(page).some((other) => other.uri === contract.uri),
  );
  return entry
    ? locationsOf(
        entry,
        claimed.flatMap((page) => workspace.checks.under(contract, page) ?? []),
      )
    : [];
}

function locationsOf(entry: Entry, checks: Iterable<Check>): Location[] {
  const locations: Location[] = [];
  for (const check of checks) {
    const found = matchesOf(entry, check);
    if (!Array.isArray(found)) continue;
    locations.push(
      ...found.slice(0, MAX_LOCATIONS).map(({ range }) => Location.create(check.uri, rangeIn(check.text, range))),
    );
  }
  return locations;
}

/** A field's selectors are relative to its records, so only its trace knows what they found. */
function fieldMatches({ path }: Entry, traces: Trace[] = []): Match[] | undefined {
  let length = 0;
  while (path[length] === 'fields' && length + 1 < path.length) length += 2;
  if (length === 0 || (length < path.length && !SOURCE_KEYS.has(String(path[length])))) return undefined;
  const rule = formatPath(path.slice(0, length));
  if (!traces.some(({ name }) => name === path[1])) return undefined;
  const collect = (trace: Trace): Match[] => {
    if (trace.kind === 'value') {
      return trace.rule === rule
        ? trace.items.map((item) => ({ range: item.range, sample: () => shownValue(item) }))
        : [];
    }
    if (trace.rule !== rule) return trace.records.flatMap(({ fields }) => fields.flatMap(collect));
    const valuesOf = (field: Trace): string[] => (field.kind === 'value' ? field.items.map(shownValue) : []);
    return trace.records.map(({ range, fields }) => ({ range, sample: () => fields.flatMap(valuesOf).join(', ') }));
  };
  const found = traces.flatMap(collect);
  // A lone selector that gave no value may still match elements, such as empty ones.
  return found.length === 0 && length === 2 && holdsAt(path) === 'selector' ? undefined : found;
}

function plainMatches(entry: Entry, page: PageText): Match[] | undefined {
  const [value, rule, key] = [stringOf(entry), formatPath(entry.path), entry.path.at(-1)];
  if (!value) return undefined;
  const ofElement = (element: Element): Match => ({ range: rangeOf(element), sample: () => page.lineOf(element) });
  const holds = holdsAt(entry.path);
  if (holds === 'selector')
    return selectorProblem(value) ? undefined : selectAll(page.document, value, rule).map(ofElement);
  if (holds === 'pattern')
    return pattern.safeParse(value).success ? inText(page, findPattern(page.text, value, rule, Infinity)) : undefined;
  if (typeof entry.path.at(-2) !== 'number') return undefined;
  const phrase = phrasePattern(value);
  if (key === 'text') {
    const found = [...page.normalized().text.matchAll(new RegExp(phrase, `g${phrase.flags}`))];
    return inText(
      page.normalized(),
      found.map(({ 0: text, index }) => ({ start: index, end: index + text.length })),
    );
  }
  const candidates = key === 'heading' ? page.headings() : key === 'title' ? [page.title() ?? []].flat() : undefined;
  return candidates?.filter(({ text }) => phrase.test(text)).map(({ element }) => ofElement(element));
}

function inText(page: PageText, spans: Range[]): Match[] {
  return sourceRanges(page.mapped(), page.document.source, spans).map((range, index) => ({
    range,
    sample: () => page.text.slice(spans[index]!.start, spans[index]!.end),
  }));
}
