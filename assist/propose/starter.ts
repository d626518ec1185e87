// Writes a first contract, which passes on the given pages, probably passes on later versions, and fails on unrelated
// pages.
import { analyse } from '../../core/analyse';
import { uniqueBy } from '../../core/collections';
import { type Contract, parseContract } from '../../core/contract/contract';
import type { Requirement } from '../../core/contract/rule-schema';
import { flowText, yamlString } from '../../core/contract/yaml-text';
import { isTable } from '../../core/fields/table-model';
import { ancestorsOf, childrenOf, type Element, outermost, parentOf } from '../../core/parse/tree';
import { isDoubt } from '../../core/findings/findings';
import { selectAll } from '../../core/select/select';
import { HEADINGS } from '../../core/parse/element-names';
import { PageText } from '../../core/text/page-text';
import { findMarker } from '../../core/text/search';
import { vocabularyOf } from '../../core/types/locale';
import { formatOf } from '../../core/parse/input-formats';
import { withoutSecrets } from '../../core/url';
import { UserError } from '../../core/errors';
import { CONSENT_TOPIC } from '../../core/verdict/walls';
import { lineageOf } from '../elements';
import { type IndexedText, lettersOf, type PageIndex, pageIndexOf } from '../infer/page-index';
import { durableSelector, selectorsFor } from '../infer/selector';
import { NAME_KINDS, PSEUDO_CLASSES, usesToken } from '../infer/selector-draft';
import { groupsIn } from '../infer/likeness';
import { isListItem } from '../infer/similar';
import { suggestedMinLength, truncatePhrase, transientElementsOf } from '../infer/steady';
import { tableWithHeaders } from '../infer/tables';
import { localeOf } from '../infer/value-type';
import { tagSelectorOf } from '../infer/element-selectors';
import { analysePage, inputLinesFor, declaredUrlOf, type Page } from '../pages';
import { findByPattern } from '../sanitize/patterns';

/** A line of the text that a rule could require. */
interface CandidateLine {
  block: Element;
  phrase: string;
  /** How likely the line is to change or disappear, from 0 (unlikely) to 3. */
  risk: number;
  isInTitle: boolean;
}

/** A shorter phrase, such as "News", could be on any site, so a second phrase is required with it. */
const DISTINCTIVE_LENGTH = 20;
const MIN_STABLE_LENGTH = 10;
const MAX_LINES_TRIED = 60;
const KEYS_SAMPLE = 10_000;
const MIN_LIST_SHARE = 0.4;

/**
 * Returns the source of a short, commented contract. Given several pages, it requires only what they share. If
 * `forFields` is true, it requires no phrase: the fields that are added next identify the page, and a phrase might be
 * one of their changing values.
 */
export function starterContract(pages: readonly Page[], fixtures: string[] = [], forFields = false): string {
  const inputLines = inputLinesFor(pages[0]!);
  const contract = parseContract(['version: 1', ...inputLines].join('\n'));
  const fullTexts = pages.map((page) => pageTextOf(page, contract, pages.length > 1));
  const contents = mainTextsOf(fullTexts, contract, pages[0]!.checkContext.now);
  const indexes = contents.map((content) => pageIndexOf(content, contract.config, pages[0]!.checkContext.now));
  const urls = new Set(pages.map(({ checkContext }, at) => checkContext.url ?? declaredUrlOf(fullTexts[at]!)));
  const [url] = urls;
  const rules = forFields
    ? []
    : (dataRequirements(fullTexts) ?? listRequirements(indexes) ?? textRequirements(indexes));
  if (!rules[0] && pages[1])
    throw new UserError(
      'These pages share no heading or text that a contract could require. Start from pages of one kind.',
    );
  const source = [
    '# How text comes out of the page, and what must be true of it.',
    'version: 1',
    ...(fixtures.length > 0 ? [`fixtures: [${fixtures.map(yamlString).join(', ')}]`] : []),
    ...(url ? [`url: ${yamlString(withoutSecrets(url))} # the base for relative links`] : []),
    ...inputLines,
    ...textSectionLines(contents[0]!),
    'require: # all must hold; keep to what stays the same from day to day',
    ...rules.map((rule) => `  - ${flowText(rule).slice(2, -2)}`),
    `  - minLength: ${Math.min(...indexes.map((index) => suggestedMinLength(textOutsideLists(index))))} # about a third of the text outside lists`,
    '',
  ].join('\n');
  return source + allowSection(pages, parseContract(source), forFields);
}

/**
 * For XML and JSON, requires an element name or a key, because any value may change. Returns undefined for other
 * formats.
 */
function dataRequirements(pages: readonly PageText[]): Requirement[] | undefined {
  const [{ document }] = pages as [PageText];
  if (formatOf(document).rootScope === 'json') {
    const keys = document.source.slice(0, KEYS_SAMPLE).match(/"[a-z_][a-z_-]*"(?=\s*:)/gi) ?? [];
    const shared = keys.find((key) => pages.every(({ text }) => text.includes(key)));
    return shared ? [{ text: shared }] : [];
  }
  if (!document.elements[0]?.isXml) return undefined;
  // The records are the first elements that have child elements and occur more than once.
  const counts = new Map<string, number>();
  for (const element of document.elements.filter((each) => childrenOf(each)[0])) {
    const selector = [parentOf(element) ?? [], element].flat().map(tagSelectorOf).join(' > ');
    counts.set(selector, (counts.get(selector) ?? 0) + 1);
  }
  const [outermostRepeated] = [...counts].filter(([, count]) => count > 1).map(([selector]) => selector);
  const select = [
    outermostRepeated ?? [],
    [...counts.keys()].slice(0, 2).toReversed(),
    tagSelectorOf(document.elements[0]),
  ]
    .flat()
    .find((selector) => pages.every((page) => matchesOf(page, selector)[0]));
  return select ? [{ select }] : [];
}

/** Lists the pages' doubts under `allow`, with a comment, because only the user can decide whether they matter. */
function allowSection(pages: readonly Page[], contract: Contract, forFields: boolean): string {
  const all = pages.flatMap((page) => analysePage(page, contract).findings.filter(isDoubt));
  // If a page is little more than a frame, its text never changes, so a contract for it would watch nothing.
  const frame = all.find(({ code }) => code === 'frame-page');
  if (frame && !forFields) throw new UserError(`A contract cannot start from a frame. ${frame.message}`);
  const lines = uniqueBy(all, ({ code }) => code)
    .filter((found) => found !== frame)
    .map(({ code }) => `  - ${code}\n`);
  return lines[0]
    ? `allow: # doubts about the page; remove one and run a check to see what it says\n${lines.join('')}`
    : '';
}

function pageTextOf({ name, input, checkContext }: Page, contract: Contract, isOneOfMany: boolean): PageText {
  const { page, result, findings } = analyse(input, contract, checkContext);
  const obstacle = findings.find((found) => found.severity === 'error' && !isDoubt(found));
  if (page && !obstacle) return page;
  throw new UserError(
    `A contract cannot start from ${isOneOfMany ? name : 'this page'} (${result.status}). ${obstacle!.message}`,
  );
}

/** Returns each page's main region without navigation and footer, provided that a fair share of the text remains. */
function mainTextsOf(pages: readonly PageText[], contract: Contract, now: string): PageText[] {
  const matchesOnce = (selector: string): boolean => pages.every((page) => matchesOf(page, selector).length === 1);
  const main = ['main', '[role=main]'].find(matchesOnce);
  for (const root of main ? [main, undefined] : [undefined]) {
    const inRoot = (tag: string): string => (root ? `${root} ${tag}` : tag);
    const hasNav = pages.some((page) => matchesOf(page, inRoot('nav'))[0]);
    const footer = footerSelectorOf(pages, inRoot('footer'), contract, now);
    const skip = [...(hasNav ? ['nav'] : []), ...(footer ? [footer] : [])];
    const contents = pages.map((page) => new PageText(page.document, { ...page.config, root, skip }, undefined));
    if (contents.every(({ text }, at) => text.length >= pages[at]!.text.length / 4)) return contents;
  }
  return [...pages];
}

/**
 * Returns a selector for the page-level footers among the matches of `selector`. The footer of an article or a comment
 * is not included, because it names the author.
 */
function footerSelectorOf(
  pages: readonly PageText[],
  selector: string,
  { config }: Contract,
  now: string,
): string | undefined {
  const footers = pages.flatMap((page) => {
    const isItem = (outer: Element): boolean =>
      /^(?:article|blockquote|figure)$/.test(outer.name) || isListItem(pageIndexOf(page, config, now), outer);
    return matchesOf(page, selector).filter((footer) => !ancestorsOf(footer).some(isItem));
  });
  const documents = pages.map(({ document }) => document);
  const own = footers[0] && durableSelector(documents, footers);
  // A page without articles today may have some tomorrow.
  if (own?.text === 'footer') return 'footer:not(article *, li *)';
  return own && !usesToken(own, ...PSEUDO_CLASSES) ? own.text : undefined;
}

function matchesOf({ document }: PageText, selector: string): Element[] {
  return selectAll(document, selector, 'text');
}

function textSectionLines({ config: { root, skip } }: PageText): string[] {
  const lines = [
    ...(root ? [`  root: ${yamlString(root)} # no match is a failure`] : []),
    ...(skip.length > 0 ? [`  skip: ${flowText([skip].flat())} # left out, like scripts and styles`] : []),
  ];
  return lines.length > 0 ? ['text:', ...lines] : [];
}

/** True if the element is in a list item. Items come and go, so a rule should not depend on their content. */
function isInList(index: PageIndex, element: Element): boolean {
  return lineageOf(element).some((outer) => isListItem(index, outer));
}

function textOutsideLists(index: PageIndex): string {
  const { page } = index;
  const items = outermost(
    index.elements.filter(
      (element) =>
        isListItem(index, element) && page.roots.some((root) => index.extraction.order().contains(root, element)),
    ),
    page.document,
  );
  // JSON has no elements to measure, and nearly all of a body is usually its records.
  const isJson = formatOf(page.document).rootScope === 'json';
  const share = isJson ? 1 : index.sizeOfAll(items) / (index.sizeOfAll(page.roots) + 1);
  return page.text.slice(0, Math.ceil(page.text.length * Math.max(0.02, 1 - share)));
}

function isInLinkOrControl({ node }: IndexedText): boolean {
  return ancestorsOf(node)
    .slice(0, 3)
    .some(({ name }) => /^(?:a|option|button)$/.test(name));
}

/**
 * Returns the items of the page's main list, if they make up a large share of its text. Links outside the list are not
 * counted.
 */
function mainItemsOf(index: PageIndex): Element[] | undefined {
  const order = index.extraction.order();
  const inText = new Set(index.textNodesInRoots());

  const isRich = (items: readonly Element[]): boolean =>
    items.filter((item) => index.textNodesIn(item).length > 2 && index.textNodesIn(item).length < 40).length >
    Math.max(2, items.length / 2);
  const lists = groupsIn(index)
    .map((group) => group.filter((item) => isListItem(index, item) && inText.has(index.textNodesIn(item)[0]!)))
    .filter(isRich);
  const [items] = lists
    .filter(
      (list) =>
        list.filter((item) => !index.textNodesIn(item).every(isInLinkOrControl)).length > list.length / 2 &&
        !ancestorsOf(list[0]!).some(({ name }) => name === 'nav' || name === 'header'),
    )
    .toSorted((a, b) => index.sizeOfAll(b) * Math.log(b.length) - index.sizeOfAll(a) * Math.log(a.length));
  const listed = new Set(items?.flatMap((item) => index.textNodesIn(item)));
  const rest = [...inText]
    .filter((textNode) => !listed.has(textNode) && !isInLinkOrControl(textNode))
    .reduce((sum, { start, end }) => sum + end - start, 0);
  return items &&
    order.sizeOf(items[0]!) > 1 &&
    index.sizeOfAll(items) > MIN_LIST_SHARE * (index.sizeOfAll(items) + rest)
    ? items
    : undefined;
}

/** If the page is mainly a list, returns a rule that identifies the list by its column headers or by its markup. */
function listRequirements(indexes: readonly PageIndex[]): Requirement[] | undefined {
  const [index] = indexes as [PageIndex];
  const items = mainItemsOf(index);
  if (!items) return undefined;
  const holder = items[0]!.name === 'tr' ? ancestorsOf(items[0]!).find(isTable) : undefined;
  const table = holder && tableWithHeaders(index, holder)?.table;
  const isMarked = table?.columns.some(({ cell }) => cell?.name === 'th') === true;
  const headers = isMarked
    ? truncatePhrase(
        table.columns
          .map(({ header }) => header)
          .filter(Boolean)
          .join(' '),
      )
    : '';
  const named = [
    ...selectorsFor(index.page.document, items, { tolerates: (other) => other.name === items[0]!.name }),
  ].find(
    (each) =>
      usesToken(each, ...NAME_KINDS) && !usesToken(each, ...PSEUDO_CLASSES) && each.text.length >= DISTINCTIVE_LENGTH,
  );
  const rules = [
    ...(headers.length >= DISTINCTIVE_LENGTH && !/\d/.test(headers) ? [{ text: headers }] : []),
    ...(named ? [{ select: named.text }] : []),
  ];
  const rule = rules.find((each) => indexes.every((other) => findMarker(other.page, each, 'require')));
  return rule && [rule];
}

/** Requires a heading, plus a line of text unless the heading is distinctive. Text outside lists is preferred. */
function textRequirements(indexes: readonly PageIndex[]): Requirement[] {
  const [index] = indexes as [PageIndex];
  const isShared = (rule: Requirement): boolean => indexes.every((other) => findMarker(other.page, rule, 'require'));
  const bestShared = (
    lines: CandidateLine[],
    key: 'heading' | 'text',
    scoreOf: (line: CandidateLine) => number,
  ): string | undefined =>
    lines
      .toSorted((a, b) => scoreOf(b) - scoreOf(a))
      .slice(0, MAX_LINES_TRIED)
      .find(({ phrase }) => isShared({ [key]: phrase }))?.phrase;
  const lines = candidateLinesOf(index);
  const headings = lines.filter(
    ({ block, risk, isInTitle }) => HEADINGS.has(block.name) && (risk < 2 || (isInTitle && block.name === 'h1')),
  );
  const heading = bestShared(headings, 'heading', scoreAsHeading);
  const rules = heading === undefined ? [] : [{ heading }];
  if (heading && heading.length >= DISTINCTIVE_LENGTH && index.titleLetters().includes(lettersOf(heading)))
    return rules;
  const text = bestShared(
    lines.filter(({ phrase }) => phrase && phrase !== heading),
    'text',
    scoreAsText,
  );
  if (text) return [...rules, { text }];
  const firstLine = { text: truncatePhrase(index.page.text.split(/[\t\n]/)[0]!) };
  return rules[0] ? rules : [firstLine].filter(isShared);
}

function scoreAsHeading({ block, isInTitle, risk, phrase }: CandidateLine): number {
  return 4 * Number(isInTitle) + 2 * Number(block.name === 'h1') - 1.5 * risk + (isInTitle ? phrase.length / 100 : 0);
}

function scoreAsText({ phrase, risk, isInTitle }: CandidateLine): number {
  return Math.min(phrase.length, 2 * DISTINCTIVE_LENGTH) / DISTINCTIVE_LENGTH + Number(isInTitle) - 1.5 * risk;
}

/** Returns the candidate lines: the first three of each block. */
function candidateLinesOf(index: PageIndex): CandidateLine[] {
  const { page } = index;
  const stablePhraseOf = stablePhraseFinder(page);
  const transient = new Set(transientElementsOf(page));
  const linesIn = (block: Element): CandidateLine[] => {
    // A long link is usually a teaser for another page, and changes often.
    const isTeaser = index.sizeOf(block) > DISTINCTIVE_LENGTH && index.textNodesIn(block).every(isInLinkOrControl);
    const isTransient = isTeaser || isInList(index, block) || lineageOf(block).some((outer) => transient.has(outer));
    const texts = index
      .textOf(block)
      .split(/[\t\n]/)
      .slice(0, 3);
    return texts
      .filter((text) => !containsPrivateData(text))
      .map((text) => {
        const phrase = truncatePhrase(stablePhraseOf(text));
        // The words around a number often change with it, as in "Results 1 - 14 of 14".
        const risk =
          2 * Number(isTransient || CONSENT_TOPIC.test(text.toLowerCase())) + Number(stablePhraseOf(text) !== text);
        return {
          block,
          phrase,
          risk,
          isInTitle: phrase.length > 3 && index.titleLetters().includes(lettersOf(phrase)),
        };
      });
  };
  const blocks = index.blocksInRoots();
  return [...blocks]
    .flatMap((block) => (block && index.sizeOf(block) < 3000 ? linesIn(block) : []))
    .filter(({ phrase }) => /\p{L}.*\p{L}/u.test(phrase) || blocks.size < 3);
}

/**
 * Returns a function that finds the longest part of a text without a number, month or weekday. If that part is too
 * short, the function returns the whole text.
 */
function stablePhraseFinder(page: PageText): (text: string) => string {
  const { month, weekday } = vocabularyOf(localeOf(page) ?? 'en');
  return (text) => {
    const words = text.split(' ');
    const isDate = (word: string): boolean =>
      [month, weekday].some((names) => names.has(word.toLowerCase().replace(/[.,]$/, '')));
    const hasNumber = /\d/.test(text);
    const parts = words
      .map((word) => (/\d/.test(word) || (isDate(word) && (hasNumber || /^\p{Lu}.{3}/u.test(word))) ? '\n' : word))
      .join(' ')
      .split('\n');
    return (
      parts
        .map((part) => part.trim())
        .toSorted((a, b) => b.length - a.length)
        .find((part) => part.length >= MIN_STABLE_LENGTH) ?? text
    );
  };
}

/**
 * Text with private data must not be required: it would be copied into the contract, and sanitizing could not remove
 * it.
 */
function containsPrivateData(text: string): boolean {
  return findByPattern(text).length > 0;
}
