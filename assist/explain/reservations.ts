// Finds reservations: reasons why the values found on the new page may not be what a rule is meant to read. A candidate
// is certain only if the pages show that the values mean the same as before, and there is no reservation.
import { sampleOf, removeFirst } from '../../core/collections';
import type { Field } from '../../core/contract/field-schema';
import type { Scope } from '../../core/fields/scope';
import { type Element, rawTextOf } from '../../core/parse/tree';
import { selectorProblem } from '../../core/select/compile';
import { selectAll } from '../../core/select/select';
import { concealerOf } from '../../core/text/concealed';
import { normalizeLine } from '../../core/whitespace';
import { quote } from '../../core/wording';
import { lineageInBody, lineageOf, describeTag } from '../elements';
import { nearLineageOf } from '../infer/likeness';
import { classesOf, kindOfName, namesOf, ownNameOf, signatureOf, stemsOf, wordsOfName } from '../infer/markup-names';
import { DATE } from '../infer/occurrences';
import { lettersOf, type PageIndex } from '../infer/page-index';
import {
  allTokensOf,
  NAME_KINDS,
  printSelector,
  type SelectorToken,
  subjectOf,
  tokensOf,
} from '../infer/selector-draft';
import { labelOf, hasManyDuplicates, type PageValues, textsOfPage } from './signs';
import { lettersKeyOf, type Side } from './sides';
import { type FieldReading, isNoLongerShown, type OldValues, usesSemanticSource } from './values';
import { COUNT, LETTERS, MARGIN, THRESHOLD } from './weights';

type Sides = Record<'old' | 'now', Side>;

export const NO_EVIDENCE = 'The values are new, and no name or label shows that they are the same thing.';
/** The maximum length of a figure (a number, date or code). A longer text is prose, even if it contains numbers. */
const MAX_FIGURE_LENGTH = 40;
const NEAR_TEXT_NODES = 8;
const MAX_FIGURE_LETTERS = 15;
/** The number of ancestors whose names are checked along with the element's own. */
const NAMING_ANCESTORS = 3;
const CODE = /\p{Nd}[-/.:]\p{L}|\p{L}[-/.:]?\p{Nd}|\p{Nd}[-/:]\p{Nd}/u;
const AMOUNT = /\p{Sc} ?\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?|\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?(?: ?\p{Sc})?/gu;
const CLASS_SELECTOR = /(?<=\.)[\w-]+/g;
const PLACEHOLDER = /\{\{.*\}\}|^[^.…]{0,25}(?:…|\.{3})$/;
const UNIT = /[\p{Sc}%]|(?<=\()[^()]+(?=\))|\b[A-Z]{3}\b|\b(?:hour|da[iy]|week|month|year|annual)/giu;

/** Returns the reservations about one reading of a value field. `rivals` are the other readings. */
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
  const isConfirmed = reading.witnesses.some(usesSemanticSource) || isPageSubject || (!isFigure && isSame && hasOwnTag);
  // A label may stay in place when its price becomes the former price, so only the title or structured data count here.
  const isDeclared =
    isPageSubject || (!isFigure && reading.witnesses.some(({ ld, json }) => (ld ?? json) !== undefined));
  const rival = rivals.find((other) => isRival(other, reading));
  const [isSingle, isList] = [!old.field.many && !values.isInRecords, old.field.many && !values.isInRecords];
  const reservations = [
    rival && rivalReservation(rival),
    !isSame && !isConfirmed && !keepsName(old, reading) && NO_EVIDENCE,
    isFigure && rivalFigureReservation(old, values, sides),
    isFigure && changedUnitReservation(old, values, isSame),
    !isSame && placeholderReservation(old, values),
    !isSame && !isConfirmed && longerTextReservation(old, values),
    isNoLongerShown(old, values) && 'The page has it only in its data, and does not show these words.',
    isList && longerListReservation(old, values),
  ];
  const [[before], [after]] = [old.elements, values.elements];
  const needsOldName = isFigure && (isSame ? isSingle && !isConfirmed : isConfirmed);
  if (before && after)
    reservations.push(
      changedLabelReservation(old, values, isSame, isFigure || (isSingle && !isConfirmed)),
      isList && !isConfirmed && otherListReservation(old.index, before, values.index, after),
      concealedReservation(before, after, !isDeclared),
      (!isDeclared && newNameReservation(old.index, before, after)) ||
        (needsOldName && renamedReservation(old, values)),
    );
  return reservations.filter((reservation) => typeof reservation === 'string');
}

/**
 * Returns a reservation for an unchanged rule that now reads from different records. `next` is the next likeliest
 * reading.
 */
export function movedValueReservation(old: OldValues, reading: FieldReading, next?: FieldReading): string | undefined {
  return next && isRival(next, reading) ? rivalReservation(next) : placeholderReservation(old, reading.values);
}

function isRival(other: FieldReading, reading: FieldReading): boolean {
  return other.score > reading.score - MARGIN.rival;
}

/**
 * True if the values are numbers, dates or codes. These need more evidence, because a page has many that look alike.
 */
function areFigures({ attr, texts, field }: OldValues): boolean {
  const hasFewLetters = (text: string): boolean => lettersOf(text).replace(/\p{N}/gu, '').length <= MAX_FIGURE_LETTERS;
  const isFigure = (text: string): boolean =>
    text.length <= MAX_FIGURE_LENGTH && /\p{Nd}/u.test(text) && hasFewLetters(text);
  return !attr?.match(/href|src/) && (!field.many || field.type !== undefined) && texts.every(isFigure);
}

function rivalReservation({ values: { texts } }: FieldReading): string {
  const more = texts.length > 1 ? ` and ${texts.length - 1} more` : '';
  return `${quote(texts[0]!, 40)}${more} could be meant as well.`;
}

/** Returns a reservation if every new text has many more words than any old text, as a slogan in a name's place has. */
function longerTextReservation(old: PageValues, { texts }: PageValues): string | undefined {
  const wordCount = (text: string): number => text.split(/\s+/).length;
  const most = old.texts.reduce((count, text) => Math.max(count, wordCount(text)), 0);
  const areLonger = texts.every((text) => wordCount(text) > THRESHOLD.growth * most);
  return areLonger ? `${quote(texts[0]!, 40)} is much longer than ${quote(old.texts[0]!, 40)}.` : undefined;
}

/** Splits each name that the author gave an element into words, without a trailing version number. */
function wordsOfNames(element: Element): string[][] {
  const data = element.tag.attrs.filter(({ name }) => name.startsWith('data-') || name === 'itemprop');
  return [...namesOf(element).map((name) => name.slice(1)), ...data.map(({ value }) => value)]
    .map((name) => name.replace(/[-_]?v?\d+$/, ''))
    .filter((name) => kindOfName(name) === 'meaningful' || kindOfName(name) === 'state')
    .map((name) => wordsOfName(name).map((word) => word.toLowerCase()));
}

/** Returns the names of the first value's element and of its wrappers. */
function ownNamesOf({ index, elements: [first] }: PageValues): string[] {
  return (first ? index.wrappersOf(first) : []).flatMap(wordsOfNames).map((words) => words.join('-'));
}

export function sharesName(old: PageValues, now: PageValues): boolean {
  const names = ownNamesOf(now);
  return ownNamesOf(old).some((name) => names.includes(name));
}

/** True if the values keep a distinctive name. A name that every cell has, such as `views-field`, does not count. */
function keepsName(old: OldValues, { values, signs }: FieldReading): boolean {
  return signs.names > THRESHOLD.ownName && signs.form > THRESHOLD.form && sharesName(old, values);
}

/**
 * Returns a reservation if a figure's name in the markup changed. A `fee` may not be the old `price`, even with the
 * same label or amount.
 */
function renamedReservation(old: OldValues, values: PageValues): string | undefined {
  const [[before], [after]] = [ownNamesOf(old), ownNamesOf(values)];
  if (!before || !after || sharesName(old, values)) return undefined;
  return `It was called ${quote(before)} and is now called ${quote(after)}.`;
}

/**
 * Returns a reservation if a name has gained a word. The page cannot show whether `job-card` and `job-withdrawn` mean
 * the same, so any new word counts. A class that the old page already used or styled also counts, because it probably
 * marks a state rather than a rename.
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

/**
 * Returns a reservation if the new selector drops a name that narrowed the old selector, and has no replacement for it.
 */
export function widenedReservation(old: Field, now: Field, sides: Sides): string | undefined {
  const selectorOf = ({ select, each, sections }: Field): string => String(select ?? each ?? sections ?? '');
  const [before, after] = [selectorOf(old), selectorOf(now)];
  if (!before || !after || (now.label ?? now.column) !== undefined) return undefined;
  const isName = ({ kind }: SelectorToken): boolean => kind === 'words' || NAME_KINDS.includes(kind);
  const namesIn = (tokens: SelectorToken[]): string[] =>
    allTokensOf(tokens).flatMap((token) => (isName(token) ? printSelector([token]) : []));
  const matchesOn = ({ index }: Side, selector: string): boolean =>
    !selectorProblem(selector) && selectAll(index.page.document, selector, 'select').length > 0;
  const [oldNames, names] = [namesIn(tokensOf(before)), namesIn(tokensOf(after))];
  const ownNames = namesIn(subjectOf(tokensOf(after)));
  const lost = oldNames.filter((name) => !names.includes(name));
  // For example, `.open .job` became `.job`, or `.documents a` became `main a`.
  const isWider = ownNames[0]
    ? ownNames.every((name) => oldNames.includes(name)) && lost.some((name) => !matchesOn(sides.now, name))
    : lost.length > 0 && (names.length === 0 || matchesOn(sides.old, after));
  if (!isWider) return undefined;
  return `${quote(after)} lacks the ${quote(lost[0]!)} of ${quote(before)}, and may find other things too.`;
}

/**
 * Returns a reservation if the list repeats itself, has grown a lot or has hidden items. It may include hidden tabs.
 */
export function longerListReservation(old: PageValues, now: PageValues): string | undefined {
  const isHidden = (element: Element): boolean => lineageInBody(element).some(concealerOf);
  const hasHidden = ({ elements }: PageValues): boolean => sampleOf(elements, COUNT.examined).some(isHidden);
  if (hasManyDuplicates(now.texts) && !hasManyDuplicates(old.texts)) return 'The same values come several times.';
  if (now.texts.length >= THRESHOLD.growth * old.texts.length)
    return `There were ${old.texts.length}, and now there are ${now.texts.length}.`;
  return hasHidden(now) && !hasHidden(old) ? 'Some of them are hidden.' : undefined;
}

/** Returns a reservation if the new records omit elements with their tag and name, and the old records omitted none. */
export function omittedRecordsReservation(old: PageValues, now: PageValues): string | undefined {
  const omittedBy = ({ index, elements }: PageValues): Element | undefined => {
    const own = new Set(elements);
    const signatures = new Set(elements.filter(ownNameOf).map(signatureOf));
    const isOutside = (element: Element): boolean => !lineageOf(element).some((outer) => own.has(outer));
    return index.elements.find(
      (each) => signatures.has(signatureOf(each)) && index.sizeOf(each) > 0 && isOutside(each),
    );
  };
  const omitted = omittedBy(old) ? undefined : omittedBy(now);
  return omitted && `Another ${describeTag(omitted)} would be left out.`;
}

/** Returns a reservation if the values look like placeholders that a script has not yet filled in. */
function placeholderReservation(old: PageValues, { texts }: PageValues): string | undefined {
  const isUniform = texts.length >= COUNT.list && new Set(texts).size === 1 && new Set(old.texts).size >= COUNT.list;
  const isUnfilled = (text: string): boolean => PLACEHOLDER.test(text.slice(0, LETTERS.maxLine));
  const isPlaceholder = isUniform || (texts.every(isUnfilled) && !old.texts.some(isUnfilled));
  return isPlaceholder ? `${quote(texts[0]!, 40)} may be a placeholder.` : undefined;
}

/**
 * Returns a reservation if the new page, or a new record, has an extra number or date that could be the value instead.
 */
function rivalFigureReservation(old: OldValues, values: PageValues, sides: Sides): string | undefined {
  const figuresIn = figureFinderFor(old);
  const textOf = (index: PageIndex, { roots }: Scope): string =>
    roots?.map((root) => index.textOf(root)).join('\n') ?? index.page.wholePage().text;
  const figuresOn = ({ index, scopes }: Side): string[][] =>
    scopes.slice(0, COUNT.examined).map((scope) => figuresIn(textOf(index, scope)));
  const [before, after] = [figuresOn(sides.old), figuresOn(sides.now)];
  const own = new Set(values.texts.flatMap(figuresIn).map(lettersOf));
  const messageFor = (figure: string | undefined): string | undefined =>
    figure &&
    `${quote(figure, 40)} is ${old.texts.some((text) => figuresIn(text).includes(figure)) ? 'still there' : 'new too, and a value of the same kind'}.`;
  const isOther = (figure: string): boolean => !own.has(lettersOf(figure));
  if (values.isInRecords) return messageFor(figuresOfGrownRecord(before, after)?.findLast(isOther));
  const left = before[0]!.map(lettersOf);
  for (const figure of old.texts.flatMap(figuresIn)) removeFirst(left, lettersOf(figure));
  return messageFor(after[0]!.find((figure) => isOther(figure) && !removeFirst(left, lettersOf(figure))));
}

/**
 * Returns a function that finds figures of the old values' kind in a text: dates, codes of the same format, or numbers.
 */
function figureFinderFor({ texts, field }: OldValues): (text: string) => string[] {
  const model = texts[0]!;
  const trimmed = (figures: string[] | null): string[] => figures?.map((figure) => figure.trim()) ?? [];
  if (model.search(DATE) >= 0) return (text) => trimmed(text.match(DATE));
  if (field.type !== undefined || !CODE.test(model)) return (text) => trimmed(text.replace(DATE, '').match(AMOUNT));
  const shapeOf = (text: string): string => text.replace(/\p{L}+/gu, 'a').replace(/\p{Nd}+/gu, '9');
  return (text) => text.split(/\s+/).filter((word) => shapeOf(word) === shapeOf(model));
}

/**
 * Returns the figures of a new record that has more figures than any old record. If every new record has more than the
 * sparsest old record, returns the figures of the first.
 */
function figuresOfGrownRecord(before: readonly string[][], after: readonly string[][]): string[] | undefined {
  const countOf = (figures: readonly string[]): number => new Set(figures).size;
  const [least, most] = [Math.min(...before.map(countOf)), Math.max(...before.map(countOf))];
  const haveAllGrown = least < most && after.every((figures) => countOf(figures) > least);
  return after.find((figures) => countOf(figures) > most) ?? (haveAllGrown ? after[0] : undefined);
}

/** Normalises the numbers in a text, so that `$20 per month` and `$1,200 per month` compare equal. */
function numberTemplateOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\p{Nd}(?:[\p{Nd}.,]*\p{Nd})?/gu, '9')
    .replace(/(?<!\S)[-−](?=\p{Sc}?9)/gu, 'minus')
    .replace(/(?<=\p{L}{3})s\b|[^\p{L}\p{Sc}\d%]/gu, '');
}

/**
 * Returns a reservation if the unit or format changed. Unchanged numbers may be formatted differently, but must keep
 * their currency or percent sign.
 */
function changedUnitReservation(old: OldValues, { texts }: PageValues, isSame: boolean): string | undefined {
  const formOf = isSame ? (text: string): string => /[\p{Sc}%]/u.exec(text)?.[0] ?? '' : numberTemplateOf;
  const oldFormats = new Set(old.texts.map(formOf));
  const hasNewFormat =
    old.texts[0]!.search(DATE) < 0 &&
    old.field.type !== undefined &&
    !(isSame && oldFormats.has('')) &&
    !texts.some((text) => oldFormats.has(formOf(text)) || (isSame && !formOf(text)));
  return hasNewFormat
    ? `${quote(texts[0]!, 40)} has another unit or form than ${quote(old.texts[0]!, 40)}.`
    : undefined;
}

/**
 * Returns a reservation if the value's label changed. If `needsNeighbours` is true, the text on either side must also
 * be unchanged.
 */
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
    return lettersOf(before) === lettersOf(after) || (isSame && isSynonym(before, after))
      ? undefined
      : `The header ${quote(after)} may mean something else than ${quote(before)}.`;
  }
  if (isColumn(old) !== isColumn(now) && (before === undefined || after === undefined)) return undefined;
  for (const direction of [-1, 1] as const) {
    const [was, is] = [neighbourOf(old, direction), neighbourOf(now, direction)];
    const isLabel = direction < 0 && (before ?? after) !== undefined;
    if (
      (isLabel || needsNeighbours) &&
      numberTemplateOf(was) !== numberTemplateOf(is) &&
      Math.min(was.length, is.length) < LETTERS.maxLabel
    )
      return `The text ${direction < 0 ? 'before' : 'after'} it was ${was ? quote(was, 40) : 'nothing'} and is ${is ? quote(is, 40) : 'nothing'}.`;
  }
  return undefined;
}

/**
 * Returns the text next to the value. In records, the text counts only if the records share it, since it is otherwise
 * content.
 */
function neighbourOf({ index, elements, isInRecords }: PageValues, direction: -1 | 1): string {
  const ends = isInRecords ? elements.slice(0, COUNT.list) : [elements.at(direction < 0 ? 0 : -1)!];
  const texts = ends.map((element) => normalizeLine(index.textNodesBeside(element, direction, 1)[0]?.node.value ?? ''));
  const isShared = new Set(texts.map(numberTemplateOf)).size === 1 && (texts.length > 1 || !isInRecords);
  return isShared ? texts[0]! : '';
}

/**
 * True if the new header is probably a synonym. Over the same cells, a completely different word is a synonym, while a
 * partly changed header or a different unit changes the meaning.
 */
function isSynonym(old: string, now: string): boolean {
  const [before, after] = [old, now].map((header) => lettersOf(header.replace(/\(.*\)/, ''))) as [string, string];
  const [oldUnit, unit] = [old, now].map((header) => (header.match(UNIT) ?? []).join().toLowerCase());
  const sharesStem = stemsOf(old.replace(/\(.*\)/, '')).some((stem) => stemsOf(now).includes(stem));
  const isRelated = before.includes(after) || after.includes(before) || sharesStem;
  return (!oldUnit || !unit || oldUnit === unit) && (before === after || (!isRelated && !/\d/.test(before + after)));
}

/**
 * Returns a reservation if the list is under a new heading or introduction. It may be another list, even with the same
 * items.
 */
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

export function concealedReservation(old: Element, now: Element, includesHidden = true): string | undefined {
  if (lineageInBody(old).some(concealerOf)) return undefined;
  const concealers = lineageInBody(now).map(concealerOf);
  const concealer = concealers.find((each) => each && (includesHidden || each.kind === 'struck'));
  return concealer && `It is ${concealer.kind === 'struck' ? 'struck out' : 'hidden'}.`;
}
