// Converts JSON as sites publish it to strict JSON. Only unambiguous mistakes are repaired; the rest fail to parse.
import { decodeHTMLStrict } from 'entities/decode';
import { countWhile, type Range } from '../range';
import { escapePattern } from '../pattern';

/** A rewritten text, with a function that maps its offsets back to the original text. */
export interface RewrittenText {
  text: string;
  originalOffset(offset: number): number;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

const WRAPPER_START = /^\s*(?:(?:\/\/|\/\*)\s*)?(?:<!--\/\/--><!\[CDATA\[\/\/><!--|<!\[CDATA\[|<!--)(?:\s*\*\/)?/;
const WRAPPER_END = /(?:(?:\/\/|\/\*)\s*)?(?:--><!\]\]>|\]\]>|-->)(?:\s*\*\/)?(?:\s*;)?$/;
const MAX_WRAPPER_END_LENGTH = 100;
/** At most, the JSON is wrapped in a CDATA section inside a comment. */
const MAX_WRAPPERS = 2;

/** The escapes that Angular uses in the state that it transfers to the browser. */
const ANGULAR_REFERENCES: Record<string, string> = { '&q;': '"', '&s;': "'", '&a;': '&', '&l;': '<', '&g;': '>' };

/** Returns the repaired JSON. The text is blank if the block is empty. */
export function toStrictJson(published: string): RewrittenText {
  const bare = stripWrappers(published);
  const decoded = applyEdits(bare, characterReferenceEdits(bare));
  const repaired = applyEdits(decoded.text, syntaxRepairs(decoded.text));
  return { text: repaired.text, originalOffset: (offset) => decoded.originalOffset(repaired.originalOffset(offset)) };
}

/** A string in either kind of quotes, a comment, or a bracket. */
const BRACKET = /"[^"\\]*(?:\\[^][^"\\]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)|[[\]{}]/g;
const SCALAR_LITERAL = /"[^"\\]*(?:\\[^][^"\\]*)*"|(?:-?\d[\d.eE+-]*|true|false|null)(?![\w$])/y;

/**
 * Returns the span of each value that follows `marker` in a script. Any whitespace may separate the marker's tokens.
 */
export function valuesAfter(script: string, marker: string): Range[] {
  const words = marker.match(/[\w$]+|\S/g)!.map(escapePattern);
  const search = new RegExp(
    `${/^\s*[\w$]/.test(marker) ? '(?<![\\w$])' : ''}${words.join('\\s*')}\\s*(?:[=:(]\\s*)?`,
    'g',
  );
  const spans: Range[] = [];
  while (search.test(script)) {
    const start = search.lastIndex;
    // In `var items2 = 5`, the 2 is not a value of `var items`.
    if (/^[\w$]{2}$/.test(script.slice(start - 1, start + 1))) continue;
    const end = endOfValue(script, start);
    if (end === undefined) continue;
    spans.push({ start, end });
    search.lastIndex = end;
  }
  return spans;
}

function endOfValue(script: string, start: number): number | undefined {
  if (script[start] !== '{' && script[start] !== '[') {
    SCALAR_LITERAL.lastIndex = start;
    if (!SCALAR_LITERAL.test(script)) return undefined;
    // In an expression such as `5 * 60`, the first operand is not the value.
    const isOperand = /^\s*(?:[-+*%?.]|\/(?![/*]))/.test(
      script.slice(SCALAR_LITERAL.lastIndex, SCALAR_LITERAL.lastIndex + 20),
    );
    return isOperand ? undefined : SCALAR_LITERAL.lastIndex;
  }
  let depth = 0;
  BRACKET.lastIndex = start;
  for (let match; (match = BRACKET.exec(script));) {
    if (match[0] === '{' || match[0] === '[') depth++;
    else if ((match[0] === '}' || match[0] === ']') && --depth === 0) return BRACKET.lastIndex;
  }
  return script.length;
}

/** Removes CDATA and comment wrappers. Their openings are replaced by spaces, so that offsets do not change. */
function stripWrappers(raw: string): string {
  let text = raw.trimEnd();
  for (let count = 0; count < MAX_WRAPPERS; count++) {
    const opening = WRAPPER_START.exec(text)?.[0];
    const closing = opening && WRAPPER_END.exec(text.slice(-MAX_WRAPPER_END_LENGTH))?.[0];
    if (!closing) break;
    text = (' '.repeat(opening.length) + text.slice(opening.length, -closing.length)).trimEnd();
  }
  return text;
}

/**
 * Returns the edits that decode a block that was escaped as a whole. Such a block has no quotation marks. In any other
 * block, a character reference is part of the data.
 */
function characterReferenceEdits(text: string): Edit[] {
  if (text.includes('"')) return [];
  const isAngular = text.includes('&q;');
  return Array.from(text.matchAll(isAngular ? /&[qsalg];/g : /&#?\w+;/g), ({ 0: written, index }) => ({
    start: index,
    end: index + written.length,
    text: isAngular ? ANGULAR_REFERENCES[written]! : decodeHTMLStrict(written),
  }));
}

/** Returns the edits that remove syntax which JavaScript or a lenient parser accepts, but JSON does not. */
function syntaxRepairs(text: string): Edit[] {
  const edits: Edit[] = [];
  const drop = (start: number, end: number): Edit => ({ start, end, text: ' ' });
  // Matches a comment, whitespace that JSON does not allow, or else a word or a single character.
  const token = /(\/\/.*|\/\*[^]*?\*\/|[^\S \t\n\r])|\/\*|\w+|\S/g;
  let [last, beforeLast, lastStart] = ['', '', 0];
  for (let match; (match = token.exec(text));) {
    const { 0: written, 1: ignorable, index } = match;
    // In "<a href="//example.org">", the slashes follow an unescaped quotation mark, and do not start a comment.
    if (written.startsWith('/') && text[index - 1] === '"') return edits;
    if (ignorable) {
      edits.push(drop(index, token.lastIndex));
      continue;
    }
    // An unterminated comment means that the block is truncated.
    if (written === '/*') return edits;
    if (written === '"') token.lastIndex = repairString(text, index + 1, edits);
    if (last === ',' && ']}'.includes(written) && !'[{,:'.includes(beforeLast))
      edits.push(drop(lastStart, lastStart + 1));
    [last, beforeLast, lastStart] = [written, last, index];
  }
  // A block with only comments must fail rather than count as blank, since something has replaced its JSON.
  if (!last) return [];
  if (last === ';' && beforeLast) edits.push(drop(lastStart, lastStart + 1));
  return edits;
}

/** A quotation mark, an escape, or a control character. */
const SPECIAL_IN_STRING = /"|\\x[\da-fA-F]{2}|\\.|\r\n|[^ -\uffff]/g;

/** Adds the edits for the string whose content starts at `start`, and returns the offset after the string. */
function repairString(text: string, start: number, edits: Edit[]): number {
  SPECIAL_IN_STRING.lastIndex = start;
  for (let match; (match = SPECIAL_IN_STRING.exec(text));) {
    const [written] = match;
    if (written === '"') return SPECIAL_IN_STRING.lastIndex;
    const strict = strictSpelling(written);
    if (strict !== written) edits.push({ start: match.index, end: SPECIAL_IN_STRING.lastIndex, text: strict });
  }
  return text.length;
}

function strictSpelling(written: string): string {
  if (written === "\\'") return "'";
  // Above ASCII, an escape such as \xc3 could be a character or a UTF-8 byte, so it is left to fail.
  if (written.startsWith('\\')) return /^\\x[0-7]./.test(written) ? `\\u00${written.slice(2)}` : written;
  // A browser's parser turns each carriage return into a line feed.
  return JSON.stringify(written.startsWith('\r') ? '\n' : written).slice(1, -1);
}

function applyEdits(original: string, edits: Edit[]): RewrittenText {
  let text = '';
  let copied = 0;
  // The end offset of each edit, in the new text and in the original.
  const ends: number[] = [0];
  const originalEnds: number[] = [0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    text += original.slice(copied, edit.start) + edit.text;
    ends.push(text.length);
    originalEnds.push((copied = edit.end));
  }
  return {
    text: text + original.slice(copied),
    originalOffset(offset) {
      const last = countWhile(ends, (end) => end <= offset) - 1;
      return originalEnds[last]! + offset - ends[last]!;
    },
  };
}
