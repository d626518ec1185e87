// State pseudo-classes such as `:checked`, evaluated as on a freshly loaded page that no script or user has changed.
import { html } from 'parse5';
import { asciiLowerCase } from '../parse/characters';
import { nameSet } from '../parse/element-names';
import { descendantsOf, type Document, type Element, type Parent, parentOf } from '../parse/tree';
import { positionOf } from './adapter';

const CAN_BE_DISABLED = nameSet('button input select textarea fieldset optgroup option');
const CAN_BE_OPTIONAL = nameSet('button input select textarea');
const NEVER_REQUIRED_TYPES = nameSet('hidden range color submit image reset button');
const NON_TEXT_INPUT_TYPES = nameSet('hidden range color submit image reset button checkbox radio file');

export const STATE_PSEUDOS = new Map<string, (element: Element) => boolean>([
  ['checked', isChecked],
  ['selected', (element) => isHtmlTag(element, 'option') && isChecked(element)],
  ['disabled', isDisabled],
  ['enabled', (element) => element.isHtml && CAN_BE_DISABLED.has(element.name) && !isDisabled(element)],
  ['required', isRequired],
  ['optional', (element) => element.isHtml && CAN_BE_OPTIONAL.has(element.name) && !isRequired(element)],
  ['read-write', isWritable],
  ['read-only', (element) => element.isHtml && !isWritable(element)],
  ['link', isLink],
  ['any-link', isLink],
]);

function isHtmlTag(element: Element | undefined, name: string): boolean {
  return element?.name === name && element.isHtml;
}

export function hasAttribute(element: Element, attribute: string): boolean {
  return element.attribute(attribute) !== undefined;
}

function typeOf(input: Element): string {
  return asciiLowerCase(input.attribute('type') ?? '');
}

function memoizeWeakly<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const cache = new WeakMap<K, T>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key)!;
  };
}

/**
 * Builds a lookup for the first defined `own` value of an element or its ancestors. Results are cached for deep pages.
 */
function inheritedLookup<T>(own: (element: Element) => T | undefined): (element: Element) => T | undefined {
  const cache = new WeakMap<Element, T | undefined>();
  return (element) => {
    const visited: Element[] = [];
    let value = own(element);
    for (let outer = parentOf(element); outer && value === undefined; outer = parentOf(outer)) {
      if (cache.has(outer)) {
        value = cache.get(outer);
        break;
      }
      visited.push(outer);
      value = own(outer);
    }
    for (const outer of visited) cache.set(outer, value);
    return value;
  };
}

const documentOf = inheritedLookup(({ parent }) => (parent?.kind === 'document' ? parent : undefined));
const closestSelect = inheritedLookup((element) => (isHtmlTag(element, 'select') ? element : undefined));
const closestForm = inheritedLookup((element) => (isHtmlTag(element, 'form') ? element : undefined));

/** A disabled fieldset disables all its descendants, except those in its first legend. */
const isInDisabledFieldset = inheritedLookup((element) => {
  const parent = parentOf(element);
  if (!parent || !isHtmlTag(parent, 'fieldset') || !hasAttribute(parent, 'disabled')) return undefined;
  return isHtmlTag(element, 'legend') && positionOf(element).ofType === 0 ? undefined : true;
});

export function isDisabled(element: Element): boolean {
  if (!element.isHtml || !CAN_BE_DISABLED.has(element.name)) return false;
  if (element.name !== 'option' && element.name !== 'optgroup') {
    return hasAttribute(element, 'disabled') || isInDisabledFieldset(element) === true;
  }
  const select = closestSelect(element);
  return isDisabledOption(element) || (select !== undefined && isDisabled(select));
}

/** True if an `option` or `optgroup` is disabled, ignoring the state of its `select`. */
export function isDisabledOption(choice: Element): boolean {
  const parent = parentOf(choice)!;
  return (
    hasAttribute(choice, 'disabled') ||
    (choice.name === 'option' && isHtmlTag(parent, 'optgroup') && hasAttribute(parent, 'disabled'))
  );
}

function isChecked(element: Element): boolean {
  if (isHtmlTag(element, 'option')) {
    const select = closestSelect(element);
    return select && !hasAttribute(select, 'multiple')
      ? selectedOption(select) === element
      : hasAttribute(element, 'selected');
  }
  if (isCheckedInput(element, 'checkbox')) return true;
  return isCheckedInput(element, 'radio') && !overruledRadios(documentOf(element)!).has(element);
}

function isCheckedInput(element: Element, type: string): boolean {
  return isHtmlTag(element, 'input') && hasAttribute(element, 'checked') && typeOf(element) === type;
}

/**
 * The last option with `selected` wins. Otherwise a drop-down selects its first enabled option, and a list box none.
 */
const selectedOption = memoizeWeakly((select: Element) => {
  const options = descendantsOf(select).filter((element) => isHtmlTag(element, 'option'));
  const marked = options.findLast((option) => hasAttribute(option, 'selected'));
  const isListBox = Number.parseInt(select.attribute('size') ?? '', 10) > 1;
  return marked ?? (isListBox ? undefined : options.find((option) => !isDisabledOption(option)));
});

/** Of the checked radio buttons that share a form and a name, only the last stays checked. */
const overruledRadios = memoizeWeakly((document: Document) => {
  const ownerOf = formOwnerFinder(document);
  const groups = new Map<Parent, Map<string, Element>>();
  const overruled = new Set<Element>();
  for (const radio of document.elements) {
    const name = isCheckedInput(radio, 'radio') && radio.attribute('name');
    if (!name) continue;
    const owner = ownerOf(radio) ?? document;
    const group = groups.get(owner) ?? new Map<string, Element>();
    if (group.has(name)) overruled.add(group.get(name)!);
    groups.set(owner, group.set(name, radio));
  }
  return overruled;
});

/** Returns a function that finds a control's form. The function must be called for controls in document order. */
function formOwnerFinder({ elements, source }: Document): (control: Element) => Element | undefined {
  const forms = elements.filter((element) => isHtmlTag(element, 'form'));
  const byId = new Map(forms.toReversed().map((form) => [form.attribute('id'), form]));
  const endTags = Array.from(source.matchAll(/<\/form[\s>]/gi), ({ index }) => index);
  let [formsBefore, endTagsBefore] = [0, 0];
  return (control) => {
    if (hasAttribute(control, 'form')) return byId.get(control.attribute('form'));
    // A form that the parser closed early, as in <table><form><tr>, still owns the controls before its end tag.
    while ((forms[formsBefore]?.start ?? Infinity) < control.start) formsBefore++;
    while ((endTags[endTagsBefore] ?? Infinity) < control.start) endTagsBefore++;
    const latest = forms[formsBefore - 1];
    return latest && latest.start > (endTags[endTagsBefore - 1] ?? -1) ? latest : closestForm(control);
  };
}

function isRequired(element: Element): boolean {
  if (!hasAttribute(element, 'required')) return false;
  return isHtmlTag(element, 'input')
    ? !NEVER_REQUIRED_TYPES.has(typeOf(element))
    : isHtmlTag(element, 'select') || isHtmlTag(element, 'textarea');
}

const isEditable = inheritedLookup((element) => {
  if (!element.isHtml) return false;
  const value = asciiLowerCase(element.attribute('contenteditable') ?? 'inherit');
  if (value === 'false') return false;
  return ['', 'true', 'plaintext-only'].includes(value) || undefined;
});

function isWritable(element: Element): boolean {
  if (!isHtmlTag(element, 'input') && !isHtmlTag(element, 'textarea')) return isEditable(element) === true;
  if (element.name === 'input' && NON_TEXT_INPUT_TYPES.has(typeOf(element))) return false;
  return !hasAttribute(element, 'readonly') && !isDisabled(element);
}

function isLink(element: Element): boolean {
  // Chromium treats the image of an image map as a link.
  if (isHtmlTag(element, 'img')) return hasAttribute(element, 'usemap');
  if (element.isHtml) return (element.name === 'a' || element.name === 'area') && hasAttribute(element, 'href');
  const isSvgLink = element.name === 'a' && element.namespace === html.NS.SVG;
  return isSvgLink && (hasAttribute(element, 'href') || hasAttribute(element, 'xlink:href'));
}

const declaredLanguage = inheritedLookup((element) => {
  if (element.isHtml) return element.attribute('lang');
  return element.attribute('xml:lang') ?? (element.namespace === html.NS.SVG ? element.attribute('lang') : undefined);
});

const defaultLanguage = memoizeWeakly(({ elements }: Document) => {
  const namesLanguage = (meta: Element): boolean =>
    isHtmlTag(meta, 'meta') &&
    hasAttribute(meta, 'content') &&
    /^content-language$/i.test(meta.attribute('http-equiv') ?? '');
  return elements.findLast(namesLanguage)?.attribute('content') ?? '';
});

/** `:lang(en)` matches `en` and `en-GB`, but no malformed tag such as `en-`. */
export function languageMatcher(list: string): (element: Element) => boolean {
  const ranges = list.split(',').map((range) => asciiLowerCase(range.trim().replace(/^['"]|['"]$/g, '')));
  return (element) => {
    const tag = asciiLowerCase(declaredLanguage(element) ?? defaultLanguage(documentOf(element)!));
    if (!/^(?:[a-z]{1,8}(?:-[a-z\d]{1,8})*)?$/.test(tag)) return false;
    return ranges.some((range) => tag === range || tag.startsWith(`${range}-`));
  };
}
