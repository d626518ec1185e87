import type { Hover, HoverParams } from 'vscode-languageserver';
import type { Trace } from '../../core/fields/trace';
import type { Range } from '../../core/range';
import { hoverOf, literal, rangeIn } from '../lsp';
import type { Workspace } from '../workspace/workspace';

interface Feed {
  range: Range;
  says: string;
}

/** Says which fields the element under the pointer feeds. */
export function pageHover(workspace: Workspace, { textDocument, position }: HoverParams): Hover | null {
  const feeds = workspace.checks.all(textDocument.uri).flatMap(({ analysis, text, contract }) =>
    feedsAt(analysis.trace ?? [], text.offsetAt(position)).map(({ range, says }) => ({
      range: rangeIn(text, range),
      says: `${literal(contract!.link.name)}: ${says}`,
    })),
  );
  return feeds[0]
    ? hoverOf(
        feeds.slice(0, 10).map(({ says }) => says),
        feeds[0].range,
      )
    : null;
}

function feedsAt(traces: readonly Trace[], offset: number): Feed[] {
  const holds = ({ range }: { range: Range }): boolean => range.start <= offset && offset < range.end;
  return traces.flatMap((trace) => {
    if (trace.kind === 'value') {
      if (trace.parts) return feedsAt(trace.parts, offset);
      return trace.items.filter(holds).map(({ range, value }) => ({
        range,
        says: `feeds ${literal(trace.path)}${value === null ? ', but cannot be read' : ` with ${literal(JSON.stringify(value))}`}`,
      }));
    }
    return trace.records.flatMap((record, index) => {
      // A cell that spans rows lies outside most of the records that it feeds.
      const inner = feedsAt(record.fields, offset);
      if (inner.length > 0 || trace.kind === 'group' || !holds(record)) return inner;
      return { range: record.range, says: `the record ${literal(`${trace.path}[${index}]`)}` };
    });
  });
}
