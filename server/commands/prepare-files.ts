// Prepares the file changes for new contracts, fixtures and exports. Nothing in this file writes to disk.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { browserEdits } from '../../assist/propose/browser-fix';
import { starterContract } from '../../assist/propose/starter';
import { summaryOf } from '../../assist/sanitize/find';
import type { SanitizeResult } from '../../assist/sanitize/sanitize';
import { analyse } from '../../core/analyse';
import { allLinkedContracts, type Contract, defaultContract, parseContract } from '../../core/contract/contract';
import { appendValue, applyEdits, setValue } from '../../core/contract/edit';
import { INPUT_FORMATS } from '../../core/parse/input-formats';
import { guessFormat } from '../../core/parse/input/formats';
import { literalTexts } from '../../core/contract/request-plan';
import { dataRequestAdvice } from '../../core/findings/browser';
import { jobChoiceOf, withFixtureChoice } from '../../core/contract/variables';
import { UserError } from '../../core/errors';
import { errorsOf } from '../../core/result';
import { passes } from '../../core/status';
import { isUrl, REDACTED, withoutSecrets } from '../../core/url';
import { shellSign } from '../../core/verdict/signs';
import { plural } from '../../core/wording';
import { pythonExportChanges } from '../../export/python/export';
import { runtimeExportChanges } from '../../export/runtime';
import { fixtureAndTestChanges } from '../../export/test-file';
import { typesExportChanges } from '../../export/types';
import { wrapperExportChanges } from '../../export/wrapper';
import { recordPage } from '../../job/check-run';
import { hasUrlToCheck, jobOfPage } from '../../job/choose';
import { nameFromUrl, PageReader } from '../../job/read-page';
import { variablesIn } from '../../job/secrets/variables';
import type { NewFixture } from '../../project/add-fixture';
import { gitignoreAssetsChanges } from '../../project/assets';
import { type FileChange, changesToWriteFile } from '../../project/file-changes';
import {
  CONTRACT_SUFFIX,
  type ContractFile,
  loadContractFile,
  nameFromPage,
  locationOfContract,
} from '../../project/contracts';
import { readExpectation } from '../../project/expectation';
import { portablePath } from '../../project/files';
import {
  claims,
  expectationPath,
  fixturesOf,
  defaultGlobOf,
  newFixturePath,
  findFixturePath,
} from '../../project/fixtures';
import { privateDataIn, sanitizePage } from '../../project/private-data';
import { withRecordingsCollapsed } from '../../project/recording';
import { assetAccessOf, downloadAssets } from '../assets/download';
import type { FixtureDestination, PendingWrite, ParamsOf } from '../protocol';
import { keyOfUri, pathOfUri, uriOf } from '../uris';
import { pageAsSaved } from '../workspace/input';
import type { Workspace } from '../workspace/workspace';

/** A page that is not on disk yet, and the contract to add it to. */
export interface PageToAdd {
  page: NewFixture;
  params: FixtureDestination;
}

/** Prepared files with their contents. The contents stay in the server. */
export interface PreparedChanges extends Omit<PendingWrite, 'id' | 'files'> {
  changes: FileChange[];
  /** Set if the user may apply the changes much later, so that they can be prepared again first. */
  source?: PageToAdd;
}

/** Prepares a starter contract. A page that is on disk becomes its first fixture without being copied. */
export function prepareContract(
  workspace: Workspace,
  { uri, folder }: ParamsOf<'htmlContract/prepareContract'>,
): PreparedChanges {
  const page = pageAsSaved(workspace.documents, uri, defaultContract().config.input);
  const { file, changes } = starterFor(page, keyOfUri(folder), page.path !== undefined);
  const copy = page.path ? [] : changesToWriteFile(newFixturePath(file, page.fileName), page.bytes);
  return { changes: [...changes, ...copy], show: uriOf(file.path), summary: `Created ${basename(file.path)}.` };
}

export function prepareTest(workspace: Workspace, params: ParamsOf<'htmlContract/prepareTest'>): PreparedChanges {
  const file = savedContract(params);
  return prepareFixtureFiles(
    file,
    pageAsSaved(workspace.documents, params.uri, (file?.contract ?? defaultContract()).config.input),
    params,
  );
}

/** Returns the `${NAME}` variables that need a value before the contract's pages can be downloaded. */
export function contractVariables(_: Workspace, { contract }: ParamsOf<'htmlContract/variables'>): string[] {
  const file = loadContractFile(keyOfUri(contract));
  const texts = [file, ...allLinkedContracts(file.contract)].flatMap(({ contract }) =>
    literalTexts(contract.config).map(({ value }) => value),
  );
  return [...new Set(texts.flatMap(variablesIn))];
}

export function contractUrl({ contracts }: Workspace, { contract }: ParamsOf<'htmlContract/address'>): string | null {
  const url = contracts.at(contract).contract?.config.url;
  return typeof url === 'string' && isUrl(url) ? url : null;
}

export function jobs(_: Workspace, { contract }: ParamsOf<'htmlContract/jobs'>): string[] {
  return Object.keys(loadContractFile(keyOfUri(contract)).contract.config.jobs ?? {});
}

export async function prepareDownload(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/prepareDownload'>,
): Promise<PreparedChanges> {
  const saved = savedContract(params);
  const sourceWithBrowser = params.browser ? withBrowser(saved?.contract ?? defaultContract()) : undefined;
  const file = saved && sourceWithBrowser ? loadContractFile(saved.path, sourceWithBrowser) : saved;
  let advice = '';
  const reader = new PageReader({
    env: params.env,
    onProgress: workspace.task.report,
    onDataRequest: (contractUrl) => (advice = dataRequestAdvice(contractUrl)),
  });
  const now = new Date().toISOString();
  const { url, job } = params;
  const contract = jobOfPage(
    file?.contract ?? (sourceWithBrowser ? parseContract(sourceWithBrowser) : defaultContract()),
    { job },
    { url },
  );
  if (url === undefined && !hasUrlToCheck(contract))
    throw new UserError('Enter an address, as the contract has no "url".');
  const { bytes, checkContext, warnings, recording, name } = await recordPage(reader, url, contract, {
    now,
    continuesOnFailure: true,
  }).finally(() => reader.clearDownloads());
  const [extension] = INPUT_FORMATS[guessFormat(bytes, '', checkContext.contentType)].extensions;
  const fileName = downloadName(
    file,
    contract.job === undefined ? nameFromUrl(name) : nameFromPage(contract.job),
    extension,
    checkContext.url,
  );
  const page = { bytes, fileName, checkContext: { ...jobChoiceOf(contract), ...checkContext, now }, recording };
  const analysis = analyse(bytes, contract, page.checkContext);
  const isShell = file ? analysis.result.status === 'needs-browser' : analysis.page && shellSign(analysis.page);
  if (isShell && params.browser === undefined && !contract.config.request.browser)
    return { changes: [], summary: '', isShell: true };
  const prepared = prepareFixtureFiles(file, page, params, 'fixture');
  // If the contract was already changed to add a `fixtures` glob, that change includes the browser setting.
  if (file && sourceWithBrowser && !prepared.changes.some(({ path }) => path === file.path))
    prepared.changes.unshift(...changesToWriteFile(file.path, sourceWithBrowser));
  const pageText = params.sanitize ? undefined : analysis.page;
  const access = assetAccessOf(contract, params.env, url === contract.config.url ? undefined : url);
  const assets = await downloadAssets(keyOfUri(prepared.show!), pageText, access, workspace.task.report);
  return {
    ...prepared,
    changes: [...prepared.changes, ...assets.changes],
    summary: [prepared.summary, ...warnings.map(({ message }) => message), assets.summary, advice]
      .filter(Boolean)
      .join(' '),
  };
}

function withBrowser(contract: Contract): string {
  return applyEdits(contract.source, browserEdits(contract));
}

/** Downloads the styles and images of a page that is already saved. */
export async function prepareAssets(
  workspace: Workspace,
  params: ParamsOf<'htmlContract/prepareAssets'>,
): Promise<PreparedChanges> {
  const [path, page] = [pathOfUri(params.uri), workspace.pages.withChosenContract(params)];
  if (!path || !page) throw new UserError('Save the page first.');
  const access = assetAccessOf(withFixtureChoice(page.contract?.contract ?? defaultContract(), page.checkContext));
  const { changes, summary } = await downloadAssets(path, page.analysis.page, access, workspace.task.report);
  return { changes, summary: summary || 'The page names no styles or images that can be downloaded.' };
}

/** Prepares a fixture's files again, because the contract may have changed since the first time. */
export function prepareAgain(_: Workspace, { page, params }: PageToAdd): PreparedChanges {
  return prepareFixtureFiles(savedContract(params), page, params, 'fixture');
}

/** Returns a file name for a download. It reuses an existing fixture's name only if that fixture has the same URL. */
export function downloadName(
  file: ContractFile | undefined,
  stem: string,
  extension: string,
  url: string | undefined,
): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? `${stem}.${extension}` : `${stem}-${count}.${extension}`;
    const path = file && findFixturePath(file, name);
    if (!path || !existsSync(path)) return name;
    if (url && readExpectation(expectationPath(file, path))?.checkContext.url === withoutSecrets(url)) return name;
  }
}

export function prepareFixtureFiles(
  existing: ContractFile | undefined,
  page: NewFixture,
  { folder, runner, sanitize, browser, jobUrl }: FixtureDestination & { browser?: boolean },
  show: 'test' | 'fixture' = 'test',
): PreparedChanges {
  // Sanitizing makes a copy, and never changes a page outside the contract's fixtures.
  const staysInPlace = !sanitize && page.path !== undefined;
  const { file, changes } = existing
    ? withGlobFor(existing, page)
    : starterFor(page, keyOfUri(folder!), staysInPlace, { browser, jobUrl, forFields: jobUrl !== undefined });
  const original = { input: page.bytes, path: page.path, checkContext: page.checkContext, recording: page.recording };
  const sanitized = sanitize ? sanitizePage(file, original) : undefined;
  const fixture = fixtureAndTestChanges(
    file,
    sanitized ? { ...page, bytes: Buffer.from(sanitized.input), recording: sanitized.recording } : page,
    runner,
  );
  const privateItems = sanitized ? [] : privateDataIn(file, original);
  const name = portablePath(file.folder, fixture.fixturePath);
  const { status } = fixture.result;
  const failure = passes(status)
    ? ''
    : ` Its expectation records a failure, ${status}: ${errorsOf(fixture.result)[0]!.message}`;
  const unrecorded = fixturesOf(file).filter(
    (path) => path !== fixture.fixturePath && !existsSync(expectationPath(file, path)),
  );
  const unrecordedNote = unrecorded[0]
    ? ` The test fails until ${plural(unrecorded.length, 'other fixture has its', 'other fixtures have their')} output accepted.`
    : '';
  const allChanges = [
    ...changes,
    ...fixture.changes,
    ...(sanitized ? gitignoreAssetsChanges(fixture.fixturePath) : []),
  ];
  const written = withRecordingsCollapsed(allChanges)
    .map(({ path }) => portablePath(file.folder, path))
    .join(', ');
  return {
    changes: allChanges,
    show: uriOf(show === 'test' ? fixture.testPath : fixture.fixturePath),
    summary:
      allChanges.length === 0
        ? `${name} is already tested, and its expectation is current.`
        : `${name} is now tested by ${basename(fixture.testPath)}. Wrote ${written}.${sanitized ? sanitizingSummary(sanitized) : ''}${failure}${unrecordedNote}`,
    privacy:
      privateItems.length > 0
        ? {
            uri: uriOf(fixture.fixturePath),
            contract: uriOf(file.path),
            warning: `${name} may hold private data: ${summaryOf(privateItems)}.`,
          }
        : undefined,
  };
}

function sanitizingSummary({ removed, kept }: SanitizeResult): string {
  const stays = kept.length > 0 ? ` The verdict depends on ${summaryOf(kept)}, which had to stay.` : '';
  return ` Removed: ${removed.length > 0 ? summaryOf(removed) : 'nothing'}.${stays}`;
}

function savedContract({ contract }: FixtureDestination): ContractFile | undefined {
  return contract === undefined ? undefined : loadContractFile(keyOfUri(contract));
}

/** Adds a glob to the contract's `fixtures` if no existing glob would match the page. */
function withGlobFor(
  file: ContractFile,
  { path, fileName }: NewFixture,
): { file: ContractFile; changes: FileChange[] } {
  if ((path && claims(file, path)) || findFixturePath(file, fileName)) return { file, changes: [] };
  const { source } = file.contract;
  const widened = applyEdits(source, appendValue(source, ['fixtures'], defaultGlobOf(file)));
  return { file: loadContractFile(file.path, widened), changes: changesToWriteFile(file.path, widened) };
}

/** Returns a path for a new contract. A number is appended to `stem` if that name exists or is in `taken`. */
export function unusedContractPath(folder: string, stem: string, taken: readonly string[] = []): string {
  let name = stem;
  const isTaken = (): boolean =>
    taken.includes(name + CONTRACT_SUFFIX) ||
    [CONTRACT_SUFFIX, '.extract.yml'].some((extension) => existsSync(join(folder, name + extension)));
  for (let count = 2; isTaken(); count++) name = `${stem}-${count}`;
  return join(folder, name + CONTRACT_SUFFIX);
}

/** Prepares a starter contract that is named after the page. It never replaces an existing contract. */
export function starterFor(
  page: NewFixture,
  folder: string,
  claimsPage: boolean,
  { forFields, browser, jobUrl }: { forFields?: boolean; browser?: boolean; jobUrl?: string } = {},
): { file: ContractFile; changes: FileChange[] } {
  const path = unusedContractPath(folder, nameFromPage(page.fileName));
  const fixtures = claimsPage ? [page.fileName.replace(/^!/, './!'), defaultGlobOf(locationOfContract(path))] : [];
  const url = page.checkContext.url && withoutSecrets(page.checkContext.url);
  const starter = starterContract(
    [
      {
        name: page.fileName,
        input: page.bytes,
        checkContext: { now: new Date().toISOString(), ...page.checkContext, url },
      },
    ],
    fixtures,
    forFields,
  );
  // The job requests the URL that the user entered rather than the final URL, because a redirect may change.
  const sourceWithUrl = jobUrl
    ? applyEdits(starter, setValue(starter, ['url'], withSecretsAsVariables(jobUrl)))
    : starter;
  const source = browser ? withBrowser(parseContract(sourceWithUrl)) : sourceWithUrl;
  return { file: loadContractFile(path, source), changes: changesToWriteFile(path, source) };
}

/**
 * Replaces each secret in a URL with a `${NAME}` variable, so that the job can send it without any file containing it.
 */
function withSecretsAsVariables(url: string): string {
  let count = 0;
  return withoutSecrets(url).replaceAll(REDACTED, () => `\${URL_SECRET${++count > 1 ? `_${count}` : ''}}`);
}

export function prepareExport(
  _: Workspace,
  { contract, target, textOnly }: ParamsOf<'htmlContract/prepareExport'>,
): PreparedChanges {
  const file = loadContractFile(keyOfUri(contract));
  const changes = {
    runtime: () => runtimeExportChanges(file.folder),
    python: () => pythonExportChanges(file, { textOnly }),
    types: () => typesExportChanges(file),
    wrapper: () => wrapperExportChanges(file),
  }[target]();
  const names = changes.map(({ path }) => basename(path)).join(' and ');
  return {
    changes,
    summary: names ? `Wrote ${names} beside ${basename(file.path)}.` : 'The exported files are current.',
  };
}
