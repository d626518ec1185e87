// What the searches do with lists and sets, whatever is in them.

/** The items in groups with the same key, in the order of their first members. */
export function partition<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const parts = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!parts.get(key)?.push(item)) parts.set(key, [item]);
  }
  return [...parts.values()];
}

/** The first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return partition(items, keyOf).map(([first]) => first!);
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

/** The first of those with the highest score. */
export function maxBy<T>(items: readonly T[], scoreOf: (item: T) => number): T | undefined {
  const scores = items.map(scoreOf);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), -Infinity))];
}

/** The cheapest first. */
export function byCost<T extends { cost: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => a.cost - b.cost);
}

/** The best first. */
export function byScore<T extends { score: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => b.score - a.score);
}

/** The share of all their members that both have. */
export function overlap<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  let shared = 0;
  for (const member of a) shared += Number(b.has(member));
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

/** Asks a generator for no more than these, as each may take a search. */
export function take<T>(items: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) === count) break;
  return taken;
}

/** Removes one such item, and says whether there was one. */
export function takeOut<T>(items: T[], item: T): boolean {
  const at = items.indexOf(item);
  if (at >= 0) items.splice(at, 1);
  return at >= 0;
}

/** At most `size`, evenly spread. */
export function sampleOf<T>(items: readonly T[], size: number): T[] {
  const stride = Math.ceil(items.length / size);
  return items.filter((_, at) => at % stride === 0);
}

/** The first result of a few attempts. They are few, as each may check every fixture. */
export function firstOf<T, R>(items: Iterable<T>, attempt: (item: T) => R | undefined, limit = 4): R | undefined {
  let tried = 0;
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined || ++tried >= limit) return result;
  }
  return undefined;
}
