// Generates the JavaScript test file that runs a contract's fixtures.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FixtureChanges, type NewFixture, fixtureChanges } from '../project/add-fixture';
import type { ContractFile, ContractLocation } from '../project/contracts';
import { readIfPresent } from '../project/files';
import { RUNTIME_NAME, runtimeSource } from './runtime';

export const TEST_RUNNERS = ['node', 'vitest', 'jest'] as const;
export type TestRunner = (typeof TEST_RUNNERS)[number];

const PACKAGE = 'html-contract';
const TEST_SUFFIX = /^(?:\.contract(?:-\d+)?)?\.test\.[mc]?js$/;

interface TestFile {
  path: string;
  content: string;
}

/**
 * Returns the file changes that add a page as a fixture, along with a test file that runs it. Nothing is written yet.
 */
export function fixtureAndTestChanges(
  file: ContractFile,
  page: NewFixture,
  runner: TestRunner,
): FixtureChanges & { testPath: string } {
  const added = fixtureChanges(file, page);
  const existing = existingTest(file, runner);
  const test = existing ?? newTest(file, runner);
  const runtime = join(file.folder, RUNTIME_NAME);
  const lacksRuntime = test.content.includes(`./${RUNTIME_NAME}`) && !existsSync(runtime);
  const changes = [
    ...added.changes,
    ...(lacksRuntime ? [{ path: runtime, content: runtimeSource(file.folder, file.contract), replaces: false }] : []),
    ...(existing ? [] : [{ ...test, replaces: false }]),
  ];
  return { ...added, testPath: test.path, changes };
}

/**
 * Returns the test files beside a contract that are named after it and run its fixtures. Other files with such a name
 * belong to the user and are ignored.
 */
export function testFilesOf({ folder, name, path: contractPath }: ContractLocation): TestFile[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((each) => each.startsWith(name) && TEST_SUFFIX.test(each.slice(name.length)))
    .map((each) => ({ path: join(folder, each), content: readIfPresent(join(folder, each))?.toString() ?? '' }))
    .filter(({ content }) => content.includes('listFixtures'))
    .filter(
      ({ content }) =>
        content.includes(escapeInStringLiteral(basename(contractPath))) || !/\.extract\.ya?ml/i.test(content),
    );
}

/** Escapes a text as it appears inside a string literal of a generated test. */
export function escapeInStringLiteral(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/**
 * Returns a test file to reuse. A test lists its fixtures when it runs, so an existing file needs no update, and the
 * user may have edited it. A Jest test is reused whichever runner is named, so that the user need not name Jest again,
 * and because Jest would fail on a second test file.
 */
function existingTest(place: ContractLocation, runner: TestRunner): TestFile | undefined {
  const tests = testFilesOf(place);
  const isForJest = ({ path }: TestFile): boolean => !path.endsWith('.mjs');
  return tests.find((test) => isForJest(test) === (runner === 'jest')) ?? tests.find(isForJest);
}

function newTest({ folder, name, path: contractPath }: ContractLocation, runner: TestRunner): TestFile {
  // Before version 30, Jest finds neither `.mjs` nor `.cjs` files.
  const pathWith = (infix: string): string => join(folder, `${name}${infix}.test.${runner === 'jest' ? 'js' : 'mjs'}`);
  let path = pathWith('');
  for (let count = 1; existsSync(path); count++) path = pathWith(count === 1 ? '.contract' : `.contract-${count}`);
  const library = hasPackage(folder) ? PACKAGE : `./${RUNTIME_NAME}`;
  return { path, content: testSource(basename(contractPath), library, runner) };
}

/**
 * Looks for the package as `import` would. `require.resolve` also searches global folders, which a test cannot rely on.
 */
function hasPackage(folder: string): boolean {
  if (existsSync(join(folder, 'node_modules', PACKAGE, 'package.json'))) return true;
  return dirname(folder) !== folder && hasPackage(dirname(folder));
}

function testSource(contractName: string, library: string, runner: TestRunner): string {
  const header =
    runner === 'jest'
      ? `// Jest may run this file as CommonJS or as an ES module, so it has neither "require" nor "import".
const { createRequire } = process.getBuiltinModule('node:module');
const { dirname, resolve } = process.getBuiltinModule('node:path');

const { testPath } = expect.getState();
const { listFixtures } = createRequire(testPath)('${library}');
const folder = dirname(testPath);`
      : `${runner === 'node' ? "import assert from 'node:assert/strict';\n" : ''}import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ${runner === 'node' ? "test } from 'node:test'" : "expect, test } from 'vitest'"};
import { listFixtures } from '${library}';

const folder = dirname(fileURLToPath(import.meta.url));`;
  // `assert.deepEqual` would print both results in full below the diff.
  const [names, assertion] =
    runner === 'node'
      ? ['difference', 'if (difference) assert.fail(difference);']
      : ['actual, expected', 'expect(actual).toEqual(expected);'];
  return `// Checks each fixture's exact status, error codes, text and fields against its *.expected.json file.
// To accept a change on purpose, run "html-contract test --update".
${header}

for (const fixture of listFixtures(resolve(folder, ${JSON.stringify(contractName)}))) {
  test(fixture.name, () => {
    const { ${names} } = fixture.run();
    ${assertion}
  });
}
`;
}
