// Saying why a value or a list's records are not there.
import type { FieldNode } from '../contract/field-tree';
import { rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { quote } from '../wording';
import type { Extraction } from './extraction';
import { isTable } from './table-model';
import { lostIn, type Scope, selectIn } from './scope';

export interface Absence {
  /** Follows "but". */
  reason: string;
  range: Range;
}

/** A search for the cause costs about a millisecond, and a field's later records nearly always repeat it. */
const MAX_EXPLAINED = 50;

/** Gives a function that explains one field's absence from a record, whose cell or `within` match is `area`. */
export function absenceExplainer(extraction: Extraction, node: FieldNode): (record: Scope, area?: Scope) => Absence {
  let count = 0;
  return (record, area) => {
    const { within, column } = node.field;
    if (++count > MAX_EXPLAINED) return { reason: 'found none.', range: (area ?? record).anchor };
    if (area) return explain(extraction, node, area);
    if (within !== undefined) return noMatch(extraction, node, record, within);
    return { reason: `the row has no cell under ${quote([column!].flat()[0]!)}.`, range: record.anchor };
  };
}

function explain(extraction: Extraction, node: FieldNode, scope: Scope): Absence {
  const { each, sections, table, select = [], attr, json, except, fields } = node.field;
  if (scope.json) {
    const written = scope.json.block.writtenOf(scope.json.syntax);
    const advice = Array.isArray(scope.json.value) ? ` For a record per item, end the list's path in [*].` : '';
    return { reason: `${json ?? '$'} gives nothing in ${quote(written)}.${advice}`, range: scope.range };
  }
  const selectors = [each ?? sections ?? table ?? select].flat();
  const matchesOf = (selector: string): Scope['own'] => selectIn(extraction, [scope], selector, node.rule)[0]!;
  const selector = selectors.find((candidate) => matchesOf(candidate).length > 0);
  if (selectors[0] !== undefined && selector === undefined) return noMatch(extraction, node, scope, selectors[0]);
  const [element] = selector === undefined ? scope.own : matchesOf(selector);
  const subject = selector === undefined ? `the <${element!.name}>` : `the match of ${quote(selector)}`;
  const at = (reason: string): Absence => ({ reason, range: rangeOf(element!) });
  if (attr !== undefined && !element!.attribute(attr.toLowerCase())?.trim()) {
    const names = element!.tag.attrs.filter(({ value }) => value.trim()).map(({ name }) => name);
    return at(`${subject} has no ${attr}.${names.length > 0 ? ` It has ${quote(names.join(', '))}.` : ''}`);
  }
  if (json !== undefined) return at(`${json} gives nothing in ${subject}.`);
  if (!fields) return at(`${subject} has no text.${element!.name === 'meta' ? ' Add "attr: content".' : ''}`);
  if (table !== undefined && isTable(element!))
    return at(`${subject} has no body rows${except ? ' that "except" keeps' : ''}.`);
  return at(except ? `"except" leaves out every match of ${quote(selector!)}.` : `${subject} is not a record.`);
}

function noMatch(extraction: Extraction, node: FieldNode, scope: Scope, selector: string): Absence {
  const { hint, range } = lostIn(extraction, scope, selector, node.rule);
  return { reason: `${quote(selector)} matches nothing.${hint}`, range };
}
