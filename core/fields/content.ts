// The text that an element, an attribute or a section holds, with its place.
import { writtenAttributes } from '../parse/attributes';
import { asciiLowerCase } from '../parse/characters';
import { type Element, rangeOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import type { Piece } from '../text/render';
import { normalizeLine } from '../whitespace';

export interface Content {
  text: string;
  range: Range;
  /** Set if JSON has this as a number, which no locale applies to. */
  number?: number;
  /** Digits that read as one number only because markup between them is gone: `19<small>99</small>`. */
  spliced?: string;
}

export function splicedDigits(pieces: readonly Piece[]): string | undefined {
  for (let index = 1; index < pieces.length; index++) {
    const [before, after] = [pieces[index - 1]!, pieces[index]!];
    const seam = before.text.slice(-1) + after.text.charAt(0);
    if (before.node.parent !== after.node.parent && /^\d\d$/.test(seam)) {
      return /\d*$/.exec(before.text.slice(-20))![0] + /^\d*/.exec(after.text)![0];
    }
  }
  return undefined;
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
