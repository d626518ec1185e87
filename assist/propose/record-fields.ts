// Decides which parts of a list's items are worth extracting as fields.
import { maxBy, sumOf, take, uniqueBy } from '../../core/collections';
import { compileFields } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { cellsUnder, type Column, type Table } from '../../core/fields/table-model';
import { ancestorsOf, descendantsOf, type Element } from '../../core/parse/tree';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { loosenField, extractDrafts, textsOfTraces, tightenField, type TracesByPage } from '../edits/new-field';
import type { TrialContext } from '../edits/trial';
import { lineageOf, valueAttribute } from '../elements';
import { columnName, typeHintOf, valueName } from '../infer/field-names';
import { ownNameOf } from '../infer/markup-names';
import { type ItemPart, itemPartsOf, textPartsOf } from '../infer/parts';
import { selectorsFor, usesPosition } from '../infer/selector';
import { NAME_KINDS, type SelectorDraft, subjectOf } from '../infer/selector-draft';
import type { ListItem } from '../infer/similar';

/** A candidate field that has not been tried on the page yet. */
export interface FieldIdea {
  field: Field;
  /** The page's own name for the value, such as a class name or a column header. */
  hint: string;
  /**
   * True if the element's own name, such as a class, suggests data. More records must then share its text before it
   * counts as a label.
   */
  isData?: boolean;
  /** True for the item itself, its heading or the heading's link. Every item is assumed to have these. */
  isMain?: boolean;
  /** True if only an inline tag such as `b` distinguishes the element from the rest of the item. */
  isBareInline?: boolean;
  nameFor: (field: Field, texts: string[]) => string;
}

/** A candidate field that has been tried on the pages, with a type inferred from its values. */
export interface RecordField extends FieldIdea {
  name: string;
  tracesByPage: TracesByPage;
}

/** One link and one image may be added beyond this limit. */
const MAX_TEXT_FIELDS = 6;
const MAX_PARTS = 20;
const MIN_COVERAGE = 0.5;
const MAX_PATH_STEPS = 2;
const INLINE = new Set(['span', 'b', 'i', 'em', 'strong']);
const WHOLE_ITEM = ':scope';
/** If this many records have the same text in an element, the text is a label, even if the markup names it as data. */
const LABEL_RECORDS = 10;

export function fieldIdeasIn(page: PageText, items: readonly ListItem[]): FieldIdea[] {
  const parts = itemPartsOf(items);
  const texts = textPartsOf(page, parts);
  const isCommon = ({ elements, itemCount: spread }: ItemPart): boolean =>
    spread >= items.length / (ownNameOf(elements[0]!) ? 5 : 2);
  const isUsable = (part: ItemPart): boolean => texts.has(part) || /^(?:a|img)$/.test(part.elements[0]!.name);
  const usable = parts.filter((part) => isCommon(part) && isUsable(part)).slice(0, MAX_PARTS);
  const scopes = items.flat();
  const firstElements = new Set(items.map(([head]) => head));
  const ideas = usable.flatMap((part) => {
    // Prefer an element without a name, because a name that only some of the elements have does not describe the field.
    const element = part.elements.find((each) => !ownNameOf(each)) ?? part.elements[0]!;
    const record = lineageOf(element).find((outer) => firstElements.has(outer));
    const isSelf = element === record && items.every(({ length }) => length === 1);
    const [selector] = isSelf ? [] : take(selectorsFor(page.document, part.elements, { scopes }), 1);
    const select = isSelf ? WHOLE_ITEM : selector?.text;
    if (!select || (selector && isLongPath(selector))) return [];
    const attr = valueAttribute(element);
    const isMain = isSelf || [element, ...ancestorsOf(element).slice(0, 2)].some((outer) => HEADINGS.has(outer.name));
    const value: FieldIdea = {
      isMain,
      isBareInline: selector && isBareInline(selector),
      field: { select, attr: part.elements.every((each) => valueAttribute(each) === attr) ? attr : undefined },
      hint: typeHintOf(element),
      isData: ownNameOf(element) !== undefined && !/^(?:a|button|img)$/.test(element.name),
      nameFor: (field, values) => valueName(element, field, values, record ?? items[0]![0]),
    };
    const link: FieldIdea = {
      field: { select: isSelf ? undefined : select, attr: 'href' },
      hint: '',
      isMain,
      nameFor: () => 'link',
    };
    return [...(element.name !== 'a' || texts.has(part) ? [value] : []), ...(element.name === 'a' ? [link] : [])];
  });
  const addsWholeText =
    items.every(([top, next]) => !next && top!.name !== 'tr') &&
    !ideas.some(({ field }) => field.select === WHOLE_ITEM && !field.attr);
  return addsWholeText
    ? [...ideas, { field: { select: WHOLE_ITEM }, hint: '', isMain: true, nameFor: () => 'text' }]
    : ideas;
}

function isLongPath(selector: SelectorDraft): boolean {
  return usesPosition(selector) && selector.tokens.filter(({ kind }) => kind === 'combinator').length > MAX_PATH_STEPS;
}

function isBareInline({ tokens }: SelectorDraft): boolean {
  const [tag, ...others] = subjectOf(tokens);
  return tag?.kind === 'tag' && INLINE.has(tag.name) && !others.some(({ kind }) => NAME_KINDS.includes(kind));
}

/** Adds a field for the item's whole text if that text is one short line, or if the other fields miss much of it. */
function withWholeText(parts: readonly RecordField[], whole: RecordField | undefined): readonly RecordField[] {
  const lengthOf = (part: RecordField): number => textsOnPage(part).join('').length;
  const texts = parts.filter(({ field }) => !field.attr || field.attr === 'datetime');
  if (!whole || texts.some((part) => lengthOf(part) === lengthOf(whole))) return parts;
  const isLine = textsOnPage(whole).every((text) => /^.{1,200}$/.test(text));
  // Drop untyped parts that only an inline tag identifies, because an item on the next page may have several such tags.
  const isReliable = (part: RecordField): boolean => !part.isBareInline || part.field.type !== undefined;
  if (isLine) return [whole, ...parts.filter(isReliable)];
  return sumOf(texts, lengthOf) < MIN_COVERAGE * lengthOf(whole) ? [whole, ...parts] : parts;
}

/**
 * Drops labels such as "Read more", duplicates of another field, and all links and images except the main one of each.
 */
export function usefulFields(all: readonly RecordField[]): readonly RecordField[] {
  const whole =
    all.length > 1 ? all.find(({ field, isData }) => field.select === WHOLE_ITEM && isData === undefined) : undefined;
  const parts = all.filter((part) => part !== whole && !isSeparator(part) && !isLabel(part));
  const isUrlField = ({ field }: RecordField): boolean => /href|src/.test(String(field.attr));
  const addresses = parts.filter((part) => isUrlField(part) && !part.field.many);
  const scoreOf = (part: RecordField): number => new Set(textsOnPage(part)).size + Number(part.field.type === 'url');
  const link = maxBy(
    addresses.filter(({ field }) => field.attr === 'href'),
    scoreOf,
  );
  const image = maxBy(
    addresses.filter(({ field }) => field.attr !== 'href'),
    scoreOf,
  );
  const texts = uniqueBy(
    parts.filter((part) => !isUrlField(part)),
    (part) => textsOnPage(part).join('\n'),
  );
  const requiredFirst = texts.toSorted((a, b) => Number(!!a.field.optional) - Number(!!b.field.optional));
  const kept = new Set(requiredFirst.slice(0, MAX_TEXT_FIELDS));
  const chosen = [...texts.filter((part) => kept.has(part)), link, image].filter((part) => part !== undefined);
  return withWholeText(chosen, whole);
}

/** True for punctuation between two parts, such as a dot or a dash. */
function isSeparator({ field, tracesByPage }: RecordField): boolean {
  const texts = textsOfTraces(tracesByPage.flat());
  return !field.attr && texts.every((text) => !/[\p{L}\p{N}]/u.test(text)) && new Set(texts).size < 3;
}

/**
 * True if all records have the same text. A text that only a few records have is a badge such as "New", and counts as
 * data.
 */
function isLabel({ field, tracesByPage, isData }: RecordField): boolean {
  const traces = tracesByPage.flat();
  const texts = textsOfTraces(traces);
  const isBadge = field.optional && !field.attr && texts.length < traces.length / 2;
  const isNumberOrDate = /date|number|integer/.test(field.type ?? '');
  return traces.length >= (isData ? LABEL_RECORDS : 2) && new Set(texts).size === 1 && !isNumberOrDate && !isBadge;
}

function textsOnPage({ tracesByPage }: RecordField): string[] {
  return textsOfTraces(tracesByPage[0]!);
}

/**
 * Tries the ideas, and returns those that find a value on the page, with a type and options. Names may not be unique
 * yet.
 */
export function recordFieldsFor(
  context: TrialContext,
  page: PageText,
  source: Field,
  ideas: readonly FieldIdea[],
): RecordField[] {
  const fields = Object.fromEntries(ideas.map(({ field }, index) => [index, loosenField(field)]));
  const tracesOf = extractDrafts(context, compileFields({ draft: { ...source, fields } }));
  return ideas.flatMap((idea, index) => {
    const tracesByPage = tracesOf(String(index));
    const texts = textsOfTraces(tracesByPage[0]!);
    const field = tightenField(page, idea.field, tracesByPage, idea.hint);
    return texts.length > 0 ? { ...idea, name: idea.nameFor(field, texts), field, tracesByPage } : [];
  });
}

export function columnIdea({ header }: Column): FieldIdea {
  return { field: { column: header }, hint: header, nameFor: () => columnName(header) };
}

/**
 * Returns a field for the column's text. If it is the first column and every cell is a link, also a field for the link.
 */
export function fieldIdeasForColumn(page: PageText, table: Table, column: Column): FieldIdea[] {
  const isLink = (cell: Element): boolean => {
    const links = descendantsOf(cell).filter(({ name }) => name === 'a');
    return links.length === 1 && page.lineOf(links[0]!) === page.lineOf(cell);
  };
  const isLinked = column === table.columns[0] && table.rows.every((row) => cellsUnder(row, [column]).every(isLink));
  const link: FieldIdea = {
    field: { column: column.header, select: 'a', attr: 'href' },
    hint: '',
    nameFor: () => 'link',
  };
  return [columnIdea(column), ...(isLinked ? [link] : [])];
}
