import { appendValue } from '../../core/contract/edit';
import { entriesOf, parsePath } from '../../core/contract/rule-path';
import { ancestorsOf, type Element, startTagOf } from '../../core/parse/tree';
import { selectorsFor, usesPosition } from '../infer/selector';
import { type Change as Step, setting } from '../edits/trial';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { quote } from '../../core/wording';
import { tagText } from '../elements';
import { type Comparison, currentText, type Mend } from './change';

/** The first stretch of formerly extracted text that is now skipped or outside the root. */
export function mendLostText(comparison: Comparison): Mend | undefined {
  const { old, contract } = comparison;
  const { leaves } = old.other;
  const page = currentText(comparison);
  if (page.isRootMissing) return undefined;
  const [wasIn, isIn] = [old.leaves.extracted(), leaves.extracted(page)];
  const isLost = (index: number): boolean =>
    old.other.isSame[index] === 1 && wasIn[old.other.partners[index]!]! && !isIn[index];
  const first = leaves.all.findIndex((_, index) => isLost(index));
  if (first < 0) return undefined;
  const lineage = [leaves.holderOf(first), ...ancestorsOf(leaves.holderOf(first))];
  const skipped = page.rendering.skipped.find(({ element }) => lineage.includes(element));
  const holdsOnlyLost = (element: Element): boolean =>
    leaves
      .indexesIn(element)
      .every(
        (index) => leaves.all[index]!.node.kind === 'element' || isLost(index) || (!old.other.isSame[index] && skipped),
      );
  const moved = skipped?.element ?? lineage.findLast(holdsOnlyLost) ?? lineage[0]!;
  const selectors = holdsOnlyLost(moved) ? durableSelectors(page, moved) : [];
  const what = quote(leaves.all[first]!.key, 40);
  const places = { range: startTagOf(moved), oldRange: startTagOf(old.leaves.holderOf(old.other.partners[first]!)) };
  if (!skipped) {
    const { root } = contract.config.text;
    const message = `${what} moved out of the root, into ${tagText(moved)}.`;
    const options = selectors.map((selector) => setting(['text', 'root'], `${root}, ${selector}`));
    return { change: { rule: 'text.root', kind: 'moved', message, ...places }, options, isSure: true };
  }
  const isDefault = skipped.rule === DEFAULT_SKIP;
  const skip = entriesOf(contract.config.text.skip, 'text.skip').find(({ rule }) => rule === skipped.rule)?.value;
  const inner = lineage.slice(0, lineage.indexOf(moved)).findLast(({ name }) => !/^(?:div|span)$/.test(name));
  const exceptions = holdsOnlyLost(moved) ? [...selectors, ...(inner ? [`:has(${inner.name})`] : [])] : [];
  const options: Step[] = isDefault
    ? selectors.map((selector) => (source) => appendValue(source, ['text', 'keep'], selector))
    : exceptions.map((exception) =>
        setting(parsePath(skipped.rule), `${skip!.includes(',') ? `:is(${skip})` : skip}:not(${exception})`),
      );
  const message = `${what} moved into ${tagText(moved)}, which is skipped ${isDefault ? 'by default' : `by ${quote(skip!)}`}.`;
  return {
    change: { rule: isDefault ? 'text' : skipped.rule, kind: 'skipped', message, ...places },
    options,
    isSure: true,
  };
}

function durableSelectors({ document }: PageText, element: Element): string[] {
  const found: string[] = [];
  for (const selector of selectorsFor(document, [element])) {
    if (usesPosition(selector) || found.push(selector) > 5) break;
  }
  return found;
}
