import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check, listFixtures, loadContract } from '../../../library/library';

const folder = new URL('../../../fixtures/', import.meta.url);
const STATUSES = { blocked: 'error-page', empty: 'empty', good: 'ok', redesigned: 'contract-failed' };

describe.each(['releases', 'prices', 'articles'])('the sample job %s', (job) => {
  const path = new URL(`${job}.extract.yaml`, folder);

  test('every page gives its expectation', () => {
    const runs = listFixtures(path).map((fixture) => ({ name: fixture.name, ...fixture.run() }));
    expect(runs.map(({ name, actual, difference }) => [name, actual.status, difference])).toEqual(
      Object.entries(STATUSES).map(([page, status]) => [`${job}/${page}.html`, status, undefined]),
    );
  });

  test.each(Object.keys(STATUSES))('the %s page has no warning', (page) => {
    const { findings } = check(readFileSync(new URL(`${job}/${page}.html`, folder)), loadContract(path));
    expect(findings.filter(({ severity }) => severity === 'warning')).toEqual([]);
  });
});

test('the sample job cases gives its expectations, with its recordings', () => {
  const runs = listFixtures(new URL('cases.extract.yaml', folder)).map((fixture) => fixture.run());
  expect(runs.map(({ actual, difference }) => [actual.status, difference])).toEqual(
    Object.values(STATUSES).map((status) => [status, undefined]),
  );
});
