// The list of the contract that a place in the page already belongs to.
import { allFields, type FieldPlan, type ListPlan, listsAmong, readsJson } from '../../core/contract/plan';
import { innerTraces, type RecordsTrace, type RecordTrace, type Trace } from '../../core/fields/trace';
import { type Document, type Element, firstChildOf, nodeAfter, rangeOf } from '../../core/parse/tree';
import { holds } from '../../core/range';
import type { Context } from '../edits/trial';
import type { Item } from '../infer/similar';

export interface EnclosingList {
  plan: ListPlan;
  list: RecordsTrace;
  record: RecordTrace;
}

/** The innermost list with a record that holds the element. */
export function enclosingList({ contract, page }: Context, element: Element): EnclosingList | undefined {
  const range = rangeOf(element);
  const search = (fields: FieldPlan[], traces: readonly Trace[]): EnclosingList | undefined => {
    for (const list of traces) {
      const inGroup = list.kind === 'group' && search(fields, innerTraces(list));
      if (inGroup) return inGroup;
      const plan = listsAmong(allFields(fields)).find(({ rule }) => rule === list.rule);
      if (list.kind !== 'list' || !plan || readsJson(plan.source)) continue;
      const record = list.records.findLast((each) => holds(each.range, range));
      if (record) return search(plan.fields, record.fields) ?? { plan, list, record };
    }
    return undefined;
  };
  return search(contract.config.fields, page.analysis.trace ?? []);
}

/** The top elements of each record. */
export function itemsOfRecords(document: Document, records: readonly RecordTrace[]): Item[] {
  return records.map(({ range }) => {
    const item: Item = [];
    let node = document.first;
    while (node) {
      const own = rangeOf(node);
      const isInside = holds(range, own) && node.kind === 'element' && !node.isImplied;
      if (isInside) item.push(node as Element);
      const overlaps = own.start < range.end && range.start < own.end;
      node = (overlaps && !isInside ? firstChildOf(node) : null) ?? nodeAfter(node, document);
    }
    return item;
  });
}
