// Every selector of a contract that decides what comes out, and what it matches on a page.
import { html } from 'parse5';
import type { Analysis } from '../../core/analyse';
import { allFields, type FieldNode, listKindOf } from '../../core/contract/field-tree';
import { formatPath, type RulePath } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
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
  node?: FieldNode;
}

/** In the order that they depend on each other. */
export function sitesOf({ text, require, fields }: Config): Site[] {
  const site = (path: RulePath, value: string | string[] | undefined, role: Site['role'], node?: FieldNode): Site[] => {
    if (value === undefined) return [];
    if (role === 'filter' && typeof value !== 'string')
      return value.flatMap((one, at) => site([...path, at], one, role, node));
    const rule = node?.rule ?? formatPath(role === 'required' ? path.slice(0, -1) : path);
    return [{ path, rule, selectors: [value].flat(), role, node }];
  };
  const roles = {
    within: 'region',
    table: 'region',
    each: 'records',
    sections: 'records',
    until: 'region',
    except: 'filter',
  } as const;
  const ofField = (node: FieldNode): Site[] => [
    ...site(node.isShort ? node.path : [...node.path, 'select'], node.field.select, 'value', node),
    ...Object.entries(roles).flatMap(([key, role]) =>
      site([...node.path, key], node.field[key as keyof typeof roles], role, node),
    ),
  ];
  return [
    ...site(['text', 'root'], text.root, 'region'),
    ...(['skip', 'keep', 'blocks', 'inline'] as const).flatMap((key) => site(['text', key], text[key], 'filter')),
    ...allFields(fields)
      .filter(({ parent }) => listKindOf(parent?.field) !== 'json')
      .flatMap(ofField),
    ...require.flatMap(({ select }, index) => site(['require', index, 'select'], select, 'required')),
  ];
}

export function isWithin(rule: string | undefined, outer: string): boolean {
  return rule !== undefined && (rule === outer || rule.startsWith(`${outer}.`) || rule.startsWith(`${outer}[`));
}

/** Where a field's records or values are. */
export function rangesOf({ trace }: Analysis, rule: string): Range[] {
  return allTraces(trace)
    .filter((other) => other.rule === rule)
    .flatMap((other) => (other.kind === 'list' ? other.records : other.items).map(({ range }) => range));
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
    { node }: Site,
  ) {
    if (!node?.parent) {
      for (const element of document.elements) this.scopeOf.set(element, undefined);
      return;
    }
    const firsts = new Map<Range, Element>();
    for (const [element, record] of overlapping(document.elements, rangeOf, rangesOf(analysis, node.parent.rule))) {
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
