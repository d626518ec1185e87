// The unittest file that goes with an exported module.
import { basename } from 'node:path';
import type { ContractFile } from '../../project/contracts';
import { portablePath } from '../../project/files';
import { expectationPath } from '../../project/fixtures';
import type { Outcome } from '../../project/outcome';
import { runFixture, testedFixturesOf } from '../../project/run-fixture';
import template from './fixture_tests.py';
import { fillDeclarations, type PythonValue } from './literal';

/** `folder` is where the file will be: its paths are relative to that. */
export function testSource(file: ContractFile, moduleName: string, folder: string): string {
  const fixtures = testedFixturesOf(file);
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

/** The core's verdict on a fixture once the fields are left out, if that changes it. */
function verdictWithoutFields(file: ContractFile, fixture: string): PythonValue | undefined {
  const { contract } = file;
  if (contract.config.fields.length === 0) return undefined;
  const [whole, textOnly] = [contract.config.fields, []].map((fields): Outcome | undefined => {
    const run = runFixture({ ...file, contract: { ...contract, config: { ...contract.config, fields } } }, fixture);
    return run.state === 'broken' ? undefined : run.actual;
  });
  if (!whole || !textOnly) return undefined;
  const { status, errors } = textOnly;
  if (status === whole.status && errors.join() === whole.errors.join()) return undefined;
  return new Map(Object.entries({ status, errors }));
}
