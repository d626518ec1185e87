// The values that a page has as data: in JSON-LD, in other blocks of JSON, or in a body or record that is JSON.
import type { Scope } from '../../core/fields/scope';
import { graphsOf } from '../../core/fields/source';
import type { JsonValue } from '../../core/select/json-path';
import { selectAll } from '../../core/select/select';
import type { FieldDraft } from './conversions';
import type { PageIndex } from './page-index';
import { durableSelector } from './selector';

/** All that one path leads to, through any item of the lists on its way. */
interface DataPath extends FieldDraft {
  texts: string[];
  /** The sources of records that lie on its way, the nearest first. */
  lists: FieldDraft[];
}

const MAX_DEPTH = 12;
const MAX_TEXTS = 20_000;
/** A site publishes JSON-LD for others to read. Other JSON is for its own scripts, and changes with them. */
const COSTS = { ld: 2.5, block: 7, segment: 0.3 };

const known = new WeakMap<Scope, DataPath[]>();

export function dataPathsIn(index: PageIndex, scope: Scope): DataPath[] {
  if (!known.has(scope)) known.set(scope, findPaths(index, scope));
  return known.get(scope)!;
}

function findPaths(index: PageIndex, scope: Scope): DataPath[] {
  if (scope.graph) return pathsFrom(scope.json!.value, true).map(({ segments, texts }) => ldPath(segments, texts, 0));
  if (scope.json)
    return pathsFrom(scope.json.value, false).map(({ segments, texts }) =>
      jsonPath(segments, texts, { field: {}, cost: 0 }),
    );
  return scope.roots ? [] : [...ldPathsOf(index), ...blockPathsOf(index)];
}

function ldPathsOf({ extraction, scope }: PageIndex): DataPath[] {
  const [graph] = graphsOf(extraction, [scope], 'ld')[0]!.found;
  return (graph?.paths() ?? []).flatMap((path) => {
    const [nodeType, ...properties] = path.split('.');
    const { found } = graph!.follow(
      { kind: 'ld', path: { value: path, rule: 'ld' }, nodeType, properties },
      undefined,
      () => {},
    );
    const texts = found
      .filter(({ value }) => typeof value !== 'object')
      .flatMap((result) => graph!.contentsOf(result).found.map(({ text }) => text));
    return texts[0] && !/[\s$[\]*]/.test(path) ? ldPath(path.split('.'), texts, COSTS.ld) : [];
  });
}

function blockPathsOf({ page: { document }, extraction }: PageIndex): DataPath[] {
  return selectAll(document, 'script[type*=json i]:not([type*="ld+" i])', 'json').flatMap((script) => {
    const [root] = extraction.jsonBlocks.rootsOf(script).found;
    const selector = root && durableSelector(document, [script]);
    if (!root || !selector) return [];
    const block = { field: { select: selector.text }, cost: COSTS.block + selector.cost };
    return pathsFrom(root.value, false).map(({ segments, texts }) => jsonPath(segments, texts, block));
  });
}

function ldPath(segments: readonly string[], texts: string[], cost: number): DataPath {
  const draftOf = (length: number): FieldDraft => ({
    field: { ld: segments.slice(0, length).join('.') },
    cost: cost + length * COSTS.segment,
  });
  const lists = segments.slice(1).map((_, at) => draftOf(at + 1));
  return { ...draftOf(segments.length), texts, lists: lists.toReversed() };
}

function jsonPath(segments: readonly string[], texts: string[], block: FieldDraft): DataPath {
  const draftOf = (length: number): FieldDraft => ({
    field: { ...block.field, json: `$${segments.slice(0, length).join('')}` },
    cost: block.cost + length * COSTS.segment,
  });
  const lists = segments.flatMap((segment, at) => (segment === '[*]' ? draftOf(at + 1) : []));
  return { ...draftOf(segments.length), texts, lists: lists.toReversed() };
}

/** The paths of JSON-LD pass through lists without a word, and name no keyword. */
function pathsFrom(root: JsonValue, isLd: boolean): { segments: string[]; texts: string[] }[] {
  const paths = new Map<string, { segments: string[]; texts: string[] }>();
  const visit = (value: JsonValue, segments: string[], depth: number): void => {
    if (value === null || depth > MAX_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value) visit(item, isLd ? segments : [...segments, '[*]'], depth + 1);
    } else if (typeof value === 'object') {
      for (const [name, inner] of Object.entries(value)) {
        const segment = isLd ? name : /^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
        if (!isLd || /^\w+$/.test(name)) visit(inner, [...segments, segment], depth + 1);
      }
    } else if (segments.length > 0) {
      const key = segments.join('\n');
      const { texts } = paths.get(key) ?? paths.set(key, { segments, texts: [] }).get(key)!;
      if (texts.length < MAX_TEXTS) texts.push(String(value));
    }
  };
  visit(root, [], 0);
  return [...paths.values()];
}
