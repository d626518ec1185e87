// Packs dist/ into a .vsix: the file named by the argument, or else html-contract-VERSION.vsix.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json';

const CONTENT = ['.vscodeignore', 'LICENSE', 'dist', 'media', 'syntaxes'];

async function main(): Promise<void> {
  // vsce refuses a manifest with npm's `files` beside a .vscodeignore, so it gets a copy without.
  const { files: _files, devDependencies: _dependencies, scripts: _scripts, ...extension } = manifest;
  const cwd = mkdtempSync(join(tmpdir(), 'html-contract-vsix-'));
  try {
    for (const name of CONTENT) cpSync(name, join(cwd, name), { recursive: true });
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(extension, null, 2));
    // Relative links and images need a public repository to point at.
    const readme = readFileSync('README.md', 'utf8')
      .replace(/^!\[.*\n\n/gm, '')
      .replace(/\[([^\]]*)\]\((?!https?:)[^)]*\)/g, '$1');
    writeFileSync(join(cwd, 'README.md'), readme);
    const packagePath = resolve(process.argv[2] ?? `html-contract-${manifest.version}.vsix`);
    await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

void main();
