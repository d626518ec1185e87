// Which elements the rule at the cursor can reach. Read from the YAML, as a contract is rarely valid while it is typed.
import { sectionsOf } from '../../assist/infer/similar';
import { type Entry, stringOf } from '../../core/contract/entries';
import { cellsUnder, columnsNamed, isTable, tableModelOf } from '../../core/fields/table-model';
import { descendantsOf, type Element, outermost } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';

/** The keys that narrow where a field looks, in the order in which they apply. */
const NARROWING_KEYS = ['column', 'preceding', 'within', 'each', 'sections', 'table', 'select'];

/** For a selector, the elements that it is tried on. For `attr`, those that it reads. */
export function reachOf(entry: Entry, page: PageText): readonly Element[] {
  const key = entry.path.findLast((step) => typeof step === 'string')!;
  const { elements } = page.document;
  if (entry.path[0] !== 'fields') return elements;
  let matches: readonly Element[] | undefined;
  const inside = (): readonly Element[] =>
    matches ? outermost(matches, page.document).flatMap((outer) => [outer, ...descendantsOf(outer)]) : elements;
  const fields = fieldsAround(entry);
  for (const field of fields) {
    for (const name of NARROWING_KEYS) {
      const isOwn = field === fields.at(-1);
      if (isOwn && name === 'preceding' && key === name) return elements;
      if (isOwn && name === key) break;
      const texts = textsUnder(field, name);
      if (!texts[0]) continue;
      const found =
        name === 'column'
          ? cellsNamed(page, matches ?? [], texts)
          : matchesAmong(page, name === 'preceding' ? elements : inside(), texts);
      matches = name === 'sections' ? sectionsOf(found).flat() : found;
    }
  }
  return key === 'attr' && matches ? matches : inside();
}

/** From the top down. The last is the entry's own field, or the entry itself if it is a short form. */
function fieldsAround(entry: Entry): Entry[] {
  const lineage: Entry[] = [];
  for (let outer: Entry | undefined = entry; outer; outer = outer.parent) lineage.unshift(outer);
  const isField = (at: number): boolean => at % 2 === 1 && /^(?:fields|parts|either)$/.test(String(entry.path[at - 1]));
  return lineage.filter((_, at) => isField(at));
}

function textsUnder(field: Entry, key: string): string[] {
  const child = field.children.find(({ path }) => path.at(-1) === key);
  return child ? [child, ...child.children].flatMap((each) => stringOf(each) ?? []) : [];
}

function matchesAmong({ document }: PageText, among: readonly Element[], selectors: string[]): Element[] {
  const selector = selectors.join(', ');
  return selectorProblem(selector) ? [] : selectAll(document, selector, 'fields', { among });
}

function cellsNamed(page: PageText, tables: readonly Element[], headers: string[]): Element[] {
  return tables.filter(isTable).flatMap((element) => {
    const table = tableModelOf(page, element);
    const columns = table ? headers.flatMap((header) => columnsNamed(table, header)) : [];
    return table?.rows.flatMap((row) => cellsUnder(row, columns)) ?? [];
  });
}
