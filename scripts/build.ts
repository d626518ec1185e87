// Bundles the command and library, the server, the extension and its webviews into dist/.
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { jsonSchema } from '../core/contract/json-schema';
import { DRIVER_FILE, DRIVER_MARK } from '../job/browser/packed-driver';
import { PAGE_FILES } from '../server/page-files';
import { declarationsOf } from './declarations';
import { embedQuickJs } from './embed-quickjs';
import { inlineEnums } from './inline-enums';
import { asComment, licensesOf } from './licenses';

const LIBRARY = 'dist/library.cjs';
const RUNTIME = 'dist/html-contract.cjs';

const shared = { bundle: true, minify: true, lineLimit: 400, legalComments: 'none', logLevel: 'warning' } as const;

const node: BuildOptions = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  // A script that is loaded from V8's code cache cannot use `import()`.
  supported: { 'dynamic-import': false },
  // The proxy agent imports kerberos for a login method that we never turn on.
  external: ['vscode', 'kerberos'],
  plugins: [inlineEnums, embedQuickJs],
  loader: { '.py': 'text' },
  // Some dependencies pass their own URL to createRequire, which takes a path as well.
  define: { IS_RUNTIME_BUNDLE: 'false', 'import.meta.url': '__filename' },
};

interface Bundle {
  code: string;
  licenses: string;
}

async function bundle(entry: string, outfile: string, options: BuildOptions = {}): Promise<Bundle> {
  const { metafile } = await build({ ...node, ...options, entryPoints: [entry], outfile, metafile: true });
  const code = readFileSync(outfile, 'utf8');
  const licenses = asComment(`==== html-contract\n\n${readFileSync('LICENSE', 'utf8')}\n${licensesOf(metafile)}`);
  appendFileSync(outfile, licenses);
  return { code, licenses };
}

/**
 * Writes the command, which is also the single-file runtime: the launcher, with the library's bundle inside it as text.
 */
async function writeRuntime({ code, licenses }: Bundle): Promise<void> {
  const program = `(function(exports,require,module,__filename,__dirname){${code}})`;
  // Node finds a CommonJS module's named exports by this statement, which esbuild writes.
  const [exportedNames] = /\b0\s*&&\s*\(module\.exports\s*=\s*\{[^}]*\}\);/.exec(code)!;
  await build({
    ...node,
    entryPoints: ['cli/launcher.ts'],
    outfile: RUNTIME,
    define: { PROGRAM: JSON.stringify(program.match(/[^]{1,40000}/g)) },
    // A template literal is slower to scan than a string.
    supported: { 'template-literal': false },
    banner: { js: '#!/usr/bin/env node' },
    footer: { js: exportedNames + licenses },
  });
  chmodSync(RUNTIME, 0o755);
}

/** Writes the driver as JavaScript comments, so that it can be appended to the runtime. */
async function writeBrowserDriver(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...node,
    entryPoints: ['job/browser/driver/main.ts'],
    // Puppeteer needs these only to download a browser, or to drive one by other protocols.
    plugins: [
      withoutModules(/^(?:chromium-bidi|proxy-agent|extract-zip|tar-fs|yargs|progress|ws)(?:\/|$)|\/bidi\/bidi\.js$/),
    ],
    write: false,
    metafile: true,
  });
  const packed = brotliCompressSync(outputFiles[0]!.contents, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } });
  writeFileSync(
    `dist/${DRIVER_FILE}`,
    `${DRIVER_MARK}${asComment(licensesOf(metafile))}// ${packed.toString('base64')}\n`,
  );
}

function withoutModules(filter: RegExp): Plugin {
  return {
    name: 'without-modules',
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'empty' }));
      bundler.onLoad({ filter: /^/, namespace: 'empty' }, () => ({ contents: 'module.exports = {};' }));
    },
  };
}

async function main(): Promise<void> {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
    stdio: 'inherit',
  });
  const define = {
    ...node.define,
    RUNTIME_DECLARATIONS: JSON.stringify(declarationsOf('dist/types', 'library/library')),
  };
  await Promise.all([
    bundle('cli/entry.ts', LIBRARY, { define: { ...define, IS_RUNTIME_BUNDLE: 'true' } }).then(writeRuntime),
    writeBrowserDriver(),
    bundle('server/main.ts', 'dist/server.cjs', { define }),
    bundle('client/extension.ts', 'dist/extension.cjs', {
      define: { ...node.define, PAGE_FILES: JSON.stringify(PAGE_FILES) },
    }),
    build({
      ...shared,
      entryPoints: ['client/webview/preview.ts', 'client/webview/report.ts'],
      outdir: 'dist/webview',
    }),
  ]);
  writeFileSync('dist/library.mjs', "export * from './library.cjs';\n");
  writeFileSync('dist/html-contract.schema.json', `${JSON.stringify(jsonSchema(), null, 2)}\n`);
  writeFileSync('dist/library.d.mts', "export * from './types/library/library.js';\n");
}

void main();
