import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Files, writeFiles } from './files';

export type { Files };

/** Creates a temporary folder that is deleted when the test ends. Its path contains a space, to expose quoting bugs. */
export function workspace(files: Files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'html contract ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = (name: string) => join(root, name);
  const write = (name: string, content: string | Uint8Array) => writeFiles(root, { [name]: content });
  writeFiles(root, files);
  return { root, path, write, read: (name: string) => readFileSync(path(name), 'utf8') };
}
