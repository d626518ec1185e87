// Learn, explain, shrink and audit with a contract's fixtures from disk: the same for the command and the editor.
// All is synchronous and writes nothing, and each result is plain data.
import { existsSync } from 'node:fs';
import { type Audit, audit } from '../assist/audit/audit';
import { explain } from '../assist/explain/explain';
import type { Explanation } from '../assist/explain/explanation';
import { learn, type PageWithValues } from '../assist/learn/learn';
import type { Learned } from '../assist/learn/learned';
import { analysePage, checkedPageOf, type Fixture, type OnProgress, type Page } from '../assist/pages';
import { shrinkExplainable } from '../assist/shrink/explainable';
import type { Shrunk } from '../assist/shrink/shrink';
import { hasLinks } from '../core/contract/contract';
import { choiceOf, withFixtureChoice } from '../core/contract/variables';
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
  givenOf,
  givenOfRecorded,
  MAX_RECORDED_FIXTURES,
  recordedPagesOf,
  recordingOf,
  replayPage,
  type SavedPage,
} from './replay';
import { PageRefusal } from './page-refusal';
import { expectationOf, readFixture } from './test-fixture';

/** The page of a run that has to be looked at, and the contract that it is read under. */
export interface FailedPage {
  root: ContractFile;
  file: ContractFile;
  page: SavedPage;
  /** The run's. They may be about several pages together. */
  errors: Finding[];
  /** It is not the run's first page. */
  isLinked: boolean;
}

/** The page that fails the run of a saved page, or else that page itself. */
export function failedPageOf(root: ContractFile, source: SavedPage): FailedPage {
  const file = source.path ? contractOfPage(root, source.path) : root;
  const recording = recordingOf(file.contract, source);
  const own = { root, file, page: source, errors: [], isLinked: false };
  if (!recording) return { ...own, errors: source.path ? keptRunErrors(source.path, file.contract) : [] };
  const run = replayPage(file.contract, { ...source, recording }, expectationOf(file, source));
  if (!run.failed || run.failed === run.first) return { ...own, errors: errorsOf(run.result) };
  const { status, findings } = run.result;
  if (!run.failed.bytes || run.failed.hasForm) throw new PageRefusal(run.failed.name!, status, findings[0]!);
  return failedPageIn(root, run);
}

/** For a run that failed on a page that could be read. */
export function failedPageIn(root: ContractFile, run: Run): FailedPage {
  const { failed, first, result } = run;
  const { file = root, bytes, name, path, given } = failed!;
  return {
    root,
    file,
    page: { input: bytes!, name, path, given },
    errors: errorsOf(result).filter((found) => pageOfFinding(run, found) === failed),
    isLinked: failed !== first,
  };
}

export interface ExplainPageOptions {
  /** By default, the closest passing fixture. */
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
  const chosen = good ? goodPagesIn(good, failed, fixtures) : fixtures;
  const explanation: Explanation = {
    ...explain(
      { contract, page, fixtures },
      { good: chosen, baseline: file === root ? baseline : undefined, onProgress },
    ),
    ...(isLinked && { page: page.name }),
    ...(file !== root && { contract: portablePath(root.folder, file.path) }),
  };
  if (!errors[0] || explanation.changes[0]) return explanation;
  const changes = errors.map(({ rule, message, range }) => ({ rule, kind: 'other' as const, message, range }));
  const whyNoRepair = 'The page holds by itself. What fails is the run over all the pages.';
  return { ...explanation, status: 'contract-failed', changes, whyNoRepair };
}

/** The page that the user named, and those of its run. A list's page says nothing about a detail page, but fixtures do. */
function goodPagesIn(good: SavedPage, { root, file }: FailedPage, fixtures: Fixture[]): Fixture[] {
  const own = fixtureOf(file, good);
  if (!hasLinks(root.contract)) return [own];
  const recorded = (recordingOf(root.contract, good)?.pages ?? [])
    .filter((page) => page.role !== 'form' && isSamePath(contractOfRecorded(root, page).path, file.path))
    .slice(0, MAX_RECORDED_FIXTURES)
    .map((page) => {
      const { link, path } = page;
      return fixtureOf(file, {
        input: page.read(),
        path,
        name: path ? undefined : link,
        given: givenOfRecorded(page, own.given),
      });
    });
  if (file === root) return [own, ...recorded];
  return [recorded, [own], fixtures].find((pages) => pages.some(({ shouldPass }) => shouldPass)) ?? [];
}

/** With a contract, its fixtures have to go on passing. */
export function learnFields(
  file: ContractFile | undefined,
  pages: readonly PageWithValues[],
  onProgress?: OnProgress,
  isPartial = false,
): Learned {
  return learn(pages, file && { contract: file.contract, fixtures: loadFixtures(file) }, onProgress, isPartial);
}

/** Where the fixtures lead to a repair, the small page passes with it. */
export function shrinkPage({ root, file, page: source, errors }: FailedPage, onProgress?: OnProgress): Shrunk {
  const { contract } = file;
  const page = pageOf(file, source);
  if (errors[0] && passes(analysePage(page, contract).result.status))
    throw new UserError(`No page fails by itself, so there is none to shrink. ${errors[0].message}`);
  return shrinkExplainable(contract, page, loadFixtures(file, root), onProgress);
}

/** Fixtures are named by their paths from the contract's folder. Throws a `UserError` if none passes. */
export function auditContract(
  file: ContractFile,
  failsBaseline: Parameters<typeof audit>[2],
  onProgress?: OnProgress,
): Audit {
  return audit(file.contract, loadFixtures(file), failsBaseline, onProgress);
}

/** With some of the pages that were recorded for it and pass. `root` is a contract that is known to follow it. */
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

/** A saved page by itself, as assist takes it. */
export function pageOf(file: ContractFile, source: SavedPage, expectation = expectationOf(file, source)): Page {
  const { input, path, name } = source;
  const given = givenOf(source, expectation);
  return {
    name: name ?? (path ? portablePath(file.folder, path) : 'the page'),
    input,
    given: { ...given, ...choiceOf(withFixtureChoice(file.contract, given)) },
  };
}

/** What its expectation has counts, whatever the caller gives. */
function fixtureOf(file: ContractFile, source: SavedPage): Fixture {
  const expectation = expectationOf(file, source);
  const page = checkedPageOf(pageOf(file, expectation ? { ...source, given: {} } : source, expectation), file.contract);
  return {
    ...page,
    isRecorded: expectation !== undefined,
    shouldPass: passes((expectation?.outcome ?? page.analysis.result).status),
  };
}
