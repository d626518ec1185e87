// Detects elements that are hidden or struck out, judging only by their own tag and attributes.
import type { Element } from '../parse/tree';

export interface Concealer {
  element: Element;
  kind: 'hidden' | 'struck';
  /** A selector for the elements that are concealed in the same way. */
  selector: string;
}

const STRIKING_TAGS = new Set(['del', 's', 'strike']);
const HIDING_STYLE = /(?<=^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))\b/i;
const STRIKING_STYLE = /(?<=^|[;\s])text-decoration(?:-line)?\s*:[^;]{0,60}line-through/i;
/** Class names that CSS frameworks commonly use to hide an element. */
const HIDING_CLASS =
  /^(?:hidden|hide|is-hidden|d-none|(?:.+-)?(?:sr-only|visually-?hidden|offscreen|screen-?reader-(?:text|only)))$/i;
const STRIKING_CLASS = /^(?:.+-)?(?:line-through|strike(?:-?(?:through|out))?)$/i;
const STRIKING_DATA = /^data-(?:[a-z]+-)*strike(?:-?(?:through|out))?$/;
/** `hidden md:inline` and `d-none d-md-block` hide only on a small screen. */
const SHOWING_CLASS = /^(?:\w+:|d-\w\w-)(?:block|inline|flex|grid|table|contents|not-sr-only)/;
/** A quick test that avoids parsing most tags' attributes. `&#` is included as a reference can spell any word. */
const CONCEALMENT_PREFILTER = /hid|none|collapse|sr-only|screen|strike|line-through|&#/i;

/**
 * Returns false if no attribute name or value matches `pattern`. Tests the tag's source if it has not been parsed yet.
 */
export function attributesMayMatch({ tag }: Element, pattern: RegExp): boolean {
  if (tag.unparsedSource !== undefined) return tag.unparsedSource !== '' && pattern.test(tag.unparsedSource);
  return tag.attrs.some(({ name, value }) => pattern.test(name) || pattern.test(value));
}

export function concealerOf(element: Element): Concealer | undefined {
  if (element.isXml) return undefined;
  if (STRIKING_TAGS.has(element.name)) return { element, kind: 'struck', selector: element.name };
  return attributesMayMatch(element, CONCEALMENT_PREFILTER) ? concealerByAttributes(element) : undefined;
}

function concealerByAttributes(element: Element): Concealer | undefined {
  const concealer = (kind: Concealer['kind'], selector: string): Concealer => ({ element, kind, selector });
  // Content with hidden="until-found" is only collapsed, so it counts as visible.
  if (!/^until-found$/i.test(element.attribute('hidden') ?? 'until-found')) return concealer('hidden', '[hidden]');
  const style = element.attribute('style') ?? '';
  const [hiding] = HIDING_STYLE.exec(style) ?? [];
  if (hiding) return concealer('hidden', `[style*="${hiding.replaceAll('\n', '\\a ')}"]`);
  if (STRIKING_STYLE.test(style)) return concealer('struck', '[style*="line-through" i]');
  const classes = element.attribute('class')?.match(/[^ \t\n\f\r]+/g) ?? [];
  const findClass = (pattern: RegExp): string | undefined =>
    classes.find((name) => /^[a-z][\w-]*$/i.test(name) && pattern.test(name));
  const [hidingClass, strikingClass] = [findClass(HIDING_CLASS), findClass(STRIKING_CLASS)];
  if (hidingClass && !classes.some((name) => SHOWING_CLASS.test(name))) return concealer('hidden', `.${hidingClass}`);
  if (strikingClass) return concealer('struck', `.${strikingClass}`);
  const flag = element.tag.attrs.find(({ name, value }) => value === 'true' && STRIKING_DATA.test(name));
  return flag && concealer('struck', `[${flag.name}=true]`);
}
