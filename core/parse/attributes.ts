import { decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';
import type { Token } from 'parse5';
import type { Range } from '../range';
import { asciiLowerCase, normalizeNewlines } from './characters';

/** An attribute as written, from its name to its closing quote. */
export interface WrittenAttribute extends Range {
  name: string;
  valueStart: number;
  valueEnd: number;
}

let tagText = '';
let found: WrittenAttribute[] = [];
const ignore = (): void => {};
const tokenizer = new Tokenizer(
  { decodeEntities: false },
  {
    onattribname(start, end) {
      found.push({ name: asciiLowerCase(tagText.slice(start, end)), start, end, valueStart: end, valueEnd: end });
    },
    onattribdata(start, end) {
      const attribute = found.at(-1)!;
      attribute.valueStart = start;
      attribute.valueEnd = end;
    },
    onattribend: (_quote, end) => void (found.at(-1)!.end = end),
    onattribentity: ignore,
    oncdata: ignore,
    onclosetag: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onend: ignore,
    onopentagend: ignore,
    onopentagname: ignore,
    onprocessinginstruction: ignore,
    onselfclosingtag: ignore,
    ontext: ignore,
    ontextentity: ignore,
  },
);

/** The attributes of one whole start tag, repeats included, with offsets into that tag. */
export function writtenAttributes(startTag: string): WrittenAttribute[] {
  tagText = startTag;
  found = [];
  tokenizer.reset();
  tokenizer.write(startTag);
  return found;
}

/** The attributes of one whole start tag as a browser has them: decoded, and the first of each name. */
export function readAttributes(startTag: string): Token.Attribute[] {
  const names = new Set<string>();
  const attributes: Token.Attribute[] = [];
  for (const { name, valueStart, valueEnd } of writtenAttributes(startTag)) {
    if (names.has(name)) continue;
    names.add(name);
    const value = normalizeNewlines(startTag.slice(valueStart, valueEnd));
    attributes.push({ name, value: value.includes('&') ? decodeHTMLAttribute(value) : value });
  }
  return attributes;
}
