// Formats values as YAML, in the style that people write contracts in.
import { stringify } from 'yaml';
import type { RulePath } from './rule-path';
import { escapeCodeUnit } from '../wording';

export type YamlValue = string | number | boolean | null | readonly YamlValue[] | YamlMapping;
/** Keys whose value is undefined are left out. */
export type YamlMapping = { readonly [key: string]: YamlValue | undefined };

/** How many spaces a nested mapping, and a list's dashes, are indented from their key. */
export interface Indentation {
  mapping: number;
  list: number;
}

/** Characters that an editor would not display, or would treat as a line break. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;

export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Formats a string as one line of YAML that is valid in both block and flow style. */
export function yamlString(text: string): string {
  if (text.search(UNPRINTABLE) >= 0) {
    return JSON.stringify(text).replace(UNPRINTABLE, escapeCodeUnit);
  }
  const isPlain = !/[,[\]{}\\"]|^:|^<<$/.test(text) && stringify(text, { lineWidth: 0 }) === `${text}\n`;
  return isPlain ? text : singleQuoted(text);
}

export function isList(value: unknown): value is readonly YamlValue[] {
  return Array.isArray(value);
}

export function isMapping(value: unknown): value is YamlMapping {
  return typeof value === 'object' && value !== null && !isList(value);
}

/** Formats any value on one line, in flow style. */
export function flowText(value: YamlValue): string {
  if (isList(value)) return `[${value.map(flowText).join(', ')}]`;
  if (!isMapping(value)) return typeof value === 'string' ? yamlString(value) : String(value);
  const pairs = pairsOf(value).map(([key, inner]) => `${yamlString(key)}: ${flowText(inner)}`);
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

/** True if the value reads best on its key's line, as do scalars, lists of scalars, and a single field's options. */
export function fitsOneLine(value: YamlValue, path: RulePath): boolean {
  if (isList(value)) return !value.some(isMapping);
  if (!isMapping(value) || pairsOf(value).length === 0) return true;
  return path.at(-2) === 'fields' && !isMapping(value.fields);
}

/** Formats the entries of the list or mapping at `path` in block style. */
export function blockLines(value: YamlValue, path: RulePath, indentation: Indentation): string[] {
  if (isList(value)) {
    return value.flatMap((item, index) => {
      const itemPath = [...path, index];
      const lines = fitsOneLine(item, itemPath) ? [flowText(item)] : blockLines(item, itemPath, indentation);
      return lines.map((line, number) => (number === 0 ? '- ' : '  ') + line);
    });
  }
  return pairsOf(value as YamlMapping).flatMap(([key, inner]) =>
    fitsOneLine(inner, [...path, key])
      ? `${yamlString(key)}: ${flowText(inner)}`
      : [`${yamlString(key)}:`, ...nestedLines(inner, [...path, key], indentation)],
  );
}

/** Like `blockLines`, but indented under the key. */
export function nestedLines(value: YamlValue, path: RulePath, indentation: Indentation): string[] {
  const margin = ' '.repeat(isList(value) ? indentation.list : indentation.mapping);
  return blockLines(value, path, indentation).map((line) => margin + line);
}

function pairsOf(mapping: YamlMapping): [string, YamlValue][] {
  return Object.entries(mapping).filter((pair): pair is [string, YamlValue] => pair[1] !== undefined);
}

export function dataAt(data: unknown, path: RulePath): YamlValue | undefined {
  let value = data as YamlValue | undefined;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string, YamlValue>)[step];
  }
  return value;
}
