import { join } from 'node:path';
import { expect, test } from 'vitest';
import { htmlContract, PROJECT } from '../support/command';

test.each(['releases', 'prices', 'articles', 'cases', 'case'])('the sample %s has no silent mutant', async (name) => {
  const { code, stdout } = await htmlContract(join(PROJECT, 'fixtures'), ['audit', `${name}.extract.yaml`, '--json']);
  const { counts, mutants } = JSON.parse(stdout);
  expect([code, counts.silent]).toEqual([0, 0]);
  expect(counts.caught).toBeGreaterThan(20);
  // Lost records are the only mutation that may need a baseline to be detected.
  expect(mutants.filter(({ outcome, kind }: any) => outcome === 'baseline-only' && kind !== 'lose-records')).toEqual(
    [],
  );
});
