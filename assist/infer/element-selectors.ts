// The ways to describe one element without saying where it is. A lower cost is likelier to hold tomorrow.
import { type Element, rawTextOf } from '../../core/parse/tree';
import { elementBefore } from '../../core/select/adapter';
import { HEADINGS } from '../../core/parse/element-names';
import { byCost } from '../collections';
import { classesOf, isStyleHash, kindOfName, lastingClassesOf, moduleStem, type NameKind } from './markup-names';

/** A selector, or a part of one. */
export interface SelectorDraft {
  text: string;
  cost: number;
}

const LANDMARK = /^(?:main|h1|title|nav|header|footer|aside|time|address|body|head|html)$/;
const MEANINGLESS_TAG = /^(?:div|span|font|center|b|i|u|tbody)$/;
/** These read better with their tag: `article.release`. */
const TELLING_TAG = /^(?:article|table|tr|li)$/;
const NAMING_DATA = /^data-(?:test|test-?id|qa|cy|component|module|role|field|hook|slot|automation-id|label|name)$/;
const TRANSIENT_DATA = /^data-(?:v-|react|rh$|src|lazy|original|state|ga|track|ylk|index|position|width|height|size)/;
const NAMING_ATTRIBUTES = new Map([
  ['itemprop', 2.2],
  ['property', 2.3],
  ['role', 3.2],
  ['name', 3.2],
  ['itemtype', 3.4],
  ['headers', 3.4],
  ['rel', 3.6],
  ['aria-label', 4.5],
]);
const PENALTIES: Record<NameKind, number> = { meaningful: 0, layout: 8, state: 11, generated: Infinity };
/** It fails aloud with the next build, which is better than a position that may come to mean another element. */
const STYLE_HASH_COST = 12;
/** In XML, any attribute may tell namesakes apart: `price[currency=EUR]`. */
const XML_ATTRIBUTE_COST = 5;
/** Bounds the work on an element with hundreds of classes. */
const MAX_SELECTORS = 8;

const known = new WeakMap<Element, SelectorDraft[]>();

/** The best first. The bare tag is always among them. */
export function ownSelectorsOf(element: Element): SelectorDraft[] {
  if (known.has(element)) return known.get(element)!;
  const tag = tagSelectorOf(element);
  const selectors: SelectorDraft[] = [...attributeSelectors(element, tag)];
  const id = element.attribute('id');
  if (id && !/\d\d|[-_]\d+$/.test(id)) selectors.push({ text: `#${id}`, cost: 2 + PENALTIES[kindOfName(id)] });
  const classes = lastingClassesOf(element).slice(0, 20);
  classes.forEach((name, index) => {
    // A modifier such as `card--wide` is less telling than `card`.
    const cost = 3 + PENALTIES[kindOfName(name)] + index / 50 + name.length / 200 + (name.includes('--') ? 1 : 0);
    selectors.push({ text: `.${name}`, cost });
    // An author may put a second `h1` into tomorrow's text, and the title's class may be used for teasers.
    selectors.push({ text: `${tag}.${name}`, cost: cost + (tag === 'h1' ? -2.2 : TELLING_TAG.test(tag) ? -0.1 : 0.6) });
  });
  const [first, second] = classes.filter((name) => kindOfName(name) === 'meaningful');
  if (second) selectors.push({ text: `.${first}.${second}`, cost: 4.5 });
  for (const name of classesOf(element)) {
    const stem = moduleStem(name);
    if (stem)
      selectors.push(
        tag === 'h1' ? { text: `h1[class*=${stem}]`, cost: 0.95 } : { text: `[class*=${stem}]`, cost: 4.2 },
      );
    else if (isStyleHash(name)) selectors.push({ text: `.${name}`, cost: STYLE_HASH_COST });
  }
  // In XML, an element's name says what it holds.
  const bare = { text: tag, cost: element.isXml || LANDMARK.test(tag) ? 1 : MEANINGLESS_TAG.test(tag) ? 6 : 4 };
  const best = byCost(selectors.filter(({ cost }) => cost < Infinity)).slice(0, MAX_SELECTORS);
  return known.set(element, byCost([...best, bare])).get(element)!;
}

/** `dt:contains(Price) + dd`: a value is known by its label, and a list by its heading. */
export function labelSelector(element: Element): SelectorDraft | undefined {
  const label = elementBefore(element);
  if (!label || !/^(?:dt|th|td|label|h[2-6]|b|strong|span)$/.test(label.name)) return undefined;
  const words = labelWords(label);
  const isLabel = /^(?:dt|th|label|h\d)$/.test(label.name) || rawTextOf(label).trim().endsWith(':');
  return isLabel && words ? { text: `${words} + ${tagSelectorOf(element)}`, cost: 5.5 } : undefined;
}

/** `a:contains(Agenda)`. The word has letters only. */
export function wordSelector(element: Element, word: string | undefined): SelectorDraft | undefined {
  return word ? { text: `${tagSelectorOf(element)}:contains(${cssValue(word)})`, cost: 4.5 } : undefined;
}

/** For a list in several parts: what a heading starts, what follows it, and that up to the next heading. */
export function headingSelectors(element: Element): SelectorDraft[] {
  const selectors: SelectorDraft[] = [];
  let before = elementBefore(element);
  for (let distance = 0; before && distance < 6; distance++, before = elementBefore(before)) {
    const words = HEADINGS.has(before.name) && labelWords(before);
    if (!words) continue;
    const following = `${words} ~ ${tagSelectorOf(element)}`;
    selectors.push({ text: `:has(> ${words})`, cost: 7 }, { text: following, cost: 7.5 });
    selectors.push({ text: `${following}:not(${words} ~ ${before.name} ~ *)`, cost: 7.9 });
  }
  return selectors;
}

function labelWords(label: Element): string | undefined {
  const text = label.end - label.start < 2000 ? rawTextOf(label).trim() : '';
  const words = /^(\p{L}[\p{L} -]{0,29}\p{L}) ?:?$/u.exec(text)?.[1];
  // A heading without a class was typed by an author, who may choose another level next time.
  const tag = /^h[2-4]$/.test(label.name) && !label.attribute('class') ? ':is(h2, h3, h4)' : label.name;
  return words && `${tag}:contains(${cssValue(words)})`;
}

export function tagSelectorOf({ name, isXml }: Element): string {
  if (isXml) return name.replaceAll('.', '\\.').replace(':', '|');
  return /^[a-z][\w:.-]*$/i.test(name) ? name.toLowerCase().replace(/[:.]/g, '\\$&') : '*';
}

function* attributeSelectors(element: Element, tag: string): Generator<SelectorDraft> {
  for (const { name, value } of element.tag.attrs) {
    if (name === 'colspan') yield { text: `${tag}[colspan]`, cost: 3.8 };
    const isData = /^data-[a-z-]+$/.test(name) && !TRANSIENT_DATA.test(name);
    const named =
      NAMING_ATTRIBUTES.get(name) ??
      (element.isXml && /^[\w-]+$/.test(name) && /^[a-z][\w /.-]*$/i.test(value) ? XML_ATTRIBUTE_COST : undefined);
    const cost = isData ? (NAMING_DATA.test(name) ? 2.4 : 6.5) : named;
    if (cost === undefined) continue;
    if (isData) yield { text: `[${name}]`, cost: 6.2 };
    const words = value.split(/[ :/.]+/);
    if (value.length > 40 || words.some((word) => kindOfName(word) === 'generated')) continue;
    const owner = name === 'name' || name === 'rel' || tag === 'meta' || element.isXml ? tag : '';
    yield { text: `${owner}[${name}=${cssValue(value)}]`, cost };
  }
  if (tag === 'script' && element.attribute('type') === 'application/ld+json') {
    yield { text: 'script[type="application/ld+json"]', cost: 2 };
  }
}

/** Only for values without quotes or backslashes. */
function cssValue(value: string): string {
  return /^[a-z][\w-]*$/i.test(value) ? value : `"${value}"`;
}

/** A selector that may be a list, in a form that takes a further condition. */
export function asOneSelector(selector: string): string {
  return selector.includes(',') ? `:is(${selector})` : selector;
}
