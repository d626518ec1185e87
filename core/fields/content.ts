// The text that an element, an attribute or a section holds, with its place.
import { writtenAttributes } from '../parse/attributes';
import { asciiLowerCase } from '../parse/characters';
import { type Element, rangeOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import { normalizeLine } from '../text/whitespace';

export interface Content {
  text: string;
  range: Range;
  /** Set if JSON has this as a number, which no locale applies to. */
  number?: number;
}

/** The value as parsed, and the range between its quotes. */
export function attributeOf(element: Element, name: string, source: string): Content {
  const lowered = asciiLowerCase(name);
  const text = element.attribute(lowered) ?? '';
  const { start, end } = startTagOf(element);
  const written = text && writtenAttributes(source.slice(start, end)).find((each) => each.name === lowered);
  const range = written ? { start: start + written.valueStart, end: start + written.valueEnd } : rangeOf(element);
  return { text, range };
}

/** Text that did not come through the renderer, normalized as inside `pre`. */
export function normalizeLines(text: string): string {
  return text.split('\n').map(normalizeLine).filter(Boolean).join('\n');
}
