// Turns a failed page that a job kept into a fixture. The fixture's expectation must record the repaired result, never
// the original failure.
import { basename } from 'node:path';
import { jobChoiceOf, withFixtureChoice } from '../../core/contract/variables';
import { UserError } from '../../core/errors';
import { errorsOf, type Result } from '../../core/result';
import { passes } from '../../core/status';
import { recordPage } from '../../job/check-run';
import { PageReader } from '../../job/read-page';
import type { NewFixture } from '../../project/add-fixture';
import { loadContractFile } from '../../project/contracts';
import { readKeptPage } from '../../project/kept-page';
import { replayPage } from '../../project/replay';
import { prepareFixtureFiles, type PreparedChanges } from '../commands/prepare-files';
import type { KeptPageState, PageAndContract, ParamsOf } from '../protocol';
import { keyOfUri, pathOfUri } from '../uris';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';

export function keptPageState(workspace: Workspace, { uri, contract }: PageAndContract): KeptPageState | null {
  const path = pathOfUri(uri);
  if (!path || !readKeptPage(path)) return null;
  const file = workspace.contracts.at(contract).requireFile();
  const { bytes } = pageAsSaved(workspace.documents, uri, file.contract.config.input);
  const { first, isPartial } = replayPage(file.contract, { input: bytes, path });
  return { error: errorsOf(first.analysis.result)[0]?.message, hasLinks: isPartial === true };
}

export async function preparePin(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/preparePin'>,
): Promise<PreparedChanges> {
  const file = loadContractFile(keyOfUri(params.contract));
  const kept = pageAsSaved(workspace.documents, params.uri, file.contract.config.input);
  const runWithoutLinks = replayPage(file.contract, { input: kept.bytes, path: kept.path });
  if (!runWithoutLinks.isPartial) {
    requirePassing(runWithoutLinks.result);
    return prepareFixtureFiles(file, kept, params, 'fixture');
  }
  // The job kept only the page that failed. A complete result also needs the linked pages, so the run is recorded
  // again.
  const { checkContext, isLinked } = readKeptPage(kept.path!)!;
  const contract = withFixtureChoice(file.contract, checkContext);
  const reader = new PageReader({ env: params.env, onProgress: workspace.task.report });
  const now = new Date().toISOString();
  const run = await recordPage(reader, isLinked ? checkContext.url : undefined, contract, {
    now,
    continuesOnFailure: true,
  }).finally(() => reader.clearDownloads());
  const page: NewFixture = {
    bytes: run.bytes,
    fileName: basename(kept.path!).replace(/\.page-\d+(?=\.\w+$)/, ''),
    checkContext: { ...jobChoiceOf(contract), ...run.checkContext, now },
    recording: run.recording,
  };
  requirePassing(replayPage(contract, { ...page, input: page.bytes }).result);
  const prepared = prepareFixtureFiles(file, page, params, 'fixture');
  return { ...prepared, summary: `The page leads to others, so the run was recorded again. ${prepared.summary}` };
}

function requirePassing(result: Result): void {
  if (!passes(result.status))
    throw new UserError(`Nothing was pinned, as its test would record a failure. ${errorsOf(result)[0]!.message}`);
}
