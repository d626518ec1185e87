// Parses the JSON in an element or attribute, keeps the source range of each value, and follows JSONPaths.
import type { ParseError } from 'jsonc-parser';
import { groupBy } from '../collections';
import type { Rule } from '../contract/plan';
import type { JsonProblem } from '../findings/data';
import { finding } from '../findings/findings';
import { jsoncParser } from '../libraries';
import { XSSI_PREFIX } from '../parse/input/formats';
import { formatOf } from '../parse/input-formats';
import { type Document, type Element, rangeOf, rawTextOf } from '../parse/tree';
import type { Range } from '../range';
import { Refusal } from '../errors';
import { type JsonMatch, type JsonValue, queryJson } from '../select/json-path';
import { decodeNuxtPayload, isNuxtPayload, type JsonWithSyntax, type JsonSyntaxNode } from '../select/json-payload';
import { type RewrittenText, toStrictJson, valuesAfter } from '../select/json-text';
import { mapWithinTimeLimit } from '../time-limit';
import { messageOf, quote } from '../wording';
import { attributeOf, type Content, normalizeLines, type SourceText, rangeOfSpan } from './content';
import { type FieldProblem, fieldProblem, type Lookup, mergeLookups } from './lookup';

/** Matches the prefix that some servers put before JSON, so that no page can load the JSON as a script. */
const XSSI_GUARD = new RegExp(`^(?:${XSSI_PREFIX})`);

/** A path may return this many results on any page, even if references lead to the same values repeatedly. */
export const MIN_RESULT_BUDGET = 100_000;
/** Each run of this many characters in a string counts as one more result. */
const CHARACTERS_PER_RESULT = 200;

interface JsonNode extends JsonWithSyntax {
  block: JsonBlock;
}

/** A block that cannot be parsed. `range` is the position of the error. */
export interface BrokenBlock extends SourceText {
  problem: JsonProblem;
}

/** If some blocks cannot be parsed, `failure` describes the first, and `failure.blocks` lists them all. */
export interface BlockLookup<T> extends Lookup<T> {
  failure?: FieldProblem & { blocks?: BrokenBlock[] };
}

export function mergeBlockLookups<T>(lookups: readonly BlockLookup<T>[]): BlockLookup<T> {
  const { found, failure: first } = mergeLookups(lookups);
  return { found, failure: first && { ...first, blocks: lookups.flatMap((each) => each.failure?.blocks ?? []) } };
}

class JsonBlock {
  /** True for Nuxt's payload, in which several references may share one value. */
  isNuxtPayload = false;
  private readonly members = new Map<JsonSyntaxNode, Map<string, JsonSyntaxNode[]>>();

  constructor(
    private readonly json: RewrittenText,
    private readonly range: Range,
    /** False if character references make the text differ from its source. */
    private readonly isVerbatim: boolean,
  ) {}

  /** The block rewritten as strict JSON. The syntax tree's offsets refer to this text. */
  get text(): string {
    return this.json.text;
  }

  rangeOf({ offset, length }: { offset: number; length: number }): Range {
    if (!this.isVerbatim) return this.range;
    const inSource = (at: number): number => Math.min(this.range.start + this.json.originalOffset(at), this.range.end);
    return { start: inSource(offset), end: inSource(offset + length) };
  }

  textOf({ offset, length, written }: JsonSyntaxNode): string {
    return written ?? this.text.slice(offset, offset + length);
  }

  /** Returns the values at an index or name. There may be several, because JSON lets an object repeat a name. */
  childrenAt(parent: JsonSyntaxNode, step: string | number): JsonSyntaxNode[] {
    if (parent.type === 'array') return [parent.children!.at(Number(step))!];
    const nameOf = ({ children }: JsonSyntaxNode): string => children![0]!.value as string;
    if (!this.members.has(parent)) this.members.set(parent, groupBy(parent.children!, nameOf));
    const properties = this.members.get(parent)!.get(String(step))!;
    return properties.map(({ children }) => children![1]!);
  }
}

/** Parses each block of a page once, however many fields read it. */
export class JsonBlocks {
  private readonly parsed = new Map<string, BlockLookup<JsonNode>>();

  constructor(private readonly source: string) {}

  /**
   * Returns the block's root value, or each value that follows the text `after`. A blank block has no roots, and
   * invalid JSON is a failure.
   */
  rootsOf(element: Element, attribute?: string, after?: string): BlockLookup<JsonNode> {
    const key = JSON.stringify([element.start, element.end, attribute, after]);
    if (!this.parsed.has(key)) {
      const written = attribute ? attributeOf(element, attribute, this.source) : this.rawContentOf(element);
      const parts = after === undefined ? [written] : partsAfter(written, after);
      const isMarked = element.attribute('id') === '__NUXT_DATA__' || element.attribute('data-nuxt-data') !== undefined;
      const isPayloadElement = isMarked && attribute === undefined && after === undefined;
      this.parsed.set(key, mergeBlockLookups(parts.map((part) => parseBlock(part, isPayloadElement))));
    }
    return this.parsed.get(key)!;
  }

  private rawContentOf(element: Element): SourceText {
    const { first, last } = element;
    if (first?.kind !== 'text' || last?.kind !== 'text') return { text: rawTextOf(element), range: rangeOf(element) };
    const range = { start: first.start, end: last.end };
    // Use a script's source, not its parsed text: the source keeps CRLF, so offsets stay correct.
    return { text: first.literal ? this.source.slice(range.start, range.end) : rawTextOf(element), range };
  }
}

const bodyCache = new WeakMap<Document, JsonNode>();

/**
 * Returns the body's root value, if the input format's root is JSON. Throws a `Refusal` if the body is not valid JSON.
 */
export function rootJsonOf(document: Document): JsonNode | undefined {
  return formatOf(document).rootScope === 'json' ? jsonBodyOf(document) : undefined;
}

export function jsonBodyOf(document: Document): JsonNode {
  const { source } = document;
  const range = { start: 0, end: source.length };
  const known = bodyCache.get(document);
  if (known) return known;
  const text = source.replace(XSSI_GUARD, (guard) => ' '.repeat(guard.length));
  const lookup = parseBlock({ text, range });
  if (lookup.found[0]) return bodyCache.set(document, lookup.found[0]).get(document)!;
  const broken = lookup.failure?.blocks?.[0];
  const problem: JsonProblem = /^\s*</.test(source) ? { problem: 'markup' } : (broken?.problem ?? { problem: 'empty' });
  const place = { rule: 'input.format', range: broken?.range ?? range };
  throw new Refusal(finding('invalid-json', { ...problem, isBody: true }, place));
}

function partsAfter(written: SourceText, marker: string): SourceText[] {
  return valuesAfter(written.text, marker).map((span) => ({
    text: written.text.slice(span.start, span.end),
    range: rangeOfSpan(written, span),
  }));
}

/** `isMarkedAsPayload` is true if the element's attributes identify the block as Nuxt's payload. */
export function parseBlock({ text: raw, range }: SourceText, isMarkedAsPayload = false): BlockLookup<JsonNode> {
  const json = toStrictJson(raw);
  const { text } = json;
  if (!text.trim()) return { found: [] };
  const block = new JsonBlock(json, range, raw.length === range.end - range.start);
  const broken = (problem: JsonProblem, at = range): BlockLookup<JsonNode> => ({
    found: [],
    failure: { ...fieldProblem('invalid-json', problem, at), blocks: [{ text, range: at, problem }] },
  });
  const errors: ParseError[] = [];
  try {
    const syntax = jsoncParser().parseTree(text, errors, { disallowComments: true })!;
    if (errors[0]) return broken(syntaxProblem(text, errors[0]), block.rangeOf(errors[0]));
    const root = { value: JSON.parse(text) as JsonValue, syntax };
    block.isNuxtPayload = (isMarkedAsPayload && Array.isArray(root.value)) || isNuxtPayload(root.value);
    return { found: [{ ...(block.isNuxtPayload ? decodeNuxtPayload(root) : root), block }] };
  } catch (error) {
    if (error instanceof RangeError) return broken({ problem: 'too-deep' });
    if (block.isNuxtPayload) return broken({ problem: 'payload', reason: messageOf(error) });
    throw error;
  }
}

function syntaxProblem(text: string, { error, offset }: ParseError): JsonProblem {
  const reason = jsoncParser()
    .printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { problem: 'syntax', reason, rest: text.slice(offset, offset + 41) };
}

export interface JsonResult extends JsonNode {
  origin: Content['origin'];
  /** The currency that JSON-LD states beside the value, or in an enclosing node. */
  currency?: string;
}

/** Returns the results of the path from each start node. */
export function followPath({ value: path, rule }: Rule, starts: readonly JsonResult[]): Lookup<JsonResult>[] {
  const run = ({ value }: JsonResult): JsonMatch[] | undefined => queryJson(path, value);
  const step = { rule, kind: 'jsonpath' } as const;
  let spent = 0;
  return mapWithinTimeLimit(step, starts, ({ syntax }) => 10 + syntax.length / 20, run).map((results, index) => {
    const start = starts[index]!;
    const { block, syntax } = start;
    if (!results)
      return {
        found: [],
        failure: fieldProblem('invalid-json', { problem: 'too-deep-to-search' }, block.rangeOf(syntax)),
      };
    for (const { value } of block.isNuxtPayload ? results : []) {
      spent += costOf(value);
      if (spent > Math.max(MIN_RESULT_BUDGET, block.text.length)) throw referenceLoopRefusal(rule);
    }
    return mergeLookups(results.map((result) => resultAt(start, result)));
  });
}

/** Estimates the work of reading a result. Each item of an array counts. */
function costOf(value: JsonValue): number {
  const items = Array.isArray(value) ? value : [value];
  return items.reduce<number>(
    (cost, item) => cost + 1 + (typeof item === 'string' ? item.length / CHARACTERS_PER_RESULT : 0),
    0,
  );
}

export function referenceLoopRefusal(rule: string): Refusal {
  return new Refusal(finding('reference-loop', { rule }, { rule }));
}

/** Returns an object's member. The member must exist. */
export function childAt(parent: JsonResult, name: string): Lookup<JsonResult> {
  return resultAt(parent, { value: (parent.value as Record<string, JsonValue>)[name]!, location: [name] });
}

function resultAt(start: JsonResult, { value, location }: JsonMatch): Lookup<JsonResult> {
  const { block } = start;
  let { syntax } = start;
  for (const step of location) {
    const values = block.childrenAt(syntax, step);
    syntax = values.at(-1)!;
    const written = values.length > 1 ? block.textOf(syntax) : '';
    const other = written && values.find((each) => block.textOf(each) !== written);
    if (!other) continue;
    const data = { repeatedName: String(step), first: block.textOf(other), last: written };
    return { found: [], failure: fieldProblem('ambiguous-field', data, block.rangeOf(syntax)) };
  }
  return { found: [{ ...start, value, syntax }] };
}

/**
 * Converts a result to text. Each item of an array is a separate match, because JSON-LD uses the same name for one
 * value or several.
 */
export function contentsOf({ value, syntax, block, origin }: JsonResult): Lookup<Content> {
  const items: JsonValue[] = Array.isArray(value) ? value : [value];
  return mergeLookups(
    items.map((item, index): Lookup<Content> => {
      const place = Array.isArray(value) ? syntax.children![index]! : syntax;
      const range = block.rangeOf(place);
      if (item === null) return { found: [] };
      // Keep the number as written: the version 1.10 is not 1.1, and a long id would be rounded.
      if (typeof item === 'number') return { found: [{ text: block.textOf(place), range, origin, number: item }] };
      if (typeof item !== 'object') return { found: [{ text: normalizeLines(String(item)), range, origin }] };
      return {
        found: [],
        failure: fieldProblem('wrong-type', { node: quote(block.textOf(place)), key: 'json' }, range),
      };
    }),
  );
}
