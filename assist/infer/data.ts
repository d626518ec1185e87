// Lists the paths to a page's structured data: JSON-LD, other JSON blocks, or a body or record that is itself JSON.
import type { JsonResult } from '../../core/fields/json';
import type { LdGraph, WantedResults } from '../../core/fields/json-ld';
import { graphsOf } from '../../core/fields/json-source';
import type { Scope } from '../../core/fields/scope';
import type { JsonValue } from '../../core/select/json-path';
import { selectAll } from '../../core/select/select';
import type { FieldDraft } from './conversions';
import type { PageIndex } from './page-index';
import { durableSelector } from './selector';
import { WEIGHTS } from './weights';

/** A path into the data, with all the values that it reaches through any items of the arrays on the way. */
interface DataPath extends FieldDraft {
  texts: string[];
  /** The last step of the path. */
  member: string;
  /** Drafts for the prefixes of the path that could select a list's records, longest first. */
  lists: FieldDraft[];
}

const MAX_DEPTH = 12;
/** Nuxt's payload refers to the same objects many times, which could multiply the paths without limit. */
const MAX_REVISITS = 20_000;
const MAX_TEXTS = 20_000;

const pathsByScope = new WeakMap<Scope, DataPath[]>();

export function dataPathsIn(index: PageIndex, scope: Scope): DataPath[] {
  if (!pathsByScope.has(scope)) pathsByScope.set(scope, findPaths(index, scope));
  return pathsByScope.get(scope)!;
}

function findPaths(index: PageIndex, scope: Scope): DataPath[] {
  if (scope.graph) return ldPathsOf(scope.graph, scope.json);
  if (scope.json)
    return pathsFrom(scope.json.value).map(({ segments, texts }) => jsonPath(segments, texts, { field: {}, cost: 0 }));
  if (scope.roots) return [];
  const graphs = graphsOf(index.extraction, [index.scope], 'ld')[0]!.found;
  return [...graphs.flatMap((graph) => ldPathsOf(graph)), ...blockPathsOf(index)];
}

function ldPathsOf(graph: LdGraph, record?: JsonResult): DataPath[] {
  return graph.paths(record).flatMap((path) => {
    if (/[\s$[\]*]/.test(path)) return [];
    const segments = path.split('.');
    const nodeType = record ? undefined : segments[0];
    const properties = segments.slice(record ? 0 : 1);
    const source = { kind: 'ld', path: { value: path, rule: 'ld' }, nodeType, properties } as const;
    const textsFor = (wanted: WantedResults): string[] =>
      graph
        .follow(source, record, () => {}, wanted)
        .found.filter(({ value }) => typeof value !== 'object')
        .flatMap((result) => graph.contentsOf(result).found.map(({ text }) => text));
    // A single-value field prefers nodes of the exact type, while a list also matches subtypes, so both are tried.
    const [one, all] = [textsFor('one'), textsFor('all')];
    return (one.length === all.length ? [all] : [one, all])
      .filter((texts) => texts[0])
      .map((texts) => ldPath(segments, texts, record ? 0 : WEIGHTS.jsonLd));
  });
}

function blockPathsOf({ page: { document }, extraction }: PageIndex): DataPath[] {
  return selectAll(document, 'script[type*=json i]:not([type*="ld+" i])', 'json').flatMap((script) => {
    const [root] = extraction.jsonBlocks.rootsOf(script).found;
    const selector = root && durableSelector(document, [script]);
    if (!root || !selector) return [];
    const block = { field: { select: selector.text }, cost: WEIGHTS.jsonBlock + selector.cost };
    return pathsFrom(root.value).map(({ segments, texts }) => jsonPath(segments, texts, block));
  });
}

function ldPath(segments: readonly string[], texts: string[], cost: number): DataPath {
  const draftOf = (length: number): FieldDraft => ({
    field: { ld: segments.slice(0, length).join('.') },
    cost,
  });
  const lists = segments.slice(1).map((_, at) => draftOf(at + 1));
  return {
    ...draftOf(segments.length),
    texts,
    member: segments.at(-1) ?? '',
    lists: lists.toReversed(),
  };
}

function jsonPath(segments: readonly string[], texts: string[], block: FieldDraft): DataPath {
  const draftOf = (length: number): FieldDraft => ({
    field: { ...block.field, json: `$${segments.slice(0, length).join('')}` },
    cost: block.cost,
  });
  const lists = segments.flatMap((segment, at) => (segment === '[*]' ? draftOf(at + 1) : []));
  return {
    ...draftOf(segments.length),
    texts,
    member: segments.at(-1) ?? '',
    lists: lists.toReversed(),
  };
}

function pathsFrom(root: JsonValue): { segments: string[]; texts: string[] }[] {
  const paths = new Map<string, { segments: string[]; texts: string[] }>();
  const visited = new Set<JsonValue>();
  let revisitsLeft = MAX_REVISITS;
  const visit = (value: JsonValue, segments: string[], ancestors: JsonValue[]): void => {
    if (value === null || ancestors.length > MAX_DEPTH) return;
    if (typeof value === 'object') {
      if (ancestors.includes(value) || (visited.has(value) && revisitsLeft <= 0)) return;
      const members = Object.entries(value);
      if (visited.has(value)) revisitsLeft -= members.length;
      visited.add(value);
      const above = [...ancestors, value];
      for (const [name, inner] of members) {
        const member = /^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
        visit(inner, [...segments, Array.isArray(value) ? '[*]' : member], above);
      }
    } else if (segments.length > 0) {
      const key = segments.join('\n');
      const { texts } = paths.get(key) ?? paths.set(key, { segments, texts: [] }).get(key)!;
      if (texts.length < MAX_TEXTS) texts.push(String(value));
    }
  };
  visit(root, [], []);
  return [...paths.values()];
}
