// Finds where each kind of token ends, following the HTML standard's tokenizer states. Each function returns -1 if the
// input ends before the token does.
import { memoize } from '../memo';
import { isSpace } from './characters';

const SLASH = 0x2f;
const EQUALS = 0x3d;
const GREATER_THAN = 0x3e;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;

/** The offset after a tag's name. */
export function endOfTagName(source: string, from: number): number {
  for (let index = from; index < source.length; index++) {
    const code = source.charCodeAt(index);
    if (code <= GREATER_THAN && (code === GREATER_THAN || code === SLASH || isSpace(code))) return index;
  }
  return -1;
}

/** Returns the offset of a tag's closing `>`, or of the `/` in `/>`. `from` is the offset after the tag name. */
export function endOfAttributes(source: string, from: number): number {
  const { length } = source;
  let hasName = false;
  for (let index = from; index < length; index++) {
    const code = source.charCodeAt(index);
    if (code > GREATER_THAN) hasName = true;
    else if (code === GREATER_THAN) return index;
    else if (code === SLASH) {
      if (source.charCodeAt(index + 1) === GREATER_THAN) return index;
      hasName = false;
    } else if (code === EQUALS && hasName) {
      index = endOfValue(source, index + 1) - 1;
      if (index < 0) return -1;
      hasName = false;
    } else if (!isSpace(code)) hasName = true;
  }
  return -1;
}

function endOfValue(source: string, from: number): number {
  let index = from;
  let code = source.charCodeAt(index);
  while (isSpace(code)) code = source.charCodeAt(++index);
  if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) {
    const closingQuote = source.indexOf(code === DOUBLE_QUOTE ? '"' : "'", index + 1);
    return closingQuote < 0 ? -1 : closingQuote + 1;
  }
  while (index < source.length && code !== GREATER_THAN && !isSpace(code)) code = source.charCodeAt(++index);
  return index;
}

/**
 * Returns the offset of a comment's closing `-->` or `--!>`. `from` is the offset after `<!--`, and is also the result
 * for the empty comments `<!-->` and `<!--->`.
 */
export function endOfComment(source: string, from: number): number {
  if (source.startsWith('>', from) || source.startsWith('->', from)) return from;
  return execFrom(COMMENT_END, source, from)?.index ?? -1;
}

/** The offset of the end tag of a raw-text element. */
export function endOfRawText(source: string, from: number, name: string): number {
  if (name !== 'script') return execFrom(endTagPattern(name), source, from)?.index ?? -1;
  // After `<!--`, a `<script` turns the next `</script` into ordinary text.
  let state: 'data' | 'escaped' | 'double-escaped' = 'data';
  for (let index = from; ;) {
    const match = execFrom(state === 'data' ? SCRIPT_MARK : ESCAPED_SCRIPT_MARK, source, index);
    if (!match) return -1;
    const [mark] = match;
    index = match.index + 2;
    if (mark === '<!--') state = 'escaped';
    else if (mark === '-->') state = 'data';
    else if (mark[1] !== '/') state = 'double-escaped';
    else if (state === 'double-escaped') state = 'escaped';
    else return match.index;
  }
}

const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<(?:!--|\/script[\t\n\f\r />])/gi;
const ESCAPED_SCRIPT_MARK = /-->|<\/?script[\t\n\f\r />]/gi;
const endTagPattern = memoize(16, (name) => new RegExp(`</${name}[\\t\\n\\f\\r />]`, 'gi'));

function execFrom(pattern: RegExp, source: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(source);
}
