import type { Hover, HoverParams } from 'vscode-languageserver';
import { innerTraces, resultOf, type Trace } from '../../core/fields/trace';
import type { Range } from '../../core/range';
import { allTraces } from '../../assist/pages';
import { hoverOf, codeSpan, rangeIn } from '../lsp';
import type { Workspace } from '../workspace/workspace';

const MAX_SOURCES = 10;

interface FieldSource {
  range: Range;
  description: string;
}

/** Shows which fields read the element under the pointer. */
export function pageHover(workspace: Workspace, { textDocument, position }: HoverParams): Hover | null {
  const sources = workspace.pages
    .withEachContract(textDocument.uri)
    .flatMap(({ analysis: { trace = [] }, text, contract }) =>
      [sourcesAt, computedFieldsAt]
        .flatMap((find) => find(trace, text.offsetAt(position)))
        .map(({ range, description }) => ({
          range: rangeIn(text, range),
          description: `${codeSpan(contract!.link.name)}: ${description}`,
        })),
    );
  return sources[0]
    ? hoverOf(
        sources.slice(0, MAX_SOURCES).map(({ description }) => description),
        sources[0].range,
      )
    : null;
}

/** Returns the computed fields that depend on the text at `offset`, directly or through other fields. */
function computedFieldsAt(traces: readonly Trace[], offset: number): FieldSource[] {
  const ranges = new Map<Trace, Range | undefined>();
  // Cache the result for each trace, because every record may read the same long list.
  const rangeAmong = (input: Trace): Range | undefined => {
    if (!ranges.has(input)) {
      const inner = input.computed?.inputs.flatMap(({ trace }) => trace ?? []) ?? innerTraces(input);
      const own = input.kind === 'value' && !input.parts ? input.items.map(({ range }) => range) : [];
      const isHere = (range?: Range): boolean => range !== undefined && range.start <= offset && offset < range.end;
      ranges.set(input, [...own, ...inner.map(rangeAmong)].find(isHere));
    }
    return ranges.get(input);
  };
  return allTraces(traces).flatMap((trace) => {
    const range = trace.computed && rangeAmong(trace);
    if (!range) return [];
    const outcome = trace.message === undefined ? `is ${codeSpan(JSON.stringify(resultOf(trace)))}` : 'fails';
    return { range, description: `goes into ${codeSpan(trace.path)}, which ${outcome}` };
  });
}

function sourcesAt(traces: readonly Trace[], offset: number): FieldSource[] {
  const containsOffset = ({ range }: { range: Range }): boolean => range.start <= offset && offset < range.end;
  return traces.flatMap((trace) => {
    if (trace.kind === 'value') {
      if (trace.parts) return sourcesAt(innerTraces(trace), offset);
      return trace.items.filter(containsOffset).map(({ range, value }) => ({
        range,
        description: `feeds ${codeSpan(trace.path)}${value === null ? ', but cannot be read' : ` with ${codeSpan(JSON.stringify(value))}`}`,
      }));
    }
    if (trace.computed) return sourcesAt(trace.computed.parts, offset);
    return trace.records.flatMap((record, index) => {
      // Search the fields even if the record does not contain the offset, because a cell with `rowspan` is outside most
      // of its records.
      const inner = sourcesAt(record.fields, offset);
      if (inner.length > 0 || trace.kind === 'group' || !containsOffset(record)) return inner;
      return { range: record.range, description: `the record ${codeSpan(`${trace.path}[${index}]`)}` };
    });
  });
}
