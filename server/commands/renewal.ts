// After new fields or links are saved, records the run again and updates the expectations of the tests that passed
// before.
import { basename, extname } from 'node:path';
import { summaryOf } from '../../assist/sanitize/find';
import { analyse } from '../../core/analyse';
import { defaultContract } from '../../core/contract/contract';
import { hasPreliminaryRequest } from '../../core/contract/pages';
import { withFixtureChoice } from '../../core/contract/variables';
import { errorsOf, type Result } from '../../core/result';
import { passes } from '../../core/status';
import { REDACTED } from '../../core/url';
import { plural } from '../../core/wording';
import { recordPage } from '../../job/check-run';
import { PageReader } from '../../job/read-page';
import { type FixtureChanges, type NewFixture, fixtureChanges } from '../../project/add-fixture';
import { type ContractFile, loadContractFile } from '../../project/contracts';
import { readExpectation } from '../../project/expectation';
import type { FileChange } from '../../project/file-changes';
import { expectationPath } from '../../project/fixtures';
import { privateDataIn } from '../../project/private-data';
import { firstPageOf } from '../../project/recording';
import { knownContextOf, type SavedPage } from '../../project/replay';
import { expectationOf } from '../../project/test-fixture';
import { assetAccessOf, downloadAssets } from '../assets/download';
import type { ParamsOf } from '../protocol';
import { isSameUri, keyOfUri, uriOf } from '../uris';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';
import { downloadName, type PreparedChanges } from './prepare-files';

type Params = ParamsOf<'htmlContract/prepareRenewal'>;

export async function prepareRenewal(
  workspace: Workspace,
  params: Params,
): Promise<PreparedChanges & { hasFailed: boolean }> {
  const { toRecord, tests, detail } = params;
  const file = loadContractFile(keyOfUri(params.contract));
  const savedPageAt = (uri: string): NewFixture => pageAsSaved(workspace.documents, uri, file.contract.config.input);
  const recorded =
    toRecord === undefined ? undefined : await recordAgain(workspace, file, savedPageAt(toRecord), params);
  const replayed = tests
    .filter((uri) => !toRecord || !isSameUri(uri, toRecord))
    .map((uri) => fixtureChanges(file, savedPageAt(uri)));
  const fixtures = [...(recorded ? [recorded.fixture] : []), ...replayed];
  // Do not update an expectation if its status would change. Otherwise a test would expect a failure that the edit
  // caused.
  const failed = fixtures.filter(({ fixturePath, result: { status } }) => {
    const expected = readExpectation(expectationPath(file, fixturePath))?.outcome.status;
    return expected ? status !== expected : !passes(status);
  });
  const unchanged = failed.map(({ fixturePath }) => expectationPath(file, fixturePath));
  const changes = fixtures.flatMap((fixture) => fixture.changes).filter(({ path }) => !unchanged.includes(path));
  const renewedCount = fixtures.length - failed.length;
  const replacesPage = changes.some(({ path, replaces }) => replaces && path === recorded?.fixture.fixturePath);
  const detailPage = recorded && detail ? await pageToShow(workspace, file, recorded, params) : undefined;
  const privateItems = recorded ? privateDataIn(file, recorded.page) : [];
  return {
    changes: [...changes, ...(detailPage?.assets ?? [])],
    isRenewal: !replacesPage,
    show: detailPage && uriOf(detailPage.path),
    hasFailed: failed.length > 0,
    summary: [
      recorded && `Recorded ${plural((recorded.page.recording?.pages.length ?? 0) + 1, 'page')}.`,
      renewedCount > 0 && `Renewed ${plural(renewedCount, 'test')}.`,
      ...failed.map(
        ({ fixturePath, result }) => `The test of ${basename(fixturePath)} is not renewed: ${failureReasonOf(result)}`,
      ),
      detailPage && 'Click the values that you want from each linked page.',
      privateItems[0] && `The pages may hold private data: ${summaryOf(privateItems)}.`,
    ]
      .filter(Boolean)
      .join(' '),
  };
}

function failureReasonOf(result: Result): string {
  return errorsOf(result)[0]?.message ?? `its status is now ${result.status}.`;
}

interface RecordedRun {
  fixture: FixtureChanges;
  page: SavedPage;
}

/** Returns the first page that was recorded for the new contract, and downloads its styles and images. */
async function pageToShow(
  workspace: Workspace,
  file: ContractFile,
  { fixture, page: { recording } }: RecordedRun,
  { detail, env }: Params,
): Promise<{ path: string; assets: FileChange[] } | undefined> {
  const page = recording?.pages.find(({ contract, isGone }) => contract === detail && !isGone);
  if (!page) return undefined;
  const bytes = Buffer.from(page.read());
  const path = fixture.changes.find(
    ({ path, content }) => firstPageOf(path) && bytes.equals(Buffer.from(content)),
  )?.path;
  if (!path) return undefined;
  const { page: text } = analyse(bytes, defaultContract(), { ...recording!.checkContext, ...page.checkContext });
  const { changes } = await downloadAssets(path, text, assetAccessOf(file.contract, env), workspace.task.report);
  return { path, assets: changes };
}

/**
 * Downloads the run again. The saved first page is kept, unless it has changed on the site and fails with the new
 * pages.
 */
async function recordAgain(
  workspace: Workspace,
  file: ContractFile,
  saved: NewFixture,
  { env }: Params,
): Promise<RecordedRun> {
  const known = knownContextOf(saved, expectationOf(file, saved));
  const contract = withFixtureChoice(file.contract, known);
  const { url: contractUrl } = contract.config;
  // The saved URL can be reused only if the contract does not build the URL or prepare the request.
  const canReuseUrl =
    typeof contractUrl !== 'object' && !contractUrl?.includes('{') && !hasPreliminaryRequest(contract.config);
  const address = canReuseUrl && !known.url?.includes(REDACTED) ? known.url : undefined;
  const reader = new PageReader({ env, onProgress: workspace.task.report });
  const now = new Date().toISOString();
  const { bytes, checkContext, recording } = await recordPage(reader, address, contract, {
    now,
    continuesOnFailure: true,
  }).finally(() => reader.clearDownloads());
  const runOf = (page: NewFixture): RecordedRun => ({
    fixture: fixtureChanges(file, page),
    page: { input: page.bytes, checkContext: page.checkContext, recording },
  });
  const runWithSavedPage = runOf({
    ...saved,
    checkContext: { ...known, url: known.url ?? checkContext.url },
    recording,
  });
  if (passes(runWithSavedPage.fixture.result.status) || Buffer.compare(bytes, saved.bytes) === 0)
    return runWithSavedPage;
  const extension = extname(saved.fileName);
  const fileName = downloadName(file, basename(saved.fileName, extension), extension.slice(1), checkContext.url);
  const path = known.url === checkContext.url ? saved.path : undefined;
  return runOf({ bytes, fileName, path, checkContext: { ...known, ...checkContext, now }, recording });
}
