// Saying why a value or a list's records are not there.
import { attributeReadBy, type FieldPlan, readsJson, type Rule, selectorsOf } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { quote } from '../wording';
import type { Extraction } from './extraction';
import { lostIn, type Scope, selectIn } from './scope';
import { isTable } from './table-model';

export interface Absence {
  /** Follows "but". */
  reason: string;
  range: Range;
}

/** A search for the cause costs about a millisecond, and a field's later records nearly always repeat it. */
const MAX_EXPLAINED = 50;

/** Gives a function that explains one field's absence from a record, whose cell or `within` match is `area`. */
export function absenceExplainer(extraction: Extraction, field: FieldPlan): (record: Scope, area?: Scope) => Absence {
  let count = 0;
  return (record, area) => {
    if (++count > MAX_EXPLAINED) return { reason: 'found none.', range: (area ?? record).anchor };
    if (area) return explain(extraction, field, area);
    if (field.kind === 'list' && field.within) return noMatch(extraction, record, field.within);
    return { reason: `the row has no cell under ${quote(field.columns[0]!.value)}.`, range: record.anchor };
  };
}

function explain(extraction: Extraction, field: FieldPlan, scope: Scope): Absence {
  if (scope.json && readsJson(field.source)) {
    const written = scope.json.block.writtenOf(scope.json.syntax);
    const advice = Array.isArray(scope.json.value) ? ` For a record per item, end the list's path in [*].` : '';
    return { reason: `${field.source.path.value} gives nothing in ${quote(written)}.${advice}`, range: scope.range };
  }
  const selectors = selectorsOf(field);
  for (const selector of selectors) {
    const [element] = selectIn(extraction, [scope], selector)[0]!;
    if (element) return uselessMatch(field, element, `the match of ${quote(selector.value)}`);
  }
  if (selectors[0]) return noMatch(extraction, scope, selectors[0]);
  return uselessMatch(field, scope.own[0]!, `the <${scope.own[0]!.name}>`);
}

function noMatch(extraction: Extraction, scope: Scope, selector: Rule): Absence {
  const { hint, range } = lostIn(extraction, scope, selector);
  return { reason: `${quote(selector.value)} matches nothing.${hint}`, range };
}

/** Why an element that was found, and that the message calls `subject`, gives nothing. */
function uselessMatch(field: FieldPlan, element: Element, subject: string): Absence {
  const { source } = field;
  const because = (reason: string): Absence => ({ reason, range: rangeOf(element) });
  const attribute = attributeReadBy(field);
  if (attribute !== undefined && !element.attribute(attribute.toLowerCase())?.trim()) {
    const names = element.tag.attrs.filter(({ value }) => value.trim()).map(({ name }) => name);
    return because(`${subject} has no ${attribute}.${names.length > 0 ? ` It has ${quote(names.join(', '))}.` : ''}`);
  }
  if (readsJson(source)) return because(`${source.path.value} gives nothing in ${subject}.`);
  if (source.kind === 'text' || source.kind === 'attribute') {
    return because(`${subject} has no text.${element.name === 'meta' ? ' Add "attr: content".' : ''}`);
  }
  const hasExceptions = source.except.length > 0;
  if (source.kind === 'table' && isTable(element)) {
    return because(`${subject} has no body rows${hasExceptions ? ' that "except" keeps' : ''}.`);
  }
  if (hasExceptions) return because(`"except" leaves out every match of ${quote(source.selector.value)}.`);
  return because(`${subject} is not a record.`);
}
