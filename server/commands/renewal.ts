// After new fields or links are saved: records the run again, and renews the tests that passed before.
import { basename, extname } from 'node:path';
import { hasPreparation } from '../../core/contract/pages';
import { withFixtureChoice } from '../../core/contract/variables';
import { errorsOf, type Result } from '../../core/result';
import { passes } from '../../core/status';
import { REDACTED } from '../../core/url';
import { plural } from '../../core/wording';
import { recordPage } from '../../job/check-run';
import { PageReader } from '../../job/read-page';
import { type FixturePlan, type NewFixture, planFixture } from '../../project/add-fixture';
import { type ContractFile, loadContractFile } from '../../project/contracts';
import { readExpectation } from '../../project/expectation';
import { isSamePath } from '../../project/files';
import { expectationPath } from '../../project/fixtures';
import { firstPageOf } from '../../project/recording';
import { knownGivenOf } from '../../project/replay';
import { expectationOf } from '../../project/test-fixture';
import type { ParamsOf } from '../protocol';
import { isSameUri, keyOfUri, uriOf } from '../uris';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';
import { downloadName, type PlannedChanges } from './plans';

type Params = ParamsOf<'htmlContract/planRenewal'>;

export async function planRenewal(
  workspace: Workspace,
  params: Params,
): Promise<PlannedChanges & { hasFailed: boolean }> {
  const { toRecord, tests, detail } = params;
  const file = loadContractFile(keyOfUri(params.contract));
  const saved = (uri: string): NewFixture => pageAsSaved(workspace.documents, uri, file.contract.config.input);
  const recorded = toRecord === undefined ? undefined : await recordAgain(workspace, file, saved(toRecord), params);
  const replayed = tests
    .filter((uri) => !toRecord || !isSameUri(uri, toRecord))
    .map((uri) => planFixture(file, saved(uri)));
  const plans = [...(recorded ? [recorded.plan] : []), ...replayed];
  // A test must not come to expect a failure that the edit has brought.
  const failed = plans.filter(({ fixturePath, result: { status } }) => {
    const expected = readExpectation(expectationPath(file, fixturePath))?.outcome.status;
    return expected ? status !== expected : !passes(status);
  });
  const held = failed.map(({ fixturePath }) => expectationPath(file, fixturePath));
  const changes = plans.flatMap((plan) => plan.changes).filter(({ path }) => !held.includes(path));
  const renewed = plans.length - failed.length;
  // A recording names its files after their contracts.
  const detailPage =
    detail &&
    changes.find(
      ({ path, content }) =>
        firstPageOf(path) && basename(path).startsWith(`${detail.toLowerCase()}-`) && content.length > 0,
    )?.path;
  return {
    changes,
    isRenewal: !changes.some(
      ({ path, replaces }) => replaces && plans.some((plan) => isSamePath(plan.fixturePath, path)),
    ),
    show: detailPage ? uriOf(detailPage) : undefined,
    hasFailed: failed.length > 0,
    summary: [
      recorded && `Recorded ${plural(recorded.count, 'page')}.`,
      renewed > 0 && `Renewed ${plural(renewed, 'test')}.`,
      ...failed.map(
        ({ fixturePath, result }) => `The test of ${basename(fixturePath)} is not renewed: ${outcomeOf(result)}`,
      ),
      detailPage && 'Click the values that you want from each linked page.',
    ]
      .filter(Boolean)
      .join(' '),
  };
}

function outcomeOf(result: Result): string {
  return errorsOf(result)[0]?.message ?? `its status is now ${result.status}.`;
}

interface RecordedRun {
  plan: FixturePlan;
  count: number;
}

/** The saved page stays, unless it has changed on the site and fails together with today's other pages. */
async function recordAgain(
  workspace: Workspace,
  file: ContractFile,
  saved: NewFixture,
  { env }: Params,
): Promise<RecordedRun> {
  const known = knownGivenOf(saved, expectationOf(file, saved));
  const contract = withFixtureChoice(file.contract, known);
  const { url: own } = contract.config;
  // A saved address lacks what the contract fills in or sends.
  const isPlain = typeof own !== 'object' && !own?.includes('{') && !hasPreparation(contract.config);
  const address = isPlain && !known.url?.includes(REDACTED) ? known.url : undefined;
  const reader = new PageReader({ env, onProgress: workspace.task.report });
  const now = new Date().toISOString();
  const { bytes, given, recording } = await recordPage(reader, address, contract, { now, goesOn: true }).finally(() =>
    reader.forget(),
  );
  const kept = planFixture(file, { ...saved, given: { url: known.url ?? given.url }, recording });
  const fresh = (): FixturePlan => {
    const ending = extname(saved.fileName);
    const fileName = downloadName(file, basename(saved.fileName, ending), ending.slice(1), given.url);
    const path = known.url === given.url ? saved.path : undefined;
    return planFixture(file, { bytes, fileName, path, given: { ...known, ...given, now }, recording });
  };
  const hasMovedOn = !passes(kept.result.status) && Buffer.compare(bytes, saved.bytes) !== 0;
  const plan = hasMovedOn ? fresh() : kept;
  return { plan, count: (recording?.pages.length ?? 0) + 1 };
}
