// Detects records that are nested in each other. Nesting is harmless unless the outer record reads a value from the
// inner record.
import type { Rule } from '../../contract/plan';
import type { Element } from '../../parse/tree';
import { countWhile, type Range } from '../../range';
import type { Extraction } from '../extraction';
import { type FieldProblem, fieldProblem } from '../lookup';
import type { Scope } from '../scope';
import { innerTraces, type RecordTrace, type Trace } from '../trace';

/** `all` are the records before `where`, `kept` are the records after it, and `traces` are the traces of `kept`. */
export function nestedRecordDoubt(
  { order }: Extraction,
  selector: Rule,
  all: readonly Scope[],
  kept: readonly Scope[],
  traces: readonly RecordTrace[],
): FieldProblem | undefined {
  // Maps the element of each outer record to the records directly inside that element.
  const inner = new Map<Element, Scope[]>();
  const open: Scope[] = [];
  for (const record of all) {
    while (open[0] && !order().contains(open.at(-1)!.own[0]!, record.own[0])) open.pop();
    const outer = open.at(-1)?.own[0];
    if (outer) (inner.get(outer) ?? inner.set(outer, []).get(outer)!).push(record);
    open.push(record);
  }
  if (inner.size === 0) return undefined;
  for (const [index, { own }] of kept.entries()) {
    const records = inner.get(own[0]!)?.toSorted((a, b) => a.range.start - b.range.start);
    if (!records) continue;
    for (const { path, range } of traces[index]!.fields.flatMap(valuesIn)) {
      const source = records[countWhile(records, (record) => record.range.end <= range.start)];
      if (source && source.range.start < range.end)
        return fieldProblem('nested-record', { value: path }, source.anchor, selector.rule);
    }
  }
  return undefined;
}

function valuesIn(trace: Trace): { path: string; range: Range }[] {
  if (trace.kind !== 'value' || trace.parts) return innerTraces(trace).flatMap(valuesIn);
  return trace.items.map(({ range }) => ({ path: trace.path, range }));
}
