// Timing helpers for the benchmarks.
import { seededRandom } from '../conformance/generate';

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** Returns how long `work` takes, in milliseconds. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Returns each contender's median time for a round of `steps` calls. The contenders alternate at every step, so that a
 * busy machine slows them equally. Their order is shuffled, so that no contender always pays for collecting the same
 * neighbour's garbage.
 */
export async function interleaved(
  contenders: ((step: number) => unknown)[],
  rounds: number,
  { warmUps = 2, steps = 1 } = {},
) {
  const random = seededRandom(1);
  const times = contenders.map(() => Array.from({ length: warmUps + rounds }, () => 0));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (let step = 0; step < steps; step++) {
      for (const waiting = [...contenders.keys()]; waiting.length > 0;) {
        const index = waiting.splice(random(waiting.length), 1)[0]!;
        times[index]![round]! += await timed(() => contenders[index]!(step));
      }
    }
  }
  return times.map((own) => median(own.slice(warmUps)));
}
