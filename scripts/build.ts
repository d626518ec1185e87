// Bundles the command and library, the server, the extension and its webviews into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';

const RUNTIME = 'dist/html-contract.cjs';

const node: BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  loader: { '.py': 'text' },
  // Some dependencies pass their own URL to createRequire, which takes a path as well.
  define: { IS_RUNTIME_BUNDLE: 'false', 'import.meta.url': '__filename' },
};

const bundles: (BuildOptions & { entryPoints: [string] })[] = [
  {
    ...node,
    entryPoints: ['cli/entry.ts'],
    outfile: RUNTIME,
    define: { ...node.define, IS_RUNTIME_BUNDLE: 'true' },
    banner: { js: '#!/usr/bin/env node' },
  },
  { ...node, entryPoints: ['server/main.ts'], outfile: 'dist/server.cjs' },
  { ...node, entryPoints: ['client/extension.ts'], outfile: 'dist/extension.cjs' },
];

async function main(): Promise<void> {
  const present = bundles.filter(({ entryPoints }) => existsSync(entryPoints[0]));
  await Promise.all(
    present.map((options) => build({ bundle: true, minify: true, lineLimit: 400, logLevel: 'warning', ...options })),
  );
  chmodSync(RUNTIME, 0o755);
  writeFileSync('dist/library.mjs', "export * from './html-contract.cjs';\n");
  if (process.argv.includes('--no-types')) return;
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
    stdio: 'inherit',
  });
  writeFileSync('dist/library.d.mts', "export * from './types/cli/library.js';\n");
}

void main();
