// State pseudo-classes such as `:checked`, evaluated as on a freshly loaded page that no script or user has changed.
import { html } from 'parse5';
import { asciiLowerCase } from '../parse/characters';
import { names } from '../parse/element-names';
import { descendantsOf, type Document, type Element, type Parent, parentOf } from '../parse/tree';
import { positionOf } from './adapter';

const CAN_BE_DISABLED = names('button input select textarea fieldset optgroup option');
const CAN_BE_OPTIONAL = names('button input select textarea');
const NEVER_REQUIRED = names('hidden range color submit image reset button');
const NOT_TYPED_INTO = names('hidden range color submit image reset button checkbox radio file');

export const STATES = new Map<string, (element: Element) => boolean>([
  ['checked', isChecked],
  ['selected', (element) => is(element, 'option') && isChecked(element)],
  ['disabled', isDisabled],
  ['enabled', (element) => element.isHtml && CAN_BE_DISABLED.has(element.name) && !isDisabled(element)],
  ['required', isRequired],
  ['optional', (element) => element.isHtml && CAN_BE_OPTIONAL.has(element.name) && !isRequired(element)],
  ['read-write', isWritable],
  ['read-only', (element) => element.isHtml && !isWritable(element)],
  ['link', isLink],
  ['any-link', isLink],
]);

function is(element: Element | undefined, name: string): boolean {
  return element?.name === name && element.isHtml;
}

export function has(element: Element, attribute: string): boolean {
  return element.attribute(attribute) !== undefined;
}

function typeOf(input: Element): string {
  return asciiLowerCase(input.attribute('type') ?? '');
}

function cached<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}

/**
 * Builds a lookup for the first defined `own` value of an element or its ancestors. Results are cached for deep pages.
 */
function inherited<T>(own: (element: Element) => T | undefined): (element: Element) => T | undefined {
  const known = new WeakMap<Element, T | undefined>();
  return (element) => {
    const passed: Element[] = [];
    let value = own(element);
    for (let outer = parentOf(element); outer && value === undefined; outer = parentOf(outer)) {
      if (known.has(outer)) {
        value = known.get(outer);
        break;
      }
      passed.push(outer);
      value = own(outer);
    }
    for (const outer of passed) known.set(outer, value);
    return value;
  };
}

const documentOf = inherited(({ parent }) => (parent?.kind === 'document' ? parent : undefined));
const selectAround = inherited((element) => (is(element, 'select') ? element : undefined));
const formAround = inherited((element) => (is(element, 'form') ? element : undefined));

/** A disabled fieldset disables all its descendants, except those in its first legend. */
const isInDisabledFieldset = inherited((element) => {
  const parent = parentOf(element);
  if (!parent || !is(parent, 'fieldset') || !has(parent, 'disabled')) return undefined;
  return is(element, 'legend') && positionOf(element).ofType === 0 ? undefined : true;
});

export function isDisabled(element: Element): boolean {
  if (!element.isHtml || !CAN_BE_DISABLED.has(element.name)) return false;
  if (element.name !== 'option' && element.name !== 'optgroup') {
    return has(element, 'disabled') || isInDisabledFieldset(element) === true;
  }
  const select = selectAround(element);
  return isDisabledChoice(element) || (select !== undefined && isDisabled(select));
}

/** True if an `option` or `optgroup` is disabled, ignoring the state of its `select`. */
export function isDisabledChoice(choice: Element): boolean {
  const parent = parentOf(choice)!;
  return has(choice, 'disabled') || (choice.name === 'option' && is(parent, 'optgroup') && has(parent, 'disabled'));
}

function isChecked(element: Element): boolean {
  if (is(element, 'option')) {
    const select = selectAround(element);
    return select && !has(select, 'multiple') ? chosenOption(select) === element : has(element, 'selected');
  }
  if (isCheckedInput(element, 'checkbox')) return true;
  return isCheckedInput(element, 'radio') && !overruledRadios(documentOf(element)!).has(element);
}

function isCheckedInput(element: Element, type: string): boolean {
  return is(element, 'input') && has(element, 'checked') && typeOf(element) === type;
}

/**
 * The last option with `selected` wins. Otherwise a drop-down selects its first enabled option, and a list box none.
 */
const chosenOption = cached((select: Element) => {
  const options = descendantsOf(select).filter((element) => is(element, 'option'));
  const marked = options.findLast((option) => has(option, 'selected'));
  const isListBox = Number.parseInt(select.attribute('size') ?? '', 10) > 1;
  return marked ?? (isListBox ? undefined : options.find((option) => !isDisabledChoice(option)));
});

/** Of the checked radio buttons that share a form and a name, only the last stays checked. */
const overruledRadios = cached((document: Document) => {
  const ownerOf = formOwners(document);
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
function formOwners({ elements, source }: Document): (control: Element) => Element | undefined {
  const forms = elements.filter((element) => is(element, 'form'));
  const byId = new Map(forms.toReversed().map((form) => [form.attribute('id'), form]));
  const endTags = Array.from(source.matchAll(/<\/form[\s>]/gi), ({ index }) => index);
  let [formsBefore, endTagsBefore] = [0, 0];
  return (control) => {
    if (has(control, 'form')) return byId.get(control.attribute('form'));
    // A form that the parser closed early, as in <table><form><tr>, still owns the controls before its end tag.
    while ((forms[formsBefore]?.start ?? Infinity) < control.start) formsBefore++;
    while ((endTags[endTagsBefore] ?? Infinity) < control.start) endTagsBefore++;
    const latest = forms[formsBefore - 1];
    return latest && latest.start > (endTags[endTagsBefore - 1] ?? -1) ? latest : formAround(control);
  };
}

function isRequired(element: Element): boolean {
  if (!has(element, 'required')) return false;
  return is(element, 'input') ? !NEVER_REQUIRED.has(typeOf(element)) : is(element, 'select') || is(element, 'textarea');
}

const isEditable = inherited((element) => {
  if (!element.isHtml) return false;
  const value = asciiLowerCase(element.attribute('contenteditable') ?? 'inherit');
  if (value === 'false') return false;
  return ['', 'true', 'plaintext-only'].includes(value) || undefined;
});

function isWritable(element: Element): boolean {
  if (!is(element, 'input') && !is(element, 'textarea')) return isEditable(element) === true;
  if (element.name === 'input' && NOT_TYPED_INTO.has(typeOf(element))) return false;
  return !has(element, 'readonly') && !isDisabled(element);
}

function isLink(element: Element): boolean {
  // Chromium treats the image of an image map as a link.
  if (is(element, 'img')) return has(element, 'usemap');
  if (element.isHtml) return (element.name === 'a' || element.name === 'area') && has(element, 'href');
  const isSvgLink = element.name === 'a' && element.namespace === html.NS.SVG;
  return isSvgLink && (has(element, 'href') || has(element, 'xlink:href'));
}

const declaredLanguage = inherited((element) => {
  if (element.isHtml) return element.attribute('lang');
  return element.attribute('xml:lang') ?? (element.namespace === html.NS.SVG ? element.attribute('lang') : undefined);
});

const defaultLanguage = cached(({ elements }: Document) => {
  const namesLanguage = (meta: Element): boolean =>
    is(meta, 'meta') && has(meta, 'content') && /^content-language$/i.test(meta.attribute('http-equiv') ?? '');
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
