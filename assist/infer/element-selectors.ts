// Drafts selectors that describe one element by its names, attributes or label, rather than by its position.
import { sortByCost } from '../../core/collections';
import { type Element, rawTextOf } from '../../core/parse/tree';
import { elementBefore } from '../../core/select/adapter';
import { HEADINGS } from '../../core/parse/element-names';
import { classesOf, isStyleHash, kindOfName, stableClassesOf, moduleStem, type NameKind } from './markup-names';
import { NAMING_ATTRIBUTE_COSTS, SELECTOR_COSTS as COSTS } from './selector-costs';
import { combinator, SelectorDraft, type SelectorToken, tokensOf } from './selector-draft';

export type { SelectorDraft };

const LANDMARK = /^(?:main|h1|title|nav|header|footer|aside|time|address|body|head|html)$/;
const MEANINGLESS_TAG = /^(?:div|span|font|center|b|i|u|tbody)$/;
const DESCRIPTIVE_TAG = /^(?:article|table|tr|li)$/;
const NAMING_DATA_ATTRIBUTE =
  /^data-(?:test|test-?id|qa|cy|component|module|role|field|hook|slot|automation-id|label|name)$/;
const VOLATILE_DATA_ATTRIBUTE =
  /^data-(?:v-|react|rh$|src|lazy|original|state|ga|track|ylk|index|position|width|height|size)/;
const NAME_COSTS: Record<NameKind, number> = {
  meaningful: 0,
  layout: COSTS.layoutName,
  state: COSTS.stateName,
  generated: Infinity,
};
const ANY_SUBHEADING: SelectorToken = {
  kind: 'is',
  tokens: [tagNamed('h2'), combinator(', '), tagNamed('h3'), combinator(', '), tagNamed('h4')],
};
export const ANY_TAG = tagNamed('*');
// These limits bound the work for an element with hundreds of classes or siblings.
const MAX_SELECTORS = 8;
const MAX_CLASSES = 20;
const MAX_HEADING_DISTANCE = 6;
const MAX_ATTRIBUTE_LENGTH = 40;
const MAX_LABEL_SOURCE = 2000;

const selectorsByElement = new WeakMap<Element, SelectorDraft[]>();

/** Returns selectors made from the element's own tag and attributes, best first. The bare tag is always included. */
export function ownSelectorsOf(element: Element): SelectorDraft[] {
  if (selectorsByElement.has(element)) return selectorsByElement.get(element)!;
  const selectors = [...attributeSelectors(element), ...classSelectors(element)];
  const id = element.attribute('id');
  if (id && !/\d\d|[-_]\d+$/.test(id))
    selectors.push(new SelectorDraft([{ kind: 'id', name: id }], COSTS.id + NAME_COSTS[kindOfName(id)]));
  const best = sortByCost(selectors.filter(({ cost }) => cost < Infinity)).slice(0, MAX_SELECTORS);
  return selectorsByElement
    .set(element, sortByCost([...best, new SelectorDraft([tagOf(element)], tagCostOf(element))]))
    .get(element)!;
}

function tagCostOf({ name, isXml }: Element): number {
  // In XML, the tag name describes the content, so it is as reliable as an HTML landmark.
  if (isXml || LANDMARK.test(name)) return COSTS.landmarkTag;
  return MEANINGLESS_TAG.test(name) ? COSTS.meaninglessTag : COSTS.tag;
}

function* classSelectors(element: Element): Generator<SelectorDraft> {
  const tag = tagOf(element);
  const isTitle = element.name === 'h1';
  const tagCost = DESCRIPTIVE_TAG.test(element.name) ? COSTS.descriptiveTagBeforeClass : COSTS.tagBeforeClass;
  const classes = stableClassesOf(element).slice(0, MAX_CLASSES);
  for (const [at, name] of classes.entries()) {
    const nameCost =
      NAME_COSTS[kindOfName(name)] +
      at * COSTS.eachEarlierClass +
      name.length * COSTS.eachLetter +
      (name.includes('--') ? COSTS.modifier : 0);
    yield new SelectorDraft([classNamed(name)], COSTS.class + nameCost);
    yield new SelectorDraft([tag, classNamed(name)], (isTitle ? COSTS.namedTitle : COSTS.class + tagCost) + nameCost);
  }
  const meaningful = classes.filter((name) => kindOfName(name) === 'meaningful');
  if (meaningful[1]) yield new SelectorDraft(meaningful.slice(0, 2).map(classNamed), COSTS.twoClasses);
  for (const name of classesOf(element)) {
    const value = moduleStem(name);
    const stem: SelectorToken = { kind: 'attribute', name: 'class', value, isSubstring: true };
    if (value)
      yield isTitle ? new SelectorDraft([tag, stem], COSTS.namedTitle) : new SelectorDraft([stem], COSTS.moduleStem);
    else if (isStyleHash(name)) yield new SelectorDraft([classNamed(name)], COSTS.styleHash);
  }
}

function* attributeSelectors(element: Element): Generator<SelectorDraft> {
  const tag = tagOf(element);
  for (const { name, value } of element.tag.attrs) {
    const present: SelectorToken = { kind: 'attribute', name };
    if (name === 'colspan') yield new SelectorDraft([tag, present], COSTS.colspan);
    const isData = /^data-[a-z-]+$/.test(name) && !VOLATILE_DATA_ATTRIBUTE.test(name);
    const isXmlName = element.isXml && /^[\w-]+$/.test(name) && /^[a-z][\w /.-]*$/i.test(value);
    const named = NAMING_ATTRIBUTE_COSTS.get(name) ?? (isXmlName ? COSTS.xmlAttribute : undefined);
    const cost = isData ? (NAMING_DATA_ATTRIBUTE.test(name) ? COSTS.namingData : COSTS.dataValue) : named;
    if (cost === undefined) continue;
    if (isData) yield new SelectorDraft([present], COSTS.dataName);
    const words = value.split(/[ :/.]+/);
    if (value.length > MAX_ATTRIBUTE_LENGTH || words.some((word) => kindOfName(word) === 'generated')) continue;
    const needsTag = name === 'name' || name === 'rel' || element.name === 'meta' || element.isXml;
    yield new SelectorDraft([...(needsTag ? [tag] : []), { ...present, value }], cost);
  }
  const type = element.attribute('type');
  if (element.name === 'script' && type === 'application/ld+json')
    yield new SelectorDraft([tag, { kind: 'attribute', name: 'type', value: type }], COSTS.jsonLd);
}

/** Returns the element just before this element, if that is marked up as a label or heading, or ends with a colon. */
export function labelOf(element: Element): { element: Element; words: string } | undefined {
  const label = elementBefore(element);
  if (!label || !/^(?:dt|th|td|label|h[2-6]|b|strong|span)$/.test(label.name)) return undefined;
  const words = wordsOfLabel(label);
  if (!words) return undefined;
  const isLabel = /^(?:dt|th|label|h\d)$/.test(label.name) || rawTextOf(label).trim().endsWith(':');
  return isLabel ? { element: label, words } : undefined;
}

/** Selects a value by its label, or a list by its heading: `dt:contains(Price) + dd`. */
export function labelSelector(element: Element): SelectorDraft | undefined {
  const label = labelOf(element);
  if (!label) return undefined;
  return new SelectorDraft(
    [...labelTokens(label.element, label.words), combinator(' + '), tagOf(element)],
    COSTS.label,
  );
}

/** Selects an element by a word in its text: `a:contains(Agenda)`. The word is not escaped. */
export function wordSelector(element: Element, words: string | undefined): SelectorDraft | undefined {
  return words ? new SelectorDraft([tagOf(element), { kind: 'words', words }], COSTS.word) : undefined;
}

/**
 * Yields selectors for one part of a list that headings divide: the element that contains the heading, the siblings
 * after the heading, and those siblings up to the next heading.
 */
export function* headingSelectors(element: Element): Generator<SelectorDraft> {
  const later = combinator(' ~ ');
  let before = elementBefore(element);
  for (let distance = 0; before && distance < MAX_HEADING_DISTANCE; distance++, before = elementBefore(before)) {
    const words = HEADINGS.has(before.name) && wordsOfLabel(before);
    if (!words) continue;
    const heading = labelTokens(before, words);
    const following = [...heading, later, tagOf(element)];
    const afterNext = [...heading, later, tagOf(before), later, ANY_TAG];
    yield new SelectorDraft([{ kind: 'has', tokens: [combinator(' > '), ...heading] }], COSTS.holdsHeading);
    yield new SelectorDraft(following, COSTS.afterHeading);
    yield new SelectorDraft([...following, { kind: 'not', tokens: afterNext }], COSTS.untilNextHeading);
  }
}

function wordsOfLabel(label: Element): string | undefined {
  const text = label.end - label.start < MAX_LABEL_SOURCE ? rawTextOf(label).trim() : '';
  return /^(\p{L}[\p{L} -]{0,29}\p{L}) ?:?$/u.exec(text)?.[1];
}

function labelTokens(label: Element, words: string): SelectorToken[] {
  // A heading without a class was probably typed by an author, who may choose another level next time.
  const isPlainSubheading = /^h[2-4]$/.test(label.name) && !label.attribute('class');
  return [isPlainSubheading ? ANY_SUBHEADING : tagOf(label), { kind: 'words', words }];
}

export function tagOf(element: Element): SelectorToken {
  return tagNamed(tagSelectorOf(element));
}

export function tagSelectorOf({ name, isXml }: Element): string {
  if (isXml) return name.replaceAll('.', '\\.').replace(':', '|');
  return /^[a-z][\w:.-]*$/i.test(name) ? name.toLowerCase().replace(/[:.]/g, '\\$&') : '*';
}

function tagNamed(name: string): SelectorToken {
  return { kind: 'tag', name };
}

function classNamed(name: string): SelectorToken {
  return { kind: 'class', name };
}

/** Wraps a selector list in `:is()`, so that a further condition can be appended. Other selectors are unchanged. */
export function asOneSelector(selector: string): string {
  const isList = tokensOf(selector).some((token) => token.kind === 'combinator' && token.sign === ', ');
  return isList ? `:is(${selector})` : selector;
}
