// Finds the labels and other words next to a value, and drafts fields that locate the value by those words.
import type { Field } from '../../core/contract/field-schema';
import { resultOf } from '../../core/fields/trace';
import { HEADINGS } from '../../core/parse/element-names';
import { parentOf } from '../../core/parse/tree';
import { elementBefore } from '../../core/select/adapter';
import { normalizeLine } from '../../core/whitespace';
import { conversionsFor, type FieldDraft } from './conversions';
import { tagSelectorOf } from './element-selectors';
import { ElementExample } from './examples';
import { stemsOf } from './markup-names';
import { occurrencesOf, type SoughtValue, type ValueOccurrence } from './occurrences';
import { type FieldPlace, lettersOf, type PageIndex } from './page-index';
import { firstPiecePattern, type FoundValue, valueTextOf } from './patterns';
import { WEIGHTS } from './weights';

const MAX_LABEL_LENGTH = 40;
const MAX_LABELS = 20;
const MAX_PARAGRAPHS = 6;
/** The number of words on each side of a value that are compared with the field's name. */
const NEIGHBOUR_WORDS = 3;

/** True if `words` (a label, a path or a name from the markup) shares a word stem with the field's name. */
export function sharesStemWith(words: string, name: string): boolean {
  const stems = stemsOf(words);
  return stemsOf(name).some((stem) => stems.includes(stem));
}

/** True if the occurrence's label, neighbouring words or attribute name share a word stem with the field's name. */
export function isNamedByContext(index: PageIndex, occurrence: ValueOccurrence, name: string): boolean {
  const { text, span, attr } = occurrence;
  if (attr) return sharesStemWith(attr, name);
  const label = labelBefore(index, occurrence).text;
  if (!span) return label.length <= MAX_LABEL_LENGTH && sharesStemWith(label, name);
  const after = text.slice(span.end, span.end + MAX_LABEL_LENGTH).split(/[\n\t|•·.,;]/)[0]!;
  return sharesStemWith(
    [...label.split(' ').slice(-NEIGHBOUR_WORDS), ...after.trim().split(' ', NEIGHBOUR_WORDS)].join(' '),
    name,
  );
}

/**
 * Returns the text before a value. `isMarked` is true if a colon or a tag such as `dt` shows that the text is a label.
 */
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
  // A line may have several labels, each in its own element. Only the last label belongs to this value.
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
      index
        .textNodesBeside(each, -1, 1)
        .every(({ node }) => index.orderIndexOf(node) < index.orderIndexOf(parentOf(each)!)),
  );
  return {
    text: words,
    isMarked: /[:：]$/.test(words) || isCell || holders.some((each) => /^(?:dt|th|label)$/.test(each.name)),
  };
}

function isEndOf(line: string, label: string): boolean {
  return /[:：]\s*$/.test(label) && line.endsWith(normalizeLine(label));
}

/**
 * Returns the label before the values, if all values have the same label. `isMarked` is true if there is evidence that
 * the words really are a label: the markup, the field's name, or repetition.
 */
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
    /\p{L}/u.test(label) && !/\d/.test(label.replace(/(?<=\p{L})-\d+$/u, '')) && label.length <= MAX_LABEL_LENGTH;
  return isWords ? { label, isMarked: first.isMarked || sharesStemWith(label, name) || labels.length > 2 } : undefined;
}

/** Drafts fields that locate the values by their label, usually with the `label` key. */
export function labelDrafts(
  found: readonly (SoughtValue & ValueOccurrence)[],
  place: FieldPlace,
  isMany: boolean,
): FieldDraft[] {
  const { label, isMarked } = sharedLabelOf(found, place.name) ?? {};
  if (label === undefined) return [];
  const { element, attr, span, example } = found[0]!;
  const isNamed = sharesStemWith(label, place.name);
  // A list's label may be singular or plural, depending on the number of items.
  const singularOrPlural = label.endsWith('s') ? label.slice(0, -1) : `${label}s`;
  const source = { label: isMany && isNamed && /^[a-z ]+$/i.test(label) ? [label, singularOrPlural] : label };
  const cost = isNamed ? WEIGHTS.namedLabel : isMarked ? WEIGHTS.label : WEIGHTS.unmarkedLabel;
  const draftsWith = (keys: Field, conversions: readonly FieldDraft[], more = 0): FieldDraft[] =>
    conversions.map((draft) => ({ field: { ...source, ...keys, ...draft.field }, cost: cost + draft.cost + more }));
  const inElement = { select: tagSelectorOf(element), attr };
  if (attr) return draftsWith(inElement, conversionsFor(found));
  const named = found.slice(0, MAX_LABELS).map((each) => findInLabelledText(each, label, place));
  if (!named.every((each) => each !== undefined)) return [];
  const isShared = named.some((each, at) => each.span && found[at]!.scope === found[at - 1]?.scope);
  const conversions = conversionsFor(named, isShared);
  if (isMany && !span && !/^(?:dd|td|div|p)$/.test(element.name)) {
    // A heading is on its own line, so `label` would not find the items after it. Use a selector instead.
    const heading = elementBefore(element);
    const select =
      heading &&
      HEADINGS.has(heading.name) &&
      !/["\\]/.test(label) &&
      `${heading.name}:contains("${label}") ~ ${inElement.select}`;
    const keys = select ? { label: undefined, select } : inElement;
    return [...draftsWith(keys, conversionsFor(found)), ...draftsWith({}, conversions, WEIGHTS.aroundSoleItem)];
  }
  // A code such as a phone number may be followed by other text on its line, so cut it at the first separator.
  const isBareCode = span && !(example instanceof ElementExample) && /^\P{L}{7,}$/u.test(valueTextOf(found[0]!));
  return draftsWith(
    {},
    conversions.map((draft) =>
      isBareCode && !draft.field.type && draft.cost === 0
        ? { ...draft, field: { pattern: firstPiecePattern('|•·') } }
        : draft,
    ),
  );
}

/** Locates the value in the text that a field with this `label` would extract. */
function findInLabelledText(
  found: SoughtValue & ValueOccurrence,
  label: string,
  place: FieldPlace,
): FoundValue | undefined {
  const { index, scope, example } = found;
  const value = valueTextOf(found);
  const texts = index.read({ label, many: true }, place, [scope])?.traces.flatMap(resultOf) ?? [];
  const text = texts.find((each): each is string => typeof each === 'string' && each.includes(value));
  // The text may be missing because this page has the label's plural, or because the core removed hidden words.
  if (text === undefined || text === value) return { index, example, text: value };
  const start = text.indexOf(value);
  return { index, example, text, span: { start, end: start + value.length }, isLabelled: true };
}

/**
 * Drafts fields for a number or date in prose, which select the paragraph by the words next to the value. Authors do
 * not always use the same tag, so the whole page is the fallback. A second match in the page makes the field fail.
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
        // The phrase is also tried with its outer space, which distinguishes "cases to 94" from "cases today".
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
