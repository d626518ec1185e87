// Which parts of a list's items are worth a field.
import { compileFields } from '../../core/contract/compile';
import type { Field } from '../../core/contract/field-schema';
import { cellsUnder, type Column, type Table } from '../../core/fields/table-model';
import { ancestorsOf, descendantsOf, type Element } from '../../core/parse/tree';
import { HEADINGS } from '../../core/parse/element-names';
import type { PageText } from '../../core/text/page-text';
import { maxBy, sumOf, take, uniqueBy } from '../collections';
import { loosened, readDrafts, textsOfTraces, tightened, type TracesByPage } from '../edits/new-field';
import type { TrialContext } from '../edits/trial';
import { lineageOf, valueAttribute } from '../elements';
import { columnName, hintOf, valueName } from '../infer/field-names';
import { ownNameOf } from '../infer/markup-names';
import { type ItemPart, itemPartsOf, textPartsOf } from '../infer/parts';
import { selectorsFor, usesPosition } from '../infer/selector';
import { NAMES, type SelectorDraft, subjectOf } from '../infer/selector-draft';
import type { Item } from '../infer/similar';

/** A place that may be worth a field. It has not been read yet. */
export interface FieldIdea {
  field: Field;
  /** What the page calls it. */
  hint: string;
  /** The page names it as data, so it is no mere label even if a few records agree on it. */
  isData?: boolean;
  /** It is the item itself, its heading, or that heading's link, which no item is without. */
  isMain?: boolean;
  /** Only an inline tag such as `b` tells it from the rest of the item. */
  isBareInline?: boolean;
  nameFor: (field: Field, texts: string[]) => string;
}

/** An idea that has been read, and typed by what came out. */
export interface RecordField extends FieldIdea {
  name: string;
  tracesByPage: TracesByPage;
}

/** Beside one link and one picture. */
const MAX_TEXT_FIELDS = 6;
const MAX_PARTS = 20;
const MIN_COVERAGE = 0.5;
const MAX_PATH_STEPS = 2;
const INLINE = new Set(['span', 'b', 'i', 'em', 'strong']);
const WHOLE = ':scope';
/** So many records that agree on a text show it to be a label, whatever it is called. */
const LABEL_RECORDS = 10;

export function ideasIn(page: PageText, items: readonly Item[]): FieldIdea[] {
  const parts = itemPartsOf(items);
  const texts = textPartsOf(page, parts);
  const isCommon = ({ elements, spread }: ItemPart): boolean =>
    spread >= items.length / (ownNameOf(elements[0]!) ? 5 : 2);
  const isUsable = (part: ItemPart): boolean => texts.has(part) || /^(?:a|img)$/.test(part.elements[0]!.name);
  const usable = parts.filter((part) => isCommon(part) && isUsable(part)).slice(0, MAX_PARTS);
  const scopes = items.flat();
  const tops = new Set(items.map(([head]) => head));
  const ideas = usable.flatMap((part) => {
    // A name that only some of them have is not the part's.
    const element = part.elements.find((each) => !ownNameOf(each)) ?? part.elements[0]!;
    const record = lineageOf(element).find((outer) => tops.has(outer));
    const isSelf = element === record && items.every(({ length }) => length === 1);
    const [selector] = isSelf ? [] : take(selectorsFor(page.document, part.elements, { scopes }), 1);
    const select = isSelf ? WHOLE : selector?.text;
    if (!select || (selector && isLongPath(selector))) return [];
    const attr = valueAttribute(element);
    const isMain = isSelf || [element, ...ancestorsOf(element).slice(0, 2)].some((outer) => HEADINGS.has(outer.name));
    const value: FieldIdea = {
      isMain,
      isBareInline: selector && isBareInline(selector),
      field: { select, attr: part.elements.every((each) => valueAttribute(each) === attr) ? attr : undefined },
      hint: hintOf(element),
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
  const isWhole =
    items.every(([top, next]) => !next && top!.name !== 'tr') &&
    !ideas.some(({ field }) => field.select === WHOLE && !field.attr);
  return isWhole ? [...ideas, { field: { select: WHOLE }, hint: '', isMain: true, nameFor: () => 'text' }] : ideas;
}

function isLongPath(selector: SelectorDraft): boolean {
  return usesPosition(selector) && selector.tokens.filter(({ kind }) => kind === 'combinator').length > MAX_PATH_STEPS;
}

function isBareInline({ tokens }: SelectorDraft): boolean {
  const [tag, ...others] = subjectOf(tokens);
  return tag?.kind === 'tag' && INLINE.has(tag.name) && !others.some(({ kind }) => NAMES.includes(kind));
}

/** An item's whole text is wanted if it is one short line in pieces, or if its parts leave much of it out. */
function withWholeText(parts: readonly RecordField[], whole: RecordField | undefined): readonly RecordField[] {
  const lengthOf = (part: RecordField): number => textsOnPage(part).join('').length;
  const texts = parts.filter(({ field }) => !field.attr || field.attr === 'datetime');
  if (!whole || texts.some((part) => lengthOf(part) === lengthOf(whole))) return parts;
  const isLine = textsOnPage(whole).every((text) => /^.{1,200}$/.test(text));
  // Those that are told apart only by their tag may be several on the next page.
  const isTelling = (part: RecordField): boolean => !part.isBareInline || part.field.type !== undefined;
  if (isLine) return [whole, ...parts.filter(isTelling)];
  return sumOf(texts, lengthOf) < MIN_COVERAGE * lengthOf(whole) ? [whole, ...parts] : parts;
}

/** Without labels such as "Read more", repeats of another field, and all links and pictures but the main one. */
export function worthHaving(all: readonly RecordField[]): readonly RecordField[] {
  const whole =
    all.length > 1 ? all.find(({ field, isData }) => field.select === WHOLE && isData === undefined) : undefined;
  const parts = all.filter((part) => part !== whole && !isSeparator(part) && !isLabel(part));
  const isAddress = ({ field }: RecordField): boolean => /href|src/.test(String(field.attr));
  const addresses = parts.filter((part) => isAddress(part) && !part.field.many);
  const worthOf = (part: RecordField): number => new Set(textsOnPage(part)).size + Number(part.field.type === 'url');
  const link = maxBy(
    addresses.filter(({ field }) => field.attr === 'href'),
    worthOf,
  );
  const image = maxBy(
    addresses.filter(({ field }) => field.attr !== 'href'),
    worthOf,
  );
  const texts = uniqueBy(
    parts.filter((part) => !isAddress(part)),
    (part) => textsOnPage(part).join('\n'),
  );
  const requiredFirst = texts.toSorted((a, b) => Number(!!a.field.optional) - Number(!!b.field.optional));
  const kept = new Set(requiredFirst.slice(0, MAX_TEXT_FIELDS));
  const chosen = [...texts.filter((part) => kept.has(part)), link, image].filter((part) => part !== undefined);
  return withWholeText(chosen, whole);
}

/** A dot or a dash between two parts. */
function isSeparator({ field, tracesByPage }: RecordField): boolean {
  const texts = textsOfTraces(tracesByPage.flat());
  return !field.attr && texts.every((text) => !/[\p{L}\p{N}]/u.test(text)) && new Set(texts).size < 3;
}

/** The records agree on it. If few of them have it, it is a badge, which says something. */
function isLabel({ field, tracesByPage, isData }: RecordField): boolean {
  const traces = tracesByPage.flat();
  const texts = textsOfTraces(traces);
  const isBadge = field.optional && !field.attr && texts.length < traces.length / 2;
  const isFigure = /date|number|integer/.test(field.type ?? '');
  return traces.length >= (isData ? LABEL_RECORDS : 2) && new Set(texts).size === 1 && !isFigure && !isBadge;
}

function textsOnPage({ tracesByPage }: RecordField): string[] {
  return textsOfTraces(tracesByPage[0]!);
}

/** The ideas that have a value on the page, each with its type and options. Names may still repeat. */
export function recordFieldsFor(
  context: TrialContext,
  page: PageText,
  source: Field,
  ideas: readonly FieldIdea[],
): RecordField[] {
  const fields = Object.fromEntries(ideas.map(({ field }, index) => [index, loosened(field)]));
  const tracesOf = readDrafts(context, compileFields({ draft: { ...source, fields } }));
  return ideas.flatMap((idea, index) => {
    const tracesByPage = tracesOf(String(index));
    const texts = textsOfTraces(tracesByPage[0]!);
    const field = tightened(page, idea.field, tracesByPage, idea.hint);
    return texts.length > 0 ? { ...idea, name: idea.nameFor(field, texts), field, tracesByPage } : [];
  });
}

export function columnIdea({ header }: Column): FieldIdea {
  return { field: { column: header }, hint: header, nameFor: () => columnName(header) };
}

/** The column's text and, for the first column, the link that each of its cells is. */
export function ideasUnder(page: PageText, table: Table, column: Column): FieldIdea[] {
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
