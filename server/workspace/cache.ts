import { existsSync, statSync } from 'node:fs';
import { pathOfUri } from '../uris';

/** An LRU cache that is limited by the total weight of its values. The latest value is kept even if it is too heavy. */
export class Cache<Value> {
  private readonly entries = new Map<string, { stamp: string; value: Value; weight: number }>();
  private weight = 0;

  constructor(
    private readonly capacity: number,
    private readonly weigh: (value: Value) => number = () => 1,
  ) {}

  /** Returns the cached value, or computes it if `stamp` differs. `stamp` must cover every input of the computation. */
  get(key: string, stamp: string, compute: () => Value): Value {
    let entry = this.entries.get(key);
    // Delete before computing, so that a huge stale value and its replacement are never in memory together.
    this.delete(key);
    if (entry?.stamp !== stamp) {
      entry = undefined;
      const value = compute();
      entry = { stamp, value, weight: this.weigh(value) };
    }
    for (const oldest of this.entries.keys()) {
      if (this.weight + entry.weight <= this.capacity) break;
      this.delete(oldest);
    }
    this.entries.set(key, entry);
    this.weight += entry.weight;
    return entry.value;
  }

  /** Drops the values whose keys start with `prefix`. */
  forget(prefix: string): void {
    for (const key of this.entries.keys()) if (key.startsWith(prefix)) this.delete(key);
  }

  private delete(key: string): void {
    this.weight -= this.entries.get(key)?.weight ?? 0;
    this.entries.delete(key);
  }
}

/**
 * Returns a value that changes whenever the file does. Checking the disk each time also works in editors without file
 * watchers.
 */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}

/** True if the URI names a file that does not exist. An editor may still have a deleted file's text open. */
export function isGone(uri: string): boolean {
  const path = pathOfUri(uri);
  return path !== undefined && !existsSync(path);
}
