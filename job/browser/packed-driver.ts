// The driver is as large as the rest of the runtime, so it travels packed: as a file beside the package's bundles, or as
// the last line of a runtime that was exported for a contract that needs it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { brotliDecompressSync } from 'node:zlib';
import { readIfPresent } from '../../project/files';
import type { Driver } from './driver/types';

export const DRIVER_FILE = 'browser-driver.txt';
/** The driver's licences follow it, and then the packed code. It is computed, so that no bundle has it in its own text. */
export const DRIVER_MARK = ['', '//# browser-driver', ''].join(String.fromCodePoint(10));

/** Splits a runtime. `driver` starts with the mark, and is empty if there is none. */
export function withoutDriver(runtime: Buffer): { runtime: Buffer; driver: Buffer } {
  const at = runtime.lastIndexOf(DRIVER_MARK);
  const end = at < 0 ? runtime.length : at;
  return { runtime: runtime.subarray(0, end), driver: runtime.subarray(end) };
}

/** Undefined in a runtime that was exported without it. */
export function packedDriver(): Buffer | undefined {
  const { driver } = withoutDriver(readFileSync(__filename));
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
