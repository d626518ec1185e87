// Cuts a page down to a small one that passes or fails in the same way.
import { Parser } from 'htmlparser2';
import { analyse, type Analysis, type Given, type Input } from '../../core/analyse';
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
  fragmentsLeft,
  fragmentsOf,
  markupOf,
  withoutFiller,
  wordFragments,
} from './fragments';
import {
  evidenceRanges,
  namesakeRanges,
  pin,
  pinAsContext,
  pinWhole,
  sameWayAs,
  suspectRanges,
  withSurroundings,
} from './keep';

export interface Shrunk {
  /** Bytes in the page's own encoding, or a string if the page was one. */
  input: Input;
  /** What it was checked with, for its expectation. */
  given: Given;
  status: Status;
  /** As the small page gives them. */
  errors: Finding[];
  /** All of the original's text that is still there, for the user to review. */
  kept: KeptText[];
  /** How many characters of filler stand in for text that a `minLength` rule counts. */
  filler: number;
  /** The search gave up, so a smaller page may exist. */
  isUnfinished: boolean;
}

/** What `explain` found out about the page. */
interface ShrinkHints {
  /** The small page gives the same under this contract too, so that a repair can be tested on it. */
  revised?: Contract;
  /** Where the page changed in ways that could not be followed. */
  ranges: Range[];
  /** Values that stay whole, with the names, heading and label by which `explain` knows them. */
  values?: Range[];
}

interface KeptText {
  /** `text`, `script`, `comment`, or an attribute's name. */
  place: string;
  text: string;
  /** In the small page. */
  range: Range;
}

/** The page under one of the contracts on which the small page has to agree with it. */
interface PageUnderContract {
  contract: Contract;
  analysis: Analysis;
}

const MAX_PASSES = 3;

/** A small page with the same status and error findings, for the same causes, and with the same values. */
export function shrink(contract: Contract, page: Page, hints: ShrinkHints, onProgress?: OnProgress): Shrunk {
  const original = analysePage(page, contract);
  const [first] = errorsOf(original.result);
  if (first && ['too-large', 'binary-input', 'web-archive'].includes(first.code)) {
    throw new UserError(`This cannot be shrunk. ${first.message}`);
  }
  const source = pageSourceOf(page.input, original);

  const views = viewsOf(page, { contract, analysis: original }, hints.revised);
  const checks = views.map((view) => ({ contract: view.contract, isSameWay: sameWayAs(view.analysis) }));
  const budget = new Budget(Math.max(10_000_000, 40 * source.text.length));
  const holdsOn = (text: string): boolean => {
    const input = source.encode(text);
    budget.spend(text.length * checks.length);
    return checks.every((check) => check.isSameWay(analyse(input, check.contract, page.given)));
  };

  const tree = source.text === original.source && original.page ? pinnedTree(views, hints) : undefined;
  const { top, root } = tree && holdsOn(markupOf(tree.top)) ? tree : { top: tokensOf(source.text), root: undefined };
  const tryWithout = (chunk: readonly Fragment[]): boolean => {
    for (const unit of chunk) unit.isRemoved = true;
    if (holdsOn(markupOf(top))) return true;
    for (const unit of chunk) unit.isRemoved = false;
    return false;
  };
  const isWebPage = !original.page || formatOf(original.page.document).isWebPage === true;
  const filler =
    root &&
    (isWebPage || root.close) &&
    addFiller(root, contract.config, original.result, () => holdsOn(markupOf(top)));
  // A record of several elements, as a section is, can only go whole.
  reduce(looseRecords(top, views), { budget, tryWithout: (records) => tryWithout(records.flat()) });
  for (let pass = 0, size = Infinity; pass < MAX_PASSES && markupOf(top).length < size; pass++) {
    size = markupOf(top).length;
    reduce(looseParts(top), {
      budget,
      tryWithout,
      partsOf: looseParts,
      onProgress: pass === 0 ? onProgress : undefined,
    });
  }
  unwrap(top, budget, () => holdsOn(markupOf(top)));
  const hasFiller = filler && !tryWithout([filler]);

  const isUnfinished = budget.isSpent;
  const small = markupOf(top, isWebPage && !isUnfinished && holdsOn(markupOf(top, true)));
  const input = isUnfinished && small.length >= source.text.length ? page.input : source.encode(small);
  const clean = { ...page, input: sanitize(contract, { ...page, input }, undefined, { spared: ['script'] }).input };
  const analysis = analysePage(clean, contract);
  return {
    input: clean.input,
    given: page.given,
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
  // A missing root hides what else holds, so that is asked without it.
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
  const unfollowed = views.findLast((view) => view.contract.source !== contract.source) ?? views[0]!;
  for (const range of [...changed, ...suspectRanges(unfollowed.analysis, contract.config)]) pinAsContext(top, range);
  const index = pageIndexOf(analysis.page!, contract.config, analysis.result.meta.checkedAt);
  const namesakes = namesakeRanges(unfollowed.analysis, contract.config, index);
  for (const range of [...values, ...namesakes].flatMap((value) => withSurroundings(index, value)))
    pinWhole(top, range);
  const region = views.at(-1)!.analysis.page!.roots[0]!;
  const isRoot = ({ name, start }: Element): boolean =>
    region.name === 'html' ? name === 'body' : name === region.name && start === region.start;
  const root = analysis.page!.document.elements.find(isRoot);
  return { top, root: root && fragmentOf.get(root) };
}

/** For a page that has no tree, or none that can be written back: its tags and the words between them. */
function tokensOf(source: string): Fragment {
  const tokens = wordFragments(source, 0, /<[^<>]*>|[^<\s]+\s*|[<\s]/g);
  return fragment('element', { start: 0, end: source.length }, '', '', tokens);
}

/** For each record of a top-level list that holds nothing pinned, its fragments. */
function looseRecords(top: Fragment, views: readonly PageUnderContract[]): Fragment[][] {
  const parts = looseParts(top).toSorted((a, b) => a.start - b.start);
  const pinned = fragmentsLeft(top)
    .filter(({ isPinned, kind }) => isPinned && kind === 'element')
    .map(({ start }) => start)
    .toSorted((a, b) => a - b);
  const records = views.flatMap(({ analysis }) => topListsIn(analysis.trace ?? [])).flatMap((list) => list.records);
  const within = <T>(items: readonly T[], startOf: (item: T) => number, { start, end }: Range): T[] =>
    items.slice(
      countWhile(items, (item) => startOf(item) < start),
      countWhile(items, (item) => startOf(item) < end),
    );
  const loose = records.filter(({ range }) => within(pinned, Number, range).length === 0);
  return loose.map(({ range }) => within(parts, ({ start }) => start, range)).filter(({ length }) => length > 1);
}

/**
 * The outermost fragments below `holder` that are not pinned.
 * The largest come first, so that later checks are quick.
 */
function looseParts(holder: Fragment): Fragment[] {
  const isFixed = (part: Fragment): boolean => part === holder || part.isPinned === true;
  return fragmentsLeft(holder, isFixed)
    .filter((part) => !isFixed(part))
    .toSorted((a, b) => b.end - b.start - (a.end - a.start));
}

/** Takes out the tags of the bare `div` and `span` elements around what had to stay. */
function unwrap(top: Fragment, budget: Budget, holds: () => boolean): void {
  const wrappers = fragmentsLeft(top).filter(
    ({ kind, name, parts, close }) =>
      kind === 'element' &&
      close &&
      /^(?:div|span)$/.test(name!) &&
      parts[0]!.parts.every(({ isRemoved }) => isRemoved),
  );
  const setShown = (some: readonly Fragment[], isShown: boolean): void => {
    for (const wrapper of some) {
      wrapper.parts[0]!.isRemoved = !isShown;
      wrapper.close = isShown ? `</${wrapper.name}>` : '';
    }
  };
  const tryWithout = (some: readonly Fragment[]): boolean => {
    setShown(some, false);
    const isHarmless = holds();
    setShown(some, !isHarmless);
    return isHarmless;
  };
  reduce(wrappers, { budget, tryWithout });
}

/** Everything in a page but its tags, ids and classes. It reads tokens, since a failing page may have no tree. */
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
