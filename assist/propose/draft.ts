// A field is first read loosely, on the page and the fixtures. What comes out decides its type and options.
import type { Field } from '../../core/contract/field-schema';
import type { FieldPlan } from '../../core/contract/plan';
import type { YamlValue } from '../../core/contract/yaml-text';
import { extractFields } from '../../core/fields/fields';
import type { Trace, ValueTrace } from '../../core/fields/trace';
import type { Element } from '../../core/parse/tree';
import { Refusal } from '../../core/refusal';
import type { PageText } from '../../core/text/page-text';
import { allTraces } from '../pages';
import type { Bench } from '../edits/trial';
import { typeKeys } from '../infer/value-type';

/** For each sample, the page first, one field's trace in each record. */
export type Readings = ValueTrace[][];

export function loose(field: Field): Field {
  return { ...field, many: true, optional: true };
}

/** Gives the readings of each value among `fields`, by its name. */
export function read({ contract, page, goodFixtures }: Bench, fields: FieldPlan[]): (name: string) => Readings {
  const config = { ...contract.config, empty: [], fields };
  const samples = [page, ...goodFixtures].map(({ analysis, given }) => {
    const trace: Trace[] = [];
    try {
      if (analysis.page) extractFields(analysis.page, config, { now: given.now, hasReplacements: false }, [], trace);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    return valueTracesIn(trace);
  });
  return (name) => samples.map((values) => values.filter((value) => value.name === name));
}

export function valueTracesIn(traces: readonly Trace[]): ValueTrace[] {
  return allTraces(traces).filter((trace) => trace.kind === 'value');
}

export function textsOf(traces: readonly ValueTrace[]): string[] {
  return traces.flatMap(({ items }) => items.map(({ value, text }) => (typeof value === 'string' ? value : text)));
}

/** The strictest form of `field` that all its readings allow. */
export function settled(page: PageText, field: Field, readings: Readings, hint: string): Field {
  const traces = readings.flat();
  const texts = [...new Set(textsOf(traces))];
  // A dash among numbers is a way to write that there is none.
  const blanks = texts.filter((text) => /^(?:[-–—?]|n\/a|tb[ad])$/i.test(text));
  const keys = typeKeys(
    page,
    field,
    texts.filter((text) => !blanks.includes(text)),
    hint,
  );
  const map =
    keys.type && !keys.pattern && blanks[0] ? Object.fromEntries(blanks.map((text) => [text, null])) : undefined;
  const many = traces.some((trace) => new Set(textsOf([trace])).size > 1);
  const optional = map !== undefined || traces.some(({ items }) => items.length === 0);
  return { ...field, map, ...((map || !blanks[0]) && keys), many: many || undefined, optional: optional || undefined };
}

/** Where an element keeps its value, if not in its text. */
export function valueAttribute(element: Element): string | undefined {
  const names = { time: ['datetime'], img: ['data-src', 'src'], link: ['href'], input: ['value'], data: ['value'] };
  const candidates = Object.entries(names).find(([tag]) => tag === element.name)?.[1] ?? [];
  return [...candidates, 'content'].find((name) => element.attribute(name)?.trim());
}

/** As it is written in a contract: the short form where that says it all. */
export function written(field: Field): YamlValue {
  const keys = Object.entries(field).filter(([, value]) => value !== undefined);
  return keys.length === 1 && typeof field.select === 'string' ? field.select : (Object.fromEntries(keys) as YamlValue);
}
