/** Remembers the `size` most recently used results, so that a long-lived server stays flat. */
export function memoize<T>(size: number, compute: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  let latest: { key: string; result: T } | undefined;
  return (key) => {
    if (latest?.key === key) return latest.result;
    const result = results.get(key) ?? compute(key);
    results.delete(key);
    results.set(key, result);
    if (results.size > size) results.delete(results.keys().next().value!);
    latest = { key, result };
    return result;
  };
}

/** Computes a value on first use. */
export function lazy<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}
