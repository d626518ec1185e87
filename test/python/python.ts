import { join } from 'node:path';
import { expect } from 'vitest';
import { check, parseContract } from '../../library/library';
import { applyFileChanges } from '../../project/file-changes';
import { loadContractFile } from '../../project/contracts';
import { planPythonExport } from '../../export/python/export';
import { run } from '../support/command';
import { workspace } from '../support/workspace';

export const PYTHONS = ['python3', process.env.HTML_CONTRACT_OLDEST_PYTHON ?? []].flat();

/** Without installed packages, and with every warning as an error. */
export function runPython(python: string, args: string[], cwd: string, input?: string | Uint8Array, env = {}) {
  return run(python, ['-S', '-B', '-W', 'error', ...args], cwd, input, env);
}

/** Gives the module's path. */
export function exportPython(contractPath: string, options = {}, source?: string) {
  const changes = planPythonExport(loadContractFile(contractPath, source), options);
  applyFileChanges(changes);
  return changes[0]?.path;
}

export interface Trial {
  page: string | Uint8Array;
  /** The contract's keys beside `version`, or its whole source. */
  contract?: object | string;
  contentType?: string;
  url?: string;
}

const sourceOf = ({ contract }: Trial) =>
  typeof contract === 'string' ? contract : JSON.stringify({ version: 1, ...contract });

export async function checkInPython(python: string, trials: Trial[]): Promise<any[]> {
  const { root, path } = workspace();
  const sources = [...new Set(trials.map(sourceOf))];
  const modules = new Map(sources.map((source, index) => [source, exportPython(path(`c${index}.yaml`), {}, source)]));
  const entries = trials.map((trial) => [
    modules.get(sourceOf(trial)),
    Buffer.from(trial.page).toString('base64'),
    trial.contentType,
    trial.url,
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

/** The share of trials that Python may refuse as `unsupported-page`, so that refusing everything does not pass. */
const MAX_UNSUPPORTED_SHARE = 0.5;

export const isUnsupported = ({ findings }) => findings.some(({ code }) => code === 'unsupported-page');

/**
 * Python must give the core's answer, or fail as `unsupported-page`.
 * Gives the statuses, so that a test can also show that its trials reach the outcomes it is about.
 */
export async function expectSameAsCore(python: string, trials: Trial[], severities = ['error', 'warning']) {
  const summary = ({ status, text, partial, findings, meta }: any) => ({
    status,
    text,
    partial: partial?.text,
    findings: findings.filter((one) => severities.includes(one.severity)).map(({ code, rule }) => `${code} ${rule}`),
    meta: [meta.sha256, meta.bytes, meta.encoding, meta.contractSha256],
  });
  const results = await checkInPython(python, trials);
  const differences = trials.flatMap((trial, index) => {
    if (isUnsupported(results[index])) return [];
    const core = summary(
      check(Buffer.from(trial.page), parseContract(sourceOf(trial)), {
        contentType: trial.contentType,
        url: trial.url,
      }),
    );
    const actual = summary(results[index]);
    return JSON.stringify(core) === JSON.stringify(actual) ? [] : JSON.stringify({ trial, core, actual });
  });
  expect(differences).toEqual([]);
  expect(results.filter(isUnsupported).length / trials.length).toBeLessThan(MAX_UNSUPPORTED_SHARE);
  return results.map(({ status }) => status);
}
