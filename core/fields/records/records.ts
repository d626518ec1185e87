// Finding a list's records, of whichever kind.
import { type FieldNode, listKindOf } from '../../contract/field-tree';
import { entriesOf } from '../../contract/rule-path';
import type { Element } from '../../parse/tree';
import { plural, quote } from '../../wording';
import { type Extraction, type Failure, type Lookup, mapGroups, merged } from '../extraction';
import { findJson } from '../find';
import { elementScope, pathIn, type Scope, selectContent, selectIn } from '../scope';
import { lookalikesOf } from './lookalikes';
import { rowsOf, spanningRow, unevenRow } from './rows';
import { sectionsIn } from './sections';
import { wrappersOf } from './wrappers';

/** The parts of each scope that the list's `within` leaves. */
export function narrowToWithin(
  extraction: Extraction,
  { field, rule }: FieldNode,
  scopes: readonly Scope[],
): Scope[][] {
  if (field.within === undefined) return scopes.map((scope) => [scope]);
  return selectIn(extraction, scopes, field.within, `${rule}.within`).map((matches, index) => {
    const outer: Element[] = [];
    for (const match of matches) if (!outer[0] || !extraction.order().holds(outer.at(-1)!, match)) outer.push(match);
    return outer.map((element) => elementScope(element, scopes[index]!.path));
  });
}

/** The records in each area. */
export function findRecords(extraction: Extraction, node: FieldNode, areas: readonly Scope[]): Lookup<Scope>[] {
  const { field, rule } = node;
  const kind = listKindOf(field)!;
  if (kind === 'json') {
    return findJson(extraction, node, areas, (json) => {
      const range = json.block.rangeOf(json.syntax);
      return { found: [{ path: '', range, anchor: range, own: [], json }] };
    });
  }
  const matches = selectContent(extraction, areas, field[kind]!, `${rule}.${kind}`).map((elements, index) =>
    // In `within: div.list` with `each: div`, the list is not its own first record.
    field.within === undefined || kind === 'table'
      ? elements
      : elements.filter((each) => each !== areas[index]!.own[0]),
  );
  const ends = field.until === undefined ? [] : selectIn(extraction, areas, field.until, `${rule}.until`);
  const lookups = matches.map((elements, index): Lookup<Scope> => {
    if (kind === 'table') return merged(elements.map((table) => rowsOf(extraction, node, table)));
    if (kind === 'each') return { found: elements.map((element) => elementScope(element)) };
    return { found: sectionsIn(extraction, node, areas[index]!, elements, ends[index] ?? []) };
  });
  const candidates = lookups.map(({ found }, index) =>
    kind === 'sections' && field.except ? withWrappers(extraction, areas[index]!, found) : found,
  );
  const kept = mapGroups(candidates, (all) => areKept(extraction, node, all));
  if (kind !== 'table') warnOfLookalikes(extraction, node, areas, matches);
  return lookups.map(({ found, failure }, index) => {
    const records = found.filter((_, place) => kept[index]![place]);
    const warning = kind === 'each' ? nestedRecord(extraction, records) : (spanningRow(records) ?? unevenRow(records));
    if (warning) extraction.warn(node, pathIn(areas[index]!, node.name), warning);
    return { found: records, failure };
  });
}

/** In document order, if any record lies inside another, then one lies inside the record before it. */
function nestedRecord({ order }: Extraction, records: readonly Scope[]): Failure | undefined {
  const inner = records.find(({ own }, index) => index > 0 && order().holds(records[index - 1]!.own[0]!, own[0]!));
  const message = `a record lies inside another, which may take its values. Look for a missing end tag, or start the fields' selectors with ":scope >".`;
  return inner && { code: 'nested-record', message, range: inner.anchor, key: '.each' };
}

function areKept(extraction: Extraction, { field, rule }: FieldNode, records: readonly Scope[]): boolean[] {
  const exceptions = entriesOf(field.except ?? [], `${rule}.except`).map((entry) =>
    selectIn(extraction, records, entry.value, entry.rule),
  );
  return records.map((_, index) => exceptions.every((matches) => matches[index]!.length === 0));
}

/** For `except`, a section that has a wrapper to itself is also what that wrapper is. */
function withWrappers({ order }: Extraction, area: Scope, sections: readonly Scope[]): Scope[] {
  const headings = sections.map(({ own }) => own[0]!);
  return sections.map((section, index) => {
    const wrappers = wrappersOf(order(), area, headings, index);
    const wrapper = sections.length > 1 ? wrappers.at(-1) : undefined;
    return wrapper ? { ...section, roots: [wrapper, ...section.roots!] } : section;
  });
}

function warnOfLookalikes(
  extraction: Extraction,
  node: FieldNode,
  areas: readonly Scope[],
  matches: Element[][],
): void {
  const { each, sections } = node.field;
  const suspects = areas.flatMap((area, index) =>
    lookalikesOf(extraction, area, matches[index]!, !each).map((element) => elementScope(element, area.path)),
  );
  const kept = areKept(extraction, node, suspects);
  const [first, ...others] = suspects.filter((_, index) => kept[index]);
  if (!first) return;
  const text = quote(extraction.page.lineOf(first.own[0]!), 60);
  const more = others.length > 0 ? `, nor ${plural(others.length, 'other')} like it` : '';
  extraction.warn(node, pathIn(first, node.name), {
    code: 'unmatched-sibling',
    message: `${text} looks like the records beside it, but ${quote((each ?? sections)!)} does not match it${more}. Widen the selector, or name it in "except".`,
    range: first.anchor,
    key: each ? '.each' : '.sections',
  });
}
