// Collects the code actions for a selection in a page, and implements the simplest one: "Extract this as a field".
import { isDeepStrictEqual } from 'node:util';
import { compileFields } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { attributesReadBy, type FieldPlan, selectorsOf, valuesOf } from '../../core/contract/plan';
import { isTable, tableModelOf } from '../../core/fields/table-model';
import type { RecordTrace } from '../../core/fields/trace';
import { type Document, type Element, firstChildOf, nodeAfter, rangeOf } from '../../core/parse/tree';
import { containsRange, type Range } from '../../core/range';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { fieldToYaml } from '../edits/fields';
import {
  enclosingList,
  type EnclosingList,
  loosenField,
  nestInList,
  extractDrafts,
  textsOfTraces,
  tightenField,
} from '../edits/new-field';
import { proposalOf, type ProposedEdit, setAt, Trial, type TrialContext } from '../edits/trial';
import { valueAttribute } from '../elements';
import { anyNumberPatternOf } from '../infer/patterns';
import { unusedNameAmong, typeHintOf, valueName } from '../infer/field-names';
import { itemPartsOf, SAMPLE_SIZE } from '../infer/parts';
import { selectorsFor } from '../infer/selector';
import type { ListItem } from '../infer/similar';
import { columnContaining } from '../infer/tables';
import { recordActions, tableAction } from './list-actions';
import { columnIdea, type FieldIdea } from './record-fields';
import { type PageSelection, resolveSelection } from './selection';
import { markerActions, regionActions } from './text-actions';

const MAX_SELECTORS = 4;

/** Returns the contract edits to offer for a selection. Each edit has been tried on the page and the fixtures. */
export function proposeActions(request: TrialContext & { selection: Range }): ProposedEdit[] {
  const { page } = request.page.analysis;
  const selected = page && resolveSelection(page, request.selection);
  if (!selected) return [];
  const [requirement, ...markers] = markerActions(request, page, selected);
  const within = enclosingList(request, selected.element);
  const table = within ? undefined : tableAction(request, selected);
  const lists = within || table ? [table] : recordActions(request, selected);
  const fields = fieldActions(request, page, selected, within);
  return [...lists, ...fields, requirement, ...regionActions(request, page, selected), ...markers].filter(
    (proposal) => !!proposal,
  );
}

function fieldActions(
  context: TrialContext,
  page: PageText,
  selected: PageSelection,
  within?: EnclosingList,
): (ProposedEdit | undefined)[] {
  const { lineage, text } = selected;
  if (lineage.length === 0 || /^(?:script|style)$/.test(selected.element.name)) return [];
  // In `<h2><b>Title</b></h2>`, read the heading rather than the `<b>`.
  const heading = lineage.slice(0, 3).find((outer) => HEADINGS.has(outer.name) && page.lineOf(outer) === text);
  const element = heading ?? selected.element;
  const link = lineage.slice(0, 3).find((outer) => outer.name === 'a' && outer.attribute('href'));
  const pattern = patternFor(selected);
  const attr = pattern ? undefined : valueAttribute(element);
  const words = pattern && text.slice(selected.span!.start, selected.span!.end);
  const offer = (target: Element, keys: Field): ProposedEdit | undefined =>
    bestOffer(context, page, target, within, ideasFor(page, target, keys, selected, within), keys.pattern && words);
  return [text || attr ? offer(element, { attr, pattern }) : undefined, link && offer(link, { attr: 'href' })];
}

/** Returns a pattern that captures the selected words from the element's text, anchored on the neighbouring words. */
function patternFor({ text, span, isSelected }: PageSelection): string | undefined {
  if (!isSelected || !span || span.end - span.start === text.length) return undefined;
  const value = text.slice(span.start, span.end);
  if (value.includes('\n')) return undefined;

  const before = anyNumberPatternOf(
    /(?:[^\s\d]+ ?)?(?:\S+ ?)$/.exec(text.slice(Math.max(0, span.start - 40), span.start))?.[0],
  );
  const after = anyNumberPatternOf(/^ ?\S+/.exec(text.slice(span.end, span.end + 40))?.[0]);
  const isWord = !/\s/.test(value);
  if (isWord && before && !/^\S/.test(after)) return `${before}(\\S+)`;
  return `${before || '^'}(${isWord ? '\\S+' : '.+'}${after ? '?' : ''})${after}`;
}

function* ideasFor(
  page: PageText,
  element: Element,
  keys: Field,
  selected: PageSelection,
  within?: EnclosingList,
): Generator<FieldIdea> {
  const { document } = page;
  const idea = (select: string, record?: Element): FieldIdea => ({
    field: { select, ...keys },
    hint: `${typeHintOf(element)} ${keys.pattern ?? ''}`,
    nameFor: (field, texts) => (keys.attr === 'href' ? 'link' : valueName(element, field, texts, record)),
  });
  if (!within) {
    for (const { text } of selectorsFor(document, [element])) yield idea(text);
  } else if (within.plan.source.kind === 'table') {
    const holder = selected.lineage.find(
      (outer) => isTable(outer) && !containsRange(within.record.range, rangeOf(outer)),
    );
    const table = holder && tableModelOf(page, holder, within.plan.source.headerRows);
    const row = table?.rows.find((each) => selected.lineage.includes(each.element));
    const column = row && columnContaining(row, selected.element);
    if (!column) return;
    const { field, hint, nameFor } = columnIdea(column);
    if (keys.attr) yield { ...idea(element.name), field: { ...field, select: element.name, ...keys } };
    else yield { field: { ...field, ...keys }, hint, nameFor };
  } else {
    const items = itemsOfRecords(document, [...new Set([within.record, ...within.list.records.slice(0, SAMPLE_SIZE)])]);
    const [[record]] = items as [Element[]];
    const part = itemPartsOf(items).find(({ elements }) => elements.includes(element));
    if (items[0]!.length === 1 && element === record) yield idea(':scope', record);
    else if (part)
      for (const { text } of selectorsFor(document, part.elements, { scopes: items.flat() })) yield idea(text, record);
  }
}

/**
 * Proposes the first idea that has a value in every page or record. Otherwise proposes the first usable idea as
 * `optional`.
 */
function bestOffer(
  context: TrialContext,
  page: PageText,
  element: Element,
  within: EnclosingList | undefined,
  ideas: Iterable<FieldIdea>,
  words: string | undefined,
): ProposedEdit | undefined {
  const siblings = within?.plan.fields ?? context.contract.config.fields;
  let best: { name: string; field: Field } | undefined;
  let attempts = 0;
  for (const idea of ideas) {
    if (++attempts > MAX_SELECTORS) break;
    if (siblings.some((other) => readsSameSource(other, idea.field))) return undefined;
    const draft = compileFields({ draft: loosenField(idea.field) });
    const tracesByPage = extractDrafts(context, nestInList(context, within?.plan, draft))('draft');
    const own = tracesByPage[0]!
      .flatMap(({ items }) => items)
      .find(({ range }) => containsRange(rangeOf(element), range) || containsRange(range, rangeOf(element)));
    const field = tightenField(page, idea.field, tracesByPage, idea.hint);
    if (!own || (words && own.value !== words) || (field.many && !within)) continue;

    const name = unusedNameAmong(idea.nameFor(field, textsOfTraces(tracesByPage[0]!)), siblings);
    if (!best || !field.optional) best = { name, field };
    if (!field.optional || within) break;
  }
  if (!best) return undefined;
  const { name, field } = best;
  const trial = Trial.of(context, [setAt([...(within?.plan.path ?? []), 'fields', name], fieldToYaml(field))]);
  if (!trial?.isHarmless()) return undefined;
  const traits = [field.type ?? 'text', field.many && 'many', field.optional && 'optional'].filter(Boolean).join(', ');
  const what = field.attr === 'href' ? "this link's address" : 'this';
  const title = `Extract ${what} as a field${within ? ` of ${within.plan.name}` : ''} (${name}: ${traits})`;
  return proposalOf(trial, 'field', title);
}

function readsSameSource(other: FieldPlan, { select = [], column = [], attr, pattern }: Field): boolean {
  if (other.kind !== 'value') return false;
  const isSamePart = pattern === undefined || other.steps.some(({ value }) => value === pattern);
  const place = [valuesOf(selectorsOf(other)), valuesOf(other.columns), attributesReadBy(other)[0]];
  return isSamePart && isDeepStrictEqual(place, [[select].flat(), [column].flat(), attr]);
}

/** Returns the outermost elements of each record. */
function itemsOfRecords(document: Document, records: readonly RecordTrace[]): ListItem[] {
  return records.map(({ range }) => {
    const item: ListItem = [];
    let node = document.first;
    while (node) {
      const own = rangeOf(node);
      const isInside = containsRange(range, own) && node.kind === 'element' && !node.isImplied;
      if (isInside) item.push(node as Element);
      const overlaps = own.start < range.end && range.start < own.end;
      node = (overlaps && !isInside ? firstChildOf(node) : null) ?? nodeAfter(node, document);
    }
    return item;
  });
}
