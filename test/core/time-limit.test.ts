import { expect, test } from 'vitest';
import { mapWithinTimeLimit, withinTimeLimit } from '../../core/time-limit';

const STEP = { rule: 'outer', kind: 'selector' } as const;

/** Blocks without using the processor, like a suspended process, until the time limit interrupts it. */
const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);

test('work that only waited is run again, and no result is doubled or lost', () => {
  const calls: number[] = [];
  const work = (item: number) => {
    if (calls.push(item) === 4) stall();
    return item * 10;
  };
  expect(mapWithinTimeLimit(STEP, [1, 2, 3, 4, 5], () => 10_000, work)).toEqual([10, 20, 30, 40, 50]);
  expect(calls).toEqual([1, 2, 3, 4, 3, 4, 5]);
});

test('a runaway after a wait is stopped, and the inner step is named', () => {
  let attempts = 0;
  const work = () => {
    if (++attempts === 1) stall();
    return withinTimeLimit({ rule: 'inner', kind: 'pattern' }, () => /(a+)+$/.test(`${'a'.repeat(60)}!`));
  };
  expect(() => withinTimeLimit(STEP, work)).toThrow('The pattern of inner did not finish within 1 s');
});
