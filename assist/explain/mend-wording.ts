import { appendValue } from '../../core/contract/edit';
import type { Requirement } from '../../core/contract/rule-schema';
import { type Element, rangeOf, rawTextOf, startTagOf } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import { type Change as Step, setting } from '../edits/trial';
import { HEADINGS } from '../../core/text/defaults';
import type { PageText } from '../../core/text/page-text';
import { normalizeLine } from '../../core/whitespace';
import { findHeading, findMarker, phrasePattern } from '../../core/text/search';
import { quote } from '../../core/wording';
import { tagText } from '../elements';
import { allTraces } from '../pages';
import { type Comparison, currentText, type Mend } from './change';
import { doubtOnHeading, doubtOnStatement, reversal } from './meaning';
import { overlapping } from './sites';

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
    return { change, options: [(source) => appendValue(source, ['text', 'keep'], 'noscript')], isSure: true };
  }

  const isText = (at: number): boolean => old.leaves.all[at]!.node.kind === 'text';
  const own = [
    ...overlapping([...old.leaves.all.keys()].filter(isText), (at) => old.leaves.all[at]!.node, [oldRange]).keys(),
  ];
  const oldElement = heading === undefined ? old.leaves.holderOf(own[0] ?? 0) : findHeading(old.leaves.page, heading)!;
  const chain = old.counterpartsOf(oldElement);
  const now =
    chain.find(({ name }) => HEADINGS.has(name)) ?? chain[0] ?? onlyNewHeading(oldElement, old.leaves.page, page);
  if (!now) return undefined;
  const [oldLine, line] = [old.leaves.page.lineOf(oldElement), page.lineOf(now)];
  const places = { rule, range: rangeOf(now), oldRange };
  if (phrasePattern(phrase).test(line)) {
    if (HEADINGS.has(now.name) || heading === undefined) return undefined;
    const doubt = reversal(oldLine, line);
    const message =
      `${quote(phrase)} is no longer a heading: <${oldElement.name}> became ${tagText(now)}. ${doubt ?? ''}`.trim();
    return { change: { ...places, kind: 'retagged', message }, options: [rewritten({ text: phrase })], isSure: !doubt };
  }
  // Other words on an otherwise different page are no rewording: that is what the rule is there to catch.
  const rest = old.leaves.extracted().flatMap((isIn, at) => (isIn && !own.includes(at) ? at : []));
  const isSamePage = old.shareKept(rest) >= 0.5;
  // If a field reads these words, it would give another value from now on.
  const isValue = allTraces(comparison.before.trace).some(
    (trace) =>
      trace.kind === 'value' &&
      trace.items.some(({ range }) => range.start < oldRange.end && oldRange.start < range.end),
  );
  const written = phrasePattern(phrase).exec(oldLine)?.[0] ?? phrase;
  const common = commonPhrase(phrase, line);
  const options = [
    ...(common ? [setting(['require', index, noun], common)] : []),
    rewritten({ pattern: `${escapePattern(written)}|${escapePattern(line.split(' ', 12).join(' '))}` }),
  ];
  const doubt = isValue
    ? 'A field reads it, so its value changes too.'
    : (heading === undefined ? doubtOnStatement : doubtOnHeading)(oldLine, line);
  const message = isSamePage
    ? `The ${noun} ${quote(oldLine)} was reworded to ${quote(line)}. ${doubt ?? ''}`.trim()
    : `In place of the ${noun} ${quote(oldLine)} is ${quote(line)}, and most of the other text differs too.`;
  return {
    change: { ...places, kind: 'reworded', message },
    options: isSamePage && line ? options : [],
    isSure: !doubt,
  };
}

function onlyNewHeading({ name }: Element, oldPage: PageText, page: PageText): Element | undefined {
  const known = new Set(oldPage.headings().map(({ text }) => text));
  const fresh = page.headings().filter(({ element, text }) => element.name === name && !known.has(text));
  return fresh.length === 1 ? fresh[0]!.element : undefined;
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
