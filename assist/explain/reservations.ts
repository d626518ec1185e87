// Why a reading may not be what a rule is meant to read. A candidate is certain only if the pages show that it is
// the same thing, and nothing here speaks against it.
import type { Field } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { type Element, rawTextOf } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import { concealerOf } from '../../core/text/concealed';
import { normalizeLine } from '../../core/whitespace';
import { quote } from '../../core/wording';
import { sampleOf, takeOut } from '../collections';
import { lineageInBody, lineageOf } from '../elements';
import { nearLineageOf } from '../infer/likeness';
import { classesOf, kindOfName, namesOf, stemsOf, wordsOfName } from '../infer/markup-names';
import { DATE } from '../infer/occurrences';
import { lettersOf, type PageIndex } from '../infer/page-index';
import { allTokensOf, NAMES, print, type SelectorToken, subjectOf, tokensOf } from '../infer/selector-draft';
import { labelOf, repeatsItself, type PageValues, textsOfPage } from './signs';
import { lettersKeyOf, type Side } from './sides';
import { type FieldReading, isNoLongerShown, type OldValues, readsStatedValue } from './values';
import { COUNT, LETTERS, MARGIN, THRESHOLD } from './weights';

type Sides = Record<'old' | 'now', Side>;

export const NO_EVIDENCE = 'The values are new, and no name or label shows that they are the same thing.';
/** A longer text is prose, whatever numbers it holds. */
const MAX_FIGURE = 40;
const NEAR_TEXT_NODES = 8;
const MAX_FIGURE_LETTERS = 15;
/** How many ancestors' names describe an element. */
const NAMING_ANCESTORS = 3;
const CODE = /\p{Nd}[-/.:]\p{L}|\p{L}[-/.:]?\p{Nd}|\p{Nd}[-/:]\p{Nd}/u;
const AMOUNT = /\p{Sc} ?\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?|\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?(?: ?\p{Sc})?/gu;
const CLASS_SELECTOR = /(?<=\.)[\w-]+/g;
const UNFILLED = /\{\{.*\}\}|^[^.…]{0,25}(?:…|\.{3})$/;
const UNIT = /[\p{Sc}%]|(?<=\()[^()]+(?=\))|\b[A-Z]{3}\b|\b(?:hour|da[iy]|week|month|year|annual)/giu;

/** For a value. `rivals` are the other readings. */
export function reservationsAbout(
  old: OldValues,
  reading: FieldReading,
  rivals: readonly FieldReading[],
  sides: Sides,
): string[] {
  const { values, signs } = reading;
  const isFigure = areFigures(old);
  const isSame = signs.same >= THRESHOLD.mostlySame || lettersKeyOf(values.texts) === lettersKeyOf(old.texts);
  const [isTitle, hasOwnTag] = [signs.title === 1, signs.tag > THRESHOLD.ownTag];
  const isPageSubject = !isFigure && isTitle && (isSame || hasOwnTag);
  const isVouched = reading.witnesses.some(readsStatedValue) || isPageSubject || (!isFigure && isSame && hasOwnTag);
  // A label stays where it is when a price becomes the old price, but the page's data does not.
  const isDeclared =
    isPageSubject || (!isFigure && reading.witnesses.some(({ ld, json }) => (ld ?? json) !== undefined));
  const isOwnPart = (other: FieldReading): boolean => isPartOf(other.values, values) && (isSame || isVouched);
  const rival = rivals.find((other) => isRival(other, reading) && !(old.field.many && isOwnPart(other)));
  const [isSingle, isList] = [!old.field.many && !values.isInRecords, old.field.many && !values.isInRecords];
  const reservations = [
    rival && rivalReservation(rival),
    !isSame && !isVouched && !keepsName(old, reading) && NO_EVIDENCE,
    isFigure && rivalFigureReservation(old, values, sides),
    isFigure && changedUnitReservation(old, values, isSame),
    !isSame && placeholderReservation(old, values),
    isNoLongerShown(old, values) && 'The page has it only in its data, and does not show these words.',
    isList && longerListReservation(old, values),
  ];
  const [[before], [after]] = [old.elements, values.elements];
  const needsOldName = isFigure && (isSame ? isSingle && !isVouched : isVouched);
  if (before && after)
    reservations.push(
      changedLabelReservation(old, values, isSame, isFigure || (isSingle && !isVouched)),
      isList && !isVouched && otherListReservation(old.index, before, values.index, after),
      concealedReservation(before, after, !isDeclared),
      (!isDeclared && newNameReservation(old.index, before, after)) ||
        (needsOldName && renamedReservation(old, values)),
    );
  return reservations.filter((reservation) => typeof reservation === 'string');
}

/** For a rule that still gives a value, but in other records. `next` is the next likeliest reading. */
export function movedValueReservation(old: OldValues, reading: FieldReading, next?: FieldReading): string | undefined {
  return next && isRival(next, reading) ? rivalReservation(next) : placeholderReservation(old, reading.values);
}

function isRival(other: FieldReading, reading: FieldReading): boolean {
  return other.score > reading.score - MARGIN.rival;
}

/** Numbers, dates or codes, of which a page has many that look alike. */
function areFigures({ attr, texts, field }: OldValues): boolean {
  const hasFewLetters = (text: string): boolean => lettersOf(text).replace(/\p{N}/gu, '').length <= MAX_FIGURE_LETTERS;
  const isFigure = (text: string): boolean => text.length <= MAX_FIGURE && /\p{Nd}/u.test(text) && hasFewLetters(text);
  return !attr?.match(/href|src/) && (!field.many || field.type !== undefined) && texts.every(isFigure);
}

function rivalReservation({ values: { texts } }: FieldReading): string {
  const more = texts.length > 1 ? ` and ${texts.length - 1} more` : '';
  return `${quote(texts[0]!, 40)}${more} could be meant as well.`;
}

function isPartOf(part: PageValues, whole: PageValues): boolean {
  const known = new Set(whole.texts.map(lettersOf));
  return part.texts.every((text) => known.has(lettersOf(text)));
}

/** The words of each name that an element's author gave it, without a version's number. */
function wordsOfNames(element: Element): string[][] {
  const data = element.tag.attrs.filter(({ name }) => name.startsWith('data-') || name === 'itemprop');
  return [...namesOf(element).map((name) => name.slice(1)), ...data.map(({ value }) => value)]
    .map((name) => name.replace(/[-_]?v?\d+$/, ''))
    .filter((name) => kindOfName(name) === 'meaningful' || kindOfName(name) === 'state')
    .map((name) => wordsOfName(name).map((word) => word.toLowerCase()));
}

/** The names of the first value's element and of its wrappers. */
function ownNamesOf({ index, elements: [first] }: PageValues): string[] {
  return (first ? index.wrappersOf(first) : []).flatMap(wordsOfNames).map((words) => words.join('-'));
}

export function sharesName(old: PageValues, now: PageValues): boolean {
  const names = ownNamesOf(now);
  return ownNamesOf(old).some((name) => names.includes(name));
}

/** A name that is on every cell, as `views-field` is, names none. */
function keepsName(old: OldValues, { values, signs }: FieldReading): boolean {
  return signs.names > THRESHOLD.ownName && signs.form > THRESHOLD.form && sharesName(old, values);
}

/** A figure is what its name says: under the old label, or with the old amount, a `fee` may not be the `price`. */
function renamedReservation(old: OldValues, values: PageValues): string | undefined {
  const [[before], [after]] = [ownNamesOf(old), ownNamesOf(values)];
  if (!before || !after || sharesName(old, values)) return undefined;
  return `It was called ${quote(before)} and is now called ${quote(after)}.`;
}

/**
 * Nothing on a page tells `job-card` from `job-withdrawn`, so any word that a name gains may change its meaning.
 * A class that the old page already used or styled is no new name, but a state that the element has entered.
 */
export function newNameReservation({ page }: PageIndex, old: Element, now: Element): string | undefined {
  const near = (element: Element): string[][] => nearLineageOf(element, NAMING_ANCESTORS).flatMap(wordsOfNames);
  const known = new Set(lineageOf(old).flatMap(wordsOfNames).flat());
  const kept = new Set(lineageOf(now).flatMap(wordsOfNames).map(String));
  for (const name of near(now).filter((words) => words.some((word) => !known.has(word)))) {
    const isIn = (word: string): boolean => name.includes(word);
    const source = near(old).find((words) => words.some(isIn) && (words.every(isIn) || !kept.has(String(words))));
    if (source)
      return `The name ${quote(source.join('-'))} became ${quote(name.join('-'))}, which may mean something else.`;
  }
  const classesIn = (each: Element): readonly string[] =>
    each.name === 'style' ? (rawTextOf(each).match(CLASS_SELECTOR) ?? []) : classesOf(each);
  const isUsed = (name: string): boolean => page.document.elements.some((each) => classesIn(each).includes(name));
  const gained = classesOf(now).filter((name) => kindOfName(name) !== 'layout' && !classesOf(old).includes(name));
  const state = classesOf(old).some((name) => !classesOf(now).includes(name)) && gained.every(isUsed) && gained[0];
  return state ? `The passing page already had the class ${quote(state)}, for something else.` : undefined;
}

/** The new selector has lost a name that narrowed the old one, and has none in its place. */
export function widenedReservation(old: Field, now: Field, sides: Sides): string | undefined {
  const selectorOf = ({ select, each, sections }: Field): string => String(select ?? each ?? sections ?? '');
  const [before, after] = [selectorOf(old), selectorOf(now)];
  if (!before || !after || (now.label ?? now.column) !== undefined) return undefined;
  const isName = ({ kind }: SelectorToken): boolean => kind === 'words' || NAMES.includes(kind);
  const namesIn = (tokens: SelectorToken[]): string[] =>
    allTokensOf(tokens).flatMap((token) => (isName(token) ? print([token]) : []));
  const isOn = ({ index }: Side, selector: string): boolean =>
    !selectorProblem(selector) && selectAll(index.page.document, selector, 'select').length > 0;
  const [oldNames, names] = [namesIn(tokensOf(before)), namesIn(tokensOf(after))];
  const ownNames = namesIn(subjectOf(tokensOf(after)));
  const lost = oldNames.filter((name) => !names.includes(name));
  // `.open .job` became `.job`, or `.documents a` became `main a`.
  const isWider = ownNames[0]
    ? ownNames.every((name) => oldNames.includes(name)) && lost.some((name) => !isOn(sides.now, name))
    : lost.length > 0 && (names.length === 0 || isOn(sides.old, after));
  if (!isWider) return undefined;
  return `${quote(after)} lacks the ${quote(lost[0]!)} of ${quote(before)}, and may find other things too.`;
}

/** A list may have taken in the content of tabs that a style sheet hides. */
export function longerListReservation(old: PageValues, now: PageValues): string | undefined {
  const isHidden = (element: Element): boolean => lineageInBody(element).some(concealerOf);
  const hasHidden = ({ elements }: PageValues): boolean => sampleOf(elements, COUNT.examined).some(isHidden);
  if (repeatsItself(now.texts) && !repeatsItself(old.texts)) return 'The same values come several times.';
  if (now.texts.length >= THRESHOLD.growth * old.texts.length)
    return `There were ${old.texts.length}, and now there are ${now.texts.length}.`;
  return hasHidden(now) && !hasHidden(old) ? 'Some of them are hidden.' : undefined;
}

/** What a page shows until its script has filled it in. */
function placeholderReservation(old: PageValues, { texts }: PageValues): string | undefined {
  const isUniform = texts.length >= COUNT.list && new Set(texts).size === 1 && new Set(old.texts).size >= COUNT.list;
  const isUnfilled = (text: string): boolean => UNFILLED.test(text.slice(0, LETTERS.maxLine));
  const isPlaceholder = isUniform || (texts.every(isUnfilled) && !old.texts.some(isUnfilled));
  return isPlaceholder ? `${quote(texts[0]!, 40)} may be a placeholder.` : undefined;
}

/** Another number, or date, that the old page or its records did not have. */
function rivalFigureReservation(old: OldValues, values: PageValues, sides: Sides): string | undefined {
  const figuresIn = figureFinderFor(old);
  const textOf = (index: PageIndex, { roots }: Scope): string =>
    roots?.map((root) => index.textOf(root)).join('\n') ?? index.page.whole().text;
  const figuresOn = ({ index, scopes }: Side): string[][] =>
    scopes.slice(0, COUNT.examined).map((scope) => figuresIn(textOf(index, scope)));
  const [before, after] = [figuresOn(sides.old), figuresOn(sides.now)];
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

/** What is left of a text without its numbers: `$20 per month` and `$1,200 per month` have one frame. */
function frameOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?/gu, '9')
    .replace(/(?<!\S)[-−](?=\p{Sc}?9)/gu, 'minus')
    .replace(/(?<=\p{L}{3})s\b|[^\p{L}\p{Sc}\d%]/gu, '');
}

/** The same numbers may be written in another way, but not with another sign. */
function changedUnitReservation(old: OldValues, { texts }: PageValues, isSame: boolean): string | undefined {
  const formOf = isSame ? (text: string): string => /[\p{Sc}%]/u.exec(text)?.[0] ?? '' : frameOf;
  const frames = new Set(old.texts.map(formOf));
  const isReframed =
    old.texts[0]!.search(DATE) < 0 &&
    old.field.type !== undefined &&
    !(isSame && frames.has('')) &&
    !texts.some((text) => frames.has(formOf(text)) || (isSame && !formOf(text)));
  return isReframed ? `${quote(texts[0]!, 40)} has another unit or form than ${quote(old.texts[0]!, 40)}.` : undefined;
}

/** The value's label has changed. With `needsNeighbours`, a change in the words on either side counts too. */
function changedLabelReservation(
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
    if (
      (isLabel || needsNeighbours) &&
      frameOf(was) !== frameOf(is) &&
      Math.min(was.length, is.length) < LETTERS.maxLabel
    )
      return `The text ${direction < 0 ? 'before' : 'after'} it was ${was ? quote(was, 40) : 'nothing'} and is ${is ? quote(is, 40) : 'nothing'}.`;
  }
  return undefined;
}

/** The text beside the value. In records it counts only if they all have it, as it is otherwise their content. */
function neighbourOf({ index, elements, isInRecords }: PageValues, direction: -1 | 1): string {
  const ends = isInRecords ? elements.slice(0, COUNT.list) : [elements.at(direction < 0 ? 0 : -1)!];
  const texts = ends.map((element) => normalizeLine(index.textNodesBeside(element, direction, 1)[0]?.node.value ?? ''));
  const isShared = new Set(texts.map(frameOf)).size === 1 && (texts.length > 1 || !isInRecords);
  return isShared ? texts[0]! : '';
}

/** Over the same cells, a wholly other word is a synonym. A word that is added or swapped qualifies them. */
function isOtherWord(old: string, now: string): boolean {
  const [before, after] = [old, now].map((header) => lettersOf(header.replace(/\(.*\)/, ''))) as [string, string];
  const [oldUnit, unit] = [old, now].map((header) => (header.match(UNIT) ?? []).join().toLowerCase());
  const sharesStem = stemsOf(old.replace(/\(.*\)/, '')).some((stem) => stemsOf(now).includes(stem));
  const isRelated = before.includes(after) || after.includes(before) || sharesStem;
  return (!oldUnit || !unit || oldUnit === unit) && (before === after || (!isRelated && !/\d/.test(before + after)));
}

/** A list that stands under a new heading may be another list, although it has the same items. */
export function otherListReservation(
  before: PageIndex,
  old: Element,
  after: PageIndex,
  now: Element,
): string | undefined {
  const known = textsOfPage(before);
  const [oldHeading, heading] = [before.headingBefore(old), after.headingBefore(now)];
  const oldParts = [oldHeading ?? [], before.textNodesBeside(old, -1, NEAR_TEXT_NODES)].flat();
  const oldLead = new Set(oldParts.map((part) => before.lettersIn(part)));
  if (heading && ![heading, after.textNodesIn(heading)[0]!].some((part) => oldLead.has(after.lettersIn(part)))) {
    const under = `It now stands under ${quote(after.textOf(heading), 40)}`;
    if (!known.has(after.lettersIn(heading))) return `${under}, so it may be another list.`;
    if (oldHeading && textsOfPage(after).has(before.lettersIn(oldHeading)))
      return `${under}, and no longer under ${quote(before.textOf(oldHeading), 40)}.`;
  }
  const sentence = after
    .textNodesBeside(now, -1, 2)
    .find((text) => text.end - text.start >= LETTERS.minSentence && !known.has(after.lettersIn(text)));
  return sentence && `It now follows ${quote(normalizeLine(sentence.node.value), 40)}, so it may be another list.`;
}

export function concealedReservation(old: Element, now: Element, mindsHiding = true): string | undefined {
  if (lineageInBody(old).some(concealerOf)) return undefined;
  const concealers = lineageInBody(now).map(concealerOf);
  const concealer = concealers.find((each) => each && (mindsHiding || each.kind === 'struck'));
  return concealer && `It is ${concealer.kind === 'struck' ? 'struck out' : 'hidden'}.`;
}
