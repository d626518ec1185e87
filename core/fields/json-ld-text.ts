// Extracts plain text from a JSON-LD string. Sites often copy HTML into these strings.
import { decodeHTMLStrict } from 'entities/decode';
import { normalizeLines } from './content';

/** A tag never reaches across a "<", which keeps the search linear. */
const TAG = /<(\/?)([a-z][a-z\d]*(?:[:-][a-z\d]+)*)(?=[\s/>])((?:[^<>"']|"[^<"]*"|'[^<']*')*)>|<!--[^<]*?-->/gi;
const VOID_ELEMENT = /^(?:br|hr|wbr)$/;
const END_TAG_OPTIONAL = /^(?:p|li)$/;
const BLOCK = /^(?:p|div|h[1-6]|[uod]l|li|d[td]|table|tr|blockquote|pre|section|article|figure|figcaption)$/;
const CELL = /^t[dh]$/;
const NON_TEXT_ELEMENT = /^(?:script|style)$/;

interface Tag {
  start: number;
  end: number;
  /** Empty for a comment. */
  name: string;
  isEnd: boolean;
}

/** Removes tags and decodes character references. */
export function textOfLdString(written: string): string {
  // Some sites escape all the markup. If the string has real tags too, an escaped tag is literal text.
  const html = tagsIn(written).length > 0 ? written : decodeHTMLStrict(written);
  const tags = tagsIn(html);
  return normalizeLines(tags.length > 0 ? decodeHTMLStrict(withoutTags(html, tags)) : html);
}

/** Returns the real tags, and ignores text that only looks like a tag: `List<T>`, `a<b and c>d`, `the <p> element`. */
function tagsIn(text: string): Tag[] {
  if (!text.includes('<')) return [];
  const matches = [...text.matchAll(TAG)];
  const closedNames = new Set(matches.flatMap(([, slash, name]) => (slash ? name!.toLowerCase() : [])));
  return matches.flatMap(({ 0: whole, 1: slash, 2: written = '', 3: attributes = '', index: start }) => {
    const name = written.toLowerCase();
    const end = start + whole.length;
    const standsAsWord = text[start - 1] === ' ' && text[end] === ' ';
    const isMarkup =
      !name ||
      closedNames.has(name) ||
      VOID_ELEMENT.test(name) ||
      (END_TAG_OPTIONAL.test(name) && !attributes && !standsAsWord) ||
      /\w=["']|\s(?:src|href)=/.test(attributes);
    return isMarkup ? { start, end, name, isEnd: Boolean(slash) } : [];
  });
}

function withoutTags(html: string, tags: readonly Tag[]): string {
  const parts: string[] = [];
  let copied = 0;
  let lastCharacter = '';
  let hiddenBy: string | undefined;
  for (const tag of tags) {
    const before = hiddenBy ? '' : html.slice(copied, tag.start);
    lastCharacter = before.at(-1) ?? lastCharacter;
    parts.push(before, separatorFor(tag, before, lastCharacter + html.charAt(tag.end)));
    if (NON_TEXT_ELEMENT.test(tag.name) && (hiddenBy ?? tag.name) === tag.name)
      hiddenBy = tag.isEnd ? undefined : tag.name;
    copied = tag.end;
  }
  return parts.join('') + html.slice(copied);
}

/** `neighbours` are the characters of text on the tag's two sides. */
function separatorFor({ name, isEnd }: Tag, before: string, neighbours: string): string {
  // A block that starts in mid-sentence is a wrapped value that a template inserted into the line: `2 <p>leeks</p>`.
  if (BLOCK.test(name)) return !isEnd && /[^\s.:!?] $/.test(before.slice(-2)) && name !== 'li' ? '' : '\n';
  if (name === 'br' || name === 'hr') return '\n';
  // `19<sup>99</sup>` is not 1999.
  return CELL.test(name) || /^\d\d$/.test(neighbours) ? ' ' : '';
}
