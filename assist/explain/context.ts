// What a page says about an element besides its content: its names, its label and unit, and what introduces its list.
import { ancestorsOf, type Element } from '../../core/parse/tree';
import { kindOfName } from '../infer/names';
import { quote } from '../../core/wording';
import { namesOf } from '../elements';
import type { Side } from './alignment';
import type { Leaves } from './leaves';
import { frameOf, isContrast, isLapsed, plainWordsOf, reversal } from './meaning';
import type { Pair } from './pairing';

/** A text as long as this is content of its own, and no label. */
const PROSE_LENGTH = 60;
/** How many leaves, such as addresses of images, may stand between two texts that are next to each other. */
const MAX_GAP = 8;
const INTRODUCTION_TEXTS = 3;
/** Words for a piece of markup, which say nothing about what it holds. */
const NEUTRAL =
  /^(?:[a-z]|js|ui|\d+|list|item|entry|card|row|box|block|tile|wrap|wrapper|container|value|amount|text|site|page)$/;

/** The label before a value (`step` is -1), or the unit after it (1), has other words. */
export function relabelling({ old, now }: Pair, side: Side, step: number): string | undefined {
  const [was, is] = [neighbourOf(old, side.leaves, step), neighbourOf(now, side.other.leaves, step)];
  if (frameOf(was) === frameOf(is) || Math.min(was.length, is.length) >= PROSE_LENGTH) return undefined;
  return `The text ${step < 0 ? 'before' : 'after'} it was ${shown(was)} and is ${shown(is)}, so it may be something else.`;
}

/** The text that leads up to a list has changed. The pair is the first element of each page. */
export function reintroduction({ old, now }: Pair, side: Side): string | undefined {
  const [was, is] = [introductionOf(old, side.leaves), introductionOf(now, side.other.leaves)];
  const known = new Set(was.map(frameOf));
  const changed = is.find((text, index) => !known.has(frameOf(text)) && (index === 0 || reversal(was.join(' '), text)));
  return changed && `It now follows ${shown(changed)}, so it may be another list.`;
}

/**
 * A name of the element, or in the selector that leads to it, has gained a word that makes it something else.
 * Where the content is new too, almost any word may.
 */
export function qualification(
  { old, now }: Pair,
  side: Side,
  selectors: [old: string, now: string],
  isNewContent: boolean,
): string | undefined {
  const [oldWritten, written] = [identifiersOf(selectors[0]), identifiersOf(selectors[1])];
  const ownWords = new Set([...namesOf(old), ...oldWritten].flatMap(plainWordsOf));
  const known = new Set([...ownWords, ...lineageWordsOf(old)]);
  const isLabelled = neighbourOf(old, side.leaves, -1).endsWith(':');
  // `.open` chose among things that are alike, and so may whatever took its place.
  const losesState = oldWritten.some(
    (name) =>
      /^(?:is-)?(?:open|current|active|selected|new)$/.test(name) &&
      !written.flatMap(plainWordsOf).includes(name.replace('is-', '')),
  );
  const qualifiers = [...namesOf(now).map((name) => name.slice(1)), ...written].flatMap((name) => {
    const words = plainWordsOf(name);
    if (kindOfName(name) === 'generated' || !(losesState || words.some((word) => ownWords.has(word)))) return [];
    // `Price:` vouches for `product-price`, but a `price-saving` is a saving.
    const isOpen = losesState || (isNewContent && !(isLabelled && ownWords.has(words.at(-1)!)));
    return words.filter((word) => !known.has(word) && !NEUTRAL.test(word) && (isOpen || isContrast(word)));
  });
  const word = qualifiers[0] ?? lineageWordsOf(now).find((other) => !known.has(other) && isLapsed(other));
  return word && `A name has gained ${quote(word)}, so it may be something else.`;
}

function identifiersOf(selector: string): string[] {
  return selector.match(/[\p{L}\d_-]+/gu) ?? [];
}

function lineageWordsOf(element: Element): string[] {
  return [element, ...ancestorsOf(element)].flatMap(namesOf).flatMap(plainWordsOf);
}

function neighbourOf(element: Element, leaves: Leaves, step: number): string {
  const { start, end } = leaves.spanOf(element);
  return leaves.all[nextText(leaves, step < 0 ? start - 1 : end, step) ?? -1]?.key ?? '';
}

/** The nearest first. */
function introductionOf(element: Element, leaves: Leaves): string[] {
  const texts: string[] = [];
  let index: number | undefined = leaves.spanOf(element).start;
  while (texts.length < INTRODUCTION_TEXTS && (index = nextText(leaves, index - 1, -1)) !== undefined) {
    texts.push(leaves.all[index]!.key);
  }
  return texts;
}

function nextText(leaves: Leaves, from: number, step: number): number | undefined {
  return Array.from({ length: MAX_GAP }, (_, count) => from + count * step).find(
    (index) =>
      leaves.all[index]?.node.kind === 'text' &&
      leaves.holderOf(index).name !== 'script' &&
      frameOf(leaves.all[index].key) !== '',
  );
}

function shown(text: string): string {
  return text ? quote(text, 40) : 'nothing';
}
