// Following a field's `json` path from parsed blocks or JSON records.
import type { Rule } from '../contract/plan';
import { type JsonMatch, type JsonValue, queryJson } from '../select/json-path';
import { mapWithinTimeLimit } from '../time-limit';
import { quote } from '../wording';
import { type Content, normalizeLines } from './content';
import type { JsonNode } from './json-block';
import { type Lookup, merged } from './lookup';

export interface JsonResult extends JsonNode {
  origin: Content['origin'];
  /** The currency that JSON-LD states beside it. */
  currency?: string;
}

/** The results of a path from each start. */
export function followPath({ value: path, rule }: Rule, starts: readonly JsonResult[]): Lookup<JsonResult>[] {
  const run = ({ value }: JsonResult): JsonMatch[] | undefined => queryJson(path, value);
  const step = { rule, kind: 'jsonpath' } as const;
  return mapWithinTimeLimit(step, starts, ({ syntax }) => 10 + syntax.length / 20, run).map((results, index) => {
    const start = starts[index]!;
    if (results) return merged(results.map((result) => placed(start, result)));
    const message = 'the JSON is nested too deeply to search with "..".';
    return { found: [], failure: { code: 'invalid-json', message, range: start.block.rangeOf(start.syntax) } };
  });
}

/** An object's member, which it has. */
export function childAt(parent: JsonResult, name: string): Lookup<JsonResult> {
  return placed(parent, { value: (parent.value as Record<string, JsonValue>)[name]!, location: [name] });
}

function placed(start: JsonResult, { value, location }: JsonMatch): Lookup<JsonResult> {
  const { block } = start;
  let { syntax } = start;
  for (const step of location) {
    const values = block.childrenAt(syntax, step);
    syntax = values.at(-1)!;
    const written = values.length > 1 ? block.writtenOf(syntax) : '';
    const other = written && values.find((each) => block.writtenOf(each) !== written);
    if (!other) continue;
    const message = `the JSON has ${quote(String(step))} twice, as ${quote(block.writtenOf(other), 40)} and ${quote(written, 40)}.`;
    return { found: [], failure: { code: 'ambiguous-field', message, range: block.rangeOf(syntax) } };
  }
  return { found: [{ ...start, value, syntax }] };
}

/** A result as text. An array stands for its items, as JSON-LD writes one value or several under the same name. */
export function contentsOf({ value, syntax, block, origin }: JsonResult): Lookup<Content> {
  const items: JsonValue[] = Array.isArray(value) ? value : [value];
  return merged(
    items.map((item, index): Lookup<Content> => {
      const place = Array.isArray(value) ? syntax.children![index]! : syntax;
      const range = block.rangeOf(place);
      if (item === null) return { found: [] };
      // As written: 1.10 is not the version 1.1, and a long id would be rounded.
      if (typeof item === 'number') return { found: [{ text: block.writtenOf(place), range, origin, number: item }] };
      if (typeof item !== 'object') return { found: [{ text: normalizeLines(String(item)), range, origin }] };
      const message = `expected one value, but found ${quote(block.writtenOf(place))}. Make "json" lead into it.`;
      return { found: [], failure: { code: 'wrong-type', message, range } };
    }),
  );
}
