// A deterministic random number generator that takes a string as its seed.
import { createHash } from 'node:crypto';

export function randomFrom(seed: string) {
  let calls = 0;
  const below = (limit: number) => createHash('sha256').update(`${seed} ${calls++}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(items: readonly T[]): T | undefined => items[below(items.length || 1)] };
}
