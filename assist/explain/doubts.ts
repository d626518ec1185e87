// Why a reading may not be what a rule is meant to read. A candidate is certain only if nothing here speaks against it.
import type { Scope } from '../../core/fields/scope';
import type { Element } from '../../core/parse/tree';
import { concealerOf } from '../../core/text/concealed';
import { normalizeLine } from '../../core/whitespace';
import { quote } from '../../core/wording';
import { takeOut } from '../collections';
import { lineageInBody, lineageOf } from '../elements';
import { kindOfName, namesOf, stemsOf, wordsOfName } from '../infer/markup-names';
import { DATE } from '../infer/occurrences';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { labelOf, type PageValues, textsOfPage } from './likeness';
import { lettersKeyOf, type Side } from './sides';
import { type FieldReading, type OldValues, readsStatedValue } from './values';

/** A reading that scores within this of the best one is its rival. */
export const MARGIN = 1.5;
/** A longer text is prose, whatever numbers it holds. */
const MAX_FIGURE = 40;
const NEAR_TEXT_NODES = 8;
/** No evidence on the page can show that a value which kept its place has lapsed. Only a name can. */
const LAPSED =
  /^(?:old|was|prev|previous|former|original|compare|closed|ended|expired|archived?|past|filled|cancell?ed|sold|discontinued|deprecated|disabled)$/;
const CODE = /\p{Nd}[-/.:]\p{L}|\p{L}[-/.:]?\p{Nd}|\p{Nd}[-/:]\p{Nd}/u;
const AMOUNT = /\p{Sc} ?\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?|\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?(?: ?\p{Sc})?/gu;
const UNIT = /[\p{Sc}%]|(?<=\()[^()]+(?=\))|\b[A-Z]{3}\b|\b(?:hour|da[iy]|week|month|year|annual)/giu;

/** For a value. `rivals` are the other readings. */
export function doubtsAbout(
  old: OldValues,
  reading: FieldReading,
  rivals: readonly FieldReading[],
  sides: { old: Side; now: Side },
): string[] {
  const { values, likeness } = reading;
  const isFigure = areFigures(old);
  const isSame = likeness.same >= 0.75 || lettersKeyOf(values.texts) === lettersKeyOf(old.texts);
  const isVouched =
    reading.witnesses.some(readsStatedValue) ||
    (!isFigure && (likeness.title === 1 || likeness.tag > 0.95) && (isSame || likeness.title + likeness.tag > 1.95));
  const rival = rivals.find(
    (other) =>
      other.score > reading.score - MARGIN &&
      !(old.field.many && (isSame || isVouched) && isPartOf(other.values, values)),
  );
  const isSingle = !old.field.many && !values.isInRecords;
  const doubts = [
    rival && rivalDoubt(rival),
    !isSame &&
      !isVouched &&
      !keepsName(old, reading) &&
      'The values are new, and no name or label shows that they are the same thing.',
    !isSame && isVouched && isFigure && renamedValueDoubt(old, values),
    isFigure && rivalFigureDoubt(old, values, sides),
    isFigure && isSame && !isVouched && chanceNumberDoubt(old, values),
    isFigure && changedUnitDoubt(old, values, isSame),
    !isSame && placeholderDoubt(old, values),
    !isSame && isFigure && old.elements[0] && !values.elements[0] && 'The value is new, and the page does not show it.',
    isSingle && !isFigure && !isVouched && rivalTextDoubt(reading, rivals),
    ...(old.elements[0] && values.elements[0]
      ? [
          changedLabelDoubt(old, values, isSame, isFigure || (isSingle && !isVouched)),
          old.field.many &&
            !values.isInRecords &&
            !isVouched &&
            otherListDoubt(old.index, old.elements[0], values.index, values.elements[0]),
          lapsedDoubt(old.elements[0], values.elements[0], !isVouched),
        ]
      : []),
  ];
  return doubts.filter((doubt) => typeof doubt === 'string');
}

/** For a rule that still gives a value, but in other records. `next` is the next likeliest reading. */
export function movedValueDoubt(
  old: OldValues,
  reading: FieldReading,
  next: FieldReading | undefined,
): string | undefined {
  const rival = next && next.score > reading.score - MARGIN && next.values.texts[0]!;
  return rival ? `${quote(rival, 40)} could be meant as well.` : placeholderDoubt(old, reading.values);
}

/** Numbers, dates or codes, of which a page has many that look alike. */
function areFigures({ attr, texts, field }: OldValues): boolean {
  const isFigure = (text: string): boolean =>
    text.length <= MAX_FIGURE && /\p{Nd}/u.test(text) && lettersOf(text).replace(/\p{N}/gu, '').length < 16;
  return !attr?.match(/href|src/) && texts.slice(0, 50).every(isFigure) && (!field.many || field.type !== undefined);
}

function rivalDoubt({ values: { texts } }: FieldReading): string {
  const more = texts.length > 1 ? ` and ${texts.length - 1} more` : '';
  return `${quote(texts[0]!, 40)}${more} could be meant as well.`;
}

function isPartOf(part: PageValues, whole: PageValues): boolean {
  const known = new Set(whole.texts.map(lettersOf));
  return part.texts.every((text) => known.has(lettersOf(text)));
}

/** The words of each name that the first value has, without a version's number. */
function wordsOfNames({ index, elements: [first] }: PageValues): string[][] {
  const names = (first ? index.wrappersOf(first) : [])
    .flatMap(namesOf)
    .map((name) => name.slice(1).replace(/[-_]?v?\d+$/, ''));
  return names
    .filter((name) => kindOfName(name) === 'meaningful')
    .map((name) => wordsOfName(name).map((word) => word.toLowerCase()));
}

/** A name that is on every cell, as `views-field` is, names none. */
function keepsName(old: OldValues, { values, likeness }: FieldReading): boolean {
  const names = wordsOfNames(values).map(String);
  return (
    likeness.names > 0.7 && likeness.form > 0.6 && wordsOfNames(old).some((words) => names.includes(String(words)))
  );
}

/** Under its old label, a `product-price` is the price, but a `price-cut` or a `fee` may not be. */
function renamedValueDoubt(old: OldValues, values: PageValues): string | undefined {
  const [before, after] = [wordsOfNames(old), wordsOfNames(values)];
  const isOther =
    before[0] && after[0] && !after.some((words) => before.some((known) => known.at(-1) === words.at(-1)));
  return isOther ? `The value is new, and is now called ${quote(after[0]!.join('-'))}.` : undefined;
}

/** A small number comes again by chance, and a `share-count` is no `comment-count`. */
function chanceNumberDoubt(old: OldValues, values: PageValues): string | undefined {
  const [before, after] = [wordsOfNames(old), wordsOfNames(values)];
  const isSwapped = (words: string[]): boolean =>
    before.some(
      (known) =>
        known.some((word) => words.includes(word)) &&
        known.some((word) => !after.flat().includes(word)) &&
        words.some((word) => !before.flat().includes(word)),
    );
  const name = lettersKeyOf(values.texts).length <= 3 ? after.find(isSwapped) : undefined;
  return name && `The number may be the same by chance, and is now called ${quote(name.join('-'))}.`;
}

/** What a page shows until its script has filled it in. */
function placeholderDoubt(old: PageValues, { texts }: PageValues): string | undefined {
  const isUniform = (all: readonly string[]): boolean => all.length > 1 && new Set(all).size === 1;
  const isUnfilled = (text: string): boolean => /\{\{.*\}\}|^[^.…]{0,25}(?:…|\.{3})$/.test(text.slice(0, 200));
  return (isUniform(texts) && texts.length > 2 && new Set(old.texts).size > 2) ||
    (texts.every(isUnfilled) && !old.texts.some(isUnfilled))
    ? `${quote(texts[0]!, 40)} may be a placeholder.`
    : undefined;
}

/** Another number, or date, that the old page or its records did not have. */
function rivalFigureDoubt(old: OldValues, values: PageValues, sides: { old: Side; now: Side }): string | undefined {
  const figuresIn = figureFinderFor(old);
  const textOf = (index: PageIndex, { roots }: Scope): string =>
    roots?.map((root) => index.textOf(root)).join('\n') ?? index.page.whole().text;
  const [before, after] = [sides.old, sides.now].map(({ index, scopes }) =>
    scopes.slice(0, 200).map((scope) => figuresIn(textOf(index, scope))),
  ) as [string[][], string[][]];
  const own = new Set(values.texts.flatMap(figuresIn).map(lettersOf));
  const said = (figure: string | undefined): string | undefined =>
    figure &&
    `${quote(figure, 40)} is ${old.texts.some((text) => figuresIn(text).includes(figure)) ? 'still there' : 'new too, and a value of the same kind'}.`;
  const isOther = (figure: string): boolean => !own.has(lettersOf(figure));
  if (values.isInRecords) return said(grownRecordOf(before, after)?.findLast(isOther));
  const left = before[0]!.map(lettersOf);
  for (const figure of old.texts.flatMap(figuresIn)) takeOut(left, lettersOf(figure));
  return said(after[0]!.find((figure) => isOther(figure) && !takeOut(left, lettersOf(figure))));
}

/** Gives the figures of a text that are of the old values' kind: dates, codes of their form, or numbers. */
function figureFinderFor({ texts, field }: OldValues): (text: string) => string[] {
  const model = texts[0]!;
  const trimmed = (figures: string[] | null): string[] => figures?.map((figure) => figure.trim()) ?? [];
  if (model.search(DATE) >= 0) return (text) => trimmed(text.match(DATE));
  if (field.type !== undefined || !CODE.test(model)) return (text) => trimmed(text.replace(DATE, '').match(AMOUNT));
  const blur = (text: string): string => text.replace(/\p{L}+/gu, 'a').replace(/\p{Nd}+/gu, '9');
  return (text) => text.split(/\s+/).filter((word) => blur(word) === blur(model));
}

/** The figures of a record that has more than any old one. If all have more than the barest, those of the first. */
function grownRecordOf(before: readonly string[][], after: readonly string[][]): string[] | undefined {
  const countOf = (figures: readonly string[]): number => new Set(figures).size;
  const [least, most] = [Math.min(...before.map(countOf)), Math.max(...before.map(countOf))];
  const haveAllGrown = least < most && after.every((figures) => countOf(figures) > least);
  return after.find((figures) => countOf(figures) > most) ?? (haveAllGrown ? after[0] : undefined);
}

/** A new text that is written like the value, in an element like it. */
function rivalTextDoubt(reading: FieldReading, rivals: readonly FieldReading[]): string | undefined {
  const isLike = ({ likeness: { stale, tag, names, form }, values }: FieldReading): boolean =>
    stale === 0 &&
    form > 0.6 &&
    (names > 0.5 || (tag > 0 && names >= reading.likeness.names - 0.2)) &&
    !values.texts[0]!.includes(reading.values.texts[0]!);
  const rival = rivals.find(isLike);
  return rival && `${quote(rival.values.texts[0]!, 40)} is new too, and a value of the same kind.`;
}

/** What is left of a text without its numbers: `$20 per month` and `$1,200 per month` have one frame. */
function frameOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?/gu, '9')
    .replace(/(?<!\S)[-−](?=\p{Sc}?9)/gu, 'minus')
    .replace(/(?<=\p{L}{3})s\b|[^\p{L}\p{Sc}\d%]/gu, '');
}

/** The same numbers may be written in another way, but not with another sign. */
function changedUnitDoubt(old: OldValues, { texts }: PageValues, isSame: boolean): string | undefined {
  const formOf = isSame ? (text: string): string => /[\p{Sc}%]/u.exec(text)?.[0] ?? '' : frameOf;
  const frames = new Set(old.texts.map(formOf));
  const isReframed =
    old.texts[0]!.search(DATE) < 0 &&
    old.field.type !== undefined &&
    !(isSame && frames.has('')) &&
    !texts.some((text) => frames.has(formOf(text)) || (isSame && !formOf(text)));
  return isReframed ? `${quote(texts[0]!, 40)} has another unit or form than ${quote(old.texts[0]!, 40)}.` : undefined;
}

/** Its label has changed or, where that is all that says what a value is, the words on either side of it. */
function changedLabelDoubt(
  old: PageValues,
  now: PageValues,
  isSame: boolean,
  needsNeighbours: boolean,
): string | undefined {
  const isPart = ({ index, elements, texts }: PageValues): boolean =>
    index.sizeOf(elements[0]!) > lettersOf(texts[0]!).length;
  if (needsNeighbours && isPart(now) && !isPart(old))
    return `It is now a part of ${quote(now.index.textOf(now.elements[0]!), 60)}.`;
  const [before, after] = [old, now].map(labelOf);
  const isColumn = (values: PageValues): boolean =>
    values.isInRecords && lineageOf(values.elements[0]!).some(({ name }) => name === 'td');
  if (isColumn(old) && isColumn(now) && before !== undefined && after !== undefined) {
    return lettersOf(before) === lettersOf(after) || (isSame && isOtherWord(before, after))
      ? undefined
      : `The header ${quote(after)} may mean something else than ${quote(before)}.`;
  }
  if (isColumn(old) !== isColumn(now) && (before === undefined || after === undefined)) return undefined;
  for (const direction of [-1, 1] as const) {
    const [was, is] = [neighbourOf(old, direction), neighbourOf(now, direction)];
    const isLabel = direction < 0 && (before ?? after) !== undefined;
    if ((isLabel || needsNeighbours) && frameOf(was) !== frameOf(is) && Math.min(was.length, is.length) < 60)
      return `The text ${direction < 0 ? 'before' : 'after'} it was ${was ? quote(was, 40) : 'nothing'} and is ${is ? quote(is, 40) : 'nothing'}.`;
  }
  return undefined;
}

/** In records, only what they all have beside the value is no content. */
function neighbourOf({ index, elements, isInRecords }: PageValues, direction: -1 | 1): string {
  const ends = isInRecords ? elements.slice(0, 3) : [elements.at(direction < 0 ? 0 : -1)!];
  const texts = ends.map((element) => normalizeLine(index.textNodesBeside(element, direction, 1)[0]?.node.value ?? ''));
  return texts.every((text) => frameOf(text) === frameOf(texts[0]!)) && (texts.length > 1 || !isInRecords)
    ? texts[0]!
    : '';
}

/** Over the same cells, a wholly other word is a synonym. A word that is added or swapped qualifies them. */
function isOtherWord(old: string, now: string): boolean {
  const [before, after] = [old, now].map((header) => lettersOf(header.replace(/\(.*\)/, ''))) as [string, string];
  const [oldUnit, unit] = [old, now].map((header) => (header.match(UNIT) ?? []).join().toLowerCase());
  const isRelated =
    before.includes(after) ||
    after.includes(before) ||
    stemsOf(old.replace(/\(.*\)/, '')).some((stem) => stemsOf(now).includes(stem));
  return (!oldUnit || !unit || oldUnit === unit) && (before === after || (!isRelated && !/\d/.test(before + after)));
}

/** A list that stands under a new heading may be another list, although it has the same items. */
export function otherListDoubt(before: PageIndex, old: Element, after: PageIndex, now: Element): string | undefined {
  const known = textsOfPage(before);
  const [oldHeading, heading] = [before.headingBefore(old), after.headingBefore(now)];
  const oldLead = [oldHeading ?? [], before.textNodesBeside(old, -1, NEAR_TEXT_NODES)]
    .flat()
    .map((part) => before.lettersIn(part));
  if (!heading || oldLead.includes(after.lettersIn(after.textNodesIn(heading)[0]!)))
    return newIntroductionDoubt(after, now, known);
  if (!oldLead.includes(after.lettersIn(heading)) && !known.has(after.lettersIn(heading)))
    return `It now stands under ${quote(after.textOf(heading), 40)}, so it may be another list.`;
  const wasUnderHeading = oldHeading && textsOfPage(after).has(before.lettersIn(oldHeading));
  if (wasUnderHeading && !oldLead.includes(after.lettersIn(heading)))
    return `It now stands under ${quote(after.textOf(heading), 40)}, and no longer under ${quote(before.textOf(oldHeading), 40)}.`;
  return newIntroductionDoubt(after, now, known);
}

function newIntroductionDoubt(after: PageIndex, now: Element, known: ReadonlySet<string>): string | undefined {
  const sentence = after
    .textNodesBeside(now, -1, 2)
    .find((textNode) => textNode.end - textNode.start > 10 && !known.has(after.lettersIn(textNode)));
  return sentence && `It now follows ${quote(normalizeLine(sentence.node.value), 40)}, so it may be another list.`;
}

/** The page shows or names the element as something that no longer holds. */
export function lapsedDoubt(old: Element, now: Element, mindsHiding = true): string | undefined {
  const [before, after] = [lineageInBody(old), lineageInBody(now)];
  const wordsIn = (lineage: Element[]): string[] =>
    lineage
      .flatMap(namesOf)
      .flatMap(wordsOfName)
      .map((word) => word.toLowerCase());
  const known = new Set(wordsIn(before));
  const word = wordsIn(after.slice(0, 4)).find((each) => LAPSED.test(each) && !known.has(each));
  const concealer = before.some(concealerOf)
    ? undefined
    : after.map(concealerOf).find((each) => each && (mindsHiding || each.kind === 'struck'));
  return concealer
    ? `It is ${concealer.kind === 'struck' ? 'struck out' : 'hidden'}.`
    : word && `A name has gained ${quote(word)}.`;
}
