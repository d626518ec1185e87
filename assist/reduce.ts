// The search that shrink and sanitize share: take out as much of a page as does no harm.
import type { OnProgress } from './pages';

interface Reduction<T> {
  /** Takes these out for good if that does no harm, and says whether it did. */
  tryWithout(units: readonly T[]): boolean;
  /** What may still be taken out of a unit that has to stay. */
  partsOf?(unit: T): T[];
  budget: Budget;
  onProgress?: OnProgress;
}

/** Bounds a search by the characters that it checks and not by a clock, so that every machine gives one answer. */
export class Budget {
  constructor(private left: number) {}

  get isSpent(): boolean {
    return this.left <= 0;
  }

  spend(length: number): void {
    // Even the check of an empty page takes time.
    this.left -= length + 5000;
  }
}

const PROGRESS_STEPS = 100;

/** Delta debugging: takes out all of the units, or else each half, and so on down to the parts of a single one. */
export function reduce<T>(units: readonly T[], reduction: Reduction<T>): void {
  const stack = [{ chunk: units, share: 1 }];
  let done = 0;
  while (stack.length > 0 && !reduction.budget.isSpent) {
    const { chunk, share } = stack.pop()!;
    if (chunk.length === 0 || reduction.tryWithout(chunk)) {
      done += share;
      reduction.onProgress?.(Math.floor(done * PROGRESS_STEPS), PROGRESS_STEPS);
    } else if (chunk.length === 1) stack.push({ chunk: reduction.partsOf?.(chunk[0]!) ?? [], share });
    else {
      const half = Math.ceil(chunk.length / 2);
      stack.push({ chunk: chunk.slice(half), share: share / 2 }, { chunk: chunk.slice(0, half), share: share / 2 });
    }
  }
}
