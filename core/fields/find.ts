// Finding what a field's `select`, `attr` and `json` lead to. Each step takes all the records at once, so that the time
// limit is started once for many and covers nothing but the user's selector or path.
import type { FieldNode } from '../contract/field-tree';
import { entriesOf } from '../contract/rule-path';
import { type Element, rangeOf } from '../parse/tree';
import { render, renderRun } from '../text/render';
import { normalizeLine } from '../whitespace';
import { quote } from '../wording';
import { attributeOf, type Content, splicedDigits } from './content';
import { type Extraction, type Lookup, mapGroups, merged } from './extraction';
import type { JsonNode } from './json-block';
import { contentsOf, queryJson } from './json-query';
import { pathIn, type Scope, selectContent } from './scope';

/** The texts of a value field in each scope, without the empty ones. */
export function findContents(extraction: Extraction, node: FieldNode, scopes: readonly Scope[]): Lookup<Content>[] {
  const { select, attr, json, type } = node.field;
  const filled = ({ found, failure }: Lookup<Content>): Lookup<Content> => ({
    found: found.filter(({ text }) => text),
    failure,
  });
  if (json !== undefined || scopes[0]?.json) {
    return findJson(extraction, node, scopes, (result) => filled(contentsOf(result)));
  }
  const { document, rules } = extraction.page;
  if (select === undefined && attr === undefined && scopes[0]?.nodes) {
    return scopes.map(({ nodes, range }) => filled({ found: [{ text: renderRun(nodes!, rules), range }] }));
  }
  // A cell that spans many rows is read once.
  const contents = new Map<Element, Content>();
  const mapped = type === 'number' || type === 'integer';
  const contentOf = (element: Element): Content => {
    if (attr === undefined) {
      if (!contents.has(element)) {
        const { text, pieces } = render([element], rules, { mapped });
        contents.set(element, { text, range: rangeOf(element), spliced: splicedDigits(pieces) });
      }
      return contents.get(element)!;
    }
    const { text, range } = attributeOf(element, attr, document.source);
    // Normalizing would change where an address leads.
    return { text: type === 'url' ? text.trim() : normalizeLine(text), range };
  };
  // At the top, `title` means the page's, and not those of its icons.
  const isMeant = ({ isHtml }: Element): boolean => isHtml || select !== 'title' || !!node.parent;
  return firstAlternative(extraction, node, scopes, (groups) =>
    groups.map((elements) => {
      const found = elements.filter(isMeant).map(contentOf);
      warnOfEmptyPick(extraction, node, found);
      return filled({ found });
    }),
  );
}

/** An empty text is no match, so `pick` moves on to what may be another item's value. */
function warnOfEmptyPick(extraction: Extraction, node: FieldNode, found: Content[]): void {
  const { pick } = node.field;
  const edge = pick && found.at(pick === 'first' ? 0 : -1);
  if (!edge || edge.text || !found.some(({ text }) => text)) return;
  const message = `the ${pick} match has no value, so another was taken.`;
  extraction.warn(node, node.name, { code: 'empty-pick', message, range: edge.range, key: '.pick' });
}

/** What `read` makes of the results of the field's path, in each scope. */
export function findJson<T>(
  extraction: Extraction,
  node: FieldNode,
  scopes: readonly Scope[],
  read: (result: JsonNode) => Lookup<T>,
): Lookup<T>[] {
  const follow = (starts: JsonNode[]): Lookup<T>[] =>
    queryJson(node, starts).map(({ found, failure }) => merged([{ found: [], failure }, ...found.map(read)]));
  if (scopes[0]?.json) return follow(scopes.map(({ json }) => json!));
  return firstAlternative(extraction, node, scopes, (groups) => {
    const blocks = groups.map((elements) =>
      merged(elements.map((element) => extraction.jsonBlocks.rootOf(element, node.field.attr))),
    );
    const starts = blocks.map(({ found }) => found);
    return mapGroups(starts, follow).map((results, index) => {
      const { found, failure } = merged(results);
      const broken = blocks[index]!.failure;
      return { found, failure: failure ?? (broken && { ...broken }) };
    });
  }).map(({ found, failure }, index) => {
    if (failure?.code !== 'invalid-json' || found.length === 0) return { found, failure };
    const message = `${failure.message} The other blocks were used.`;
    extraction.warn(node, pathIn(scopes[index]!, node.name), { ...failure, message });
    return { found };
  });
}

/** In each scope, what `read` makes of the matches of the first selector that gives anything. */
function firstAlternative<T>(
  extraction: Extraction,
  node: FieldNode,
  scopes: readonly Scope[],
  read: (groups: (readonly Element[])[]) => Lookup<T>[],
): Lookup<T>[] {
  const { select } = node.field;
  if (select === undefined) return read(scopes.map(({ own }) => own));
  const alternatives = entriesOf(select, node.isShort ? '' : '.select');
  const lookups = new Map<Scope, Lookup<T>>();
  let pending = scopes;
  for (const [place, { value: selector, rule: key }] of alternatives.entries()) {
    const matches = selectContent(extraction, pending, selector, node.rule + key);
    read(matches).forEach(({ found, failure }, index) => {
      const scope = pending[index]!;
      lookups.set(scope, { found, failure: failure ?? lookups.get(scope)?.failure });
      if (place === 0 || found.length === 0) return;
      const message = `${quote(alternatives[0]!.value)} gave nothing, so ${quote(selector)} was used.`;
      const range = rangeOf(matches[index]![0]!);
      extraction.warn(node, pathIn(scope, node.name), { code: 'alternative-used', message, range, key });
    });
    pending = pending.filter((scope) => lookups.get(scope)!.found.length === 0);
  }
  return scopes.map((scope) => lookups.get(scope)!);
}
