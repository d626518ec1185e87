import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import type { Plugin } from 'esbuild';

const WASM = resolve('node_modules/quickjs-wasi/quickjs.wasm');

/** Puts QuickJS's WebAssembly into the bundle, so that the runtime stays one file. It is unpacked on first use. */
export const embedQuickJs: Plugin = {
  name: 'embed-quickjs',
  setup(build) {
    build.onResolve({ filter: /quickjs-wasm\.cjs$/ }, () => ({ path: WASM }));
    build.onLoad({ filter: /quickjs\.wasm$/ }, ({ path }) => {
      const packed = brotliCompressSync(readFileSync(path), { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
      const bytes = `Buffer.from('${packed.toString('base64')}', 'base64')`;
      return { contents: `module.exports = require('node:zlib').brotliDecompressSync(${bytes});` };
    });
  },
};
