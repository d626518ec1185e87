import { html } from 'parse5';
import { asciiLowerCase } from './characters';

export interface TagName {
  readonly name: string;
  readonly id: html.TAG_ID;
}

/** Five bits a letter fit six letters into a small integer. */
const MAX_PACKED_LENGTH = 6;
const MAX_REMEMBERED = 1000;
const remembered = new Map<number | string, TagName>();

/**
 * The name that is written between two offsets. A page repeats a few short names, so they are looked up without being
 * copied, and all their elements share one string, which V8 then compares by identity.
 */
export function tagNameAt(source: string, start: number, end: number): TagName {
  const key = packed(source, start, end) ?? source.slice(start, end);
  let known = remembered.get(key);
  if (!known) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    const written = interned(source.slice(start, end));
    const name = interned(asciiLowerCase(written));
    remembered.set(typeof key === 'number' ? key : written, (known = { name, id: html.getTagID(name) }));
  }
  return known;
}

/** A number that no other name has, for a short name of letters. */
function packed(source: string, start: number, end: number): number | undefined {
  if (end - start > MAX_PACKED_LENGTH) return undefined;
  let key = 0;
  for (let index = start; index < end; index++) {
    const letter = (source.charCodeAt(index) | 0x20) - 0x60;
    if (letter < 1 || letter > 26) return undefined;
    key = (key << 5) | letter;
  }
  return key;
}

/** A property's name is V8's one copy of that text. A slice would also keep its whole page alive. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0]!;
}
