// The Testing view's side of `html-contract test`. Like the command, it reads only what is saved.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { allFollowed } from '../../core/contract/contract';
import { UserError } from '../../core/user-error';
import { loadContractFile } from '../../project/contracts';
import { firstDifference, formatOutcome } from '../../project/expectation';
import { portablePath } from '../../project/files';
import { claims, expectationPath } from '../../project/fixtures';
import { filesOfRecording } from '../../project/recording';
import { recordedPagesOf } from '../../project/replay';
import { acceptFixture, clearFixtureLeftovers, runFixture, testedFixturesOf } from '../../project/run-fixture';
import type { ContractTests, PageParams, TestOutcome } from '../protocol';
import { keyOf, uriOf } from '../uris';
import { stampOf } from '../workspace/cache';
import type { Workspace } from '../workspace/workspace';

export function tests(workspace: Workspace): ContractTests[] {
  return workspace.documents.state.contractPaths.map((path) => {
    const contract = workspace.contracts.saved(uriOf(path));
    const owner = contract.owner()!;
    const followed = contract.contract ? allFollowed(contract.contract).map((file) => file.path) : [];
    const fixtures = testedFixturesOf(owner).map((fixture) => {
      const expectation = expectationPath(owner, fixture);
      return {
        uri: uriOf(fixture),
        name: portablePath(owner.folder, fixture),
        stamp: [path, ...followed, fixture, expectation, ...filesOfRecording(fixture)].map(stampOf).join(),
        leftBehind: existsSync(fixture) ? undefined : uriOf(expectation),
      };
    });
    const isReplayed = !fixtures[0] && contract.file !== undefined && recordedPagesOf(contract.file).length > 0;
    return { ...contract.link, isReplayed: isReplayed || undefined, problem: contract.problems[0]?.message, fixtures };
  });
}

export function runTest(_: Workspace, { contract, uri }: Required<PageParams>): TestOutcome {
  const run = runFixture(loadContractFile(keyOf(contract)), keyOf(uri));
  switch (run.state) {
    case 'passed':
      return { state: run.state, message: run.actual.status };
    case 'failed': {
      const [expected, actual] = [formatOutcome(run.expected), formatOutcome(run.actual)];
      const message = `The output differs: ${firstDifference(run.expected, run.actual).what}.`;
      return { state: run.state, message, expected, actual };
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
  if (!claims(file, keyOf(uri)))
    throw new UserError(
      `${basename(keyOf(uri))} is no fixture of ${file.name}, so no test would use its expectation. Run "Generate Regression Test" to make it one.`,
    );
  clearFixtureLeftovers(file, [keyOf(uri)]);
  acceptFixture(file, keyOf(uri));
  return uriOf(expectationPath(file, keyOf(uri)));
}
