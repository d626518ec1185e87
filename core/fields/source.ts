// Finding the texts that a field's source leads to. Each step takes all the records at once, so that the time limit is
// started once for many and covers nothing but the user's selector or path.
import { type FieldPlan, type JsonSource, readsJson, type Rule, type ValuePlan } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import { render, renderRun } from '../text/render';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';
import { attributeOf, type Content, originOf } from './content';
import { type Extraction } from './extraction';
import { contentsOf, followPath, type JsonResult } from './json-query';
import { type Lookup, mapGroups, merged } from './lookup';
import { pathIn, type Scope, selectContent } from './scope';

/** The texts of a value in each scope, without the empty ones. */
export function findContents(extraction: Extraction, field: ValuePlan, scopes: readonly Scope[]): Lookup<Content>[] {
  const { source } = field;
  if (readsJson(source)) return findJson(extraction, field, source, scopes, (result) => filled(contentsOf(result)));
  if (source.kind === 'text' && source.select.length === 0 && scopes[0]?.nodes) {
    return scopes.map(({ nodes = [], range }) => {
      const rendering = renderRun(nodes, extraction.page.rules);
      return filled({ found: [{ text: rendering.text, range, origin: 'text', rendering }] });
    });
  }
  const contentOf =
    source.kind === 'text' ? textReader(extraction) : attributeReader(extraction, field, source.attribute);
  // At the top, `title` means the page's, and not those of its icons.
  const isPageTitle = !field.parent && source.select.length === 1 && source.select[0]?.value === 'title';
  return firstAlternative(extraction, field, source.select, scopes, (groups) =>
    groups.map((elements) => {
      const found = elements.filter(({ isHtml }) => isHtml || !isPageTitle).map(contentOf);
      warnOfEmptyPick(extraction, field, found);
      return filled({ found });
    }),
  );
}

function filled({ found, failure }: Lookup<Content>): Lookup<Content> {
  return { found: found.filter(({ text }) => text), failure };
}

function textReader({ page }: Extraction): (element: Element) => Content {
  // A cell that spans many rows is read once.
  const contents = new Map<Element, Content>();
  return (element) => {
    let content = contents.get(element);
    if (content) return content;
    const rendering = render([element], page.rules, { mapped: true });
    const origin = originOf(element, undefined);
    contents.set(element, (content = { text: rendering.text, range: rangeOf(element), origin, element, rendering }));
    return content;
  };
}

function attributeReader({ page }: Extraction, { type }: ValuePlan, name: string): (element: Element) => Content {
  return (element) => {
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

/** What `read` makes of the results of the source's path, in each scope. */
export function findJson<T>(
  extraction: Extraction,
  field: FieldPlan,
  source: JsonSource,
  scopes: readonly Scope[],
  read: (result: JsonResult) => Lookup<T>,
): Lookup<T>[] {
  const follow = (starts: JsonResult[]): Lookup<T>[] =>
    followPath(source.path, starts).map(({ found, failure }) => merged([{ found: [], failure }, ...found.map(read)]));
  if (source.kind === 'member') return follow(scopes.map(({ json }) => json!));
  const blockOf = (element: Element): Lookup<JsonResult> => {
    const { found, failure } = extraction.jsonBlocks.rootOf(element, source.attribute);
    const isJsonLd = source.attribute === undefined && originOf(element, undefined) === 'structured';
    return { found: found.map((root) => ({ ...root, origin: isJsonLd ? 'structured' : 'data' })), failure };
  };
  return firstAlternative(extraction, field, source.select, scopes, (groups) => {
    const blocks = groups.map((elements) => merged(elements.map(blockOf)));
    const starts = blocks.map(({ found }) => found);
    return mapGroups(starts, follow).map((results, index) => {
      const { found, failure } = merged(results);
      const broken = blocks[index]!.failure;
      return { found, failure: failure ?? (broken && { ...broken }) };
    });
  }).map(({ found, failure }, index) => {
    if (failure?.code !== 'invalid-json' || found.length === 0) return { found, failure };
    const message = `${failure.message} The other blocks were used.`;
    extraction.warn(field, pathIn(scopes[index]!, field.name), { ...failure, message });
    return { found };
  });
}

/** In each scope, what `read` makes of the matches of the first selector that gives anything. */
function firstAlternative<T>(
  extraction: Extraction,
  field: FieldPlan,
  alternatives: readonly Rule[],
  scopes: readonly Scope[],
  read: (groups: (readonly Element[])[]) => Lookup<T>[],
): Lookup<T>[] {
  const [first] = alternatives;
  if (!first) return read(scopes.map(({ own }) => own));
  const lookups = new Map<Scope, Lookup<T>>();
  let pending = scopes;
  for (const selector of alternatives) {
    const matches = selectContent(extraction, pending, selector);
    read(matches).forEach(({ found, failure }, index) => {
      const scope = pending[index]!;
      lookups.set(scope, { found, failure: failure ?? lookups.get(scope)?.failure });
      if (selector === first || found.length === 0) return;
      extraction.warn(field, pathIn(scope, field.name), {
        code: 'alternative-used',
        message: `${quote(first.value)} gave nothing, so ${quote(selector.value)} was used.`,
        range: rangeOf(matches[index]![0]!),
        rule: selector.rule,
      });
    });
    pending = pending.filter((scope) => lookups.get(scope)!.found.length === 0);
  }
  return scopes.map((scope) => lookups.get(scope)!);
}
