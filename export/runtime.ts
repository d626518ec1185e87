import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Contract, usesBrowser } from '../core/contract/contract';
import { attempt, UserError } from '../core/errors';
import { packedDriver, withoutDriver } from '../job/browser/packed-driver';
import { findContracts, loadContractFile } from '../project/contracts';
import { type FileChange, planWrite } from '../project/file-changes';

export const RUNTIME_NAME = 'html-contract.cjs';

/** The single-file command and library. The build defines the constant in the bundle that is this file itself. */
declare const IS_RUNTIME_BUNDLE: boolean;

/** The library's types as one file. The build defines it. */
declare const RUNTIME_DECLARATIONS: string;

/** The runtime for a folder. It has the browser's driver if `contract`, or one below that folder, needs it. */
export function runtimeSource(folder: string, contract?: Contract): Buffer {
  const { runtime } = withoutDriver(readFileSync(IS_RUNTIME_BUNDLE ? __filename : join(__dirname, RUNTIME_NAME)));
  const needsDriver =
    (contract && usesBrowser(contract)) || (existsSync(folder) && findContracts(folder).some(isDrawn));
  if (!needsDriver) return runtime;
  const driver = packedDriver();
  if (!driver)
    throw new UserError('This runtime has no driver for "request.browser". Export from the package or the editor.');
  return Buffer.concat([runtime, driver]);
}

function isDrawn(path: string): boolean {
  return attempt(() => usesBrowser(loadContractFile(path).contract)) === true;
}

/** With its declarations. No change if the folder already has this very version. */
export function planRuntimeExport(folder: string, contract?: Contract): FileChange[] {
  const path = resolve(folder, RUNTIME_NAME);
  return [
    ...planWrite(path, runtimeSource(folder, contract)),
    ...planWrite(path.replace(/cjs$/, 'd.cts'), RUNTIME_DECLARATIONS),
  ];
}
