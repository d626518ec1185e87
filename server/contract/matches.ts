// Finds what a rule matches in a page, for the hover, go to definition and the highlights.
import { type DefinitionParams, Location } from 'vscode-languageserver';
import { keysWithRole } from '../../core/contract/field-keys';
import { type Entry, entryAt, stringOf } from '../../core/contract/locate';
import { contentKindAt } from '../../core/contract/json-schema';
import { formatPath } from '../../core/contract/rule-path';
import { pattern } from '../../core/contract/schema-parts';
import { inputSourceItemsOf, type Trace } from '../../core/fields/trace';
import { lazy } from '../../core/memo';
import { type Element, rangeOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { Refusal } from '../../core/errors';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { findPattern, phrasePattern } from '../../core/text/search';
import { sourceRanges } from '../../core/text/source-map';
import { rangeIn } from '../lsp';
import { formatItem } from '../page/field-views';
import type { ParamsOf } from '../protocol';
import { isSameUri } from '../uris';
import { MAX_FIXTURES_SHOWN, type WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { nameDefinition } from './expressions';
import { fieldPathOf, tracesAt } from './field-traces';
import { pathDefinition } from './paths';

const MAX_LOCATIONS = 1000;
/** The keys of a field that determine which elements or texts its values or records come from. */
const SOURCE_KEYS = new Set<string>([...keysWithRole('place', 'source', 'step', 'records'), 'where', 'either']);

export interface RuleMatch {
  range: Range;
  /** For a template or a computed value, returns the ranges of its parts or inputs. */
  sources?(): Range[];
  text(): string;
}

/**
 * Returns the entry's matches, or an error message if the search was stopped, or undefined if this kind of entry does
 * not select anything in a page.
 */
export function matchesOf(
  entry: Entry,
  { analysis: { page, trace } }: WorkspacePage,
): RuleMatch[] | string | undefined {
  if (!page) return undefined;
  try {
    return fieldMatches(entry, trace) ?? directMatches(entry, page);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

export function definition(workspace: Workspace, { textDocument, position }: DefinitionParams): Location[] {
  const contract = workspace.contracts.at(textDocument.uri);
  const offset = contract.text.offsetAt(position);
  const entry = entryAt(contract.yaml(), offset);
  if (!entry) return [];
  if (contentKindAt(entry.path) === 'file') return pathDefinition(contract, entry);
  return (
    nameDefinition(workspace, contract, entry, offset) ??
    locationsOf(entry, workspace.pages.fixtures(contract, MAX_FIXTURES_SHOWN))
  );
}

/** Returns the matches of the rule at `position`, in those of `pages` that are checked with this contract. */
export function matches(workspace: Workspace, { uri, position, pages }: ParamsOf<'htmlContract/matches'>): Location[] {
  const contract = workspace.contracts.at(uri);
  const entry = entryAt(contract.yaml(), contract.text.offsetAt(position));
  const effectiveContracts = workspace.contracts.effectiveContractsOf(contract);
  const claimed = pages.flatMap((page) => {
    const reader = workspace.pages
      .contractsOf(page)
      .find((own) => effectiveContracts.some((each) => isSameUri(each.uri, own.uri)));
    return (reader && workspace.pages.withContract(reader, page)) ?? [];
  });
  return entry ? locationsOf(entry, claimed) : [];
}

function locationsOf(entry: Entry, pages: Iterable<WorkspacePage>): Location[] {
  const locations: Location[] = [];
  for (const page of pages) {
    const found = matchesOf(entry, page);
    if (!Array.isArray(found)) continue;
    // Remove duplicates, because many records may share one source, such as a heading.
    const ranges = found.slice(0, MAX_LOCATIONS).flatMap((match) => match.sources?.() ?? match.range);
    const distinct = new Map(ranges.map((range) => [`${range.start} ${range.end}`, range]));
    for (const range of distinct.values()) locations.push(Location.create(page.uri, rangeIn(page.text, range)));
  }
  return locations;
}

/**
 * Returns a field's matches from its traces. Its selectors are relative to its record, so they cannot be run on their
 * own.
 */
function fieldMatches(entry: Entry, traces: Trace[] = []): RuleMatch[] | undefined {
  const { path } = entry;
  const fieldPath = fieldPathOf(entry);
  if (!fieldPath || (fieldPath.length < path.length && !SOURCE_KEYS.has(String(path[fieldPath.length]))))
    return undefined;
  if (!traces.some(({ name }) => name === path[1])) return undefined;
  const valuesOf = (field: Trace): string[] => (field.kind === 'value' ? field.items.map(formatItem) : []);
  const found = tracesAt(fieldPath, traces).flatMap((trace): RuleMatch[] => {
    // This is lazy, because every record may read the same long list.
    const ranges = lazy(() =>
      inputSourceItemsOf(trace)
        .slice(0, MAX_LOCATIONS)
        .map(({ range }) => range),
    );
    if (trace.kind !== 'value') {
      return trace.records.map(({ range, fields }) => ({
        range,
        sources: trace.computed && ranges,
        text: () => fields.flatMap(valuesOf).join(', '),
      }));
    }
    const sources = trace.parts && ranges;
    // If one part of a template failed, still show the other parts.
    if (!trace.items[0] && sources?.()[0]) return [{ range: sources()[0]!, sources, text: () => '' }];
    return trace.items.map((item) => ({ range: item.range, sources, text: () => formatItem(item) }));
  });
  // A top-level selector without a value may still match elements, such as empty ones, so let the caller run it
  // directly.
  return found.length === 0 && fieldPath.length === 2 && contentKindAt(path) === 'selector' ? undefined : found;
}

function directMatches(entry: Entry, page: PageText): RuleMatch[] | undefined {
  const [value, rule, key] = [stringOf(entry), formatPath(entry.path), entry.path.at(-1)];
  if (!value) return undefined;
  const ofElement = (element: Element): RuleMatch => ({ range: rangeOf(element), text: () => page.lineOf(element) });
  const valueKind = contentKindAt(entry.path);
  if (valueKind === 'selector')
    return selectorProblem(value) ? undefined : selectAll(page.document, value, rule).map(ofElement);
  if (valueKind === 'pattern')
    return pattern.safeParse(value).success
      ? textMatches(page, findPattern(page.text, value, rule, Infinity))
      : undefined;
  if (typeof entry.path.at(-2) !== 'number') return undefined;
  const phrase = phrasePattern(value);
  if (key === 'text') {
    const found = [...page.normalized().text.matchAll(new RegExp(phrase, `g${phrase.flags}`))];
    return textMatches(
      page.normalized(),
      found.map(({ 0: text, index }) => ({ start: index, end: index + text.length })),
    );
  }
  const candidates = key === 'heading' ? page.headings() : key === 'title' ? [page.title() ?? []].flat() : undefined;
  return candidates?.filter(({ text }) => phrase.test(text)).map(({ element }) => ofElement(element));
}

function textMatches(page: PageText, spans: Range[]): RuleMatch[] {
  return sourceRanges(page.mappedRendering(), page.document.source, spans).map((range, index) => ({
    range,
    text: () => page.text.slice(spans[index]!.start, spans[index]!.end),
  }));
}
