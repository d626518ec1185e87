// Normalizes the whitespace and Unicode form of extracted text.

export const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;
const SPACES = '\\t\\n\\f\\r\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
/** Matches whitespace that must be collapsed. A single U+0020 does not match, so most lines need no copy. */
export const COLLAPSIBLE = new RegExp(`[ ${SPACES}]{2,}|[${SPACES}]`, 'g');
export const ONLY_JOINERS = /^[ \u200c\u200d]*$/;
const NEEDS_NORMALIZING = new RegExp(`[${SPACES}\\u00ad\\u200b-\\u200d\\u2060\\ufeff]|^ | (?: |$)`);
const MAY_COMPOSE = /[\u0300-\uffff]/;
const WEIGHTLESS = new RegExp(`[ ${SPACES}\\u00ad\\u200b-\\u200d\\u2060\\ufeff]`);

/** Normalizes one line as `whitespace: normalized` does, except for NFC. Returns '' if the line should be dropped. */
export function normalizeWhitespace(raw: string): string {
  // Trimming is all that most lines need. Skip it if there is a vertical tab, which `trim` would wrongly remove.
  const trimmed = raw.includes('\v') ? raw : raw.trim();
  if (!NEEDS_NORMALIZING.test(trimmed)) return trimmed;
  const line = trimmed.replace(INVISIBLE, '').replace(COLLAPSIBLE, ' ');
  if (ONLY_JOINERS.test(line)) return '';
  return line.slice(line.startsWith(' ') ? 1 : 0, line.endsWith(' ') ? -1 : undefined);
}

/** Normalizes any text into a single line. */
export function normalizeLine(raw: string): string {
  return toNfc(normalizeWhitespace(raw));
}

/**
 * Normalizes to NFC. That takes quadratic time on a run of combining marks, so a run longer than any language needs is
 * normalized in pieces.
 */
export function toNfc(text: string): string {
  if (!MAY_COMPOSE.test(text)) return text;
  if (!hasRunOfMarks(text)) return text.normalize('NFC');
  const pieces = text.split(/(\p{M}{256})/u);
  return pieces.map((piece) => piece.normalize('NFC')).join('');
}

/** Detects a very long run of combining marks. Sampling every 512 characters finds any run long enough to be slow. */
function hasRunOfMarks(text: string): boolean {
  for (let index = 512; index < text.length; index += 512) {
    if (text.charCodeAt(index) >= 0x300 && /^.?\p{M}{100}/u.test(text.slice(index, index + 202))) return true;
  }
  return false;
}

/**
 * Returns a code point's weight: 0 if normalizing may drop or collapse it, and otherwise its decomposed length.
 * Normalizing never changes a text's total weight, so equal running totals mark the same position in the output and in
 * the parsed text.
 */
export function codePointWeightOf(codePoint: number): number {
  if (codePoint > 0x20 && codePoint < 0xa0) return 1;
  if (codePoint === 0x20 || codePoint === 0x0a) return 0;
  const character = String.fromCodePoint(codePoint);
  return WEIGHTLESS.test(character) ? 0 : character.normalize('NFD').length;
}
