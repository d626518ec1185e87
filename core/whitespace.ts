export const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;
const SPACES = '\\t\\n\\f\\r\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
/** A lone U+0020 does not match, so most lines come through without being copied. */
export const COLLAPSIBLE = new RegExp(`[ ${SPACES}]{2,}|[${SPACES}]`, 'g');
export const ONLY_JOINERS = /^[ \u200c\u200d]*$/;
const UNTIDY = new RegExp(`[${SPACES}\\u00ad\\u200b-\\u200d\\u2060\\ufeff]|^ | (?: |$)`);
const MAY_COMPOSE = /[\u0300-\uffff]/;
const WEIGHTLESS = new RegExp(`[ ${SPACES}\\u00ad\\u200b-\\u200d\\u2060\\ufeff]`);

/** One line in `normalized` mode, but for NFC. Empty if the line is to be dropped. */
export function tidyLine(raw: string): string {
  // Most lines need no more than this. `trim` alone would take a vertical tab too.
  const trimmed = raw.includes('\v') ? raw : raw.trim();
  if (!UNTIDY.test(trimmed)) return trimmed;
  const line = trimmed.replace(INVISIBLE, '').replace(COLLAPSIBLE, ' ');
  if (ONLY_JOINERS.test(line)) return '';
  return line.slice(line.startsWith(' ') ? 1 : 0, line.endsWith(' ') ? -1 : undefined);
}

/** Any text as a single normalized line. */
export function normalizeLine(raw: string): string {
  return toNfc(tidyLine(raw));
}

/** Sorting a run of combining marks takes quadratic time, so one that no language has is normalized in pieces. */
export function toNfc(text: string): string {
  if (!MAY_COMPOSE.test(text)) return text;
  if (!hasRunOfMarks(text)) return text.normalize('NFC');
  const pieces = text.split(/(\p{M}{256})/u);
  return pieces.map((piece) => piece.normalize('NFC')).join('');
}

/** Samples the text, which finds any run that is long enough to matter. */
function hasRunOfMarks(text: string): boolean {
  for (let index = 512; index < text.length; index += 512) {
    if (text.charCodeAt(index) >= 0x300 && /^.?\p{M}{100}/u.test(text.slice(index, index + 202))) return true;
  }
  return false;
}

/**
 * What a code point adds to a measure that normalizing never changes: nothing for whatever may be dropped or collapsed,
 * else its decomposed length. The same weight thus marks the same place in the output and in the parsed text.
 */
export function weightOf(codePoint: number): number {
  if (codePoint > 0x20 && codePoint < 0xa0) return 1;
  if (codePoint === 0x20 || codePoint === 0x0a) return 0;
  const character = String.fromCodePoint(codePoint);
  return WEIGHTLESS.test(character) ? 0 : character.normalize('NFD').length;
}
