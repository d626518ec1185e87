// Processes several items concurrently, while the caller consumes their outcomes one at a time and in order.

/** How many items the work may get ahead of the caller, for each `concurrency` slot beyond the first. */
const ITEMS_AHEAD = 16;

export interface WorkOptions<Item, Outcome> {
  /** With 1, an item starts only after the caller has consumed the previous item. */
  concurrency: number;
  work(this: void, item: Item): Promise<Outcome>;
  /** If false, the item waits and later items may start first. Must return true when nothing is running. */
  canStart(this: void, item: Item, running: readonly Item[]): boolean;
  /** No item starts early while the total weight of the unconsumed outcomes exceeds `maxWeight`. */
  weightOf(this: void, outcome: Outcome): number;
  maxWeight: number;
}

/** Yields each item with a promise of its outcome. An item counts as consumed when the caller asks for the next. */
export function* workAhead<Item, Outcome>(
  items: readonly Item[],
  { concurrency, work, canStart, weightOf, maxWeight }: WorkOptions<Item, Outcome>,
): Generator<[Item, Promise<Outcome>]> {
  const running = new Set<number>();
  const started = new Map<number, { outcome: Promise<Outcome>; weight: number }>();
  let currentIndex = 0;
  let onCurrentStarted: ((outcome: Promise<Outcome>) => void) | undefined;

  const start = (index: number): void => {
    running.add(index);
    const entry = { outcome: work(items[index]!), weight: 0 };
    started.set(index, entry);
    if (index === currentIndex) onCurrentStarted?.(entry.outcome);
    void entry.outcome
      .then((outcome) => (entry.weight = weightOf(outcome)))
      // The caller gets the error from the outcome's own promise.
      .catch(() => {})
      .finally(() => {
        running.delete(index);
        startReadyItems();
      });
  };
  const startReadyItems = (): void => {
    const isFull = [...started.values()].reduce((sum, { weight }) => sum + weight, 0) > maxWeight;
    const end = Math.min(items.length, currentIndex + 1 + (isFull ? 0 : (concurrency - 1) * ITEMS_AHEAD));
    for (let index = currentIndex; index < end && running.size < concurrency; index++) {
      if (started.has(index)) continue;
      const others = Array.from(running, (other) => items[other]!);
      if (canStart(items[index]!, others)) start(index);
    }
  };

  try {
    for (; currentIndex < items.length; started.delete(currentIndex++)) {
      const outcome =
        started.get(currentIndex)?.outcome ?? new Promise<Outcome>((resolve) => (onCurrentStarted = resolve));
      outcome.catch(() => {});
      startReadyItems();
      yield [items[currentIndex]!, outcome];
    }
  } finally {
    // If the caller stopped iterating early, start no more items.
    currentIndex = items.length;
  }
}
