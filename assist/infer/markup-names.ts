// Classifies class names and ids by how likely they are to survive changes to the page.
import { lazy, memoize } from '../../core/memo';
import type { Element } from '../../core/parse/tree';

/**
 * `layout` names describe appearance or position, `state` names come and go, and `generated` names come from a tool.
 */
export type NameKind = 'meaningful' | 'layout' | 'state' | 'generated';

const IDENTIFIER = /^[\p{L}_][\p{L}\d_-]*$/u;
const TOOL_PREFIX =
  /^(?:css|sc|jsx|svelte|astro|emotion|makeStyles|ng-tns|ext-gen|radix|headlessui)-|^(?:jss|ember|yui_|ctl)\d|^_[^_]{4,7}$/;
const SERIAL_NUMBER = /\d{3}|(?:post|item|node|comment|page|id|entry|product|term|story|article|tag|cat)[-_]*\d/i;
/** CSS modules append a changing hash to a stable stem: `Card_title__x7Yz1`. */
const CSS_MODULE_CLASS = /^([a-z][a-z-]*_{1,2}[a-z][a-z-]*_{2,3})[\w-]{5,6}$/i;
const STATE =
  /^(?:is|isnt|has|hasnt|no|not|ng|logged)[-_A-Z]|^(?:first|last)[-_]?(?:child|item|row)|(?:^|[-_])(?:active|selected|current|open|closed|hover|focus|focused|visible|hidden|hide|show|loaded|loading|lazy|lazyload|disabled|expanded|collapsed|odd|even|first|last|alt|on|off|new|featured|sticky|highlight)$/;
/** Margin and padding classes end with a size, as in `pb-auto`. In `pb-byline`, `pb` is just a site's prefix. */
const SPACING = /^-?[mp][trblxyse]?[-_](?:.{1,3}|auto|none|small|medium|large)$/i;
const LAYOUT =
  /^(?:[whudz]|min-[wh]|max-[wh]|col|cols|grid|flex|gap|space|bg|font|leading|tracking|border|rounded|shadow|align|justify|items|self|float|pull|push|overflow|opacity|margin|padding|pad|hidden|visible|color|size|width|inline|pagebreak|tag|category|status|format|type)[-_]|^text-(?:.{2}|left|right|center|base|white|black|muted|bold|primary|secondary|uppercase)$|^(?:row|col|column|grid|flex|block|inline|inline-block|relative|absolute|fixed|f?left|f?right|center|top|bottom|clear|clearfix|cf|group|container|container-fluid|wrap|wrapper|inner|outer|bold|italic|underline|uppercase|truncate|small|large|rounded|border|shadow|sr-only|nowrap|transition|red|green|blue|gray|grey|white|black|(?!ad$).{1,2})$|\d/i;

const STEM_LENGTH = 6;
const MAX_NAME_LENGTH = 48;
/** The shortest part of a name that can be a hash, and the shortest that can be three real words. */
const MIN_LENGTH = { hash: 5, threeWords: 8 };

const wordPattern = lazy(() => /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu);

export function classesOf(element: Element): string[] {
  return element.attribute('class')?.match(/[^ \t\n\f\r]+/g) ?? [];
}

/** Splits a name into words: `releaseDate` and `release-date` both have two. */
export function wordsOfName(name: string): string[] {
  return name.match(wordPattern()) ?? [];
}

/** Returns the stems of the words in a name or text, so that `Ingredients` and `ingredient-list` share a stem. */
export function stemsOf(name: string): string[] {
  const words = wordsOfName(name).filter((word) => /^\p{L}{3}|\p{Lo}/u.test(word));
  return words.map((word) =>
    word
      .toLowerCase()
      .replace(/(?<=...)s$/, '')
      .slice(0, STEM_LENGTH),
  );
}

/** Returns the names that the page's author gave an element, without generated, layout and state names. */
export function meaningfulNamesOf(element: Element): string[] {
  const attributeValues = ['itemprop', 'data-testid'].map((name) => element.attribute(name) ?? '');
  const names = [...attributeValues, ...stableClassesOf(element)].filter((name) => kindOfName(name) === 'meaningful');
  return [...names, ...classesOf(element).flatMap((name) => moduleStem(name) ?? [])];
}

export function ownNameOf(element: Element): string | undefined {
  return meaningfulNamesOf(element)[0];
}

export function signatureOf(element: Element): string {
  return `${element.name}.${ownNameOf(element) ?? ''}`;
}

export function fullNameOf(element: Element): string {
  return meaningfulNamesOf(element).join(' ');
}

/**
 * True if elements that share a class are nevertheless different parts of a record, like `field title` and `field
 * date`. Each family is such a set of elements in one record. No family may repeat a full name, and all families must
 * have nearly the same full names.
 */
export function areDistinctParts(families: readonly (readonly Element[])[], nameOf = fullNameOf): boolean {
  const several = families.filter(({ length }) => length > 1);
  if (several.length < 2 || !several.every((family) => new Set(family.map(nameOf)).size === family.length))
    return false;
  const largest = several.reduce((size, { length }) => Math.max(size, length), 0);
  return new Set(families.flat().map(nameOf)).size <= largest + 1;
}

/** Returns the element's id and classes in selector syntax: `#top`, `.card`. */
export function namesOf(element: Element): string[] {
  const id = element.attribute('id');
  return [...(id ? [`#${id}`] : []), ...classesOf(element).map((name) => `.${name}`)];
}

/**
 * True for a class that a build tool generated for a style. Unlike a post's number, it is stable until the next build.
 */
export function isStyleHash(name: string): boolean {
  return (
    IDENTIFIER.test(name) && kindOfName(name) === 'generated' && (TOOL_PREFIX.test(name) || !/[-_]\d+$/.test(name))
  );
}

export const kindOfName = memoize(5000, classify);

function classify(name: string): NameKind {
  const isGenerated =
    !IDENTIFIER.test(name) ||
    name.length > MAX_NAME_LENGTH ||
    TOOL_PREFIX.test(name) ||
    SERIAL_NUMBER.test(name) ||
    moduleStem(name) !== undefined ||
    name.split(/[-_]+/).some(isHash);
  if (isGenerated) return 'generated';
  if (STATE.test(name.replace(/(?<=[a-z])[A-Z][a-z]+$/, (word) => `-${word.toLowerCase()}`))) return 'state';
  return LAYOUT.test(name) || SPACING.test(name) ? 'layout' : 'meaningful';
}

/** Returns the part of a hashed CSS module class that survives a new build. */
export function moduleStem(name: string): string | undefined {
  const stem = CSS_MODULE_CLASS.exec(name)?.[1];
  // A name with two double underscores and a final word is more likely BEM: `card__head__title`.
  return stem && !/^[a-z-]+__[a-z-]+__[a-z-]+$/.test(name) ? stem : undefined;
}

/** Returns an element's classes, except the generated ones. */
export function stableClassesOf(element: Element): string[] {
  const classes = classesOf(element);
  // styled-components pairs each `sc-` class with a hash that can look like a word.
  const isStyled = classes.some((name) => /(?:^|-)sc-/.test(name));
  const isStyledHash = (name: string): boolean => isStyled && /^(?=.*[A-Z])[a-zA-Z]{5,7}$/.test(name);
  return classes.filter((name) => kindOfName(name) !== 'generated' && !isStyledHash(name));
}

function isHash(part: string): boolean {
  if (part.length < MIN_LENGTH.hash) return false;
  if (/\d/.test(part)) return !/^[a-zA-Z]+\d{1,2}(?:[A-Z][a-z]{2,})*$/.test(part) || !/[aeiouy]/i.test(part);
  if (!/[a-z][A-Z]|[A-Z]{2}[a-z]/.test(part)) return /^[^aeiouy\P{ASCII}]{6,}$/iu.test(part);
  const words = wordsOfName(part);
  const readable = words.filter((word) => word.length > 2 && /[aeiouy]/.test(word.toLowerCase()) && /[a-z]/.test(word));
  return readable.join('').length < part.length / 2 || (part.length < MIN_LENGTH.threeWords && words.length > 2);
}
