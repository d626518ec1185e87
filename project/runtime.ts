import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const RUNTIME_NAME = 'html-contract.cjs';

/** The single-file command and library. The build defines the constant in the bundle that is this file itself. */
declare const IS_RUNTIME_BUNDLE: boolean;

export function runtimeSource(): Buffer {
  return readFileSync(IS_RUNTIME_BUNDLE ? __filename : join(__dirname, RUNTIME_NAME));
}
