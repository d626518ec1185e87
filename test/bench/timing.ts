export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** In milliseconds. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each contender's median time. They take turns, so that a busy machine slows them alike. */
export async function interleaved(contenders: (() => unknown)[], rounds: number, warmUps = 2) {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    // The order rotates, so that nobody always pays for the same neighbour's garbage.
    for (const turn of contenders.keys()) {
      const index = (turn + round) % contenders.length;
      times[index]!.push(await timed(contenders[index]!));
    }
  }
  return times.map((own) => median(own.slice(warmUps)));
}
