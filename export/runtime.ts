import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type FileChange, planWrite } from '../project/changes';

export const RUNTIME_NAME = 'html-contract.cjs';

/** The single-file command and library. The build defines the constant in the bundle that is this file itself. */
declare const IS_RUNTIME_BUNDLE: boolean;

export function runtimeSource(): Buffer {
  return readFileSync(IS_RUNTIME_BUNDLE ? __filename : join(__dirname, RUNTIME_NAME));
}

/** No change if the folder already has this very version. */
export function planRuntimeExport(folder: string): FileChange[] {
  return planWrite(resolve(folder, RUNTIME_NAME), runtimeSource());
}
