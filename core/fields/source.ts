// Finding the texts that a field's source leads to. Each step takes all the records at once, so that the time limit is
// started once for many and covers nothing but the user's selector or path.
import type { FieldPlan, JsonSource, LdSource, Source, TemplateSource, ValuePlan } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import { renderElement, renderLine, renderNodes } from '../text/render';
import { normalizeLine } from '../whitespace';
import { firstAlternative } from './alternatives';
import { attributeAmong, attributeOf, type Content, originOf } from './content';
import { type Extraction } from './extraction';
import { LD_BLOCKS, LdGraph, resultBudget } from './json-ld';
import { contentsOf, followPath, type JsonResult } from './json';
import { type Lookup, mapGroups, merged } from './lookup';
import { pathIn, type Scope, selectIn } from './scope';

/** The texts of a value in each scope, without the empty ones. */
export function findContents(
  extraction: Extraction,
  field: ValuePlan,
  source: Exclude<Source, TemplateSource>,
  scopes: readonly Scope[],
): Lookup<Content>[] {
  if (source.kind === 'constant') {
    const { value: constant } = source;
    return scopes.map(({ anchor: range }) => ({
      found: constant === null ? [] : [{ text: String(constant), range, origin: 'data', constant }],
    }));
  }
  if (source.kind !== 'text' && source.kind !== 'attribute') {
    return findJson(extraction, field, source, scopes, (result, graph) =>
      filled(graph && source.kind === 'ld' ? graph.contentsOf(result) : contentsOf(result)),
    );
  }
  const contentOf = remembered(
    source.kind === 'text' ? textReader(extraction) : attributeReader(extraction, field, source.attributes),
  );
  if (source.kind === 'text' && source.select.length === 0) {
    return scopes.map(({ nodes, isLine, own, range }) => {
      if (!nodes) return filled({ found: own.map(contentOf) });
      const rendering = (isLine ? renderLine : renderNodes)(nodes, extraction.page.rules);
      return filled({ found: [{ text: rendering.text, range, origin: 'text', rendering }] });
    });
  }
  // At the top, `title` means the page's, and not those of its icons.
  const isPageTitle = !field.parent && source.select.length === 1 && source.select[0]?.value === 'title';
  return firstAlternative(extraction, field, source.select, scopes, (groups) =>
    groups.map((elements) => {
      const found = (isPageTitle ? elements.filter(({ isHtml }) => isHtml) : elements).map(contentOf);
      warnOfEmptyPick(extraction, field, found);
      return filled({ found });
    }),
  );
}

function filled(lookup: Lookup<Content>): Lookup<Content> {
  const { found, failure } = lookup;
  return found.every(({ text }) => text) ? lookup : { found: found.filter(({ text }) => text), failure };
}

/** A cell that spans many rows, or a heading above them, is read once. */
function remembered(read: (element: Element) => Content): (element: Element) => Content {
  const contents = new Map<Element, Content>();
  return (element) => contents.get(element) ?? contents.set(element, read(element)).get(element)!;
}

function textReader({ page }: Extraction): (element: Element) => Content {
  return (element) => {
    const rendering = renderElement(element, page.rules);
    return { text: rendering.text, range: rangeOf(element), origin: originOf(element, undefined), element, rendering };
  };
}

function attributeReader({ page }: Extraction, { type }: ValuePlan, names: string[]): (element: Element) => Content {
  return (element) => {
    const name = attributeAmong(element, names)!;
    const { text, range } = attributeOf(element, name, page.document.source);
    // Normalizing would change where an address leads.
    const tidied = type.name === 'url' ? text.trim() : normalizeLine(text);
    return { text: tidied, range, origin: originOf(element, name), attribute: name };
  };
}

/** An empty text is no match, so `pick` moves on to what may be another item's value. */
function warnOfEmptyPick(extraction: Extraction, field: ValuePlan, found: Content[]): void {
  const { pick, name, rule } = field;
  const edge = pick && found.at(pick === 'first' ? 0 : -1);
  if (!edge || edge.text || !found.some(({ text }) => text)) return;
  const message = `the ${pick} match has no value, so another was taken.`;
  extraction.warn(field, name, { code: 'empty-pick', message, range: edge.range, rule: `${rule}.pick` });
}

/** `graph` is the JSON-LD that the result lies in. */
type ReadResult<T> = (result: JsonResult, graph: LdGraph | undefined) => Lookup<T>;

/** What `read` makes of the results of the source's path, in each scope. */
export function findJson<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: JsonSource,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): Lookup<T>[] {
  const lookups =
    source.kind === 'ld'
      ? findInLd(extraction, field, source, scopes, read)
      : findByPath(extraction, field, source, scopes, read);
  return lookups.map(({ found, failure }, index) => {
    if (failure?.code !== 'invalid-json' || found.length === 0) return { found, failure };
    const message = `${failure.message} The other blocks were used.`;
    extraction.warn(field, pathIn(scopes[index]!, field.name), { ...failure, message });
    return { found };
  });
}

function readAll<T>({ found, failure }: Lookup<JsonResult>, read: ReadResult<T>, graph?: LdGraph): Lookup<T> {
  return merged([{ found: [], failure }, ...found.map((result) => read(result, graph))]);
}

/** The lookup, which fails for a broken block if for nothing else. Each field reports that block anew. */
function despite<T>({ found, failure }: Lookup<T>, { failure: broken }: Lookup<unknown>): Lookup<T> {
  return { found, failure: failure ?? (broken && { ...broken }) };
}

function blockOf({ jsonBlocks }: Extraction, element: Element, attribute?: string, after?: string): Lookup<JsonResult> {
  const { found, failure } = jsonBlocks.rootsOf(element, attribute, after);
  const isJsonLd = attribute === undefined && originOf(element, undefined) === 'structured';
  return { found: found.map((root) => ({ ...root, origin: isJsonLd ? 'structured' : 'data' })), failure };
}

function findByPath<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: Exclude<JsonSource, LdSource>,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): Lookup<T>[] {
  const follow = (starts: JsonResult[]): Lookup<T>[] =>
    followPath(source.path, starts).map((results) => readAll(results, read));
  if (source.kind === 'member') return follow(scopes.map(({ json }) => json!));
  const { select, attributes, after } = source;
  return firstAlternative(extraction, field, select, scopes, (groups) => {
    const blocks = groups.map((elements) =>
      merged(elements.map((element) => blockOf(extraction, element, attributeAmong(element, attributes), after))),
    );
    const starts = blocks.map(({ found }) => found);
    return mapGroups(starts, follow).map((results, index) => despite(merged(results), blocks[index]!));
  });
}

function findInLd<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: LdSource,
  scopes: readonly Scope[],
  read: ReadResult<T>,
): Lookup<T>[] {
  const spend = resultBudget(source, extraction.page.document.source.length);
  return graphsOf(extraction, scopes, source.path.rule).map((blocks, index) => {
    const [graph] = blocks.found;
    if (!graph) return despite({ found: [] }, blocks);
    const { warning, ...results } = graph.follow(source, scopes[index]!.json, spend);
    if (warning) extraction.warn(field, pathIn(scopes[index]!, field.name), warning);
    return despite(readAll(results, read, graph), blocks);
  });
}

/** The JSON-LD in each scope, if it has any. */
export function graphsOf(extraction: Extraction, scopes: readonly Scope[], rule: string): Lookup<LdGraph>[] {
  if (scopes[0]?.graph) return scopes.map(({ graph }) => ({ found: [graph!] }));
  return selectIn(extraction, scopes, { value: LD_BLOCKS, rule }).map((elements) => {
    const { found, failure } = merged(elements.map((element) => blockOf(extraction, element)));
    return { found: found.length > 0 ? [new LdGraph(found)] : [], failure };
  });
}
