// Explains why a selector matches nothing.
import { isTraversal, type Selector as Token, SelectorType, stringify } from 'css-what';
import { parse } from '../parse/parse';
import { type Document, type Element, firstChildOf, type Node, nodeAfter } from '../parse/tree';
import { lineAndColumnAt, type Range } from '../range';
import { Refusal } from '../errors';
import { plural, quote } from '../wording';
import { type Search, selectByTokens } from './select';
import { parseSelector } from './syntax';

export interface NoMatchHint {
  /** A sentence that says how much of the selector matched. Empty if there is nothing useful to say. */
  message: string;
  /** The first match of the selector's longest matching prefix, or else the element that was probably meant. */
  element?: Element;
}

/** `range` is the source range that the search covers. */
type Area = Search & { range?: Range };

export function noMatchHintFor(document: Document, selector: string, rule: string, area: Area = {}): NoMatchHint {
  const alternatives = parseSelector(selector);
  return (
    missingTbodyHint(document, alternatives, rule, area) ??
    commentedOutHint(document, alternatives, rule, area) ??
    lastMatchingStepHint(document, alternatives, rule, area)
  );
}

function isTag(token: Token | undefined, ...names: string[]): boolean {
  return token?.type === SelectorType.Tag && names.includes(token.name.toLowerCase());
}

/** Detects a missing `tbody` step. Parsers such as lxml do not insert a `tbody`, and users copy selectors from them. */
function missingTbodyHint(
  document: Document,
  alternatives: Token[][],
  rule: string,
  area: Area,
): NoMatchHint | undefined {
  const body: Token = { type: SelectorType.Tag, name: 'tbody', namespace: null };
  const withTbody = alternatives.map((tokens) =>
    tokens.flatMap((token, index) => {
      const parent = tokens[tokens.slice(0, index).findLastIndex(isTraversal) + 1];
      const isRowStep = token.type === SelectorType.Child && isTag(tokens[index + 1], 'tr');
      return isRowStep && !isTag(parent, 'tbody', 'thead', 'tfoot') ? [token, body, token] : token;
    }),
  );
  if (withTbody.flat().length === alternatives.flat().length) return undefined;
  const [element] = selectByTokens(document, withTbody, rule, area);
  const message = ` As in a browser, a table's rows lie in a <tbody>, even if the page does not write one. Use ${quote(stringify(withTbody), 200)}.`;
  return element && { message, element };
}

function commentedOutHint(
  document: Document,
  alternatives: Token[][],
  rule: string,
  area: Area,
): NoMatchHint | undefined {
  const uncommented = parseUncommented(document);
  if (!uncommented) return undefined;
  const { range, scope } = area;
  const { elements } = uncommented.document;
  const search = {
    among: range && elements.filter(({ start }) => range.start <= start && start <= range.end),
    scope: scope && elements.find(({ start, name }) => start === scope.start && name === scope.name),
  };
  const isCommented = ({ start }: Element): boolean =>
    uncommented.comments.some((comment) => comment.start < start && start < comment.end);
  const element = selectByTokens(uncommented.document, alternatives, rule, search).slice(0, 100).find(isCommented);
  if (!element) return undefined;
  const { line } = lineAndColumnAt(document.source, element.start);
  const message = ` It would match inside a comment (line ${line}), but a comment is no part of the page. The site has turned that part off, or shows it by a script.`;
  return { message, element };
}

const uncommentedPages = new WeakMap<Document, { document: Document; comments: Range[] } | undefined>();

/** Parses the page again with its commented-out markup enabled, at the same offsets. Undefined if there is none. */
function parseUncommented(document: Document): ReturnType<typeof uncommentedPages.get> {
  if (uncommentedPages.has(document)) return uncommentedPages.get(document);
  const { source } = document;
  const comments: Range[] = [];
  for (let node: Node | null = document.first; node; node = firstChildOf(node) ?? nodeAfter(node, document)) {
    // Internet Explorer's conditional comments are ignored, as they contain whole `html` and `script` tags.
    if (node.kind === 'comment' && /^(?!\[if)[^]*?<[a-z]/i.test(node.value)) comments.push(node);
  }
  let [uncommented, copied] = ['', 0];
  for (const { start, end } of comments.toSorted((a, b) => a.start - b.start)) {
    const inner = source.slice(start, end).replace(/^<!--|--!?>$/g, (marker) => ' '.repeat(marker.length));
    uncommented += source.slice(copied, start) + inner;
    copied = end;
  }
  uncommentedPages.set(document, undefined);
  try {
    const options = { parser: 'auto', scripting: true } as const;
    if (uncommented)
      uncommentedPages.set(document, { document: parse(uncommented + source.slice(copied), options), comments });
  } catch (error) {
    // This parse only serves a hint, so its failure must not change the result of the check.
    if (!(error instanceof Refusal)) throw error;
  }
  return uncommentedPages.get(document);
}

function lastMatchingStepHint(
  document: Document,
  [tokens, ...others]: Token[][],
  rule: string,
  search: Search,
): NoMatchHint {
  if (!tokens || others.length > 0) return { message: '' };
  for (let length = tokens.length - 1; length > 0; length--) {
    if (isTraversal(tokens[length - 1]!)) continue;
    const kept = [tokens.slice(0, length)];
    const matches = selectByTokens(document, kept, rule, search);
    if (matches.length === 0) continue;
    const count = plural(matches.length, 'element');
    return {
      message: ` ${quote(stringify(kept))} matches ${count}, but ${describeStep(tokens.slice(length))}.`,
      element: matches[0],
    };
  }
  const first = stringify([tokens.slice(0, 1)]);
  return { message: tokens.length > 1 ? ` Its first step, ${quote(first)}, already matches nothing.` : '' };
}

function describeStep([step, target]: Token[]): string {
  if (!isTraversal(step!)) return `none is also ${quote(stringify([[step!]]))}`;
  const wanted = quote(stringify([[target!]]));
  if (step.type === SelectorType.Descendant) return `none holds ${wanted}`;
  return step.type === SelectorType.Child ? `none has a child ${wanted}` : `none is followed by ${wanted}`;
}
