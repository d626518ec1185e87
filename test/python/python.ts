// Helpers that export a contract to Python, run the module, and compare its results with the TypeScript core.
import { join } from 'node:path';
import { expect } from 'vitest';
import { check, parseContract } from '../../library/library';
import { applyFileChanges } from '../../project/file-changes';
import { loadContractFile } from '../../project/contracts';
import { pythonExportChanges } from '../../export/python/export';
import { run } from '../support/command';
import { workspace } from '../support/workspace';

export const PYTHONS = ['python3', process.env.HTML_CONTRACT_OLDEST_PYTHON ?? []].flat();

/** Runs Python without site packages, and with warnings treated as errors. */
export function runPython(python: string, args: string[], cwd: string, input?: string | Uint8Array, env = {}) {
  return run(python, ['-S', '-B', '-W', 'error', ...args], cwd, input, env);
}

/** Exports a contract as a Python module, and returns the module's path. */
export function exportPython(contractPath: string, options = {}, source?: string) {
  const changes = pythonExportChanges(loadContractFile(contractPath, source), options);
  applyFileChanges(changes);
  return changes[0]?.path;
}

export interface PageCase {
  page: string | Uint8Array;
  /** The contract's keys other than `version`, or the contract's whole source. */
  contract?: object | string;
  contentType?: string;
  url?: string;
}

const sourceOf = ({ contract }: PageCase) =>
  typeof contract === 'string' ? contract : JSON.stringify({ version: 1, ...contract });

export async function checkInPython(python: string, pageCases: PageCase[]): Promise<any[]> {
  const { root, path } = workspace();
  const sources = [...new Set(pageCases.map(sourceOf))];
  const modules = new Map(sources.map((source, index) => [source, exportPython(path(`c${index}.yaml`), {}, source)]));
  const entries = pageCases.map((pageCase) => [
    modules.get(sourceOf(pageCase)),
    Buffer.from(pageCase.page).toString('base64'),
    pageCase.contentType,
    pageCase.url,
  ]);
  const { stdout, stderr } = await runPython(
    python,
    [join(__dirname, 'check_pages.py')],
    root,
    JSON.stringify(entries),
  );
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

/**
 * The share of cases that Python may refuse as `unsupported-page`. Without a limit, a module that refused everything
 * would pass.
 */
const MAX_UNSUPPORTED_SHARE = 0.5;

export const isUnsupported = ({ findings }) => findings.some(({ code }) => code === 'unsupported-page');

/**
 * Asserts that for each case Python returns the same result as the TypeScript core, or fails with `unsupported-page`.
 * Returns the statuses, so that a test can also assert that its cases produce the outcomes it is meant to cover.
 */
export async function expectSameAsCore(python: string, pageCases: PageCase[], severities = ['error', 'warning']) {
  const summary = ({ status, text, partial, findings, meta }: any) => ({
    status,
    text,
    partial: partial?.text,
    findings: findings.filter((one) => severities.includes(one.severity)).map(({ code, rule }) => `${code} ${rule}`),
    meta: [meta.sha256, meta.bytes, meta.encoding, meta.contractSha256],
  });
  const results = await checkInPython(python, pageCases);
  const differences = pageCases.flatMap((pageCase, index) => {
    if (isUnsupported(results[index])) return [];
    const core = summary(
      check(Buffer.from(pageCase.page), parseContract(sourceOf(pageCase)), {
        contentType: pageCase.contentType,
        url: pageCase.url,
      }),
    );
    const actual = summary(results[index]);
    return JSON.stringify(core) === JSON.stringify(actual) ? [] : JSON.stringify({ pageCase, core, actual });
  });
  expect(differences).toEqual([]);
  expect(results.filter(isUnsupported).length / pageCases.length).toBeLessThan(MAX_UNSUPPORTED_SHARE);
  return results.map(({ status }) => status);
}
