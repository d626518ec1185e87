// Small caches for the results of functions.

/** Caches the `size` most recently used results. The limit keeps a long-running server's memory from growing. */
export function memoize<T>(size: number, compute: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  return memoizeLatest((key) => {
    const result = results.get(key) ?? compute(key);
    results.delete(key);
    results.set(key, result);
    if (results.size > size) results.delete(results.keys().next().value!);
    return result;
  });
}

/** Caches only the latest result, which suits a key that is looked up several times in a row. */
export function memoizeLatest<T>(compute: (key: string) => T): (key: string) => T {
  let latestKey: string | undefined;
  let latest: T;
  return (key) => {
    if (key !== latestKey) {
      latest = compute(key);
      latestKey = key;
    }
    return latest;
  };
}

/** Computes a value on first use. */
export function lazy<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => (cached ??= { value: compute() }).value;
}
