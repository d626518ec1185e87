// The words that a page has beside a value, and the definitions that find the value by them.
import type { Field } from '../../core/contract/field-schema';
import { resultOf } from '../../core/fields/trace';
import { HEADINGS } from '../../core/parse/element-names';
import { parentOf } from '../../core/parse/tree';
import { elementBefore } from '../../core/select/adapter';
import { normalizeLine } from '../../core/whitespace';
import { conversionsFor, type FieldDraft } from './conversions';
import { tagSelectorOf } from './element-selectors';
import { PointedValue } from './examples';
import { stemsOf } from './markup-names';
import { occurrencesOf, type SoughtValue, type ValueOccurrence } from './occurrences';
import { type FieldPlace, lettersOf, type PageIndex } from './page-index';
import { firstPieceOf, type FoundValue, valueTextOf } from './patterns';
import { WEIGHTS } from './weights';

const MAX_LABEL = 40;
const MAX_LABELS = 20;
const MAX_PARAGRAPHS = 6;
/** So many words on each side of a value may say what it is. */
const NEIGHBOURS = 3;

/** Whether a label, a path or a name in the markup says what the field's name says. */
export function saysName(words: string, name: string): boolean {
  const stems = stemsOf(words);
  return stemsOf(name).some((stem) => stems.includes(stem));
}

/** Whether the label, the neighbouring words or the attribute of an occurrence say what the field's name says. */
export function isNamedByContext(index: PageIndex, occurrence: ValueOccurrence, name: string): boolean {
  const { text, span, attr } = occurrence;
  if (attr) return saysName(attr, name);
  const label = labelBefore(index, occurrence).text;
  if (!span) return label.length <= MAX_LABEL && saysName(label, name);
  const after = text.slice(span.end, span.end + MAX_LABEL).split(/[\n\t|•·.,;]/)[0]!;
  return saysName([...label.split(' ').slice(-NEIGHBOURS), ...after.trim().split(' ', NEIGHBOURS)].join(' '), name);
}

/** `isMarked` says that a colon or its element shows it to be a label. */
export function labelBefore(
  index: PageIndex,
  { element, text, span, attr }: ValueOccurrence,
): { text: string; isMarked: boolean } {
  const line =
    span && !attr
      ? text
          .slice(0, span.start)
          .split(/[\n\t]/)
          .at(-1)!
          .trim()
      : '';
  // A line may have several labels, each in an element of its own.
  const inner = line && index.textNodesIn(element).findLast(({ node }) => isEndOf(line, node.value));
  const inText = inner ? normalizeLine(inner.node.value) : line;
  if (/\p{L}/u.test(inText)) return { text: inText, isMarked: /[:：]$/.test(inText) };
  const textNode = index.textNodesBeside(element, -1, 2).find(({ start, end }) => end > start);
  if (!textNode) return { text: '', isMarked: false };
  const holder = parentOf(textNode.node)!;
  const holders = index.sizeOf(holder) === textNode.end - textNode.start ? index.wrappersOf(holder) : [];
  const words = holders[0] ? index.textOf(holders.at(-1)!) : normalizeLine(textNode.node.value);
  const isCell = holders.some(
    (each) =>
      each.name === 'td' &&
      index.textNodesBeside(each, -1, 1).every(({ node }) => index.placeOf(node) < index.placeOf(parentOf(each)!)),
  );
  return {
    text: words,
    isMarked: /[:：]$/.test(words) || isCell || holders.some((each) => /^(?:dt|th|label)$/.test(each.name)),
  };
}

function isEndOf(line: string, label: string): boolean {
  return /[:：]\s*$/.test(label) && line.endsWith(normalizeLine(label));
}

/** The words that stand before each value, if they are the same for all. `isMarked` says that they are written as a label. */
function sharedLabelOf(
  found: readonly (SoughtValue & ValueOccurrence)[],
  name: string,
): { label: string; isMarked: boolean } | undefined {
  const labels = found
    .slice(0, MAX_LABELS)
    .flatMap((each, at) => (each.scope === found[at - 1]?.scope ? [] : labelBefore(each.index, each)));
  const first = labels[0]!;
  const singularOf = (text: string): string => lettersOf(text).replace(/s$/, '');
  if (labels.some(({ text }) => singularOf(text) !== singularOf(first.text))) return undefined;
  const label = first.text.replace(/\s*[:：]$/, '');
  const isWords =
    /\p{L}/u.test(label) && !/\d/.test(label.replace(/(?<=\p{L})-\d+$/u, '')) && label.length <= MAX_LABEL;
  return isWords ? { label, isMarked: first.isMarked || saysName(label, name) || labels.length > 2 } : undefined;
}

/** The definitions with `label`. */
export function labelDrafts(
  found: readonly (SoughtValue & ValueOccurrence)[],
  place: FieldPlace,
  isMany: boolean,
): FieldDraft[] {
  const { label, isMarked } = sharedLabelOf(found, place.name) ?? {};
  if (label === undefined) return [];
  const { element, attr, span, example } = found[0]!;
  const isNamed = saysName(label, place.name);
  // The label of a list follows the number of its items.
  const otherNumber = label.endsWith('s') ? label.slice(0, -1) : `${label}s`;
  const source = { label: isMany && isNamed && /^[a-z ]+$/i.test(label) ? [label, otherNumber] : label };
  const cost = isNamed ? WEIGHTS.namedLabel : isMarked ? WEIGHTS.label : WEIGHTS.unmarkedLabel;
  const drafted = (keys: Field, conversions: readonly FieldDraft[], more = 0): FieldDraft[] =>
    conversions.map((draft) => ({ field: { ...source, ...keys, ...draft.field }, cost: cost + draft.cost + more }));
  const inElement = { select: tagSelectorOf(element), attr };
  if (attr) return drafted(inElement, conversionsFor(found));
  const named = found.slice(0, MAX_LABELS).map((each) => inLabelledText(each, label, place));
  if (!named.every((each) => each !== undefined)) return [];
  const isShared = named.some((each, at) => each.span && found[at]!.scope === found[at - 1]?.scope);
  const conversions = conversionsFor(named, isShared);
  if (isMany && !span && !/^(?:dd|td|div|p)$/.test(element.name)) {
    // A heading has a line of its own, and so is no `label` for the items after it.
    const heading = elementBefore(element);
    const select =
      heading &&
      HEADINGS.has(heading.name) &&
      !/["\\]/.test(label) &&
      `${heading.name}:contains("${label}") ~ ${inElement.select}`;
    const keys = select ? { label: undefined, select } : inElement;
    return [...drafted(keys, conversionsFor(found)), ...drafted({}, conversions, WEIGHTS.aroundSoleItem)];
  }
  // A code such as a phone number ends where the line goes on with something else.
  const isBareCode = span && !(example instanceof PointedValue) && /^\P{L}{7,}$/u.test(valueTextOf(found[0]!));
  return drafted(
    {},
    conversions.map((draft) =>
      isBareCode && !draft.field.type && draft.cost === 0
        ? { ...draft, field: { pattern: firstPieceOf('|•·') } }
        : draft,
    ),
  );
}

/** Where the value is in the text that the core gives for a label. */
function inLabelledText(
  found: SoughtValue & ValueOccurrence,
  label: string,
  place: FieldPlace,
): FoundValue | undefined {
  const { index, scope, example } = found;
  const value = valueTextOf(found);
  const texts = index.read({ label, many: true }, place, [scope])?.traces.flatMap(resultOf) ?? [];
  const text = texts.find((each): each is string => typeof each === 'string' && each.includes(value));
  // Another page may have the label's plural, and the core leaves out what is hidden in a value.
  if (text === undefined || text === value) return { index, example, text: value };
  const start = text.indexOf(value);
  return { index, example, text, span: { start, end: start + value.length }, isLabelled: true };
}

/**
 * For a figure in prose: the paragraph that has the words beside it, wherever that stands tomorrow.
 * Editors do not keep to one tag, so the whole page is the second choice. A second match there fails.
 */
export function phraseDrafts(value: SoughtValue, name: string): FieldDraft[] {
  const { index } = value;
  const paragraphs = occurrencesOf(value, 'parts').filter(
    ({ element, attr }) => !attr && /^(?:p|li)$/.test(element.name),
  );
  return paragraphs.slice(0, MAX_PARAGRAPHS).flatMap((occurrence) =>
    conversionsFor([{ ...value, ...occurrence }], false, ({ phrase }) => phrase !== undefined).flatMap(
      ({ field, cost, phrase }) => {
        if (phrase === undefined) return [];
        const isNamed = isNamedByContext(index, occurrence, name);
        // The space beside the value tells "cases to 94" from "cases today".
        return [phrase.trim(), phrase].map((words) => {
          const paragraph = `${occurrence.element.name}:contains("${words}")`;
          return {
            field: { select: field.pick ? paragraph : [paragraph, 'body'], ...field },
            cost: cost + WEIGHTS.phrase + (isNamed ? WEIGHTS.namedByContext : 0),
          };
        });
      },
    ),
  );
}
