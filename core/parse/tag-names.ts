// A cache of tag names for the fast path.
import { html } from 'parse5';
import { asciiLowerCase } from './characters';

export interface TagName {
  readonly name: string;
  readonly id: html.TAG_ID;
}

const SLOT_MASK = 0x3ff;
/** Indexed by a hash of the name. On a collision, the newer name replaces the older. */
const cache = Array.from<TagName | undefined>({ length: SLOT_MASK + 1 });

/**
 * Returns the tag name between two offsets. A page repeats a few short names, so they are looked up without being
 * copied. Elements with the same name share one string, which V8 compares by identity.
 */
export function tagNameAt(source: string, start: number, end: number): TagName {
  let slot = 0;
  for (let index = start; index < end; index++) slot = (slot * 33 + (source.charCodeAt(index) | 0x20)) & SLOT_MASK;
  const cached = cache[slot];
  if (cached && matchesSourceAt(cached.name, source, start, end)) return cached;
  const name = intern(asciiLowerCase(source.slice(start, end)));
  return (cache[slot] = { name, id: html.getTagID(name) });
}

function matchesSourceAt(name: string, source: string, start: number, end: number): boolean {
  if (name.length !== end - start) return false;
  for (let index = start; index < end; index++) {
    const code = source.charCodeAt(index);
    if (name.charCodeAt(index - start) !== (code >= 0x41 && code <= 0x5a ? code | 0x20 : code)) return false;
  }
  return true;
}

/**
 * Returns V8's interned copy of the text, by using it as a property key. A slice would keep the whole page in memory.
 */
export function intern(text: string): string {
  return Object.keys({ [text]: true })[0]!;
}
