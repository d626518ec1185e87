// The search that shrink and sanitize share: remove as much of a page as is possible without changing the result.
import type { OnProgress } from './pages';

interface Reduction<T> {
  /** Tries to remove these units. If the result is still acceptable, keeps them removed and returns true. */
  tryWithout(units: readonly T[]): boolean;
  /** Returns the smaller units to try when a unit cannot be removed whole. */
  partsOf?(unit: T): T[];
  budget: Budget;
  onProgress?: OnProgress;
}

/**
 * Limits a search by the number of characters checked rather than by time, so that every machine gets the same result.
 */
export class Budget {
  constructor(private remaining: number) {}

  get isSpent(): boolean {
    return this.remaining <= 0;
  }

  spend(length: number): void {
    // The constant is the fixed cost of a check, which even an empty page has.
    this.remaining -= length + 5000;
  }
}

const PROGRESS_STEPS = 100;

/**
 * Delta debugging: tries to remove all units, then each half, and so on down to the parts of a single unit. Returns
 * false if the budget ran out before every unit was tried.
 */
export function reduce<T>(units: readonly T[], reduction: Reduction<T>): boolean {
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
  return stack.every(({ chunk }) => chunk.length === 0);
}
