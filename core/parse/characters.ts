export function isSpace(code: number): boolean {
  return code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c);
}

const SPACES = /[\t\n\f\r ]*/y;

/** The offset of the first character from `from` on that is no space. */
export function endOfSpaces(text: string, from: number): number {
  // Indentation is long enough for a search to pay.
  if (from >= text.length || !isSpace(text.charCodeAt(from))) return from;
  SPACES.lastIndex = from;
  SPACES.test(text);
  return SPACES.lastIndex;
}

export function normalizeNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** HTML folds ASCII letters only: `toLowerCase` would turn the Kelvin sign into a "k". */
export function asciiLowerCase(name: string): string {
  for (let index = 0; index < name.length; index++) {
    const code = name.charCodeAt(index);
    if (code >= 0x41 && code <= 0x5a) return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  }
  return name;
}
