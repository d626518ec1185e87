// The selectors of a contract that decide what comes out, and the places of a page that lie in what came out.
import { allFields, selectorsOf, valuesOf } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import type { Range } from '../../core/range';

/** Those of values and filters: they may match nothing, and the page still pass. */
export function quietSelectorsOf({ text, fields }: Config): string[] {
  const ofFields = allFields(fields).flatMap((field) =>
    field.kind === 'value'
      ? [...selectorsOf(field), ...(field.preceding ? [field.preceding] : [])]
      : 'except' in field.source
        ? field.source.except
        : [],
  );
  return [text.skip, text.keep, text.blocks, text.inline, valuesOf(ofFields)].flat();
}

export function allSelectorsOf(config: Config): string[] {
  const ofLists = allFields(config.fields).flatMap((field) =>
    field.kind === 'value'
      ? []
      : [...selectorsOf(field), ...(field.kind === 'list' && field.within ? [field.within] : [])],
  );
  const required = config.require.flatMap(({ select }) => select ?? []);
  return [config.text.root ?? [], quietSelectorsOf(config), valuesOf(ofLists), required].flat();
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
