// Text that has left the extracted text, and wording that has changed.
import { appendValue } from '../../contract/edit';
import { entriesOf, parsePath } from '../../contract/rule-path';
import type { Requirement } from '../../contract/rule-schema';
import { ancestorsOf, type Element, rangeOf, rawTextOf, startTagOf } from '../../parse/tree';
import { selectorsFor, usesPosition } from '../../propose/selector';
import { type Change as Step, setting } from '../../propose/trial';
import { HEADINGS } from '../../text/defaults';
import { PageText } from '../../text/page-text';
import { DEFAULT_SKIP } from '../../text/rules';
import { normalizeLine } from '../../text/whitespace';
import { escapePattern, findHeading, findMarker, phrasePattern } from '../../verdict/search';
import { quote } from '../../wording';
import type { Comparison, Mend } from './change';
import { tagText } from './rewrite';
import { overlapping } from './sites';

/** The new page's text under the contract so far, on the tree that was aligned. */
function currentText({ old, contract }: Comparison): PageText {
  const { document, url } = old.other.leaves.page;
  return new PageText(document, contract.config.text, url);
}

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
    return { change: { rule: 'text.root', kind: 'moved', message, ...places }, options };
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
  return { change: { rule: isDefault ? 'text' : skipped.rule, kind: 'skipped', message, ...places }, options };
}

function durableSelectors({ document }: PageText, element: Element): string[] {
  const found: string[] = [];
  for (const selector of selectorsFor(document, [element])) {
    if (usesPosition(selector) || found.push(selector) > 5) break;
  }
  return found;
}

/** A `heading` or `text` rule that fails. */
export function mendWording(requirement: Requirement, index: number, comparison: Comparison): Mend | undefined {
  const { old } = comparison;
  const { heading, text, message: custom } = requirement;
  const phrase = (heading ?? text)!;
  const rule = `require[${index}]`;
  const page = currentText(comparison);
  const oldRange = findMarker(old.leaves.page, requirement, rule)?.range;
  if (!oldRange) return undefined;
  const noun = heading === undefined ? 'text' : 'heading';
  const rewritten = (value: Requirement): Step => setting(['require', index], { ...value, message: custom });

  const hidden = page.rendering.skipped.find(
    ({ element }) => element.name === 'noscript' && phrasePattern(phrase).test(normalizeLine(rawTextOf(element))),
  )?.element;
  if (hidden) {
    const message = `The ${noun} ${quote(phrase)} moved into a <noscript>, which is skipped by default.`;
    const change = { rule, kind: 'skipped', message, range: startTagOf(hidden), oldRange } as const;
    return { change, options: [(source) => appendValue(source, ['text', 'keep'], 'noscript')] };
  }

  const isText = (at: number): boolean => old.leaves.all[at]!.node.kind === 'text';
  const own = [
    ...overlapping([...old.leaves.all.keys()].filter(isText), (at) => old.leaves.all[at]!.node, [oldRange]).keys(),
  ];
  const oldElement = heading === undefined ? old.leaves.holderOf(own[0] ?? 0) : findHeading(old.leaves.page, heading)!;
  const chain = old.counterpartsOf(oldElement);
  const now =
    chain.find(({ name }) => HEADINGS.has(name)) ?? chain[0] ?? soleHeadingLike(oldElement, old.leaves.page, page);
  if (!now) return undefined;
  const [oldLine, line] = [old.leaves.page.lineOf(oldElement), page.lineOf(now)];
  const places = { rule, range: rangeOf(now), oldRange };
  if (phrasePattern(phrase).test(line)) {
    if (HEADINGS.has(now.name) || heading === undefined) return undefined;
    const message = `${quote(phrase)} is no longer a heading: <${oldElement.name}> became ${tagText(now)}.`;
    return { change: { ...places, kind: 'retagged', message }, options: [rewritten({ text: phrase })] };
  }
  // Other words on an otherwise different page are no rewording: that is what the rule is there to catch.
  const rest = old.leaves.extracted().flatMap((isIn, at) => (isIn && !own.includes(at) ? at : []));
  const isSamePage = old.shareKept(rest) >= 0.5;
  const written = phrasePattern(phrase).exec(oldLine)?.[0] ?? phrase;
  const common = commonPhrase(phrase, line);
  const options = [
    ...(common ? [setting(['require', index, noun], common)] : []),
    rewritten({ pattern: `${escapePattern(written)}|${escapePattern(line.split(' ', 12).join(' '))}` }),
  ];
  const message = isSamePage
    ? `The ${noun} ${quote(oldLine)} was reworded to ${quote(line)}.`
    : `In place of the ${noun} ${quote(oldLine)} is ${quote(line)}, and most of the other text differs too.`;
  return { change: { ...places, kind: 'reworded', message }, options: isSamePage && line ? options : [] };
}

function soleHeadingLike({ name }: Element, ...pages: PageText[]): Element | undefined {
  const found = pages.map((page) => page.headings().filter(({ element }) => element.name === name));
  return found.every(({ length }) => length === 1) ? found.at(-1)![0]!.element : undefined;
}

/** The longest run of the phrase's words that the line has too, if that is at least half of it. */
function commonPhrase(phrase: string, line: string): string | undefined {
  const words = normalizeLine(phrase).split(' ').slice(0, 30);
  const runs = words.flatMap((_, start) =>
    words.slice(start).map((__, count) => words.slice(start, start + count + 1).join(' ')),
  );
  return runs
    .filter((run) => run.length >= Math.max(5, phrase.length / 2) && phrasePattern(run).test(line))
    .toSorted((a, b) => b.length - a.length)[0];
}
