import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FixturePlan, type NewFixture, planFixture } from '../project/add-fixture';
import type { FileChange } from '../project/changes';
import type { ContractFile, ContractPlace } from '../project/contracts';
import { readIfPresent } from '../project/files';
import { RUNTIME_NAME, runtimeSource } from './runtime';

export const TEST_RUNNERS = ['node', 'vitest', 'jest'] as const;
export type TestRunner = (typeof TEST_RUNNERS)[number];

const PACKAGE = 'html-contract';

/** What to write so that a page becomes a fixture, and a test runs it. Writes nothing. */
export function planTestedFixture(
  file: ContractFile,
  page: NewFixture,
  runner: TestRunner,
): FixturePlan & { testPath: string } {
  const plan = planFixture(file, page);
  const existing = existingTest(file, runner);
  if (existing) return { ...plan, testPath: existing };
  return { ...plan, testPath: testPathOf(file, runner), changes: [...plan.changes, ...planTestFile(file, runner)] };
}

/** Before version 30, Jest finds neither `.mjs` nor `.cjs` files. */
function testPathOf({ folder, name }: ContractPlace, runner: TestRunner): string {
  return join(folder, `${name}.test.${runner === 'jest' ? 'js' : 'mjs'}`);
}

/**
 * The test finds its fixtures when it runs, so an existing one, which the user may have edited, is left as it is.
 * One for Jest counts whichever runner is named: it need not be named again, and Jest would fail on a second test.
 */
function existingTest(place: ContractPlace, runner: TestRunner): string | undefined {
  const path = testPathOf(place, runner);
  if (existsSync(path)) return path;
  const forJest = ['js', 'cjs'].map((ending) => join(place.folder, `${place.name}.test.${ending}`));
  return forJest.find((other) => readIfPresent(other)?.includes('listFixtures'));
}

function planTestFile(place: ContractPlace, runner: TestRunner): FileChange[] {
  const path = testPathOf(place, runner);
  const isInstalled = hasPackage(place.folder);
  const test = {
    path,
    content: testSource(basename(place.path), isInstalled ? PACKAGE : `./${RUNTIME_NAME}`, runner),
    replaces: false,
  };
  const runtimePath = join(place.folder, RUNTIME_NAME);
  return isInstalled || existsSync(runtimePath)
    ? [test]
    : [{ path: runtimePath, content: runtimeSource(), replaces: false }, test];
}

/** Looks where `import` would. `require.resolve` also tries global folders, which a test could not rely on. */
function hasPackage(folder: string): boolean {
  if (existsSync(join(folder, 'node_modules', PACKAGE, 'package.json'))) return true;
  return dirname(folder) !== folder && hasPackage(dirname(folder));
}

function testSource(contractName: string, library: string, runner: TestRunner): string {
  const header =
    runner === 'jest'
      ? `// Jest may run this file as CommonJS or as an ES module, so it has neither "require" nor "import".
const { createRequire } = process.getBuiltinModule('node:module');
const { dirname, join } = process.getBuiltinModule('node:path');

const { testPath } = expect.getState();
const { listFixtures } = createRequire(testPath)('${library}');
const folder = dirname(testPath);`
      : `${runner === 'node' ? "import assert from 'node:assert/strict';\n" : ''}import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ${runner === 'node' ? "test } from 'node:test'" : "expect, test } from 'vitest'"};
import { listFixtures } from '${library}';

const folder = dirname(fileURLToPath(import.meta.url));`;
  // node:assert would print both results whole, below the diff.
  const [names, assertion] =
    runner === 'node'
      ? ['difference', 'if (difference) assert.fail(difference);']
      : ['actual, expected', 'expect(actual).toEqual(expected);'];
  return `// Checks each fixture's exact status, error codes, text and fields against its *.expected.json file.
// To accept a change on purpose, run "html-contract test --update".
${header}

for (const fixture of listFixtures(join(folder, ${JSON.stringify(contractName)}))) {
  test(fixture.name, () => {
    const { ${names} } = fixture.run();
    ${assertion}
  });
}
`;
}
