// Whitespace, newlines and letter case as the HTML standard defines them.
export function isSpace(code: number): boolean {
  return code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c);
}

const SPACES = /[\t\n\f\r ]*/y;

/** Returns the offset of the first non-whitespace character at or after `from`. */
export function endOfSpaces(text: string, from: number): number {
  // Indentation is usually long enough that a regular expression is faster than a loop.
  if (from >= text.length || !isSpace(text.charCodeAt(from))) return from;
  SPACES.lastIndex = from;
  SPACES.test(text);
  return SPACES.lastIndex;
}

export function normalizeNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** HTML lowercases only ASCII letters. `toLowerCase` would also turn the Kelvin sign into a "k". */
export function asciiLowerCase(name: string): string {
  for (let index = 0; index < name.length; index++) {
    const code = name.charCodeAt(index);
    if (code >= 0x41 && code <= 0x5a) return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  }
  return name;
}
