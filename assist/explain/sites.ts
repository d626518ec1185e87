// Every selector of a contract that decides what comes out, and what it matches on a page.
import { html } from 'parse5';
import type { Analysis } from '../../core/analyse';
import { allFields, type Definition, type Rule, valuesOf } from '../../core/contract/plan';
import { entriesOf, parsePath, type RulePath } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { sourcesOf } from '../../core/fields/trace';
import { type Document, type Element, rangeOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { matcherFor } from '../../core/select/compile';
import { holds } from '../elements';
import { allTraces } from '../pages';

export interface Site {
  /** Where the selector is written. */
  path: RulePath;
  /** The rule that findings name for it, or the start of that. */
  rule: string;
  /** The alternatives of a `select`, or else just one. */
  selectors: string[];
  /** A `region` is one container, and a `filter` one of a list such as `text.skip`. */
  role: 'region' | 'filter' | 'required' | 'records' | 'value';
  field?: Definition;
}

/** In the order that they depend on each other. */
export function sitesOf({ text, require, fields }: Config): Site[] {
  const ofText = (key: 'root' | 'skip' | 'keep' | 'blocks' | 'inline'): Site[] =>
    entriesOf(text[key] ?? [], `text.${key}`).map((selector) => siteOf(selector, key === 'root' ? 'region' : 'filter'));
  const required = require.flatMap(({ select }, index): Site | [] => {
    const rule = `require[${index}]`;
    return select === undefined ? [] : { ...siteOf({ value: select, rule: `${rule}.select` }, 'required'), rule };
  });
  return [
    ...(['root', 'skip', 'keep', 'blocks', 'inline'] as const).flatMap(ofText),
    ...allFields(fields).flatMap(sitesOfField),
    ...required,
  ];
}

function siteOf({ value, rule }: Rule, role: Site['role'], field?: Definition): Site {
  return { path: parsePath(rule), rule: field?.rule ?? rule, selectors: [value], role, field };
}

function sitesOfField(field: Definition): Site[] {
  const sites = (role: Site['role'], ...selectors: (Rule | undefined)[]): Site[] =>
    selectors.flatMap((selector) => (selector ? siteOf(selector, role, field) : []));
  const within = field.kind === 'list' ? sites('region', field.within) : [];
  const { source } = field;
  if (field.preceding) return sites('value', field.preceding);
  if ('select' in source) {
    const [first] = source.select;
    if (!first) return within;
    // Alternatives are one site, at the key that lists them.
    const path = parsePath(first.rule).slice(0, field.path.length + 1);
    return [
      {
        ...siteOf(first, field.kind === 'group' ? 'region' : 'value', field),
        path,
        selectors: valuesOf(source.select),
      },
      ...within,
    ];
  }
  if (!('selector' in source)) return within;
  return [
    ...within,
    ...sites(source.kind === 'table' ? 'region' : 'records', source.selector),
    ...sites('region', source.kind === 'sections' ? source.until : undefined),
    ...sites('filter', ...source.except),
  ];
}

/** Whether the site's field gives a list of values. */
export function givesMany({ field }: Site): boolean {
  return field?.kind === 'value' && field.many !== undefined;
}

export function isWithin(rule: string | undefined, outer: string): boolean {
  return rule !== undefined && (rule === outer || rule.startsWith(`${outer}.`) || rule.startsWith(`${outer}[`));
}

/** Where a field's records or values are. */
export function rangesOf({ trace }: Analysis, rule: string): Range[] {
  return allTraces(trace)
    .filter((other) => other.rule === rule)
    .flatMap((other) => (other.kind === 'value' ? sourcesOf(other) : other.records).map(({ range }) => range));
}

/** Those of `items` that overlap one of the ranges, with that range. Both are in page order. */
export function overlapping<T>(
  items: readonly T[],
  rangeOfItem: (item: T) => Range,
  ranges: readonly Range[],
): Map<T, Range> {
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  const found = new Map<T, Range>();
  let index = 0;
  for (const item of items) {
    const { start, end } = rangeOfItem(item);
    while (sorted[index] && sorted[index]!.end <= start) index++;
    if (sorted[index] && sorted[index]!.start < end) found.set(item, sorted[index]!);
  }
  return found;
}

/** The part of a page that a site's selector is tried on. */
export class Reach {
  /** Each element, with what `:scope` means for it. */
  readonly scopeOf = new Map<Element, Element | undefined>();

  constructor(
    readonly document: Document,
    analysis: Analysis,
    { field }: Site,
  ) {
    if (!field?.parent || field.preceding) {
      for (const element of document.elements) this.scopeOf.set(element, undefined);
      return;
    }
    const firsts = new Map<Range, Element>();
    for (const [element, record] of overlapping(document.elements, rangeOf, rangesOf(analysis, field.parent))) {
      if (!holds(record, rangeOf(element))) continue;
      if (!firsts.has(record)) firsts.set(record, element);
      this.scopeOf.set(element, firsts.get(record));
    }
  }

  matcher(selector: string): (element: Element, scope?: Element) => boolean {
    return matcherFor(selector, this.document.mode === html.DOCUMENT_MODE.QUIRKS);
  }

  select(selector: string): Element[] {
    const matches = this.matcher(selector);
    return [...this.scopeOf].filter(([element, scope]) => matches(element, scope)).map(([element]) => element);
  }
}
