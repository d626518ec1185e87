// Finds the results of a `json` or `ld` path, and decides whether blocks with invalid JSON could have changed them.
import type { FieldPlan, JsonSource, LdSource } from '../contract/plan';
import { lazy } from '../memo';
import type { Element } from '../parse/tree';
import { escapePattern } from '../pattern';
import { namesInPath } from '../select/json-path';
import { readFirstAlternative } from './alternatives';
import { firstNonBlankAttribute, originOf } from './content';
import type { Extraction } from './extraction';
import { type BlockLookup, type BrokenBlock, followPath, type JsonResult, mergeBlockLookups } from './json';
import { LD_BLOCKS, LdGraph, resultBudget, type WantedResults } from './json-ld';
import { isTypeOrSubtype } from './json-ld-node';
import { fieldProblem, type Lookup, mapGroups, mergeLookups } from './lookup';
import { pathIn, type Scope, selectIn } from './scope';

/** `graph` is the JSON-LD graph that contains the result. */
type ReadResult<T> = (result: JsonResult, graph: LdGraph | undefined) => Lookup<T>;

/** A result of the path, and what was read from it. */
interface PathResult<T> {
  result: JsonResult;
  item: T;
}

/** What a field found in the valid blocks. */
interface FoundResults {
  wanted: WantedResults;
  results: JsonResult[];
  /** Returns every `@id` in the blocks that contain the results. */
  referencedIds: () => ReadonlySet<string>;
}

/** For each scope, follows the source's path and calls `read` on each result. */
export function findJson<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: JsonSource,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): Lookup<T>[] {
  const readWithResult: ReadResult<PathResult<T>> = (result, graph) => {
    const lookup = read(result, graph);
    return { found: lookup.found.map((item) => ({ result, item })), failure: lookup.failure };
  };
  const lookups: BlockLookup<PathResult<T>>[] =
    source.kind === 'ld'
      ? findInLd(extraction, field, source, scopes, readWithResult)
      : findByPath(extraction, field, source, scopes, readWithResult);
  return lookups.map((lookup, index) => {
    const found = lookup.found.map(({ item }) => item);
    const broken = lookup.failure?.blocks;
    if (!broken || found.length === 0) return { found, failure: lookup.failure };
    const results = lookup.found.map(({ result }) => result);
    const blocks = new Set(results.map(({ block }) => block));
    const referencedIds = lazy(() => new Set([...blocks].flatMap(({ text }) => idsIn(text))));
    const relevantBlock = broken.find((block) =>
      mayChangeResult(block, source, { wanted: resultsWantedBy(field), results, referencedIds }),
    );
    const { problem, range } = relevantBlock ?? broken[0]!;
    const report = relevantBlock
      ? fieldProblem('unread-block', problem, range)
      : fieldProblem('invalid-json', { ...problem, isUnrelated: true }, range);
    extraction.report(field, pathIn(scopes[index]!, field.name), report);
    return { found };
  });
}

/** Returns the JSON-LD graph of each scope that has JSON-LD. */
export function graphsOf(extraction: Extraction, scopes: readonly Scope[], rule: string): BlockLookup<LdGraph>[] {
  if (scopes[0]?.graph) return scopes.map(({ graph }) => ({ found: [graph!] }));
  return selectIn(extraction, scopes, { value: LD_BLOCKS, rule }).map((elements) => {
    const blocks = mergeBlockLookups(elements.map((element) => blockOf(extraction, element)));
    return { found: blocks.found.length > 0 ? [new LdGraph(blocks.found)] : [], failure: blocks.failure };
  });
}

function resultsWantedBy(field: FieldPlan): WantedResults {
  return field.kind === 'value' && !field.many ? (field.pick ?? 'one') : 'all';
}

/** True if the broken block might have changed the result had it been valid, judging by the names in its text. */
function mayChangeResult(
  block: BrokenBlock,
  source: JsonSource,
  { wanted, results, referencedIds }: FoundResults,
): boolean {
  const { text, range } = block;
  const startOf = (result: JsonResult): number => result.block.rangeOf(result.syntax).start;
  if (wanted === 'first' && range.start > startOf(results[0]!)) return false;
  if (wanted === 'last' && range.start < startOf(results.at(-1)!)) return false;
  if (source.kind === 'ld') {
    const words = new Set(text.match(/\b\w+(?=\\?["'&”])/g));
    const hasType = [...words].some((word) => isTypeOrSubtype(word, source.nodeType!));
    if (!hasType && !idsIn(text).some((id) => referencedIds().has(id))) return false;
  } else if (!/^\s*[[{]/.test(text)) {
    // A selector such as `script` matches code too.
    return false;
  }
  const names = source.kind === 'ld' ? source.properties : namesInPath(source.path.value);
  const valueStarts = names.map((name) => {
    const key = new RegExp(`(?<!\\w)${escapePattern(name)}\\\\?["'”]?\\s*:\\s*`, 'g');
    return Array.from(text.matchAll(key), (match) => match.index + match[0].length);
  });
  // For JSON-LD, only the last name must occur, because a reference may lead into the block.
  if (valueStarts.slice(source.kind === 'ld' ? -1 : 0).some((starts) => starts.length === 0)) return false;
  if (wanted === 'all' || names.length === 0) return true;
  const written = results[0]!.block.textOf(results[0]!.syntax);
  const repeatsValue = (start: number): boolean =>
    text.startsWith(written, start) && /[\s,}]/.test(text.charAt(start + written.length));
  return !valueStarts.at(-1)!.every(repeatsValue);
}

function idsIn(text: string): string[] {
  return Array.from(text.matchAll(/"@id"\s*:\s*"([^"]*)"/g), ([, id]) => id!.replaceAll('\\/', '/'));
}

function readAll<T>(results: Lookup<JsonResult>, read: ReadResult<T>, graph?: LdGraph): Lookup<T> {
  return mergeLookups([{ found: [], failure: results.failure }, ...results.found.map((result) => read(result, graph))]);
}

/**
 * Adds a broken block's error to a lookup that has no other error. The error is copied so that each field reports it.
 */
function withBlockError<T>(lookup: Lookup<T>, { failure: broken }: BlockLookup<unknown>): BlockLookup<T> {
  return { found: lookup.found, failure: lookup.failure ?? (broken && { ...broken }) };
}

function blockOf(
  extraction: Extraction,
  element: Element,
  attribute?: string,
  after?: string,
): BlockLookup<JsonResult> {
  const roots = extraction.jsonBlocks.rootsOf(element, attribute, after);
  const isJsonLd = attribute === undefined && originOf(element, undefined) === 'structured';
  const origin = isJsonLd ? 'structured' : 'data';
  return { found: roots.found.map((root) => ({ ...root, origin })), failure: roots.failure };
}

function findByPath<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: Exclude<JsonSource, LdSource>,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): BlockLookup<T>[] {
  const follow = (starts: JsonResult[]): Lookup<T>[] =>
    followPath(source.path, starts).map((results) => readAll(results, read));
  if (source.kind === 'member') return follow(scopes.map(({ json }) => json!));
  const { select, attributes, after } = source;
  return readFirstAlternative(extraction, field, select, scopes, (groups) => {
    const blocks = groups.map((elements) =>
      mergeBlockLookups(
        elements.map((element) => blockOf(extraction, element, firstNonBlankAttribute(element, attributes), after)),
      ),
    );
    const starts = blocks.map(({ found }) => found);
    return mapGroups(starts, follow).map((results, index) => withBlockError(mergeLookups(results), blocks[index]!));
  });
}

function findInLd<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: LdSource,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): BlockLookup<T>[] {
  const spendBudget = resultBudget(source, extraction.page.document.source.length);
  return graphsOf(extraction, scopes, source.path.rule).map((blocks, index) => {
    const [graph] = blocks.found;
    if (!graph) return withBlockError({ found: [] }, blocks);
    const { doubts, ...results } = graph.follow(source, scopes[index]!.json, spendBudget, resultsWantedBy(field));
    for (const doubt of doubts) extraction.report(field, pathIn(scopes[index]!, field.name), doubt);
    return withBlockError(readAll(results, read, graph), blocks);
  });
}
