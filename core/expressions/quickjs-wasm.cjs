// The bytes of QuickJS, when the source runs unbundled. The build puts the bytes themselves in this file's place.
module.exports = require('node:fs').readFileSync(require.resolve('quickjs-wasi/quickjs.wasm'));
