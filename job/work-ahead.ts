// Work on several items at once, whose outcomes are taken one at a time and in order.

/** For each further place of `concurrency`, work may get this many items ahead of the one that is being taken. */
const ITEMS_AHEAD = 16;

export interface WorkOptions<Item, Outcome> {
  /** With 1, an item starts only when the one before it has been taken. */
  concurrency: number;
  work(this: void, item: Item): Promise<Outcome>;
  /** An item that has to wait lets later ones go first. Must be true when nothing is running. */
  canStart(this: void, item: Item, running: readonly Item[]): boolean;
  /** Nothing starts ahead while the outcomes that wait for their turn weigh more than `maxWeight`. */
  weightOf(this: void, outcome: Outcome): number;
  maxWeight: number;
}

/** Gives each item with the promise of its outcome. Asking for the next one says that this one has been taken. */
export function* workAhead<Item, Outcome>(
  items: readonly Item[],
  { concurrency, work, canStart, weightOf, maxWeight }: WorkOptions<Item, Outcome>,
): Generator<[Item, Promise<Outcome>]> {
  const running = new Set<number>();
  const started = new Map<number, { outcome: Promise<Outcome>; weight: number }>();
  let turn = 0;
  let onTurnStarted: ((outcome: Promise<Outcome>) => void) | undefined;

  const start = (index: number): void => {
    running.add(index);
    const entry = { outcome: work(items[index]!), weight: 0 };
    started.set(index, entry);
    if (index === turn) onTurnStarted?.(entry.outcome);
    void entry.outcome
      .then((outcome) => (entry.weight = weightOf(outcome)))
      // The error is for whoever takes the outcome.
      .catch(() => {})
      .finally(() => {
        running.delete(index);
        startWhatCan();
      });
  };
  const startWhatCan = (): void => {
    const isFull = [...started.values()].reduce((sum, { weight }) => sum + weight, 0) > maxWeight;
    const end = Math.min(items.length, turn + 1 + (isFull ? 0 : (concurrency - 1) * ITEMS_AHEAD));
    for (let index = turn; index < end && running.size < concurrency; index++) {
      if (started.has(index)) continue;
      const others = Array.from(running, (other) => items[other]!);
      if (canStart(items[index]!, others)) start(index);
    }
  };

  try {
    for (; turn < items.length; started.delete(turn++)) {
      const outcome = started.get(turn)?.outcome ?? new Promise<Outcome>((resolve) => (onTurnStarted = resolve));
      outcome.catch(() => {});
      startWhatCan();
      yield [items[turn]!, outcome];
    }
  } finally {
    // If the caller has given up, nothing more starts.
    turn = items.length;
  }
}
