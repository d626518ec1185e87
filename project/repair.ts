// Runs learn, explain, shrink and audit with a contract's fixtures from disk, for both the command and the editor.
// Every function is synchronous, writes nothing and returns plain data.
import { existsSync } from 'node:fs';
import { type Audit, audit } from '../assist/audit/audit';
import { explain } from '../assist/explain/explain';
import type { Explanation } from '../assist/explain/explanation';
import { learn, type PageWithValues } from '../assist/learn/learn';
import type { LearnResult } from '../assist/learn/learned';
import { analysePage, checkedPageOf, type Fixture, type OnProgress, type Page } from '../assist/pages';
import { shrinkExplainable } from '../assist/shrink/explainable';
import type { ShrinkResult } from '../assist/shrink/shrink';
import { hasLinks } from '../core/contract/contract';
import { jobChoiceOf, withFixtureChoice } from '../core/contract/variables';
import { UserError } from '../core/errors';
import { errorsOf, type Fields, type Finding } from '../core/result';
import { passes } from '../core/status';
import type { ContractFile } from './contracts';
import { pageOfFinding, type Run } from '../crawl/crawl';
import { isSamePath, portablePath } from './files';
import { fixturesOf } from './fixtures';
import { keptRunErrors } from './kept-page';
import {
  contractOfPage,
  contractOfRecorded,
  checkContextOf,
  contextOfRecorded,
  MAX_RECORDED_FIXTURES,
  recordedPagesOf,
  recordingOf,
  replayPage,
  type SavedPage,
} from './replay';
import { PageRefusal } from './page-refusal';
import { expectationOf, readFixture } from './test-fixture';

/**
 * The page to investigate in a run. `file` is the page's own contract, and `root` is the contract that started the run.
 */
export interface FailedPage {
  root: ContractFile;
  file: ContractFile;
  page: SavedPage;
  /** The errors of the run. They may concern several pages together. */
  errors: Finding[];
  /** True if the page is not the run's first page. */
  isLinked: boolean;
}

/**
 * Replays the run of a saved page, and returns the page that fails it. If no other page fails, returns the saved page.
 */
export function failedPageOf(root: ContractFile, source: SavedPage): FailedPage {
  const file = source.path ? contractOfPage(root, source.path) : root;
  const recording = recordingOf(file.contract, source);
  const savedPageFailure = { root, file, page: source, errors: [], isLinked: false };
  if (!recording) return { ...savedPageFailure, errors: source.path ? keptRunErrors(source.path, file.contract) : [] };
  const run = replayPage(file.contract, { ...source, recording }, expectationOf(file, source));
  if (!run.failed || run.failed === run.first) return { ...savedPageFailure, errors: errorsOf(run.result) };
  const { status, findings } = run.result;
  if (!run.failed.bytes || run.failed.hasForm) throw new PageRefusal(run.failed.name!, status, findings[0]!);
  return failedPageIn(root, run);
}

/** Returns the failing page of a run. The run must have failed on a page that could be read. */
export function failedPageIn(root: ContractFile, run: Run): FailedPage {
  const { failed, first, result } = run;
  const { file = root, bytes, name, path, checkContext } = failed!;
  return {
    root,
    file,
    page: { input: bytes!, name, path, checkContext },
    errors: errorsOf(result).filter((found) => pageOfFinding(run, found) === failed),
    isLinked: failed !== first,
  };
}

export interface ExplainPageOptions {
  /** The passing page to compare with. Defaults to the most similar passing fixture. */
  good?: SavedPage;
  /** The fields of the last good run. */
  baseline?: Fields;
  onProgress?: OnProgress;
}

/** Throws a `UserError` if there is no passing page to compare with. */
export function explainPage(failed: FailedPage, { good, baseline, onProgress }: ExplainPageOptions = {}): Explanation {
  const { root, file, errors, isLinked } = failed;
  const { contract } = file;
  const fixtures = loadFixtures(file, root);
  const page = checkedPageOf(pageOf(file, failed.page), contract);
  const goodPages = good ? goodPagesIn(good, failed, fixtures) : fixtures;
  const explanation: Explanation = {
    ...explain(
      { contract, page, fixtures },
      { good: goodPages, baseline: file === root ? baseline : undefined, onProgress },
    ),
    ...(isLinked && { page: page.name }),
    ...(file !== root && { contract: portablePath(root.folder, file.path) }),
  };
  if (!errors[0] || explanation.changes[0]) return explanation;
  const changes = errors.map(({ rule, message, range }) => ({ rule, kind: 'other' as const, message, range }));
  const whyNoRepair = 'The page holds by itself. What fails is the run over all the pages.';
  return { ...explanation, status: 'contract-failed', changes, whyNoRepair };
}

/**
 * Returns the pages to compare with: the good page that the user named, and the pages recorded for it. If a detail page
 * failed, a list page is no use for comparison, so the detail contract's fixtures are the fallback.
 */
function goodPagesIn(good: SavedPage, { root, file }: FailedPage, fixtures: Fixture[]): Fixture[] {
  const goodFixture = fixtureOf(file, good);
  if (!hasLinks(root.contract)) return [goodFixture];
  const recorded = (recordingOf(root.contract, good)?.pages ?? [])
    .filter((page) => page.role !== 'form' && isSamePath(contractOfRecorded(root, page).path, file.path))
    .slice(0, MAX_RECORDED_FIXTURES)
    .map((page) => {
      const { link, path } = page;
      return fixtureOf(file, {
        input: page.read(),
        path,
        name: path ? undefined : link,
        checkContext: contextOfRecorded(page, goodFixture.checkContext),
      });
    });
  if (file === root) return [goodFixture, ...recorded];
  return [recorded, [goodFixture], fixtures].find((pages) => pages.some(({ shouldPass }) => shouldPass)) ?? [];
}

/** Learns fields from pages with known values. If there is a contract, its fixtures must still pass afterwards. */
export function learnFields(
  file: ContractFile | undefined,
  pages: readonly PageWithValues[],
  onProgress?: OnProgress,
  isPartial = false,
): LearnResult {
  return learn(pages, file && { contract: file.contract, fixtures: loadFixtures(file) }, onProgress, isPartial);
}

/** Shrinks a failing page. If explain finds a repair for the full page, the shrunk page passes with that repair too. */
export function shrinkPage({ root, file, page: source, errors }: FailedPage, onProgress?: OnProgress): ShrinkResult {
  const { contract } = file;
  const page = pageOf(file, source);
  if (errors[0] && passes(analysePage(page, contract).result.status))
    throw new UserError(`No page fails by itself, so there is none to shrink. ${errors[0].message}`);
  return shrinkExplainable(contract, page, loadFixtures(file, root), onProgress);
}

/**
 * Audits a contract. The report names fixtures relative to the contract's folder. Throws a `UserError` if no fixture
 * passes.
 */
export function auditContract(
  file: ContractFile,
  failsBaseline: Parameters<typeof audit>[2],
  onProgress?: OnProgress,
): Audit {
  return audit(file.contract, loadFixtures(file), failsBaseline, onProgress);
}

/**
 * Loads a contract's fixtures, plus a few passing pages that were recorded for it. `root` is a contract that is known
 * to follow links to this one, so its recordings are searched too.
 */
export function loadFixtures(file: ContractFile, root = file): Fixture[] {
  const load = (path: string): Fixture => fixtureOf(file, { input: readFixture(file, path), path });
  const recorded: Fixture[] = [];
  for (const path of recordedPagesOf(file, [root.path]).filter((each) => existsSync(each))) {
    const fixture = load(path);
    if (fixture.shouldPass) recorded.push(fixture);
    if (recorded.length === MAX_RECORDED_FIXTURES) break;
  }
  return [...fixturesOf(file).map(load), ...recorded];
}

/** Converts a saved page, without its recording, to the `Page` that the functions in assist/ accept. */
export function pageOf(file: ContractFile, source: SavedPage, expectation = expectationOf(file, source)): Page {
  const { input, path, name } = source;
  const checkContext = checkContextOf(source, expectation);
  return {
    name: name ?? (path ? portablePath(file.folder, path) : 'the page'),
    input,
    checkContext: { ...checkContext, ...jobChoiceOf(withFixtureChoice(file.contract, checkContext)) },
  };
}

/** If the page has an expectation, the context stored there overrides `source.given`. */
function fixtureOf(file: ContractFile, source: SavedPage): Fixture {
  const expectation = expectationOf(file, source);
  const page = checkedPageOf(
    pageOf(file, expectation ? { ...source, checkContext: {} } : source, expectation),
    file.contract,
  );
  return {
    ...page,
    isRecorded: expectation !== undefined,
    shouldPass: passes((expectation?.outcome ?? page.analysis.result).status),
  };
}
