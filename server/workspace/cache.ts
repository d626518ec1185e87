import { existsSync, statSync } from 'node:fs';
import { pathOfUri } from '../uris';

/** Keeps the most recently used values up to a total weight, and always the last one. */
export class Cache<Value> {
  private readonly entries = new Map<string, { stamp: string; value: Value; weight: number }>();
  private weight = 0;

  constructor(
    private readonly capacity: number,
    private readonly weigh: (value: Value) => number = () => 1,
  ) {}

  /** `stamp` stands for everything that the value is computed from. */
  get(key: string, stamp: string, compute: () => Value): Value {
    let entry = this.entries.get(key);
    // Before computing, so that a huge stale value and its successor are never both alive.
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

/** Changes whenever the file does. Asking the disk each time keeps answers right in editors that watch no files. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}

/** Whether a URI names a file that does not exist. An editor may still hold a deleted file's text. */
export function isGone(uri: string): boolean {
  const path = pathOfUri(uri);
  return path !== undefined && !existsSync(path);
}
