// Tests the extension's details page as it is packaged in the .vsix.
import { readFileSync } from 'node:fs';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import { PROJECT, run } from './support/command';
import { workspace } from './support/workspace';

async function packaged(...options: string[]) {
  const vsix = workspace().path('extension.vsix');
  const packing = await run(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix, ...options], PROJECT);
  expect(packing.code, packing.stderr).toBe(0);
  const zip = await JSZip.loadAsync(readFileSync(vsix));
  const readme = await zip.file('extension/readme.md')!.async('string');
  const targets = (pattern: RegExp) => [...readme.matchAll(pattern)].map(([, target]) => target);
  return { zip, pictures: targets(/!\[[^\]]*\]\(([^)]*)\)/g), links: targets(/(?<!!)\[[^\]]*\]\(([^)#][^)]*)\)/g) };
}

test('without a repository, the page keeps its pictures, which are packed, and has no dead link', async () => {
  const { zip, pictures, links } = await packaged();
  expect(pictures).toContain('docs/screenshot.png');
  expect(pictures.filter((path) => !zip.file(`extension/${path}`))).toEqual([]);
  expect(links).toEqual([]);
  expect(zip.file('extension/changelog.md')).not.toBeNull();
});

test('with a repository, pictures and links lead to it', async () => {
  const { pictures, links } = await packaged('--repository', 'https://github.com/OWNER/NAME');
  expect(pictures).toContain('https://github.com/OWNER/NAME/raw/HEAD/docs/screenshot.png');
  expect(links).toContain('https://github.com/OWNER/NAME/blob/HEAD/docs/cookbook.md');
});
