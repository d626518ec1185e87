// Puts the cursor on a seeded random element of each real page, using the page's starter contract. Then applies each
// proposed edit and verifies it with a fresh analysis. Usage: picks.ts FOLDER [SEED]
import { createHash } from 'node:crypto';
import type { ProposedEdit } from '../../assist/edits/trial';
import { lineageInBody } from '../../assist/elements';
import { selectorsFor, usesPosition } from '../../assist/infer/selector';
import { listsAround } from '../../assist/infer/similar';
import { indexOfPage } from '../../assist/pages';
import { proposeActions } from '../../assist/propose/actions';
import { type Contract, parseContract } from '../../core/contract/contract';
import { applyEdits } from '../../core/contract/edit';
import type { Trace } from '../../core/fields/trace';
import { ancestorsOf, type Element, rangeOf, startTagOf } from '../../core/parse/tree';
import { containsRange, type Range } from '../../core/range';
import { selectAll } from '../../core/select/select';
import { UserError } from '../../core/errors';
import { checked, startedPages } from './support';

const [folder, seed = '1'] = process.argv.slice(2);
const counts: Record<string, number> = {};
const count = (what: string) => (counts[what] = (counts[what] ?? 0) + 1);
const times: { ms: number; bytes: number }[] = [];
const lengths: number[] = [];

function coversElement(trace: Trace, element: Element): boolean {
  const own = rangeOf(element);
  if (trace.kind === 'list') return trace.records.some(({ range }) => containsRange(range, own));
  if (trace.items.length > 1)
    return trace.items.some(({ range }) => containsRange(range, own) || containsRange(own, range));
  // The value may be that of the heading or link around the element.
  const places = [element, ...ancestorsOf(element).slice(0, 2)];
  const isAt = (range: Range) => (place: Element) =>
    containsRange(startTagOf(place), range) || range.start === place.start;
  return trace.items.length === 1 && places.some(isAt(trace.items[0]!.range));
}

function hasIntendedEffect({ kind, edits }: ProposedEdit, starter: Contract, bytes: Buffer, element: Element): boolean {
  const { result, page, trace } = checked('', bytes, parseContract(applyEdits(starter.source, edits))).analysis;
  if (result.status !== (kind === 'reject' ? 'error-page' : kind === 'empty' ? 'empty' : 'ok')) return false;
  const picked = { start: element.start, end: element.start + 1 };
  const isAround = (region: Element) => containsRange(rangeOf(region), picked);
  if (kind === 'skip') return page!.rendering.skipped.some((skip) => isAround(skip.element));
  if (kind === 'root') return page!.roots.length === 1 && isAround(page!.roots[0]!);
  return kind === 'field' || kind === 'records' ? coversElement(trace![0]!, element) : true;
}

for (const { name, bytes, starter } of startedPages(folder!)) {
  if (starter instanceof UserError) continue;
  const checkedPage = checked(name, bytes, starter);
  const page = checkedPage.analysis.page!;
  // A user would point at an element that directly contains visible text.
  const textParents = page
    .wholePage()
    .mappedRendering()
    .pieces.filter(({ text }) => text.trim())
    .map(({ node }) => node.parent as Element);
  const pickable = [...new Set(textParents)].filter((each) => !each.isImplied && ancestorsOf(each).length > 1);
  const element =
    pickable[
      createHash('sha256')
        .update(seed + name)
        .digest()
        .readUInt32BE() % pickable.length
    ];
  if (!element) continue;
  count('picks');
  const [{ text: selector } = { text: ':not(*)' }] = selectorsFor(page.document, [element]);
  const matches = selectAll(page.document, selector, '');
  if (matches.length === 1 && matches[0] === element) count('selector selects just the picked element');
  else console.log(`${name}: ${selector} misses offset ${element.start}`);
  if (!usesPosition(selector)) count('selector needs no position');
  const isListed = [...listsAround(indexOfPage(checkedPage, starter), lineageInBody(element))].some(
    ({ kind }) => kind === 'each',
  );
  if (!isListed) count('picks outside a list of look-alikes');
  if (!isListed && !usesPosition(selector)) count('of those, needing no position');
  lengths.push(selector.length);
  const started = performance.now();
  const selection = { start: element.start, end: element.start };
  const proposals = proposeActions({ contract: starter, page: checkedPage, selection, fixtures: [] });
  times.push({ ms: Math.round(performance.now() - started), bytes: bytes.length });
  if (!proposals.some(({ kind }) => kind === 'field')) console.log(`${name}: no field at offset ${element.start}`);
  for (const proposal of proposals) {
    count(`${proposal.kind} proposals`);
    if (hasIntendedEffect(proposal, starter, bytes, element)) continue;
    count('wrong proposals');
    console.log(`${name} at ${element.start}: wrong: ${proposal.title}`);
  }
}

const spread = (values: number[]) => {
  const sorted = values.toSorted((a, b) => a - b);
  return {
    count: sorted.length,
    median: sorted[sorted.length >> 1],
    p95: sorted[Math.floor(sorted.length * 0.95)],
    max: sorted.at(-1),
  };
};
console.log({ 'wrong proposals': 0, ...counts });
console.log('selector length', spread(lengths));
console.log('ms', spread(times.map(({ ms }) => ms)));
console.log('ms on pages over 1 MB', spread(times.filter(({ bytes }) => bytes > 1e6).map(({ ms }) => ms)));
