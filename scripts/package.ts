// npm run package -- [FILE] [--repository URL]
// Packs dist/ into a .vsix, by default html-contract-VERSION.vsix.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json';

const PACKAGED_PATHS = ['.vscodeignore', 'LICENSE', 'dist', 'docs', 'media', 'syntaxes'];
const MARKDOWN_FILES = ['README.md', 'CHANGELOG.md'];
/** A link to another file of the repository. Pictures do not match. */
const RELATIVE_LINK = /(?<!!)\[([^\]]*)\]\((?!https?:|#)[^)]*\)/g;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { repository: { type: 'string' } } });
  const { repository } = values;
  // vsce refuses a manifest that has npm's `files` beside a .vscodeignore, so it gets a copy without that key.
  const { files: _files, devDependencies: _dependencies, scripts: _scripts, ...extension } = manifest;
  const cwd = mkdtempSync(join(tmpdir(), 'html-contract-vsix-'));
  try {
    for (const name of PACKAGED_PATHS) cpSync(name, join(cwd, name), { recursive: true });
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...extension, repository }, null, 2));
    // With a repository, vsce points links and pictures at it. Without one, links become text and pictures stay relative.
    for (const name of MARKDOWN_FILES) {
      const text = readFileSync(name, 'utf8');
      writeFileSync(join(cwd, name), repository ? text : text.replace(RELATIVE_LINK, '$1'));
    }
    await createVSIX({
      cwd,
      packagePath: resolve(positionals[0] ?? `html-contract-${manifest.version}.vsix`),
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: repository !== undefined,
    });
    if (!repository)
      console.warn(
        'VS Code loads the pictures of an extension page only over https. To publish, add --repository URL.',
      );
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

void main();
