// Lists, runs and accepts tests for the Testing view. Like `html-contract test`, it reads only saved files.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { passes } from '../../core/status';
import { UserError } from '../../core/errors';
import { loadContractFile } from '../../project/contracts';
import { firstDifference, formatOutcome } from '../../project/expectation';
import { portablePath } from '../../project/files';
import { claims, expectationPath } from '../../project/fixtures';
import { filesOfRecording } from '../../project/recording';
import { acceptFixture, clearFixtureLeftovers, testFixture, fixturesToTest } from '../../project/test-fixture';
import type { AcceptedFixture, ContractTests, PageAndContract, TestResult } from '../protocol';
import { keyOfUri, uriOf } from '../uris';
import { isGone, stampOf } from '../workspace/cache';
import type { Workspace } from '../workspace/workspace';

export function tests(workspace: Workspace): ContractTests[] {
  const uris = workspace.documents.state.contractPaths.map(uriOf).filter((uri) => !isGone(uri));
  const all = uris.map((uri) => workspace.contracts.saved(uri));
  const supportingPaths = new Set(
    all.flatMap((each) => [...each.bases(), ...(each.contract?.before ?? [])].map(({ path }) => path)),
  );
  return all.map((contract) => {
    const owner = contract.owner()!;
    const { path } = owner;
    const fixtures = fixturesToTest(owner).map((fixture) => {
      const expectation = expectationPath(owner, fixture);
      return {
        uri: uriOf(fixture),
        name: portablePath(owner.folder, fixture),
        stamp: [path, ...contract.referencedSources.keys(), fixture, expectation, ...filesOfRecording(fixture)]
          .map(stampOf)
          .join(),
        leftBehind: existsSync(fixture) ? undefined : uriOf(expectation),
      };
    });
    const isReplayed =
      !fixtures[0] && (supportingPaths.has(path) || workspace.contracts.recordedPagesOf(contract).length > 0);
    return { ...contract.link, isReplayed: isReplayed || undefined, problem: contract.problems[0]?.message, fixtures };
  });
}

export function runTest(_: Workspace, { contract, uri }: PageAndContract): TestResult {
  const tested = testFixture(loadContractFile(keyOfUri(contract)), keyOfUri(uri));
  switch (tested.state) {
    case 'passed':
      return { state: tested.state, message: tested.actual.status };
    case 'failed': {
      const [expected, actual] = [formatOutcome(tested.expected), formatOutcome(tested.actual)];
      const message = `The output differs: ${firstDifference(tested.expected, tested.actual).what}.`;
      return { state: tested.state, message, expected, actual };
    }
    case 'unrecorded':
      return { state: tested.state, message: 'There is no expectation yet. Record one with "Accept New Output".' };
    case 'broken':
      return tested;
  }
}

export function acceptTest(_: Workspace, { contract, uri }: PageAndContract): AcceptedFixture {
  const file = loadContractFile(keyOfUri(contract));
  const fixture = keyOfUri(uri);
  if (!claims(file, fixture))
    throw new UserError(
      `${basename(fixture)} is no fixture of ${file.name}, so no test would use its expectation. Run "Generate Regression Test" to make it one.`,
    );
  clearFixtureLeftovers(file, [fixture]);
  const { outcome } = acceptFixture(file, fixture);
  return { expectation: uriOf(expectationPath(file, fixture)), passes: passes(outcome.status) };
}
