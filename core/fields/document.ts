// Reading a field inside a text: the HTML or JSON of `parse`, or the result of `compute` under `fields`.
import { type Definition, definitionsOf, type FieldPlan } from '../contract/plan';
import { Refusal } from '../errors';
import { assemble } from '../parse/assemble/assemble';
import { parse } from '../parse/parse';
import { childrenOf } from '../parse/tree';
import type { Range } from '../range';
import { htmlElementOf, PageText } from '../text/page-text';
import { parsesWithScripting } from '../text/rules';
import { shownJson } from './compute';
import type { PlacedText } from './content';
import { embeddedPlacer, narrowed } from './embedded-ranges';
import { Extraction } from './extraction';
import { parseBlock } from './json';
import { statedEmptiness } from './list';
import { type Failure, failure } from './lookup';
import { elementScope, type ReadField, type Scope } from './scope';
import { innerTraces, type Trace, type ValueTrace } from './trace';
import { blankTrace } from './value';

/** Outside a table, the parser would drop these tags. */
const TABLE_PART = /^(?:\s|<!--[^]*?-->)*<(?:t[rdh]|tbody|thead|tfoot)[\s>]/i;

/** The field's trace in each scope. */
export function readDocuments(
  extraction: Extraction,
  field: FieldPlan,
  scopes: readonly Scope[],
  read: ReadField,
): Trace[] {
  const { format, text: textPlan, isWhole } = definitionsOf(field)[0]!.document!;
  const definitions = definitionsOf(field).map((each): Definition => ({
    ...each,
    document: undefined,
    waitsFor: undefined,
  }));
  const last = definitions.at(-1)!;
  const { isOptional, fallback } = field;
  const trial = extraction.trial();
  const texts = read(
    trial,
    {
      ...textPlan,
      isOptional,
      message: field.message ?? last.message,
      fallback: fallback === undefined ? undefined : null,
    },
    scopes,
  ) as ValueTrace[];
  // An answer without records often has no text for them either.
  const isSaidEmpty =
    last.kind === 'list' &&
    texts[0]?.state === 'missing' &&
    !texts[0].computed &&
    statedEmptiness(extraction, last, read).isSaidEmpty;
  if (isSaidEmpty) return scopes.map((scope) => ({ ...blankTrace(field, scope), state: 'empty' }) as Trace);
  extraction.adopt(trial, new Set());

  const jsonScopes = new Map(definitions.map((definition) => [definition, new Map<number, Scope>()]));
  const traces = texts.map(({ state, isFound, items: [item], message, problem, range }, index): Trace => {
    const scope = scopes[index]!;
    const blank = blankTrace(field, scope);
    if (state === 'absent') return blank.kind === 'value' ? { ...blank, fallback } : blank;
    if (state !== 'ok') return { ...blank, state, isFound, message, problem, range };
    const written = { text: item!.value as string, range: item!.range };
    if (format === 'html') return readInHtml(extraction, last, written, scope, read);
    const failed = (reason: Failure): Trace => ({
      ...blank,
      state: 'failed',
      isFound: true,
      ...extraction.fail(last, blank.path, reason),
    });
    const {
      found: [root],
      failure: broken,
    } = parseBlock(texts[index]!.computed ? written : narrowed(written, extraction.page.document.source));
    if (!root) return failed(broken ?? failure('invalid-json', { problem: 'empty' }, written.range));
    const kind = Array.isArray(root.value) ? 'list' : root.value && typeof root.value === 'object' ? 'group' : 'value';
    const definition = isWhole ? definitions.find((each) => each.kind === kind) : last;
    if (!definition) {
      const expected = definitions.length > 1 ? 'either' : last.kind;
      return failed(failure('wrong-shape', { expected, found: shownJson(root.value) }, written.range));
    }
    const json = { ...root, origin: 'data' as const };
    jsonScopes
      .get(definition)!
      .set(index, { path: scope.path, range: written.range, anchor: written.range, own: [], json });
    return blank;
  });
  for (const [definition, byIndex] of jsonScopes) {
    const indexes = [...byIndex.keys()];
    if (indexes.length > 0)
      read(extraction, definition, [...byIndex.values()]).forEach((trace, place) => (traces[indexes[place]!] = trace));
  }
  return traces.map((trace, index) =>
    texts[index]!.computed ? { ...trace, computed: texts[index]!.computed } : trace,
  );
}

function readInHtml(
  extraction: Extraction,
  field: Definition,
  written: PlacedText,
  { path }: Scope,
  read: ReadField,
): Trace {
  const { config, circumstances, page: outer, ofPage } = extraction;
  const prefix = TABLE_PART.test(written.text) ? '<table>' : '';
  const inOuter = embeddedPlacer(written, outer.document.source);
  const place = (range: Range): Range =>
    ofPage.has(range) ? range : inOuter({ start: range.start - prefix.length, end: range.end - prefix.length });
  try {
    const document = parse(prefix + written.text, {
      parser: config.parser,
      scripting: parsesWithScripting(config.text),
    });
    assemble(document);
    const page = new PageText(document, { ...config.text, root: undefined }, outer.baseUrl());
    const inner = new Extraction(page, config, circumstances, extraction);
    const html = htmlElementOf(document);
    const scope = { ...elementScope(html, path), own: childrenOf(html).slice(-1) };
    const trace = read(inner, field, [scope])[0]!;
    extraction.adoptFrom(inner, place);
    moveRanges(trace, place);
    return trace;
  } catch (error) {
    if (!(error instanceof Refusal) || !error.finding.range) throw error;
    throw new Refusal(error.status, { ...error.finding, range: place(error.finding.range) });
  }
}

/** Gives a trace, and all that it holds, the ranges of the text around its document. */
function moveRanges(trace: Trace, place: (range: Range) => Range): void {
  for (const holder of [trace, ...(trace.kind === 'value' ? trace.items : trace.records)])
    holder.range &&= place(holder.range);
  for (const each of innerTraces(trace)) moveRanges(each, place);
}
