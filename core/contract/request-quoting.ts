// Detects an unquoted `{{ … }}`, which YAML either reads as nested mappings or rejects.
import { type Document, visit } from 'yaml';
import type { Problem } from './contract-error';
import { singleQuoted } from './yaml-text';

/** These patterns match the part of a value before its first `{{`, and the part from there to the value's end. */
const VALUE_START = /[^\s,[{]*$/;
const VALUE_REST = /^(?:\{\{.*?\}\}|[^\s,\]}]|[ \t]+(?![\s#,\]}]|$))+/;

export function unquotedInterpolationProblem(yaml: Document.Parsed, source: string): Problem | undefined {
  if (!source.includes('{{')) return undefined;
  const offsets = yaml.errors.map(({ pos }) => pos[0]);
  visit(yaml, { Map: (_, { range }) => void offsets.push(range![0]) });
  const at = offsets.toSorted((a, b) => a - b).find((offset) => source.startsWith('{{', offset));
  if (at === undefined) return undefined;
  const rest = VALUE_REST.exec(source.slice(at))![0];
  if (!rest.includes('}}')) return undefined;
  const range = {
    start: at - VALUE_START.exec(source.slice(Math.max(0, at - 2000), at))![0].length,
    end: at + rest.length,
  };
  const text = singleQuoted(source.slice(range.start, range.end));
  return {
    code: 'needs-quotes',
    message: `YAML reads {{ as the start of a mapping here. Write ${text}.`,
    range,
    fix: { title: 'Put it in quotes', range, text },
  };
}
