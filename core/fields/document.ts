// Reads a field from an embedded document: the HTML or JSON of `parse`, or the result of `compute` under `fields`.
import { computationsOf } from '../contract/field-expressions';
import { allFields, type Definition, definitionsOf, type FieldPlan } from '../contract/plan';
import { Refusal } from '../errors';
import { assemble } from '../parse/assemble/assemble';
import { parse } from '../parse/parse';
import { childrenOf } from '../parse/tree';
import type { Range } from '../range';
import { htmlElementOf, PageText } from '../text/page-text';
import { parsesWithScripting } from '../text/rules';
import { mapWithinTimeLimit } from '../time-limit';
import { jsonPreview } from './compute';
import type { SourceText } from './content';
import { embeddedRangeMapper, narrowToText } from './embedded-ranges';
import { Extraction } from './extraction';
import { parseBlock } from './json';
import { statedEmptiness } from './list';
import { type FieldProblem, fieldProblem } from './lookup';
import { elementScope, type ReadField, type Scope } from './scope';
import { innerTraces, type Trace, type ValueTrace } from './trace';
import { absentTrace } from './value';

/** Outside a table, the parser would drop these tags. */
const STARTS_WITH_TABLE_PART = /^(?:\s|<!--[^]*?-->)*<(?:t[rdh]|tbody|thead|tfoot)[\s>]/i;

/** A longer text does not share a timer, so that each of its steps gets the full time limit. */
const MAX_SHARED_TIMER_LENGTH = 20_000;
/** These two estimates are in the work units of `mapWithinTimeLimit`. */
const WORK_PER_FIELD = 100;
const WORK_PER_CHARACTER = 0.1;

/** The embedded HTML that was found in the scope at `index`. */
interface Snippet {
  index: number;
  written: SourceText;
  scope: Scope;
}

/** Returns the field's trace in each scope. */
export function readEmbeddedDocuments(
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
  const fork = extraction.fork();
  const texts = read(
    fork,
    {
      ...textPlan,
      isOptional,
      message: field.message ?? last.message,
      fallback: fallback === undefined ? undefined : null,
    },
    scopes,
  ) as ValueTrace[];
  // A response without records often omits the embedded text too.
  const isConfirmedEmpty =
    last.kind === 'list' &&
    texts[0]?.state === 'missing' &&
    !texts[0].computed &&
    statedEmptiness(extraction, last, read).isConfirmedEmpty;
  if (isConfirmedEmpty) return scopes.map((scope) => ({ ...absentTrace(field, scope), state: 'empty' }) as Trace);
  extraction.adopt(fork, new Set());

  const snippets: Snippet[] = [];
  const jsonScopes = new Map(definitions.map((definition) => [definition, new Map<number, Scope>()]));
  const traces = texts.map(({ state, isFound, items: [item], message, problem, range }, index): Trace => {
    const scope = scopes[index]!;
    const blank = absentTrace(field, scope);
    if (state === 'absent') return blank.kind === 'value' ? { ...blank, fallback } : blank;
    if (state !== 'ok') return { ...blank, state, isFound, message, problem, range };
    const written = { text: item!.value as string, range: item!.range };
    if (format === 'html') {
      snippets.push({ index, written, scope });
      return blank;
    }
    const failed = (reason: FieldProblem): Trace => ({
      ...blank,
      state: 'failed',
      isFound: true,
      ...extraction.fail(last, blank.path, reason),
    });
    const {
      found: [root],
      failure: broken,
    } = parseBlock(texts[index]!.computed ? written : narrowToText(written, extraction.page.document.source));
    if (!root) return failed(broken ?? fieldProblem('invalid-json', { problem: 'empty' }, written.range));
    const kind = Array.isArray(root.value) ? 'list' : root.value && typeof root.value === 'object' ? 'group' : 'value';
    const definition = isWhole ? definitions.find((each) => each.kind === kind) : last;
    if (!definition) {
      const expected = definitions.length > 1 ? 'either' : last.kind;
      return failed(fieldProblem('wrong-shape', { expected, found: jsonPreview(root.value) }, written.range));
    }
    const json = { ...root, origin: 'data' as const };
    jsonScopes
      .get(definition)!
      .set(index, { path: scope.path, range: written.range, anchor: written.range, own: [], json });
    return blank;
  });
  readSnippets(extraction, last, snippets, read).forEach(
    (trace, position) => (traces[snippets[position]!.index] = trace),
  );
  for (const [definition, byIndex] of jsonScopes) {
    const indexes = [...byIndex.keys()];
    if (indexes.length > 0)
      read(extraction, definition, [...byIndex.values()]).forEach(
        (trace, position) => (traces[indexes[position]!] = trace),
      );
  }
  return traces.map((trace, index) =>
    texts[index]!.computed ? { ...trace, computed: texts[index]!.computed } : trace,
  );
}

/**
 * Reads the field in each snippet. Short snippets share timers, because starting a timer for each step in each snippet
 * would cost many times more than the steps.
 */
function readSnippets(
  extraction: Extraction,
  field: Definition,
  snippets: readonly Snippet[],
  read: ReadField,
): Trace[] {
  const readInFork = ({ written, scope }: Snippet): { fork: Extraction; trace: Trace } => {
    const fork = extraction.fork();
    return { fork, trace: readInHtml(fork, field, written, scope, read) };
  };
  const fields = allFields([field]);
  // An expression starts a sandbox for each text, which would use up the shared time.
  const canShareTimer = fields.every((each) => computationsOf(each).length === 0);
  // The first snippet is read outside the shared timer, because it triggers lazy loading, which must not be
  // interrupted.
  const shortSnippets = snippets
    .slice(1)
    .filter(({ written }) => canShareTimer && written.text.length <= MAX_SHARED_TIMER_LENGTH);
  const workOf = ({ written }: Snippet): number =>
    fields.length * (WORK_PER_FIELD + written.text.length * WORK_PER_CHARACTER);
  const readings = new Map(snippets.slice(0, 1).map((first) => [first, readInFork(first)]));
  mapWithinTimeLimit({ rule: field.rule, kind: 'selector' }, shortSnippets, workOf, readInFork).forEach(
    (reading, position) => readings.set(shortSnippets[position]!, reading),
  );
  return snippets.map((snippet) => {
    const { fork, trace } = readings.get(snippet) ?? readInFork(snippet);
    extraction.adopt(fork, new Set());
    return trace;
  });
}

function readInHtml(
  extraction: Extraction,
  field: Definition,
  written: SourceText,
  { path }: Scope,
  read: ReadField,
): Trace {
  const { config, pageContext, page: outer, pageRanges } = extraction;
  const prefix = STARTS_WITH_TABLE_PART.test(written.text) ? '<table>' : '';
  const toOuterRange = embeddedRangeMapper(written, outer.document.source);
  const toPageRange = (range: Range): Range =>
    pageRanges.has(range)
      ? range
      : toOuterRange({ start: range.start - prefix.length, end: range.end - prefix.length });
  try {
    const document = parse(prefix + written.text, {
      parser: config.parser,
      scripting: parsesWithScripting(config.text),
    });
    assemble(document);
    const page = new PageText(document, { ...config.text, root: undefined }, outer.baseUrl());
    const inner = new Extraction(page, config, pageContext, extraction);
    const html = htmlElementOf(document);
    const scope = { ...elementScope(html, path), own: childrenOf(html).slice(-1) };
    const trace = read(inner, field, [scope])[0]!;
    extraction.adoptEmbedded(inner, toPageRange);
    mapTraceRanges(trace, toPageRange);
    return trace;
  } catch (error) {
    if (!(error instanceof Refusal) || !error.finding.range) throw error;
    throw new Refusal(error.status, { ...error.finding, range: toPageRange(error.finding.range) });
  }
}

/** Maps the ranges of a trace and its inner traces from the embedded document to the enclosing document. */
function mapTraceRanges(trace: Trace, toPageRange: (range: Range) => Range): void {
  for (const holder of [trace, ...(trace.kind === 'value' ? trace.items : trace.records)])
    holder.range &&= toPageRange(holder.range);
  for (const each of innerTraces(trace)) mapTraceRanges(each, toPageRange);
}
