// What the searches do with lists and sets, whatever is in them.

export function partition<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const parts = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!parts.get(key)?.push(item)) parts.set(key, [item]);
  }
  return [...parts.values()];
}

/** The share of all their members that both have. */
export function overlap<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  let shared = 0;
  for (const member of a) shared += Number(b.has(member));
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

export function sampleOf<T>(items: readonly T[], size: number): T[] {
  const stride = Math.ceil(items.length / size);
  return items.filter((_, at) => at % stride === 0);
}

/** The first result among the first few candidates: each costs a trial on every fixture. */
export function firstOf<T, R>(
  candidates: Iterable<T>,
  attempt: (candidate: T) => R | undefined,
  limit = 4,
): R | undefined {
  let tried = 0;
  for (const candidate of candidates) {
    const result = attempt(candidate);
    if (result !== undefined || ++tried >= limit) return result;
  }
  return undefined;
}
