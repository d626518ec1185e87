// Distinguishes a footnote mark from an exponent, an ordinal suffix or superscript cents.
import { type Element, firstChildOf, type Node, nodeAfter, parentOf } from '../parse/tree';
import type { TextRules } from '../text/rules';

export interface FootnoteMark {
  /** A selector for marks of this kind. */
  selector: string;
  /** False for a bare number or letter after a word, which may be part of a name. */
  isCertain: boolean;
}

/** A mark has at most this many nodes. The limit avoids rereading the subtrees of deeply nested elements. */
const MAX_NODES = 24;
const BRACKETED = /^(?:\[[^[\]]{1,30}\]\s*)+$/;
const BRACKETED_NUMBER = /^\[\d{1,3}\]$/;
const SYMBOLS = /^(?:[*†‡§¶]+|\(?\d{1,2}\))$/;
const NUMBERS_OR_LETTER = /^(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z])$/;
const LAST_WORD = /(\p{L}{2,})[.,;:)]?$/u;
/** Words that can have an exponent. Single letters can too, but `LAST_WORD` never matches a single letter. */
const TAKES_EXPONENT =
  /^(?:[nµμmcdk]m|[мсдк]м|ft|in|yd|mi|sec|mc|co|sin|cos|tan|log|(?:inch|mile|\p{L}*met(?:er|re)|feet|foot|yard)\p{L}*)$/iu;

export function footnoteMarkOf(element: Element, rules: TextRules): FootnoteMark | undefined {
  if (element.htmlName !== 'sup' && element.htmlName !== 'a') return undefined;
  if (element.attribute('role') === 'doc-noteref') return { selector: '[role=doc-noteref]', isCertain: true };
  if (element.htmlName === 'a' && !isLinkToFragment(element)) return undefined;
  const nodes = smallSubtreeOf(element);
  const text = nodes
    .map((node) => (node.kind === 'text' ? node.value : ''))
    .join('')
    .trim();
  const isSuperscript = nodes.some((node) => node.kind === 'element' && node.htmlName === 'sup');
  // Naming either the `sup` or its link in `text.keep` keeps the mark.
  const parent = parentOf(element);
  const isKept = [parent, ...nodes].some(
    (node) => node?.kind === 'element' && isFootnoteElement(node) && rules.isKept(node),
  );
  if (isKept) return undefined;
  if (!isSuperscript) return BRACKETED_NUMBER.test(text) ? { selector: 'a[href*="#"]', isCertain: true } : undefined;
  if (BRACKETED.test(text) || SYMBOLS.test(text)) return { selector: 'sup', isCertain: true };
  if (!NUMBERS_OR_LETTER.test(text)) return undefined;
  if (nodes.some(isLinkToFragment)) return { selector: 'sup', isCertain: true };
  const word = LAST_WORD.exec(textBefore(element))?.[1];
  // Abbreviations such as "Dra" are written with their last letter in superscript.
  const isAbbreviationSuffix = word?.length === 2 && !/\d/.test(text);
  return word && !isAbbreviationSuffix && !TAKES_EXPONENT.test(word)
    ? { selector: 'sup', isCertain: false }
    : undefined;
}

function isFootnoteElement(element: Element): boolean {
  return element.htmlName === 'sup' || isLinkToFragment(element);
}

function isLinkToFragment(node: Node): boolean {
  return node.kind === 'element' && node.htmlName === 'a' && /#./.test(node.attribute('href') ?? '');
}

/** Returns the element and its descendants, or an empty array if there are too many nodes for a mark. */
function smallSubtreeOf(element: Element): Node[] {
  const nodes: Node[] = [element];
  for (let node = firstChildOf(element); node; node = firstChildOf(node) ?? nodeAfter(node, element)) {
    if (nodes.push(node) > MAX_NODES) return [];
  }
  return nodes;
}

/** Returns the last few characters before the element. */
function textBefore({ previous }: Element): string {
  let node = previous;
  while (node?.kind === 'element') node = node.last;
  return node?.kind === 'text' ? node.value.slice(-20) : '';
}
