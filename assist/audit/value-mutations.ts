// Damage to records and values.
import type { Edit } from '../../core/contract/contract-error';
import { removeValue } from '../../core/contract/edit';
import { allFields, readsJson, selectorsOf, topLists, type ValuePlan } from '../../core/contract/plan';
import { ancestorsOf, childrenOf, descendantsOf, type Element, parentOf, rangeOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { quote } from '../../core/wording';
import { setting } from '../edits/trial';
import { pageIndexOf } from '../infer/page-index';
import { usesPosition } from '../infer/selector';
import { mainListIn } from '../infer/similar';
import { rangesOf } from '../pages';
import { innermost } from '../propose/pick';
import type { Mutation, Original } from './mutant';
import { requiring } from './remedies';

const MIN_RECORDS = 3;

export function recordLosses({ page, analysis, config }: Original): Mutation[] {
  const losing = (ranges: Range[], what: string): { left: number; description: string; edits: Edit[] } => {
    const left = Math.ceil(ranges.length / 4);
    const edits = ranges.slice(left).map((range) => ({ range, text: '' }));
    return { left, description: `Only ${left} of ${ranges.length} ${what} ${left === 1 ? 'is' : 'are'} left`, edits };
  };
  const lists = topLists(config.fields);
  if (lists.length === 0) {
    const records = mainListIn(pageIndexOf(page, config, analysis.result.meta.checkedAt), page.roots[0]!, MIN_RECORDS);
    if (records.length === 0) return [];
    const { description, edits } = losing(records.map(rangeOf), `<${records[0]!.name}> elements`);
    return [{ kind: 'lose-records', description, edits, isPlausible: true }];
  }
  return lists.flatMap(({ name, rule, path, source }): Mutation[] => {
    const ranges = rangesOf(analysis, rule);
    if (ranges.length < MIN_RECORDS) return [];
    const { left, description, edits } = losing(ranges, `records of ${quote(name)}`);
    // The commas between JSON records go with them.
    const inJson = [{ range: { start: ranges[left - 1]!.end, end: ranges.at(-1)!.end }, text: '' }];
    const remedies = [{ title: `Set min: ${left + 1} on ${rule}`, changes: [setting([...path, 'min'], left + 1)] }];
    const isPlausible = 1 - left / ranges.length > config.drift.maxRecordLoss;
    return [{ kind: 'lose-records', description, edits: readsJson(source) ? inJson : edits, isPlausible, remedies }];
  });
}

/** Each value field, with where its first value is. */
function firstValues({ page, analysis, config }: Original): { field: ValuePlan; range: Range; element: Element }[] {
  return allFields(config.fields).flatMap((field) => {
    // A template's parts are values of their own.
    if (field.kind !== 'value' || field.source.kind === 'template') return [];
    const [range] = rangesOf(analysis, field.rule);
    const element = range && innermost(page.document.elements, range);
    return element ? { field, range, element } : [];
  });
}

export function decoys(original: Original): Mutation[] {
  const { source } = original.page.document;
  return firstValues(original).flatMap(({ field, range, element }): Mutation[] => {
    const { name, rule, path } = field;
    // One more of `many` is just one more, and a field without `select` has no element of its own to copy.
    if (field.many || selectorsOf(field).length === 0) return [];
    const whole = rangeOf(element);
    const value = source.slice(range.start, range.end);
    // The last digit outside tags, or else the first letter.
    const masked = value.replace(/<[^>]*>|&#?\w+;|\\u?\w/g, (markup) => ' '.repeat(markup.length));
    const digit = masked.search(/\d\D*$/);
    const at = range.start + (digit >= 0 ? digit : masked.search(/\p{L}/u));
    if (at < range.start) return [];
    const other = digit >= 0 ? (source[at] === '1' ? '2' : '1') : `X${source[at]}`;
    const text = source.slice(whole.start, at) + other + source.slice(at + 1, whole.end);
    const remedy = {
      title: `Remove "pick" from ${rule}`,
      changes: [(yaml: string) => removeValue(yaml, [...path, 'pick'])],
    };
    const edits = [{ range: { start: whole.start, end: whole.start }, text }];
    const description = `A decoy stands before the value of ${quote(name)}`;
    return [{ kind: 'decoy', description, edits, changesText: true, remedies: [remedy] }];
  });
}

/** Swaps a value's column, header and all, with the next. Outside a table, siblings that are told apart by position. */
export function columnSwaps(original: Original): Mutation[] {
  const { page } = original;
  const { source } = page.document;
  const swaps = firstValues(original).flatMap(({ field, element }): Mutation[] => {
    const lineage = [element, ...ancestorsOf(element)];
    const cell = lineage.find(({ name }) => name === 'td' || name === 'th');
    const goesByPosition = selectorsOf(field).some(({ value }) => usesPosition(value));
    const isColumn = cell && (field.parent !== undefined || goesByPosition);
    if (!isColumn && !goesByPosition) return [];
    const own = isColumn ? cell : element;
    const row = parentOf(own);
    const table = isColumn ? lineage.find(({ name }) => name === 'table') : undefined;
    const siblings = row ? childrenOf(row) : [];
    const index = Math.min(siblings.indexOf(own), siblings.length - 2);
    if (!row || index < 0) return [];
    const isRow = (other: Element): boolean =>
      table ? other.name === 'tr' : other.name === row.name && other.attribute('class') === row.attribute('class');
    const rows = descendantsOf(table ?? (field.parent ? page.document : (row.parent ?? row))).filter(isRow);
    const pairs = rows
      .map(childrenOf)
      .filter(({ length }) => length === siblings.length)
      .map((cells) => cells.slice(index, index + 2));
    const edits = pairs.flatMap((pair) =>
      pair.map((one, at) => {
        const { start, end } = rangeOf(pair[1 - at]!);
        return { range: rangeOf(one), text: source.slice(start, end) };
      }),
    );
    const [left, right] = pairs[0]!.map((one) => page.lineOf(one)) as [string, string];
    const description = `${table ? 'The columns ' : ''}${quote(left, 30)} and ${quote(right, 30)} swap places`;
    const remedies =
      table && pairs[0]![0]!.parent !== row && left && right ? [requiring({ text: `${left} ${right}` })] : [];
    return [{ kind: 'swap-columns', description, edits, changesText: true, remedies }];
  });
  return [...new Map(swaps.map((swap) => [swap.description, swap])).values()];
}
