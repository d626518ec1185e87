import type { Hover, HoverParams } from 'vscode-languageserver';
import type { Trace } from '../../core/fields/trace';
import type { Range } from '../../core/range';
import { hoverOf, literal, rangeIn } from '../lsp';
import type { Workspace } from '../workspace/workspace';

interface FieldSource {
  range: Range;
  description: string;
}

/** Says which fields the element under the pointer feeds. */
export function pageHover(workspace: Workspace, { textDocument, position }: HoverParams): Hover | null {
  const sources = workspace.pages.all(textDocument.uri).flatMap(({ analysis, text, contract }) =>
    sourcesAt(analysis.trace ?? [], text.offsetAt(position)).map(({ range, description }) => ({
      range: rangeIn(text, range),
      description: `${literal(contract!.link.name)}: ${description}`,
    })),
  );
  return sources[0]
    ? hoverOf(
        sources.slice(0, 10).map(({ description }) => description),
        sources[0].range,
      )
    : null;
}

function sourcesAt(traces: readonly Trace[], offset: number): FieldSource[] {
  const holds = ({ range }: { range: Range }): boolean => range.start <= offset && offset < range.end;
  return traces.flatMap((trace) => {
    if (trace.kind === 'value') {
      if (trace.parts) return sourcesAt(trace.parts, offset);
      return trace.items.filter(holds).map(({ range, value }) => ({
        range,
        description: `feeds ${literal(trace.path)}${value === null ? ', but cannot be read' : ` with ${literal(JSON.stringify(value))}`}`,
      }));
    }
    return trace.records.flatMap((record, index) => {
      // A cell that spans rows lies outside most of the records that it feeds.
      const inner = sourcesAt(record.fields, offset);
      if (inner.length > 0 || trace.kind === 'group' || !holds(record)) return inner;
      return { range: record.range, description: `the record ${literal(`${trace.path}[${index}]`)}` };
    });
  });
}
