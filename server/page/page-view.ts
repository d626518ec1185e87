// What the Page tab shows: the page, and where the contract reads and skips.
import { allTraces } from '../../assist/pages';
import { sourcesOf, type Trace } from '../../core/fields/trace';
import { type Element, rangeOf } from '../../core/parse/tree';
import type { Range as Offsets } from '../../core/range';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP, parsesWithScripting } from '../../core/text/rules';
import { rangeIn } from '../diagnostic';
import type { PageView, Range } from '../protocol';
import type { Check } from '../workspace/checks';
import { drawingOf } from './drawing';
import { skippedRegions } from './skipped';

/** Of each field, and of the records and the skipped regions. */
const MAX_MARKS = 5000;

export function pageView({ analysis, text, uri }: Check, page: PageText, drawn: string | undefined): PageView {
  const { keep } = page.config;
  const key = JSON.stringify([
    uri,
    analysis.result.meta.sha256,
    analysis.result.meta.encoding,
    parsesWithScripting(page.config),
    keep,
  ]);
  const inSource = (places: readonly { range: Offsets }[]): Range[] =>
    places.slice(0, MAX_MARKS).map(({ range }) => rangeIn(text, range));
  const values = new Map<string, { range: Offsets }[]>();
  for (const trace of valuesAmong(analysis.trace ?? [])) {
    const name = trace.path.replace(/\[\d+\]/g, '');
    if (!values.has(name)) values.set(name, []);
    for (const source of sourcesOf(trace)) values.get(name)!.push(source);
  }
  const start = startOf(page);
  return {
    key,
    drawing: key === drawn ? undefined : drawingOf(page, text),
    fields: Array.from(values, ([name, sources]) => ({ name, ranges: inSource(sources) })),
    records: inSource(allTraces(analysis.trace).flatMap((trace) => (trace.kind === 'list' ? trace.records : []))),
    skipped: inSource(
      skippedRegions(page).filter(({ rule, node }) => rule !== DEFAULT_SKIP && node.kind === 'element'),
    ),
    start: start && rangeIn(text, rangeOf(start)),
  };
}

/** Without the parts of a template, which are marked under its name. */
function valuesAmong(traces: readonly Trace[]): (Trace & { kind: 'value' })[] {
  return traces.flatMap((trace) =>
    trace.kind === 'value' ? trace : trace.records.flatMap(({ fields }) => valuesAmong(fields)),
  );
}

/** Without their style sheets, menus fill several screens. */
function startOf({ document: { elements } }: PageText): Element | undefined {
  const main = elements.find((element) => element.name === 'main' || element.attribute('role') === 'main');
  const titles = elements.filter(({ name, start }) => name === 'h1' && start >= (main?.start ?? 0));
  // The first of several is often the site's name.
  return (main ? titles[0] : (titles[1] ?? titles[0])) ?? main;
}
