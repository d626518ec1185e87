// Reading a field that is not a list.
import type { Field } from '../contract/field-schema';
import type { FieldNode } from '../contract/field-tree';
import { quote } from '../wording';
import { absenceExplainer } from './absence';
import { narrowToCells } from './column';
import { convertAll, type Converted } from './convert';
import { countFailure, isOptional } from './count';
import { type Extraction, type Failure, mapGroups, merged } from './extraction';
import { findContents } from './find';
import { pathIn, type Scope } from './scope';
import type { ValueTrace } from './trace';

/** The field's trace in each scope. */
export function readValues(extraction: Extraction, node: FieldNode, scopes: readonly Scope[]): ValueTrace[] {
  const { name, rule, field } = node;
  const cells = narrowToCells(extraction, node, scopes);
  const areas = cells.map(({ found }) => found);
  const lookups = mapGroups(areas, (all) => findContents(extraction, node, all)).map(merged);
  const picked = lookups.map(({ found }) =>
    field.pick === 'last' ? found.slice(-1) : field.pick ? found.slice(0, 1) : found,
  );
  const explainAbsence = absenceExplainer(extraction, node);

  return mapGroups(picked, (all) => convertAll(extraction, node, all)).map((converted, index): ValueTrace => {
    const scope = scopes[index]!;
    const path = pathIn(scope, name);
    const present = converted.filter(({ value, failure }) => value !== undefined || failure);
    const items = present.map(({ value = null, text, range }) => ({ value, text, range }));
    const trace: ValueTrace = { kind: 'value', name, rule, path, state: 'ok', many: field.many === true, items };
    const unreadable = cells[index]!.failure ?? lookups[index]!.failure;
    const [failed] = (unreadable ? [unreadable] : failuresOf(field, present)).map((failure) =>
      extraction.fail(node, path, failure),
    );
    if (failed) return { ...trace, state: unreadable?.code === 'missing-column' ? 'missing' : 'failed', ...failed };
    if (items.length > 0) return field.many ? trace : { ...trace, items: items.slice(0, 1) };
    if (isOptional(field)) return { ...trace, state: 'absent' };
    const { reason, range } = converted[0]
      ? { reason: `${quote(converted[0].text)} stands for none.`, range: converted[0].range }
      : explainAbsence(scope, areas[index]![0]);
    const failure = { code: 'missing-field', message: `expected a value, but ${reason}`, range };
    return { ...trace, state: 'missing', ...extraction.fail(node, path, failure) };
  });
}

function failuresOf(field: Field, present: Converted[]): Failure[] {
  const [first] = present;
  if (!first) return [];
  const malformed = present.flatMap(({ failure }) => failure ?? []);
  if (field.many) return malformed.concat(countFailure(field, present, 'value') ?? []);
  const other = present.find(({ value }) => value !== first.value);
  if (!other || present.some(({ value }) => value === undefined)) return malformed.slice(0, 1);
  const found = `${present.length} matches, among them ${quote(first.text, 40)} and ${quote(other.text, 40)}`;
  const message = `expected one value, but found ${found}. Narrow it down, or set "pick" or "many".`;
  return [{ code: 'ambiguous-field', message, range: other.range }];
}
