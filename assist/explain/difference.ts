// In words: what became of an element, and why some values are taken to be a rule's.
import { isDeepStrictEqual } from 'node:util';
import { isDoubt } from '../../core/findings/findings';
import { flowText } from '../../core/contract/yaml-text';
import { type Element, parentOf, startTagOf } from '../../core/parse/tree';
import type { Range } from '../../core/range';
import { normalizeLine } from '../../core/whitespace';
import { quote } from '../../core/wording';
import { asWritten } from '../edits/fields';
import { tagText } from '../elements';
import { classesOf, signatureOf } from '../infer/markup-names';
import type { Difference, RuleRepair } from './explanation';
import { labelOf } from './signs';
import type { FieldComparison } from './sides';
import type { FieldReading, OldValues } from './values';
import { STRENGTH, THRESHOLD } from './weights';

/** `selector` is what found the old one. */
export function differenceBetween(old: Element, now: Element, selector: string): Difference {
  const said = (kind: Difference['kind'], message: string): Difference => ({
    kind,
    message,
    range: startTagOf(now),
    oldRange: startTagOf(old),
  });
  if (old.name !== now.name) return said('retagged', `${tagText(old)} became ${tagText(now)}.`);
  const [before, after] = [classesOf(old), classesOf(now)];
  const lost = before.find((name) => !after.includes(name) && selector.includes(`.${name}`));
  const gained = after.filter((name) => !before.includes(name));
  if (lost && gained.length === 1)
    return said('renamed', `The class ${quote(lost)} was renamed to ${quote(gained[0]!)}.`);
  if (tagText(old) !== tagText(now)) return said('renamed', `${tagText(old)} became ${tagText(now)}.`);
  const [oldParent, parent] = [parentOf(old), parentOf(now)];
  const outer = parent && parentOf(parent);
  if (
    oldParent &&
    outer &&
    signatureOf(oldParent) === signatureOf(outer) &&
    signatureOf(oldParent) !== signatureOf(parent)
  )
    return said('wrapped', `A wrapper, ${tagText(parent)}, was added around ${tagText(now)}.`);
  return said(
    'moved',
    `${quote(selector)} no longer finds just the ${tagText(now)}${parent ? ` in ${tagText(parent)}` : ''}.`,
  );
}

/** The sign `same` compares letters and digits alone, so it does not tell `Ann Lee` from `@annlee`. */
function samenessOf(same: number, old: readonly string[], now: readonly string[]): string {
  const [before, after] = [old.map(normalizeLine), now.map(normalizeLine)];
  if (same > THRESHOLD.allSame && isDeepStrictEqual(before, after)) return 'the same values as before';
  const given = new Set(before);
  return after.some((text) => given.has(text)) ? 'values that it gave before' : 'values that resemble earlier ones';
}

export function evidenceFor(
  { signs, witnesses, values }: Pick<FieldReading, 'signs' | 'witnesses' | 'values'>,
  oldTexts: readonly string[],
): string[] {
  const label = values.elements[0] && labelOf(values);
  const evidence = [
    signs.same > 0 && samenessOf(signs.same, oldTexts, values.texts),
    witnesses[0] && `${flowText(asWritten({ ...witnesses[0], many: undefined }))} gave the old values, and gives these`,
    signs.label >= STRENGTH.sameHeading &&
      (label ? `the label ${quote(label, 40)}` : 'the same heading or text before it'),
    signs.names >= THRESHOLD.names && 'a related name in the markup',
    signs.title > 0 && "the page's title, which named the old value too",
    signs.tag > 0 && 'the same tag',
    signs.same === 0 && signs.form >= THRESHOLD.form && 'values of the same form',
  ];
  return evidence.filter((each) => typeof each === 'string');
}

/** `range` is that of its first new value. */
export function valueDifference(
  old: OldValues,
  { values }: FieldReading,
  range: Range,
  { now }: FieldComparison,
): Difference {
  const [before, after] = [old.elements[0], values.elements[0]];
  const selector = [old.field.select ?? []].flat().join(', ');
  const said = (kind: Difference['kind'], message: string): Difference => ({
    kind,
    message,
    range,
    oldRange: old.items[0]!.range,
  });
  for (const key of ['column', 'label'] as const) {
    const [wanted] = [old.field[key] ?? []].flat();
    const name = after && wanted !== undefined ? labelOf(values)?.replace(/\s*:$/, '') : undefined;
    if (name !== undefined && name !== wanted)
      return said(key === 'column' ? key : 'reworded', `The ${key} ${quote(wanted!)} was renamed to ${quote(name)}.`);
  }
  if (!before || !after) return said('moved', `The value is now in ${after ? 'the markup' : 'the data'} of the page.`);
  const failure = now.index
    .read(old.field, now.place, now.scopes)
    ?.findings.find((found) => found.severity === 'error' && !isDoubt(found));
  if (failure?.code === 'ambiguous-field') return said('doubled', `${quote(selector)} now also matches another value.`);
  if (failure?.code === 'wrong-type' || failure?.code === 'pattern-mismatch') return said('other', failure.message);
  const successor = values.index.wrappersOf(after).find(({ name }) => name === before.name) ?? after;
  const difference = differenceBetween(before, successor, selector);
  const [tag, text] = [tagText(successor), values.index.textOf(successor)];
  const isUnchanged = (element: Element): boolean =>
    element.name === successor.name && tagText(element) === tag && old.index.textOf(element) === text;
  // What the old page had as well is no new name for the old element.
  return difference.kind === 'renamed' && old.index.elements.some(isUnchanged)
    ? {
        ...difference,
        kind: 'moved',
        message: `${quote(selector)} no longer finds the value. ${tag} was there before too.`,
      }
    : difference;
}

export function blankRepair(difference: Difference, reservation?: string): RuleRepair {
  return {
    ...difference,
    before: [],
    after: [],
    counts: [0, 0],
    ranges: difference.range ? [difference.range] : [],
    evidence: [],
    doubts: reservation ? [reservation] : [],
  };
}
