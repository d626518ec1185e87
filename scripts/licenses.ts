import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Metafile } from 'esbuild';

/** Third-party data in the sources: `PATH.json`, with its licence in `PATH.license.txt`. */
const THIRD_PARTY_DATA = { 'core/types/locales': 'Unicode CLDR', 'core/fields/schema-types': 'schema.org types' };

/** The licences of the packages and data in a bundle. Packages with the same text share one copy. */
export function licensesOf({ outputs }: Metafile): string {
  const bundled = Object.values(outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((path) => inputs[path]!.bytesInOutput > 0),
  );
  const folders = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const packagesByText = new Map<string, string[]>();
  const add = (name: string, license: string): void => {
    const text = license.replaceAll('\r', '').trim();
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), name]);
  };
  for (const folder of [...folders].toSorted()) {
    const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<string, string>;
    add(`${name} ${version}`, licenseIn(folder));
  }
  for (const [path, name] of Object.entries(THIRD_PARTY_DATA)) {
    if (bundled.includes(`${path}.json`)) add(name, readFileSync(`${path}.license.txt`, 'utf8'));
  }
  return [...packagesByText].map(([text, names]) => `==== ${names.join(', ')}\n\n${text}\n`).join('\n');
}

/** Returns a package's licence file. If it has none, returns our copy of its licence, or else the end of its README. */
function licenseIn(folder: string): string {
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (file) return readFileSync(join(folder, file), 'utf8');
  const copy = `scripts/licenses/${basename(folder)}.txt`;
  if (existsSync(copy)) return readFileSync(copy, 'utf8');
  const notice = /^Copyright[^]*/m.exec(readFileSync(join(folder, 'README.md'), 'utf8'))?.[0];
  if (!notice) throw new Error(`${folder} has no licence text, so it cannot be bundled.`);
  return notice;
}

/** Formats text as a comment for the end of a bundle. The single-file runtime is copied without any licence file. */
export function asComment(text: string): string {
  // Only ASCII, which keeps the script a one-byte string in V8.
  const ascii = text
    .replaceAll('©', '(c)')
    .normalize('NFKD')
    .replace(/[^\0-\x7f]/g, '');
  return `\n/*! Licences of the bundled code\n\n${ascii.replaceAll('*/', '* /')}*/\n`;
}
