// Parses a start tag's attributes. The fast path (fast.ts) does this lazily, on first use.
import { decodeHTMLAttribute } from 'entities/decode';
import type { html, Token } from 'parse5';
import type { Range } from '../range';
import { endOfTagName } from './boundaries';
import { asciiLowerCase, normalizeNewlines } from './characters';
import type { TagName } from './tag-names';

/** An attribute as written, from its name to its closing quote. */
interface RawAttribute extends Range {
  name: string;
  valueStart: number;
  valueEnd: number;
}

/** Follows the attribute states of the standard's tokenizer. The groups are the name and the value with its quotes. */
const ATTRIBUTE = /([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*("[^"]*"|'[^']*'|[^\t\n\f\r >]*))?/g;

/** Returns the attributes of a complete start tag, including duplicates. Offsets are relative to the tag. */
export function rawAttributesOf(startTag: string): RawAttribute[] {
  const attributes: RawAttribute[] = [];
  ATTRIBUTE.lastIndex = endOfTagName(startTag, 1);
  for (let match; (match = ATTRIBUTE.exec(startTag));) {
    const [start, end, value] = [match.index, ATTRIBUTE.lastIndex, match[2] ?? ''];
    const quote = value.startsWith('"') || value.startsWith("'") ? 1 : 0;
    const name = asciiLowerCase(match[1]!);
    attributes.push({ name, start, end, valueStart: end - value.length + quote, valueEnd: end - quote });
  }
  return attributes;
}

/** Returns the attributes of a complete start tag as in the DOM: decoded, and only the first of each name. */
function parseAttributes(startTag: string): Token.Attribute[] {
  const names = new Set<string>();
  const attributes: Token.Attribute[] = [];
  for (const { name, valueStart, valueEnd } of rawAttributesOf(startTag)) {
    if (names.has(name)) continue;
    names.add(name);
    const value = normalizeNewlines(startTag.slice(valueStart, valueEnd));
    attributes.push({ name, value: value.includes('&') ? decodeHTMLAttribute(value) : value });
  }
  return attributes;
}

/** Most tags' attributes are never looked at, so they are tokenized on first use. */
export class LazyTag implements Token.TagToken {
  readonly tagName: string;
  readonly tagID: html.TAG_ID;
  readonly location = null;
  ackSelfClosing = false;
  private attributes: Token.Attribute[] | undefined = undefined;

  constructor(
    readonly type: Token.TagToken['type'],
    { name, id }: TagName,
    readonly selfClosing: boolean,
    /** The tag's source, or an empty string if the tag has no attributes. */
    private readonly source: string,
  ) {
    this.tagName = name;
    this.tagID = id;
  }

  get attrs(): Token.Attribute[] {
    return (this.attributes ??= this.source ? parseAttributes(this.source) : []);
  }

  /** The tag's source, or undefined once the attributes have been parsed. Always '' for a tag without attributes. */
  get unparsedSource(): string | undefined {
    return this.attributes && this.source ? undefined : this.source;
  }
}
