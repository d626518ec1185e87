// Loads the browser driver. The driver is as large as the rest of the runtime, so it is shipped compressed: as a file
// beside the package's bundles, or as the last line of an exported runtime that needs it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { brotliDecompressSync } from 'node:zlib';
import { readIfPresent } from '../../project/files';
import type { Driver } from './driver/types';

export const DRIVER_FILE = 'browser-driver.txt';
/**
 * Marks the start of the driver's licences and compressed code. The string is computed, so that it does not occur in
 * the bundle's own source.
 */
export const DRIVER_MARK = ['', '//# browser-driver', ''].join(String.fromCodePoint(10));

/**
 * Splits a runtime file into its code and its driver. `driver` starts with the mark, and is empty if there is no
 * driver.
 */
export function splitRuntime(runtime: Buffer): { runtime: Buffer; driver: Buffer } {
  const at = runtime.lastIndexOf(DRIVER_MARK);
  const end = at < 0 ? runtime.length : at;
  return { runtime: runtime.subarray(0, end), driver: runtime.subarray(end) };
}

/** Returns the compressed driver, or undefined in a runtime that was exported without the driver. */
export function packedDriver(): Buffer | undefined {
  const { driver } = splitRuntime(readFileSync(__filename));
  return driver.length > 0 ? driver : readIfPresent(join(__dirname, DRIVER_FILE));
}

export function loadDriver(): Driver | undefined {
  const packed = packedDriver()?.toString().trimEnd();
  if (!packed) return undefined;
  const code = brotliDecompressSync(Buffer.from(packed.slice(packed.lastIndexOf(' ') + 1), 'base64')).toString();
  const module = { exports: {} };
  compileFunction(code, ['module', 'require', '__filename', '__dirname'])(
    module,
    createRequire(__filename),
    __filename,
    __dirname,
  );
  return module.exports as Driver;
}
