// Explains why a value, a group or a list's records were not found.
import { attributesReadBy, type Definition, type LdSource, readsJson, type Rule, selectorsOf } from '../contract/plan';
import { type Element, rangeOf } from '../parse/tree';
import type { Range } from '../range';
import { selectAll } from '../select/select';
import { nearest, quote } from '../wording';
import { firstNonBlankAttribute } from './content';
import type { Extraction } from './extraction';
import { findLabel, labelsIn } from './label';
import { explainNoMatch, pageScope, type Scope, selectIn } from './scope';
import { graphsOf } from './json-source';
import { isTable } from './table-model';

export interface Absence {
  /** The end of the finding's message, after the word "but". */
  reason: string;
  range: Range;
}

/** Finding the cause costs about a millisecond, and a field's later records nearly always have the same cause. */
const MAX_EXPLAINED = 50;

/**
 * Returns a function that explains why the field is absent from a record. `area` is what `column`, `label`, `preceding`
 * or `within` narrowed the record to, if that step found anything.
 */
export function absenceExplainer(extraction: Extraction, field: Definition): (record: Scope, area?: Scope) => Absence {
  let count = 0;
  return (record, area) => {
    if (++count > MAX_EXPLAINED) return { reason: 'found none.', range: (area ?? record).anchor };
    if (area) return explainAbsenceIn(extraction, field, area);
    if (field.preceding) return explainNoPreceding(extraction, record, field.preceding);
    const labelAbsence = field.labels[0] && explainMissingLabel(extraction, record, field.labels);
    if (labelAbsence) return labelAbsence;
    if (field.kind === 'list' && field.within) return explainUnmatchedSelector(extraction, record, field.within);
    return { reason: `the row has no cell under ${quote(field.columns[0]!.value)}.`, range: record.anchor };
  };
}

function explainAbsenceIn(extraction: Extraction, field: Definition, scope: Scope): Absence {
  const { source } = field;
  if (source.kind === 'ld') return explainMissingLd(extraction, source, scope);
  if (scope.json && readsJson(source)) {
    const written = scope.json.block.textOf(scope.json.syntax);
    const isRecord = Array.isArray(scope.json.value) && field.parent !== undefined;
    const advice = isRecord ? ` For a record per item, end the list's path in [*].` : '';
    const range = field.parent ? scope.range : scope.anchor;
    return { reason: `${source.path.value} gives nothing in ${quote(written)}.${advice}`, range };
  }
  const selectors = selectorsOf(field);
  for (const selector of selectors) {
    const elements = selectIn(extraction, [scope], selector)[0]!;
    if (elements[0]) return explainEmptyMatch(extraction, field, elements, `the match of ${quote(selector.value)}`);
  }
  if (selectors[0]) return explainUnmatchedSelector(extraction, scope, selectors[0]);
  if (scope.own[0]) return explainEmptyMatch(extraction, field, scope.own, `the <${scope.own[0].name}>`);
  return { reason: 'there is only text here, and no element.', range: scope.range };
}

function explainUnmatchedSelector(extraction: Extraction, scope: Scope, selector: Rule): Absence {
  const { hint, range } = explainNoMatch(extraction, scope, selector);
  return { reason: `${quote(selector.value)} matches nothing.${hint}`, range };
}

function explainNoPreceding(extraction: Extraction, record: Scope, selector: Rule): Absence {
  const isAnywhere = selectAll(extraction.page.document, selector.value, selector.rule).length > 0;
  const hint = isAnywhere ? '' : explainNoMatch(extraction, pageScope(extraction), selector).hint;
  return { reason: `${quote(selector.value)} matches nothing before the record.${hint}`, range: record.anchor };
}

/** Returns undefined if one of the labels was found with a value. */
function explainMissingLabel(extraction: Extraction, record: Scope, labels: readonly Rule[]): Absence | undefined {
  const found = labels.flatMap(({ value }) => findLabel(extraction, record, value).map((each) => ({ ...each, value })));
  if (found.some(({ valueScopes }) => valueScopes.length > 0)) return undefined;
  if (found[0]) {
    const reason = `nothing follows the label ${quote(found[0].value)} in its row or on its line. If it heads a column, use "table" and "column". For a value on the next lines, use "select" and "pattern".`;
    return { reason, range: found[0].range };
  }
  const closest = nearest(labels[0]!.value, labelsIn(extraction.page, record), String);
  const hint = closest === undefined ? '' : ` Closest: ${quote(closest)}.`;
  const wanted = labels.map(({ value }) => quote(value)).join(' or ');
  return { reason: `there is no label ${wanted}.${hint}`, range: record.anchor };
}

function explainMissingLd(extraction: Extraction, source: LdSource, scope: Scope): Absence {
  const [graph] = graphsOf(extraction, [scope], source.path.rule)[0]!.found;
  if (!graph) return { reason: `the ${scope.roots ? 'record' : 'page'} has no JSON-LD.`, range: scope.anchor };
  const { reason, node } = graph.explainNoResult(source, scope.json);
  return { reason, range: node ? node.block.rangeOf(node.syntax) : scope.anchor };
}

/** Explains why the matched elements have no value. `subject` is what the message calls the first element. */
function explainEmptyMatch(
  { jsonBlocks }: Extraction,
  field: Definition,
  elements: readonly Element[],
  subject: string,
): Absence {
  const [{ source }, element] = [field, elements[0]!];
  const because = (reason: string): Absence => ({ reason, range: rangeOf(element) });
  const attributes = attributesReadBy(field);
  if (attributes[0] && !attributes.some((name) => element.attribute(name.toLowerCase())?.trim())) {
    const names = element.tag.attrs.filter(({ value }) => value.trim()).map(({ name }) => name);
    const others = names.length > 0 ? ` It has ${quote(names.join(', '))}.` : '';
    return because(`${subject} has no ${attributes.join(' or ')}.${others}`);
  }
  if (source.kind === 'json' && source.after !== undefined) {
    const { after, path } = source;
    const [root] = elements.flatMap(
      (each) => jsonBlocks.rootsOf(each, firstNonBlankAttribute(each, attributes), after).found,
    );
    if (!root) return because(`no JSON follows ${quote(after)} in ${subject}.`);
    const reason = `${path.value} gives nothing in ${quote(root.block.text)}.`;
    return { reason, range: root.block.rangeOf(root.syntax) };
  }
  if (readsJson(source)) return because(`${source.path.value} gives nothing in ${subject}.`);
  if (!('selector' in source)) {
    return because(`${subject} has no text.${element.htmlName === 'meta' ? ' Add "attr: content".' : ''}`);
  }
  const hasExceptions = source.except.length > 0;
  if (source.kind === 'table' && isTable(element)) {
    return because(`${subject} has no body rows${hasExceptions ? ' that "except" keeps' : ''}.`);
  }
  if (hasExceptions) return because(`"except" leaves out every match of ${quote(source.selector.value)}.`);
  return because(`${subject} is not a record.`);
}
