// Generic helpers for arrays, sets and iterables.

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Groups the items by key. The groups are in the order of their first items. */
export function groupsBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  return [...groupBy(items, keyOf).values()];
}

/** Keeps only the first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return groupsBy(items, keyOf).map(([first]) => first!);
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

/** Returns the item with the highest score. In a tie, the first item wins. */
export function maxBy<T>(items: readonly T[], scoreOf: (item: T) => number): T | undefined {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), -Infinity))];
}

/** Sorts by cost, lowest first. */
export function sortByCost<T extends { cost: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => a.cost - b.cost);
}

/** Sorts by score, highest first. */
export function sortByScore<T extends { score: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => b.score - a.score);
}

/** Returns the Jaccard index: the size of the intersection divided by the size of the union. */
export function jaccardIndex<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  let shared = 0;
  for (const member of a) shared += Number(b.has(member));
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

/** Returns the first `count` items, and does not advance a generator further, because each item may be costly. */
export function take<T>(items: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) === count) break;
  return taken;
}

/** Removes the first occurrence of `item`. Returns true if there was one. */
export function removeFirst<T>(items: T[], item: T): boolean {
  const at = items.indexOf(item);
  if (at >= 0) items.splice(at, 1);
  return at >= 0;
}

/** Returns at most `size` evenly spaced items. */
export function sampleOf<T>(items: readonly T[], size: number): T[] {
  const stride = Math.ceil(items.length / size);
  return items.filter((_, at) => at % stride === 0);
}

/**
 * Returns the first defined result of `attempt`, trying at most `limit` items, because each attempt may check every
 * fixture.
 */
export function firstResultOf<T, R>(items: Iterable<T>, attempt: (item: T) => R | undefined, limit = 4): R | undefined {
  let tried = 0;
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined || ++tried >= limit) return result;
  }
  return undefined;
}
