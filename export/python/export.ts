// Exports a contract as a standalone Python module with a unittest file.
import { basename, join, resolve } from 'node:path';
import { type FileChange, changesToWriteFile } from '../../project/file-changes';
import type { ContractFile } from '../../project/contracts';
import { portablePath } from '../../project/files';
import { expectationPath } from '../../project/fixtures';
import type { Outcome } from '../../project/outcome';
import { testFixture, fixturesToTest } from '../../project/test-fixture';
import { contractValue } from './contract-value';
import template from './fixture_tests.py';
import { fillDeclarations, type PythonValue } from './literal';
import { moduleSource } from './module-source';

/**
 * Returns the file changes that write a contract's Python module and its unittest file, in `out` or else beside the
 * contract. Throws a `UserError` that lists each rule that the module does not support. With `textOnly`, fields are
 * left out instead of being refused.
 */
export function pythonExportChanges(file: ContractFile, options: { out?: string; textOnly?: boolean }): FileChange[] {
  const contract = contractValue(file, options.textOnly ?? false);
  const folder = resolve(options.out ?? file.folder);
  const name = moduleNameOf(file.name, 'contract');
  return [
    ...changesToWriteFile(join(folder, `${name}.py`), moduleSource(contract)),
    ...changesToWriteFile(join(folder, `test_${name}.py`), testSource(file, name, folder)),
  ];
}

/**
 * Returns a valid Python module name. The suffix keeps a contract named "html" or "json" from shadowing a standard
 * module.
 */
export function moduleNameOf(contractName: string, suffix: string): string {
  const identifier = contractName.normalize('NFKC').replace(/[^\p{L}\p{Nd}]+/gu, '_');
  return `${identifier.replace(/^(?=\p{Nd})/u, '_')}_${suffix}`;
}

/** Returns the source of the unittest file. Paths in it are relative to `folder`, where the file will be written. */
function testSource(file: ContractFile, moduleName: string, folder: string): string {
  const fixtures = fixturesToTest(file);
  const pathTo = (path: string): string => portablePath(folder, path);
  const verdicts = fixtures.flatMap((fixture) => {
    const verdict = verdictWithoutFields(file, fixture);
    return verdict ? [[pathTo(fixture), verdict] as const] : [];
  });
  return fillDeclarations(template, {
    MODULE_NAME: moduleName,
    CONTRACT_PATH: pathTo(file.path),
    EXPECTATION_ENDING: basename(expectationPath(file, '')),
    FIXTURES: new Map(fixtures.map((fixture) => [pathTo(fixture), pathTo(expectationPath(file, fixture))])),
    WITHOUT_FIELDS: new Map(verdicts),
  });
}

/**
 * Returns a fixture's status and errors when checked without fields, or undefined if they are the same as with fields.
 */
function verdictWithoutFields(file: ContractFile, fixture: string): PythonValue | undefined {
  const { contract } = file;
  if (contract.config.fields.length === 0) return undefined;
  const [whole, textOnly] = [contract.config.fields, []].map((fields): Outcome | undefined => {
    const test = testFixture({ ...file, contract: { ...contract, config: { ...contract.config, fields } } }, fixture);
    return test.state === 'broken' ? undefined : test.actual;
  });
  if (!whole || !textOnly) return undefined;
  const { status, errors } = textOnly;
  if (status === whole.status && errors.join() === whole.errors.join()) return undefined;
  return new Map(Object.entries({ status, errors }));
}
