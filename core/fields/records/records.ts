// Finding a list's records, of whichever kind.
import { type ElementRecords, type ListPlan, readsJson, type Rule } from '../../contract/plan';
import type { Element } from '../../parse/tree';
import { type Extraction } from '../extraction';
import { failure, type Lookup, mapGroups, merged } from '../lookup';
import { elementScope, pathIn, type Scope, selectContent, selectIn } from '../scope';
import { findJson } from '../source';
import { lookalikesOf, wrappersOf } from './lookalikes';
import { rowsOf } from './rows';
import { leadIn, sectionsIn } from './sections';

/** The parts of each scope that the list's `within` leaves. */
export function narrowToWithin(extraction: Extraction, { within }: ListPlan, scopes: readonly Scope[]): Scope[][] {
  if (!within) return scopes.map((scope) => [scope]);
  return selectIn(extraction, scopes, within).map((matches, index) => {
    const outer: Element[] = [];
    for (const match of matches) if (!outer[0] || !extraction.order().holds(outer.at(-1)!, match)) outer.push(match);
    return outer.map((element) => elementScope(element, scopes[index]!.path));
  });
}

/** The records in each area. */
export function findRecords(extraction: Extraction, list: ListPlan, areas: readonly Scope[]): Lookup<Scope>[] {
  const { source } = list;
  if (readsJson(source)) {
    return findJson(extraction, list, source, areas, (json, graph) => {
      const range = json.block.rangeOf(json.syntax);
      return { found: [{ path: '', range, anchor: range, own: [], json, graph }] };
    });
  }
  const matches = selectContent(extraction, areas, source.selector).map((elements, index) =>
    // In `within: div.list` with `each: div`, the list is not its own first record.
    list.within && source.kind !== 'table' ? elements.filter((each) => each !== areas[index]!.own[0]) : elements,
  );
  const lookups = recordsAt(extraction, list, source, areas, matches);
  const candidates = lookups.map(({ found }, index) =>
    source.kind === 'sections' && source.except[0] ? withWrappers(extraction, areas[index]!, found) : found,
  );
  const kept = mapGroups(candidates, (all) => areKept(extraction, source.except, all));
  if (source.kind !== 'table') warnOfLookalikes(extraction, list, source, areas, matches);
  return lookups.map((lookup, index) => ({ ...lookup, found: lookup.found.filter((_, place) => kept[index]![place]) }));
}

/** What the matches in each area stand for, before `except`. */
function recordsAt(
  extraction: Extraction,
  list: ListPlan,
  source: ElementRecords,
  areas: readonly Scope[],
  matches: Element[][],
): Lookup<Scope>[] {
  switch (source.kind) {
    case 'each':
      return matches.map((elements) => ({ found: elements.map((element) => elementScope(element)) }));
    case 'table':
      return matches.map((tables) =>
        merged(tables.map((table) => rowsOf(extraction, table, source.selector, source.headerRows))),
      );
    case 'sections': {
      const { until } = source;
      const ends = until && selectIn(extraction, areas, until).map((found) => ({ selector: until, matches: found }));
      return areas.map((area, index) => {
        const sections = sectionsIn(extraction, list, area, matches[index]!, ends?.[index]);
        const lead = source.hasLead ? leadIn(extraction, area, sections) : undefined;
        return { found: lead ? [lead, ...sections] : sections };
      });
    }
  }
}

function areKept(extraction: Extraction, except: readonly Rule[], records: readonly Scope[]): boolean[] {
  const exceptions = except.map((selector) => selectIn(extraction, records, selector));
  return records.map((_, index) => exceptions.every((matches) => matches[index]!.length === 0));
}

/** For `except`, a section that has a wrapper to itself is also what that wrapper is. */
function withWrappers({ order }: Extraction, area: Scope, sections: readonly Scope[]): Scope[] {
  const headings = sections.flatMap(({ own }) => own);
  const leads = sections.length - headings.length;
  return sections.map((section, index) => {
    const wrappers = index < leads ? [] : wrappersOf(order(), area, headings, index - leads);
    const wrapper = headings.length > 1 ? wrappers.at(-1) : undefined;
    return wrapper ? { ...section, roots: [wrapper, ...section.roots!] } : section;
  });
}

function warnOfLookalikes(
  extraction: Extraction,
  list: ListPlan,
  { kind, selector, except }: ElementRecords,
  areas: readonly Scope[],
  matches: Element[][],
): void {
  const suspects = areas.flatMap((area, index) =>
    lookalikesOf(extraction, area, matches[index]!, kind === 'sections').map((element) =>
      elementScope(element, area.path),
    ),
  );
  const kept = areKept(extraction, except, suspects);
  const [first, ...others] = suspects.filter((_, index) => kept[index]);
  if (!first) return;
  const data = {
    key: kind,
    selector: selector.value,
    text: extraction.page.lineOf(first.own[0]!),
    others: others.length,
  };
  extraction.report(list, pathIn(first, list.name), failure('unmatched-sibling', data, first.anchor, selector.rule));
}
