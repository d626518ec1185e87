// What changed between two texts. Order counts: a price belongs to the name above it.
import { arrayDiff } from '../../project/libraries';
import type { Changes } from './types';

/** The search for the shortest difference takes up to the edits times the lines. */
const MAX_EDITS = 1000;
const MAX_STEPS = 20_000_000;

/** A line's index before, and after. */
type Pair = [number, number];

export function lineChanges(before: string[], after: string[]): Pick<Changes, 'lines' | 'diff'> {
  const lines: Changes['lines'] = { added: [], removed: [] };
  const diff: string[] = [];
  let [from, to] = [0, 0];
  for (const [keptBefore, keptAfter] of [...keptLines(before, after), [before.length, after.length] as Pair]) {
    if (keptBefore > from || keptAfter > to) {
      if (from > 0) diff.push(`  ${before[from - 1]}`);
      for (const line of before.slice(from, keptBefore)) {
        lines.removed.push(line);
        diff.push(`- ${line}`);
      }
      for (const line of after.slice(to, keptAfter)) {
        lines.added.push(line);
        diff.push(`+ ${line}`);
      }
    }
    [from, to] = [keptBefore + 1, keptAfter + 1];
  }
  return diff.length > 0 ? { lines, diff } : { lines };
}

/** Lines that only one text has are set aside first, so that a page full of news needs no search. */
function keptLines(before: string[], after: string[]): Pair[] {
  const [old, current] = [sharedLines(before, after), sharedLines(after, before)];
  return commonOrder(old.lines, current.lines).map(([a, b]) => [old.indices[a]!, current.indices[b]!]);
}

function sharedLines(text: string[], other: string[]): { lines: string[]; indices: number[] } {
  const known = new Set(other);
  const indices = [...text.keys()].filter((index) => known.has(text[index]!));
  return { lines: indices.map((index) => text[index]!), indices };
}

/** The lines that stayed in their places, unless a shorter difference is found: so swapped values keep their labels. */
function commonOrder(before: string[], after: string[]): Pair[] {
  const inPlace = before.flatMap((line, index): Pair[] => (line === after[index] ? [[index, index]] : []));
  const size = before.length + after.length;
  const edits = size - 2 * inPlace.length;
  if (edits === 0) return inPlace;
  const maxEditLength = Math.min(edits - 1, MAX_EDITS, Math.ceil(MAX_STEPS / size));
  const parts = arrayDiff().diffArrays(before, after, { maxEditLength });
  if (!parts) return inPlace;
  const pairs: Pair[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added) to += count;
    else if (removed) from += count;
    else for (let step = 0; step < count; step++) pairs.push([from++, to++]);
  }
  return pairs;
}
