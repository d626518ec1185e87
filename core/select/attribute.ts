// Matches attribute, class and id selectors. As in a browser, case folding and word splitting are ASCII-only.
import { AttributeAction, type AttributeSelector } from 'css-what';
import { asciiLowerCase, isSpace } from '../parse/characters';
import { nameSet } from '../parse/element-names';
import type { Element } from '../parse/tree';

/** On HTML elements, the values of these attributes are compared case-insensitively. */
const CASE_INSENSITIVE_ATTRIBUTES = nameSet(
  `accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir
  direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref noresize
  noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype vlink`,
);

const OPERATORS: Record<AttributeAction, (actual: string, wanted: string) => boolean> = {
  exists: () => true,
  equals: (actual, wanted) => actual === wanted,
  not: (actual, wanted) => actual !== wanted,
  hyphen: (actual, wanted) => actual === wanted || actual.startsWith(`${wanted}-`),
  start: (actual, wanted) => actual.startsWith(wanted),
  end: (actual, wanted) => actual.endsWith(wanted),
  any: (actual, wanted) => actual.includes(wanted),
  element: hasWord,
};

/** Returns when the value's case is ignored: always, in quirks mode, on HTML elements, or (undefined) never. */
export function caseRuleOf({ name, ignoreCase }: AttributeSelector): 'always' | 'quirks' | 'html' | undefined {
  if (ignoreCase === null) return CASE_INSENSITIVE_ATTRIBUTES.has(asciiLowerCase(name)) ? 'html' : undefined;
  return ignoreCase === true ? 'always' : ignoreCase || undefined;
}

/** Returns undefined if nothing can match, as with `[a^=""]`. */
export function attributeMatcher(
  token: AttributeSelector,
  quirks: boolean,
): ((element: Element) => boolean) | undefined {
  const { action, value } = token;
  if (action === AttributeAction.Element && !/^[^ \t\n\f\r]+$/.test(value)) return undefined;
  if (!value && [AttributeAction.Start, AttributeAction.End, AttributeAction.Any].includes(action)) return undefined;
  const valueOf = attributeReader(token);
  const lowered = asciiLowerCase(value);
  const compare = OPERATORS[action];
  const caseRule = caseRuleOf(token);
  const alwaysIgnoresCase = caseRule === 'always' || (caseRule === 'quirks' && quirks);
  return (element) => {
    const actual = valueOf(element);
    if (actual === undefined) return action === AttributeAction.Not && value !== '';
    const ignoresCase = alwaysIgnoresCase || (caseRule === 'html' && element.isHtml);
    return ignoresCase ? compare(asciiLowerCase(actual), lowered) : compare(actual, value);
  };
}

/** In XML, names are case-sensitive. `[xml|lang]` requires that prefix, and `[*|lang]` allows any prefix or none. */
function attributeReader({ name, namespace }: AttributeSelector): (element: Element) => string | undefined {
  const qualifiedName = namespace && namespace !== '*' ? `${namespace}:${name}` : name;
  const lowered = asciiLowerCase(qualifiedName);
  const exact = (element: Element): string | undefined =>
    element.isXml ? element.xmlAttribute(qualifiedName) : element.attribute(lowered);
  if (namespace !== '*') return exact;
  return (element) =>
    exact(element) ??
    element.tag.attrs.find((each) => (each.prefix ? each.name === name : each.name.endsWith(`:${name}`)))?.value;
}

function hasWord(text: string, word: string): boolean {
  for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + 1)) {
    const end = start + word.length;
    const startsWord = start === 0 || isSpace(text.charCodeAt(start - 1));
    if (startsWord && (end === text.length || isSpace(text.charCodeAt(end)))) return true;
  }
  return false;
}
