// Loads QuickJS's WebAssembly when the source runs unbundled. The build replaces this file with the bytes themselves.
module.exports = require('node:fs').readFileSync(require.resolve('quickjs-wasi/quickjs.wasm'));
