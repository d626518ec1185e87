// Writes values as Python literals. All text from contracts and file names is escaped here, so it cannot become code.

const WIDTH = 120;
const INDENT = '    ';
const UNPRINTABLE = /(?! )[\p{C}\p{Z}\p{M}]/gu;

export type PythonValue = string | number | boolean | null | PythonValue[] | PythonCall | Map<string, PythonValue>;

export class PythonCall {
  constructor(
    readonly name: string,
    readonly values: PythonValue[],
    /** Keyword arguments. An undefined value is omitted, so Python uses the default. */
    readonly keywords: Record<string, PythonValue | undefined> = {},
  ) {}
}

/** Returns an escape that means the same in a Python string and in a Python regular expression. */
export function escapeCodePoint(codePoint: number): string {
  const [letter, digits] = codePoint > 0xffff ? ['U', 8] : codePoint > 0xff ? ['u', 4] : ['x', 2];
  return `\\${letter}${codePoint.toString(16).padStart(digits, '0')}`;
}

/** Assigns a value to each name that `source` declares without one, as in `BLOCKS: frozenset[str]`. */
export function fillDeclarations(source: string, values: Record<string, PythonValue>): string {
  return source.replace(/^([A-Z_]+): [^=\n]+$/gm, (declaration, name: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`The Python export has no value for ${name}.`);
    return format(value, `${declaration} = `, '');
  });
}

/** Formats a value on one line if it fits, and otherwise with one entry per line. */
function format(value: PythonValue, prefix: string, indent: string): string {
  const line = indent + prefix + inlineLiteral(value);
  if (line.length < WIDTH) return line;
  const inner = indent + INDENT;
  if (typeof value === 'string') {
    const pieces = value.match(/.{1,80}(?:[ |]|$)|.{1,79}[^\\]|.{1,80}/gsu) ?? [''];
    const lines = pieces.map((piece) => inner + stringLiteral(piece)).join('\n');
    return `${indent}${prefix}(\n${lines}\n${indent})`;
  }
  if (value === null || typeof value !== 'object') return line;
  const { open, entries, close } = containerPartsOf(value);
  const lines = entries.map(([key, entry]) => `${format(entry, key, inner)},\n`);
  return `${indent}${prefix}${open}\n${lines.join('')}${indent}${close}`;
}

export function inlineLiteral(value: PythonValue): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return stringLiteral(value);
  const { open, entries, close } = containerPartsOf(value);
  return open + entries.map(([key, entry]) => key + inlineLiteral(entry)).join(', ') + close;
}

type PrefixedValue = [prefix: string, value: PythonValue];

function containerPartsOf(value: Extract<PythonValue, object>): {
  open: string;
  entries: PrefixedValue[];
  close: string;
} {
  const unnamed = (values: PythonValue[]): PrefixedValue[] => values.map((entry) => ['', entry]);
  if (Array.isArray(value)) return { open: '[', entries: unnamed(value), close: ']' };
  if (value instanceof Map) {
    return { open: '{', entries: [...value].map(([key, entry]) => [`${stringLiteral(key)}: `, entry]), close: '}' };
  }
  const keywords = Object.entries(value.keywords).flatMap(([key, entry]): PrefixedValue[] =>
    entry === undefined ? [] : [[`${key}=`, entry]],
  );
  return { open: `${value.name}(`, entries: [...unnamed(value.values), ...keywords], close: ')' };
}

function stringLiteral(text: string): string {
  const readsBetterRaw = text.includes('\\') && /^[ !#-~]*$/.test(text) && !text.endsWith('\\');
  if (readsBetterRaw) return `r"${text}"`;
  return JSON.stringify(text).replace(UNPRINTABLE, (character) => escapeCodePoint(character.codePointAt(0)!));
}
