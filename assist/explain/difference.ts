// Describes in words how an element changed, and why some new values are believed to belong to a rule.
import { isDeepStrictEqual } from 'node:util';
import type { Field } from '../../core/contract/field-schema';
import { flowText } from '../../core/contract/yaml-text';
import { type Element, parentOf, rangeOf, startTagOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { normalizeLine } from '../../core/whitespace';
import { quote } from '../../core/wording';
import { fieldToYaml } from '../edits/fields';
import { describeTag } from '../elements';
import { classesOf, signatureOf } from '../infer/markup-names';
import type { Difference, RuleRepair } from './explanation';
import { isFatal, type Side } from './sides';
import { labelOf, type PageValues, type Signs } from './signs';
import type { OldValues } from './values';
import { COUNT, STRENGTH, THRESHOLD } from './weights';

const MAX_SHOWN_LENGTH = 200;

/** Describes how the element `old` became `now`. `selector` is the selector that matched the old element. */
export function differenceBetween(old: Element, now: Element, selector: string): Difference {
  const ranges = { range: startTagOf(now), oldRange: startTagOf(old) };
  const differenceWith = (kind: Difference['kind'], message: string): Difference => ({ kind, message, ...ranges });
  if (old.name !== now.name) return differenceWith('retagged', `${describeTag(old)} became ${describeTag(now)}.`);
  const [before, after] = [classesOf(old), classesOf(now)];
  const lost = before.find((name) => !after.includes(name) && selector.includes(`.${name}`));
  const gained = after.filter((name) => !before.includes(name));
  if (lost && gained.length === 1)
    return differenceWith('renamed', `The class ${quote(lost)} was renamed to ${quote(gained[0]!)}.`);
  if (describeTag(old) !== describeTag(now))
    return differenceWith('renamed', `${describeTag(old)} became ${describeTag(now)}.`);
  const [oldParent, parent] = [parentOf(old), parentOf(now)];
  const isLikeOldParent = (each?: Element): boolean =>
    !!each && !!oldParent && signatureOf(each) === signatureOf(oldParent);
  if (parent && isLikeOldParent(parentOf(parent)) && !isLikeOldParent(parent))
    return differenceWith('wrapped', `A wrapper, ${describeTag(parent)}, was added around ${describeTag(now)}.`);
  const place = parent ? ` in ${describeTag(parent)}` : '';
  return differenceWith('moved', `${quote(selector)} no longer finds just the ${describeTag(now)}${place}.`);
}

/**
 * Describes how close the values are. The `same` sign alone is not enough: it treats `Ann Lee` and `@annlee` as equal.
 */
function describeSameness(same: number, old: readonly string[], now: readonly string[]): string {
  const [before, after] = [old.map(normalizeLine), now.map(normalizeLine)];
  if (same > THRESHOLD.allSame && isDeepStrictEqual(before, after)) return 'the same values as before';
  const oldTexts = new Set(before);
  return after.some((text) => oldTexts.has(text)) ? 'values that it gave before' : 'values that resemble earlier ones';
}

/**
 * Lists the evidence for the new values. `witnesses` are other definitions that produce both the old and the new
 * values.
 */
export function evidenceFor(
  signs: Signs,
  values: PageValues,
  oldTexts: readonly string[],
  witnesses: Field[] = [],
): string[] {
  const label = values.elements[0] && labelOf(values);
  const evidence = [
    signs.same > 0 && describeSameness(signs.same, oldTexts, values.texts),
    witnesses[0] &&
      `${flowText(fieldToYaml({ ...witnesses[0], many: undefined }))} gave the old values, and gives these`,
    signs.label >= STRENGTH.sameHeading &&
      (label ? `the label ${quote(label, 40)}` : 'the same heading or text before it'),
    signs.names >= THRESHOLD.names && 'a related name in the markup',
    signs.title > 0 && "the page's title, which named the old value too",
    signs.tag > 0 && 'the same tag',
    signs.same === 0 && signs.form >= THRESHOLD.form && 'values of the same form',
  ];
  return evidence.filter((each) => typeof each === 'string');
}

/** Describes what happened to a field's values. `range` is the position of the first new value. */
export function valueDifference(old: OldValues, values: PageValues, range: Range, now: Side): Difference {
  const [before, after] = [old.elements[0], values.elements[0]];
  const selector = [old.field.select ?? []].flat().join(', ');
  const oldRange = old.items[0]!.range;
  const differenceWith = (kind: Difference['kind'], message: string): Difference => ({
    kind,
    message,
    range,
    oldRange,
  });
  for (const key of ['column', 'label'] as const) {
    const [wanted] = [old.field[key] ?? []].flat();
    const name = after && wanted !== undefined ? labelOf(values)?.replace(/\s*:$/, '') : undefined;
    if (name !== undefined && name !== wanted)
      return differenceWith(
        key === 'column' ? key : 'reworded',
        `The ${key} ${quote(wanted!)} was renamed to ${quote(name)}.`,
      );
  }
  if (!before || !after)
    return differenceWith('moved', `The value is now in ${after ? 'the markup' : 'the data'} of the page.`);
  const failure = now.index.read(old.field, now.place, now.scopes)?.findings.find(isFatal);
  if (failure?.code === 'ambiguous-field')
    return differenceWith('doubled', `${quote(selector)} now also matches another value.`);
  if (failure?.code === 'wrong-type' || failure?.code === 'pattern-mismatch')
    return differenceWith('other', failure.message);
  const successor = values.index.wrappersOf(after).find(({ name }) => name === before.name) ?? after;
  const difference = differenceBetween(before, successor, selector);
  const [tag, text] = [describeTag(successor), values.index.textOf(successor)];
  const isUnchanged = (element: Element): boolean =>
    element.name === successor.name && describeTag(element) === tag && old.index.textOf(element) === text;
  // If the old page already had this element, it is not the old element under a new name.
  if (difference.kind !== 'renamed' || !old.index.elements.some(isUnchanged)) return difference;
  const message = `${quote(selector)} no longer finds the value. ${tag} was there before too.`;
  return { ...difference, kind: 'moved', message };
}

export function blankRepair(difference: Difference, reservation?: string): RuleRepair {
  const [ranges, reservations] = [difference.range ? [difference.range] : [], reservation ? [reservation] : []];
  return { ...difference, before: [], after: [], counts: [0, 0], ranges, evidence: [], doubts: reservations };
}

/** The elements that a rule matches on one page. */
type Matches = Pick<PageValues, 'index' | 'elements'>;

/** Returns the properties of a repair that show a rule's elements on both pages. */
export function elementPreviews(
  old: Matches,
  now: Matches,
): Pick<RuleRepair, 'before' | 'after' | 'counts' | 'ranges'> {
  const linesOf = ({ index, elements }: Matches): string[] =>
    elements.slice(0, COUNT.shown).map((element) => index.page.lineOf(element).slice(0, MAX_SHOWN_LENGTH));
  const ranges = now.elements.slice(0, COUNT.examined).map(rangeOf);
  return { before: linesOf(old), after: linesOf(now), counts: [old.elements.length, now.elements.length], ranges };
}
