import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type FileChange, planWrite } from '../project/file-changes';

export const RUNTIME_NAME = 'html-contract.cjs';

/** The single-file command and library. The build defines the constant in the bundle that is this file itself. */
declare const IS_RUNTIME_BUNDLE: boolean;

/** The library's types as one file. The build defines it. */
declare const RUNTIME_DECLARATIONS: string;

export function runtimeSource(): Buffer {
  return readFileSync(IS_RUNTIME_BUNDLE ? __filename : join(__dirname, RUNTIME_NAME));
}

/** With its declarations. No change if the folder already has this very version. */
export function planRuntimeExport(folder: string): FileChange[] {
  const path = resolve(folder, RUNTIME_NAME);
  return [...planWrite(path, runtimeSource()), ...planWrite(path.replace(/cjs$/, 'd.cts'), RUNTIME_DECLARATIONS)];
}
