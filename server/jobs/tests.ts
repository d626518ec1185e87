// The Testing view's side of `html-contract test`. Like the command, it reads only what is saved.
import { loadContractFile } from '../../project/contracts';
import { formatOutcome } from '../../project/expectation';
import { portablePath } from '../../project/files';
import { expectationPath } from '../../project/fixtures';
import { acceptFixture, clearFixtureLeftovers, runFixture, testedFixturesOf } from '../../project/run-fixture';
import type { ContractTests, PageParams, TestOutcome } from '../protocol';
import { keyOf, uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

export function tests(workspace: Workspace): ContractTests[] {
  return workspace.documents.state.contractPaths.map((path) => {
    const contract = workspace.contracts.saved(uriOf(path));
    const owner = contract.owner()!;
    const fixtures = testedFixturesOf(owner).map((fixture) => ({
      uri: uriOf(fixture),
      name: portablePath(owner.folder, fixture),
    }));
    return { ...contract.link, problem: contract.problems[0]?.message, fixtures };
  });
}

export function runTest(_: Workspace, { contract, uri }: Required<PageParams>): TestOutcome {
  const run = runFixture(loadContractFile(keyOf(contract)), keyOf(uri));
  switch (run.state) {
    case 'passed':
      return { state: run.state, message: run.actual.status };
    case 'failed': {
      const [expected, actual] = [formatOutcome(run.expected), formatOutcome(run.actual)];
      return { state: run.state, message: 'The output differs from its expectation.', expected, actual };
    }
    case 'unrecorded':
      return { state: run.state, message: 'There is no expectation yet. Record one with "Accept New Output".' };
    case 'broken':
      return run;
  }
}

/** Gives the expectation's URI. */
export function acceptTest(_: Workspace, { contract, uri }: Required<PageParams>): string {
  const file = loadContractFile(keyOf(contract));
  clearFixtureLeftovers(file, [keyOf(uri)]);
  acceptFixture(file, keyOf(uri));
  return uriOf(expectationPath(file, keyOf(uri)));
}
