// Reading a field that is not a list.
import type { ValuePlan } from '../contract/plan';
import { detached } from '../result';
import { quote } from '../wording';
import { absenceExplainer } from './absence';
import { narrowToCells } from './column';
import { convertAll, type Converted } from './convert';
import { countFailure } from './count';
import { type Extraction } from './extraction';
import { type Failure, mapGroups, merged } from './lookup';
import { pathIn, type Scope } from './scope';
import { findContents } from './source';
import type { ValueTrace } from './trace';

/** The field's trace in each scope. */
export function readValues(extraction: Extraction, field: ValuePlan, scopes: readonly Scope[]): ValueTrace[] {
  const { name, rule, pick, many } = field;
  const cells = narrowToCells(extraction, field, scopes);
  const areas = cells.map(({ found }) => found);
  const lookups = mapGroups(areas, (all) => findContents(extraction, field, all)).map(merged);
  const matches = lookups.map(({ found }) => found);
  const picked = matches.map((found) => (pick === 'last' ? found.slice(-1) : pick ? found.slice(0, 1) : found));
  const concealed = extraction.concealment.warningsAround(field, matches, picked);
  const explainAbsence = absenceExplainer(extraction, field);

  return mapGroups(picked, (all) => convertAll(extraction, field, all)).map((converted, index): ValueTrace => {
    const scope = scopes[index]!;
    const path = pathIn(scope, name);
    for (const warning of concealed[index] ?? []) extraction.warn(field, path, warning);
    for (const { warnings } of converted) for (const warning of warnings) extraction.warn(field, path, warning);
    const present = converted.filter(({ value, failure }) => value !== undefined || failure);
    const items = present.map(({ value = null, content: { text, range } }) => ({
      value: typeof value === 'string' ? detached(value) : value,
      text,
      range,
    }));
    const trace: ValueTrace = { kind: 'value', name, rule, path, state: 'ok', many: many !== undefined, items };
    const unreadable = cells[index]!.failure ?? lookups[index]!.failure;
    const [failed] = (unreadable ? [unreadable] : failuresOf(field, present)).map((failure) =>
      extraction.fail(field, path, failure),
    );
    if (failed) return { ...trace, state: unreadable?.code === 'missing-column' ? 'missing' : 'failed', ...failed };
    if (items.length > 0) return many ? trace : { ...trace, items: items.slice(0, 1) };
    if (field.isOptional) return { ...trace, state: 'absent' };
    const blank = converted[0];
    const { reason, range } = blank
      ? { reason: `${quote(blank.content.text)} ${blank.whyNone}.`, range: blank.content.range }
      : explainAbsence(scope, areas[index]![0]);
    const failure = { code: 'missing-field', message: `expected a value, but ${reason}`, range };
    return { ...trace, state: 'missing', ...extraction.fail(field, path, failure) };
  });
}

function failuresOf(field: ValuePlan, present: Converted[]): Failure[] {
  const [first] = present;
  if (!first) return [];
  const malformed = present.flatMap(({ failure }) => failure ?? []);
  if (field.many) {
    const contents = present.map(({ content }) => content);
    return malformed.concat(countFailure(field, field.many, contents) ?? []);
  }
  const other = present.find(({ value }) => value !== first.value)?.content;
  if (!other || present.some(({ value }) => value === undefined)) return malformed.slice(0, 1);
  const found = `${present.length} matches, among them ${quote(first.content.text, 40)} and ${quote(other.text, 40)}`;
  const message = `expected one value, but found ${found}. Narrow it down, or set "pick" or "many".`;
  return [{ code: 'ambiguous-field', message, range: other.range }];
}
