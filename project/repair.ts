// Explain, shrink, audit and sanitize with a contract's fixtures from disk: the same for the command and the editor.
// All is synchronous and writes nothing, and each result is plain data.
import type { Given, Input } from '../core/analyse';

import { lazy } from '../core/memo';
import { type Audit, audit } from '../assist/audit/audit';
import { explain, type Explanation } from '../assist/explain/explain';
import { analysePage, type Fixture, type OnProgress, type Page } from '../assist/pages';
import type { PrivateItem } from '../assist/sanitize/find';
import { findPrivate, sanitize, type Sanitized } from '../assist/sanitize/sanitize';
import { type Insight, shrink, type Shrunk } from '../assist/shrink/shrink';
import { passes } from '../core/result';
import type { ContractFile } from './contracts';
import { outcomeOf, readExpectation, sameOutcome } from './expectation';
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

/** Compares with `good`, or else with the closest passing fixture. Throws a `UserError` if there is none. */
export function explainPage(
  file: ContractFile,
  page: PageToRepair,
  onProgress?: OnProgress,
  good?: PageToRepair,
): Explanation {
  const fixtures = loadFixtures(file);
  const known = good && fixtureOf(file, good);
  return explain(
    file.contract,
    pageOf(file, page),
    known ? [known] : fixtures,
    known ? [known, ...fixtures] : fixtures,
    onProgress,
  ).explanation;
}

/** Where the fixtures lead to a repair, the small page passes with it. */
export function shrinkPage(file: ContractFile, source: PageToRepair, onProgress?: OnProgress): Shrunk {
  const { contract } = file;
  const page = pageOf(file, source);
  const fixtures = loadFixtures(file);
  const doesPass = (other: Page): boolean => passes(analysePage(other, contract).result.status);
  const insight: Insight = { ranges: [] };
  if (!doesPass(page) && fixtures.some(doesPass)) {
    const { draft } = explain(contract, page, fixtures, fixtures);
    if (draft?.edits[0]) insight.revised = draft.contract;
    if (draft && !draft.isSure) insight.ranges = draft.changes.flatMap(({ range }) => range ?? []);
  }
  return shrink(contract, page, insight, onProgress);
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

function loadFixtures(file: ContractFile): Fixture[] {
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

/** A page with no expectation, or a stale one, has to go on giving what it gives now. */
function fixtureOf(file: ContractFile, source: PageToRepair): Fixture {
  const expectation = source.path ? readExpectation(expectationPath(file, source.path)) : undefined;
  const page = pageOf(file, { ...source, given: expectation?.given ?? source.given });
  const present = lazy(() => outcomeOf(analysePage(page, file.contract).result));
  return {
    ...page,
    isRecorded: expectation !== undefined,
    isExpected(result) {
      const outcome = outcomeOf(result);
      return (
        (expectation !== undefined && sameOutcome(expectation.outcome, outcome)) || sameOutcome(present(), outcome)
      );
    },
  };
}
