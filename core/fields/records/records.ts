// Finds a list's records, whether they are elements, table rows, sections or JSON values.
import { type ElementRecords, type ListPlan, readsJson } from '../../contract/plan';
import type { Element } from '../../parse/tree';
import { type Extraction } from '../extraction';
import { type Lookup, mapGroups, mergeLookups } from '../lookup';
import { passesExcept, elementScope, type Scope, selectContent, selectIn } from '../scope';
import { findJson } from '../json-source';
import { type RecordSearch, wrappersOf } from './neighbours';
import { rowsOf } from './rows';
import { leadIn, sectionsIn } from './sections';

/** Returns the outermost matches of the list's `within` in each scope. */
export function narrowToWithin(extraction: Extraction, { within }: ListPlan, scopes: readonly Scope[]): Scope[][] {
  if (!within) return scopes.map((scope) => [scope]);
  return selectIn(extraction, scopes, within).map((matches, index) => {
    const outer: Element[] = [];
    for (const match of matches) if (!outer[0] || !extraction.order().contains(outer.at(-1)!, match)) outer.push(match);
    return outer.map((element) => elementScope(element, scopes[index]!.path));
  });
}

/** Returns the records in each area. For records that are elements, also returns the search that found them. */
export function findRecords(
  extraction: Extraction,
  list: ListPlan,
  areas: readonly Scope[],
): (Lookup<Scope> & { search?: RecordSearch })[] {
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
  const kept = mapGroups(candidates, (all) => passesExcept(extraction, source.except, all));
  return lookups.map(({ found, failure }, index) => ({
    found: found.filter((_, position) => kept[index]![position]),
    failure,
    search: { area: areas[index]!, matches: matches[index]!, end: found.at(-1)?.stop },
  }));
}

/** Converts the matches in each area to records, before `except` is applied. */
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
        mergeLookups(tables.map((table) => rowsOf(extraction, table, source.selector, source.headerRows))),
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

/** Adds each section's own wrapper, if it has one, to the section's roots, so that `except` can match the wrapper. */
function withWrappers({ order }: Extraction, area: Scope, sections: readonly Scope[]): Scope[] {
  const headings = sections.flatMap(({ own }) => own);
  const leads = sections.length - headings.length;
  return sections.map((section, index) => {
    const wrappers = index < leads ? [] : wrappersOf(order(), area, headings, index - leads);
    const wrapper = headings.length > 1 ? wrappers.at(-1) : undefined;
    return wrapper ? { ...section, roots: [wrapper, ...section.roots!] } : section;
  });
}
