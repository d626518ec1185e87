// Reduces a page to a small page that passes or fails in the same way.
import { Parser } from 'htmlparser2';
import { analyse, type Analysis, type CheckContext, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { topListsIn } from '../../core/fields/trace';
import { formatOf } from '../../core/parse/input-formats';
import type { Document, Element } from '../../core/parse/tree';
import { countWhile, type Range } from '../../core/range';
import { errorsOf, type Finding } from '../../core/result';
import type { Status } from '../../core/status';
import { UserError } from '../../core/errors';
import { pageIndexOf } from '../infer/page-index';
import { pageSourceOf } from '../page-source';
import { analysePage, type OnProgress, type Page } from '../pages';
import { Budget, reduce } from '../reduce';
import { sanitize } from '../sanitize/sanitize';
import {
  addFiller,
  type Fragment,
  fragment,
  remainingFragments,
  fragmentsOf,
  markupOf,
  withoutFiller,
  wordFragments,
} from './fragments';
import {
  evidenceRanges,
  guessedContentRanges,
  pin,
  pinAsContext,
  pinWhole,
  sameOutcomeTest,
  intendedMatchRanges,
  withSurroundings,
} from './keep';

export interface ShrinkResult {
  /** The small page: bytes in the original's encoding, or a string if the original was a string. */
  input: Input;
  /** The context, such as the URL, that the page was checked with. Its expectation needs the same context. */
  checkContext: CheckContext;
  status: Status;
  /** The errors of the small page. */
  errors: Finding[];
  /** All text from the original that remains, for the user to review. */
  kept: KeptText[];
  /** The number of filler characters that replace text which a `minLength` rule counts. */
  filler: number;
  /** True if the search reached its work limit, so a smaller page may exist. */
  isUnfinished: boolean;
}

/** What `explain` found out about the page. */
interface ShrinkHints {
  /** The repaired contract. The small page must match the original under it too, so that the repair can be tested. */
  revised?: Contract;
  /** The ranges of page changes for which no repair was found. */
  ranges: Range[];
  /** The values to keep whole, with the names, heading and label by which `explain` recognises them. */
  values?: Range[];
}

interface KeptText {
  /** Where the text is: `text`, `script`, `comment`, or an attribute's name. */
  place: string;
  text: string;
  /** The position in the small page. */
  range: Range;
}

/** The original page's analysis under one contract. The small page must behave the same under each such contract. */
interface PageUnderContract {
  contract: Contract;
  analysis: Analysis;
}

const MAX_PASSES = 3;

/**
 * Returns a small page with the same status, the same errors for the same causes, and only values that the original
 * had.
 */
export function shrink(contract: Contract, page: Page, hints: ShrinkHints, onProgress?: OnProgress): ShrinkResult {
  const original = analysePage(page, contract);
  const [first] = errorsOf(original.result);
  if (first && ['too-large', 'binary-input', 'web-archive'].includes(first.code)) {
    throw new UserError(`This cannot be shrunk. ${first.message}`);
  }
  const source = pageSourceOf(page.input, original);

  const views = viewsOf(page, { contract, analysis: original }, hints.revised);
  const checks = views.map((view) => ({ contract: view.contract, hasSameOutcome: sameOutcomeTest(view.analysis) }));
  const budget = new Budget(Math.max(10_000_000, 40 * source.text.length));
  const keepsOutcome = (text: string): boolean => {
    const input = source.encode(text);
    budget.spend(text.length * checks.length);
    return checks.every((check) => check.hasSameOutcome(analyse(input, check.contract, page.checkContext)));
  };

  const tree = source.text === original.source && original.page ? pinnedTree(views, hints) : undefined;
  const { top, root } =
    tree && keepsOutcome(markupOf(tree.top)) ? tree : { top: tokensOf(source.text), root: undefined };
  const tryWithout = (chunk: readonly Fragment[]): boolean => {
    for (const unit of chunk) unit.isRemoved = true;
    if (keepsOutcome(markupOf(top))) return true;
    for (const unit of chunk) unit.isRemoved = false;
    return false;
  };
  const isWebPage = !original.page || formatOf(original.page.document).isWebPage === true;
  const filler =
    root &&
    (isWebPage || root.close) &&
    addFiller(root, contract.config, original.result, () => keepsOutcome(markupOf(top)));
  // Remove whole records first. A record of several elements, such as a section, cannot be removed piece by piece.
  reduce(unpinnedRecords(top, views), { budget, tryWithout: (records) => tryWithout(records.flat()) });
  for (let pass = 0, size = Infinity; pass < MAX_PASSES && markupOf(top).length < size; pass++) {
    size = markupOf(top).length;
    reduce(unpinnedParts(top), {
      budget,
      tryWithout,
      partsOf: unpinnedParts,
      onProgress: pass === 0 ? onProgress : undefined,
    });
  }
  unwrap(top, budget, () => keepsOutcome(markupOf(top)));
  const hasFiller = filler && !tryWithout([filler]);

  const isUnfinished = budget.isSpent;
  const small = markupOf(top, isWebPage && !isUnfinished && keepsOutcome(markupOf(top, true)));
  const input = isUnfinished && small.length >= source.text.length ? page.input : source.encode(small);
  const clean = { ...page, input: sanitize(contract, { ...page, input }, undefined, { keptKinds: ['script'] }).input };
  const analysis = analysePage(clean, contract);
  return {
    input: clean.input,
    checkContext: page.checkContext,
    status: analysis.result.status,
    errors: errorsOf(analysis.result),
    kept: keptTextOf(pageSourceOf(clean.input, analysis).text, analysis.page?.document).filter(({ text }) =>
      withoutFiller(text).trim(),
    ),
    isUnfinished,
    filler: hasFiller ? filler.open.replace(/<\/?\w+>/g, '').length : 0,
  };
}

function viewsOf(page: Page, original: PageUnderContract, revised: Contract | undefined): PageUnderContract[] {
  const viewUnder = (contract: Contract): PageUnderContract => ({ contract, analysis: analysePage(page, contract) });
  const views = revised ? [original, viewUnder(revised)] : [original];
  const { contract, analysis } = views.at(-1)!;
  if (!analysis.page?.isRootMissing) return views;
  // A missing root hides the results of the other rules, so the page is also checked without `root`.
  const config = { ...contract.config, text: { ...contract.config.text, root: undefined } };
  return [...views, viewUnder({ ...original.contract, config })];
}

function pinnedTree(
  views: readonly PageUnderContract[],
  { ranges: changed, values = [] }: ShrinkHints,
): { top: Fragment; root?: Fragment } {
  const { contract, analysis } = views[0]!;
  const { top, fragmentOf } = fragmentsOf(analysis.page!);
  for (const view of views) for (const range of evidenceRanges(view.analysis, view.contract.config)) pin(top, range);
  const latestView = views.findLast((view) => view.contract.source !== contract.source) ?? views[0]!;
  for (const range of [...changed, ...intendedMatchRanges(latestView.analysis, contract.config)])
    pinAsContext(top, range);
  const index = pageIndexOf(analysis.page!, contract.config, analysis.result.meta.checkedAt);
  const guessedRanges = guessedContentRanges(latestView.analysis, contract.config, index);
  for (const range of [...values, ...guessedRanges].flatMap((value) => withSurroundings(index, value)))
    pinWhole(top, range);
  const region = views.at(-1)!.analysis.page!.roots[0]!;
  const isRoot = ({ name, start }: Element): boolean =>
    region.name === 'html' ? name === 'body' : name === region.name && start === region.start;
  const root = analysis.page!.document.elements.find(isRoot);
  return { top, root: root && fragmentOf.get(root) };
}

/**
 * Splits the source into tags and words. This is the fallback for a page that has no tree, or whose tree does not
 * round-trip.
 */
function tokensOf(source: string): Fragment {
  const tokens = wordFragments(source, 0, /<[^<>]*>|[^<\s]+\s*|[<\s]/g);
  return fragment('element', { start: 0, end: source.length }, '', '', tokens);
}

/** Returns the fragments of each top-level record that consists of several fragments and contains no pinned element. */
function unpinnedRecords(top: Fragment, views: readonly PageUnderContract[]): Fragment[][] {
  const parts = unpinnedParts(top).toSorted((a, b) => a.start - b.start);
  const pinned = remainingFragments(top)
    .filter(({ isPinned, kind }) => isPinned && kind === 'element')
    .map(({ start }) => start)
    .toSorted((a, b) => a - b);
  const records = views.flatMap(({ analysis }) => topListsIn(analysis.trace ?? [])).flatMap((list) => list.records);
  const within = <T>(items: readonly T[], startOf: (item: T) => number, { start, end }: Range): T[] =>
    items.slice(
      countWhile(items, (item) => startOf(item) < start),
      countWhile(items, (item) => startOf(item) < end),
    );
  const unpinned = records.filter(({ range }) => within(pinned, Number, range).length === 0);
  return unpinned.map(({ range }) => within(parts, ({ start }) => start, range)).filter(({ length }) => length > 1);
}

/** Returns the outermost unpinned fragments below `holder`. The largest come first, so that later checks are quick. */
function unpinnedParts(holder: Fragment): Fragment[] {
  const isFixed = (part: Fragment): boolean => part === holder || part.isPinned === true;
  return remainingFragments(holder, isFixed)
    .filter((part) => !isFixed(part))
    .toSorted((a, b) => b.end - b.start - (a.end - a.start));
}

/** Removes the tags of `div` and `span` wrappers that have no attributes left, and keeps their content. */
function unwrap(top: Fragment, budget: Budget, keepsOutcome: () => boolean): void {
  const wrappers = remainingFragments(top).filter(
    ({ kind, name, parts, close }) =>
      kind === 'element' &&
      close &&
      /^(?:div|span)$/.test(name!) &&
      parts[0]!.parts.every(({ isRemoved }) => isRemoved),
  );
  const setTagsKept = (some: readonly Fragment[], areKept: boolean): void => {
    for (const wrapper of some) {
      wrapper.parts[0]!.isRemoved = !areKept;
      wrapper.close = areKept ? `</${wrapper.name}>` : '';
    }
  };
  const tryWithout = (some: readonly Fragment[]): boolean => {
    setTagsKept(some, false);
    const isHarmless = keepsOutcome();
    setTagsKept(some, !isHarmless);
    return isHarmless;
  };
  reduce(wrappers, { budget, tryWithout });
}

/**
 * Lists everything in a page except its tags, ids and classes. Uses a tokeniser, because a failing page may have no
 * tree.
 */
function keptTextOf(source: string, document: Document | undefined): KeptText[] {
  const xmlMode = document?.elements[0]?.isXml === true;
  if (document && !formatOf(document).isWebPage && !xmlMode) {
    const lines = Array.from(source.matchAll(/\S.*/g));
    return lines.map(({ 0: text, index }) => ({
      place: 'text',
      text,
      range: { start: index, end: index + text.length },
    }));
  }
  const kept: KeptText[] = [];
  let isInScript = false;
  const keep = (place: string, text: string): void => {
    if (text.trim())
      kept.push({ place, text: text.trim(), range: { start: parser.startIndex, end: parser.endIndex + 1 } });
  };
  const parser: Parser = new Parser(
    {
      onopentagname: (name) => void (isInScript = name === 'script'),
      onclosetag: () => void (isInScript = false),
      onattribute: (name, value) => keep(name, /^(?:id|class|charset|type|xmlns:.*)$/.test(name) ? '' : value),
      ontext: (text) => keep(isInScript ? 'script' : 'text', text),
      oncomment: (text) => keep('comment', text),
    },
    { decodeEntities: false, xmlMode },
  );
  parser.end(source);
  return kept;
}
