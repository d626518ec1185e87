// Checks each fixture's exact status, error codes, text and fields against its *.expected.json file.
// To accept a change on purpose, run "html-contract test --update".
import assert from 'node:assert/strict';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'node:test';
import { listFixtures } from 'html-contract';

const folder = dirname(fileURLToPath(import.meta.url));

for (const fixture of listFixtures(resolve(folder, "cases.extract.yaml"))) {
  test(fixture.name, () => {
    const { difference } = fixture.run();
    if (difference) assert.fail(difference);
  });
}
