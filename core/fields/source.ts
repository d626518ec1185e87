// Finds the texts that a field's source selects. Each stage handles all records at once, so that one timer serves many
// records and covers only the user's selector or path.
import type { PageSource, ValuePlan } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import { countWhile } from '../range';
import { textOfOnlyChild, renderElement, renderLine, renderNodes } from '../text/render';
import { readFirstAlternative } from './alternatives';
import { firstNonBlankAttribute, attributeOf, normalizeAttributeValue, type Content, originOf } from './content';
import { type Extraction } from './extraction';
import { contentsOf, type JsonResult } from './json';
import { findJson } from './json-source';
import { type FieldProblem, fieldProblem, type Lookup } from './lookup';
import { reportUnmatchedValues } from './records/unmatched';
import { pathIn, type Scope } from './scope';

/** Returns a value's non-empty texts in each scope. */
export function findContents(
  extraction: Extraction,
  field: ValuePlan,
  source: PageSource,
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
      withoutEmptyTexts(graph && source.kind === 'ld' ? graph.contentsOf(result) : jsonContentsOf(field, result)),
    );
  }
  const contentOf = cacheByElement(
    source.kind === 'text' ? textReader(extraction) : attributeReader(extraction, field, source.attributes),
  );
  if (source.kind === 'text' && source.select.length === 0) {
    return scopes.map(({ nodes, isLine, own, range }) => {
      if (!nodes) return withoutEmptyTexts({ found: own.map(contentOf) });
      const rendering = (isLine ? renderLine : renderNodes)(nodes, extraction.page.rules);
      return withoutEmptyTexts({ found: [{ text: rendering.text, range, origin: 'text', rendering, nodes, isLine }] });
    });
  }
  // In a top-level field, `title` means the page's title, not the `<title>` of an SVG icon.
  const isPageTitle = !field.parent && source.select.length === 1 && source.select[0]?.value === 'title';
  return readFirstAlternative(extraction, field, source.select, scopes, (groups, searched) =>
    groups.map((elements, index) => {
      const found = (isPageTitle ? elements.filter(({ isHtml, isXml }) => isHtml || isXml) : elements).map(contentOf);
      const doubt = field.pick && emptyPickDoubt(field, found);
      if (doubt) extraction.report(field, pathIn(searched[index]!, field.name), doubt);
      reportUnmatchedValues(extraction, field, searched[index]!, elements);
      return withoutEmptyTexts({ found });
    }),
  );
}

function jsonContentsOf({ keepsSpaces }: ValuePlan, result: JsonResult): Lookup<Content> {
  const lookup = contentsOf(result);
  if (!keepsSpaces || lookup.failure) return lookup;
  const items = [result.value].flat().filter((item) => item !== null);
  // Marking the string as a constant keeps a string of only spaces from counting as no value.
  const verbatim = (content: Content, item: unknown): Content =>
    typeof item === 'string' ? { ...content, text: item, constant: item || undefined } : content;
  return { found: lookup.found.map((content, index) => verbatim(content, items[index])) };
}

function withoutEmptyTexts(lookup: Lookup<Content>): Lookup<Content> {
  const { found } = lookup;
  return found.every(({ text }) => text) ? lookup : { ...lookup, found: found.filter(({ text }) => text) };
}

/** Caches `read`, so that a cell that spans many rows, or a heading above many records, is read only once. */
function cacheByElement(read: (element: Element) => Content): (element: Element) => Content {
  // Elements nearly always come in order, and then the list is never searched. A Map takes far longer to fill.
  const inOrder: Content[] = [];
  const others = new Map<Element, Content>();
  let lastSerial = -1;
  return (element) => {
    if (element.serial > lastSerial) {
      lastSerial = element.serial;
      return (inOrder[inOrder.length] = read(element));
    }
    const known = inOrder[countWhile(inOrder, (content) => content.element!.serial < element.serial)]!;
    if (known.element === element) return known;
    return others.get(element) ?? others.set(element, read(element)).get(element)!;
  };
}

function textReader({ page }: Extraction): (element: Element) => Content {
  return (element) => {
    const loneText = textOfOnlyChild(element, page.rules);
    const rendering = loneText === undefined ? renderElement(element, page.rules) : undefined;
    const text = loneText ?? rendering!.text;
    return { text, range: rangeOf(element), origin: originOf(element, undefined), element, rendering };
  };
}

function attributeReader({ page }: Extraction, { type }: ValuePlan, names: string[]): (element: Element) => Content {
  return (element) => {
    const name = firstNonBlankAttribute(element, names)!;
    const { text, range } = attributeOf(element, name, page.document.source);
    return {
      text: normalizeAttributeValue(text, name, type),
      range,
      origin: originOf(element, name),
      attribute: name,
      element,
    };
  };
}

/**
 * Empty texts are not matches, so `pick` skips an empty first or last element. That is a doubt, because the next match
 * may be another item's value.
 */
function emptyPickDoubt({ pick, rule }: ValuePlan, contents: readonly Content[]): FieldProblem | undefined {
  const [edge, ...others] = pick === 'last' ? contents.toReversed() : contents;
  const taken = pick && edge && !edge.text ? others.find(({ text }) => text) : undefined;
  if (!taken) return undefined;
  // An image and a title that link to the same URL belong to one item.
  const href = edge!.element?.attribute('href');
  if (href && href === taken.element?.attribute('href')) return undefined;
  return fieldProblem('empty-pick', { pick: pick! }, edge!.range, `${rule}.pick`);
}
