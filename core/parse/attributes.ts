import { decodeHTMLAttribute } from 'entities/decode';
import type { Token } from 'parse5';
import type { Range } from '../range';
import { endOfTagName } from './boundaries';
import { asciiLowerCase, normalizeNewlines } from './characters';

/** An attribute as written, from its name to its closing quote. */
export interface WrittenAttribute extends Range {
  name: string;
  valueStart: number;
  valueEnd: number;
}

/** The standard's attribute states. Groups: the name, the value with its quotes. */
const ATTRIBUTE = /([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*("[^"]*"|'[^']*'|[^\t\n\f\r >]*))?/g;

/** The attributes of one whole start tag, repeats included, with offsets into that tag. */
export function writtenAttributes(startTag: string): WrittenAttribute[] {
  const attributes: WrittenAttribute[] = [];
  ATTRIBUTE.lastIndex = endOfTagName(startTag, 1);
  for (let match; (match = ATTRIBUTE.exec(startTag));) {
    const [start, end, value] = [match.index, ATTRIBUTE.lastIndex, match[2] ?? ''];
    const quote = value.startsWith('"') || value.startsWith("'") ? 1 : 0;
    const name = asciiLowerCase(match[1]!);
    attributes.push({ name, start, end, valueStart: end - value.length + quote, valueEnd: end - quote });
  }
  return attributes;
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
