// Exports the runtime: the command and the library in one file that needs only Node.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Contract, usesBrowser } from '../core/contract/contract';
import { attempt, UserError } from '../core/errors';
import { packedDriver, splitRuntime } from '../job/browser/packed-driver';
import { findContracts, loadContractFile } from '../project/contracts';
import { type FileChange, changesToWriteFile } from '../project/file-changes';

export const RUNTIME_NAME = 'html-contract.cjs';

/**
 * True if this code is running from the runtime, which is the command and library in one file. The build defines it.
 */
declare const IS_RUNTIME_BUNDLE: boolean;

/** The library's type declarations as one file. The build defines this constant. */
declare const RUNTIME_DECLARATIONS: string;

/**
 * Returns the runtime's content. The browser driver is included if `contract`, or any contract under `folder`, needs
 * it.
 */
export function runtimeSource(folder: string, contract?: Contract): Buffer {
  const { runtime } = splitRuntime(readFileSync(IS_RUNTIME_BUNDLE ? __filename : join(__dirname, RUNTIME_NAME)));
  const needsDriver =
    (contract && usesBrowser(contract)) || (existsSync(folder) && findContracts(folder).some(contractUsesBrowser));
  if (!needsDriver) return runtime;
  const driver = packedDriver();
  if (!driver)
    throw new UserError('This runtime has no driver for "request.browser". Export from the package or the editor.');
  return Buffer.concat([runtime, driver]);
}

function contractUsesBrowser(path: string): boolean {
  return attempt(() => usesBrowser(loadContractFile(path).contract)) === true;
}

/** Returns the file changes that write the runtime and its type declarations. Files that are up to date are skipped. */
export function runtimeExportChanges(folder: string, contract?: Contract): FileChange[] {
  const path = resolve(folder, RUNTIME_NAME);
  return [
    ...changesToWriteFile(path, runtimeSource(folder, contract)),
    ...changesToWriteFile(path.replace(/cjs$/, 'd.cts'), RUNTIME_DECLARATIONS),
  ];
}
