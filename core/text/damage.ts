import { type Element, startTagOf } from '../parse/tree';
import { placeOf } from '../range';
import { type Finding, finding } from '../findings/findings';
import { OPTIONAL_END_TAGS, VOID_ELEMENTS } from '../parse/element-names';
import type { Rendering } from './render';
import { DEFAULT_SKIP } from './rules';

const MAX_WARNINGS = 20;

/** Warnings for markup that silently costs text. */
export function damageWarnings(skipped: Rendering['skipped'], source: string): Finding[] {
  const damaged = skipped.filter(({ element }) => swallows(element) || isUnclosed(element));
  return damaged.slice(0, MAX_WARNINGS).map(({ element, rule }) => {
    const overrun = { name: element.name, line: placeOf(source, element.end).line, isLoss: false };
    const place = { rule: rule === DEFAULT_SKIP ? undefined : rule, range: startTagOf(element) };
    return finding(swallows(element) ? 'self-closing-ignored' : 'unclosed-skip', overrun, place);
  });
}

function swallows(element: Element): boolean {
  return element.isHtml && element.tag.selfClosing === true && element.first !== null;
}

function isUnclosed(element: Element): boolean {
  if (element.endTagStart >= 0 || element.isImplied || element.tag.selfClosing) return false;
  return !VOID_ELEMENTS.has(element.name) && !OPTIONAL_END_TAGS.has(element.name);
}
