// Learn, explain, shrink, audit and sanitize with a contract's fixtures from disk: the same for the command and the editor.
// All is synchronous and writes nothing, and each result is plain data.
import type { Given, Input } from '../core/analyse';
import { parseContract } from '../core/contract/contract';
import { applyEdits } from '../core/contract/edit';
import { type Audit, audit } from '../assist/audit/audit';
import { explain } from '../assist/explain/explain';
import type { Explanation } from '../assist/explain/explanation';
import { learn, type PageWithValues } from '../assist/learn/learn';
import type { Learned } from '../assist/learn/learned';
import { type CheckedPage, checkPage, type Fixture, type OnProgress, type Page } from '../assist/pages';
import type { PrivateItem } from '../assist/sanitize/find';
import { findPrivate, sanitize, type Sanitized } from '../assist/sanitize/sanitize';
import { shrink, type Shrunk } from '../assist/shrink/shrink';
import { type Fields, passes } from '../core/result';
import type { ContractFile } from './contracts';
import { readExpectation } from './expectation';
import { portablePath } from './files';
import { expectationPath, fixturesOf } from './fixtures';
import { readFixture } from './run-fixture';

export interface PageToRepair {
  /** Bytes, or the text of an editor's buffer. */
  input: Input;
  /** Absolute. If the page has an expectation there, what it recorded is replayed. */
  path?: string;
  /** What reports call it. */
  name?: string;
  /** What is left out is taken from the expectation, and `now` else from the clock. */
  given?: Partial<Given>;
}

export interface ExplainPageOptions {
  /** By default, the closest passing fixture. */
  good?: PageToRepair;
  /** The fields of the last good run. */
  baseline?: Fields;
  onProgress?: OnProgress;
}

/** Throws a `UserError` if there is no passing page to compare with. */
export function explainPage(
  file: ContractFile,
  source: PageToRepair,
  { good, ...options }: ExplainPageOptions = {},
): Explanation {
  const { contract } = file;
  const fixtures = loadFixtures(file);
  const page = checkPage(pageOf(file, source), contract);
  return explain({ contract, page, fixtures }, { ...options, good: good ? [fixtureOf(file, good)] : fixtures });
}

/** With a contract, its fixtures have to go on passing. */
export function learnFields(
  file: ContractFile | undefined,
  pages: readonly PageWithValues[],
  onProgress?: OnProgress,
): Learned {
  return learn(pages, file && { contract: file.contract, fixtures: loadFixtures(file) }, onProgress);
}

/** Where the fixtures lead to a repair, the small page passes with it. */
export function shrinkPage(file: ContractFile, source: PageToRepair, onProgress?: OnProgress): Shrunk {
  const { contract } = file;
  const page = pageOf(file, source);
  const checked = checkPage(page, contract);
  const fixtures = loadFixtures(file);
  const doesPass = ({ analysis }: CheckedPage): boolean => passes(analysis.result.status);
  const explanation =
    !doesPass(checked) && fixtures.some(doesPass)
      ? explain({ contract, page: checked, fixtures }, { good: fixtures })
      : undefined;
  const candidate = explanation?.candidates[0] ?? explanation?.partial;
  const revised = candidate && parseContract(applyEdits(contract.source, candidate.edits));
  const ranges = explanation?.candidates[0] ? [] : (explanation?.changes.flatMap(({ range }) => range ?? []) ?? []);
  return shrink(contract, page, { revised, ranges }, onProgress);
}

/** Fixtures are named by their paths from the contract's folder. Throws a `UserError` if none passes. */
export function auditContract(
  file: ContractFile,
  failsBaseline: Parameters<typeof audit>[2],
  onProgress?: OnProgress,
): Audit {
  return audit(file.contract, loadFixtures(file), failsBaseline, onProgress);
}

export function privateDataIn(file: ContractFile, page: PageToRepair): PrivateItem[] {
  return findPrivate(file.contract, pageOf(file, page));
}

export function sanitizePage(file: ContractFile, page: PageToRepair, onProgress?: OnProgress): Sanitized {
  return sanitize(file.contract, pageOf(file, page), onProgress);
}

export function loadFixtures(file: ContractFile): Fixture[] {
  return fixturesOf(file).map((path) => fixtureOf(file, { input: readFixture(file, path), path }));
}

function pageOf(file: ContractFile, { input, path, name, given = {} }: PageToRepair): Page {
  const recorded = path ? readExpectation(expectationPath(file, path))?.given : undefined;
  return {
    name: name ?? (path ? portablePath(file.folder, path) : 'the page'),
    input,
    given: {
      now: given.now ?? recorded?.now ?? new Date().toISOString(),
      url: given.url ?? recorded?.url,
      contentType: given.contentType ?? recorded?.contentType,
    },
  };
}

function fixtureOf(file: ContractFile, source: PageToRepair): Fixture {
  const expectation = source.path ? readExpectation(expectationPath(file, source.path)) : undefined;
  const page = checkPage(pageOf(file, { ...source, given: expectation?.given ?? source.given }), file.contract);
  return {
    ...page,
    isRecorded: expectation !== undefined,
    shouldPass: passes((expectation?.outcome ?? page.analysis.result).status),
  };
}
