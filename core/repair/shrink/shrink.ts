import { analyse, type Analysis, type Given, type Input } from '../../analyse';
import type { Contract } from '../../contract/contract';
import type { Range } from '../../range';
import { errorsOf, type Finding, type Status } from '../../result';
import { UserError } from '../../user-error';
import { sourceOf } from '../page-source';
import { analysePage, type OnProgress, type Page } from '../pages';
import { sanitize } from '../private/sanitize';
import { Budget, reduce } from '../reduce';
import { type KeptText, keptTextOf } from './kept-text';
import { type Piece, piece, piecesLeft, piecesOf, wordsOf, write } from './pieces';
import { evidenceOf, pin, pinAsContext, suspectsOf } from './pins';
import { sameWayAs } from './same-way';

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
}

/** What `explain` found out about the page. */
export interface Insight {
  /** The small page gives the same under this contract too, so that a repair can be tested on it. */
  revised?: Contract;
  /** Where the page changed in ways that could not be followed. */
  ranges: Range[];
}

export const FILLER_LINE = 'Filler text.';
const MAX_PASSES = 3;

/** A small page with the same status and error findings, for the same causes, and with the same values. */
export function shrink(contract: Contract, page: Page, insight: Insight, onProgress?: OnProgress): Shrunk {
  const original = analysePage(page, contract);
  const [first] = errorsOf(original.result);
  if (first?.code === 'too-large' || first?.code === 'binary-input') {
    throw new UserError(`This cannot be shrunk. ${first.message}`);
  }
  const source = sourceOf(page.input, original);

  const views = [{ contract, analysis: original }];
  const addView = (other: Contract): number => views.push({ contract: other, analysis: analysePage(page, other) });
  if (insight.revised) addView(insight.revised);
  // A missing root hides what else holds, so that is asked without it.
  const { config } = views.at(-1)!.contract;
  if (views.at(-1)!.analysis.page?.isRootMissing)
    addView({ ...contract, config: { ...config, text: { ...config.text, root: undefined } } });
  const checks = views.map((view) => ({ contract: view.contract, isSameWay: sameWayAs(view.analysis) }));
  const budget = new Budget(source.text.length);
  const holdsOn = (text: string): boolean => {
    const input = source.encode(text);
    budget.spend(text.length);
    return checks.every((check) => check.isSameWay(analyse(input, check.contract, page.given)));
  };

  const tree = source.text === original.source && original.page ? pinnedTree(views, insight.ranges) : undefined;
  const { top, filler } = tree && holdsOn(write(tree.top)) ? tree : { top: tokensOf(source.text), filler: undefined };
  const tryWithout = (chunk: readonly Piece[]): boolean => {
    for (const unit of chunk) unit.isRemoved = true;
    if (holdsOn(write(top))) return true;
    for (const unit of chunk) unit.isRemoved = false;
    return false;
  };
  // With filler in place, no text of the page is needed just to be text.
  if (filler) filler.isRemoved = false;
  if (filler && !holdsOn(write(top))) filler.isRemoved = true;
  for (let pass = 0, size = Infinity; pass < MAX_PASSES && write(top).length < size; pass++) {
    size = write(top).length;
    reduce(looseParts(top), {
      budget,
      tryWithout,
      partsOf: looseParts,
      onProgress: pass === 0 ? onProgress : undefined,
    });
  }
  if (filler && !filler.isRemoved) tryWithout([filler]);

  const input = source.encode(write(top, holdsOn(write(top, true))));
  const clean = { ...page, input: sanitize(contract, { ...page, input }, undefined, ['script']).input };
  const analysis = analysePage(clean, contract);
  return {
    input: clean.input,
    given: page.given,
    status: analysis.result.status,
    errors: errorsOf(analysis.result),
    kept: keptTextOf(sourceOf(clean.input, analysis).text).filter(({ text }) => text !== FILLER_LINE),
    filler: filler && !filler.isRemoved ? filler.open.replace(/<\/?\w+>/g, '').length : 0,
  };
}

function pinnedTree(
  views: readonly { contract: Contract; analysis: Analysis }[],
  changed: readonly Range[],
): { top: Piece; filler: Piece } {
  const { contract, analysis } = views[0]!;
  const { top, pieceOf } = piecesOf(analysis.page!);
  for (const view of views) for (const range of evidenceOf(view.analysis, view.contract.config)) pin(top, range);
  const unfollowed = views.findLast((view) => view.contract.source !== contract.source) ?? views[0]!;
  for (const range of [...changed, ...suspectsOf(unfollowed.analysis, contract.config)]) pinAsContext(top, range);
  const failed = new Set(analysis.result.findings.map(({ rule }) => rule));
  const lengths = contract.config.require.map((rule, index) => (failed.has(`require[${index}]`) ? 0 : rule.minLength));
  const lines = Math.floor(Math.max(0, ...lengths.map((length) => length ?? 0)) / (FILLER_LINE.length + 1)) + 1;
  const text = `<p>${Array<string>(lines).fill(FILLER_LINE).join('<br>\n')}</p>`;
  const filler = { ...piece('text', { start: 0, end: 0 }, text), isPinned: true, isRemoved: true };
  const region = views.at(-1)!.analysis.page!.roots[0]!;
  const { elements } = analysis.page!.document;
  const name = region.name === 'html' ? 'body' : region.name;
  const root = elements.find((element) => element.name === name && (name === 'body' || element.start === region.start));
  const holder = root && pieceOf.get(root)!;
  if (holder) holder.isPinned = true;
  holder?.parts.splice(holder.name ? 1 : 0, 0, filler);
  return { top, filler };
}

/** For a page that has no tree, or none that can be written back: its tags and the words between them. */
function tokensOf(source: string): Piece {
  const tokens = wordsOf(source, 0, /<[^<>]*>|[^<\s]+\s*|[<\s]/g);
  return piece('element', { start: 0, end: source.length }, '', '', tokens);
}

/** The outermost pieces below `holder` that are not pinned. The largest come first, so that later checks are quick. */
function looseParts(holder: Piece): Piece[] {
  const isFixed = (part: Piece): boolean => part === holder || part.isPinned === true;
  return piecesLeft(holder, isFixed)
    .filter((part) => !isFixed(part))
    .toSorted((a, b) => b.end - b.start - (a.end - a.start));
}
