// Bundles the command and library, the server, the extension and its webviews into dist/.
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import { jsonSchema } from '../core/contract/json-schema';
import { declarationsOf } from './declarations';
import { asComment, licensesOf } from './licenses';

const RUNTIME = 'dist/html-contract.cjs';

const shared = { bundle: true, minify: true, lineLimit: 400, legalComments: 'none', logLevel: 'warning' } as const;

const node: BuildOptions = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  // A proxy agent names kerberos for a kind of login that is not turned on.
  external: ['vscode', 'kerberos'],
  loader: { '.py': 'text' },
  // Some dependencies pass their own URL to createRequire, which takes a path as well.
  define: { IS_RUNTIME_BUNDLE: 'false', 'import.meta.url': '__filename' },
};

async function bundle(entry: string, outfile: string, options: BuildOptions = {}): Promise<void> {
  const { metafile } = await build({ ...node, ...options, entryPoints: [entry], outfile, metafile: true });
  appendFileSync(
    outfile,
    asComment(`==== html-contract\n\n${readFileSync('LICENSE', 'utf8')}\n${licensesOf(metafile)}`),
  );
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
    bundle('cli/entry.ts', RUNTIME, {
      define: { ...define, IS_RUNTIME_BUNDLE: 'true' },
      banner: { js: '#!/usr/bin/env node' },
    }),
    bundle('server/main.ts', 'dist/server.cjs', { define }),
    bundle('client/extension.ts', 'dist/extension.cjs'),
    build({
      ...shared,
      entryPoints: ['client/webview/preview.ts', 'client/webview/report.ts'],
      outdir: 'dist/webview',
    }),
  ]);
  chmodSync(RUNTIME, 0o755);
  writeFileSync('dist/library.mjs', "export * from './html-contract.cjs';\n");
  writeFileSync('dist/html-contract.schema.json', `${JSON.stringify(jsonSchema(), null, 2)}\n`);
  writeFileSync('dist/library.d.mts', "export * from './types/library/library.js';\n");
}

void main();
